"""The looks of a recording, each with its time, so that an input can be read against the screen that it met."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from surehand.desktop import Desktop
from surehand.desktop.protocol import Surface
from surehand.desktop.watching import Button
from surehand.errors import NotReady
from surehand.screen import Control, Look, Window, main_window

_BEYOND = 300
"""As many scrolled-away elements as a step's look reads, so that a name is as unique here as it will be there."""
_POLL, _SETTLE, _STALE, _STALE_BEHIND = 0.03, 0.15, 1.0, 3.0
_FIRST_LOOKS_SECONDS = 2


@dataclass
class Sighting:
    root: int
    """The main window that was looked at."""
    look: Look
    surfaces: list[Surface]
    began: float
    ended: float
    calm_until: float
    """Until then the application told of no change."""
    routine: bool = False
    """It was taken only because the one before had grown old."""

    def surface_of(self, press: Button) -> Surface | None:
        """What was pressed, if the look saw it in the same place."""
        return next(
            (s for s in self.surfaces if (s.handle, s.box) == (press.surface, press.box) and s.window != 0), None
        )


class Film:
    def __init__(self, desktop: Desktop, is_private: Callable[[Window], bool]) -> None:
        self._desktop, self._is_private = desktop, is_private
        self._sightings: list[Sighting] = []
        self._lists: list[tuple[float, tuple[Window, ...]]] = []
        self._surfaces: list[Surface] = []
        self._current: Sighting | None = None
        self._tried: dict[int | None, float] = {}
        self.looked = -math.inf
        """When the last look at the active window began."""
        self.mains: dict[int, Window] = {}
        """The main window of every window that has been seen."""
        self.appeared: dict[int, float] = {}
        self.owners: dict[int, int] = {}
        """By handle, the window that a surface is or belongs to. 0 for panels, the desktop and the like."""
        self.private: set[int] = set()
        """The windows that are neither looked at nor recorded."""

    def begin(self) -> None:
        """A click may go to any window, and not only to the active one."""
        deadline = time.monotonic() + _FIRST_LOOKS_SECONDS
        for window in reversed(self._list()):
            if window.owner is None and not window.active and time.monotonic() < deadline:
                self._look(self._root_of(window.id))
        self.shoot()
        self.appeared = dict.fromkeys(self.appeared, -math.inf)

    def _list(self) -> tuple[Window, ...]:
        windows, now = self._desktop.windows(), time.monotonic()
        self._lists.append((now, windows))
        for window in windows:
            main = main_window(windows, window)
            if window.id not in self.mains or self.mains[window.id].process != main.process:  # Numbers are reused.
                self.appeared[window.id] = now
            self.mains[window.id] = main
            hidden = self._is_private(window) or self._is_private(main)
            (self.private.add if hidden else self.private.discard)(window.id)
        return windows

    def _root_of(self, window: int | None) -> int | None:
        return self.mains[window].id if window in self.mains and window not in self.private else None

    def _look(self, root: int | None) -> None:
        self._tried[root] = began = time.monotonic()
        self._current = None
        with suppress(NotReady):  # A busy application leaves a gap, and what falls into it is not named.
            self._surfaces = surfaces = self._desktop.surfaces(root)
            listed = {window.id for window in self._list()}
            for surface in surfaces:
                if surface.window is None and root:
                    self.owners[surface.handle] = root
                elif surface.window in listed:
                    self.owners[surface.handle] = surface.window or 0
                else:
                    self.owners.setdefault(surface.handle, 0)
            look = self._desktop.look(root, _BEYOND)
            if root and look.window:
                self._current = Sighting(root, look, surfaces, began, time.monotonic(), began)
                self._sightings.append(self._current)

    def shoot(self) -> None:
        began = time.monotonic()
        self._look(self._root_of(next((window.id for window in self._list() if window.active), None)))
        self.looked = began

    def roll(self, last_input: float, pointer: tuple[int, int], typing: bool) -> None:
        """Wait a moment, and look if there is reason to. Typing may end with Enter before the window comes to rest."""
        if (typing and last_input > self.looked) or self._desktop.wait(_POLL):
            self.shoot()
            return
        now = time.monotonic()
        if self._current:
            self._current.calm_until = now
        settled = (last_input + wait for wait in (_SETTLE, 4 * _SETTLE))
        if now > self.looked + _STALE or any(self.looked < moment < now for moment in settled):
            last = self._current
            self.shoot()
            if last and self._current:
                self._current.routine = last.root == self._current.root
            return
        under = next((s.window for s in reversed(self._surfaces) if s.window != 0 and s.box.holds(*pointer)), None)
        if (root := self._root_of(under)) and now > self._tried.get(root, -math.inf) + _STALE_BEHIND:
            self._look(root)
            self.shoot()

    def of(self, root: int) -> list[Sighting]:
        return [sighting for sighting in self._sightings if sighting.root == root]

    def listed(self, moment: float) -> tuple[float, tuple[Window, ...]]:
        """The last list of the windows before a moment, and its time."""
        return next((each for each in reversed(self._lists) if each[0] <= moment), self._lists[0])

    def forget(self, moment: float) -> None:
        """Drop what says nothing of the time from this moment on."""
        present = {window.id for window in self.listed(moment)[1]}
        old = [sighting for sighting in self._sightings if sighting.ended < moment and sighting.root in present]
        kept = [each for root in {s.root for s in old} for each in [s for s in old if s.root == root][-3:]]
        self._sightings = kept + [sighting for sighting in self._sightings if sighting.ended >= moment]
        self._lists = self._lists[self._lists.index(self.listed(moment)) :]


@dataclass(frozen=True)
class Scene:
    """The looks at one main window around one gesture."""

    sightings: list[Sighting]
    first: float
    last: float
    next: float
    """When the next gesture began."""
    touched: float
    """When the last gesture before it ended."""
    pushed: float
    """The same for the last one that did more than fill in a form."""
    turned: float
    """The same for the last one that also did more than press a button."""

    @property
    def earlier(self) -> list[Sighting]:
        """The latest first."""
        return [sighting for sighting in reversed(self.sightings) if sighting.ended <= self.first]

    @property
    def before(self) -> Sighting | None:
        return next(iter(self.earlier), None)

    @property
    def own(self) -> list[Sighting]:
        """Those that began after the last gesture and ended before the next."""
        return [s for s in self.sightings if s.began > self.touched and s.ended < self.next]

    @property
    def after(self) -> Look | None:
        """What it left, before anything else was done."""
        return next((s.look for s in reversed(self.own) if s.began > self.last), None)

    def left(self, control: Control) -> Control | None:
        """A control as the gesture left it."""
        return self.after.by_id.get(control.id) if self.after else None

    def eventually(self, control: Control) -> Control | None:
        """The same or, if the next gesture came too soon for that, as it is now."""
        return self.left(control) or next((look.by_id.get(control.id) for look in self.later[-1:]), None)

    @property
    def fresh(self) -> Look | None:
        """What it met, if that was seen after the last gesture."""
        return self.before.look if self.before and self.before.began > self.touched else None

    @property
    def later(self) -> list[Look]:
        return [sighting.look for sighting in self.sightings if sighting.began > self.last]
