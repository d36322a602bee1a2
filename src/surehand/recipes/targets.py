"""Words for a step's window and control that will find them again, whatever the window's size and place."""

import re
from collections.abc import Iterator, Sequence

from surehand.checks import same_name
from surehand.describing import describe
from surehand.naming import CONTAINERS, ITEMS, has_words, labelled, matches
from surehand.quoting import names_in, quote, unquoted
from surehand.recipes.lesson import Seen, Unfit, added, main_of
from surehand.screen import Control, Layer, Look

_LABEL = re.compile(r"(?:^|>)\s*\[\d+\]\s*(?:$|>)")
_POINT = re.compile(r"(?:at\s+)?\(?-?\d+\s*,\s*-?\d+\)?(?:\s+in the picture)?", re.I)
_AREAS = (*CONTAINERS, "Image", "Slider", "Custom")
"""In these it matters where the pointer is."""
_BY_NAME = ("click", "double_click", "right_click", "hover", "type", "check", "uncheck", "slide")


def is_point(words: str | None) -> bool:
    return bool(_POINT.fullmatch(words or ""))


def with_switches(seen: Sequence[Seen]) -> Iterator[Seen]:
    """The host agent goes to a window with no step."""
    here, opened = None, set()
    for each in seen:
        window = main_of(each.before)
        if window and window.id != here and each.step.action not in ("open", "switch"):
            # In a window of the person's, only the same title shows that it is the same document.
            name = window.application if window.id in opened else quote(window.title.strip("*• "))
            yield added(each.before, action="switch", target=name)
        yield each
        here = (window := main_of(each.after)) and window.id
        opened |= {here} if each.step.action == "open" else set()


def named(seen: Seen) -> Seen:
    """With no label and no point, and with the exact name for a control that was found by other words."""
    step, control = seen.step, seen.control
    if step.action == "drag" and (_LABEL.search(step.text or "") or is_point(step.text)):
        raise Unfit(f"“{step.instruction}” drops on a label or a point. Name the place instead.")
    if step.action in ("select", "also_select") and control and _LABEL.search(step.text or ""):
        seen = seen.having(text=_found(seen, describe(control, seen.before) if not step.target else None, control))
    words = step.target or ""
    if _LABEL.search(words):
        return seen.having(target=_found(seen, _for_label(seen)))
    if is_point(words) and control:
        if control.type in _AREAS and not control.name:
            return seen
        return seen.having(target=_found(seen, None if control.type in _AREAS else describe(control, seen.before)))
    if control and control.name and not control.row and step.action in _BY_NAME and words and not names_in(words):
        guessed = ">" not in words and control not in matches(words, seen.before.controls, seen.before)
        if guessed and control.type not in ITEMS and (exact := describe(control, seen.before, _like(seen, control))):
            return seen.having(target=exact)
    return seen


def as_a_setting(seen: Seen) -> Seen:
    """A planner that clicks a box means it to be ticked, or not, however it is next time."""
    old = seen.control
    if seen.step.action not in ("click", "menu") or not old or "checkable" not in old.states:
        return seen
    was, now = "checked" in old.states, seen.after.again(old)
    if not (("checked" in now.states) != was if now else old.type == "MenuItem" and not was):
        return seen
    return seen.having(action="uncheck" if was else "check")


def _found(seen: Seen, words: str | None, option: Control | None = None) -> str:
    if not (words := words or (quote(option.name) if option and option.name and seen.step.target else None)):
        raise Unfit(f"No words tell what “{seen.step.instruction}” was aimed at from the rest of its window.")
    return words


def _like(seen: Seen, control: Control) -> Sequence[Control] | None:
    fields = [each for each in seen.before.controls if "editable" in each.states]
    return fields if seen.step.action == "type" and control in fields else None


def _for_label(seen: Seen) -> str | None:
    step, control, look = seen.step, seen.control, seen.before
    if not control or ">" in (step.target or ""):
        return None
    if step.action == "read":
        return for_reading(control, look)
    if step.action in ("select", "also_select") and control.type != "ComboBox":
        boxes = [c for c in seen.after.controls if c.type == "ComboBox" and same_name(c.text, control.name)]
        holders = boxes or [c for c in look.around(control) if c.type in ("List", "Table", "Tree")][:1]
        return describe(holders[0], seen.after if boxes else look) if len(holders) == 1 else None
    return describe(control, look, _like(seen, control))


def for_reading(control: Control, look: Look, request: str = "") -> str | None:
    """Words for what holds a value, which do not depend on that value."""
    if control.value is not None or control.type in (*CONTAINERS, "Edit"):
        return describe(control, look)
    index = look.controls.index(control) if control in look.controls else 0
    if control.row:
        heads = [c for c in look.controls if c.type == "HeaderItem" and c.name and c.box.y < control.box.y]
        above = [c for c in heads if c.box.x <= control.box.centre[0] < c.box.right]
        cells = [c.text for c in look.controls if c.row == control.row and c.text not in ("", control.text)]
        cells.sort(key=lambda cell: cell.casefold() not in request.casefold())
        if above and cells:
            return f"{quote(above[-1].name)} in the row for {quote(cells[0])}"
    labels = [re.split(r"\s*[:=]|\s+[-$€£]?\d", control.name)[0], look.controls[index - 1].name if index else ""]
    fitting = (quote(label.rstrip(": ")) for label in labels if label and label != control.name)
    return next((words for words in fitting if [held for held, _ in labelled(words, look)] == [control]), None)


def is_one_of_many(seen: Seen) -> bool:
    control, look = seen.control, seen.before
    if not control or control.type == "MenuItem" or control.layer is Layer.POPUP:
        return False
    twins = [c for c in look.controls if (c.type, c.name, c.layer) == (control.type, control.name, control.layer)]
    return len(twins) > 1 and bool(control.name) and (bool(control.row) or control.layer is Layer.PAGE)


def choices(seen: Seen) -> list[str]:
    """The names by which a step picks among data, and not among an application's commands."""
    step, control = seen.step, seen.control
    said = unquoted(step.target or "").casefold()
    row = [c.text for c in seen.before.controls if control and control.row and c.row == control.row and c.text]
    if not row and is_one_of_many(seen):  # Cards, and rows that the page does not declare.
        row = [c.name for c in seen.before.controls if c.type in ("Text", "Hyperlink") and len(c.name) > 2]
    names = [name for name in row if name.casefold() in said and has_words(said, name)]
    if control and control.type not in ITEMS:  # "Edit" in a row is a command all the same.
        names = [name for name in names if name != control.name]
    elif control and has_words(said, control.name):
        names.append(control.name)
    if step.action in ("select", "also_select", "slide") and not (control and control.type == "TabItem"):
        names.append(unquoted(step.text or ""))
    if step.action == "drag":
        names += [c.name for c in matches(step.text or "", seen.before.controls, seen.before) if c.type in ITEMS]
    return [name for name in dict.fromkeys(names) if name and not names_in(name)]
