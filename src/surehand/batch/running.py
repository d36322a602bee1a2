"""Runs one row on a desktop, through the same loop as any plan, and says how it ended."""

import itertools
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from surehand.actions.move import Run
from surehand.batch.job import Job, Outcome, Place, Row
from surehand.batch.traces import Traces
from surehand.batch.watch import Watch
from surehand.conduct import Order
from surehand.deciders import Embedded
from surehand.desktop import open_desktop
from surehand.errors import SurehandError, UsageError
from surehand.events import Event, Listener, Result, StepEnded
from surehand.loop import Loop
from surehand.loop.sight import Sight
from surehand.person import Nobody
from surehand.safeguard.policy import Policy
from surehand.session import Session

_ROWS_A_CONNECTION = 50
"""A connection keeps a file open for each program that it has started, and searches texts for every secret."""


class Stopping(Nobody):
    """Asked to stop, a row sends nothing more. One that has sent everything still waits for its result."""

    asked = False
    watch: Watch | None = None

    @property
    def cancelled(self) -> bool:
        return super().cancelled or (self.asked and not (self.watch and self.watch.only_looks))


class RowSession(Session):
    """Every row starts in the window that the first one started in, whatever the last one has opened."""

    def __init__(self, runner: "Runner") -> None:
        settings, self._runner = runner.settings, runner
        super().__init__(
            settings, lambda cancelled: open_desktop(settings, runner.private, cancelled), runner.stopping, self._hear,
            runner.decider,
        )  # fmt: skip

    def _starting_window(self, title: str | None) -> int | None:
        homes = [] if self._runner.private else self._runner.homes
        if homes and any(window.id == homes[-1] for window in self._desktop.windows()):
            return homes[-1]
        if title or not homes:
            homes[:] = [super()._starting_window(title)]
            return homes[-1]
        return None

    def run_row(self, job: Job, row: Row, announce: Callable[[int], bool]) -> Outcome:
        runner, traces = self._runner, self._runner.traces
        self._settings = runner.settings.model_copy(update={"logs": job.folder})
        self._job, self._watch, self._leftovers = job, Watch(job, row, announce, traces), list[StepEnded]()
        runner.stopping.watch = self._watch
        if traces:
            traces.begin(self._desktop.windows())
        inputs = {**job.inputs, **row.inputs}
        result = self.run_plan(job.plan, inputs, window=runner.window, yes=job.yes, task=job.logs_of(row.id).name)
        outcome = self._judged(result)
        if traces and outcome.status == "finished":
            traces.marks.clear()
        elif traces and not result.finished:
            left = self._secrets.text(self._clear_up(traces))
            outcome = replace(outcome, reason=f"{outcome.reason} {left}".strip())
        if outcome.status == "finished" and result.logs and not job.keep_pictures:
            _drop_pictures(result.logs)
        secret = [name for name, value in row.inputs.items() if value in self._secrets.names]
        if self._interrupted.is_set():
            outcome = replace(outcome, halt=result.error or "The batch was interrupted.")
        return replace(outcome, secret=secret, marks=sorted(traces.marks) if traces else None)

    def _carry_out(self, order: Order, run: Run, work: Callable[[Loop, Listener], Result]) -> Result:
        def watched(loop: Loop, emit: Listener) -> Result:
            self._loop = loop
            result = work(loop, emit)
            doubted = [*result.unconfirmed, *(ended.step.to_json() for ended in self._leftovers)]
            return replace(result, unconfirmed=sorted(doubted, key=lambda step: step["number"]))

        return super()._carry_out(replace(order, row=self._watch), run, watched)

    def _hear(self, event: Event) -> None:
        """The loop doubts a click whose result was there before it. This does so for an Expect after the click."""
        if not isinstance(event, StepEnded) or event.outcome != "done" or event.step.action not in ("expect", "wait"):
            return
        if self._runner.traces and self._watch.sent_at is not None:
            loop, run = self._loop, self._loop.run
            sight = Sight(run, loop.panel, self._settings, loop.given[-1].filled(run.inputs | run.values))
            looks = filter(None, [event.start, *self._watch.before_input])
            if all((sight.done_in(look) or 0) >= self._settings.done_threshold for look in looks):
                self._leftovers.append(replace(event, look=None, start=None, end=None, before=None, after=None))

    def _judged(self, result: Result) -> Outcome:
        told = Outcome(values=result.values, logs=str(result.logs), stopped_at=result.stopped_at)
        told = replace(told, skipped=[*result.skipped], unconfirmed=[*result.unconfirmed])
        if result.finished:
            doubts = self._doubts(result)
            reason = "Nothing shows that it worked: " + ", ".join(f"step {number}" for number in doubts) + "."
            return replace(told, status="unconfirmed" if doubts else "finished", reason=reason * bool(doubts))
        why = result.needs_confirmation or (result.saw or {}).get("reason") or result.error
        reason = f"Step {result.stopped_at['number']}: {why}" if result.stopped_at else str(why)
        traces, sent_at = self._runner.traces, self._watch.sent_at
        halt = self._secrets.text(traces.met if traces else "")
        if sent_at is not None:
            return replace(told, status="doubtful", reason=f"Step {sent_at} may have sent it. {reason}", halt=halt)
        if halt or self._loop.run.cancelled:
            return Outcome(logs=told.logs, halt=halt)
        told = replace(told, kinds=(result.saw or {}).get("kinds", []))
        return replace(told, status="needs_person" if result.needs_confirmation else "failed", reason=reason)

    def _doubts(self, result: Result) -> list[int]:
        """The unconfirmed steps, less those with no expected result of their own that a later one vouches for."""
        unconfirmed, history = {step["number"] for step in result.unconfirmed}, self._loop.history
        expecting = {
            ended.step.number for ended in history if ended.step.has_expectation and ended.outcome != "skipped"
        }
        vouched = max(expecting - unconfirmed, default=0)
        return sorted(number for number in unconfirmed if number in expecting or number > vouched)

    def _clear_up(self, traces: Traces) -> str:
        run, desktop = self._loop.run, self._desktop
        with suppress(SurehandError):
            desktop.claim(lambda gesture: run.stopped.set())
            try:
                return traces.clear_up(run, self._watch.bound(Policy(self._settings, desktop, self._job.yes), desktop))
            finally:
                desktop.release()
        return ""


def _drop_pictures(folder: Path) -> None:
    for picture in folder.glob("*.png"):
        with suppress(OSError):
            picture.unlink()


class Runner:
    """A private desktop serves one row, so that nothing of it can reach the next."""

    def __init__(self, place: Place) -> None:
        self.settings, self.private, self.window = place.settings, place.desktops is not None, place.window
        self.decider = Embedded(lambda *progress: None)
        self.stopping = Stopping()
        self.traces = None if self.private else Traces(place.marks)
        self.homes: list[int | None] = []
        """Once it is known, the window that rows start in."""
        self._served = itertools.count(1)
        self._session: RowSession | None = RowSession(self)

    def run(self, job: Job, row: Row, announce: Callable[[int], bool]) -> Outcome:
        try:
            self._session = self._session or RowSession(self)
            return self._session.run_row(job, row, announce)
        except SurehandError as problem:
            if self.stopping.watch and self.stopping.watch.sent_at is not None:
                return Outcome("doubtful", str(problem), logs=str(job.logs_of(row.id)))
            return Outcome("failed", str(problem), refused=isinstance(problem, UsageError))

    def after_row(self) -> None:
        self.stopping.watch = None
        if self.private or next(self._served) % _ROWS_A_CONNECTION == 0:
            self.close()
            with suppress(ChildProcessError):  # Nothing else waits for the applications that have ended.
                while sys.platform != "win32" and os.waitpid(-1, os.WNOHANG)[0]:
                    pass

    def close(self) -> None:
        session, self._session = self._session, None
        if session:
            session.close()
