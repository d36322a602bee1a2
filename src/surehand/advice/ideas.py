"""Further ideas from a model. It is shown screen text, so code decides which of them may even be tried."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field
from pydantic_ai.usage import RunUsage

from surehand.advice.findings import Advice
from surehand.advice.shortcuts import spelling
from surehand.advice.shortening import Shorter
from surehand.advice.trial import Trial
from surehand.agents.model import ask
from surehand.detours import Taken, tests_something
from surehand.errors import UsageError
from surehand.files import load_step
from surehand.listing import listing, quoted
from surehand.plan import Step
from surehand.quoting import names_in
from surehand.secrets import Secrets
from surehand.settings import Settings

_MOST_STEPS, _MOST_IDEAS, _MOST_LINES = 300, 10, 150
_INPUT = ("click", "double_click", "menu", "open_menu", "type", "press", "check", "uncheck", "select", "scroll")


class Idea(BaseModel):
    advice: str = Field(max_length=500, description="One sentence for the person")
    first: int = Field(description="The number of the first step that it is about")
    last: int = Field(description="The number of the last")
    steps: list[str] | None = Field(default=None, description="Instructions in their place; null if it is only advice")


class Ideas(BaseModel):
    ideas: list[Idea] = Field(max_length=_MOST_IDEAS)


@dataclass(frozen=True)
class Proposal:
    advice: Advice
    steps: Sequence[Step] | None
    """In the place of the advice's steps. None if it is not to be tried."""


def proposals(
    trial: Trial, shorter: Shorter, settings: Settings, secrets: Secrets, cancelled: Callable[[], bool], usage: RunUsage
) -> list[Proposal]:
    prompt = secrets.text(_prompt(trial, shorter), named=True)
    reply = ask(settings, "adviser", Ideas, prompt, (), lambda _: None, cancelled, usage)
    found, used = [], set[int]()
    for idea in reply.ideas:
        old = [each for each in shorter.taken if idea.first <= each.step.number <= idea.last]
        numbers = [each.step.number for each in old]
        steps = _allowed(idea, old, secrets) if used.isdisjoint(numbers) else None
        used.update(numbers if steps is not None else ())
        text = " ".join(idea.advice.split()).rstrip(".")
        found.append(Proposal(Advice("idea", numbers, text, False, details={"instead": idea.steps}), steps))
    return found


def _prompt(trial: Trial, shorter: Shorter) -> str:
    lines = [
        f"{each.step.number}. {quoted(each.step.instruction, 300)} in {quoted(each.before.title, 100)}"
        for each in shorter.taken[:_MOST_STEPS]
    ]
    keys = [
        f"{quoted(' > '.join([*control.within, control.name]), 200)}: {spelt}"
        for control, binding in trial.bindings
        if (spelt := spelling(binding))
    ]
    parts = {"The plan's steps, each with its window:": lines, "The application's shortcuts:": keys[:_MOST_LINES]}
    for look in list(trial.ending.last.values())[-1:]:
        parts["The window at the end:"] = listing(look, look.visible, _MOST_LINES, longest=200)
    return "\n\n".join(f"{title}\n<screen>\n" + "\n".join(shown) + "\n</screen>" for title, shown in parts.items())


def _allowed(idea: Idea, old: Sequence[Taken], secrets: Secrets) -> list[Step] | None:
    """It may replace plain input by less of it, with the same inputs."""
    if idea.steps is None or len(idea.steps) > len(old) or not old:
        return None
    for each in old:
        step = each.step
        guarded = step.irreversible or step.optional or step.repeat or each.agreed or tests_something(each)
        if guarded or step.action not in _INPUT or each.outcome == "skipped":
            return None
    try:
        steps = [load_step(instruction, old[0].step.number) for instruction in idea.steps]
    except UsageError:
        return None
    before, after = (
        {name for step in some for name in names_in(f"{step.target} {step.text}")}
        for some in ([each.step for each in old], steps)
    )
    hidden = before & set(secrets.names.values()) or any("•••" in each.step.instruction for each in old)
    return steps if before == after and not hidden and all(step.action in _INPUT for step in steps) else None
