"""Cuts a question down to what one request can hold."""

from dataclasses import replace

from rapidfuzz import fuzz, utils

from surehand.decider import Question
from surehand.naming import matches
from surehand.screen import Control, Look

_MOST_ELEMENTS = 1_000
_LONGEST_VALUE = 4_000


def shortlisted(question: Question, most: int) -> Question:
    """The `most` candidates that come nearest to the words, in their own order."""
    words, candidates = question.target or "", question.candidates
    if len(candidates) > most:
        named = set(matches(words, candidates, question.look))

        def nearness(control: Control) -> tuple[bool, float, int]:
            text = f"{control.name} {control.description}"
            return control in named, fuzz.WRatio(words, text, processor=utils.default_process), control.layer

        kept = set(sorted(candidates, key=nearness, reverse=True)[:most])
        candidates = tuple(control for control in candidates if control in kept)
    offered = {control.id for control in candidates}
    return replace(
        question,
        look=_trimmed(question.look, offered),
        previous=question.previous and _trimmed(question.previous, offered),
        candidates=tuple(map(_short, candidates)),
    )


def _trimmed(look: Look, offered: set[str]) -> Look:
    first = sorted(look.controls, key=lambda c: (c.id not in offered, "offscreen" in c.states, -c.layer))
    left_out = {control.id for control in first[_MOST_ELEMENTS:]}
    return replace(
        look,
        controls=tuple(_short(control) for control in look.controls if control.id not in left_out),
        cut=look.cut or any(control.id in left_out for control in look.visible),
        more=look.more or bool(left_out),
    )


def _short(control: Control) -> Control:
    if len(control.value or "") <= _LONGEST_VALUE:
        return control
    return replace(control, value=control.text[:_LONGEST_VALUE], states=(*control.states, "truncated"))
