"""Stopping, one run at a time, and pop-ups, in Windows's Python."""

import ctypes
import re
import subprocess
import sys
from contextlib import closing, suppress
from itertools import count

import pytest
from conftest import Form, eventually

from surehand.desktop import open_desktop
from surehand.desktop.claiming import CORNER, PAUSE, SHIFTS
from surehand.desktop.windows import sdk
from surehand.errors import Cancelled, NotReady, SurehandError, UsageError
from surehand.settings import Settings

user32 = ctypes.windll.user32
HOLDER = """
from surehand.desktop import open_desktop
from surehand.settings import Settings
open_desktop(Settings(), False, lambda: False).claim(print)
print(flush=True)
input()
"""


@pytest.fixture
def before_each_key():
    """Functions that the desktop calls whenever it asks whether to stop. It stops if one says so."""
    return []


@pytest.fixture
def desktop(before_each_key):
    with closing(open_desktop(Settings(), False, lambda: any(each() for each in before_each_key))) as opened:
        yield opened


def control(desktop, name, kind):
    window = eventually(lambda: next((w for w in desktop.windows() if w.title == "Booking"), None))
    return eventually(lambda: [c for c in desktop.look(window.id).visible if (c.name, c.type) == (name, kind)])[0]


@pytest.fixture
def form(tmp_path):
    with Form("win32", tmp_path).running() as running:
        yield running


def press(key, flags):
    # Wine knows the right Shift key by this mark alone.
    marked = key == sdk.VK_RSHIFT and hasattr(ctypes.windll.ntdll, "wine_get_version")
    user32.keybd_event(key, user32.MapVirtualKeyW(key, 0), flags | sdk.KEYEVENTF_EXTENDEDKEY * marked, 0)


def test_each_gesture_is_heard(desktop, form):
    desktop.activate(control(desktop, "Name", "Edit").window)
    heard = []
    user32.SetCursorPos(300, 300)
    desktop.claim(heard.append)
    for gesture, keys in ((PAUSE, [sdk.VK_PAUSE]), (SHIFTS, [sdk.VK_LSHIFT, sdk.VK_RSHIFT])):
        for key in keys:
            press(key, 0)
        try:
            eventually(lambda gesture=gesture: gesture in heard)
        finally:
            for key in keys:
                press(key, sdk.KEYEVENTF_KEYUP)
    assert CORNER not in heard
    user32.SetCursorPos(0, 0)
    eventually(lambda: CORNER in heard)
    user32.SetCursorPos(300, 300)


def test_a_second_run_is_refused_until_the_first_has_died(desktop):
    with subprocess.Popen([sys.executable, "-c", HOLDER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        try:
            assert first.stdout.readline()
            with pytest.raises(UsageError, match="Another run"):
                desktop.claim(print)
        finally:
            first.kill()

    def claimed():
        with suppress(UsageError):
            desktop.claim(print)
            return True

    eventually(claimed)


def test_pop_ups_moves_and_a_stop_in_mid_drag_misplace_no_input(desktop, before_each_key, form, tmp_path):
    with Form("win32", tmp_path, "Other").running() as other:
        name = control(desktop, "Name", "Edit")
        desktop.activate(name.window)
        desktop.click(control(desktop, "Name", "Edit"))
        thief, asked = user32.FindWindowW(None, "Other"), count()

        def steal(every):
            if next(asked) % every == every - 1:
                eventually(lambda: user32.SetForegroundWindow(thief) and user32.GetForegroundWindow() == thief)

        before_each_key[:] = [lambda: steal(10)]
        desktop.type(name.window, "abcdefghijklmnopqrstuvwxyz")
        before_each_key[:] = [lambda: steal(2)]
        with pytest.raises(SurehandError, match='lost the focus to "Other"') as stop:
            desktop.type(name.window, "0123456789" * 2)
        before_each_key.clear()
        sent = int(re.search(r"after (\d+) of 20", str(stop.value))[1])
        desktop.activate(name.window)

        book = control(desktop, "Book", "Button")
        user32.SetWindowPos(name.window, 0, 100, 130, 0, 0, sdk.SWP_NOSIZE)
        with pytest.raises(NotReady):
            desktop.click(book)

        seats = control(desktop, "Seats", "List")
        before_each_key[:] = [lambda: user32.GetAsyncKeyState(1) & 0x8000]
        with pytest.raises(Cancelled):
            desktop.drag(control(desktop, "City", "Edit"), seats)
        assert not user32.GetAsyncKeyState(1) & 0x8000
        before_each_key.clear()

        desktop.click(control(desktop, "Book", "Button"))
        [booked] = eventually(lambda: form.told)
        assert booked["name"] == "abcdefghijklmnopqrstuvwxyz" + "0123456789"[:sent]
        assert [c.value for c in desktop.look(thief).visible if c.type == "Edit"] == ["", "Oslo"]
        assert other.told == []
