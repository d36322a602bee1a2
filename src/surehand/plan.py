"""Plans and steps."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from surehand.quoting import fill, fill_sentence
from surehand.rules import as_list
from surehand.screen import Value

MOST_STEPS = 10_000
LONGEST_SENTENCE = 10_000

ActionName = Literal[
    "open", "switch", "close", "click", "double_click", "right_click", "menu", "open_menu", "type", "press",
    "check", "uncheck", "select", "scroll", "drag", "read", "expect", "wait", "ask", "call",
    "hover", "slide", "also_select",
]  # fmt: skip
StateName = Literal["checked", "unchecked", "enabled", "disabled", "selected", "focused", "expanded", "collapsed"]
Sentence = Annotated[str, Field(max_length=LONGEST_SENTENCE)]


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class Check(Strict):
    """An exact form of an expected result. Give one of `window`, `control` and `text`."""

    window: str | None = Field(default=None, min_length=1, description="Words in the title of a window or dialog")
    control: str | None = Field(default=None, min_length=1, description="A control's name")
    text: str | None = Field(default=None, min_length=1, description="Text that is visible in the window")
    value: str | None = Field(default=None, description="With `control`: its whole value")
    contains: str | None = Field(default=None, min_length=1, description="With `control`: a part of its value")
    state: StateName | None = Field(default=None, description="With `control`: a state that it has")
    absent: bool = Field(default=False, description="True if the opposite must hold")

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if sum(subject is not None for subject in (self.window, self.control, self.text)) != 1:
            raise ValueError("a check needs exactly one of window, control and text")
        if self.control is None and (self.value, self.contains, self.state) != (None, None, None):
            raise ValueError("value, contains and state need a control")
        return self

    def filled(self, values: Mapping[str, str]) -> "Check":
        texts = {name: getattr(self, name) for name in ("window", "text", "value", "contains")}
        update = {name: fill(text, values) for name, text in texts.items() if text is not None}
        return self.model_copy(update=update | {"control": self.control and fill_sentence(self.control, values)})

    def __str__(self) -> str:
        return json.dumps(self.model_dump(exclude_defaults=True), ensure_ascii=False)


Checks = Annotated[
    tuple[Check, ...], BeforeValidator(lambda given: [given] if isinstance(given, dict) else given or ())
]


class Step(Strict):
    instruction: Annotated[Sentence, Field(min_length=1)]
    expected: Sentence | None = None
    action: ActionName | None = None
    target: Sentence | None = None
    text: Annotated[str, Field(max_length=100_000)] | None = None
    arguments: dict[str, Any] = Field(default_factory=dict)
    timeout: Annotated[float, Field(gt=0, le=86_400)] | None = None
    repeat: bool = False
    optional: bool = False
    irreversible: bool = False
    always: bool = False
    """It is done even if its result is there already."""
    dialog: Annotated[Sentence, Field(min_length=1)] | None = None
    """Words in the title of the dialog that it is done in; or `any`, or `none`."""
    check: Checks = ()
    number: int = 0

    @property
    def expectation(self) -> str:
        """What must come true, in words. The sentence of an Expect or Wait step is part of it."""
        said = self.text.rstrip(".") if self.text and self.action in ("expect", "wait") else None
        return " and ".join(filter(None, (said, self.expected))) or ", ".join(map(str, self.check))

    @property
    def has_expectation(self) -> bool:
        return bool(self.expectation)

    def filled(self, known: Mapping[str, Value]) -> "Step":
        """The step with inputs and what was read put in. It is already parsed, so they stay text."""
        values = {name: as_text(value) for name, value in known.items()}
        fill_text = fill if self.action in ("type", "press", "ask", "read", "call") else fill_sentence
        # A value that begins an argument must not pass for an option.
        leading = re.findall(r"""\s["'“‘]?\{(\w+)\}""", self.target or "") if self.action == "open" else ()
        paths = {name: f"./{values[name]}" for name in leading if values.get(name, "").startswith("-")}
        return self.model_copy(
            update={
                "target": self.target and fill_sentence(self.target, values | paths),
                "text": self.text and fill_text(self.text, values),
                "arguments": _filled(self.arguments, values),
                "expected": self.expected and fill_sentence(self.expected, values),
                "check": tuple(check.filled(values) for check in self.check),
            }
        )

    def discreet(self) -> "Step":
        """The step without the text that it types, which may be for a password field."""
        if self.action != "type" or not self.text or re.fullmatch(r"\{\w+\}", self.text):
            return self
        into = f" into {self.target}" if self.target else ""
        expected = self.expected and self.expected.replace(self.text, "•••")
        return self.model_copy(
            update={"instruction": f'Type "•••"{into}', "text": "•••", "expected": expected, "check": ()}
        )

    def to_json(self) -> dict[str, Any]:
        return {"number": self.number} | self.model_dump(mode="json", exclude_defaults=True)


class Plan(Strict):
    steps: tuple[Step, ...]
    format: Literal[1] = 1
    version: Annotated[int, Field(ge=1)] | None = None
    """Of a recipe: how often it has been stored."""
    task: str | None = None
    inputs: dict[str, str | None] = Field(default_factory=dict)
    secrets: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    """The inputs that are secret. Where each comes from is the person's to say, and not the plan's."""


def _filled(given: Any, values: Mapping[str, str]) -> Any:
    if isinstance(given, dict):
        return {key: _filled(inner, values) for key, inner in given.items()}
    if isinstance(given, list | tuple):
        return [_filled(inner, values) for inner in given]
    return fill(given, values) if isinstance(given, str) else given


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else "\n".join("\t".join(row) for row in value)
