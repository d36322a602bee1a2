"""What keys would set off, given the control that has the focus."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile, takewhile

from surehand.errors import UsageError
from surehand.keys import Chord, parse_keys
from surehand.naming import ITEMS
from surehand.rules import Kind
from surehand.safeguard import drawn, meaning, programs
from surehand.safeguard.verdict import Deed
from surehand.screen import Control, Layer, Look

Shortcuts = Callable[[], Sequence[tuple[Control, str]]]
"""Asks the window for its commands' keys, which takes time."""

_MOVING = {"Tab", "Up", "Down", "Left", "Right", "Home", "End", "PageUp", "PageDown"}
_EDITING = {("Ctrl", key) for key in "acvxyz"}
_PRESSABLE = ("Button", "MenuItem", "Hyperlink", "Text", "Image", "CheckBox")
_SENDING = ({"Ctrl", "Enter"}, {"Alt", "s"})
"""Mail and chat programs send by these, mostly without saying so."""
_TWO_LINES, _SIX_LINES = 45, 110
"""Heights of a text area, in pixels."""


def _is_character(chord: Chord) -> bool:
    return len(chord[-1]) == 1 and set(chord[:-1]) <= {"Shift"}


def _moves(chord: Chord) -> bool:
    return chord[-1] in _MOVING and set(chord[:-1]) <= {"Shift", "Ctrl"}


def _top(look: Look) -> Layer:
    return max((control.layer for control in look.visible), default=Layer.WINDOW)


def _in_sheet(focus: Control, look: Look) -> bool:
    cells = [focus] if focus.type == "DataItem" else look.inside(focus) if focus.type == "Table" else []
    return any(cell.is_cell for cell in cells)


def _is_writing(focus: Control | None, look: Look) -> bool:
    """Whether the keys go into text, and not to an open menu."""
    if look.has_open_menu or not focus:
        return False
    return focus.takes_text or _in_sheet(focus, look)


def _only_edits(focus: Control | None, look: Look) -> Callable[[Chord], bool]:
    """The test for keys that set nothing off, and leave the focus where it is."""
    if not focus or not _is_writing(focus, look):
        return lambda chord: False
    own = {"Backspace", "Delete", "Left", "Right", "Home", "End"}
    if _in_sheet(focus, look) or ("multiline" in focus.states and not focus.layer):
        own |= _MOVING | {"Enter"}
    elif "multiline" in focus.states:
        own |= {"Up", "Down"} | (set() if _is_chat(focus, look) else {"Enter"})
    return lambda chord: (
        _is_character(chord) or chord in _EDITING or (chord[-1] in own and chord[:-1] in ((), ("Shift",)))
    )


def judged_together(keys: Sequence[Chord], focus: Control | None, look: Look) -> int:
    """How many of the keys one look tells the effect of. The rest depend on what those have done."""
    if programs.is_terminal(look, focus):
        return len(keys)
    if edits := len(list(takewhile(_only_edits(focus, look), keys))):
        return min(edits + 1, len(keys))
    if keys and _moves(keys[0]):
        return len(list(takewhile(_moves, keys)))
    keypad = _top(look) < Layer.DIALOG and not (focus and focus.layer)
    characters = len(list(takewhile(lambda chord: _is_character(chord) and chord[-1] != " ", keys))) if keypad else 0
    return min(max(characters, 1), len(keys))


def may_open_something(chord: Chord) -> bool:
    return not (_is_character(chord) or _moves(chord) or chord in _EDITING) or chord == (" ",)


def deeds(keys: Sequence[Chord], focus: Control | None, look: Look, shortcuts: Shortcuts) -> list[Deed]:
    """For keys that are judged together."""
    if programs.is_terminal(look, focus):
        return [_unnamed("command")]
    edits = _only_edits(focus, look)
    found = [_unnamed("command")] * _gives_script(keys, focus, look)
    for chord in dict.fromkeys(chord for chord in keys if not (edits(chord) or _moves(chord))):
        found += _of_key(chord, focus, look, shortcuts) + drawn.of_key(chord, focus, look)
    return list(dict.fromkeys(found))


def _gives_script(keys: Sequence[Chord], focus: Control | None, look: Look) -> bool:
    """Whether they type a script into an address bar, or enter one. Its list of suggestions may hold the focus."""
    bars = [c for c in look.visible if c.type == "Edit" and not c.layer and "multiline" not in c.states]
    texts = [bar.value or "" for bar in bars if any(chord[-1] == "Enter" for chord in keys)]
    if focus in bars and (written := "".join(chord[-1] for chord in keys if _is_character(chord))):
        texts += [written, f"{focus and focus.value}{written}"]
    return any(map(programs.is_script_address, texts))


def _unnamed(kind: Kind) -> Deed:
    return Deed(None, frozenset({kind}))


def _clicked(controls: Sequence[Control], look: Look) -> list[Deed]:
    return [Deed(control, meaning.of_click(control, look)) for control in controls]


def _front(look: Look) -> list[Control]:
    top = _top(look)
    return [c for c in look.controls if c.layer == top and c.type in ("Button", "MenuItem") and "enabled" in c.states]


def _of_key(chord: Chord, focus: Control | None, look: Look, shortcuts: Shortcuts) -> list[Deed]:
    key, writing = chord[-1], _is_writing(focus, look)
    if chord == ("Escape",) or (writing and key in ("Delete", "Backspace")):
        return []
    if chord in (("Enter",), (" ",)):
        return _activated(key, focus, look)
    found = _clicked(_bound(chord, look, shortcuts()), look)
    if key in ("Enter", " "):
        found += _activated(key, focus, look)
    if set(chord) in _SENDING and not any(deed.control and deed.control.type == "MenuItem" for deed in found):
        found += [deed for deed in _clicked(_front(look), look) if "send" in deed.kinds]
    if not writing and (key == "Delete" or (chord == ("Ctrl", "d") and not found and _selected_files(look, focus))):
        found.append(_unnamed("delete"))
    return found


def selected(look: Look, focus: Control | None) -> list[Control]:
    """The first cell of each selected row, in the list that has the focus if one has."""
    holder = (
        next((c for c in (focus, *look.around(focus)) if c.type in ("Table", "List", "Tree")), None) if focus else None
    )
    rows: dict[str, Control] = {}
    for item in look.inside(holder) if holder else look.controls:
        if item.type in ITEMS and "selected" in item.states and item.name:
            rows.setdefault(item.row or item.id, item)
    return list(rows.values())


def _selected_files(look: Look, focus: Control | None) -> list[Control]:
    return [item for item in selected(look, focus) if not item.layer and item.value is None]


def _chords_in(spelt: str, shown: bool) -> set[frozenset[str]]:
    """GTK gives "mnemonic;path;accelerator" with <Primary>, and others "Ctrl+S". A mnemonic needs its menu open."""
    parts = spelt.split(";")
    chords = set()
    for part in (*parts[: int(shown)], parts[2]) if len(parts) == 3 else spelt.split():
        with suppress(UsageError):
            chords.add(frozenset(parse_keys(re.sub(r"<(\w+)>", r"\1+", part.replace("Primary", "Ctrl")))[0]))
    return chords


def _bound(chord: Chord, look: Look, shortcuts: Sequence[tuple[Control, str]]) -> list[Control]:
    """The controls whose shortcut or underlined letter it is, or may be."""
    letter = len(chord[-1]) == 1 and set(chord[:-1]) <= {"Alt", "Shift"}
    top, front = _top(look), _front(look)
    # In a menu or a message box the letter works without Alt, and a page's access key is given without it.
    forms = {frozenset(chord)} | ({frozenset(chord[-1:]), frozenset(("Alt", chord[-1]))} if letter and top else set())
    found, told = [], set()
    for control, spelt in shortcuts:
        chords = _chords_in(spelt, control.id in look.by_id)
        found += [look.by_id.get(control.id, control)] * bool(chords & forms)
        told |= {control.id for each in chords if each - {"Alt"} and len("".join(each - {"Alt"})) == 1}
    if letter and top >= Layer.DIALOG and not found:
        found = [control for control in front if control.id not in told and chord[-1] in control.name.casefold()]
    return found


def _activated(key: str, focus: Control | None, look: Look) -> list[Deed]:
    top, front = _top(look), _front(look)
    if top is Layer.POPUP and not _is_writing(focus, look):
        choices = [c for c in look.visible if c.layer is top and {"selected", "focused"} & set(c.states)]
        return _clicked(choices or front, look)
    if focus is None or (top is Layer.DIALOG and focus.layer < top):
        return _clicked(front if top is Layer.DIALOG else [], look)
    if focus.type == "Pane" and focus.layer and len(captions := look.inside(focus)) <= 2:  # A page's own button.
        return _clicked([replace(focus, type="Button"), *captions], look)
    if focus.type in _PRESSABLE and not (focus.type in ("CheckBox", "Text", "Image") and key == "Enter"):
        return _clicked([focus], look)
    opened = [_unnamed("command")] * any(map(programs.is_program, _selected_files(look, focus)))
    found = _clicked([focus], look) if focus.type in _PRESSABLE else [] if _is_writing(focus, look) else opened
    return found if key == " " else found + _submitted(focus, look)


def _submitted(field: Control, look: Look) -> list[Deed]:
    """What Enter sets off from a field: the default button of its form or dialog, or else the one that follows it."""
    buttons = [c for c in look.controls if c.type == "Button" and (c.layer, c.window) == (field.layer, field.window)]
    own = [button for button in buttons if button.form == field.form]
    if default := [button for button in own if "default" in button.states]:
        return _clicked(default, look)
    if not _is_writing(field, look):
        return _clicked(own if field.form or field.layer is Layer.DIALOG else [], look)
    if meaning.is_search(field):
        return []
    found = [Deed(field, meaning.of_entry(field))]
    if field.form and not own and look.more:
        return [*found, _unnamed("other")]  # Its button is among what was not read.
    if own and (field.form or field.layer is Layer.DIALOG):
        return found + _clicked(own, look)
    # A form's button may stand outside it, or be a link. After a password, the first one logs in.
    following = _following(field, look, ("Button", "Hyperlink") if field.form else ("Button",))
    following = following[: 1 if "password" in field.states else None]
    following += [button for button in buttons if field.form and not button.form and "default" in button.states]
    return found + _clicked([c for c in following if field.layer or c.box.level_with(field.box)], look)


def _following(field: Control, look: Look, types: tuple[str, ...] = ("Button",)) -> list[Control]:
    """The first buttons after a field, unless a list, a table or another form comes first."""
    later = [c for c in dropwhile(lambda control: control.id != field.id, look.controls) if c.layer == field.layer]
    near = takewhile(lambda c: c.row == field.row and c.form in ("", field.form), later)
    return list(takewhile(lambda c: c.type in types, dropwhile(lambda c: c.type not in types, near)))


def _is_chat(area: Control, look: Look) -> bool:
    """Whether Enter may send from this text area, and not break a line: it stands alone, and is named or placed so."""
    fields = [c for c in look.visible if "editable" in c.states and (c.layer, c.form) == (area.layer, area.form)]
    if any(field.id != area.id and not meaning.is_search(field) for field in fields) or meaning.is_search(area):
        return False
    if area.form and area.box.height > _TWO_LINES:
        return False
    beside = [c for c in _following(area, look) if c.box.level_with(area.box) and area.box.height <= _SIX_LINES]
    return bool(meaning.of_entry(area)) or any("send" in meaning.of_click(c, look) for c in beside)
