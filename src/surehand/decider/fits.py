"""Plain rewordings of a name, in which nothing that differs could change the meaning."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from surehand.decider.protocol import Question
from surehand.decider.wording import Reading, Words, corrected, other_names, readings, spellings, words
from surehand.naming import KINDS, LONGEST_DESCRIPTION, PASSIVE, foremost
from surehand.screen import Control, Layer

_FIELDS = ("Edit", "ComboBox", "Spinner")
_CONTENT = ("ListItem", "DataItem", "TreeItem", "Text")
"""Their names are data."""
_PRESSABLE = ("Button", "Hyperlink", "MenuItem", "TabItem")
_JOINTS = frozenset(("in", "on", "of", "for", "under", "from", "row", "section", "group", "dialog", "menu"))
_FIELD_HEADS = frozenset(("address", "number", "name", "line", "text", "box", "field", "bar", "here"))
_IMPLIED = ((), ("changes",), ("file",), ("form",), ("message",), ("now",))
_ANY_FIELD = re.compile(r"(?:(?:main|only|text|input|edit|editing|entry) )+(?:field|box|area|input|editor)")
_SENTENCE = frozenset(("i", "me", "to", "on", "with"))
_DENIALS = re.compile(r"no|not|never|without|except|only|out|off|stop|hide|block|decline|reject|un.+|dis.+|.*\d.*")
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Fit:
    control: Control
    reading: Reading
    unexplained: float
    """The share of the description's words that neither the name nor the control's place accounts for."""
    unasked: float
    """The share of the name's words that the description lacks."""
    sound: bool
    """Nothing that differs could change the meaning."""
    placed: bool = False


def _fits(question: Question, is_word: Callable[[str], bool]) -> list[Fit]:
    """The best fit of each control that comes near."""
    target = question.target or ""
    ways = readings(target) if len(target) <= LONGEST_DESCRIPTION else []
    if any(_ANY_FIELD.fullmatch(" ".join(way.words)) and not way.quoted for way in ways[:1]):
        fields = [c for c in question.candidates if "editable" in c.states and c.type != "DataItem"]
        return [Fit(control, ways[0], 0, 0, sound=True) for control in fields]
    found = []
    for control in _near(question, ways):
        place = _place(control, question)
        each = (_fit(way, name, control, place, question, is_word) for way in ways for name in _names(control))
        found.append(max(each, key=_rank))
    return found


def _rank(fit: Fit) -> tuple[bool, float, float]:
    return fit.sound, -fit.unexplained, -fit.unasked


def _names(control: Control) -> Iterator[str]:
    for name in (control.name, *other_names(control.name, control.type in _FIELDS), control.description):
        if len(name) <= _LONGEST_NAME and words(name):
            yield name


def _near(question: Question, ways: list[Reading]) -> list[Control]:
    """Those that could account for all the words of some reading, with their places and a typo."""
    vocabularies = [_vocabulary(c.name, c.description, c.type in _FIELDS) for c in question.candidates]
    known = list(frozenset().union(*vocabularies))
    said = {word for way in ways for word in (*way.words, "".join(way.words))}
    alike = {
        word: {near for near, _, _ in extract(word, known, scorer=OSA.distance, score_cutoff=1, limit=None)}
        for word in said
    }
    around = {
        word
        for c in question.look.controls
        for name in (*c.within, c.text if c.row else "")
        for word in words(name[:_LONGEST_NAME])
    }
    found = []
    for way in ways:
        needed = [alike[word] for word in way.words if word not in around and word not in _JOINTS]
        any_word, joined = set().union(*(alike[word] for word in way.words)), "".join(way.words)
        found += [
            index
            for index, own in enumerate(vocabularies)
            if joined in own or (not own.isdisjoint(any_word) and not any(map(own.isdisjoint, needed)))
        ]
    return [question.candidates[index] for index in sorted(set(found))]


@lru_cache(maxsize=8192)
def _vocabulary(name: str, tip: str, field: bool) -> frozenset[str]:
    names = [words(each) for each in (name, *other_names(name, field), tip) if len(each) <= _LONGEST_NAME]
    return frozenset(form for each in names if each for word in (*each, "".join(each)) for form in spellings(word))


def _place(control: Control, question: Question) -> set[str]:
    """The words of the groups around a control, and of the row that it acts on."""
    names = list(control.within)
    if control.row and control.type not in _CONTENT:
        names += [c.text for c in question.look.controls if c.row == control.row and c.type in _CONTENT]
    # The Save button of a Save As dialog is not "Save As".
    own = set() if control.type in _FIELDS else set(words(control.name))
    return {word for name in names if own.isdisjoint(words(name)) for word in words(name)}


def _fit(
    way: Reading, name: str, control: Control, place: set[str], question: Question, is_word: Callable[[str], bool]
) -> Fit:
    said, named = way.words, words(name)
    if "".join(said) == "".join(named) and not any(re.search(r"\d \d", " ".join(x)) for x in (said, named)):
        said = named
    spelt = said if way.quoted else tuple(corrected(word, named, is_word, control.type in _CONTENT) for word in said)
    shared = tuple(word for word in spelt if word in named)
    left = set(spelt) - set(named)
    placed = bool(shared and left & place)
    if placed:
        left -= place | _JOINTS
    # Beside a page, a few words do not reach for the browser's own controls.
    browser = not left and control.layer is Layer.WINDOW and any(c.layer is Layer.PAGE for c in question.look.controls)
    may_omit = bool(shared) and not (way.quoted or way.verb or browser or name == control.description != control.name)
    sound = (
        not left
        and shared == tuple(word for word in named if word in spelt)
        and _kind_fits(way, control)
        and (shared == named or (may_omit and _goes_without_saying(shared, named, way, control, question.action)))
    )
    return Fit(control, way, len(left) / len(said), 1 - min(len(shared) / len(named), 1), sound, placed)


def _kind_fits(way: Reading, control: Control) -> bool:
    # "Show the password" is not the Password field, and a heading is no command.
    if (way.verb or way.object) and control.type in (*_FIELDS, *PASSIVE):
        return False
    if way.object and control.type in _CONTENT:
        return False
    match way.noun:
        case "":
            return True
        case "button":  # People call anything a button that can be pressed.
            return control.type in (*_PRESSABLE, "RadioButton")
        case "sign" | "symbol":
            return not any(map(str.isalpha, control.name))
        case "bar":
            return control.type in _FIELDS
        case noun:
            return KINDS[noun](control)


def _goes_without_saying(shared: Words, named: Words, way: Reading, control: Control, action: str) -> bool:
    """Whether the rest of the name adds nothing: "Email address" is "email", but "Save As" is not "Save"."""
    start = named.index(shared[0])
    before, after = named[:start], named[start + len(shared) :]
    rest = [word for word in named if word not in shared]
    if control.type in ("CheckBox", "RadioButton") or ("checkable" in control.states and action.endswith("check")):
        if any(map(_DENIALS.fullmatch, rest)) or _SENTENCE.issuperset(shared):
            return False
        sentence = control.type != "MenuItem" and len(rest) > 1 and not _SENTENCE.isdisjoint(rest)
        return sentence or rest in (["show"], ["enable"], ["use"])
    if named != (*before, *shared, *after):
        return False
    if control.type in _FIELDS:
        return before in ((), ("enter",), ("type",), ("full",)) and (
            _FIELD_HEADS.issuperset(after) or shared == ("search",)
        )
    if control.type not in _PRESSABLE or way.object:
        return False
    implied = after in _IMPLIED or (after == ("page",) and shared in (("next",), ("previous",)))
    return before in ((), ("go",), ("go", "to")) and implied


def reworded(question: Question, is_word: Callable[[str], bool], by_place: bool = True) -> list[Control]:
    """The controls whose names say the same as the words. More than one means that they fit equally."""
    found = [fit for fit in _fits(question, is_word) if by_place or not fit.placed]
    sound = [fit for fit in found if fit.sound]
    front = foremost([fit.control for fit in sound], question.look)
    if len(front) != 1:
        return front
    best = next(fit for fit in sound if fit.control is front[0])
    # Where the name says more than was asked, so may another's: "Email address" and "Backup email".
    rivals = [
        fit.control
        for fit in found
        if best.unasked and not fit.unexplained and _kind_fits(best.reading, fit.control) and fit is not best
    ]
    both = foremost([best.control, *rivals], question.look)
    return both if best.control in both else [best.control, *both]
