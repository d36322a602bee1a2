"""Judges one clause as it stands: by the first rule that can tell, for any way to read it."""

import re
from dataclasses import replace
from itertools import product

from surehand.checks import Verdict, every, negate
from surehand.decider.results import counts, messages, presence, records, speech, values
from surehand.decider.results.claims import Claim, is_literal, is_quoted
from surehand.decider.results.english import NUMBER
from surehand.decider.results.predicates import meanings
from surehand.decider.results.scene import Scene
from surehand.decider.results.sentences import VERBS, Reading, readings, several
from surehand.decider.results.windows import Rule
from surehand.quoting import Masked


def by_rule(clause: str, masked: Masked, scene: Scene) -> Verdict:
    if is_quoted(clause):
        return scene.text_is_there(masked.meant(clause))
    verdicts = (_reading(reading, masked, scene) for reading in readings(clause))
    verdict = next((verdict for verdict in verdicts if verdict is not None), None)
    if not verdict and messages.announces(masked.meant(clause), scene):
        return True if verdict is None else None
    return verdict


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
        if re.match(r"(?:is|are|was|were|has|have) ", claim.value):
            continue  # In "the count is 2", "count" is no verb.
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
