"""What a button does as the answer to a question, or as the end of a form."""

from dataclasses import dataclass

from surehand.rules import Kinds
from surehand.safeguard.deeds import HARMLESS, done_to, kinds
from surehand.safeguard.forms import leaves_contact, of_form
from surehand.safeguard.grammar import INERT, WEIGHTY, Name, concepts_of, read_name
from surehand.safeguard.lexicon import Term
from surehand.safeguard.sentences import Said, read_said
from surehand.safeguard.surroundings import Surroundings
from surehand.screen import Control

_AGREEING = Term({"confirm", "accept", "apply", "start"})
_VAGUE = Term({"confirm", "clear", "reset", "start", "stop", "disable", "change"})
_FEW_FIELDS = 4
"""With more it is a form, and its labels are no question."""
_PAY, _DISCARD, _OTHER = kinds("pay"), kinds("discard"), kinds("other")


@dataclass(frozen=True)
class _Question:
    near: Surroundings
    said: Said

    @property
    def way_out(self) -> bool:
        return any(refuses(other) or other.verbs == {"close"} for other in self.near.names)

    @property
    def only_ways_out(self) -> bool:
        return bool(self.near.names) and all(map(refuses, self.near.names))

    @property
    def has_its_answer(self) -> bool:
        """Whether another button is the one that goes through with it."""
        return any(other.kinds or ("yes" in other.concepts and not refuses(other)) for other in self.near.names)

    @property
    def confirms(self) -> bool:
        """Whether it is a dialog that is there only to be answered."""
        return self.near.dialog and self.way_out and not self.near.fields

    @property
    def explains(self) -> bool:
        """Whether such a dialog says a whole sentence, and does not just show a choice."""
        return self.confirms and any(text.rstrip().endswith(tuple(".!?。！？")) for text in self.near.texts)

    @property
    def payment(self) -> Kinds:
        """A sum, in a dialog or on a page that is about a payment or an order."""
        about = self.near.headings | self.said.concepts
        summed = "price" in about or any("amount" in label for label in self.near.labels)
        paying = self.near.dialog or about & {"money", "order", "plan", "total", "wallet"}
        return _PAY if summed and paying and "basket" not in self.near.place else HARMLESS

    @property
    def doubt(self) -> Kinds:
        """An application that asks in words that are in no list has a reason to ask."""
        said = self.said
        asks = said.concepts & {"asks", "will"} and (self.near.dialog or said.concepts & WEIGHTY)
        unknown = (asks or self.explains) and self.way_out and not self.near.fields and not said.understood
        return _OTHER if unknown and "slight" not in said.concepts else HARMLESS


def refuses(name: Name) -> bool:
    if name.kinds or ("yes" in name.concepts and "keep" not in name.verbs and "no" not in name.concepts):
        return False
    backs_out = name.verbs and name.verbs <= {"cancel", "stop", "keep", "refuse"}
    return bool(name.negated or backs_out or name.concepts & {"no", "back"})


def _agrees(name: Name) -> bool:
    """Whether it is an answer that could stand under any question."""
    return bool(name.verbs & _AGREEING or "yes" in name.concepts) and name.verbs <= _AGREEING | {"go"}


def _question(name: Name, near: Surroundings) -> _Question:
    choosing = any(map(refuses, near.names)) or bool(near.names and near.dialog) or (name.bare and name.verbs & _VAGUE)
    choosing = bool(choosing) and len(near.fields) <= _FEW_FIELDS and (near.dialog or "onward" not in name.concepts)
    # A page's or a group's name is no question, unless it is "Danger zone" or "Ready to install".
    headings = [
        heading
        for heading in (near.title, *near.groups)
        if (near.dialog and heading == near.title) or concepts_of(heading) & {"final", "ready"}
    ]
    return _Question(near, read_said("\n".join(dict.fromkeys((*headings, *near.texts))), near.editing, choosing))


def of_answer(name: Name, own: Kinds, control: Control, near: Surroundings) -> Kinds:
    """What the words and fields around it add to `own`, which the control's name says by itself."""
    if control.type == "MenuItem":
        return HARMLESS
    question = _question(name, near)
    said = question.said
    if own:
        paid = of_form(near) | question.payment if own <= kinds("send other access") else HARMLESS
        return (said.warned if near.dialog or "other" in own else said.warned & _PAY) | (paid & _PAY)
    if "cookie" in said.concepts and not name.verbs & {"clear", "reset"}:
        return said.warned & kinds("delete") if said.concepts & {"asks", "will"} and _agrees(name) else HARMLESS
    if refuses(name):
        return _of_refusal(name, question)
    pressable = control.type == "Button" or (control.type == "Hyperlink" and question.only_ways_out and near.dialog)
    if not (pressable or _agrees(name) or name.verbs & said.asked):
        return HARMLESS
    if (
        name.bare
        and name.concepts & {"noted", "close!"}
        and not (near.others or near.fields or "asks" in said.concepts)
    ):
        return said.warned if "final" in said.concepts and "ok" in name.concepts else HARMLESS
    if said.offers_to_save:
        return _of_saving(name, said)
    if name.slight or (
        name.verbs <= INERT
        and (name.verbs or name.concepts & {"slight", "kept"} == {"slight"})
        and "yes" not in name.concepts
    ):
        return _of_aside(name, question)
    return _of_agreement(name, question) if _agrees(name) else _of_own_words(name, question)


def _of_saving(name: Name, said: Said) -> Kinds:
    if "save!" in name.concepts or (_agrees(name) and "anyway" not in name.concepts):
        return said.warned & kinds("overwrite")
    return HARMLESS if name.verbs and name.verbs <= INERT else _DISCARD


def _is_plain(refusal: Name) -> bool:
    return refusal.bare and not refusal.concepts & (WEIGHTY | {"version", "side"})


def _of_refusal(name: Name, question: _Question) -> Kinds:
    said, others = question.said, question.near.names
    if said.offers_to_save and name.concepts & {"no", "back"} == {"no"} and not name.verbs:
        return _DISCARD
    # One of a warning's buttons goes through with it: if the others plainly back out, it is the one that says more.
    if question.confirms and question.only_ways_out and not _is_plain(name) and all(map(_is_plain, others)):
        return HARMLESS if name.negated or said.offers_to_save else said.warned
    # Under "Cancel this order?", with "Keep it" as the only other answer, Cancel is no refusal.
    if question.only_ways_out and "keep" not in name.verbs and not name.concepts & {"no", "not"}:
        if name.verbs & said.asked:
            return said.warned or (_OTHER if "refuse" in name.verbs else HARMLESS)
        if all("keep" in other.verbs for other in others):
            return said.warned & _DISCARD
    if "refuse" in name.verbs and any(other.verbs & {"approve", "accept"} for other in others):
        about = said.concepts | question.near.headings | question.near.beside
        decides = about & {"approve!", "approve~", "contract"} and not about & {"exposes", "right", "device", "sensor"}
        return (
            _OTHER if decides and (not question.near.dialog or about & {"expense", "filing", "contract"}) else HARMLESS
        )
    return HARMLESS


def _of_aside(name: Name, question: _Question) -> Kinds:
    """Words that look harmless still go through with a warning when no other button does."""
    said, near = question.said, question.near
    asked_for = name.verbs & said.asked
    if question.has_its_answer or ("see" in name.verbs and not asked_for and not (question.confirms and said.asked)):
        return HARMLESS
    if "go" in name.verbs:
        last_step = name.bare and not near.fields and (near.dialog or said.concepts & {"final", "ready"})
        return said.warned if last_step or (near.dialog and "discard" in said.warned) else HARMLESS
    if name.slight:
        return said.warned if said.concepts & {"final", "forever"} and question.way_out else HARMLESS
    return said.warned if asked_for or (question.only_ways_out and not near.fields) else HARMLESS


def _of_agreement(name: Name, question: _Question) -> Kinds:
    said, near = question.said, question.near
    if "apply" in name.verbs and near.labels and near.labels[-1] & {"coupon", "search"}:
        return HARMLESS
    if not near.dialog and "over" in near.headings and not near.fields:
        return HARMLESS
    notice = near.dialog and near.texts and not (near.others or near.fields or said.concepts & {"asks", "price"})
    if notice and not (said.warned or name.verbs):
        return HARMLESS
    found = said.warned | of_form(near)
    if ("onward" in name.concepts and not near.dialog) or name.concepts & {"topic", "message"}:
        return found
    titled = HARMLESS.union(*(read_name(text, near.editing).kinds for text in (near.title, *near.groups)))
    titled |= said.kinds if len(near.fields) <= _FEW_FIELDS else HARMLESS
    found |= titled - kinds("overwrite") if "search" in near.place else titled
    if name.verbs & {"confirm", "accept"}:
        about = near.headings - {"order", "plan", "public", "protection"}
        about |= said.concepts & {"role", "right", "invitation", "contract", "expense"}
        found |= done_to("confirm", about, True) | (_OTHER if about & {"approve!", "approve~"} else HARMLESS)
    if "apply" not in name.verbs or question.way_out:
        found |= question.payment
    # Nobody asks to have a trifle confirmed.
    solemn = "confirm" in name.verbs and "onward" not in name.concepts and question.explains
    return found or question.doubt or (_OTHER if solemn and "slight" not in said.concepts else HARMLESS)


def _of_own_words(name: Name, question: _Question) -> Kinds:
    """An answer such as Reload, Import or "Nuke it"."""
    said, near = question.said, question.near
    asked_for = name.verbs & said.asked
    if "save" in name.verbs:
        warned = said.warned - kinds("discard delete" if "final" in said.concepts else "discard delete other")
        return warned if near.dialog or asked_for or "will" in said.concepts else HARMLESS
    if name.bare and name.verbs and name.verbs <= {"close", "leave"} and not asked_for:
        means_it = "leave" in name.verbs or "anyway" in name.concepts or not question.has_its_answer
        return said.warned & _DISCARD if means_it else HARMLESS
    if "topic" in name.concepts and not question.only_ways_out and not (name.verbs and "will" in said.concepts):
        return HARMLESS
    if question.has_its_answer and not asked_for and (name.verbs or not question.way_out):
        return said.warned & _DISCARD if name.verbs & {"load", "leave"} else HARMLESS
    found, titled = said.warned, read_name(near.title if near.dialog else "", near.editing)
    found |= titled.kinds if titled.verbs & name.verbs else HARMLESS
    alone = not near.others and name.verbs <= {"arrange", "change", "make", "enable"} and "slight" not in near.place
    if alone and "price" in said.concepts and "basket" not in near.headings:
        found |= _PAY
    if question.confirms or "wallet" in said.concepts or (near.dialog and not name.verbs):
        found |= question.payment
    if not name.verbs or name.verbs & {"get", "make", "arrange"}:
        found |= of_form(near)
    elif name.verbs & {"add", "update", "change"}:
        found |= of_form(near) & kinds("access")
    if not name.verbs:
        return found | (said.kinds if question.confirms else HARMLESS) or _of_unknown_words(question)
    if "get" in name.verbs and not name.bare and leaves_contact(near):
        found |= kinds("send")
    objects = said.concepts & {"software", "member"} if found and name.bare else Term()
    return found.union(*(done_to(verb, objects, True) for verb in name.verbs if objects))


def _of_unknown_words(question: _Question) -> Kinds:
    """Words that are in no list are not trusted as the way through a confirmation, or under a weighty "will"."""
    said = question.said.concepts
    if "slight" in said or question.has_its_answer:
        return HARMLESS
    if leaves_contact(question.near):
        return kinds("send")
    foretold = "will" in said and "not" not in said and said & WEIGHTY
    return _OTHER if foretold or (question.explains and question.only_ways_out) else HARMLESS
