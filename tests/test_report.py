"""The report of real runs, as Chromium shows it once it has been moved away from its log."""

import base64
import io
import json
import os
import random
import re
import shutil
import stat
from pathlib import Path

import pytest
from conftest import ONLY_LOOPBACK, Site, command, eventually, outcome, serving
from headless import headless
from PIL import Image, ImageChops, ImageStat
from test_agents import model, says

import surehand
from surehand.events import Consulted, Planned, StepEnded, Usage
from surehand.plan import Step
from surehand.report import pictures, write_report
from surehand.secrets import Secrets
from surehand.settings import Settings
from surehand.trace import Trace

HOSTILE = """</script></title><img src=x onerror=window.hacked=1><script>window.hacked=1</script><!-- {{7*7}} ' &amp;"""
ESCAPED = HOSTILE.replace("&", "&amp;").replace("<", "&lt;")
PAGE = f"""<p><label>Motto <input value="{ESCAPED}"></label>
<p><button style="background: #00ff00" onclick="out.textContent = 'Sent'">Send invoice</button>
<button>Edit</button> <button>Edit</button> <button>Delete order</button> <button>{ESCAPED}</button>
<p id=out>Waiting</p><script>document.title = document.querySelector("input").value</script>"""
SEND = {"instruction": "Click Send invoice", "expected": 'The page says "Sent"'}
REPLIES = [
    says("CONTINUE", window=1, subtask="Bill the customer", thought=f"Host {HOSTILE}"),
    says("FINISH", "Read Motto as motto", SEND, thought="Read, then send"),
    says("FINISH", comment="The invoice is out."),
]
SHOWN = "document.querySelector('article.shown')"


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    """One folder with three rounds: planned and finished, in need of a person, and stopped."""
    home, site = tmp_path_factory.mktemp("run"), Site()
    with pytest.MonkeyPatch.context() as patch, serving(site.answer) as site.address, model(REPLIES) as (address, _):
        for name in [name for name in os.environ if name.startswith(("SUREHAND_", "OPENAI_"))]:
            patch.delenv(name)
        for kind in ("CONFIG", "STATE", "DATA"):
            patch.setenv(f"XDG_{kind}_HOME", str(home / kind))
        settings = {"model": "openai:any", "base_url": address, "launch_arguments": ONLY_LOOPBACK}
        with surehand.connect(private=True, logs=home, screen_size="1000x600", **settings) as desktop:
            site.show(desktop, PAGE)
            assert desktop.run("Send the invoice", task="orders", yes=True).finished
            asking = {"task": "Drop the order", "steps": ['Type "none" into Motto', "Click Delete order"]}
            assert desktop.run_plan(asking, task="orders").needs_confirmation
            steps = ['Type "new" into Motto', {"instruction": "Click Edit", "timeout": 0.5}, "Press Enter"]
            return desktop.run_plan(steps, task="orders").logs


@pytest.fixture
def folder(logged, tmp_path):
    return Path(shutil.copytree(logged, tmp_path / "orders"))


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with headless(tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture(scope="module")
def whole(logged, tmp_path_factory):
    return write_report(logged).rename(tmp_path_factory.mktemp("mail") / "report.html").as_uri()


@pytest.fixture
def page(chromium):
    """Whatever a test does, the page throws nothing, breaks no rule of its policy, and asks for no other file."""
    yield chromium
    assert chromium.told("Runtime.exceptionThrown") + chromium.told("Log.entryAdded") == []
    asked = [told["request"]["url"] for told in chromium.told("Network.requestWillBeSent")]
    assert len([address for address in asked if not address.startswith("data:")]) == 1


def text(page, selector):
    return page(f"[...document.querySelectorAll('.round.shown {selector}')].map(e => e.innerText).join(' | ')")


def heading(page):
    return page(f"{SHOWN}.querySelector('h3').innerText")


def shown_pictures(page):
    """Before and after, as the browser has decoded them."""
    images = f"[...{SHOWN}.querySelectorAll('figure > .shot img')]"
    eventually(lambda: page(f"{images}.filter(image => image.naturalWidth).length") == 2)
    sources = page(f"{images}.map(image => image.src.split(',')[1])")
    return [Image.open(io.BytesIO(base64.b64decode(source))).convert("RGB") for source in sources]


def events(folder):
    return [json.loads(line) for line in (folder / "events.jsonl").read_bytes().splitlines()]


def rewrite(folder, lines, rest=""):
    (folder / "events.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines) + rest)


def test_it_opens_on_why_the_run_stopped(page, whole):
    page.open(whole)
    assert text(page, "h1") == 'Type "new" into Motto; Click Edit; Press Enter'
    assert re.match(r"Stopped at step 2\s+2 or more controls fit Edit equally", text(page, ".verdict"))
    assert heading(page) == "Click Edit"
    assert len(re.findall(r"Button Edit\s+0\.(?:49|50)", text(page, "article.shown"))) == 2
    page.press("j")
    assert "Not run" in text(page, "article.shown")
    page.press("[")
    assert re.search(r"(?s)Needs a person at step 2.*Delete order.*--allow delete", text(page, ".verdict"))


def test_a_planned_round_has_its_thoughts_agreement_and_tokens(page, whole):
    page.open(f"{whole}#round-1")
    assert re.match(r"Finished\s+The invoice is out", text(page, ".verdict"))
    assert re.search(r"Planner calls\s+3\s+Tokens\s+3,000 in 300 out", text(page, ".totals"))
    assert all(part in text(page, "article.shown") for part in ("Bill the customer", "1,000 tokens in, 100 out"))
    page.press("n")
    said = text(page, "article.shown")
    assert re.search(r'(?s)by --yes.*Button Send invoice\s+0\.99.*The page says "Sent"\s+[01]\.\d\d', said)


def test_keys_and_clicks_move_through_the_steps(page, whole):
    page.open(f"{whole}#round-1")
    visited = []
    for key in ("Home", "ArrowDown", "ArrowRight", "j", "End", "j", "k", "ArrowLeft", "]", "ArrowUp", "s"):
        page.press(key)
        visited.append(heading(page))
    assert visited == [
        *("Request and plan", "Host agent", "App agent", "Read Motto as motto", "The end", "The end", "Host agent"),
        *("Click Send invoice", "Click Delete order", 'Type "none" into Motto', "Click Delete order"),
    ]
    page.click(".rounds a")
    page.press("/", *"done sent", "Enter")
    assert heading(page) == "Click Send invoice"
    assert page("document.querySelectorAll('.round.shown .timeline li:not([hidden])').length") == 1
    assert page("document.activeElement.getAttribute('aria-current')") == "true"
    page.press("a")
    eventually(lambda: page("document.querySelector('dialog[open] img')?.naturalWidth"))
    page.press("Escape")
    assert not page("document.querySelector('dialog').open || document.querySelector('#zoom').open")


def test_the_pictures_are_the_logs_and_the_outline_lies_on_the_control(page, whole, logged):
    page.open(f"{whole}#round-1")
    page.press("n")
    line = next(line for line in events(logged) if line.get("agreed"))
    before, after = shown_pictures(page)
    originals = [Image.open(logged / line["pictures"][kind]) for kind in ("before", "after")]
    changed = ImageChops.difference(*originals).getbbox()

    def distance(one, other):
        return sum(ImageStat.Stat(ImageChops.difference(one, other).crop(changed)).mean)

    assert distance(before, originals[0]) < distance(before, originals[1])
    assert distance(after, originals[1]) < distance(after, originals[0])
    box = page(f"{SHOWN}.querySelector('figure .chosen').getBoundingClientRect().toJSON()")
    clip = {"x": box["x"], "y": box["y"] + page("scrollY"), "width": box["width"], "height": box["height"], "scale": 1}
    seen = Image.open(io.BytesIO(base64.b64decode(page.call("Page.captureScreenshot", clip=clip)["data"])))
    red, green, blue = ImageStat.Stat(seen.convert("RGB")).median
    assert green > 2 * max(red, blue)


def test_text_from_a_screen_or_a_model_stays_text(page, whole):
    page.open(f"{whole}#round-1")
    assert HOSTILE in text(page, ".summary .card")
    assert f"Host {HOSTILE}" in text(page, "article.shown")
    page.press("n")
    assert HOSTILE in text(page, "article.shown .facts")
    assert page("[window.hacked, document.scripts.length, document.querySelector('[onerror]')]") == [None, 3, None]


def test_every_text_of_a_log_stays_text(page, folder):
    def poisoned(given, key=None):
        if isinstance(given, dict):
            return {key: poisoned(value, key) for key, value in given.items()}
        if isinstance(given, list):
            return [poisoned(value) for value in given]
        return (
            f'"><b id=hacked>\x00\ud800{given}' if isinstance(given, str) and key not in ("event", "outcome") else given
        )

    rewrite(folder, map(poisoned, events(folder)))
    page.open(write_report(folder.rename(folder.with_name('"><b id=hacked>'))).as_uri())
    assert page("document.querySelector('#hacked')") is None
    assert '"><b id=hacked>��2 or more controls' in text(page, ".verdict")


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1280)])
def test_it_follows_the_systems_theme_until_switched_and_fits_the_width(page, whole, scheme, width):
    def is_dark():
        return int(re.search(r"\d+", page("getComputedStyle(document.body).backgroundColor"))[0]) < 128

    page.open(f"{whole}#round-1", width=width, scheme=scheme)
    assert is_dark() == (scheme == "dark")
    page.click("[data-do=theme]")
    assert is_dark() != (scheme == "dark")
    page("sessionStorage.clear()")
    for key in ("Home", "j", "n", "]", "]"):
        page.press(key)
        assert page("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0


def test_a_killed_run_is_not_called_finished_and_its_task_can_go_on(page, folder):
    lines = events(folder)
    last = max(index for index, line in enumerate(lines) if line["event"] == "step")
    rewrite(folder, lines[:last], json.dumps(lines[last])[:80])
    names = lines[last - 1]["pictures"]
    (folder / names["before"]).unlink()
    (folder / names["after"]).write_bytes((folder / names["after"]).read_bytes()[:500])
    page.open(write_report(folder).as_uri())
    assert re.search(r"(?s)Still going, or cut off.*its last step is step 1", text(page, ".verdict"))
    assert text(page, "article.shown").count("This picture is not in the log") == 2
    assert "1 line of the log could not be read" in page("document.body.innerText")
    page.press("j")
    assert "does not say whether it ran" in text(page, "article.shown")

    trace = Trace(folder.parent, folder.name, Settings(), "Go on", Secrets())
    page.open(write_report(folder).as_uri())
    trace.close()
    assert (text(page, "h1"), text(page, ".verdict h2")) == ("Go on", "Still going, or cut off")
    page.press("[")
    assert text(page, ".verdict h2") == "Cut off"


@pytest.mark.parametrize("killed", [False, True])
def test_a_log_without_start_lines_gives_a_whole_report(page, folder, killed):
    left_out = ("start", "end") if killed else ("start",)
    lines = [line for line in events(folder) if line["event"] not in left_out]
    later = {"step": ("area",), "thought": ("usage", "window")}
    rewrite(folder, [{k: v for k, v in line.items() if k not in later.get(line["event"], ())} for line in lines])
    page.open(write_report(folder).as_uri())
    assert page("[...document.querySelectorAll('h1')].map(e => e.textContent)") == [
        "Send the invoice",
        "Drop the order",
        'Type "new" into Motto; Click Edit; Press Enter',
    ]
    page.press("[", "[", "Home", "n")
    colours = shown_pictures(page)[0].getcolors(1 << 24)
    assert sum(count for count, (red, green, blue) in colours if red > 2 * max(green, blue, 60)) > 300


def test_no_picture_is_taken_from_outside_the_folder(folder, tmp_path):
    Image.effect_noise((40, 40), 50).save(outside := tmp_path / "private.png")
    (folder / "link.png").symlink_to(outside)
    step = next(line for line in events(folder) if line["event"] == "step")

    def images(*names):
        rewrite(folder, [step | {"pictures": {"after": name}} for name in names])
        return write_report(folder).read_text(encoding="utf-8").count("data:image/")

    assert images("../private.png", str(outside), "link.png", "..", "", "a\0b", "x" * 5000, "response.log") == 0
    shutil.copy(outside, folder)
    shutil.copy(outside, folder / "again.png")
    assert images("private.png", "again.png") == 1


def test_a_thousand_steps_stay_small_and_the_last_keeps_its_detail(page, folder, monkeypatch):
    monkeypatch.setattr(pictures, "BUDGET", 400_000)
    step = next(line for line in events(folder) if line["event"] == "step")
    for number in range(1001):
        Image.frombytes("RGB", (64, 64), random.Random(number).randbytes(64 * 64 * 3)).save(folder / f"{number}.png")
    steps = [
        {
            "step": {"number": n, "instruction": f"Click {n}"},
            "pictures": {"before": f"{n - 1}.png", "after": f"{n}.png"},
        }
        for n in range(1, 1001)
    ]
    rewrite(folder, [step | each for each in steps])
    report = write_report(folder)
    assert sum(map(len, re.findall(r"base64,[\w+/=]+", report.read_text(encoding="utf-8")))) < 800_000
    page.open(report.as_uri())
    assert (heading(page), shown_pictures(page)[1].size) == ("Click 1000", (64, 64))
    page.press("Home", "j", "j")
    assert (heading(page), len(shown_pictures(page))) == ("Click 2", 2)
    assert page("document.images.length") <= 4


def test_a_decision_models_opinion_stands_with_its_step(page, tmp_path):
    trace = Trace(tmp_path, "asked", Settings(), "Light the lamp", Secrets())
    steps = [Step(instruction=words, number=number) for number, words in enumerate(("Click On", "Click Off"), 1)]
    trace(Planned(steps))
    trace(Consulted("decider", "one", {"target": {"choice": "7", "probability": 0.93}, "done": 0.2}, 1, Usage(), 1))
    trace(Consulted("viewer", "two", {"answer": "yes", "reason": "It is green."}, 1, Usage(900, 9, 0.002), 1))
    for step in steps:
        trace(StepEnded(step, "done", 2))
    trace.close()
    page.open(write_report(trace.folder).as_uri())
    assert text(page, "article.shown .opinions") == ""
    page.press("k")
    assert re.search(r"(?s)one.*0\.93.*0\.20.*two.*Yes\. It is green.*\$0\.0020", text(page, "article.shown .opinions"))


def test_a_report_goes_when_its_request_turns_out_to_hold_a_password(tmp_path):
    trace = Trace(tmp_path, "login", Settings(), "Log in with hunter2", secrets := Secrets())
    report = write_report(trace.folder)
    secrets.add("hunter2")
    trace(Planned([]))
    trace.close()
    assert not report.exists()
    assert "Log in with •••" in write_report(trace.folder).read_text(encoding="utf-8")


def test_the_command_prints_the_path_of_a_file_for_its_owner(folder):
    report = folder / "report.html"
    assert command("report", "orders").stdout == f"{report}\n"
    assert stat.S_IMODE(report.stat().st_mode) == 0o600
    (folder / "events.jsonl").write_text("")
    assert outcome("report", folder) == (0, {"report": str(report)})
    assert "Nothing is logged yet" in report.read_text(encoding="utf-8")


def test_what_is_no_log_is_refused_with_the_cause(folder, tmp_path):
    def refusal(path):
        with pytest.raises(surehand.UsageError) as raised:
            write_report(path)
        return str(raised.value)

    assert "does not exist" in refusal(tmp_path / "none")
    assert "is a file" in refusal(folder / "events.jsonl")
    assert f"the latest is {folder}" in refusal(tmp_path)
    (folder / "report.html").mkdir()
    assert "cannot be written" in refusal(folder)
    rewrite(folder, [{"format": 2, "event": "start"}])
    assert "has format 2" in refusal(folder)
    rewrite(folder, [[1], "text"])
    assert "No line of" in refusal(folder)
