"""When one step asks a model. The loop decides on every look, and a model is asked about few of them."""

import time
from dataclasses import dataclass, replace

from surehand.decider import NONE, Decision, Question
from surehand.errors import Halt
from surehand.loop.panel import Panel
from surehand.screen import Picture
from surehand.settings import Settings

_FIRST_PAUSE = 0.5
"""So long the embedded decider has by itself, since most doubts end when the window has finished changing."""
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 15.0
_CARET = 4
"""A change no wider than this is a caret that blinks."""


@dataclass(frozen=True)
class _Scene:
    question: Question
    picture: Picture | None


class Opinions:
    def __init__(self, panel: Panel, settings: Settings) -> None:
        self._panel, self._deciders, self._settings = panel, panel.deciders, settings
        self._last: tuple[_Scene, Decision] | None = None
        self._before: _Scene | None = None
        """The screen before the input, while nobody has said that the result was not there then."""
        self._waited, self._due, self._at_the_deadline = 0.0, 0.0, False
        self._failure: Halt | None = None
        self.seconds = 0.0
        """Spent waiting for models."""
        self.pending = False
        """The screen has changed, and a model is yet to be asked about it."""
        self.judged = False
        """The last `done` was a model's."""

    def begin(self) -> None:
        """A wait begins."""
        self._waited, self._due = 0.0, _FIRST_PAUSE if self._deciders.embedded else 0.0

    def at(self, waited: float, last: bool) -> None:
        self._waited, self._at_the_deadline = waited, last

    def decide(self, question: Question, verifying: bool) -> Decision:
        """Before the input, a result goes to a second opinion only together with a control."""
        deciders, self.pending, self.judged = self._deciders, False, False
        if not deciders.embedded:
            decision = self._opinion(question, verifying)
            self.judged = decision.done is not None
            return decision
        own = deciders.embedded.decide(question)
        sure = own.exact or (own.choice != NONE and own.probability >= self._settings.act_threshold)
        which = bool(deciders.model and question.target and question.candidates and not sure)
        whether = own.done is None and bool(deciders.model_sees or (deciders.viewer and verifying))
        if not (which or (question.expected and whether and verifying)):
            return own
        doubts = question if which else replace(question, target=None, candidates=())
        other = self._second_opinion(doubts if whether else replace(doubts, expected=None), verifying)
        self.judged = other.done is not None
        # A model that finds no control either leaves the embedded decider's candidates for the stop to list.
        chosen = other if which and other.choice != NONE else own
        return replace(chosen, done=other.done if self.judged else own.done)

    def supposing(self, question: Question) -> float | None:
        """Whether the result would be there in another look. What only the picture has shown is taken to stay."""
        scene, said = self._last or (_Scene(question, None), Decision())
        if embedded := self._deciders.embedded:
            done = embedded.decide(question).done
        else:
            done = self._ask(replace(scene, question=question), verifying=False).done
        return said.done if done is None and self.judged and (embedded or self._deciders.viewer) else done

    def note_input(self, question: Question | None, picture: Picture) -> None:
        """Keep the screen as it was, if nothing is known of the result. It is asked about only after a yes."""
        self._before = _Scene(question, picture) if question else None

    def was_there_before(self) -> bool:
        if not (self.judged and self._before and self._before.question.look.window):
            return False
        before, self._before = self._before, None
        if self._last and _same(self._last[0], before):
            return True
        return (self._ask(before, verifying=True).done or 0) >= self._settings.done_threshold

    def _second_opinion(self, question: Question, verifying: bool) -> Decision:
        """A failure stops the step only at its deadline, since the embedded decider may yet become sure."""
        try:
            if not self._failure:
                return self._opinion(question, verifying)
        except Halt as failure:
            self._failure = failure
        if self._at_the_deadline:
            raise self._failure
        self.pending = True
        return Decision()

    def _opinion(self, question: Question, verifying: bool) -> Decision:
        if not (question.expected or (question.target and question.candidates)):
            return Decision()
        viewed = self._deciders.viewer and question.expected and verifying
        sees = viewed or (self._deciders.model_sees and (question.look.window or verifying))
        scene = _Scene(question, question.screenshot() if sees and question.screenshot else None)
        if self._last and _answers(*self._last, scene):
            said = self._last[1] if question.target else Decision(done=self._last[1].done)
            return said if question.expected else replace(said, done=None)
        due = self._at_the_deadline or self._waited >= self._due
        if not due and not (self._last and _same(self._last[0], scene)):
            self.pending = True
            return Decision()
        decision = self._ask(scene, verifying)
        self._last = scene, decision
        self._due = self._waited + min(max(self._waited, _SHORTEST_PAUSE), _LONGEST_PAUSE)
        if verifying and decision.done is not None and decision.done < 1 - self._settings.done_threshold:
            self._before = None
        return decision

    def _ask(self, scene: _Scene, verifying: bool) -> Decision:
        deciders, question, began = self._deciders, scene.question, time.monotonic()
        decision = Decision()
        if deciders.model and (question.target or deciders.model_sees or not deciders.embedded):
            decision = self._panel.ask(deciders.model, question, scene.picture if deciders.model_sees else None)
        if deciders.viewer and verifying and question.expected and decision.done is None:
            decision = replace(decision, done=self._panel.ask(deciders.viewer, question, scene.picture).done)
        self.seconds += time.monotonic() - began
        return decision


def _answers(earlier: _Scene, decision: Decision, scene: _Scene) -> bool:
    """Whether an earlier decision holds for this question too."""
    old, new = earlier.question, scene.question
    # Leaving evidence out cannot turn a no into a yes.
    whether = old.expected == new.expected and (old.ignored == new.ignored or (decision.done or 0) <= 0.5)
    which = (old.target, old.candidates) == (new.target, new.candidates)
    return (which or not new.target) and (whether or not new.expected) and _same(earlier, scene)


def _same(one: _Scene, other: _Scene) -> bool:
    if one.question.look != other.question.look:
        return False
    if not one.picture or not other.picture or one.picture.box != other.picture.box:
        return one.picture == other.picture
    from PIL import ImageChops

    from surehand.trace.marks import image_of

    changed = ImageChops.difference(image_of(one.picture), image_of(other.picture)).getbbox()
    return not changed or changed[2] - changed[0] <= _CARET
