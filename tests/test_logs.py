"""UFO's logs, statuses and picture settings, by what was written to disk and what the model's server got."""

import base64
import io
import itertools
import json
import re

import pytest
from PIL import Image
from test_agents import OPEN, SAVE, model, note, planned, says  # noqa: F401

import surehand
from surehand.screen import Box, Control, Picture
from surehand.settings import Settings
from surehand.trace.marks import layout

pytestmark = pytest.mark.usefixtures("note")
DONE = says("FINISH")
KEYS = """Step RoundStep AgentStep Round Subtask SubtaskIndex Request Agent Application Observation Thought ControlLabel
ControlText Function Args Action Status Plan Comment Results Cost time_cost CleanScreenshot AnnotatedScreenshot
ConcatScreenshot SelectedControlScreenshot"""


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def pictures(prompt):
    return [Image.open(io.BytesIO(base64.b64decode(data))) for data in re.findall(r"base64,([\w+/=]+)", prompt)]


def has_colour(image, colour):
    return tuple(bytes.fromhex(colour[1:])) in {each for _, each in image.convert("RGB").getcolors(2**24)}


def test_two_rounds_are_logged_under_ufos_names_and_the_second_builds_on_the_first(tmp_path):
    first = [OPEN, says("FINISH", 'Type "one"', "Read the document as first", thought="Write it"), DONE]
    second = [says("CONTINUE", window=1, subtask="Add to it"), says("FINISH", 'Type " {first}"', SAVE), DONE]
    with (
        model(first + second) as (address, prompts),
        surehand.connect(private=True, model="openai:any", base_url=address) as desktop,
    ):
        assert desktop.run("Note one", task="demo").finished
        before = {path: path.read_bytes() for path in (tmp_path / "logs/demo").glob("*.png")}
        folder = desktop.run("Say it twice", task="demo").logs
    assert (tmp_path / "note.txt").read_text() == "one one"
    assert all(part in prompts[3] for part in ("Note one", "Write it", "{first}"))
    assert [path.name for path in before if path.read_bytes() != before[path]] == ["action_step_final.png"]

    responses = lines(folder / "response.log")
    assert all(set(KEYS.split()) <= set(line) for line in responses)
    assert [(line["Step"], line["Round"], line["Agent"], line["Function"], line["Status"]) for line in responses] == [
        (0, 0, "HostAgent", "", "CONTINUE"),
        (1, 0, "AppAgent", "open", "CONTINUE"),
        (2, 0, "AppAgent", "type", "CONTINUE"),
        (3, 0, "AppAgent", "read", "FINISH"),
        (4, 0, "HostAgent", "", "FINISH"),
        (5, 1, "HostAgent", "", "CONTINUE"),
        (6, 1, "AppAgent", "type", "CONTINUE"),
        (7, 1, "AppAgent", "press", "FINISH"),
        (8, 1, "HostAgent", "", "FINISH"),
    ]
    assert (responses[5]["ControlLabel"], responses[6]["Subtask"]) == ("1", "Add to it")
    for number in range(9):
        clean, both = (Image.open(folder / f"action_step{number}{kind}.png") for kind in ("", "_concat"))
        assert both.size == (2 * clean.width, clean.height)
        assert (clean.size == (1600, 1000)) == (number in (0, 1, 4, 5, 8))
    assert has_colour(Image.open(folder / "action_step5_selected_controls.png"), "#E0202A")
    assert has_colour(Image.open(responses[6]["AnnotatedScreenshot"]), "#A5F0B5")
    finals = {f"action_round_{r}{part}_final.png" for r in (0, 1) for part in ("", "_sub_round_0")}
    assert {path.name for path in folder.glob("action_round*")} == finals
    sent = lines(folder / "request.log")
    assert len(sent) == len(prompts)
    assert all(
        json.dumps(line["prompt"], ensure_ascii=False)[1:-1] in got for line, got in zip(sent, prompts, strict=True)
    )


@pytest.mark.parametrize(
    ("settings", "widths"),
    [({}, [1, 1, 1]), ({"concat_screenshot": True}, [1, 2]), ({"include_last_screenshot": False}, [1, 1])],
)
def test_the_pictures_that_the_app_agent_is_sent(settings, widths):
    replies = [OPEN, says("CONTINUE", 'Type "a" into the document'), DONE]
    sent = pictures(planned("Note a", replies, **settings)[1][2])
    assert [image.width / sent[0].width for image in sent] == widths
    assert has_colour(sent[0], "#E0202A") == settings.get("include_last_screenshot", True)
    assert has_colour(sent[-1], "#A5F0B5")


def test_control_list_leaves_controls_out_until_the_agent_asks_for_them():
    settings = {"control_list": ["edit"], "annotation_colors": {"Edit": "#123456"}}
    _, prompts = planned("Look", [OPEN, says("SCREENSHOT"), DONE], **settings)
    assert ["] MenuItem" in prompt for prompt in prompts[1:3]] == [False, True]
    assert "SCREENSHOT shows them" in prompts[1]
    marked = [pictures(prompt)[-1] for prompt in prompts[1:3]]
    assert [(has_colour(each, "#123456"), has_colour(each, "#E7FEC3")) for each in marked] == [(1, 0), (1, 1)]


def test_pending_needs_a_person(tmp_path):
    result, _ = planned("Note", [OPEN, says("CONTINUE", 'Type "a"'), says("PENDING", SAVE)])
    assert "Press Ctrl+S" in result.needs_confirmation
    assert (tmp_path / "note.txt").read_text() == ""


def test_without_action_sequence_each_action_is_planned_anew(tmp_path):
    replies = [OPEN, says("FINISH", 'Type "a"', 'Type "never"', SAVE), says("FINISH", SAVE), DONE]
    result, prompts = planned("Note", replies, action_sequence=False)
    assert (result.finished, len(prompts), (tmp_path / "note.txt").read_text()) == (True, 4, "a")


def test_max_steps_refuses_a_plan_before_it_begins(tmp_path):
    result, _ = planned("Note", [OPEN, says("FINISH", 'Type "a"', SAVE)], max_steps=2)
    assert ("max_steps" in result.saw["reason"], (tmp_path / "note.txt").read_text()) == (True, "")


def test_an_agent_that_goes_in_circles_is_told_and_then_relieved():
    again = says("CONTINUE", "Read the document as text")
    result, prompts = planned("Note", [OPEN, again, again, again, says("FAIL")], vision=False)
    assert ["this very screen before" in prompt for prompt in prompts] == [False, False, False, True, True]
    assert "same steps kept coming" in prompts[4]
    assert not result.finished


def test_marks_on_a_dense_toolbar_do_not_hide_each_other():
    boxes = [Box(12 * column, 14 * row, 12, 14) for row in range(3) for column in range(40)]
    controls = [Control(str(n), "Button", "", None, (), box) for n, box in enumerate(boxes, 100)]
    marks = layout(Picture(Box(0, 0, 600, 400), b""), controls, Settings())
    assert len(marks) == 120
    assert all(one.clip(other).empty for one, other in itertools.combinations(marks.values(), 2))
