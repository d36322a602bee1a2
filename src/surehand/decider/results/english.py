"""Words, their roots and numbers. General English only."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


FILLERS = listed(
    "the a an my your our their its this that these those of is are was were be been has have had do does did it to"
    " for in on at by with from as and s there we you i me us please now successfully called named titled labelled"
    " labeled because which under inside within into some"
)
DENIALS = listed(
    "not no never none nothing without off out fail failed fails failure unable except nor"
    " nicht kein keine keinen pas aucun aucune non nunca ningún ninguna sin não niet geen"
)
"""If only one of two texts has such a word, they say different things."""
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELT = {word: str(digits) for digits, word in enumerate(_COUNTING.split())}
_SPELT |= {"percent": "%", "dollar": "$", "dollars": "$", "euro": "€", "euros": "€", "inch": "″", "inches": "″"}
NUMBER = rf"(?:[-−]?[$€£]?\d(?:[\d.,]*\d)?%?|{_COUNTING.replace(' ', '|')})"
_IRREGULAR = dict(
    pair.split(":")
    for pair in listed(
        "sent:send paid:pay made:make found:find done:complete shown:show hidden:hide written:write chosen:choose"
        " taken:take sold:sell"
        " built:build lost:lose kept:keep undone:undo indices:index people:person overwritten:overwrite bought:buy"
    )
)
_SYNONYMS = {
    word: group.split()[0]
    for group in (
        *("setting preference", "search find", "delete remove", "complete finish completion", "folder directory dir"),
        *("image picture", "cart basket", "color colour", "quantity qty", "phone telephone", "postcode zip"),
        *(
            "price cost",
            "quality strength",
            "replace replacement",
            "salary earn",
            "city live",
            "position positioned",
            "subscribe subscription",
            "check verify validate",
            "fail failure unable",
            "success successful succeed",
        ),
        *("invalid incorrect", "center centre", "up upward", "down downward", "quit exit", "previous back"),
        *(
            "application app",
            "information info",
            "column col",
            "second sec",
            "minute min",
            "go going",
            "show display",
            "line ln",
            "assign assignee agent owner",
        ),
    )
    for word in group.split()
}
_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e")),
    *(("tion", "t"), ("tion", "te"), ("ation", ""), ("ation", "e")),
)
_TOKEN = re.compile(r"(?<![\w)])-?\d++(?:[.,:/-]\d++)*+(?![.@]?\w)|\w++(?:(?:[.@]|-(?=\d))\w++)*+|[$€£%″]")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17}|[1-9]\d{0,2}(?:,\d{3}){1,5})(?:\.\d{1,2})?")
_LONGEST_TEXT = 2_000


class Word(NamedTuple):
    text: str
    """In lower case; a number in one spelling."""
    roots: frozenset[str]
    proper: bool
    """It starts with a capital."""

    @property
    def numeric(self) -> bool:
        return self.text.lstrip("-")[:1].isdigit()

    @property
    def past(self) -> bool:
        return self.text in _IRREGULAR or (self.text.endswith("ed") and len(self.text) > 3)

    @property
    def ongoing(self) -> bool:
        return self.text.endswith("ing") and len(self.text) > 4


Words = tuple[Word, ...]


@lru_cache(maxsize=16384)
def _word(token: str) -> Word:
    text = _SPELT.get(token.casefold(), token.casefold())
    if re.fullmatch(r"-?\d+,\d\d", text):
        text = text.replace(",", ".")
    if _PLAIN_NUMBER.fullmatch(text):
        text = f"{Decimal(text.replace(',', '')).normalize():f}"
    found = {text, _IRREGULAR.get(text, text)}
    if text.isalpha():
        found |= {
            text[: -len(old)] + new for old, new in _ENDINGS if text.endswith(old) and len(text + new) > len(old) + 2
        }
        found |= {root[:-1] for root in found - {text} if root[-1] == root[-2] and text.endswith(("ed", "ing"))}
    return Word(text, frozenset(found | {_SYNONYMS.get(root, root) for root in found}), token[0].isupper())


@lru_cache(maxsize=16384)
def read(text: str) -> Words:
    text = unicodedata.normalize("NFC", text[:_LONGEST_TEXT]).replace("−", "-").replace("’", "'")
    text = re.sub(r"(?<=\w)n't\b|(?<=\b[cC]an)not\b", " not", re.sub(r"\b([eE])-(?=mail)", r"\1", text))
    return tuple(map(_word, _TOKEN.findall(re.sub(r"-([$€£])(?=\d)", r"\1-", text))))


@lru_cache(maxsize=16384)
def content(text: str) -> Words:
    """The words that carry meaning. So do those with a capital in "Plan A", "Save As" and "the To field"."""
    every = read(text)
    last = len(every) - 1
    return tuple(
        word
        for at, word in enumerate(every)
        if word.text not in FILLERS
        or (word.proper and (at == last or (word.text in ("from", "to") and at == last - 1)))
    )


@lru_cache(maxsize=16384)
def roots(text: str) -> frozenset[str]:
    return roots_of(read(text))


def roots_of(words: Iterable[Word]) -> frozenset[str]:
    return frozenset(root for word in words for root in word.roots)


def beyond(words: Iterable[Word], known: frozenset[str]) -> Words:
    """Those of the words that have none of these roots."""
    return tuple(word for word in words if known.isdisjoint(word.roots))


def denies(words: Iterable[Word]) -> bool:
    return any(word.text in DENIALS for word in words)


def number(text: str) -> Decimal | None:
    """The only number in a text."""
    found = [word.text for word in read(text) if word.numeric]
    return Decimal(found[0]) if len(found) == 1 and re.fullmatch(r"-?\d+(?:\.\d+)?", found[0]) else None


def pieces(text: str) -> list[str]:
    """The parts of a text that each say something: "Raj · due 9 May" has two."""
    return [
        piece for piece in re.split(r"[·•|()\n…;]|[.,:!](?:\s|$)|\s[-–—]\s|\s\s", text[:_LONGEST_TEXT]) if read(piece)
    ]
