"""What a tick, a radio button, an option or a row does. Most only note a choice, for a button to act on."""

from itertools import islice

from surehand.rules import Kinds
from surehand.safeguard.deeds import HARMLESS, kinds
from surehand.safeguard.grammar import concepts_of, read_name, terms_of
from surehand.safeguard.sentences import read_said
from surehand.safeguard.surroundings import surroundings
from surehand.screen import Control, Layer, Look

_OPENINGS = {"public", "protection", "sharing", "exposes"}
_GRANTS = {"right", "member", "role", "software", "sensor", "script", "device", "account", "file", "data"}


def of_switch(control: Control, look: Look) -> Kinds:
    name = read_name(control.name or control.description)
    if (name.verbs & {"see", "accept"} and "public" not in name.concepts) or (
        name.slight and "public" not in name.concepts
    ):
        return HARMLESS
    near = surroundings(control, look)
    said = read_said("\n".join((*near.texts[-2:], control.description)))
    opens = name.concepts & _OPENINGS or (not name.verbs and name.concepts & {"role", "right"})
    found = kinds("access") if opens and "see" not in name.verbs else HARMLESS
    place = concepts_of(*near.groups, near.title, near.page)
    if said.concepts & {"now", "final"}:
        opens = (name.concepts | place) & {"role", "right", *_OPENINGS} or "share!" in place
        return name.kinds | said.warned | (kinds("access") if opens else HARMLESS)
    if control.type == "RadioButton":
        return found if "exposes" in name.concepts else HARMLESS
    if "right" in place and (name.concepts & _GRANTS or name.kinds or not name.verbs):
        return kinds("access")
    grants = name.concepts & _GRANTS and ("share" not in name.verbs or name.concepts & {"member", "sensor"})
    if grants or (name.bare and "share" not in name.verbs) or not name.verbs & {"grant", "share"}:
        found |= name.kinds & kinds("access")
    return found | said.warned & kinds("access")


def of_item(control: Control, look: Look) -> Kinds:
    """A row only gets selected, but the option of a drop-down may act, and so may a cell that says just "Delete"."""
    box = next((c for c in islice(look.around(control), 4) if c.type == "ComboBox"), None)
    name, place = read_name(control.name), concepts_of(box.name if box else "", *control.within[-1:])
    if box is None and control.layer is not Layer.POPUP and "actions" not in place:
        acts = control.layer is Layer.PAGE and control.value is None and len(terms_of(control.name)) == 1
        acts = acts and "noun" not in name.concepts
        return name.kinds if name.kinds and (acts or _among_commands(control, look)) else HARMLESS
    if "actions" in place:
        return name.kinds
    if place & {"slight", "search"}:
        return HARMLESS
    if name.concepts & {"public", "role", "exposes"} or place & {"role", "right"}:
        return name.kinds | kinds("access")
    return HARMLESS if "topic" in place and name.kinds <= kinds("pay send") else name.kinds


def _among_commands(control: Control, look: Look) -> bool:
    """Whether the list is one of things to do, as in a command palette."""
    rows = (c for c in look.controls if c.type == "ListItem" and c.parent == control.parent and c != control)
    names = [read_name(row.name) for row in islice(rows, 8)]
    commands = sum(bool(name.verbs or name.kinds) and "noun" not in name.concepts for name in names)
    return control.type == "ListItem" and 2 * commands > len(names)
