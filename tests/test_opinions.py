"""Decision models and the planner's model as deciders: scripted replies on loopback, and a real window."""

import base64
import io
import json
import socket
import threading
from contextlib import ExitStack, closing, contextmanager
from http.server import BaseHTTPRequestHandler

import pytest
from conftest import Form, hosting, serving
from PIL import Image
from pydantic import SecretStr

import surehand
from surehand.actions.move import Run
from surehand.decider import Decision, Question
from surehand.decider.embedded import EmbeddedDecider
from surehand.decider.opinion import Consultation
from surehand.decider.ties import honest
from surehand.deciders import deciders_for
from surehand.errors import Cancelled, Halt
from surehand.loop.opinions import Opinions
from surehand.loop.panel import Panel
from surehand.person import Nobody
from surehand.screen import Box, Control, Look
from surehand.secrets import Secrets
from surehand.settings import Settings
from surehand.systemone.client import DecisionModel

KEY = "key-of-the-model"
GREEN = "The lamp glows green"


@contextmanager
def deciding(answer):
    """`answer(request)` gives the answers, or a status with a body and headers. Gives the address and the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            requests[-1]["key"] = self.headers["Authorization"]
            if (said := answer(requests[-1])) is None:
                return
            usage = {"input_tokens": 61, "output_tokens": 2}
            status, body, headers = said if isinstance(said, tuple) else (200, {"answers": said, "usage": usage}, {})
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with hosting(Handler) as address:
        yield address, requests


def choice(label, **shares):
    return {"type": "choice", "choice": label, "confidence": 1.0, "probabilities": shares or {label: 1.0}}


def noul(probability):
    return {"type": "noul", "noul": probability}


def buttons(*names):
    made = [Control(f"b{n}", "Button", name, None, (), Box(0, n * 9, 9, 9), f"b{n}") for n, name in enumerate(names)]
    return Look(None, tuple(made))


def consult(address, look=None, png=None, cancelled=lambda: False, **settings):
    look = look or buttons("Save", "Cancel")
    with closing(DecisionModel(Settings(decider_url=address, **settings))) as model:
        question = Question(look, "click", "Save", look.controls, "It is saved")
        return model.consult(question, Consultation(png, cancelled, lambda event: None))


GOOD = {"target": choice("b0"), "done": noul(0.1)}


def test_a_busy_model_is_asked_again_with_the_same_request(monkeypatch):
    monkeypatch.setenv("SUREHAND_DECIDER_API_KEY", KEY)
    replies = [(429, {}, {"retry-after-ms": "1"}), (503, {}, {"retry-after": "0"}), GOOD]
    with deciding(lambda _: replies.pop(0)) as (address, requests):
        assert consult(f"{address}/v1/", png=b"png") == Decision({"b0": 1.0}, 0.1)
    assert requests == [requests[0]] * 3
    assert (requests[0]["key"], requests[0]["questions"].keys()) == (f"Bearer {KEY}", {"done", "target"})
    assert requests[0]["assets"][requests[0]["state"]["screen"]]["data_base64"] == "cG5n"


@pytest.mark.parametrize(
    ("reply", "attempts", "message"),
    [
        ((500, {}, {"retry-after-ms": "1"}), 3, "busy or failing"),
        ((429, {}, {"retry-after": "3600"}), 1, "Try again later"),
        ((401, {"detail": f"{KEY} is wrong"}, {}), 1, "••• is wrong.*SUREHAND_DECIDER_API_KEY"),
        ((422, {"detail": [{"loc": ["body", "assets"], "msg": "No images"}]}, {}), 1, "No images.*decider_images"),
        ((200, "<html>", {}), 1, "no usable answer"),
        ({"target": choice("b0")}, 1, "no usable answer"),
        *((GOOD | {"done": noul(odd)}, 1, "no usable answer") for odd in (7, True, "1", float("nan"))),
        (GOOD | {"target": noul(1)}, 1, "no usable answer"),
        (GOOD | {"target": choice("b9")}, 1, "not offered"),
        (GOOD | {"target": choice("b0", b0=0.99, b1=0.99)}, 1, "do not add up"),
        (GOOD | {"target": choice("b0", b0=0.01, b1=0.99)}, 1, "favour"),
    ],
)
def test_a_failure_or_a_reply_that_makes_no_sense_stops(monkeypatch, reply, attempts, message):
    monkeypatch.setenv("SUREHAND_DECIDER_API_KEY", KEY)
    with deciding(lambda _: reply) as (address, requests), pytest.raises(Halt, match=message):
        consult(address)
    assert len(requests) == attempts


def test_a_silent_model_times_out_and_can_be_interrupted():
    over = threading.Event()
    with deciding(lambda _: over.wait(60) and None) as (address, requests):
        with pytest.raises(Halt, match=r"did not answer within 0\.1 s"):
            consult(address, decider_timeout=0.1)
        with pytest.raises(Cancelled):
            consult(address, decider_timeout=60, cancelled=lambda: True)
        over.set()
    assert len(requests) > 1


def test_a_long_list_is_shortlisted_and_no_other_key_is_sent(monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    look = buttons(*(f"Row {number}" for number in range(1500)), "Save")
    with deciding(lambda _: GOOD | {"target": choice("b1500")}) as (address, requests):
        consult(address, look)
        consult(address, look, b"png", decider_options=26, decider_images="base64")
        consult(address, look, b"png", decider_images="data_url")
    assert [len(request["questions"]["target"]["criteria"]) for request in requests] == [255, 26, 255]
    assert {"b1500", "none"} < requests[1]["questions"]["target"]["criteria"].keys()
    assert [request.get("images") for request in requests] == [None, ["cG5n"], ["data:image/png;base64,cG5n"]]
    assert requests[0]["state"]["cut"]
    assert KEY not in requests[0]["key"]


@pytest.mark.parametrize(("words", "share"), [("Add", 0.5), ("the plus", 0.5), ("Save", 0), ("the first Add", 1)])
def test_a_models_choice_is_held_against_the_names(words, share):
    look = buttons("Add", "Add", "Save")
    assert (
        honest(Decision({"b0": 1.0}), Question(look, "click", words, look.controls)).probabilities.get("b0", 0) == share
    )


def waiting(address, looks):
    """The decisions of a step that expects a Done text, and sees four looks a second."""
    settings = Settings(decider_url=address)
    run = Run(None, Nobody(), Secrets(), None)
    with ExitStack() as stack:
        panel = Panel(deciders_for(settings, EmbeddedDecider(), stack), run, None, lambda event: None)
        opinions = Opinions(panel, settings)
        opinions.begin()
        for number, look in enumerate(looks):
            opinions.at(number / 4, last=number == len(looks) - 1)
            yield opinions.decide(Question(look, "expect", expected="The Done button is shown"), verifying=True)


def test_a_screen_that_keeps_changing_is_asked_about_seldom_and_at_the_deadline():
    with deciding(lambda _: {"done": noul(0.0)}) as (address, requests):
        list(waiting(address, [buttons(f"Tick {number}") for number in range(120)]))
    assert [request["state"]["elements"][0].split()[3] for request in requests] == [
        "2",
        "4",
        "8",
        "16",
        "32",
        "64",
        "119",
    ]


def test_a_second_opinion_that_fails_stops_only_a_step_that_stays_in_doubt():
    with deciding(lambda _: (401, {}, {})) as (address, requests):
        assert list(waiting(address, [buttons("Wait")] * 9 + [buttons("Done")]))[-1].done > 0.8
        with pytest.raises(Halt, match="refused the key"):
            list(waiting(address, [buttons("Wait")] * 9))
    assert len(requests) == 2


@pytest.fixture
def lamp(display, tmp_path):
    with Form("lamp", tmp_path, "Lamp").running() as form:
        yield form


def picture_in(encoded):
    return Image.open(io.BytesIO(base64.b64decode(encoded)))


def pixels(picture, colour):
    return sum(count for count, each in picture.getcolors(1 << 24) if each == colour)


def seeing(request):
    """A decision model that takes "the starter" for Go, anything else for the first Add, and sees the lamp."""
    picture, answers = picture_in(request["assets"][request["state"]["screen"]]["data_base64"]), {}
    if target := request["questions"].get("target"):
        name = "Button Go" if "starter" in request["state"]["instruction"] else "Button Add"
        answers["target"] = choice(next(key for key, line in target["criteria"].items() if line.startswith(name)))
    if "done" in request["questions"]:
        known = request["state"]["expected_result"] == GREEN
        answers["done"] = noul(float(pixels(picture, (0, 255, 0)) > 1000) if known else 0.5)
    return answers


def test_a_second_opinion_settles_doubts_and_nothing_else(lamp):
    with deciding(seeing) as (address, requests), surehand.connect(decider_url=address, step_timeout=2) as desktop:
        assert desktop.run_plan(["Click Red"], window="Lamp").finished
        assert "equally" in desktop.run_plan([{"instruction": "Click Add", "timeout": 0.7}]).saw["reason"]
        assert requests == []

        result = desktop.run_plan([{"instruction": "Click the starter", "expected": GREEN, "timeout": 0.3}])
        assert (result.finished, result.unconfirmed) == (True, []), result
        assert [list(request["questions"]) for request in requests] == [["done", "target"], ["done"]]

        assert "equally" in desktop.run_plan([{"instruction": "Click the thingummy", "timeout": 0.1}]).saw["reason"]
        assert lamp.told == ["Red", "Go"]

        assert desktop.run_plan(['Type "x" into Note']).finished  # Its caret blinks from here on.
        result = desktop.run_plan(["Expect the lamp hums"])
        assert (result.finished, result.decider_calls) == (False, 1)


def test_no_secret_reaches_a_decision_model(lamp):
    plan = [
        'Type "{pin}" into Note',
        {"instruction": 'Type "hunter2!" into Password', "expected": 'It has swallowed "hunter2!"', "timeout": 0.5},
    ]

    def by_name(request):
        target = request["questions"].get("target", {"criteria": {}})
        name = f"Edit {request['state']['parsed']['target']}"
        found = [key for key, line in target["criteria"].items() if line.replace('"', "").startswith(name)]
        return {"done": noul(0.0)} | ({"target": choice(found[0])} if found else {})

    with deciding(by_name) as (address, requests), surehand.connect(decider_url=address, decider_role="decider") as d:
        result = d.run_plan(plan, {"pin": SecretStr("swordfish-77")}, window="Lamp")
        look = d.look()
    assert (result.stopped_at["number"], result.saw["acted"]) == (2, True)
    sent = json.dumps(requests, ensure_ascii=False)
    assert "{pin}" in sent
    assert not any(secret in sent for secret in ("swordfish", "hunter2", "••••"))
    note = next(control.box for control in look.controls if control.type == "Edit")
    [asset] = requests[-1]["assets"].values()
    assert pixels(picture_in(asset["data_base64"]), (0, 0, 0)) >= note.width * note.height


def test_a_model_that_cannot_be_reached_stops_the_run_before_its_click(lamp):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unused.getsockname()[1]}"
        with surehand.connect(decider_url=address, decider_role="decider") as desktop:
            result = desktop.run_plan(["Click Go"], window="Lamp")
    assert "could not be reached" in result.error
    assert (result.finished, lamp.told) == (False, [])


def test_the_planners_model_judges_what_only_pixels_show(lamp):
    asked = []

    def answer(method, path, body):
        request = json.loads(body)
        text, image = request["messages"][-1]["content"]
        green = pixels(picture_in(image["image_url"]["url"].partition(",")[2]), (0, 255, 0)) > 1000
        asked.append("unsure" if GREEN not in text["text"] else "yes" if green else "no")
        call = {"name": request["tools"][0]["function"]["name"], "arguments": json.dumps({"answer": asked[-1]})}
        message = {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": call}]}
        reply = {"id": "1", "object": "chat.completion", "created": 1, "model": request["model"]}
        reply["choices"] = [{"index": 0, "message": message, "finish_reason": "stop"}]
        reply["usage"] = {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010}
        return 200, "application/json", json.dumps(reply)

    def run(step, seconds=0.1, **settings):
        asked.clear()
        with surehand.connect(
            model="openai:gpt-4o", base_url=f"{address}/v1", step_timeout=seconds, **settings
        ) as desktop:
            return desktop.run_plan([step], window="Lamp")

    go = {"instruction": "Click Go", "expected": GREEN}
    with serving(answer) as address:
        assert (run(f"Expect {GREEN}", 1.2).finished, asked) == (False, ["no"])
        result = run(go, 5)
        assert (result.finished, result.unconfirmed, asked) == (True, [], ["yes", "no"])  # After it, and before.
        assert (result.planner_calls, result.usage.input_tokens) == (2, 2000)
        events = [json.loads(line) for line in (result.logs / "events.jsonl").read_text().splitlines()]
        assert sum(e["usage"]["cost"] for e in events if e["event"] == "opinion") == result.usage.cost > 0
        assert len(run(go).unconfirmed) == 1
        assert ("cannot be judged" in run("Expect the lamp hums").saw["reason"], asked) == (True, ["unsure"])
        assert (run(f"Expect {GREEN}", vision=False).finished, asked) == (False, [])
