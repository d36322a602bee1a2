"""A secret reaches the application, and no log, terminal, picture or model."""

import base64
import io
import json
import re
import stat
import subprocess
import sys

import pytest
from conftest import command, outcome
from PIL import Image
from pydantic import SecretStr
from test_agents import model, says

import surehand

SECRET = 'Zq"7 é&<x>9'
FORM = """<style>input:not([type]), #out { color: #f0f; caret-color: #000; font: bold 30px sans-serif }</style>
<label>Kennwort <input type=password onchange="tell(value)"></label>
<label>Ticket <input onchange="tell(value); out.textContent = value"></label>
<label>Short <input maxlength=6></label>
<p id=out></p><button onclick="alert('Hello')">Greet</button>"""


def magenta(file):
    """The page writes the secret, and nothing else, in this colour."""
    return any(r > g + 80 and b > g + 80 and abs(r - b) < 9 for _, (r, g, b) in Image.open(file).getcolors(1 << 24))


def logged(folder):
    texts = [path.read_text(encoding="utf-8") for path in folder.iterdir() if path.suffix != ".png"]
    assert all(json.loads(line) for text in texts for line in text.splitlines())
    return "".join(texts)


def test_a_password_in_a_plan_is_not_shown_even_before_its_field_is_known(site, tmp_path):
    site.html = f"<!doctype html>{site.TELL}{FORM}"
    steps = [f"Open chromium {site.address}", 'Type "hunter2" into the first field in the page', "Press Tab"]
    steps += [{"instruction": 'Type "swordfish" into Nowhere', "timeout": 0.5}]
    (tmp_path / "logs/old").mkdir(parents=True, mode=0o755)
    ran = command("run-plan", "-", "--private", "--task", "old", "--json", stdin=json.dumps(steps))
    assert site.told == ["hunter2"]
    assert not re.search("hunter2|swordfish", ran.stdout + ran.stderr + logged(tmp_path / "logs/old"))
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "logs/old", *(tmp_path / "logs/old").iterdir())}
    assert modes == {0o700, 0o600}


def test_a_secret_in_a_plain_field_is_blacked_out_wherever_it_shows(desktop, site):
    site.show(desktop, FORM)
    steps = ['Type "{key}" into Ticket', "Press Tab", "Read Ticket as back", "Click Greet", "Click OK"]
    plain = desktop.run_plan(steps, {"key": "anything"})
    assert magenta(plain.logs / "action_step_final.png")
    desktop.run_plan(['Type "" into Ticket', "Press Tab"])
    site.told.clear()
    result = desktop.run_plan([*steps, 'Type "{key}" into Short'], {"key": SecretStr(SECRET)})
    assert (site.told, result.values, result.stopped_at["number"]) == ([SECRET], {"back": "•••"}, 6)
    assert "Zq" not in repr(result) + logged(result.logs) + repr(desktop.look())
    pictures = [path for path in result.logs.glob("*.png") if not re.search("annotated|concat", path.name)]
    assert (len(pictures) > 12, [path.name for path in pictures if magenta(path)]) == (True, [])


def test_a_question_shows_no_part_of_a_long_secret_or_one_of_several_lines(desktop, site):
    site.show(desktop, "<form><label>Ticket <input></label><button>Send</button></form>")
    inputs = {"long": SecretStr("Zq" + "0123456789" * 7), "lines": SecretStr("Zq1\nZq2")}
    for steps in (['Type "{long}" into Ticket', "Click Send"], ["Open xterm", 'Type "{lines}"']):
        result = desktop.run_plan(steps, inputs)
        assert ("•••" in result.needs_confirmation, "Zq" in repr(result) + logged(result.logs)) == (True, False)


def test_a_model_gets_the_name_of_a_secret_and_never_its_value(site):
    host = says("CONTINUE", window=1, subtask="Fill it in")
    replies = [host, says("CONTINUE", 'Type "{key}" into Ticket', "Press Tab"), says("FINISH"), says("FINISH")]
    replies += [host, says("CONTINUE", 'Type "hunter2" into Kennwort', "Press Tab"), says("FINISH"), says("FINISH")]
    with (
        model(replies) as (address, prompts),
        surehand.connect(private=True, model="openai:x", base_url=address) as desktop,
    ):
        site.show(desktop, FORM)
        assert desktop.run("Enter the ticket", {"key": SecretStr(SECRET)}, yes=True).finished
        spelt_out = desktop.run("Log in with hunter2")
    assert site.told == [SECRET, "hunter2"]
    texts = re.sub(r"base64,[^\"]+", "", "".join(prompts))
    assert ("Zq" in texts, "{key}" in prompts[2], "hunter2" in "".join(prompts[6:])) == (False, True, False)
    pictures = re.findall(r"base64,([^\"]+)", prompts[2])[:2] + re.findall(r"base64,([^\"]+)", prompts[3])
    assert [magenta(io.BytesIO(base64.b64decode(picture))) for picture in pictures] == [False] * 3
    assert "hunter2" not in logged(spelt_out.logs)


def test_secrets_come_from_the_environment_and_the_keyring(display, tmp_path, monkeypatch):
    monkeypatch.setenv("SUREHAND_SECRET_FIRST", "alpha-1")
    monkeypatch.setenv("OTHER", "beta-2")
    daemon = ["gnome-keyring-daemon", "--unlock", "--components=secrets"]
    subprocess.run(daemon, input=b"x", check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    for service, user, value in (("surehand", "third", "gamma-3"), ("shop", "ann", "delta-4")):
        subprocess.run([sys.executable, "-m", "keyring", "set", service, user], input=value.encode(), check=True)
    (tmp_path / "note.txt").write_text("")
    save = {"instruction": "Press Ctrl+S", "expected": 'The title does not contain "*"'}
    steps = ["Open mousepad note.txt", 'Type "{first} {second} {third} {fourth}"', save, "Read the document as text"]
    plan = json.dumps({"secrets": ["first", "third"], "steps": steps})
    ran = command("run-plan", "-", "--secret", "second=env:OTHER", "--secret", "fourth=keyring:shop/ann", stdin=plan)
    assert (tmp_path / "note.txt").read_text() == "alpha-1 beta-2 gamma-3 delta-4"
    assert "text = ••• ••• ••• •••" in ran.stdout
    assert not re.search(
        "alpha|beta|gamma|delta", ran.stdout + ran.stderr + logged(next((tmp_path / "logs").iterdir()))
    )


@pytest.mark.parametrize(("flag", "said"), [("key=env:UNSET", "Set UNSET"), ("key=hunter2", "takes a source")])
def test_a_secret_with_no_value_or_given_outright_is_refused(flag, said):
    code, result = outcome("run-plan", "-", "--secret", flag, stdin=json.dumps(['Type "{key}"']))
    assert (code, said in result["error"], "hunter2" in result["error"]) == (2, True, False)
