"""The parts of a window that people name without a label: the dialog, the menu, the toolbar, the side bar."""

import re

from surehand.decider.places.geometry import DOWN, LEFT, UP, frame, in_view, inset, ranks
from surehand.naming import CONTAINERS, normal
from surehand.screen import Control, Layer, Look


def front(look: Look) -> list[Control]:
    """What a person looks at: a dialog, else a page, else the window."""
    controls = in_view(look.controls)
    top = max((control.layer for control in controls if control.layer is not Layer.POPUP), default=Layer.WINDOW)
    return [control for control in controls if control.layer is top]


def area(text: str, look: Look) -> list[Control]:
    name = re.sub(r"^(?:the|this|a) ", "", normal(text))
    controls, main = in_view(look.controls), front(look)
    if not main:
        return []
    leaves, whole = [control for control in main if control.type not in CONTAINERS], frame(main)
    if re.fullmatch(r"(?:web ?)?page|screen|window|app|form", name):
        return main
    if re.fullmatch(r"dialog(?: box)?|modal|pop-?up", name):
        alone = look.window and look.window.dialog
        return main if alone else [control for control in controls if control.layer is Layer.DIALOG]
    if menu := re.fullmatch(r"(?:(?:open|context|pop-?up|drop-?down) )?(?:(.+) )?(?:menu|drop-?down)", name):
        shown = [control for control in controls if control.layer is Layer.POPUP and control.type not in CONTAINERS]
        shown = shown or [control for control in main if control.type == "MenuItem" and control.layer is Layer.PAGE]
        return [control for control in shown if not menu[1] or menu[1] in map(normal, control.within[-1:])]
    if name in ("menu bar", "menubar"):
        return [control for control in leaves if control.type == "MenuItem"]
    if name in ("toolbar", "tool bar"):
        tools = [c for c in leaves if c.type in ("Button", "ComboBox", "Edit", "CheckBox") and not c.row]
        return [control for control in tools if control.box.bottom < whole.y + 190]
    if re.fullmatch(r"(?:left )?side ?(?:bar|panel|pane)|left (?:nav(?:igation)?|panel|pane)", name):
        return [
            control
            for control in leaves
            if inset(control, whole, LEFT) < 0.2 and control.box.right < whole.x + whole.width / 4
        ]
    if re.fullmatch(r"right (?:side ?(?:bar|panel)|panel|pane)", name):
        return [control for control in leaves if control.box.x > whole.right - whole.width / 4]
    if re.fullmatch(r"(?:page )?header|top (?:bar|nav(?:igation)?)|nav(?:igation)? ?bar", name):
        return ranks(leaves, DOWN)[0] if leaves else []
    if re.fullmatch(r"(?:page )?footer|bottom (?:row|bar)", name):
        return ranks(leaves, UP)[0] if leaves and not look.more else []
    if re.fullmatch(r"(?:table|list) head(?:er|ing)|header row", name):
        heads = {c.row for c in controls if c.type == "HeaderItem" and c.row}
        return [control for control in controls if control.row in heads or control.type == "HeaderItem"]
    if name in ("table", "list", "file list"):
        headed = {control.parent for control in main if control.type == "HeaderItem"}
        return [c for c in main if c.row and (c.parent in headed or not headed)]
    return []
