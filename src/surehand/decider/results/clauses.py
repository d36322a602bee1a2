"""Cuts a sentence into clauses, at each joint that has a clause on both sides."""

import re
from collections.abc import Iterator

from surehand.decider.results import records
from surehand.decider.results.predicates import meanings
from surehand.decider.results.sentences import readings

_JOINT = re.compile(r",? (?:and|but|while|so|whereas|because|since) |[;,.] | [-–—] ")
_FINITE = re.compile(
    r"((?:[Tt]he|[Aa]n?) .+?) (?:fails|starts|begins|expands|navigates|redirects|returns|lets|loads)\b"
)


def _subject(clause: str) -> str | None:
    """None if the words are no clause, as "Find" in "Find and Replace is open"."""
    for reading in readings(clause):
        rules = {rule for rule, _ in meanings(reading.predicate)}
        if rules - {records.has_cell} or reading.predicate.startswith("is "):
            return reading.subject
    return verb[1] if (verb := _FINITE.match(clause)) else None


def clauses(text: str) -> Iterator[str]:
    start = 0
    subject = last = ""
    for joint in [*_JOINT.finditer(text), None]:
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
