"""The columns of a table, and the branches of a tree."""

import re
from collections.abc import Sequence
from itertools import takewhile

from surehand.decider.places.geometry import LEFT, SLACK, beyond, in_view
from surehand.naming import ITEMS
from surehand.screen import Control, Look


def table_of(control: Control, look: Look) -> str:
    return next((c.id for c in look.around(control) if c.type in ("Table", "List", "Tree")), "")


def headers(look: Look) -> list[Control]:
    return [control for control in in_view(look.controls) if control.type == "HeaderItem"]


def column(head: Control, among: Sequence[Control], look: Look) -> list[Control]:
    """A header's box may be only that of its text, so that a cell need not lie right under it."""
    table = table_of(head, look)
    heads = [c for c in headers(look) if c.box.level_with(head.box) and table_of(c, look) == table]

    def header(cell: Control) -> Control | None:
        over = [c for c in heads if min(c.box.right, cell.box.right) - max(c.box.x, cell.box.x) > SLACK]
        if over or cell.type in ITEMS:
            return over[0] if over else None
        # Buttons side by side share one header.
        before = beyond(cell, [c for c in look.controls if c.row == cell.row and c.box.x < cell.box.x], LEFT)
        return header(before[0]) if before and before[0].type == cell.type else None

    below = (c for c in among if c.row and c.type != "HeaderItem" and c.box.y > head.box.centre[1])
    return [cell for cell in below if header(cell) is head and table_of(cell, look) == table]


def branch(row: Sequence[Control], rows: Sequence[Sequence[Control]]) -> list[Control]:
    """The items that are indented under a row."""
    top = row[0]
    later = [other[0] for other in rows if other[0].box.y > top.box.y and other[0].type == top.type in ITEMS]
    later = sorted((c for c in in_view(later) if c.box.x < top.box.right), key=lambda c: c.box.y)
    # Figures are aligned on the right.
    inside = list(takewhile(lambda c: c.box.x > top.box.x + SLACK and not re.match(r"\W*\d", c.name), later))
    return inside if inside and inside[0].box.y < top.box.bottom + top.box.height else []
