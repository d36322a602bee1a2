"""Turns the ink of one phrase into text, with RapidOCR's recogniser."""

import hashlib
import os
import re
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from surehand.desktop.pixels.faces import Image
from surehand.screen import UNSURE

_CERTAIN, _LIKELY = 0.97, 0.7
"""A word counts if each of its characters is certain, or if readings at different sizes agree on it."""
_MOST_KEPT = 5000
_SIGNS = {"十": "+", "一": "-", "—": "-", "–": "-", "二": "="}
"""What the model makes of a sign that stands alone."""


def _sign(ink: Image) -> str:
    """A sign that stands alone, as on a keypad. The model is sure that a slash is a 1."""
    dark = ink > 0.4 * ink.max()
    dark = dark[dark.any(axis=1)][:, dark.any(axis=0)]
    height, width = dark.shape
    rows, columns = dark.sum(axis=1), dark.sum(axis=0)
    if max(height, width) <= 4 and abs(height - width) <= 1:
        return "."
    middles = (dark * np.arange(width)).sum(axis=1) / rows
    straight = np.abs(middles - np.linspace(middles[0], middles[-1], height)).max() <= 1
    if straight and np.ptp(rows) <= 2 and middles[0] - middles[-1] > height / 5:
        return "/"
    crossed = rows[height // 2] == width and columns[width // 2] == height and dark.mean() < 0.5
    return "+" if crossed and abs(height - width) <= 2 and max(rows[0], rows[-1]) <= width / 3 else ""


def _gaps(ink: Image) -> list[int]:
    """The widths of the empty spaces between its letters."""
    return [step - 1 for step in np.diff(np.flatnonzero(ink.any(axis=0))).tolist() if step > 1]


def _begins_with_capital(text: str, ink: Image) -> bool:
    """Some capitals differ from their small letters only in height, which the model does not mind."""
    first = ink[:, : max(round(0.45 * len(ink)), 1)]
    top = first[:, np.logical_and.accumulate(first.any(axis=0))].any(axis=1).argmax()
    lowest = (0.12 if re.search("[gjpqy_,]", text) else 0.19) * len(ink)
    return bool(re.match(r"[cosuvwxz].*[bdhkl\d]", text) and top <= lowest)


class Recogniser:
    def __init__(self) -> None:
        self._known: dict[bytes, str] = {}

    @cached_property
    def _engine(self) -> Any:
        # Otherwise ONNX Runtime reports its use to its maker. It reads the variable on import.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from rapidocr import RapidOCR

        onnxruntime.disable_telemetry_events()
        return RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.return_word_box": True,  # This gives each character's probability.
                "Rec.rec_img_shape": [3, 48, 48],  # Otherwise the shortest word is padded to 320 pixels.
                "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # More mostly spin, on pictures as small as these.
            }
        )

    def text(self, ink: Image) -> str:
        """With UNSURE in the place of each word that is in doubt. The same ink is read once."""
        key = hashlib.blake2b(repr(ink.shape).encode() + ink.tobytes(), digest_size=16).digest()
        text = self._known.pop(key) if key in self._known else self._sure(ink)
        self._known[key] = text
        if len(self._known) > _MOST_KEPT:
            del self._known[next(iter(self._known))]
        return text

    def _sure(self, ink: Image) -> str:
        if sign := _sign(ink):
            return sign
        words = self._words(ink, margin=0.25, stretch=1.3)
        text, gaps = " ".join(word for word, _ in words), _gaps(ink)
        # The model may be certain of every letter that it gives, and leave out a space or the fi of "file".
        complete = len(text.replace(" ", "")) + text.count('"') > len(gaps) or not text.isascii()
        spaces = sum(gap >= max(4, 0.36 * len(ink)) for gap in gaps)
        if words and complete and text.count(" ") >= spaces and min(p for _, p in words) >= _CERTAIN:
            return text
        readings = [words, self._words(ink, margin=0.2, stretch=1), self._words(ink, margin=0.5, stretch=1)]
        for other in readings:
            if len(words) < len(other) <= spaces + 1 and "".join(w for w, _ in other) == text.replace(" ", ""):
                words = other

        def counts(word: str, probability: float) -> bool:
            found = [dict(reading).get(word, 0) for reading in readings]
            likely = sum(each >= _LIKELY for each in found)
            return (complete and probability >= _CERTAIN) or likely > 1 or (likely > 0 and all(found))

        return " ".join(word if counts(word, probability) else UNSURE for word, probability in words) or UNSURE

    def _words(self, ink: Image, margin: float, stretch: float) -> list[tuple[str, float]]:
        """Each with the probability of its least likely character."""
        height = max(len(ink), 10)
        side = round(margin * height)
        top = side + (height - len(ink)) // 2
        black_on_white = 255 - cv2.convertScaleAbs(ink, alpha=255 / max(int(ink.max()), 1))
        padded = np.pad(black_on_white, ((top, top), (side + 1, side + 1)), constant_values=255)
        scale = 48 / len(padded)
        sized = cv2.resize(
            padded, (max(round(padded.shape[1] * scale * stretch), 8), 48), interpolation=cv2.INTER_CUBIC
        )
        read = self._engine.recognize_txt([cv2.cvtColor(sized, cv2.COLOR_GRAY2BGR)])
        text, probabilities = read.txts[0], read.word_results[0].confs
        if text in ("0", "O", "o") and ink.shape[1] <= 0.8 * len(ink):
            return [("0", 1)]
        if text in _SIGNS:
            return [(_SIGNS[text], 1)]
        if _begins_with_capital(text, ink):
            text = text[0].upper() + text[1:]
        # It cannot count the dots of an ellipsis.
        words = re.finditer(r"(\S+?)(\.{2,}|\.*…\.*)?(?!\S)", text)
        return [(word[1] + "..." * bool(word[2]), min(probabilities[word.start() : word.end(1)])) for word in words]
