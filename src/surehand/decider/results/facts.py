"""What the screen gives as a label with a value, and whether a clause says just that, in whatever order."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from surehand.checks import includes
from surehand.decider.results.english import Words, beyond, content, denies, listed, pieces, read, roots, roots_of
from surehand.decider.results.kinds import NOUNS, VAGUE, is_a
from surehand.decider.results.layout import FIELDS, WORDED, Layout
from surehand.decider.results.scene import Scene
from surehand.screen import UNSURE, Control

_LABELLED = re.compile(r"([^\W\d][^\d:=;|,\t]{1,40}?) *[:=]\s*([^;|\t]+?)(?=\s\s|[;|\t]|\s\w+:|$)")
_UNREAD = frozenset(("password", "truncated", "unreadable"))
_LINKS = listed(
    "show display read say list contain hold include equal come stand sit set give report state indicate visible"
    " shown remain keep chosen choose select fill populate enter type"
)
_CHANGES = listed("become became change update switch appear new")
_UNITS = listed("$ € £ % pt px")
_COUNTS = listed("count number total counter")
_OTHER = listed(
    "min minimum max maximum limit previous last old original next estimate average remain sub default recommend"
)
"""The minimum amount is not the amount."""
_RELATIONS = listed("from by under because")


class Fact(NamedTuple):
    label: str
    value: str
    control: Control


def facts(scene: Scene) -> list[Fact]:
    return [fact for fact in _all(scene.layout) if fact.control.id not in scene.ignored]


@lru_cache(maxsize=4)
def _all(layout: Layout) -> tuple[Fact, ...]:
    return tuple(_read_off(layout))


def _read_off(layout: Layout) -> Iterator[Fact]:
    for control in layout.controls:
        caption = layout.captions.get(control.id, "")
        if _UNREAD & set(control.states) or UNSURE in control.text:
            continue
        if control.type in FIELDS and control.value is not None:
            yield Fact(f"{control.name} {caption}", control.value, control)
        elif control.type == "RadioButton" and "checked" in control.states:
            yield Fact(caption or " ".join(layout.around(control)[-1:]), control.name, control)
        elif caption and control.type in WORDED and control.text:
            yield Fact(caption, control.text, control)
        elif control.type in ("Text", "StatusBar", "Hyperlink") and not control.name.endswith("?"):
            yield from (Fact(label, value, control) for label, value in _in_text(control.name[:300]))


def _in_text(text: str) -> Iterator[tuple[str, str]]:
    """ "Total: 42", "16 characters", "Your order number is 17"."""
    if denies(read(text.partition(":")[0])):
        return
    if pairs := _LABELLED.findall(text):
        yield from pairs
        return
    for piece in pieces(re.sub(r" \((\d+(?: \w+)?)\)$", r" \1", text) if not text[:1].isdigit() else text):
        figures = re.findall(r"(?<!\S)[-−]?[$€£]?\d(?:[\d.,]*\d)?%?(?!\S)", piece)
        if (
            len(figures) == 1
            and len(content(piece)) <= 5
            and not re.search(r"\b(?:will|must|can|up to|at)\b", piece, re.I)
        ):
            yield piece.replace(figures[0], " "), figures[0]


def about(said: Words, scene: Scene, spare: frozenset[str] = frozenset()) -> list[Fact]:
    """The facts whose label and surroundings account for these words. Those that leave least unsaid are meant."""
    fits = [(gap, fact) for fact in facts(scene) if (gap := _unsaid(said, fact, scene, spare)) is not None]
    return [fact for gap, fact in fits if not gap] or [fact for _, fact in fits]


def _unsaid(said: Words, fact: Fact, scene: Scene, spare: frozenset[str]) -> int | None:
    label = roots(fact.label)
    rest = beyond(said, label)
    if len(rest) == len(said) or not roots_of(content(fact.label)) & roots_of(said):
        return None
    if any(word.past and word.roots & label and word not in _either_case(fact.label) for word in said):
        return None
    counted = _COUNTS if fact.value.isdigit() and fact.control.value is None else frozenset()
    if beyond(beyond(rest, spare | counted), scene.layout.surroundings(fact.control) | scene.title_words):
        return None
    unsaid = beyond(content(fact.label), roots_of(said) | VAGUE | NOUNS | _LINKS | {"find"})
    if unsaid and "editable" in fact.control.states and not roots_of(said) & {"field", "box", "input"}:
        return None  # What is typed as a card's title is not yet a card.
    return len(unsaid) if len(unsaid) < 2 and not (denies(unsaid) or roots_of(unsaid) & _OTHER) else None


def _either_case(text: str) -> Words:
    return (*read(text.lower()), *read(text.title()))


def is_stated(clause: str, quoted: list[str], scene: Scene) -> bool:
    """ "The fines come to 0.50", "$98.00 is due": a whole value, words of its label, and nothing else of weight."""
    ours = read(clause)
    for fact in facts(scene):
        said = _without(ours, fact)
        if not said or denies(said) or not all(includes(f"{fact.label} {fact.value}", text) for text in quoted):
            continue
        fresh = scene.before is not None and all(fact[:2] != old[:2] for old in facts(scene.earlier))
        kinds = roots_of(word for word in said if is_a(word, fact.control, scene.layout))
        spare = _LINKS | VAGUE | kinds | {"code", "id", "number", "status", "bar"} | (_CHANGES if fresh else set())
        if {other.value for other in about(said, scene, spare)} == {fact.value}:
            return True
    return False


def _without(ours: Words, fact: Fact) -> Words:
    """The words of weight beside the fact's value, if they have all of it."""
    theirs = [word.text for word in read(fact.value) if word.text not in _UNITS]
    units = _UNITS & roots(f"{fact.value} {fact.label}")
    ours = tuple(word for word in ours if word.text not in units)
    for at in range(len(ours)) if theirs and content(fact.value) else ():
        if [word.text for word in ours[at : at + len(theirs)]] == theirs:
            rest = (*ours[:at], *ours[at + len(theirs) :])
            if "editable" in fact.control.states and roots_of(ours[at + len(theirs) :][:1]) & {"has", "have"}:
                return ()  # What is typed as a new name does not have one.
            if not beyond((word for word in rest if word.text in _RELATIONS), roots(fact.label)):
                return content(" ".join(word.text for word in rest))
    return ()
