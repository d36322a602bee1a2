"""The deciders that the settings ask for. A model's library is imported when it is first needed."""

from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property

from surehand.decider import Decider, Decision, Question
from surehand.decider.embedding import Progress
from surehand.decider.opinion import Consultation
from surehand.loop.panel import Deciders
from surehand.settings import Settings


@dataclass
class Embedded:
    """Its rules take longer to import than a look takes."""

    progress: Progress

    @cached_property
    def _decider(self) -> Decider:
        from surehand.decider.embedded import EmbeddedDecider

        return EmbeddedDecider(self.progress)

    def decide(self, question: Question) -> Decision:
        return self._decider.decide(question)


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
