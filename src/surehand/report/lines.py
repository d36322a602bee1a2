"""A log folder's lines, read as far as they are whole. What is not known here is passed over."""

import json
import os
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from surehand.errors import UsageError
from surehand.events import Outcome, Usage
from surehand.screen import Box, Value
from surehand.trace import LOG_FORMAT

_EVENTS = "events.jsonl"
_YEAR_3000 = 32_503_680_000
Seconds = Annotated[float, Field(ge=0, lt=_YEAR_3000)]


class Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Line(Part):
    time: Seconds
    seconds: Seconds = 0
    pictures: dict[str, str] = {}


class Step(Part):
    number: int
    instruction: str
    expected: str | None = None
    action: str | None = None
    text: str | None = None
    arguments: dict[str, Any] = {}
    check: list[dict[str, Any]] = []


class Control(Part):
    label: str
    type: str
    name: str
    value: str | None = None
    box: Box
    probability: float | None = None


class Start(Line):
    round: int | None = None
    request: str = ""
    model: str | None = None
    act_threshold: float | None = None
    done_threshold: float | None = None


class Plan(Line):
    steps: list[Step]


class Thought(Line):
    agent: str
    observation: str = ""
    thought: str = ""
    status: str = ""
    plan: list[str] = []
    comment: str = ""
    subtask: str = ""
    window: str | None = None
    usage: Usage | None = None


class Choice(Part):
    choice: str
    probability: float


class Answers(Part):
    target: Choice | None = None
    done: float | None = None
    answer: str | None = None
    reason: str = ""


class Opinion(Line):
    agent: str
    model: str
    answers: Answers | None
    usage: Usage
    calls: int = 1


class Taken(Line):
    step: Step
    outcome: Outcome
    note: str = ""
    window: str | None = None
    control: Control | None = None
    probability: float | None = None
    done: float | None = None
    candidates: list[Control] = []
    agreed: str | None = None
    area: Box | None = None


class Saw(Part):
    reason: str = ""
    acted: bool = False
    alerts: list[str] = []
    offered: list[str] = []
    kinds: list[str] = []


class End(Line):
    finished: bool
    values: dict[str, Value] = {}
    unconfirmed: list[Step] = []
    stopped_at: Step | None = None
    saw: Saw = Saw()
    error: str | None = None
    needs_confirmation: str | None = None
    next_action: str | None = None
    comment: str | None = None
    recipe: str | None = None
    saved_as: str | None = None
    recipe_note: str | None = None
    planner_calls: int = 0
    usage: Usage | None = None


class Response(Part):
    """A line of response.log. Only there does a log without `start` lines have its requests and costs."""

    step: int = Field(alias="Step")
    round: int = Field(alias="Round")
    place: int = Field(alias="RoundStep")
    request: str = Field(alias="Request")
    cost: float | None = Field(alias="Cost")


class Evaluation(Part):
    round: int
    complete: Literal["yes", "no", "unsure"]
    reason: str


_KINDS: dict[str, type[Line]] = {
    "start": Start, "plan": Plan, "thought": Thought, "opinion": Opinion, "step": Taken, "end": End
}  # fmt: skip
Kind = TypeVar("Kind", bound=Part)


class Log:
    def __init__(self, folder: Path) -> None:
        self.folder = Path(os.path.expanduser(folder)).absolute()  # noqa: PTH111, since Path's own raises for ~nobody
        self.damaged = 0
        """How many lines could not be read."""
        try:
            if not self.file(_EVENTS):
                raise UsageError(self._why_not())
            self.events = self._read(_EVENTS, _KINDS)
            self.responses = {line.step: line for line in self._read("response.log", {"": Response})}
            self.evaluations = {line.round: line for line in self._read("evaluation.log", {"": Evaluation})}
        except OSError as problem:
            raise UsageError(f"The log in {self.folder} cannot be read: {problem.strerror}.") from None
        if self.damaged > 1 and not self.events:
            raise UsageError(f"No line of {self.folder / _EVENTS} is one of Surehand's, as JSON Lines in UTF-8.")

    def file(self, name: str) -> Path | None:
        """Only a plain file in the folder itself: a log may have come from somebody else."""
        path = self.folder / name
        return path if path.name == name and not path.is_symlink() and path.is_file() else None

    def _why_not(self) -> str:
        if not self.folder.is_dir():
            what = "is a file" if self.folder.exists() else "does not exist"
            return f"{self.folder} {what}. Name a run's log folder, such as logs/demo."
        if tasks := list(self.folder.glob(f"*/{_EVENTS}")):
            latest = max(tasks, key=lambda events: events.lstat().st_mtime).parent
            return f"{self.folder} holds the folders of tasks. Name one of them; the latest is {latest}"
        return f"{self.folder} is not a run's log folder: it has no {_EVENTS}."

    def _read(self, name: str, kinds: dict[str, type[Kind]]) -> list[Kind]:
        path, lines = self.file(name), []
        for text in filter(bytes.strip, path.read_bytes().splitlines() if path else ()):
            try:
                fields = dict(json.loads(text))
                if (found := fields.get("format", LOG_FORMAT)) != LOG_FORMAT:
                    raise UsageError(f"{path} has format {found!r}, and this Surehand reads {LOG_FORMAT}. Upgrade it.")
                if kind := kinds.get(fields.get("event", "")):
                    lines.append(kind.model_validate(fields))
            except (ValueError, TypeError, RecursionError):
                self.damaged += 1
        return lines
