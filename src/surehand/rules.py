"""The kinds of action that cannot be undone, and the rules by which a person allows or denies some."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, Field, model_validator

Kind = Literal["delete", "send", "pay", "overwrite", "discard", "access", "install", "command", "other"]
Kinds = frozenset[Kind]
KINDS: tuple[Kind, ...] = get_args(Kind)
Name = Annotated[str, Field(pattern=r"\S")]


def as_list(given: Any) -> Any:
    """People write one item without its brackets."""
    return [given] if isinstance(given, str | dict) else given


class Rule(BaseModel, frozen=True, extra="forbid"):
    """It applies where all that it gives fits. A bare word is a kind."""

    kind: Kind | None = None
    application: Name | None = None
    control: Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_written(cls, given: Any) -> Any:
        given = {"kind": given} if isinstance(given, str) else given
        if not isinstance(given, dict):
            return given
        fields = {str(key).strip().lower(): value for key, value in given.items()}
        if unknown := fields.keys() - cls.model_fields.keys():
            raise ValueError(f'"{min(unknown)}" is no key of a rule. The keys are {", ".join(cls.model_fields)}')
        if empty := [key for key, value in fields.items() if value is None]:  # It would widen the rule.
            raise ValueError(f'"{empty[0]}" has no value')
        if isinstance(kind := fields.get("kind"), str):
            fields["kind"] = kind.strip().lower()
            if fields["kind"] not in KINDS:
                raise ValueError(
                    f'"{kind}" is none of the kinds {", ".join(KINDS)}. A name takes `application:` or `control:`'
                )
        return fields

    @model_validator(mode="after")
    def _gives_something(self) -> Self:
        if not (self.kind or self.application or self.control):
            raise ValueError("a rule needs a kind, an application or a control")
        return self

    def __str__(self) -> str:
        return ", ".join(f"{key}: {value}" for key, value in self.model_dump(exclude_none=True).items())


Rules = Annotated[tuple[Rule, ...], BeforeValidator(as_list)]
