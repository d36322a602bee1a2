"""Stopping a run, what it leaves of the keyboard and mouse, and one run at a time."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import mishaps
import pytest
from conftest import eventually, outcome
from mishaps import (
    assert_logs_are_readable,
    ending,
    find,
    meanwhile,
    pop_up,
    processes,
    started,
    typed,
    typing,
    xdotool,
)
from Xlib import X

import surehand

form, x = mishaps.form, mishaps.x
FOREIGN = "".join(f"A{chr(0x4E00 + number)}" for number in range(5000))
"""Every other key needs Shift, and the rest a borrowed key."""
NEVER = {"instruction": 'Wait for "never"', "timeout": 150}
API = """
import json, surehand
with surehand.connect() as desktop:
    try:
        desktop.run_plan(json.load(open("plan.json")), window="Fragile")
    except KeyboardInterrupt:
        print("interrupted", flush=True)
        input()
"""


def devices(x):
    """The keymap, the keys that are down, and the buttons, modifiers and locks that are on."""
    keymap = [list(row) for row in x.get_keyboard_mapping(8, 248)]
    return keymap, list(x.query_keymap()), x.screen().root.query_pointer().mask


def is_claimed(x):
    return bool(x.get_selection_owner(x.get_atom("_SUREHAND_RUN")))


def test_each_gesture_stops_typing_and_is_named(form, x):
    xdotool("key", "Caps_Lock")
    before = devices(x)
    with surehand.connect() as desktop:
        for gesture, name in (("key Pause", "Pause key"), ("key 62+50", "both Shift"), ("mousemove 0 0", "corner")):
            mark = name[0].lower()
            with meanwhile(desktop.run_plan, [typing(mark + FOREIGN)], window="Fragile") as run:
                eventually(lambda mark=mark: typed(form).startswith(f"{mark}A一"))
                xdotool(*gesture.split())
                assert name in run.result().error
            assert 0 < len(typed(form)) < len(FOREIGN)
            assert devices(x) == before


def test_the_key_stops_a_wait_while_another_program_holds_the_keyboard(form, x):
    with surehand.connect() as desktop, meanwhile(desktop.run_plan, [NEVER], window="Fragile") as run:
        eventually(lambda: is_claimed(x))
        menu = pop_up(x, override_redirect=True)
        assert menu.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == X.GrabSuccess
        xdotool("key", "Pause")
        assert run.result().error == "The run was interrupted by the Pause key."


def test_a_pointer_that_rests_in_the_corner_stops_nothing(form):
    xdotool("mousemove", 0, 0)
    with surehand.connect() as desktop:
        assert desktop.run_plan([typing("A"), "Click Count"], window="Fragile").finished
    assert form.told == [{"text": "A"}, "counted"]


@pytest.mark.parametrize(
    "signals", [[signal.SIGINT], [signal.SIGTERM, signal.SIGINT], [signal.SIGKILL]], ids=["once", "twice", "kill"]
)
def test_a_signal_in_mid_typing_leaves_the_keyboard_as_it_was_and_no_process(display, form, x, signals):
    xdotool("key", "Caps_Lock")
    before, running = devices(x), processes(display)
    with started([typing(FOREIGN)], "--window", "Fragile") as process:
        eventually(lambda: len(typed(form)) > 3, 60)
        for number in signals:
            process.send_signal(number)
        if signals == [signal.SIGINT]:
            assert ending(process)["error"] == "The run was interrupted."
        if signals != [signal.SIGKILL]:
            assert process.wait()
            assert devices(x) == before
    eventually(lambda: devices(x) == before and not is_claimed(x))
    assert_logs_are_readable()
    assert typed(form) != FOREIGN
    eventually(lambda: not find(processes(display) - running, sys.executable))


def test_keyboard_interrupt_in_the_api_ends_the_input_before_it_is_raised(form, x):
    before = devices(x)
    Path("plan.json").write_text(json.dumps([typing(FOREIGN)]))
    with subprocess.Popen([sys.executable, "-c", API], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        eventually(lambda: len(typed(form)) > 3, 60)
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == b"interrupted\n"
        assert (devices(x), is_claimed(x)) == (before, False)
        process.communicate(b"\n")
    assert FOREIGN.startswith(typed(form))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["once", "kill"])
def test_a_drag_that_is_stopped_drops_nothing(form, x, number):
    Path("held").touch()
    with started(["Drag Parcel to Bin"], "--window", "Fragile", "--yes") as process:
        eventually(lambda: "over the bin" in form.told, 60)
        process.send_signal(number)
        process.wait()
    eventually(lambda: not x.screen().root.query_pointer().mask)
    Path("held").unlink()
    eventually(lambda: "drag ended" in form.told)
    assert "dropped" not in form.told


def test_a_second_run_is_refused_until_the_first_has_died(form, x, monkeypatch, tmp_path):
    with started(["Open galculator", NEVER]) as first:
        eventually(lambda: subprocess.run(["xdotool", "search", "--name", "galculator"]).returncode == 0, 60)
        monkeypatch.setenv("DISPLAY", f"{os.environ['DISPLAY']}.0")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "elsewhere"))
        code, result = outcome("run", "Click Count", "--window", "Fragile")
        assert (code, form.told) == (2, [])
        assert f"Another run (process {first.pid})" in result["error"]
        with surehand.connect() as desktop:
            assert desktop.look("Fragile").controls
    eventually(lambda: not is_claimed(x))  # Although galculator is still open.
    with surehand.connect() as desktop:
        assert desktop.run("Click Count", window="Fragile").finished
    assert form.told == ["counted"]
