"""The registry of actions: for each, the moves that carry it out."""

from surehand.actions import calling, choosing, keyboard, observing, pointing, sliding, windows
from surehand.actions.move import Action, Move
from surehand.plan import ActionName


def _single(move: type[Move]) -> Action:
    return lambda run, step: iter([move(run, step)])


ACTIONS: dict[ActionName, Action] = {
    "open": _single(windows.Open),
    "switch": _single(windows.Switch),
    "close": _single(windows.Close),
    "click": _single(pointing.Click),
    "double_click": _single(pointing.Click),
    "right_click": _single(pointing.Click),
    "hover": _single(pointing.Hover),
    "slide": _single(sliding.Slide),
    "drag": pointing.drag,
    "scroll": _single(pointing.Scroll),
    "menu": choosing.menu,
    "open_menu": choosing.open_menu,
    "check": choosing.tick,
    "uncheck": choosing.tick,
    "select": choosing.select,
    "also_select": _single(choosing.AlsoSelect),
    "type": _single(keyboard.Type),
    "press": _single(keyboard.Press),
    "read": _single(observing.Read),
    "expect": _single(observing.Expect),
    "wait": _single(observing.Expect),
    "ask": _single(observing.Ask),
    "call": _single(calling.Call),
}
