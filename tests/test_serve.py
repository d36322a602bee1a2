"""`surehand serve`, as a process, asked by TypeSafe's own client, by plain HTTP, and by Surehand."""

import io
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import httpx2
import pytest
import typesafe_sdk as sdk
from backports import zstd
from conftest import command
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import surehand
from surehand.decider import Question
from surehand.decider.embedded import EmbeddedDecider
from surehand.decider.opinion import Consultation
from surehand.screen import Box, Control, Layer
from surehand.settings import Settings
from surehand.systemone.bodies import LARGEST_BODY
from surehand.systemone.client import DecisionModel
from surehand.systemone.elements import element, read_elements
from surehand.systemone.state import read_state

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
from corpus import load

TOKEN = "let-me-in"
FORM = [
    'Edit Name value="Ann"',
    'Edit "Email address" = "" (focused)',
    "CheckBox Newsletter (checked)",
    "Button Print, disabled",
    "Button Save",
    "Button Cancel",
    "Text Total: 42",
]
STEP = {
    "model": "surehand-local",
    "state": {
        "instruction": "Click Save",
        "expected_result": "The dialog is closed",
        "elements": ["[1] Button Cancel", "[2] Button Save"],
    },
    "questions": {
        "done": {"type": "noul", "instructions": "Is `expected_result` on the screen already?"},
        "target": {
            "type": "choice",
            "instructions": "Which element is `instruction` about?",
            "criteria": {"1": "Button Cancel", "2": "Button Save", "none": "No listed element"},
        },
    },
}


@pytest.fixture(scope="module")
def address():
    serve = [sys.executable, "-m", "surehand", "serve", "--port", "0"]
    environment = os.environ | {"SUREHAND_SERVE_TOKEN": TOKEN}
    with subprocess.Popen(serve, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def http(address):
    with httpx2.Client(base_url=address, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=60) as client:
        yield client


def put(http, question, **state):
    state = {"elements": [f"[{number}] {line}" for number, line in enumerate(FORM, 1)]} | state
    reply = http.post("/v1/systemone", json={"model": "any", "state": state, "questions": {"q": question}})
    if reply.status_code == 422:
        assert reply.json()["detail"][0]["loc"][:3] == ["body", "questions", "q"]
        return None
    return reply.json()["answers"]["q"]


def which(http, instructions, criteria=None, **state):
    criteria = criteria or {str(number): line for number, line in enumerate(FORM, 1)} | {"none": "None of them"}
    answer = put(http, {"type": "choice", "instructions": instructions, "criteria": criteria}, **state)
    if not answer:
        return "refused"
    assert answer["probabilities"].keys() == criteria.keys()
    assert sum(answer["probabilities"].values()) == pytest.approx(1)
    return answer["choice"] if answer["probabilities"][answer["choice"]] >= 0.9 else "not sure"


def whether(http, instructions, **state):
    answer = put(http, {"type": "noul", "instructions": instructions}, **state)
    return answer["noul"] > 0.8 if answer else "refused"


@pytest.mark.parametrize(("pictured", "compression"), [(False, False), (True, False), (True, "zstd")])
def test_typesafes_client_gets_both_answers(address, pictured, compression):
    picture = io.BytesIO()
    Image.effect_noise((200, 200), 50).save(picture, "PNG")
    state = STEP["state"] | ({"screen": sdk.Image(picture.getvalue())} if pictured else {})
    with sdk.TypeSafeClient(api_key=TOKEN, base_url=address, compression=compression, timeout=60) as client:
        reply = client.system_one(state, STEP["questions"])
        assert [model.name for model in client.models.list().models] == [reply.model]
        with pytest.raises(sdk.TypeSafeUnprocessableEntityError, match="no score question"):
            client.system_one(state, {"tone": sdk.Score(instructions="How tidy is it?", criteria=["untidy", "tidy"])})
    assert reply.nouls["done"].noul < 0.2
    assert reply.choices["target"].probabilities["2"] > 0.98


def test_a_control_is_asked_for_in_many_ways(http):
    wordings = {
        "Which element is `step` about?": "5",
        "Which of the listed controls does `step` refer to? Answer none if it is not there.": "5",
        "Pick the element that the instruction refers to.": "5",
        "Which control is the Save button?": "5",
        "Which button saves the file?": "5",
        "Which control should I click to cancel?": "6",
        "Which element is labelled Newsletter?": "3",
        "Which control does 'Click Cancel' refer to?": "6",
        'Which control matches the instruction "Tick Newsletter"?': "3",
        'Which control is "Cancel"?': "6",
        "Which field is for the email address?": "2",
        "Which control would you use to type the name into Name?": "1",
        "Instruction: Press Cancel. Which element is meant?": "6",
        "Which control is the Delete button?": "none",
        "Which element is `step` not about?": "refused",
        "Which element should be clicked next?": "refused",
        "Which element is `nothing_here` about?": "refused",
        "Which of the `elements` is `step` about (none if it is not there)?": "5",
        'Which control has the label "Save"?': "5",
        "Which control is used for saving?": "5",
        "Which control is the ugliest?": "refused",
        "Which option best describes the tone of `step`?": "refused",
        "What is the tone of `step`?": "refused",
    }
    assert {text: which(http, text, step="Click Save") for text in wordings} == wordings


def test_options_and_screens_come_in_many_shapes(http):
    asked = "Which element is `instruction` about?"

    def chosen(criteria, elements=(), instruction="Click Save"):
        return which(http, asked, criteria, elements=elements, instruction=instruction)

    assert chosen({"a": "Cancel", "b": "Save"}) == "b"
    assert chosen({"Cancel": None, "Save": None, "none": None}) == "Save"
    assert chosen({"1": None, "2": None}, "[1] Button Cancel\n[2] Button Save") == "2"
    assert (
        chosen({"7": None, "8": None}, [{"label": n, "type": "Button", "name": s} for n, s in ("7X", (8, "Save"))])
        == "8"
    )
    assert chosen({"a": {"role": "link", "name": "Save"}, "b": "button: Save As"}) == "a"
    assert chosen({"a": "Edit profile", "b": "Profile", "c": "Log out"}, instruction="Click Edit profile") == "a"
    assert chosen({"a": "Text Name", "b": "Edit Name"}, instruction='Type "Save" into Name') == "b"
    assert chosen({"a": "MenuItem File", "b": "MenuItem Save As…"}, instruction="Choose File > Save As") == "b"
    assert chosen({"a": "Button Save", "b": "Button Save", "none": "None"}) == "not sure"
    assert chosen({"a": "Button Save selected", "b": "Button Save (bottom right)"}) == "b"
    assert chosen({"a": "Button Cancel"}) == "refused"
    assert chosen({str(number): f"Button {number}" for number in range(256)}) == "refused"


def test_a_result_is_asked_for_in_many_ways(http):
    wordings = {
        "Is `claim` on the screen already?": True,
        "Judging by `elements`, has `claim` been achieved?": True,
        "Is it true that `claim`?": True,
        'Is it true that the Name field contains "Ann"?': True,
        'Is it true that the Name field contains "Bob"?': False,
        "True or false: Newsletter is checked.": True,
        "The Print button is enabled.": False,
        "Is the Print button disabled?": True,
        "Is the Email address field empty?": True,
        "Is there a Save button on the screen?": True,
        'Does the Name field contain "Ann"?': True,
        'Is "Total: 42" on the screen?': True,
        'Is it true that "Failed" is on the screen?': False,
        "Is the dialog still open?": True,
        "Has the dialog closed?": False,
        "Is `claim` false?": "refused",
        "Is `claim` polite?": "refused",
        "Is this message spam?": "refused",
        "Is Paris the capital of France?": "refused",
        "Is it true that the chart is red?": "refused",
    }
    assert {text: whether(http, text, claim="Newsletter is checked") for text in wordings} == wordings


def test_what_a_state_does_not_tell_is_not_taken_as_absent(http):
    assert whether(http, "Is the dialog closed?", elements=["Button OK"]) == "refused"
    assert whether(http, "Is the dialog closed?", elements=[]) == "refused"
    assert whether(http, "Is the Name field empty?", elements=["Edit Name"]) == "refused"
    assert whether(http, "Is the dialog closed?", elements=["Button OK"], window="Notes") is True
    assert whether(http, "Is the Save As dialog open?", elements=["Dialog Save As", "Button OK"]) is True
    assert whether(http, "Is the dialog closed?", elements=[{"name": "OK", "box": "here"}]) == "refused"


def test_a_repeated_screen_is_read_once():
    first, again = (read_state(STEP["state"] | {"screen": name}) for name in ("one picture", "another"))
    assert first is again
    assert read_state({"elements": ["Button Cancel"]}).look != first.look


def test_only_the_tokens_holder_on_this_machine_is_answered(http, address):
    def status(**headers):
        return http.post("/v1/systemone", json=STEP, headers=headers).status_code

    assert [status(), status(Host="localhost"), status(Origin=address)] == [200] * 3
    assert [status(Authorization="Bearer guess"), status(Authorization=TOKEN)] == [401] * 2
    assert httpx2.get(f"{address}/v1/models").status_code == 401
    assert [status(Host="shop.example"), status(Origin="http://shop.example"), status(Origin="null")] == [403] * 3


def test_a_body_that_is_too_large_or_broken_is_refused(http):
    def status(content=None, files=None, **headers):
        return http.post("/v1/systemone", content=content, files=files, headers=headers).status_code

    large, packed = json.dumps(STEP).encode() + b" " * LARGEST_BODY, {"Content-Encoding": "zstd"}
    assert status(large) == status(iter([large])) == status(zstd.compress(large), **packed) == 413
    assert status(files={"request": (None, json.dumps(STEP)), "asset-0": large}) == 413
    assert status(iter([large[:5000]])) == 200
    assert status(b"plain", **packed) == status(b"plain", **{"Content-Type": "multipart/form-data"}) == 400
    assert status(b"{", **{"Content-Encoding": "br"}) == 415
    assert status(b"{") == status(b"[" * 100_000) == status(b"{}") == status(files={"other": b"x"}) == 422


def test_serve_says_what_it_lacks(address, monkeypatch):
    ran = command("serve", "--port", 0)
    assert (ran.returncode, "SUREHAND_SERVE_TOKEN" in ran.stderr) == (2, True)
    monkeypatch.setenv("SUREHAND_SERVE_TOKEN", TOKEN)
    ran = command("serve", "--port", address.rpartition(":")[2])
    assert (ran.returncode, "already in use" in ran.stderr) == (2, True)


@settings(max_examples=50, deadline=None)
@given(st.text(), st.none() | st.text(), st.lists(st.text(), max_size=2), st.sampled_from(["Edit", "Custom"]))
def test_an_element_is_read_as_it_was_written(name, value, within, kind):
    control = Control("3", kind, name, value, (), Box(-1, 2, 3, 4), "3", "1", "2", tuple(within), name, Layer.PAGE, 7)
    assert read_elements([f"[3] {element(control)}"]) == [control]


@pytest.mark.parametrize(
    ("scene", "before", "target", "expected"),
    [
        ("galculator-42", "galculator-42", "the plus button", 'The display shows "42"'),
        ("shop-form", "shop-form", "the email field", "The page has changed"),
        ("shop-thanks", "shop-form", "Delete everything", "The upload is complete"),
        ("staff-deleted", "staff-deleted", "Edit in the second row", "The dialog is closed"),
        ("staff-deleted", "staff-deleted", "Edit", "It looks nice"),
    ],
)
def test_the_served_answer_equals_the_embedded_one(address, monkeypatch, scene, before, target, expected):
    monkeypatch.setenv("SUREHAND_DECIDER_API_KEY", TOKEN)
    look = load(scene)
    question = Question(look, "click", target, look.controls, expected, load(before))
    model = DecisionModel(Settings(decider_url=address, decider_timeout=60))
    served = model.consult(question, Consultation(None, lambda: False, lambda event: None))
    model.close()
    own = EmbeddedDecider().decide(question)
    assert {label: p for label, p in served.probabilities.items() if p} == pytest.approx(own.probabilities)
    assert replace(served, probabilities={}) == replace(own, probabilities={}, exact=False)


def test_a_whole_plan_runs_through_the_server(address, monkeypatch, tmp_path):
    monkeypatch.setenv("SUREHAND_DECIDER_API_KEY", TOKEN)
    plan = [
        {"instruction": "Open mousepad", "expected": "A Mousepad window is open"},
        {"instruction": 'Type "hello"', "expected": 'The document contains "hello"'},
        {"instruction": "Choose File > Save As", "expected": "The Save As dialog is open"},
        {"instruction": 'Type "{path}" into Name'},
        {"instruction": "Click Save", "expected": "The Save As dialog is closed"},
    ]
    with surehand.connect(private=True, decider_url=address, decider_role="decider") as desktop:
        result = desktop.run_plan(plan, {"path": tmp_path / "note.txt"})
    assert (result.finished, result.unconfirmed, result.skipped) == (True, [], []), result
    assert (tmp_path / "note.txt").read_text() == "hello"
    assert result.decider_calls >= len(plan)
    log = "".join(path.read_text() for path in result.logs.iterdir() if path.suffix != ".png")
    assert '"opinion"' in log
    assert TOKEN not in log
