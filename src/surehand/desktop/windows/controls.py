"""Turns a window's elements into the controls that a person would name."""

from dataclasses import replace

from surehand.desktop.labels import TOGGLES, name_from_neighbours, tidy
from surehand.desktop.windows.element import ITEMS, LISTS, MOST_TEXT, Element, states_of
from surehand.screen import Box, Control, Layer

_CAPTIONED = ("Button", "Hyperlink", "MenuItem", "TabItem", *TOGGLES)
"""The text and pictures inside these are their caption, and no controls of their own."""
_FRAMES = ("Group", "Custom", "Menu", "MenuBar", "Tab", "ToolBar", "Header", "Window", "Pane")
_STATES = (
    *("disabled", "focused", "checked", "mixed", "selected", "expanded", "default", "checkable", "collapsed"),
    *("submenu", "editable", "readonly", "multiline", "password", "terminal", "alert", "dialog", "truncated"),
    *("unreadable", "offscreen"),
)
_ONE_LINE = 56
"""The greatest height of a field of one line, at 96 dots an inch."""


def states_for(element: Element) -> tuple[str, ...]:
    return ("enabled",) * ("disabled" not in element.states) + tuple(s for s in _STATES if s in element.states)


def settle(root: Element, scale: float) -> None:
    """Put in what only an element's size and surroundings tell."""
    for element in root.walk():
        inside = element.children
        if element.type == "Edit" and element.box.height > _ONE_LINE * scale:
            element.states.add("multiline")
        elif element.type == "Window" and element is not root and element.name and not element.handle:
            # A dialog that is drawn inside its window. WinUI's menus and tooltips lie in such an element too.
            kinds = {each.type for each in element.walk()}
            element.states |= states_of(dialog="Button" in kinds and not kinds & {"Menu", "MenuItem"})
        elif "page" in element.states:
            _settle_menus(element)
        elif element.type == "MenuItem" and any(each.type in ("Menu", "MenuItem") for each in inside):
            element.states.add("submenu")
        elif element.type == "ComboBox" and not element.value:
            element.value = next((each.value for each in inside if each.type == "Edit"), element.value)
        elif element.type == "MenuBar":
            for item in inside:
                item.states.add("submenu")
        elif "may_scroll" in element.states and _is_full(element):
            element.states.add("truncated")


def _settle_menus(page: Element) -> None:
    """A page may call its side bar a menu. One that has just opened has the focus, or something that opened it."""
    if not any("expanded" in each.states for each in page.walk()):
        for menu in [each for each in page.walk() if each.type == "Menu"]:
            menu.type = "Menu" if any("focused" in each.states for each in menu.walk()) else "Group"


def _is_full(holder: Element) -> bool:
    """Qt lists only the items in view, and does not say that there are others."""
    boxes = [item.box for item in holder.walk() if item.type in ITEMS and "offscreen" not in item.states]
    return any(box.bottom + box.height > holder.box.bottom for box in boxes)


def controls_of(root: Element, window: int, layer: Layer, popups: set[int], scale: float) -> list[Control]:
    """The controls of one window or pop-up, in reading order and without labels."""
    found: list[Control] = []
    spoken_for: set[Element] = set()
    title = (tidy(root.name),) if layer is Layer.DIALOG and tidy(root.name) else ()
    start = Control("", "", "", None, (), root.box, within=title, layer=layer, window=window)
    stack = [(child, root, start) for child in reversed(root.children)]
    while stack:
        element, outer, place = stack.pop()
        if element.type == "Menu" or element.handle in popups:
            place = replace(place, layer=Layer.POPUP, box=place.box if element.box.empty else element.box)
        elif {"dialog", "page"} & element.states:
            place = replace(place, layer=max(place.layer, Layer.DIALOG if "dialog" in element.states else Layer.PAGE))
        place = replace(place, row=_row(element, outer, place.row))
        control = None if element in spoken_for else _control(element, place, spoken_for)
        if control:
            found.append(control)
            place = replace(place, parent=control.id)
        if element.type in (*LISTS, "Document") and not element.box.empty:
            place = replace(place, box=element.box.clip(place.box))
        group = element.type in (*_FRAMES, *LISTS, "MenuItem", "TabItem") and element.type != "Custom"
        if group and element.children and (name := tidy(element.name)) and name not in place.within:
            place = replace(place, within=(*place.within, name))
        stack += [(child, element, place) for child in reversed(element.children)]
    return _labelled(found, scale)


def _labelled(controls: list[Control], scale: float) -> list[Control]:
    """How near a label stands is measured at 96 dots an inch."""
    boxes = {control.id: control.box for control in controls}
    small = [replace(control, box=Box(*(round(part / scale) for part in control.box))) for control in controls]
    return [replace(control, box=boxes[control.id]) for control in name_from_neighbours(small)]


def _row(element: Element, outer: Element, row: str) -> str:
    if element.type == "TreeItem":
        return element.id
    if outer.type not in (*LISTS, "Header"):
        return row or (element.id if element.type == "ListItem" else "")
    cell = element.type in ITEMS and not any(each.type in ITEMS for each in element.children)
    if cell and element.row is not None and element.type != "HeaderItem":
        return f"{outer.id}#{element.row}"
    return f"{outer.id}@{element.box.y}" if cell and outer.type != "List" else element.id


def _texts(element: Element) -> list[Element]:
    return [each for each in element.walk() if each is not element and each.type == "Text" and tidy(each.name)]


def _control(element: Element, place: Control, spoken_for: set[Element]) -> Control | None:
    kind, name, value, box = element.type, tidy(element.name), element.value, element.box
    if kind in _FRAMES and {"dialog", "alert", "scrolls"} & element.states:
        kind = "Pane"
    elif (
        kind in _FRAMES or (kind in ("Text", "Image") and not name) or (box.empty and "offscreen" not in element.states)
    ):
        return None
    if kind in _CAPTIONED:
        own = [each for each in element.children if each.type in ("Text", "Image")]
        # WPF puts the content of a tab's page under the tab.
        own = [each for each in own if kind != "TabItem" or box.holds(*each.box.centre)]
        name = name or " ".join(filter(None, (tidy(each.name) for each in own))) or tidy(element.description)
        spoken_for.update(own)
    elif kind in ITEMS and value is None:
        cells = [each for each in element.children if each.type in ("DataItem", "HeaderItem")]
        if kind == "DataItem" and cells:
            return None  # It is a row, and only a frame around its cells.
        name = name or " ".join(tidy(each.name) for each in _texts(element))
        spoken_for.update(each for each in (*cells, *_texts(element)) if tidy(each.name) == name)
    elif kind == "Text":
        spoken_for.update(each for each in _texts(element) if tidy(each.name) in name)
    elif kind in ("Edit", "ComboBox", "Slider", "Spinner") or value is not None:
        spoken_for.update(each for each in element.children if each.type in ("Text", "Button"))
    states = states_for(element)
    if value is not None:
        states += ("truncated",) * (len(value) > MOST_TEXT)
        value = "•" * len(value) if "password" in states else value[:MOST_TEXT]
    if "offscreen" not in states:
        seen = box.clip(place.box)
        hidden = seen.empty or (kind in ITEMS and seen.height < 0.6 * box.height)
        states, box = ((*states, "offscreen"), box) if hidden else (states, seen)
    return Control(
        "", kind, name, value, states, box, element.id, place.parent, place.row, place.within,
        tidy(element.description), place.layer, place.window, kind == "MenuItem" and "submenu" not in states,
    )  # fmt: skip


def rows_of(table: Element) -> list[list[str]]:
    """A table or list that was read whole, as rows of text."""
    rows: dict[str, list[str]] = {}
    stack = [(child, table, "") for child in reversed(table.children)]
    while stack:
        element, outer, row = stack.pop()
        row, cells = _row(element, outer, row), [each for each in element.walk() if each.type in ITEMS][1:]
        if element.type in ITEMS and (not cells or element.type == "TreeItem"):
            text = element.name if element.value is None else element.value
            rows.setdefault(row, []).append(tidy(text) or " ".join(tidy(each.name) for each in _texts(element)))
        stack += [(child, element, row) for child in reversed(element.children)]
    return list(rows.values())


def text_of(page: Element) -> str:
    """All that a person reads in a web page."""
    found: list[list[Element]] = []
    for piece in page.walk():
        if piece.type in ("Text", "Hyperlink", *ITEMS) and not _texts(piece) and tidy(piece.name):
            if found and found[-1][-1].box.level_with(piece.box):
                found[-1].append(piece)
            else:
                found.append([piece])
    return "\n".join(" ".join(tidy(piece.name) for piece in line) for line in found)
