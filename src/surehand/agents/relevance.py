"""What bears on the work in hand: the user's how-to notes, and the controls worth showing."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from surehand.decider.embedding import Embedder
from surehand.errors import UsageError
from surehand.screen import Control
from surehand.settings import Settings

_MOST_NOTES, _LARGEST_NOTE = 500, 20_000
_NOTES_GIVEN = 3
_NEAR = 0.35
"""The similarity from which a note's title is about the same thing."""


@dataclass(frozen=True)
class Note:
    title: str
    text: str


def read_notes(folder: Path | None) -> list[Note]:
    if folder is None:
        return []
    if not (folder := folder.expanduser()).is_dir():
        raise UsageError(f"help_folder names {folder}, which is no folder. Check the path.")
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".md", ".txt") and path.is_file())
    if len(paths) > _MOST_NOTES:
        raise UsageError(f"{folder} holds more than {_MOST_NOTES} notes, which is the limit.")
    return [note for path in paths if (note := _note(path))]


def _note(path: Path) -> Note | None:
    try:
        if path.stat().st_size > _LARGEST_NOTE:
            raise UsageError(f"The note {path} is larger than {_LARGEST_NOTE:,} bytes. Split it.")
        data = path.read_bytes()
        lines = data.decode(json.detect_encoding(data)).strip().splitlines()
    except OSError as problem:
        raise UsageError(f"The note {path} cannot be read: {problem.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"The note {path} is not UTF-8 text. Save it again as UTF-8.") from None
    return Note(lines[0].strip("# "), "\n".join(lines)) if lines else None


def _words(text: str) -> set[str]:
    return {word[:6] for word in re.findall(r"\w{3,}|\d+|[^\x00-\u2fff]", text.casefold())}


def _shared(name: str, work: set[str]) -> float:
    own = _words(name)
    return len(own & work) / len(own) if own else 0


class Relevance:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._notes = settings, read_notes(settings.help_folder)

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder()

    def _meaning(self, name: str, work: Sequence[str]) -> float:
        return max(self._embedder.similarity(name, part) for part in work) if name else 0

    def notes(self, work: Sequence[str]) -> list[Note]:
        scored = sorted(((self._meaning(note.title, work), note) for note in self._notes), key=lambda pair: -pair[0])
        return [note for score, note in scored[:_NOTES_GIVEN] if score >= _NEAR]

    def controls(self, among: Sequence[Control], work: Sequence[str]) -> list[Control]:
        """The best by each of `control_filter`'s measures, and the one with the focus."""
        wanted = _words(" ".join(work))
        measures: dict[str, Callable[[Control], float]] = {
            "text": lambda control: _shared(control.name, wanted),
            "meaning": lambda control: self._meaning(control.name, work),
        }
        kept = {control.id for control in among if "focused" in control.states or not self._settings.control_filter}
        for kind in self._settings.control_filter:
            best = sorted(among, key=measures[kind], reverse=True)[: self._settings.control_filter_top]
            kept |= {control.id for control in best if measures[kind](control) > 0}
        return [control for control in among if control.id in kept]
