"""Puts the keyboard and mouse back as they were: when input ends, and from a process of its own after `kill -9`.

As a script it reads a line for each change in what is owed, and pays the last once standard input closes.
It imports nothing of the package.
"""

import json
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext import xtest

_DROP_SECONDS = 0.05
"""The source of a drag must have seen where the pointer is before the button comes up."""


def strike(display: Any, codes: list[int]) -> None:
    """Presses and releases leave in one write, so that no end of this process can leave a key down."""
    for code in codes:
        xtest.fake_input(display, X.KeyPress, code)
    for code in reversed(codes):
        xtest.fake_input(display, X.KeyRelease, code)
    display.flush()


def keyboard_is_grabbed(unmapped: Any) -> bool:
    """A grab on a window that is not shown always fails, so no application notices the question."""
    return bool(unmapped.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == X.AlreadyGrabbed)


def _pay(display: Any, owed: Mapping[str, list[int]]) -> None:
    root = display.screen().root
    for code in owed.get("borrowed", ()):
        display.change_keyboard_mapping(code, [(X.NoSymbol,)])
    if "caps_lock" in owed and not root.query_pointer().mask & X.LockMask:
        strike(display, owed["caps_lock"])
    if "dragged_from" in owed:
        unmapped = root.create_window(-1, -1, 1, 1, 0, 0, X.InputOnly)
        if keyboard_is_grabbed(unmapped):  # By the drag, which Escape ends. Otherwise it would close a dialog.
            strike(display, [display.keysym_to_keycode(XK.XK_Escape)])
        unmapped.destroy()
        x, y = owed["dragged_from"]
        for step in (1, 0):  # Where it came from, a drop changes nothing.
            xtest.fake_input(display, X.MotionNotify, x=x + step, y=y)
            display.sync()
            time.sleep(_DROP_SECONDS)
        xtest.fake_input(display, X.ButtonRelease, 1)
    display.sync()


class Restorer:
    def __init__(self, display: Any, environment: Mapping[str, str]) -> None:
        self._display, self._environment = display, environment
        self._owed: dict[str, list[int]] = {}
        self._process: subprocess.Popen[bytes] | None = None

    @contextmanager
    def owing(self, **debts: list[int]) -> Iterator[Callable[[], None]]:
        """Around a change: `borrowed` key codes, the `caps_lock` key's code, or the point that is `dragged_from`.

        It gives a function to call if nothing is left to put back.
        """
        before = self._owed
        self._note(before | debts)
        try:
            yield debts.clear
        finally:
            _pay(self._display, debts)
            self._note(before)

    def _note(self, owed: dict[str, list[int]]) -> None:
        self._owed = owed
        with suppress(OSError):  # Without the process, only a kill goes unprovided for.
            self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", __file__],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=self._environment,
                start_new_session=True,
            )
            assert self._process.stdin
            self._process.stdin.write(f"{json.dumps(owed)}\n".encode())

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()


if __name__ == "__main__":
    for last in deque(sys.stdin, maxlen=1):
        _pay(Display(), json.loads(last))
