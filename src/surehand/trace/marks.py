"""Screenshots as images, and with numbers on their controls."""

from collections.abc import Iterable
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from surehand.screen import Box, Control, Picture

_COLOURS = {
    "Edit": "#A5F0B5", "TabItem": "#A5E7F0", "Document": "#FFD18A", "ListItem": "#D9C3FE", "MenuItem": "#E7FEC3",
    "TreeItem": "#D6D6D6", "Hyperlink": "#91FFEB", "ComboBox": "#D8B6D4",
}  # fmt: skip
_UNMARKED = ("Text", "Image", "StatusBar", "Pane")


def image_of(picture: Picture) -> Image.Image:
    return Image.frombuffer("RGB", picture.box[2:], picture.pixels, "raw", "BGRX", 0, 1)


def _corners(box: Box, picture: Picture) -> tuple[int, int, int, int]:
    x, y = box.x - picture.box.x, box.y - picture.box.y
    return x, y, x + box.width, y + box.height


@cache
def _tag(label: str, colour: str) -> Image.Image:
    font = ImageFont.load_default(11)
    tag = Image.new("RGB", (int(font.getlength(label)) + 5, 13), colour)
    draw = ImageDraw.Draw(tag)
    draw.rectangle((0, 0, tag.width - 1, tag.height - 1), outline="#555555")
    draw.text((2, -1), label, "black", font)
    return tag


def annotated(picture: Picture, controls: Iterable[Control]) -> Image.Image:
    image = image_of(picture)
    for control in controls:
        # A sheet's cells go by their own names.
        if control.type not in _UNMARKED and not (control.type == "DataItem" and control.value is not None):
            x, y, _, _ = _corners(control.box, picture)
            image.paste(_tag(control.label, _COLOURS.get(control.type, "#FFF68F")), (max(x - 4, 0), max(y - 6, 0)))
    return image


def outlined(picture: Picture, control: Control) -> Image.Image:
    image = image_of(picture)
    ImageDraw.Draw(image).rectangle(_corners(control.box, picture), outline="#E0202A", width=3)
    return image
