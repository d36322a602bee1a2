"""Asks a person before a step does what cannot be undone."""

from surehand.actions.move import Move, NeedsPerson, Run
from surehand.errors import NotReady
from surehand.loop.sight import Sight
from surehand.plan import Step
from surehand.quoting import unquoted
from surehand.safeguard import Gesture, assess, deed_in
from surehand.settings import Settings


class Agreed(Exception):
    """A person has agreed. That took time and the keyboard, so the step starts again from a fresh look."""


class Consent:
    def __init__(self, run: Run, settings: Settings, step: Step, yes: bool) -> None:
        self._run, self._threshold, self._step, self._yes = run, settings.irreversible_threshold, step, yes
        self._agreed: set[str] = set()
        self.irreversible = step.irreversible

    def may_be_needed(self, sight: Sight) -> bool:
        """Whether the step is irreversible by its words, or by the control that fits them best so far."""
        best = next((control for control in sight.look.controls if control.label == sight.decision.choice), None)
        named = any(deed_in(unquoted(part)) for part in (self._step.target or "").split(">"))
        return self.irreversible or named or bool(assess(Gesture(clicks=best), sight.look))

    def obtain(self, move: Move, probability: float) -> None:
        """Returns only if the move may go ahead."""
        question = assess(move.gesture(), move.before)
        if not question and self._step.irreversible and move.final:
            question = f"{self._step.discreet().instruction}? The plan says that this cannot be undone."
        if not question:
            return
        self.irreversible = True
        if move.control and probability < self._threshold:
            raise NotReady(
                f"The {move.control} fits at {probability:.2f}, and what cannot be undone takes {self._threshold}. "
                "Give its exact name."
            )
        if self._yes or question in self._agreed:
            return
        if self._step.action == "menu" and ">" in (self._step.target or ""):
            self._run.desktop.dismiss()  # An open menu holds the keyboard that the person must answer with.
        if not self._run.person.confirm(question):
            raise NeedsPerson(question)
        self._agreed.add(question)
        raise Agreed
