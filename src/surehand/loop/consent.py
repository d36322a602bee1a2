"""Stands before every move: refuses what is denied, and asks a person about what cannot be undone."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Protocol

from surehand.actions.move import Move, NeedsPerson, Run
from surehand.desktop import Desktop
from surehand.doubts import Doubts
from surehand.errors import Halt, NotReady
from surehand.loop.dry import WouldAct
from surehand.loop.sight import Sight
from surehand.plan import Step
from surehand.quoting import unquoted
from surehand.safeguard import Deed, Gesture, Verdict, assess, meaning
from surehand.safeguard.planned import with_caution
from surehand.safeguard.policy import Policy
from surehand.settings import Settings

_PERHAPS_DONE = "This may have been done already: its input was sent, and its outcome was never seen."


class RowWatch(Protocol):
    """A batch keeps its own record of what each row may have sent."""

    def bound(self, policy: Policy, desktop: Desktop) -> Policy:
        """The policy, with any further rules that hold for the row."""

    def clear(self, move: Move, irreversible: bool) -> None:
        """Returns only if a move that was agreed to may go ahead."""

    def sending(self, move: Move) -> AbstractContextManager[None]:
        """Around its input."""


@dataclass(frozen=True)
class Guard:
    """What holds for a whole run."""

    policy: Policy
    doubts: Doubts
    request: str | None = None
    """Set if a model writes the steps."""
    row: RowWatch | None = None


class Agreed(Exception):
    """The move may go ahead. Agreeing took time, or the keyboard, so it starts again from a fresh look."""


class Consent:
    def __init__(self, run: Run, settings: Settings, step: Step, guard: Guard) -> None:
        self._run, self._settings, self._step, self._guard = run, settings, step, guard
        self._answered: set[str] = set()
        self._noted: set[str] = set()
        self._deed: str | None = None
        self._watched: Move | None = None
        self.irreversible = step.irreversible
        self.agreed: str | None = None

    def may_be_needed(self, sight: Sight) -> bool:
        """Whether the step is irreversible by its words, or by the control that fits them best so far."""
        best = next((control for control in sight.look.controls if control.label == sight.decision.choice), None)
        named = any(meaning.of_words(unquoted(part)) for part in (self._step.target or "").split(">"))
        return self.irreversible or named or bool(assess(Gesture(clicks=best), sight.look, self._run.secrets).kinds)

    def take_up(self, move: Move) -> None:
        """A step that waited for a person between two of its keys goes on with the next."""
        move.sent = self._guard.doubts.keys_sent(self._step.number)
        move.skippable &= not self._guard.row  # The result that is there may be the last row's.

    def admit(self, move: Move) -> None:
        """Returns only if the run may work in the move's application."""
        if refusal := self._guard.policy.refusal(move.place()):
            raise Halt(refusal)

    def obtain(self, move: Move, probability: float) -> None:
        """Returns only if the move may go ahead."""
        verdict, place, self._deed, self._watched = self._assess(move), move.place(), None, None
        if refusal := self._guard.policy.refusal(place, verdict):
            raise Halt(f"{verdict.action}: not done. {refusal}")
        if not move.acts and not verdict.kinds:
            return
        deed = repr(
            (getattr(place, "application", None), sorted(filter(None, map(_identity, verdict.deeds))), verdict.kinds)
        )
        question, advice = self._question(verdict, deed)
        if question:
            self.irreversible = True
            if move.control and probability < (threshold := self._settings.irreversible_threshold):
                raise NotReady(
                    f"The {move.control} fits at {probability:.2f}, and what cannot be undone takes {threshold}. "
                    "Give its exact name."
                )
            ahead = None if advice else self._guard.policy.agreement(place, verdict)
            self.agreed = "person" if question in self._answered else ahead
        if self._settings.dry_run:
            raise WouldAct(verdict.action, None if self.agreed else question)
        if question and not self.agreed:
            if self._step.action == "menu" and ">" in (self._step.target or ""):
                self._run.desktop.dismiss()  # An open menu holds the keyboard that the person must answer with.
            if not self._run.person.confirm(self._run.secrets.text(question)):
                self._guard.doubts.note_keys(self._step.number, move.sent)
                raise NeedsPerson(f"{question} {advice}".strip(), [] if advice else verdict.kinds)
            self._answered.add(question)
            raise Agreed
        if row := self._guard.row:
            row.clear(move, bool(question))
        self._deed, self._watched = deed if question else None, move

    def _assess(self, move: Move) -> Verdict:
        run, step, gesture, look = self._run, self._step, move.gesture(), move.before
        verdict = assess(
            gesture, look, run.secrets, lambda: run.desktop.shortcuts(move.front()), step.discreet().instruction
        )
        if self._guard.request is not None:
            verdict = with_caution(verdict, gesture, step, look, self._guard.request, run.secrets)
        if step.irreversible and move.final and not (verdict.kinds or self._noted):
            marked = Deed(move.control, frozenset({"other"}))
            return replace(verdict, deeds=(*verdict.deeds, marked), detail="The plan says so.")
        return verdict

    def _question(self, verdict: Verdict, deed: str) -> tuple[str | None, str]:
        """What to ask, if anything; and, where no agreement given ahead will do, how to go on."""
        doubts, number = self._guard.doubts, self._step.number
        # A plan means each of its steps. A planner may be trying again what it took for a failure.
        if self._guard.request is not None and doubts.of_this_run(deed):
            return f"{_PERHAPS_DONE} {verdict.question}", "Look at the application."
        if files := doubts.of_an_earlier_run(number, deed):
            return f"{_PERHAPS_DONE} {verdict.question if verdict.kinds else f'{verdict.action}?'}", (
                f"Look at the application. If it was done, go on from the next step. If not, agree at a terminal, or "
                f"delete {' and '.join(map(str, files))}."
            )
        return verdict.question if verdict.kinds else None, ""

    @contextmanager
    def sending(self) -> Iterator[None]:
        """Around the input of the move that was agreed to last."""
        row = self._guard.row
        with row.sending(self._watched) if row and self._watched else nullcontext(), self._noting():
            yield

    @contextmanager
    def _noting(self) -> Iterator[None]:
        self._guard.doubts.note_keys(self._step.number, 0)
        if not (deed := self._deed):
            yield
            return
        self._guard.doubts.note(self._step.number, deed)
        try:
            yield
        except NotReady:
            if not self._noted:
                self._guard.doubts.settle(self._step.number, deed)
            raise
        self._noted.add(deed)
        self._answered.clear()  # One answer is for one deed.

    def outcome_seen(self) -> None:
        for deed in self._noted:
            self._guard.doubts.settle(self._step.number, deed)


def _identity(deed: Deed) -> str:
    """The same for a click on Send and for the Enter that sets it off."""
    return f"{deed.control.name} in {deed.control.layer.name}" if deed.control and deed.kinds else ""
