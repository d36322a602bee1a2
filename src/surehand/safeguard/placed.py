"""What a name means where it stands: Delete in an editor's Edit menu, Get in an app store, Reply under a comment."""

from surehand.rules import Kinds
from surehand.safeguard.deeds import HARMLESS, done_to, kinds
from surehand.safeguard.forms import has_writing, of_form, only_searches
from surehand.safeguard.grammar import WEIGHTY, Name, concepts_of, read_name, terms_of
from surehand.safeguard.lexicon import Term
from surehand.safeguard.surroundings import Surroundings
from surehand.screen import Control, Look

_BORROWED = {
    "update": {"software", "installer"},
    "get": {"software"},
    "add": {"store", "role"},
    "clear": {"data"},
    "reset": {"data", "defaults", "device", "secret"},
    "restore": {"version", "defaults"},
    "leave": {"group"},
    "apply": {"installer", "vacancy"},
    "accept": {"contract", "invitation", "right"},
    "create": {"key"},
    "disable": {"account", "member", "key", "protection", "sharing"},
    "enable": {"protection", "sharing", "public", "script"},
    "lock": {"books", "account", "member"},
    "start": {"installer", "script"},
}
"""The objects that a verb without one takes from the words around it."""
_TIDYING = Term({"delete", "remove", "clear"})


def in_place(name: Name, control: Control, look: Look, near: Surroundings) -> Kinds:
    if name.kinds:
        tame = "forever" not in name.concepts and (
            _only_leads(name, control, near) or _only_edits(name, control, look, near)
        )
        return HARMLESS if tame else name.kinds | (of_form(near) & kinds("command"))
    if name.concepts & {"reply!", "contact"} or ("remark" in name.concepts and "see" not in name.verbs):
        sends = control.type in ("Button", "Image") and not (
            name.negated or name.verbs & {"cancel", "do"} or {"save!", "do!"} <= name.concepts
        )
        ready = "topic" not in name.concepts and has_writing(near, "reply" in name.verbs)
        return kinds("send") if sends and ready else HARMLESS
    if not name.verbs:
        return _of_noun(name, control, near)
    if (
        "format" in name.concepts
        and not near.editing
        and "disk" in near.headings | concepts_of(control.name, *near.texts[-3:])
    ):
        return kinds("delete")
    return _of_bare_verb(name, control, look, near) if name.bare else HARMLESS


def _only_leads(name: Name, control: Control, near: Surroundings) -> bool:
    """Whether a name that would be stopped by itself only leads to a page here, or turns something down."""
    words = terms_of(control.name)
    if control.type == "Hyperlink":
        if (
            "reading" in near.headings
            and len(words) > (4 if "filler" in name.concepts else 2)
            and not name.concepts & {"now", "price", "remark"}
        ):
            return True
        if name.kinds == kinds("pay") and len(words) == 1 and "noun" in words[0] and not near.fields:
            return "price" not in concepts_of(*near.texts[-6:])  # "Book", "Checkout"
        if "reset" in name.verbs and "login" in near.headings | near.beside:
            return True
    if control.type != "Button" and len(words) == 2 and words[1] & {"topic", "thing", "the"} == {"topic"}:
        return not name.kinds & kinds("delete overwrite discard") and not name.verbs & {"cancel", "change", "disable"}
    if "renew" in name.verbs:
        about = near.headings | concepts_of(*near.texts[-6:])
        return "loan" in about and not (about | name.concepts) & {"price", "plan"}
    if "bar" in name.concepts and name.bare:
        return near.dialog and "grant!" in near.beside
    return "grant" in name.verbs and "cookie" in near.place | concepts_of(*near.texts[-3:])


def _only_edits(name: Name, control: Control, look: Look, near: Surroundings) -> bool:
    """Whether a name that would be stopped by itself only edits, searches or tidies a basket here."""
    if "database" in near.headings:
        return False
    if "replace" in name.verbs and near.editing and control.type in ("MenuItem", "Text"):
        return True
    if "replace" in name.verbs and not name.concepts & {"version", "account", "exists", "file"}:
        finding = near.editing or "edit" in near.place or "search" in near.place.union(near.beside, *near.labels)
        return finding and not concepts_of(*near.texts[:4]) & {"exists", "file", "final"}
    if near.editing and control.type == "MenuItem" and "slight" in near.place and not name.bare:
        return name.kinds <= kinds("delete overwrite other") and not name.concepts & WEIGHTY
    if control.type == "MenuItem" and "part" in name.concepts and near.place & {"part", "edit"}:
        return not read_name(control.name, editing=True).kinds
    if not name.bare:
        return "clear" in name.verbs and "search" in near.place and not name.concepts & {"data", "file", "message"}
    if "power" in name.concepts:
        return "playing" in near.headings | near.beside
    if not name.verbs & _TIDYING:
        return "submit" in name.concepts and only_searches(near)
    if control.type == "MenuItem" and ("edit" in near.place or "paste" in near.beside):
        in_text = near.editing or (look.focused is not None and look.focused.type == "Edit")
        return in_text and not near.beside & {"rename", "bin"}
    keypad = sum(other.name.strip().isdigit() for other in near.others) > 1
    unfilters = name.verbs != {"delete"} and only_searches(near) and not control.row
    return keypad or unfilters or "basket" in near.headings


def _of_bare_verb(name: Name, control: Control, look: Look, near: Surroundings) -> Kinds:
    if name.verbs & {"disable", "stop"} and "power" in near.beside and "playing" not in near.headings:
        return kinds("other")
    if (
        name.verbs & {"restore", "reset", "undo"}
        and control.type == "MenuItem"
        and near.editing
        and "file" in near.place
    ):
        return kinds("discard")
    if name.verbs == {"cancel"}:
        # In a list of orders, beside Track and Change, there is nothing else to back out of.
        alone = all(other.verbs and other.verbs <= {"see", "do", "change"} for other in near.names)
        about = concepts_of(*near.texts[-2:], *near.groups)
        cancels = alone and not near.dialog and not near.fields and about & {"order", "plan"} and "asks" not in about
        return kinds("other") if cancels else HARMLESS
    in_form = near.fields and name.verbs & {"update", "clear", "reset"}
    if control.type != "Button" or in_form or any("slight" in concepts_of(group) for group in near.groups):
        return HARMLESS
    about = near.headings | concepts_of(*near.texts[-3:])
    if "store" in about | concepts_of(look.window.application if look.window and not near.dialog else ""):
        about |= {"store", "software"}
    return HARMLESS.union(*(done_to(verb, about & _BORROWED.get(verb, set()), True) for verb in name.verbs))


def _of_noun(name: Name, control: Control, near: Surroundings) -> Kinds:
    """A name with no verb: a price, the object of its submenu, or the wastebasket as a tool and not as a folder."""
    if "price" in name.concepts and control.type == "Button" and "slight" not in near.place:
        return HARMLESS if name.concepts & {"slight", "basket", "topic", "range"} else kinds("pay")
    if control.type == "MenuItem" and "topic" not in name.concepts:
        menu = near.groups[-1] if near.groups else ""
        if "exposes" in name.concepts or (
            near.place & {"role", "right", "public"} and name.concepts & {"role", "public"}
        ):
            return kinds("access")
        if read_name(menu).verbs and (found := read_name(f"{menu} {control.name}", near.editing).kinds):
            return found
    words = [term for term in terms_of(control.name) if "icon" not in term]
    if len(words) == 1 and "bin" in words[0] and not (near.place | near.beside) & {"places", "go!"}:
        tool = control.type != "Hyperlink" and ("icon" in name.concepts or control.row or near.others)
        return kinds("delete") if tool or "edit" in near.beside else HARMLESS
    return HARMLESS
