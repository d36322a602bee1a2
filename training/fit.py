"""Fits the decider's weights on the fitted applications, and writes them: python training/fit.py"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from corpus import FOLDER, Instruction, applications, instructions, sentences, spoiled

from surehand.decider.choice import UNNAMED, Option
from surehand.decider.embedded import EmbeddedDecider, Rule, Ruling, Weights
from surehand.decider.results import judge

WEIGHTS = FOLDER.parent / "src/surehand/decider/weights.json"
RIDGE = 1
REMOVED = 0.1
"""The weight of an instruction whose control was removed. There is one for every other, far more than occur."""
Example = tuple[Instruction, list[Option]]


def smoothed(outcomes: Sequence[bool]) -> float:
    """Laplace's rule of succession: few examples cannot give certainty."""
    return round((sum(outcomes) + 1) / (len(outcomes) + 2), 4)


def fit_choice(examples: Sequence[Example]) -> dict[str, float]:
    """Newton's method on the penalised likelihood. A right control that missed the shortlist counts as none."""
    tables = [
        (
            np.array([list(option.features.values()) for option in options], dtype=float),
            np.array([any(c.label in each.answers for c in option.controls) for option in options]),
            REMOVED if each.kind == "removed" else 1,
        )
        for each, options in examples
    ]
    names = list(examples[0][1][0].features)
    weights = np.zeros(len(names))
    for _ in range(30):
        gradient, hessian = RIDGE * weights, RIDGE * np.eye(len(names))
        for rows, right, weight in tables:
            odds = np.exp(rows @ weights)
            shares = odds / (1 + odds.sum())
            mean = shares @ rows
            gradient += weight * (mean - (odds * right / (odds @ right) @ rows if right.any() else 0))
            hessian += weight * (rows.T * shares @ rows - np.outer(mean, mean))
        weights -= np.linalg.solve(hessian, gradient) / 2
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


def weighed(names: Sequence[str]) -> tuple[dict[Rule, list[bool]], list[Example]]:
    """Whether each rule was right, and the instructions that no rule decided."""
    decider = EmbeddedDecider()
    written = [each for name in names for each in instructions(name)]
    outcomes: dict[Rule, list[bool]] = defaultdict(list)
    examples = []
    removed = [negative for each in written for negative in spoiled(each)]
    for each in written + removed:
        found = decider.weigh(each.question)
        if isinstance(found, Ruling):
            outcomes[found.rule] += [found.controls[0].label in each.answers] * (len(found.controls) == 1)
        elif possible := [option for option in found if option.possible]:
            examples.append((each, possible))
    return outcomes, examples


def fit() -> Weights:
    outcomes, examples = weighed(applications("fitted"))
    verdicts = [(judge(s.text, s.evidence), s.truth) for name in applications("fitted") for s in sentences(name)]
    return Weights(
        rules={
            rule: min(smoothed(right), 1 if rule == "exact" else UNNAMED) for rule, right in sorted(outcomes.items())
        },
        met=smoothed([truth for verdict, truth in verdicts if verdict is True]),
        unmet=smoothed([truth for verdict, truth in verdicts if verdict is False]),
        choice=fit_choice(examples),
    )


if __name__ == "__main__":
    WEIGHTS.write_text(fit().model_dump_json(indent=2) + "\n")
