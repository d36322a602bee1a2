"""What a run tells of itself. The terminal and the logs only read these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from surehand.plan import Step
from surehand.screen import Control, Look, Picture, Value

Role = Literal["host", "app", "evaluation"]
Outcome = Literal["done", "skipped", "unconfirmed", "stopped"]


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """In US dollars, at list prices. None if a model's price is not known."""

    def __add__(self, other: "Usage") -> "Usage":
        cost = None if self.cost is None or other.cost is None else self.cost + other.cost
        return Usage(self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens, cost)


@dataclass(frozen=True)
class Result:
    """How a run ended. A step here is its object in a plan file, with its `number`."""

    finished: bool
    values: Mapping[str, Value] = field(default_factory=dict)
    skipped: Sequence[dict[str, Any]] = ()
    unconfirmed: Sequence[dict[str, Any]] = ()
    stopped_at: dict[str, Any] | None = None
    saw: dict[str, Any] | None = None
    error: str | None = None
    needs_confirmation: str | None = None
    comment: str | None = None
    """The planner's last word, such as the answer to a question."""
    planner_calls: int = 0
    logs: Path | None = None
    usage: Usage | None = None
    next_action: str | None = None
    """What a dry run would have done."""
    decider_calls: int | None = None
    """To a decision model, if there were any."""
    recipe: str | None = None
    """The one that was replayed."""
    saved_as: str | None = None
    """The recipe that the run was saved as, or that its repair has updated."""
    recipe_note: str | None = None
    """Why it was not saved, or what to look at in it."""

    def to_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if value is not None}
        if not self.finished:
            fields = {"finished": False, "stopped_at": None, "saw": {}} | fields
        fields |= {"usage": vars(self.usage)} if self.usage else {}
        return fields | ({"logs": str(self.logs)} if self.logs else {})


@dataclass(frozen=True)
class Planned:
    steps: Sequence[Step]


@dataclass(frozen=True)
class StepEnded:
    step: Step
    outcome: Outcome
    seconds: float
    note: str = ""
    control: Control | None = None
    probability: float | None = None
    """That the control is the one that was meant."""
    done: float | None = None
    """That the expected result is there."""
    candidates: Sequence[dict[str, Any]] = ()
    look: Look | None = None
    """The look that the step acted on."""
    before: Picture | None = None
    after: Picture | None = None
    last: bool = False
    """Whether its plan ends with it."""
    agreed: str | None = None
    """For what cannot be undone: by the "person", by "yes" or by "allow"."""
    start: Look | None = None
    end: Look | None = None
    """The step's first look and its last."""
    acted: bool = False
    """Whether its own input, or a part of it, may have been sent."""


@dataclass(frozen=True)
class Asked:
    """What a model is about to be sent."""

    agent: Role | Literal["decider", "viewer"]
    prompt: str
    pictures: Sequence[str]
    """The kind of each."""


@dataclass(frozen=True)
class Consulted:
    """A model was asked one of the decider's questions, or both."""

    agent: Literal["decider", "viewer"]
    model: str
    answers: Mapping[str, object] | None
    """None if it refused or failed."""
    seconds: float
    usage: Usage
    calls: int


@dataclass(frozen=True)
class Thought:
    agent: Literal["host", "app"]
    observation: str
    thought: str
    status: str
    plan: Sequence[str]
    comment: str
    seconds: float
    picture: Picture | None = None
    controls: Sequence[Control] = ()
    """What was marked in the picture. For the host agent these are the windows."""
    subtask: str = ""
    label: str = ""
    """That of the window that the host agent chose."""
    title: str = ""
    application: str = ""
    usage: Usage = Usage(cost=None)


@dataclass(frozen=True)
class Judged:
    complete: str
    reason: str


@dataclass(frozen=True)
class SubtaskEnded:
    picture: Picture | None


@dataclass(frozen=True)
class Fetching:
    file: str
    received: int
    size: int


@dataclass(frozen=True)
class Ended:
    result: Result
    picture: Picture | None


Event = Planned | StepEnded | Asked | Consulted | Thought | Judged | SubtaskEnded | Fetching | Ended
Listener = Callable[[Event], None]
