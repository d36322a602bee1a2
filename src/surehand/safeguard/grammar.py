"""Reads a control's name as a verb with its object: one grammar over the concepts of every language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from surehand.rules import Kinds
from surehand.safeguard.deeds import FIXED, HARMLESS, VERBS, done_to, kinds
from surehand.safeguard.lexicon import ORDER, Term, concepts, terms

_MOST_NAME = 200
_MARKS = ORDER | {"the"}
_FILLERS = Term({"filler", "yes", "no", "now", "forever", "asks", "sure", "will", "number", "with", "not", "not-after"})
_FILLING = (
    _FILLERS | _MARKS | {"ok", "anyway", "without", "onward", "object", "range", "pronoun", "noted", "ready", "payee"}
)
_HELPERS = Term({"confirm", "accept", "start", "make", "request", "go", "apply", "run", "approve", "get", "arrange"})
"""Verbs that hand their meaning to another: "Confirm deletion"."""
_NEVER_SLIGHT = Term(
    {"pay", "transfer", "subscribe", "withdraw", "install", "share", "discard", "overwrite", "approve"}
)
_SPARE_WHAT_IS_KEPT = Term({"delete", "send", "commit", "merge"})
_EDITS = Term(
    {"delete", "remove", "clear", "reset", "replace", "merge", "refuse", "restore", "cancel", "stop", "lock", "commit"}
)
_NO_MERE_TOPIC = Term({"defaults", "public", "protection", "books", "filing", "sharing", "secret", "version"})
INERT = Term({"see", "do", "undo", "keep", "reply", "go"})
_PRICED_IN_PASSING = Term({"go", "save", "remove", "delete", "clear", "apply", "cancel"})
_ABOUT = INERT | {"cancel", "stop", "create"}
"""Verbs after which a deed is only talked about: "Show PayPal", "Cancel send"."""
DEEDS = Term(verb for verb, rule in VERBS.items() if rule.usually) - {"cancel", "request", "refuse"}
WEIGHTY = Term(
    {"data", "file", "account", "member", "person", "money", "order", "plan", "device", "key", "right", "contract"}
)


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
        elif "past-before" in before or "past-after" in after or ("suffix" in after and index + 2 == len(words)):
            told = {f"{fixed[1:]}~" for fixed in term if fixed[0] == "=" and fixed[1:] in VERBS}
            clause.append(Term(c[:-1] + "~" if c[-1] == "!" else c for c in term if c[0] != "=") | told)
        else:
            clause.append(term)
    yield clause


def is_noun(clause: list[Term], index: int) -> bool:
    """Whether a word that can be either is the noun here: "Order history", "Next post", "Order placed"."""
    term = clause[index]
    if "noun" not in term:
        return False
    after = clause[index + 1 :]
    rest = [other for other in after if not is_filler(other)]
    titles = 0 < len(rest) < 4 and rest[-1] & {"topic", "thing"} == {"topic"}
    if titles and not any(other & {"the", "with"} for other in after):
        return True
    if "hanzi" in term:
        return False
    if "verb-first" not in term:
        return bool(rest) and not rest[0] & {"price", "name"} and not verbs_in(rest[0])
    if len(rest) == 1 and rest[0] - ORDER and all(concept[-1] == "~" for concept in rest[0] - ORDER):
        return True
    return "the" in term or not all(map(is_filler, clause[:index]))


def _head(clause: list[Term]) -> int | None:
    found = [i for i, term in enumerate(clause) if (verbs_in(term) or fixed_in(term)) and not is_noun(clause, i)]
    if not found:
        return None
    last = "verb-first" not in clause[found[-1]] or all("verb-last" in clause[i] for i in found)
    return found[-1] if last or "via" in clause[0] else found[0]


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
        if not is_filler(term) and "everything" not in term:
            nouns.append(term)
    ends = zip((*nouns[:1], *nouns[-1:]), ("noun-first", "noun-last"), strict=False)
    return Term().union(*(noun for noun, order in ends if order in noun))


def _is_slight(verbs: Term, noun: Term, objects: Term, editing: bool) -> bool:
    if "forever" in objects or verbs & _NEVER_SLIGHT or ("delete" in verbs and "stored" in objects):
        return False
    if "cookie" in objects and verbs <= {"grant", "accept", "refuse", "enable", "disable", "confirm"}:
        return True
    if "behind" in objects and verbs <= {"send", "move"}:
        return True
    if "basket" in objects:
        return not verbs & {"send", "confirm", "start"} and "bin" not in objects
    if editing and verbs <= _EDITS and (noun if objects & WEIGHTY else objects) & {"part", "slight"}:
        return True
    if "chosen" in noun and verbs & {"delete", "remove"}:  # Outside an editor, it is the selected things that go.
        return False
    if verbs == {"reset"} and "part" in noun and not objects & WEIGHTY:
        return True
    if "slight" not in noun or (objects - noun) & {"script", "prompt"}:
        return False
    if "search" not in noun and ("send" in verbs or (verbs & _HELPERS and (_names(verbs, objects) or "part" in noun))):
        return False
    return "kept" not in noun or "clear" in verbs or not verbs & _SPARE_WHAT_IS_KEPT


def _names(verbs: Term, objects: Term) -> bool:
    """Whether the table of deeds has an entry for the verb with this object."""
    return any(objects & VERBS[verb].to.keys() for verb in verbs)


def _clause(clause: list[Term], head: int, editing: bool) -> tuple[Kinds, bool]:
    """The kinds, and whether the object is slight."""
    rest = clause[:head] + clause[head + 1 :]
    objects, verbs, noun = Term().union(*rest), verbs_in(clause[head]), _main_noun(rest)
    if fixed := fixed_in(clause[head]):
        return fixed | (kinds("pay") if "price" in objects else HARMLESS), False
    found = HARMLESS if verbs <= _ABOUT else _other_deeds(clause, head)
    priced = "price" in objects and (not verbs & {"see", "do"} or ("with" in objects and len(rest) < 4))
    if priced and not objects & {"basket", "range"} and not verbs & _PRICED_IN_PASSING:
        found |= kinds("pay")
    calls_off = verbs <= {"cancel", "stop", "undo"} and (verbs_in(objects, "~") or verbs_in(objects))
    if not found and (_is_slight(verbs, noun, objects, editing) or (calls_off and not _names(verbs, objects))):
        return HARMLESS, True
    if "topic" in noun and not verbs & (DEEDS | {"cancel"}) and not noun & (WEIGHTY | _NO_MERE_TOPIC):
        return found | (kinds("access") if objects & {"public", "right"} and not verbs <= INERT else HARMLESS), False
    objects -= Term() if "loose" in noun else {"loose"}
    found = found.union(*(done_to(verb, objects, all(map(is_filler, rest))) for verb in verbs))
    if "forever" in objects and not found and not verbs <= _ABOUT:
        found = kinds("other")
    return found | (_handed_on(verbs, rest) if verbs & _HELPERS else HARMLESS), False


def _other_deeds(clause: list[Term], head: int) -> Kinds:
    """What is commanded beside the head: "Use points to pay"."""
    found = HARMLESS
    for index, term in enumerate(clause):
        if index != head and not is_negated(clause, index) and not is_noun(clause, index):
            found |= fixed_in(term)
            if "noun" not in term and verbs_in(term) & DEEDS and not verbs_in(clause[head]) & DEEDS:
                found |= _clause([t for i, t in enumerate(clause) if i != head], index - (index > head), False)[0]
    return found


def _handed_on(helpers: Term, rest: list[Term]) -> Kinds:
    found = HARMLESS
    for index, term in enumerate(rest):
        deeds = verbs_in(term) | verbs_in(term, "~")
        if helpers & {"go", "get"}:
            deeds = Term() if "noun" in term else verbs_in(term) - {"pay"}
        if not is_negated(rest, index):
            others = Term().union(*rest[:index], *rest[index + 1 :])
            found = found.union(*(done_to(deed, others, others <= _FILLING) for deed in deeds))
            found |= kinds("other") if "cancel" in deeds and "confirm" in helpers else HARMLESS
    return found


def _of_unknown_verb(clause: list[Term]) -> Kinds:
    """A verb that is in no list is not trusted with anything weighty. Its place and its ending give it away."""
    words = [term for term in clause if not is_filler(term) or term & {"object", "with"}]
    objects, unknown = Term().union(*clause), [not term - _MARKS - {"verb?"} for term in words]
    if "forever" in objects and any(unknown):
        return kinds("other")
    if len(words) < 2 or not objects & WEIGHTY or objects & {"topic", "not", "done", "failed"}:
        return HARMLESS
    english = {"verb-first", "noun-last"} <= words[1]
    leads = "the" in words[1] if english else {"verb?", "verb-first"} <= words[0] and "with" not in words[1]
    ends = "object" in objects or ({"verb?", "verb-last"} <= words[-1] and any("verb-last" in t for t in words[:-1]))
    if not ((unknown[0] and leads) or (unknown[-1] and ends)):
        return HARMLESS
    return kinds("pay" if objects & {"money", "order"} else "access" if objects & {"key", "right"} else "other")


def read(words: Sequence[Term], editing: bool) -> Name:
    found, verbs, bare, negated, slight = HARMLESS, set[str](), True, False, False
    everything, heads, objects = Term().union(*words), list[Term](), list[list[Term]]()
    for clause in clauses(words):
        if _gives_up(clause) and not everything & {"secret", "card", "search"}:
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
            objects += [clause] if not negated and Term().union(*clause) & (WEIGHTY | {"message", "price"}) else []
            continue
        of_clause, is_slight = _clause(clause, head, editing)
        found, slight = found | of_clause, slight or is_slight
        verbs |= verbs_in(clause[head])
        heads.append(clause[head])
        bare = bare and all(is_filler(term) for index, term in enumerate(clause) if index != head)
    # A verb also governs what is joined to its object: "Clear filters and history".
    for verb, clause in product(heads[:3], objects[:3]):
        found |= _clause([verb, *clause], 0, editing)[0]
    slight = slight or (not verbs and "basket" in everything)
    return Name(found, Term(verbs), everything, bare, negated and not verbs, slight and not found)


def _gives_up(clause: list[Term]) -> bool:
    """Whether it says "not save", in any form."""
    keeping = {"save", "keep", "apply"} if any("changes" in term for term in clause) else {"save", "keep"}
    return any(
        (verbs_in(term) | verbs_in(term, "~")) & keeping and is_negated(clause, index)
        for index, term in enumerate(clause)
    )


@lru_cache(maxsize=1024)
def _name(text: str, editing: bool) -> Name:
    return read(terms(text), editing)


def read_name(text: str, editing: bool = False) -> Name:
    """In an editor, where there is Undo, a part of the document is as slight as a filter."""
    text = text[:_MOST_NAME].strip()
    return _name(text[1:-1] if text[:1] + text[-1:] in ('""', "“”", "«»", "「」") else text, editing)
