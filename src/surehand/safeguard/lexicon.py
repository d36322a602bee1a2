"""Turns words of any language into concepts, by the files in words/. docs/safeguard.md gives their format."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

Term = frozenset[str]
"""The concepts that one word or phrase can stand for. An unknown word has none."""

FOLDER = Path(__file__).with_name("words")
ORDER = Term({"verb-first", "verb-last", "noun-first", "noun-last", "hanzi"})
"""Marks that a word has from its language."""

_LATIN = ("signs", "en", "de", "fr", "es", "it", "pt", "nl")
_SCRIPTS = (
    (re.compile("[\u3041-\u30fa]"), ("signs", "en", "ja")),
    (re.compile("[\u3400-\u9fff]"), ("signs", "en", "ja", "zh")),
    (re.compile("[\u0430-\u044f]"), ("signs", "en", "ru")),
)
_CJK = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
_SIGN = r"(?:[$€£¥₹₩₽円元圆]|(?<![a-z])(?:usd|eur|gbp|chf|jpy|cny|rmb|twd|hkd|mxn|cad|aud|euros?|dollars?|dolares)\b)"
_TOKEN = re.compile(
    rf"(?P<price>{_SIGN} ?\d[\d.,]*|\d[\d.,]{{0,20}} ?万?{_SIGN})"
    r"|(?P<name>\"[^\"]{1,80}\"|“[^”]{1,80}”|„[^“]{1,80}“|«[^»]{1,80}»|»[^«]{1,80}«|「[^」]{1,80}」|『[^』]{1,80}』"
    r"|[a-z0-9_-]{1,60}(?:[.@][a-z][a-z0-9_-]{1,30}){1,5})"
    rf"|\d+(?:[.,]\d+)*(?![a-z])|[{_CJK}]|[^\W_{_CJK}]+|(?<= )-(?= )|[^\w\s\"'.*#-]"
)
_DECORATION = re.compile(
    r"\([_&]?[a-z]\)|\b(?:(?:ctrl|strg|alt|shift|maj|cmd) ?\+ ?)+\w+|[\u00ad\u200b-\u200f\u202a-\u202e\ufe0f]|&(?=\w\w)"
)
_SKIPPED = Term({"article", "pronoun"})
_LONGEST_PHRASE, _LONGEST_WORD = 14, 40
_UNINFLECTED = Term(
    {"article", "not", "yes", "ok", "no", "back", "and", "with", "will", "done", "filler", "asks", "how"}
)


@dataclass
class _Language:
    words: dict[str, Term] = field(default_factory=dict)
    endings: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """For an ending: what it makes of a word, and the ending of the word as it is listed."""
    infixes: tuple[str, ...] = ()
    verb_endings: tuple[str, ...] = ()
    marks: Term = frozenset()


@cache
def _letters() -> dict[int, str]:
    """Accents go, and traditional characters become simplified ones."""
    plain = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xE0, 0x180)}
    pairs = [*(FOLDER / "characters").read_text("utf-8").split(), "äae", "öoe", "üue", "œoe", "’'", "ёе"]
    return plain | {ord(pair[0]): pair[1:] for pair in pairs}


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().translate(_letters())


def sections(name: str) -> Iterator[tuple[list[str], list[str]]]:
    """The concepts and the entries of each section of a language's file."""
    for section in _fold((FOLDER / f"{name}.txt").read_text("utf-8")).split("\n[")[1:]:
        head, _, body = section.partition("]")
        yield head.split(), [entry for entry in map(str.strip, body.replace("\n", ",").split(",")) if entry]


@cache
def _language(name: str) -> _Language:
    language, shared = _Language(), dict[Term, Term]()
    words = language.words
    for head, entries in sections(name):
        if head == ["grammar"]:
            language.marks = Term(entries)
        elif head == ["infixes"]:
            language.infixes = tuple(entries)
        elif head == ["verbs"]:
            language.verb_endings = tuple(entries)
        elif head[0] in ("commands", "tells", "plural"):
            for ending, _, listed in (entry.partition(">") for entry in entries):
                language.endings.setdefault(ending, []).append((head[0], listed))
        else:
            term = (language.marks & ORDER).union(head)
            for entry in entries:
                for key in _spellings(entry):
                    words[key] = shared.setdefault(both := words[key] | term, both) if key in words else term
    return language


def _spellings(entry: str) -> Iterable[str]:
    """Phrases are kept without their spaces, so that "log in", "log-in" and "login" are one."""
    entry = entry.replace("'", " ").replace("-", " ")
    if "/" not in entry:
        return (entry.replace(" ", ""),)
    return map("".join, product(*(slot.split("/") for slot in entry.split())))


@cache
def _words(names: tuple[str, ...]) -> dict[str, Term]:
    """A word of two languages has both meanings, except that without kana the Chinese one stands alone."""
    merged: dict[str, Term] = {}
    for name in names:
        words = _language(name).words
        both = merged.keys() & words
        merged |= words | {
            key: words[key] | (merged[key] & (ORDER | {"noun"}) if name == "zh" else merged[key]) for key in both
        }
    return merged


def _as(inflection: str, term: Term) -> Term:
    """A verb's concept ends in "!" where it commands, and in "~" where it only tells of the deed."""
    if inflection == "commands":
        verbs = Term(concept for concept in term if concept[-1] == "!")
        return verbs and verbs | term & ORDER | {"noun"}
    if inflection == "tells":
        return Term(concept[:-1] + "~" for concept in term if concept[-1] == "!")
    nouns = Term(concept for concept in term if concept[-1] != "!" and concept[0] != "=") - _UNINFLECTED - {"noun"}
    return nouns if nouns - ORDER else Term()


@lru_cache(maxsize=4096)
def _inflected(word: str, names: tuple[str, ...]) -> Term:
    """A word that is not listed: an inflection of one that is, a compound that ends in one, or a verb by its looks."""
    found, languages = Term(), list(map(_language, names))
    for language in languages:
        for form in {word, *(word.replace(infix, "", 1) for infix in language.infixes)}:
            for cut in range(max(3, len(form) - 8), len(form)):
                for inflection, listed in language.endings.get(form[cut:], ()):
                    if term := language.words.get(form[:cut] + listed):
                        found |= _as(inflection, term)
    for language in (language for language in languages if "compounds" in language.marks):
        for tail in (word[start:] for start in range(3, len(word) - 3) if not found):
            found = _compound(tail, language)
    if found:
        return found
    likely = [
        language
        for language in languages
        if word.endswith(language.verb_endings) and not any(infix in word[:-4] for infix in language.infixes)
    ]
    return Term().union(*({"verb?", *(language.marks & {"verb-first", "verb-last"})} for language in likely))


def _compound(tail: str, language: _Language) -> Term:
    term = language.words.get(tail) or (len(tail) > 4 and _language("en").words.get(tail)) or Term()
    if not term and len(tail) > 5:
        term = language.words.get(tail[:-1]) or language.words.get(tail[:-2]) or term
    verb = _as("commands", term) if len(tail) > 5 and tail in language.words else Term()
    return _as("plural", term) or verb


@lru_cache(maxsize=1024)
def terms(text: str) -> tuple[Term, ...]:
    """The concepts in a text, by the longest phrases known. An article only marks the word after it."""
    text = _DECORATION.sub("", _fold(text).replace("n't", " not").replace("cannot", "can not"))
    names = next((names for script, names in _SCRIPTS if script.search(text)), _LATIN)
    tokens = [
        f"<{match.lastgroup}>" if match.lastgroup else match[0][:_LONGEST_WORD] for match in _TOKEN.finditer(text)
    ]
    found, start, after_article = list[Term](), 0, False
    while start < len(tokens):
        term, start = _phrase(tokens, start, _words(names)) or (_unlisted(tokens[start], names), start + 1)
        if len(word := tokens[start - 1]) > 4 and word[-1] == "s" and _words(names).get(word) is term:
            term |= _as("plural", _words(names).get(word[:-1], Term()))
        if "currency" in term and found and "number" in found[-1]:
            found[-1] = Term({"price"})
        elif "article" not in term or len(tokens) == 1:
            found.append(term | {"the"} if after_article else term)
        after_article = "article" in term
    return tuple(found)


def _phrase(tokens: list[str], start: int, words: dict[str, Term]) -> tuple[Term, int] | None:
    """The longest listed phrase that begins here, with or without the articles in it, and where it ends."""
    whole = short = ""
    following = "".join(tokens[start + 1 : start + 2])
    if "article" in words.get(tokens[start], ()) and any(c[-1] == "!" for c in words.get(following, ())):
        return words[tokens[start]], start + 1  # "a pagar" is not "apagar".
    best = None
    for end, token in enumerate(tokens[start : start + _LONGEST_PHRASE], start + 1):
        whole += token
        skipped = bool(short) and not _SKIPPED.isdisjoint(words.get(token, ()))
        short += "" if skipped else token
        if term := words.get(whole) or (not skipped and words.get(short)):
            best = term, end
    return best


def _unlisted(token: str, names: tuple[str, ...]) -> Term:
    if token[0] == "<" and len(token) > 1:
        return Term({token[1:-1]})
    if token[0].isdigit() and token[-1].isdigit():
        return Term({"number"})
    if len(token) > 3:
        return _inflected(token, names)
    if token in ",;:-–—|/+&、(→·•":
        return Term({"and"})
    hiragana = "\u3040" <= token <= "\u309f"
    return Term({"filler"} if hiragana or not token.isalpha() else ())


def concepts(text: str) -> Term:
    return Term().union(*terms(text))
