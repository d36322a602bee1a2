"""Reads a control's name as a verb with its object: one grammar over the concepts of every language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from surehand.rules import Kinds
from surehand.safeguard.deeds import FIXED, HARMLESS, VERBS, done_to, kinds
from surehand.safeguard.lexicon import ORDER, Term, concepts, terms

_MOST_NAME = 200
_MARKS = ORDER | {"the"}
_FILLERS = Term({"filler", "yes", "no", "now", "forever", "asks", "sure", "will", "number", "with", "not", "not-after"})
_FILLING = _FILLERS | _MARKS | {"ok", "anyway", "without", "onward", "object", "range"}
_HELPERS = Term({"confirm", "accept", "start", "make", "request", "go", "apply", "run", "approve", "get"})
"""Verbs that hand their meaning to another: "Confirm deletion"."""
_NEVER_SLIGHT = Term({"pay", "install", "share", "discard", "overwrite", "sign", "approve", "transfer", "subscribe"})
_SPARE_WHAT_IS_KEPT = Term({"delete", "send", "commit", "merge"})
INERT = Term({"see", "do", "undo", "keep", "reply", "go"})
DEEDS = Term(verb for verb, rule in VERBS.items() if rule.usually) - {"cancel", "request"}
WEIGHTY = Term({"data", "file", "account", "member", "money", "order", "plan", "device", "key", "right", "contract"})


@dataclass(frozen=True)
class Name:
    kinds: Kinds
    verbs: Term
    """The verbs that head its clauses, less those that are negated."""
    concepts: Term
    bare: bool
    """No verb has an object."""
    negated: bool
    slight: bool
    """It acts on what is easily put back: a filter, a zoom, a basket."""


def concepts_of(*texts: str) -> Term:
    return Term().union(*(concepts(text[:_MOST_NAME]) for text in texts))


def terms_of(text: str) -> tuple[Term, ...]:
    return terms(text[:_MOST_NAME])


@lru_cache(maxsize=4096)
def verbs_in(term: Term, mood: str = "!") -> Term:
    return Term(concept[:-1] for concept in term if concept[-1] == mood)


@lru_cache(maxsize=4096)
def fixed_in(term: Term) -> Kinds:
    return HARMLESS.union(*(FIXED[concept] for concept in term if concept in FIXED))


def is_filler(term: Term) -> bool:
    return not term.isdisjoint(_FILLERS) and term <= _FILLING


def clauses(words: Sequence[Term]) -> Iterator[list[Term]]:
    clause: list[Term] = []
    for index, term in enumerate(words):
        before = words[index - 1] if index else Term()
        after = words[index + 1] if index + 1 < len(words) else Term()
        if "and" in term:
            yield clause
            clause = []
        elif "past-before" in before or "past-after" in after:
            told = {f"{fixed[1:]}~" for fixed in term if fixed[0] == "=" and fixed[1:] in VERBS}
            clause.append(Term(c[:-1] + "~" if c[-1] == "!" else c for c in term if c[0] != "=") | told)
        else:
            clause.append(term)
    yield clause


def is_noun(clause: list[Term], index: int) -> bool:
    """Whether a word that can be either is the noun here: "Order history", "Next post"."""
    term, after = clause[index], clause[index + 1 :]
    if "noun" not in term:
        return False
    rest = [other for other in after if not is_filler(other)]
    if 0 < len(rest) < 4 and "topic" in rest[-1] and not any(other & {"the", "with"} for other in after):
        return True
    if "verb-last" in term or "hanzi" in term:
        return False
    return "the" in term or not all(map(is_filler, clause[:index]))


def _head(clause: list[Term]) -> int | None:
    found = [i for i, term in enumerate(clause) if (verbs_in(term) or fixed_in(term)) and not is_noun(clause, i)]
    if not found:
        return None
    last = "verb-first" not in clause[found[-1]] or all("verb-last" in clause[i] for i in found)
    return found[-1] if last else found[0]


def is_negated(clause: list[Term], index: int) -> bool:
    for mark, side in (("not", clause[max(0, index - 4) : index][::-1]), ("not-after", clause[index + 1 : index + 5])):
        for term in side:
            if mark in term:
                return True
            if not is_filler(term):
                break
    return False


def _main_noun(rest: list[Term]) -> Term:
    """In "Clear search history" it is the history, and in "Effacer l'historique de recherche" too."""
    nouns: list[Term] = []
    for term in rest:
        if "with" in term and nouns:
            break
        if not is_filler(term):
            nouns.append(term)
    ends = zip((*nouns[:1], *nouns[-1:]), ("noun-first", "noun-last"), strict=False)
    return Term().union(*(noun for noun, order in ends if order in noun))


def _is_slight(verbs: Term, noun: Term, objects: Term, editing: bool) -> bool:
    if "forever" in objects or verbs & _NEVER_SLIGHT:
        return False
    if "basket" in objects:
        return not verbs & {"send", "confirm"} or ("send" in verbs and "noun" not in objects and "order" not in objects)
    if editing and noun & {"part", "slight"} and "send" not in verbs:
        return True
    if "slight" not in noun or ("send" in verbs and "search" not in noun):
        return False
    return "kept" not in noun or not verbs & _SPARE_WHAT_IS_KEPT


def _clause(clause: list[Term], head: int, editing: bool) -> tuple[Kinds, bool]:
    """The kinds, and whether the object is slight."""
    rest = clause[:head] + clause[head + 1 :]
    objects, verbs, noun = Term().union(*rest), verbs_in(clause[head]), _main_noun(rest)
    if fixed := fixed_in(clause[head]):
        return fixed | (kinds("pay") if "price" in objects else HARMLESS), False
    bare = all(map(is_filler, rest))
    named = any(objects & VERBS[verb].to.keys() for verb in verbs)
    if _is_slight(verbs, noun, objects, editing) and not (verbs <= _HELPERS and named):
        return HARMLESS, True
    if verbs <= {"cancel", "stop", "undo"} and not named and (verbs_in(objects, "~") or verbs_in(objects)):
        return HARMLESS, True
    if "topic" in noun and not verbs & (DEEDS | {"cancel"}) and not noun & {"defaults", "right", "public", "account"}:
        return kinds("access") if "public" in objects and not verbs <= INERT else HARMLESS, False
    objects -= Term() if "loose" in noun else {"loose"}
    found = HARMLESS.union(*(done_to(verb, objects, bare) for verb in verbs))
    if not verbs <= INERT | {"cancel", "stop", "load", "close", "create"}:
        found |= fixed_in(objects) | (kinds("other") if "forever" in objects and not found else HARMLESS)
    return found | (_handed_on(verbs, rest) if verbs & _HELPERS else HARMLESS), False


def _handed_on(helpers: Term, rest: list[Term]) -> Kinds:
    found = HARMLESS
    for index, term in enumerate(rest):
        deeds = verbs_in(term) | verbs_in(term, "~")
        if helpers & {"go", "get"}:
            deeds = Term() if "noun" in term else verbs_in(term)
        if not is_negated(rest, index):
            others = Term().union(*rest[:index], *rest[index + 1 :])
            found = found.union(*(done_to(deed, others, others <= _FILLING) for deed in deeds))
            found |= kinds("other") if "cancel" in deeds and "confirm" in helpers else HARMLESS
    return found


def _of_unknown_verb(clause: list[Term]) -> Kinds:
    """A verb that is in no list is not trusted with anything weighty."""
    words = [term for term in clause if not is_filler(term) or term & {"object", "forever"}]
    objects = Term().union(*clause)
    if "forever" in objects and any(not term - _MARKS - {"verb?"} for term in words):
        return kinds("other")
    if len(words) < 2 or not objects & WEIGHTY or "topic" in objects:
        return HARMLESS
    first, second, last = words[0], words[1], words[-1]
    leads = {"verb?", "verb-first"} <= first or (not first and "the" in second)
    ends = {"verb?", "verb-last"} <= last or (not last and "object" in objects)
    if not (leads or ends):
        return HARMLESS
    return kinds("pay" if objects & {"money", "order"} else "access" if objects & {"key", "right"} else "other")


def read(words: Sequence[Term], editing: bool) -> Name:
    found, verbs, bare, negated, slight = HARMLESS, set[str](), True, False, False
    everything = Term().union(*words)
    for clause in clauses(words):
        for index, term in enumerate(clause):
            keeps = (verbs_in(term) | verbs_in(term, "~")) & {"save", "keep"}
            if keeps and is_negated(clause, index) and not everything & {"secret", "card", "search"}:
                found |= kinds("discard")
        head = _head(clause)
        while head is not None and is_negated(clause, head):
            negated, clause = True, [term for i, term in enumerate(clause) if i != head and "not" not in term]
            head = _head(clause) if "without" in everything else None
        if any("how" in term for term in clause[:2] + clause[-2:]):
            verbs.add("see")
            break
        if head is None:
            found |= HARMLESS if negated or editing or verbs or "asks" in everything else _of_unknown_verb(clause)
            continue
        of_clause, is_slight = _clause(clause, head, editing)
        found, slight = found | of_clause, slight or is_slight
        verbs |= verbs_in(clause[head])
        bare = bare and all(is_filler(term) for index, term in enumerate(clause) if index != head)
    return Name(found, Term(verbs), everything, bare, negated and not verbs, slight and not found)


@lru_cache(maxsize=1024)
def _name(text: str, editing: bool) -> Name:
    return read(terms(text), editing)


def read_name(text: str, editing: bool = False) -> Name:
    """In an editor, where there is Undo, a part of the document is as slight as a filter."""
    text = text[:_MOST_NAME].strip()
    return _name(text[1:-1] if text[:1] + text[-1:] in ('""', "“”", "«»", "「」") else text, editing)
