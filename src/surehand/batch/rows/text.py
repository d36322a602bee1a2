"""Rows from CSV and from JSON Lines."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from surehand.batch.rows.source import Grid, Lines, Source, Unfit
from surehand.errors import UsageError

LONGEST_LINE = 1_000_000
_UNDIVIDED = "\x1f"
"""A spreadsheet that divides by semicolons saves a single column of 1,50 with no quotes."""
_DELIMITERS = (_UNDIVIDED, ",", ";", "\t", "|")


def _text_lines(source: Source) -> Iterator[str]:
    path = source.path
    with path.open("rb") as start:
        encoding = source.encoding or json.detect_encoding(start.read(4))
    try:
        file = path.open(encoding=encoding, errors="replace", newline="")
    except LookupError:
        raise UsageError(f'--encoding takes a name such as cp1252, and "{encoding}" is none.') from None
    with file:
        for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise UsageError(f"{path}, line {number} passes the limit of {LONGEST_LINE:,} characters.")
            if "\ufffd" in line:
                raise UsageError(
                    f"{path}, line {number}: this is not {source.encoding or 'UTF-8'} text. Save it again as "
                    '"CSV UTF-8", or name its encoding, as in --encoding cp1252.'
                )
            yield line.lstrip("\ufeff")


def grids(source: Source) -> list[Grid]:
    first = next((line.strip() for line in _text_lines(source) if line.strip()), "")
    if re.match(r'\[\s*(?:$|[{\]"])', first):
        raise UsageError(f"{source.path} holds a JSON list. Rows take JSON Lines: one object a line, with no [ ].")
    if first.startswith("{") or source.path.suffix.lower() in (".jsonl", ".ndjson"):
        keys = list({key: None for _, fields in _objects(source) for key in fields})
        return [Grid(partial(_of_objects, source, keys), partial(_of_objects, source, keys))]
    return [Grid(partial(_glance, source, mark), partial(_divided, source, mark)) for mark in _DELIMITERS]


def _glance(source: Source, delimiter: str) -> Lines:
    with suppress(csv.Error):
        yield from _cells(csv.reader(_text_lines(source), delimiter=delimiter, skipinitialspace=True))


def _cells(reader: Any) -> Lines:
    ended = 0
    for cells in reader:
        yield ended + 1, [cell.strip() for cell in cells]
        ended = reader.line_num


def _divided(source: Source, delimiter: str) -> Lines:
    number = 0
    try:
        for number, cells in _cells(
            csv.reader(_text_lines(source), delimiter=delimiter, skipinitialspace=True, strict=True)
        ):
            yield number, cells
    except csv.Error as problem:
        cause = (
            "a cell is too long, or its closing quote is missing"
            if "limit" in str(problem)
            else 'a cell that begins with " must end with one, and any " inside it is doubled'
        )
        raise UsageError(f"{source.path}, line {number + 1}: {cause}.") from None


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {key.strip().casefold(): value for key, value in pairs}
    if len(fields) < len(pairs):
        raise ValueError("a key is given twice")
    return fields


def _objects(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(_text_lines(source), 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line, parse_int=str, parse_float=str, object_pairs_hook=_once)
            if not isinstance(fields, dict):
                raise ValueError("it is no object")
        except (ValueError, RecursionError) as problem:
            cause = getattr(problem, "msg", problem)
            raise UsageError(f"{source.path}, line {number}: each line must be one JSON object ({cause}).") from None
        yield number, fields


def _of_objects(source: Source, keys: list[str]) -> Lines:
    yield 0, keys
    absent = Unfit("", 'is missing. Give it as "" or null if it is empty')
    for number, fields in _objects(source):
        yield number, [_cell(fields[key]) if key in fields else absent for key in keys]


def _cell(value: object) -> str:
    if isinstance(value, list | dict | float):  # Only NaN and Infinity come as floats.
        return Unfit(json.dumps(value, ensure_ascii=False), "is neither a text nor a number")
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
