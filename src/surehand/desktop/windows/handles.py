"""What Windows itself knows about a window or child window, and messages to one with a time-out."""

import ctypes
from ctypes import byref, c_int, c_ssize_t, c_uint
from ctypes.wintypes import POINT, RECT
from typing import Any

from surehand.desktop.windows import sdk
from surehand.desktop.windows.win32 import GUITHREADINFO, WNDENUMPROC, api, box_of, text_from
from surehand.errors import NotReady
from surehand.screen import Box

ANSWER_SECONDS = 2.0


class Silent(NotReady):
    def __init__(self, handle: int) -> None:
        super().__init__(f'The window "{title_of(root_of(handle))}" is not responding.')


def listed(parent: int | None = None) -> list[int]:
    """The visible top-level windows, the topmost first; or all the visible windows inside one."""
    found: list[int] = []

    @WNDENUMPROC  # type: ignore[untyped-decorator]
    def note(handle: int, _: int) -> bool:
        found.append(handle)
        return True

    if parent:
        api.EnumChildWindows(parent, note, 0)
    else:
        api.EnumWindows(note, 0)
    return [handle for handle in found if api.IsWindowVisible(handle)]


def title_of(handle: int) -> str:
    return text_from(api.InternalGetWindowText, handle)


def class_of(handle: int) -> str:
    return text_from(api.GetClassNameW, handle)


def style_of(handle: int) -> int:
    return int(api.GetWindowLongW(handle, sdk.GWL_STYLE)) & 0xFFFFFFFF


def root_of(handle: int) -> int:
    return int(api.GetAncestor(handle, sdk.GA_ROOT))


def thread_of(handle: int) -> int:
    return int(api.GetWindowThreadProcessId(handle, None))


def process_of(handle: int) -> int:
    api.GetWindowThreadProcessId(handle, byref(process := c_uint()))
    return process.value


def input_state(handle: int) -> GUITHREADINFO:
    """The focus and the menu mode of a window's thread."""
    state = GUITHREADINFO(ctypes.sizeof(GUITHREADINFO))
    if thread := thread_of(handle):
        api.GetGUIThreadInfo(thread, byref(state))
    return state


def box_of_window(handle: int) -> Box:
    api.GetWindowRect(handle, byref(rectangle := RECT()))
    return box_of(rectangle)


def frame_of(handle: int) -> Box:
    """A top-level window as it is seen, without its invisible border."""
    rectangle = RECT()
    failed = api.DwmGetWindowAttribute(handle, sdk.DWMWA_EXTENDED_FRAME_BOUNDS, byref(rectangle), 16)
    return box_of_window(handle) if failed or box_of(rectangle).empty else box_of(rectangle)


def is_cloaked(handle: int) -> bool:
    """On another virtual desktop, or a Store application that is suspended."""
    cloaked = c_int()
    return not api.DwmGetWindowAttribute(handle, sdk.DWMWA_CLOAKED, byref(cloaked), 4) and bool(cloaked.value)


def client_of(handle: int) -> Box:
    api.GetClientRect(handle, byref(rectangle := RECT()))
    api.ClientToScreen(handle, byref(origin := POINT()))
    return Box(origin.x, origin.y, rectangle.right, rectangle.bottom)


def stretch_of(handle: int) -> float:
    """How much Windows enlarges a window that does not scale itself, and so speaks in smaller pixels."""
    true = client_of(handle).width
    ours = api.SetThreadDpiAwarenessContext(api.GetWindowDpiAwarenessContext(handle))
    own = client_of(handle).width
    api.SetThreadDpiAwarenessContext(ours)
    return true / own if own else 1


def send(handle: int, message: int, first: Any = 0, second: Any = 0, seconds: float = ANSWER_SECONDS) -> int:
    answer = c_ssize_t()
    if api.SendMessageTimeoutW(
        handle, message, first, second, sdk.SMTO_ABORTIFHUNG, int(seconds * 1000), byref(answer)
    ):
        return answer.value
    if not api.IsWindow(handle):
        raise NotReady("The window has closed.")
    raise Silent(handle)


def is_under(handle: int, x: int, y: int) -> bool:
    """Whether a click here reaches a child window, also through a group's frame or a tab's page that lies over it."""
    top = api.WindowFromPoint(POINT(x, y))
    if top == handle or api.IsChild(handle, top):
        return True
    return thread_of(top) == thread_of(handle) and send(top, sdk.WM_NCHITTEST, 0, packed(x, y)) == sdk.HTTRANSPARENT


def packed(x: int, y: int) -> int:
    return x & 0xFFFF | (y & 0xFFFF) << 16


def post(handle: int, message: int, first: int = 0, second: int = 0) -> None:
    if not api.PostMessageW(handle, message, first, second):
        raise NotReady(f'The window "{title_of(root_of(handle))}" takes no messages.')
