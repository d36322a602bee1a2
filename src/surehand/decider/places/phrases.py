"""English for places: "the second …", "… left of …", "… in the top right corner"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from surehand.decider.places.geometry import DOWN, LEFT, RIGHT, UP, Way
from surehand.decider.places.kinds import LOOSE_KINDS, Test
from surehand.decider.places.records import RECORD
from surehand.naming import ordinal

WAYS = {
    word: way
    for words, way in (
        ("left|leftmost", LEFT),
        ("right|rightmost", RIGHT),
        ("top|topmost|upper|uppermost|above|over", UP),
        ("bottom|bottommost|lower|lowest|below|under|underneath|beneath", DOWN),
    )
    for word in words.split("|")
}
_STATES: dict[str, Test] = {
    word: test
    for words, test in (
        ("on|checked|ticked", lambda c: "checked" in c.states),
        ("off|unchecked|unticked", lambda c: "checkable" in c.states and "checked" not in c.states),
        ("selected", lambda c: "selected" in c.states),
        ("empty", lambda c: c.value == ""),
    )
    for word in words.split("|")
}
NOUN = "|".join(sorted(map(re.escape, LOOSE_KINDS), key=len, reverse=True))
_THE = r"(?:(?:the|an?)\s+)?"
_ORNAMENTS = (
    "small|little|tiny|lone|only|single|big|large|long|tall|wide"
    "|(?:document|sheet|sidebar|toolbar)(?= (?:tab|icon|button)$)"
)
_THAT_IS = (
    r"(?:,?\s+(?:which|that)(?:\s+(?:is|comes|sits|lies|appears)|'s))?"
    r"(?:\s+(?:located|listed|shown|present|placed|sitting|situated|positioned|found|displayed|sandwiched|nested))?"
)
JUST = r"(?:(?:just|right(?! (?:of|to|from)\b)|directly|immediately|straight)\s+)?"
_JOINT = re.compile(
    rf"{_THAT_IS},?\s+{JUST}(?:"
    r"(?:(?:to|on|at)\s+)?(?:the\s+)?(?:immediate\s+)?(?P<side>left|right)(?:[- ]hand)?(?:\s+side)?\s+(?:of|to|from)"
    r"|(?P<way>above|below|under|underneath|beneath)"
    r"|(?P<order>after|before|following|preceding)"
    r"|(?P<near>next to|besides?|adjacent to|attached to|alongside|near)"
    r"|(?P<between>(?:in )?between)"
    r"|(?P<says>(?:that|which) (?:says|shows|reads|contains|holds)|containing|saying|showing|with the (?:text|value))"
    r"|at the (?:far )?(?P<end>(?:right |left )?end|start|beginning) of"
    r"|(?P<within>in|on|of|for|from|at|inside(?: of)?|within|belonging to|associated with|corresponding to)"
    r")\s+",
    re.I,
)
_EDGE = r"top|bottom|upper|lower|left|right"
_EDGES = rf"(?:far\s+|very\s+)?(?P<one>{_EDGE})(?:[- ](?P<two>{_EDGE}))?(?:[- ]?(?:hand|most))?"
PARTS = "column|half|section|group|fieldset|form"
_REGION = re.compile(
    rf"{_THE}{_EDGES}(?:\s+(?:corner|side|edge|part|end|{PARTS}))*(?:\s+(?:of|on|in)\s+(?P<area>.+))?", re.I
)
_COUNT = re.compile(
    rf"(?:the\s+)?(?:(?P<number>\w+)(?P<back>[- ](?:to[- ]|from[- ])?last)?|{_EDGES})"
    r"(?:\s+(?:one\s+)?of\s+the(?:\s+(?:\w+'s\s+)?(?P<of>two|three|four|five))?)?\s+(?P<rest>.+)",
    re.I,
)
_FROM = re.compile(rf"\s+from\s+(?:the\s+)?({_EDGE}|end)(?:[- ]hand)?(?:\s+side)?(?![- ](?:{_EDGE}|corner))\b", re.I)
PLACE_WORDS = re.compile(
    r"\b(?:(?:left|right)(?:[- ]hand)?(?: side)? (?:of|to)|next to \S+|between (?-i:[A-Z\d\x02])\S*"
    rf"|(?:{NOUN}) between|(?:above|below|under|beneath|beside) (?!(?:an?|another|itself|zero)\b)\S+"
    r"|(?:row|card) (?:for|of|with)|adjacent to|alongside|(?:left|right|top|bottom)most|corner"
    r"|(?<!\ba )second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|\d+(?:st|nd|rd|th))\b"
    rf"|\b(?:{NOUN}) (?:\w+ )?(?:after|before|following|preceding) |\b(?:{NOUN}) at the (?:\w+ )?(?:end|start) of"
    rf"|^(?:the )?(?:first|last|penultimate|middle|{_EDGE}) (?:\S+ )*?(?:{NOUN})\b",
    re.I,
)
"""With these, the words are about a place. The control that they name may be only its landmark."""
BROKEN_OFF = re.compile(r"\b(?:to the (?:left|right)|(?:above|below|before|after|between|of|not|except|than)$)")
"""A part of some words for a place, which the sentence model would overlook."""


@dataclass(frozen=True)
class Split:
    """The words for a control, and those for the landmark that it is placed by."""

    head: str
    relation: str
    landmark: str
    way: Way | None = None
    loose: bool = False
    """No word joins the two, so that they may just as well be one name."""


@dataclass(frozen=True)
class Count:
    index: int | None = 0
    """From 0, or back from -1. None is the middle."""
    towards: tuple[Way, ...] = ()
    """The edge or corner that it is counted from."""
    of: int = 0
    """How many there are said to be."""


def splits(text: str) -> Iterator[Split]:
    """Every way to take the words as a control and a landmark, the most explicit first."""
    record = re.search(rf" (?:in|on|for|of) the (?:{RECORD})(?= )", text)
    for joint in _JOINT.finditer(text):
        if record and joint.start() == record.end():  # In "Edit on the card below X", the card is below X.
            continue
        relation, word = next((name, word.lower()) for name, word in joint.groupdict().items() if word)
        relation = {"side": "way", "order": "after" if word in ("after", "following") else "before"}.get(
            relation, relation
        )
        way = LEFT if word in ("start", "beginning", "left end") else WAYS.get(word)
        yield Split(text[: joint.start()], "under" if word == "under" else relation, text[joint.end() :], way)
    if owned := re.fullmatch(r"(.+?)(?:['’]s|(?<=s)['’]|:| ?>) (.+)", text):
        yield Split(owned[2], "within", owned[1])
    # "Delete the one left | of Oslo" is not about Oslo's own row.
    end = next((joint.start() for joint in _JOINT.finditer(text) if not joint["within"]), len(text))
    gaps = [gap.start() for gap in re.finditer(" ", text[: min(end, record.start()) if record else end])]
    yield from (Split(text[:gap], "within", text[gap + 1 :], loose=True) for gap in gaps)
    yield from (Split(text[gap + 1 :], "within", text[:gap], loose=True) for gap in reversed(gaps))


def state(text: str) -> tuple[Test, str] | None:
    """ "the switch that is off": the test, and the rest of the words."""
    found = re.fullmatch(rf"(.+?),? (?:that|which) is ({'|'.join(_STATES)})", text)
    if not found or any(not joint["within"] for joint in _JOINT.finditer(found[1])):  # It may be the landmark's state.
        return None
    return _STATES[found[2]], found[1]


def _ways(found: re.Match[str]) -> tuple[Way, ...]:
    return tuple(WAYS[word.lower()] for word in (found["one"], found["two"]) if word)


def region(text: str) -> tuple[tuple[Way, ...], str] | None:
    """ "the top right corner of the dialog": the edges, and the words for the area."""
    found = _REGION.fullmatch(text)
    return found and (_ways(found), found["area"] or "")


def counted(text: str) -> tuple[Count, str] | None:
    """ "the second button from the right", "the lower Pause": the count, and the rest of the words."""
    if edged := re.fullmatch(rf"(?:the\s+)?{_EDGES}\s+(.+)", text, re.I):
        found, count = _COUNT.fullmatch(f"first {edged[3]}"), Count(0, _ways(edged))
    elif found := _COUNT.fullmatch(text):
        word = (found["number"] or "").lower()
        index = {"final": -1, "penultimate": -2}.get(word, ordinal(word))
        if word in WAYS and word not in ("above", "below", "under", "over"):
            count = Count(0, (WAYS[word],))
        elif word == "middle" or (word in ("centre", "center") and text[:4].lower() == "the "):
            count = Count(None)
        elif index is not None:
            count = Count(-1 - index if found["back"] else index)
        else:
            return None
    if not found or found["rest"].startswith("folder"):  # A list does not tell its folders from its files.
        return None
    rest, index, towards = found["rest"], count.index, count.towards
    if (start := _FROM.search(rest)) and index is not None:
        rest, edge = rest[: start.start()] + rest[start.end() :], start[1].lower()
        index, towards = (-1 - index, ()) if edge == "end" else (index, (WAYS[edge],))
    many = (found["of"] or "").lower()
    if " of the " in text[: len(text) - len(found["rest"])]:
        rest = re.sub(rf"\b({NOUN})e?s\b", r"\1", rest, count=1)
    return Count(index, towards, ("two", "three", "four", "five").index(many) + 2 if many else 0), rest


def kind_and_name(text: str) -> Iterator[tuple[Test | None, str]]:
    """ "the search icon", "the text Email", "the one". The name may be empty."""
    bare = re.sub(
        rf"^{_THE}(?:(?:{_ORNAMENTS})\s+)?",
        "",
        text,
        flags=re.IGNORECASE if text[:4].lower() == "the " else 0,
    )
    if re.fullmatch(NOUN, bare, re.I) and (bare.islower() or bare != text):
        yield LOOSE_KINDS[bare.lower()], ""
        return
    yield None, bare
    if page := re.fullmatch(r"page (\d+)", bare, re.I):
        yield lambda c: c.type in ("Button", "Hyperlink") and not c.row, page[1]
    if after := re.fullmatch(rf"(.+?)\s+({NOUN})", bare):
        yield LOOSE_KINDS[after[2]], after[1]
    if before := re.fullmatch(rf"({NOUN})\s+(?:(?:named|called|labell?ed)\s+)?(.+)", bare):
        yield LOOSE_KINDS[before[1]], before[2]
