"""Splits a picture into faces, the areas of one colour that programs draw text on, each with its ink."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from surehand.screen import Box

Image = NDArray[np.uint8]
Colour = tuple[int, ...]
TALLEST_LETTER = 90
_SHADING = 6
"""Neighbouring pixels that differ by no more lie on one face, which may be a gradient."""
_FAINT = 14


@dataclass(frozen=True, eq=False)
class Face:
    box: Box
    colour: Colour
    square: bool
    """It is a rectangle, perhaps with round corners."""
    ink: Image
    """Within its box, how far each pixel of what is written on it stands out. Other faces are left out."""


def part(image: Image, box: Box) -> Image:
    return image[max(box.y, 0) : box.bottom, max(box.x, 0) : box.right]


def distance(one: Colour, other: Colour) -> int:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def pieces(mask: NDArray[np.bool_]) -> tuple[NDArray[np.int32], list[Box], list[int]]:
    """A map of the connected pieces, numbered from 1, and the box and area of each."""
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=8)
    return np.asarray(numbers, np.int32), [Box(*row) for row in stats[1:, :4].tolist()], stats[1:, 4].tolist()


def faces_of(image: Image) -> tuple[list[Face], list[Box]]:
    """The faces, the largest first; and the large places that have none, such as photographs."""
    height, width = image.shape[:2]
    across, down = _alike(image[:, 1:], image[:, :-1]), _alike(image[1:], image[:-1])
    # Between every two pixels stands one that says whether they are joined.
    joints = np.zeros((2 * height - 1, 2 * width - 1), np.uint8)
    joints[::2, ::2], joints[::2, 1::2], joints[1::2, ::2] = 1, across, down
    count, fine, stats, _ = cv2.connectedComponentsWithStats(joints, connectivity=4)
    numbers = np.asarray(fine[::2, ::2], np.int32)
    solid = cv2.erode((across[:-1] & down[:, :-1]).view(np.uint8), np.ones((4, 4), np.uint8), borderValue=(0,))
    areas, shapes = np.bincount(numbers.ravel(), minlength=count), {}
    for number in np.flatnonzero(np.bincount(numbers[:-1, :-1][solid > 0])):
        x, y, wide, high = stats[number, :4].tolist()
        box = Box(x // 2, y // 2, wide // 2 + 1, high // 2 + 1)
        own = numbers[box.y : box.bottom, box.x : box.right] == number
        square = _is_square(own)
        if min(box[2:]) >= 12 and max(box[2:]) > 20 and (square or areas[number] > 2000):
            shapes[number] = box, own, square
    on_a_face = np.isin(numbers, list(shapes))
    faces = [_face(part(image, b), b, own, square, on_a_face) for b, own, square in shapes.values()]
    busy = cv2.morphologyEx((~on_a_face).view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    _, boxes, sizes = pieces(busy > 0)
    pictures = [box for box, size in zip(boxes, sizes, strict=True) if size > TALLEST_LETTER**2]
    return sorted(faces, key=lambda face: -face.box.width * face.box.height), pictures


def _is_square(own: NDArray[np.bool_]) -> bool:
    sides = [float(side.mean()) for side in (own[0], own[-1], own[:, 0], own[:, -1])]
    if own.shape[1] < 1.5 * len(own) <= 1.5 * TALLEST_LETTER and min(sides) < 0.75 and np.ptp(sides) > 0.15:
        return bool(own.mean() > 0.85)  # Its sides do not tell it from a large, bold letter.
    return (min(sides[:2]) > 0.5 and sum(sides) > 2.4) or (own.mean() > 0.85 and own.size < 20_000)


def without_noise(image: Image) -> Image:
    """A remote desktop's compression leaves ripples around every edge, which would cut words apart."""
    steps = np.diff(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.int16))
    slight = np.where(np.abs(steps) <= 12, steps, 0)
    ripples, edges = np.count_nonzero(slight[:, 1:] * slight[:, :-1] < 0), np.count_nonzero(np.abs(steps) > 40)
    return np.asarray(cv2.bilateralFilter(image, 9, 45, 7), np.uint8) if 2 * ripples > edges else image


def without_dotted_lines(image: Image) -> Image:
    """Such a ring shows the focus, and would pass for punctuation."""
    dotted, light = np.zeros(image.shape[:2], np.uint8), cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    for lines, found in ((light, dotted), (light.T, dotted.T)):
        alternates = np.zeros(lines.shape, np.uint8)
        alternates[:, 1:-1] = (lines[:, 2:] == lines[:, :-2]) & (cv2.absdiff(lines[:, 2:], lines[:, 1:-1]) > 40)
        runs = cv2.erode(alternates, np.ones((1, 9), np.uint8), borderValue=(0,))
        found[cv2.dilate(runs, np.ones((1, 9), np.uint8)) > 0] = 1
    return np.where(dotted[..., None] > 0, cv2.medianBlur(image, 7), image).astype(np.uint8) if dotted.any() else image


def _alike(one: Image, other: Image) -> NDArray[np.bool_]:
    return np.asarray(cv2.inRange(cv2.absdiff(one, other), (0,) * 3, (_SHADING,) * 3) > 0)


def _face(image: Image, box: Box, own: NDArray[np.bool_], square: bool, on_a_face: NDArray[np.bool_]) -> Face:
    colour = tuple(round(channel) for channel in cv2.mean(image, own.view(np.uint8))[:3])
    holes, boxes, sizes = pieces(~own)
    written = np.array([False, *(not _is_drawing(hole, size) for hole, size in zip(boxes, sizes, strict=True))])
    written[holes[on_a_face[box.y : box.bottom, box.x : box.right]]] = False
    for y, x in ((0, 0), (0, -1), (-1, 0), (-1, -1)):  # What a round corner leaves of the surroundings.
        if holes[y, x] and sizes[holes[y, x] - 1] <= 0.45 * min(box[2:]) ** 2 / 2 and not own[-1 - y, -1 - x]:
            written[holes[y, x]] = False
    ink = written[holes]
    ink |= _letters_on_lines(~own & ~ink, ink)
    apart = cv2.transform(cv2.absdiff(image, np.full_like(image, colour)), np.full((1, 3), 1 / 3))
    return Face(box, colour, square, np.where(ink & (apart > _FAINT), apart, 0).astype(np.uint8))


def _letters_on_lines(rest: NDArray[np.bool_], ink: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Letters that touch a frame were left out with it, and "Unsaved" must not be read as "saved"."""
    mask = rest.view(np.uint8)
    across, down = (cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones(run, np.uint8)) for run in ((1, 41), (31, 1)))
    numbers, boxes, sizes = pieces(rest & (across == 0) & (down == 0))
    letters = (
        box.height >= 5
        and box.width >= 3
        and not _is_drawing(box, size)
        and part(ink.view(np.uint8), box.grown(4)).any()
        for box, size in zip(boxes, sizes, strict=True)
    )
    return np.array([False, *letters])[numbers]


def _is_drawing(box: Box, size: int) -> bool:
    """A rule, an outline or a picture, and no letter or word."""
    outline = box.width > 40 and box.height > 16 and size < 0.15 * box.width * box.height
    return box.height > TALLEST_LETTER or outline or (box.height <= 3 and box.width > 24)
