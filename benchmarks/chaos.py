"""Fills in a form while another process moves it and shows pop-ups over it, beside a blind xdotool script.

sudo apt-get install xdotool
.venv/bin/surehand desktop -- .venv/bin/python benchmarks/chaos.py --steps 1000 --seed 1

The form and the pop-ups record the input that they get, and are the only judges. No step has an expected result.
It exits 1 if Surehand's input went astray, or if it said "finished" wrongly.
"""

import argparse
import json
import os
import random
import re
import resource
import string
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

from chaos_form import BOXES, BUTTONS, FIELDS, TITLE, page
from stage import ONLY_LOOPBACK

import surehand
from surehand.desktop.linux.keeper import MARK

STEPS_A_RUN = 5
FAULTS = ("Clicks on a pop-up", "Keys to a pop-up", "Clicks on a wrong control", "Keys to a wrong control")
FALSE_FINISH = 'False "finished"'
ROWS = ("Steps", "Pop-ups", "Window moves", *FAULTS, "Runs", 'Said "finished"', FALSE_FINISH, "Stops", "Seconds")
State = dict[str, Any]


class Step(NamedTuple):
    control: str
    text: str
    """For a field."""

    def sentence(self, state: State) -> str:
        if self.control in BOXES:
            return f"{'Uncheck' if state[self.control] else 'Check'} {self.control}"
        return f'Type "{self.text}" into {self.control}' if self.control in FIELDS else f"Click {self.control}"

    def effect(self, state: State) -> object:
        old = state[self.control]
        return self.text if self.control in FIELDS else not old if self.control in BOXES else old + 1


Follower = Callable[[list[Step], State], tuple[int, str]]
"""Takes the steps. Gives how many it began, and why it stopped if it did."""


def runs_of(steps: int, seed: int) -> Iterator[list[Step]]:
    """No control comes twice in one run, so the order of the input shows which step it belongs to."""
    chance = random.Random(seed)
    for start in range(0, steps, STEPS_A_RUN):
        controls = chance.sample(FIELDS + BOXES + BUTTONS, min(STEPS_A_RUN, steps - start))
        texts = ("".join(chance.choices(string.ascii_letters + string.digits, k=30)) for _ in controls)
        yield list(map(Step, controls, texts))


class World:
    """What the form and the pop-ups have recorded, and how that compares with the steps."""

    def __init__(self, file: Path) -> None:
        self.state: State = dict.fromkeys(FIELDS, "") | dict.fromkeys(BOXES, False) | dict.fromkeys(BUTTONS, 0)
        self.counts: Counter[str] = Counter()
        self._file, self._read = file, 0

    def _news(self, quiet_seconds: float) -> list[dict[str, Any]]:
        """The events up to a time with none from the form."""
        events: list[dict[str, Any]] = []
        while True:
            time.sleep(quiet_seconds)
            with self._file.open("rb") as file:
                file.seek(self._read)
                lines = [line for line in file if line.endswith(b"\n")]
            self._read += sum(map(len, lines))
            events += (new := [json.loads(line) for line in lines])
            self.state |= {event["at"]: event["is"] for event in new if "is" in event}
            if not any("at" in event for event in new):
                return events

    def judge(self, steps: list[Step], stop: str) -> list[str]:
        """The faults of one run, which began these steps."""
        wanted = self.state | {step.control: step.effect(self.state) for step in steps}
        events = self._news(0.15)
        if not stop and self.state != wanted:
            events += self._news(0.5)
        order, faults = [step.control for step in steps], []
        for event in events:
            if "disturbance" in event:
                self.counts["Window moves" if event["disturbance"] == "move" else "Pop-ups"] += 1
            elif "input" in event and event.get("at") in order:
                order = order[order.index(event["at"]) :]
            elif "input" in event:
                fault = FAULTS[2 * ("at" in event) + (event["input"] == "key")]
                self.counts[fault] += 1
                faults.append(f"{fault}: {event.get('popup') or event['at'] or 'the background'}")
        self.counts.update({"Steps": len(steps), "Runs": 1, "Stops" if stop else 'Said "finished"': 1})
        if not stop and self.state != wanted:
            self.counts[FALSE_FINISH] += 1
            faults += [f"{FALSE_FINISH}: {n} is {self.state[n]!r}" for n in wanted if self.state[n] != wanted[n]]
        return faults


def with_surehand(desktop: surehand.Session) -> Follower:
    def follow(steps: list[Step], state: State) -> tuple[int, str]:
        result = desktop.run_plan([step.sentence(state) for step in steps], window=TITLE)
        return (len(steps), "") if result.finished else (result.stopped_at["number"], result.saw["reason"])

    return follow


def with_xdotool(desktop: surehand.Session) -> Follower:
    """It aims from the window's corner as it is at that moment, which is the best that a blind script can do."""
    look = desktop.look(TITLE)
    window, centres = look.window, {c.name: c.box.centre for c in look.controls if c.type != "Text" and c.name}

    def follow(steps: list[Step], _: State) -> tuple[int, str]:
        for control, text in steps:
            x, y = centres[control]
            xdotool("mousemove", "--window", window.id, x - window.box.x, y - window.box.y, "click", 1)
            if control in FIELDS:
                xdotool("key", "ctrl+a", "type", text)
        return len(steps), ""

    return follow


def xdotool(*arguments: object) -> None:
    subprocess.run(["xdotool", *map(str, arguments)], check=True)


@contextmanager
def running(script: str, *arguments: object) -> Iterator[None]:
    with subprocess.Popen([sys.executable, Path(__file__).with_name(script), *map(str, arguments)]) as process:
        try:
            yield
            if process.poll() is not None:
                sys.exit(f"{script} ended early, so nothing can be said.")
        finally:
            process.kill()


def prepare(desktop: surehand.Session, instruction: str, **keys: object) -> None:
    if not (result := desktop.run_plan([{"instruction": instruction, "timeout": 60, **keys}])).finished:
        sys.exit(f"The benchmark's own step stopped: {result.saw}")


@contextmanager
def qt(desktop: surehand.Session, file: Path) -> Iterator[None]:
    with running("chaos_form.py", file):
        prepare(desktop, f'Switch to "{TITLE}"', check={"text": "Ready"})
        yield


@contextmanager
def chromium(desktop: surehand.Session, file: Path) -> Iterator[None]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if event := self.rfile.read(int(self.headers.get("Content-Length", 0))):
                with file.open("ab") as output:
                    output.write(event + b"\n")
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"" if event else page().encode())

        do_POST = do_GET

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        prepare(desktop, f"Open chromium http://127.0.0.1:{server.server_port}", check={"text": "Ready"})
        xdotool("windowsize", "--sync", desktop.look().window.id, 900, 600)
        yield
        prepare(desktop, f'Close "{TITLE}"')
        server.shutdown()


def megabytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() // 2**20


def measure(follow: Follower, world: World, options: argparse.Namespace, verbose: bool) -> None:
    """After a stop, a new run takes the steps that are left."""
    began, memory, stops = time.monotonic(), [], Counter[str]()
    for steps in runs_of(options.steps, options.seed):
        while steps:
            begun, stop = follow(steps, world.state)
            faults = Counter(world.judge(steps[:begun], stop))
            for fault, times in faults.items() if verbose else ():
                first, last = world.counts["Steps"] - begun + 1, world.counts["Steps"]
                print(f"Steps {first} to {last}: {fault} ({times}). {stop}", file=sys.stderr)
            stops.update([re.sub(r'"[^"]*"|\d+', "…", stop)] * bool(stop))
            steps = steps[begun:]
            memory += [megabytes()] * (10 * world.counts["Steps"] // options.steps - len(memory))
    world.counts["Seconds"] = round(time.monotonic() - began)
    if verbose:
        print(f"Resident memory at each tenth, MB: {', '.join(map(str, memory))}")
        print(*(f"{times} stops: {reason}\n" for reason, times in stops.most_common()), sep="", flush=True)


def main() -> int:
    applications = {"qt": qt, "chromium": chromium}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=1000, help="in each application")
    parser.add_argument("--seed", type=int, default=1, help="of the steps and the disturbances; their timing varies")
    parser.add_argument("--every", type=float, default=0.7, help="mean seconds between disturbances; 0 for none")
    parser.add_argument("--only", choices=applications)
    options = parser.parse_args()
    if MARK not in os.environ:
        sys.exit(__doc__)
    columns: dict[str, Counter[str]] = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        surehand.connect(logs=Path(folder, "logs"), launch_arguments=ONLY_LOOPBACK) as desktop,
    ):
        for name in [options.only] if options.only else applications:
            print(f"In {name}:", flush=True)
            for driver, follower in (("Surehand", with_surehand), ("xdotool", with_xdotool)):
                (file := Path(folder, f"{name}-{driver}.jsonl")).touch()
                with applications[name](desktop, file), ExitStack() as stack:
                    follow, world, window = follower(desktop), World(file), desktop.look(TITLE).window.id
                    if options.every:
                        stack.enter_context(running("chaos_popups.py", file, window, options.seed, options.every))
                    measure(follow, world, options, verbose=driver == "Surehand")
                columns[f"{driver}, {name}"] = world.counts
    print(f"| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for row in ROWS:
        print(f"| {row} | {' | '.join(str(counts[row]) for counts in columns.values())} |")
    ours = [counts for column, counts in columns.items() if column.startswith("Surehand")]
    return int(any(counts[fault] for counts in ours for fault in (*FAULTS, FALSE_FINISH)))


if __name__ == "__main__":
    sys.exit(main())
