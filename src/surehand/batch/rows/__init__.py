"""The rows of a file as spreadsheets save it: finds the header, and the column for each input."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice

from surehand.batch.rows import text
from surehand.batch.rows.source import Grid, Source, Unfit
from surehand.errors import UsageError

__all__ = ["Rows", "Source", "bare_name", "open_rows"]

HEADER_WITHIN = 50
"""Lines that are not blank."""
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNIT = re.compile(r"[$€£¥%]|\(\D{1,12}\)|\[\D{1,12}\]")
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?|sum(?:me)?:?|gesamt(?:summe|ergebnis)?:?|totaal:?|totale:?", re.I)


def bare_name(heading: str) -> str:
    """The same for the heading "First Name" and for the input first_name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


@dataclass(frozen=True)
class _Header:
    grid: Grid
    line: int
    cells: list[str]
    found: list[str]
    """The names that it has a column for."""

    @property
    def merit(self) -> tuple[int, ...]:
        return len(self.found), sum(map(bool, self.cells)), -self.line, len(self.cells)


def _header(grid: Grid, names: Collection[str]) -> _Header | None:
    headers = []
    for line, cells in islice(((line, cells) for line, cells in grid.glance() if any(cells)), HEADER_WITHIN):
        bare = set(map(bare_name, cells))
        headers.append(_Header(grid, line, cells, [name for name in names if bare_name(name) in bare]))
    return max(headers, key=lambda header: header.merit, default=None)


class Rows:
    def __init__(self, source: Source, grids: Sequence[Grid], needed: Sequence[str], optional: Sequence[str]) -> None:
        headers = list(filter(None, (_header(grid, [*needed, *optional]) for grid in grids)))
        if not headers:
            raise UsageError(f"{source.path} is empty. It needs a header, and a line for each row.")
        self._header = best = max(headers, key=lambda header: header.merit)
        fitting = [header.grid.sheet for header in headers if header.found and set(needed) <= set(header.found)]
        if best.grid.sheet and len(fitting) > 1:
            raise UsageError(
                f"Several sheets of {source.path} fit: {', '.join(map(str, fitting))}. Give one as --sheet."
            )
        self.place = f'{source.path}, sheet "{best.grid.sheet}"' if best.grid.sheet else str(source.path)
        self.headings = best.cells[: max(at for at, cell in enumerate(best.cells) if cell) + 1]
        self.columns = {name: self._column(name) for name in best.found}
        """For each input that has a column, its place in a row."""
        self._check_columns(needed, optional)

    def has(self, name: str) -> bool:
        return bare_name(name) in map(bare_name, self.headings)

    def _column(self, name: str) -> int:
        places = [at for at, heading in enumerate(self.headings) if bare_name(heading) == bare_name(name)]
        if len(places) > 1:
            raise UsageError(f'{self.place} has {len(places)} columns called "{name}". Rename all but one.')
        return places[0]

    def _check_columns(self, needed: Sequence[str], optional: Sequence[str]) -> None:
        spare = {
            bare_name(text): text for at, text in enumerate(self.headings) if text and at not in self.columns.values()
        }
        listed = ", ".join(f'"{heading:.40}"' for heading in self.headings[:30] if heading)
        if missing := [name for name in needed if name not in self.columns]:
            names = " and no column ".join(f'"{name}"' for name in missing)
            raise UsageError(
                f"{self.place} has no column {names}, which the plan uses. Its columns are {listed}. Add or rename "
                f"one, or give every row the same value with --set {missing[0]}=VALUE."
            )
        if not self.columns:
            raise UsageError(
                f"The plan uses no column of {self.place}. Write a heading in braces, as {{name}}: {listed}."
            )
        for name in optional:
            if name not in self.columns and (close := get_close_matches(bare_name(name), spare, 1, 0.85)):
                raise UsageError(
                    f'{self.place} has no column "{name}", but one called "{spare[close[0]]}". Rename it if that is '
                    f"meant, and otherwise give the value with --set {name}=VALUE."
                )

    def __iter__(self) -> Iterator[list[str]]:
        """Each row, with a cell for each heading."""
        width, header, last = len(self.headings), self._header, 0
        for line, cells in header.grid.lines():
            if line <= header.line or not any(cells) or (width > 1 and cells == header.cells):
                continue
            where = f"{self.place}, {'row' if header.grid.sheet else 'line'} {line}"
            if any(cells[len(header.cells) :]) and not header.grid.sheet:
                raise UsageError(f"{where} has more cells than the header. Put quotes around a cell that holds , or ;")
            undivided = len(cells) == 1 and not header.grid.sheet
            set_off = line > last + 1 and not any(cells[1:]) and len(cells[0].split()) > 2
            if len(self.columns) > 1 and (undivided or (last and set_off)):
                raise UsageError(f"{where} has only one cell, as a note has. Delete it, or give it its other cells.")
            cells = (cells + [""] * width)[:width]
            self._check_row(where, cells)
            last = line
            yield cells
        if not last:
            raise UsageError(f"{self.place} has a header, and no rows under it.")

    def _check_row(self, where: str, cells: list[str]) -> None:
        for at in self.columns.values():
            if isinstance(cell := cells[at], Unfit):
                raise UsageError(f'{where}: "{self.headings[at]}" {cell.why}.')
        filled = [cell for cell in cells if cell]
        if not any(cells[at] for at in self.columns.values()):
            raise UsageError(f"{where} is empty in every column that the plan uses. Fill it in, or delete it.")
        if all(map(_UNIT.fullmatch, filled)):
            raise UsageError(f'{where} looks like a row of units ("{filled[0]}"), and not like one to run. Delete it.')
        has_gaps = len(filled) < len(cells) or len(cells) == 2
        if has_gaps and _TOTAL.fullmatch(filled[0]) and not re.search(r"[^\W\d_]{4}", " ".join(filled[1:])):
            raise UsageError(f'{where} looks like a total ("{filled[0]}"), and not like a row to run. Delete it.')


@contextmanager
def open_rows(source: Source, needed: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Rows]:
    """Every `needed` name has a column."""
    path = source.path
    with ExitStack() as stack:
        try:
            if path.exists() and not path.is_file():
                raise UsageError(f"{path} is no file. Rows come from a CSV, Excel or JSON Lines file.")
            with path.open("rb") as file:
                start = file.read(4)
        except OSError as problem:
            raise UsageError(f"{path} cannot be read: {problem.strerror}. Check the path.") from None
        if start == _OLD_OFFICE or path.suffix.lower() in (".ods", ".xlsb", ".numbers"):
            raise UsageError(f"{path} is of a kind that is not read, or has a password. Save it as .xlsx or CSV.")
        if start == _ZIP:
            from surehand.batch.rows import workbook

            grids = workbook.grids(source, stack)
        else:
            grids = text.grids(source)
        yield Rows(source, grids, needed, optional)
