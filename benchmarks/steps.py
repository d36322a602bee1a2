"""The time of a click that is looked at, decided, guarded, verified and logged."""

import json
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import surehand
from benchmarks.looks import xdotool
from benchmarks.phases import timing_phases
from benchmarks.stage import follow, open_page
from benchmarks.tables import beside, milliseconds, table

CLICKS = 20
Step = dict[str, object]


def _compare(row: Callable[..., None], desktop: surehand.Session, name: str, plan: list[Step]) -> dict[str, float]:
    """Gives the milliseconds of each phase of a click."""
    time.sleep(1)
    places = {control.name: control.box.centre for control in desktop.look().controls}
    buttons = [str(step["instruction"]).removeprefix("Click ") for step in plan]
    with timing_phases() as spent:
        began, result, ended = time.time(), desktop.run_plan(plan), time.time()
    assert result.finished and not result.skipped and not result.unconfirmed, result
    events = [json.loads(line) for line in (result.logs / "events.jsonl").read_bytes().splitlines()]
    last = [event["time"] for event in events if event["event"] == "step"][-1]
    clicks = (("mousemove", *places[button], "click", "--delay", 0, 1, "sleep", 0.1) for button in buttons)
    blind = median(milliseconds(xdotool, *click) for click in clicks)
    row(name, (last - began) * 1000 / len(plan), blind)
    row(
        "The same, until the run has listened for errors and written its log", (ended - began) * 1000 / len(plan), blind
    )
    phases = spent(last)
    phases["The rest"] = last - began - sum(phases.values())
    return {phase: seconds * 1000 / len(plan) for phase, seconds in phases.items()}


def _digits(count: int) -> list[Step]:
    """Five digits, then the display is cleared."""
    shown = (("1", "1"), ("5", "15"), ("9", "159"), ("3", "1593"), ("7", "15937"), ("C", "0"))
    steps = ({"instruction": f"Click {key}", "check": {"control": "the display", "value": text}} for key, text in shown)
    return list(islice(cycle(steps), count))


def clicks(desktop: surehand.Session, folder: Path) -> None:
    row = beside(f"One of {CLICKS} verified clicks, with logs on", "Blind xdotool click and 100 ms")
    open_page(desktop, folder, 1)
    buttons = enumerate(islice(cycle(("Print note", "Open order", "Sort task", "Mark label", "Copy photo")), CLICKS), 1)
    plan: list[Step] = [{"instruction": f"Click {name}", "check": {"text": f"Clicks: {n}"}} for n, name in buttons]
    page = _compare(row, desktop, "A page of 100 buttons", plan)
    follow(desktop, "Open galculator")
    calculator = _compare(row, desktop, "galculator", _digits(CLICKS))
    row = table("Where a click's time goes", "galculator, ms", "The page, ms")
    for phase in page:
        row(phase, calculator[phase], page[phase])


def long_plan(desktop: surehand.Session) -> None:
    def timed(count: int) -> float:
        follow(desktop, "Click C")
        return milliseconds(follow, desktop, *_digits(count))

    follow(desktop, "Open galculator")
    row = beside("Ten times the steps", "100 steps")
    row("A plan of 1,000 clicks in galculator", timed(1000), timed(100))
