"""What the tests of faults and of stopping share: a form, a person's hands, and another program's pop-up."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from conftest import Form, eventually
from Xlib import X
from Xlib.display import Display

from surehand.desktop.linux import keeper

TEXT = "".join(f"{number} " for number in range(3000))
"""It takes most of a minute to type, and no part of it is like another."""


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True, check=True).stdout.strip()


def typing(text):
    return {"instruction": "Type the text into Note", "text": text}


def typed(form):
    return next((event["text"] for event in reversed(form.told) if isinstance(event, dict)), "")


@pytest.fixture
def form(display, tmp_path):
    with Form("fragile", tmp_path, "Fragile").running() as running:
        yield running


@pytest.fixture
def x(display):
    with closing(Display()) as connection:
        yield connection


@contextmanager
def meanwhile(work, *arguments, **options):
    with ThreadPoolExecutor(1) as thread:
        yield thread.submit(work, *arguments, **options)


@contextmanager
def started(plan, *arguments, **options):
    """A run in a process of its own."""
    Path("plan.json").write_text(json.dumps(plan))
    command = [sys.executable, "-m", "surehand", "run-plan", "plan.json", "--json", "--task", "t", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def ending(process):
    """The result of a run that has stopped clearly, and whose log can be read."""
    out, errors = process.communicate()
    assert not re.search("Traceback|Exception", errors), errors
    assert process.returncode == 1, errors
    assert_logs_are_readable()
    return json.loads(out)


def assert_logs_are_readable():
    assert list(Path("logs/t").iterdir())
    for log in Path("logs/t").glob("*.log"):
        assert all(map(json.loads, log.read_text().splitlines()))


def processes(display):
    return keeper.members(str(display.folder), set())


def find(members, words):
    def command(pid):
        with suppress(OSError):
            return Path(f"/proc/{pid}/cmdline").read_text()
        return ""

    return [pid for pid in members if words in command(pid)]


def pop_up(x, box=(900, 600, 200, 100), **attributes):
    window = x.screen().root.create_window(
        *box, 0, X.CopyFromParent, event_mask=X.KeyPressMask | X.ButtonPressMask, **attributes
    )
    window.set_wm_name("Reminder")
    window.set_wm_normal_hints(flags=1)  # It stays where it is put.
    window.map()
    eventually(lambda: window.get_attributes().map_state == X.IsViewable)
    return window


def input_to(x):
    """The keys and clicks that the pop-ups have got."""
    x.sync()
    events = [x.next_event() for _ in range(x.pending_events())]
    return [event for event in events if event.type in (X.KeyPress, X.ButtonPress)]
