"""Takes every screenshot of a run, and blacks out what shows a secret."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce

from surehand.desktop import Desktop
from surehand.errors import SurehandError
from surehand.screen import Box, Layer, Look, Picture, Window, family
from surehand.secrets import Secrets

_FRAME = 48
"""The most that a title bar reaches above its window."""


class Camera:
    def __init__(self, desktop: Desktop, secrets: Secrets, denied: Callable[[Window], object]) -> None:
        self._desktop, self._secrets, self._denied = desktop, secrets, denied
        desktop.conceal(secrets)
        self._covered: dict[int, list[Box]] = {}
        """By window, where the last look showed a secret."""
        self._shown_in: set[int] = set()

    def take(self, window: int | None, early: Picture | None = None, look: Look | None = None) -> Picture:
        """Of a window with its dialogs, or of the whole desktop.

        With secrets about this takes a new look, unless there is an `early` picture and the `look` that followed it.
        """
        if early and look and window is not None:
            return _blacked_out(early, self._boxes(window, look))
        picture = self._desktop.picture(window)
        if window is not None and not self._secrets:
            return picture
        windows = self._desktop.windows()
        own = [each for each in windows if each.id == window]
        boxes = [_framed(each.box) for each in windows if not own and self._denied(each)]
        for each in (own or [each for each in windows if each.owner is None]) if self._secrets else ():
            try:
                boxes += self._boxes(each.id, self._desktop.look(each.id))
            except SurehandError:
                boxes += [_framed(member.box) for member in family(windows, each.id)]
        return _blacked_out(picture, boxes)

    def _boxes(self, window: int, look: Look) -> list[Box]:
        secrets, boxes = self._secrets, []
        members = family(look.windows, window)
        seen = {control.window for control in look.controls}
        for control in filter(secrets.show_in, look.visible):
            # A cell's text runs on over its neighbours.
            wide = look.by_id.get(control.parent, control) if control.type == "DataItem" else control
            boxes.append(control.box._replace(x=wide.box.x, width=wide.box.width))
            self._shown_in.add(control.window)
        in_front = [c.box for c in look.visible if c.layer is Layer.DIALOG and not c.box.empty]
        for member in members:
            unread = member.id not in seen or look.loading
            if member.id in secrets.windows or (member.id in self._shown_in and unread and not in_front):
                boxes.append(member.box)
            elif member.id in self._shown_in and (unread or (in_front and not member.dialog)):
                # What a dialog blocks is not read, and stays in view behind it.
                boxes += _around(reduce(Box.join, in_front), member.box)
            if secrets.are_in(member.title):
                boxes.append(_framed(member.box)._replace(height=_FRAME))
        earlier, self._covered[window] = self._covered.get(window, []), boxes
        return earlier + boxes


def _framed(box: Box) -> Box:
    return Box(box.x, box.y - _FRAME, box.width, box.height + _FRAME)


def _around(hole: Box, box: Box) -> list[Box]:
    sides = (
        box._replace(height=hole.y - box.y),
        box._replace(width=hole.x - box.x),
        box._replace(y=hole.bottom),
        box._replace(x=hole.right),
    )
    return [side.clip(box) for side in sides]


def _blacked_out(picture: Picture, boxes: Iterable[Box]) -> Picture:
    whole, pixels = picture.box, None
    for box in (box.clip(whole) for box in boxes):
        pixels = pixels or bytearray(picture.pixels)
        for y in range(box.y, box.bottom) if not box.empty else ():
            start = ((y - whole.y) * whole.width + box.x - whole.x) * 4
            pixels[start : start + box.width * 4] = bytes(box.width * 4)
    return replace(picture, pixels=pixels) if pixels else picture
