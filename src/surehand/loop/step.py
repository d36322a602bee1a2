"""The verified step: look, decide, safeguard, act, verify."""

import time
from collections.abc import Iterator
from contextlib import suppress

from surehand import safeguard
from surehand.actions import ACTIONS
from surehand.actions.move import Move, NeedsPerson, Run, changed
from surehand.decider import Decider
from surehand.errors import Cancelled, NotReady
from surehand.events import Outcome
from surehand.loop.sight import Missing, Sight
from surehand.plan import Step
from surehand.quoting import unquoted
from surehand.screen import Layer, Look, Picture, main_window
from surehand.settings import Settings

MOST_ATTEMPTS = 3
_GRACE_SECONDS = 1.0
"""How long to watch for an effect where there may be none."""
_POLL_SECONDS = 0.25
"""The longest wait between looks, for applications that change without an event."""


class Stop(Exception):
    """The loop is not sure, and does no more."""


class _Agreed(Exception):
    """A person has agreed. That took time and the keyboard, so the step starts again from a fresh look."""


class Turn:
    """One step, from its first look to its outcome."""

    def __init__(self, run: Run, decider: Decider, settings: Settings, step: Step, yes: bool) -> None:
        self.run, self.settings, self.step, self._yes = run, settings, step, yes
        self.sight = Sight(run, decider, step)
        self.seconds = step.timeout or (settings.open_timeout if step.action == "open" else settings.step_timeout)
        self.move: Move | None = None
        self.probability: float | None = None
        self.picture: Picture | None = None
        self.note = ""
        self._agreed: set[str] = set()
        self._irreversible = step.irreversible
        self._leftover = False

    def take(self) -> Outcome:
        while True:
            with suppress(_Agreed):
                return self._moves()

    def _moves(self) -> Outcome:
        assert self.step.action
        outcome: Outcome = "done"
        for self.move in ACTIONS[self.step.action](self.run, self.step):
            outcome = self._make(self.move)
            if outcome == "skipped":
                break
        return outcome

    def _make(self, move: Move) -> Outcome:
        for move.attempt in range(MOST_ATTEMPTS):
            if outcome := self._act(move) or self._verify(move):
                return outcome
        raise Stop(f"{self._complaint(move)} It was tried {MOST_ATTEMPTS} times.")

    def _act(self, move: Move) -> Outcome | None:
        """Send the move's input once everything is right for it. Gives an outcome only if it is left out."""
        problem = NotReady()
        for _ in self._until(self.seconds):
            try:
                move.before = self._look(move)
                aim = move.aim(move.before)
                self.sight.decide(aim)
                if self._is_done() and move.attempt and self.step.repeat and move.skippable:
                    return "done"
                if self._is_done() and move.skippable and not self._may_be_irreversible(move):
                    return self._leave_out("its result was there already")
                if aim:
                    move.control = self.sight.choose(aim, self.settings.act_threshold)
                    self.probability = self.sight.decision.probability
                    if move.already():
                        self.note = "it was so already" if move.final and not move.attempt else ""
                        return self._unchanged(move)
                    self._make_ready(move)
                self._guard(move)
                self._leftover = self._is_done() and move.sends_input
                self.picture = self.run.desktop.picture(self.run.window)
                move.perform()
                return None
            except NotReady as reason:
                problem = reason
        if self.step.optional and isinstance(problem, Missing):
            return self._leave_out("it is optional, and its control is not there")
        raise Stop(str(problem))

    def _verify(self, move: Move) -> Outcome | None:
        """Watch for the effect and the expected result. None asks for another attempt."""
        expects = move.final and self.step.has_expectation
        may_retry = not self._irreversible and (move.repeatable or (self.step.repeat and move.final))
        effect = None
        if move.sends_input:
            self.run.desktop.wait(_POLL_SECONDS)
        for waited in self._until(self.seconds):
            try:
                look = self._look_after(move)
                effect = move.effect(self.sight.evidence, self.sight.start or look)
            except NotReady as reason:
                move.complaint, effect = str(reason), False
                continue
            if expects:
                self.sight.decide(None)
                self._leftover &= self._is_done()
            if expects and not self._is_done():
                if (
                    may_retry
                    and self.step.repeat
                    and waited > _GRACE_SECONDS
                    and not look.loading
                    and changed(move.before, look)
                ):
                    return None
                if waited > _GRACE_SECONDS:
                    self.sight.look_further()
            elif effect is not False:
                # A result that was there before the input proves nothing about it.
                if (expects and not self._leftover) or (effect and (move.telling or not expects)):
                    return "done"
                if waited >= min(_GRACE_SECONDS, self.seconds):
                    self.note = "its expected result was there before it" if expects else "no effect could be seen"
                    return "unconfirmed"
            if effect is False and may_retry and move.patience and waited > move.patience:
                return None
        if may_retry and (effect is False or self.step.repeat):
            return None
        raise Stop(self._complaint(move) if effect is not False or not move.telling else move.complaint)

    def _until(self, seconds: float) -> Iterator[float]:
        """The time waited, at once and after each change, with one last turn at the deadline."""
        began = time.monotonic()
        while True:
            if self.run.person.cancelled:
                raise Cancelled
            yield (waited := time.monotonic() - began)
            if waited >= seconds:
                return
            self.run.desktop.wait(max(0, min(_POLL_SECONDS, began + seconds - time.monotonic())))

    def _look(self, move: Move) -> Look:
        if move.needs_window and self.run.window is None:
            raise Stop("The run has no window. Open one, or switch to one, first.")
        if move.sends_input and self.run.window is not None:
            self.run.desktop.activate(self.run.window)
        look = self.sight.again()
        if move.needs_window and not look.window:
            raise Stop("The run's window has closed.")
        return look

    def _look_after(self, move: Move) -> Look:
        """Follow the input to a window that it opened in the same application, and back when that closes."""
        look, before = self.sight.again(), move.before
        if move.sends_input and before.window:
            known = {window.id for window in before.windows}
            for window in look.windows:
                opened = window.id not in known and window.active and main_window(look.windows, window) == window
                if opened and window.process == before.window.process and window.id != self.run.window:
                    self.run.enter(window.id, followed=True)
                    return self.sight.again()
            if not look.window and self.run.window in self.run.followed:
                self.run.leave(look)
                return self.sight.again()
        return look

    def _is_done(self) -> bool:
        return (self.sight.decision.done or 0) >= self.settings.done_threshold

    def _may_be_irreversible(self, move: Move) -> bool:
        look = self.sight.look
        best = next((control for control in look.controls if control.label == self.sight.decision.choice), None)
        named = any(safeguard.deed_in(unquoted(part)) for part in (self.step.target or "").split(">"))
        return self._irreversible or named or bool(safeguard.assess(safeguard.Gesture(clicks=best), look))

    def _make_ready(self, move: Move) -> None:
        control = move.chosen
        if move.sends_input and "disabled" in control.states:
            raise NotReady(f"The {control} is disabled.")
        if move.sends_input and "offscreen" in control.states and not self.run.desktop.reveal(control):
            raise NotReady(f"The {control} could not be scrolled into view.")

    def _guard(self, move: Move) -> None:
        question = safeguard.assess(move.gesture(), move.before)
        if not question and self.step.irreversible and move.final:
            question = f"{self.step.instruction}? The plan says that this cannot be undone."
        if not question:
            return
        self._irreversible = True
        if move.control and (self.probability or 0) < self.settings.irreversible_threshold:
            raise NotReady(
                f"The {move.control} fits at {self.probability:.2f}, and what cannot be undone takes "
                f"{self.settings.irreversible_threshold}. Give its exact name."
            )
        if self._yes or question in self._agreed:
            return
        if self.step.action == "menu" and ">" in (self.step.target or ""):
            self.run.desktop.dismiss()  # An open menu holds the keyboard that the person must answer with.
        if not self.run.person.confirm(question):
            raise NeedsPerson(question)
        self._agreed.add(question)
        raise _Agreed

    def _unchanged(self, move: Move) -> Outcome:
        if (
            move.final
            and move.chosen.layer is Layer.POPUP
            and move.chosen.type == "MenuItem"
            and "submenu" not in move.chosen.states
        ):
            self.run.ticked = move.chosen
            self.run.desktop.dismiss()  # A click would have closed the menu.
        if move.final and self.step.has_expectation:
            self.move = watch = Move(self.run, self.step)
            watch.control, watch.before = move.control, move.before
            return self._verify(watch) or "done"
        return "done"

    def _leave_out(self, why: str) -> Outcome:
        self.note = why
        if self.step.action in ("menu", "select") and self.sight.start is not self.sight.look:
            self.run.desktop.dismiss()
        return "skipped"

    def _complaint(self, move: Move) -> str:
        if not (move.final and self.step.has_expectation) or self._is_done():
            return move.complaint
        if self.sight.decision.done is None:
            return f"The expected result cannot be judged from this window: {self.step.expectation}"
        return f"The expected result did not come: {self.step.expectation}"


def as_expectation(step: Step) -> Step:
    """An Expect or Wait step's sentence is its expected result."""
    if step.action not in ("expect", "wait") or not step.text:
        return step
    return step.model_copy(update={"expected": " and ".join(filter(None, (step.text.rstrip("."), step.expected)))})
