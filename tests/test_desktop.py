"""The Linux desktop with real windows: where input goes, what it types, and what is left afterwards."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from conftest import command, eventually, outcome
from Xlib.display import Display

import surehand
from surehand.desktop.linux import keeper
from surehand.person import Nobody


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.strip()


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.txt").write_text("")
    return tmp_path / "note.txt"


SAVE = {"instruction": "Press Ctrl+S", "expected": 'The title does not contain "*"'}


@pytest.mark.parametrize("editor", ["mousepad", "featherpad"])
def test_any_text_arrives_and_the_keymap_is_restored(display, note, editor):
    text = "".join(map(chr, range(0x4E00, 0x4E40))) + ' ÄäßÉñ Ωж €😀 \\n {x} <a>|~ "it\'s"\n\tend'
    before = Display().get_keyboard_mapping(8, 248)
    with surehand.connect() as desktop:
        result = desktop.run_plan([f"Open {editor} {note}", {"instruction": "Type the text", "text": text}, SAVE])
    assert result.finished, result
    assert note.read_text(encoding="utf-8").rstrip("\n") == text
    assert [row[:2] for row in Display().get_keyboard_mapping(8, 248)] == [row[:2] for row in before]


def test_typing_does_not_depend_on_the_layout_or_caps_lock(display, note):
    subprocess.run(["setxkbmap", "de"], check=True)
    xdotool("key", "Caps_Lock")
    with surehand.connect() as desktop:
        assert desktop.run_plan([f"Open mousepad {note}", 'Type "Lazy ^@ {[ü]} y/z"', SAVE]).finished
    assert note.read_text(encoding="utf-8") == "Lazy ^@ {[ü]} y/z"


def test_commands_share_a_desktop_and_leave_applications_open(display, note):
    assert command("run", f"Open mousepad {note}").returncode == 0
    code, look = outcome("look")
    assert code == 0
    assert "note.txt" in look["window"]["title"]
    [editor] = [control for control in look["controls"] if control["type"] == "Edit"]
    assert set(editor) == {"label", "type", "name", "value", "states", "box"}
    plan = [f'Type "one" into [{editor["label"]}]', 'Type " two"', SAVE]
    assert outcome("run-plan", "-", stdin=json.dumps(plan))[0] == 0
    assert command("run", "Open galculator").returncode == 0
    assert outcome("run-plan", "-", "--window", "note.txt", "--from-step", 2, stdin=json.dumps(plan))[0] == 0
    assert note.read_text() == "one two two"


def test_input_goes_to_the_runs_window_when_another_has_taken_the_focus(display, note, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("")
    with surehand.connect() as desktop:
        assert desktop.run_plan([f"Open featherpad {other}", f"Open mousepad {note}"]).finished
        xdotool("search", "--name", "other.txt", "windowactivate", "--sync")
        assert desktop.run_plan(['Type "mine"', SAVE, "Close the window", 'Type "theirs"', SAVE]).finished
    assert (note.read_text(), other.read_text().rstrip("\n")) == ("mine", "theirs")


def test_the_terminal_that_surehand_runs_in_gets_no_input(display, tmp_path):
    script = """until [ -e go ]; do sleep 0.05; done; surehand run --yes --json 'Type "ls"' > partial; mv partial out"""
    with subprocess.Popen(["xterm", "-T", "own terminal", "-e", "sh", "-c", script]):
        eventually(lambda: xdotool("getactivewindow", "getwindowname") == "own terminal")
        (tmp_path / "go").touch()
        eventually((tmp_path / "out").exists)
    assert "terminal that Surehand runs in" in json.loads((tmp_path / "out").read_text())["error"]


def test_a_frozen_application_ends_in_a_stop_that_names_it(display, note):
    with surehand.connect(step_timeout=1) as desktop:
        assert desktop.run_plan([f"Open mousepad {note}"]).finished
        process = desktop.look().window.process
        os.kill(process, signal.SIGSTOP)
        try:
            result = desktop.run_plan(['Type "x"'])
        finally:
            os.kill(process, signal.SIGCONT)
    assert not result.finished
    assert 'Mousepad" is not responding' in result.saw["reason"]


def test_cancelling_ends_typing_midway(display, note):
    person = Nobody()
    with surehand.connect(person=person) as desktop:
        assert desktop.run_plan([f"Open mousepad {note}"]).finished

        def cancel_once_typing_has_begun():
            eventually(lambda: xdotool("getactivewindow", "getwindowname").startswith("*"))
            person.cancel()

        threading.Thread(target=cancel_once_typing_has_begun).start()
        result = desktop.run_plan([{"instruction": "Type it", "text": "x" * 10_000}])
        assert (result.finished, result.error) == (False, "The run was interrupted.")
        assert 0 < len(desktop.look().focused.value) < 10_000


def test_closing_with_unsaved_work_is_not_finished_and_discarding_needs_a_person(desktop, note):
    result = desktop.run_plan([f"Open mousepad {note}", 'Type "draft"', "Close the window"])
    assert "save the changes" in result.saw["reason"]
    assert "discard" in desktop.run_plan(["Click Don't Save"]).needs_confirmation
    assert desktop.run_plan([{"instruction": "Click Save", "expected": "Mousepad is closed"}]).finished
    assert note.read_text() == "draft"


def test_a_menu_tick_is_set_once_even_where_accessibility_hides_it(desktop, note):
    steps = ["Open the Document menu", "Check Auto Indent", "Check Document > Auto Indent"]
    typing = {"instruction": "Type it", "text": "  a\nb"}
    assert desktop.run_plan([f"Open mousepad {note}", *steps, "Expect Auto Indent is checked", typing, SAVE]).finished
    assert note.read_text() == "  a\n  b"


def test_the_api_works_inside_asyncio_and_prints_nothing(capfd):
    async def compute():
        with surehand.connect(private=True, logs=None) as desktop:
            # By its own name, since "Calculator" is another program where GNOME's is installed.
            return desktop.run('Open galculator then type "112*2*3=" then read the display as product')

    result = asyncio.run(compute())
    assert result.values == {"product": "672"}, result
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("killed", [False, True])
def test_a_private_desktop_leaves_nothing_behind(tmp_path, killed):
    script = (
        f"surehand run 'Open chromium about:blank; Open mousepad' && echo ${keeper.MARK} > made && mv made folder; cat"
    )
    with subprocess.Popen(["surehand", "desktop", "--", "sh", "-c", script], stdin=subprocess.PIPE) as process:
        eventually((tmp_path / "folder").exists, 60)
        folder = (tmp_path / "folder").read_text().strip()
        members = keeper.members(folder, set())
        names = {Path(f"/proc/{pid}/comm").read_text().strip() for pid in members if Path(f"/proc/{pid}").exists()}
        assert {"Xvfb", "openbox", "dbus-daemon", "chromium", "mousepad"} <= names
        if killed:
            process.kill()
    eventually(lambda: not Path(folder).exists())
    assert keeper.members(folder, members) == set()


def test_desktop_gives_the_commands_exit_code_and_keeps_strangers_out():
    probe = "import os, Xlib.display as x; x.Display(); os.environ['XAUTHORITY'] = '/dev/null'\n"
    probe += "try: x.Display()\nexcept Exception: raise SystemExit(7)"
    assert command("desktop", "--", sys.executable, "-c", probe).returncode == 7


def test_two_private_desktops_each_get_their_own_libreoffice():
    with surehand.connect(private=True) as one, surehand.connect(private=True) as two:
        for desktop, text in ((one, "first"), (two, "second")):
            assert desktop.run(f'Open Writer; type "{text}"').finished
        assert (one.look().focused.value, two.look().focused.value) == ("first", "second")


def test_a_tooltip_over_a_control_is_made_to_go(desktop):
    assert desktop.run_plan(["Open galculator"]).finished  # It opens with its MS button under the pointer.
    eight = next(control for control in desktop.look().controls if control.name == "8")
    eventually(lambda: sum(desktop._desktop.picture(None).cut(eight.box.grown(-8))[-4:-1]) < 100)  # Tooltips are black.
    assert desktop.run_plan(["Click 8", "Read the display as shown"]).values == {"shown": "8"}
