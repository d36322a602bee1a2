"""A run's hold on a display: a selection, which the server frees when its owner dies, and the watch for a stop."""

import os
import select
import struct
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from Xlib import X, Xatom, error
from Xlib.ext import ge, xinput
from Xlib.XK import XK_Pause, XK_Shift_L, XK_Shift_R

from surehand.desktop.claiming import CORNER, PAUSE, SHIFTS, WATCH_SECONDS, in_corner, taken
from surehand.desktop.linux.x11 import Screen, connect_display, hang_up, server_held

_RAW_KEY = struct.Struct("=6xIH")
"""The key's code, and the keyboard that it is on."""
SILENT_SECONDS = 10
"""A display that has not answered for so long is given up."""


class Claim:
    """It has a connection of its own, which belongs to the watching thread while the desktop is claimed."""

    def __init__(self, environment: Mapping[str, str], screen: Screen) -> None:
        self._screen = screen
        self._display = display = connect_display(environment)
        self._root, self._selection = display.screen().root, display.get_atom("_SUREHAND_RUN")
        self._window = self._root.create_window(-1, -1, 1, 1, 0, 0, X.InputOnly)
        self._window.change_property(display.get_atom("_NET_WM_PID"), Xatom.CARDINAL, 32, [os.getpid()])
        if extension := display.query_extension(xinput.extname):
            # From version 2.1, raw keys come whoever has the focus or a grab.
            xinput.XIQueryVersion(
                display=display.display, opcode=extension.major_opcode, major_version=2, minor_version=2
            )
        self._watch: threading.Thread | None = None
        self._woken, self._wake = os.pipe()
        self._stop: Callable[[str], None] | None = None
        self._cornered = self._heard = False

    def is_anothers(self) -> bool:
        return not self._watch and bool(self._display.get_selection_owner(self._selection))

    def take(self, stop: Callable[[str], None]) -> None:
        if self._watch:
            raise taken(os.getpid())
        with server_held(self._display):
            if owner := self._display.get_selection_owner(self._selection):
                process = owner.get_full_property(self._display.get_atom("_NET_WM_PID"), Xatom.CARDINAL)
                raise taken(process and process.value[0])
            self._window.set_selection_owner(self._selection, X.CurrentTime)
        while self._display.pending_events():  # Keys from the end of the last run.
            self._display.next_event()
        self._listen(xinput.RawKeyPressMask | xinput.RawKeyReleaseMask)
        self._stop, self._cornered, self._released = stop, self._is_cornered(self._root), threading.Event()
        self._watch = threading.Thread(target=self._watch_for, args=(stop,), name="surehand-stop", daemon=True)
        self._watch.start()
        threading.Thread(target=self._mind_silence, args=(self._released,), name="surehand-pulse", daemon=True).start()

    def heed_corner(self) -> None:
        """Before the pointer is moved, which could take it out of the corner before the watch has seen it there."""
        if self._stop and not self._cornered and self._is_cornered(self._screen.root):
            self._stop(CORNER)

    def _mind_silence(self, released: threading.Event) -> None:
        missed = 0
        while not released.wait(1):
            missed, self._heard = 0 if self._heard else missed + 1, False
            if missed >= SILENT_SECONDS:
                hang_up(self._screen.display)
                hang_up(self._display)

    def _listen(self, mask: int) -> None:
        if self._display.has_extension(xinput.extname):
            self._root.xinput_select_events([(xinput.AllMasterDevices, [mask])])

    def _is_cornered(self, root: Any) -> bool:
        pointer = root.query_pointer()
        return in_corner(pointer.root_x, pointer.root_y)

    def _watch_for(self, stop: Callable[[str], None]) -> None:
        held: set[tuple[int, int]] = set()
        with suppress(error.ConnectionClosedError, OSError):
            while self._woken not in select.select([self._display, self._woken], [], [], WATCH_SECONDS)[0]:
                cornered = self._is_cornered(self._root)
                if cornered and not self._cornered:
                    stop(CORNER)
                self._cornered, self._heard = cornered, True
                while self._display.pending_events():
                    if (event := self._display.next_event()).type != ge.GenericEventCode:
                        continue
                    code, keyboard = _RAW_KEY.unpack_from(event.data)
                    key = self._display.keycode_to_keysym(code, 0)
                    (held.add if event.evtype == xinput.RawKeyPress else held.discard)((key, keyboard))
                    if (XK_Pause, keyboard) in held:
                        stop(PAUSE)
                    elif {(XK_Shift_L, keyboard), (XK_Shift_R, keyboard)} <= held:
                        stop(SHIFTS)

    def release(self) -> None:
        if not self._watch:
            return
        os.write(self._wake, b".")
        self._watch.join()
        os.read(self._woken, 1)
        self._watch = self._stop = None
        with suppress(error.ConnectionClosedError, OSError):
            self._listen(0)
            self._display.create_resource_object("window", X.NONE).set_selection_owner(self._selection, X.CurrentTime)
            self._display.sync()
        self._released.set()

    def close(self) -> None:
        self.release()
        os.close(self._woken)
        os.close(self._wake)
        with suppress(error.ConnectionClosedError, OSError):
            self._display.close()
