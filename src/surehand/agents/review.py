"""Lets a person accept the global plan, change it in their editor, or say what to change."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from surehand.actions.move import NeedsPerson
from surehand.errors import SurehandError
from surehand.files import edit_file
from surehand.person import Person

_HEADING = "# One subtask a line, in order. Save and close to go on; an empty plan ends the run.\n"


@dataclass(frozen=True)
class Review:
    plan: list[str]
    wish: str = ""
    """What the host agent is to change, in the person's words."""


def review(plan: Sequence[str], person: Person) -> Review:
    listed = "".join(f"\n  {number}. {subtask}" for number, subtask in enumerate(plan, 1))
    answer = person.answer(f"The plan:{listed}\nPress Enter to accept it, E to edit it, or say what to change")
    if answer is None:
        raise NeedsPerson("A person must accept the plan.")
    if answer.strip().lower() in ("e", "edit"):
        return Review(_edited(plan))
    return Review(list(plan), "" if answer.strip().lower() in ("y", "yes", "ok") else answer.strip())


def _edited(plan: Sequence[str]) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="surehand-") as folder:
        path = Path(folder, "plan.txt")
        path.write_text(_HEADING + "".join(" ".join(subtask.split()) + "\n" for subtask in plan), encoding="utf-8")
        edit_file(path)
        try:
            lines = path.read_text(encoding="utf-8-sig").splitlines()
        except (OSError, ValueError) as problem:
            raise SurehandError(f"The plan was not edited ({problem}). Save it as UTF-8.") from None
    bare = (re.sub(r"^\s*(?:\d+[.)]|[-*•])\s+", "", line).strip() for line in lines if not line.startswith("#"))
    return list(filter(None, bare))
