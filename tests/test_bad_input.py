"""Bad input gives exit 2 and one message with the cause, before anything is touched."""

import json
import sys
from pathlib import Path

import pytest
from conftest import command, outcome

from surehand import UsageError
from surehand.files import load_plan, load_settings


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.json", b'["Click OK",\n]', "line 2"),
        ("p.json", b"", "no steps"),
        ("p.json", b"[]", "no steps"),
        ("p.json", b'["Click \xe9"]', "UTF-8"),
        ("p.json", b"[" * 100_000, "nested too deeply"),
        ("p.json", b" " * 5_000_001, "limit"),
        ("p.json", b'{"format": 2, "steps": ["Click OK"]}', "format 2"),
        ("p.json", b'{"steps": ["Click OK"], "input": {}}', 'Did you mean "inputs"'),
        ("p.json", b'["Click OK", {"instruction": "Click OK", "expect": "x"}]', 'step 2: "expect" is not a known key'),
        ("p.json", b'[{"instruction": "Click OK", "instruction": "Click No"}]', "twice"),
        ("p.json", b'[{"instruction": "Go", "action": "teleport"}]', "teleport"),
        ("p.json", b'[{"instruction": "Go", "action": "type"}]', 'needs a "text"'),
        ("p.json", b'[{"instruction": "Click OK", "timeout": -1}]', "timeout"),
        ("p.json", b'[{"instruction": "Click OK", "check": {"value": "1"}}]', "exactly one of"),
        ("p.json", b'["Press Ctrl+Banana"]', '"Banana" is not a key'),
        ("p.json", b'["Save the file"]', 'add "expected"'),
        ("p.json", b"[[1]]", "A step is a sentence"),
        ("p.yaml", b'- Type "Total: 5" into Name', "Put the whole step in quotes"),
        ("p.yaml", b"- Click OK\n\t- Click No: [", "line 2"),
        ("p.yaml", b"Click OK", "no steps"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_plan_is_refused_with_its_name_and_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError) as refused:
        load_plan(tmp_path / name)
    assert name in str(refused.value)
    assert cause in str(refused.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.json", '{"Inputs": {"zip": "007", "price": 1.10, "land": "no"},\r\n"steps": ["Type “é”"]}\r\n'),
        ("p.yaml", "inputs:\r\n  zip: 007\r\n  price: 1.10\r\n  land: no\r\nsteps:\r\n- Instruction: Type “é”\r\n"),
    ],
)
def test_a_plan_means_the_same_however_it_was_saved(tmp_path, encoding, name, text):
    (tmp_path / name).write_bytes(text.encode(encoding))
    plan = load_plan(tmp_path / name)
    assert (plan.inputs, plan.steps[0].text) == ({"zip": "007", "price": "1.10", "land": "no"}, "é")


def test_an_instruction_with_no_verb_is_a_click():
    [step] = load_plan([{"instruction": "Save the file", "expected": "The dialog is closed"}]).steps
    assert (step.action, step.target) == ("click", "Save the file")


def test_arguments_beat_a_named_file_which_beats_the_environment_and_the_users_file(tmp_path, monkeypatch):
    (tmp_path / ".config/surehand").mkdir(parents=True)
    (tmp_path / ".config/surehand/settings.yaml").write_text("format: 1\nstep_timeout: 1\nopen_timeout: 9")
    (tmp_path / "named.yaml").write_text("STEP_TIMEOUT: 3")
    monkeypatch.setenv("SUREHAND_STEP_TIMEOUT", "2")
    usual = load_settings(None, {})
    assert (usual.step_timeout, usual.open_timeout) == (2, 9)
    assert load_settings("named.yaml", {}).step_timeout == 3
    assert load_settings("named.yaml", {"step_timeout": 4}).step_timeout == 4


STARTS = "Open featherpad"


@pytest.mark.parametrize(
    ("plan", "options", "cause"),
    [
        ({"inputs": {"path": None}, "steps": [STARTS]}, [], "--set path=VALUE"),
        ([STARTS, 'Type "{sum}"', "Read the display as sum"], [], "which step 3 reads"),
        ([STARTS, "Open mousepda"], [], 'Did you mean "Mousepad"'),
        ([STARTS, "Open mousepad quickly"], [], '"quickly" is no file'),
        ([STARTS, "Press {key}"], ["--set", "key=Banana"], "not a key"),
        ([STARTS, 'Type "{it}"'], ["--set", "it=\x1b[0m"], "U+001B"),
        (["Click Save", STARTS], [], "--window"),
        ([STARTS], ["--set", "path"], "NAME=VALUE"),
        ([STARTS], ["--from-step", "2"], "no step 2"),
        ([STARTS], ["--task", "../out"], "log folder"),
        ([STARTS], ["--config", "absent.yaml"], "absent.yaml"),
        ([STARTS], ["--config", "bad.yaml"], 'Did you mean "act_threshold"'),
        ([STARTS], ["--frobnicate"], "--frobnicate"),
    ],
)
def test_nothing_is_touched(tmp_path, monkeypatch, plan, options, cause):
    (tmp_path / "bad.yaml").write_text("act_treshold: 0.9")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/featherpad").write_text(f"#!/bin/sh\ntouch {tmp_path}/started")
    (tmp_path / "bin/featherpad").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    code, result = outcome("run-plan", "-", "--private", *options, stdin=json.dumps(plan))
    assert code == 2
    assert cause in result["error"]
    assert not (tmp_path / "started").exists()
    assert not (tmp_path / "logs").exists()


@pytest.mark.parametrize(
    ("environment", "cause"),
    [({}, "DISPLAY is not set"), ({"WAYLAND_DISPLAY": "wayland-0", "DISPLAY": ":7777"}, "Wayland")],
)
def test_without_an_x11_display_the_private_desktop_is_offered(monkeypatch, environment, cause):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    code, result = outcome("run", "Open mousepad")
    assert code == 2
    assert cause in result["error"]
    assert "--private" in result["error"]


def test_a_missing_package_is_named_with_its_install_command(monkeypatch):
    assert command("doctor").returncode == 0
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    code, result = outcome("run", "Open mousepad", "--private")
    assert code == 2
    assert "apt-get install xvfb openbox dbus" in result["error"]
    doctor = command("doctor")
    assert doctor.returncode == 2
    assert "apt-get install xvfb openbox dbus" in doctor.stdout


def test_a_program_that_is_no_application_is_not_run_unasked(tmp_path):
    code, result = outcome("run", f"Open touch {tmp_path}/made", "--private")
    assert (code, (tmp_path / "made").exists()) == (3, False)
    assert "touch" in result["needs_confirmation"]


def test_follow_up_requests_share_the_desktop_and_a_bad_one_does_not_end_it(tmp_path):
    (tmp_path / "note.txt").write_text("")
    requests = 'Type "one"\nWrite a poem\nPress Ctrl+S; expect the title does not contain "*"\n'
    ran = command("run", "Open mousepad note.txt", "--interactive", "--private", stdin=requests)
    assert (ran.returncode, (tmp_path / "note.txt").read_text()) == (0, "one")
    assert "Write a poem" in ran.stderr
