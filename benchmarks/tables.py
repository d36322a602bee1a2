"""Times, and the tables that they are printed in."""

import time
from collections.abc import Callable

ROWS: list[dict[str, object]] = []
"""All that was printed, for the JSON file."""


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - began) * 1000


def _shown(cell: object) -> str:
    return str(cell) if not isinstance(cell, float) else f"{cell:.3g}" if cell < 1000 else f"{cell:,.0f}"


def table(measure: str, *columns: str) -> Callable[..., None]:
    """Prints a heading, and gives the function that prints a row under it."""

    def row(case: str, *cells: object) -> None:
        ROWS.append({"measure": measure, "case": case, **dict(zip(columns, cells, strict=True))})
        print("|", " | ".join(map(_shown, (case, *cells))), "|", flush=True)

    print("\n|", " | ".join((measure, *columns)), "|\n|" + "---|" * (len(columns) + 1), flush=True)
    return row


def beside(measure: str, peer: str) -> Callable[[str, float, float], None]:
    row = table(measure, "Surehand, ms", f"{peer}, ms", "Ratio")
    return lambda case, ours, theirs: row(case, ours, theirs, ours / theirs)
