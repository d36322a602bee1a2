"""A batch's task: its folder, its ledger brought up to date with the rows file, and its summary."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, get_args

from surehand.batch.inputs import Columns
from surehand.batch.job import RAN_THROUGH, Status
from surehand.batch.ledger import Ledger, open_ledger
from surehand.errors import UsageError
from surehand.plan import Plan
from surehand.settings import Settings
from surehand.trace.folder import check_task_name, task_folder

MOST_LISTED = 1_000


def row_numbers(flag: str, given: Sequence[str] | None) -> list[range]:
    ranges = []
    for part in (part.strip() for text in given or () for part in text.split(",")):
        found = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
        if not found or not (numbers := range(int(found[1]), int(found[2] or found[1]) + 1)):
            raise UsageError(f'{flag} takes row numbers, as in 7,12-15, and "{part}" is none.')
        ranges.append(numbers)
    return ranges


@dataclass(frozen=True)
class Resuming:
    """What a person says of a task that has run before."""

    done: Sequence[range] = ()
    again: Sequence[range] = ()
    new_plan: bool = False

    def __post_init__(self) -> None:
        for one, other in product(self.done, self.again):
            if both := range(max(one.start, other.start), min(one.stop, other.stop)):
                raise UsageError(f"Row {both[0]} is in both --done and --retry.")


@contextmanager
def open_task(settings: Settings, task: str | None) -> Iterator[tuple[Path, Ledger]]:
    logs = settings.logs
    assert logs
    if task is not None:
        check_task_name(task)
    try:
        folder = task_folder(logs.expanduser(), task).absolute()
    except OSError as problem:
        raise UsageError(f"No log can be written in {logs}: {problem.strerror}. Choose another with --logs.") from None
    with open_ledger(folder) as ledger:
        yield folder, ledger


def take_up(
    ledger: Ledger, plan: Plan, given: Mapping[str, str], secrets: Collection[str], columns: Columns, said: Resuming
) -> None:
    """Under another plan, a finished row would pass for done when it is not."""
    fixed = {
        name: value for name, value in (plan.inputs | dict(given)).items() if name not in {*secrets, *columns.places}
    }
    steps = [step.to_json() for step in plan.steps]
    digest = hashlib.sha256(json.dumps([steps, fixed], sort_keys=True).encode()).hexdigest()
    if ledger.fact("plan") not in (None, digest) and ledger.has_sent and not said.new_plan:
        raise UsageError(
            "The plan or a --set value has changed since this task sent its first rows. To go on with the remaining "
            "rows under the new plan, add --new-plan. To run every row again, give another --task."
        )
    ledger.adopt(said.done, said.again)
    ledger.note("plan", digest)


def summary(ledger: Ledger, folder: Path, results: Path, error: str) -> dict[str, Any]:
    """With the keys that every run's JSON has."""
    counts = dict.fromkeys(get_args(Status), 0)
    listed: dict[str, list[dict[str, Any]]] = {"unconfirmed": [], "doubtful": [], "needs_person": [], "failed": []}
    kinds, skipped = set[str](), list[dict[str, Any]]()
    for number, _, outcome in ledger.everything():
        kinds.update(outcome.kinds)
        counts[outcome.status] += 1
        skipped += [step | {"row": number} for step in outcome.skipped][: MOST_LISTED - len(skipped)]
        if outcome.status in listed and counts[outcome.status] <= MOST_LISTED:
            where = {"row": number, "reason": outcome.reason, "logs": outcome.logs}
            step = outcome.unconfirmed[-1] if outcome.status == "unconfirmed" else {"stopped_at": outcome.stopped_at}
            listed[outcome.status].append(step | where)
    finished = sum(counts[status] for status in RAN_THROUGH) == sum(counts.values())
    told = {"finished": finished, "rows": sum(counts.values()), "counts": counts, "values": {}, **listed}
    told |= {"skipped": skipped, "task": folder.name, "logs": str(folder), "results": str(results)}
    if finished:
        return told
    for_a_person = [*listed["doubtful"], *listed["needs_person"]]
    first = next(iter([*for_a_person, *listed["failed"]]), {})
    reason = f"Row {first['row']}: {first['reason']}" if first else error or "Some rows have not run."
    told |= {"stopped_at": first.get("stopped_at"), "saw": {"reason": reason, "kinds": sorted(kinds)}}
    return told | ({"needs_confirmation": reason} if for_a_person else {}) | ({"error": error} if error else {})
