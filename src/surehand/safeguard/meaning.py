"""What a control would do, judged by the meaning of its words and of those around it."""

from surehand.rules import Kinds
from surehand.safeguard.answers import of_answer, refuses
from surehand.safeguard.deeds import HARMLESS, kinds
from surehand.safeguard.grammar import INERT, WEIGHTY, Name, concepts_of, is_filler, read_name, terms_of
from surehand.safeguard.placed import in_place
from surehand.safeguard.sentences import read_said
from surehand.safeguard.surroundings import surroundings
from surehand.safeguard.switches import of_item, of_switch
from surehand.screen import Control, Layer, Look

_TRIGGERS = ("Button", "SplitButton", "MenuItem", "Hyperlink")
_CAPTIONS = ("Text", "Image")


def of_click(control: Control, look: Look) -> Kinds:
    """What a left click on the control would do; empty if that is harmless."""
    if control.type in _CAPTIONS:
        holder = look.by_id.get(control.parent)
        control = holder if holder and holder.type in _TRIGGERS and holder.name else control
    if "submenu" in control.states:
        return HARMLESS
    if control.type in ("CheckBox", "RadioButton") or (control.type == "MenuItem" and "checkable" in control.states):
        return of_switch(control, look)
    if control.type in ("ListItem", "DataItem"):
        return of_item(control, look)
    if control.type not in _TRIGGERS + _CAPTIONS or _is_prose(control):
        return HARMLESS
    near = surroundings(control, look)
    if "calculator" in near.headings and not near.dialog and control.layer is Layer.WINDOW:
        return HARMLESS
    name = _name(control, near.editing)
    own = in_place(name, control, look, near) or _described(control, name, near.editing)
    added = of_answer(name, own, control, near)
    # "This cannot be undone" and "will be lost" add nothing to a deed that is named.
    if own or added - kinds("other"):
        added -= kinds("other")
    return own | (added - kinds("discard") if "delete" in own else added)


def of_entry(field: Control) -> Kinds:
    """What Enter in a text field would do, by the field's own words."""
    if is_search(field):
        return HARMLESS
    for text in (field.name, field.description, *(() if field.name else field.within[-2:])):
        words = concepts_of(text)
        if "prompt" in words and "topic" not in words:
            return kinds("command")
        if words & {"composer", "reply!", "send!"} and "topic" not in words:
            return kinds("send")
        if "card" in words:
            return kinds("pay")
    return HARMLESS


def is_search(field: Control) -> bool:
    """Whether it is a search, find, filter or address-bar field."""
    words = concepts_of(field.name or field.description or "".join(field.within[-1:]))
    return "search" in words and not words & {"run!", "send!"}


def of_words(text: str) -> Kinds:
    """What a command of this name does, with no context."""
    return read_name(text).kinds


def is_bin(name: str) -> bool:
    """Whether it names the wastebasket."""
    words = [term for term in terms_of(name) if not is_filler(term) and "and" not in term]
    return bool(words) and "bin" in words[0] and all(term & {"bin", "file", "message", "fullness"} for term in words)


def is_secret(name: str) -> bool:
    """Whether it names a password, a PIN, a one-time code, a card's check number or a key."""
    return bool(concepts_of(name) & {"secret", "key"})


def said_around(control: Control, look: Look) -> str:
    """The text of the dialog or question that the control answers."""
    near = surroundings(control, look)
    texts = near.texts if near.dialog else [t for t in near.texts if "asks" in concepts_of(t) or read_said(t).warned]
    return " ".join(texts)


def _is_prose(control: Control) -> bool:
    """A headline, a label or a sentence may begin with any verb."""
    if control.type not in (*_CAPTIONS, "Hyperlink"):
        return False
    words, known = terms_of(control.name), concepts_of(control.name)
    if control.type == "Text" and "yes" not in known and len(words) > 3 and control.name.endswith((".", "。")):
        return True
    if "asks" in known or len(words) > 16:
        return control.type != "Hyperlink" or not known & {"forever", "now"}
    unknown = sum(not term - {"the", "verb?", "verb-first", "verb-last"} for term in words)
    spaced = control.name.count(" ")
    headline = unknown >= (3 if spaced > 5 else 8) or (
        "and" in known and len(words) > 5 and unknown >= (1 if spaced else 3)
    )
    return headline and not known & (WEIGHTY | {"price", "forever", "now", "yes"})


def _name(control: Control, editing: bool) -> Name:
    """An icon's description stands for its name."""
    if control.description and sum(map(str.isalpha, control.name)) < 2 and not read_name(control.name).kinds:
        return read_name(control.description, editing)
    return read_name(control.name, editing)


def _described(control: Control, name: Name, editing: bool) -> Kinds:
    """What the description adds to a name that says little."""
    if not control.description or (refuses(name) and not name.bare) or name.slight:
        return HARMLESS
    said, told = read_said(control.description, editing, not editing), read_name(control.description, editing)
    if not name.verbs & INERT and not (editing and name.concepts):
        return told.kinds or (HARMLESS if told.slight or control.type == "Hyperlink" else said.warned)
    return said.kinds if said.concepts & {"final", "forever"} else HARMLESS
