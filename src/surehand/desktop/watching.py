"""What a person does with the mouse and the keys, as every system's watch tells it. Times are `time.monotonic`'s."""

import queue
from dataclasses import dataclass, field
from typing import Literal

from surehand.screen import Box

BADGE = "Surehand is recording. The Pause key ends it."
ButtonName = Literal["left", "middle", "right", "wheel up", "wheel down", "wheel left", "wheel right"]


@dataclass(frozen=True)
class Button:
    """A mouse button going down or up. The wheel only goes down."""

    at: float
    name: ButtonName
    down: bool
    point: tuple[int, int]
    held: tuple[str, ...]
    surface: int
    """The handle of what lay uppermost there before the press had any effect, or 0 for the desktop itself."""
    box: Box
    """That surface's."""


@dataclass(frozen=True)
class Key:
    """A key going down. Modifiers, and dead keys that wait for their letter, are not told."""

    at: float
    window: int
    """The window that got it, or 0 if a program without the focus took it, as a lock screen does."""
    name: str = field(repr=False)
    """As a Press step spells it. Empty for a key that no step can press."""
    text: str = field(repr=False)
    """What it types."""
    held: tuple[str, ...] = ()


class Watch:
    """It listens on a thread of its own, and holds up no input."""

    double_click_seconds = 0.4

    def __init__(self) -> None:
        self._heard: queue.SimpleQueue[Button | Key] = queue.SimpleQueue()
        self._shifts: set[int] = set()
        self._both_shifts = False
        self.pointer = (-1, -1)
        self.stopped = False
        """By the Pause key, or both Shift keys."""
        self.lost = False

    def take(self) -> list[Button | Key]:
        return [self._heard.get() for _ in range(self._heard.qsize())]

    def _tell(self, event: Button | Key) -> None:
        if not self.stopped:
            self._heard.put(event)

    def _mind_stop(self, code: int, down: bool, is_shift: bool, is_pause: bool) -> None:
        """A quick typist holds both Shift keys now and then, but with a letter."""
        if is_shift:
            (self._shifts.add if down else self._shifts.discard)(code)
        if is_pause and down:
            self.stopped = True
        elif down:
            self._both_shifts = is_shift and len(self._shifts) > 1
        elif self._both_shifts and not self._shifts:
            self.stopped = True

    def close(self) -> None:
        """Afterwards, `take` gives all that came before."""
        raise NotImplementedError
