"""Run from the repository's root: .venv/bin/python -m benchmarks.miniwob"""

import argparse
import json
from pathlib import Path

from benchmarks.miniwob.runner import FIRST_SEED, Outcome, measure
from surehand.errors import UsageError


def show(outcome: Outcome) -> None:
    verdict = "won" if outcome.won else "FALSELY FINISHED" if outcome.finished else "lost"
    line = f"{outcome.task:28} {outcome.seed:5} {outcome.seconds:5.1f} s {outcome.reward:5.2f} {verdict} {outcome.why}"
    print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.miniwob", description="MiniWoB++ through the desktop.")
    parser.add_argument("--model", metavar="PROVIDER:MODEL", help="plan with this model, in place of the templates")
    parser.add_argument("--tasks", nargs="+", default=(), metavar="TASK", help="only these")
    parser.add_argument("--seeds", type=int, default=10, metavar="N", help="episodes for each task (default 10)")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED, metavar="N", help=f"default {FIRST_SEED}")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures and every episode here")
    given = parser.parse_args()
    if given.seeds < 1:
        parser.error("--seeds must be 1 or more.")
    try:
        found = measure(given.tasks, range(given.first_seed, given.first_seed + given.seeds), given.model, show)
    except (ValueError, UsageError) as problem:
        parser.error(str(problem))
    if given.json:
        given.json.write_text(json.dumps(found, indent=1), encoding="utf-8")
    print(
        f"Won {found['won']} of {found['episodes']} episodes ({found['success']:.1%}) on {found['tasks']} tasks. "
        f"Falsely finished: {found['falsely_finished']}."
    )


main()
