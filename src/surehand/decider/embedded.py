"""The decider that runs in this process, on the CPU."""

from collections.abc import Callable

from surehand.checks import Evidence
from surehand.decider.protocol import NONE, Decision, Question
from surehand.decider.results import judge
from surehand.naming import matches


class EmbeddedDecider:
    def __init__(self, progress: Callable[[str, int, int], None] | None = None) -> None:
        """`progress` is told the file, the bytes so far and the size while the model is fetched."""
        self._progress = progress

    def decide(self, question: Question) -> Decision:
        done = None
        if question.expected:
            verdict = judge(question.expected, Evidence(question.look, question.previous, question.ignored))
            done = None if verdict is None else 0.98 if verdict else 0.02
        found = matches(question.target, question.candidates, question.look) if question.target else []
        if not found:
            return Decision(done=done)
        return Decision({c.label: 0.995 / len(found) for c in found} | {NONE: 0.005}, done, exact=True)
