"""How well each control fits a description that is not its exact name."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz

from surehand.decider.protocol import Question
from surehand.decider.wording import Reading, Words, corrected, other_names, readings, words
from surehand.naming import KINDS, LONGEST_DESCRIPTION, PASSIVE, foremost
from surehand.screen import Control, Layer

_FIELDS = ("Edit", "ComboBox", "Spinner")
_CONTENT = ("ListItem", "DataItem", "TreeItem", "Text")
"""Their names are data, where a letter more or less is another person or file."""
_PRESSABLE = ("Button", "Hyperlink", "MenuItem", "TabItem")
_JOINTS = frozenset(("in", "on", "of", "for", "under", "from", "row", "section", "group", "dialog", "menu"))
_FIELD_HEADS = frozenset(("address", "number", "name", "line", "text", "box", "field", "bar", "here"))
_IMPLIED = ((), ("changes",), ("file",), ("form",), ("message",), ("now",))
_ANY_FIELD = re.compile(r"(?:(?:main|only|text|input|edit|editing|entry) )+(?:field|box|area|input|editor)")
_SENTENCE = frozenset(("i", "me", "to", "on", "with"))
_DENIALS = re.compile(r"no|not|never|without|except|only|out|off|stop|hide|block|decline|reject|un.+|dis.+|.*\d.*")
_LONGEST_NAME = 200
_CLOSELY_READ = 24


@dataclass(frozen=True)
class Fit:
    control: Control
    name: str
    reading: Reading
    said: Words
    """The reading's words, with their typos corrected, and in a sound fit without the place."""
    likeness: float
    """Letter by letter, from 0 to 1."""
    unexplained: float
    """The share of the description's words that neither the name nor the control's place accounts for."""
    unasked: float
    """The share of the name's words that the description lacks."""
    sound: bool
    """Nothing that differs could change the meaning."""
    typo: bool = False
    placed: bool = False


def fits(question: Question, is_word: Callable[[str], bool]) -> list[Fit]:
    """The best fit of each control that comes near, the best first."""
    target = question.target or ""
    ways = readings(target) if len(target) <= LONGEST_DESCRIPTION else []
    if any(_ANY_FIELD.fullmatch(" ".join(way.words)) and not way.quoted for way in ways[:1]):
        fields = [c for c in question.candidates if "editable" in c.states and c.type != "DataItem"]
        return [
            Fit(control, " ".join(ways[0].words), ways[0], ways[0].words, 1, 0, 0, sound=True) for control in fields
        ]
    found = []
    for control in _near(question, ways):
        place = _place(control, question)
        each = (_fit(way, name, control, place, question, is_word) for way in ways for name in _names(control))
        found.append(max(each, key=_rank))
    return sorted(found, key=_rank, reverse=True)


def _rank(fit: Fit) -> tuple[bool, float, float, float]:
    return fit.sound, -fit.unexplained, -fit.unasked, fit.likeness


def _names(control: Control) -> Iterator[str]:
    for name in (control.name, *other_names(control.name, control.type in _FIELDS), control.description):
        if len(name) <= _LONGEST_NAME and words(name):
            yield name


def _near(question: Question, ways: list[Reading]) -> list[Control]:
    """All that share a word with the description, since any may be a rival, and then the most alike."""
    said = {word for way in ways for word in way.words}
    whole = " ".join(ways[-1].words) if ways else ""
    scored = []
    for control in question.candidates if ways else ():
        if names := [words(name) for name in _names(control)]:
            shares = any(said.intersection(name) for name in names)
            scored.append((shares, max(fuzz.ratio(whole, " ".join(name)) for name in names), control))
    scored.sort(key=lambda entry: entry[:2], reverse=True)
    return [control for index, (shares, _, control) in enumerate(scored) if shares or index < _CLOSELY_READ]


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
    likeness = fuzz.ratio(" ".join(said), " ".join(named)) / 100
    if "".join(said) == "".join(named) and not any(re.search(r"\d \d", " ".join(x)) for x in (said, named)):
        said = named
    spelt = said
    if control.type not in _CONTENT and not way.quoted:
        spelt = tuple(corrected(word, named, is_word) for word in said)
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
    return Fit(
        control, name, way, shared if sound else spelt, likeness,
        unexplained=len(left) / len(said), unasked=1 - min(len(shared) / len(named), 1),
        sound=sound, typo=spelt != said, placed=placed,
    )  # fmt: skip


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


def only_fit(found: list[Fit], question: Question) -> Fit | None:
    """The one sound fit, unless another control answers to the same words."""
    sound = [fit for fit in found if fit.sound]
    front = foremost([fit.control for fit in sound], question.look)
    if len(front) != 1:
        return None
    best = next(fit for fit in sound if fit.control is front[0])
    # Where the name says more than was asked, so may another's: "Email address" and "Backup email".
    rivals = [
        fit.control
        for fit in found
        if best.unasked and not fit.unexplained and _kind_fits(best.reading, fit.control) and fit is not best
    ]
    return best if foremost([best.control, *rivals], question.look) == [best.control] else None
