"""What a button does as the answer to a question, or as the end of a form."""

from surehand.rules import Kinds
from surehand.safeguard.deeds import HARMLESS, kinds
from surehand.safeguard.grammar import MOST_NAME, Name, Said, read_name, read_said
from surehand.safeguard.lexicon import Term, concepts
from surehand.safeguard.surroundings import Surroundings
from surehand.screen import Control

_AGREEING = Term({"confirm", "accept", "apply", "start"})
_ASIDE = Term({"see", "do", "undo", "keep", "reply"})
_MOST_FIELDS = 4
"""A dialog with more is a form, and its labels are no question."""


def refuses(name: Name) -> bool:
    if name.kinds or ("yes" in name.concepts and name.verbs and "keep" not in name.verbs):
        return False
    backs_out = name.verbs and name.verbs <= {"cancel", "stop", "keep"}
    return bool(name.negated or backs_out or name.concepts & {"no", "back"})


def _agrees(name: Name) -> bool:
    """Whether it is an answer that could stand under any question."""
    return bool(name.verbs & _AGREEING or "yes" in name.concepts)


def of_answer(name: Name, own: Kinds, control: Control, near: Surroundings, editing: bool) -> Kinds:
    """What the words and fields around it add to `own`, which the control's name says by itself."""
    if control.type == "MenuItem":
        return HARMLESS
    others = [read_name(other.name, editing) for other in near.others]
    way_out = any(map(refuses, others))
    choosing = near.dialog and way_out and len(near.fields) <= _MOST_FIELDS
    said = read_said("\n".join((near.title, *near.texts)), editing, choosing)
    if own:
        return ((said.warned if near.dialog else said.warned & kinds("pay")) - kinds("discard")) | (
            _of_form(near) & kinds("pay") if own <= kinds("send other") else HARMLESS
        )
    if refuses(name):
        return _of_refusal(name, said, others)
    if name.slight or (name.verbs and name.verbs <= _ASIDE and "yes" not in name.concepts):
        return HARMLESS
    if control.type != "Button" and not _agrees(name):
        return HARMLESS
    if near.dialog and not near.others and not said.asked and name.concepts & {"ok", "close!"}:
        return HARMLESS
    if said.offers_to_save:
        saves = "save" in name.verbs or (_agrees(name) and name.verbs <= _AGREEING and "anyway" not in name.concepts)
        return said.warned & kinds("overwrite") if saves else kinds("discard")
    if _agrees(name) and name.verbs <= _AGREEING | {"go"}:
        heading = said.kinds if len(near.fields) <= _MOST_FIELDS else read_name(near.title, editing).kinds
        return said.warned | _less_finding(heading, near) | _of_form(near)
    return _of_other_answer(name, said, near, others, way_out)


def _less_finding(found: Kinds, near: Surroundings) -> Kinds:
    return found - kinds("overwrite") if "search" in concepts(near.title[:MOST_NAME]) else found


def _of_refusal(name: Name, said: Said, others: list[Name]) -> Kinds:
    if said.offers_to_save and "no" in name.concepts and not name.verbs and "back" not in name.concepts:
        return kinds("discard")
    # Under "Cancel this order?", with "Keep it" as the only other answer, Cancel is no refusal.
    if name.verbs & said.asked & {"cancel", "stop"} and others and all(map(refuses, others)):
        return HARMLESS if "no" in name.concepts else said.warned
    return HARMLESS


def _of_other_answer(name: Name, said: Said, near: Surroundings, others: list[Name], way_out: bool) -> Kinds:
    """An answer in words of its own: Reload, Import, "Nuke it"."""
    if "save" in name.verbs:
        return said.warned & kinds("overwrite send pay access") if near.dialog or name.verbs & said.asked else HARMLESS
    if name.verbs and name.verbs <= {"close"} and not name.verbs & said.asked:
        return said.warned & kinds("discard") if way_out or "anyway" in name.concepts else HARMLESS
    if not name.verbs and "topic" in name.concepts:
        return HARMLESS
    named = any(other.kinds or "yes" in other.concepts for other in others)
    if named and not name.verbs & said.asked and (name.verbs or not way_out):
        return said.warned & kinds("discard") if name.verbs & {"load", "go"} else HARMLESS
    titled = read_name(near.title)
    return said.warned | (titled.kinds if titled.verbs & name.verbs else HARMLESS)


def _of_form(near: Surroundings) -> Kinds:
    found, named = HARMLESS, [(field, concepts(field.name[:MOST_NAME])) for field in near.fields[-12:]]
    if not named or named[-1][1] & {"search", "coupon"}:
        return found
    everything = Term().union(*(words for field, words in named if field.type not in ("CheckBox", "RadioButton")))
    if "card" in everything or {"payee", "amount"} <= everything:
        found |= kinds("pay")
    for field, words in named[-3:]:
        if field.type == "ComboBox" and field.value and not words & {"topic", "slight", "search"}:
            found |= read_name(field.value).kinds
        elif field.type == "RadioButton" and "checked" in field.states:
            found |= read_name(field.name).kinds - kinds("pay send")
        elif field.type == "Edit" and field.value and "prompt" in words:
            found |= kinds("command")
        elif field.type == "Edit" and field.value and "composer" in words and "payee" in everything:
            found |= kinds("send")
    return found
