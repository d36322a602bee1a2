"""Whether an expected result, written as a sentence, is on the screen.

Every word must be accounted for, by the grammar or by the screen. Any other sentence cannot be judged, and is never
taken as met.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from surehand.checks import Evidence, Verdict, every, negate
from surehand.decider.results import (
    arrivals,
    counts,
    facts,
    messages,
    presence,
    records,
    referents,
    settings,
    speech,
    values,
)
from surehand.decider.results.claims import Claim, is_literal, is_quoted
from surehand.decider.results.english import NUMBER
from surehand.decider.results.paraphrases import paraphrases
from surehand.decider.results.predicates import meanings
from surehand.decider.results.scene import Scene
from surehand.decider.results.sentences import VERBS, Reading, plain, readings, several
from surehand.decider.results.windows import Rule
from surehand.quoting import QUOTE, Masked

_LONGEST = 500
_MOST_WORDS = 60
_JOINT = re.compile(r",? (?:and|but|while|so|whereas|because|since) |[;,.] | [-–—] ")
_FINITE = re.compile(
    r"((?:[Tt]he|[Aa]n?) .+?) (?:fails|starts|begins|expands|navigates|redirects|returns|lets|loads)\b"
)
_MOST_CLAUSES = 40
"""With their paraphrases."""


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
    clauses = list(_clauses(plain(text, labels)))
    verdict = every(_in_any_words(clause, masked, scene, tried) for clause in clauses)
    return True if verdict is None and len(clauses) > 1 and messages.announces(masked.meant(text), scene) else verdict


def _subject(clause: str) -> str | None:
    """None if the words are no clause, as "Find" in "Find and Replace is open"."""
    for reading in readings(clause):
        if any(rule is not records.has_cell for rule, _ in meanings(reading.predicate)) or reading.predicate.startswith(
            "is "
        ):
            return reading.subject
    return verb[1] if (verb := _FINITE.match(clause)) else None


def _clauses(text: str) -> Iterator[str]:
    start = 0
    subject = last = ""
    joints = list(_JOINT.finditer(text))
    for joint in [*joints, None]:
        clause = text[start : joint.start() if joint else None]
        if subject:
            clause = _completed(clause, subject, last)
        own = _subject(clause)
        rest = text[joint.end() :] if joint else ""
        if joint is None or (own and _subject(_completed(rest, own, clause))):
            yield clause
            start, subject, last = joint.end() if joint else 0, own or "", clause


def _completed(clause: str, subject: str, last: str) -> str:
    """A clause may leave out the subject or the predicate of the one before it."""
    if short := re.fullmatch(r"(.+ (?:is|are) not)", clause):
        return f"{short[1]} {re.split(r' (?:is|are) ', last)[-1]}"
    if re.match(
        r"(?:it )?(?:is|are|has|have|does|no longer|(?:show|list|contain|say|read|offer|ask|hold|display|appear)s) ",
        clause,
    ):
        return f"{subject} {clause.removeprefix('it ')}"
    return clause


def _clause(clause: str, masked: Masked, scene: Scene) -> Verdict:
    if is_quoted(clause):
        return scene.text_is_there(masked.meant(clause))
    verdicts = (_reading(reading, masked, scene) for reading in readings(clause))
    verdict = next((verdict for verdict in verdicts if verdict is not None), None)
    if not verdict and messages.announces(masked.meant(clause), scene):
        return True if verdict is None else None
    return verdict


def _in_any_words(clause: str, masked: Masked, scene: Scene, tried: dict[str, Verdict]) -> Verdict:
    """A paraphrase may say more than its clause, so it can only prove it."""
    if clause not in tried and len(tried) < _MOST_CLAUSES:
        tried[clause] = None
        exact = referents.named(clause, scene)
        verdict = _in_any_words(exact, masked, scene, tried) if exact else None
        verdict = _clause(clause, masked, scene) if verdict is None else verdict
        proofs = (all(_in_any_words(one, masked, scene, tried) for one in parts) for parts in paraphrases(clause))
        verdict = any(proofs) or None if verdict is None else verdict
        if verdict is None:
            quoted = [masked.meant(mark) for mark in re.findall(QUOTE, clause)]
            words = masked.meant(clause)
            stated = facts.is_stated(words, quoted, scene) or settings.is_described(words, scene)
            verdict = stated or arrivals.have_come(clause, masked, scene) or None
        tried[clause] = verdict
    return tried.get(clause)


def _reading(reading: Reading, masked: Masked, scene: Scene) -> Verdict:
    if reading.subject.lower() in ("i", "we", "you"):
        return None
    only = re.match(rf"[Oo]nly (?!{NUMBER} [a-z])(.+)", reading.subject)
    only = None if only and scene.find(reading.subject) else only  # It may be a word of a label.
    reading = reading._replace(subject=only[1]) if only else reading
    for rule, parts in meanings(reading.predicate):
        if reading.denial and "denial" in parts:
            continue
        claim = Claim(masked, reading.subject, denial=reading.denial).saying(parts)
        if VERBS.search(claim.place) or (
            VERBS.search(claim.value) and rule not in (speech.says, speech.asks, records.has_cell)
        ):
            continue
        if claim.how in ("the same", "different") and re.search(r" and |s$", claim.subject):
            continue  # They may be compared with each other.
        verdict = every(_claim(rule, one, scene) for one in _each(rule, claim))
        if verdict and only:
            verdict = None if claim.denial else counts.are_all(claim, scene)
        came = (reading.event and scene.acted) or (scene.stepped and claim.how in ("appeared", "opened"))
        if verdict and came and scene.before and not claim.denial:
            return None if every(_claim(rule, one, scene.earlier) for one in _each(rule, claim)) else True
        if verdict is not None:
            return verdict
    return None


def _each(rule: Rule, claim: Claim) -> list[Claim]:
    """Each subject and each value is a claim of its own, so that a denial holds for every one of them."""
    listing = rule in (presence.has, counts.has) or (
        rule is values.holds and all(map(is_literal, several(claim.value)))
    )
    given = several(claim.value) if listing and (claim.denial or " or " not in claim.value) else [claim.value]
    subjects = several(claim.subject)
    paired = rule is values.holds and len(subjects) == len(given) and not claim.denial
    pairs = zip(subjects, given, strict=True) if paired else product(subjects, given)
    return [replace(claim, subject=subject, value=value) for subject, value in pairs]


def _claim(rule: Rule, claim: Claim, scene: Scene) -> Verdict:
    if not claim.denial:
        return rule(claim, scene)
    # "All are not ticked" may mean that none is, or that some are not; "no box is ticked" is about each.
    if re.match(r"(?:all|both|every|each) ", claim.subject, re.I) and claim.denial == "not":
        return None
    if re.match(rf"(?:only |the )?{NUMBER} [a-z]", claim.subject, re.I):  # Not to count two is not to count none.
        return None
    return negate(rule(claim, scene.in_plain_sight()))
