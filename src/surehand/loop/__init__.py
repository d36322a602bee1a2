"""The step loop. Every way in goes through it, and so gets the same thresholds, safeguard and logs."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from surehand.actions.move import NeedsPerson, Run
from surehand.alerts import Alert, alerts, without
from surehand.decider import Decider
from surehand.errors import NotReady, SurehandError
from surehand.events import Listener, Outcome, Planned, Result, StepEnded
from surehand.loop.step import Stop, Turn, as_expectation
from surehand.plan import Step
from surehand.screen import Look, Picture
from surehand.settings import Settings

_LAST_WORD_SECONDS = 0.3
"""How long a run listens after its last step, for an error that is on its way."""


class Loop:
    """One run. A planner may give it several plans, one after another."""

    def __init__(self, run: Run, decider: Decider, settings: Settings, emit: Listener, yes: bool) -> None:
        self.run, self._decider, self._settings, self._emit, self._yes = run, decider, settings, emit, yes
        self.history: list[StepEnded] = []
        self._last: Turn | None = None
        self._expected_alerts: set[str] = set()
        self._first_looks: dict[tuple[int, str], Look] = {}
        self._used: set[int] = set()

    def follow(self, steps: Sequence[Step]) -> Result:
        """Take the steps until one stops."""
        self._emit(Planned([step.discreet() for step in steps]))
        for step in steps:
            began = time.monotonic()
            filled = as_expectation(step.filled(self.run.inputs | self.run.values))
            self._last = turn = Turn(self.run, self._decider, self._settings, filled, self._yes)
            try:
                outcome = turn.take()
                self._remember(turn)
            except (Stop, SurehandError) as problem:
                return self._stopped(step, turn, began, problem)
            self._record(step, turn, outcome, began, turn.note)
        return self.result()

    def conclude(self) -> Result:
        """Finish, unless an error or a question that no step expected is on the screen."""
        desktop, turn = self.run.desktop, self._last
        if not turn:
            return self.result()
        try:
            desktop.wait(_LAST_WORD_SECONDS)
            for window in self._used:
                look = desktop.look(window)
                if alert := next((a for a in self._alerts(look) if a.text not in self._expected_alerts), None):
                    turn.sight.look = look
                    reason = f'The screen shows something that no step expected: "{alert.text[:400]}"'
                    return self.result(self.history[-1].step, turn.sight.saw(reason))
        except SurehandError as problem:
            return replace(self.result(self.history[-1].step, turn.sight.saw(str(problem))), error=str(problem))
        return self.result()

    def result(self, stopped_at: Step | None = None, saw: dict[str, Any] | None = None) -> Result:
        def listed(outcome: Outcome) -> list[dict[str, Any]]:
            return [ended.step.to_json() for ended in self.history if ended.outcome == outcome]

        return Result(
            finished=saw is None,
            values=dict(self.run.values),
            skipped=listed("skipped"),
            unconfirmed=listed("unconfirmed"),
            stopped_at=stopped_at and stopped_at.to_json(),
            saw=saw,
        )

    def _alerts(self, look: Look) -> list[Alert]:
        return alerts(look, self._first_looks.get((look.window.id, look.window.title))) if look.window else []

    def _remember(self, turn: Turn) -> None:
        """Note the windows that were used, and the alerts that this step's expected result was about."""
        look = turn.sight.look
        for seen in (turn.sight.start, look):
            if seen and seen.window:
                self._first_looks.setdefault((seen.window.id, seen.window.title), seen)
        while len(self._first_looks) > 8:
            del self._first_looks[next(iter(self._first_looks))]
        if self.run.window is not None:
            self._used.add(self.run.window)
        for alert in self._alerts(look):
            read = turn.step.action == "read" and turn.move and turn.move.chosen.id in alert.ids
            if read or (
                turn.step.has_expectation
                and (turn.sight.done_in(without(alert, look)) or 0) < 0.5 < (turn.sight.decision.done or 0)
            ):
                self._expected_alerts.add(alert.text)

    def _stopped(self, step: Step, turn: Turn, began: float, problem: Exception) -> Result:
        saw = turn.sight.saw(str(problem))
        if showing := [alert.text[:400] for alert in self._alerts(turn.sight.look)]:
            saw["alerts"] = showing
        ended = self._record(step, turn, "stopped", began, str(problem))
        if step.action in ("menu", "open_menu", "select", "check", "uncheck"):
            with suppress(SurehandError):  # An open menu would hold on to the user's mouse and keyboard.
                self.run.desktop.dismiss()
        result = self.result(ended.step, saw)
        if isinstance(problem, NeedsPerson):
            return replace(result, needs_confirmation=str(problem))
        return result if isinstance(problem, Stop | NotReady) else replace(result, error=str(problem))

    def picture(self) -> Picture | None:
        with suppress(SurehandError):  # The run's result already names a display that has gone.
            return self.run.desktop.picture(self.run.window)
        return None

    def _record(self, step: Step, turn: Turn, outcome: Outcome, began: float, note: str) -> StepEnded:
        move, sight, after = turn.move, turn.sight, self.picture()
        field = move and (move.control or move.before.focused)
        ended = StepEnded(
            step.discreet(secret=bool(field and "password" in field.states)),
            outcome,
            time.monotonic() - began,
            note,
            control=move and move.control,
            probability=turn.probability if move and move.control else None,
            done=sight.decision.done,
            candidates=sight.candidates,
            look=move.before if move else None,
            before=turn.picture or after,
            after=after,
        )
        self._emit(ended)
        self.history.append(replace(ended, look=None, before=None, after=None))
        return ended
