"""The deciders that the settings ask for. A model's library is imported when it is first needed."""

from contextlib import ExitStack, closing
from dataclasses import dataclass

from surehand.decider import Decider, Decision, Question
from surehand.decider.opinion import Consultation
from surehand.loop.panel import Deciders
from surehand.settings import Settings


@dataclass(frozen=True)
class _Viewer:
    settings: Settings

    def consult(self, question: Question, consultation: Consultation) -> Decision:
        from surehand.agents.viewer import view

        return view(self.settings, question, consultation)


def deciders_for(settings: Settings, embedded: Decider, stack: ExitStack) -> Deciders:
    viewer = _Viewer(settings) if settings.planner_sees else None
    if not settings.decider_url:
        return Deciders(embedded, viewer=viewer)
    from surehand.systemone.client import DecisionModel

    model = stack.enter_context(closing(DecisionModel(settings)))
    first = embedded if settings.decider_role == "second_opinion" else None
    return Deciders(first, model, settings.decider_images != "none", viewer)
