"""Labels and requests in other languages, put into rough English phrase by phrase. Each line is `english = a | b`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files

from surehand.decider.protocol import Question
from surehand.naming import LONGEST_DESCRIPTION, normal
from surehand.quoting import QUOTE, Masked, quote
from surehand.screen import Control, Layer, Look

_TOKEN = re.compile(rf"{QUOTE}|[\u2e80-\ud7ff]|[^\W\u2e80-\ud7ff]+(?:[.@_]\w+)*'?|\S")
_LONGEST_PHRASE, _LONGEST_NAME = 10, 80
_DATA = ("DataItem", "Text", "Document")
Phrase = tuple[str, ...]


def _tokens(text: str) -> Phrase:
    return tuple(_TOKEN.findall(normal(text)))


@cache
def _glossaries() -> dict[str, dict[Phrase, str]]:
    found = {}
    for file in sorted(files(__package__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".txt"):
            entries = (line.split(" = ") for line in file.read_text("utf-8").splitlines())
            found[file.name] = {
                tuple(_TOKEN.findall(form.casefold())): english
                for english, forms in entries
                for form in forms.split(" | ")
            }
    return found


@cache
def _english() -> frozenset[str]:
    return frozenset(english for glossary in _glossaries().values() for english in glossary.values())


@lru_cache(maxsize=8192)
def _languages(name: str) -> tuple[str, ...]:
    """Those in which the whole name is known. The empty one is English."""
    tokens = tuple(token for token in _tokens(name) if token[0].isalpha())
    if not tokens or normal(name) in _english() or _english().issuperset(tokens):
        return ("",) if tokens else ()
    return tuple(
        language for language, known in _glossaries().items() if all(new for _, new in _phrases(tokens, known))
    )


def _language(look: Look) -> str:
    """That of most labels in front, so that an English browser may show a German page."""
    top = max((control.layer for control in look.controls if control.layer is not Layer.POPUP), default=0)
    names = {c.name for c in look.controls if c.layer >= top and c.type not in _DATA and len(c.name) < _LONGEST_NAME}
    votes = [language for name in names for language in _languages(name)]
    return max(("", *sorted(set(votes))), key=votes.count)


def _phrases(tokens: Phrase, glossary: dict[Phrase, str]) -> Iterator[tuple[str, str]]:
    """Each phrase with its English, which is empty if the glossary lacks it."""
    start = 0
    while start < len(tokens):
        longest = min(start + _LONGEST_PHRASE, len(tokens))
        end = next((end for end in range(longest, start, -1) if tokens[start:end] in glossary), start + 1)
        yield " ".join(tokens[start:end]), glossary.get(tokens[start:end]) or _compound(tokens[start], glossary)
        start = end


def _compound(word: str, glossary: dict[Phrase, str]) -> str:
    for cut in range(4, min(len(word), 30) - 3):
        first = glossary.get((word[:cut],)) or glossary.get((word[:cut].removesuffix("s"),))
        if first and (second := glossary.get((word[cut:],))):
            return f"{first} {second}"
    return ""


@lru_cache(maxsize=8192)
def _label(name: str, language: str) -> str:
    if len(name) > _LONGEST_NAME or _languages(name) == ("",):
        return name
    pairs = list(_phrases(_tokens(name), _glossaries()[language]))
    return " ".join(new or old for old, new in pairs) if any(new for _, new in pairs) else name


def _request(words: str, language: str, look: Look) -> str:
    """The words may be English around a foreign label, and "an" or "die" are then no German."""
    data = {c.name for c in look.controls if c.type in _DATA and (c.row or " " in c.name) and c.name[:1].isupper()}
    for name in sorted((name for name in data if name in words), key=len, reverse=True):
        if name in Masked(words).text:  # Rosa Blanco is not "pink white".
            words = re.sub(rf"(?<!\S){re.escape(name)}(?![^\s,.])", quote(name).replace("\\", r"\\"), words)
    masked = Masked(words)
    pairs = list(_phrases(_tokens(masked.text), _glossaries()[language]))
    foreign = [old for old, new in pairs if new and old not in _english()]
    mixed = 2 * len(foreign) <= len(pairs) and any(old in _english() for old, _ in pairs)
    changed = {old: new for old, new in pairs if new and (not mixed or (old in foreign and len(old) > 3))}
    text = " ".join(changed.get(old, old) for old, _ in pairs) if foreign and changed else masked.text
    labels = {control.name for control in look.controls if control.type not in _DATA}

    def quoted(mark: re.Match[str]) -> str:
        name = masked.meant(mark[0])
        return quote(_label(name, language) if name in labels else name)

    return re.sub(QUOTE, quoted, text)


def in_english(question: Question) -> Question | None:
    """The same question about the same labels. None if the look is in English, or in no known language."""
    if len(question.target or "") > LONGEST_DESCRIPTION or not (language := _language(question.look)):
        return None

    def translated(control: Control) -> Control:
        within = tuple(_label(name, language) for name in control.within)
        name = control.name if control.type in _DATA else _label(control.name, language)
        return replace(control, name=name, description=_label(control.description, language), within=within)

    controls = {control.label: translated(control) for control in question.look.controls}
    return replace(
        question,
        look=replace(question.look, controls=tuple(controls.values())),
        candidates=tuple(controls.get(control.label) or translated(control) for control in question.candidates),
        target=_request(question.target or "", language, question.look),
    )


def read_in_english(look: Look, language_of: Look) -> Look | None:
    """For expected results, which also speak of titles and messages. None if `language_of` needs no glossary."""
    if not (language := _language(language_of)):
        return None

    def text(name: str) -> str:
        # One unknown word may be "will be" or "hardly". With a capital it is a noun or a name.
        small = {word for word in name.split() if word.islower()}
        pairs = _phrases(_tokens(name[:_LONGEST_NAME]), _glossaries()[language])
        known = all(new or not old.isalpha() or not any(old in _tokens(w) for w in small) for old, new in pairs)
        return label(name) if known else name

    def label(name: str) -> str:
        if re.search(r"\w[^\w\s]\d|\w[.@]\w", name) or (english := _label(name, language)) == name:
            return name  # 4,50 and a.txt must stay whole.
        return re.sub(r" (?=[.,:!?])", "", english[:1].upper() + english[1:])

    def translated(control: Control) -> Control:
        name = control.name
        name = name if control.type == "DataItem" else text(name) if control.type in _DATA else label(name)
        within = tuple(map(label, control.within))
        return replace(control, name=name, description=label(control.description), within=within)

    windows = {w: replace(w, title=label(w.title)) if w.dialog else w for w in look.windows}
    front = look.window and windows.get(look.window, look.window)
    return replace(look, window=front, windows=tuple(windows.values()), controls=tuple(map(translated, look.controls)))
