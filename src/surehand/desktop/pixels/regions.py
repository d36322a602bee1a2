"""Which parts of a look have only their pixels to show."""

import sys
import time
from dataclasses import dataclass
from typing import Literal

from surehand.desktop.protocol import Surface
from surehand.screen import Box, Control, Layer, Look, Window, unblocked

_SMALLEST_CANVAS = 8000
_MOST_OVER = 2
_PATIENCE, _PATIENCE_WHILE_LOADING = 1.0, 3.0
"""Controls come a little after their window, which should not cost it a reading of its pixels."""


@dataclass(frozen=True)
class Region:
    kind: Literal["window", "canvas", "folder", "menu"]
    box: Box
    window: int
    layer: Layer
    holder: Control | None = None
    """The control of the tree that it is drawn in."""


class Blanks:
    """Keeps track of how long each window has shown no controls."""

    def __init__(self) -> None:
        self._since: dict[int, float] = {}

    def of(self, look: Look, root: int | None) -> tuple[list[Window], bool]:
        """The windows that have no tree, and whether there are others that may yet get one."""
        if not look.window or look.window.terminal:  # It echoes what is typed, which would pass for a result.
            return [], False
        # Windows itself draws a window's menus, and so they are in the tree whatever the toolkit.
        shown = {c.window for c in look.controls if c.type != "MenuItem" or sys.platform != "win32"}
        present = {window.id for window in look.windows} - shown
        self._since = {window: since for window, since in self._since.items() if window in present}
        blank = [w for w in unblocked(look.windows, root) if w.id not in shown and not w.ours]
        now, patience = time.monotonic(), _PATIENCE_WHILE_LOADING if look.loading else _PATIENCE
        # Every toolkit that has a tree also names its process.
        ready = [w for w in blank if not w.process or now >= self._since.setdefault(w.id, now) + patience]
        return ready, len(ready) < len(blank)


def canvases(look: Look) -> list[Region]:
    parents = {control.parent for control in look.controls}
    return [
        Region("folder" if "folder" in c.states else "canvas", c.box, c.window, c.layer, c)
        for c in look.visible
        if "canvas" in c.states and c.id not in parents and c.box.width * c.box.height >= _SMALLEST_CANVAS
        if not _is_backdrop(c, look)
    ]


def _is_backdrop(canvas: Control, look: Look) -> bool:
    """A page that lays its own controls over a canvas says in those what it has to say."""
    beside = (c for c in look.visible if (c.window, c.layer) == (canvas.window, canvas.layer) and c.type != "Pane")
    return sum(c.box != canvas.box and not c.box.empty and canvas.box.encloses(c.box) for c in beside) > _MOST_OVER


def of_windows(blank: list[Window], surfaces: list[Surface], look: Look) -> list[Region]:
    """A dialog without a tree does not say whether it is modal, so it is taken to block the others."""
    shown = [window for window in blank if window.dialog][-1:] or blank[-1:]
    inner = {surface.window: surface.inner for surface in surfaces}
    menus = [] if look.has_open_menu else [surface.box for surface in surfaces if surface.window is None]
    return [
        *(Region("window", inner.get(w.id) or w.box, w.id, Layer.DIALOG if w.dialog else Layer.WINDOW) for w in shown),
        *(Region("menu", box, w.id, Layer.POPUP) for w in shown for box in menus),
    ]


def over(region: Region, surfaces: list[Surface]) -> list[Surface]:
    """What covers a part of it."""
    own = Surface(region.box, None) if region.kind == "menu" else None
    index = next((i for i, s in enumerate(surfaces) if s == own or (not own and s.window == region.window)), None)
    above = [Surface(region.box, 0)] if index is None else surfaces[index + 1 :]
    return [surface for surface in above if not surface.box.clip(region.box).empty]
