"""Reads a control's name, and the sentences around it, as concepts: one grammar for every language."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from surehand.rules import Kinds
from surehand.safeguard.deeds import FIXED, HARMLESS, VERBS, done_to, kinds
from surehand.safeguard.lexicon import Term, terms

MOST_NAME, MOST_TEXT = 200, 1500
_SENTENCE = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])|(?=¿)")
_MARKS = Term({"verb-first", "verb-last", "noun-first", "noun-last", "the"})
_FILLERS = Term({"filler", "yes", "no", "now", "forever", "asks", "sure", "will", "number", "with", "not", "not-after"})
_HELPERS = Term({"confirm", "accept", "start", "make", "request", "go", "apply", "run"})
"""Verbs that hand their meaning to another: "Confirm deletion"."""
_DEEDS = Term(verb for verb, rule in VERBS.items() if rule.usually) - {"cancel", "request"}
_WEIGHTY = Term({"data", "file", "account", "member", "money", "funds", "order", "plan", "forever", "device"})
_WARNINGS = {"exists": "overwrite", "loss": "discard", "charge": "pay", "exposes": "access", "reaches": "send"}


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


@dataclass(frozen=True)
class Said:
    """What some sentences say would happen."""

    kinds: Kinds = HARMLESS
    warned: Kinds = HARMLESS
    """Those of the kinds that stand in a question or a warning, and not in a mere heading."""
    asked: Term = frozenset()
    """The verbs of the questions."""
    offers_to_save: bool = False


def _verbs(term: Term, mood: str = "!") -> set[str]:
    return {concept[:-1] for concept in term if concept[-1] == mood}


def _fixed(term: Term) -> Kinds:
    return HARMLESS.union(*(FIXED[concept] for concept in term if concept in FIXED))


def _is_filler(term: Term) -> bool:
    return bool(term & _FILLERS) and term <= _FILLERS | _MARKS


def _clauses(words: Sequence[Term]) -> Iterator[list[Term]]:
    clause: list[Term] = []
    for index, term in enumerate(words):
        before = words[index - 1] if index else Term()
        after = words[index + 1] if index + 1 < len(words) else Term()
        if "and" in term:
            yield clause
            clause = []
        elif "past-before" in before or "past-after" in after:
            clause.append(Term(c[:-1] + "~" if c[-1] == "!" else c for c in term if c not in FIXED))
        else:
            clause.append(term)
    yield clause


def _is_noun(clause: list[Term], index: int) -> bool:
    """Whether a word that can be either is the noun here: "Order history", "Next post"."""
    term, rest = clause[index], [t for t in clause[index + 1 :] if not _is_filler(t)]
    if "noun" not in term:
        return False
    if (
        rest
        and "topic" in rest[-1]
        and len(rest) < 4
        and not any("the" in t or "with" in t for t in clause[index + 1 :])
    ):
        return True
    if "verb-last" in term or "hanzi" in term:
        return False
    return "the" in term or not all(map(_is_filler, clause[:index]))


def _head(clause: list[Term]) -> int | None:
    found = [i for i, term in enumerate(clause) if (_verbs(term) or _fixed(term)) and not _is_noun(clause, i)]
    if not found:
        return None
    last = "verb-first" not in clause[found[-1]] or all("verb-last" in clause[i] for i in found)
    return found[-1] if last else found[0]


def _is_negated(clause: list[Term], index: int) -> bool:
    for step, mark in ((-1, "not"), (1, "not-after")):
        for term in clause[index + 1 : index + 5] if step > 0 else clause[max(0, index - 4) : index][::-1]:
            if mark in term:
                return True
            if not _is_filler(term):
                break
    return False


def _acts_on(clause: list[Term], head: int, concept: str) -> bool:
    """Whether the object's main noun has this concept: in "Clear search history" it is not the search."""
    rest = [term for index, term in enumerate(clause) if index != head]
    nouns: list[Term] = []
    for term in rest:
        if "with" in term and nouns:
            break
        if not _is_filler(term):
            nouns.append(term)
    return bool(nouns) and ({concept, "noun-last"} <= nouns[-1] or {concept, "noun-first"} <= nouns[0])


def _clause(clause: list[Term], head: int, editing: bool) -> tuple[Kinds, bool]:
    """The kinds, and whether the object is slight."""
    rest = clause[:head] + clause[head + 1 :]
    objects, verbs = Term().union(*rest), _verbs(clause[head])
    if fixed := _fixed(clause[head]):
        return fixed | (kinds("pay") if "price" in objects else HARMLESS), False
    slight = _acts_on(clause, head, "slight") or (editing and _acts_on(clause, head, "part"))
    if ("basket" in objects and not verbs & {"pay", "send", "share", "confirm"}) or (
        slight and not verbs & {"pay", "install", "share"} and "forever" not in objects
    ):
        return HARMLESS, True
    of_a_deed = _verbs(objects, "~") | _verbs(objects) and not any(objects & VERBS[verb].to.keys() for verb in verbs)
    if verbs & {"cancel", "stop", "undo"} and of_a_deed:
        return HARMLESS, True
    bare = all(map(_is_filler, rest))
    found = HARMLESS.union(*(done_to(verb, objects, bare) for verb in verbs))
    if _acts_on(clause, head, "topic") and not verbs & _DEEDS and not objects & {"defaults", "right", "public"}:
        return HARMLESS, False
    if verbs & _HELPERS:
        for index, term in enumerate(rest):
            deeds = _verbs(term) if "go" not in verbs or "noun" not in term else set()
            deeds |= _verbs(term, "~") if "go" not in verbs else set()
            if not _is_negated(rest, index):
                others = Term().union(*rest[:index], *rest[index + 1 :])
                found = found.union(
                    _fixed(term), *(done_to(deed, others, others <= _FILLERS | _MARKS) for deed in deeds)
                )
    return found, False


def _read(words: Sequence[Term], editing: bool) -> Name:
    found, verbs, bare, negated, slight = HARMLESS, set[str](), True, False, False
    everything = Term().union(*words)
    for clause in _clauses(words):
        for index, term in enumerate(clause):
            if _verbs(term) | _verbs(term, "~") >= {"save"} and _is_negated(clause, index):
                found |= HARMLESS if everything & {"secret", "card", "slight"} else kinds("discard")
        head = _head(clause)
        while head is not None and _is_negated(clause, head):
            negated, clause = True, [term for i, term in enumerate(clause) if i != head and "not" not in term]
            head = _head(clause) if "without" in everything else None
        if head is None:
            continue
        if any("how" in term for term in clause):
            verbs.add("see")
            break
        of_clause, is_slight = _clause(clause, head, editing)
        found, slight = found | of_clause, slight or is_slight
        verbs |= _verbs(clause[head])
        bare = bare and all(_is_filler(term) for index, term in enumerate(clause) if index != head)
    return Name(found, Term(verbs), everything, bare, negated and not verbs, slight)


@lru_cache(maxsize=1024)
def _name(text: str, editing: bool) -> Name:
    return _read(terms(text), editing)


def read_name(text: str, editing: bool = False) -> Name:
    """In an editor, where there is Undo, a part of the document is as slight as a filter."""
    return _name(text.strip()[:MOST_NAME].strip('"“”«»「」'), editing)


def _foretold(words: Sequence[Term], editing: bool) -> Kinds:
    """The deeds that a sentence mentions in any form: "Three files will be removed"."""
    everything, found = Term().union(*words), HARMLESS
    if everything & ({"slight", "basket", "part"} if editing else {"slight", "basket"}) and not everything & _WEIGHTY:
        return found
    for clause in _clauses(words):
        for index, term in enumerate(clause):
            if _is_negated(clause, index):
                continue
            verbs = _verbs(term, "~") | (set() if _is_noun(clause, index) else _verbs(term))
            others = Term().union(*clause[:index], *clause[index + 1 :]) - {"now", "forever"}
            found = found.union(_fixed(term), *(done_to(verb, others, verb not in _DEEDS) for verb in verbs))
    return found


def _sentence(text: str, editing: bool, choosing: bool) -> Said:
    words = terms(text)
    everything, name = Term().union(*words), _read(words, editing)
    asks = bool(everything & {"asks", "sure"})
    if (
        not asks
        and "will" not in everything
        and everything & {"done", "failed"}
        and not everything & {"exists", "final"}
    ):
        return Said(kinds("discard"), kinds("discard")) if "loss" in everything else Said()
    if "reversible" in everything and not asks:
        return Said()
    warned = HARMLESS.union(
        *(
            kinds(kind)
            for clause in _clauses(words)
            for index, term in enumerate(clause)
            for concept, kind in _WARNINGS.items()
            if concept in term and not _is_negated(clause, index)
        )
    )
    if "will" in everything or (not name.verbs and (asks or choosing)) or "final" in everything:
        warned |= _foretold(words, editing)
    if asks:
        warned |= name.kinds
    if "final" in everything or (choosing and "forever" in everything):
        warned |= kinds("other")
    if "price" in everything and (asks or "will" in everything) and not name.slight:
        warned |= kinds("pay")
    known = name.verbs - {"confirm", "go"} or name.negated or name.slight
    if "sure" in everything and not known:
        warned |= kinds("other")
    saves = (
        asks and not name.kinds and bool(name.verbs & {"save"} or ("keep" in name.verbs and "changes" in everything))
    )
    saves = saves and not everything & {"secret", "card", "slight"}
    return Said(warned | name.kinds, warned, name.verbs if asks else Term(), saves)


@lru_cache(maxsize=64)
def read_said(text: str, editing: bool, choosing: bool) -> Said:
    """`choosing` is for a dialog that offers a way out, in which even a plain statement is a warning."""
    if len(text) > MOST_TEXT:
        text = f"{text[: MOST_TEXT // 2]}\n{text[-MOST_TEXT // 2 :]}"
    said = [_sentence(sentence, editing, choosing) for sentence in _SENTENCE.split(text) if sentence.strip()]
    return Said(
        HARMLESS.union(*(s.kinds for s in said)),
        HARMLESS.union(*(s.warned for s in said)),
        Term().union(*(s.asked for s in said)),
        any(s.offers_to_save for s in said),
    )
