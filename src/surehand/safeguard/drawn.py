"""Controls that were read from pixels. Their types are guesses, so each is also judged as the button it may be."""

from dataclasses import replace

from surehand.keys import Chord
from surehand.rules import Kinds
from surehand.safeguard import meaning, programs
from surehand.safeguard.answers import refuses
from surehand.safeguard.grammar import read_name
from surehand.safeguard.verdict import Deed
from surehand.screen import Control, Layer, Look

_UNKNOWN: Kinds = frozenset({"other"})
_MOST_WORDS = 4


def _may_be_button(control: Control, look: Look) -> bool:
    """A filled square before some words is a ticked box, or a button's icon."""
    short = len(control.name.split()) <= _MOST_WORDS and not control.name.endswith((":", "?"))
    filled = control.type in ("CheckBox", "RadioButton") and bool({"checked", "unreadable"} & set(control.states))
    in_list = any(outer.drawn for outer in look.around(control))
    return control.type == "Button" or (short and not in_list and (control.type == "Text" or filled))


def _is_unread_text(control: Control) -> bool:
    return control.type == "Text" and control.unsure and not control.parent and control.box.width > control.box.height


def of_click(control: Control, look: Look, at_point: bool = False) -> list[Deed]:
    if control.unsure and control.value is None:
        return [Deed(control, _UNKNOWN)]
    # An empty field and a canvas look alike, and so do a letter and a shape.
    named = len(control.name) > (control.type == "Text") and "multiline" not in control.states
    if at_point and not (named or "focused" in control.states):
        return [Deed(control, _UNKNOWN)]
    if not _may_be_button(control, look):
        return _of_own_words(control, look) if control.type == "Text" and control.name.endswith("?") else []
    kinds = meaning.of_click(replace(control, type="Button", parent=""), look)
    question = (c for c in look.controls if c.window == control.window and _is_unread_text(c))
    is_form = any(c.name and "editable" in c.states for c in look.controls if c.window == control.window)
    unread = control.layer is Layer.DIALOG and not (is_form or refuses(read_name(control.name))) and any(question)
    return [Deed(control, kinds or (_UNKNOWN if unread else kinds))]


def of_entering(field: Control, look: Look) -> list[Deed]:
    """Typing clicks a field first. Until it has shown a cursor, it may be a button with its words on the left."""
    texts = [c for c in look.inside(field) if "multiline" not in field.states or _is_near(c, field.box.centre[1])]
    return [deed for text in texts for deed in _of_own_words(text, look)]


def _is_near(text: Control, y: int) -> bool:
    return abs(text.box.centre[1] - y) <= 2 * text.box.height


def _of_own_words(text: Control, look: Look) -> list[Deed]:
    button = replace(text, type="Button", name=text.name.rstrip("?"), parent="")
    return [Deed(text, meaning.of_click(button, look))] if meaning.of_words(button.name) else []


def of_key(chord: Chord, focus: Control | None, look: Look) -> list[Deed]:
    """No default button can be seen, nor the focus outside a field, so a key may set off any of them."""
    front = look.window.id if look.window else 0
    controls = [c for c in look.visible if c.drawn and c.window == front and "disabled" not in c.states]
    if look.has_open_menu or (focus and not focus.drawn and focus.type not in ("Pane", "Document")):
        return []
    writing = focus is not None and "editable" in focus.states
    if chord[-1] == "Enter" or (chord == (" ",) and not writing):
        if focus and writing and meaning.is_search(focus):
            return []
    elif chord[:-1] == ("Alt",):
        controls = [control for control in controls if chord[-1] in control.name.casefold()]
    else:
        return []
    labels = {control.name for control in controls if control.value is not None}
    words = [c for c in controls if c.type == "Text" and c.name not in labels and _may_be_button(c, look)]
    buttons = [control for control in controls if control.type == "Button"]
    # In a window that has framed buttons, bare words count only if they name a deed themselves.
    buttons += [c for c in words if not buttons or c.layer is Layer.DIALOG or meaning.of_words(c.name)]
    files = [c for c in controls if c.type == "ListItem" and "selected" in c.states and programs.is_program(c)]
    return [deed for button in buttons for deed in of_click(button, look)] + [
        Deed(file, frozenset({"command"})) for file in files
    ]
