"""Whether an expected result, written as a sentence, is on the screen.

Every word must be accounted for, by the grammar or by the screen. Any other sentence cannot be judged, and is never
taken as met.

`clauses` cuts the sentence, `sentences` finds each clause's subject and predicate, and `predicates` names the rule for
it. A clause that no rule can tell may still be proved by its `paraphrases`, or word by word.
"""

import re

from surehand.checks import Evidence, Verdict, every
from surehand.decider.results import arrivals, facts, messages, referents, settings
from surehand.decider.results.clauses import clauses
from surehand.decider.results.english import beyond, content
from surehand.decider.results.kinds import TITLE_CASE
from surehand.decider.results.paraphrases import paraphrases
from surehand.decider.results.rules import by_rule
from surehand.decider.results.scene import Scene
from surehand.decider.results.sentences import plain
from surehand.quoting import QUOTE, Masked

_LONGEST = 500
_MOST_WORDS = 60
_MOST_CLAUSES = 40
"""With their paraphrases."""
_ABSENCE = re.compile(r"\b(?:[Nn](?:o|ot|one|either|othing)|gone|absent|missing|hidden|closed|removed|deleted)\b")


def judge(sentence: str, evidence: Evidence) -> Verdict:
    masked = Masked(sentence.strip())
    text = " ".join(masked.text.split()).rstrip(".!")
    if not text or len(text) > _LONGEST or text.count(" ") >= _MOST_WORDS or text.endswith("?"):
        return None
    scene = Scene(evidence.look, evidence.before, evidence.ignored, evidence.acted)
    looks = (scene.look, scene.earlier.look)
    labels = {name.rstrip(".…: ") for look in looks for c in look.controls for name in (c.name, *c.within[-1:])}
    labels = {re.sub(r" \(\d+\)$", "", label) for label in labels if len(label) < len(text) + 8}
    tried: dict[str, Verdict] = {}
    parts = list(clauses(plain(text, labels)))
    verdict = every(_clause(clause, masked, scene, tried) for clause in parts)
    return True if verdict is None and len(parts) > 1 and messages.announces(masked.meant(text), scene) else verdict


def _clause(clause: str, masked: Masked, scene: Scene, tried: dict[str, Verdict]) -> Verdict:
    """With a capital, "Settings" or "Results" is a name, and the rules must not take it for a loose noun."""
    verdict = _in_any_words(clause, masked, scene, tried)
    names = beyond((word for word in content(clause.partition(" ")[2]) if word.proper), TITLE_CASE)
    return None if verdict and names and not _ABSENCE.search(clause) and beyond(names, scene.words) else verdict


def _in_any_words(clause: str, masked: Masked, scene: Scene, tried: dict[str, Verdict]) -> Verdict:
    def other(words: str) -> Verdict:
        return _in_any_words(words, masked, scene, tried)

    if clause not in tried and len(tried) < _MOST_CLAUSES:
        tried[clause] = None  # A paraphrase may lead back to it.
        named = referents.named(clause, scene)
        verdict = other(named) if named else None
        if verdict is None:
            verdict = by_rule(clause, masked, scene)
        if verdict is None:  # A paraphrase may say more than its clause, so it can only prove it.
            proved = any(all(map(other, parts)) for parts in paraphrases(clause))
            verdict = proved or _word_by_word(clause, masked, scene) or None
        tried[clause] = verdict
    return tried.get(clause)


def _word_by_word(clause: str, masked: Masked, scene: Scene) -> bool:
    words, quoted = masked.meant(clause), [masked.meant(mark) for mark in re.findall(QUOTE, clause)]
    return (
        facts.is_stated(words, quoted, scene)
        or settings.is_described(words, scene)
        or arrivals.have_come(clause, masked, scene)
    )
