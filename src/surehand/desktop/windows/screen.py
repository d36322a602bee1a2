"""The top-level windows: listing them, telling whether one can take input, and bringing it to the front."""

import ctypes
import time
from contextlib import suppress
from ctypes.wintypes import POINT
from dataclasses import replace
from pathlib import PureWindowsPath

from surehand.desktop.windows import handles, processes, sdk
from surehand.desktop.windows.win32 import INPUT, api
from surehand.errors import NotReady, SurehandError
from surehand.screen import Box, Window

_SHELL = {
    *("Shell_TrayWnd", "Shell_SecondaryTrayWnd", "Progman", "WorkerW", "Ghost", "SysShadow", "tooltips_class32"),
    *("MsoSplash", "MSO_BORDEREFFECT_WINDOW_CLASS"),  # Office's splash screen and its windows' shadows.
}
_CONSOLES = {"ConsoleWindowClass", "WineConsoleClass"}
_MENUS = {"#32768", "ComboLBox"}
_DIALOG = "#32770"
_FRONT_SECONDS = 2
LOCKED = (
    "The session is locked, disconnected or showing a security prompt, and Windows takes no input from programs. "
    "Unlock it, or use --private."
)


def whole_screen() -> Box:
    """All monitors. Those left of the main one, or above it, have negative coordinates."""
    parts = (sdk.SM_XVIRTUALSCREEN, sdk.SM_YVIRTUALSCREEN, sdk.SM_CXVIRTUALSCREEN, sdk.SM_CYVIRTUALSCREEN)
    return Box(*map(api.GetSystemMetrics, parts))


def desktop_name(desktop: int) -> str:
    name = ctypes.create_unicode_buffer(256)
    api.GetUserObjectInformationW(desktop, sdk.UOI_NAME, name, ctypes.sizeof(name), None)
    return name.value


def is_locked() -> bool:
    if not api.GetCursorPos(ctypes.byref(POINT())):  # A remote session that nobody is connected to has no pointer.
        return True
    if not (taking_input := api.OpenInputDesktop(0, False, sdk.DESKTOP_READOBJECTS)):
        return True
    name = desktop_name(taking_input)
    api.CloseDesktop(taking_input)
    # The picture in front of the password prompt is an application on the user's own desktop.
    curtain = processes.program_of(handles.process_of(foreground())).lower().endswith("\\lockapp.exe")
    own = api.GetThreadDesktop(api.GetCurrentThreadId())
    if not name:  # After its first start, Wine sends input to a desktop that has ended.
        return not api.SwitchDesktop(own)
    return curtain or name != desktop_name(own)


def foreground() -> int:
    return handles.root_of(api.GetForegroundWindow())


def check_reachable(window: Window) -> None:
    """Windows drops input for an elevated window without a word, and keeps that for a hung one until it wakes."""
    if processes.outranks_us(window.process) and api.IsWindow(window.id):
        raise SurehandError(
            f'The window "{window.title}" runs as an administrator, and Windows lets no ordinary program read or drive '
            "it. Start it normally, or run Surehand as an administrator too."
        )
    handles.send(window.id, sdk.WM_NULL)


def _is_popup(handle: int) -> bool:
    style, extended = handles.style_of(handle), api.GetWindowLongW(handle, sdk.GWL_EXSTYLE)
    slight = extended & (sdk.WS_EX_TOOLWINDOW | sdk.WS_EX_NOACTIVATE) or not handles.title_of(handle)
    bare = style & sdk.WS_CAPTION != sdk.WS_CAPTION and bool(slight)
    kind = handles.class_of(handle)
    return kind in _MENUS or (bare and kind != _DIALOG and handle != foreground())


def is_shell(handle: int) -> bool:
    """The taskbar, the desktop and the like."""
    return handles.class_of(handle) in _SHELL


def _surfaces() -> list[int]:
    return [
        handle
        for handle in reversed(handles.listed())
        if not is_shell(handle) and min(handles.box_of_window(handle)[2:]) > 1 and not handles.is_cloaked(handle)
    ]


def _process_behind(handle: int) -> int:
    """A Store application's frame belongs to a host that all of them share."""
    frame = handles.process_of(handle)
    inner = map(
        handles.process_of, handles.listed(handle) if handles.class_of(handle) == "ApplicationFrameWindow" else ()
    )
    return next((process for process in inner if process != frame), frame)


class Screen:
    def __init__(self) -> None:
        self._lineage = processes.our_lineage()
        # Windows Terminal owns the hidden console window of each of its tabs.
        self._terminal = api.GetAncestor(api.GetConsoleWindow(), sdk.GA_ROOTOWNER)

    def windows(self) -> tuple[Window, ...]:
        shown, front = [handle for handle in _surfaces() if not _is_popup(handle)], foreground()
        windows = [self._window(handle, shown) for handle in shown]
        return tuple(replace(w, active=w.id == front and not api.IsIconic(w.id)) for w in windows)

    def _window(self, handle: int, shown: list[int]) -> Window:
        process, kind, owner = _process_behind(handle), handles.class_of(handle), api.GetWindow(handle, sdk.GW_OWNER)
        if owner not in shown:  # A message box may have no owner, or a hidden one, and block its thread's windows.
            blocked = [
                h for h in shown if not api.IsWindowEnabled(h) and handles.thread_of(h) == handles.thread_of(handle)
            ]
            owner = blocked[-1] if blocked and api.IsWindowEnabled(handle) else None
        return Window(
            handle,
            handles.title_of(handle),
            "console" if kind in _CONSOLES else PureWindowsPath(processes.program_of(process)).stem,
            handles.frame_of(handle),
            process,
            owner,
            dialog=owner is not None or kind == _DIALOG,
            modal=owner is not None and not api.IsWindowEnabled(owner),
            ours=process in self._lineage or handle == self._terminal,
        )


def popups_of(members: list[Window]) -> list[int]:
    """The menus and drop-downs of these windows, the topmost last."""
    ids, threads = {window.id for window in members}, {handles.thread_of(window.id) for window in members}
    found = []
    for handle in filter(_is_popup, _surfaces()):
        owner = api.GetWindow(handle, sdk.GW_OWNER)
        if owner in ids or handles.thread_of(handle) in threads:
            found.append(handle)
            ids.add(handle)
    return found


def in_menu_mode(window: int) -> bool:
    return bool(handles.input_state(window).flags & sdk.GUI_INMENUMODE)


def restore(window: int, command: int) -> None:
    if api.IsIconic(window):
        api.ShowWindowAsync(window, command)
        deadline = time.monotonic() + _FRONT_SECONDS
        while api.IsIconic(window) and time.monotonic() < deadline:
            time.sleep(0.01)


def bring_to_front(window: Window) -> None:
    restore(window.id, sdk.SW_RESTORE)
    began = time.monotonic()
    while True:
        if not api.SetForegroundWindow(window.id):
            # Windows lets the program that sent the last input change the foreground. This moves nothing.
            api.SendInput(1, ctypes.byref(INPUT(sdk.INPUT_MOUSE)), ctypes.sizeof(INPUT))
            if not api.SetForegroundWindow(window.id):
                api.SwitchToThisWindow(window.id, True)
        # The focus alone does not always raise it.
        api.SetWindowPos(window.id, 0, 0, 0, 0, 0, sdk.SWP_NOMOVE | sdk.SWP_NOSIZE | sdk.SWP_ASYNCWINDOWPOS)
        with suppress(NotReady):
            handles.send(window.id, sdk.WM_NULL)  # It has taken in its activation once it answers.
        if foreground() == window.id and not api.IsIconic(window.id):
            return
        if time.monotonic() > began + _FRONT_SECONDS:
            raise NotReady(f'The window "{window.title}" does not come to the front.')
        time.sleep(0.05)
