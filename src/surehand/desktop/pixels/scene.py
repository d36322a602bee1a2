"""One picture, taken apart into faces and phrases."""

from functools import reduce

from surehand.desktop.pixels.faces import Image, faces_of, without_dotted_lines, without_noise
from surehand.desktop.pixels.phrases import Phrase, phrases_of
from surehand.desktop.pixels.recognition import Recogniser
from surehand.screen import UNSURE, Box, Control

_GREYED, _CLEAR = 75, 140
"""How far ink stands out at most when it is greyed out, and at least when it surely is not."""


def control(kind: str, name: str, box: Box, *states: str) -> Control:
    return Control("", kind, name, None, (*states, "drawn"), box, f"{kind}{box.x},{box.y}")


def span_of(phrases: list[Phrase]) -> Box:
    return reduce(Box.join, (phrase.box for phrase in phrases))


def rows_of(phrases: list[Phrase]) -> list[list[Phrase]]:
    rows: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda each: each.box.centre[1]):
        if rows and rows[-1][0].box.level_with(phrase.box):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [sorted(row, key=lambda each: each.box.x) for row in rows]


class Scene:
    """All boxes count from its corner."""

    def __init__(self, image: Image, recogniser: Recogniser) -> None:
        self.image, self._recogniser = without_dotted_lines(without_noise(image)), recogniser
        self.box = Box(0, 0, image.shape[1], len(image))
        self.faces, self._pictures = faces_of(self.image)
        found = {face: phrases_of(face) for face in self.faces}
        self.phrases = [phrase for phrases, _ in found.values() for phrase in phrases]
        self.cursors = {face: cursor for face, (_, cursor) in found.items() if cursor}

    def text(self, phrase: Phrase) -> str:
        return self._recogniser.text(phrase.ink)

    def caption(self, kind: str, phrases: list[Phrase], box: Box | None = None, *states: str) -> Control:
        strength, name = max(int(phrase.ink.max()) for phrase in phrases), " ".join(map(self.text, phrases))
        usable = ("enabled",) if strength >= _CLEAR else ("disabled",) if strength < _GREYED and kind != "Text" else ()
        span = span_of(phrases)
        if (kind, name) == ("Text", UNSURE) and len(phrases[0].letters) <= 3 and span.width > 3 * span.height:
            kind = "Image"  # Such as a scroll bar.
        # Where its text begins stays the same when hovering changes its looks, and with them its type.
        return Control("", kind, name, None, (*usable, *states, "drawn"), box or span, f"{span.x},{phrases[0].box.y}")

    def is_icon(self, phrase: Phrase) -> bool:
        """One shape that is filled in; or that reads as nothing, and has not the build of a letter."""
        width, height = phrase.box[2:]
        filled = min(width, height) > 12 and 2 * width > height and (phrase.ink > 0).mean() > 0.7
        letter = 8 <= height <= 20 and 3 <= width < height
        compact = width <= max(1.6 * height, 20) and not letter
        return (filled and len(phrase.letters) == 1) or (compact and self.text(phrase) == UNSURE)

    def unread(self) -> list[Control]:
        """Text may stand on a photograph, where it is not found."""
        return [control("Image", UNSURE, box) for box in self._pictures]
