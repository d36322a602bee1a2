"""Groups a watch's events into what a person would call one thing: a click, a drag, some scrolling or typing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from surehand.desktop.watching import Button, Key

MOVING = ("Left", "Right", "Home", "End")
ERASING = ("Backspace", "Delete")
_SAME_PLACE, _DRAG = 5, 12
"""Pixels between the presses of a double click, and between a press and its release."""


@dataclass(frozen=True)
class Click:
    press: Button
    release: Button | None = None
    count: int = 1

    @property
    def first(self) -> float:
        return self.press.at

    @property
    def last(self) -> float:
        return self.release.at if self.release else math.inf

    @property
    def drop(self) -> Button | None:
        """Where it ended, if it is a drag."""
        return self.release if self.release and math.dist(self.press.point, self.release.point) > _DRAG else None


@dataclass(frozen=True)
class Wheel:
    press: Button
    last: float
    notches: int = 1

    @property
    def first(self) -> float:
        return self.press.at


@dataclass(frozen=True)
class Keys:
    """One chord, or a run of keys that write and edit a line of text."""

    keys: tuple[Key, ...]

    @property
    def first(self) -> float:
        return self.keys[0].at

    @property
    def last(self) -> float:
        return self.keys[-1].at

    @property
    def window(self) -> int:
        return self.keys[0].window


Gesture = Click | Wheel | Keys


def writes(key: Key) -> bool:
    return bool(key.text) or (key.name in ERASING and key.held in ((), ("Ctrl",)))


def selects_all(key: Key) -> bool:
    return (key.name, key.held) == ("a", ("Ctrl",))


def _edits(key: Key) -> bool:
    return writes(key) or selects_all(key) or (key.name in MOVING and set(key.held) <= {"Ctrl", "Shift"})


def add(gestures: list[Gesture], event: Button | Key, double_click_seconds: float) -> None:
    """Continue the last gesture with an event, or begin the next."""
    last = gestures[-1] if gestures else None
    if isinstance(event, Key):
        if isinstance(last, Keys) and last.window == event.window and _edits(last.keys[-1]) and _edits(event):
            gestures[-1] = Keys((*last.keys, event))
        else:
            gestures.append(Keys((event,)))
    elif event.name.startswith("wheel"):
        if isinstance(last, Wheel) and (last.press.name, last.press.held) == (event.name, event.held):
            gestures[-1] = replace(last, last=event.at, notches=last.notches + 1)
        else:
            gestures.append(Wheel(event, event.at))
    elif not event.down:
        for index, held in _held_down(gestures):
            if held.press.name == event.name:
                gestures[index] = replace(held, release=event)
    elif isinstance(last, Click) and _repeats(last, event, double_click_seconds):
        gestures[-1] = replace(last, release=None, count=last.count + 1)
    else:
        for index, held in _held_down(gestures):  # Its release was lost, as to a lock screen.
            gestures[index] = replace(held, release=held.press)
        gestures.append(Click(event))


def _held_down(gestures: Sequence[Gesture]) -> Iterator[tuple[int, Click]]:
    return ((index, each) for index, each in enumerate(gestures) if isinstance(each, Click) and not each.release)


def _repeats(click: Click, press: Button, seconds: float) -> bool:
    same = (click.press.name, click.press.held, click.press.surface) == (press.name, press.held, press.surface)
    near = math.dist(click.press.point, press.point) <= _SAME_PLACE
    return same and near and not click.drop and press.at - (click.first if click.count == 1 else click.last) <= seconds
