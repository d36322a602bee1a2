"""Turns words of any language into concepts, by the files in words/. docs/safeguard.md gives their format."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

Term = frozenset[str]
"""The concepts that one word or phrase can stand for. An unknown word has none."""

FOLDER = Path(__file__).with_name("words")
_CJK = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
_SIGN = r"(?:[$€£¥₹₩₽円元圆]|\b(?:usd|eur|gbp|chf|jpy|cny|rmb|twd|hkd|mxn|cad|aud|euros?|dollars?|dolares)\b)"
_TOKEN = re.compile(
    rf"(?P<price>{_SIGN} ?\d[\d.,]*|\d[\d.,]{{0,20}} ?万?{_SIGN})"
    r"|(?P<name>\"[^\"]{1,80}\"|“[^”]{1,80}”|„[^“]{1,80}“|«[^»]{1,80}»|»[^«]{1,80}«|「[^」]{1,80}」|『[^』]{1,80}』"
    r"|[a-z0-9_-]{1,60}(?:[.@][a-z][a-z0-9_-]{1,30}){1,5})"
    rf"|(?P<number>\d+(?:[.,]\d+)*(?![a-z]))|[{_CJK}]|[^\W_{_CJK}]+|(?<= )-(?= )|[^\w\s\"'.*#-]"
)
_DECORATION = re.compile(
    r"\([_&]?[a-z]\)|\b(?:(?:ctrl|strg|alt|shift|maj|cmd) ?\+ ?)+\w+|[\u200b-\u200f\u202a-\u202e\ufe0f]"
)
_LONGEST = 26
_INFLECTIONS = ("commands", "tells", "plural")


@dataclass
class _Language:
    words: dict[str, Term] = field(default_factory=dict)
    endings: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """For an ending: what it makes of a word, and the ending of the word as it is listed."""
    infixes: tuple[str, ...] = ()
    compounds: bool = False


@cache
def _letters() -> dict[int, str]:
    """Accents go, and traditional characters become simplified ones."""
    plain = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xE0, 0x180)}
    pairs = (FOLDER / "characters").read_text("utf-8").split()
    special = {"ä": "ae", "ö": "oe", "ü": "ue", "œ": "oe", "’": "'", "ё": "е"}
    return plain | {ord(old): new for old, new in pairs} | {ord(old): new for old, new in special.items()}  # type: ignore[str-unpack]


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().translate(_letters())


def sections(path: Path) -> Iterator[tuple[list[str], list[str]]]:
    """The concepts and the entries of each section of a file."""
    for section in _fold(path.read_text("utf-8")).split("\n[")[1:]:
        head, _, body = section.partition("]")
        yield head.split(), [entry for entry in map(str.strip, body.replace("\n", ",").split(",")) if entry]


def _language(path: Path) -> _Language:
    language, order = _Language(), Term()
    words = language.words
    for head, entries in sections(path):
        if head[0] == "grammar":
            order, language.compounds = Term(entries) - {"compounds"}, "compounds" in entries
        elif head[0] == "infixes":
            language.infixes = tuple(entries)
        elif head[0] in _INFLECTIONS:
            for ending, _, listed in (entry.partition(">") for entry in entries):
                language.endings.setdefault(ending, []).append((head[0], listed))
        else:
            term = order.union(head)
            for entry in entries:
                for key in _spellings(entry):
                    words[key] = words[key] | term if key in words else term
    return language


def _spellings(entry: str) -> Iterator[str] | tuple[str]:
    entry = entry.replace("'", " ").replace("-", " ")
    if "/" not in entry:
        return (entry.replace(" ", ""),)
    return map("".join, product(*(slot.split("/") for slot in entry.split())))


@cache
def _languages() -> tuple[_Language, ...]:
    return tuple(map(_language, sorted(FOLDER.glob("*.txt"))))


@cache
def _words() -> dict[str, Term]:
    merged: dict[str, Term] = {}
    for language in _languages():
        merged |= language.words | {key: merged[key] | language.words[key] for key in merged.keys() & language.words}
    return merged


def _as(inflection: str, term: Term) -> Term:
    """A verb's concept ends in "!" where it commands, and in "~" where it only tells of the deed."""
    if inflection == "commands":
        return Term(concept for concept in term if concept[-1] == "!" or concept.startswith("verb-"))
    if inflection == "tells":
        return Term(concept[:-1] + "~" for concept in term if concept[-1] == "!")
    return Term(concept for concept in term if concept[-1] != "!" and concept not in _UNINFLECTED)


_UNINFLECTED = Term({"article", "not", "yes", "no", "and", "with", "will", "done", "filler", "asks", "how"})


@lru_cache(maxsize=4096)
def _inflected(word: str) -> Term:
    """A word that is not listed as it stands: an inflection of one that is, or a compound that ends in one."""
    found = Term()
    for language in _languages():
        for form in {word, *(word.replace(infix, "", 1) for infix in language.infixes)}:
            for cut in range(max(3, len(form) - 8), len(form)):
                for inflection, listed in language.endings.get(form[cut:], ()):
                    if term := language.words.get(form[:cut] + listed):
                        found |= _as(inflection, term)
    if found - _ORDER:
        return found
    for language in (language for language in _languages() if language.compounds):
        for start in range(3, len(word) - 3):
            tail = word[start:]
            term = language.words.get(tail) or language.words.get(tail[:-1]) or language.words.get(tail[:-2])
            if term and len(tail) > 4 - (tail in language.words) and (noun := _as("plural", term)) - _ORDER:
                return noun
    return Term()


_ORDER = Term({"verb-first", "verb-last", "noun-first", "noun-last", "noun"})


@lru_cache(maxsize=1024)
def terms(text: str) -> tuple[Term, ...]:
    """The concepts in a text, by the longest phrases known. An article only marks the word after it."""
    words, tokens, marked = _words(), list[str](), set[int]()
    for match in _TOKEN.finditer(_DECORATION.sub(" ", _fold(text).replace("n't", " not").replace("cannot", "can not"))):
        token = f"<{match.lastgroup}>" if match.lastgroup else match[0][:40]
        if "article" in words.get(token, ()):
            marked.add(len(tokens))
        else:
            tokens.append(token)
    found, start = list[Term](), 0
    while start < len(tokens):
        term, end = _longest(tokens, start)
        found.append(term | {"the"} if start in marked else term)
        start = end
    return tuple(found)


def _longest(tokens: list[str], start: int) -> tuple[Term, int]:
    words, first, phrase = _words(), tokens[start], ""
    if first[0] == "<" and len(first) > 1:
        return Term({first[1:-1]}), start + 1
    best = None
    for end in range(start, min(len(tokens), start + 12)):
        phrase += tokens[end]
        if len(phrase) > _LONGEST + 14:
            break
        if phrase in words:
            best = words[phrase], end + 1
    if best:
        return best
    if len(first) > 3:
        return _inflected(first), start + 1
    if first in ",;:-–—|/+&、(→":
        return Term({"and"}), start + 1
    kana = "\u3040" <= first <= "\u309f"
    return Term({"filler"} if kana or not first.isalpha() else ()), start + 1


def concepts(text: str) -> Term:
    return Term().union(*terms(text))
