"""A window read as child windows, by the messages of Windows's own controls, where UI Automation shows nothing."""

import ctypes
import re
from collections.abc import Callable
from dataclasses import dataclass

from surehand.desktop.windows import handles, items, msaa, sdk
from surehand.desktop.windows.element import MOST_ELEMENTS, Element, lines, states_of
from surehand.desktop.windows.handles import send
from surehand.desktop.windows.win32 import api, text_from, whole_characters

_BUTTONS = {
    **dict.fromkeys((sdk.BS_CHECKBOX, sdk.BS_AUTOCHECKBOX, sdk.BS_3STATE, sdk.BS_AUTO3STATE), "CheckBox"),
    **dict.fromkeys((sdk.BS_RADIOBUTTON, sdk.BS_AUTORADIOBUTTON), "RadioButton"),
    sdk.BS_GROUPBOX: "Group",
}
_LISTS: dict[str, tuple[str, Callable[[int], items.Items]]] = {
    "listbox": ("List", items.ListBox),
    "combolbox": ("List", items.ListBox),
    "syslistview32": ("List", items.ListView),
    "systreeview32": ("Tree", items.TreeView),
    "systabcontrol32": ("Tab", items.Tabs),
    "msctls_statusbar32": ("StatusBar", items.StatusBar),
}


def _kind(handle: int) -> str:
    """The class that a control is built on. WinForms wraps its name: WindowsForms10.EDIT.app.0.1."""
    name = text_from(api.RealGetWindowClassW, handle).lower()
    name = name.split(".")[1] if name.startswith("windowsforms10.") else name
    return "edit" if name.startswith("richedit") else name


def is_text_window(handle: int) -> bool:
    return _kind(handle) == "edit"


def is_known(handle: int) -> bool:
    return _kind(handle) in ("button", "edit", "combobox", *_LISTS)


def _text(handle: int) -> str:
    buffer = ctypes.create_unicode_buffer(send(handle, sdk.WM_GETTEXTLENGTH) + 1)
    send(handle, sdk.WM_GETTEXT, len(buffer), buffer)
    return lines(whole_characters(buffer.value))


def _caption(handle: int) -> str:
    return re.sub("&(.)", r"\1", _text(handle))


def put_text(handle: int, text: str, replace: bool) -> None:
    if replace:
        send(handle, sdk.EM_SETSEL, 0, -1)
    send(handle, sdk.EM_REPLACESEL, True, text.replace("\n", "\r\n"))


@dataclass(eq=False)
class Child(Element):
    def again(self) -> Element | None:
        return _child(self.handle, None) if api.IsWindowVisible(self.handle) else None

    def whole(self) -> Element:
        return _child(self.handle, MOST_ELEMENTS) or self

    def is_at(self, x: int, y: int, known: set[str], around: set[str]) -> bool:
        # A click goes through a label, and a group's frame, to the window behind.
        return self.type in ("Text", "Pane") or handles.is_under(self.handle, x, y)

    def seek(self, name: str) -> bool:
        known = _LISTS.get(_kind(self.handle))
        return known is not None and known[1](self.handle).seek(name)

    def trigger(self, count: int) -> None:
        arrow = self.box.right - 8, self.box.centre[1]
        items.post_click(self.handle, arrow if self.type == "ComboBox" else self.box.centre, count)

    def put_text(self, text: str, replace: bool) -> None:
        if self.type == "Edit":
            put_text(self.handle, text, replace)
        else:
            super().put_text(text, replace)

    def scroll(self, right: int, down: int) -> None:
        for message, notches in ((sdk.WM_HSCROLL, right), (sdk.WM_VSCROLL, down)):
            for _ in range(3 * abs(notches)):
                send(self.handle, message, sdk.SB_LINEDOWN if notches > 0 else sdk.SB_LINEUP)

    def collapse(self) -> None:
        send(self.handle, sdk.CB_SHOWDROPDOWN, False)


def window(handle: int, beyond: int) -> Element:
    """A top-level window's tree. A drop-down's list is a top-level window too."""
    own = _child(handle, beyond)
    root = Child(f"{handle}:", "Window", handles.title_of(handle), handles.box_of_window(handle), set(), handle=handle)
    root.children = [own] if own and (own.children or own.type != "Custom") else []
    placed: dict[int, Element] = {handle: root}
    for inner in handles.listed(handle)[:MOST_ELEMENTS]:
        outer = placed.get(api.GetAncestor(inner, sdk.GA_PARENT), root)
        if element := _child(inner, beyond):
            element.states |= outer.states & {"disabled"}
            placed[inner] = element
            groups = [g for g in outer.children if g.type == "Group" and element.box.clip(g.box) == element.box]
            (groups[-1] if groups else outer).children.append(element)
    return root


def _child(handle: int, beyond: int | None) -> Element | None:
    kind, style = _kind(handle), handles.style_of(handle)
    states = states_of(disabled=style & sdk.WS_DISABLED, focused=handles.input_state(handle).hwndFocus == handle)
    child = Child(f"{handle}", "Custom", "", handles.box_of_window(handle), states, handle=handle)
    if kind == "button":
        shape = style & sdk.BS_TYPEMASK
        child.type, child.name = _BUTTONS.get(shape, "Button"), _caption(handle)
        toggles = child.type in ("CheckBox", "RadioButton")
        tick = send(handle, sdk.BM_GETCHECK) if toggles else 0
        states |= states_of(checkable=toggles, checked=tick == sdk.BST_CHECKED, mixed=tick == sdk.BST_INDETERMINATE)
        states |= states_of(default=shape == sdk.BS_DEFPUSHBUTTON)
    elif kind == "edit":
        many, secret, fixed = (style & bit for bit in (sdk.ES_MULTILINE, sdk.ES_PASSWORD, sdk.ES_READONLY))
        child.type, child.value = "Edit", "•" * send(handle, sdk.WM_GETTEXTLENGTH) if secret else _text(handle)
        states |= states_of(multiline=many, password=secret, readonly=fixed, editable=not fixed)
    elif kind in ("static", "syslink"):
        picture = kind == "static" and style & sdk.SS_TYPEMASK in (sdk.SS_ICON, sdk.SS_BITMAP)
        literal = kind == "static" and style & sdk.SS_NOPREFIX
        child.type, child.name = "Text", "" if picture else _text(handle) if literal else _caption(handle)
        child.name = re.sub("</?a\\b[^>]*>", "", child.name, flags=re.I) if kind == "syslink" else child.name
    elif kind == "combobox":
        child.type, child.value = "ComboBox", _text(handle)
        states.add("expanded" if send(handle, sdk.CB_GETDROPPEDSTATE) else "collapsed")
    elif kind in ("msctls_trackbar32", "msctls_progress32"):
        slides = "trackbar" in kind
        child.type = "Slider" if slides else "ProgressBar"
        child.value = str(send(handle, sdk.WM_USER if slides else sdk.PBM_GETPOS))  # TBM_GETPOS is WM_USER.
    elif kind in _LISTS:
        child.type = _LISTS[kind][0]
        if beyond is not None:
            _LISTS[kind][1](handle).fill(child, beyond)
    elif kind != "#32770":
        return msaa.client_of(handle) or child
    return child
