"""Notes of irreversible input whose outcome is not known. Each is on disk before its input, so it outlives kill -9."""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, islice
from pathlib import Path

import platformdirs

from surehand.errors import Halt
from surehand.plan import Step

FORMAT = 1


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _words(step: Step) -> tuple[str | None, ...]:
    return step.action, step.target, step.text if step.action != "type" else None  # A text may be a password.


class Doubts:
    """A run resumes another if it has the same `task`, or if it follows the same `plan` and has a `from_step`."""

    def __init__(self, task: str | None = None, plan: Sequence[Step] = (), from_step: int | None = None) -> None:
        self._task, self._plan, self._from_step = task, {step.number: step for step in plan}, from_step
        self._folder = platformdirs.user_state_path("surehand", appauthor=False) / "doubts"
        self._open: set[Path] = set()
        self._open_deeds: set[str] = set()
        self._deeds: set[str] = set()
        self.once_only = False
        """A deed that this run has done counts against another like it, even if it was verified."""

    def _files(self, number: int, deed: str, by_plan: bool) -> list[Path]:
        """A plan's step is known by its words. A planner may put it otherwise next time, so there the deed counts."""
        step = self._plan.get(number)
        names = [_digest(self._task, _words(step) if step else deed)] if self._task else []
        if step and by_plan:
            names.append(self._way_to[number])
        return [self._folder / f"{name}.json" for name in names]

    @cached_property
    def _way_to(self) -> dict[int, str]:
        """For each step, a digest of the plan up to it."""
        digests = accumulate(self._plan.values(), lambda earlier, step: _digest(earlier, _words(step)), initial="")
        return dict(zip(self._plan, islice(digests, 1, None), strict=True))

    def keys_sent(self, number: int) -> int:
        if number == self._from_step:
            with suppress(OSError, ValueError, KeyError):
                return int(json.loads((self._folder / f"{self._way_to[number]}.keys").read_bytes())["sent"])
        return 0

    def note_keys(self, number: int, sent: int) -> None:
        """So many of a step's keys had gone when it stopped for a person. With 0, the note is dropped."""
        if number not in self._plan:
            return
        path = self._folder / f"{self._way_to[number]}.keys"
        if sent:
            self._write([path], {"step": number, "sent": sent})
            self._left.add(path.name)
        elif path.name in self._left:
            self._remove([path])

    def of_this_run(self, deed: str) -> bool:
        return deed in (self._deeds if self.once_only else self._open_deeds)

    def of_an_earlier_run(self, number: int, deed: str) -> list[Path]:
        if not self._left:
            return []
        return [file for file in self._files(number, deed, self._from_step is not None) if file.name in self._left]

    @cached_property
    def _left(self) -> set[str]:
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            return {path.name for path in self._folder.iterdir()}
        return set()

    def note(self, number: int, deed: str) -> None:
        self._write(files := self._files(number, deed, by_plan=True), {"step": number})
        self._open.update(files)
        self._open_deeds.add(deed)
        self._deeds.add(deed)

    def _write(self, files: Sequence[Path], fields: dict[str, int]) -> None:
        try:
            for path in files:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                with path.open("w", encoding="utf-8") as file:
                    print(json.dumps({"format": FORMAT, "time": time.time()} | fields), file=file, flush=True)
                    os.fsync(file.fileno())
        except OSError as problem:
            self._remove(files)
            raise Halt(
                f"The step cannot be undone, and was not done: the note that keeps it from being done twice cannot be "
                f"written in {self._folder} ({problem.strerror})."
            ) from None

    def settle(self, number: int, deed: str) -> None:
        self._open_deeds.discard(deed)
        self._remove(self._files(number, deed, by_plan=True))

    def settle_all(self) -> None:
        """A run that has finished is not resumed."""
        self._remove(list(self._open))

    def _remove(self, files: Sequence[Path]) -> None:
        for path in files:
            self._open.discard(path)
            self._left.discard(path.name)
            with suppress(OSError):
                path.unlink()
