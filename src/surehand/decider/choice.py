"""Which control: a conditional logit over the controls that come near, and "none"."""

import math
from collections.abc import Mapping

from surehand.decider.embedding import Embedder
from surehand.decider.fits import Fit, fits, only_fit
from surehand.decider.protocol import NONE, Question
from surehand.decider.wording import words
from surehand.naming import KINDS, PASSIVE
from surehand.screen import Layer

Features = dict[str, float]
SHORTLIST = 6
"""So many names are embedded for one question, at about a millisecond each."""
DOUBT = 0.5
"""The most that any control but the only sound fit can get, whatever the weights say."""


def features(question: Question, embedder: Embedder) -> dict[str, Features]:
    """By label. "none" has no features, and so a score of 0."""
    found = fits(question, embedder.is_word)
    only = only_fit(found, question)
    shortlist = sorted(found, key=lambda fit: fit is not only)[:SHORTLIST]
    top = max((control.layer for control in question.candidates if control.layer >= Layer.DIALOG), default=0)

    def describe(fit: Fit) -> Features:
        control, way = fit.control, fit.reading
        return {
            "bias": 1,
            "sound": fit.sound,
            "only": fit is only,
            "unexplained": fit.unexplained,
            "unasked": fit.unasked,
            "likeness": fit.likeness,
            "meaning": embedder.similarity(" ".join(fit.said), " ".join(words(fit.name))),
            "typo": fit.typo,
            "reworded": bool(way.verb or way.object),
            "kind": way.noun in KINDS and KINDS[way.noun](control),
            "tooltip": fit.name == control.description != control.name,
            "within": fit.placed,
            "behind": control.layer < top,
            "passive": control.type in PASSIVE,
        }

    return {fit.control.label: describe(fit) for fit in shortlist}


def probabilities(options: Mapping[str, Features], weights: Mapping[str, float]) -> dict[str, float]:
    odds = {
        label: math.exp(sum(weights[name] * value for name, value in option.items()))
        for label, option in options.items()
    }
    total = 1 + sum(odds.values())
    shares = {label: min(odds[label] / total, 1 if options[label]["only"] else DOUBT) for label in options}
    return shares | {NONE: 1 - sum(shares.values())}
