"""Names for unnamed fields, from the text that stands next to them."""

import re
from dataclasses import replace

from surehand.screen import Control, Layer

FIELDS = ("Edit", "ComboBox", "Spinner", "Slider")
TOGGLES = ("CheckBox", "RadioButton")
_LONGEST_LABEL = 80


def tidy(text: str | None) -> str:
    """Without the marks for embedded objects, icon fonts' characters, and padding."""
    return " ".join(re.sub("[\ufffc\ue000-\uf8ff\u200b\u200e\u200f]", " ", text or "").split())


def _bare(name: str) -> str:
    return name.strip(" :*：")


def _distance(field: Control, text: Control) -> float | None:
    """How far a text is from where this field's label would stand; None if it stands elsewhere."""
    at, label = field.box, text.box
    if field.type not in FIELDS + TOGGLES and not (text.type == "Text" and text.name.endswith(":")):
        return None  # Any text may stand next to a list.
    if at.y - 4 <= label.centre[1] <= at.y + min(at.height, 60) or (at.height <= 120 and at.level_with(label)):
        left, right = at.x - label.right, label.x - at.right
        if field.type in TOGGLES and -4 <= right <= 30:
            return right / 100
        if left < 0 and field.layer is not Layer.PAGE and label.x + 20 <= at.x and label.right < at.centre[0]:
            left = 0  # A label's box may be wider than its text, and reach under the field.
        if -4 <= left <= (800 if field.layer is Layer.PAGE else 300):
            return 1 + left / 20
        inside = field.layer is Layer.PAGE and 0 <= label.x - at.x <= 60 and label.right <= at.right
        if inside and sum(map(str.isalpha, text.name)) > 2:  # A floating label, and not a unit.
            return 7
    above = at.y - label.bottom
    if -4 <= above <= 30 and abs(label.x - at.x) <= 30 and field.type not in TOGGLES:
        # A main editing area has no label, whatever stands above it.
        return None if at.height > 250 and not text.name.endswith(":") else 8 + above / 4
    return None


def _phrases(controls: list[Control]) -> dict[Control, list[str]]:
    """The texts, each with the ids of its pieces: a page breaks one up at every change of style."""
    phrases: list[tuple[Control, list[str]]] = []
    for before, piece in zip([None, *controls], controls, strict=False):
        if piece.type not in ("Text", "DataItem", "HeaderItem") or piece.value is not None:
            continue
        if before and _runs_on(before, piece):
            start, ids = phrases.pop()
            whole = replace(start, name=f"{start.name} {piece.name}", box=start.box.join(piece.box))
            phrases.append((whole, [*ids, piece.id]))
        else:
            phrases.append((piece, [piece.id]))
    return dict(phrases)


def _runs_on(one: Control, other: Control) -> bool:
    plain = all((c.type, c.value, c.layer, c.parent) == ("Text", None, Layer.PAGE, one.parent) for c in (one, other))
    return plain and one.box.level_with(other.box) and -2 <= other.box.x - one.box.right <= 5


def name_from_neighbours(controls: list[Control]) -> list[Control]:
    """Give each field its nearest label, and leave out the texts that are now some field's name.

    A field that has a name, which may be only a placeholder, gets the label as its description.
    """
    fields = [c for c in controls if c.type in FIELDS + TOGGLES and not c.box.empty]
    fields += [c for c in controls if c.type in ("List", "Tree", "Table") and not (c.name or c.box.empty)]
    messages = {c.id for c in controls if c.type == "StatusBar" or ("alert" in c.states and c.layer < Layer.DIALOG)}
    phrases = _phrases(controls)
    texts = [
        c
        for c in phrases
        if len(c.name) <= _LONGEST_LABEL and any(map(str.isalnum, c.name)) and c.parent not in messages
        if not re.search(r"\s.+\s.*\w[.!]$", c.name)  # A sentence is a message, which must stay in sight.
    ]
    bands: dict[int, list[Control]] = {}
    for text in texts:
        bands.setdefault(text.box.y // 100, []).append(text)
    combos = {c.id for c in fields if c.type == "ComboBox"}
    pairs = []
    for field in fields:
        near = [text for step in (-1, 0, 1) for text in bands.get(field.box.y // 100 + step, ())]
        for text in near if field.parent not in combos else ():
            if (distance := _distance(field, text)) is not None and text.layer == field.layer:
                own = _bare(text.name) == _bare(field.name)
                pairs.append((-1 if own else distance + 2 * bool(field.name), field.id, text))
    labels: dict[str, Control] = {}
    taken: set[str] = set()
    for _, field_id, text in sorted(pairs, key=lambda pair: pair[0]):
        if field_id not in labels and text.id not in taken:
            labels[field_id] = text
            taken.add(text.id)

    named: dict[str, Control] = {}
    used: set[str] = set()
    for control in controls:
        label = labels.get(control.id)
        if label and (not control.name or _bare(label.name) == _bare(control.name)):
            control = replace(control, name=_bare(label.name))
            if label.type == "Text":
                used.update(phrases[label])
        elif label and not control.description and control.type in FIELDS:
            control = replace(control, description=_bare(label.name))
        elif control.type in FIELDS:
            inherited = named[control.parent].name if control.parent in combos else ""
            control = replace(control, name=_bare(control.name) or inherited or control.description)
        named[control.id] = control
    return [control for control in named.values() if control.id not in used]
