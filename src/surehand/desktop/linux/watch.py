"""Watches a person's input through the RECORD extension, which gives it in order with all else that the server does."""

import math
import queue
import struct
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from typing import Any, get_args

from Xlib import XK, X, error
from Xlib.ext import record, shape, xinput, xtest

from surehand.desktop.linux.layout import Layout, held_in
from surehand.desktop.linux.stacking import Stacking
from surehand.desktop.linux.x11 import connect_display, hang_up
from surehand.desktop.watching import BADGE, Button, ButtonName, Key, Watch
from surehand.errors import UsageError

_INPUT = struct.Struct("=BB2xI12xhh4xH")
"""A core event's kind, key or button, time, point and state."""
_GRAB_KEYBOARD, _CHANGE_KEYBOARD_MAPPING = 31, 100
_FAKE_INPUT, _XI_GRAB_DEVICE, _XKB_SET_MAP, _XKB_LOAD_KEYBOARD = 2, 51, 9, 23
_BUTTONS: dict[int, ButtonName] = dict(enumerate(get_args(ButtonName), 1))
_SECONDS = 5


def _range(**wanted: tuple[int, ...]) -> dict[str, Any]:
    pairs = dict.fromkeys(("core_requests", "core_replies", "delivered_events", "device_events", "errors"), (0, 0))
    extensions = dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0))
    return {**pairs, **extensions, "client_started": False, "client_died": False, **wanted}


def _show_badge(display: Any) -> int:
    """Its words are its background, which the server redraws by itself. With no input shape, clicks pass through."""
    screen, font = display.screen(), display.open_font("fixed")
    width, height = font.query_text_extents(BADGE.encode()).overall_width + 16, 18
    red = screen.default_colormap.alloc_color(0xC000, 0x1000, 0x1000).pixel
    face = screen.root.create_pixmap(width, height, screen.root_depth)
    face.fill_rectangle(face.create_gc(foreground=red), 0, 0, width, height)
    face.draw_text(face.create_gc(foreground=screen.white_pixel, font=font), 8, 13, BADGE.encode())
    place = ((screen.width_in_pixels - width) // 2, 0, width, height)
    badge = screen.root.create_window(*place, 0, screen.root_depth, background_pixmap=face, override_redirect=True)
    badge.shape_rectangles(shape.SO.Set, shape.SK.Input, X.Unsorted, 0, 0, [])
    badge.map()
    return int(badge.id)


class RecordWatch(Watch):
    def __init__(self, environment: Mapping[str, str], own: int) -> None:
        """`own` is the connection through which Surehand presses keys itself, which are left out."""
        super().__init__()
        self._own, self._closing = own, False
        self._own_keys: list[int] = []
        self.clicks: queue.SimpleQueue[tuple[int, int]] = queue.SimpleQueue()
        self._lag = math.inf
        """What to add to the server's clock: the least that any event has taken to arrive."""
        self._listening = threading.Event()
        with ExitStack() as stack:
            self._display, self._stream = (self._connect(environment, stack) for _ in range(2))
            display = self._display
            if not display.has_extension(record.extname):
                raise UsageError(f"The display {environment['DISPLAY']} lacks the RECORD extension. Turn it on.")
            self._layout = Layout(environment)
            stack.callback(self._layout.close)
            names = (xinput.extname, xtest.extname, "XKEYBOARD")
            self._xinput, self._xtest, xkb = (display.query_extension(name).major_opcode for name in names)
            # Only events that somebody has asked for are recorded.
            display.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)
            self._badge = _show_badge(display)
            extended = [(xkb, _XKB_SET_MAP), (xkb, _XKB_LOAD_KEYBOARD)]
            extended += [(self._xtest, _FAKE_INPUT), (self._xinput, _XI_GRAB_DEVICE)]
            ranges = [
                _range(device_events=(X.KeyPress, X.MotionNotify)),
                *(_range(core_requests=(code, code)) for code in (_GRAB_KEYBOARD, _CHANGE_KEYBOARD_MAPPING)),
                *(_range(ext_requests=(major, major, minor, minor)) for major, minor in extended),
                _range(delivered_events=(X.FocusIn, X.FocusOut)),
                _range(delivered_events=(X.CreateNotify, X.ConfigureNotify)),
            ]
            self._context = display.record_create_context(0, [record.AllClients], ranges)
            display.sync()
            self._thread = threading.Thread(target=self._listen, name="surehand-watch", daemon=True)
            self._thread.start()
            stack.callback(self._stop_listening, self._connect(environment, stack))
            if not self._listening.wait(_SECONDS):
                raise UsageError(f"The display {environment['DISPLAY']} does not let its input be recorded.")
            self._cleanup = stack.pop_all()

    @staticmethod
    def _connect(environment: Mapping[str, str], stack: ExitStack) -> Any:
        def disconnect() -> None:
            with suppress(error.ConnectionClosedError, OSError):
                display.close()

        display = connect_display(environment)
        stack.callback(disconnect)
        return display

    def _listen(self) -> None:
        try:
            with suppress(error.ConnectionClosedError, error.XError, OSError):
                self._stream.record_enable_context(self._context, self._receive)
        finally:
            self.lost = not self._closing

    def _receive(self, reply: Any) -> None:
        data = reply.data
        while self._display.pending_events():  # Another keyboard may have another layout.
            self._layout.outdated |= self._display.next_event().type == X.MappingNotify
        if reply.category == record.StartOfData:
            self._stacking = Stacking(self._display, self._badge)
            self._listening.set()
        elif reply.client_swapped:
            return
        elif reply.category == record.FromClient:
            self._requested(data, reply.id_base)
        elif reply.category == record.FromServer:
            for event in (data[at : at + 32] for at in range(0, len(data), 32)):
                (self._stacking.follow if reply.id_base else self._from_device)(event)

    def _requested(self, requests: bytes, program: int) -> None:
        while requests:
            opcode, count, length, first, width = struct.unpack_from("=BBHBB", requests)
            if opcode == self._xtest:
                self._own_keys += [width] if program == self._own and first == X.KeyPress else []
            elif opcode in (_GRAB_KEYBOARD, self._xinput):
                self._stacking.asking = program
            elif opcode == _CHANGE_KEYBOARD_MAPPING and length:
                for index in range(count):
                    self._layout.lent[first + index] = struct.unpack_from(f"={width}I", requests, 8 + 4 * width * index)
            else:
                self._layout.lent.clear()
                self._layout.outdated = True
            requests = requests[4 * length :] if length else b""

    def _from_device(self, event: bytes) -> None:
        kind, code, stamp, x, y, state = _INPUT.unpack_from(event)
        lag = time.monotonic() - stamp / 1000
        self._lag = lag if lag > self._lag + 86_400 else min(self._lag, lag)  # The server's clock wraps in 49 days.
        at, down = stamp / 1000 + self._lag, kind in (X.KeyPress, X.ButtonPress)
        if kind == X.MotionNotify:
            self.pointer = (x, y)
        elif kind == X.KeyPress and code in self._own_keys:
            self._own_keys.remove(code)
        elif kind in (X.KeyPress, X.KeyRelease):
            symbol = self._layout.symbol(code)
            self._mind_stop(code, down, symbol in (XK.XK_Shift_L, XK.XK_Shift_R), symbol == XK.XK_Pause)
            if down and (meaning := self._layout.meaning(code, state)):
                self._tell(Key(at, self._stacking.receiver(), *meaning, held_in(state)))
        elif (name := _BUTTONS.get(code)) and (down or not name.startswith("wheel")):
            self._tell(Button(at, name, down, (x, y), held_in(state), *self._stacking.top_at(x, y)))
            if name == "left" and not down:
                self.clicks.put((x, y))

    def _stop_listening(self, control: Any) -> None:
        self._closing = True
        with suppress(error.ConnectionClosedError, OSError):
            control.record_disable_context(self._context)
            control.flush()
        self._thread.join(_SECONDS)
        hang_up(self._stream)
        self._thread.join()

    def close(self) -> None:
        self._cleanup.close()
