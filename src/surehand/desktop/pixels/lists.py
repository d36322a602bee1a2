"""Pictures whose every text is known to be an item: an open menu, and a folder's icons."""

import re
from dataclasses import replace

from surehand.desktop.pixels.faces import distance
from surehand.desktop.pixels.phrases import Phrase
from surehand.desktop.pixels.scene import Scene, rows_of, span_of
from surehand.screen import UNSURE, Control

_MARGIN = 24
"""A menu draws its ticks and arrows within so many pixels of its sides."""
_LINE_GAP = 12


def menu_items(scene: Scene) -> list[Control]:
    """An item's keys become its description."""
    items = []
    for row in rows_of([phrase for phrase in scene.phrases if phrase.size >= 5]):
        ticked = _is_ticked(row[0])
        if ticked:
            row[0] = Phrase(row[0].face, row[0].letters[1:])
        row = [p for p in row if p.letters and p.box.x < scene.box.right - _MARGIN]
        if row := [phrase for phrase in row if len(row) == 1 or not scene.is_icon(phrase)]:
            item = scene.caption("MenuItem", row[:1], None, *(("checkable", "checked") if ticked else ()))
            items.append(replace(item, description=" ".join(map(scene.text, row[1:]))))
    return items


def _is_ticked(phrase: Phrase) -> bool:
    mark = Phrase(phrase.face, phrase.letters[:1])
    if mark.box.right > _MARGIN or mark.box.width > 14 or min(phrase.gaps[:1], default=9) < 3:
        return False
    ink = mark.ink > 0.5 * mark.ink.max()
    half = ink.shape[1] // 2
    # A tick's right arm is the longer, and a radio item has a dot.
    tick = not ink[:2, :half].any() and ink[0, -2:].any() and not ink[-2:, -2:].any() and ink[:, 0].any()
    return bool(tick or (ink.mean() > 0.7 and abs(mark.box.width - mark.box.height) <= 1))


def folder_items(scene: Scene) -> list[Control]:
    """A long name is wrapped and centred, and its last line alone would name another file."""
    names: list[list[Phrase]] = []
    for phrase in (p for row in rows_of(scene.phrases) for p in row if _is_name(scene, p)):
        above = next((name for name in names if _wraps(name[-1], phrase)), None)
        if above:
            above.append(phrase)
        else:
            names.append([phrase])
    items = []
    for lines in names:
        selected = ["selected"] * (distance(lines[0].face.colour, scene.faces[0].colour) > 40)
        item = scene.caption("ListItem", lines, None, *selected)
        items.append(replace(item, name=re.sub(r"(?<=[-_]) ", "", item.name) if lines[1:] else item.name))
    return items


def minding_edges(item: Control, height: int) -> Control:
    """In a view that scrolls, a name at the upper or lower edge may have another line beyond it."""
    within = item.box.y > _LINE_GAP and item.box.bottom < height - _LINE_GAP
    return item if within or item.type != "ListItem" else replace(item, name=f"{item.name} {UNSURE}")


def _is_name(scene: Scene, phrase: Phrase) -> bool:
    """And no part of an icon. A selected name stands on a band that it nearly fills."""
    face = phrase.face
    own = [other for other in scene.phrases if other.face is face]
    placed = face is scene.faces[0] or span_of(own).width > face.box.width - 12
    return placed and phrase.size <= 24 and phrase.ink.max() > 90 and not scene.is_icon(phrase)


def _wraps(above: Phrase, below: Phrase) -> bool:
    return abs(above.box.centre[0] - below.box.centre[0]) <= 6 and 0 <= below.box.y - above.box.bottom <= _LINE_GAP
