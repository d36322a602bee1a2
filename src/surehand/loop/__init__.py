"""The step loop. Every way in goes through it, and so gets the same thresholds, safeguard and logs."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from surehand.actions.move import NeedsPerson, Run
from surehand.alerts import under_way
from surehand.errors import Halt, NotReady, SurehandError
from surehand.events import Listener, Outcome, Planned, Result, StepEnded
from surehand.loop.consent import Guard
from surehand.loop.dry import WouldAct
from surehand.loop.leftovers import Leftovers
from surehand.loop.panel import Panel
from surehand.loop.preflight import check_length
from surehand.loop.sight import Stop
from surehand.loop.step import Turn
from surehand.plan import Step
from surehand.quoting import unquoted
from surehand.safeguard.meaning import is_secret
from surehand.screen import Picture
from surehand.settings import Settings

_LAST_WORD_SECONDS = 0.3
"""How long a run listens after its last step, for an error that is on its way."""
_DOCUMENT_SECONDS = 3


class Loop:
    """One run. A planner may give it several plans, one after another."""

    def __init__(
        self, run: Run, panel: Panel, settings: Settings, emit: Listener, guard: Guard, check: Callable[[], None]
    ) -> None:
        """`check` is called before each step, and raises if the run must not go on."""
        self.run, self.panel, self._settings, self._emit = run, panel, settings, emit
        self.guard, self._check = guard, check
        self.history: list[StepEnded] = []
        self.given: list[Step] = []
        """The history's steps with their texts, which may be passwords."""
        self.last_step: StepEnded | None = None
        """With its pictures, which the history lets go of."""
        self.halted = False
        self._leftovers = Leftovers()
        self._last: Turn | None = None
        self._way_in: list[Step] = []
        """The steps that opened the menu that is open."""

    def follow(self, steps: Sequence[Step]) -> Result:
        """Take the steps until one stops."""
        # Only the step itself finds out whether its text goes into a password field.
        self._emit(Planned([step.discreet() for step in steps]))
        for step in steps:
            began = time.monotonic()
            known, turn = self.run.inputs | self.run.values, None
            try:
                self._check()
                check_length(step, known)
                self._last = turn = self._turn(step.filled(known))
                outcome = turn.take(self._reopen)
                self._leftovers.note(turn)
            except (Stop, SurehandError) as problem:
                turn = turn or self._turn(step)
                self._record(step, turn, "stopped", began, str(problem), step is steps[-1])
                if step.action in ("menu", "open_menu", "select", "check", "uncheck"):
                    with suppress(SurehandError):  # An open menu would hold on to the user's mouse and keyboard.
                        self.run.desktop.dismiss()
                return self._stopped(turn, problem)
            self._record(step, turn, outcome, began, turn.note, step is steps[-1])
            if outcome == "done" and step.action != "call" and step is not steps[-1]:
                turn.sight.hand_on()
            if not turn.sight.look.has_open_menu or turn.consent.irreversible:
                self._way_in = []
            elif step.action in ("right_click", "open_menu", "click", "menu"):
                self._way_in.append(turn.step)
        return self.result()

    def _turn(self, step: Step) -> Turn:
        return Turn(self.run, self.panel, self._settings, step, self.guard)

    def _reopen(self) -> None:
        if self._way_in and not self.run.desktop.look(self.run.window).has_open_menu:
            for step in self._way_in:
                self._turn(step).take()

    def conclude(self) -> Result:
        """Finish, unless an error or a question that no step expected is on the screen."""
        if not (turn := self._last):
            return self.result()
        try:
            self.run.desktop.wait(_LAST_WORD_SECONDS)
            self._await_document(turn)
            self._hear_out(turn)
            for alert, turn.sight.look in self._leftovers.unexpected(self.run.desktop):
                raise Stop(f'The screen shows something that no step expected: "{alert.text[:400]}"')
        except (Stop, SurehandError) as problem:
            return self._stopped(turn, problem)
        return self.result()

    def _await_document(self, turn: Turn) -> None:
        """After a dialog such as Text Import, so that the next run finds the document's window."""
        for _ in turn.sight.until(_DOCUMENT_SECONDS) if self.run.prelude and turn.acted else ():
            look = self.run.desktop.look(self.run.window)
            if self.run.follow_prelude(look) or look.window:
                return

    def _hear_out(self, turn: Turn) -> None:
        """Wait for what the last step set going, unless it has said what to expect."""
        if turn.step.has_expectation or not turn.move or not turn.move.sends_input:
            return
        for _ in turn.sight.until(turn.seconds):
            if not under_way(self.run.desktop.look(self.run.window), turn.move.before):
                return
        self.history[-1] = replace(self.history[-1], outcome="unconfirmed")

    def result(self, saw: dict[str, Any] | None = None) -> Result:
        """The run so far: finished, unless there is something that it `saw`."""

        def listed(outcome: Outcome) -> list[dict[str, Any]]:
            return [ended.step.to_json() for ended in self.history if ended.outcome == outcome]

        return Result(saw is None, dict(self.run.values), listed("skipped"), listed("unconfirmed"), saw=saw)

    def picture(self) -> Picture | None:
        with suppress(SurehandError):  # The run's result already names a display that has gone.
            return self.run.camera.take(self.run.window)
        return None

    def _stopped(self, turn: Turn, problem: Exception) -> Result:
        saw = {"reason": str(problem), "acted": turn.acted} | turn.sight.saw()
        if showing := [alert.text[:400] for alert in self._leftovers.showing(turn.sight.look)]:
            saw["alerts"] = showing
        result = replace(self.result(saw), stopped_at=self.history[-1].step.to_json())
        self.halted = isinstance(problem, Halt)
        if isinstance(problem, NeedsPerson):
            return replace(result, needs_confirmation=str(problem), saw=saw | {"kinds": problem.kinds})
        if isinstance(problem, WouldAct):
            return replace(result, next_action=problem.action, needs_confirmation=problem.question)
        return result if isinstance(problem, Stop | NotReady) else replace(result, error=str(problem))

    def _record(self, step: Step, turn: Turn, outcome: Outcome, began: float, note: str, last: bool) -> None:
        sight, after = turn.sight, self.picture()
        control, look = (turn.move.control, turn.move.before) if turn.move else (None, sight.look)
        # Until its field is known, a text may be for any password field in sight.
        field = control or (None if step.target else look.focused)
        secret = any("password" in each.states for each in ([field] if field else look.controls))
        ended = StepEnded(
            step.discreet() if secret or (step.action == "type" and is_secret(unquoted(step.target or ""))) else step,
            outcome,
            time.monotonic() - began,
            note,
            control=control,
            probability=sight.probability if control else None,
            done=sight.decision.done,
            candidates=sight.candidates,
            look=look,
            before=turn.picture or after,
            after=after,
            last=last,
            agreed=turn.consent.agreed if outcome != "stopped" or turn.acted else None,
            start=sight.start,
            end=sight.look,
            acted=turn.acted,
        )
        self.last_step = ended
        self.given.append(step)
        self._emit(ended)
        self.history.append(replace(ended, look=None, start=None, end=None, before=None, after=None))
