"""Private desktops that outlive the command which starts them.

Each has a named pipe that only its keeper reads. So it is running just as long as the pipe has a reader, and a line in
the pipe ends it: there is no process number to go stale.
"""

import fcntl
import json
import os
import re
import select
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from surehand.desktop.linux.private import PrivateDesktop, outside_the_session
from surehand.errors import UsageError

FORMAT = 1
_PIPE, _FACTS = "keeper", "desktop.json"


@dataclass(frozen=True)
class Lasting:
    folder: Path

    @property
    def _facts(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            return dict(json.loads((self.folder / _FACTS).read_bytes()))
        return {}

    @contextmanager
    def _pipe(self) -> Iterator[int]:
        pipe = os.open(self.folder / _PIPE, os.O_WRONLY | os.O_NONBLOCK)
        try:
            yield pipe
        finally:
            os.close(pipe)

    @property
    def is_running(self) -> bool:
        with suppress(OSError), self._pipe():
            return True
        return False

    def environment(self, own: Mapping[str, str]) -> dict[str, str]:
        if not (variables := self._facts.get("variables")):
            name = self.folder.name
            raise UsageError(f"The desktop {name} has not started in full. Wait, or: surehand desktops stop {name}")
        return outside_the_session(own) | dict(variables)

    def stop(self) -> None:
        with _locked():
            with suppress(OSError), self._pipe() as pipe:
                os.write(pipe, b"\n")
                (gone := select.poll()).register(pipe, select.POLLERR)
                gone.poll()
            shutil.rmtree(self.folder, ignore_errors=True)

    def to_json(self) -> dict[str, Any]:
        facts = self._facts
        told = {key: facts.get(key) for key in ("size", "started")}
        return {"name": self.folder.name, "display": facts.get("variables", {}).get("DISPLAY")} | told


def _home() -> Path:
    """Machines may share a home folder."""
    return platformdirs.user_state_path("surehand", appauthor=False) / "desktops" / os.uname().nodename


@contextmanager
def _locked() -> Iterator[None]:
    try:
        _home().mkdir(mode=0o700, parents=True, exist_ok=True)
        with (_home() / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
    except OSError as problem:
        raise UsageError(f"The list of desktops in {_home()} cannot be written: {problem.strerror}.") from None


def _named(name: str) -> Lasting:
    if not re.fullmatch(r"\w[\w-]{0,49}", name):
        raise UsageError(f'"{name:.60}" cannot name a desktop. Use up to 50 letters, digits, - and _.')
    return Lasting(_home() / name)


def running() -> list[Lasting]:
    return [each for each in map(Lasting, sorted(_home().glob("*/"))) if each.is_running]


def find(name: str) -> Lasting:
    if not (found := _named(name)).is_running:
        others = ", ".join(each.folder.name for each in running())
        raise UsageError(
            f"No desktop called {name} is running{f' (only {others})' * bool(others)}. "
            f"Start it with: surehand desktops start {name}"
        )
    return found


def start(name: str, size: str) -> Lasting:
    lasting = _named(name)
    with _locked():
        if lasting.is_running:
            raise UsageError(f"The desktop {name} is running already. Use it with --desktop {name}.")
        shutil.rmtree(lasting.folder, ignore_errors=True)
        lasting.folder.mkdir(mode=0o700)
        os.mkfifo(lasting.folder / _PIPE, 0o600)
        # The keeper holds both ends, and so never sees the pipe close.
        with (lasting.folder / _PIPE).open("r+b", buffering=0) as pipe:
            desktop = PrivateDesktop(size, pipe)
        facts = {"format": FORMAT, "size": size, "started": time.strftime("%Y-%m-%d %H:%M")}
        (lasting.folder / _FACTS).write_text(json.dumps(facts | {"variables": desktop.variables}), encoding="utf-8")
    return lasting
