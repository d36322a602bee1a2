"""Names for unnamed fields, from the text that stands next to them."""

import html
import math
import re
from collections.abc import Collection
from dataclasses import replace

from surehand.screen import Control, Layer

FIELDS = ("Edit", "ComboBox", "Spinner", "Slider")
TOGGLES = ("CheckBox", "RadioButton")
_LISTS = ("List", "Tree", "Table")
_LONGEST_LABEL, _TALLEST_FIELD = 80, 250
_MARKUP = re.compile(
    r"<(?:!doctype|html|qt|p|br|nobr|b|i|u|em|strong|center|span|div|font|a|h\d|table|ul|img)(?:\s[^<>]*|/)?>", re.I
)
_MARKS = re.compile("[\ufffc\ue000-\uf8ff\u200b\u200e\u200f]")
_UNSEEN = re.compile(r"<style\b[^<>]*>[^<]*|</?(?:b|i|u|em|strong|span|font|a|code|tt|sub|sup)\b[^<>]*>", re.I)


def tidy(text: str | None) -> str:
    """Without the marks for embedded objects, icon fonts' characters, and padding."""
    return " ".join(_MARKS.sub(" ", text).split()) if text else ""


def without_markup(text: str) -> str:
    """Qt hands over the HTML of its tooltips."""
    return html.unescape(re.sub(r"<[^<>]*>", " ", _UNSEEN.sub("", text))) if _MARKUP.search(text) else text


def _reads_as_label(text: str) -> bool:
    """A sentence is a message, which must stay in sight. So must a figure such as "Total: $58.00"."""
    short = len(text) <= _LONGEST_LABEL and any(map(str.isalnum, text))
    return short and not re.search(r"\s.+\s.*\w[.!]$|^[^(]+: [^\w\s]{0,2}\d[^:]*$", text)


def _bare(name: str) -> str:
    return name.strip(" :*：")


def _distance(field: Control, text: Control) -> float | None:
    """How far a text is from where this field's label would stand; None if it stands elsewhere."""
    at, label = field.box, text.box
    if field.type not in FIELDS + TOGGLES and not (text.type == "Text" and text.name.endswith(":")):
        return None  # Any text may stand next to a list.
    if field.type == "Slider" and not any(map(str.isalpha, text.name)):
        return None  # It is a slider's value, or an end of its scale.
    main_area = at.height > _TALLEST_FIELD and not text.name.endswith(":")  # It has no label, whatever stands near.
    if main_area and field.layer is Layer.WINDOW:
        return None
    if text.type in (*TOGGLES, "Button"):  # "Save every:" is a check box, and tells what the field after it is for.
        return 1 if field.type in FIELDS and at.level_with(label) and -4 <= at.x - label.right <= 30 else None
    if at.y - 4 <= label.centre[1] <= at.y + min(at.height, 60) or (at.height <= 120 and at.level_with(label)):
        left, right = at.x - label.right, label.x - at.right
        if field.type in TOGGLES and -4 <= right <= 30:
            return right / 100
        if left < 0 and field.layer is not Layer.PAGE and label.x + 20 <= at.x and label.right < at.centre[0]:
            left = 0  # A label's box may be wider than its text, and reach under the field.
        doubtful = field.name and not text.name.endswith(":") and _bare(text.name) != _bare(field.name)
        if -4 <= left <= (240 if doubtful else 800 if field.layer is Layer.PAGE else 300):
            return 1 + left / 20
        inside = field.layer is Layer.PAGE and 0 <= label.x - at.x <= 60 and label.right <= at.right
        if inside and sum(map(str.isalpha, text.name)) > 2:  # A floating label, and not a unit.
            return 7
    above = at.y - label.bottom
    if -4 <= above <= 30 and abs(label.x - at.x) <= 30 and field.type not in TOGGLES:
        return None if main_area else 8 + above / 4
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
    shared = one.box.clip(other.box)  # The box of a text that wraps reaches over its neighbours on those lines.
    wraps = shared.width > 2 and 2 * shared.height > min(one.box.height, other.box.height)
    return plain and (wraps or (one.box.level_with(other.box) and -2 <= other.box.x - one.box.right <= 5))


def _lists_around(controls: list[Control]) -> dict[str, tuple[str, ...]]:
    """For each control, the ids of the lists and tables that it lies in."""
    around: dict[str, tuple[str, ...]] = {}
    lists = {control.id for control in controls if control.type in _LISTS}
    for control in controls:
        around[control.id] = around.get(control.parent, ()) + (control.parent,) * (control.parent in lists)
    return around


def _lies_over(text: Control, area: Control) -> bool:
    """Like a banner over an editor, and unlike the floating label of a small text area."""
    return text.layer == area.layer and area.box.height > _TALLEST_FIELD and area.box.holds(*text.box.centre)


def _gap(upper: Control, lower: Control) -> float:
    gap = lower.box.y - upper.box.bottom
    return gap if gap >= -4 and abs(upper.box.x - lower.box.x) <= 30 else math.inf


def _captions(controls: list[Control]) -> dict[str, str]:
    """By a text's id, that of the field over it, in a column where every label stands under its field."""
    found: dict[str, str] = {}
    marks = "".join("F" if c.type in FIELDS and not c.name else "T" if c.type == "Text" else "-" for c in controls)
    for run in re.finditer("(?:FT){2,}+(?!F)", marks):
        column = controls[run.start() : run.end()]
        under = max(map(_gap, column[::2], column[1::2]))
        over = min(map(_gap, column[1::2], column[2::2]))
        before = controls[run.start() - 1] if marks[: run.start()].endswith("T") else None
        labelled = before and (_gap(before, column[0]) <= over + 2 or before.box.level_with(column[0].box))
        if under <= 10 and under + 4 <= over and not labelled:
            found |= {text.id: field.id for field, text in zip(column[::2], column[1::2], strict=True)}
    return found


def name_from_neighbours(controls: list[Control], headings: Collection[str] = ()) -> list[Control]:
    """Give each field its nearest label, and leave out the texts that are now some field's name.

    A field that has a name, which may be only a placeholder, gets the label as its description, unless that is among
    `headings`.
    """
    fields = [c for c in controls if c.type in FIELDS + TOGGLES and not c.box.empty]
    fields += [c for c in controls if c.type in _LISTS and not (c.name or c.box.empty)]
    messages = {c.id for c in controls if c.type == "StatusBar" or ("alert" in c.states and c.layer < Layer.DIALOG)}
    phrases = _phrases(controls)
    lists = _lists_around(controls)
    areas = [c for c in fields if c.type == "Edit" and "multiline" in c.states and "offscreen" not in c.states]
    texts = [c for c in phrases if _reads_as_label(c.name) and c.parent not in messages]
    texts += [c for c in controls if c.type in (*TOGGLES, "Button") and c.name.endswith(":")]
    bands: dict[int, list[Control]] = {}
    for text in texts:
        bands.setdefault(text.box.y // 100, []).append(text)
    combos = {c.id for c in fields if c.type == "ComboBox"}
    captions = _captions(controls)

    def distance_of(field: Control, text: Control) -> float | None:
        if text.id in captions:
            return 0 if captions[text.id] == field.id else None
        return _distance(field, text)

    pairs = []
    for field in fields:
        near = [text for step in (-1, 0, 1) for text in bands.get(field.box.y // 100 + step, ())]
        for text in near if field.parent not in combos else ():
            if text.layer != field.layer or (distance := distance_of(field, text)) is None:
                continue
            own = _bare(text.name) == _bare(field.name)
            elsewhere = not set(lists[text.id]) <= set(lists[field.id]) or any(
                _lies_over(text, area) for area in areas if area is not field
            )
            if own or not (elsewhere or (field.name and text.id in headings)):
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
        if label and label not in phrases:  # Two controls of one name could not be told apart.
            control = control if control.name else replace(control, description=_bare(label.name))
        elif label and (not control.name or _bare(label.name) == _bare(control.name)):
            control = replace(control, name=_bare(label.name))
            if label.type == "Text":
                used.update(phrases[label])
        elif label and not control.description and control.type in FIELDS:
            control = replace(control, description=_bare(label.name))
        elif control.type in FIELDS:
            inherited = named[control.parent].name if control.parent in combos else ""
            tooltip = control.description if _reads_as_label(control.description) else ""
            control = replace(control, name=_bare(control.name) or inherited or tooltip)
        named[control.id] = control
    return [control for control in named.values() if control.id not in used]
