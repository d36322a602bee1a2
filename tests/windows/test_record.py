"""`surehand record` in Windows's Python, with SendInput in the person's place."""

import ctypes
import subprocess
import sys
from contextlib import closing

import pytest
from conftest import Form, eventually

import surehand
from surehand.desktop import open_desktop
from surehand.desktop.windows import sdk
from surehand.desktop.windows.watch import accented
from surehand.files import load_plan
from surehand.settings import Settings


def tap(*keys):
    for key, flags in (*((key, 0) for key in keys), *((key, sdk.KEYEVENTF_KEYUP) for key in reversed(keys))):
        ctypes.windll.user32.keybd_event(key, ctypes.windll.user32.MapVirtualKeyW(key, 0), flags, 0)


def test_a_form_is_recorded_until_the_pause_key_and_replayed(tmp_path):
    command = [sys.executable, "-m", "surehand", "record", "plan.yaml"]
    with Form("win32", tmp_path).running() as form, closing(open_desktop(Settings(), False, lambda: False)) as hand:
        window = eventually(lambda: next((w.id for w in hand.windows() if w.title == "Booking"), None))
        hand.activate(window)
        controls = {c.name.rstrip(":"): c for c in hand.look(window).visible if c.type != "Text"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, encoding="utf-8") as recorder:
            try:
                assert recorder.stdout.readline().startswith("Recording")
                hand.click(controls["Name"])
                for keys in ([sdk.VK_SHIFT, 65], [88], [sdk.VK_BACK], [sdk.VK_CAPITAL], [78], [sdk.VK_CAPITAL], [78]):
                    tap(*keys)
                hand.type(window, " 李😀")
                assert any("😀" in line for line in recorder.stdout)
                hand.click(controls["Gift"])
                assert any("Gift" in line for line in recorder.stdout)
                hand.click(controls["Book"])
                booked = eventually(lambda: form.told)
            finally:
                tap(sdk.VK_PAUSE)
                recorder.stdout.read()
    assert recorder.returncode == 0
    steps = [step.instruction for step in load_plan(tmp_path / "plan.yaml").steps]
    assert steps == ['Switch to "Booking"', 'Type "ANn 李😀" into Name', "Check Gift", "Click Book"]
    (tmp_path / "again").mkdir()
    with Form("win32", tmp_path / "again").running() as form, surehand.connect(logs=None) as desktop:
        assert desktop.run_plan(tmp_path / "plan.yaml", yes=True).finished
        assert eventually(lambda: form.told) == booked


@pytest.mark.parametrize(
    ("accent", "key", "typed"),
    [("´", "e", "é"), ("^", "O", "Ô"), ("¨", "u", "ü"), ("^", " ", "^"), ("^", "x", "^x"), ("´", "é", "é")],
)
def test_a_dead_key_joins_its_letter(accent, key, typed):
    assert accented(accent, key) == typed
