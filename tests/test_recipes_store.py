"""Finding a recipe for a request, and managing recipes. No desktop is needed."""

import json
import sys
from pathlib import Path

import pytest
from conftest import command, outcome

from surehand import UsageError
from surehand.files import load_plan
from surehand.recipes import first_step, is_in_doubt, named, store
from surehand.recipes.matching import find
from surehand.recipes.wording import spelt_out_in
from surehand.screen import Box, Window

sys.path.append(str(Path(__file__).parents[1]))
from benchmarks import recipes_requests as requests


def keep(name, task, /, **inputs):
    steps = [f'Type "{{{key}}}"' for key in inputs] or ["Press F5"]
    return store.keep(name, load_plan({"task": task, "inputs": inputs, "steps": steps}))


def test_other_values_find_their_recipe_and_look_alikes_find_none():
    for name, (task, inputs) in requests.RECIPES.items():
        keep(name, task, **inputs)
    assert {text: getattr(find(text), "name", None) for text in requests.SAME} == requests.SAME
    assert [text for text in requests.LOOK_ALIKES if find(text)] == []
    assert find('In Thunar, rename "/x/my files/a b.txt" to c.md').values == {
        "folder": "/x/my files",
        "file": "a b.txt",
        "new": "c.md",
    }


def test_a_request_that_reads_in_two_ways_or_gives_an_unused_value_finds_none():
    keep("greet", "Greet {first} {last}", first="Ana", last="Lopez")
    store.keep("idle", load_plan({"task": "Call {who}", "inputs": {"who": "Ana"}, "steps": ["Press F5"]}))
    assert [bool(find(text)) for text in ("Greet Bo Lind", "Greet Bo Erik Lind", "Call Ana", "Call Bo")] == [1, 0, 1, 0]


def test_a_word_that_is_typed_as_it_was_learnt_must_keep_its_case():
    keep("title", "Call it Report", text="Report")
    assert (bool(find("call it Report")), find("Call it REPORT")) == (True, None)


def test_the_window_that_a_recipe_was_learnt_in_gives_way_unless_it_was_asked_for():
    def recipe(task, target='"a.txt - Mousepad"'):
        return load_plan({"task": task, "steps": [f"Switch to {target}", "Press F5"]})

    own, twin, other = (
        Window(id=number, title="", application=name, process=number, box=Box(0, 0, 9, 9))
        for number, name in enumerate(("mousepad", "mousepad", "thunar"))
    )
    for task, doubts in (
        ("Reload it", [False, False, True, True]),
        ("Reload in Mousepad", [False, False, True, False]),
    ):
        assert [is_in_doubt(recipe(task), own, front) for front in (None, own, twin, other)] == doubts
    plans = recipe("Reload it"), recipe("Reload it", "Mousepad"), recipe('Switch to "a.txt - Mousepad"; press F5')
    assert [first_step(plan, "b.txt", None) for plan in plans] == [2, None, None]


def test_a_secret_is_known_by_the_words_of_a_request():
    said = ["My password is hunter2.", "Open http://bo:hunter2@localhost", 'Open "http://h/?a=1&api_key=hunter2&b=2"']
    assert [[value for _, value in spelt_out_in(text)] for text in said] == [["hunter2"]] * 3
    assert not [*spelt_out_in('Open http://localhost:8000/a@b; type "{pw}" into Password; press the key F12')]


@pytest.mark.parametrize("damage", [b"steps: [", b"\xff\x00\xfe", b"", b"format: 2\nsteps: [Press F5]", b"task: Hum"])
def test_a_damaged_recipe_or_index_blocks_no_other(damage):
    keep("sound", "Hum")
    keep("broken", "Hum")
    assert find("Hum")
    store.path_of("broken").write_bytes(damage)
    assert find("Hum").name == "sound"
    (store.folder() / ".index.json").write_bytes(damage)
    assert find("Hum").name == "sound"
    with pytest.raises(UsageError, match=r"broken\.yaml"):
        named("broken")


def test_a_file_that_was_changed_by_hand_is_found_by_its_new_words():
    keep("a", "Hum")
    assert find("Hum")
    store.path_of("a").write_text("task: Whistle\nsteps: [Press F5]\n")
    assert (find("Hum"), find("Whistle").name) == (None, "a")
    store.path_of("a").write_text("task: Greet {who}\nsteps: ['Type \"{who}\"']\n")
    assert (find("Greet Bo").values, named("a").inputs) == ({"who": "Bo"}, {"who": None})


@pytest.mark.parametrize("name", ["../a", "a/b", "", ".index", "NUL", "a" * 61])
def test_a_name_cannot_lead_out_of_the_folder(name):
    with pytest.raises(UsageError, match="cannot name a recipe"):
        keep(name, "Hum")


def test_recipes_are_added_listed_shown_edited_and_removed(tmp_path, monkeypatch):
    (tmp_path / "hello.json").write_text(json.dumps({"inputs": {"who": "Ana"}, "steps": ['Type "Hello {who}"']}))
    assert outcome("recipes", "add", "hello.json", "--request", "Greet {who}")[0] == 0
    assert "inputs: who" in outcome("recipes", "run", "hello", "--set", "whom=Bo", "--private")[1]["error"]
    store.path_of("broken").write_text("[")
    _, listed = outcome("recipes")
    assert ([each["task"] for each in listed["recipes"]], listed["damaged"][0]["name"]) == (["Greet {who}"], "broken")

    monkeypatch.setenv("VISUAL", "sed -i s/Hello/Hi/")
    assert outcome("recipes", "edit", "hello")[1]["version"] == 2
    monkeypatch.setenv("VISUAL", "sed -i s/steps/stops/")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    code, refused = outcome("recipes", "edit", "hello")
    [draft] = tmp_path.glob("surehand-*/hello.yaml")
    assert (code, str(draft) in refused["error"], "stops" in draft.read_text()) == (2, True, True)
    assert named("hello").steps[0].text == "Hi {who}"
    assert 'Type "Hello {who}"' in command("recipes", "show", "hello", "--version", "1").stdout

    assert outcome("recipes", "remove", "hello")[0] == 0
    assert (store.names(), store.old_versions("hello")) == (["broken"], {})


@pytest.mark.parametrize(
    "plan",
    [
        ['Type "hunter2" into Password'],
        {"inputs": {"pw": "hunter2"}, "secrets": ["pw"], "steps": ['Type "{pw}"']},
        {"inputs": {"pw": "hunter2"}, "steps": ['Type "{pw}" into Password']},
    ],
)
def test_a_plan_with_a_secret_in_it_is_not_added(plan):
    code, refused = outcome("recipes", "add", "-", "door", stdin=json.dumps(plan))
    assert (code, "hunter2" in refused["error"], store.names()) == (2, False, [])
