"""What every desktop offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from surehand.desktop.watching import Watch
from surehand.keys import Chord
from surehand.screen import Box, Control, Look, Picture, Value, Window
from surehand.secrets import Secrets


@dataclass(frozen=True)
class Program:
    """Something that can be opened."""

    name: str
    command: tuple[str, ...]
    installed: bool
    """False for a bare command, and for an application that is given something to run."""
    aliases: tuple[str, ...] = ()
    """The other names that it and its windows go by."""


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    detail: str
    cure: str = ""
    essential: bool = True


@dataclass(frozen=True)
class Surface:
    """Something that is drawn on the screen and may cover a control."""

    box: Box
    window: int | None
    """None for a menu or drop-down, which the window manager does not know."""
    inner: Box | None = None
    """The part that its program draws, if the window's own box has a title bar too."""
    handle: int = field(default=0, compare=False)
    """What a watch calls it."""


class BackEnd(Protocol):
    """Input methods raise NotReady, having sent nothing, if the window or control cannot take the input."""

    def claim(self, stop: Callable[[str], None]) -> None:
        """Take the desktop for a run, or raise UsageError. A stop gesture calls `stop` with its name, on any thread."""

    def release(self) -> None: ...

    def watch(self) -> Watch:
        """Start to watch what a person does, and show on the screen that it is so. Raises UsageError if it cannot."""

    def documents(self, window: Window) -> list[str]:
        """The files and addresses that a window's program was started with, as far as the system tells."""

    def windows(self) -> tuple[Window, ...]:
        """Every window, the topmost last."""

    def look(self, window: int | None, beyond: int = 0) -> Look:
        """Read a window with its dialogs and pop-ups, and up to `beyond` elements that are scrolled out of view."""

    def picture(self, window: int | None) -> Picture:
        """A screenshot of a window with its dialogs and pop-ups, or of the whole desktop."""

    def surfaces(self, window: int | None) -> list[Surface]:
        """What is on the screen, the topmost last. A pop-up of any program but this window's counts as window 0."""

    def read(self, control: Control) -> Value:
        """The whole content of a control of the last look, also the part that is out of view."""

    def refresh(self, control: Control) -> Control | None:
        """A control with its states as they are now, also after its menu has closed. None if it is gone."""

    def shortcuts(self, window: int) -> list[tuple[Control, str]]:
        """The window's commands that have keys, also in closed menus, each with its keys as the toolkit spells them."""

    def wait(self, seconds: float) -> bool:
        """Wait until something has changed since the last look and come to rest. False if nothing did."""

    def applications(self) -> list[Program]:
        """The installed applications."""

    def find_program(self, words: Sequence[str]) -> Program:
        """What opens an application with arguments, a file or an address. Raises UsageError if nothing does."""

    def launch(self, program: Program) -> None: ...

    def launched(self, program: Program) -> Window | None:
        """The window that the last launch of this program gave, once there is one. Raises if it failed to start."""

    def activate(self, window: int) -> None:
        """Bring a window, or the dialog that blocks it, to the front and give it the keyboard."""

    def close_window(self, window: int) -> None:
        """Ask a window to close, as its close button does."""

    def click(self, control: Control, button: Literal["left", "right"] = "left", count: int = 1) -> None: ...

    def ctrl_click(self, control: Control) -> None:
        """Click with Ctrl held, which adds an item to a selection."""

    def hover(self, control: Control) -> None:
        """Move the pointer onto a control, and leave it there."""

    def drag(self, source: Control, destination: Control) -> None: ...

    def scroll(self, control: Control, right: int, down: int) -> None:
        """Turn the wheel over a control, by so many notches."""

    def reveal(self, control: Control) -> bool:
        """Scroll to a control that is out of view. True if it can be clicked with no new look."""

    def seek(self, holder: Control, name: str) -> bool:
        """Have a list or sheet scroll to an item that it has not made yet. False if it cannot, or has none."""

    def dismiss(self) -> None:
        """Close the open menus and drop-downs, if there are any."""

    def put_text(self, field: Control, text: str, replace: bool) -> bool:
        """Give a field its text with no keys. False, with nothing done, on a desktop that types."""

    def press(self, window: int, chords: Sequence[Chord]) -> None: ...

    def type(self, window: int, text: str, slowly: bool = False) -> None: ...

    def scratch(self) -> Path:
        """A folder, for the user's eyes only, that every process on this desktop shares."""

    def close(self) -> None: ...


class Desktop(BackEnd, Protocol):
    """A system's back end, with its pixels read where it has no tree."""

    def conceal(self, secrets: Secrets) -> None:
        """From now on, mask what may be a misreading of one of these."""
