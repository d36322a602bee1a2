"""Waits for a change: on window events and UI Automation's, and by polling an application that sends neither."""

import ctypes
import threading
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from ctypes import POINTER, byref, c_int, c_void_p
from ctypes.wintypes import MSG
from typing import Any

from surehand.desktop.windows import handles, pictures, screen, sdk
from surehand.desktop.windows.caller import prepare_thread
from surehand.desktop.windows.com import ARGUMENTS, Com, ComError, guid
from surehand.desktop.windows.interfaces import INTERFACES
from surehand.desktop.windows.win32 import WINEVENTPROC, api
from surehand.screen import Window

_QUIET, _PATIENCE, _POLL = 0.04, 0.3, 0.03
"""A change has come to rest after so long with no event, or so long in all; and the time between polls."""
_WINDOW_EVENTS = (
    (sdk.EVENT_SYSTEM_FOREGROUND, sdk.EVENT_SYSTEM_MENUPOPUPEND),
    (sdk.EVENT_SYSTEM_MINIMIZESTART, sdk.EVENT_SYSTEM_MINIMIZEEND),
    (sdk.EVENT_OBJECT_DESTROY, sdk.EVENT_OBJECT_VALUECHANGE),
)
_WATCHED = (
    sdk.UIA_NamePropertyId,
    sdk.UIA_IsEnabledPropertyId,
    sdk.UIA_ValueValuePropertyId,
    sdk.UIA_ToggleToggleStatePropertyId,
    sdk.UIA_SelectionItemIsSelectedPropertyId,
    sdk.UIA_ExpandCollapseExpandCollapseStatePropertyId,
)
_AUTOMATION_EVENTS = (sdk.UIA_MenuOpenedEventId, sdk.UIA_MenuClosedEventId, sdk.UIA_Text_TextChangedEventId)
_handlers: list["Handler"] = []
"""Kept for good: an event may still be on its way after its handler was removed."""


class Handler:
    """A COM object with one method, which ignores its arguments."""

    def __init__(self, interface: str, heard: Callable[[], None]) -> None:
        def query(this: int, wanted: int, answer: Any) -> int:
            known = ctypes.string_at(wanted, 16) in (guid("IUnknown"), guid(interface))
            answer[0] = this if known else None
            return 0 if known else sdk.E_NOINTERFACE

        def handle(*_: object) -> int:
            heard()
            return 0

        # A VARIANT comes by its address.
        arguments = [c_void_p if k == "v" else ARGUMENTS[k] for k in INTERFACES[interface][1].split(":")[2]]
        counting = ctypes.WINFUNCTYPE(c_int, c_void_p)(lambda _: 1)
        self._methods = (
            ctypes.WINFUNCTYPE(c_int, c_void_p, c_void_p, POINTER(c_void_p))(query),
            counting,
            counting,
            ctypes.WINFUNCTYPE(c_int, c_void_p, *arguments)(handle),
        )
        self._table = (c_void_p * 4)(*(ctypes.cast(method, c_void_p) for method in self._methods))
        self._object = c_void_p(ctypes.addressof(self._table))
        self._as_parameter_ = c_void_p(ctypes.addressof(self._object))
        _handlers.append(self)


class Changes:
    def __init__(self, desktop: int | None, polls_pixels: bool) -> None:
        self._polls_pixels = polls_pixels
        self._members: Sequence[Window] = ()
        self._processes: set[int] = set()
        self._speaking: set[int] = set()
        """The processes that have told of a change inside a window, and need no polling."""
        self._heard, self._heard_at, self._seen = threading.Event(), 0.0, 0
        self._subscribed = 0
        self._handlers = [
            Handler(f"IUIAutomation{kind}EventHandler", self._from_automation)
            for kind in ("", "PropertyChanged", "StructureChanged")
        ]
        listening = threading.Event()
        self._thread = threading.Thread(target=self._listen, args=(desktop, listening), daemon=True)
        self._thread.start()
        listening.wait()

    def _note(self) -> None:
        self._heard_at = time.monotonic()
        self._heard.set()

    def _from_automation(self) -> None:
        self._speaking |= self._processes
        self._note()

    def _from_window(self, _hook: int, event: int, window: int, part: int, *_: int) -> None:
        if part in (sdk.OBJID_CURSOR, sdk.OBJID_CARET):
            return
        process = handles.process_of(window)
        if process in self._processes and event == sdk.EVENT_OBJECT_VALUECHANGE:
            self._speaking.add(process)
        if process in self._processes or (part == sdk.OBJID_WINDOW and handles.root_of(window) == window):
            self._note()

    def _listen(self, desktop: int | None, listening: threading.Event) -> None:
        prepare_thread(desktop)
        message, callback = MSG(), WINEVENTPROC(self._from_window)
        api.PeekMessageW(byref(message), None, 0, 0, 0)  # This gives the thread its queue.
        hooks = [
            api.SetWinEventHook(*events, None, callback, 0, 0, sdk.WINEVENT_OUTOFCONTEXT) for events in _WINDOW_EVENTS
        ]
        listening.set()
        while api.GetMessageW(byref(message), None, 0, 0) > 0:
            api.DispatchMessageW(byref(message))
        for hook in hooks:
            api.UnhookWinEvent(hook)

    def subscribe(self, client: Com, window: int) -> None:
        """Hear UI Automation's events from this window alone, or from none for 0. It calls into the application."""
        if window == self._subscribed:
            return
        self._subscribed = window
        events, properties, structure = self._handlers
        with suppress(ComError):  # Polling stands in.
            client.RemoveAllEventHandlers()
            if window:
                where = (client.ElementFromHandle(window), sdk.TreeScope_Subtree, None)
                client.AddStructureChangedEventHandler(*where, structure)
                watched = (c_int * len(_WATCHED))(*_WATCHED)
                client.AddPropertyChangedEventHandlerNativeArray(*where, properties, watched, len(watched))
                for event in _AUTOMATION_EVENTS:
                    client.AddAutomationEventHandler(event, *where, events)

    def begin(self, members: Sequence[Window]) -> None:
        """Just before a look. What changes from now on ends the next wait."""
        self._members, self._processes = members, {window.process for window in members}
        self._heard.clear()
        self._seen = self._signature()

    def _signature(self) -> int:
        shown = repr([(handle, handles.title_of(handle)) for handle in handles.listed()]).encode()
        silent = [
            window.box.clip(screen.whole_screen()) for window in self._members if window.process not in self._speaking
        ]
        pixels = [pictures.of_screen(box).pixels for box in silent[-1:] if self._polls_pixels and not box.empty]
        return zlib.crc32(b"".join((shown, *pixels)))

    def _poll(self, seconds: float) -> None:
        if seconds > 0:
            time.sleep(seconds) if self._heard.is_set() else self._heard.wait(seconds)
        if (now := self._signature()) != self._seen:
            self._seen = now
            self._note()

    def wait(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not self._heard.is_set():
            self._poll(min(_POLL, deadline - time.monotonic()))
            if time.monotonic() >= deadline and not self._heard.is_set():
                return False
        deadline = time.monotonic() + _PATIENCE
        while (rest := min(self._heard_at + _QUIET, deadline) - time.monotonic()) > 0:
            self._poll(rest)
        return True

    def close(self) -> None:
        api.PostThreadMessageW(self._thread.native_id, sdk.WM_QUIT, 0, 0)
        self._thread.join(handles.ANSWER_SECONDS)
