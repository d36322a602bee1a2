"""Tells a window that was closed from one whose program crashed, since a step may well expect it to be gone."""

import re
import signal
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field

from surehand.desktop.linux.bus import Bus, Ref, method
from surehand.desktop.linux.processes import Process
from surehand.desktop.linux.reading import Reader
from surehand.desktop.linux.x11 import Screen
from surehand.errors import SurehandError
from surehand.keys import Chord
from surehand.screen import Control, Window, family, main_window

_MOST_WATCHED = 32
_DYING_SECONDS = 0.3
"""A process loses its windows a moment before it counts as ended."""


@dataclass
class _Watched:
    window: Window
    process: Process
    members: set[int] = field(default_factory=set)
    """The window and those of its dialogs that are the same program's, when they were last seen."""


class Crashes:
    def __init__(self, screen: Screen, bus: Bus, reader: Reader) -> None:
        self._screen, self._bus, self._reader = screen, bus, reader
        self._watched: dict[int, _Watched] = {}
        self._dialogs: set[Ref] = set()
        self._told_to_quit = False

    def note_input(self, clicked: Control | None = None, pressed: Sequence[Chord] = ()) -> None:
        """At Quit, some programs end with their windows open. Only an exit status tells that from a crash."""
        named = clicked is not None and re.match(r"(quit|exit)\b", clicked.name, re.I) is not None
        self._told_to_quit = named or ("Ctrl", "q") in pressed

    def mind(self, window: int | None, windows: tuple[Window, ...]) -> None:
        """Raise, once, if the program of this window or dialog has crashed since it was last minded."""
        if shown := next((each for each in windows if each.id == window), None):
            self._watch(main := main_window(windows, shown))
            window = main.id
        else:
            window = next((number for number, each in self._watched.items() if window in each.members), window)
        if window is None or not (watched := self._watched.get(window)):
            return
        present = {member.id for member in family(windows, window) if member.process == watched.window.process}
        gone, watched.members = watched.members - present, present
        deadline = time.monotonic() + _DYING_SECONDS
        while gone - self._bus.withdrawn and not watched.process.has_ended() and time.monotonic() < deadline:
            time.sleep(0.005)
        if watched.process.has_ended() and not self._screen.exists(window):
            with closing(self._watched.pop(window).process):
                self._judge(watched.window, watched.process.exit_code())
        elif window in gone and not self._screen.manager():
            raise SurehandError("The window manager has gone away, so no window can be found.")

    def _watch(self, window: Window) -> None:
        known = self._watched.get(window.id)
        if known and known.window.process == window.process:  # Otherwise X has given its number to a new window.
            return
        if known or len(self._watched) >= _MOST_WATCHED:
            self._watched.pop(window.id if known else next(iter(self._watched))).process.close()
        if process := self._screen.process_of(window) or window.process:
            self._watched[window.id] = _Watched(window, Process(process))

    def _judge(self, window: Window, code: int | None) -> None:
        name = f"The application {window.application or window.title}"
        if code is not None and code < 0:
            raise SurehandError(f"{name} has crashed or was killed, by {_signal_name(-code)}.")
        self._bus.take_in_x_events()
        # A program that is only a dialog gives its answer as its exit code.
        if code == 0 or window.id in self._bus.withdrawn or window.dialog:
            return
        if code:
            raise SurehandError(f"{name} has crashed, with exit code {code}.")
        if not self._told_to_quit:
            raise SurehandError(f"{name} ended without closing its window, and may have crashed.")

    def mind_pages(self) -> None:
        """After a look: raise, once, if Chromium shows its notice in the place of a page."""
        new = [ref for ref in self._reader.dialogs_seen if ref not in self._dialogs]
        self._dialogs.update(new)
        for attributes in self._bus.ask([method(ref, "Accessible.GetAttributes") for ref in new]):
            if attributes and attributes.get("class") == "SadTabView" and (window := self._reader.last.window):
                raise SurehandError(f'The page in "{window.title}" has crashed.')

    def close(self) -> None:
        while self._watched:
            self._watched.popitem()[1].process.close()


def _signal_name(number: int) -> str:
    with suppress(ValueError):
        return signal.Signals(number).name
    return f"signal {number}"
