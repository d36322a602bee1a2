"""A desktop that also reads pixels, where a window or a part of one has no accessibility tree.

NumPy, OpenCV and the recogniser are imported when the first such place is looked at.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal

from surehand.desktop.aiming import NO_CLICK, LastClick
from surehand.desktop.pixels import merging, regions
from surehand.desktop.pixels.regions import Region
from surehand.desktop.protocol import BackEnd, Finding
from surehand.errors import NotReady, UsageError
from surehand.keys import Chord
from surehand.screen import Box, Control, Layer, Look, Picture, Value, Window
from surehand.secrets import Secrets

if TYPE_CHECKING:
    from surehand.desktop.pixels.reading import Reader

INSTALL = 'pip install "surehand[ocr]"'
_POLL, _RESTLESS = 0.04, 0.25
"""The time between two pictures, and the longest wait for two that are the same."""
_DOUBLE_CLICK_SECONDS = 0.55
_STAYING = {"Left", "Right", "Up", "Down", "Home", "End", "Backspace", "Delete"}


@cache
def can_read_pixels() -> bool:
    return find_spec("rapidocr") is not None


def finding() -> Finding:
    detail = (
        "Tk windows, canvases and icon views are read" if can_read_pixels() else "windows with no tree are not read"
    )
    return Finding("Pixels (OCR)", can_read_pixels(), detail, INSTALL, essential=False)


def unread(look: Look) -> str:
    """The cure, if this look lacks what the extra would have read, or what a folder has scrolled away."""
    blank, canvases = look.window and not look.window.terminal and not look.controls, regions.canvases(look)
    if not can_read_pixels() and (blank or canvases):
        return f"To read what is only drawn there, run `{INSTALL}`."
    scrolls = any({"folder", "truncated"} <= set(control.states) for control in look.controls)
    return "Only the icons in view are read. Scroll, or switch to the list view." if scrolls else ""


class WithPixels:
    """What it does not define goes to the desktop under it."""

    def __init__(self, desktop: BackEnd) -> None:
        self._desktop, self._blanks = desktop, regions.Blanks()
        self._root: int | None = None
        self._tree = Look(None)
        self._blank: list[Window] = []
        self._regions: list[Region] = []
        self._seen: list[bytes] = []
        """The regions' pixels at the last look."""
        self._cursor = ""
        """The field in which the text cursor was last seen. It blinks, and no event tells where it has gone."""
        self._opener = ""
        self._clicked = NO_CLICK
        self._secrets = Secrets()

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method: Callable[..., Any] = getattr(self._desktop, name)
        return method

    @cached_property
    def _reader(self) -> "Reader":
        try:
            from surehand.desktop.pixels.reading import Reader
        except ImportError as problem:
            raise UsageError(f"Pixels cannot be read ({problem}). Run `{INSTALL}`.") from None
        return Reader()

    def conceal(self, secrets: Secrets) -> None:
        self._secrets = secrets

    def look(self, window: int | None, beyond: int = 0) -> Look:
        self._root, self._tree = window, self._desktop.look(window, beyond)
        self._blank, early = self._blanks.of(self._tree, window)
        self._regions = []
        look = replace(self._tree, loading=early or (self._tree.loading and not self._blank))
        if not can_read_pixels() or not (self._blank or regions.canvases(look)):
            return look
        return merging.merged(look, self._drawn(), self._regions)

    def _drawn(self) -> list[Control]:
        """The controls that the pixels show now."""
        reader, surfaces = self._reader, self._desktop.surfaces(self._root)
        self._regions = regions.of_windows(self._blank, surfaces, self._tree) + regions.canvases(self._tree)
        picture = self._at_rest()
        self._seen, surfaces = self._pixels(picture), self._desktop.surfaces(self._root)
        found = [reader.controls(region, picture, regions.over(region, surfaces)) for region in self._regions]
        if self._secrets:
            found = [[self._secrets.without_misreadings(control) for control in some] for some in found]
        controls = merging.linked(self._regions, found, self._opener)
        self._cursor = next((control.id for control in controls if "focused" in control.states), self._cursor)
        return [merging.having(c, "focused") if c.id == self._cursor else c for c in controls]

    def _pixels(self, picture: Picture) -> list[bytes]:
        return [picture.cut(region.box) for region in self._regions]

    def _at_rest(self) -> Picture:
        """A program draws piece by piece, and half a word is another word."""
        picture, deadline = self._desktop.picture(self._root), time.monotonic() + _RESTLESS
        earlier = self._seen
        while (now := self._pixels(picture)) != earlier and time.monotonic() < deadline:
            time.sleep(_POLL)
            earlier, picture = now, self._desktop.picture(self._root)
        return picture

    def wait(self, seconds: float) -> bool:
        if not self._regions:
            return self._desktop.wait(seconds)
        deadline = time.monotonic() + seconds
        while self._pixels(self._desktop.picture(self._root)) == self._seen:
            if self._desktop.wait(max(0, min(_POLL, deadline - time.monotonic()))):
                break
            if time.monotonic() >= deadline:
                return False
        return True

    def read(self, control: Control) -> Value:
        return control.text if control.drawn else self._desktop.read(control)

    def refresh(self, control: Control) -> Control | None:
        if not control.drawn:
            return self._desktop.refresh(control)
        if control.layer is Layer.POPUP or not self._regions:
            return None
        return next((now for now in self._drawn() if now.id == control.id), None)

    def put_text(self, field: Control, text: str, replace: bool) -> bool:
        return not field.drawn and self._desktop.put_text(field, text, replace)

    def _target(self, control: Control) -> Control:
        """What the desktop under this one is to aim at, once the pixels are seen to be still the same."""
        if not control.drawn or control.type == "Pane":
            return control
        self._clicked.wait_out(control, _DOUBLE_CLICK_SECONDS)
        if control.layer is not Layer.POPUP:
            self._desktop.activate(control.window)
        now = next((each for each in self._drawn() if each.id == control.id), None)
        if not now or now.text != control.text or not now.box.grown(3).encloses(control.box):
            raise NotReady(f"The {control} has changed, or is covered.")
        if len({"checked" in each.states for each in (now, control)}) > 1:
            raise NotReady(f"The {control} has changed.")
        # A page can say whether something that draws nothing lies over its canvas.
        holder = next((r.holder for r in self._regions if r.holder and control.id.startswith(f"{r.holder.id}@")), None)
        return replace(holder or control, box=Box(*control.box.centre, 1, 1))

    def click(self, control: Control, button: Literal["left", "right"] = "left", count: int = 1) -> None:
        target = self._target(control)
        self._desktop.click(target, button, count)
        self._clicked, self._cursor = LastClick(target.box.centre, time.monotonic()), ""
        if control.layer is not Layer.POPUP:
            self._opener = control.id if button == "left" else ""

    def hover(self, control: Control) -> None:
        self._desktop.hover(self._target(control))

    def ctrl_click(self, control: Control) -> None:
        self._desktop.ctrl_click(self._target(control))
        self._cursor = ""

    def drag(self, source: Control, destination: Control) -> None:
        self._desktop.drag(self._target(source), self._target(destination))
        self._cursor = ""

    def scroll(self, control: Control, right: int, down: int) -> None:
        self._desktop.scroll(self._target(control), right, down)

    def press(self, window: int, chords: Sequence[Chord]) -> None:
        if not all(chord[-1] in _STAYING or (len(chord[-1]) == 1 and "Alt" not in chord) for chord in chords):
            self._cursor = self._opener = ""
        self._desktop.press(window, chords)

    def type(self, window: int, text: str, slowly: bool = False) -> None:
        if text.endswith(("\t", "\n")):
            self._cursor = ""
        self._desktop.type(window, text, slowly)
