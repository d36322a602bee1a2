"""What is kept of a run in order to learn from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from surehand.errors import SurehandError
from surehand.events import Consulted, Event, StepEnded, Thought
from surehand.loop import Loop
from surehand.plan import Step
from surehand.quoting import quote
from surehand.screen import Control, Look, Window, main_window

MOST_STEPS = 200
_ONE_MOVE = ("click", "double_click", "right_click", "hover", "slide", "read")
_VERBS = {
    "double_click": "Double-click", "right_click": "Right-click", "menu": "Choose", "switch": "Switch to",
    "also_select": "Also select", "hover": "Hover over", "wait": "Wait for",
}  # fmt: skip
_JOINTS = {"type": "into", "select": "in", "also_select": "in", "scroll": "in", "ask": "as"}
"""In these the text comes before the target."""


class Unfit(SurehandError):
    """The run cannot be repeated truthfully from its steps."""


@dataclass(frozen=True, eq=False)
class Seen:
    """A step, with the screen around it."""

    step: Step
    before: Look
    after: Look
    """As late as it is known, since a step ends at the first sign of its effect."""
    ended: StepEnded | None = None
    """None for a step that learning has added."""
    judged_by_a_model: bool = False

    @property
    def control(self) -> Control | None:
        return self.ended.control if self.ended else None

    def having(self, **fields: Any) -> Self:
        """With its instruction put anew, if that says something else now."""
        step = self.step.model_copy(update=fields)
        if (step.action, step.target, step.text) != (self.step.action, self.step.target, self.step.text):
            step = worded(step)
        return replace(self, step=step)


def worded(step: Step) -> Step:
    """With the instruction that its parsed form stands for."""
    action, target, text = step.action or "click", step.target, step.text
    if action == "type":
        text = quote(text or "") if (text or "").isprintable() and len(text or "") < 1000 else "the text"
    if action == "open_menu":
        parts = ["Open the", target, "menu"]
    elif action in _JOINTS:
        parts = ["Ask me" if action == "ask" else None, text, target and f"{_JOINTS[action]} {target}"]
    else:
        parts = [None, target, text and target and ("as" if action in ("read", "call") else "to"), text]
    verb = parts[0] or _VERBS.get(action, action.title())
    return step.model_copy(update={"instruction": " ".join(filter(None, [verb, *parts[1:]]))})


def added(look: Look, **fields: Any) -> Seen:
    return Seen(worded(Step(instruction="-", **fields)), look, look)


def main_of(look: Look) -> Window | None:
    return look.window and main_window(look.windows, look.window)


class Notebook:
    """A listener. It keeps each step's looks, which the loop lets go of."""

    def __init__(self) -> None:
        self.ended: list[StepEnded] = []
        self.shown: list[Control] = []
        """What a planner saw, and may have copied."""
        self.comments: list[str] = []
        self._consulted: set[int] = set()

    def __call__(self, event: Event) -> None:
        if isinstance(event, StepEnded):
            looks: dict[str, Any] = {} if len(self.ended) < MOST_STEPS else dict.fromkeys(("look", "start", "end"))
            self.ended.append(replace(event, before=None, after=None, **looks))
        elif isinstance(event, Thought):
            self.shown += event.controls
            self.comments += [event.comment] * bool(event.comment)
        elif isinstance(event, Consulted):
            self._consulted.add(len(self.ended))

    def seen(self, loop: Loop, since: int = 0, last: Look | None = None) -> list[Seen]:
        """The steps that did something, or that need not have."""
        if len(self.ended) > MOST_STEPS:
            raise Unfit(f"It has more than {MOST_STEPS} steps.")
        ended = [replace(each, outcome=kept.outcome) for each, kept in zip(self.ended, loop.history, strict=True)][
            since:
        ]
        laters = [*map(_before, ended[1:]), last]
        return [
            Seen(loop.given[index], _before(each), _after(each, later), each, index in self._consulted)
            for index, (each, later) in enumerate(zip(ended, laters, strict=False), since)
            if each.outcome != "stopped" or sent_input(each)
        ]


def sent_input(ended: StepEnded) -> bool:
    return ended.acted and ended.step.action not in ("expect", "wait", "read", "switch")


def _before(ended: StepEnded) -> Look:
    """A step may have waited for its dialog. One with several moves acts last on what it has opened itself."""
    step = ended.step
    one_move = step.action in _ONE_MOVE or (step.action == "type" and (step.text or "").isprintable())
    return (ended.look if one_move and not step.repeat else None) or ended.start or Look(None)


def _after(ended: StepEnded, later: Look | None) -> Look:
    end = ended.end or Look(None)
    here, there = main_of(end), later and main_of(later)
    return later if later and here and there and here.id == there.id else end


def texts_of(steps: Sequence[Step]) -> str:
    return "\n".join(f"{step.target or ''}\n{step.text or ''}\n{step.arguments or ''}" for step in steps)
