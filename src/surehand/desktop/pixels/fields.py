"""Which label names which field, and what that says of it."""

import re
from dataclasses import replace

from surehand.screen import Box, Control

_FAR = 300
_SECRET = re.compile(r"pass ?(?:word|code|phrase|wort)|kennwort|contraseña|mot de passe|密码|\bpin\b", re.I)


def discreet(field: Control) -> Control:
    """An empty password field looks like any other, and not every one hides its text."""
    if {"password", "multiline"} & set(field.states) or not _SECRET.search(field.name):
        return field
    return replace(field, value="•" * len(field.value or ""), states=(*field.states, "password"))


def with_names(controls: list[Control], fields: list[Control]) -> list[Control]:
    """The fields, named by the label beside or above them. A label that fits two names both, so a step stops."""
    around = [control for control in controls if not any(field.box.holds(*control.box.centre) for field in fields)]
    labels = [c for c in around if c.type == "Text" and not c.unsure and any(map(str.isalpha, c.name))]
    claims: dict[Control, list[Control]] = {}
    for field in fields:
        others = [control for control in (*around, *fields) if control is not field]
        left = max((c for c in others if _is_left(c.box, field.box)), key=lambda c: c.box.right, default=None)
        above = max((c for c in others if _is_above(c.box, field.box)), key=lambda c: c.box.bottom, default=None)
        claims[field] = [label for label in (left, above) if label in labels and label]
    certain = {found[0] for found in claims.values() if len(found) == 1}
    # A text that names the field beside it does not also name a list further right, nor a field that has a label.
    beside = {found[0] for field, found in claims.items() if found and _is_left(found[0].box, field.box)}

    def name(field: Control) -> str:
        found = claims[field]
        free = [label for label in found if label not in certain]
        if len(found) == 2 and found[1] not in beside and free == found[1:]:
            found = free
        return found[0].name.strip(" :*：") if found else ""

    return [replace(field, name=name(field)) for field in fields]


def _is_left(label: Box, field: Box) -> bool:
    return field.y <= label.centre[1] < field.bottom and -2 <= field.x - label.right <= _FAR


def _is_above(label: Box, field: Box) -> bool:
    aligned = abs(label.x - field.x) <= 20 or abs(label.centre[0] - field.centre[0]) <= 6
    return aligned and 0 <= field.y - label.bottom <= 30
