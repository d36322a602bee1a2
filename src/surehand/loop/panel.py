"""Who decides in a run, and the one way in which a look reaches a model from the loop."""

import io
from dataclasses import dataclass, replace

from surehand.actions.move import Run
from surehand.decider import Decider, Decision, Question
from surehand.decider.opinion import Adviser, Consultation
from surehand.decider.ties import honest
from surehand.events import Consulted, Event, Listener, Result, Usage
from surehand.safeguard.policy import Policy
from surehand.screen import Control, Look, Picture
from surehand.secrets import MASK


@dataclass(frozen=True)
class Deciders:
    embedded: Decider | None
    """None if the decision model takes its place."""
    model: Adviser | None = None
    """A decision model."""
    model_sees: bool = False
    viewer: Adviser | None = None
    """A language model that judges results from a picture."""


class Panel:
    def __init__(self, deciders: Deciders, run: Run, policy: Policy, emit: Listener) -> None:
        self.deciders, self._run, self._policy, self._emit = deciders, run, policy, emit
        self.viewer_calls, self.spent = 0, Usage()
        """Of the viewer, which is the planner's model."""
        self._decider_calls = 0

    def ask(self, adviser: Adviser, question: Question, picture: Picture | None) -> Decision:
        """The picture is the camera's, which has blacked out secrets."""
        masked = replace(
            question,
            look=self._discreet(question.look),
            previous=question.previous and self._discreet(question.previous),
            candidates=tuple(map(_without_password, question.candidates)),
            screenshot=None,
        )
        consultation = Consultation(_png(picture) if picture else None, lambda: self._run.cancelled, self._count)
        return honest(adviser.consult(self._run.secrets.hide(masked, named=True), consultation), question)

    def _discreet(self, look: Look) -> Look:
        windows = tuple(replace(w, title=MASK) if w.ours or self._policy.refusal(w) else w for w in look.windows)
        return replace(look, controls=tuple(map(_without_password, look.controls)), windows=windows)

    def _count(self, event: Event) -> None:
        if isinstance(event, Consulted) and event.agent == "viewer":
            self.viewer_calls, self.spent = self.viewer_calls + event.calls, self.spent + event.usage
        elif isinstance(event, Consulted):
            self._decider_calls += event.calls
        self._emit(event)

    def charged(self, result: Result) -> Result:
        """With the calls that were made from here."""
        usage = (result.usage or Usage()) + self.spent if self.viewer_calls else result.usage
        calls = result.planner_calls + self.viewer_calls
        return replace(result, planner_calls=calls, usage=usage, decider_calls=self._decider_calls or None)


def _without_password(control: Control) -> Control:
    """Even its length is left out."""
    return replace(control, value=MASK) if "password" in control.states and control.value else control


def _png(picture: Picture) -> bytes:
    from surehand.trace.marks import image_of

    data = io.BytesIO()
    image_of(picture).save(data, "PNG", compress_level=3)
    return data.getvalue()
