"""Learning, replay and repair in real applications. A scripted model stands in for the planner."""

import json
from contextlib import contextmanager

import pytest
from conftest import command, outcome
from test_agents import model, says

import surehand
from surehand.files import load_plan
from surehand.recipes import named, store


@contextmanager
def planning(*replies, **settings):
    with (
        model(replies) as (address, prompts),
        surehand.connect(private=True, model="openai:any", base_url=address, vision=False, **settings) as desktop,
    ):
        yield desktop, prompts


def opening(what):
    return says("CONTINUE", open=what, subtask="All of it", ends_request=True)


HERE = says("CONTINUE", window=1, subtask="All of it", ends_request=True)


def stored():
    return "".join(path.read_text(encoding="utf-8") for path in store.folder().rglob("*") if path.is_file())


def test_a_planned_request_is_learnt_and_replayed_with_other_values_and_no_model(tmp_path):
    steps = ['Type "milk and eggs"', "Open the Edit menu", "Press Escape", "Choose File > Save As"]
    steps += [f'Type "{tmp_path}/a.txt" into Name', {"instruction": "Click Save", "check": {"window": "a.txt"}}]
    with planning(opening("mousepad"), says("FINISH", *steps)) as (desktop, _):
        name = desktop.run(f'Write "milk and eggs" in Mousepad and save it as {tmp_path}/a.txt').saved_as
    recipe = named(name)
    assert recipe.task == 'Write "{text}" in Mousepad and save it as {path}'
    assert [step.action for step in recipe.steps] == ["open", "type", "menu", "type", "click"]
    assert [check.window for step in recipe.steps[2::2] for check in step.check[-1:]] == ["Save As", "Save As"]

    request = f"write “Don't save; {{x}} then quit” in Mousepad and save it as {tmp_path}/b.txt."
    ran = command("run", request, "--private", "--json")
    assert (json.loads(ran.stdout)["recipe"], json.loads(ran.stdout)["planner_calls"]) == (name, 0)
    assert f'Replayed the recipe "{name}", with no planner call' in ran.stderr
    assert (tmp_path / "b.txt").read_text() == "Don't save; {x} then quit"
    assert outcome("run", request, "--private", "--no-replay")[0] == 2


def test_a_finished_run_is_saved_from_its_log_and_is_an_ordinary_plan(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("")
    assert outcome("run", 'Open mousepad a.txt; type "one"; press Ctrl+S', "--private", "--task", "t")[0] == 0
    assert not store.names()
    code, saved = outcome("recipes", "save", "logs/t", "note")
    assert (code, saved["inputs"]) == (0, {"file": "a.txt", "text": "one"})
    assert outcome("run-plan", saved["file"], "--set", "file=b.txt", "--set", "text=two", "--private")[0] == 0
    assert (tmp_path / "b.txt").read_text() == "two"


FORM = """<p>Reference: <b>{reference}</b></p><label>Name <input id=n></label><label>Code <input id=c></label>
<label><input id=g type=checkbox {wrapped}>Gift wrap</label>
<button onclick="tell([n.value, c.value, g.checked]); s.textContent = 'Entry noted'">Note</button><p id=s>{said}</p>"""


def label_of(desktop, name, kind):
    return next(control for control in desktop.look().controls if (control.name, control.type) == (name, kind))


def test_a_copied_value_is_read_again_and_neither_a_label_nor_a_point_nor_a_leftover_decides(site):
    replies = [HERE, says("FINISH")]
    with model(replies) as (address, _), surehand.connect(private=True, model="openai:x", base_url=address) as desktop:
        site.show(desktop, FORM.format(reference="4711", wrapped="checked", said=""))
        x, y = label_of(desktop, "Note", "Button").box.centre
        name = label_of(desktop, "Name", "Edit").label
        replies[1] = says("FINISH", f'Type "Ana" into [{name}]', 'Type "4711" into Code', f"Click at {x}, {y}")
        recipe = named(desktop.run("Note the reference for Ana, with gift wrap").saved_as)
        assert not any(part in stored() for part in ("4711", f"[{name}]", f"{x}, {y}"))
        assert [check.text for check in recipe.steps[-1].check] == ["Entry noted"]

        page = "<h2>Today</h2><button>Help</button>" + FORM
        site.show(desktop, page.format(reference="815", wrapped="checked", said="Entry noted"))
        result = desktop.run("Note the reference for Bo Lind, with gift wrap")
        assert (result.planner_calls, len(result.unconfirmed)) == (0, 1)

        replies[:] = [says("APP_SELECTION")]
        hasty = [step.model_copy(update={"timeout": 0.1}) if step.action == "expect" else step for step in recipe.steps]
        store.keep(result.recipe, recipe.model_copy(update={"steps": tuple(hasty)}))
        site.show(desktop, FORM.format(reference="815", wrapped="", said=""))
        assert "Gift wrap" in desktop.run("Note the reference for Cy, with gift wrap").stopped_at["instruction"]
    assert site.told == ["Ana,4711,true", "Bo Lind,815,true"]


def test_a_run_that_holds_a_judgement_is_not_learnt(site):
    cases = [
        ("Note a greeting", 'Type "Good morning" into Name', None, "planner's own"),
        ("Note Ana if the reference is odd", 'Type "Ana" into Name', None, '"if"'),
        ("Note Bo. What is the reference?", 'Type "Bo" into Name', None, "answer"),
        ("Note the Finnish branch", "Click Mark in the row for Turku", None, '"Turku"'),
        ("Note the Oslo branch", "Click Mark in the first row", None, "does not say which"),
        ("Note Cy, with the password hunter2", 'Type "Cy" into Name', None, "spells out a secret"),
        ("Note twice the reference", 'Type "9422" into Code', "sum", "worked out"),
        ("Note the floor", 'Type "seventh floor" into Code', "floor", "copied"),
    ]
    replies = [reply for _, step, _, _ in cases for reply in (HERE, says("FINISH", step, comment="Done."))]
    rows = "".join(
        f"<tr><td>{city}<td><button onclick=this.after('Marked')>Mark</button>" for city in ("Oslo", "Turku")
    )
    with planning(*replies) as (desktop, _):
        site.show(
            desktop, FORM.format(reference="4711", wrapped="", said="We are on the seventh floor") + f"<table>{rows}"
        )
        for request, _, name, why in cases:
            result = desktop.run(request, save=name)
            assert (result.finished, why in result.recipe_note, store.names()) == (True, True, []), result


def test_a_password_becomes_a_secret_input_and_is_stored_nowhere(site, monkeypatch):
    site.html = f"""<title>Door</title>{site.TELL}<label>Password <input id=p type=password></label>
        <label>API key <input id=k></label><button onclick="tell([p.value, k.value]); this.remove()">Go on</button>"""
    steps = ['Type "hunter2" into Password', 'Type "sk-77abc" into "API key"', "Click Go on"]
    with surehand.connect(private=True) as desktop:
        assert desktop.run("; ".join([f"Open chromium {site.address}", *steps]), save="door").saved_as == "door"
        assert ("hunter2" in stored(), "77abc" in stored()) == (False, False)
        assert named("door").secrets == ("password", "api_key")
        with pytest.raises(surehand.UsageError, match="SUREHAND_SECRET_PASSWORD"):
            desktop.run_recipe("door")
        monkeypatch.setenv("SUREHAND_SECRET_PASSWORD", "other-9")
        monkeypatch.setenv("SUREHAND_SECRET_API_KEY", "sk-88def")
        assert desktop.run_recipe("door").finished
    assert site.told == ["hunter2,sk-77abc", "other-9,sk-88def"]


ORDER = """<label>Notes <textarea id=n {more}></textarea></label>
<button onclick="tell('sent ' + n.value); s.textContent = '{thanks}'">{send}</button><p id=s></p>
<dialog id=d aria-label="News"><button onclick="tell('subscribed')">Send order</button>
<button onclick="d.close()">Got it</button></dialog>"""
SEND = {"instruction": "Click Send order", "dialog": "none", "check": {"text": "Thank you"}, "timeout": 1}


def order(desktop, site, more="", thanks="Thank you", send="Send order", note="two boxes"):
    if not store.names():
        steps = ['Type "{note}" into Notes', SEND | {"irreversible": True}, "Read Notes as sent"]
        store.keep("order", load_plan({"task": 'Order "{note}"', "inputs": {"note": "one box"}, "steps": steps}))
    site.show(desktop, ORDER.format(more=more, thanks=thanks, send=send))
    return desktop.run(f'Order "{note}"', yes=True)


def test_a_renamed_button_is_repaired_with_one_call_and_the_old_version_is_kept(site):
    with planning(says("FINISH", "Click Dispatch", "Read Notes as sent")) as (desktop, prompts):
        result = order(desktop, site, send="Dispatch")
        assert (result.finished, result.planner_calls, result.saved_as) == (True, 1, "order")
        assert order(desktop, site, send="Dispatch", note="a crate").values == {"sent": "a crate"}
    assert (site.told, len(prompts)) == (["sent two boxes", "sent a crate"], 1)
    _, click, _ = named("order").steps
    assert (click.target, click.irreversible, click.check[0].text) == ("Dispatch", True, "Thank you")
    assert (named("order").version, load_plan(store.old_versions("order")[1]).steps[1].target) == (2, "Send order")


NEWS = 'oninput="if (value == `two boxes`) d.showModal()"'


def test_a_new_dialog_is_cleared_with_one_call_and_need_not_come_again(site):
    with planning(says("FINISH", "Click Got it", "Click the Send order button")) as (desktop, prompts):
        assert order(desktop, site, NEWS).saved_as == "order"
        assert order(desktop, site, NEWS).finished
        assert order(desktop, site).finished
    assert (site.told, len(prompts)) == (["sent two boxes"] * 3, 1)


def test_with_no_model_a_dialog_in_the_way_is_a_clean_stop(desktop, site):
    result = order(desktop, site, NEWS)
    assert (result.finished, result.recipe, result.stopped_at["number"], site.told) == (False, "order", 2, [])
    assert (result.saw["reason"], named("order").version) == ('The dialog "News" is in the way.', 1)


def test_a_repair_does_nothing_twice_in_whatever_words(site):
    again = [says("FINISH", 'Type "{note}" into Notes', "Press Tab"), says("FINISH", "Click the first button")]
    with planning(*again) as (desktop, prompts):
        result = order(desktop, site, thanks="Received")
    assert ("must not be done again" in prompts[1], "may have been done" in result.needs_confirmation) == (True, True)
    assert (site.told, result.saw["acted"], named("order").version) == (["sent two boxes"], True, 1)


def test_a_repair_needs_both_the_planners_word_and_the_steps_result(site):
    replies = [says("FINISH", "Expect Notes is shown"), says("CONTINUE", "Click Dispatch")]
    with planning(*replies, max_planner_calls=1) as (desktop, _):
        assert (order(desktop, site, send="Dispatch").finished, site.told) == (False, [])
        assert (order(desktop, site, send="Dispatch").finished, len(site.told)) == (False, 1)
    assert named("order").version == 1


def test_a_look_alike_is_planned_with_the_recipe_as_an_example():
    steps = ["Open mousepad", 'Type "{who}"', "Click Archive"]
    store.keep("a", load_plan({"task": "Archive the message from {who}", "inputs": {"who": "Ana"}, "steps": steps}))
    store.keep("b", load_plan({"task": "Water the plants", "steps": ["Click Sprinkler"]}))
    with planning(says("FAIL")) as (desktop, prompts):
        assert desktop.run("Delete the message from Bo").recipe is None
    assert ("Click Archive" in prompts[0], "Sprinkler" in prompts[0], "Ana" in prompts[0]) == (True, False, False)
