"""Controls by the shortcut that their label or tooltip gives: "the button for Ctrl+B" is "Bold (Ctrl+B)"."""

import re

from surehand.decider.protocol import Question
from surehand.naming import foremost
from surehand.screen import Control

_CHORD = r"(?:(?:ctrl|alt|shift)\+){1,3}\w{1,9}|f\d\d?"
_ASKED = re.compile(
    r"(?:the )?(?:(?:button|control|command|icon|item) (?:for|with|whose shortcut is) (?:the )?(?:shortcut )?)?"
    rf"({_CHORD})(?: (?:shortcut|button|command|item))?",
    re.I,
)


def _keys(chord: str) -> set[str]:
    return set(chord.lower().split("+"))


def by_shortcut(question: Question) -> list[Control]:
    asked = _ASKED.fullmatch(question.target or "")
    # On its own, F5 may be a cell.
    if not asked or ("+" not in asked[0] and "shortcut" not in asked[0]):
        return []

    def gives(control: Control) -> bool:
        chords = re.findall(rf"\(({_CHORD})\)", f"{control.name[:200]} {control.description[:200]}", re.I)
        return _keys(asked[1]) in map(_keys, chords)

    return foremost(list(filter(gives, question.candidates)), question.look)
