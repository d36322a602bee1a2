"""The ways in which a description and a control's name can say the same thing. General English only."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from rapidfuzz.distance import OSA

from surehand.naming import KINDS, is_kind, normal
from surehand.quoting import Masked

Words = tuple[str, ...]

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SYNONYMS = {
    other: group.split("|")[0]
    for group in (
        *(
            "quit|exit",
            "settings|preferences",
            "search|find",
            "reload|refresh",
            "ok|okay",
            "and|&",
            "do not|don't|dont",
        ),
        *("login|log in|log on|sign in|signin", "logout|log out|log off|sign out|signout", "signup|sign up|register"),
        *("email|e mail", "phone|telephone", "last name|surname|family name", "first name|given name|forename"),
        *("postcode|postal code|post code|zip code", "date of birth|birth date|birthdate", "quantity|qty"),
        *("folder|directory", "image|picture", "cart|basket", "trash|wastebasket|recycle bin", "all|everything"),
        *(
            "color|colour",
            "center|centre",
            "favorites|favourites",
            "catalog|catalogue",
            "italic|italics",
            "previous|prev",
        ),
        *(f"{digits}|{word}" for digits, word in enumerate(_NUMBERS)),
    )
    for other in group.split("|")[1:]
}
_SYNONYM = re.compile(rf"(?<!\S)(?:{'|'.join(sorted(_SYNONYMS, key=len, reverse=True))})(?!\S)")
_SPOKEN = {
    symbol: tuple(names.split("|"))
    for symbols, names in (
        ("+", "plus|add|addition"),
        ("-–", "minus|subtract|subtraction"),
        ("*×", "times|multiply|multiplication|asterisk"),
        ("/÷", "divide|division|divided by|slash"),
        ("=", "equals|equal"),
        (".", "point|decimal point|decimal|dot"),
        ("%", "percent|percentage"),
        ("√", "square root"),
        ("?", "question mark"),
        ("(", "open parenthesis|left parenthesis|opening bracket"),
        (")", "close parenthesis|right parenthesis|closing bracket"),
    )
    for symbol in symbols
}
_UNSAID = frozenset(("the", "an", "my", "your", "this", "please"))
_TOKEN = re.compile(r"(?<!\w)-\d[\w.,]*|\w+(?:(?:[.'@/_]|(?<=\d)[-,:]|-(?=\d))\w+)*|[^\w\s]")
_LIGHT_VERB = re.compile(
    r"(?i:(?:go|navigate|switch) to|go(?= back| forward| home| up))\s+"
    r"|(?i:create|start|open|make)\s+(?=a new )"
    # Before a capital the verb is part of a name: "Show All" is not "All".
    r"|(?i:open|show|view|visit|make|turn on|switch on|toggle|enable|bring up|hit|tap|push)\s+(?=[a-z])"
)
_OBJECTS = frozenset(
    ("file", "document", "text", "changes", "form", "message", "page", "selection", "work", "application")
)
"""What a command works on anyway: "Save the file" is "Save"."""
_OBJECT = re.compile(
    rf"\s*\b(?:(?:the|this|my|a)\s+(?:current\s+|selected\s+)?({'|'.join(sorted(_OBJECTS))})"
    r"|it|(?<=a new )(?:file|document))\b"
)
_ANYWHERE = re.compile(r"\s+(?:in|on|from) the (?:toolbar|page|screen|keypad)$")
_OTHER_NOUNS = ("sign", "symbol", "bar")
_NOUN = re.compile(rf" (?=({'|'.join((*KINDS, *_OTHER_NOUNS))})(?:$| (?:for|of|in|under) ))", re.I)
_PREFIXES = ("un", "re", "de", "dis", "non", "pre", "in")
_SUFFIXES = ("s", "es", "d", "ed", "r", "er", "ing", "ly")


@lru_cache(maxsize=8192)
def words(text: str) -> Words:
    """In one spelling, and without articles and ornaments. Numbers and file names stay whole."""
    # A capital A is a name, as in "Plan A".
    tokens = _TOKEN.findall(normal(re.sub(r"(?:^A|(?<!\S)a)\s+(?=\w\w)", "", text)))
    if any(len(token) > 1 for token in tokens):
        dashes = {index for index in range(1, len(tokens) - 1) if tokens[index] == "-"}
        ornaments = dashes | ({0} if tokens[0] == "+" and tokens[1].isalpha() else set())
        tokens = [t for i, t in enumerate(tokens) if (t[-1].isalnum() or t in "+-#%&$€£=") and i not in ornaments]
    spelt = _SYNONYM.sub(lambda found: _SYNONYMS[found[0]], " ".join(tokens))
    return tuple(word for word in spelt.split() if word not in _UNSAID)


@dataclass(frozen=True)
class Reading:
    """One way to take a description."""

    words: Words
    noun: str = ""
    """The kind of control that it says."""
    object: str = ""
    """What was left out as the command's object."""
    verb: bool = False
    """A verb that says no more than "click" was left out."""
    quoted: bool = False


def readings(description: str) -> list[Reading]:
    masked = Masked(description.strip().rstrip(".!") or description)
    whole = re.sub(r"^please\s+", "", masked.text, flags=re.I)
    found = []
    for text in dict.fromkeys((whole, _ANYWHERE.sub("", whole))):
        verb = _LIGHT_VERB.match(text)
        for rest in (text, text[verb.end() :]) if verb else (text,):
            for name, reading in _without_nouns(rest):
                said = words(masked.meant(name))
                # "Open the file" is not the File menu.
                if said and not (rest != text and len(said) == 1 and said[0] in _OBJECTS and not reading.noun):
                    found.append(replace(reading, words=said, verb=rest != text, quoted="\x02" in text))
    return list(dict.fromkeys(found))


def _without_nouns(text: str) -> Iterator[tuple[str, Reading]]:
    yield text, Reading(())
    for found in _NOUN.finditer(text):
        if is_kind(found[1], text) or found[1] in _OTHER_NOUNS:
            yield text[: found.start()] + text[found.end(1) :], Reading((), noun=found[1].lower())
    if link := re.fullmatch(r"the (.+) link", text):  # Pages dress buttons as links.
        yield link[1], Reading((), noun="button")
    if digit := re.fullmatch(r"(?:the )?(?:digit|number) (\w+)", text, re.I):
        yield digit[1], Reading((), noun="key")
    # What a bare Close closes is anybody's guess.
    if (thing := _OBJECT.search(text)) and not text.lower().startswith("close"):
        yield text[: thing.start()] + text[thing.end() :], Reading((), object=thing[1] or "it")


@lru_cache(maxsize=8192)
def other_names(name: str, field: bool) -> tuple[str, ...]:
    """What else a control with this name is called."""
    names = list(_SPOKEN.get(normal(name), ()))
    if aside := re.fullmatch(r"(.+?)\s+\((?:\d+|optional)\)|([^.]+)\.[a-z]{2,4}", name):
        names.append(aside[1] or aside[2])
    if field and (both := re.fullmatch(r"(\w+) (?:and|or) (\w+)( \w+)?", name)):
        names += [both[1] + (both[3] or ""), both[2] + (both[3] or "")]
    return tuple(names)


def corrected(word: str, name: Words, is_word: Callable[[str], bool], content: bool) -> str:
    """The word of the name that this one is a typo for, or else the word itself."""
    slips = (
        meant
        for meant in name
        for spelt in spellings(meant)
        # In a list, a letter more or less is another person or file. Two that changed places are not.
        if _is_typo(word, spelt, is_word, alone=len(name) == 1) and (not content or sorted(word) == sorted(spelt))
    )
    return word if word in name else next(slips, word)


@lru_cache(maxsize=8192)
def spellings(word: str) -> Words:
    return word, *(other for other, meant in _SYNONYMS.items() if meant == word)


def _is_typo(written: str, meant: str, is_word: Callable[[str], bool], alone: bool) -> bool:
    """One slip inside a word, which does not give another word: "Form" is no typo for "From"."""
    if written[0] != meant[0] or not (written + meant).isalpha() or OSA.distance(written, meant, score_cutoff=1) != 1:
        return False
    swapped = sorted(written) == sorted(meant)
    shortest = 4 if swapped else (6 if len(written) != len(meant) else 8) - 2 * (not alone)
    if len(meant) < shortest or (alone and written[-1] != meant[-1] and not swapped):
        return False
    stems = {written, *map(written.removeprefix, _PREFIXES)}
    stems |= {stem.removesuffix(suffix) for stem in stems for suffix in _SUFFIXES}
    return not any(is_word(stem) for stem in stems if len(stem) > 2)
