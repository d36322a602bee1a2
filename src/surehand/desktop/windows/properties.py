"""What UI Automation's properties mean for an element. A property that is not supported is None."""

import math
import re
from collections.abc import Mapping
from typing import Any

from surehand.desktop.windows import handles, sdk
from surehand.desktop.windows.element import ITEMS, LISTS, Element, lines, states_of
from surehand.screen import Box

BRIEF = (
    sdk.UIA_RuntimeIdPropertyId,
    sdk.UIA_BoundingRectanglePropertyId,
    sdk.UIA_ControlTypePropertyId,
    sdk.UIA_NamePropertyId,
)
PROPERTIES = (
    *BRIEF,
    sdk.UIA_HasKeyboardFocusPropertyId,
    sdk.UIA_IsEnabledPropertyId,
    sdk.UIA_ClassNamePropertyId,
    sdk.UIA_HelpTextPropertyId,
    sdk.UIA_IsPasswordPropertyId,
    sdk.UIA_NativeWindowHandlePropertyId,
    sdk.UIA_IsOffscreenPropertyId,
    sdk.UIA_FrameworkIdPropertyId,
    sdk.UIA_IsInvokePatternAvailablePropertyId,
    sdk.UIA_IsTextPatternAvailablePropertyId,
    sdk.UIA_ValueValuePropertyId,
    sdk.UIA_ValueIsReadOnlyPropertyId,
    sdk.UIA_RangeValueValuePropertyId,
    sdk.UIA_ScrollVerticallyScrollablePropertyId,
    sdk.UIA_GridRowCountPropertyId,
    sdk.UIA_GridColumnCountPropertyId,
    sdk.UIA_GridItemRowPropertyId,
    sdk.UIA_ExpandCollapseExpandCollapseStatePropertyId,
    sdk.UIA_SelectionItemIsSelectedPropertyId,
    sdk.UIA_ToggleToggleStatePropertyId,
    sdk.UIA_LegacyIAccessibleStatePropertyId,
    sdk.UIA_AriaRolePropertyId,
    sdk.UIA_AriaPropertiesPropertyId,
)
CONTROL_TYPES = dict(
    enumerate(
        (
            *("Button", "Calendar", "CheckBox", "ComboBox", "Edit", "Hyperlink", "Image", "ListItem", "List", "Menu"),
            *("MenuBar", "MenuItem", "ProgressBar", "RadioButton", "ScrollBar", "Slider", "Spinner", "StatusBar"),
            *("Tab", "TabItem", "Text", "ToolBar", "ToolTip", "Tree", "TreeItem", "Custom", "Group", "Thumb"),
            *("DataGrid", "DataItem", "Document", "SplitButton", "Window", "Pane", "Header", "HeaderItem", "Table"),
            *("TitleBar", "Separator"),
        ),
        sdk.UIA_ButtonControlTypeId,
    )
)
_SAME_AS = {"DataGrid": "Table", "SplitButton": "Button"}
_BROWSERS = ("Chrome", "Gecko", "MicrosoftEdge", "InternetExplorer")
_FIELDS = ("Edit", "Document", "Spinner", "ComboBox")
_ADDRESS = re.compile(r'"?([A-Z]{1,3})"? ?(\d+)')


def id_of(facts: Mapping[int, Any]) -> str:
    """What comes through MSAA may have no id of its own."""
    return ".".join(map(str, facts[sdk.UIA_RuntimeIdPropertyId] or [facts[number] for number in BRIEF]))


def describe(element: Element, facts: Mapping[int, Any]) -> None:
    place = facts[sdk.UIA_BoundingRectanglePropertyId] or ()
    element.box = Box(*map(round, place)) if len(place) == 4 and math.isfinite(sum(place)) else Box(0, 0, 0, 0)
    element.type, element.name = _type(facts), facts[sdk.UIA_NamePropertyId] or ""
    element.id = id_of(facts)
    element.description = facts[sdk.UIA_HelpTextPropertyId] or ""
    element.handle, element.row = facts[sdk.UIA_NativeWindowHandlePropertyId] or 0, facts[sdk.UIA_GridItemRowPropertyId]
    element.states = _states(element.type, facts)
    text, number = facts[sdk.UIA_ValueValuePropertyId], facts[sdk.UIA_RangeValueValuePropertyId]
    if element.type == "Document" and facts[sdk.UIA_FrameworkIdPropertyId] in _BROWSERS:
        element.states |= {"page", "truncated"}  # Its value is its address, and any part of it may scroll.
    elif element.type in (*_FIELDS, "Slider", "ProgressBar"):
        element.value = lines(text) if text is not None else None if number is None else f"{number:.12g}"
        element.states |= _field_states(element, facts)
    elif element.type == "DataItem" and (cell := _ADDRESS.fullmatch(element.name)) and text != element.name:
        element.name, element.value = cell[1] + cell[2], text
        element.states = element.states - {"unreadable"} | states_of(editable=text is not None)
    elif element.type in ("DataItem", "Text") and text:
        element.name = text
    if element.type in (*LISTS, "Pane", "Group", "Custom"):
        scrolls = facts[sdk.UIA_ScrollVerticallyScrollablePropertyId]
        element.states |= states_of(
            scrolls=scrolls, truncated=scrolls, may_scroll=scrolls is None and element.type in LISTS
        )


def _type(facts: Mapping[int, Any]) -> str:
    kind = CONTROL_TYPES.get(facts[sdk.UIA_ControlTypePropertyId], "Custom")
    if facts[sdk.UIA_ClassNamePropertyId] == "UIProperty" and kind == "Edit":  # A cell in Explorer's list of files.
        return "DataItem"
    if kind == "Custom" and facts[sdk.UIA_GridItemRowPropertyId] is not None:
        return "DataItem"
    if kind == "Custom" and facts[sdk.UIA_IsInvokePatternAvailablePropertyId] and facts[sdk.UIA_NamePropertyId]:
        return "Button"
    if (kind, facts[sdk.UIA_ClassNamePropertyId], facts[sdk.UIA_FrameworkIdPropertyId]) == ("Menu", "Menu", "WPF"):
        return "MenuBar"
    return _SAME_AS.get(kind, kind)


def _states(kind: str, facts: Mapping[int, Any]) -> set[str]:
    legacy, role = facts[sdk.UIA_LegacyIAccessibleStatePropertyId] or 0, facts[sdk.UIA_AriaRolePropertyId]
    toggle, chosen = facts[sdk.UIA_ToggleToggleStatePropertyId], facts[sdk.UIA_SelectionItemIsSelectedPropertyId]
    opening = facts[sdk.UIA_ExpandCollapseExpandCollapseStatePropertyId]
    opens = opening not in (None, sdk.ExpandCollapseState_LeafNode)
    checked = toggle == sdk.ToggleState_On or legacy & sdk.STATE_SYSTEM_CHECKED or (kind == "RadioButton" and chosen)
    toggles = kind in ("CheckBox", "RadioButton")
    return states_of(
        disabled=facts[sdk.UIA_IsEnabledPropertyId] is False,
        focused=facts[sdk.UIA_HasKeyboardFocusPropertyId],
        offscreen=facts[sdk.UIA_IsOffscreenPropertyId],
        password=facts[sdk.UIA_IsPasswordPropertyId],
        checkable=toggles or checked or toggle is not None,
        checked=checked,
        mixed=toggle == sdk.ToggleState_Indeterminate,
        selected=chosen and not toggles,
        expanded=opens and opening != sdk.ExpandCollapseState_Collapsed,
        collapsed=opening == sdk.ExpandCollapseState_Collapsed,
        submenu=kind == "MenuItem" and (opens or legacy & sdk.STATE_SYSTEM_HASPOPUP),
        default=legacy & sdk.STATE_SYSTEM_DEFAULT,
        busy=legacy & sdk.STATE_SYSTEM_BUSY,
        alert=role in ("alert", "alertdialog"),
        dialog=role in ("dialog", "alertdialog"),
        terminal=facts[sdk.UIA_ClassNamePropertyId] == "TermControl",
        unreadable=(toggles or kind in (*ITEMS[:3], "TabItem", "MenuItem"))
        and (toggle, chosen, facts[sdk.UIA_LegacyIAccessibleStatePropertyId]) == (None, None, None),
    )


def _field_states(element: Element, facts: Mapping[int, Any]) -> set[str]:
    kind, fixed = element.type, facts[sdk.UIA_ValueIsReadOnlyPropertyId]
    if "password" in element.states and not element.value:  # Most toolkits keep even its length to themselves.
        element.value = None
    # No property tells a field of many lines, whose text must not be replaced.
    many_lines = (
        kind == "Document"
        or "\n" in (element.value or "")
        or "multiline=true" in (facts[sdk.UIA_AriaPropertiesPropertyId] or "")
        or re.search("TextEdit|RichText", facts[sdk.UIA_ClassNamePropertyId] or "")
        or (element.handle and handles.style_of(element.handle) & sdk.ES_MULTILINE)
    )
    return states_of(
        editable=kind in ("Edit", "Document", "Spinner") and not fixed,
        readonly=kind in ("Edit", "Document") and fixed,
        multiline=kind in ("Edit", "Document") and many_lines,
        unreadable=element.value is None,
    )
