"""Prints the time of a look, a decision and a whole step, and the peak memory, each beside a peer where there is one.

sudo apt-get install python3-pyatspi xdotool
.venv/bin/surehand desktop -- .venv/bin/python benchmarks/run.py
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from decisions import decisions
from tables import heading, milliseconds, row

import surehand
from surehand.desktop.linux.keeper import MARK

ROUNDS = 15
THINGS = ("order", "invoice", "customer", "report", "note", "photo", "contact", "project", "task", "label")
DEEDS = ("Open", "Copy", "Print", "Rename", "Archive", "Preview", "Export", "Mark", "Sort", "Find")
ONLY_LOOPBACK = {"chromium": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]}


def follow(desktop: surehand.Session, *steps: object) -> None:
    result = desktop.run_plan(list(steps))
    if not result.finished:
        sys.exit(f"The benchmark's own step stopped: {result.saw}")


def page(folder: Path, copies: int) -> Path:
    names = [f"{deed} {thing}" + f" {n}" * bool(n) for n in range(copies) for deed in DEEDS for thing in THINGS]
    buttons = " ".join(f"""<button onclick="out.textContent = 'Clicks: ' + ++n">{name}</button>""" for name in names)
    path = folder / f"page{copies}.html"
    path.write_text(f"<!doctype html><title>Buttons</title><script>n = 0</script><p id=out>Clicks: 0</p>{buttons}")
    return path


def looks(desktop: surehand.Session, folder: Path) -> None:
    heading("A look (controls)", "Pruned pyatspi walk")
    command = ["/usr/bin/python3", Path(__file__).with_name("peer.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as peer:
        for name, step in {
            "Mousepad": "Open mousepad",
            "Its Save As dialog": "Choose File > Save As",
            "FeatherPad": "Open featherpad",
            "Writer": "Open LibreOffice Writer",
            "Calc": "Open LibreOffice Calc",
            "A page of 300 buttons": f"Open chromium {page(folder, 3)}",
        }.items():
            if name == "Calc":
                follow(desktop, "Close the window")  # The peer walks every window of the process.
            follow(desktop, step)
            look, ours, theirs = desktop.look(), [], []
            for _ in range(ROUNDS):
                ours.append(milliseconds(desktop.look))
                print(look.window.process, file=peer.stdin)
                theirs.append(float(peer.stdout.readline()) * 1000)
            row(f"{name} ({len(look.controls)})", median(ours), median(theirs))


def steps(desktop: surehand.Session) -> None:
    heading("A whole step, verified and logged", "Blind xdotool click and 100 ms")

    def compare(name: str, button: str, check: Callable[[int], dict[str, str]]) -> None:
        x, y = next(control.box.centre for control in desktop.look().controls if control.name == button)
        plan = [{"instruction": f"Click {button}", "check": check(count)} for count in range(1, 11)]
        ours = milliseconds(follow, desktop, *plan) / len(plan)
        blind = ["xdotool", "mousemove", str(x), str(y), "click", "--delay", "0", "1", "sleep", "0.1"]
        row(name, ours, median(milliseconds(subprocess.run, blind) for _ in plan))

    compare("A click on a page of 100 buttons", "Print note", lambda count: {"text": f"Clicks: {count}"})
    follow(desktop, "Open galculator")
    compare("A click in galculator", "7", lambda count: {"control": "the display", "value": "7" * count})


def main() -> None:
    if MARK not in os.environ:
        sys.exit(__doc__)
    with (
        tempfile.TemporaryDirectory() as folder,
        surehand.connect(logs=Path(folder, "logs"), launch_arguments=ONLY_LOOPBACK) as desktop,
    ):
        looks(desktop, Path(folder))
        follow(desktop, f"Open chromium {page(Path(folder), 1)}", 'Expect "Open order 1" is not shown')
        decisions()
        steps(desktop)
    print(f"\nPeak memory of this process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
