"""Reads the regions of one picture, and remembers what it has read."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from surehand.desktop.pixels import lists
from surehand.desktop.pixels.faces import Image, part
from surehand.desktop.pixels.form import Form
from surehand.desktop.pixels.recognition import Recogniser
from surehand.desktop.pixels.regions import Region
from surehand.desktop.pixels.scene import Scene, control
from surehand.desktop.protocol import Surface
from surehand.screen import UNSURE, Box, Control, Picture

_MOST_REGIONS, _MOST_VIEWS = 12, 4
_NEAR = 14
"""Text that comes so near to what covers it may go on beneath."""


@dataclass
class _Memory:
    image: Image | None = None
    views: dict[bytes, list[Control]] = field(default_factory=dict)
    """By their pixels. A blinking cursor goes back and forth between two."""
    written_in: set[Box] = field(default_factory=set)


class Reader:
    def __init__(self) -> None:
        self._recogniser = Recogniser()
        self._memories: dict[str, _Memory] = {}

    def controls(self, region: Region, picture: Picture, covers: Sequence[Surface]) -> list[Control]:
        box = region.box.clip(picture.box)
        if min(box[2:]) < 12:
            return []
        name = (
            region.holder.id
            if region.holder
            else f"{region.window}/{region.kind}{box[:2] if region.kind == 'menu' else ''}"
        )
        memory = self._memories[name] = self._memories.pop(name, _Memory())
        if len(self._memories) > _MOST_REGIONS:
            del self._memories[next(iter(self._memories))]
        whole = np.frombuffer(picture.pixels, np.uint8).reshape(picture.box.height, picture.box.width, 4)
        image = np.ascontiguousarray(part(whole, box.moved(-picture.box.x, -picture.box.y))[:, :, :3])
        hidden = _uncover(image, [replace(s, box=s.box.clip(box).moved(-box.x, -box.y)) for s in covers], memory)
        seen = [
            each
            for each in self._view(region, image, memory)
            if all(each.box.clip(h.grown(_NEAR)).empty for h in hidden)
        ]
        seen += [control("Image", UNSURE, cover) for cover in hidden]
        holder = region.holder
        scrolls = holder is not None and region.kind == "folder" and "truncated" in holder.states
        if scrolls:
            seen = [lists.minding_edges(each, box.height) for each in seen]
        if scrolls or box != region.box:
            seen.append(replace(control("Image", UNSURE, Box(0, 0, 0, 0), "offscreen"), id="edge"))
        return [
            replace(
                each,
                box=each.box.moved(box.x, box.y),
                id=f"{name}@{each.id}",
                parent=f"{name}@{each.parent}" if each.parent else holder.id if holder else "",
                within=holder.within if holder else (),
                layer=region.layer,
                window=region.window,
            )
            for each in seen
        ]

    def _view(self, region: Region, image: Image, memory: _Memory) -> list[Control]:
        key = hashlib.sha256(repr((image.shape, len(memory.written_in))).encode() + image.tobytes()).digest()
        if key not in memory.views:
            scene = Scene(image, self._recogniser)
            if region.kind == "menu":
                found = lists.menu_items(scene)
            elif region.kind == "folder":
                found = lists.folder_items(scene)
            else:
                found = Form(scene, memory.written_in, region.kind == "window").controls()
                memory.written_in |= {each.box for each in found if "focused" in each.states}
            memory.views = dict([*memory.views.items(), (key, _in_reading_order(found))][-_MOST_VIEWS:])
        return memory.views[key]


def _uncover(image: Image, covers: list[Surface], memory: _Memory) -> list[Box]:
    """Put back what an open menu hides, and wipe out what any other window does. Gives the latter places."""
    earlier = memory.image if memory.image is not None and memory.image.shape == image.shape else None
    hidden = []
    for cover in covers:
        if cover.window is None and earlier is not None:
            part(image, cover.box.grown(2))[:] = part(earlier, cover.box.grown(2))
        else:
            hidden.append(cover.box)
    for box in hidden:
        part(image, box)[:] = (255, 0, 255)
    memory.image = None if hidden else image
    return hidden


def _in_reading_order(controls: list[Control]) -> list[Control]:
    """What a field holds follows it."""
    rows: list[list[Control]] = []
    for each in sorted((c for c in controls if not c.parent), key=lambda c: c.box.y + min(c.box.height, 24) // 2):
        first_line = each.box._replace(height=min(each.box.height, 24))
        if rows and rows[-1][0].box._replace(height=min(rows[-1][0].box.height, 24)).level_with(first_line):
            rows[-1].append(each)
        else:
            rows.append([each])
    outer = [each for row in rows for each in sorted(row, key=lambda c: c.box.x)]
    return [each for holder in outer for each in (holder, *(c for c in controls if c.parent == holder.id))]
