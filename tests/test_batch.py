"""Batches into real forms, judged by what the server received."""

import csv
import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import Site, eventually, outcome, serving

import surehand

FORM = """<label>Name <input id=who></label> <label>Secret word <input id=word type=password></label>
<label>Size <select id=size><option>Small<option>Large</select></label>
<label>Notes <textarea id=notes></textarea></label>
<button onclick="send()">Submit</button> <button onclick="send()">Save</button> <p id=said></p>
<script>async function send() {
  const reply = await fetch("/", {method: "POST", body: [who.value, word.value, notes.value].join(" ").trim()})
  if (await reply.text() == "saved") said.textContent = KEEP ? "Saved" : "Saved " + who.value }
KEEP = false</script>"""
TYPE = 'Type "{name}" into Name'
SAVE = {"instruction": "Click Save", "check": {"text": "Saved {name}"}, "timeout": 60}


class Shop(Site):
    """It keeps the browser waiting for an order of Slow's until `go` is set, and loses Lost's."""

    def __init__(self):
        super().__init__()
        self.html, self.go = f"<!doctype html><title>Shop</title>{FORM}", threading.Event()

    def answer(self, method, path, body):
        if method != "POST":
            return super().answer(method, path, body)
        self.told.append(body)
        if body.startswith("Slow"):
            self.go.wait(120)
        return 200, "text/plain", "no" if body == "Lost" else "saved"

    @property
    def opening(self):
        return {"instruction": f"Open chromium {self.address}", "check": {"control": "Name"}}


@pytest.fixture
def shop():
    shop = Shop()
    with serving(shop.answer) as shop.address:
        yield shop
        shop.go.set()


def open_page(shop, page=FORM):
    with surehand.connect(logs=None) as desktop:
        shop.show(desktop, page)


def batch(plan, rows, *flags):
    Path("plan.json").write_text(json.dumps(plan))
    Path("rows.csv").write_text(rows, encoding="utf-8")
    return "batch", "plan.json", "--rows", "rows.csv", "--task", "orders", *flags


@contextmanager
def started(*arguments):
    command = [sys.executable, "-m", "surehand", *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def results(column="status"):
    with Path("logs/orders/results.csv").open(encoding="utf-8-sig") as file:
        return [row[column] for row in csv.DictReader(file)]


def holds(folder, secret):
    return [path for path in Path(folder).rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]


def test_each_row_reaches_the_server_once_and_a_failed_one_harms_no_other(shop):
    steps = [shop.opening, 'Type "{name}" into Notes', {"instruction": 'Select "{size}" in Size', "timeout": 60}]
    steps += ['Type "{word}" into Secret word', TYPE, SAVE | {"instruction": "Click Submit"}, "Read Size as chosen"]
    rows = 'Name;Size;Word\n"Bo\nBad";Large;tulip-1\n007;Large;tulip-2\n=1+1;Small;tulip-3\n'
    code, told = outcome(*batch(steps, rows, "--desktops", 2, "--allow", "send"))
    assert sorted(shop.told) == ["007 tulip-2 007", "=1+1 tulip-3 =1+1"]
    assert (code, told["finished"], told["stopped_at"]["number"]) == (1, False, 5)
    assert (results(), results("chosen")) == (["failed", "finished", "finished"], ["", "Large", "Small"])
    assert "line break" in results("reason")[0]
    assert [bool([*Path(folder).glob("*.png")]) for folder in results("logs")] == [True, False, False]
    assert not holds("logs", "tulip")


def test_a_row_that_kill_9_cut_off_is_left_to_a_person_though_save_is_not_irreversible(display, shop):
    open_page(shop)
    command = batch([TYPE, SAVE], "name\nAnn\nSlow\nCy\n")
    with started(*command) as process:
        eventually(lambda: "Slow" in shop.told, 120)
        code, told = outcome(*command)
        assert (code, "Another batch" in told["error"]) == (2, True)
        (desk,) = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        process.kill()
    eventually(lambda: not is_running(desk), 60)
    code, told = outcome(*command)
    assert (code, [row["row"] for row in told["doubtful"]], shop.told) == (3, [2], ["Ann", "Slow", "Cy"])
    assert results() == ["finished", "doubtful", "finished"]
    shop.go.set()
    assert (outcome(*command, "--retry", 2)[0], shop.told[3:]) == (0, ["Slow"])


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def test_ctrl_c_lets_a_row_that_was_sent_see_its_result_and_starts_no_other(display, shop):
    open_page(shop)
    with started(*batch([TYPE, SAVE], "name\nSlow\nBo\n", "--json")) as process:
        eventually(lambda: shop.told, 120)
        os.killpg(process.pid, signal.SIGINT)
        shop.go.set()
        told = json.load(process.stdout)
        assert (process.wait(), told["error"]) == (1, "The batch was interrupted.")
    assert (shop.told, results()) == (["Slow"], ["finished", "waiting"])


def test_the_last_rows_saved_neither_skips_a_click_nor_proves_it(display, shop):
    open_page(shop, FORM.replace("KEEP = false", "KEEP = true"))
    steps = [TYPE, {"instruction": "Click Save", "check": {"text": "Saved"}}, 'Expect "Saved" is shown']
    code, told = outcome(*batch(steps, "name\nAnn\nLost\n"))
    assert (shop.told, results()) == (["Ann", "Lost"], ["finished", "unconfirmed"])
    assert (code, [step["row"] for step in told["unconfirmed"]]) == (0, [2])
    assert results("reason")[1].endswith("step 2, step 3.")


def test_on_a_shared_desktop_a_row_takes_over_nothing_that_a_failed_one_left(display, shop):
    open_page(shop)
    steps = [TYPE, 'Type "{note}" into Notes', SAVE | {"instruction": "Click Submit"}]
    command = batch(steps, "name,note\nAnn,\nBo,for Bo\nCy,for Cy\n")
    code, told = outcome(*command)
    assert (code, told["saw"]["kinds"], shop.told) == (3, ["send"], [])
    assert (results(), 'Edit "Notes"' in told["error"]) == (["needs_person", "needs_person", "waiting"], True)
    assert ('Edit "Notes"' in outcome(*command, "--yes")[1]["error"], shop.told) == (True, [])


def test_on_a_shared_desktop_a_failed_rows_window_is_closed_and_too_many_failures_end_the_batch(display):
    steps = ["Open mousepad", 'Type "{name}"', {"instruction": "Click Nowhere", "timeout": 0.1}]
    code, told = outcome(*batch(steps, "name\nAnn\nBo\n", "--allow", "discard", "--max-failures", 1))
    assert (code, results(), "--max-failures" in told["error"]) == (1, ["failed", "waiting"], True)
    with surehand.connect(logs=None) as desktop, pytest.raises(surehand.UsageError, match="no window"):
        desktop.look()
