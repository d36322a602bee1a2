"""The time of a look: the first, one after a small change, and at ten times the controls."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import surehand
from benchmarks.stage import follow, open_page
from benchmarks.tables import beside, milliseconds

ROUNDS = 9
TINY = "button { width: 18px; height: 12px; padding: 0; overflow: hidden; font-size: 4px } body { font-size: 8px }"


def first_look() -> float:
    """On a new connection, which knows nothing of the window."""
    with surehand.connect(logs=None) as desktop:
        return milliseconds(desktop.look)


def xdotool(*arguments: object) -> None:
    subprocess.run(["xdotool", *map(str, arguments)], check=True)


def _look_after(change: Callable[[], None], desktop: surehand.Session) -> float:
    before = desktop.look().controls
    change()
    time.sleep(0.6)
    began, look = time.perf_counter(), desktop.look()
    took = time.perf_counter() - began
    assert look.controls != before, "The look missed the change."
    return took * 1000


def _walks(process: int, how: str) -> float:
    command = ["/usr/bin/python3", Path(__file__).with_name("peer.py"), str(process), how, str(ROUNDS)]
    return median(map(float, subprocess.check_output(command).split()))


def looks(desktop: surehand.Session, folder: Path) -> None:
    def click() -> None:
        x, y = next(control.box.centre for control in desktop.look().controls if control.name == "Print note")
        xdotool("mousemove", x, y, "click", 1)

    def key() -> None:
        xdotool("key", "7")

    rows = []
    for name in ("Mousepad", "FeatherPad", "LibreOffice Writer", "LibreOffice Calc", "A page"):
        open_page(desktop, folder, 3) if name == "A page" else follow(desktop, f"Open {name}")
        time.sleep(2)
        look = desktop.look()
        first = median(first_look() for _ in range(ROUNDS))
        later = median(_look_after(click if name == "A page" else key, desktop) for _ in range(ROUNDS))
        plain, pruned = (_walks(look.window.process, how) for how in ("plain", "pruned"))
        rows.append((f"{name} ({len(look.controls)})", (first, plain), (first, pruned), (later, plain)))
    headings = (("A first look", "Plain"), ("A first look", "Pruned"), ("A look after a small change", "Plain"))
    for index, (measure, peer) in enumerate(headings):
        row = beside(f"{measure} (controls)", f"{peer} pyatspi walk")
        for name, *times in rows:
            row(name, *times[index])


def many_controls(desktop: surehand.Session, folder: Path) -> None:
    times = {}
    for hundreds in (3, 30):
        open_page(desktop, folder, hundreds, TINY)
        time.sleep(2)
        times[len(desktop.look().visible)] = median(first_look() for _ in range(5))
        follow(desktop, "Close the window")
    (few, short), (many, long) = times.items()
    row = beside("Ten times the controls", f"{few} controls")
    row(f"A first look at {many:,} controls", long, short)


def command() -> None:
    def timed(*arguments: str) -> float:
        return milliseconds(lambda: subprocess.run([sys.executable, *arguments], capture_output=True, check=True))

    row = beside("From start to exit", "Importing pydantic, typer and rich")
    pairs = [(timed("-m", "surehand", "look"), timed("-c", "import pydantic, typer, rich")) for _ in range(ROUNDS)]
    row("`surehand look`, at galculator", *map(median, zip(*pairs, strict=True)))
