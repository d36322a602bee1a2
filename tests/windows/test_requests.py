"""Whole requests in Windows's Python, checked from outside: by the file, or by what the form itself tells."""

import ctypes
import json
import subprocess
import sys
from ctypes.wintypes import POINT

import pytest
from conftest import Form, command, eventually, outcome
from PIL import Image

import surehand
from surehand.desktop.windows import processes
from surehand.desktop.windows.win32 import api

user32 = ctypes.windll.user32
SAVE = 'press Ctrl+S; select "UTF-8" in Encoding; type "{note}" into File name; click Save'


@pytest.fixture
def notepad(tmp_path):
    """A note to save. Notepad stays open after a run, so this closes the ones that the test opened."""
    before = set(processes.parents())
    yield tmp_path / "a note é.txt"
    for process in set(processes.parents()) - before:
        if processes.program_of(process).lower().endswith("notepad.exe"):
            with processes.opened(process, 1) as handle:
                api.TerminateProcess(handle, 0)


@pytest.fixture
def form(tmp_path):
    with Form("win32", tmp_path).running() as running:
        yield running


def run(request, yes=False, **settings):
    with surehand.connect(**settings) as desktop:
        return desktop.run(request, yes=yes)


def saving():
    # Wine's Notepad saves as ANSI unless it is told otherwise, and has its own name for UTF-8.
    wine = hasattr(ctypes.windll.ntdll, "wine_get_version")
    return SAVE.replace("UTF-8", "Unicode (UTF-8)") if wine else SAVE


def test_a_request_types_into_notepad_and_saves(notepad):
    request = f'Open Notepad; type "Résumé 合计 😀"; {saving()}; expect the Save As dialog is closed'
    code, result = outcome("run", request, "--set", f"note={notepad}", "--task", "note")
    assert (code, result["unconfirmed"]) == (0, []), result
    assert notepad.read_text(encoding="utf-8-sig") == "Résumé 合计 😀"
    assert len(Image.open("logs/note/action_step1_after.png").getcolors(2**24)) > 2
    assert run("Read the document as text").values == {"text": "Résumé 合计 😀"}  # Notepad has stayed open.


def test_text_goes_in_whole_where_keys_would_be_garbled(notepad, monkeypatch):
    monkeypatch.setattr("surehand.desktop.windows.notepad._EDITOR", "Edit")
    monkeypatch.setattr("surehand.desktop.windows.devices.character", None)
    assert run('Open Notepad; type "one"; type " two"; read the document as text').values == {"text": "one two"}


def test_a_plan_fills_a_qt_form_through_ui_automation(tmp_path):
    plan = [
        'Type "Bergen 李" into City',
        'Select "Large" in Size',
        'Select "Seat 7" in Seats',
        {"instruction": "Click Book", "expected": '"Booked" is shown'},
        {"instruction": "Choose Tools > Export > As text", "expected": '"Exported" is shown'},
    ]
    with Form("qt", tmp_path).running() as form:
        code, result = outcome("run-plan", "-", "--yes", "--window", "Booking", stdin=json.dumps(plan))
        assert code == 0, result
        assert form.told == ["Seat 7", {"name": "", "city": "Bergen 李", "gift": False, "size": "Large"}, "exported"]


def test_one_request_crosses_qt_and_notepad(notepad, tmp_path):
    with Form("qt", tmp_path).running() as form, surehand.connect() as desktop:
        request = f'Switch to Booking; click Book; read Status as x; open notepad; type "{{x}}!"; {saving()}'
        result = desktop.run(request, {"note": notepad}, yes=True)
        assert result.finished, result
        assert len(form.told) == 1
    assert eventually(lambda: notepad.read_text(encoding="utf-8-sig")) == "Booked!"


def test_windows_own_controls_are_read_scrolled_and_verified(form):
    with surehand.connect() as desktop:
        assert len(desktop.look("Booking").visible) < 100  # The table has 1,000 rows.
        result = desktop.run(
            'Type "Åse" into Name; type "Bergen" into City; check Gift; check Gift; select "Large" in Size; '
            'select "Seat 33" in Seats; click Book; click "Order 921"; click Details; read Seats as seats; '
            "read City as city; double-click Europe; select Norway; expect Norway is selected",
            window="Booking",
            yes=True,
        )
    assert (result.finished, result.unconfirmed) == (True, []), result
    booked = {"name": "Åse", "city": "Bergen", "gift": True, "size": "Large"}
    assert form.told == ["Seat 33", booked, "Order 921", "Tab 1"]
    assert result.values == {"seats": [[f"Seat {number}"] for number in range(1, 41)], "city": "Bergen"}


def test_a_minimised_window_is_brought_back(form):
    handle = user32.FindWindowW(None, "Booking")
    user32.ShowWindow(handle, 6)
    eventually(lambda: user32.IsIconic(handle))
    assert run('Switch to Booking; select "Seat 2" in Seats').finished
    assert form.told == ["Seat 2"]


def test_a_run_does_not_finish_when_its_click_crashes_the_application(form):
    assert "python has crashed" in run("Switch to Booking; click Crash", yes=True).error


def pointer():
    user32.GetCursorPos(ctypes.byref(at := POINT()))
    return at.x, at.y


def test_a_background_run_leaves_the_pointer_and_the_window_in_front_alone(form, tmp_path):
    with Form("win32", tmp_path, "In front").running() as other:
        assert run('Switch to "In front"').finished
        before = pointer()
        request = (
            'Type "Åse" into Name; type "!"; check Gift; select Medium in Size; select "Seat 33" in Seats; click Book'
        )
        code, result = outcome("run", request, "--background", "--yes", "--window", "Booking")
        assert code == 0, result
        assert form.told == ["Seat 33", {"name": "Åse!", "city": "Oslo", "gift": True, "size": "Medium"}]
        assert (pointer(), other.told) == (before, [])
        for step in ("Press Ctrl+S", "Right-click Book", "Drag Book to Terms"):
            result = run(f"Switch to Booking; {step}", background=True)
            assert (result.stopped_at["number"], result.saw["acted"]) == (2, False)
            assert "real mouse or keyboard" in result.error


def test_a_private_desktop_is_not_seen_and_ends_with_its_applications(tmp_path):
    form = Form("win32", tmp_path)
    with surehand.connect(private=True) as desktop:
        result = desktop.run_plan(
            [form.opening, 'Type "Åse" into Name', "Click Book", "Click Terms", "Click OK"], yes=True
        )
        assert result.finished, result
        assert form.told == ["shown", {"name": "Åse", "city": "Oslo", "gift": False, "size": "Small"}, "read"]
        assert not user32.FindWindowW(None, "Booking")
        process = desktop.look().window.process
    eventually(lambda: process not in processes.parents())


def test_desktop_runs_a_command_on_a_private_desktop():
    inner = "import surehand; r = surehand.connect().run('Open notepad; type \"hi\"; read the document as t')"
    ran = command("desktop", "--", sys.executable, "-c", f"{inner}; print(r.values); raise SystemExit(7)")
    assert (ran.returncode, ran.stdout.strip()) == (7, "{'t': 'hi'}"), ran.stderr


def test_the_start_menu_is_read_and_only_applications_open_unasked(notepad, tmp_path, monkeypatch):
    menu = tmp_path / "Microsoft/Windows/Start Menu/Programs"
    menu.mkdir(parents=True)
    monkeypatch.setenv("APPDATA", str(tmp_path))
    script = f"""
from win32more.Windows.Win32.System.Com import CoCreateInstance, CoInitialize, IPersistFile
from win32more.Windows.Win32.UI.Shell import IShellLinkW, ShellLink
import shutil
CoInitialize(None)
for name, program in (("Acme Notizblöck", "notepad"), ("Acme Prompt", "cmd")):
    CoCreateInstance(ShellLink, None, 1, IShellLinkW._iid_, link := IShellLinkW())
    link.SetPath(shutil.which(program))
    link.QueryInterface(IPersistFile._iid_, file := IPersistFile())
    file.Save({str(menu)!r} + "\\\\" + name + ".lnk", True)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    (tmp_path / "tidy.bat").write_text(f'echo x > "{tmp_path}\\ran"')
    notepad.write_text("old")
    with surehand.connect() as desktop:
        for risky in ("Acme Prompt", "cmd", "tidy.bat", "explorer tidy.bat", "regedit /s x.reg"):
            assert desktop.run(f"Open {risky}").needs_confirmation, risky
        assert not (tmp_path / "ran").exists()
        for opening in (f'Notizblöck "{notepad}"', f'"{notepad}"'):
            assert desktop.run(f"Open {opening}; read the document as text; close the window").values == {"text": "old"}


def test_doctor_names_a_frozen_window(form):
    assert "not responding" in run("Switch to Booking; click Freeze", yes=True, step_timeout=1).saw["reason"]
    code, report = outcome("doctor")
    assert code == 0
    assert 'The window "Booking" is not responding.' in [finding["detail"] for finding in report["findings"]]
