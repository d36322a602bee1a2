"""What every kind of rows file is read as."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Source:
    """A rows file, with what it cannot say of itself."""

    path: Path
    sheet: str | None = None
    encoding: str | None = None
    decimal_comma: bool = False
    date_format: str = "yyyy-mm-dd"


class Unfit(str):
    """A cell that must not be typed. It does no harm in a column that the plan leaves alone."""

    why: str

    def __new__(cls, text: str, why: str) -> Self:
        cell = super().__new__(cls, text)
        cell.why = why
        return cell


Lines = Iterator[tuple[int, list[str]]]
"""Each line's number, and its cells."""


@dataclass(frozen=True)
class Grid:
    """A sheet, or one way to split a text file."""

    glance: Callable[[], Lines]
    """Enough to find the header by."""
    lines: Callable[[], Lines]
    sheet: str | None = None
