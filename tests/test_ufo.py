"""UFO's flags, plan files and settings files."""

import io
import json
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from conftest import command, hosting
from pydantic import BaseModel
from pydantic_ai.usage import RunUsage
from test_agents import says

import surehand
from surehand.agents.model import ask, sees
from surehand.cli import main
from surehand.files import load_plan, load_settings

KEY = "sk-0123456789secret"
SAVE = ["Press Ctrl+S", "Expect the title does not contain '*'"]


def answer_to(path, request, reply):
    if path.startswith("/v1/messages"):
        use = {"type": "tool_use", "id": "1", "name": request["tools"][0]["name"], "input": reply}
        usage = {"input_tokens": 1, "output_tokens": 1}
        return {"id": "1", "type": "message", "role": "assistant", "model": "m", "content": [use], "usage": usage}
    if "generateContent" in path:
        call = {"functionCall": {"name": request["tools"][0]["functionDeclarations"][0]["name"], "args": reply}}
        return {"candidates": [{"content": {"role": "model", "parts": [call]}, "finishReason": "STOP"}]}
    call = {"name": request["tools"][0]["function"]["name"], "arguments": json.dumps(reply)}
    message = {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": call}]}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    return {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}


@contextmanager
def provider(*replies):
    """Gives each reply in turn, in the form of the route. With none, it refuses the key and quotes it."""
    got = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            got.append(SimpleNamespace(path=self.path, headers=self.headers, body=body, json=json.loads(body)))
            refusal = {"error": {"message": f"Wrong key: {self.headers['Authorization']}"}}
            text = json.dumps(answer_to(self.path, got[-1].json, replies[len(got) - 1]) if replies else refusal)
            self.send_response(200 if replies else 401)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text.encode())

    with hosting(Handler) as address:
        yield address, got


@pytest.fixture
def outcome(monkeypatch, capsys):
    """The command's exit code and object. It runs in this process, which has the models' libraries loaded."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["surehand", *arguments, "--json"])
        monkeypatch.setattr(sys, "stdin", io.StringIO())
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        assert KEY not in printed.out + printed.err
        return ended.value.code, json.loads(printed.out)

    return run


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    dump = json.dumps if path.suffix == ".json" else yaml.safe_dump
    path.write_text(content if isinstance(content, str) else dump(content, indent=2), encoding="utf-8")
    return path


def agent(address, kind="openai", **more):
    return {"API_TYPE": kind, "API_BASE": address, "API_KEY": KEY, "API_MODEL": "m1", **more}


class Word(BaseModel):
    word: str


def asked(settings, role):
    return ask(settings, role, Word, "Say a word", [b"\x89PNG"], lambda reply: None, lambda: False, RunUsage()).word


BEARER = ("Authorization", f"Bearer {KEY}")


@pytest.mark.parametrize(
    ("kind", "base", "route", "header"),
    [
        ("openai", "/v1/chat/completions", "/v1/chat/completions", BEARER),
        ("OpenAI", "/v1/", "/v1/chat/completions", BEARER),
        ("aoai", "", "/openai/deployments/d1/chat/completions?api-version=2024-02-15-preview", ("api-key", KEY)),
        ("claude", "/v1/messages", "/v1/messages", BEARER),
        ("gemini", "/v1beta", "/v1beta/models/m1:generateContent", ("x-goog-api-key", KEY)),
        ("ollama", "", "/v1/chat/completions", BEARER),
        ("qwen", "/compatible-mode/v1", "/compatible-mode/v1/chat/completions", BEARER),
        ("deepseek", "/chat/completions", "/chat/completions", BEARER),
    ],
)
def test_each_api_type_reaches_its_server_in_its_own_form(kind, base, route, header):
    with provider({"word": "yes"}) as (address, got):
        section = agent(address + base, kind, API_VERSION="2024-02-15-preview", API_DEPLOYMENT_ID="d1")
        assert asked(load_settings(write("config.yaml", {"HOST_AGENT": section}), {}), "host") == "yes"
    [request] = got
    assert request.path.removesuffix("?beta=true") == route
    assert request.headers[header[0]] == header[1]
    assert request.json.get("model") == {"aoai": "d1", "gemini": None}.get(kind, "m1")
    assert "image/png" in request.body


def test_the_backup_answers_for_a_model_that_fails_and_gets_no_picture_that_it_cannot_see():
    with provider() as (refusing, refused), provider({"word": "spare"}) as (spare, got):
        config = {"APP_AGENT": agent(refusing), "BACKUP_AGENT": agent(spare, VISUAL_MODE=False)}
        assert asked(load_settings(write("agents.yaml", config), {}), "app") == "spare"
    assert ["image/png" in request.body for request in refused + got] == [True, False]


def test_a_key_that_a_server_quotes_reaches_no_message_log_or_repr(outcome):
    with provider() as (address, got):
        write("config.yaml", {"HOST_AGENT": agent(address), "BACKUP_AGENT": agent(address, API_MODEL="m2")})
        code, result = outcome("-r", "Write a poem", "--private")
    assert (code, len(got)) == (1, 2)
    assert all(part in result["error"] for part in ("m1", "backup", "m2", "Wrong key"))
    logs = [file.read_text(errors="replace") for file in Path("logs").glob("*/*")]
    assert logs
    assert KEY not in "".join([repr(load_settings(".", {})), *logs])


def test_a_key_goes_to_no_other_providers_address(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-from-the-environment")
    template = "https://api.openai.com/v1/chat/completions"
    with provider({"word": "yes"}) as (address, got):
        config = {
            "HOST_AGENT": agent(address, API_KEY=None),
            "APP_AGENT": agent(template, "claude"),
            "BACKUP_AGENT": agent(template, API_KEY="sk-YOUR_KEY_HERE"),
        }
        settings = load_settings(write("config.yaml", config), {})
        assert (settings.agents["app"].base_url, "backup" in settings.agents) == (None, False)
        asked(settings, "host")
    assert "environment" not in str(got[0].headers)


OLD = """HOST_AGENT: {
  VISUAL_MODE: False, # No pictures
  API_TYPE: "ollama" ,
  API_BASE: "http://127.0.0.1:1",
  API_MODEL: "llava:7b",
}
APP_AGENT: {API_TYPE: "azure_ad", API_MODEL: "m1"}
"""
DEV = """MAX_STEP: 30
REQUEST_TIMEOUT: 250
CONTROL_LIST: ["Button", "TabItem"]
ANNOTATION_COLORS: {"ComboBox": "#112233"}
CONCAT_SCREENSHOT: True
INCLUDE_LAST_SCREENSHOT: FALSE
ACTION_SEQUENCE: False
EVA_SESSION: True
CONTROL_FILTER_TYPE: ["ICON", "SEMANTIC"]
"""


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.lower().encode(),
        lambda text: text.replace(' "', " “").replace('["', "[“").replace('{"', "{“").replace('"', "”").encode(),
    ],
    ids=["plain", "bom", "notepad", "lower", "curly"],
)
@pytest.mark.parametrize(
    "names", [("ufo/config/config.yaml", "ufo/config/config_dev.yaml"), ("config/ufo/agents.yaml", "system.yaml")]
)
def test_settings_mean_the_same_however_they_were_saved(saved, names):
    for name, text in zip(names, (OLD, DEV), strict=True):
        write(name, "").write_bytes(saved(text))
    notices = []
    settings = load_settings(".", {}, notices.append)
    assert (settings.max_steps, settings.model_timeout, settings.control_list) == (30, 250, ("Button", "TabItem"))
    assert (settings.annotation_colors, settings.concat_screenshot) == ({"ComboBox": "#112233"}, True)
    assert (settings.include_last_screenshot, settings.action_sequence) == (False, False)
    assert (settings.agents["host"].model, sees(settings, "app")) == ("ollama:llava:7b", False)
    [notice] = notices
    assert all(part in notice for part in ("azure_ad", "ICON"))
    assert (settings.evaluate, settings.control_filter) == (True, ("meaning",))
    assert not load_settings(".", {"model": "openai:other"}).agents


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("MAX_ROUND: 1\nMAX_STEP: many", "line 2: MAX_STEP should be a valid integer"),
        ("MAX_ROUND: 1\nANNOTATION_COLORS:\n  Edit: #A5F0B5\n  Button: red", "line 4: Button should match"),
        ("HOST_AGENT:\n  API_TYPE: opneai", "line 2: API_TYPE should be one of"),
        (f"HOST_AGENT:\n  API_KEY: {KEY}", "line 1: HOST_AGENT needs an API_MODEL"),
        (f"HOST_AGENT:\n  API_MODEL: m\n  API_BASE: {KEY}", "line 3: API_BASE should be an address"),
        (f"HOST_AGENT:\n  API_MODEL: m\n  API_KEY: {KEY}”", "line 3: API_KEY should be ASCII"),
        (f"HOST_AGENT: {{\n  API_KEY:{KEY},\n}}", "line 2: this is not of the form"),
        (f"HOST_AGENT:\nAPI_KEY: {KEY}", "line 2: API_KEY belongs to an agent"),
        (f"HOST_AGENT:\n\tAPI_KEY: {KEY}", "line 2"),
        ("MAX_STEP: 3\n# caf\xe9".encode("cp1252"), "line 2: this is not UTF-8"),
        (f"agents:\n  host: {KEY}", '"host"'),
    ],
)
def test_bad_settings_are_refused_with_the_place_and_without_the_key(text, cause):
    Path("config.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(surehand.UsageError) as refused:
        load_settings("config.yaml", {})
    assert all(part in str(refused.value) for part in ("config.yaml", cause))
    assert KEY not in str(refused.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_means_the_same_however_it_was_saved(encoding):
    text = '{"Steps": ["1.TYPE in ‘Test For Fun’",\r\n"2) click \'Home\' tab."], "Object": "a.txt", "CLOSE": "True"}'
    Path("plan.json").write_bytes(text.encode(encoding))
    steps = [(step.action, step.text or step.target) for step in load_plan("plan.json").steps]
    assert steps == [("type", "Test For Fun"), ("click", "'Home' tab"), ("close", None)]


def typing(text, file, **more):
    return {"task": "Write a note", "steps": [f"1.type in '{text}'", *SAVE], "object": file, "close": False} | more


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-m", "follower", "-p", "plans"], "b.json, line 5, step 2: “Make it rhyme” is not a step"),
        (["run-plan", "plans/b.json"], "-m follower"),
        (["-m", "batch_normal", "-p", "plans/a.json"], "--model"),
        (["-p", "plans"], "-m follower"),
        (["-t", "../out", "-r", "Open mousepad"], "log folder"),
        (["--yes", "run", "Open mousepad"], "after the command"),
    ],
)
def test_nothing_is_touched(outcome, arguments, cause):
    write("config.yaml", "{{ another program's }}")
    write("plans/a.json", typing("one", "a.txt"))
    write("plans/b.json", typing("two", "a.txt", steps=["1.Press Enter", "2.Make it rhyme"]))
    note = write("a.txt", "")
    code, result = outcome(*arguments, "--private")
    assert code == 2
    assert cause in result["error"]
    assert (note.read_text(), Path("logs").exists()) == ("", False)


def test_requests_follow_one_another_until_n_with_the_safeguard_on_and_one_notice():
    write("config_dev.yaml", "MAX_ROUND: 1\nSAFE_GUARD: False\nRAG_ONLINE_SEARCH: True")
    note = write("note.txt", "")
    requests = f"Type 'one'; {'; '.join(SAVE)}\nOpen touch made\nN\nType 'two'; Press Ctrl+S\n"
    ran = command("--task_name", "demo", "-r", "Open mousepad note.txt", "--private", stdin=requests)
    assert (ran.returncode, note.read_text(), Path("made").exists()) == (3, "one", False)
    assert [folder.name for folder in Path("logs").iterdir()] == ["demo"]
    [notice] = ran.stderr.splitlines()
    assert all(key in notice for key in ("SAFE_GUARD", "RAG_ONLINE_SEARCH"))


def test_a_folder_goes_on_after_a_stop_and_resumes_with_what_is_left(outcome):
    write("config_dev.yaml", "MAX_ROUND: 1\nstep_timeout: 1.5")
    first, second = write("files/a.txt", ""), write("tasks/b b.txt", "")
    write("tasks/a.json", typing("one", "a.txt", steps=["1.Click 'Absent' tab"]))
    write("tasks/b.json", typing("two", "b b.txt"))
    arguments = ("-t", "demo", "-m", "follower", "-p", "tasks", "--private", "--logs", "kept")
    code, result = outcome(*arguments)
    assert (code, result["stopped_at"]["number"], second.read_text().strip()) == (1, 1, "two")
    assert json.loads(Path("tasks/tasks_status.json").read_text()) == {"a": False, "b": True}
    write("tasks/a.json", typing("one", "a.txt"))
    assert outcome(*arguments)[0] == 0
    assert (first.read_text().strip(), second.read_text().strip()) == ("one", "two")
    assert all(Path("kept/demo", name, "action_step0.png").exists() for name in "ab")


def test_the_status_that_ufo_left_beside_a_folder_is_kept_to(outcome):
    write("tasks/a.json", typing("one", "absent.txt"))
    write("tasks_status.json", {"a": True})
    code, result = outcome("-m", "batch_normal", "-p", "tasks")
    assert (code, result["plans"]) == (0, {})


def test_an_open_object_is_used_and_closed_and_python_prints_no_notice(capfd):
    note, other = write("elsewhere/note.txt", ""), write("other.txt", "")
    with surehand.connect(private=True, config=write("system.yaml", "SAFE_GUARD: False")) as desktop:
        assert desktop.run_plan(["Open mousepad elsewhere/note.txt", "Open featherpad other.txt"]).finished
        assert desktop.run_plan(write("plan.json", typing("Test For Fun", "note.txt", close=True))).finished
        left = desktop.run_plan([{"instruction": "Expect it is closed", "check": {"window": "note", "absent": True}}])
    assert (left.finished, note.read_text(), other.read_text()) == (True, "Test For Fun", "")
    assert capfd.readouterr() == ("", "")


def planned(outcome, arguments, *plans):
    """Runs with a server for each agent. The app agent answers each request with one of the plans."""
    turns = [says("CONTINUE", window=1, subtask="Do it"), says("FINISH")] * len(plans)
    with provider(*turns) as (host, to_host), provider(*(says("FINISH", *plan) for plan in plans)) as (app, to_app):
        write("config/ufo/agents.yaml", {"HOST_AGENT": agent(host), "APP_AGENT": agent(app, VISUAL_MODE=False)})
        write("config/ufo/system.yaml", "MAX_ROUND: 1\nstep_timeout: 1.5")
        code, result = outcome(*arguments, "--private")
    assert (code, result.get("planner_calls")) == (0, 3 * len(plans)), result
    assert ("image/png" in to_host[0].body, "image/png" in to_app[0].body) == (True, False)
    return [request.body for request in to_host[::2]]


def test_only_what_the_step_loop_cannot_take_goes_to_the_model(outcome):
    note = write("note.txt", "")
    free = ["1.Open the greeting", "3.Add a sign", "4.Click the end of the poem"]
    write("plan.json", typing("", "note.txt", steps=[free[0], "2.Type 'b'", *free[1:], *SAVE]))
    prompts = planned(outcome, ["-m", "follower", "-p", "plan.json"], ["Type 'a'"], ["Type 'c'"], ["Type 'd'"])
    assert note.read_text().strip() == "abcd"
    assert all(step in prompt for step, prompt in zip(free, prompts, strict=True))


def test_batch_normal_plans_the_task_and_passes_over_the_steps(outcome):
    note = write("note.txt", "")
    write("plan.json", typing("not this", "note.txt"))
    [prompt] = planned(outcome, ["-m", "batch_normal", "-p", "plan.json"], ["Type 'planned'", *SAVE])
    assert (note.read_text().strip(), "Write a note" in prompt) == ("planned", True)
