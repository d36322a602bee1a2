"""Finds a request's own values in the steps that carried it out, and gives them names."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any
from urllib.parse import unquote_plus

from surehand.checks import same_name
from surehand.quoting import Masked, quote
from surehand.recipes.lesson import Seen
from surehand.recipes.targets import choices
from surehand.recipes.wording import Word, is_grammar, is_verb, names_a_place, shape_of, words_of

_LONGEST_RUN = 12
_UNNAMED = ("Document", "DataItem")
"""Their names say nothing of what they take."""


def _pattern(value: str) -> str:
    """As a whole: not a part of a word, of a number, of a file's name or of a {name}."""
    forms = "|".join(map(re.escape, dict.fromkeys((value, value.replace('"', '""')))))
    before = r"(?<![A-Za-z\d_À-ɏͰ-ӿ{])(?<!\w[.:,])" if re.match(r"\w", value) else r"(?<![\w}])" * (value[0] in "/\\")
    after = r"(?![A-Za-z\d_À-ɏͰ-ӿ}])" if re.search(r"\w$", value) else ""
    return before + f"(?:{forms})" + after + r"(?![.:,]\d)" * value[-1].isdigit()


def occurs(value: str, text: str | None, any_case: bool = True) -> bool:
    if not value.strip() or value.split('"')[0].casefold() not in (text or "").casefold():
        return False
    return bool(re.search(_pattern(value), text or "", re.I * any_case))


def blanked(text: str, values: Mapping[str, str], any_case: bool = True) -> str:
    """With each value's {name} in its place."""
    names = sorted((name for name in values if occurs(values[name], text)), key=lambda name: -len(values[name]))
    pattern = "|".join([r"\{\w+\}", *(f"({_pattern(values[name])})" for name in names)])

    def blank(found: re.Match[str]) -> str:
        return f"{{{names[found.lastindex - 1]}}}" if found.lastindex else found[0]

    return re.sub(pattern, blank, text, flags=re.I * any_case)


def new_name(hint: str, taken: Collection[str]) -> str:
    words = [word for word in re.findall(r"[^\W_]+", hint.lower()) if not is_grammar(word) and word != "enter"]
    stem = "_".join(words[-2:])[:30] or "value"
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}_{n}") not in taken)


def name_for(value: str, seen: Seen, taken: Collection[str]) -> str:
    """After its kind, or after the field that it goes into."""
    step, control, shape = seen.step, seen.control, shape_of(value) or ""
    if names_a_place(value):
        return new_name("folder" if shape == "path" else shape.split(".")[0], taken)
    if step.action == "type" and occurs(value, step.text):
        field = control.name if control and len(control.name) < 40 and control.type not in _UNNAMED else ""
        return new_name(field or ("number" if shape == "number" else "text"), taken)
    if step.target and step.action in ("select", "also_select", "slide") and occurs(value, step.text):
        return new_name(step.target, taken)
    return new_name("cell" if shape == "code A9" else "item", taken)


def with_names(seen: Seen, values: Mapping[str, str]) -> Seen:
    """With the values blanked out of every part of the step that takes them as values."""
    step = seen.step

    def inside(given: Any) -> Any:
        if isinstance(given, dict):
            return {key: inside(inner) for key, inner in given.items()}
        if isinstance(given, list):
            return list(map(inside, given))
        return blanked(given, values, any_case=False) if isinstance(given, str) else given

    fields: dict[str, Any] = {"arguments": inside(step.arguments)}
    for part in ("target", "text"):
        if said := getattr(step, part):
            taken = {name: value for name, value in values.items() if occurs(value, said) and _takes(seen, part, value)}
            fields[part] = blanked(said, taken, any_case=(step.action, part) != ("type", "text"))
    return seen.having(**fields)


def _takes(seen: Seen, part: str, value: str) -> bool:
    """Whether the value is data in that part of the step. A button that bears it as a name is not."""
    action, said = seen.step.action, getattr(seen.step, part)
    if (action, part) == ("type", "text"):
        return occurs(value, said, any_case=False)
    if action in ("press", "scroll", "call") or (action, part) in (("read", "text"), ("ask", "target")):
        return False
    if action in ("expect", "wait", "ask", "switch") or names_a_place(value):
        return True
    if action == "open":
        return bool(re.search(rf"[/\\]{re.escape(value)}(?![\w-])", said))
    # "Archive" in a list of actions says what to do, and not what to do it with.
    return any(same_name(value, name) for name in choices(seen)) and not is_verb(value)


@dataclass(frozen=True)
class Inputs:
    task: str
    """The request, with a {name} for each value."""
    values: dict[str, str]


def inputs_of(request: str, seen: Sequence[Seen], taken: Collection[str]) -> Inputs:
    masked = Masked(request)
    words, values = words_of(masked), dict[str, str]()
    firsts: dict[str, tuple[int, int, Seen]] = {}
    """Where each value stands in the request, and the first step that takes it."""
    acting = [each for each in seen if each.step.action not in ("expect", "wait", "ask")]
    for value in sorted(dict.fromkeys(_candidates(words, acting)), key=len, reverse=True):
        users = [each for each in acting if _mentions(each, value)]
        left = [each for each in users if _mentions(with_names(each, {"_": value}), value)]
        places = _places(value, words, values) if users else []
        # A number that is typed more often than it is asked for is there once by chance.
        by_chance = shape_of(value) == "number" and len(users) > len(places)
        if places and not (
            left or by_chance or (not names_a_place(value) and any(_encodes(each, value) for each in acting))
        ):
            values[f"_{len(values)}"], firsts[value] = value, (places[0][0].start, request.find(value), users[0])
            acting = [with_names(each, {"_": value}) if each in users else each for each in acting]
    values = {}
    for value in sorted(firsts, key=lambda value: firsts[value][:2]):
        values[name_for(value, firsts[value][2], {*taken, *values})] = value
    text = masked.text
    spans = {span: name for name, value in values.items() for span in _places(value, words, values)}
    for first, last in sorted(spans, key=lambda span: -span[0].start):
        slot = f"{{{spans[first, last]}}}" if first != last else blanked(first.text, values)
        text = text[: first.start] + (quote(slot) if first.quoted else slot) + text[last.end :]
    return Inputs(masked.written(text).strip(), values)


def _mentions(seen: Seen, value: str) -> bool:
    step = seen.step
    text = None if step.action == "read" else step.text
    return any(occurs(value, said) for said in (step.target, text, str(step.arguments or "")))


def _encodes(seen: Seen, value: str) -> bool:
    """An address may hold it in a form of its own."""
    address = (seen.step.target or "") if seen.step.action == "open" else ""
    return "://" in address and unquote_plus(address) != address and occurs(value, unquote_plus(address))


def _path_parts(path: str) -> list[str]:
    parts = re.fullmatch(r"(.*[^/\\:])[/\\]([^/\\]+)", path) if (shape_of(path) or "").startswith("path") else None
    return list(parts.groups()) if parts else []


def _candidates(words: Sequence[Word], seen: Sequence[Seen]) -> Iterator[str]:
    paths = {f"_{number}": word.text for number, word in enumerate(words) if _path_parts(word.text)}
    for word in words:
        parts = _path_parts(word.text)
        whole = {name: path for name, path in paths.items() if path not in parts}
        elsewhere = [with_names(each, whole) for each in seen] if parts else []
        # "Rename /a/b.txt" opens /a, and clicks b.txt.
        if any(_mentions(each, part) for each in elsewhere for part in parts):
            yield from parts
        elif (word.quoted or shape_of(word.text)) and word.text.strip() and not re.search(r"\{\w+\}", word.text):
            yield word.text
    typed = [each.step.text or "" for each in seen if each.step.action == "type"]
    pieces = {piece.strip() for text in typed for piece in (text, *re.split(r"[\n\t/\\]|\.\w+$", text))}
    picked = {name.casefold() for each in seen for name in choices(each)}
    for start, first in enumerate(words[1:], 1):
        for end in range(start + 1, min(start + _LONGEST_RUN, len(words)) + 1):
            run = words[start:end]
            value = " ".join(word.text for word in run)
            if any(word.quoted or not re.search(r"^[^{]*[\w&]", word.text) for word in run):
                break
            commands = first.text.islower() and words[start - 1].text.casefold() in ("and", "then", ";", ".")
            if (value in pieces or value.casefold() in picked) and not is_grammar(value) and not commands:
                yield value


def _places(value: str, words: Sequence[Word], values: Mapping[str, str]) -> list[tuple[Word, Word]]:
    """The first and last word of each place where the request gives the value, outside any longer value."""
    longer = [other for other in values.values() if value in other and other != value]
    covered = {word for other in longer for first, last in _spans(other, words) for word in _from(first, last, words)}
    places = [span for span in _spans(value, words) if covered.isdisjoint(_from(*span, words))]
    in_paths = [word for word in words if value in _path_parts(word.text) and word not in covered]
    return places + [(word, word) for word in in_paths]


def _spans(value: str, words: Sequence[Word]) -> Iterator[tuple[Word, Word]]:
    parts = value.split(" ")
    for start, word in enumerate(words):
        run = words[start : start + len(parts)]
        if word.text == value:
            yield word, word
        elif [each.text for each in run if not each.quoted] == parts:
            yield word, run[-1]


def _from(first: Word, last: Word, words: Sequence[Word]) -> list[Word]:
    return [word for word in words if first.start <= word.start <= last.start]
