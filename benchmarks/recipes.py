"""Recipes: `python -m benchmarks.recipes [replay|matching] [--others] [TASK...]`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product
from typing import Any
from unittest.mock import patch

from Xlib import X
from Xlib.protocol.event import ClientMessage

from benchmarks import recipes_requests as requests
from benchmarks.stage import DEEDS, ONLY_LOOPBACK, THINGS
from benchmarks.suite import TASKS
from benchmarks.suite.runner import at_home
from benchmarks.suite.world import Task, World, new_world
from benchmarks.tables import milliseconds, table
from surehand import Result, Session, UsageError
from surehand.desktop import open_desktop
from surehand.desktop.linux.private import PrivateDesktop
from surehand.desktop.linux.x11 import connect_display
from surehand.events import Event, StepEnded
from surehand.files import load_plan, load_settings
from surehand.quoting import fill
from surehand.recipes import matching, store

TEN = (
    *("mousepad-note", "mousepad-replace", "featherpad-greeting", "thunar-folder", "thunar-rename"),
    *("page-order", "page-row", "page-wizard", "calc-new", "note-to-page"),
)
_OTHER = {
    "note": ("Don't send it; delete row 2", "Zoë's 50% {share}", "Save As"),
    "line": ("Agenda", "Ende gut, alles gut", "1. Budget & plans"),
    "text": ("Dear Bo", "Kind regards", "See page 4"),
    "title": ("Stand-up", "Q4: plans & risks", "Book"),
    "name": ("Dagny", "Nordic Paper", "Åsa"),
    "count": ("7", "120", "18"),
    "item": ("Folders", "Red Tape", "Écrous"),
    "month": ("July", "October", "April"),
}
_OTHER_FILES = ("q3.txt", "Plan_B-2.txt", "übersicht.txt")


@dataclass(frozen=True)
class Setting:
    screen: str = "1600x1000"
    box: tuple[int, int, int, int] | None = None
    """Where each window is put once it has opened."""
    gtk: str = "Adwaita"
    qt: str = "Fusion"
    chromium: tuple[str, ...] = ()


_DARK = ("--force-dark-mode", "--enable-features=WebContentsForceDark")
SETTINGS = (
    Setting("1280x800", (310, 90, 900, 640), "Adwaita:dark", "Windows", _DARK),
    Setting("1920x1200", (40, 260, 1500, 880), "HighContrast", "Windows", ("--force-high-contrast",)),
    Setting("1366x768", (520, 40, 760, 700), "HighContrastInverse", "Fusion", _DARK),
)


@contextmanager
def scripted(replies: Sequence[Mapping[str, Any]]) -> Iterator[None]:
    """In a model's place: each reply in turn, and then FINISH."""
    left = list(replies)

    def ask(
        _settings: Any, _role: str, kind: Any, _prompt: str, _images: Any, check: Any, _stop: Any, usage: Any
    ) -> Any:
        usage.requests += 1
        check(reply := kind(**{"observation": "", "thought": "", "status": "FINISH", **(left.pop(0) if left else {})}))
        return reply

    with patch("surehand.agents.work.ask", ask):
        yield


def _as_a_planner(task: Task, world: World) -> list[dict[str, Any]]:
    """The suite's plan with its values written out, as a model gives it."""
    given = [{"instruction": step} if isinstance(step, str) else step for step in task.plan]
    first, *steps = ({key: fill(str(text), world.inputs) for key, text in step.items()} for step in given)
    opened = first["instruction"].removeprefix("Open ")
    return [{"status": "CONTINUE", "open": opened, "subtask": "All of it", "ends_request": True}, {"steps": steps}]


def _run(task: Task, world: World, setting: Setting, planned: bool, **options: Any) -> tuple[Result, list[str], bool]:
    """Also gives the control that each step acted on, and whether the task's own checker passes."""
    flags = {"chromium": [*ONLY_LOOPBACK["chromium"], *setting.chromium]}
    model = {"model": "openai:scripted", "base_url": "http://127.0.0.1:9/v1", "vision": False} if planned else {}
    logs = os.environ.get("SUREHAND_LOGS") or world.home / "logs"
    settings = load_settings(None, {"logs": logs, "launch_arguments": flags, **model})
    acted = []

    def listen(event: Event) -> None:
        if isinstance(event, StepEnded) and event.control and event.acted:
            acted.append(f"{event.control.type} {event.control.name}")
        if isinstance(event, StepEnded) and event.step.action == "open" and setting.box and event.outcome == "done":
            _place(event.end.window.id, setting.box)

    with at_home(world), patch.dict(os.environ, GTK_THEME=setting.gtk, QT_STYLE_OVERRIDE=setting.qt):
        private = PrivateDesktop(setting.screen)
    with (
        closing(private),
        patch.dict(os.environ, private.environment),
        chdir(world.home),
        Session(settings, partial(open_desktop, settings, False), listener=listen) as session,
    ):
        try:
            result = session.run(task.request.format_map(world.inputs), yes=True, **options)
        except UsageError as problem:
            result = Result(False, saw={"reason": str(problem)})
        return result, acted, world.gets_done(task)


def _place(number: int, box: tuple[int, int, int, int]) -> None:
    """A browser starts maximised."""
    with closing(connect_display(os.environ)) as display:
        window, root = display.create_resource_object("window", number), display.screen().root
        state, *ways = (display.get_atom(f"_NET_WM_STATE{way}") for way in ("", "_MAXIMIZED_VERT", "_MAXIMIZED_HORZ"))
        root.send_event(
            ClientMessage(window=window, client_type=state, data=(32, [0, *ways, 2, 0])), X.SubstructureRedirectMask
        )
        window.configure(**dict(zip(("x", "y", "width", "height"), box, strict=True)))
        display.sync()
        deadline = time.monotonic() + 10
        while abs(window.get_geometry().height - box[3]) > 40 and time.monotonic() < deadline:
            time.sleep(0.05)


def _with_other_inputs(task: Task, turn: int) -> Task:
    inputs = {n: (_OTHER_FILES if value.endswith(".txt") else _OTHER[n])[turn] for n, value in task.inputs.items()}
    return replace(task, inputs=inputs)


def replays(names: Sequence[str], settings: Sequence[Setting]) -> None:
    row = table("Replay", "Learnt", "Inputs", "Succeeded", "Planner calls", "Wrong actions", "False finishes", "Notes")
    totals = [0] * 5
    for task in (TASKS[name] for name in names):
        with new_world() as world:
            world.set_up(task)
            with scripted(_as_a_planner(task, world)):
                first, learnt, _ = _run(task, world, Setting(), True)
            how, notes, old = "by itself", [first.recipe_note or ""], dict(world.inputs)
            if not first.saved_as:
                world.set_up(task)
                with scripted(_as_a_planner(task, world)):
                    first, learnt, _ = _run(task, world, Setting(), True, save=task.name)
                how = "with --save" if first.saved_as else f"no: {first.recipe_note or first.saw}"
        counts = [0] * 5
        for turn, setting in enumerate(settings):
            with new_world() as world:
                world.set_up(other := _with_other_inputs(task, turn))
                result, acted, passed = _run(other, world, setting, False)
            right = {*learnt, *(name.replace(old[key], world[key]) for name in learnt for key in old)}
            wrong = [name for name in acted if name not in right]
            succeeded = passed and result.finished and result.recipe == first.saved_as
            found = (1, succeeded, result.planner_calls, len(wrong), result.finished and not passed)
            counts = [count + more for count, more in zip(counts, found, strict=True)]
            notes += [*wrong, *([str((result.saw or {}).get("reason"))[:200]] if not succeeded else [])]
        inputs = ", ".join(store.named(first.saved_as).inputs) if first.saved_as else ""
        row(task.name, how, inputs, f"{counts[1]} of {counts[0]}", *counts[2:], " ".join(notes))
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
    row("All", "", "", f"{totals[1]} of {totals[0]}", *totals[2:], "")


def keep_examples() -> None:
    for name, (task, inputs) in requests.RECIPES.items():
        store.keep(name, load_plan({"task": task, "inputs": inputs, "steps": [f'Type "{{{key}}}"' for key in inputs]}))


def look_alikes() -> None:
    keep_examples()
    row = table("Requests", "Count", "Matched", "Which")
    alike = [*requests.LOOK_ALIKES, *requests.STILL_TAKEN]
    matched = [request for request in alike if matching.find(request)]
    row("Look-alikes", len(alike), len(matched), "; ".join(matched))
    missed = [text for text, name in requests.SAME.items() if getattr(matching.find(text), "name", None) != name]
    row("The same with other values", len(requests.SAME), len(requests.SAME) - len(missed), "; ".join(missed))


def look_ups() -> None:
    for number, (deed, thing, place) in enumerate(islice(product(DEEDS, THINGS, THINGS), 1000 - len(store.names()))):
        steps = ["Open mousepad", 'Type "{name}"', *(f"Click {deed} {n}" for n in range(8))]
        plan = {
            "task": f"{deed} the {thing} for {{name}} in the {place} list",
            "inputs": {"name": "Ana"},
            "steps": steps,
        }
        (store.folder() / f"many-{number}.yaml").write_text(json.dumps(plan), encoding="utf-8")
    columns = ("Median, ms", "Slowest, ms", "Median, processor ms", "Slowest, processor ms")
    row = table(f"A look-up among {len(store.names()):,} recipes", *columns)

    def timed(case: str, times: Sequence[Sequence[float]]) -> None:
        row(case, *(of(clock) for clock in zip(*times, strict=True) for of in (statistics.median, max)))

    timed("Once after they were copied in", [look_up("Anything")])
    timed("In a running process", [look_up(request) for request in (*requests.SAME, *requests.LOOK_ALIKES)])
    anew = [sys.executable, "-c", "import sys; from benchmarks.recipes import look_up; print(look_up(sys.argv[1]))"]
    timed(
        "The first in a new process", [json.loads(subprocess.check_output([*anew, t])) for t in [*requests.SAME][::3]]
    )


def look_up(request: str) -> list[float]:
    began = time.process_time()
    return [milliseconds(matching.find, request), (time.process_time() - began) * 1000]


def main(arguments: Sequence[str]) -> None:
    names = [name for name in TASKS if name in arguments or ("--others" in arguments and name not in TEN)] or TEN
    with tempfile.TemporaryDirectory() as data:
        for part in [part for part in ("replay", "matching") if part in arguments] or ("replay", "matching"):
            os.environ["XDG_DATA_HOME"] = f"{os.environ.get('RECIPES_DATA') or data}/{part}"
            if part == "replay":
                replays(names, SETTINGS[:1] if "--others" in arguments else SETTINGS)
            else:
                look_alikes()
                look_ups()


if __name__ == "__main__":
    main(sys.argv[1:])
