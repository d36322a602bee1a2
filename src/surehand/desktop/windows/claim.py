"""A run's hold on a desktop: a named mutex, which Windows removes when its process dies, and the watch for a stop."""

import ctypes
import math
import threading
import time
from collections.abc import Callable
from ctypes.wintypes import POINT

from surehand.desktop.claiming import CORNER, PAUSE, SHIFTS, WATCH_SECONDS, in_corner, taken
from surehand.desktop.windows import screen, sdk
from surehand.desktop.windows.win32 import api

_REST_SECONDS = 0.15
"""How long the pointer must stay in the corner. Wine reports it there for a moment when a program starts."""


def _is_cornered() -> bool:
    return bool(api.GetCursorPos(ctypes.byref(at := POINT()))) and in_corner(at.x, at.y)


def heed_corner() -> None:
    """Before the pointer is moved: if the person has put it in the corner, give the watch its time to see that."""
    if _is_cornered():
        time.sleep(2 * _REST_SECONDS)


class Claim:
    """Its existence is the lock, since a mutex's owner could take it twice."""

    def __init__(self, stop: Callable[[str], None], with_corner: bool) -> None:
        desktop = screen.desktop_name(api.GetThreadDesktop(api.GetCurrentThreadId()))
        self._mutex = api.CreateMutexW(None, False, f"Local\\surehand-run-{desktop}")
        # That of an administrator's run cannot even be opened.
        if not self._mutex or ctypes.get_last_error() == sdk.ERROR_ALREADY_EXISTS:
            api.CloseHandle(self._mutex)
            raise taken(None)
        api.GetAsyncKeyState(sdk.VK_PAUSE)  # This forgets an earlier press.
        self._released = threading.Event()
        self._watch = threading.Thread(
            target=self._watch_for, args=(stop, with_corner, _is_cornered()), name="surehand-stop", daemon=True
        )
        self._watch.start()

    def _watch_for(self, stop: Callable[[str], None], with_corner: bool, cornered: bool) -> None:
        last_outside = math.inf if cornered else time.monotonic()
        while not self._released.wait(WATCH_SECONDS):
            if not _is_cornered():
                last_outside = time.monotonic()
            elif with_corner and time.monotonic() > last_outside + _REST_SECONDS:
                stop(CORNER)
            if api.GetAsyncKeyState(sdk.VK_PAUSE):  # Pause is up again at once, and only the lowest bit tells of it.
                stop(PAUSE)
            if api.GetAsyncKeyState(sdk.VK_LSHIFT) < 0 and api.GetAsyncKeyState(sdk.VK_RSHIFT) < 0:
                stop(SHIFTS)

    def release(self) -> None:
        self._released.set()
        self._watch.join()
        api.CloseHandle(self._mutex)
