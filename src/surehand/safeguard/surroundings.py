"""What stands around a control: the text that it answers, the other answers, and the fields of its form."""

from dataclasses import dataclass, replace
from itertools import islice

from surehand.screen import Control, Layer, Look

FIELDS = ("Edit", "ComboBox", "Spinner", "CheckBox", "RadioButton", "Slider")
_ITEMS = ("DataItem", "ListItem", "TreeItem")
_REACH = 40
"""How many controls back a page's question or form may begin."""
_MOST_TEXTS, _GAP = 12, 250


@dataclass(frozen=True)
class Surroundings:
    dialog: bool = False
    title: str = ""
    texts: tuple[str, ...] = ()
    others: tuple[Control, ...] = ()
    """The other buttons of the dialog or form, or the other items of the menu."""
    fields: tuple[Control, ...] = ()
    """The nearest last."""
    page: str = ""
    """The window's title, where the control is in no dialog."""
    groups: tuple[str, ...] = ()


def surroundings(control: Control, look: Look) -> Surroundings:
    near = _around(control, look)
    page = look.window.title if look.window and not near.dialog else ""
    return replace(near, page=page, groups=control.within[-2:])


def _around(control: Control, look: Look) -> Surroundings:
    peers = [c for c in look.controls if c.layer == control.layer and c.window == control.window]
    if control.layer is Layer.POPUP or control.type == "MenuItem":
        items = (c for c in peers if c.type == control.type and c.parent == control.parent and c != control)
        return Surroundings(others=tuple(islice(items, _REACH)))
    outer = islice(look.around(control), 50)
    pane = next((c for c in outer if c.type == "Pane" and {"alert", "dialog"} & set(c.states)), None)
    if pane is None and control.layer is not Layer.DIALOG:
        return _in_line(control, peers)
    title = next((w.title for w in (*look.windows, look.window) if w and w.id == control.window and w.dialog), "")
    if pane and (control.layer is not Layer.DIALOG or pane.parent):
        peers = _members(pane, look)
    texts = [c.name for c in peers if c.type in ("Text", "Pane") and c != control]
    texts += [c.value for c in peers if c.value and (c.type == "Text" or {"readonly", "multiline"} <= set(c.states))]
    texts += [pane.description] if pane else []
    return Surroundings(
        True,
        title or (pane.name if pane else ""),
        tuple(dict.fromkeys(filter(None, texts))),
        tuple(islice((c for c in peers if c.type == "Button" and c != control), _REACH)),
        tuple(c for c in peers if c.type in FIELDS)[-_REACH:],
    )


def _members(pane: Control, look: Look) -> list[Control]:
    ids, members = {pane.id}, [pane]
    for control in look.controls:
        if control.parent in ids:
            ids.add(control.id)
            members.append(control)
    return members


def _in_line(control: Control, peers: list[Control]) -> Surroundings:
    """Without a dialog, what belongs to a control is what comes before it, back to the buttons of something else."""
    place = next((index for index, c in enumerate(peers) if c.id == control.id and c.name == control.name), None)
    if place is None:
        return Surroundings()
    answers = ("Button", control.type) if control.type != "Text" else ("Button",)
    before = peers[max(0, place - _REACH) : place][::-1]
    texts, others, top, ended = list[str](), list[Control](), control.box.y, False
    for near in before:
        ended = ended or (near.row != control.row and bool(near.row and control.row)) or top - near.box.bottom > _GAP
        if ended or len(texts) == _MOST_TEXTS or (near.type == "Button" and texts):
            break
        if near.type in answers and not texts:
            others.append(near)
        elif near.type == "Text" or (near.type in _ITEMS and control.row) or "alert" in near.states:
            texts.append(near.name)
        top = min(top, near.box.y)
    for near in peers[place + 1 : place + 8]:
        if near.type not in answers:
            break
        others.append(near)
    fields = [c for c in reversed(before) if c.type in FIELDS and (not c.row or c.row == control.row)]
    return Surroundings(False, "", tuple(filter(None, reversed(texts))), tuple(others), tuple(fields))
