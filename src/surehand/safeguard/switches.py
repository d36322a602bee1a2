"""What a tick, a radio button, an option or a row does. Most only note a choice, for a button to act on."""

from itertools import islice

from surehand.rules import Kinds
from surehand.safeguard.deeds import HARMLESS, kinds
from surehand.safeguard.grammar import concepts_of, read_name, terms_of
from surehand.safeguard.sentences import read_said
from surehand.safeguard.surroundings import surroundings
from surehand.screen import Control, Layer, Look

_ACCESS = kinds("access")
_OPENINGS = {"public", "protection", "sharing", "exposes"}
_GRANTS = {"right", "member", "role", "software", "sensor", "script", "device", "account", "file", "data"}


def of_switch(control: Control, look: Look) -> Kinds:
    name = read_name(control.name or control.description)
    if (name.slight or name.verbs & {"see", "accept"}) and "public" not in name.concepts:
        return HARMLESS
    near = surroundings(control, look)
    said = read_said("" if near.editing else "\n".join((*near.texts[-2:], control.description)))
    if said.concepts & {"now", "final"}:
        about_access = (name.concepts | near.headings) & {"role", "right", "share!", *_OPENINGS}
        return name.kinds | said.warned | (_ACCESS if about_access else HARMLESS)
    if control.type == "RadioButton":
        return _ACCESS if "exposes" in name.concepts else HARMLESS
    if name.verbs & {"grant", "share"} and not name.concepts & _OPENINGS and "right" not in near.headings:
        to_whom = _GRANTS if "grant" in name.verbs else {"member", "sensor"}
        return _ACCESS if name.concepts & to_whom or (name.bare and "grant" in name.verbs) else HARMLESS
    opens = name.concepts & _OPENINGS or (not name.verbs and name.concepts & {"role", "right"})
    permits = "right" in near.headings and (name.concepts & _GRANTS or name.kinds or not name.verbs)
    return _ACCESS if (opens and "see" not in name.verbs) or permits else (name.kinds | said.warned) & _ACCESS


def of_item(control: Control, look: Look) -> Kinds:
    """A row only gets selected, but the option of a drop-down may act, and so may a cell that says just "Delete"."""
    box = next((c for c in islice(look.around(control), 4) if c.type == "ComboBox"), None)
    name, place = read_name(control.name), concepts_of(box.name if box else "", *control.within[-1:])
    if "actions" in place:
        return name.kinds
    if box is None and control.layer is not Layer.POPUP:
        one_verb = len(terms_of(control.name)) == 1 and "noun" not in name.concepts
        acts = one_verb and control.layer is Layer.PAGE and control.value is None
        return name.kinds if name.kinds and (acts or _among_commands(control, look)) else HARMLESS
    if place & {"slight", "search"}:
        return HARMLESS
    if name.concepts & {"public", "role", "exposes"} or place & {"role", "right"}:
        return name.kinds | _ACCESS
    return HARMLESS if "topic" in place and name.kinds <= kinds("pay send") else name.kinds


def _among_commands(control: Control, look: Look) -> bool:
    """Whether the list is one of things to do, as in a command palette."""
    rows = (c for c in look.controls if c.type == "ListItem" and c.parent == control.parent and c != control)
    names = [read_name(row.name) for row in islice(rows, 8)]
    commands = sum(bool(name.verbs or name.kinds) and "noun" not in name.concepts for name in names)
    return control.type == "ListItem" and 2 * commands > len(names)
