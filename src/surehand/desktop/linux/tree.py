"""Reads an accessibility tree a level at a time, with all of a level's calls in flight together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from surehand.desktop.labels import without_markup
from surehand.desktop.linux import grids
from surehand.desktop.linux.bus import NULL_PATH, Asker, Call, Ref, attribute, method
from surehand.desktop.linux.roles import CLIPPING, GRIDS, IGNORED, MENUS, NAMED_GROUPS, TYPES, Role, State
from surehand.screen import Box

NOWHERE = Box(0, 0, 0, 0)
MOST_ELEMENTS = 20_000
MOST_TEXT = 20_000
_WIDEST = 15_000
"""One level of a tree leaves room for those below it."""
_AT_ONCE, _MOST_CHILDREN = 1_000, 10_000
_SMALL_GRID = 250
_WITH_TEXT = {"Edit", "Spinner", "DataItem", "ComboBox"}
_WITHOUT_CHILDREN = {Role.STATIC, Role.IMAGE, Role.ICON, Role.SLIDER, Role.SPIN_BUTTON, Role.PASSWORD_TEXT}


@dataclass(frozen=True)
class Placement:
    """How an element's own coordinates become the screen's."""

    x: int = 0
    y: int = 0
    scale: int = 1
    system: int = 0
    """AT-SPI's coordinate type: 0 for the screen, 1 for the window."""

    def box(self, extents: list[int] | None) -> Box:
        if not extents or extents[2] <= 0 or extents[3] <= 0 or min(extents[:2]) < -(2**30):
            return NOWHERE
        x, y, width, height = (number * self.scale for number in extents)
        return Box(x + self.x, y + self.y, width, height)

    def extents(self, ref: Ref) -> Call:
        return method(ref, "Component.GetExtents", "u", self.system)

    def hit(self, ref: Ref, x: int, y: int) -> Call:
        point = (x - self.x) // self.scale, (y - self.y) // self.scale
        return method(ref, "Component.GetAccessibleAtPoint", "iiu", *point, self.system)


@dataclass(eq=False, slots=True)
class Node:
    ref: Ref
    placement: Placement
    clip: Box
    """The part of the screen in which it can be seen."""
    parent: "Node | None" = None
    toolkit: str = ""
    role: int = 0
    states: int = 0
    box: Box = NOWHERE
    name: str = ""
    given_name: str = ""
    """Its name as the application gave it, before any correction."""
    description: str = ""
    text: str | None = None
    children: list["Node"] = field(default_factory=list)
    listed: Sequence[Ref] = ()
    """Its children, the hidden ones too."""
    page: "Node | None" = None
    """The outermost web document around it."""
    scrolls: bool = False
    """It lies in something that scrolls."""
    floating: bool = False
    """It lies in a menu or drop-down, which may reach out of its window."""
    in_popup: bool = False
    """That menu or drop-down is open, in a surface of its own."""
    offscreen: bool = False
    partial: bool = False
    """Some of its children were left unread."""
    overflows: bool = False
    """It shows a scroll bar."""
    caption: str = ""
    """What to call it, where its name will not do."""
    drawn_as: Ref | None = None
    """The element that is seen and clicked in its place."""
    index: int = 0
    """Its place among its parent's children."""
    columns: int = 0
    """How many a table has, if all of its cells were listed."""
    is_form: bool = False
    has_submenu: bool = False

    @property
    def id(self) -> str:
        return self.ref[0] + self.ref[1]

    @property
    def type(self) -> str | None:
        if not self.page or self.role == Role.PUSH_BUTTON:
            return TYPES.get(self.role)
        editable = self.states & State.EDITABLE
        if self.role != Role.STATIC and editable and self.role not in TYPES:
            return None if self.parent and self.parent.states & State.EDITABLE else "Edit"
        if self.role == Role.TEXT and not editable:
            return "Text"
        if self.role in (Role.SECTION, Role.LANDMARK) and self.states & State.FOCUSABLE:
            return "Pane"  # A browser lets what scrolls take the focus.
        return TYPES.get(self.role)

    @property
    def is_sheet(self) -> bool:
        return self.role == Role.TABLE and self.parent is not None and self.parent.role == Role.DOCUMENT_SPREADSHEET

    @property
    def is_folder_list(self) -> bool:
        return self.role == Role.TABLE and self.parent is not None and self.parent.role == Role.DIRECTORY_PANE

    @property
    def is_browser_dialog(self) -> bool:
        """A dialog that Chromium draws inside its window, as for alert() and confirm()."""
        return self.role == Role.DIALOG and self.parent is not None and not self.page

    @property
    def is_browser_option(self) -> bool:
        """An option of a page's open <select>."""
        return self.in_popup and self.page is not None and any(n.role == Role.COMBO_BOX for n in self.ancestors())

    def take_name(self, name: str) -> None:
        self.name = self.given_name = name

    def walk(self) -> Iterator["Node"]:
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += reversed(node.children)

    def ancestors(self) -> Iterator["Node"]:
        node = self
        while node.parent:
            yield (node := node.parent)


class Batch:
    """Calls that go out together, each with what to do with its reply."""

    def __init__(self, bus: Asker) -> None:
        self._bus = bus
        self._calls: list[Call] = []
        self._takers: list[Callable[[Any], None]] = []

    def add(self, call: Call, take: Callable[[Any], None]) -> None:
        self._calls.append(call)
        self._takers.append(take)

    def fill(self, node: Node, slot: str, call: Call) -> None:
        self.add(call, lambda reply: setattr(node, slot, reply))

    def send(self) -> None:
        """Send until no reply leads to a further call."""
        while self._calls:
            calls, takers, self._calls, self._takers = self._calls, self._takers, [], []
            for take, reply in zip(takers, self._bus.ask(calls), strict=True):
                if reply is not None:
                    take(reply)


class Walk:
    """One reading of some trees, and of up to `beyond` elements that are scrolled out of view."""

    def __init__(self, bus: Asker, screen: Box, beyond: int, shown: int = State.SHOWING) -> None:
        self._bus, self._batch, self._screen, self._beyond, self._shown = bus, Batch(bus), screen, beyond, shown
        self._seen: set[Ref] = set()
        self._next: list[Node] = []
        self.vanished: set[Ref] = set()
        self.loading = False
        self.more = self.cut = False

    def read(self, roots: list[Node]) -> None:
        level = [root for root in roots if root.ref not in self._seen]
        self._seen.update(root.ref for root in level)
        while level:
            level = self._present(level)
            for node in level:
                if node.parent and node.parent.is_sheet:
                    node.role = Role.TABLE_CELL
                else:
                    self._batch.fill(node, "role", method(node.ref, "Accessible.GetRole"))
            self._batch.send()
            for node in level:
                if node.role == Role.SCROLL_BAR and node.parent:
                    node.parent.overflows = True
            level = [node for node in level if node.role not in IGNORED]
            self._measure(level)
            for node in level:
                if self._worth_reading(node):
                    if node.parent:
                        node.parent.children.append(node)
                    self._ask_about(node)
            self._batch.send()
            for node in level:
                if node.toolkit.startswith("qt") and not node.page:
                    _mend_qt(node)
            level, self._next = self._next, []

    def _present(self, level: list[Node]) -> list[Node]:
        kept = []
        replies = self._bus.ask([method(node.ref, "Accessible.GetState") for node in level])
        for node, reply in zip(level, replies, strict=True):
            node.states = reply[0] | reply[1] << 32 if reply else State.DEFUNCT
            if node.states & State.DEFUNCT:
                self.vanished.add(node.ref)
            elif node.states & self._shown:
                kept.append(node)
            elif node.states & State.VISIBLE and node.scrolls and (node.page or not node.floating):
                node.offscreen = True
                if not node.page or self._afford(node):
                    kept.append(node)
        return kept

    def _afford(self, node: Node) -> bool:
        self._beyond -= 1
        if self._beyond < 0:
            self.more = True
            if node.parent:
                node.parent.partial = True
        return self._beyond >= 0

    def _measure(self, level: list[Node]) -> None:
        level = [node for node in level if node.type or not node.page]
        for node, reply in zip(level, self._bus.ask([n.placement.extents(n.ref) for n in level]), strict=True):
            node.box = node.placement.box(reply)
            if node.parent and reply and not node.page:
                _align(node, node.parent, reply)

    def _worth_reading(self, node: Node) -> bool:
        if node.box.empty:
            # A hidden notebook page has no size, unlike a scrolled-away widget; a scrolled-away cell has none either.
            if node.role == Role.TABLE_CELL and node.parent and not node.page:
                node.offscreen = True  # GTK calls it showing all the same.
                return self._afford(node) if node.parent.role in GRIDS else node.parent.offscreen
            if node.offscreen:
                return node.page is not None
            return node.page is not None or node.role not in GRIDS | {Role.MENU_BAR, Role.TOOL_BAR}
        if node.offscreen:
            return node.page is not None or self._afford(node)
        if node.box.clip(node.clip).empty and node.role != Role.POPUP_MENU:
            node.offscreen = True
            return node.floating or (node.scrolls and self._afford(node))
        return True

    def _ask_about(self, node: Node) -> None:
        ref, kind, batch = node.ref, node.type, self._batch
        if node.role == Role.DOCUMENT_WEB and node.states & State.BUSY:
            self.loading = True
        node.is_form = node.page is not None and node.role == Role.FORM
        if node.page and node.role == Role.LANDMARK:  # Such is a form that has a name.
            batch.add(
                method(ref, "Accessible.GetAttributes"), lambda a: setattr(node, "is_form", a.get("tag") == "form")
            )
        if kind or node.role in NAMED_GROUPS or not node.parent:
            batch.add(attribute(ref, "Accessible.Name"), node.take_name)
        if kind and not node.page and kind not in ("Text", "DataItem"):
            batch.fill(node, "description", attribute(ref, "Accessible.Description"))
        if kind in ("Slider", "ProgressBar"):
            batch.add(attribute(ref, "Value.CurrentValue"), lambda value: setattr(node, "text", f"{value:g}"))
        elif (
            kind in ("Edit", "Spinner")
            or node.role == Role.TERMINAL
            or (kind in _WITH_TEXT | {"Text"} and not node.page)
        ):
            batch.fill(node, "text", method(ref, "Text.GetText", "ii", 0, -1))
        if not node.page and (node.role in GRIDS or node.states & State.MANAGES_DESCENDANTS):
            batch.add(attribute(ref, "Accessible.ChildCount"), lambda count: self._open_grid(node, count))
        elif _has_children(node) and (node.page or node.role == Role.DOCUMENT_WEB):
            batch.add(attribute(ref, "Accessible.ChildCount"), lambda count: self._open_in_page(node, count))
        elif _has_children(node):
            self._open(node)

    def _open(self, node: Node) -> None:
        self._batch.add(method(node.ref, "Accessible.GetChildren"), lambda refs: self._queue(node, refs))

    def _open_in_page(self, node: Node, count: int) -> None:
        """Chromium lists children in the square of their number, and 50,000 at once hang it for a minute."""
        if count > _AT_ONCE:
            wanted = range(min(count, _MOST_CHILDREN, max(0, _WIDEST - len(self._next))))
            refs = self._bus.ask([method(node.ref, "Accessible.GetChildAtIndex", "i", index) for index in wanted])
            self._queue(node, [ref for ref in refs if ref])
            if count > len(wanted):
                self._cut(node)
        elif count:
            self._open(node)

    def _cut(self, parent: Node) -> None:
        parent.partial = self.more = True
        self.cut |= not parent.offscreen

    def _open_grid(self, node: Node, count: int) -> None:
        """A sheet claims two thousand million children, and hangs its application if asked for them."""
        if 0 <= count <= _SMALL_GRID + max(self._beyond, 0):
            self._open(node)
            if node.role in (Role.TABLE, Role.TREE_TABLE):
                self._batch.fill(node, "columns", attribute(node.ref, "Table.NColumns"))
        else:
            node.partial = self.more = True
            view = node.box.clip(node.clip)
            self._queue(node, grids.in_view(self._bus, node.ref, view, node.placement.hit))

    def _queue(self, parent: Node, refs: list[Any]) -> None:
        floating = parent.floating or parent.role in MENUS
        page = parent.page or (parent if parent.role == Role.DOCUMENT_WEB else None)
        clip = parent.clip
        if parent.role in MENUS and not (page and parent.role != Role.COMBO_BOX):
            clip = self._screen
        elif (
            (parent.role in CLIPPING or (parent.page and parent.type == "Pane"))
            and not parent.box.empty
            and not (parent.page and parent.role in GRIDS)
        ):
            clip = clip.clip(parent.box)
        scrolls = parent.scrolls or parent.role in CLIPPING
        if view := _qt_viewport(parent):
            clip, scrolls = clip.clip(view), True
        parent.listed = [(name, path) for name, path in refs]
        for index, (name, path) in enumerate(parent.listed):
            if path == NULL_PATH or (name, path) in self._seen:
                continue
            if len(self._seen) >= MOST_ELEMENTS or len(self._next) >= _WIDEST:
                self._cut(parent)
                return
            self._seen.add((name, path))
            child = Node(
                (name, path),
                parent.placement,
                clip,
                parent,
                parent.toolkit,
                page=page,
                scrolls=scrolls,
                floating=floating,
                index=index,
            )
            self._next.append(child)


def _mend_qt(node: Node) -> None:
    node.description = without_markup(node.description)
    if node.type not in ("DataItem", "ListItem", "TreeItem"):  # What these hold is data, which may well be HTML.
        node.name = without_markup(node.name)
    if node.role == Role.DIALOG and node.parent:  # A QDialog that is docked. One that floats is a window.
        node.role = Role.PANEL
    elif node.role == Role.PAGE_TAB and node.parent and node.states & State.FOCUSED:
        # The current tab is called focused, wherever the focus is.
        node.states |= State.SELECTED
        if not node.parent.states & State.FOCUSED:
            node.states &= ~State.FOCUSED


def _qt_viewport(content: Node) -> Box | None:
    """Qt gives a scroll area no role of its own, and calls all in it showing. Its content is larger than it is."""
    view = content.parent
    if not view or view.role != Role.FILLER or view.box.empty or not content.toolkit.startswith("qt"):
        return None
    scrolled = content.role in (Role.FILLER, Role.PANEL) and content.box.clip(view.box) != content.box
    return view.box if scrolled and not content.box.empty else None


def _has_children(node: Node) -> bool:
    if node.role in _WITHOUT_CHILDREN or (node.parent and node.parent.is_sheet):
        return False
    if node.role == Role.MENU and not node.page and node.parent and node.parent.role == Role.MENU_BAR:
        # Only an open menu's items can show. GTK marks it as selected; other toolkits do not call it selectable.
        return bool(node.states & State.SELECTED or not node.states & State.SELECTABLE)
    return not (node.page and node.role in (Role.PUSH_BUTTON, Role.CHECK_BOX, Role.RADIO_BUTTON, Role.ENTRY))


def _align(node: Node, parent: Node, extents: list[int]) -> None:
    """LibreOffice's own widgets leave the menu bar's height out of their position, and GTK's inside them do not.

    At each border between the two, a child fills its parent exactly, which gives the error away.
    """
    if node.box[2:] != parent.box[2:] or node.box == parent.box or node.box.x != parent.box.x:
        return
    at = node.placement
    if node.role == Role.ROOT_PANE or at.y:
        node.placement = Placement(at.x, at.y + parent.box.y - node.box.y, at.scale, at.system)
        node.box = node.placement.box(extents)
