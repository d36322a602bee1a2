"""Reads what a question or a warning says would happen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from surehand.rules import Kinds
from surehand.safeguard.deeds import HARMLESS, done_to, kinds
from surehand.safeguard.grammar import DEEDS, WEIGHTY, Name, clauses, fixed_in, is_negated, is_noun, read, verbs_in
from surehand.safeguard.lexicon import Term, terms

_MOST_TEXT = 1200
_SENTENCE = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])|(?=¿)")
_WARNINGS = {"exists": "overwrite", "loss": "discard", "charge": "pay", "exposes": "access", "reaches": "send"}
_TIDYING = Term({"delete", "remove", "clear", "reset", "replace", "restore"})


@dataclass(frozen=True)
class Said:
    kinds: Kinds = HARMLESS
    warned: Kinds = HARMLESS
    """Those of the kinds that stand in a question or a warning, and not in a mere heading."""
    asked: Term = frozenset()
    """The verbs of the questions."""
    concepts: Term = frozenset()
    """Those of the sentences about what is yet to happen."""
    understood: bool = False
    """Some sentence has a known verb, or tells of what is over."""
    offers_to_save: bool = False


def _foretold(words: Sequence[Term], editing: bool) -> Kinds:
    """The deeds that a sentence mentions in any form: "Three files will be removed"."""
    everything, found = Term().union(*words), HARMLESS
    slight = any("basket" in t or ("slight" in t and "kept" not in t) or (editing and "part" in t) for t in words)
    spared = _TIDYING if slight and not everything & (WEIGHTY | {"forever", "final", "message"}) else Term()
    for clause in clauses(words):
        for index, term in enumerate(clause):
            # "The installation begins": with no other verb, the noun is the deed.
            others = Term().union(*(verbs_in(t) | verbs_in(t, "~") for t in clause if t is not term)) - {"go", "start"}
            named = is_noun(clause, index) and not ("will" in everything and not others and "install!" in term)
            verbs = verbs_in(term, "~") | (Term() if named else verbs_in(term))
            if (verbs or fixed_in(term)) and not is_negated(clause, index):
                near = Term().union(*clause[max(0, index - 5) : index], *clause[index + 1 : index + 6])
                near -= {"now", "forever", "everything", "loose"}
                found = found.union(fixed_in(term), *(done_to(v, near, v not in DEEDS) for v in verbs - spared))
    return found


def _warnings(words: Sequence[Term]) -> Kinds:
    found = HARMLESS
    for clause in clauses(words):
        for index, term in enumerate(clause):
            if (named := term & _WARNINGS.keys()) and not is_negated(clause, index):
                found |= kinds(" ".join(_WARNINGS[concept] for concept in named))
    return found


def _sentence(text: str, editing: bool, choosing: bool) -> Said:
    words = terms(text)
    everything, name = Term().union(*words), read(words, editing)
    asks = bool(everything & {"asks", "sure"})
    if not asks and everything & {"done", "failed"} and not everything & {"will", "exists", "final"}:
        lost = kinds("discard") if "loss" in everything else HARMLESS
        return Said(lost, lost, concepts=everything & {"modified", "cookie"}, understood=True)
    if "reversible" in everything and not asks and not everything & {"charge", "price", "bin"}:
        return Said(understood=True)
    warned = _warnings(words) | (name.kinds if asks else name.kinds & kinds("discard"))
    known = bool(name.verbs - {"confirm", "go"} or name.negated or name.slight)
    if everything & {"will", "final", "forever"} or (not known if asks else choosing):
        warned |= _foretold(words, editing)
    if "final" in everything or (choosing and "forever" in everything) or ("sure" in everything and not known):
        warned |= kinds("other")
    if asks and name.verbs & {"disable", "stop", "lock"} and not (name.bare or name.slight) and choosing:
        warned |= kinds("other")
    if "price" in everything and (asks or everything & {"will", "wallet", "plan"}) and not name.slight:
        warned |= kinds("pay")
    if "will" in everything and everything & {"right", "role"} and "not" not in everything:
        warned |= kinds("access")
    if "discard" in warned and "changes" not in everything and everything & {"data", "account", "file", "forever"}:
        warned |= kinds("delete")
    known = known or bool(verbs_in(everything, "~") - DEEDS) or ("not" in everything and not asks)
    saves = asks and not name.kinds and _offers_to_save(name, everything)
    return Said(warned | name.kinds, warned, name.verbs if asks else Term(), everything, known, saves)


def _offers_to_save(name: Name, everything: Term) -> bool:
    if everything & {"secret", "card", "search"}:
        return False
    of_changes = "changes" in everything and everything & {"save~", "keep!", "keep~", "apply!", "apply~"}
    return bool("save!" in everything or of_changes or ("save~" in everything and not name.verbs))


@lru_cache(maxsize=64)
def _said(text: str, editing: bool, choosing: bool) -> Said:
    said = [_sentence(sentence, editing, choosing) for sentence in _SENTENCE.split(text) if sentence.strip()]
    asked, everything = Term().union(*(s.asked for s in said)), Term().union(*(s.concepts for s in said))
    lost = kinds("discard") if "modified" in everything and asked & {"close", "leave", "load"} else HARMLESS
    return Said(
        lost.union(*(s.kinds for s in said)),
        lost.union(*(s.warned for s in said)),
        asked,
        everything,
        any(s.understood for s in said),
        any(s.offers_to_save for s in said),
    )


def read_said(text: str, editing: bool = False, choosing: bool = False) -> Said:
    """`choosing` is for where a way out is offered, so that even a plain statement is a warning."""
    if len(text) > _MOST_TEXT:
        text = f"{text[: _MOST_TEXT // 2]}\n{text[-_MOST_TEXT // 2 :]}"
    return _said(text, editing, choosing)
