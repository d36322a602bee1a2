"""MSAA, for a child window of a kind that is not known and that UI Automation says nothing about."""

from contextlib import suppress
from ctypes import byref, c_int
from dataclasses import dataclass
from functools import partial

from surehand.desktop.windows import sdk
from surehand.desktop.windows.com import VARIANT, Com, ComError, check, obtain
from surehand.desktop.windows.element import Element, lines, states_of
from surehand.desktop.windows.win32 import api
from surehand.screen import Box

_TYPES = {
    sdk.ROLE_SYSTEM_PUSHBUTTON: "Button",
    sdk.ROLE_SYSTEM_SPLITBUTTON: "Button",
    sdk.ROLE_SYSTEM_BUTTONMENU: "Button",
    sdk.ROLE_SYSTEM_BUTTONDROPDOWN: "Button",
    sdk.ROLE_SYSTEM_CHECKBUTTON: "CheckBox",
    sdk.ROLE_SYSTEM_RADIOBUTTON: "RadioButton",
    sdk.ROLE_SYSTEM_COMBOBOX: "ComboBox",
    sdk.ROLE_SYSTEM_TEXT: "Edit",
    sdk.ROLE_SYSTEM_STATICTEXT: "Text",
    sdk.ROLE_SYSTEM_LINK: "Hyperlink",
    sdk.ROLE_SYSTEM_LIST: "List",
    sdk.ROLE_SYSTEM_LISTITEM: "ListItem",
    sdk.ROLE_SYSTEM_OUTLINE: "Tree",
    sdk.ROLE_SYSTEM_OUTLINEITEM: "TreeItem",
    sdk.ROLE_SYSTEM_TABLE: "Table",
    sdk.ROLE_SYSTEM_CELL: "DataItem",
    sdk.ROLE_SYSTEM_COLUMNHEADER: "HeaderItem",
    sdk.ROLE_SYSTEM_PAGETAB: "TabItem",
    sdk.ROLE_SYSTEM_MENUBAR: "MenuBar",
    sdk.ROLE_SYSTEM_MENUPOPUP: "Menu",
    sdk.ROLE_SYSTEM_MENUITEM: "MenuItem",
    sdk.ROLE_SYSTEM_STATUSBAR: "StatusBar",
    sdk.ROLE_SYSTEM_SLIDER: "Slider",
    sdk.ROLE_SYSTEM_PROGRESSBAR: "ProgressBar",
    sdk.ROLE_SYSTEM_GROUPING: "Group",
    sdk.ROLE_SYSTEM_WINDOW: "Window",
}
_MOST_CHILDREN, _DEEPEST = 1_000, 20


@dataclass(eq=False, kw_only=True)
class Accessible(Element):
    source: Com
    child: int

    def again(self) -> Element | None:
        return _element(self.id, self.source, self.child)

    def trigger(self, count: int) -> None:
        if count == 1 and self.type in ("Button", "CheckBox", "RadioButton", "Hyperlink", "MenuItem", "TabItem"):
            self.source.accDoDefaultAction(self.child)
        else:
            super().trigger(count)

    def put_text(self, text: str, replace: bool) -> None:
        if replace:
            self.source.put_accValue(self.child, text)
        else:
            super().put_text(text, replace)


def client_of(handle: int) -> Element | None:
    with suppress(ComError):
        source = obtain("IAccessible", partial(api.AccessibleObjectFromWindow, handle, sdk.OBJID_CLIENT))
        return _tree(f"{handle}", source, sdk.CHILDID_SELF, _DEEPEST)
    return None


def _tree(path: str, source: Com, child: int, depth: int) -> Element | None:
    element = _element(path, source, child)
    if not element or element.type == "Window":  # Child windows are read by themselves.
        return None
    if not child and depth and "offscreen" not in element.states:
        count = source.get_accChildCount()
        found, got = (VARIANT * min(count, _MOST_CHILDREN))(), c_int()
        if count:
            check("AccessibleChildren", api.AccessibleChildren(source, 0, len(found), found, byref(got)))
        for index, inner in enumerate([each.take() for each in found[: got.value]]):
            owner, number = (inner.cast("IAccessible"), sdk.CHILDID_SELF) if isinstance(inner, Com) else (source, inner)
            if inner and (branch := _tree(f"{path}/{index}", owner, number, depth - 1)):
                element.children.append(branch)
        element.states |= states_of(truncated=count > _MOST_CHILDREN)
    return element


def _text(source: Com, method: str, child: int) -> str | None:
    with suppress(ComError):
        return lines(getattr(source, method)(child))
    return None


def _element(path: str, source: Com, child: int) -> Element | None:
    place = [c_int() for _ in range(4)]
    try:
        kind, bits = _TYPES.get(source.get_accRole(child), "Custom"), source.get_accState(child) or 0
        source.accLocation(*map(byref, place), child)
    except ComError:
        return None
    if bits & sdk.STATE_SYSTEM_INVISIBLE and not bits & sdk.STATE_SYSTEM_OFFSCREEN:
        return None
    holds = kind in ("Edit", "ComboBox", "Slider", "ProgressBar")
    value = _text(source, "get_accValue", child) if holds else None
    states = states_of(
        disabled=bits & sdk.STATE_SYSTEM_UNAVAILABLE,
        focused=bits & sdk.STATE_SYSTEM_FOCUSED,
        offscreen=bits & sdk.STATE_SYSTEM_OFFSCREEN,
        password=bits & sdk.STATE_SYSTEM_PROTECTED,
        checkable=kind in ("CheckBox", "RadioButton") or bits & sdk.STATE_SYSTEM_CHECKED,
        checked=bits & sdk.STATE_SYSTEM_CHECKED,
        mixed=bits & sdk.STATE_SYSTEM_MIXED,
        selected=bits & sdk.STATE_SYSTEM_SELECTED,
        expanded=bits & sdk.STATE_SYSTEM_EXPANDED,
        collapsed=bits & sdk.STATE_SYSTEM_COLLAPSED,
        default=bits & sdk.STATE_SYSTEM_DEFAULT,
        submenu=kind == "MenuItem" and bits & sdk.STATE_SYSTEM_HASPOPUP,
        editable=kind == "Edit" and not bits & sdk.STATE_SYSTEM_READONLY,
        readonly=kind == "Edit" and bits & sdk.STATE_SYSTEM_READONLY,
        multiline="\n" in (value or ""),
        unreadable=holds and value is None,
    )
    name, box = _text(source, "get_accName", child) or "", Box(*(part.value for part in place))
    return Accessible(path, kind, name, box, states, value, source=source, child=child)
