"""When each key may go: only while it is sure to reach its window."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from surehand.desktop.aiming import KEYS_AHEAD, MOST_THEFTS, cut_short, focus_lost, may_take_back
from surehand.desktop.linux.bus import Bus, Ref, method
from surehand.desktop.linux.reach import Reach
from surehand.desktop.linux.reading import Reader
from surehand.desktop.linux.roles import Role, State
from surehand.desktop.linux.x11 import Screen, server_held
from surehand.errors import Cancelled, NotReady
from surehand.screen import Window

_WAIT_SECONDS = 2.0


class Turns:
    """One piece of keyboard input. Text goes on after another program has taken the focus; other keys do not,
    since the menu that they were meant for closes with the focus."""

    def __init__(
        self, screen: Screen, reach: Reach, bus: Bus, reader: Reader, cancelled: Callable[[], bool],
        window: Window, count: int, is_text: bool, patience: float,
    ) -> None:  # fmt: skip
        self._screen, self._reach, self._bus, self._reader, self._cancelled = screen, reach, bus, reader, cancelled
        self._window, self._count, self._patience = window, count, patience
        self._thefts_left = MOST_THEFTS * is_text
        self._cursor = bus.focused

    @contextmanager
    def take(self, sent: int) -> Iterator[None]:
        """Wait for the next key's turn, and hold the server while it is struck."""
        window = self._window
        if sent % KEYS_AHEAD == 0 and self._screen.is_frozen(window.id, self._patience if sent else _WAIT_SECONDS):
            self._mind_cancelling()
            raise cut_short(f'The window "{window.title}" is not responding', sent, self._count)
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            self._mind_cancelling()
            with server_held(self._screen.display):
                focused = self._reach.focused(window.id)
                if focused == window.id and not (obstacle := self._reach.obstacle(window.id, keys=True)):
                    self._cursor = self._bus.focused
                    yield
                    return
            if time.monotonic() > deadline:
                if focused == window.id:
                    raise cut_short(str(obstacle), sent, self._count)
                raise focus_lost(window, None, sent, self._count)
            if focused == window.id:
                time.sleep(0.01)
            elif self._take_back(focused, sent):
                deadline = time.monotonic() + _WAIT_SECONDS

    def _mind_cancelling(self) -> None:
        if self._cancelled():
            raise Cancelled

    def _take_back(self, focused: int, sent: int) -> bool:
        """False if the window manager has yet to say who has the focus."""
        windows, own = self._screen.windows(), self._window
        if all(window.id != own.id for window in windows):
            raise cut_short(f'The window "{own.title}" has closed', sent, self._count)
        thief = next((window for window in windows if window.id == focused and window.active), None)
        if not thief:
            time.sleep(0.01)
            return False
        lost = focus_lost(own, thief, sent, self._count)
        if not self._thefts_left or not may_take_back(windows, own, thief):
            raise lost
        self._thefts_left -= 1
        try:
            self._screen.activate(own)
        except NotReady:
            return True  # Another window may have taken it in that very moment, which the next turn finds.
        try:
            self._screen.catch_up(own.id)
            if not self._cursor_is_back():
                raise lost
        except NotReady:
            raise lost from None
        return True

    def _cursor_is_back(self) -> bool:
        """A field may close when it loses the focus, and the rest of the text would then be taken for commands."""
        cursor = self._field()
        deadline = time.monotonic() + _WAIT_SECONDS
        while cursor and not self._has_cursor(cursor):
            if self._reach.focused(self._window.id) != self._window.id:
                return True  # It has been taken again, which the next turn finds.
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        return True

    def _has_cursor(self, field: Ref) -> bool:
        asked = [method(field, "Accessible.GetState"), method(self._bus.focused or field, "Accessible.GetRole")]
        states, last_focused = self._bus.ask(asked)
        bits = states[0] if states else 0
        # A cell of Calc's stays open, and only its window says that the focus is back.
        still_open = bits & State.SHOWING and not bits & State.DEFUNCT and last_focused == Role.ROOT_PANE
        return bool(bits & State.FOCUSED or still_open)

    def _field(self) -> Ref | None:
        nodes, seen = self._reader.nodes, self._reader.last.focused
        if self._cursor and any(node.ref[0] == self._cursor[0] for node in nodes.values()):
            return self._cursor
        return nodes[seen.id].ref if seen and seen.id in nodes else None
