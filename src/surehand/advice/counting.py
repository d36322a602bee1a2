"""How many actions a person would need for the steps."""

from collections.abc import Sequence

from surehand.actions.choosing import menu_path
from surehand.detours import Taken
from surehand.screen import Layer

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def actions(taken: Sequence[Taken]) -> int:
    focus = [each.before.focus for each in taken[:1]] + [each.after.focus for each in taken]
    return sum(_actions(each, had) for each, had in zip(taken, focus, strict=False))


def _actions(taken: Taken, focus: str) -> int:
    step, control = taken.step, taken.control
    if step.action in ("read", "expect", "wait", "ask"):
        return 0
    if step.action in ("menu", "open_menu", "check", "uncheck"):
        return len(menu_path(step.target))
    if step.action == "type":
        selects = control and control.value and control.type != "DataItem" and "multiline" not in control.states
        return 1 + (control is not None and taken.key != focus) + bool(selects)
    if step.action == "select":
        return 1 + bool(step.target and control and (control.layer is Layer.POPUP or control.type == "ComboBox"))
    return len(taken.keys) or 1


def spelt(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else f"{count:,}"


def counted(count: int, noun: str = "action") -> str:
    return f"{spelt(count)} {noun}{'s' * (count != 1)}"
