"""Prints the time of a decision, beside rapidfuzz's."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from rapidfuzz import process

from benchmarks.tables import beside, milliseconds
from surehand.decider import Question
from surehand.decider.embedded import EmbeddedDecider
from surehand.screen import Box, Control, Look

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "training"))
from pairs import Entry, written


def look_at(entries: Sequence[Entry]) -> Look:
    """Ten controls to a line."""
    boxes = (Box(120 * (index % 10), 30 * (index // 10), 110, 24) for index in range(len(entries)))
    fields = enumerate(zip(entries, boxes, strict=True))
    return Look(
        None, tuple(Control(str(n), e.type, e.labels[0], None, ("enabled",), box, str(n)) for n, (e, box) in fields)
    )


def wordings(entries: Sequence[Entry]) -> dict[str, list[str]]:
    return {
        "An exact name": [entry.labels[0] for entry in entries],
        "A place": [f"the control below {entry.labels[0]}" for entry in entries],
        "A paraphrase": [entry.wordings[0] for entry in entries],
    }


def decisions() -> None:
    row = beside("A decision on both questions", "rapidfuzz on the names alone")
    unused: Iterator[Entry] = iter({entry.labels[0]: entry for group in written() for entry in group}.values())
    decider = EmbeddedDecider()

    def timed(entries: Sequence[Entry], target: str) -> tuple[float, float]:
        look, before = look_at(entries), look_at(entries[1:])
        question = Question(look, "click", target, look.controls, "The Print dialog is open", before)
        names = [control.name for control in look.controls]
        return milliseconds(decider.decide, question), milliseconds(process.extractOne, target, names)

    seen = [next(unused) for _ in range(100)]
    for entry in seen:
        timed(seen, entry.wordings[-1])
    for name, targets in wordings(seen).items():
        row(
            f"{name}, 100 controls seen before",
            *map(median, zip(*(timed(seen, each) for each in targets), strict=True)),
        )
    for name in wordings(seen):
        screens = [[next(unused) for _ in range(300)] for _ in range(3)]
        row(f"{name}, 300 new ones", *map(median, zip(*(timed(s, wordings(s)[name][9]) for s in screens), strict=True)))
