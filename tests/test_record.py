"""`surehand record`, with xdotool in the person's place. Each plan is replayed, or compared step by step."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from conftest import Form, command, eventually
from Xlib import X

import surehand
from surehand.desktop import open_desktop
from surehand.desktop.linux.x11 import connect_display
from surehand.files import load_plan, plan_text, save_plan
from surehand.recording import Recorder
from surehand.settings import Settings

sys.path.append(str(Path(__file__).parents[1]))

from benchmarks.hand import Hand, clicking, xdotool

PASSWORD = "Tr0ub4dor&3"


class Spy:
    """The recorder's desktop. It notes when the last look began that nothing has changed since."""

    def __init__(self, desktop):
        self._desktop, self._began, self.calm, self.calm_until = desktop, 0, 0, 0
        self.sees = threading.Event()
        self.sees.set()

    def __getattr__(self, name):
        return getattr(self._desktop, name)

    def look(self, window, beyond):
        self._began = time.monotonic()
        return self._desktop.look(window, beyond)

    def wait(self, seconds):
        if not (changed := self._desktop.wait(seconds)):
            self.calm, self.calm_until = self._began, time.monotonic()
        self.sees.wait()
        return changed


class PatientHand(Hand):
    """As slow as the recorder needs on this machine, and no slower."""

    spy, acted = None, 0

    def rest(self):
        self.acted = time.monotonic()
        eventually(lambda: self.spy.calm > self.acted + 0.02 and self.spy.calm_until > self.acted + 0.2, 60)

    @contextmanager
    def unseen(self):
        """No look is taken meanwhile, as if the hand were very quick."""
        self.rest()
        self.spy.sees.clear()
        time.sleep(0.1)
        yield
        self.spy.sees.set()

    @contextmanager
    def recording(self, **settings):
        ended, began, self.notes = threading.Event(), threading.Event(), []
        with closing(open_desktop(Settings(), False, lambda: False)) as desktop:
            self.spy = Spy(desktop)
            recorder = Recorder(self.spy, Settings(**settings), self.notes.append)
            thread = threading.Thread(target=recorder.record, args=(ended.is_set, began.set, lambda: None))
            thread.start()
            try:
                assert began.wait(60)
                yield
                self.rest()
            finally:
                self.spy.sees.set()
                ended.set()
                thread.join()
        print(*self.notes, sep="\n")
        self.plan = recorder.plan()
        self.steps = [step.instruction for step in self.plan.steps]


@pytest.fixture
def hand(display):
    hand = PatientHand(0)
    with closing(hand.desktop):
        yield hand


@pytest.fixture
def session(display):
    with surehand.connect(logs=None) as session:
        yield session


def follow(session, plan, **inputs):
    result = session.run_plan(plan, inputs, yes=True)
    assert result.finished, result


def test_a_demonstration_is_recorded_and_replayed_to_the_same_file(hand, session, tmp_path):
    note = tmp_path / "note.txt"
    with hand.recording():
        follow(session, ["Open mousepad"])
        hand.type("the totl")
        xdotool("key", "BackSpace", "type", "al\r42")
        hand.click("Document", "Word Wrap", "File", "Save As...")
        hand.find("the Name field")
        hand.press("ctrl+a", "type", note)
        hand.click("Save")
        assert eventually(note.exists) and eventually(lambda: len(hand.desktop.windows()) == 1)
        hand.press("alt+F4")
        eventually(lambda: not hand.desktop.windows())
    assert hand.steps == [
        *("Open Mousepad", 'Type "the total" into the document', "Press Enter", 'Type "42" into the document'),
        *("Check Document > Word Wrap", "Choose File > Save As", f'Type "{note}" into Name', "Click Save"),
        "Close the window",
    ]
    checks = [(check.window, check.absent) for step in hand.plan.steps for check in step.check]
    assert checks == [("Save As", False), ("Save As", True)]
    note.unlink()
    save_plan(hand.plan, tmp_path / "plan.yaml")
    follow(session, tmp_path / "plan.yaml")
    assert note.read_text() == "the total\n42"


SIGN_UP = """<form onsubmit="tell(new URLSearchParams(new FormData(this))); return false">
<p><label>User <input name=user></label> <label>Password <input type=password name=word></label>
<p><label>Country <select name=land><option>Chile<option>Norway</select></label>
<p><label><input type=checkbox name=news checked> Newsletter</label> <button>Join</button></form>"""


def test_a_form_gives_named_steps_and_a_secret_input(hand, session, site):
    site.show(session, SIGN_UP)
    with hand.recording():
        hand.click("the User field")
        hand.type(f"Ann\t{PASSWORD}")
        hand.click("Country", "Norway", "Newsletter", "Join")
        eventually(lambda: site.told)
    assert hand.steps[1:] == [
        *('Type "Ann" into User', "Press Tab", 'Type "{password}" into Password', 'Select "Norway" in Country'),
        *("Uncheck Newsletter", "Click Join"),
    ]
    assert PASSWORD not in plan_text(hand.plan) + str(hand.notes)
    follow(session, ["Press F5", "Expect Newsletter is checked"])
    follow(session, hand.plan, password=PASSWORD)
    assert eventually(lambda: site.told[1:]) == site.told[:1]


def test_what_no_look_saw_is_neither_named_nor_written_down(hand, session, site):
    """The second click meets Erase where the last look had Keep, and the password field comes and goes unseen."""
    site.show(
        session,
        """<button onclick="b.textContent = 'Erase'; tell('next')">Next</button>
        <button id=b onclick="b.remove(); p.hidden = false; p.focus(); tell('erase')">Keep</button>
        <input id=p type=password hidden onchange="tell(p.value); p.hidden = true">""",
    )
    first, second = hand.find("Next"), hand.find("Keep")
    with hand.recording(), hand.unseen():
        for told, words in enumerate((clicking(first), clicking(second), ["type", f"{PASSWORD}\r"]), 1):
            xdotool(*words)
            eventually(lambda told=told: len(site.told) == told)
    assert site.told == ["next", "erase", PASSWORD]
    assert [step.action for step in hand.plan.steps] == ["switch", "click", "ask", "type", "press"]
    assert (hand.steps[1], hand.steps[3], hand.plan.secrets) == ("Click Next", 'Type "{hidden}"', ("hidden",))
    assert PASSWORD not in plan_text(hand.plan) + str(hand.notes)


def test_clicks_faster_than_any_look_are_named_where_nothing_moves(hand, session):
    follow(session, ["Open galculator"])
    keys = [hand.find(f'"{name}"') for name in "77*6="]
    with hand.recording(), hand.unseen():
        xdotool(*(word for key in keys for word in clicking(key)))
    assert hand.steps == ["Switch to Galculator", *(f'Click "{name}"' for name in "77*6=")]


def test_keys_are_read_in_the_layout_and_not_while_another_program_holds_them(hand, session):
    subprocess.run(["setxkbmap", "de,ru"], check=True)
    follow(session, ["Open mousepad"])
    with hand.recording():
        acute, e, z, a, q = 21, 26, 29, 38, 24
        hand.press(acute, e, z, "Caps_Lock", a, "Caps_Lock", f"Shift_L+{a}", f"ISO_Level3_Shift+{q}", "Cyrillic_zhe")
        hand.rest()
        with closing(connect_display(os.environ)) as lock_screen:
            assert not lock_screen.screen().root.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
            xdotool("type", "unlock")
        hand.do("key", "U674E", "ctrl+Home")
    assert hand.steps[1:] == ['Type "ézAA@ж李" into the document', "Press Ctrl+Home"]
    assert hand.find("the document").value.startswith("ézAA@ж")


def test_qt_menus_lists_and_a_dialog(hand, tmp_path):
    with Form("qt", tmp_path).running(), hand.recording():
        hand.click("Tools", "Export", "As text", "Size", "Large")
        hand.click("Seat 2", times=2)
        hand.click("Terms", "OK")
        (window,) = eventually(lambda: [w for w in hand.desktop.windows() if w.active and not w.dialog])
        hand.do("mousemove", window.box.right - 10, window.box.y - 10, "click", 1)
        eventually(lambda: not hand.desktop.windows())
    assert hand.steps[1:] == [
        *("Choose Tools > Export > As text", 'Select "Large" in Size', 'Double-click "Seat 2"', "Click Terms"),
        *("Click OK", "Close the window"),
    ]


def test_its_own_terminal_and_denied_windows_are_left_out(hand, session, monkeypatch):
    follow(session, ["Open mousepad"])
    monkeypatch.setenv("WINDOWID", str(hand.look().window.id))
    with hand.recording(deny=[{"application": "galculator"}]):
        hand.type("private")
        with subprocess.Popen(["galculator"], stderr=subprocess.DEVNULL) as denied:
            hand.click('"7"')
            hand.type("8")
            eventually(lambda: hand.find("the display").value == "78")
            denied.kill()
    assert (hand.steps, hand.notes) == ([], [])


@pytest.mark.parametrize("ending", ["Pause", "SIGTERM", "the display's loss"])
def test_the_command_keeps_its_steps_however_it_ends(hand, session, display, tmp_path, ending):
    follow(session, ["Open galculator"])
    (tmp_path / "recording.yaml").write_text("mine")
    seven = hand.find('"7"')
    record = [sys.executable, "-m", "surehand", "record"]
    with subprocess.Popen(record, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as recorder:
        assert recorder.stdout.readline().startswith("Recording to recording-2.yaml")
        xdotool(*clicking(seven))
        if ending == "Pause":
            xdotool("key", "Pause", "8")
        elif ending == "SIGTERM":
            recorder.send_signal(signal.SIGTERM)
        else:
            assert any('Click "7"' in line for line in recorder.stdout)
            display.close()
        told = recorder.stdout.read()
    assert (recorder.returncode, "Traceback" in told) == (int("loss" in ending), False), told
    assert [step.instruction for step in load_plan("recording-2.yaml").steps] == ["Switch to Galculator", 'Click "7"']
    assert (tmp_path / "recording.yaml").read_text() == "mine"


@pytest.mark.parametrize(("file", "cause"), [("mine.yaml", "--force"), ("nowhere/plan.yaml", "cannot be written")])
def test_a_file_that_it_cannot_have_is_refused_before_recording(tmp_path, file, cause):
    (tmp_path / "mine.yaml").write_text("mine")
    ran = command("record", "--output", file)
    assert (ran.returncode, (tmp_path / "mine.yaml").read_text()) == (2, "mine")
    assert cause in ran.stderr
