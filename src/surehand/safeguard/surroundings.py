"""What stands around a control: the text that it answers, the other answers, and the fields of its form."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile

from surehand.naming import ITEMS
from surehand.safeguard.grammar import Name, concepts_of, read_name
from surehand.safeguard.lexicon import Term
from surehand.screen import Control, Layer, Look

_FIELDS = ("Edit", "ComboBox", "Spinner", "CheckBox", "RadioButton", "Slider")
_REACH = 40
"""How many controls back a page's question or form may begin."""
_MOST_TEXTS, _MOST_OTHERS, _MOST_FIELDS = 12, 12, 12
_GAP = 250
"""Pixels of empty space that set two things apart."""


@dataclass(frozen=True)
class Surroundings:
    dialog: bool = False
    title: str = ""
    """The dialog's, or else the window's."""
    texts: tuple[str, ...] = ()
    others: tuple[Control, ...] = ()
    """The other buttons of the dialog or form, or the other items of the menu."""
    fields: tuple[Control, ...] = ()
    """The nearest last."""
    groups: tuple[str, ...] = ()
    editing: bool = False
    """The control works on a document that has Undo."""

    @cached_property
    def place(self) -> Term:
        """The concepts in the names of the dialog and the groups that hold the control."""
        return concepts_of(self.title if self.dialog else "", *self.groups)

    @cached_property
    def headings(self) -> Term:
        return self.place | concepts_of(self.title)

    @cached_property
    def names(self) -> list[Name]:
        return [read_name(other.name, self.editing) for other in self.others]

    @cached_property
    def beside(self) -> Term:
        return Term().union(*(name.concepts for name in self.names))

    @cached_property
    def labels(self) -> list[Term]:
        return [concepts_of(field.name) for field in self.fields]


def surroundings(control: Control, look: Look) -> Surroundings:
    peers = [c for c in look.controls if c.layer == control.layer and c.window == control.window]
    outer = islice(look.around(control), 50)
    pane = next((c for c in outer if c.type == "Pane" and {"alert", "dialog"} & set(c.states)), None)
    if control.layer is Layer.POPUP or control.type == "MenuItem":
        near = _in_menu(control, peers)
    elif pane or control.layer is Layer.DIALOG:
        near = _in_dialog(control, look, pane, peers)
    else:
        near = _in_line(control, peers)
    title = near.title if near.dialog or not look.window else look.window.title
    return replace(near, title=title, groups=control.within[-2:], editing=_is_editing(control, look))


def _in_menu(control: Control, peers: list[Control]) -> Surroundings:
    items = [c for c in peers if c.type == control.type and c.parent == control.parent and c is not control]
    return Surroundings(others=tuple(items[: 2 * _MOST_OTHERS]))


def _in_dialog(control: Control, look: Look, pane: Control | None, peers: list[Control]) -> Surroundings:
    title = next((w.title for w in (*look.windows, look.window) if w and w.id == control.window and w.dialog), "")
    if pane and (control.layer is not Layer.DIALOG or pane.parent):
        peers = _members(pane, look)
    texts = [pane.description] if pane else []
    texts += [c.name for c in peers if c.type == "Pane"]
    texts += _lines([c for c in peers if c.type == "Text" and c != control])
    texts += [c.value for c in peers if c.value and (c.type == "Text" or {"readonly", "multiline"} <= set(c.states))]
    return Surroundings(
        dialog=True,
        title=title or (pane.name if pane else ""),
        texts=tuple(dict.fromkeys(filter(None, texts))),
        others=tuple(c for c in peers if c.type == "Button" and c != control)[-_MOST_OTHERS:],
        fields=tuple(c for c in peers if c.type in _FIELDS and "readonly" not in c.states)[-_MOST_FIELDS:],
    )


def _lines(pieces: list[Control]) -> list[str]:
    """A page gives a sentence with a word in bold as three pieces."""
    lines: list[list[Control]] = []
    for piece in pieces:
        last = lines[-1][-1] if lines else None
        if last and last.type == piece.type == "Text" and last.box.level_with(piece.box):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [" ".join(piece.name for piece in line) for line in lines]


def _members(pane: Control, look: Look) -> list[Control]:
    ids, members = {pane.id}, [pane]
    for control in look.controls:
        if control.parent in ids:
            ids.add(control.id)
            members.append(control)
    return members


def _in_line(control: Control, peers: list[Control]) -> Surroundings:
    """Without a dialog, what belongs to a control is what comes before it, back to the buttons of something else."""
    index = next((i for i, c in enumerate(peers) if c.id == control.id and c.name == control.name), None)
    if index is None:
        return Surroundings()
    answers = {"Button", control.type} - {"Text"}
    before, after = peers[max(0, index - _REACH) : index][::-1], peers[index + 1 : index + _MOST_OTHERS]
    texts, others, top, adjacent = list[Control](), list[Control](), control.box.y, True
    for near in before:
        apart = top - near.box.bottom > _GAP or (control.row and near.row and near.row != control.row)
        if apart or len(texts) == _MOST_TEXTS or (near.type == "Button" and not adjacent):
            break
        if near.type in answers and adjacent:
            others.append(near)
        elif near.type == "Text" or (near.type in ITEMS and control.row) or "alert" in near.states:
            texts.insert(0, near)
        top, adjacent = min(top, near.box.y), adjacent and not texts and near.type not in _FIELDS
    following = list(takewhile(lambda near: near.type in answers, after))
    small_print = after[len(following) :]
    if not any(near.type in ("Button", *_FIELDS) for near in small_print):
        texts += [near for near in small_print[:2] if near.type == "Text" and near.box.y - control.box.bottom < 60]
    fields = [c for c in reversed(before) if c.type in _FIELDS and c.row in ("", control.row)]
    return Surroundings(
        texts=tuple(filter(None, _lines(texts))),
        others=(*others[:_MOST_OTHERS], *following),
        fields=tuple(fields[-_MOST_FIELDS:]),
    )


def _is_editing(control: Control, look: Look) -> bool:
    window = look.window
    owners = [w.title[-40:] for w in look.windows if window and w.id == window.owner]
    application = concepts_of(window.application, window.title[-40:], *owners) if window else Term()
    if application & {"database", "mailer"}:
        return False
    return "editor" in application or (control.layer is not Layer.PAGE and any(map(_is_document, look.controls)))


def _is_document(control: Control) -> bool:
    roomy = "multiline" in control.states or control.type == "DataItem"
    return roomy and control.layer is Layer.WINDOW and "editable" in control.states and not control.drawn
