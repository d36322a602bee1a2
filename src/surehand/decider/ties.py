"""Holds a model's choice against what the words can tell. However sure it is, it does not break a tie."""

from dataclasses import replace

from surehand.decider.protocol import NONE, Decision, Question
from surehand.decider.wording import words
from surehand.naming import foremost, matches, normal
from surehand.screen import Control, Look


def honest(decision: Decision, question: Question) -> Decision:
    chosen = next((control for control in question.candidates if control.label == decision.choice), None)
    named = matches(question.target or "", question.candidates, question.look) if question.target else []
    if len(named) > 1:
        return replace(decision, probabilities={control.label: 1 / len(named) for control in named}, exact=True)
    if not chosen:
        return decision
    if named == [chosen]:
        return replace(decision, exact=True)
    if named:
        note = f"The model chose the {chosen}, though the words name the {named[0]}."
        return replace(decision, probabilities={NONE: 1.0}, note=note)
    told = set(words(question.target or "")) & _place(chosen, question.look)
    alike = [c for c in question.candidates if chosen.name and normal(c.name) == normal(chosen.name)]
    twins = foremost([c for c in alike if told <= _place(c, question.look)], question.look)
    if twins in ([], [chosen]):
        return decision
    tied = {control.label for control in (chosen, *twins)}
    share = sum(decision.probabilities.get(label, 0) for label in tied) / len(tied)
    return replace(decision, probabilities={**decision.probabilities, **dict.fromkeys(sorted(tied), share)})


def _place(control: Control, look: Look) -> set[str]:
    """The words that could tell it from another of its name: those of its groups and its row."""
    row = [other.text for other in look.controls if control.row and other.row == control.row]
    return {word for text in (*control.within, *row) for word in words(text[:200]) if len(word) > 3 or word.isdigit()}
