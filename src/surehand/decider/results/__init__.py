"""Whether an expected result, written as a sentence, is on the screen.

Every word must be accounted for, by the grammar or by the screen. Any other sentence cannot be judged, and is never
taken as met.

`clauses` cuts the sentence, `sentences` finds each clause's subject and predicate, and `predicates` names the rule for
it. A clause that no rule can tell may still be proved by its `paraphrases`, or word by word. A sentence
that is still open is tried without its `idioms`, and on the labels as the glossary reads them.
"""

import re

from surehand.checks import Evidence, Verdict, every
from surehand.decider.results import arrivals, facts, messages, records, referents, settings
from surehand.decider.results.clauses import clauses
from surehand.decider.results.english import FILLERS, beyond, content, listed, read
from surehand.decider.results.idioms import without_idioms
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
_OPENERS = listed("only all both every each new selected")
_ABSENCE = re.compile(
    r"\b(?:[Nn](?:o|ot|one|either|othing|ever|owhere)|gone|absent|missing|hidden|invisible|close[sd]|removed|deleted"
    r"|dismissed|away|disappear\w*|vanish\w*|clear(?:s|ed)|quits?|exit(?:s|ed)|without|instead)\b"
)


def judge(sentence: str, evidence: Evidence) -> Verdict:
    masked = Masked(sentence.strip())
    text = " ".join(masked.text.split()).rstrip(".!")
    if not text or len(text) > _LONGEST or text.count(" ") >= _MOST_WORDS or text.endswith("?"):
        return None
    scene = Scene(evidence.look, evidence.before, evidence.ignored, evidence.acted)
    looks = (scene.look, scene.earlier.look, *([scene.in_english.look] if scene.in_english else ()))
    labels = {name.rstrip(".…: ") for look in looks for c in look.controls for name in (c.name, *c.within[-1:])}
    labels = {re.sub(r" \(\d+\)$", "", label) for label in labels if len(label) < len(text) + 8}
    spelt = plain(text, labels)
    verdict = _sentence(spelt, masked, scene)
    if verdict is None and (plainer := without_idioms(spelt)) != spelt:
        return _sentence(plainer, masked, scene) or None
    return verdict


def _sentence(text: str, masked: Masked, scene: Scene) -> Verdict:
    parts = list(clauses(text))
    tried: dict[str, Verdict] = {}
    translated: dict[str, Verdict] = {}

    def one(clause: str) -> Verdict:
        verdict = _clause(clause, masked, scene, tried)
        # A rough translation can show that a thing is there, but not that it is absent.
        if verdict is None and scene.in_english and not _ABSENCE.search(clause):
            return _clause(clause, masked, scene.in_english, translated) or None
        return verdict

    verdict = every(map(one, parts))
    return True if verdict is None and len(parts) > 1 and messages.announces(masked.meant(text), scene) else verdict


def _clause(clause: str, masked: Masked, scene: Scene, tried: dict[str, Verdict]) -> Verdict:
    verdict = _in_any_words(clause, masked, scene, tried)
    if not verdict or _ABSENCE.search(clause):
        return verdict
    return None if _is_misnamed(clause, scene) or records.mixes_rows(masked.meant(clause), scene) else True


def _is_misnamed(clause: str, scene: Scene) -> bool:
    """Words with capitals are names. Those that stand together must do so on the screen: "Anna Haddad" is nobody."""
    first, _, rest = clause.partition(" ")
    if beyond(read(first), scene.words) or not beyond(read(first), FILLERS | scene.nouns | _OPENERS):
        clause = rest  # A sentence's first word has its capital in any case.
    runs = (beyond(content(run), TITLE_CASE) for run in re.findall(r"(?<!\S)[A-Z][^\s,]*(?: [A-Z][^\s,]*)*", clause))
    return any(run and all(beyond(run, label) for label in scene.labels) for run in runs)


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
