"""Screenshots, of the screen or of windows that are not on it."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import byref

from surehand.desktop.windows import handles, sdk
from surehand.desktop.windows.win32 import BITMAPINFOHEADER, api, last_error
from surehand.errors import NotReady
from surehand.screen import Box, Picture


@contextmanager
def _canvas(box: Box) -> Iterator[tuple[int, ctypes.Array[ctypes.c_char]]]:
    header = BITMAPINFOHEADER(ctypes.sizeof(BITMAPINFOHEADER), box.width, -box.height, 1, 32)
    context, bits = api.CreateCompatibleDC(None), ctypes.c_ssize_t()
    bitmap = api.CreateDIBSection(context, byref(header), sdk.DIB_RGB_COLORS, byref(bits), None, 0)
    try:
        if not bitmap:
            raise NotReady(f"No screenshot can be taken: {last_error()}.")
        api.SelectObject(context, bitmap)
        yield context, (ctypes.c_char * (4 * box.width * box.height)).from_address(bits.value)
    finally:
        api.DeleteDC(context)
        api.DeleteObject(bitmap)


def _copy(window: int | None, context: int, part: Box) -> None:
    source = api.GetWindowDC(window) if window else api.GetDC(None)
    api.BitBlt(context, 0, 0, part.width, part.height, source, part.x, part.y, sdk.SRCCOPY)
    api.ReleaseDC(window, source)
    api.GdiFlush()


def of_screen(box: Box) -> Picture:
    with _canvas(box) as (context, pixels):
        _copy(None, context, box)
        return Picture(box, pixels.raw)


def of_windows(windows: Sequence[int], box: Box) -> Picture:
    """Each window as it draws itself, so also one that is covered. This waits on their applications."""
    with _canvas(box) as (whole, pixels):
        for window in windows:
            place = handles.box_of_window(window)
            with _canvas(place) as (context, own):
                api.PrintWindow(window, context, sdk.PW_RENDERFULLCONTENT)
                api.GdiFlush()
                if not own.raw.strip(b"\0"):  # It may report success and draw nothing.
                    _copy(window, context, place._replace(x=0, y=0))
                api.BitBlt(whole, place.x - box.x, place.y - box.y, *place[2:], context, 0, 0, sdk.SRCCOPY)
        api.GdiFlush()
        return Picture(box, pixels.raw)
