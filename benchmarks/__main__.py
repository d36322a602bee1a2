"""Prints tables, with each peer measured in the same run. From the repository's root: python -m benchmarks"""

import argparse
import json
import os
import resource
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import surehand
from benchmarks import looks, steps
from benchmarks.stage import ONLY_LOOPBACK
from benchmarks.suite import TASKS, scores
from benchmarks.tables import ROWS, table
from surehand.desktop.linux.private import PrivateDesktop
from surehand.settings import Settings

PARTS = ("looks", "steps", "growth", "suite", "race", "miniwob")


@contextmanager
def _stage() -> Iterator[tuple[surehand.Session, Path]]:
    """A private desktop that the peers can reach too."""
    with (
        closing(PrivateDesktop(Settings().screen_size)) as private,
        patch.dict(os.environ, private.environment, clear=True),
        tempfile.TemporaryDirectory() as folder,
        surehand.connect(logs=Path(folder, "logs"), launch_arguments=ONLY_LOOPBACK) as desktop,
    ):
        yield desktop, Path(folder)


def _measure(part: str, asked: argparse.Namespace) -> None:
    tasks = [TASKS[name] for name in asked.tasks]
    if part == "looks":
        with _stage() as stage:
            looks.looks(*stage)
    elif part == "steps":
        from benchmarks.decisions import decisions

        with _stage() as stage:
            steps.clicks(*stage)
            looks.command()
        decisions()
    elif part == "growth":
        with _stage() as (desktop, folder):
            steps.long_plan(desktop)
            looks.many_controls(desktop, folder)
    elif part == "suite":
        scores.success(tasks, asked.runs, asked.model, asked.busy)
    elif part == "race":
        scores.race(tasks, asked.runs)
    else:
        from benchmarks.miniwob.runner import FIRST_SEED, measure

        found = measure((), range(FIRST_SEED, FIRST_SEED + asked.runs), asked.model)
        columns = {"Tasks": "tasks", "Episodes": "episodes", "Won": "won", "Falsely finished": "falsely_finished"}
        table("MiniWoB++", *columns)(asked.model or "Templates", *(found[key] for key in columns.values()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default the first three")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    parser.add_argument("--model", metavar="PROVIDER:MODEL", help="suite, miniwob: plan from the requests alone")
    parser.add_argument("--runs", type=int, default=10, metavar="N", help="of each task (default 10)")
    parser.add_argument(
        "--tasks", nargs="+", default=TASKS, choices=TASKS, metavar="TASK", help="suite, race: only these"
    )
    parser.add_argument("--busy", action="store_true", help="suite: keep every core busy")
    asked = parser.parse_args()
    if not {*asked.parts} <= {*PARTS} or asked.runs < 1:
        parser.error(f"The parts are {', '.join(PARTS)}, and --runs must be 1 or more.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled.
    try:
        for part in asked.parts or PARTS[:3]:
            _measure(part, asked)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        table("Memory", "Peak, MB")("This process", peak)
    except surehand.UsageError as problem:
        parser.error(str(problem))
    finally:
        if asked.json:
            asked.json.write_text(json.dumps({"format": 1, "rows": ROWS}, indent=2) + "\n", encoding="utf-8")


main()
