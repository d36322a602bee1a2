"""UFO's YAML, with the place of each key."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from surehand.documents import TextLoader, read_file
from surehand.errors import UsageError

Wanted = TypeVar("Wanted")


@dataclass(frozen=True, repr=False)
class Entry:
    key: str
    value: Any
    """A text, a list, None, or further entries by their keys in upper case."""
    file: str
    line: int

    def refused(self, cause: str) -> UsageError:
        """It never quotes a value, since any might be a model's key."""
        named = f"{self.key} " if re.fullmatch(r"\w+", self.key) else ""
        return UsageError(f"{self.file}, line {self.line}: {named}{cause}.")

    def read(self, kind: type[Wanted]) -> Wanted:
        try:
            return TypeAdapter(kind).validate_python(self.value)
        except ValidationError as problem:
            cause = re.sub(r"^(?:Input|String) |^Value error, ", "", problem.errors()[0]["msg"])
            raise self.refused(cause if cause.startswith("should") else f"is not usable: {cause}") from None

    def section(self) -> dict[str, "Entry"]:
        if not isinstance(self.value, dict):
            raise self.refused("must hold keys and values, indented under it or in braces")
        return _given(self.value)

    def plain(self) -> Any:
        """The value, with no entries in it."""
        if isinstance(self.value, dict):
            return {entry.key: entry.plain() for entry in self.value.values()}
        return self.value


def _given(entries: dict[str, Entry]) -> dict[str, Entry]:
    for entry in entries.values():
        if not re.fullmatch(r"[\w.]+", entry.key):
            raise entry.refused("this is not of the form KEY: VALUE. Put a space after the colon")
    return {key: entry for key, entry in entries.items() if entry.value not in (None, "")}


def read_entries(path: Path) -> dict[str, Entry]:
    class Loader(TextLoader):
        def construct_scalar(self, node: Any) -> Any:
            text = super().construct_scalar(node)
            # To YAML, a word processor's quotes are part of the text.
            return text and re.sub(r"^[“”„‘’](.*)[“”‘’]$", r"\1", text.strip()).strip()

        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            """Of a key that is given twice the last counts, as it does in UFO."""
            entries: dict[str, Entry] = {}
            for key_node, value_node in node.value:
                key, value = str(self.construct_object(key_node)), self.construct_object(value_node)
                if key == "<<" and isinstance(value, dict):
                    entries = value | entries
                else:
                    entries[key.upper()] = Entry(key, value, str(path), key_node.start_mark.line + 1)
            return entries

    return Entry("It", read_file(path, Loader), str(path), 1).section()
