"""Prints the figures of docs/decider.md, and draws its plot: python training/measure.py [fitted]"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from corpus import FOLDER, UNANSWERABLE, Instruction, applications, instructions, sentences, spoiled
from rapidfuzz import process, utils

from surehand.decider import NONE, Decider, Decision, Question
from surehand.decider.embedded import EmbeddedDecider
from surehand.settings import Settings

ACT, DONE = Settings().act_threshold, Settings().done_threshold
PLOT = FOLDER.parent / "docs/calibration.svg"
BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 1.01)
Answer = tuple[Instruction, str, float]


class Rapidfuzz:
    """Its default score as the probability, shared between equals."""

    def decide(self, question: Question) -> Decision:
        if question.expected:
            texts = [text for control in question.look.controls for text in (control.name, control.value) if text]
            found = process.extractOne(question.expected, texts, processor=utils.default_process)
            return Decision(done=found and found[1] / 100)
        names = {control.label: control.name for control in question.candidates}
        scored = process.extract(question.target, names, processor=utils.default_process, limit=None)
        equals = [label for _, score, label in scored if score == scored[0][1]]
        return Decision({label: scored[0][1] / 100 / len(equals) for label in equals} or {NONE: 1})


def answer(decider: Decider, instruction: Instruction) -> Answer:
    """The likeliest control, also where none is likelier still."""
    shares = decider.decide(instruction.question).probabilities
    label = max((label for label in shares if label != NONE), key=shares.__getitem__, default="")
    return instruction, label, shares.get(label, 0)


def figures(decider: Decider, names: Sequence[str]) -> tuple[dict[str, list[bool]], list[Answer]]:
    answers = [answer(decider, each) for name in names for each in instructions(name)]
    rows: dict[str, list[bool]] = defaultdict(list)
    removed = (answer(decider, without) for each, _, _ in answers for without in spoiled(each))
    rows["Acts on another control when the right one is removed"] = [share >= ACT for _, _, share in removed]
    for each, label, share in answers:
        kind = (
            "paraphrase" if each.kind == "plain" else "absent or ambiguous" if each.kind in UNANSWERABLE else each.kind
        )
        if share >= ACT:
            rows["Right, when it acts"].append(label in each.answers)
        rows[f"Acts on: {kind}"].append(share >= ACT)
    for each in (sentence for name in names for sentence in sentences(name)):
        seen = each.evidence
        asked = Question(seen.look, "click" if seen.acted else "expect", expected=each.text, previous=seen.before)
        met = (decider.decide(asked).done or 0) >= DONE
        rows[f"Says done when it {'is' if each.truth else 'is not'}"].append(met)
        if each.truth:
            rows[f"Says done when it is: {each.kind}"].append(met)
    return rows, answers


def calibration(answers: Sequence[Answer]) -> list[tuple[float, float, int]]:
    """The mean probability, the share right and the count, for each band. A tie has no right side."""
    rated = [(share, label in each.answers) for each, label, share in answers if each.kind != "ambiguous"]
    bands = [[pair for pair in rated if low <= pair[0] < high] for low, high in pairwise(BANDS)]
    return [(sum(p for p, _ in b) / len(b), sum(right for _, right in b) / len(b), len(b)) for b in bands if b]


def plot(curves: dict[str, list[tuple[float, float, int]]]) -> str:
    def at(x: float, y: float) -> tuple[int, int]:
        return round(60 + 360 * x), round(340 - 310 * y)

    parts = [
        '<rect width="470" height="390" fill="#fff"/><path d="M60 340L420 30" stroke="#999" stroke-dasharray="4"/>'
    ]
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        x, y = at(tick, tick)
        parts.append(f'<path d="M{x} 30V340M60 {y}H420" stroke="#eee"/>')
        parts.append(f'<text x="{x}" y="356">{tick}</text><text x="44" y="{y + 4}">{tick}</text>')
    for place, ((name, curve), colour) in enumerate(zip(curves.items(), ("#0b61a4", "#c2570c"), strict=True)):
        points = [(*at(share, right), count) for share, right, count in curve]
        line = " ".join(f"{x},{y}" for x, y, _ in points)
        parts.append(f'<g fill="{colour}"><polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [
            f'<circle cx="{x}" cy="{y}" r="4"/><text x="{x}" y="{y - 9 + 26 * place}">{n}</text>' for x, y, n in points
        ]
        parts.append(f'<text x="110" y="{56 + 18 * place}" font-weight="bold">{name}</text></g>')
    parts.append('<text x="240" y="378">Probability of the likeliest control (each point gives its count)</text>')
    parts.append('<text transform="translate(18 185) rotate(-90)">Share right</text>')
    font = 'font-family="sans-serif" font-size="12" text-anchor="middle"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="470" height="390" {font}>'
    return "\n".join((head, *parts, "</svg>\n"))


if __name__ == "__main__":
    group = sys.argv[1] if sys.argv[1:] else "apart"
    names = applications(group)
    measured = {"Surehand": figures(EmbeddedDecider(), names), "rapidfuzz": figures(Rapidfuzz(), names)}
    print(f"| {len(names)} applications and pages | Surehand | rapidfuzz |")
    for row in sorted(measured["Surehand"][0]):
        cells = (rows[row] for rows, _ in measured.values())
        print(f"| {row} |", *(f"{sum(cell) / len(cell):.1%} ({sum(cell)} of {len(cell)}) |" for cell in cells))
    if group == "apart":
        PLOT.write_text(plot({name: calibration(answers) for name, (_, answers) in measured.items()}))
