"""Tables that are too large to list: the cells in view, and the filled part of a sheet."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from surehand.desktop.linux.bus import NULL_PATH, Asker, Bus, Call, Ref, attribute, method
from surehand.errors import NotReady, SurehandError
from surehand.screen import Box

_MOST_ROWS, _MOST_COLUMNS = 100, 40
MOST_CELLS = 50_000


def _cells(bus: Asker, table: Ref, rows: range, columns: range) -> list[Ref]:
    found = bus.ask([method(table, "Table.GetAccessibleAt", "ii", row, column) for row in rows for column in columns])
    return [(ref[0], ref[1]) if ref else (table[0], NULL_PATH) for ref in found]


def in_view(bus: Asker, table: Ref, view: Box, hit: Callable[[Ref, int, int], Call]) -> list[Ref]:
    """The column headers and cells in view, found by hit-testing near the corners."""
    xs = (view.x + 3, view.x + 40, view.right - 20, view.right - 3)
    ys = (view.y + 3, view.y + 18, view.y + 33, view.y + 48, view.bottom - 20, view.bottom - 3)
    hits = [ref for ref in bus.ask([hit(table, x, y) for x in xs for y in ys]) if ref and ref[1] != NULL_PATH]
    indexes = [i for i in bus.ask([method(ref, "Accessible.GetIndexInParent") for ref in hits]) if i is not None]
    rows, columns = (
        [
            n
            for n in bus.ask([method(table, f"Table.Get{axis}AtIndex", "i", i) for i in indexes])
            if n is not None and n >= 0
        ]
        for axis in ("Row", "Column")
    )
    height, width = bus.ask([attribute(table, "Table.NRows"), attribute(table, "Table.NColumns")])
    if not (rows and columns and height and width):
        return [(ref[0], ref[1]) for ref in hits]
    down = range(min(rows), min(max(rows) + 1, min(rows) + _MOST_ROWS, height))
    if width > _MOST_COLUMNS:
        return _cells(bus, table, down, range(min(columns), min(max(columns) + 1, min(columns) + _MOST_COLUMNS)))
    headers = bus.ask([method(table, "Table.GetColumnHeader", "i", column) for column in range(width)])
    return [(ref[0], ref[1]) for ref in headers if ref] + _cells(bus, table, down, range(width))


def place_of(bus: Bus, table: Ref, cell: Ref) -> tuple[int, int]:
    """A cell's row and column."""
    index = bus.one(method(cell, "Accessible.GetIndexInParent")) or 0
    row, column = bus.ask([method(table, f"Table.Get{axis}AtIndex", "i", index) for axis in ("Row", "Column")])
    if row is None or column is None or _cell_at(bus, table, (row, column)) != cell:
        raise NotReady("The sheet changed while it was read.")
    return row, column


def _cell_at(bus: Bus, table: Ref, place: tuple[int, int]) -> Ref:
    return _cells(bus, table, range(place[0], place[0] + 1), range(place[1], place[1] + 1))[0]


def text_at(bus: Bus, table: Ref, place: tuple[int, int]) -> str:
    return bus.one(method(_cell_at(bus, table, place), "Text.GetText", "ii", 0, -1)) or ""


@contextmanager
def cursor_aside(bus: Bus, table: Ref, current: Ref) -> Iterator[None]:
    """For as long as a cell has the cursor, Calc gives the text that it had at first, whatever has become of it."""
    row, column = place_of(bus, table, current)
    bus.one(method(_cell_at(bus, table, (row, column - 1 if column else 1)), "Component.GrabFocus"))
    try:
        yield
    finally:
        bus.one(method(_cell_at(bus, table, (row, column)), "Component.GrabFocus"))


def sheet_rows(bus: Bus, table: Ref) -> list[list[str]]:
    """A sheet from its first cell, as far as twenty empty rows and five empty columns in a row."""
    texts: dict[tuple[int, int], str] = {}
    height = width = filled_height = filled_width = 0
    while (filled_height + 20, filled_width + 5) != (height, width):
        wanted_height, wanted_width = filled_height + 20, filled_width + 5
        if wanted_height * wanted_width > MOST_CELLS:
            raise SurehandError(f"The sheet has more than {MOST_CELLS:,} cells, which is too many to read.")
        for rows, columns in (
            (range(height), range(width, wanted_width)),
            (range(height, wanted_height), range(wanted_width)),
        ):
            replies = bus.ask([method(ref, "Text.GetText", "ii", 0, -1) for ref in _cells(bus, table, rows, columns)])
            places = [(row, column) for row in rows for column in columns]
            texts |= {place: text for place, text in zip(places, replies, strict=True) if text}
        height, width = wanted_height, wanted_width
        filled_height, filled_width = (max((place[axis] + 1 for place in texts), default=0) for axis in (0, 1))
    return [[texts.get((row, column), "") for column in range(filled_width)] for row in range(filled_height)]
