"""Records what xdotool does in six applications, replays each plan on a new desktop, and checks the files.

python -m benchmarks.demonstrations [--pause SECONDS] [--optimize] [NAME ...]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import surehand
from benchmarks.hand import Hand
from benchmarks.stage import ONLY_LOOPBACK, follow
from surehand.desktop.linux.private import PrivateDesktop
from surehand.files import load_plan

PASSWORD = "Tr0ub4dor&3"
FORM = """<!doctype html><meta charset=utf-8><title>Join</title><h1>Join</h1>
<form onsubmit="document.title = out.textContent = new URLSearchParams(new FormData(this)).toString()
  .replace(/word=[^&]*/, 'word=' + (word.value == 'Tr0ub4dor&3')); return false">
<p><label>Name <input name=n></label> <label>City <input name=c value=Oslo></label>
<p><label>Password <input type=password name=word></label> <label>Arrival <input type=date name=d></label>
<p><label>Country <select name=s><option>Chile<option>Norway<option>Peru</select></label>
<p><label><input type=checkbox name=g> Gift</label> <label><input type=checkbox name=m checked> Newsletter</label>
<p><label><input type=radio name=r value=a checked> Post</label>
<label><input type=radio name=r value=b> Courier</label>
<p><label>Volume <input type=range name=v max=10 value=1></label>
<p><label>Notes <textarea name=t></textarea></label><p><button>Join now</button></form><p id=out>"""


@dataclass(frozen=True)
class Demonstration:
    opening: str
    work: Callable[[Hand, Path], None]
    outcome: Callable[[Hand, Path], object]


def mousepad(hand: Hand, folder: Path) -> None:
    hand.type("Dear Ann,\nthe totl")
    hand.press("BackSpace")
    hand.type("al is 42 €. Привет")
    hand.click("Edit")
    hand.find("Select All")
    hand.press("Escape")
    hand.click("Document", "Word Wrap", "Search", "Find and Replace...", "Close", "File", "Save As...")
    hand.find("the Name field")
    hand.press("ctrl+a")
    hand.type(str(folder / "note.txt"))
    hand.click("Save")


def featherpad(hand: Hand, folder: Path) -> None:
    hand.type("one two")
    hand.click("the document", button=3)
    hand.click("Select All")
    hand.click("Edit", "To Upper Case", "File", "Save As")
    hand.find("the File name field")
    hand.type(f"{folder / 'note.txt'}\n")


def galculator(hand: Hand, folder: Path) -> None:
    hand.click('"7"', times=2)
    hand.click('"*"', '"6"', '"+"')
    hand.type("15")
    hand.click('"="')


def thunar(hand: Hand, folder: Path) -> None:
    hand.click('the "Name" header')
    hand.click("a.txt", button=3)
    hand.click("Rename...")
    hand.find("Rename")
    hand.type("z\n")
    hand.drag("b.txt", "Archive")
    hand.do("sleep", 1)  # The list has to be reloaded.
    hand.click("Archive", times=2)
    hand.click("File", "Create Folder...")
    hand.find("Create")
    hand.type("2027")
    hand.click("Create")


def chromium(hand: Hand, folder: Path) -> None:
    hand.click("the Name field")
    hand.type(f"Ann Lee\tBergen\t{PASSWORD}\t03142027")
    hand.click("Country", "Norway", "Gift", "Newsletter", "Courier", "Volume", "Notes")
    hand.type("Ring twice")
    hand.click("Join now")


def writer(hand: Hand, folder: Path) -> None:
    hand.click("Bold")
    hand.type("Minutes\n")
    hand.click("Bold")
    hand.type("All agreed")
    _save_in_office(hand, folder / "minutes.odt")


def calc(hand: Hand, folder: Path) -> None:
    hand.click("B2")
    hand.type("12\n")
    hand.type("30\n")
    hand.click("C5")
    hand.type("=B2+B3\n")
    _save_in_office(hand, folder / "sums.ods")


def _save_in_office(hand: Hand, path: Path) -> None:
    hand.click("the File menu", "Save As...")
    hand.find("the Name field")
    hand.press("ctrl+a")
    hand.type(str(path))
    hand.click("Save")


def files(hand: Hand, folder: Path) -> object:
    def content(path: Path) -> object:
        return (
            zipfile.ZipFile(path).read("content.xml").count(b"<text:") if zipfile.is_zipfile(path) else path.read_text()
        )

    return {
        str(p.relative_to(folder)): p.is_file() and content(p) for p in folder.rglob("[!.]*") if p.suffix != ".html"
    }


DEMONSTRATIONS = {
    "mousepad": Demonstration("mousepad", mousepad, files),
    "featherpad": Demonstration("featherpad", featherpad, files),
    "galculator": Demonstration("galculator", galculator, lambda hand, _: hand.find("the display").value),
    "thunar": Demonstration("thunar {}", thunar, files),
    "chromium": Demonstration("chromium {}/form.html", chromium, lambda hand, _: hand.look().window.title),
    "writer": Demonstration("libreoffice --writer", writer, files),
    "calc": Demonstration("libreoffice --calc", calc, files),
}


@contextmanager
def stage(demonstration: Demonstration, folder: Path, pause: float) -> Iterator[Hand]:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "Archive").mkdir(parents=True)
    for name, text in {"a.txt": "a", "b.txt": "b", "form.html": FORM}.items():
        (folder / name).write_text(text, encoding="utf-8")
    with closing(PrivateDesktop("1400x900")) as private, patch.dict(os.environ, private.environment, clear=True):
        with surehand.connect(logs=None, launch_arguments=ONLY_LOOPBACK) as desktop:
            follow(desktop, f"Open {demonstration.opening.format(folder)}")
        hand = Hand(pause)
        with closing(hand.desktop):
            yield hand


def replayed(demonstration: Demonstration, plan: Path, folder: Path, wanted: object) -> str:
    with stage(demonstration, folder, 0) as hand:
        ran = _surehand("run-plan", plan, "--yes", "--json", "--logs", plan.parent / "logs")
        got = settled(demonstration, hand, folder)
    return "the same" if ran.returncode == 0 and got == wanted else f"NOT the same: {got} {ran.stdout}"


def optimized(demonstration: Demonstration, plan: Path, folder: Path) -> Path:
    shorter = plan.with_name("shorter.yaml")
    with stage(demonstration, folder, 0):
        ran = _surehand("optimize", plan, "--output", shorter, "--yes", "--logs", plan.parent / "logs")
    print(ran.stdout + ran.stderr + shorter.read_text("utf-8"))
    return shorter


def settled(demonstration: Demonstration, hand: Hand, folder: Path) -> object:
    hand.do("sleep", 1.5)
    return demonstration.outcome(hand, folder)


def _surehand(*arguments: object) -> subprocess.CompletedProcess[str]:
    settings = {"SUREHAND_SECRET_PASSWORD": PASSWORD, "SUREHAND_LAUNCH_ARGUMENTS": json.dumps(ONLY_LOOPBACK)}
    command = [sys.executable, "-m", "surehand", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, encoding="utf-8", timeout=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(DEMONSTRATIONS))
    parser.add_argument("--pause", type=float, default=0.4, help="Seconds before each act.")
    parser.add_argument("--optimize", action="store_true", help="Replay what `surehand optimize` makes of it.")
    arguments = parser.parse_args()
    for name in arguments.names:
        demonstration = DEMONSTRATIONS[name]
        with tempfile.TemporaryDirectory() as temporary:
            folder, plan = Path(temporary, "work"), Path(temporary, "plan.yaml")
            with stage(demonstration, folder, arguments.pause) as hand:
                with hand.recorded(plan):
                    demonstration.work(hand, folder)
                wanted = settled(demonstration, hand, folder)
            print(f"\n{name}: {wanted}\n{hand.told}", flush=True)
            steps = load_plan(plan).steps
            unnamed, leaked = sum(s.action == "ask" for s in steps), PASSWORD in plan.read_text("utf-8") + hand.told
            print(f"{name}: {len(steps)} steps, {unnamed} unnamed, {'a' if leaked else 'no'} password in them")
            plan = optimized(demonstration, plan, folder) if arguments.optimize else plan
            print(f"{name}: replayed, {replayed(demonstration, plan, folder, wanted)}", flush=True)


if __name__ == "__main__":
    main()
