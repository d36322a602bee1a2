"""Puts right what GTK 4 says about its widgets."""

import re
from dataclasses import replace
from functools import partial

from surehand.desktop.linux.bus import attribute, method
from surehand.desktop.linux.roles import Role
from surehand.desktop.linux.tree import Batch, Node
from surehand.screen import Box

_MARGINS = 24
_CLASS_NAME = re.compile(r"(?:Gtk|Adw)[A-Z]\w+|(?:[A-Z][a-z]+){3,}")


def mend(batch: Batch, node: Node) -> None:
    def ask_text(field: Node, length: int) -> None:
        batch.fill(field, "text", method(field.ref, "Text.GetText", "ii", 0, length))

    labels = [n.name for n in node.walk() if n.role == Role.LABEL] if node.type in ("Button", "ComboBox") else []
    # A widget without a name goes by its class, and a button may say its caption twice.
    if node.role != Role.LABEL and (_CLASS_NAME.fullmatch(node.name) or node.name == " ".join(labels * 2)):
        node.name = ""
    if node.type in ("Edit", "Spinner") and not node.text:  # An entry does not take -1 for the end of its text.
        batch.add(attribute(node.ref, "Text.CharacterCount"), partial(ask_text, node))
    elif node.type == "ComboBox":
        node.text = labels[-1] if labels and not _CLASS_NAME.fullmatch(labels[-1]) else ""  # "(None)" comes first.
    elif node.type == "Button" and (inner := next((n for n in node.children if n.type == "Button"), None)):
        # A menu button is a button inside a button.
        inner.name, inner.description = node.name or inner.name, inner.description or node.description
        node.role, node.name = Role.FILLER, ""


def place_popover(root: Node, popup: Box) -> None:
    """A popover gives the corner of the widget that it hangs from for its own, so its size must find it."""
    for popover in root.walk():
        box, parent = popover.box, popover.parent
        fits = box.width == popup.width and abs(box.height - popup.height) <= _MARGINS
        if fits and parent and box.clip(parent.box) != box and not popover.in_popup:
            right, down = popup.centre[0] - box.centre[0], popup.centre[1] - box.centre[1]
            _move(popover, right, down, popup)
            return


def _move(node: Node, right: int, down: int, clip: Box) -> None:
    node.placement = replace(node.placement, x=node.placement.x + right, y=node.placement.y + down)
    node.box = node.box if node.box.empty else node.box._replace(x=node.box.x + right, y=node.box.y + down)
    node.in_popup, node.clip, node.offscreen = True, clip, node.box.clip(clip).empty
    for child in node.children:
        _move(child, right, down, clip.clip(node.box) if node.role == Role.SCROLL_PANE else clip)
