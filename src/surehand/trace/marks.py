"""Screenshots as images, and with numbers on their controls."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from surehand.screen import Box, Control, Picture
from surehand.settings import Settings

_COLOURS = {
    "Button": "#FFF68F", "Edit": "#A5F0B5", "TabItem": "#A5E7F0", "Document": "#FFD18A", "ListItem": "#D9C3FE",
    "MenuItem": "#E7FEC3", "TreeItem": "#D6D6D6", "Hyperlink": "#91FFEB", "ComboBox": "#D8B6D4",
}  # fmt: skip
PASSIVE = ("Text", "Image", "StatusBar", "Pane")
_IN_ROWS = ("ListItem", "DataItem", "TreeItem", "HeaderItem")
_HEIGHT = 13
_MOST_ARRANGED = 500
"""Further marks make way for no others: there would be no room, and looking for it takes long."""


def image_of(picture: Picture) -> Image.Image:
    return Image.frombuffer("RGB", picture.box[2:], picture.pixels, "raw", "BGRX", 0, 1)


def _within(box: Box, picture: Picture) -> Box:
    return box._replace(x=box.x - picture.box.x, y=box.y - picture.box.y)


@cache
def _tag(label: str, colour: str) -> Image.Image:
    font = ImageFont.load_default(11)
    tag = Image.new("RGB", (int(font.getlength(label)) + 5, _HEIGHT), colour)
    draw = ImageDraw.Draw(tag)
    draw.rectangle((0, 0, tag.width - 1, tag.height - 1), outline="#555555")
    red, green, blue = bytes.fromhex(colour[1:])
    draw.text((2, -1), label, "black" if 3 * red + 6 * green + blue > 1200 else "white", font)
    return tag


def is_listed(control: Control, settings: Settings) -> bool:
    """Whether `control_list` has its type."""
    return settings.control_list is None or control.type.lower() in map(str.lower, settings.control_list)


def _is_marked(control: Control, settings: Settings) -> bool:
    if control.type == "Window":
        return True
    if settings.control_list is None and control.type in PASSIVE:
        return False
    # A sheet's cells go by their own names.
    return is_listed(control, settings) and not (control.type == "DataItem" and control.value is not None)


def _places(control: Control, box: Box, width: int) -> Iterator[tuple[int, int]]:
    """The best first. A row's text begins at its left edge, so its mark goes to the right."""
    if control.type in _IN_ROWS:
        yield box.right - width, box.centre[1] - _HEIGHT // 2
    yield from itertools.product((box.x - 4, box.right - width + 4), (box.y - 6, box.bottom - 7))
    for ring in range(1, 6):
        steps = itertools.product(range(-ring, ring + 1), repeat=2)
        yield from (
            (box.x + x * width, box.y + y * _HEIGHT) for x, y in sorted(steps, key=lambda s: abs(s[0]) + abs(s[1]))
        )


def layout(picture: Picture, controls: Iterable[Control], settings: Settings) -> dict[Control, Box]:
    """Where each mark goes: at its control, inside the picture, and over no other mark."""
    placed: dict[Control, Box] = {}
    bands: dict[int, list[Box]] = {}
    for control in (control for control in controls if _is_marked(control, settings)):
        width = _tag(control.label, _COLOURS["Button"]).width
        places = _places(control, _within(control.box, picture), width)
        for x, y in itertools.islice(places, None if len(placed) < _MOST_ARRANGED else 1):
            x, y = max(0, min(x, picture.box.width - width)), max(0, min(y, picture.box.height - _HEIGHT))
            placed[control] = mark = Box(x, y, width, _HEIGHT)
            near = (other for step in (-1, 0, 1) for other in bands.get(y // _HEIGHT + step, ()))
            if not any(x - other.width < other.x < x + width and abs(other.y - y) < _HEIGHT for other in near):
                break
        bands.setdefault(mark.y // _HEIGHT, []).append(mark)
    return placed


def annotated(picture: Picture, controls: Iterable[Control], settings: Settings) -> Image.Image:
    image, marks = image_of(picture), layout(picture, controls, settings)
    colours = {kind.lower(): colour for kind, colour in (_COLOURS | settings.annotation_colors).items()}
    for control, mark in marks.items():
        if mark.clip(box := _within(control.box, picture)).empty:  # It had to make way for others.
            ImageDraw.Draw(image).line((mark.centre, box.centre), "#555555")
    for control, mark in marks.items():
        image.paste(_tag(control.label, colours.get(control.type.lower(), colours["button"])), mark[:2])
    return image


def outlined(picture: Picture, box: Box) -> Image.Image:
    image, box = image_of(picture), _within(box, picture)
    ImageDraw.Draw(image).rectangle((box.x, box.y, box.right, box.bottom), outline="#E0202A", width=3)
    return image


def side_by_side(left: Image.Image, right: Image.Image) -> Image.Image:
    image = Image.new("RGB", (left.width + right.width, left.height))
    image.paste(left, (0, 0))
    image.paste(right, (left.width, 0))
    return image
