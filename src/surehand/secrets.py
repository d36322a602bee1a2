"""Keeps secret values out of all that a run tells."""

import dataclasses
import json
import re
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus

from pydantic import BaseModel, SecretStr
from rapidfuzz import fuzz

from surehand.screen import UNSURE, Control, Picture, skeleton

T = TypeVar("T")
MASK = "•••"
_SHORT = 4
"""Up to this length a secret is looked for only as a whole word, as is one that may be an ordinary word."""
_PART = 12
"""So much of a longer one gives it away, as where a text was cut short."""
_OUR_WORDS = {
    *("event", "outcome", "action", "agent", "status", "type", "state", "states", "label", "id", "parent", "row"),
    *("form", "kinds", "agreed", "pictures", "logs", "Agent", "Status", "Function", "ControlLabel"),
    *("CleanScreenshot", "AnnotatedScreenshot", "ConcatScreenshot", "SelectedControlScreenshot"),
}
"""These keys hold no text from a user or a screen, and their readers rely on them."""
_USERS_KEYS = ("values", "arguments")


def _spellings(value: str) -> list[str]:
    """As a screen, an address, a step or a prompt may show it."""
    plain = value.encode(errors="replace")
    escaped = json.dumps(value, ensure_ascii=False)[1:-1].replace("</", "<\\/")
    forms = {value, " ".join(value.split()), value.replace('"', '""'), escaped, repr(value)[1:-1]}
    forms |= {quote(plain), quote(plain, safe=""), quote_plus(plain), value.replace("'", "'\"'\"'")}
    forms |= {line.strip() for line in re.split("[\n\t]", value) if len(line.strip()) > _PART}
    patterns = [re.escape(form) for form in sorted(forms, key=len, reverse=True) if form]
    if len(value) <= _SHORT or (value.isalpha() and value.isascii() and len(value) <= _PART):
        return [rf"(?<![0-9A-Za-z{{]){pattern}(?![0-9A-Za-z])" for pattern in patterns]
    if re.fullmatch(r"[\d -]{8,}", value):
        patterns.append("[ -]?".join(re.findall(r"\d", value)))
    if len(value) > _PART:
        patterns.append(re.escape(value[:_PART]) + r"""[^\s"']*""")
    return [f"(?i:{pattern})" for pattern in patterns]


def _resembles(text: str, secret: str) -> bool:
    shown, wanted = skeleton(text), skeleton(secret)
    if len(wanted) <= _SHORT:
        return wanted in map(skeleton, text.split())
    # The label "Password" is no misreading of password1.
    plain = re.fullmatch(r"[^\W\d_]+(?: [^\W\d_]+)*\W?", text) and len(shown) < len(wanted)
    long_enough = len(shown) >= min(0.8 * len(wanted), _PART)
    return not plain and long_enough and fuzz.partial_ratio(shown, wanted) >= 80


class Secrets:
    """Those of one connection. It is false while there are none."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        """The input that holds each value."""
        self.fields: set[str] = set()
        """The ids of plain fields that one was typed into. They may hold a part of it, or another form."""
        self.windows: set[int] = set()
        """Where one was typed with no field to tell of it."""
        self._known: tuple[re.Pattern[str], list[str]] | None = None

    def __len__(self) -> int:
        return len(self.names)

    def add(self, value: str, name: str | None = None) -> str | None:
        """Gives the name that it goes by."""
        if not value.strip():
            return None
        self.names.setdefault(value, name or f"secret{len(self.names) + 1}")
        values = sorted(self.names, key=len, reverse=True)
        names = "|".join(map(re.escape, self.names.values()))
        groups = "|".join(f"({'|'.join(_spellings(each))})" for each in values)
        self._known = re.compile(rf"\{{(?:{names})\}}|{groups}"), [self.names[each] for each in values]
        return self.names[value]

    def opened(self, inputs: Mapping[str, object]) -> dict[str, str]:
        """The inputs as plain text, with those that are secret taken note of."""
        secret = {name: value.get_secret_value() for name, value in inputs.items() if isinstance(value, SecretStr)}
        for name, value in secret.items():
            self.add(value, name)
        return {name: str(value) for name, value in inputs.items()} | secret

    def text(self, text: str, named: bool = False) -> str:
        """With each secret masked, or `named` as the input that a planner can use in its place."""
        if not self._known:
            return text
        pattern, names = self._known

        def mask(found: re.Match[str]) -> str:
            return found[0] if not found.lastindex else f"{{{names[found.lastindex - 1]}}}" if named else MASK

        return pattern.sub(mask, text)

    def are_in(self, *texts: str | None) -> bool:
        return any(text and self.text(text) != text for text in texts)

    def show_in(self, control: Control) -> bool:
        return control.id in self.fields or control.unsure or self.are_in(control.name, control.value)

    def without_misreadings(self, control: Control) -> Control:
        """A secret that was read from pixels with a letter wrong would pass every mask, and give itself away."""

        def cleaned(text: str) -> str:
            rest = self.text(text)
            return UNSURE if any(_resembles(rest, value) for value in self.names) else text

        value = control.value and cleaned(control.value)
        return dataclasses.replace(control, name=cleaned(control.name), value=value)

    def hide(self, data: T, named: bool = False) -> T:
        """Events, looks, results and JSON, with every text in them masked."""
        hidden: T = self._hidden(data, named, ours=True) if self else data
        return hidden

    def _hidden(self, data: Any, named: bool, ours: bool) -> Any:
        def of(fields: Mapping[str, Any]) -> dict[str, Any]:
            return {
                key: value
                if ours and key in _OUR_WORDS
                else self._hidden(value, named, ours and key not in _USERS_KEYS)
                for key, value in fields.items()
            }

        if isinstance(data, str):
            return self.text(data, named)
        if isinstance(data, Control) and data.id in self.fields and data.value and not self.are_in(data.value):
            data = dataclasses.replace(data, value=MASK)
        if isinstance(data, BaseModel):
            return data.model_copy(update=of(dict(data)))
        if dataclasses.is_dataclass(data) and not isinstance(data, type | Picture):
            return dataclasses.replace(data, **of({f.name: getattr(data, f.name) for f in dataclasses.fields(data)}))
        if isinstance(data, Mapping):
            return of(data)
        if type(data) in (list, tuple):
            return type(data)(self._hidden(item, named, ours) for item in data)
        return data
