"""What the fields of a form say that its button will do."""

from surehand.rules import Kinds
from surehand.safeguard.deeds import HARMLESS, kinds
from surehand.safeguard.grammar import read_name
from surehand.safeguard.lexicon import Term
from surehand.safeguard.sentences import read_said
from surehand.safeguard.surroundings import Surroundings
from surehand.screen import Control


def of_form(near: Surroundings) -> Kinds:
    if not near.fields or near.labels[-1] & {"search", "coupon"}:
        return HARMLESS
    fields = list(zip(near.fields, near.labels, strict=True))
    typed = Term().union(*(label for field, label in fields if field.type not in ("CheckBox", "RadioButton")))
    if "card" in typed or {"payee", "amount"} <= typed:
        return kinds("pay")
    mailed = "payee" in typed or not near.dialog
    return HARMLESS.union(*(_of_field(field, label, mailed) for field, label in fields[-4:]))


def _of_field(field: Control, label: Term, mailed: bool) -> Kinds:
    value = read_name(field.value or "")
    if field.type == "ComboBox" and ("actions" in label or not label & {"slight", "search"}):
        opened = kinds("access") if value.concepts & {"role", "public", "exposes"} else HARMLESS
        return opened if "topic" in label and value.kinds <= kinds("pay send") else opened | value.kinds
    if field.type == "RadioButton" and "checked" in field.states:
        return read_name(field.name).kinds - kinds("pay send")
    if field.type != "Edit":
        return HARMLESS
    if field.value and "prompt" in label and "topic" not in label:
        return kinds("command")
    if field.value and "composer" in label and mailed:
        return kinds("send")
    # "Type DELETE to confirm"
    return value.kinds | read_said(field.name, choosing=True).kinds if "confirm!" in label and value.bare else HARMLESS


def has_writing(near: Surroundings, replying: bool) -> bool:
    """Whether a message stands ready to be sent."""
    return any(
        field.type == "Edit"
        and field.value
        and "search" not in label
        and (label & {"composer", "payee"} or (not near.editing and (replying or "multiline" in field.states)))
        for field, label in zip(near.fields, near.labels, strict=True)
    )


def leaves_contact(near: Surroundings) -> bool:
    """Whether it is the one button under a telephone number or an e-mail address, in a form that is no log-in."""
    filled = Term().union(*(label for field, label in zip(near.fields, near.labels, strict=True) if field.value))
    return "reachable" in filled and "secret" not in filled and not near.dialog and len(near.others) < 2


def only_searches(near: Surroundings) -> bool:
    return "search" in near.place or (bool(near.labels) and all("search" in label for label in near.labels))
