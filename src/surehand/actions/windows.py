"""Opening, switching to and closing windows."""

import re
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from surehand.actions.move import Missing, Move
from surehand.checks import Verdict
from surehand.desktop import Desktop, Program
from surehand.errors import NotInstalled, NotReady, UsageError
from surehand.naming import windows_named
from surehand.quoting import Masked, unquoted, words
from surehand.safeguard import Gesture
from surehand.screen import Layer, Look, Window, family, main_window

_LOOKS_FOR_CONTROLS = 12


def program_for(target: str, desktop: Desktop) -> Program:
    masked = Masked(target)
    text = re.sub(
        r"^the\s+(?:(?:file|folder|application|app)\s+)?|\s+(?:app|application)$", "", masked.text, flags=re.I
    )
    if named := re.fullmatch(r"(.+)\s+(?:in|with)\s+(.+)", text, re.I):
        with suppress(UsageError):  # "Open mousepad in a hurry" is refused below, for its words.
            return desktop.find_program([*words(masked.written(named[2])), masked.meant(named[1])])
    program = desktop.find_program(words(masked.written(text)))
    for before, word in pairwise(program.command) if program.installed else ():
        if word.isalpha() and word in text.split() and not before.startswith("-") and not Path(word).exists():
            raise NotInstalled(
                f'"{word}" is no file for {program.name} to open. If it is an argument, put it in quotes.'
            )
    return program


def find_window(name: str, windows: tuple[Window, ...], desktop: Desktop, known: tuple[int | None, ...] = ()) -> Window:
    """The one window that the words name. Of several, the one that the run has used; else none."""
    usable = [window for window in windows if not window.ours]
    found = windows_named(name, usable)
    if not found:
        with suppress(UsageError):  # "Calculator" is what galculator is.
            program = desktop.find_program([re.sub(r"^the\s+|\s+window$", "", unquoted(name), flags=re.I)])
            found = windows_named(name, usable, program.aliases)
    mains = {main_window(windows, window).id for window in found}
    if len(mains) > 1 and len(used := mains & set(known)) == 1:
        found, mains = [window for window in found if main_window(windows, window).id in used], used
    if len(mains) == 1:
        return next((window for window in found if not window.dialog), found[-1])
    titles = ", ".join(f'"{window.title}"' for window in found or usable) or "none"
    if found:
        raise NotReady(f"More than one window fits {name}: {titles}. Give more of its title.")
    raise Missing(f"No window fits {name}. The open windows are: {titles}.")


class OnWindow(Move):
    sends_input = False
    needs_window = False

    def aim(self, look: Look) -> None:
        return None

    def named(self) -> Window:
        return find_window(
            self.words or "", self.before.windows, self.run.desktop, (self.run.window, *self.run.earlier)
        )


class Open(OnWindow):
    _empty_looks = 0
    _was_ready = False

    def gesture(self) -> Gesture:
        return Gesture(opens=self._program)

    def place(self) -> Program:
        return self._program

    @cached_property
    def _program(self) -> Program:
        return program_for(self.words or "", self.run.desktop)

    def perform(self) -> None:
        self.run.desktop.launch(self._program)

    def effect(self, look: Look) -> Verdict:
        self.complaint = f"{self._program.name} shows no window."
        window = self.run.desktop.launched(self._program)
        if not window:
            return False
        window = main_window(self.run.desktop.windows(), window)
        if window.id != self.run.window:
            self.run.enter(window.id)
            return False  # The next look is at this window.
        # Controls come a little after the window, and from some programs never.
        self._empty_looks += not look.controls
        self.complaint = f'The window "{window.title}" is still loading.'
        ready = not look.loading if look.controls else self._empty_looks >= _LOOKS_FOR_CONTROLS
        # A window that was open already takes its new title a moment before it takes its new contents.
        steady, self._was_ready = self._was_ready or all(old.id != window.id for old in self.before.windows), ready
        if (ready and steady) or (look.controls and look.window and not look.window.active):
            self.run.desktop.activate(window.id)  # Thunar's list can be read only once it is in front.
        return ready and steady


class Switch(OnWindow):
    repeatable = True
    patience = 1.5

    def place(self) -> Window:
        return self.named()

    def perform(self) -> None:
        window = main_window(self.before.windows, self.named())
        self.run.desktop.activate(window.id)
        self.run.enter(window.id)

    def effect(self, look: Look) -> Verdict:
        self.complaint = f"{self.words} is not in front."
        return any(window.active for window in family(look.windows, self.run.window))


def _drawn_dialog(look: Look) -> bool:
    """One that is no window of its own, as in a web page."""
    return any("dialog" in control.states for control in look.visible)


class Close(OnWindow):
    _window: Window | None = None

    @property
    def _what(self) -> str:
        return re.sub(r"^(?:the|this)\s+", "", self.words or "", flags=re.I).lower()

    def place(self) -> Window | None:
        own = self._what in ("", "dialog") or re.search(r"menu$|\btab$", self._what)
        return self.before.window if own else self.named()

    def perform(self) -> None:
        look, what = self.before, self._what
        if what.endswith("menu"):
            self.run.desktop.dismiss()
            return
        if re.search(r"\btab$", what):  # The word may well stand in the title of the whole window.
            raise NotReady("Close takes a window, dialog or menu. For a tab, press Ctrl+W or click its own button.")
        if what == "dialog" and look.window and not look.window.dialog and _drawn_dialog(look):
            self.run.desktop.press(look.window.id, [("Escape",)])
            return
        if what not in ("", "dialog"):
            self._window = self.named()
        elif look.window and (look.window.dialog or not what):
            self._window = look.window if what else main_window(look.windows, look.window)
        else:
            raise NotReady(f"The run has no {what or 'window'} to close.")
        self.run.desktop.close_window(self._window.id)

    def effect(self, look: Look) -> Verdict:
        if not self._window:
            self.complaint = f"It is still open: {self.words}."
            if (self.words or "").lower().endswith("dialog"):
                return not _drawn_dialog(look)
            return not any(control.layer is Layer.POPUP for control in look.visible)
        self.complaint = f'The window "{self._window.title}" is still open.'
        members = family(look.windows, self._window.id)
        if not any(window.id == self._window.id for window in members):
            if self.run.window == self._window.id:
                self.run.leave(look)
            return True
        if {window.id for window in members} - {window.id for window in self.before.windows}:
            self.run.enter(main_window(look.windows, self._window).id)
            self.doubt = "it asks something first"
            return None  # The next step may answer.
        return False
