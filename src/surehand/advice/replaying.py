"""Running a shorter plan from the start that the first run had, and comparing the two ends."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import platformdirs

from surehand.advice import disk, ending
from surehand.advice.disk import Disk, State
from surehand.advice.findings import Replay
from surehand.advice.trial import Setup, Trial, close_documents, look_at_start, try_out
from surehand.errors import SurehandError, UsageError
from surehand.plan import Plan
from surehand.rules import Kind, Rule
from surehand.secrets import Secrets


class Replayer:
    """Made before the first run, whose files it copies."""

    def __init__(self, plan: Plan, setup: Setup, twice: bool, store: Path) -> None:
        self._setup, self._twice, self._store = setup, twice, store
        self._secrets = Secrets()
        inputs = {name: value for name, value in plan.inputs.items() if value} | self._secrets.opened(setup.inputs)
        self._disk = Disk([step.filled(inputs) for step in plan.steps], store)
        try:
            self._at_start = self._disk.state("before")
        except SurehandError as problem:
            raise UsageError(f"{problem} Leave out --verify.") from None
        self.may_clear = True
        """False while the files are not as the first run left them."""
        self.rescued: dict[Path, Path] = {}
        """Copies of the files that changed in a replay, by whomever, and that nothing else holds."""

    def is_harmless(self, first: Trial) -> bool:
        """Whether a replay needs nobody's agreement, and leaves the user's own windows alone."""
        return self._apart(first) and not self._once_only(first, self._disk.state())

    def replay(self, first: Trial, plan: Plan) -> tuple[Replay, Trial | None]:
        try:
            at_end = self._disk.state("after")
        except SurehandError as problem:
            return self._secrets.hide(Replay(reason=str(problem))), None
        if refusal := self._refusal(first, at_end):
            return self._secrets.hide(refusal), None
        files = [path for path in disk.changed(self._at_start, at_end) if path.is_file()]
        if files and not self._setup.private and self._apart(first):
            # An application locks its document, or objects when the file changes under it.
            close_documents(first, self._setup, files)
        if meanwhile := disk.unknown(self._disk.state(), self._at_start, at_end):
            return self._secrets.hide(Replay(reason=f"{meanwhile[0]} has been changed since the run.")), None
        with self._files_as_at_start(at_end):
            second = try_out(plan, self._second_setup(first))
            found = list(disk.differences(self._at_start, at_end, self._disk.state()))
        result = second.result
        if not result.finished and self._setup.person.cancelled:
            return Replay(reason="The replay was interrupted.", logs=result.logs), None
        compared = [str(path) for path in disk.changed(self._at_start, at_end)]
        if not result.finished:
            where = f" at its step {result.stopped_at['number']}" if result.stopped_at else ""
            found = [f"The shorter plan stopped{where}: {(result.saw or {}).get('reason') or result.error}"]
        else:
            found += ending.differences(first.ending, second.ending)
            values = first.result.values
            found += [f"The two plans read other values as {n}." for n in values if values[n] != result.values.get(n)]
        replay = Replay("differs" if found else "same", differences=found, compared=compared, logs=result.logs)
        return self._secrets.hide(replay), second

    def _apart(self, first: Trial) -> bool:
        """Whether the plan opens all that it uses, and so can run on a new private desktop."""
        seen: set[int] = set()
        for each in () if self._setup.private else first.taken:
            takes_over = each.step.action == "ask" and not each.step.target
            if takes_over or (each.step.action == "switch" and each.after.window not in seen):
                return False
            seen.add(each.after.window)
        return self._setup.private or first.plan.steps[0].action == "open"

    def _repeatable(self, first: Trial) -> dict[int, list[Kind]]:
        """The steps that were agreed to, and whose loss the new desktop or the copies of the files make good."""
        opened: dict[int, list[Kind]] = {
            each.step.number: ["command"]
            for each in first.taken
            if each.step.action == "open" and each.agreed and not each.step.irreversible
        }
        local = {number: kinds for number, kinds in first.kinds.items() if kinds in (["overwrite"], ["discard"])}
        in_window = {each.step.number for each in first.taken if each.before.dialog and not each.before.page}
        return opened | {n: kinds for n, kinds in local.items() if n in in_window} if self._apart(first) else {}

    def _once_only(self, first: Trial, at_end: State) -> list[str]:
        repeatable = self._repeatable(first)
        # Otherwise what was overwritten is no file with a copy.
        if not any(path in self._at_start for path in disk.changed(self._at_start, at_end)):
            repeatable = {number: kinds for number, kinds in repeatable.items() if kinds != ["overwrite"]}
        steps = [each.step for each in first.taken if each.agreed and each.step.number not in repeatable]
        return [f"step {step.number}, “{step.instruction}”" for step in steps]

    def _refusal(self, first: Trial, at_end: State) -> Replay | None:
        person = self._setup.person
        if reason := disk.obstacle(at_end, self._at_start):
            return Replay(reason=reason)
        if (steps := self._once_only(first, at_end)) and not self._twice:
            question = f"A replay would do a second time what cannot be undone: {'; '.join(steps)}."
            if not person.confirm(f"{question} Go on?"):
                return Replay(reason=f"{question} To agree, add --twice.", needs_person=True)
        if self._apart(first) or self._is_as_at_start(first):
            return None
        if person.take_over("Put the window back as it was before the run") and self._is_as_at_start(first):
            return None
        return Replay(
            reason="The plan works in a window that it did not open, and that is no longer as it was. Run this at a "
            'terminal and put the window back when asked, or begin the plan with "Open".',
            needs_person=True,
        )

    def _is_as_at_start(self, first: Trial) -> bool:
        step = first.plan.steps[0]
        setup = replace(self._setup, window=step.target) if step.action == "switch" else self._setup
        try:
            now = ending.facts(look_at_start(setup))
        except UsageError:
            return False
        return any(now == ending.facts(look) for look in list(first.ending.first.values())[:1])

    def _second_setup(self, first: Trial) -> Setup:
        """What was agreed to ahead was agreed to for one run."""
        setup, logs = self._setup, first.result.logs
        kinds = {kind for kinds in self._repeatable(first).values() for kind in kinds}
        again = self._twice or any(
            each.agreed and each.step.number not in self._repeatable(first) for each in first.taken
        )
        allow = (*(setup.settings.allow if again else ()), *map(Rule.model_validate, sorted(kinds)))
        apart = self._apart(first)
        settings = setup.settings.model_copy(update={"allow": allow} | ({"desktop": None} if apart else {}))
        task = f"{logs.name[:90]}-replay" if logs else None
        window = None if apart else setup.window
        return replace(setup, settings=settings, private=apart, window=window, yes=setup.yes and again, task=task)

    @contextmanager
    def _files_as_at_start(self, at_end: State) -> Iterator[None]:
        """Afterwards those that the first run changed are as it left them, whatever has happened."""
        self.may_clear, own = False, set(disk.changed(self._at_start, at_end))
        try:
            try:
                disk.put_back(at_end, self._at_start, own)
                yield
            finally:
                self._restore(at_end, own)
                self.may_clear = True
        except (OSError, SurehandError, KeyboardInterrupt) as problem:
            where = "" if self.may_clear else f" The files as the first run left them are in {self._store / 'after'}."
            cause = str(problem) or "It was interrupted."
            raise SurehandError(self._secrets.text(f"The replay failed: {cause}{where}")) from None

    def _restore(self, at_end: State, own: set[Path]) -> None:
        """Nothing tells the replay's changes from a person's, so no version of a file is thrown away."""
        now = self._disk.state()
        for path in disk.unknown(now, self._at_start, at_end):
            if path in own:
                self.rescued[self._disk.copy(path, f"replay-{len(self.rescued) + 1}")] = path
        for path in set(disk.unknown(at_end, now)) - own:
            if copy := self._at_start[path].copy:
                self.rescued[copy] = path
        disk.put_back(now, at_end, own)


def _stores() -> Path:
    """A temporary folder may not outlast the power cut that makes it needed."""
    return platformdirs.user_state_path("surehand", appauthor=False) / "copies"


def left_over() -> list[Path]:
    """The files as a run left them, from each replay that has not come to its end."""
    return sorted(_stores().glob("*/after"))


@contextmanager
def replayer(plan: Plan, setup: Setup, twice: bool) -> Iterator[Replayer]:
    try:
        _stores().mkdir(parents=True, exist_ok=True)
        store, made = Path(tempfile.mkdtemp(prefix="run-", dir=_stores())), None
    except OSError as problem:
        raise UsageError(f"No copies can be kept in {_stores()}: {problem.strerror}. Leave out --verify.") from None
    try:
        yield (made := Replayer(plan, setup, twice, store))
    finally:
        if not made or made.may_clear:
            for folder in (store / "before", store / "after"):
                if not (made and any(copy.is_relative_to(folder) for copy in made.rescued)):
                    shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                store.rmdir()
