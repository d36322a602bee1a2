"""Follows a person from window to window: Open, Switch and Close, and the checks that dialogs give."""

import math
import re
from contextlib import suppress
from pathlib import PurePath

from surehand.desktop import Desktop
from surehand.errors import UsageError
from surehand.naming import has_words, windows_named
from surehand.plan import Check
from surehand.quoting import quote, unquoted
from surehand.recording.draft import Draft, Entry
from surehand.recording.film import Film
from surehand.screen import Window, family

_OPENING_SECONDS = 30


class Places:
    def __init__(self, draft: Draft, film: Film, desktop: Desktop) -> None:
        self._draft, self._film, self._desktop = draft, film, desktop
        self._current: Window | None = None
        """The main window that a run would be in after the steps so far."""
        self._used: set[tuple[int, int]] = set()
        self._acted: tuple[Entry, int, float, tuple[Window, ...], bool] | None = None
        """The last step, its window and time, the windows before it, and whether that list was up to date."""
        self._closing: tuple[Window, tuple[Window, ...]] | None = None
        self._documents: dict[tuple[int, int], list[str]] = {}
        self.chosen: list[str] = []
        """The names of the items that the last step may have opened."""

    def mind_new(self) -> None:
        """While their programs still run."""
        for window in self._film.listed(math.inf)[1]:
            if _identity(window) not in self._documents and window.id not in self._film.private:
                self._documents[_identity(window)] = self._desktop.documents(window)

    def enter(self, main: Window, moment: float) -> None:
        current, self._current = self._current, main
        if current and _identity(current) == _identity(main):
            return
        windows = self._film.listed(moment)[1]
        main = next((window for window in windows if window.id == main.id), main)
        appeared, known = self._film.appeared[main.id], _identity(main) in self._used
        self._used.add(_identity(main))
        acted = self._acted[2] if self._acted and self._acted[0].action != "type" else -math.inf
        by_step = not known and acted < appeared < acted + _OPENING_SECONDS
        related = (current and current.process == main.process) or any(has_words(main.title, n) for n in self.chosen)
        if known or appeared == -math.inf or (by_step and related):
            self._draft.add("switch", _words(main, windows))
        else:
            self._open(main, windows)

    def _open(self, main: Window, windows: tuple[Window, ...]) -> None:
        documents = self._documents.get(_identity(main), [])
        if any(other.process == main.process and other.id != main.id and not other.dialog for other in windows):
            # A copy that was running has opened it, and was itself started for something else.
            documents = [name for name in documents if has_words(main.title, PurePath(name).name)]
        with suppress(UsageError):
            if main.application and self._desktop.find_program([main.application]):
                self._draft.add("open", " ".join([_bare(main.application), *map(quote, documents)]))
                return
        self._draft.gap(f"open {quote(main.title)}", "its program is not among the installed applications")
        self._draft.add("switch", _words(main, windows))

    def acted(self, window: int, moment: float, touched: float) -> None:
        """The last step was made by a gesture in this window."""
        if self._draft.last:
            listed, windows = self._film.listed(moment)
            self._acted = (self._draft.last, window, moment, windows, listed > touched)

    def may_close(self, window: int | None, moment: float) -> None:
        """A gesture went to a title bar or to the window manager, which may be to close this or the current window."""
        windows, wanted = self._film.listed(moment)[1], window or (self._current.id if self._current else None)
        if found := next((each for each in windows if each.id == wanted), None):
            self._closing = (found, windows)

    def review(self, moment: float, goes_to: int = 0) -> None:
        """Take in what the last gesture has done to the windows by the time of the next."""
        now = self._film.listed(moment)[1]
        if goes_to and all(window.id != goes_to for window in now):
            now = self._film.listed(self._film.appeared.get(goes_to, moment))[1]
        closing, self._closing = self._closing, None
        if closing:
            self._close(*closing, now, moment)
        elif self._acted and self._acted[0] is self._draft.last and not self._acted[0].checks:
            entry, window, _, before, sure = self._acted
            if entry.action not in ("type", "ask"):
                entry.checks = _checks(window, before, now, sure)

    def _close(self, window: Window, before: tuple[Window, ...], now: tuple[Window, ...], moment: float) -> None:
        members = {member.id for member in family(now, window.id)}
        asks = members - {each.id for each in before}
        if window.id in members and not asks:
            return
        main = self._film.mains[window.id]
        if self._current and self._current.id == main.id and window.id == main.id:
            self._draft.add("close")
        else:
            self.enter(main, self._film.appeared[window.id] if window.id not in members else moment)
            self._draft.add("close", "the dialog" if window.dialog else None)

    def end(self) -> None:
        self.review(math.inf)
        for window in self._film.listed(math.inf)[1]:
            main = self._film.mains[window.id]
            new = self._film.appeared[main.id] > -math.inf and _identity(main) not in self._used
            if window.active and new and window.id not in self._film.private:
                self.enter(main, math.inf)


def _identity(window: Window) -> tuple[int, int]:
    return window.id, window.process


def _bare(name: str) -> str:
    return name if name.replace("-", "").isalnum() else quote(name)


def _words(window: Window, windows: tuple[Window, ...]) -> str:
    """A title changes with the document, so it is used only where the application has several windows."""
    others = [each for each in windows if each.id != window.id and each.owner is None and not each.ours]
    name = _bare(window.application)
    fits = window.application and windows_named(name, [*others, window]) == [window]
    return name if fits and not unquoted(name).lower().startswith("python") else quote(window.title)


def _checks(window: int, before: tuple[Window, ...], now: tuple[Window, ...], sure: bool) -> list[Check]:
    """A click whose check holds beforehand is skipped, so only what this step has surely changed may be one."""
    own = next((each for each in before if each.id == window), None)
    if not own:
        return []
    old = {each.id for each in before}
    opened = [w for w in now if w.id not in old and w.dialog and w.process == own.process]
    if opened:
        name = _title_words(opened[-1])
        return (
            [Check(window=name)]
            if sure and name and windows_named(name, now) and not windows_named(name, before)
            else []
        )
    name = _title_words(own)
    closed = own.dialog and name and windows_named(name, before) and not windows_named(name, now)
    return [Check(window=name, absent=True)] if closed else []


def _title_words(dialog: Window) -> str:
    """Without the name of the file that it is about, which may be another next time."""
    return re.split(r"""(?:^|\s)["'“„«‘]""", dialog.title)[0].strip()
