"""What a model is given when it is asked in the embedded decider's place, or after it."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, Protocol

from surehand.decider.protocol import Decision, Question
from surehand.events import Asked, Consulted, Listener, Usage


@dataclass
class Opinion:
    """What one call has brought, so far."""

    answers: dict[str, object] | None = None
    usage: Usage = field(default_factory=lambda: Usage(cost=None))
    calls: int = 1


@dataclass(frozen=True)
class Consultation:
    png: bytes | None
    """The screenshot, with secrets blacked out."""
    cancelled: Callable[[], bool]
    emit: Listener

    @contextmanager
    def call(self, agent: Literal["decider", "viewer"], model: str, sent: object) -> Iterator[Opinion]:
        """Tells what is sent, and then what came of it, also if that is a failure."""
        prompt = sent if isinstance(sent, str) else json.dumps(sent, ensure_ascii=False)
        self.emit(Asked(agent, prompt, ["the window"] * bool(self.png)))
        opinion, began = Opinion(), time.monotonic()
        try:
            yield opinion
        finally:
            self.emit(Consulted(agent, model, opinion.answers, time.monotonic() - began, opinion.usage, opinion.calls))


class Adviser(Protocol):
    def consult(self, question: Question, consultation: Consultation) -> Decision:
        """The question holds no secret."""
        ...
