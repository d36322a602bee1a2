"""Turns accessibility trees into the controls that a person would name."""

import re
from dataclasses import replace
from itertools import pairwise

from surehand.desktop.labels import FIELDS, TOGGLES, name_from_neighbours, tidy
from surehand.desktop.linux.roles import CANVASES, GRIDS, NAMED_GROUPS, ROWS, Role, State, is_usable
from surehand.desktop.linux.tree import MOST_TEXT, Node
from surehand.screen import Control, Layer

_ITEMS = {"ListItem", "DataItem", "HeaderItem", "TreeItem"}
_CAPTIONED = {"Button", "Hyperlink", "MenuItem", *TOGGLES}
"""The text and pictures inside these are their caption, and no controls of their own."""
_ALERTS = {Role.ALERT, Role.NOTIFICATION, Role.INFO_BAR}
STATE_NAMES = {
    "focused": State.FOCUSED,
    "checked": State.CHECKED,
    "mixed": State.INDETERMINATE,
    "selected": State.SELECTED,
    "expanded": State.EXPANDED,
    "default": State.IS_DEFAULT,
    "invalid": State.INVALID_ENTRY,
}
_BULLET = re.compile(r"[•◦▪■·]|\d+\.")
_IDENTIFIER = re.compile(r"[a-z][a-z0-9_-]*")


def _own_text(node: Node) -> str:
    return tidy(node.text) or tidy(node.name)


def _texts(node: Node) -> list[Node]:
    """The pieces of text inside a node."""
    pieces = [n for n in node.walk() if n is not node and not n.children and n.type in ("Text", "DataItem")]
    pieces = [piece for piece in pieces if _own_text(piece) and (not piece.box.empty or piece.offscreen)]
    bulleted = (
        node.role in (Role.LIST_ITEM, Role.TREE_ITEM) and len(pieces) > 1 and _BULLET.fullmatch(_own_text(pieces[0]))
    )
    return pieces[1:] if bulleted else pieces


def content(node: Node) -> str:
    """All that a person reads in a node."""
    if node.role == Role.DOCUMENT_TEXT:
        return "\n".join(n.text or "" for n in node.walk() if n.role in (Role.PARAGRAPH, Role.HEADING))
    if node.type in ("Edit", "Spinner", "Document") and node.text is not None and "\ufffc" not in node.text:
        return node.text
    if _in_sheet(node):
        return node.text or ""
    if node.type in ("Document", "Edit", "Pane"):
        lines: list[list[Node]] = []
        for piece in _texts(node):
            if lines and lines[-1][-1].box.level_with(piece.box):
                lines[-1].append(piece)
            else:
                lines.append([piece])
        return "\n".join(" ".join(map(_own_text, line)) for line in lines)
    if fields := [n for n in node.walk() if n is not node and n.type in ("Edit", "ComboBox", "Spinner")]:
        return " ".join(tidy(field.text) for field in fields)
    inner = " ".join(dict.fromkeys(map(_own_text, _texts(node))))
    return _own_text(node) or inner or " ".join(filter(None, map(content, node.children)))


def _in_sheet(node: Node) -> bool:
    return node.parent is not None and node.parent.is_sheet


def controls_of(root: Node, window: int, layer: Layer) -> list[Control]:
    """The controls of one window or pop-up, in reading order and without labels."""
    found: list[Control] = []
    spoken_for: set[Node] = set()
    title = (tidy(root.name),) if layer is Layer.DIALOG and tidy(root.name) else ()
    stack = [(root, Control("", "", "", None, (), root.box, within=title, layer=layer, window=window))]
    while stack:
        node, place = stack.pop()
        if node.role in ROWS or (node.parent and node.parent.role in GRIDS and _is_item(node)):
            place = replace(place, row=_row(node))
        if opener := _opener(node):
            place = replace(place, parent=opener.id)
        if node.is_form:
            place = replace(place, form=node.id)
        if (own := _layer(node)) > place.layer:
            place = replace(place, layer=own)
        control = None if node in spoken_for else _control(node, place, spoken_for)
        if control:
            found.append(control)
        if not node.children:
            continue
        if control:
            place = replace(place, parent=control.id)
        group = node.role in NAMED_GROUPS or node.type in ("MenuItem", "TabItem", "Table", "List", "Pane")
        if group and (name := tidy(node.name)) and name not in place.within:
            place = replace(place, within=(*place.within, name))
        stack += [(child, place) for child in reversed(_in_reading_order(node))]
    headings = {piece.id for node in root.walk() if node.role == Role.HEADING for piece in node.walk()}
    return name_from_neighbours(found, headings)


def _opener(menu: Node) -> Node | None:
    """A page's submenu often stands after its item, and not in it."""
    if menu.role != Role.MENU or not (menu.page and menu.parent):
        return None
    siblings = menu.parent.children
    return next((one for one, other in pairwise(siblings) if other is menu and one.has_submenu), None)


def _is_item(node: Node) -> bool:
    return node.type in _ITEMS or (node.type == "CheckBox" and bool(node.parent and node.parent.columns))


def _layer(node: Node) -> Layer:
    if node.in_popup:
        return Layer.POPUP
    if node.role == Role.DIALOG:
        return Layer.DIALOG
    return Layer.PAGE if node.page or node.role == Role.DOCUMENT_WEB else Layer.WINDOW


def _in_reading_order(node: Node) -> list[Node]:
    """GTK lists a container's children in the order in which they were added."""
    children = node.children
    if node.page or len(children) < 2 or any(child.box.empty for child in children):
        return children
    return sorted(children, key=lambda child: (child.box.centre[1] // 12, child.box.x))


def _row(node: Node) -> str:
    if node.role in ROWS or not node.parent:
        return node.id
    if node.box.empty or (node.parent.columns and node.toolkit == "gtk3"):  # GTK places only the cells in view.
        return f"{node.parent.id}#{node.index // (node.parent.columns or 1)}"
    return f"{node.parent.id}@{node.box.y}"


def _control(node: Node, place: Control, spoken_for: set[Node]) -> Control | None:
    kind, name, value, box = node.type, tidy(node.caption or node.name), None, node.box
    if kind is None or (box.empty and not node.offscreen) or (not node.parent and node.role != Role.ALERT):
        return None
    if kind == "Text":
        name = _own_text(node)
        if (
            not name
            or (node.page and node.children)
            or (node.role == Role.STATIC and _BULLET.fullmatch(name) and place.row)
        ):
            return None
        if node.text and tidy(node.name) not in ("", name):
            name, value = tidy(node.name), name
    elif kind in _CAPTIONED or (kind == "TabItem" and node.page):
        value = node.text if node.caption else None
        pieces = [] if node.role == Role.MENU else _texts(node)
        name = name or " ".join(map(_own_text, pieces))
        if node.role == Role.MENU and (node.page or not name):
            return None
        if kind != "MenuItem" or not any(child.type == "MenuItem" for child in node.walk() if child is not node):
            spoken_for.update(n for n in node.walk() if n.type in ("Text", "Image"))
            name = name or next((tidy(n.name) for n in node.walk() if n.type == "Image" and n.name), "")
    elif kind in _ITEMS:
        if _in_sheet(node):
            value = node.text or ""
        else:
            name, pieces = content(node) if not name or not node.page else name, _texts(node)
            inner = [n for n in node.walk() if n is not node and n.type not in (None, "Text", "DataItem", "Image")]
            if not name or (inner and not node.states & State.SELECTABLE):
                return None  # It is only a frame around the controls inside it.
            if len(pieces) == 1 or not node.page:
                spoken_for.update(n for n in node.walk() if n.type in ("Text", "DataItem"))
            if len(pieces) == 1 and not node.states & State.SELECTABLE:
                box = pieces[0].box
            elif kind == "TreeItem" and (own := next((p for p in pieces if _own_text(p) == name), None)):
                box = own.box  # An open branch is as large as all that is in it.
                spoken_for.add(own)
    elif kind in ("Edit", "Spinner") or node.role in (Role.DOCUMENT_TEXT, Role.TERMINAL):
        value = content(node)
        spoken_for.update(n for n in node.walk() if n.type == "Text")
    elif kind in ("ComboBox", "Slider", "ProgressBar"):
        value = None if node.text is None else tidy(node.text)
        if kind == "ComboBox" and node.toolkit == "gtk3" and not node.page and _IDENTIFIER.fullmatch(node.given_name):
            name = "" if name == node.given_name else name  # The choice's first column, which may be a hidden key.
        spoken_for.update(n for n in node.walk() if n.type in ("Text", "Button"))
    elif kind == "Group":
        value = node.text
    elif kind == "Image" and (not name or name.endswith("-symbolic")):
        return None
    description = tidy(node.description)
    if not name and kind in _CAPTIONED:
        name = description
    if not name and kind in (*FIELDS, "Button") and not node.page:
        name = next((tidy(n.name) for n in node.ancestors() if n.name and _frames(n, node)), "")
    states = _states(node, kind, value)
    if value is not None:
        value = "•" * len(value) if "password" in states else value[:MOST_TEXT]
    if not node.offscreen:
        box = box.clip(node.clip)
    return Control(
        "", kind, name, value, states, box, node.id, place.parent, place.row, place.within, description, place.layer,
        place.window, _may_toggle(node), place.form,
    )  # fmt: skip


def _may_toggle(node: Node) -> bool:
    if node.role == Role.MENU_ITEM:
        return node.toolkit.startswith("qt") and not node.children
    # LibreOffice's buttons with an arrow, such as Underline.
    return (
        node.role == Role.PUSH_BUTTON
        and not node.page
        and any(outer.role == Role.ROOT_PANE for outer in node.ancestors())
    )


def _frames(outer: Node, field: Node) -> bool:
    """Whether a panel is hardly larger than the field in it, so that its name is the field's."""
    close = outer.box.height <= field.box.height + 10 and outer.box.width <= field.box.width + 60
    return close and outer.role in (Role.PANEL, Role.TOOL_BAR)


def _states(node: Node, kind: str, value: str | None) -> tuple[str, ...]:
    bits = node.states
    if node.role == Role.DOCUMENT_TEXT:
        bits |= State.MULTI_LINE | (State.FOCUSED if any(n.states & State.FOCUSED for n in node.walk()) else 0)
    elif kind == "ComboBox" and any(n.states & State.FOCUSED for n in node.walk() if n.type == "Button"):
        bits |= State.FOCUSED
    if node.role == Role.TOGGLE_BUTTON and bits & State.PRESSED:
        bits |= State.CHECKED
    toggles = kind in TOGGLES or node.role in (Role.CHECK_MENU_ITEM, Role.RADIO_MENU_ITEM, Role.TOGGLE_BUTTON)
    text = kind in ("Edit", "Document", "Spinner", "ComboBox")
    editable = bool(bits & State.EDITABLE and not bits & State.READ_ONLY)
    bare_folder = node.role == Role.DIRECTORY_PANE and not any(inner.type for inner in node.walk() if inner is not node)
    holds = {
        "enabled" if is_usable(bits, node.page is not None) else "disabled": True,
        **{name: bits & mask for name, mask in STATE_NAMES.items()},
        "checkable": toggles or bits & State.CHECKABLE,
        "collapsed": bits & State.EXPANDABLE and not bits & State.EXPANDED,
        "submenu": kind == "MenuItem"
        and (node.role == Role.MENU or node.has_submenu or bool(node.parent and node.parent.role == Role.MENU_BAR)),
        "editable": (text and editable) or _in_sheet(node) or node.role == Role.TERMINAL,
        "readonly": kind == "Edit" and not editable,
        "multiline": text and bits & State.MULTI_LINE,
        "password": node.role == Role.PASSWORD_TEXT,
        "terminal": node.role == Role.TERMINAL,
        "canvas": node.role in CANVASES or bare_folder,
        "folder": bare_folder,
        "alert": node.role in _ALERTS or node.is_browser_dialog,
        "dialog": node.role == Role.DIALOG,
        "truncated": node.partial or (bare_folder and node.overflows) or len(value or "") > MOST_TEXT,
        "offscreen": node.offscreen,
    }
    return tuple(name for name, true in holds.items() if true)


def rows_of(table: Node) -> list[list[str]]:
    """A table or list that was read whole, as rows of text."""
    rows: dict[str, list[str]] = {}
    stack = list(reversed(table.children))
    while stack:
        node = stack.pop()
        if _is_item(node):
            row = node.parent if node.parent and node.parent.role == Role.TABLE_ROW else node
            rows.setdefault(_row(row), []).append(content(node))
        else:
            stack += reversed(node.children)
    return list(rows.values())
