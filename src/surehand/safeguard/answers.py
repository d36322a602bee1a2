"""What a button does as the answer to a question, or as the end of a form."""

from dataclasses import dataclass

from surehand.rules import Kinds
from surehand.safeguard.deeds import HARMLESS, done_to, kinds
from surehand.safeguard.grammar import INERT, WEIGHTY, Name, concepts_of, read_name
from surehand.safeguard.lexicon import Term
from surehand.safeguard.sentences import Said, read_said
from surehand.safeguard.surroundings import Surroundings
from surehand.screen import Control

_AGREEING = Term({"confirm", "accept", "apply", "start"})
_VAGUE = Term({"confirm", "clear", "reset", "start", "stop", "disable", "change"})
_MOST_FIELDS = 4
"""A dialog with more is a form, and its labels are no question."""


@dataclass(frozen=True)
class _Question:
    near: Surroundings
    said: Said
    others: list[Name]
    editing: bool

    @property
    def way_out(self) -> bool:
        return any(refuses(other) or other.verbs == {"close"} for other in self.others)

    @property
    def has_its_answer(self) -> bool:
        """Whether another button is the one that goes through with it."""
        return any(other.kinds or ("yes" in other.concepts and not refuses(other)) for other in self.others)


def refuses(name: Name) -> bool:
    if name.kinds or ("yes" in name.concepts and name.verbs and "keep" not in name.verbs):
        return False
    backs_out = name.verbs and name.verbs <= {"cancel", "stop", "keep", "refuse"}
    return bool(name.negated or backs_out or (name.concepts & {"no", "back"} and "yes" not in name.concepts))


def _agrees(name: Name) -> bool:
    """Whether it is an answer that could stand under any question."""
    return bool(name.verbs & _AGREEING or "yes" in name.concepts) and name.verbs <= _AGREEING | {"go"}


def of_answer(name: Name, own: Kinds, control: Control, near: Surroundings, editing: bool) -> Kinds:
    """What the words and fields around it add to `own`, which the control's name says by itself."""
    if control.type == "MenuItem":
        return HARMLESS
    others = [read_name(other.name, editing) for other in near.others]
    choosing = any(map(refuses, others)) or bool(others and near.dialog) or (bool(name.verbs & _VAGUE) and name.bare)
    choosing = choosing and len(near.fields) <= _MOST_FIELDS and (near.dialog or "onward" not in name.concepts)
    zones = [group for group in near.groups if "final" in concepts_of(group)]
    said = read_said("\n".join((near.title, *zones, *near.texts)), editing, choosing)
    question = _Question(near, said, others, editing)
    if own:
        paid = (_of_form(near) | _paid_here(question)) if own <= kinds("send other access") else HARMLESS
        return (
            said.warned | paid & kinds("pay") if near.dialog or "other" in own else (said.warned | paid) & kinds("pay")
        )
    if "cookie" in said.concepts and not name.verbs & {"clear", "reset"}:
        return said.warned & kinds("delete") if said.concepts & {"asks", "will"} and _agrees(name) else HARMLESS
    if refuses(name):
        return _of_refusal(name, question)
    if control.type != "Button" and not _agrees(name) and not (near.dialog or name.verbs & said.asked):
        return HARMLESS
    if not others and not near.fields and "asks" not in said.concepts and _acknowledges(name):
        return said.warned if "final" in said.concepts and "ok" in name.concepts else HARMLESS
    if said.offers_to_save:
        saves = "save" in name.verbs or "save!" in name.concepts or (_agrees(name) and "anyway" not in name.concepts)
        return (
            said.warned & kinds("overwrite")
            if saves
            else kinds("" if name.verbs and name.verbs <= INERT else "discard")
        )
    if name.slight or (name.verbs and name.verbs <= INERT and "yes" not in name.concepts):
        return _of_aside(name, question)
    return _of_agreement(name, question) if _agrees(name) else _of_other_answer(name, question)


def _acknowledges(name: Name) -> bool:
    return bool(name.concepts & {"noted", "close!"}) and name.bare


def _of_refusal(name: Name, question: _Question) -> Kinds:
    said, others = question.said, question.others
    if said.offers_to_save and "no" in name.concepts and not name.verbs and "back" not in name.concepts:
        return kinds("discard")
    # Under "Cancel this order?", with "Keep it" as the only other answer, Cancel is no refusal.
    if others and all(map(refuses, others)) and "keep" not in name.verbs and not name.concepts & {"no", "not"}:
        keeping = all("keep" in other.verbs for other in others)
        if name.verbs & said.asked:
            return said.warned or kinds("other" if "refuse" in name.verbs else "")
        if keeping:
            return said.warned & kinds("discard")
    if "refuse" in name.verbs and any(other.verbs & {"approve", "accept"} for other in others):
        about = said.concepts | concepts_of(question.near.page)
        decides = any("approve" in other.verbs for other in others) or about & {"approve!", "approve~", "contract"}
        return kinds("other") if decides and not about & {"exposes", "right", "device", "sensor"} else HARMLESS
    return HARMLESS


def _of_aside(name: Name, question: _Question) -> Kinds:
    """Words that look harmless still go through with a warning when no other button does."""
    said, near = question.said, question.near
    if question.has_its_answer or (
        "see" in name.verbs and not name.verbs & said.asked and "onward" not in name.concepts
    ):
        return HARMLESS
    if "go" in name.verbs:
        steps_on = name.bare and not near.fields and (near.dialog or "final" in said.concepts)
        return said.warned if steps_on or (near.dialog and "discard" in said.warned) else HARMLESS
    if name.slight:
        return said.warned if said.concepts & {"final", "forever"} and question.way_out else HARMLESS
    only = question.others and all(map(refuses, question.others)) and not near.fields
    return said.warned if only or name.verbs & said.asked else HARMLESS


def _of_agreement(name: Name, question: _Question) -> Kinds:
    near, said = question.near, question.said
    if near.fields and concepts_of(near.fields[-1].name) & {"coupon", "search"} and "apply" in name.verbs:
        return HARMLESS
    found = said.warned | _of_form(near)
    if "onward" in name.concepts and not near.dialog:
        return found
    heading = read_name(near.title or near.page, question.editing).kinds
    heading = heading.union(*(read_name(group, question.editing).kinds for group in near.groups))
    heading |= said.kinds if len(near.fields) <= _MOST_FIELDS else HARMLESS
    if not name.concepts & {"topic", "message"}:
        found |= heading - kinds("overwrite") if "search" in concepts_of(near.title) else heading
        found |= _paid_here(question) if name.verbs & {"confirm", "accept"} or question.way_out else HARMLESS
    if name.verbs & {"confirm", "accept"} and not name.concepts & {"topic", "message", "slight"}:
        about = concepts_of(near.title, near.page, *near.groups) - {"order", "plan", "public", "protection"}
        about |= said.concepts & {"role", "right", "invitation", "contract", "expense"}
        found |= done_to("confirm", about, True) | kinds("other" if about & {"approve!", "approve~"} else "")
    return found or _of_doubt(question)


def _paid_here(question: _Question) -> Kinds:
    """A sum, on a page or in a dialog that is about a payment or an order."""
    near = question.near
    about = concepts_of(near.title, near.page, *near.groups) | question.said.concepts
    summed = "price" in about or "amount" in concepts_of(*(field.name for field in near.fields))
    return (
        kinds("pay") if summed and (near.dialog or about & {"money", "order", "plan", "total", "wallet"}) else HARMLESS
    )


def _of_doubt(question: _Question) -> Kinds:
    """An application that asks in words that are in no list has a reason to ask."""
    said, near = question.said, question.near
    asks = bool(said.concepts & {"asks", "will"}) and (near.dialog or bool(said.concepts & WEIGHTY))
    unknown = asks and question.way_out and not near.fields and not said.understood
    return kinds("other") if unknown and "slight" not in said.concepts else HARMLESS


def _of_other_answer(name: Name, question: _Question) -> Kinds:
    """An answer in words of its own: Reload, Import, "Nuke it"."""
    said, near = question.said, question.near
    asked_for = name.verbs & said.asked
    if "save" in name.verbs:
        warned = said.warned - kinds("discard delete" if "final" in said.concepts else "discard delete other")
        return warned if near.dialog or asked_for or "will" in said.concepts else HARMLESS
    if name.verbs and name.verbs <= {"close", "leave"} and not asked_for and name.bare:
        means_it = "leave" in name.verbs or "anyway" in name.concepts or not question.has_its_answer
        return said.warned & kinds("discard") if means_it else HARMLESS
    if not name.verbs and "topic" in name.concepts and (question.has_its_answer or not question.way_out):
        return HARMLESS
    if question.has_its_answer and not asked_for and (name.verbs or not question.way_out):
        return said.warned & kinds("discard") if name.verbs & {"load", "go", "leave"} else HARMLESS
    titled = read_name(near.title, question.editing)
    found = said.warned | (titled.kinds if titled.verbs & name.verbs else HARMLESS)
    if "topic" in name.concepts and not near.dialog and "will" not in said.concepts:
        return HARMLESS
    if not name.verbs or name.verbs & {"get", "make", "arrange"}:
        paid = near.dialog or "wallet" in said.concepts
        found |= _of_form(near) | (_paid_here(question) if paid else HARMLESS)
    if not (found or name.verbs or question.has_its_answer) and said.concepts & {"will", "not", "slight"} == {"will"}:
        found = kinds("other") if said.concepts & WEIGHTY or near.dialog else HARMLESS
    if name.verbs & {"add", "update", "change"}:
        found |= _of_form(near) & kinds("access")
    if not name.verbs and near.dialog and question.way_out and not near.fields:
        found |= said.kinds | _of_doubt(question)
    if found and name.bare:
        found = found.union(*(done_to(verb, said.concepts & {"software", "member"}, True) for verb in name.verbs))
    return found


def _of_form(near: Surroundings) -> Kinds:
    found, named = HARMLESS, [(field, concepts_of(field.name)) for field in near.fields[-12:]]
    if not named or named[-1][1] & {"search", "coupon"}:
        return found
    everything = Term().union(*(words for field, words in named if field.type not in ("CheckBox", "RadioButton")))
    if "card" in everything or {"payee", "amount"} <= everything:
        found |= kinds("pay")
    for field, words in named[-4:]:
        chosen = read_name(field.value or "")
        if field.type == "ComboBox" and not words & {"slight", "search"} - ({"slight"} if "kept" in words else set()):
            found |= HARMLESS if "topic" in words else chosen.kinds
            found |= kinds("access") if chosen.concepts & {"role", "public", "exposes"} else HARMLESS
        elif field.type == "RadioButton" and "checked" in field.states:
            found |= read_name(field.name).kinds - kinds("pay send")
        elif field.type == "Edit" and field.value and "prompt" in words:
            found |= kinds("command")
        elif field.type == "Edit" and field.value and "composer" in words and not found:
            found |= HARMLESS if near.dialog and "payee" not in everything else kinds("send")
        elif field.type == "Edit" and "confirm!" in words and chosen.bare:
            found |= chosen.kinds | read_said(field.name, choosing=True).kinds - kinds("access")
    return found
