"""A run's screenshots, made small: most are an earlier one with a few patches, and no image is stored twice."""

import base64
import hashlib
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image, ImageChops

from surehand.report.lines import Log

BUDGET = 24_000_000
"""Bytes of images. Where a run needs more, its earlier pictures lose detail."""
_BAND = 64
_MOST_BASES = 4
_FLAT = 2000
"""With so few colours, as in text and widgets, exact pixels take less room than lossy ones."""


class Layer(NamedTuple):
    image: int
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Picture:
    number: int
    width: int
    height: int
    blank: bool


class Album:
    def __init__(self, log: Log, names: Sequence[str]) -> None:
        """The first names get the most detail. One whose file is missing or damaged is left out."""
        self.pictures: dict[str, Picture] = {}
        self.layers: list[list[Layer]] = []
        """Of each picture, from the bottom."""
        self.images: list[str] = []
        self.reduced = False
        self._log, self._spent = log, 0
        self._files: dict[bytes, Picture] = {}
        self._stored: dict[tuple[tuple[int, int], bytes], int] = {}
        self._bases: list[tuple[Image.Image, Layer]] = []
        for index, name in enumerate(names):
            self._allowed = BUDGET * (1 + 3 * index / len(names)) / 4
            if picture := self._add(name):
                self.pictures[name] = picture

    def _add(self, name: str) -> Picture | None:
        try:
            if not (path := self._log.file(name)):
                return None
            data = path.read_bytes()
            if (digest := hashlib.sha256(data).digest()) not in self._files:
                image = Image.open(io.BytesIO(data), formats=["PNG"]).convert("RGB")
                self.layers.append(self._layers(image))
                self._files[digest] = Picture(len(self.layers) - 1, *image.size, blank=bool(image.getcolors(1)))
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            return None
        return self._files[digest]

    def _layers(self, image: Image.Image) -> list[Layer]:
        for base, layer in (each for each in self._bases if each[0].size == image.size):
            boxes = list(_changes(base, image))
            if sum((right - x) * (bottom - y) for x, y, right, bottom in boxes) < image.width * image.height / 3:
                return [layer, *(self._layer(image.crop(box), *box[:2]) for box in boxes)]
        self._bases = [(image, self._layer(image, 0, 0)), *self._bases][:_MOST_BASES]
        return [self._bases[0][1]]

    def _layer(self, image: Image.Image, x: int, y: int) -> Layer:
        if (key := (image.size, hashlib.sha256(image.tobytes()).digest())) not in self._stored:
            self.images.append(f"data:image/webp;base64,{base64.b64encode(self._encoded(image)).decode()}")
            self._stored[key] = len(self.images) - 1
        return Layer(self._stored[key], x, y, *image.size)

    def _encoded(self, image: Image.Image) -> bytes:
        data, over = io.BytesIO(), self._spent - self._allowed
        if over > 0:
            self.reduced = True
            image.reduce(2 + int(20 * over / BUDGET)).save(data, "WEBP", quality=50, method=1)
        elif image.getcolors(_FLAT):
            image.save(data, "WEBP", lossless=True, quality=25, method=1)
        else:
            image.save(data, "WEBP", quality=75, method=2)
        self._spent += data.tell()
        return data.getvalue()


def _changes(base: Image.Image, image: Image.Image) -> Iterator[tuple[int, int, int, int]]:
    """A box for each band that differs, so that two small changes far apart make no large patch."""
    difference = ImageChops.difference(base, image)
    for top in range(0, image.height, _BAND):
        if box := difference.crop((0, top, image.width, top + _BAND)).getbbox():
            yield box[0], top + box[1], box[2], top + box[3]
