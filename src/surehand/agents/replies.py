"""What the two agents answer."""

import json
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from surehand.errors import UsageError
from surehand.plan import Checks


class HostReply(BaseModel):
    observation: str = Field(description="What the desktop and the history show, in a sentence or two")
    thought: str = Field(description="Why this comes next, in a sentence")
    plan: list[str] = Field(default=[], description="The subtasks that are left, this one first")
    status: Literal["CONTINUE", "FINISH", "FAIL"]
    window: int | None = Field(default=None, description="The number of the open window for the subtask")
    open: str | None = Field(default=None, description="What to open for the subtask, if no window serves")
    subtask: str | None = None
    ends_request: bool = Field(default=False, description="The request is done once this subtask is verified")
    comment: str = Field(default="", description="For the person")

    @model_validator(mode="after")
    def _names_the_next(self) -> Self:
        if self.status == "CONTINUE" and (not self.subtask or (self.window is None) == (not self.open)):
            raise ValueError("CONTINUE needs a subtask, and exactly one of window and open")
        return self


class PlannedStep(BaseModel, extra="forbid"):
    instruction: str
    text: str | None = Field(default=None, description="Only for Type: text with line breaks or quotes")
    arguments: str | None = Field(default=None, description="Only for Call: a JSON object")
    expected: str | None = None
    check: Checks = Field(default=(), description="All must hold")
    timeout: float | None = Field(default=None, gt=0, le=600)
    optional: bool = False
    repeat: bool = False
    irreversible: bool = False

    def as_in_a_plan(self) -> dict[str, Any]:
        """Not every provider takes a schema with an open object, so the arguments come as text."""
        try:
            return self.model_dump(exclude_defaults=True) | {"arguments": json.loads(self.arguments or "{}")}
        except ValueError:
            raise UsageError(f"The arguments of “{self.instruction}” are not JSON.") from None


class AppReply(BaseModel):
    observation: str = Field(description="What the window shows, and whether the last steps worked")
    thought: str = Field(description="Why these steps, in a sentence")
    steps: list[PlannedStep] = Field(default=[], max_length=100)
    status: Literal["CONTINUE", "FINISH", "PENDING", "SCREENSHOT", "APP_SELECTION"]
    comment: str = ""

    @model_validator(mode="after")
    def _has_steps(self) -> Self:
        if self.status != "FINISH" and bool(self.steps) != (self.status in ("CONTINUE", "PENDING")):
            raise ValueError("CONTINUE and PENDING need steps, and SCREENSHOT and APP_SELECTION take none")
        return self


class Sighting(BaseModel):
    reason: str = Field(default="", description="What shows it, in a sentence")
    answer: Literal["yes", "no", "unsure"]


class Evaluation(BaseModel):
    reason: str = Field(description="What shows it, in a sentence or two")
    complete: Literal["yes", "no", "unsure"]
