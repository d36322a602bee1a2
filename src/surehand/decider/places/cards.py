"""Cards, and rows that a page draws without a table. No tree marks them, but each ends in the same buttons."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from surehand.decider.places.geometry import DOWN, SLACK, gap
from surehand.naming import CONTAINERS
from surehand.screen import Control

_PRESSABLE = ("Button", "Hyperlink")


class _Block(NamedTuple):
    """Some text, and the controls that follow it."""

    lead: list[Control]
    tail: list[Control]


def cards(controls: Sequence[Control]) -> list[list[list[Control]]]:
    """Every series of cards among the controls, which are in reading order."""
    loose = [control for control in controls if not control.row and control.type not in (*CONTAINERS, "MenuItem")]
    uses = Counter(control.name for control in loose if control.type in _PRESSABLE and control.name)
    runs = groupby(loose, lambda c: c.type in ("Text", "Image") or (c.type == "Hyperlink" and uses[c.name] < 2))
    parts = [(is_text, list(run)) for is_text, run in runs]
    blocks = [_Block(lead, tail) for (is_text, lead), (_, tail) in pairwise(parts) if is_text]
    found, taken = [], set[int]()
    for name, count in uses.most_common(8):
        own = [index for index, block in enumerate(blocks) if any(c.name == name for c in block.tail)]
        if len(own) < 2 or len(own) != count or own[-1] - own[0] > 2 * (count - 1) or taken.intersection(own):
            continue
        # One in another state has other buttons, but is laid out like the rest.
        near = range(max(own[0] - 1, 0), min(own[-1] + 2, len(blocks)))
        members = [i for i in near if i in own or (i not in taken and _is_like(blocks[i], blocks[own[1]], uses))]
        taken.update(members)
        if series := _trimmed([blocks[index] for index in members]):
            found.append(series)
    return found


def _is_like(block: _Block, model: _Block, uses: Counter[str]) -> bool:
    own = block.lead[-len(model.lead) :]
    return (
        len(own) == len(model.lead) > 1
        and all(uses[control.name] < 2 for control in block.tail)
        and all(
            a.type == b.type and abs(a.box.x - b.box.x) <= SLACK and abs(a.box.height - b.box.height) <= 1
            for a, b in zip(own, model.lead, strict=True)
        )
    )


def _trimmed(blocks: list[_Block]) -> list[list[Control]]:
    """Without the heading that stands before a card, and the controls of the page that follow one."""
    length = median_low(len(block.lead) for block in blocks)
    leads = [block.lead[-length:] for block in blocks]
    height = median_low(lead[0].box.height for lead in leads)
    leads = [lead[1:] if lead[1:] and lead[0].box.height > height + 1 else lead for lead in leads]
    shared = Counter(key for block in blocks for key in {(c.type, c.name) for c in block.tail})
    found = []
    for lead, (_, tail) in zip(leads, blocks, strict=True):
        usual = [c for c in tail if c.name and shared[c.type, c.name] > max(len(blocks) / 2, 1)] or tail[:1]
        bottom, top = max(c.box.bottom for c in usual), min(c.box.y for c in (*lead, *usual))
        found.append(_Block(lead, [control for control in tail if top - SLACK <= control.box.centre[1] <= bottom]))
    if not all(card.tail for card in found) or any(_belongs_to_the_last(a.tail, *b) for a, b in pairwise(found)):
        return []
    return [lead + tail for lead, tail in found]


def _belongs_to_the_last(last: list[Control], lead: list[Control], own: list[Control]) -> bool:
    """Whether the buttons come first in these cards, so that every title would be one card off."""
    if any(control.box.y < own[0].box.centre[1] < lead[-1].box.bottom + SLACK for control in lead):
        return False
    before = gap(last[-1], lead[0], DOWN)
    return lead[0].box.level_with(last[-1].box) or 0 <= before <= gap(lead[-1], own[0], DOWN)
