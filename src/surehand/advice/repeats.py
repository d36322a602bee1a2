"""Runs of steps that come again with other values, and so could be the rows of a batch."""

import re
from collections.abc import Iterator, Sequence

from surehand.advice.counting import counted
from surehand.advice.findings import Advice
from surehand.detours import Taken
from surehand.quoting import QUOTE, Masked, unquoted

_LONGEST_RUN = 50


def _shape(taken: Taken) -> tuple[object, ...]:
    step = taken.step
    if step.action == "open" or (taken.control and taken.control.row and step.action != "type"):
        return step.action, taken.control and taken.control.type
    # A quoted name is the same control in every row. A quoted row or a cell's number is what varies.
    target = Masked(step.target or "")
    words = re.sub(rf"(?<=row for ){QUOTE}", "", target.text)
    return step.action, re.sub(r"\d+", "0", target.meant(words)).casefold(), taken.keys


def batches(taken: Sequence[Taken]) -> Iterator[Advice]:
    shapes, start = list(map(_shape, taken)), 0
    while start < len(taken):
        runs = ((length, _times(shapes, start, length)) for length in range(1, _LONGEST_RUN + 1))
        length, times = max(runs, key=lambda run: run[0] * run[1] * (run[1] > 1))
        rounds = [taken[start + turn * length :][:length] for turn in range(times)]
        advice = _advice(rounds) if length > 1 and length * times >= 6 else None
        if advice:
            yield advice
        start += length * times if advice or length == 1 else 1


def _times(shapes: Sequence[object], start: int, length: int) -> int:
    end = start + length
    while end < len(shapes) and shapes[end] == shapes[end - length]:
        end += 1
    return (end - start) // length


def _advice(rounds: Sequence[Sequence[Taken]]) -> Advice | None:
    columns: dict[str, list[str]] = {}
    for alike in zip(*rounds, strict=True):
        first = alike[0]
        texts = [each.step.text or "" for each in alike]
        targets = [unquoted(each.step.target or "") for each in alike]
        cell = first.control is not None and first.control.type == "DataItem" and first.step.action == "type"
        names = ("cell" if cell else "file" if first.step.action == "open" else "item", _column(first, cell))
        for name, values in zip(names, (targets, texts), strict=True):
            values = values if first.step.action == "type" else list(map(unquoted, values))
            if len(set(values)) > 1 and values not in columns.values():
                taken_names = sum(re.fullmatch(rf"{name}(_\d+)?", other) is not None for other in columns)
                columns[f"{name}_{taken_names + 1}" if taken_names else name] = values
    if not columns:
        return None
    numbers = [each.step.number for one in rounds for each in one]
    text = (
        f"The same {counted(len(rounds[0]), 'step')} come {counted(len(rounds), 'time')}. Keep them once, with "
        f"{', '.join(f'{{{name}}}' for name in columns)} for what varies, put the values in a file with the "
        f"column{'s' * (len(columns) > 1)} {', '.join(columns)}, and run `surehand batch PLAN --rows FILE`"
    )
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return Advice("batch", numbers, text, applied=False, details={"columns": list(columns), "rows": rows})


def _column(taken: Taken, cell: bool) -> str:
    words = re.findall(r"\w+", re.sub(r"^the\s+", "", unquoted(taken.step.target or "").casefold()))
    return "value" if cell else "_".join(words[:3]) or "text"
