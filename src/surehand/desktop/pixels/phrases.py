"""Groups a face's ink into phrases: words that stand together on one line."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

import numpy as np

from surehand.desktop.pixels.faces import Face, Image, part, pieces
from surehand.screen import Box

_SMALLEST_LETTER = 5
_WIDEST_SPACE = 1.4
"""In heights of a letter. That of a typewriter's font comes near it."""


@dataclass(frozen=True, eq=False)
class Phrase:
    face: Face
    letters: tuple[Box, ...]
    """From left to right, in the picture. Letters that touch count as one."""

    @property
    def box(self) -> Box:
        return reduce(Box.join, self.letters)

    @property
    def size(self) -> int:
        return max(letter.height for letter in self.letters)

    @property
    def ink(self) -> Image:
        return part(self.face.ink, self.box.moved(-self.face.box.x, -self.face.box.y))

    @property
    def gaps(self) -> list[int]:
        """Before each letter but the first."""
        rights = np.maximum.accumulate([letter.right for letter in self.letters]).tolist()
        return [letter.x - right for letter, right in zip(self.letters[1:], rights, strict=False)]

    def without(self, boxes: list[Box]) -> "Phrase":
        return replace(self, letters=tuple(each for each in self.letters if all(each.clip(b).empty for b in boxes)))

    def split(self, widest: float) -> list["Phrase"]:
        cuts = [0, *(index for index, gap in enumerate(self.gaps, 1) if gap > widest), len(self.letters)]
        return [replace(self, letters=self.letters[start:end]) for start, end in pairwise(cuts)]


def phrases_of(face: Face) -> tuple[list[Phrase], Box | None]:
    """Also where the text cursor is, if it shows. It is wiped from the face's ink, or it would be read as a letter."""
    phrases = _phrases(face)
    cursor = next(filter(None, map(_cursor, phrases)), None)
    if cursor:
        part(face.ink, cursor.moved(-face.box.x, -face.box.y))[:] = 0
        phrases = _phrases(face)
    return phrases, cursor


def _phrases(face: Face) -> list[Phrase]:
    found: list[Phrase] = []
    for phrase in (phrase for line in _lines(face) for phrase in line.split(_WIDEST_SPACE * max(line.size, 9))):
        # Beside something taller, the tall and the short letters of one word may have gone to different lines.
        for other in [other for other in found if _interlock(other.box, phrase.box)]:
            found.remove(other)
            phrase = Phrase(face, tuple(sorted(phrase.letters + other.letters)))
        found.append(phrase)
    return found


def _interlock(one: Box, other: Box) -> bool:
    shared = one.clip(other)
    return shared.width > 0 and shared.height > 0.6 * min(one.height, other.height)


def _lines(face: Face) -> list[Phrase]:
    boxes = sorted(box.moved(*face.box[:2]) for box in pieces(face.ink > 0)[1])
    lines: list[list[Box]] = []
    spans: list[Box] = []
    for letter in (box for box in boxes if box.height >= _SMALLEST_LETTER):
        index = next((i for i in range(len(spans)) if _continues(spans[i], letter)), None)
        if index is None:
            lines.append([letter])
            spans.append(letter)
        else:
            lines[index].append(letter)
            spans[index] = spans[index].join(letter)
    dots = [box for box in boxes if box.height < _SMALLEST_LETTER]
    for index in reversed(range(len(lines))):  # In a large font a comma is as tall as a small font's letter.
        if len(lines[index]) <= 4 and all(any(_is_comma(span, mark) for span in spans) for mark in lines[index]):
            dots += lines.pop(index)
            spans.pop(index)
    strays: list[Box] = []
    for dot in dots:
        near = [(_above_or_below(span, dot), i) for i, span in enumerate(spans) if _takes(span, dot)]
        line = lines[min(near)[1]] if near else strays
        if near and _underlines(dot, line):
            part(face.ink, dot.moved(-face.box.x, -face.box.y))[:] = 0
        else:
            line.append(dot)
    if (
        not lines and strays and face.ink.max() > 90 and reduce(Box.join, strays).height <= 12
    ):  # Such as = or … on a button.
        lines = [strays]
    return [Phrase(face, tuple(sorted(line))) for line in lines]


def _continues(line: Box, letter: Box) -> bool:
    low, high = sorted((line.height, letter.height))
    shared = min(line.bottom, letter.bottom) - max(line.y, letter.y)
    gap = letter.x - line.right
    beside_icon = high > max(22, 1.8 * low) and gap > max(5, 0.6 * low)
    return shared > 0.5 * low and high <= 2.7 * low and gap <= 3 * high and not beside_icon


def _is_comma(line: Box, mark: Box) -> bool:
    return (
        mark.height <= 0.55 * line.height
        and mark.width <= mark.height + 1
        and _takes(line, mark)
        and mark.y < line.bottom
    )


def _underlines(bar: Box, line: list[Box]) -> bool:
    """As under the letter that is a menu's key. An underscore has no letter above it."""
    above = (box for box in line if box.x <= bar.centre[0] < box.right and box.height >= _SMALLEST_LETTER)
    return bar.width >= max(3, 2 * bar.height) and any(0 <= bar.y - box.bottom <= 4 for box in above)


def _above_or_below(line: Box, dot: Box) -> float:
    """The dot of an i belongs to the line below it, though it may be as near to the one above."""
    return max(line.y - dot.bottom, 2 * (dot.y - line.bottom) + 1, 0)


def _takes(line: Box, dot: Box) -> bool:
    reach = 2 * line.height if dot[2:] != (1, 1) else 3  # One pixel is mostly left from a dotted line.
    return line.x - reach <= dot.x <= line.right + reach and _above_or_below(line, dot) <= 0.4 * line.height + 2


def _cursor(line: Phrase) -> Box | None:
    """A thin, even bar that stands alone, or reaches above all letters and below their base line."""
    box, ink = line.box, line.ink.astype(int)
    even = (ink.min(axis=0) > 0) & (np.ptp(ink, axis=0) <= 30)
    columns = np.flatnonzero(even)
    if not len(columns) or columns[-1] - columns[0] > 2 or not 12 <= box.height <= 60:
        return None
    rows = (ink[:, ~even] > 0).sum(axis=1)
    if rows.any():
        base = np.flatnonzero(rows >= 0.45 * rows.max())[-1]
        if rows[0] or base > box.height - 3 or 2 * np.count_nonzero(rows) < min(box.height, 10) + 4 * bool(rows[-1]):
            return None
    return Box(box.x + int(columns[0]), box.y, int(columns[-1] - columns[0]) + 1, box.height)
