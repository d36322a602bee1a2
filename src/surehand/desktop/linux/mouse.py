"""Buttons and the wheel through XTEST. The server is held from the last check until the input is in."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from Xlib import XK, X
from Xlib.ext import xtest

from surehand.desktop.aiming import drag_path, moved
from surehand.desktop.claiming import out_of_corner
from surehand.desktop.linux.claim import Claim
from surehand.desktop.linux.reach import Reach
from surehand.desktop.linux.restorer import Restorer
from surehand.desktop.linux.x11 import VANISHED, Screen, server_held, surface_at
from surehand.errors import Cancelled, NotReady, SurehandError
from surehand.screen import Box, Control, Layer

_CLEARING_SECONDS = 0.1
"""The window manager may not yet have passed on the last click, whose button then counts as down."""


@dataclass(frozen=True)
class Spot:
    """A point of a control, and what must still be so for input there to reach it."""

    control: Control
    point: tuple[int, int]
    top: int
    """The X window that was uppermost there."""
    window: Box | None
    """Where the look saw the control's window."""


class Mouse:
    def __init__(
        self, screen: Screen, reach: Reach, claim: Claim, restorer: Restorer, cancelled: Callable[[], bool]
    ) -> None:
        self._screen, self._reach, self._claim, self._restorer = screen, reach, claim, restorer
        self._cancelled = cancelled

    def _move(self, x: int, y: int) -> None:
        x, y = out_of_corner(x, y)
        xtest.fake_input(self._screen.display, X.MotionNotify, x=x, y=y)

    def _buttons(self, *events: int) -> None:
        """A button's number presses it, and its negative releases it."""
        for event in events:
            xtest.fake_input(self._screen.display, X.ButtonPress if event > 0 else X.ButtonRelease, abs(event))

    @contextmanager
    def _held(self) -> Iterator[None]:
        self._claim.heed_corner()
        if self._cancelled():
            raise Cancelled
        with server_held(self._screen.display):
            yield

    def _is_in_place(self, spot: Spot) -> bool:
        with suppress(*VANISHED):
            return self._screen.box_of(spot.control.window) == spot.window
        return False

    def _reaches(self, spot: Spot) -> bool:
        window, top = spot.control.window, self._reach.top_at(*spot.point)
        if top != spot.top or not self._is_in_place(spot):
            return False
        is_window = top == self._screen.frame_of(window)
        return (
            not is_window and self._reach.same_program(top, window) if spot.control.layer is Layer.POPUP else is_window
        )

    @contextmanager
    def _over(self, spot: Spot) -> Iterator[None]:
        deadline = time.monotonic() + _CLEARING_SECONDS
        while True:
            with self._held():
                if not self._reaches(spot):
                    if self._screen.is_tooltip(spot.top):  # It stays for as long as the pointer rests where it is.
                        self._move(*spot.point)
                    raise moved(spot.control)
                if not (obstacle := self._reach.obstacle(spot.control.window, keys=False)):
                    x, y = spot.point
                    self._move(x - 1, y)  # Menus ignore a pointer that has not moved inside them.
                    self._move(x, y)
                    yield
                    return
            if time.monotonic() > deadline:
                raise NotReady(f"{obstacle}.")
            time.sleep(0.002)

    def click(self, spot: Spot, button: int, count: int) -> None:
        with self._over(spot):
            self._buttons(button, -button)
        for _ in range(count - 1):
            self._screen.display.sync()
            time.sleep(0.02)  # To Chromium, two clicks with one time stamp are no double click.
            with self._held():
                if not self._reaches(spot):
                    raise SurehandError(f"{moved(spot.control)} Only the first click was sent.")
                self._move(*spot.point)
                self._buttons(button, -button)

    def ctrl_click(self, spot: Spot) -> None:
        display = self._screen.display
        with self._over(spot):
            xtest.fake_input(display, X.KeyPress, ctrl := display.keysym_to_keycode(XK.XK_Control_L))
            self._buttons(1, -1)
            xtest.fake_input(display, X.KeyRelease, ctrl)

    def hover(self, spot: Spot) -> None:
        with self._over(spot):
            pass

    def wheel(self, spot: Spot, right: int, down: int) -> None:
        with self._over(spot):
            for notches, button in ((down, 5 if down > 0 else 4), (right, 7 if right > 0 else 6)):
                self._buttons(*(button, -button) * abs(notches))

    def drag(self, start: Spot, end: Spot, via: tuple[int, int] | None = None) -> None:
        with ExitStack() as stack:
            with self._over(start):
                dropped = stack.enter_context(self._restorer.owing(dragged_from=list(out_of_corner(*start.point))))
                self._buttons(1)
            for point in (*(drag_path(start.point, via) if via else ()), *drag_path(via or start.point, end.point)):
                time.sleep(0.02)
                with self._held():
                    self._move(*point)
                self._screen.catch_up(start.control.window)
            time.sleep(0.1)
            with self._held():
                # What is being dragged is drawn in a window of its own, under the pointer.
                below = surface_at([each for each in self._screen.surfaces() if each.window], *end.point)
                uncovered = end.control.layer is Layer.POPUP or (below and below.window == end.control.window)
                if not uncovered or not self._is_in_place(end):
                    raise SurehandError(f"{moved(end.control)} Nothing was dropped.")
                self._move(*end.point)
                self._buttons(-1)
                dropped()
