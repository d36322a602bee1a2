"""Fits the decider's weights, writes them, and prints the figures of docs/decider.md: python training/fit.py"""

from itertools import pairwise

import numpy as np
from corpus import FOLDER, Instruction, instructions, sentences, spoiled

from surehand.decider import NONE, Decision, choice
from surehand.decider.embedded import EmbeddedDecider, Weights
from surehand.decider.embedding import Embedder
from surehand.decider.results import judge
from surehand.naming import matches

WEIGHTS = FOLDER.parent / "src/surehand/decider/weights.json"
GROUPS = {
    "fitted": ("mousepad", "galculator", "thunar", "calc", "shop", "staff"),
    "development": ("featherpad", "writer", "mail"),
    "fresh": ("booking", "library"),
}
"""The weights come from the first. The wording rules were also corrected against the second."""
RIDGE = 0.3
THRESHOLD = 0.9


def examples(group: str) -> list[Instruction]:
    written = [example for application in GROUPS[group] for example in instructions(application)]
    return written + [negative for example in written for negative in spoiled(example)]


def smoothed(outcomes: list[bool]) -> float:
    """Laplace's rule of succession: few examples cannot give certainty."""
    return round((sum(outcomes) + 1) / (len(outcomes) + 2), 4)


def fit_choice(inexact: list[Instruction]) -> dict[str, float]:
    """Newton's method on the penalised likelihood. A right control that missed the shortlist counts as none."""
    embedder = Embedder()
    described = [(options, e.answers) for e in inexact if (options := choice.features(e.question, embedder))]
    names = list(next(iter(described[0][0].values())))
    weights = np.zeros(len(names))
    for _ in range(30):
        gradient, hessian = RIDGE * weights, RIDGE * np.eye(len(names))
        for options, answer in described:
            rows = np.array([list(option.values()) for option in options.values()], dtype=float)
            odds = np.exp(rows @ weights)
            shares = odds / (1 + odds.sum())
            mean = shares @ rows
            gradient += mean - np.array([label in answer for label in options]) @ rows
            hessian += rows.T * shares @ rows - np.outer(mean, mean)
        weights -= np.linalg.solve(hessian, gradient) / 2
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def fit() -> Weights:
    found = [(e, matches(e.question.target or "", e.question.candidates, e.question.look)) for e in examples("fitted")]
    verdicts = [(judge(s.text, s.evidence), s.truth) for name in GROUPS["fresh"] for s in sentences(name)]
    return Weights(
        exact=smoothed([named[0].label in example.answers for example, named in found if len(named) == 1]),
        met=smoothed([truth for verdict, truth in verdicts if verdict is True]),
        unmet=smoothed([truth for verdict, truth in verdicts if verdict is False]),
        choice=fit_choice([example for example, named in found if not named]),
    )


def best(decision: Decision) -> tuple[str, float]:
    """The likeliest control, also where none is likelier still."""
    controls = [(label, share) for label, share in decision.probabilities.items() if label != NONE]
    return max(controls, key=lambda entry: entry[1], default=("", 0))


def report_choice(group: str) -> None:
    decider = EmbeddedDecider()
    answers = [(example, *best(decider.decide(example.question))) for example in examples(group)]
    print(f"\nControls, {group}: kind, instructions, acted, acted rightly, ranked first")
    for kind in dict.fromkeys(example.kind for example, _, _ in answers):
        rows = [(label in e.answers, share >= THRESHOLD) for e, label, share in answers if e.kind == kind]
        right, acted = np.array(rows).T
        print(f"| {kind} | {len(rows)} | {acted.sum()} | {(right & acted).sum()} | {right.sum()} |")
    answers = [
        answer for answer in answers if answer[0].kind not in ("ambiguous", "doubled")
    ]  # A tie has no right side.
    print("Probability of the likeliest control, instructions, mean probability, share right")
    for low, high in pairwise((0, 0.1, 0.5, THRESHOLD, 1)):
        if band := [(share, label in e.answers) for e, label, share in answers if low <= share < high]:
            print("| {} to {} | {} | {:.2f} | {:.2f} |".format(low, high, len(band), *np.mean(band, axis=0)))


if __name__ == "__main__":
    WEIGHTS.write_text(fit().model_dump_json(indent=2) + "\n")
    for group in GROUPS:
        report_choice(group)
