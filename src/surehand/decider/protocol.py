"""What every decider is asked, and what it answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from surehand.screen import Control, Look, Picture

NONE = "none"


@dataclass(frozen=True)
class Question:
    """Two questions about one look: which control is meant, and whether the result is there."""

    look: Look
    action: str = "click"
    target: str | None = None
    """The words for the control; None if no control is asked for."""
    candidates: tuple[Control, ...] = ()
    """The look's controls that could take this action."""
    expected: str | None = None
    previous: Look | None = None
    """The look from before the step."""
    ignored: frozenset[str] = frozenset()
    """The ids of controls whose text is no evidence for the result."""
    screenshot: Callable[[], Picture] | None = None
    """Takes the picture, so that only a decider that reads pixels pays for it."""


@dataclass(frozen=True)
class Decision:
    probabilities: Mapping[str, float] = field(default_factory=lambda: {NONE: 1.0})
    """By label, and for "none". They add up to 1; a label that is left out has 0."""
    done: float | None = None
    """None if the result was not asked for, or cannot be judged."""
    exact: bool = False
    """The words are a control's own name, so that no control that is yet to appear could fit them better."""
    note: str = ""

    @property
    def choice(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def probability(self) -> float:
        return self.probabilities[self.choice]


class Decider(Protocol):
    def decide(self, question: Question) -> Decision: ...
