"""Keeps track of the errors and questions that a run's steps expected, to find any other at its end."""

from collections.abc import Iterator

from surehand.alerts import Alert, alerts, before_complaining, without
from surehand.desktop import Desktop
from surehand.loop.step import Turn
from surehand.screen import Look

_PAGES_KEPT = 8


class Leftovers:
    def __init__(self) -> None:
        self._expected: set[str] = set()
        self._first_looks: dict[tuple[int, str], Look] = {}
        self._windows: set[int] = set()
        self._opened: dict[int, str] = {}
        """The title of each window when the run came to it."""

    def showing(self, look: Look) -> list[Alert]:
        if not (window := look.window):
            return []
        led_to = self._opened.get(window.id, window.title) != window.title
        return alerts(look, self._first_looks.get((window.id, window.title)), led_to)

    def note(self, turn: Turn) -> None:
        """After a step that did not stop."""
        sight, control = turn.sight, turn.move.control if turn.move else None
        for look in (sight.start, sight.look):
            if look and look.window:
                self._first_looks.setdefault((look.window.id, look.window.title), look)
                self._opened.setdefault(look.window.id, look.window.title)
        if turn.step.action == "open" and (opened := sight.look.window):
            self._opened[opened.id] = opened.title
            self._first_looks[opened.id, opened.title] = before_complaining(sight.look)
        while len(self._first_looks) > _PAGES_KEPT:
            del self._first_looks[next(iter(self._first_looks))]
        if turn.run.window is not None:
            self._windows.add(turn.run.window)
        for alert in self.showing(sight.look):
            read = turn.step.action == "read" and control is not None and control.id in alert.ids
            # The expected result is about the alert if it would not hold without it.
            if read or (sight.is_done and (sight.done_in(without(alert, sight.look)) or 0) < 0.5):
                self._expected.add(alert.text)

    def unexpected(self, desktop: Desktop) -> Iterator[tuple[Alert, Look]]:
        """From a fresh look at every window that the run has used."""
        for window in self._windows:
            look = desktop.look(window, beyond=300)
            yield from ((alert, look) for alert in self.showing(look) if alert.text not in self._expected)
