"""The small shapes that say what a control is: a check box, a radio button, an arrow, a password's dots."""

from typing import NamedTuple

import cv2
import numpy as np

from surehand.desktop.pixels.faces import Face, Image, part, pieces
from surehand.desktop.pixels.phrases import Phrase
from surehand.screen import Box


class Toggle(NamedTuple):
    type: str
    states: tuple[str, ...]
    caption: Phrase


def toggle_before(phrase: Phrase, image: Image) -> Toggle | None:
    """If the phrase begins with a check box or a radio button."""
    first, *rest = phrase.split(2)
    box, ink = first.box, first.ink
    if not rest or not 9 <= box.height <= 24 or abs(box.width - box.height) > 1:
        return None
    caption = Phrase(phrase.face, phrase.letters[len(first.letters) :])
    shape = np.zeros_like(ink)
    cv2.fillConvexPoly(shape, cv2.convexHull(cv2.findNonZero(ink)), (1,))
    sides = [side.any(axis=0).mean() for side in (ink[:2], ink[-2:], ink.T[:2], ink.T[-2:])]
    if min(sides) > 0.8 and shape.mean() > 0.9:
        return Toggle("CheckBox", _state(part(image, box), phrase.face), caption)
    round_ = shape.mean() < 0.9 and min((shape == shape[::-1]).mean(), (shape == shape[:, ::-1]).mean()) > 0.85
    rim = ink[(shape > 0) & (cv2.erode(shape, np.ones((5, 5), np.uint8), borderValue=(0,)) == 0)]
    # A letter such as O is hollow, and as dark as its neighbours.
    if round_ and ((ink[shape > 0] > 0).mean() > 0.88 or rim.max() < 0.7 * caption.ink.max()):
        return Toggle("RadioButton", _state(part(image, box), phrase.face), caption)
    return None


def _state(image: Image, face: Face) -> tuple[str, ...]:
    """A mark inside means ticked, and so does a strong colour. A pale or grey filling may mean anything."""
    edge = round(len(image) * 0.3)
    core = image[edge:-edge, edge:-edge].astype(int)
    light, ground = core.mean(axis=2), sum(face.colour) / 3
    coloured, apart = np.ptp(core.mean(axis=(0, 1))) > 30, abs(light.mean() - ground)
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
