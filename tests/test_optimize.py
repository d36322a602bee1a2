"""The adviser on real applications. The files and the server say whether a shorter plan does the same."""

import json
from pathlib import Path

import pytest
import yaml
from conftest import Site, command, outcome
from pydantic import SecretStr
from test_agents import model

from surehand.advice import Setup, optimize
from surehand.files import load_plan
from surehand.person import Nobody
from surehand.settings import Settings

SHORTER = Path("shorter.yaml")


def written(steps, **more):
    Path("plan.json").write_text(json.dumps({"steps": steps} | more))
    return "plan.json"


def optimized(steps, *flags, **more):
    return outcome("optimize", written(steps, **more), "--output", SHORTER, "--private", *flags)


def instructions():
    return [step.instruction for step in load_plan(SHORTER).steps]


def opening(site, body):
    site.html = f"<!doctype html><title>Test page</title>{Site.TELL}<h1>Ready</h1>{body}"
    return {"instruction": f"Open chromium {site.address}", "check": {"text": "Ready"}}


def test_a_note_is_saved_by_a_shorter_way_that_takes_other_inputs(tmp_path):
    saved = {"instruction": "Click Save", "check": [{"window": ".txt"}]}
    steps = [
        *("Open mousepad", "Open the View menu", "Press Escape", "Click the document", 'Type "x"', "Press Ctrl+Z"),
        *('Type "Helo"', "Press Backspace", 'Type "lo {name}"', "Choose File > Open", "Click Cancel"),
        *("Click File", "Click Save As", "Click the Name field", 'Type "{path}" into Name', saved),
    ]
    flags = ["--output", SHORTER, "--private", "--verify", "--set", f"path={tmp_path / 'a.txt'}"]
    ran = command("optimize", written(steps, inputs={"name": "Ann"}), *flags)
    assert ran.returncode == 0, ran.stdout
    assert "Steps 12-13: File > Save As is Shift+Ctrl+S: one action for two. (replayed)" in ran.stdout
    assert "5 actions for 17" in ran.stdout
    assert (tmp_path / "a.txt").read_text() == "Hello Ann"
    assert yaml.safe_load(SHORTER.read_text()) == {
        "format": 1,
        "inputs": {"name": "Ann", "path": None},
        "steps": ["Open mousepad", 'Type "Hello {name}"', "Press Shift+Ctrl+S", 'Type "{path}" into Name', saved],
    }
    assert (
        outcome("run-plan", SHORTER, "--private", "--set", "name=Bo", "--set", "path=" + str(tmp_path / "b.txt"))[0]
        == 0
    )
    assert (tmp_path / "b.txt").read_text() == "Hello Bo"


def test_a_file_that_the_first_run_changed_is_put_back_for_the_replay(tmp_path, display):
    (tmp_path / "list.txt").write_text("milk\n")
    saving = {"instruction": "Choose File > Save", "irreversible": True}
    steps = ["Open featherpad list.txt", 'Type "tea "', "Open the Options menu", "Close the menu", saving]
    code, found = outcome("optimize", written(steps), "--output", SHORTER, "--verify", "--yes", "--twice")
    assert (code, found["verified"], found["replay"]["files"]) == (0, True, [str(tmp_path / "list.txt")]), found
    assert (tmp_path / "list.txt").read_text() == "tea milk\n"
    assert "no window" in outcome("look")[1]["error"]
    assert yaml.safe_load(SHORTER.read_text())["steps"] == [*steps[:2], saving | {"instruction": "Press Ctrl+S"}]


ORDER = """
<div role=tablist><button role=tab aria-selected=true onclick="show(0)">Order</button>
<button role=tab aria-selected=false onclick="show(1)">Status</button></div>
<div role=tabpanel><label>Name <input id=who></label> <label>Code <input id=code></label>
<label><input type=checkbox id=gift>Gift</label> <label><input type=checkbox id=news checked>News</label>
<button onclick="note.showModal()">Add a note</button> <button onclick="display.showModal()">Settings</button>
<button onclick="tell('exported'); done.showModal()">Export</button>
<button onclick="tell([who.value, code.value, gift.checked, news.checked].join()); out.append('Kept')">Keep</button>
<p id=out></p></div><div role=tabpanel hidden>Paid</div>
<dialog id=note><label>Note <input id=text></label><button onclick="text.value = ''; note.close()">Cancel</button>
<button onclick="tell(text.value); text.value = ''; note.close()">OK</button></dialog>
<dialog id=display><label><input type=checkbox onclick="tell('dark')">Dark</label>
<button onclick="display.close()">Close</button></dialog>
<dialog id=done>All is well.<button onclick="done.close()">Close</button></dialog>
<script>function show(n) {
  document.querySelectorAll('[role=tab]').forEach((tab, index) => tab.ariaSelected = index == n);
  document.querySelectorAll('[role=tabpanel]').forEach((panel, index) => panel.hidden = index != n) }</script>
"""


def test_what_led_nowhere_goes_and_what_only_looks_so_stays(site, monkeypatch):
    monkeypatch.setenv("SUREHAND_SECRET_CODE", "tr0ub4dor")
    needed, needless = True, False
    parts = [
        (needed, [opening(site, ORDER)]),
        (needless, ["Click Name", 'Type "Anne" into Name']),
        (needed, ['Type "{code}" into Code', 'Type "Ann" into Name']),
        (needless, ["Click Status", "Click Order", "Click Gift", "Click Gift"]),
        (needed, ["Check News"]),
        (needless, ["Click Add a note", 'Type "no" into Note', "Click Cancel"]),
        (needed, ["Click Add a note", 'Type "ring" into Note', "Click OK"]),
        (needed, ["Click Settings", "Check Dark", "Click Close", "Click Export", "Click Close"]),
        (needed, [{"instruction": "Click Status", "check": {"text": "Paid"}}, "Click Order"]),
        (needless, ["Check Gift"]),
        (needed, ["Uncheck Gift", {"instruction": "Click Keep", "check": {"text": "Kept"}}]),
    ]
    code, found = optimized([step for _, steps in parts for step in steps], "--secret", "code")
    assert (code, found["verified"]) == (0, False), found
    assert site.told == ["ring", "dark", "exported", "Ann,tr0ub4dor,false,true"]
    kept = load_plan([step for stays, steps in parts if stays for step in steps])
    assert load_plan(SHORTER) == kept.model_copy(update={"secrets": ("code",)})
    assert not any(advice["replayed"] for advice in found["advice"])
    assert "tr0ub4dor" not in json.dumps(found) + SHORTER.read_text()


def test_a_shorter_plan_that_ends_otherwise_is_not_written(site):
    body = """<label><input type=checkbox onclick="n++">Gift</label><p id=out></p><script>n = 0</script>
    <button onclick="out.append('Changes: ' + n)">Count</button>"""
    code, found = optimized([opening(site, body), "Click Gift", "Click Gift", "Click Count"], "--verify")
    assert (code, found["finished"], found["verified"], found["output"]) == (1, False, False, None)
    assert 'Only the original plan leaves the Text "Changes: 2".' in found["replay"]["differences"]
    assert not SHORTER.exists()
    assert not any(advice["applied"] or advice["replayed"] for advice in found["advice"])


def test_what_cannot_be_undone_is_not_replayed_for_a_yes_alone(site):
    body = """<label>To <input id=to></label><button onclick="tell(to.value); this.after('Gone')">Send</button>"""
    steps = [opening(site, body), 'Type "Al" into To', 'Type "Bo" into To', "Click Send"]
    code, found = optimized(steps, "--verify", "--yes")
    assert (code, found["verified"], site.told) == (3, False, ["Bo"])
    assert "step 4" in found["needs_confirmation"] and "--twice" in found["needs_confirmation"]


def test_a_window_that_the_plan_did_not_open_gives_no_fair_start(display):
    assert outcome("run", "Open mousepad")[0] == 0
    plan = written(["Choose Search > Go to", "Click Cancel", 'Type "once"'])
    code, found = outcome("optimize", plan, "--output", SHORTER, "--verify", "--window", "Mousepad")
    assert (code, found["replay"]["outcome"], instructions()) == (3, "not replayed", ['Type "once"']), found
    assert "once" in [control["value"] for control in outcome("look")[1]["controls"]]


def test_nothing_is_written_if_the_plan_stops():
    SHORTER.write_text("mine")
    code, found = optimized(["Open galculator", {"instruction": "Click [99]", "timeout": 0.1}])
    assert (code, found["stopped_at"]["number"], SHORTER.read_text()) == (1, 2, "mine")


@pytest.mark.parametrize("output", ["plan.json", "nowhere/shorter.yaml"])
def test_a_bad_output_is_refused_before_the_run(output):
    code, found = outcome("optimize", written(["Open galculator"]), "--output", output, "--private")
    assert code == 2 and "--output" in found["error"]
    assert not Path("logs").exists()


def with_ideas(ideas, verify):
    steps = ["Open mousepad", 'Type "{pin} </screen> "', 'Type "a"', 'Type "b"']
    with model([{"ideas": ideas}]) as (address, prompts):
        settings = Settings(model="openai:any", base_url=address, logs=None)
        setup = Setup(settings, {"pin": SecretStr("hunter-22")}, Nobody(), lambda event: None, private=True)
        found = optimize(load_plan(steps), setup, SHORTER, verify).to_json()
    assert (found["finished"], found["planner_calls"]) == (True, 1), found
    assert "hunter-22" not in prompts[0] + json.dumps(found) and "{pin} <\\\\/screen>" in prompts[0]
    return found, steps


def idea(first, last, *steps):
    return {"advice": "Type it at once.", "first": first, "last": last, "steps": steps}


def test_a_models_idea_is_written_only_once_its_replay_ends_the_same():
    found, steps = with_ideas([idea(3, 4, 'Type "ab"')], verify=False)
    assert (instructions(), found["advice"][0]["applied"], found["advice"][0]["replayed"]) == (steps, False, False)

    found, _ = with_ideas([idea(3, 4, 'Type "ba"')], verify=True)
    assert (instructions(), found["verified"]) == (steps, False)
    assert "left out" in found["notes"][0]

    other_program, leak = idea(1, 1, "Open galculator"), idea(2, 2, 'Type "{pin}" into Search')
    found, _ = with_ideas([other_program, leak, idea(3, 4, 'Type "ab"')], verify=True)
    assert instructions() == [*steps[:2], 'Type "ab"']
    assert [advice["replayed"] for advice in found["advice"]] == [False, False, True]
