"""Which control a paraphrase means: a conditional logit over the controls that come near, and "none"."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from surehand.decider.comparison import Comparison
from surehand.decider.protocol import NONE, Question
from surehand.decider.wording import words
from surehand.naming import CONTAINERS, foremost
from surehand.screen import Control

if TYPE_CHECKING:
    from surehand.decider.meaning import Meaning

SHORTLIST = 8
"""So many labels are read closely for one question, at about a millisecond each the first time."""
MOST_WORDS = 24
UNNAMED = 0.97
"""The most for words that are no exact name. An irreversible step takes 0.98, and so needs the name."""
DOUBT = 0.5
"""The most that a control gets when a number, a name or a quoted text disagrees, whatever the weights say."""
_TEMPERING = ("like_a_label", "differs", "length", "unexplained")
"""These also change how far the model's odds are believed."""
_KINDS = {
    **{"Button": "button", "MenuItem": "menu", "Hyperlink": "link", "TabItem": "tab", "Edit": "field"},
    **{"Spinner": "field", "ComboBox": "list", "CheckBox": "check", "RadioButton": "radio", "Slider": "slide"},
}


@dataclass(frozen=True)
class Option:
    controls: Sequence[Control]
    """More than one have the same label, and share the probability."""
    features: Mapping[str, float]
    possible: bool


@lru_cache(maxsize=8192)
def caption(kind: str, name: str, tip: str = "") -> str:
    """A control as the sentence model reads it."""
    name, tip = name[:120].strip(" .…:"), " ".join(tip[:120].split()[:10]).strip(" .…:")
    both = name and tip and name.lower() != tip.lower()
    return f"{_KINDS.get(kind, 'item')} {name or tip}" + (f" : {tip}" if both else "")


def options(question: Question, meaning: Meaning) -> list[Option]:
    """ "none" has no features, and so a score of 0."""
    labelled: dict[str, list[Control]] = {}
    for control in question.candidates:
        if (control.name or control.description) and control.type not in CONTAINERS:
            labelled.setdefault(caption(control.type, control.name, control.description), []).append(control)
    target = question.target or ""
    if not labelled or not 0 < len(words(target[:500])) <= MOST_WORDS or len(target) > 10 * MOST_WORDS:
        return []
    asked = meaning.read(target)
    near = sorted(zip(meaning.nearness(asked, list(labelled)).tolist(), labelled, strict=True), reverse=True)[
        :SHORTLIST
    ]
    labels = [meaning.read(text, True) for _, text in near]
    comparison, every = (
        Comparison(question, meaning.is_word),
        [control for _, text in near for control in labelled[text]],
    )
    found = []
    for (nearness, text), label, odds in zip(near, labels, meaning.odds(asked, labels).tolist(), strict=True):
        if kept := _in_front(labelled[text], every, question):
            features = comparison.features(kept[0])
            features |= {f"odds, {name}": odds * features[name] for name in _TEMPERING}
            features |= {"odds": odds, "cosine": float(asked.whole @ label.whole), "nearness": nearness}
            found.append(Option(kept, features, comparison.allows(kept[0])))
    return found


def _in_front(controls: list[Control], others: list[Control], question: Question) -> list[Control]:
    """As for exact names, a menu's Copy hides the toolbar's."""
    namesakes = [other for other in others if words(other.name) == words(controls[0].name)]
    front = set(map(id, foremost(namesakes, question.look)))
    return [control for control in controls if id(control) in front or not control.name]


def probabilities(found: Sequence[Option], weights: Mapping[str, float]) -> dict[str, float]:
    odds = [math.exp(sum(weights[name] * value for name, value in option.features.items())) for option in found]
    shares = {
        control.label: min(each / (1 + sum(odds)), UNNAMED if option.possible else DOUBT) / len(option.controls)
        for option, each in zip(found, odds, strict=True)
        for control in option.controls
    }
    return shares | {NONE: 1 - sum(shares.values())}
