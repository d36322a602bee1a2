"""How often the suite's tasks succeed, and how fast beside a blind script."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from statistics import median

from benchmarks.suite.blind import Script
from benchmarks.suite.runner import Attempt, attempt, blind_attempt
from benchmarks.suite.world import Task, World, new_world
from benchmarks.tables import table

_PAUSES = (0, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1.2, 2)
_TIMED_RUNS = 3
_SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(100_000))"


@contextmanager
def _busy_cores() -> Iterator[None]:
    """Each loop has a session of its own, as the applications do, since Linux shares out time by session."""
    with ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", _SPIN], start_new_session=True))
            stack.callback(spinner.kill)
        yield


def _attempts(task: Task, world: World, runs: int, model: str | None = None) -> list[Attempt]:
    attempts = [attempt(task, world, model)[0] for _ in range(runs)]
    for each in attempts:
        if not each.succeeded:
            print(f"{task.name}: {each.why or 'It finished, and the checker fails.'}", file=sys.stderr)
    return attempts


def _counts(attempts: Sequence[Attempt]) -> tuple[int, int, int]:
    return len(attempts), sum(a.succeeded for a in attempts), sum(a.finished and not a.passed for a in attempts)


def success(tasks: Sequence[Task], runs: int, model: str | None, busy: bool) -> None:
    measure = f"From {'the requests' if model else 'the plans'}{', with every core busy' * busy}"
    row = table(measure, "Runs", "Succeeded", "Falsely finished", "Median, s")
    everything: list[Attempt] = []
    with new_world() as world, _busy_cores() if busy else nullcontext():
        for task in tasks:
            everything += (attempts := _attempts(task, world, runs, model))
            row(task.name, *_counts(attempts), median(each.seconds for each in attempts))
    row("All", *_counts(everything), median(each.seconds for each in everything))


def _shortest_pause(task: Task, world: World, script: Script, runs: int) -> tuple[float, float] | None:
    """The first pause with which it passes every time, and its median time then."""
    for pause in _PAUSES:
        times: list[float] = []
        while len(times) < runs and (one := blind_attempt(task, world, script, pause)).passed:
            times.append(one.seconds)
        if len(times) == runs:
            return pause, median(times)
    return None


def race(tasks: Sequence[Task], runs: int) -> None:
    peers: list[tuple[Task, Script, float]] = []
    with new_world() as world:
        row = table("A whole task", "Surehand, s", "Blind script, s", "Ratio", "Its pause, ms")
        for task in tasks:
            own = [pair for pair in (attempt(task, world) for _ in range(_TIMED_RUNS)) if pair[0].succeeded]
            if not own:
                sys.exit(f"{task.name} does not succeed, so there is no input to make a script of.")
            seconds, script = median(each.seconds for each, _ in own), min((script for _, script in own), key=len)
            if found := _shortest_pause(task, world, script, runs):
                row(task.name, seconds, found[1], seconds / found[1], round(found[0] * 1000))
                peers.append((task, script, found[0]))
            else:
                row(task.name, seconds, None, None, None)
        row = table("With every core busy", "Runs", "Surehand succeeded", "Falsely finished", "Blind script succeeded")
        with _busy_cores():
            for task, script, pause in peers:
                blind = sum(blind_attempt(task, world, script, pause).passed for _ in range(runs))
                row(task.name, *_counts(_attempts(task, world, runs)), blind)
