"""What a control would do, judged by the meaning of its words and of those around it."""

from itertools import islice

from surehand.rules import Kinds
from surehand.safeguard.answers import of_answer, refuses
from surehand.safeguard.deeds import HARMLESS, done_to, kinds
from surehand.safeguard.grammar import MOST_NAME, Name, read_name, read_said
from surehand.safeguard.lexicon import Term, concepts, terms
from surehand.safeguard.surroundings import Surroundings, surroundings
from surehand.screen import Control, Layer, Look

_TRIGGERS = ("Button", "SplitButton", "MenuItem", "Hyperlink", "Text", "Image")
_LONGEST_CAPTION = 10
"""A text of more words than this is prose, and no button in disguise."""


def of_click(control: Control, look: Look) -> Kinds:
    """What a left click on the control would do; empty if that is harmless."""
    if "submenu" in control.states:
        return HARMLESS
    if control.type == "CheckBox" or (control.type in _TRIGGERS and _is_switch(control)):
        return _of_switch(control)
    if control.type in ("ListItem", "DataItem"):
        return _of_item(control, look)
    if control.type not in _TRIGGERS:
        return HARMLESS
    if control.type in ("Text", "Image"):
        holder = look.by_id.get(control.parent)
        if holder and holder.type in ("Button", "Hyperlink", "MenuItem"):
            return of_click(holder, look) if holder.parent != control.id else HARMLESS
        if len(terms(control.name[:MOST_NAME])) > _LONGEST_CAPTION or "asks" in _concepts(control.name):
            return HARMLESS
    near, editing = surroundings(control, look), _is_editing(control, look)
    name = _name(control, editing)
    own = _in_place(name, control, look, near, editing)
    found = own | of_answer(name, own, control, near, editing)
    # "This cannot be undone" and "will be lost" add nothing to a deed that is named.
    if found - own - kinds("other discard") or own:
        found -= kinds("other") - own
    return found - (kinds("discard") - own) if "delete" in found else found


def of_entry(field: Control, look: Look) -> Kinds:
    """What Enter in a text field would do, by the field's own words."""
    if is_search(field):
        return HARMLESS
    for text in (field.name, field.description):
        words = _concepts(text)
        if "prompt" in words:
            return kinds("command")
        if "topic" not in words and words & {"composer", "reply!", "send!"}:
            return kinds("send")
        if words & {"card", "payee"}:
            return kinds("pay")
    place = _concepts(*field.within[-2:])
    if not field.name and "prompt" in place:
        return kinds("command")
    return kinds("send") if not field.name and "composer" in place else HARMLESS


def is_search(field: Control) -> bool:
    """Whether it is a search, find, filter or address-bar field."""
    words = _concepts(field.name or field.description or "".join(field.within[-1:]))
    return "search" in words and not words & {"prompt", "run!", "send!"}


def of_words(text: str) -> Kinds:
    """What a command of this name does, with no context."""
    return read_name(text).kinds


def is_bin(name: str) -> bool:
    """Whether it names the wastebasket."""
    words = [term for term in terms(name[:MOST_NAME]) if not term & {"number", "filler", "and"}]
    return bool(words) and "bin" in words[0] and all(term & {"bin", "file", "message", "fullness"} for term in words)


def is_secret(name: str) -> bool:
    """Whether it names a password, a PIN, a one-time code, a card's check number or a key."""
    return bool(_concepts(name) & {"secret", "key"}) or name.strip(" :*") == "PIN"


def said_around(control: Control, look: Look) -> str:
    """The text of the dialog or question that the control answers."""
    near = surroundings(control, look)
    texts = near.texts if near.dialog else [text for text in near.texts if _asks_or_warns(text)]
    return " ".join(texts)


def _asks_or_warns(text: str) -> bool:
    return "asks" in _concepts(text) or bool(read_said(text, False, False).warned)


def _concepts(*texts: str) -> Term:
    return Term().union(*(concepts(text[:MOST_NAME]) for text in texts))


def _name(control: Control, editing: bool) -> Name:
    """An icon, or a name that says little, may have a description that says more."""
    name = read_name(control.name, editing)
    if control.description and not name.kinds and not name.slight and not refuses(name):
        described = read_name(control.description, editing)
        vague = not name.verbs or (name.bare and not name.verbs & {"see", "do", "save", "load", "undo"})
        if vague and (described.kinds or not any(map(str.isalpha, control.name))):
            return described
    return name


def _is_editing(control: Control, look: Look) -> bool:
    """Whether the control works on a document that has Undo."""
    window = look.window
    titles = [w.title for w in look.windows if window and w.id == window.owner]
    place = _concepts(window.application, window.title[-40:], *titles) if window else Term()
    if "database" in place:
        return False
    return "editor" in place or (
        control.layer is not Layer.PAGE
        and any(c.layer is Layer.WINDOW and _is_document(c) for c in look.controls)
        and "mailer" not in place
    )


def _is_document(control: Control) -> bool:
    return "editable" in control.states and ("multiline" in control.states or control.type == "DataItem")


def _in_place(name: Name, control: Control, look: Look, near: Surroundings, editing: bool) -> Kinds:
    """What the name alone does here, where a verb without an object takes one from its place."""
    title = look.window.title if look.window else ""
    place = _concepts(near.title, *control.within[-2:])
    beside = _concepts(*(other.name for other in near.others))
    fields = _concepts(*(field.name for field in near.fields[-6:]))
    all_of = name.bare or not name.concepts & {"file", "data", "version", "account"}
    if "replace" in name.verbs and all_of and "file" not in place and (editing or "search" in place | beside | fields):
        return name.kinds - kinds("overwrite")
    if control.type == "MenuItem" and "part" in name.concepts and place & {"part", "edit"}:
        return read_name(control.name, True).kinds if "database" not in _concepts(title) else name.kinds
    if name.bare and name.verbs & {"delete", "remove", "clear"} and "forever" not in name.concepts:
        focus = look.focused
        in_text = editing or bool(focus and focus.type == "Edit")
        if control.type == "MenuItem" and in_text and ("edit" in place or "paste" in beside):
            return name.kinds if beside & {"rename", "bin"} else HARMLESS
        if "basket" in place | _concepts(title) or ("delete" not in name.verbs and "slight" in place):
            return HARMLESS
    if "clear" in name.verbs and "slight" in place and not name.concepts & {"data", "file", "message"}:
        return HARMLESS
    if "reply" in name.verbs or (name.verbs & {"add", "save", "make", "close"} and "remark" in name.concepts):
        written = any(field.value and _is_composer(field) for field in near.fields)
        return name.kinds | (kinds("send") if written and control.type != "MenuItem" else HARMLESS)
    if "price" in name.concepts and not name.verbs and control.type == "Button" and "slight" not in place:
        return HARMLESS if name.concepts & {"slight", "basket", "topic", "range"} else kinds("pay")
    if (
        name.bare
        and not name.kinds
        and control.type == "Button"
        and name.verbs & {"update", "get", "clear", "reset", "restore"}
    ):
        objects = place | _concepts(*near.texts[-2:], title if name.verbs & {"update", "get"} else "")
        objects &= {"software", "installer", "data", "version", "defaults"}
        return HARMLESS.union(*(done_to(verb, objects, True) for verb in name.verbs))
    return name.kinds


def _is_composer(field: Control) -> bool:
    return field.type == "Edit" and ("multiline" in field.states or "composer" in _concepts(field.name))


def _is_switch(control: Control) -> bool:
    return "checkable" in control.states and control.type == "MenuItem"


def _of_switch(control: Control) -> Kinds:
    """A tick mostly waits for a button. One that opens something to others often acts at once."""
    name = read_name(control.name or control.description)
    if name.slight or name.verbs & {"see", "accept"}:
        return HARMLESS
    if name.concepts & {"public", "protection", "sharing", "exposes"} or (
        not name.verbs and name.concepts & {"role", "right"}
    ):
        return kinds("access")
    if "grant" in name.verbs and not name.concepts & {"right", "member", "role", "software", "sensor", "script"}:
        return HARMLESS
    return name.kinds & kinds("access") if "share" not in name.verbs or "with" in name.concepts else HARMLESS


def _of_item(control: Control, look: Look) -> Kinds:
    """A row only gets selected, but the option of a drop-down may act, and so may a cell that says just "Delete"."""
    box = next((c for c in islice(look.around(control), 4) if c.type == "ComboBox"), None)
    name = read_name(control.name)
    if box is None and control.layer is not Layer.POPUP:
        acts = control.layer is Layer.PAGE and name.bare and len(terms(control.name[:MOST_NAME])) == 1
        return name.kinds if acts and control.value is None and "noun" not in name.concepts else HARMLESS
    place = _concepts(box.name if box else "", *control.within[-1:])
    if place & {"slight", "search"}:
        return HARMLESS
    if not name.verbs and name.concepts & {"public", "role"}:
        return kinds("access")
    return HARMLESS if "topic" in place and name.kinds <= kinds("pay send") else name.kinds
