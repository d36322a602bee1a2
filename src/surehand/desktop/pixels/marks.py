"""The small shapes that say what a control is: a check box, a radio button, an arrow, a password's dots."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from surehand.desktop.pixels.faces import Face, Image, part, pieces
from surehand.desktop.pixels.phrases import Phrase
from surehand.screen import Box


class Toggle(NamedTuple):
    type: str
    states: tuple[str, ...]
    mark: Box
    caption: Phrase


def toggles_in(phrase: Phrase, image: Image) -> tuple[Phrase, list[Toggle]]:
    """What comes before its first check box or radio button, and those. They may stand as close together as words."""
    shapes = phrase.split(0)
    kinds = {index: kind for index in range(len(shapes) - 1) if (kind := _toggle_type(shapes, index))}
    starts = [index for index in kinds if index + 1 not in kinds and index - 1 not in kinds]  # Not a row of dots.

    def joined(start: int, end: int) -> Phrase:
        return Phrase(phrase.face, tuple(letter for shape in shapes[start:end] for letter in shape.letters))

    return joined(0, min(starts, default=len(shapes))), [
        Toggle(kinds[at], _state(part(image, shapes[at].box), phrase.face), shapes[at].box, joined(at + 1, end))
        for at, end in pairwise([*starts, len(shapes)])
    ]


def _toggle_type(shapes: list[Phrase], index: int) -> str:
    box, after = shapes[index].box, shapes[index + 1].box
    if not 9 <= box.height <= 24 or abs(box.width - box.height) > 1 or after.x - box.right < 2:
        return ""
    ink, letters = shapes[index].ink, max(int(shape.ink.max()) for shape in shapes[index + 1 : index + 4])
    hull = np.zeros_like(ink)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(ink)), (1,))
    inner = cv2.erode(hull, np.ones((5, 5), np.uint8), borderValue=(0,)) > 0
    # A letter such as O has gaps, and no colour but that of its neighbours.
    flat = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))[1:, 1:] == 0
    painted = np.count_nonzero(flat & (ink[1:, 1:] > 0) & (np.abs(ink[1:, 1:].astype(int) - letters) > 14)) >= 6
    solid = (ink[hull > 0] > 0.8 * letters).mean() > 0.95
    no_letter = painted or solid or ink[(hull > 0) & ~inner].max() < 0.6 * letters
    sides = min(side.any(axis=0).mean() for side in (ink[:2], ink[-2:], ink.T[:2], ink.T[-2:]))
    if sides > 0.8 and hull.mean() > 0.9:
        apart = after.x - box.right > 3 and (not index or box.x - shapes[index - 1].box.right > 4)
        rim = np.concatenate((ink[0], ink[-1], ink[:, 0], ink[:, -1]))
        return "CheckBox" if no_letter or (apart and rim.min() > 0.4 * rim.max()) else ""
    even = min((hull == hull[::-1]).mean(), (hull == hull[:, ::-1]).mean()) > 0.85
    return "RadioButton" if even and no_letter else ""


def _state(image: Image, face: Face) -> tuple[str, ...]:
    """A mark inside means ticked, and so does a strong colour. A pale or grey filling may mean anything."""
    down, across = (np.abs(np.arange(size) - (size - 1) / 2) for size in image.shape[:2])
    core = image[down[:, None] + across <= 0.3 * len(image)].astype(int)  # It fits within a diamond.
    light, ground = core.mean(axis=1), sum(face.colour) / 3
    coloured, apart = np.ptp(core.mean(axis=0)) > 30, abs(light.mean() - ground)
    if np.ptp(light) > 100 or (coloured and apart > 100):
        return ("checkable", "checked")
    empty = np.ptp(light) < 20 and not coloured and (light.mean() > 245 or apart < 32)
    return ("checkable",) if empty else ("checkable", "unreadable")


def arrows_at_end(field: Box, inside: list[Phrase], image: Image) -> list[Box]:
    """The one arrow of a drop-down or the two of a spinner, in or just after a field."""
    last = [phrase.box for phrase in inside if phrase.box.x >= field.right - 18]
    if len(last) == 2 and not last[0].level_with(last[1]):
        return last
    for phrase in inside:  # Tk's menu button has a small bar.
        bar = Phrase(phrase.face, phrase.letters[-1:])
        flat = 8 <= bar.box.width <= 20 and 4 <= bar.box.height <= bar.box.width / 1.5
        if flat and bar.box.x >= field.right - 32 and (bar.ink[[0, -1]] > 0).mean() > 0.85:
            return [bar.box]
    strip = Box(field.right - 18, field.y, 36, field.height).clip(Box(0, 0, image.shape[1], len(image)))
    light = part(image, strip).mean(axis=2)
    numbers, boxes, _ = pieces(np.abs(light - np.median(light)) > 90)
    arrows = []
    for number, box in enumerate(boxes, 1):
        steps = set(np.diff((numbers[box.y : box.bottom] == number).sum(axis=1)).tolist())
        if 4 <= box.width <= 14 and 3 <= box.height < box.width and (steps <= {-2, -1} or steps <= {1, 2}):
            arrows.append((box.moved(*strip[:2]), min(steps) < 0))
    return [box for box, _ in arrows] if [down for _, down in arrows] in ([True], [False, True]) else []


def repeats_in(phrase: Phrase) -> int:
    """How many times it repeats one small mark, as a password field does; 0 if it does not."""
    ink = phrase.ink.astype(int)
    width = ink.shape[1]
    steps = range(4, min(width, 20))
    step = next(
        (n for n in steps if width > 1.5 * n and np.abs(ink[:, n:] - ink[:, :-n]).mean() < 0.12 * ink.mean()), 0
    )
    return round((width + 1) / step) if step else 0
