"""Teaches the sentence model to tell paraphrases of a label from near misses: python training/teach.py

It needs `torch` and `onnx`, and LibreOffice and Geany for their tooltips. It writes meaning.npz; run fit.py after it.
"""

import random
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import torch
from network import Network
from pairs import FOLDER, Entry, Group, mined, written
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, one_hot

from surehand.decider.choice import caption
from surehand.decider.embedding import FILES, Embedder, cached
from surehand.decider.meaning import MOST_TOKENS

STEPS, RATE = 1500, 2e-3
TAUGHT = FOLDER.parent / "src/surehand/decider/meaning.npz"
WRITTEN_GROUPS, MINED_GROUPS, RIVALS = 5, 1, 2
PRESSABLE = ("Button", "MenuItem", "Hyperlink")
NOUNS = {
    "Button": ("button", "icon", "control"),
    "MenuItem": ("menu item", "option", "command", "entry"),
    "Hyperlink": ("link", "page"),
    "TabItem": ("tab", "section"),
    "Edit": ("field", "box", "input"),
    "Spinner": ("field", "box"),
    "ComboBox": ("dropdown", "selector", "list"),
    "CheckBox": ("checkbox", "option", "toggle", "setting"),
    "RadioButton": ("option", "choice"),
}
FRAMES = ("the {noun} to {}", "the {noun} for {}", "I want to {}", "please {}", "{noun} that lets me {}")


@dataclass
class Batch:
    labels: list[tuple[str, int, Entry | None]] = field(default_factory=list)
    """Each with its group and its entry. A near miss has no entry, and follows the label that it misses."""
    right: list[tuple[str, int]] = field(default_factory=list)
    """Words, and the label that they mean."""
    wrong: list[tuple[str, int]] = field(default_factory=list)
    """Words, and the label that they just miss."""

    def add(self, entry: Entry, group: int) -> None:
        kind = random.choice(PRESSABLE) if entry.type in PRESSABLE and random.random() < 0.4 else entry.type
        wordings, misses = (random.sample(each, len(each)) for each in (entry.wordings, entry.misses))
        name, tip, own = random.choice(entry.labels), "", len(self.labels)
        if len(wordings) > 3 and (chance := random.random()) < 0.32:  # A wording does for a tooltip, or a long label.
            name, tip = (name, wordings.pop()) if chance < 0.2 else (wordings.pop(), "")
        self.labels.append((caption(kind, name, tip), group, entry))
        if misses:
            self.labels.append((caption(kind, max(misses, key=lambda miss: miss[0].isupper())), group, None))
        self.wrong += [(dressed(miss, kind), own) for miss in misses[: 2 + (len(misses) > 4)]]
        plain = [random.choice(entry.labels)] * (random.random() < 0.35)
        self.right += [(dressed(words, kind), own) for words in wordings[:3] + plain]

    def rivals(self, kin: dict[str, set[str]]) -> Tensor:
        """For each label, the others that surely do something else. Elsewhere, one may do the same by another name."""
        names = [{label.lower() for label in entry.labels} if entry else set() for _, _, entry in self.labels]
        wider = [set().union(*(kin[name] for name in own)) for own in names]

        def differ(one: int, other: int) -> bool:
            if not names[other]:
                return other == one + 1
            together = self.labels[one][1] == self.labels[other][1]
            return one != other and names[other].isdisjoint((names if together else wider)[one])

        return torch.tensor([[differ(one, other) for other in range(len(names))] for one in range(len(names))])


def dressed(words: str, kind: str) -> str:
    if random.random() > 0.15 or words.lower().startswith(("the ", "where", "i ")):
        return words
    frame = "the {} {noun}" if len(words.split()) < 3 else random.choice(FRAMES)
    return frame.format(words, noun=random.choice(NOUNS.get(kind, ("item", "control"))))


class Teacher:
    def __init__(self, own: list[Group], tips: list[Group]) -> None:
        self._own, self._tips = own, [group for group in tips if sum(bool(entry.wordings) for entry in group) > 1]
        self._kin: dict[str, set[str]] = defaultdict(set)
        for entry in (entry for group in own + tips for entry in group):
            for label in entry.labels:
                self._kin[label.lower()] |= {other.lower() for other in entry.labels}
        self._tokens = cache(Embedder().tokens)
        self.network = Network(Path(cached(FILES[0]) or ""))

    def _ids(self, texts: list[str]) -> Tensor:
        rows = [[*tokens[:-1][: MOST_TOKENS + 1], tokens[-1]] for tokens in map(self._tokens, texts)]
        longest = max(map(len, rows))
        return torch.tensor([row + [0] * (longest - len(row)) for row in rows])

    def loss(self) -> Tensor:
        batch, network = Batch(), self.network
        tips = [random.sample(group, min(len(group), 12)) for group in random.sample(self._tips, MINED_GROUPS)]
        for number, group in enumerate(random.sample(self._own, WRITTEN_GROUPS) + tips):
            for entry in group:
                batch.add(entry, number)
        label_ids = self._ids([text for text, _, _ in batch.labels])
        aims, count = torch.tensor([label for _, label in batch.right + batch.wrong]), len(batch.right)
        meant, rivals = aims[:count], batch.rivals(self._kin)[aims[:count]]
        with torch.autocast(aims.device.type, torch.bfloat16):
            words = network.read(self._ids([text for text, _ in batch.right + batch.wrong]))
            labels, glanced = network.read(label_ids), network.glanced(label_ids)
        cosines, rough = words.whole[:count] @ labels.whole.T, words.whole[:count].detach() @ glanced.T
        unknown = ~(rivals | one_hot(meant, len(batch.labels)).bool())
        ranking = sum(cross_entropy((20 * each).masked_fill(unknown, -1e4), meant) for each in (cosines, rough))
        nearest = (cosines.detach() + 0.07 * torch.randn_like(cosines)).masked_fill(~rivals, -9).topk(RIVALS).indices
        rows = torch.cat([torch.arange(len(aims)), torch.arange(count).repeat_interleave(RIVALS)])
        with torch.autocast(aims.device.type, torch.bfloat16):
            odds = network.odds(words.take(rows), labels.take(torch.cat([aims, nearest.flatten()])))
        truth, weights = torch.full_like(odds, 0.005), torch.ones_like(odds)
        truth[:count], weights[:count], weights[count : len(aims)] = 0.985, 1.5, 2
        among = torch.cat([odds[:count, None], odds[len(aims) :].view(count, RIVALS)], 1)
        judging = binary_cross_entropy_with_logits(odds, truth, weights)
        return ranking + 3 * judging + cross_entropy(among, torch.zeros_like(meant)) / 2

    def teach(self, steps: int, rate: float) -> None:
        optimiser = torch.optim.AdamW(self.network.parameters(), rate)
        pace = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 60, 1 - step / steps))
        for step in range(steps):
            optimiser.zero_grad()
            (loss := self.loss()).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1)
            optimiser.step()
            pace.step()
            if step % 100 == 99:
                print(f"step {step + 1}: loss {loss.item():.2f}", flush=True)
                np.savez_compressed(TAUGHT, **self.network.arrays())


if __name__ == "__main__":
    random.seed(0)
    torch.manual_seed(0)
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    Teacher(list(written()), list(mined())).teach(STEPS, RATE)
