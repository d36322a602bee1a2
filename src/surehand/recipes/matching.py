"""Which recipe a request asks for: the same words, with other values at most."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from surehand.errors import UsageError
from surehand.plan import LONGEST_SENTENCE, Plan
from surehand.quoting import Masked, fill, names_in
from surehand.recipes import store
from surehand.recipes.lesson import texts_of
from surehand.recipes.wording import Word, can_stand_for, is_grammar, shape_of, words_of

_MOST_READINGS = 50
_MOST_PARTS, _LONGEST_PATH = 3, 500
_RELATED, _NEAR = 2, 0.4
_FIXED_WORD = re.compile(r"\{\w+\}|(\w+)")
Values = dict[str, str]


@dataclass(frozen=True)
class Match:
    name: str
    plan: Plan
    values: Mapping[str, str]
    """Those that the request gives."""


def _folded(text: str, any_case: bool = True) -> str:
    return unicodedata.normalize("NFC", text.casefold() if any_case else text)


def _fixed_words(task: str) -> set[str]:
    return set(_FIXED_WORD.findall(_folded(task))) - {"", "please"}


def find(request: str) -> Match | None:
    """Of several that fit, the one with the most words of its own, and then the newest."""
    if len(request) > LONGEST_SENTENCE:
        return None
    said = {*re.findall(r"\w+", _folded(request)), "please", None}
    likely = {
        name: len(_fixed_words(task))
        for name, task in store.tasks().items()
        if all(word[1] in said for word in _FIXED_WORD.finditer(_folded(task)))
    }
    for name in sorted(filter(likely.get, likely), key=lambda name: -likely[name]):
        with suppress(UsageError):
            if (values := values_in(request, plan := store.named(name))) is not None:
                return Match(name, plan, values)
    return None


def related(request: str) -> list[Plan]:
    """The recipes whose requests share the most words with this one."""

    def stems(words: set[str]) -> set[str]:
        return {word[:5] for word in words if not is_grammar(word)}

    said, plans = stems(_fixed_words(request[:LONGEST_SENTENCE])), []
    own = {name: stems(_fixed_words(task)) for name, task in store.tasks().items()}
    shares = {name: len(words & said) / len(words) for name, words in own.items() if words}
    for name in sorted((name for name in shares if shares[name] >= _NEAR), key=lambda name: -shares[name])[:_RELATED]:
        with suppress(UsageError):
            plans.append(store.named(name))
    return plans


def values_in(request: str, plan: Plan) -> Values | None:
    """None unless the request reads as the plan's task in exactly one way."""
    said, pattern = words_of(Masked(request)), words_of(Masked(plan.task or ""))
    kept = {name: text for name, text in plan.inputs.items() if text and name not in names_in(plan.task or "")}
    typed = {word for step in plan.steps if step.action == "type" for word in fill(step.text or "", kept).split()}
    readings: list[tuple[int, Values]] = [(0, {})]
    for word in pattern:
        readings = [
            (end, known | more)
            for at, known in readings
            for end, more in _readings(word, said, at, plan, typed)
            if all(known.get(name, value) == value for name, value in more.items())
        ]
        if not 0 < len(readings) <= _MOST_READINGS:
            return None
    whole = [values for end, values in readings if end == len(said)]
    if len(whole) != 1:
        return None
    values = {name: value for name, value in whole[0].items() if value != f"{{{name}}}"}
    # A value that no step takes would be passed over.
    return values if all(values[name] == plan.inputs[name] for name in values.keys() - names_taken(plan)) else None


def names_taken(plan: Plan) -> set[str]:
    return set(names_in(texts_of(plan.steps)))


def _readings(word: Word, said: Sequence[Word], at: int, plan: Plan, typed: set[str]) -> Iterator[tuple[int, Values]]:
    """The ways in which the request, from one of its words on, can stand for a word of the task."""
    if at >= len(said):
        return
    names, first = [name for name in names_in(word.text) if name in plan.inputs], said[at]
    if not names:
        any_case = not word.quoted and _folded(word.text).replace("-", "").isalpha() and word.text not in typed
        same = _folded(word.text, any_case) == _folded(first.text, any_case)
        if same and (word.quoted == first.quoted or shape_of(word.text)):
            yield at + 1, {}
    elif first.text == word.text:  # The request leaves the value to --set.
        yield at + 1, {name: f"{{{name}}}" for name in names}
    elif word.text != f"{{{names[0]}}}":
        if values := _parts(word, first, names, plan):
            yield at + 1, values
    elif names[0] in plan.secrets:
        # "Log in with Google" gives no password.
        if first.quoted or (not word.quoted and re.search(r"\d", first.text)):
            yield at + 1, {names[0]: first.text}
    else:
        example = plan.inputs[names[0]]
        longest = len((example or "").split()) + 3
        for end in range(at + 1, min(at + longest, len(said)) + 1):
            value = " ".join(each.text for each in said[at:end])
            quoted_enough = first.quoted or not word.quoted or shape_of(example or "")
            if quoted_enough and can_stand_for(example, said[at:end], said[at - 1].text if at else ""):
                yield end, {names[0]: value}


def _parts(word: Word, said: Word, names: Sequence[str], plan: Plan) -> Values | None:
    """For a word such as {folder}/{file}."""
    if len(names) > _MOST_PARTS or len(said.text) > _LONGEST_PATH:
        return None
    first, *fixed = map(re.escape, re.split("|".join(rf"\{{{name}\}}" for name in names), word.text))
    pattern = first + "".join((r"([^/\\]+)" if index else "(.+)") + part for index, part in enumerate(fixed))
    if not (found := re.fullmatch(pattern, said.text)) or len(set(names)) < len(names):
        return None
    values = dict(zip(names, found.groups(), strict=True))
    for name, value in values.items():
        example = plan.inputs[name]
        is_one_name = not shape_of(example or "") and re.fullmatch(r"[\w-]+", value, re.ASCII)
        if not is_one_name and not can_stand_for(example, [Word(value, said.quoted, 0, 0)], ""):
            return None
    return values
