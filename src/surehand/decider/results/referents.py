"""What "the card" or "its" stands for: the one row or field that the step has changed."""

import re

from surehand.decider.results.english import beyond, content, listed, read
from surehand.decider.results.kinds import RECORDS, is_a
from surehand.decider.results.layout import WORDED, Layout, lead
from surehand.decider.results.scene import Scene
from surehand.screen import Control

_VAGUE = re.compile(
    r"(?:[Tt]he|[Tt]hat|[Tt]his) (?P<which>new |newest |newly \w+ |added |renamed |edited |selected |deleted )?"
    r"(?P<noun>[a-z]+)(?=['’]s | (?:is|was|has|now|no|does|\w+s|\w+ed)\b)|[Ii]ts(?= )"
)
_CONTROLS = listed("field input box textbox checkbox toggle switch dropdown option setting slider")
_DOOMED = re.compile(r"(?i:delete|remove) [\"“']?((?:[A-Z]\w* ?)+|\S+\.\w+)[\"”']?\?")


def named(clause: str, scene: Scene) -> str | None:
    """The clause with that one's name for its subject."""
    found = _VAGUE.match(clause)
    if not found or not scene.stepped or " renamed " in clause[found.end() :]:
        return None
    noun, which = found["noun"] or "", found["which"] or ""
    if noun in _CONTROLS and not which:
        form = f"the {{}} {noun}"
        names = {c.name for c in scene.layout.controls if is_a(read(noun)[0], c, scene.layout) and _was_set(c, scene)}
    else:
        form, names = _touched_rows(noun, which, scene)
    if len(names) != 1 or not re.fullmatch(r"[^\x02\x03]+", name := names.pop()):
        return None
    return form.format(name.replace(" ", "\xa0")) + clause[found.end() :]


def _touched_rows(noun: str, which: str, scene: Scene) -> tuple[str, set[str]]:
    """Their names, and the form of a subject with such a name."""
    added, changed, removed = _differences(scene)
    if any(c.type == "HeaderItem" and c.name.lower() == noun for c in scene.layout.controls) and len(changed) == 1:
        return f"the {noun} of {{}}", set() if added or removed or which else changed
    counted = (re.match(r"1 (\w+)", control.name) for control in scene.layout.controls if scene.is_fresh(control))
    if beyond(content(noun), RECORDS | scene.layout.row_nouns | {one[1] for one in counted if one}):  # "1 book due"
        return "", set()
    if "renamed" in which:
        return "{}", added
    if "new" in which or "added" in which:
        return "{}", set() if removed else added
    return "{}" if noun else "{}'s", added | changed | removed


def _was_set(control: Control, scene: Scene) -> bool:
    old = scene.earlier.look.again(control)
    return old is not None and (old.value, "checked" in old.states) != (control.value, "checked" in control.states)


def _differences(scene: Scene) -> tuple[set[str], set[str], set[str]]:
    earlier = scene.earlier
    was, now = _rows(earlier.layout), _rows(scene.layout)
    if earlier.in_dialog:  # It has hidden the list, but may have named the row.
        typed = {control.value for control in earlier.dialog_controls if control.value}
        asked = {name for control in earlier.dialog_controls for name in _DOOMED.findall(control.name)}
        return {lead(row).name for row in scene.layout.main if typed & {c.name for c in row}}, set(), asked
    changed = {name for name in now.keys() & was.keys() if now[name] != was[name]}
    return now.keys() - was.keys(), changed, was.keys() - now.keys()


def _rows(layout: Layout) -> dict[str, list[str]]:
    """What each says, and the headings that it stands under."""
    rows: dict[str, list[str]] = {}
    for record in layout.records:
        headings = (re.sub(r"\(.*\)", "", heading.name) for heading in layout.sections[record[0].id])
        cells = (control.text for control in record if control.type in WORDED or control.value is not None)
        rows.setdefault(lead(record).name, []).extend((*headings, *cells))
    return rows
