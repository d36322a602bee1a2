"""A web page's date and time fields, which take their parts in an order of their own."""

import re
from collections.abc import Sequence

from surehand.screen import Control

_DAY = r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"
_TIME = r"(?P<hours>\d\d?):(?P<minutes>\d\d)(?::(?P<seconds>\d\d))?(?:\s*(?P<half>[ap]m))?"


def as_shown(text: str, parts: Sequence[Control]) -> str:
    """2027-03-14 or 14:30 in the order of the parts' English names. Any other text stays as it is."""
    found = re.fullmatch(rf"(?:{_DAY})?[T ]?(?:{_TIME})?", text, re.I)
    given = {name: value for name, value in found.groupdict().items() if value} if found else {}
    names = [part.name.partition(" ")[0].lower() for part in parts if part.type == "Spinner"]
    if "hours" in given and "am/pm" in names:
        hours = int(given["hours"])
        given["am/pm"] = given.pop("half", "PM" if hours >= 12 else "AM").upper()
        given["hours"] = f"{hours - 12 if 12 < hours < 24 else hours or 12:02}"
    return " ".join(given[name] for name in names) if names and set(names) == set(given) else text


def keys_for(text: str) -> list[tuple[str]]:
    """A part that is full passes the cursor on by itself, except the year, which may have six digits."""
    keys: list[tuple[str]] = []
    for piece in _pieces(text):
        keys += [(key,) for key in (piece.zfill(2) if piece.isdigit() else piece[:1] if len(piece) == 2 else piece)]
        keys += [("Right",)] if len(piece) == 4 or (piece.isalpha() and len(piece) > 2) else []
    return keys


def same_date(typed: str, shown: str) -> bool:
    one, other = ("".join(piece.zfill(2) for piece in _pieces(text.lower())) for text in (typed, shown))
    return one == other


def _pieces(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d]+", text)
