"""One attempt at a task, by Surehand or by its blind peer, each on a new private desktop."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, closing, contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from benchmarks.stage import ONLY_LOOPBACK, WITHOUT_RECIPES
from benchmarks.suite.blind import Recorder, Script, play
from benchmarks.suite.world import Task, World
from surehand import Session
from surehand.desktop import open_desktop
from surehand.desktop.linux.private import PrivateDesktop
from surehand.files import load_settings


@dataclass(frozen=True)
class Attempt:
    seconds: float
    """From the first step until the work is over and the checker passes."""
    passed: bool
    finished: bool
    """By its own account."""
    why: str = ""

    @property
    def succeeded(self) -> bool:
        return self.passed and self.finished


@contextmanager
def at_home(world: World) -> Iterator[None]:
    """Stray keys of a blind script can save or delete, so the applications get a home folder of their own."""
    with patch.dict(os.environ, HOME=str(world.home)):
        for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"):
            os.environ.pop(name, None)
        yield


def _judged(task: Task, world: World, work: Callable[[], tuple[bool, str]]) -> Attempt:
    assert not world.is_done(task), f"The checker of {task.name} passes on an untouched desktop."
    began = time.perf_counter()
    finished, why = work()
    passed = world.gets_done(task)
    return Attempt(time.perf_counter() - began, passed, finished, why)


def attempt(task: Task, world: World, model: str | None = None) -> tuple[Attempt, Script]:
    """From the plan or, with a model, from the request alone. Logs are on, and every question is agreed to."""
    world.set_up(task)
    logs = os.environ.get("SUREHAND_LOGS") or world.home / "logs"
    settings = load_settings(None, {"logs": logs, "launch_arguments": ONLY_LOOPBACK, "model": model} | WITHOUT_RECIPES)
    recorders: list[Recorder] = []

    def connect(cancelled: Callable[[], bool]) -> Recorder:
        with at_home(world):
            recorders.append(Recorder(open_desktop(settings, True, cancelled)))
        return recorders[0]

    def work() -> tuple[bool, str]:
        if model:
            result = session.run(task.request.format_map(world.inputs), yes=True)
        else:
            result = session.run_plan(list(task.plan), world.inputs, yes=True)
        step = (result.stopped_at or {}).get("instruction")
        return result.finished, "" if result.finished else f"{step}: {(result.saw or {}).get('reason')}"

    with chdir(world.home), Session(settings, connect) as session:
        return _judged(task, world, work), recorders[0].script


def blind_attempt(task: Task, world: World, script: Script, pause: float) -> Attempt:
    def work() -> tuple[bool, str]:
        play(script, pause, desktop.environment)
        return True, ""

    world.set_up(task)
    with chdir(world.home), at_home(world), closing(PrivateDesktop(load_settings(None, {}).screen_size)) as desktop:
        return _judged(task, world, work)
