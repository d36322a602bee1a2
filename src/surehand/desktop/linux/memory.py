"""Replies that are known to hold still, so that a look asks again only about what may have changed.

Neither sign of change is enough alone: toolkits leave out events, above all for moves, and some changes draw nothing.
So an element's replies are kept only while it has sent no event and its pixels, in plain view, are the same.
"""

import time
from collections.abc import Iterable, Sequence
from typing import Any

from surehand.desktop.linux import pages
from surehand.desktop.linux.bus import Asker, Call, Ref, method
from surehand.desktop.linux.roles import Role
from surehand.desktop.linux.tree import Node
from surehand.desktop.protocol import Surface
from surehand.screen import Box, Picture

_OWN = frozenset(("Accessible", "Component", "Text", "Action", "Properties"))
_BAND = 16
_LAG_SECONDS = 0.6
"""A browser draws first, and tells where things have gone some time later."""
_LONGEST_SECONDS = 10
"""This bounds the age of what changes with no sign at all, as a tooltip's text can. A cell lives for 15."""


def _changed_bands(old: Picture, new: Picture) -> list[Box]:
    box, size = new.box, 4 * new.box.width * _BAND
    pixels = memoryview(new.pixels)
    starts = (at for at in range(0, len(pixels), size) if not old.pixels.startswith(pixels[at : at + size], at))
    return [Box(box.x, box.y + at // size * _BAND, box.width, _BAND) for at in starts]


class Memory:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker
        self._replies: dict[Ref, dict[Call, Any]] = {}
        self._roots: list[tuple[Node, int]] = []
        self._scene: object = None
        self._picture: Picture | None = None
        self._emptied = self._taken = 0.0
        self._calm: dict[Ref, float] = {}
        """Since when each element of a page has looked the same."""
        self._places: dict[Ref, list[int]] = {}
        self._children: dict[Ref, list[Ref]] = {}
        self._cells: dict[Ref, dict[Call, Any]] = {}
        self.doubtful = False
        """Something has moved in this reading, so another element may have taken the place of its double."""

    def forget(self) -> None:
        self._replies, self._places, self._children, self._cells, self._roots = {}, {}, {}, {}, []
        self._emptied, self.doubtful = time.monotonic(), False

    def begin(self, picture: Picture, surfaces: list[Surface], touched: set[Ref] | None) -> None:
        """Drop what may have changed. `touched` have sent events since the last look; None stands for all."""
        old, now, scene = self._picture, time.monotonic(), (picture.box, surfaces)
        roots, self._roots = self._roots, []  # A reading that fails leaves nothing to go by.
        calm, self._calm = self._calm, {}
        kept: dict[Ref, dict[Call, Any]] = {}
        if old and touched is not None and scene == self._scene:
            bands = _changed_bands(old, picture)
            for root, window in roots:
                for node, hidden in _unchanged(root, window, surfaces, (old, picture), bands, touched):
                    self._calm[node.ref] = since = calm.get(node.ref, self._taken)
                    if not node.page or self._taken - since >= _LAG_SECONDS:
                        kept |= {ref: self._replies[ref] for ref in (node.ref, *hidden) if ref in self._replies}
                    if node.type and not (node.page or node.role == Role.TABLE_CELL):
                        # LibreOffice disables its buttons while it saves, and neither draws nor announces that.
                        kept.get(node.ref, {}).pop(method(node.ref, "Accessible.GetState"), None)
        if not kept or now > self._emptied + _LONGEST_SECONDS:
            self.forget()
        else:
            self._replies, self.doubtful = kept, False
        self._scene, self._picture, self._taken = scene, picture, now

    def end(self, roots: list[tuple[Node, int]]) -> None:
        """The trees that were read, each with its window."""
        self._roots = roots

    def ask(self, calls: Sequence[Call]) -> list[Any]:
        if calls and calls[0].member == "GetAccessibleAt":
            return self._ask_for_cells(calls)
        known = self._replies
        replies = [known[call.ref].get(call) if call.ref in known else None for call in calls]
        open_ones = [index for index, reply in enumerate(replies) if reply is None]
        for index, reply in zip(open_ones, self._asker.ask([calls[index] for index in open_ones]), strict=True):
            call, replies[index] = calls[index], reply
            if call.interface.rpartition(".")[2] in _OWN and call.member != "GetAccessibleAtPoint":
                known.setdefault(call.ref, {})[call] = reply
            if call.member == "GetExtents" and reply:
                self.doubtful |= self._places.get(call.ref, reply[:2]) != reply[:2]
                self._places[call.ref] = reply[:2]
            elif call.member == "GetChildren":
                self._take_children(call.ref, [(name, path) for name, path in reply or ()])
        return replies

    def _ask_for_cells(self, calls: Sequence[Call]) -> list[Any]:
        """Calc makes a new element each time that it is asked for a cell, and an old one keeps its old text."""
        old = self._cells.get(calls[0].ref, {})
        cells = {call: cell for call, cell in old.items() if cell and tuple(cell) in self._replies}
        cells = cells if list(old) == calls else {}  # It has scrolled.
        lacking = [call for call in calls if call not in cells]
        cells |= zip(lacking, self._asker.ask(lacking), strict=True)
        self._cells[calls[0].ref] = {call: cells[call] for call in calls}
        return [cells[call] for call in calls]

    def _take_children(self, parent: Ref, children: list[Ref]) -> None:
        """Rows that look alike may have changed places."""
        stale = list(old) if (old := self._children.get(parent, children)) != children else []
        self._children[parent] = children
        while stale:
            self._replies.pop(ref := stale.pop(), None)
            stale += self._children.pop(ref, ())


def _unchanged(
    root: Node,
    window: int,
    surfaces: list[Surface],
    pictures: tuple[Picture, Picture],
    bands: list[Box],
    touched: set[Ref],
) -> Iterable[tuple[Node, list[Ref]]]:
    """The elements that show no sign of change, each with its hidden children."""
    own = next((index for index, surface in enumerate(surfaces) if surface.window == window), None)
    if own is None:
        return
    old, new = pictures
    view, covers = surfaces[own].box.clip(new.box), [surface.box for surface in surfaces[own + 1 :]]

    def looks_the_same(box: Box) -> bool:
        if not view.encloses(box) or any(not box.clip(cover).empty for cover in covers):
            return False
        parts = (box.grown(2).clip(band) for band in bands if band.y < box.bottom + 2 and box.y - 2 < band.bottom)
        return all(old.cut(part) == new.cut(part) for part in parts)

    stop, stack = pages.stop_button(root.walk()), [(root, False)]
    while stack:
        node, same = stack.pop()
        if node.offscreen or node.floating:
            continue
        # What has no box of its own goes by what is around it.
        same = same if (box := node.box.clip(node.clip)).empty else looks_the_same(box)
        if same and node.ref not in touched and node is not stop:
            shown = {child.ref for child in node.children}
            yield node, [ref for ref in node.listed if ref not in shown and ref not in touched]
        stack += [(child, same) for child in node.children]
