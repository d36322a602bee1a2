"""What only some elements need asked: a drop-down's choice, and the label of an unnamed field."""

import re
from functools import partial
from typing import Any

from surehand.desktop.labels import FIELDS, TOGGLES, tidy
from surehand.desktop.linux import gtk4, pages
from surehand.desktop.linux.bus import NULL_PATH, Asker, Ref, attribute, method
from surehand.desktop.linux.controls import content
from surehand.desktop.linux.roles import LABELLED_BY, Role, State
from surehand.desktop.linux.tree import Batch, Node

_MAY_BE_LABELLED = {*FIELDS, *TOGGLES, "Button", "Table", "List", "Tree"}


def complete(bus: Asker, roots: list[Node]) -> None:
    batch = Batch(bus)
    nodes = {node.ref: node for root in roots for node in root.walk()}
    stand_ins: dict[Node, Ref] = {}
    for root in roots:
        pages.settle_focus(root)
    for node in nodes.values():
        if node.page:
            pages.mend(batch, node, nodes)
        elif node.toolkit == "gtk4":
            gtk4.mend(batch, node)
        elif node.role == Role.TABLE_CELL and node.text is None and not (node.name or node.children or node.offscreen):
            batch.add(method(node.ref, "Action.GetName", "i", 0), partial(_take_cell_action, node))
        if node.type == "Spinner" and not node.page:
            _mend_spinner(batch, node)
        if node.type == "ComboBox" and not tidy(node.text):
            _ask_choice(batch, node, node.ref)
        elif node.role == Role.FILLER and [child.role for child in node.children][-1:] == [Role.TOGGLE_BUTTON]:
            _ask_for_hidden_drop_down(batch, node, stand_ins)
    batch.send()

    def take_label(node: Node, relations: list[Any]) -> None:
        labels = [nodes.get(tuple(ref)) for kind, refs in relations if kind == LABELLED_BY for ref in refs]
        # Qt calls a group the label of everything in it.
        labels = [label for label in labels if label and label not in node.ancestors()]
        node.name = tidy(node.name) or " ".join(content(label) for label in labels if label)

    for node in nodes.values():
        if node.type == "ComboBox" and not node.page:
            # GTK and Qt name a drop-down after what is chosen in it.
            inner = next((child.text for child in node.walk() if child.type == "Edit"), None)
            node.text = inner if inner is not None else node.text or node.name
            node.name = "" if node.name.casefold() == node.text.casefold() else node.name
            if node in stand_ins and inner is None:
                node.text = node.text or None  # LibreOffice does not say what is chosen.
        if node.type in FIELDS and node.toolkit.startswith("qt") and node.name in (n.name for n in node.ancestors()):
            node.name = ""  # For want of a label, Qt takes the group's title.
        if not tidy(node.name) and node.type in _MAY_BE_LABELLED:
            for ref in (stand_ins.get(node, node.ref), *(wrapper.ref for wrapper in _wrappers(node))):
                batch.add(method(ref, "Accessible.GetRelationSet"), partial(take_label, node))
            if node.page:
                batch.fill(node, "description", attribute(node.ref, "Accessible.Description"))
    batch.send()


def _mend_spinner(batch: Batch, spinner: Node) -> None:
    """GTK shows any number that is typed, and puts the nearest allowed one in its place when the cursor leaves."""
    limits: list[float] = []

    def take(limit: float) -> None:
        limits.append(limit)
        if len(limits) == 2 and limits[0] < limits[1] and not limits[0] <= float(spinner.text or 0) <= limits[1]:
            spinner.states |= State.INVALID_ENTRY

    if spinner.toolkit.startswith("qt"):
        spinner.states |= State.EDITABLE  # Qt does not say that it can be typed in.
    elif spinner.states & State.FOCUSED and re.fullmatch(r"-?\d+(?:\.\d+)?", spinner.text or ""):
        for end in ("Minimum", "Maximum"):
            batch.add(attribute(spinner.ref, f"Value.{end}Value"), take)


def _take_cell_action(cell: Node, action: str) -> None:
    """Only its action tells GTK's check box in a list from an empty cell."""
    if action == "toggle":
        cell.role = Role.CHECK_BOX


def _wrappers(field: Node) -> list[Node]:
    """The two containers around a field, as long as it is the only one in them: its label may point at those."""
    found = []
    for outer in list(field.ancestors())[:2] if field.type in FIELDS and not field.page else ():
        if outer.type or sum(node.type in FIELDS for node in outer.walk()) > 1:
            break
        found.append(outer)
    return found


def _ask_choice(batch: Batch, box: Node, holder: Ref) -> None:
    def take(ref: Ref) -> None:
        if ref[1] != NULL_PATH:
            batch.fill(box, "text", attribute(ref, "Accessible.Name"))

    def ask(refs: list[Ref]) -> None:
        for ref in refs[:1]:
            batch.add(method(ref, "Selection.GetSelectedChild", "i", 0), take)

    box.text = ""
    if not box.page:
        ask([holder])
        return
    batch.fill(box, "text", method(holder, "Text.GetText", "ii", 0, -1))
    if not box.states & State.EDITABLE:  # A <select> keeps the choice in its list.
        batch.add(method(holder, "Accessible.GetChildren"), ask)


def _ask_for_hidden_drop_down(batch: Batch, box: Node, stand_ins: dict[Node, Ref]) -> None:
    """LibreOffice draws a drop-down as a button, and keeps its name and choice in a hidden one beside it."""

    def take_role(ref: Ref, role: int) -> None:
        if role == Role.COMBO_BOX:
            box.role, stand_ins[box] = Role.COMBO_BOX, ref
            for slot in ("name", "description"):
                batch.fill(box, slot, attribute(ref, f"Accessible.{slot.title()}"))
            _ask_choice(batch, box, ref)

    def take_children(refs: list[Ref]) -> None:
        shown = {child.ref for child in box.children}
        for name, path in refs if len(refs) <= 3 else ():
            if (name, path) not in shown:
                batch.add(method((name, path), "Accessible.GetRole"), partial(take_role, (name, path)))

    batch.add(method(box.ref, "Accessible.GetChildren"), take_children)
