"""UI Automation: a window's tree in one cached request, and acting through its patterns."""

import re
from contextlib import suppress
from ctypes.wintypes import POINT
from dataclasses import dataclass, field
from typing import Any

from surehand.desktop.windows import classic, handles, sdk
from surehand.desktop.windows.com import Com, ComError, create
from surehand.desktop.windows.element import ITEMS, LISTS, MOST_ELEMENTS, MOST_TEXT, Element, lines, states_of
from surehand.desktop.windows.properties import BRIEF, PROPERTIES, describe, id_of
from surehand.screen import Box

_PATTERNS = {
    "ExpandCollapse": sdk.UIA_ExpandCollapsePatternId,
    "Grid": sdk.UIA_GridPatternId,
    "Invoke": sdk.UIA_InvokePatternId,
    "ItemContainer": sdk.UIA_ItemContainerPatternId,
    "Scroll": sdk.UIA_ScrollPatternId,
    "ScrollItem": sdk.UIA_ScrollItemPatternId,
    "SelectionItem": sdk.UIA_SelectionItemPatternId,
    "Spreadsheet": sdk.UIA_SpreadsheetPatternId,
    "Text": sdk.UIA_TextPatternId,
    "Toggle": sdk.UIA_TogglePatternId,
    "Value": sdk.UIA_ValuePatternId,
    "VirtualizedItem": sdk.UIA_VirtualizedItemPatternId,
}
_SKIPPED = ("TitleBar", "ScrollBar", "Separator", "Thumb", "ToolTip")
_CHILDLESS = ("Button", "CheckBox", "RadioButton", "Edit", "Text", "Image", "Slider", "ProgressBar", *ITEMS)
_MOST_CELLS = 5_000
_CONNECTION_SECONDS, TRANSACTION_SECONDS = 2, 20


def _each(array: Com | None) -> list[Com]:
    return [array.GetElement(index) for index in range(min(array.get_Length(), MOST_ELEMENTS))] if array else []


def _facts(source: Com, properties: tuple[int, ...]) -> dict[int, Any]:
    facts: dict[int, Any] = dict.fromkeys(properties)
    for number in properties:
        with suppress(ComError):  # A password field answers for its value with an error.
            facts[number] = source.GetCachedPropertyValueEx(number, True)
    return facts


def _pattern(element: Com, name: str) -> Com | None:
    with suppress(ComError):
        if found := element.GetCurrentPattern(_PATTERNS[name]):
            return found.cast(f"IUIAutomation{name}Pattern")  # type: ignore[no-any-return]
    return None


class Automation:
    def __init__(self) -> None:
        self.client = create("CUIAutomation8", "IUIAutomation2")
        with suppress(ComError):  # Wine has none of these.
            self.client.put_ConnectionTimeout(1000 * _CONNECTION_SECONDS)
            self.client.put_TransactionTimeout(1000 * TRANSACTION_SECONDS)
            self.client.put_AutoSetFocus(False)
        self._controls = self.client.get_ControlViewCondition()
        self.single, self._brief = self._request(PROPERTIES), self._request(BRIEF)
        self._trees: dict[bool, Com] = {}
        with suppress(ComError):  # Nor can it cache a subtree. There each container takes a request of its own.
            in_view = self.client.CreatePropertyCondition(sdk.UIA_IsOffscreenPropertyId, False)
            views = {True: self._controls, False: self.client.CreateAndCondition(self._controls, in_view)}
            self._trees = {beyond: self._request(PROPERTIES, view) for beyond, view in views.items()}

    @property
    def is_complete(self) -> bool:
        return bool(self._trees)

    def _request(self, properties: tuple[int, ...], subtree: Com | None = None) -> Com:
        request: Com = self.client.CreateCacheRequest()
        for number in properties:
            request.AddProperty(number)
        if subtree:
            request.put_TreeScope(sdk.TreeScope_Subtree)
            request.put_TreeFilter(subtree)
        return request

    def window(self, handle: int, beyond: bool, skip: set[int]) -> "Automated":
        """A window's tree, with or without what is scrolled away, and without the windows in `skip`."""
        return self.tree(self.client.ElementFromHandle(handle), beyond, skip - {handle})

    def tree(self, source: Com, beyond: bool, skip: set[int]) -> "Automated":
        root = self.element(source.BuildUpdatedCache(self._trees.get(beyond, self.single)))
        stack, count = [root], 0
        while stack:
            parent = stack.pop()
            for child in map(self.element, self._children(parent)):
                if count >= MOST_ELEMENTS or (not beyond and "offscreen" in child.states):
                    parent.states |= states_of(truncated=parent.value is None)
                elif child.type == "ScrollBar" and parent.type in ("Pane", "Group", "Custom"):
                    parent.states |= {"scrolls", "truncated"}
                elif child.type not in _SKIPPED and child.handle not in skip:
                    parent.children.append(child)
                    stack.append(child)
                    count += 1
        return root

    def _children(self, parent: "Automated") -> list[Com]:
        if self._trees:
            return _each(parent.source.GetCachedChildren())
        if parent.type in _CHILDLESS:
            return []
        return _each(parent.source.FindAllBuildCache(sdk.TreeScope_Children, self._controls, self.single))

    def element(self, source: Com) -> "Automated":
        facts = _facts(source, PROPERTIES)
        element = Automated("", "", "", Box(0, 0, 0, 0), set(), source=source, automation=self, facts=facts)
        describe(element, facts)
        # The Value pattern may cut a long text short.
        if {"editable", "readonly"} & element.states and (element.value is None or "multiline" in element.states):
            element.read_text(MOST_TEXT + 1)
        return element

    def under(self, x: int, y: int, known: set[str]) -> tuple[str, bool] | None:
        """The known element at a point, and whether something unknown lies over it. None if there is no telling."""
        with suppress(ComError):
            hit, walker = self.client.ElementFromPointBuildCache(POINT(x, y), self._brief), None
            for _ in range(30):
                if not hit:
                    break
                if (found := id_of(_facts(hit, BRIEF))) in known:
                    return found, walker is not None
                walker = walker or self.client.get_ControlViewWalker()
                hit = walker.GetParentElementBuildCache(hit, self._brief)
            return "", True
        return None


@dataclass(eq=False, kw_only=True)
class Automated(Element):
    source: Com
    automation: Automation
    facts: dict[int, Any] = field(default_factory=dict)

    def read_text(self, most: int) -> None:
        offered = self.facts[sdk.UIA_IsTextPatternAvailablePropertyId] and "password" not in self.states
        with suppress(ComError):
            if offered and (text := _pattern(self.source, "Text")) and (span := text.get_DocumentRange()):
                self.value = lines(span.GetText(most))
                self.states.discard("unreadable")

    def again(self) -> "Automated | None":
        with suppress(ComError):
            return self.automation.element(self.source.BuildUpdatedCache(self.automation.single))
        return None

    def whole(self) -> Element:
        element = self.automation.tree(self.source, True, set())
        if element.type not in LISTS:
            if element.value is not None and len(element.value) >= MOST_TEXT:
                element.read_text(-1)
            return element
        rows, columns = element.facts[sdk.UIA_GridRowCountPropertyId], element.facts[sdk.UIA_GridColumnCountPropertyId]
        listed = list(element.walk())
        # A list that gives items that are out of view gives them all, unless it says that it makes them on demand.
        gave_all = any("offscreen" in each.states for each in listed) and not _pattern(self.source, "ItemContainer")
        partial, cells = {"truncated", "may_scroll"}, (rows or 0) * (columns or 0)
        if gave_all and not rows and len(listed) < MOST_ELEMENTS:
            element.states -= partial
        elif partial & element.states and 0 < cells <= _MOST_CELLS and (grid := _pattern(self.source, "Grid")):
            element.children = [n for n in listed if n.type == "HeaderItem" and n.box.y <= element.box.y + 8]
            element.children += [self._cell(grid, row, column) for row in range(rows) for column in range(columns)]
            element.states -= partial
        return element

    def _cell(self, grid: Com, row: int, column: int) -> Element:
        cell = grid.GetItem(row, column)
        if virtual := _pattern(cell, "VirtualizedItem"):
            virtual.Realize()
        element = self.automation.element(cell.BuildUpdatedCache(self.automation.single))
        element.type, element.row = "DataItem", row
        return element

    def is_at(self, x: int, y: int, known: set[str], around: set[str]) -> bool:
        if self.handle and not self.children:
            return handles.is_under(self.handle, x, y)
        found, beneath_something = self.automation.under(x, y, known) or (self.id, False)
        # Some toolkits answer with no more than the container.
        return found in {element.id for element in self.walk()} or (found in around and not beneath_something)

    def scroll_into_view(self) -> bool:
        return _show(self.source)

    def seek(self, name: str) -> bool:
        with suppress(ComError):
            is_address = re.fullmatch(r"[A-Z]{1,3}[1-9]\d{0,6}", name.upper())
            sheet = _pattern(self.source, "Spreadsheet") if is_address else None
            if sheet and (cell := sheet.GetItemByName(name.upper())):
                return _show(cell)
        with suppress(ComError):
            if items := _pattern(self.source, "ItemContainer"):
                return bool(item := items.FindItemByProperty(None, sdk.UIA_NamePropertyId, name)) and _show(item)
        return False

    def trigger(self, count: int) -> None:
        if count == 2:
            order = ["Invoke"] * (self.type in ("ListItem", "DataItem", "TreeItem"))
        elif self.type in ("ListItem", "DataItem", "TreeItem", "TabItem", "RadioButton"):
            order = ["SelectionItem"]  # To invoke an item is to open it.
        elif "submenu" in self.states or self.type == "ComboBox":
            order = ["ExpandCollapse"]
        else:
            order = ["Invoke", "Toggle", "SelectionItem", "ExpandCollapse"]
        for name in order:
            if pattern := _pattern(self.source, name):
                opening = "Collapse" if "expanded" in self.states else "Expand"
                getattr(pattern, {"SelectionItem": "Select", "ExpandCollapse": opening}.get(name, name))()
                return
        super().trigger(count)

    def put_text(self, text: str, replace: bool) -> None:
        if self.handle and classic.is_text_window(self.handle):
            classic.put_text(self.handle, text, replace)
        # To set a document's whole value would lose its formatting.
        elif (replace or self.value == "") and (value := _pattern(self.source, "Value")):
            value.SetValue(text)
        else:
            super().put_text(text, replace)

    def scroll(self, right: int, down: int) -> None:
        if not (pattern := _pattern(self.source, "Scroll")):
            return super().scroll(right, down)
        amounts = (sdk.ScrollAmount_SmallDecrement, sdk.ScrollAmount_NoAmount, sdk.ScrollAmount_SmallIncrement)
        for _ in range(3 * max(abs(right), abs(down))):  # A notch of the wheel is three lines.
            pattern.Scroll(*(amounts[1 + (way > 0) - (way < 0)] for way in (right, down)))
        return None

    def collapse(self) -> None:
        if pattern := _pattern(self.source, "ExpandCollapse"):
            pattern.Collapse()


def _show(element: Com) -> bool:
    with suppress(ComError):
        if virtual := _pattern(element, "VirtualizedItem"):
            virtual.Realize()
        if item := _pattern(element, "ScrollItem"):
            item.ScrollIntoView()
        return bool(virtual or item)
    return False
