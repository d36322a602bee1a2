"""The many wordings for a place, put into the few that phrases.py reads."""

import re
from collections.abc import Callable

from surehand.decider.places.phrases import NOUN

_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_PLACE = r"row|column|section|group|panel|pane|card|dialog|corner|side|\w*bar|footer|header|top|bottom|left|right"
_PREPOSITION = r"in|on|at|for|under|below|above|inside|within|next to|beside|after|before|left of|right of|to the|from"
_FRAME = r"dialog|table|list|window|page|menu|toolbar|sidebar|form"


def _nth(number: str) -> str:
    return f"{_NUMBERS.get(number, number)}th"


_REWRITES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    # Asides, and a place that is said first.
    (rf"(\b(?:{_PLACE}|menu))(?:,? \((?:and )?not (?:the|in|on) [^()]+\)|, not (?:the|in|on) [^,]+)$", r"\1"),
    (rf",? \(((?:{_PREPOSITION}) [^()]+)\)$", r" \1"),
    (rf" \(((?:[^()]* )?(?:{_PLACE})\b[^()]*)\)$", r" in \1"),
    (rf"(?i)^((?:{_PREPOSITION}) .+?), (?:(?:click|press|choose|select) (?:on )?)?(.+)", r"\2 \1"),
    (rf"(?i)^((?:{_PREPOSITION}) .+?) (?:click|press|choose|select) (?:on )?(.+)", r"\2 \1"),
    (r"(?i) (?:on|in) (?:the|this|a) (?:web ?)?(?:page|screen)$", ""),
    (r"^[Tt]he ((?:un)?(?:checked|ticked)|empty|selected) (.+)", r"the \2 that is \1"),
    (rf" (of|after|before|below|above) the selected ({NOUN})$", r" \1 the \2 that is selected"),
    (r" (?:below|beneath|underneath)( the .+ heading)$", r" under\1"),
    # Neighbours.
    (r" (?:that|which) ((?:just |directly |immediately )?)follows ", r" \1after "),
    (r" (?:that|which) ((?:just |directly |immediately )?)precedes ", r" \1before "),
    (rf"(\b(?:{NOUN})) (?:(?:just|right|directly|immediately) over|on top of|(?:one )?up from) ", r"\1 above "),
    (rf"(\b(?:{NOUN})) over (?=[A-Z\x02])", r"\1 above "),
    (rf"(\b(?:{NOUN})) (?:prior to|ahead of|in front of) ", r"\1 before "),
    (
        rf"(\b(?:{NOUN})) (?:nearest|closest|close)(?: to)? (?=the |[A-Z\x02])(?!the (?:top|bottom|left|right))",
        r"\1 next to ",
    ),
    (rf"(\b(?:{NOUN})) (?:one )?down from (?!the top)", r"\1 below "),
    (rf"(\b(?:{NOUN})) (?:across from|opposite(?: to)?|neighbou?ring|adjoining|by) (?=the |[A-Z\x02])", r"\1 next to "),
    (r" (?:on|to) (.+)['’]s (left|right)$", r" \2 of \1"),
    (r"^the (left|right)(?:-hand)? neighbou?r of ", r"the one \1 of "),
    (rf"^the next ({NOUN}) (?=after|below|under|to the|right of)", r"the \1 "),
    (
        rf"^the ((?:\S+ )??(?:{NOUN})) ({'|'.join(_NUMBERS)})(?: [a-z]+s)? "
        r"(?=(?:to the )?(?:left|right)|above|below|after|before)",
        lambda found: f"the {_nth(found[2])} {found[1]} ",
    ),
    # Order.
    (r"\bvery (?=first|last)", ""),
    (r"\b(?:next[- ]to[- ]last|last[- ]but[- ]one)\b", "penultimate"),
    (rf"^(the \w+ (?:{NOUN})) down\b(?! from)", r"\1 from the top"),
    (r"^(the \w+) from the (left|right|top|bottom|end) (?=in |of |on )", r"\1 one from the \2 "),
    (
        r"^(?:the )?(checkbox|tab|item|entry|option|field|link|icon) (?:number |no\. |#)([1-9])\b",
        lambda found: f"the {_nth(found[2])} {found[1]}",
    ),
    (r"\bfar-(?=left|right)", "far "),
    (r" (?:along|across|near|towards?) (?=the (?:top|bottom)\b)", " at "),
    (r"^the (.+?) (?:that is )?f[au]rthest (?:to the |on the )?(left|right)\b", r"the \2most \1"),
    (r"\bthe (\w+) (?:that is )?listed (first|second|third|last)\b", r"the \2 \1"),
    (rf"^the ((?:\S+ )?(?:{NOUN})) in the (?:middle|cent(?:er|re))$", r"the middle \1"),
    # Tables and areas.
    (r"^the ([A-Z\x02]\S*) action (?=(?:for|of|in|on) )", r"\1 "),
    (r"\bat the foot of ", "at the bottom of "),
    (r"(?:the cell (?:in|at) )?column ([A-Z]+)(?:,| and)? row (\d+)", r"cell \1\2 in the table"),
    (r"(\b(?:row|column)(?: \S+)?), (?=(?:the )?(?:\S+ )?(?:row|column)\b)", r"\1 in "),
    (r"\bat the intersection of (.+) and ", r"in \1 in "),
    (r"^the head(?:er|ing) (?:of|for) the (.+) column\b", r"the \1 column header"),
    (r"^(the [A-Z\x02]\S*(?: \S+)?) (?:column|value) (?=(?:of|for|in) )", r"\1 cell "),
    (rf"\bthe ({_FRAME})['’]s (?!title ?bar|header|footer)(.+)", r"the \2 in the \1"),
    (rf"\b(toolbar|sidebar|menu bar|footer|dialog) ({NOUN})$(?<!sidebar menu)", r"\2 in the \1"),
    (
        rf"^the (?:toolbar|sidebar|other) ({NOUN})(?=,? (?:just |right |directly )?(?:{_PREPOSITION}|between) )",
        r"the \1",
    ),
)


def tidy(text: str) -> str:
    text = " ".join(text.split()).rstrip(".")
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text
