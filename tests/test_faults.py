"""Things go wrong under a run, to real processes. Each ends in a recovery or a clear stop."""

import json
import os
import re
import signal
import subprocess
import threading
from concurrent.futures import wait
from contextlib import ExitStack, closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import mishaps
import pytest
from conftest import Form, eventually, hosting
from mishaps import TEXT, ending, find, input_to, meanwhile, pop_up, processes, started, typed, typing, xdotool
from pydantic import BaseModel
from pydantic_ai.usage import RunUsage
from Xlib import XK, X
from Xlib.protocol.event import ClientMessage

import surehand
from surehand.agents.model import ask
from surehand.desktop import open_desktop
from surehand.desktop.aiming import KEYS_AHEAD
from surehand.desktop.linux import claim, input, keeper
from surehand.desktop.linux.processes import Process
from surehand.desktop.linux.turns import Turns
from surehand.errors import Cancelled, NotReady, SurehandError
from surehand.settings import Settings

form, x = mishaps.form, mishaps.x
SHORT = TEXT[:400]


@contextmanager
def frozen(process):
    os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(process, signal.SIGCONT)


def at_key(monkeypatch, number, mishap):
    """Have something happen between two keys."""
    take = Turns.take

    def late(turns, sent):
        if sent == number:
            mishap()
        return take(turns, sent)

    monkeypatch.setattr(Turns, "take", late)


@pytest.mark.parametrize("editor", ["mousepad", "featherpad"])
def test_typing_goes_on_after_pop_ups_and_none_of_it_reaches_them(x, editor, tmp_path):
    (note := tmp_path / "note.txt").touch()
    plan = [{"instruction": "Type it", "text": TEXT[:600]}, "Press Ctrl+S"]
    with surehand.connect() as desktop:
        assert desktop.run(f"Open {editor} {note}").finished
        with meanwhile(desktop.run_plan, plan) as run:
            for _ in range(2):
                eventually(lambda: re.match(r"\*.*note", title_in_front()) or run.done())
                pop_up(x)
            assert run.result().finished, run.result()
    assert (eventually(note.read_text).rstrip("\n"), input_to(x)) == (TEXT[:600], [])


def title_in_front():
    return subprocess.run(["xdotool", "getactivewindow", "getwindowname"], capture_output=True, text=True).stdout


def test_typing_stops_for_a_program_that_keeps_the_focus_or_grabs_the_keyboard(form, x):
    with surehand.connect() as desktop:
        with meanwhile(desktop.run_plan, [typing(TEXT)], window="Fragile") as run:
            eventually(lambda: typed(form))
            reminder = pop_up(x)
            while not run.done():
                xdotool("windowactivate", reminder.id)
        sent = re.search(rf'lost the focus to "Reminder", after (\d+) of {len(TEXT)} keys', run.result().error)
        eventually(lambda: typed(form) == TEXT[: int(sent[1])])
        assert run.result().saw["acted"]
        with meanwhile(desktop.run_plan, [typing(f"x{TEXT}")], window="Fragile") as run:
            eventually(lambda: typed(form).startswith("x"))
            prompt = pop_up(x, override_redirect=True)
            assert prompt.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == X.GrabSuccess
        assert "has taken the mouse or keyboard" in run.result().error
    assert input_to(x) == []


def test_typing_waits_for_a_held_key_and_goes_on_in_an_open_cell(x, monkeypatch):
    def interfere():
        pop_up(x)
        xdotool("keydown", "Control_L")
        threading.Timer(0.3, xdotool, ("keyup", "Control_L")).start()

    with surehand.connect() as desktop:
        assert desktop.run("Open Calc").finished
        at_key(monkeypatch, 8, interfere)
        result = desktop.run('Type "Quarterly total of sales" into B2; read B2 as cell')
    assert (result.values, [e for e in input_to(x) if e.detail != x.keysym_to_keycode(XK.XK_Control_L)]) == (
        {"cell": "Quarterly total of sales"},
        [],
    )


def test_the_applications_own_dialog_stops_the_typing(form):
    with surehand.connect() as desktop:
        result = desktop.run_plan([typing(f"why?{'x' * 10_000}")], window="Fragile")
    assert re.search(r'lost the focus to "Question", after \d+ of 10004 keys', result.error)


@pytest.mark.parametrize("mishap", ["moves", "is covered"])
def test_no_click_is_sent_if_the_window_changes_after_the_last_check(form, x, monkeypatch, mishap):
    check, pending = input.check_unchanged, [mishap]

    def too_early(bus, reader, control, even_disabled):
        check(bus, reader, control, even_disabled)
        if not pending:
            return
        if pending.pop() == "moves":  # By so much that Store comes to lie where Count was.
            store = next(each for each in reader.last.controls if each.name == "Store")
            xdotool("windowmove", "--sync", "--relative", "--", control.window, 0, control.box.y - store.box.y - 40)
        else:
            pop_up(x, control.box)

    monkeypatch.setattr(input, "check_unchanged", too_early)
    with surehand.connect() as desktop:
        assert desktop.run("Click Count", window="Fragile").finished
    assert (pending, form.told, input_to(x)) == ([], ["counted"], [])


@pytest.mark.parametrize("application", ["gnome-text-editor", "chromium about:blank"])
def test_a_window_that_has_moved_since_the_look_is_looked_at_again(x, application):
    with surehand.connect() as session:
        assert session.run(f"Open {application}").finished
        window = session.look().window
        maximised = [x.get_atom(f"_NET_WM_STATE_MAXIMIZED_{way}") for way in ("VERT", "HORZ")]
        no_longer = ClientMessage(
            window=window.id, client_type=x.get_atom("_NET_WM_STATE"), data=(32, [0, *maximised, 2, 0])
        )
        x.screen().root.send_event(no_longer, event_mask=X.SubstructureRedirectMask)
        x.sync()
        xdotool("windowsize", window.id, 700, 500)
        eventually(lambda: session.look().window.box.width == 700)
    with closing(open_desktop(Settings(), False, lambda: False)) as desktop:
        button = eventually(
            lambda: [c for c in desktop.look(window.id).visible if c.type == "Button" and "enabled" in c.states]
        )[0]
        pointer = xdotool("getmouselocation").split()[:2]
        xdotool("windowmove", "--sync", "--relative", window.id, 30, 30)
        with pytest.raises(NotReady, match="mov"):
            desktop.click(button)
    assert xdotool("getmouselocation").split()[:2] == pointer


def test_a_frozen_application_is_sent_few_keys_and_is_waited_for_if_it_thaws(form):
    with surehand.connect(step_timeout=1) as desktop:
        process = desktop.look("Fragile").window.process
        with meanwhile(desktop.run_plan, [typing(TEXT)], window="Fragile") as run:
            eventually(lambda: typed(form))
            with frozen(process):
                sent = int(re.search(r"is not responding, after (\d+) of", run.result().error)[1])
                assert sent <= len(typed(form)) + KEYS_AHEAD
    with (
        surehand.connect(step_timeout=60) as desktop,
        meanwhile(desktop.run_plan, [typing(f"x{SHORT}"), "Click Count"], window="Fragile") as run,
    ):
        eventually(lambda: typed(form).startswith("x"))
        with frozen(process):
            wait([run], 1)
        assert run.result().finished
    assert form.told[-2:] == [{"text": f"x{SHORT}"}, "counted"]


SAVING = ["Click Store", {"instruction": "Click Keep", "expected": "The Saving dialog is closed"}]


@pytest.mark.parametrize(
    ("steps", "has_status", "error"),
    [
        (SAVING, True, "has crashed or was killed, by SIGKILL"),
        (["Close the window"], True, "has crashed or was killed, by SIGKILL"),
        (["Click Fail"], True, "has crashed, with exit code 1"),
        (["Close the window"], False, "may have crashed"),
        (["Click Quit"], False, None),
    ],
)
def test_a_crash_is_not_taken_for_a_close(form, monkeypatch, steps, has_status, error):
    if not has_status:  # As before Linux 6.15, for a program that its parent has collected.
        monkeypatch.setattr(Process, "exit_code", lambda _: None)
    with surehand.connect() as desktop:
        result = desktop.run_plan(steps, window="Fragile", yes=True)
    assert result.finished if error is None else error in result.error and not result.finished, result


def test_a_crashed_page_stops_the_run_once(display, site):
    with surehand.connect() as desktop:
        site.show(desktop, "")
        gone = {"instruction": 'Expect "Ready" is not shown', "timeout": 60}
        for renderer in find(processes(display), "--type=renderer"):
            os.kill(renderer, signal.SIGKILL)
        assert "has crashed" in desktop.run_plan([gone, "Close the window"]).error
        assert desktop.run_plan([{"instruction": "Press F5", "check": {"text": "Ready"}}]).finished


@pytest.mark.parametrize(
    ("service", "error"),
    [
        ("Xvfb", "display has gone away"),
        ("accessibility.conf", "accessibility bus has gone away"),
        ("--session\0--nofork", "accessibility bus has gone away"),
    ],
)
def test_a_dead_display_or_bus_is_a_clear_stop_that_leaves_nothing(tmp_path, tmp_path_factory, service, error):
    temporary = tmp_path_factory.mktemp("t")  # A socket's path must be short.
    form = Form("fragile", tmp_path, "Fragile")
    never = {"instruction": 'Wait for "never"', "timeout": 150}
    with started(
        [form.opening, typing("é李"), never], "--private", "--yes", env=os.environ | {"TMPDIR": str(temporary)}
    ) as process:
        eventually(lambda: typed(form) == "é李", 60)
        [folder] = map(str, temporary.glob("surehand-*"))
        members = keeper.members(folder, set())
        [victim] = find(members, service)
        os.kill(victim, signal.SIGKILL)
        assert error in ending(process)["error"]
    assert (keeper.members(folder, members), Path(folder).exists()) == (set(), False)


def test_every_call_names_a_display_that_has_gone(display, form):
    with closing(open_desktop(Settings(), False, lambda: False)) as desktop:
        [window] = desktop.windows()
        count = eventually(lambda: next((c for c in desktop.look(window.id).visible if c.name == "Count"), None))
        desktop.picture(window.id)
        [server] = find(processes(display), "Xvfb")
        os.kill(server, signal.SIGKILL)
        eventually(Process(server).has_ended)
        calls = {"picture": [None], "look": [window.id], "click": [count], "type": [window.id, "x"], "claim": [print]}
        for name, arguments in calls.items():
            with pytest.raises(SurehandError, match="display has gone away"):
                getattr(desktop, name)(*arguments)


def test_a_frozen_display_is_given_up(display, form, monkeypatch):
    monkeypatch.setattr(claim, "SILENT_SECONDS", 2)
    [server] = find(processes(display), "Xvfb")
    with ExitStack() as thaw, surehand.connect() as desktop:
        at_key(monkeypatch, 5, lambda: thaw.enter_context(frozen(server)))
        assert "no longer answers" in desktop.run_plan([typing(TEXT)], window="Fragile").error


class Answer(BaseModel):
    word: str


CALL = {"id": "1", "type": "function", "function": {"name": "final_result", "arguments": '{"word": "yes"}'}}
CHOICE = {"index": 0, "finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [CALL]}}
ANSWER = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [CHOICE]}


@contextmanager
def model(*conduct):
    """A server that behaves in each way in turn, and then in the last. Gives its address and the calls' paths."""
    calls, over = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            calls.append(self.path)
            status, pause = conduct[min(len(calls), len(conduct)) - 1]
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            if status != 200:
                self.send_header("Retry-After", pause)
            self.end_headers()
            with suppress(OSError):
                while pause == "trickle" and not over.wait(0.05):
                    self.wfile.write(b" ")
                self.wfile.write(json.dumps(ANSWER if status == 200 else {"error": {"message": "Busy"}}).encode())

    with hosting(Handler) as address:
        try:
            yield address, calls
        finally:
            over.set()


def asked(cancelled=lambda: False, timeout=60, **agents):
    agents = {
        role: {"model": name, "base_url": address, "api_key": "secret"} for role, (name, address) in agents.items()
    }
    settings = Settings(agents=agents, model_timeout=timeout)
    return ask(settings, "host", Answer, "Well?", [], lambda _: None, cancelled, RunUsage()).word


@pytest.mark.parametrize("name", ["openai:m", "anthropic:m", "google:m"])
def test_a_busy_or_silent_model_is_tried_three_times_and_then_the_backup(name, monkeypatch):
    monkeypatch.setattr("surehand.agents.retries._FIRST_PAUSE", 0.01)
    with model((429, "0.01"), (503, "0.01")) as (busy, calls), model((429, "0.01"), (200, "")) as (backup, others):
        assert asked(host=(name, busy), backup=("openai:b", backup)) == "yes"
    assert (len(calls), len(others)) == (3, 2)
    with model((429, "3600")) as (address, calls), pytest.raises(SurehandError, match=r"HTTP 429.*again in 3600 s"):
        asked(host=(name, address))
    assert len(calls) == 1
    with model((200, "trickle")) as (address, calls), pytest.raises(SurehandError, match="not answer within"):
        asked(timeout=0.2, host=(name, address))
    assert len(calls) <= 3


@pytest.mark.parametrize("conduct", [(429, "59"), (200, "trickle")])
def test_a_model_call_can_be_stopped(conduct):
    with model(conduct) as (address, calls), pytest.raises(Cancelled):
        asked(lambda: bool(calls), host=("openai:m", address))
    assert len(calls) == 1


def test_keyboard_interrupt_does_not_wait_for_the_model():
    def interrupt_once_asked():
        if calls and not sent:
            sent.append(signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))

    sent = []
    with model((200, "trickle")) as (address, calls), pytest.raises(KeyboardInterrupt):
        asked(interrupt_once_asked, timeout=1000, host=("openai:m", address))
