"""The order of the top-level windows and the focus, kept up from the server's events.

Asking the server after a click would be too late: by then the menu that was clicked has gone.
"""

import struct
from contextlib import suppress
from typing import Any

from Xlib import X

from surehand.desktop.linux.x11 import VANISHED, root_property
from surehand.screen import Box

_WINDOWS = struct.Struct("=4xIII")
"""The window that an event is reported on, the one that it is about, and a sibling or parent."""
_CREATED, _CONFIGURED = struct.Struct("=12xhhHH"), struct.Struct("=16xhhHH")


class Stacking:
    def __init__(self, display: Any, ignored: int) -> None:
        root = display.screen().root
        self._root, self._ignored, self._own_bits = root.id, ignored, display.display.info.resource_id_mask
        self._boxes: dict[int, Box] = {}
        """The topmost last."""
        self._shown: set[int] = set()
        for child in root.query_tree().children:
            with suppress(*VANISHED):
                geometry = child.get_geometry()
                self._boxes[child.id] = Box(geometry.x, geometry.y, geometry.width, geometry.height)
                if child.get_attributes().map_state == X.IsViewable:
                    self._shown.add(child.id)
        self._focused: list[int] = list(root_property(display, "_NET_ACTIVE_WINDOW"))
        """The window with the focus and those around it, outermost first."""
        self._display, self._framed = display, set(root_property(display, "_NET_CLIENT_LIST"))
        for window in self._framed:
            self._mind_focus(window)
        self.asking = 0
        """The program that last asked for the keyboard. The event of a grab does not say whose it is."""
        self._grabber: int | None = None

    def _mind_focus(self, window: int) -> None:
        self._display.create_resource_object("window", window).change_attributes(event_mask=X.FocusChangeMask)
        self._display.flush()

    def _follow_focus(self, window: int, gained: bool, detail: int, mode: int) -> None:
        if mode == X.NotifyUngrab:
            self._grabber, self.asking = None, 0
        elif mode == X.NotifyGrab:
            self._grabber = self.asking if self._grabber is None else self._grabber
        elif detail < X.NotifyPointer:
            self._grabber = self._grabber if mode == X.NotifyWhileGrabbed else None
            if gained and window not in self._focused:
                self._focused.append(window)
            elif not gained and detail != X.NotifyInferior:
                self._focused = [each for each in self._focused if each != window]

    def follow(self, event: bytes) -> None:
        kind, (reported, window, other) = event[0], _WINDOWS.unpack_from(event)
        if kind in (X.FocusIn, X.FocusOut):
            self._follow_focus(reported, kind == X.FocusIn, event[1], event[8])
        elif reported != self._root:
            return
        elif kind == X.CreateNotify:
            self._boxes[window] = Box(*_CREATED.unpack_from(event))
            self._mind_focus(window)
        elif kind == X.MapNotify:
            self._shown.add(window)
        elif kind == X.UnmapNotify:
            self._shown.discard(window)
        elif kind == X.DestroyNotify:
            self._boxes.pop(window, None)
            self._framed.discard(window)
            self._focused = [each for each in self._focused if each != window]
        elif kind == X.ReparentNotify and other != self._root:
            self._boxes.pop(window, None)
            self._framed.add(window)
        elif kind == X.ConfigureNotify:
            order = [pair for pair in self._boxes.items() if pair[0] != window]
            above = next((index + 1 for index, pair in enumerate(order) if pair[0] == other), other and len(order))
            order.insert(above, (window, Box(*_CONFIGURED.unpack_from(event))))
            self._boxes = dict(order)

    def top_at(self, x: int, y: int) -> tuple[int, Box]:
        there = (pair for pair in reversed(self._boxes.items()) if pair[0] in self._shown and pair[1].holds(x, y))
        return next((pair for pair in there if pair[0] != self._ignored), (0, Box(0, 0, 0, 0)))

    def receiver(self) -> int:
        """The window that a key goes to. 0 while another program holds the keyboard, as a lock screen does."""
        window = next((each for tops in (self._framed, self._boxes) for each in self._focused if each in tops), 0)
        return window if self._grabber is None or self._grabber == window & ~self._own_bits else 0
