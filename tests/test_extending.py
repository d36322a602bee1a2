"""Custom actions, how-to notes, the filter on controls, editing the plan, and the evaluation."""

import json
import zipfile

import pytest
import yaml
from conftest import EXAMPLES, outcome
from test_agents import OPEN, SAVE, note, planned, says  # noqa: F401

import surehand
from surehand.person import Nobody

DONE = says("FINISH")
ACTIONS = '''
from pathlib import Path
import surehand

@surehand.action(irreversible=False)
def double(look: surehand.Look, number: int) -> str:
    """Twice a number."""
    return f"{2 * number} in {look.window.application.lower()}"

@surehand.action()
def shred(path: Path) -> None:
    path.unlink()

@surehand.action(application="calc")
def pivot() -> None: ...
'''


@pytest.fixture
def actions(tmp_path):
    (tmp_path / "mine.py").write_text(ACTIONS)
    return [tmp_path / "mine.py"]


def call(words, **arguments):
    return {"instruction": f"Call {words}", "arguments": arguments}


def test_the_example_writes_cells_through_libreoffices_api(tmp_path):
    settings = yaml.safe_load((EXAMPLES / "calc-api/settings.yaml").read_text())
    settings["actions"] = [EXAMPLES.parent / path for path in settings["actions"]]
    with surehand.connect(private=True, **settings) as desktop:
        result = desktop.run_plan(EXAMPLES / "calc-api/plan.yaml", {"path": tmp_path / "prices.ods", "item": '=1+"1"'})
    assert (result.finished, result.unconfirmed) == (True, []), result
    content = zipfile.ZipFile(tmp_path / "prices.ods").read("content.xml").decode()
    assert 'office:value="4.5"' in content
    assert "<text:p>=1+&quot;1&quot;</text:p>" in content
    assert "table:formula" not in content


def test_a_plan_calls_an_action_with_checked_arguments_and_a_person_is_asked(actions, note):  # noqa: F811
    with surehand.connect(private=True, actions=actions) as desktop:
        for step, cause in ((call("triple"), "double, shred"), (call("double", number="many"), "valid integer")):
            with pytest.raises(surehand.UsageError, match=cause):
                desktop.run_plan([call("shred", path=str(note)), step], yes=True)
        assert desktop.run_plan(["Open mousepad", call("double as d", number="{n}")], {"n": 21}).values == {
            "d": "42 in mousepad"
        }
        assert "works in calc only" in desktop.run("Call pivot", yes=True).error
        assert "shred" in desktop.run_plan([call("shred", path=str(note))]).needs_confirmation
        assert note.exists()
        assert desktop.run_plan([call("shred", path=str(note))], yes=True).finished
        assert not note.exists()
        assert "FileNotFoundError" in desktop.run_plan([call("shred", path=str(note))], yes=True).error


@pytest.mark.usefixtures("note")
def test_a_planner_sees_its_windows_actions_also_from_an_entry_point(actions, tmp_path, monkeypatch):
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    (tmp_path / "mine-1.dist-info/entry_points.txt").write_text("[surehand.actions]\nmine = mine\n")
    monkeypatch.syspath_prepend(tmp_path)
    step = {"instruction": "Call double as d", "arguments": '{"number": 4}'}
    result, prompts = planned("Double 4", [OPEN, says("FINISH", step), DONE], vision=False)
    assert result.values == {"d": "8 in mousepad"}
    assert "double(number: int) -> str: Twice a number." in prompts[1]
    assert "pivot" not in prompts[1]


@pytest.mark.parametrize(("code", "cause"), [("def f(:", "SyntaxError"), ("x = 1", "has no action")])
def test_a_file_of_actions_that_is_broken_is_named(tmp_path, code, cause):
    (tmp_path / "bad.py").write_text(code)
    (tmp_path / "settings.yaml").write_text("actions: [bad.py]")
    exit_code, result = outcome("run", "Open mousepad", "--private", "--config", "settings.yaml")
    assert (exit_code, cause in result["error"], "bad.py" in result["error"]) == (2, True, True)


@pytest.mark.usefixtures("note")
def test_both_agents_get_the_notes_that_bear_on_the_request(tmp_path):
    (tmp_path / "help").mkdir()
    (tmp_path / "help/a.txt").write_text("How to write a memo\r\nSign it “Accounts”.", encoding="utf-16")
    (tmp_path / "help/b.md").write_text("# Resetting the office printer\nHold the green key.", encoding="utf-8-sig")
    _, prompts = planned("Draft a memo about leave", [OPEN, DONE], help_folder=tmp_path / "help", vision=False)
    assert all("Sign it “Accounts”" in prompt and "green key" not in prompt for prompt in prompts)


@pytest.mark.usefixtures("note")
@pytest.mark.parametrize(("kind", "subtask"), [("text", "Search for a word"), ("meaning", "Find a word")])
def test_the_filter_keeps_the_controls_that_bear_on_the_subtask(kind, subtask):
    replies = [OPEN | {"subtask": subtask}, says("SCREENSHOT"), DONE]
    _, prompts = planned("Go", replies, control_filter=[kind], control_filter_top=1, vision=False)
    menus = [[name for name in ("Search", "Help") if f'MenuItem \\"{name}' in prompt] for prompt in prompts[1:3]]
    assert menus == [["Search"], ["Search", "Help"]]
    assert "left out" in prompts[1]


class Reviewer(Nobody):
    def __init__(self, *answers):
        super().__init__()
        self.answers, self.asked = list(answers), []

    def answer(self, question):
        self.asked.append(question)
        return self.answers.pop(0)


PLANNED = OPEN | {"plan": ["Write the note", "Print it"]}
AGAIN = says("CONTINUE", window=1, subtask="Print it")


def test_the_plan_that_the_person_edited_is_the_one_that_is_followed(note, monkeypatch):  # noqa: F811
    monkeypatch.setenv("VISUAL", "sed -i 's/Print it/2. Save it/'")
    replies = [PLANNED, says("FINISH", 'Type "a"'), DONE, AGAIN, says("FINISH", SAVE), DONE]
    result, prompts = planned("Note a", replies, edit_plan=True, person=Reviewer("e"), vision=False)
    assert (result.finished, note.read_text()) == (True, "a")
    assert "plan goes on with" in prompts[3]
    assert "Your subtask:\\nSave it" in prompts[4]


@pytest.mark.usefixtures("note")
def test_a_person_says_what_to_change_and_sees_the_plan_again_after_a_stop():
    person = Reviewer("Do not print", "", None)
    replies = [PLANNED, OPEN, says("APP_SELECTION"), AGAIN]
    result, prompts = planned("Note a", replies, edit_plan=True, person=person, vision=False)
    assert ["Print it" in question for question in person.asked] == [True, False, True]
    assert "Do not print" in prompts[1]
    assert result.needs_confirmation == "A person must accept the plan."


@pytest.mark.usefixtures("note")
@pytest.mark.parametrize("verdict", ["yes", "no"])
def test_the_evaluation_sees_a_fresh_look_and_can_take_finished_away(verdict):
    replies = [OPEN, says("FINISH", 'Type "draft"'), DONE, {"reason": "Seen", "complete": verdict}]
    result, prompts = planned("Note it", replies, evaluate=True)
    assert result.finished == (verdict == "yes")
    assert '= \\"draft\\"' in prompts[3]
    assert json.loads((result.logs / "evaluation.log").read_text())["complete"] == verdict
