"""The decider that runs in this process, on the CPU."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.resources import files
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from surehand.checks import Evidence
from surehand.decider import choice
from surehand.decider.embedding import Progress
from surehand.decider.fits import reworded
from surehand.decider.glossary import in_english
from surehand.decider.places import Places
from surehand.decider.protocol import NONE, Decision, Question
from surehand.decider.results import judge
from surehand.decider.shortcuts import by_shortcut
from surehand.errors import Cancelled, SurehandError
from surehand.naming import matches
from surehand.screen import Control

if TYPE_CHECKING:
    from surehand.decider.meaning import Meaning

Rule = Literal["exact", "placed", "reworded"]
_SURE = 0.9
"""From this probability, a paraphrase counts as a name inside a longer description."""


class Weights(BaseModel):
    """What training/fit.py writes."""

    format: Literal[2] = 2
    rules: dict[Rule, float]
    """How often the only control that a rule found was the right one."""
    met: float
    """How often a result was there when the rules said that it was."""
    unmet: float
    """How often it was there when they said that it was not."""
    choice: dict[str, float]


@dataclass(frozen=True)
class Ruling:
    rule: Rule
    controls: Sequence[Control]
    """They fit equally."""


class EmbeddedDecider:
    def __init__(self, progress: Progress | None = None) -> None:
        """`progress` is told the file, the bytes so far and the size while the model is fetched."""
        self._progress = progress
        self.weights = Weights.model_validate_json(files(__package__).joinpath("weights.json").read_bytes())

    def decide(self, question: Question) -> Decision:
        return replace(self._which(question), done=self._done(question))

    def _which(self, question: Question) -> Decision:
        if not question.target or not question.candidates:
            return Decision()
        try:
            found = self.weigh(question)
        except Cancelled:
            raise
        except SurehandError as error:
            return Decision(note=str(error))
        if not isinstance(found, Ruling):
            return Decision(choice.probabilities(found, self.weights.choice))
        sure = self.weights.rules[found.rule]
        shares = {control.label: sure / len(found.controls) for control in found.controls}
        return Decision(shares | {NONE: 1 - sure}, exact=found.rule == "exact")

    def weigh(self, question: Question) -> Ruling | list[choice.Option]:
        """What the first rule that applies has found, or else what the model is to choose from."""
        if found := matches(question.target or "", question.candidates, question.look):
            return Ruling("exact", found)
        if found := by_shortcut(question):
            return Ruling("reworded", found)
        english = in_english(question)
        for asked in filter(None, (question, english)):
            places = Places(asked.target or "", asked.look, partial(self._meant, asked, english))
            if found := places.among(asked.candidates):
                return Ruling("placed", found)
            named = matches(asked.target or "", asked.candidates, asked.look) if asked is english else []
            if found := named or reworded(asked, self._is_word, by_place=not places.is_about_a_place):
                return Ruling("reworded", found)
        options = choice.options(english or question, self._meaning())
        # In "the button left of Save", Save is the one control that is not meant.
        return [replace(option, possible=False) for option in options] if places.is_about_a_place else options

    def _meant(self, whole: Question, english: Question | None, words: str, among: Sequence[Control]) -> list[Control]:
        if english and whole is not english:  # The model reads only English, and has its turn.
            return []
        part = replace(whole, target=words, candidates=tuple(among))
        if found := reworded(part, self._is_word):
            return found
        options = choice.options(part, self._meaning())
        shares = choice.probabilities(options, self.weights.choice)
        return [c for o in options if sum(shares[c.label] for c in o.controls) >= _SURE for c in o.controls]

    def _done(self, question: Question) -> float | None:
        if not question.expected:
            return None
        acted = question.action not in ("expect", "wait")
        verdict = judge(question.expected, Evidence(question.look, question.previous, question.ignored, acted))
        return None if verdict is None else self.weights.met if verdict else self.weights.unmet

    def _is_word(self, word: str) -> bool:
        return self._meaning().is_word(word)

    def _meaning(self) -> Meaning:
        if isinstance(self._loaded, SurehandError):
            raise SurehandError(str(self._loaded))
        return self._loaded

    @cached_property
    def _loaded(self) -> Meaning | SurehandError:
        """A failure is kept too, since a step that waits asks many times."""
        from surehand.decider.meaning import shared

        try:
            return shared(self._progress)
        except Cancelled:
            raise
        except SurehandError as error:
            return error
