"""The protocol's requests and replies."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue

MOST_OPTIONS = 255
MOST_QUESTIONS = 64

Probability = Annotated[float, Field(ge=0, le=1, strict=True)]


class Unanswerable(Exception):
    """The question is not one for the decider, or the state does not settle it. The message says which."""


class Noul(BaseModel):
    type: Literal["noul"] = "noul"
    instructions: JsonValue = None
    criteria: dict[str, JsonValue] | None = None


class Choice(BaseModel):
    type: Literal["choice"] = "choice"
    instructions: JsonValue = None
    criteria: dict[str, JsonValue] = Field(min_length=1, max_length=MOST_OPTIONS)


class Other(BaseModel):
    type: Literal["score", "box"]


class Request(BaseModel):
    """Without its images, which the embedded decider does not read."""

    model: str
    state: str | dict[str, JsonValue] | list[JsonValue]
    questions: dict[str, Annotated[Noul | Choice | Other, Field(discriminator="type")]] = Field(
        min_length=1, max_length=MOST_QUESTIONS
    )


class NoulAnswer(BaseModel):
    type: Literal["noul"] = "noul"
    noul: Probability


class ChoiceAnswer(BaseModel):
    type: Literal["choice"] = "choice"
    choice: str
    confidence: float | None = None
    probabilities: dict[str, Probability]


class Tokens(BaseModel):
    input_tokens: int = 0
    output_tokens: int = 0


class Reply(BaseModel):
    model: str = ""
    usage: Tokens = Tokens()
    answers: dict[str, NoulAnswer | ChoiceAnswer]
