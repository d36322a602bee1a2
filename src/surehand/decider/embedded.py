"""The decider that runs in this process, on the CPU."""

from dataclasses import replace
from functools import cached_property
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel

from surehand.checks import Evidence
from surehand.decider import choice
from surehand.decider.embedding import Embedder, Progress
from surehand.decider.protocol import NONE, Decision, Question
from surehand.decider.results import judge
from surehand.errors import Cancelled, SurehandError
from surehand.naming import matches


class Weights(BaseModel):
    """What training/fit.py writes."""

    format: Literal[1] = 1
    exact: float
    """How often a control with exactly the name was the right one."""
    met: float
    """How often a result was there when the rules said that it was."""
    unmet: float
    """How often it was there when they said that it was not."""
    choice: dict[str, float]


class EmbeddedDecider:
    def __init__(self, progress: Progress | None = None) -> None:
        """`progress` is told the file, the bytes so far and the size while the model is fetched."""
        self._progress = progress
        self._weights = Weights.model_validate_json(files(__package__).joinpath("weights.json").read_bytes())

    def decide(self, question: Question) -> Decision:
        return replace(self._which(question), done=self._done(question))

    def _which(self, question: Question) -> Decision:
        if not question.target or not question.candidates:
            return Decision()
        if found := matches(question.target, question.candidates, question.look):
            exact = self._weights.exact
            return Decision({control.label: exact / len(found) for control in found} | {NONE: 1 - exact}, exact=True)
        if isinstance(self._embedder, SurehandError):
            return Decision(note=str(self._embedder))
        return Decision(choice.probabilities(choice.features(question, self._embedder), self._weights.choice))

    def _done(self, question: Question) -> float | None:
        if not question.expected:
            return None
        acted = question.action not in ("expect", "wait")
        verdict = judge(question.expected, Evidence(question.look, question.previous, question.ignored, acted))
        return None if verdict is None else self._weights.met if verdict else self._weights.unmet

    @cached_property
    def _embedder(self) -> Embedder | SurehandError:
        """A failure is kept too, since a step that waits asks many times."""
        try:
            return Embedder(self._progress)
        except Cancelled:
            raise
        except SurehandError as error:
            return error
