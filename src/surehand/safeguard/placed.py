"""What a name means where it stands: Delete in an editor's Edit menu, Get in an app store, Reply under a comment."""

from surehand.rules import Kinds
from surehand.safeguard.deeds import HARMLESS, done_to, kinds
from surehand.safeguard.grammar import Name, concepts_of, read_name, terms_of
from surehand.safeguard.lexicon import Term
from surehand.safeguard.surroundings import Surroundings
from surehand.screen import Control, Layer, Look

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


def is_editing(control: Control, look: Look) -> bool:
    """Whether the control works on a document that has Undo."""
    window = look.window
    titles = [w.title[-40:] for w in look.windows if window and w.id == window.owner]
    place = concepts_of(window.application, window.title[-40:], *titles) if window else Term()
    if "database" in place:
        return False
    native = control.layer is not Layer.PAGE and "mailer" not in place
    return "editor" in place or (native and any(map(_is_document, look.controls)))


def _is_document(control: Control) -> bool:
    roomy = "multiline" in control.states or control.type == "DataItem"
    return control.layer is Layer.WINDOW and roomy and "editable" in control.states


def in_place(name: Name, control: Control, look: Look, near: Surroundings, editing: bool) -> Kinds:
    place = concepts_of(near.title, *near.groups)
    beside = concepts_of(*(other.name for other in near.others))
    if name.kinds:
        return HARMLESS if _is_tame(name, control, look, near, editing, place, beside) else name.kinds
    if name.concepts & {"reply!", "contact"} or (
        "remark" in name.concepts and not name.verbs & {"see", "do", "cancel"}
    ):
        written = any(field.value and _is_composer(field, name) for field in near.fields)
        written = written and not name.negated and not name.verbs & {"cancel", "do"} and "topic" not in name.concepts
        return kinds("send") if written and control.type in ("Button", "Image") else HARMLESS
    if not name.verbs and control.type == "MenuItem" and near.groups and "topic" not in name.concepts:
        return _of_noun(name, control, place, beside) or _under(near.groups[-1], control.name, editing)
    if not name.verbs:
        return _of_noun(name, control, place, beside)
    if (
        name.bare
        and name.verbs == {"cancel"}
        and not near.dialog
        and not near.fields
        and all(read_name(o.name).verbs <= {"see", "do", "change"} and read_name(o.name).verbs for o in near.others)
    ):
        about = concepts_of(*near.texts[-2:], *near.groups)
        return kinds("other") if about & {"order", "plan"} and "asks" not in about else HARMLESS
    if "format" in name.concepts and (place | concepts_of(near.page, *near.texts)) & {"disk", "bin"} and not editing:
        return kinds("delete")
    if name.bare and name.verbs & {"disable", "stop"} and "power" in beside:
        return kinds("other")
    if not name.bare or control.type != "Button":
        return HARMLESS
    application = look.window.application if look.window and not near.dialog else ""
    about = place | concepts_of(near.page, *near.texts[-3:]) | concepts_of(application) & {"store"}
    about |= {"software"} if "store" in about else Term()
    if "slight" in place or (near.fields and name.verbs & {"update", "clear", "reset"}):
        return HARMLESS
    objects = {verb: about & _BORROWED.get(verb, set()) for verb in name.verbs}
    return HARMLESS.union(*(done_to(verb, named, True) for verb, named in objects.items()))


def _is_tame(
    name: Name, control: Control, look: Look, near: Surroundings, editing: bool, place: Term, beside: Term
) -> bool:
    """Whether a name that would be stopped by itself only edits, searches or tidies a basket here."""
    fields = [concepts_of(field.name) for field in near.fields[-6:]]
    searching = "search" in place.union(beside, *fields)
    if "forever" in name.concepts or "database" in concepts_of(near.page):
        return False
    if control.type == "Hyperlink" and not name.bare and "reading" in place | concepts_of(near.page):
        return not name.concepts & {"now", "price", "filler", "remark"} and len(terms_of(control.name)) > 2
    words = terms_of(control.name)
    if control.type != "Button" and len(words) == 2 and words[1] & {"topic", "thing", "the"} == {"topic"}:
        return not name.verbs & {
            "delete",
            "remove",
            "clear",
            "reset",
            "discard",
            "restore",
            "overwrite",
            "cancel",
        } and not name.concepts & {"right", "public"}
    if control.type == "Hyperlink" and "reset" in name.verbs and "login" in concepts_of(near.page) | beside:
        return True
    if "bar" in name.concepts and name.bare and "grant!" in beside and near.dialog:
        return True
    if "grant" in name.verbs and "cookie" in concepts_of(near.title, *near.groups, *near.texts):
        return True
    if "replace" in name.verbs and not name.concepts & {"version", "account", "exists"} and "file" not in name.concepts:
        asked = concepts_of(*near.texts) & {"exists", "file", "final"}
        return not asked and (editing or searching or "edit" in place)
    if control.type == "MenuItem" and "part" in name.concepts and place & {"part", "edit"}:
        return not read_name(control.name, True).kinds
    if not name.bare:
        return "clear" in name.verbs and "search" in place and not name.concepts & {"data", "file", "message"}
    if "power" in name.concepts and (place | beside | concepts_of(near.page)) & {"playing"}:
        return True
    if name.verbs & {"delete", "remove", "clear"}:
        focus = look.focused
        in_text = editing or bool(focus and focus.type == "Edit")
        if control.type == "MenuItem" and in_text and ("edit" in place or "paste" in beside):
            return not beside & {"rename", "bin"}
        keypad = sum(other.name.strip().isdigit() for other in near.others) > 1 or "calculator" in concepts_of(
            near.page
        )
        filtering = "search" in place or (bool(fields) and all("search" in field for field in fields))
        tidying = bool(name.verbs - {"delete"}) and filtering and not control.row
        return keypad or tidying or "basket" in place | concepts_of(near.page)
    only_search = bool(fields) and all("search" in field for field in fields)
    return "submit" in name.concepts and (only_search or "search" in place)


def _under(menu: str, item: str, editing: bool) -> Kinds:
    """The item of a submenu may be the object of its verb: Move to, and then Trash."""
    if concepts_of(menu) & {"role", "right", "public"} and concepts_of(item) & {"role", "public", "exposes"}:
        return kinds("access")
    return read_name(f"{menu} {item}", editing).kinds if read_name(menu).verbs else HARMLESS


def _is_composer(field: Control, name: Name) -> bool:
    words = concepts_of(field.name)
    wanted = "multiline" in field.states or words & {"composer", "payee"} or "reply" in name.verbs
    return field.type in ("Edit", "Document") and bool(wanted) and "search" not in words


def _of_noun(name: Name, control: Control, place: Term, beside: Term) -> Kinds:
    """A name with no verb: a price, or the wastebasket as a tool and not as a folder."""
    if "price" in name.concepts and control.type == "Button" and "slight" not in place:
        return HARMLESS if name.concepts & {"slight", "basket", "topic", "range"} else kinds("pay")
    if control.type == "MenuItem" and "exposes" in name.concepts:
        return kinds("access")
    words = [term for term in terms_of(control.name) if "icon" not in term]
    if len(words) == 1 and "bin" in words[0] and not (place | beside) & {"places", "go!"}:
        tool = control.type in ("Button", "Image", "MenuItem") and ("icon" in name.concepts or control.row or beside)
        return kinds("delete") if tool or "edit" in beside else HARMLESS
    return HARMLESS
