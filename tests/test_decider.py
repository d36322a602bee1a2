"""Which control: on looks captured from real applications, and on small ones built here."""

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surehand.decider import NONE, Decision
from surehand.decider.embedded import EmbeddedDecider, Weights
from surehand.decider.embedding import FILES, REVISION
from surehand.screen import Box, Control, Layer, Look

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
import fit
from corpus import ask, load

DECIDER = EmbeddedDecider()


def screen(*controls: str) -> Look:
    """Each control is "Name", which is a button, or "Type:Name"."""
    built = []
    for number, control in enumerate(controls, 1):
        kind, _, name = control.rpartition(":")
        states = ("enabled", *{"Edit": ("editable",), "CheckBox": ("checkable",)}.get(kind, ()))
        value = "" if kind == "Edit" else None
        built.append(Control(str(number), kind or "Button", name, value, states, Box(0, 40 * number, 90, 30), control))
    return Look(None, tuple(replace(control, id=control.label) for control in built))


def decide(target: str, look: Look, action: str = "click") -> Decision:
    return DECIDER.decide(ask(look, target, action))


def acts_on(decision: Decision) -> str | None:
    return decision.choice if decision.choice != NONE and decision.probability >= 0.9 else None


def test_a_unique_exact_name_is_sure_enough_for_an_irreversible_step() -> None:
    decision = decide("the Save button", screen("Save As", "Save", "Save All"))
    assert (decision.choice, decision.exact) == ("2", True)
    assert decision.probability >= 0.98


@pytest.mark.parametrize(
    ("target", "controls"),
    [
        ("Save", ["Save", "Save"]),
        ("Save the file", ["Save", "MenuItem:Save"]),
        ("the email field", ["Edit:Email address", "Edit:Backup email"]),
        ("the main text area", ["Edit:", "Edit:"]),
        ("report", ["ListItem:report.txt", "ListItem:report.pdf"]),
    ],
)
def test_two_controls_that_fit_get_half_at_most(target: str, controls: list[str]) -> None:
    probabilities = decide(target, screen(*controls)).probabilities
    assert 0 < probabilities["1"] <= 0.5
    assert 0 < probabilities["2"] <= 0.5


@pytest.mark.parametrize(
    ("target", "control"),
    [
        ("Print Preview", "Print"),
        ("Save", "Save As"),
        ("Save All", "Save"),
        ("Invoice 2024", "Hyperlink:Invoice 2023"),
        ("report2.txt", "ListItem:report1.txt"),
        ("Unsubscribe", "Subscribe"),
        ("Last name", "Edit:First name"),
        ("the last name field", "Edit:Name"),
        ("Password", "Edit:Confirm password"),
        ("Zoom out", "Zoom in"),
        ("Delete", "Archive"),
        ("Don't save", "Save"),
        ("Save", "Don't save"),
        ("Anna", "Anne"),
        ("Form", "Edit:From"),
        ("Unblock", "Unlock"),
        ("Kristin", "CheckBox:Kristen"),
        ("Celsius to Fahrenheit", "Fahrenheit to Celsius"),
        ("C", "C++"),
        ("Volume +", "Volume -"),
        ("-5", "5"),
        ("Plan A details", "Plan details"),
        ("Show All", "All"),
        ("Open the file", "MenuItem:File"),
        ("Close the tab", "Close"),
        ("New Tab", "New"),
        ("Delete Item", "MenuItem:Delete"),
        ("Delete the account", "Delete"),
        ("Icon View", "View"),
        ("Image", "Image:Logo"),
        ("Last Tab", "TabItem:Notes"),
        ("Send me offers", "CheckBox:Do not send me offers"),
        ('"Email"', "Edit:Email address"),
    ],
)
def test_a_near_miss_is_not_acted_on(target: str, control: str) -> None:
    assert acts_on(decide(target, screen(control, "Help"))) is None


@pytest.mark.parametrize(
    ("target", "control"),
    [
        ("Save the file", "Save"),
        ("Make the text bold", "Bold"),
        ("Go back", "Back"),
        ("the plus button", "+"),
        ("equals", "="),
        ("seven", "7"),
        ("Sign in", "Hyperlink:Log in"),
        ("Sumbit", "Submit"),
        ("the email field", "Edit:Email address"),
        ("the address bar", "Edit:Address and search bar"),
        ("the text input box", "Edit:"),
        ("the newsletter checkbox", "CheckBox:Subscribe to the newsletter"),
        ("Inbox", "Hyperlink:Inbox (3)"),
    ],
)
def test_a_plain_rewording_is_acted_on(target: str, control: str) -> None:
    decision = decide(target, screen("Save As", control, "MenuItem:File", "Cancel"))
    assert (acts_on(decision), decision.exact) == ("2", False)


def test_the_save_button_of_a_save_as_dialog_is_not_save_as() -> None:
    button = replace(screen("Save").controls[0], within=("Save As",), layer=Layer.DIALOG)
    assert acts_on(decide("Save As", Look(None, (button,)))) is None


def test_a_missing_field_of_a_page_is_not_the_browsers_address_bar() -> None:
    assert acts_on(decide("the search field", load("shop-form"), "type")) is None


@pytest.mark.parametrize("group", fit.GROUPS)
def test_on_real_looks_it_is_never_wrong_and_acts_on_most_plain_wordings(group: str) -> None:
    answers = [(example, acts_on(DECIDER.decide(example.question))) for example in fit.examples(group)]
    assert [(e.scene, e.question.target) for e, chosen in answers if chosen not in (None, *e.answers)] == []
    assert all(chosen for example, chosen in answers if example.kind == "exact")
    plain = [chosen is not None for example, chosen in answers if example.kind == "plain"]
    assert sum(plain) / len(plain) > 0.8


def test_fitting_gives_the_shipped_weights() -> None:
    shipped, fitted = Weights.model_validate_json(fit.WEIGHTS.read_text()), fit.fit()
    assert (fitted.exact, fitted.met, fitted.unmet) == (shipped.exact, shipped.met, shipped.unmet)
    assert fitted.choice == pytest.approx(shipped.choice, abs=0.2)  # Quantised arithmetic differs between processors.


def test_both_questions_are_answered_together() -> None:
    question = ask(load("galculator-42"), "the plus button")
    met, unmet, vague = (
        DECIDER.decide(replace(question, expected=expected))
        for expected in ('The display shows "42"', 'The display shows "4"', "It worked")
    )
    assert [control.name for control in question.candidates if control.label == acts_on(met)] == ["+"]
    assert (met.done or 0) >= 0.8
    assert unmet.done is not None
    assert unmet.done < 0.2
    assert vague.done is None


@settings(deadline=None, max_examples=150)
@given(st.text(max_size=30) | st.text("the a\"'.-+ Save1", max_size=20), st.lists(st.text(max_size=12), max_size=4))
def test_any_words_give_probabilities_that_add_up(target: str, names: list[str]) -> None:
    probabilities = decide(target, screen("Save", *(f"Button:{name.replace(':', '')}" for name in names))).probabilities
    assert sum(probabilities.values()) == pytest.approx(1)
    assert min(probabilities.values()) >= 0


CONTENT = b"not a model" * 1000
PROGRAM = """
import json, sys
from surehand.decider import Question
from surehand.decider.embedded import EmbeddedDecider
from surehand.screen import Box, Control, Look

progress = []
decider = EmbeddedDecider(lambda *report: progress.append(report))
controls = (Control("1", "Button", "Save", None, (), Box(0, 0, 9, 9)),)
answers = [decider.decide(Question(Look(None, controls), "click", target, controls)) for target in sys.argv[1:]]
loaded = sorted({"onnxruntime", "numpy", "huggingface_hub"} & set(sys.modules))
from surehand.decider.embedding import is_fetched
print(json.dumps({"answers": [[a.choice, a.probability, a.note] for a in answers], "progress": progress,
                  "loaded": loaded, "fetched": is_fetched()}))
"""


def in_new_process(cache: Path, port: int, *targets: str) -> Any:
    """The hub reads its settings on import. Anything that a library prints fails the test."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    environment |= {"HF_HOME": str(cache), "HF_ENDPOINT": f"http://127.0.0.1:{port}", "NO_PROXY": "127.0.0.1"}
    command = [sys.executable, "-c", PROGRAM, *targets]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.stderr == ""
    return json.loads(result.stdout)


class Hub(ThreadingHTTPServer):
    status = 200
    requests: tuple[str, ...] = ()


class HubHandler(BaseHTTPRequestHandler):
    server: Hub

    def do_HEAD(self) -> None:
        self.server.requests += (self.path,)
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", f'"{Path(self.path).stem}"')
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self) -> None:
        self.do_HEAD()
        self.wfile.write(CONTENT)

    def log_message(self, *_: object, **__: object) -> None:
        pass


@pytest.fixture
def hub() -> Iterator[Hub]:
    with Hub(("127.0.0.1", 0), HubHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_an_exact_name_needs_neither_the_model_nor_its_libraries(hub: Hub, tmp_path: Path) -> None:
    result = in_new_process(tmp_path, hub.server_port, "Save")
    assert result["answers"][0][0] == "1"
    assert (result["loaded"], result["fetched"], hub.requests) == ([], False, ())


def test_the_model_is_fetched_once_with_progress_and_a_damaged_one_is_reported(hub: Hub, tmp_path: Path) -> None:
    first = in_new_process(tmp_path, hub.server_port, "Save the file")
    for file in FILES:
        assert [file, 0, len(CONTENT)] in first["progress"]
        assert [file, len(CONTENT), len(CONTENT)] in first["progress"]
        assert next(tmp_path.glob(f"hub/*/snapshots/{REVISION}/{file}")).read_bytes() == CONTENT
    assert first["fetched"]
    hub.requests = ()
    second = in_new_process(tmp_path, hub.server_port, "Save the file")
    assert (hub.requests, second["progress"]) == ((), [])
    assert second["answers"][0][:2] == [NONE, 1]
    assert "could not be loaded" in second["answers"][0][2]


def test_a_refused_fetch_is_not_tried_again(hub: Hub, tmp_path: Path) -> None:
    hub.status = 403
    in_new_process(tmp_path, hub.server_port, "Save the file", "Save it", "Save the file")
    assert len(hub.requests) == 1


def test_without_the_hub_the_note_gives_the_cure_and_exact_names_still_work(tmp_path: Path) -> None:
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        port = unheard.getsockname()[1]
        reworded, exact = in_new_process(tmp_path, port, "Save the file", "Save")["answers"]
    assert reworded[:2] == [NONE, 1]
    assert f"127.0.0.1:{port}" in reworded[2]
    assert "HF_ENDPOINT" in reworded[2]
    assert exact[0] == "1"
