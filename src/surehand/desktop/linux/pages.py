"""What a browser's tree leaves unsaid about its page."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from typing import Any

from surehand.desktop.labels import TOGGLES, tidy
from surehand.desktop.linux.bus import Ref, attribute, method
from surehand.desktop.linux.roles import LABELLED_BY, Role, State
from surehand.desktop.linux.tree import Batch, Node

_SPECK, _LARGEST_ICON = 2, 200
_OWN_THEIR_INSIDES = ("Button", "Hyperlink", "MenuItem", "TabItem", "ComboBox", "Edit", "Group", *TOGGLES)
_ONLY_STYLE = re.compile(
    r"fa[srlb]?|bi|mdi|ui|js|btn|icons?|glyphicon|button|img|image|solid|regular|sm|md|lg|xs|xl|fw|."
)


def mend(batch: Batch, node: Node, nodes: Mapping[Ref, Node]) -> None:
    kind = node.type
    if kind in ("Button", "Hyperlink", "TabItem", "Image") and (not node.offscreen or len(tidy(node.name)) < 3):
        batch.fill(node, "description", attribute(node.ref, "Accessible.Description"))  # Its tooltip.
    if kind == "Button" and ": " in node.name:
        _ask_for_file(batch, node)
    elif kind in TOGGLES and (min(node.box.width, node.box.height) <= _SPECK or node.box.right < 0):
        _ask_for_label(batch, node, nodes)
    elif kind == "Spinner" and node.states & State.EDITABLE:
        batch.add(method(node.ref, "Accessible.GetAttributes"), partial(_take_number, node))
    elif node.role == Role.DATE_EDITOR:
        _ask_for_date(batch, node)
    elif kind == "MenuItem" and node.states & State.HAS_POPUP:
        batch.add(method(node.ref, "Accessible.GetAttributes"), partial(_take_submenu, node))
    elif kind == "Pane" and node.role == Role.SECTION and not node.children:
        batch.add(method(node.ref, "Accessible.GetAttributes"), partial(_take_handle, node))
    elif node.role == Role.SECTION and kind == "Pane" and _fills_its_item(node):
        node.states &= ~State.FOCUSABLE  # It takes the focus for its item, as in a list of suggestions.
    elif _may_be_icon(node):
        _ask_for_icon(batch, node)
    if _is_blank(node):
        _ask_for_markup(batch, node)


def _fills_its_item(node: Node) -> bool:
    if not node.parent or node.parent.role != Role.LIST_ITEM:
        return False
    others = (n for sibling in node.parent.children if sibling is not node for n in sibling.walk())
    return not any(character.isalpha() for other in others for character in other.name)


def _take_submenu(item: Node, attributes: dict[str, str]) -> None:
    item.has_submenu = attributes.get("haspopup") in ("menu", "true")


def _take_handle(node: Node, attributes: dict[str, str]) -> None:
    """A slider that is built from bare elements has a handle that takes the focus, and tells no value."""
    if re.search(r"slider[-_]*(?:handle|thumb)", attributes.get("class", ""), re.I):
        node.role = Role.SLIDER


def _is_blank(node: Node) -> bool:
    if node.role != Role.IMAGE and (node.role != Role.SECTION or node.type):
        return False
    parts = list(islice(node.walk(), 6))
    told = [n for n in parts if len(tidy(n.name)) > (n.offscreen and not node.offscreen)]  # A hidden arrow is no name.
    silent = len(parts) < 6 and not told and all(n.type in (None, "Text", "Image") for n in parts)
    return silent and not any(n.type in _OWN_THEIR_INSIDES for n in node.ancestors())


def _ask_for_markup(batch: Batch, node: Node) -> None:
    """A picture or an empty element that takes clicks is a button. With no tooltip, only its markup says what for."""

    def take_action(action: str) -> None:
        if action == "click":
            batch.add(node.placement.extents(node.ref), take_box)

    def take_box(extents: list[int]) -> None:
        box = node.placement.box(extents)
        if max(box.width, box.height) <= _LARGEST_ICON and not (node.caption or tidy(node.description)):
            node.role, node.box = Role.PUSH_BUTTON, box
            batch.add(method(node.ref, "Accessible.GetAttributes"), take_attributes)

    def take_attributes(attributes: dict[str, str]) -> None:
        node.caption = _words_in(attributes.get("class", "")) or _words_in(attributes.get("id", ""))

    batch.add(method(node.ref, "Action.GetName", "i", 0), take_action)


def _words_in(markup: str) -> str:
    """ "fa fa-trash-can" says "trash can"."""
    words = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+", markup))
    return " ".join(list(dict.fromkeys(word for word in words if not _ONLY_STYLE.fullmatch(word)))[:6])


def _ask_for_file(batch: Batch, button: Node) -> None:
    """A file input is named "Label: the chosen file"."""

    def take(attributes: dict[str, str]) -> None:
        if attributes.get("tag") == "input" and attributes.get("name-from") != "value":
            button.caption, _, button.text = button.name.rpartition(": ")

    batch.add(method(button.ref, "Accessible.GetAttributes"), take)


def _ask_for_label(batch: Batch, toggle: Node, nodes: Mapping[Ref, Node]) -> None:
    """A styled check box is hidden, and its label is drawn and clicked in its place."""

    def take(relations: list[Any]) -> None:
        related = [nodes.get(tuple(ref)) for kind, refs in relations if kind == LABELLED_BY for ref in refs]
        for label in (*related, *toggle.ancestors()):
            if label and label.role == Role.LABEL and min(label.box.width, label.box.height) > _SPECK:
                toggle.drawn_as, toggle.box, toggle.offscreen = label.ref, label.box, label.offscreen
                return

    batch.add(method(toggle.ref, "Accessible.GetRelationSet"), take)


def _take_number(field: Node, attributes: dict[str, str]) -> None:
    """A number field's text may stay at its last value but one."""
    if attributes.get("text-input-type") == "number":
        field.text = attributes.get("valuetext", "")


def _ask_for_date(batch: Batch, field: Node) -> None:
    """A date or time has no text, and each of its parts only an attribute."""
    pieces = [node for node in field.walk() if node.type == "Spinner" or (node.type == "Text" and not node.children)]

    def take(part: Node, attributes: dict[str, str]) -> None:
        text = attributes.get("valuetext", "")
        part.text = "" if text == "0" else text  # A zero that was typed has two digits.
        shown = "".join(piece.text or "" if piece.type == "Spinner" else piece.name for piece in pieces)
        field.text = shown if any(piece.text for piece in pieces) else ""

    for part in pieces:
        if part.type == "Spinner":
            batch.add(method(part.ref, "Accessible.GetAttributes"), partial(take, part))


def _may_be_icon(node: Node) -> bool:
    if node.role != Role.SECTION or node.type or len(node.children) > 1:
        return False
    return all(not n.children and len(tidy(n.name)) < 2 and n.type in (None, "Text", "Image") for n in node.children)


def _ask_for_icon(batch: Batch, node: Node) -> None:
    """A bare <span> or <div> that has only a tooltip or a label to go by."""

    def take_name(name: str) -> None:
        if tidy(name) and not node.caption:
            node.role, node.caption = Role.IMAGE, name
            batch.add(node.placement.extents(node.ref), lambda reply: setattr(node, "box", node.placement.box(reply)))
            batch.add(method(node.ref, "Action.GetName", "i", 0), take_action)

    def take_action(action: str) -> None:
        if action == "click":
            node.role = Role.PUSH_BUTTON

    for slot in ("Name", "Description"):
        batch.add(attribute(node.ref, f"Accessible.{slot}"), take_name)


def settle_focus(root: Node) -> None:
    """A page's field still claims the focus while the cursor is in the browser's address bar."""
    focused = [node for node in root.walk() if node.states & State.FOCUSED]
    if any(node.type == "Edit" and not node.page for node in focused):
        for node in focused:
            if node.page:
                node.states &= ~State.FOCUSED


def stop_button(nodes: Iterable[Node]) -> Node | None:
    """Chromium's Reload button, which turns into Stop."""
    return next((n for n in nodes if n.name == "Reload" and n.type == "Button" and not n.page), None)


def is_fetching(tooltip: str | None) -> bool:
    """By the Stop button: nothing else shows that a page is waiting for the one that will replace it."""
    return (tooltip or "").startswith("Stop")
