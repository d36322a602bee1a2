"""What a person sees of a batch: its rows, its progress bar, and its summary."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from surehand.batch.inputs import Columns
from surehand.batch.job import Outcome, Status
from surehand.batch.ledger import Ledger
from surehand.cli.terminal import console, plain
from surehand.secrets import MASK

_COLOURS: dict[Status, str] = {"finished": "green", "unconfirmed": "yellow", "waiting": "dim"}
_MOST_SHOWN = 20


def row_line(name: str, outcome: Outcome) -> Text:
    status = Text(outcome.status.replace("_", " a "), _COLOURS.get(outcome.status, "red"))
    return plain(f"{name}: ") + status + plain(f"  {outcome.reason}".rstrip(), "dim")


def list_rows(columns: Columns, rows: Iterable[list[str]], as_json: bool) -> int:
    for _ in rows:  # A bad line is refused before any is shown.
        pass
    for number, cells in enumerate(rows, 1):
        inputs = {name: MASK if at in columns.secret else cells[at] for name, at in columns.places.items()}
        if as_json:
            sys.stdout.write(('{"rows": [' if number == 1 else ", ") + json.dumps(inputs))
        else:
            print(plain(f"{number:>5}. {json.dumps(inputs, ensure_ascii=False)}"))
    sys.stdout.write("]}\n" * as_json)
    return 0


@contextmanager
def progress(task: str, ledger: Ledger) -> Iterator[tuple[int, Callable[[int, Outcome], None]]]:
    """Gives how many rows are due, and what to call when one has ended."""
    total, counts = ledger.counts().total(), ledger.counts(due_too=False)
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("{task.description}"))
    output = console(errors=True)
    output.print(plain(f"{total:,} rows, {total - counts.total():,} to run. To resume: --task {_quoted(task)}"))
    with Progress(*columns, console=output, speed_estimate_period=600, refresh_per_second=2) as bars:
        bar = bars.add_task(_counted(counts), total=total, completed=counts.total())

        def ended(number: int, outcome: Outcome) -> None:
            counts[outcome.status] += 1
            bars.update(bar, advance=1, description=_counted(counts))
            if outcome.status != "finished" or not output.is_terminal:
                output.print(row_line(f"Row {number}", outcome))

        yield total - counts.total(), ended


def _quoted(task: str) -> str:
    return f'"{task}"' if " " in task else task


def _counted(counts: Mapping[Status, int]) -> str:
    return ", ".join(f"{count:,} {status.replace('needs_', 'for a ')}" for status, count in counts.items() if count)


def show_summary(output: Console, told: Mapping[str, Any]) -> None:
    say, counts, again = output.print, told["counts"], f"--task {_quoted(told['task'])}"
    lead = ("Finished: ", "bold green") if told["finished"] else ("Not finished: ", "bold red")
    say(Text().append(*lead) + plain(f"{_counted(counts)}. {told.get('error', '')}".strip()))
    for row in told["doubtful"][:_MOST_SHOWN]:
        say(row_line(f"  Row {row['row']}", Outcome("doubtful", row["reason"])))
    if counts["doubtful"]:
        say(plain(f"Look up each doubtful row in the application. Then add {again}, with --done ROWS or --retry ROWS."))
    if kinds := ",".join(told.get("saw", {}).get("kinds", ())):
        say(plain(f"To agree, add --allow {kinds}, or --yes for everything; with Temporal, to each worker as well."))
    if counts["failed"] + counts["needs_person"] + counts["waiting"]:
        say(plain(f"To run the rows that were not sent, run it again with {again}."))
    say(plain(f"Results: {told['results']}"))
