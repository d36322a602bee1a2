"""A run that is cut off leaves a readable log, and its resumption repeats nothing irreversible."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import eventually, outcome
from PIL import Image
from test_agents import model, says

import surehand

PAGE = """<form onsubmit="tell('sent'); return false"><label>To <input></label><button>Send</button></form>
<button onclick="tell('refreshed'); textContent += '.'" aria-label=Refresh>Refresh</button>"""
SEND = {"instruction": "Click Send", "expected": 'The page shows "Thank you"'}


def start(plan, *flags):
    Path("plan.json").write_text(json.dumps(plan))
    command = [sys.executable, "-m", "surehand", "run-plan", "plan.json", "--json", *flags]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def is_readable(folder):
    for picture in folder.glob("*.png"):
        Image.open(picture).load()
    return [json.loads(line) for name in ("events.jsonl", "response.log") for line in (folder / name).open()]


@pytest.fixture
def page(display, site):
    with surehand.connect(logs=None) as desktop:
        site.show(desktop, PAGE)
    return site


def test_a_step_that_kill_9_cut_off_is_not_repeated_until_a_person_has_looked(page, tmp_path):
    with start(['Type "ann" into To', SEND | {"timeout": 60}, "Click Refresh"], "--yes", "--task", "mail") as process:
        eventually(lambda: page.told)
        process.kill()
    assert is_readable(tmp_path / "logs/mail")
    for flags in (["--from-step", 2], ["--task", "mail"]):
        code, result = outcome("run-plan", "plan.json", "--yes", *flags)
        assert (code, result["stopped_at"]["number"], page.told) == (3, 2, ["sent"])
        assert "may have been done already" in result["needs_confirmation"]
    assert outcome("run-plan", "plan.json", "--from-step", 3)[0] == 0
    assert page.told == ["sent", "refreshed"]

    class Sure(surehand.person.Nobody):
        def confirm(self, question):
            return True

    with surehand.connect(person=Sure()) as desktop:
        desktop.run_plan(['Type "ann" into To', SEND | {"timeout": 0.5}], from_step=2)
    assert page.told == ["sent", "refreshed", "sent"]


def test_a_planner_does_not_send_again_by_other_means_when_it_saw_no_outcome(page):
    host = says("CONTINUE", window=1, subtask="Send it")
    again = says("FINISH", "Click To", "Press Enter")
    with (
        model([host, says("FINISH", SEND | {"timeout": 0.5}), again, host, again]) as (address, _),
        surehand.connect(model="openai:any", base_url=address, vision=False) as desktop,
    ):
        for _ in range(2):
            assert "may have been done" in desktop.run("Send it", yes=True, task="mail").needs_confirmation
    assert page.told == ["sent"]


def test_a_full_disk_ends_the_run_with_a_log_that_can_be_read(page, tmp_path):
    with start(["Click Refresh"] * 30, "--task", "full") as process:
        eventually(lambda: page.told)
        # To a writer, a limit on a file's size is a disk that has filled up, and it takes no privilege.
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (20_000, 20_000))
        result = json.loads(process.communicate()[0])
    assert (process.returncode, "could not be written" in result["error"]) == (1, True)
    assert len(page.told) == result["stopped_at"]["number"] - 1
    outcomes = [line["outcome"] for line in is_readable(tmp_path / "logs/full") if line.get("event") == "step"]
    assert outcomes == ["done"] * len(page.told) + ["stopped"]


def test_nothing_irreversible_is_done_without_its_note(page, tmp_path):
    (tmp_path / ".state").write_text("")
    with surehand.connect() as desktop:
        assert "cannot be written" in desktop.run_plan([SEND], yes=True).error
    assert page.told == []
