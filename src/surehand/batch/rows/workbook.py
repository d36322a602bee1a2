"""Rows from an Excel workbook, each cell as it is displayed."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from xml.etree.ElementTree import iterparse

from openpyxl import load_workbook
from openpyxl.utils.cell import range_boundaries

from surehand.batch.rows.display import Moment, shown_moment, shown_number
from surehand.batch.rows.source import Grid, Lines, Source, Unfit
from surehand.errors import UsageError

_UNCOMPUTED = "is a formula with no saved result. Open the workbook in a spreadsheet program, and save it"
_HIDDEN = "is in a hidden row, which may not be meant. Show the row, or delete it"


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except Exception as problem:  # openpyxl lets the errors of zipfile, XML and its own code through.
        raise UsageError(
            f"{source.path} cannot be read as an Excel workbook ({problem!s:.100}). Save it again as .xlsx or CSV."
        ) from problem


def grids(source: Source, stack: ExitStack) -> list[Grid]:
    stack.enter_context(warnings.catch_warnings(action="ignore", category=UserWarning))  # Of parts that it passes over.
    file = stack.enter_context(source.path.open("rb"))
    with _reading(source):
        book = stack.enter_context(closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)))
    if source.sheet is None:
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    elif not (sheets := [sheet for sheet in book.worksheets if sheet.title.casefold() == source.sheet.casefold()]):
        raise UsageError(f'{source.path} has no sheet "{source.sheet}". It has: {", ".join(book.sheetnames)}.')
    return [Grid(partial(_lines, source, s, False), partial(_lines, source, s, True), s.title) for s in sheets]


@dataclass
class _Layout:
    """What openpyxl does not tell when it streams a sheet."""

    hidden: set[int] = field(default_factory=set)
    uncomputed: set[str] = field(default_factory=set)
    merged: dict[tuple[int, int], int] = field(default_factory=dict)
    """By its first row and column, the last row of a merged cell."""


def _layout(sheet: Any) -> _Layout:
    layout, row, formulas = _Layout(), 0, False
    with sheet._get_source() as xml:
        for _, element in iterparse(xml):
            kind = element.tag.rpartition("}")[2]
            if kind == "f":
                formulas = True
            elif kind == "row":
                row = int(element.get("r", row + 1))
                if element.get("hidden") in ("1", "true"):
                    layout.hidden.add(row)
                for cell in element if formulas else ():
                    if cell.find("{*}f") is not None and not cell.findtext("{*}v") and cell.get("t") != "str":
                        layout.uncomputed.add(cell.get("r", ""))
                element.clear()
            elif kind == "mergeCell":
                left, top, _right, bottom = (edge or 0 for edge in range_boundaries(element.get("ref", "")))
                layout.merged[top, left] = bottom
    return layout


def _lines(source: Source, sheet: Any, thorough: bool) -> Lines:
    with _reading(source):
        layout = _layout(sheet) if thorough else _Layout()
        spanning: dict[int, tuple[int, str]] = {}
        sheet.reset_dimensions()  # Some programs write a size that is too small.
        for number, row in enumerate(sheet.iter_rows(), 1):
            cells = [_shown(cell, source, layout) for cell in row]
            for column, text in enumerate(cells, 1) if layout.merged else ():
                if last := layout.merged.get((number, column)):
                    spanning[column] = last, text
            for column, (last, text) in spanning.items() if any(cells) else ():
                if number <= last:
                    cells += [""] * (column - len(cells))
                    cells[column - 1] = text
            yield number, [Unfit(text, _HIDDEN) for text in cells] if number in layout.hidden else cells


def _shown(cell: Any, source: Source, layout: _Layout) -> str:
    value = cell.value
    if value is None:
        return Unfit("=", _UNCOMPUTED) if getattr(cell, "coordinate", None) in layout.uncomputed else ""
    if cell.data_type == "e":
        return Unfit(value, f"holds the error {value}")
    if isinstance(value, str | bool):
        return value.replace("_x000D_", "").strip() if isinstance(value, str) else str(value).upper()
    try:
        if isinstance(value, Moment):
            return shown_moment(value, cell.number_format, source.date_format)
        return shown_number(value, cell.number_format or "General", source.decimal_comma)
    except (ValueError, ArithmeticError) as problem:
        return Unfit(
            str(value), f"cannot be typed as it is displayed: {problem}. Give it another format, or save as CSV"
        )
