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
_TIE = "\xa0"
_DOOMED = re.compile(r"(?i:delete|remove) [\"“']?((?:[A-Z]\w* ?)+|\S+\.\w+)[\"”']?\?")


def named(clause: str, scene: Scene) -> str | None:
    """The clause with that one's name for its subject."""
    found = _VAGUE.match(clause)
    if not found or not scene.stepped:
        return None
    if found["noun"] in _CONTROLS and not found["which"]:
        kind = read(found["noun"])[0]
        touched = {c.name for c in scene.layout.controls if is_a(kind, c, scene.layout) and _was_set(c, scene)}
        label = touched.pop() if len(touched) == 1 else ""
        plain = re.fullmatch(r"\w[\w '’-]*", label)
        return f"the {label.replace(' ', _TIE)} {found['noun']}{clause[found.end() :]}" if plain else None
    counted = (re.match(r"1 (\w+)", control.name) for control in scene.layout.controls if scene.is_fresh(control))
    nouns = RECORDS | scene.layout.row_nouns | {one[1] for one in counted if one}  # As in "1 book returned".
    if beyond(content(found["noun"] or ""), nouns):
        return None
    which = found["which"] or ""
    added, changed, removed = _differences(scene)
    if "renamed" in which:
        names = added
    elif "new" in which or "added" in which:
        names = set() if removed else added
    else:
        names = added | changed | removed
    if (
        len(names) == 1
        and not re.search(r"[\x02\x03]", name := names.pop())
        and " renamed " not in clause[found.end() :]
    ):
        return name.replace(" ", _TIE) + ("" if found["noun"] else "'s") + clause[found.end() :]
    return None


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
