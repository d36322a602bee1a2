"""Planning over real HTTP on loopback: replies that a model really gave, and scripted ones for its faults."""

import json
import socket
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import outcome, serving

import surehand


@contextmanager
def model(replies):
    """Answers with each reply in turn, and then with the last. Gives its address and the prompts that it got."""
    prompts = []

    def answer(method, path, body):
        assert path == "/v1/chat/completions"
        request = json.loads(body)
        prompts.append(json.dumps(request["messages"], ensure_ascii=False))
        reply = replies[min(len(prompts), len(replies)) - 1]
        if isinstance(reply, tuple):
            return reply
        call = {"name": request["tools"][0]["function"]["name"], "arguments": json.dumps(reply)}
        message = {"role": "assistant", "content": reply if isinstance(reply, str) else None}
        if isinstance(reply, dict):
            message["tool_calls"] = [{"id": f"call{len(prompts)}", "type": "function", "function": call}]
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        completion = {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": request["model"],
            "choices": [choice],
        }
        completion["usage"] = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
        return 200, "application/json", json.dumps(completion)

    with serving(answer) as address:
        yield f"{address}/v1", prompts


def planned(request, replies, **settings):
    with (
        model(replies) as (address, prompts),
        surehand.connect(private=True, base_url=address, **{"model": "openai:any"} | settings) as desktop,
    ):
        return desktop.run(request), prompts


def replay(name, folder):
    text = (Path(__file__).parent / "recorded" / f"{name}.json").read_text(encoding="utf-8")
    recording = json.loads(text.replace("FOLDER", str(folder)))
    result, prompts = planned(recording["request"], recording["replies"])
    assert result.finished, result
    assert result.planner_calls == len(recording["replies"])
    return prompts


def test_recorded_replies_file_the_invoices(tmp_path):
    (tmp_path / "inbox").mkdir()
    for name in ("invoice-041.txt", "invoice-042.txt", "minutes.txt", "todo.txt"):
        (tmp_path / "inbox" / name).write_text(name)
    prompts = replay("invoices", tmp_path)
    assert sorted(path.name for path in (tmp_path / "inbox/Invoices").iterdir()) == [
        "invoice-041.txt",
        "invoice-042.txt",
    ]
    assert sorted(path.name for path in (tmp_path / "inbox").iterdir()) == ["Invoices", "minutes.txt", "todo.txt"]
    assert "minutes.txt" in prompts[1]
    assert "data:image/png;base64," in prompts[1]


def test_recorded_replies_recover_from_a_stop(tmp_path):
    (tmp_path / "photos").mkdir()
    for name in ("IMG_001.jpg", "IMG_002.jpg", "notes.txt"):
        (tmp_path / "photos" / name).write_text(name)
    prompts = replay("rename", tmp_path)
    assert {path.name: path.read_text() for path in (tmp_path / "photos").iterdir()} == {
        "beach.jpg": "IMG_001.jpg",
        "IMG_002.jpg": "IMG_002.jpg",
        "notes.txt": "notes.txt",
        "backup.txt": "notes.txt",
    }
    assert "stopped_at:" in prompts[2]


def says(status, *steps, **more):
    listed = {"steps": [step if isinstance(step, dict) else {"instruction": step} for step in steps]} if steps else {}
    return {"observation": "-", "thought": "-", "status": status, **listed, **more}


OPEN = says("CONTINUE", open="mousepad note.txt", subtask="Write the note")
SAVE = {"instruction": "Press Ctrl+S", "expected": 'The title does not contain "*"'}
ABSENT = {"instruction": "Choose File > Store", "timeout": 1}


@pytest.fixture
def note(tmp_path):
    (tmp_path / "note.txt").write_text("")
    return tmp_path / "note.txt"


def test_the_app_agent_is_told_where_its_plan_stopped_and_what_was_seen(note):
    replies = [OPEN, says("FINISH", 'Type "hello"', ABSENT), says("FINISH", SAVE), says("FINISH")]
    result, prompts = planned("Note hello", replies, vision=False)
    assert (result.finished, note.read_text()) == (True, "hello")
    assert all(part in prompts[2] for part in ("stopped_at:", "Choose File > Store", "offered", "Save As..."))
    assert "image" not in "".join(prompts)


def test_a_step_that_is_none_goes_back_to_the_model_and_nothing_of_that_plan_is_done(note):
    replies = [OPEN, says("FINISH", 'Type "bad"', "Press Banana"), says("FINISH", 'Type "good"', SAVE), says("FINISH")]
    result, prompts = planned("Note good", replies)
    assert (result.finished, note.read_text()) == (True, "good")
    assert "is not a key" in prompts[2]


def test_no_agent_can_call_a_run_finished_over_a_stop(note):
    replies = [OPEN, says("FINISH", ABSENT), says("FINISH"), says("APP_SELECTION"), says("FINISH")]
    result, _ = planned("Store it", replies)
    assert (result.finished, result.stopped_at["instruction"]) == (False, ABSENT["instruction"])


def test_a_planner_cannot_get_past_the_safeguard(note):
    result, prompts = planned("Tidy", [OPEN, says("FINISH", 'Type "draft"', "Close the window", "Click Don't Save")])
    assert "discard" in result.needs_confirmation
    assert len(prompts) == 2


@pytest.mark.parametrize(
    ("last", "calls"), [(SAVE, 2), ({"instruction": "Click Absent", "optional": True, "timeout": 1}, 4)]
)
def test_a_last_subtask_that_is_verified_ends_the_request_with_no_further_call(note, last, calls):
    steps = says("FINISH", 'Type "a"', "Read the document as t", last, comment="It says {t}")
    result, prompts = planned("Note", [OPEN | {"ends_request": True}, steps, says("FINISH", comment="It says a")])
    assert (result.finished, result.comment, len(prompts)) == (True, "It says a", calls)


@pytest.mark.parametrize(
    ("settings", "calls", "cause"),
    [
        ({"max_tokens": 3000}, 3, "3,300 tokens"),
        ({"model": "openai:gpt-4o", "max_cost": 0.005}, 2, "$0.0070"),
        ({"max_cost": 1}, 1, "price is not known"),
    ],
)
def test_tokens_and_cost_are_reported_and_capped(note, settings, calls, cause):
    result, prompts = planned("Go on", [OPEN, says("CONTINUE", 'Type "x"')], **settings)
    assert (len(prompts), result.to_json()["usage"]["input_tokens"]) == (calls, 1000 * calls)
    assert cause in result.saw["reason"]


def test_a_planner_that_never_ends_is_cut_off(note):
    result, prompts = planned("Go on", [OPEN, says("CONTINUE", 'Type "x"')], max_planner_calls=4)
    assert (result.finished, len(prompts)) == (False, 4)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("Bananas!", "no usable answer"),
        ({"status": "PERHAPS"}, "no usable answer"),
        (says("CONTINUE", window=9, subtask="x"), "no window 9"),
        ((200, "text/html", "<html>A login page</html>"), "openai:any"),
        ((500, "application/json", "{}"), "HTTP 500"),
        ((401, "application/json", "{}"), "HTTP 401"),
    ],
)
def test_nonsense_ends_in_a_clear_error_after_bounded_retries(monkeypatch, reply, cause):
    with model([reply]) as (address, prompts):
        monkeypatch.setenv("OPENAI_BASE_URL", address)
        code, result = outcome("run", "Do it", "--private", "--model", "openai:any")
    assert (code, result["finished"]) == (1, False)
    assert cause in result["error"]
    assert 1 <= len(prompts) <= 3


def test_an_unreachable_model_is_named():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unanswered.getsockname()[1]}/v1"
        with surehand.connect(private=True, model="openai:any", base_url=address) as desktop:
            assert "openai:any could not be reached" in desktop.run("Do it").error


@pytest.mark.parametrize(
    ("name", "cause"), [("gpt", "PROVIDER:MODEL"), ("nobody:x", "Unknown model"), ("openai:x", "OPENAI_API_KEY")]
)
def test_a_model_that_cannot_be_used_is_bad_set_up(name, cause):
    code, result = outcome("run", "Do it", "--private", "--model", name)
    assert code == 2
    assert cause in result["error"]
