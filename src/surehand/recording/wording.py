"""The words of a recorded step. Each name is tried on the look, as the step will try it."""

import re
from collections.abc import Iterator, Sequence

from surehand.describing import describe
from surehand.desktop.watching import Key
from surehand.naming import COUNTING, KINDS, matches
from surehand.quoting import quote
from surehand.recording.hits import Unknown
from surehand.screen import Control, Layer, Look

_NOUNS = (
    "drop-down",
    "spinner",
    "slider",
    "field",
    "radio button",
    "checkbox",
    "link",
    "tab",
    "button",
    "item",
    "text",
)
_PLAIN = re.compile(r'"([^\W\d_]+(?: [^\W\d_]+)*)(?:\.\.\.|…|:)?"')
_GRAMMAR = re.compile(r"\b(?:in|into|from|to|onto|and|then|on|at|the|that|if|whether)\b", re.I)
_KEYS = {" ": "Space", "+": "Plus", "-": "Minus", ",": "Comma", ".": "Period"}


def words_for(control: Control, look: Look, among: Sequence[Control] | None = None) -> str:
    """Raises Unknown if none fit it alone."""
    among = look.controls if among is None else among
    if control.unsure:
        raise Unknown("its text could not be read for certain")
    words = describe(control, look, among)
    for wording in (_unquoted(words), words) if words else _counted(control):
        if matches(wording, among, look) == [control]:
            return wording
    raise Unknown(f"no words tell the {control} from the others")


def _unquoted(words: str) -> str:
    plain = _PLAIN.fullmatch(words)
    return plain[1] if plain and plain[1][0].isupper() and not _GRAMMAR.search(plain[1]) else words


def _counted(control: Control) -> Iterator[str]:
    noun = next((noun for noun in _NOUNS if KINDS[noun](control)), "")
    what = " ".join(filter(None, (control.name and quote(control.name), noun)))
    places = ("", *(f" in {quote(place)}" for place in reversed(control.within)))
    return (f"the {ordinal} {what}{place}" for place in places for ordinal in COUNTING if what)


def menu_path(item: Control, look: Look) -> str:
    """From the menu bar, or from the menu that an earlier step has opened."""
    path = [item]
    while opener := _opener(path, look):
        path.insert(0, opener)
    levels = ([c for c in look.controls if (c.type, c.parent, c.within) == (p.type, p.parent, p.within)] for p in path)
    return " > ".join(words_for(control, look, level) for control, level in zip(path, levels, strict=True))


def _opener(path: list[Control], look: Look) -> Control | None:
    """Some toolkits show a menu in a pop-up that is not its item's child."""
    item, parent = path[0], look.by_id.get(path[0].parent)
    if parent and parent.type == "MenuItem":
        return parent
    if item.layer is not Layer.POPUP:
        return None
    levels = {(control.parent, control.within) for control in path}
    openers = [
        c
        for c in look.visible
        if "submenu" in c.states and {"expanded", "selected"} & set(c.states) and (c.parent, c.within) not in levels
        if c.layer is not Layer.POPUP or abs(c.box.centre[0] - item.box.centre[0]) < c.box.width + item.box.width
    ]
    return max(reversed(openers), key=lambda control: control.layer, default=None)


def chord(key: Key) -> str:
    """A capital or a sign holds its Shift in itself."""
    name = key.name.upper() if len(key.name) == 1 and key.name.isascii() else key.name
    held = key.held if not key.text else ("Shift",) if key.text != key.text.lower() else ()
    return "+".join((*held, _KEYS.get(name, name)))
