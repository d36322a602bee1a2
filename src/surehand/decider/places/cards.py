"""Cards, and rows that a page draws without a table. No tree marks them, but each ends in the same buttons."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median_low

from surehand.decider.places.geometry import DOWN, gap
from surehand.naming import CONTAINERS
from surehand.screen import Control

_PRESSABLE = ("Button", "Hyperlink")


def cards(controls: Sequence[Control]) -> list[list[Control]]:
    """The longest series among the controls, which are in reading order."""
    loose = [control for control in controls if not control.row and control.type not in CONTAINERS]
    uses = Counter(control.name for control in loose if control.type in _PRESSABLE and control.name)
    if not uses or (most := uses.most_common(1)[0])[1] < 2:
        return []
    runs = [list(run) for _, run in groupby(loose, lambda c: c.type == "Button" or uses[c.name] > 1)]
    ends = [index for index, run in enumerate(runs) if index and any(c.name == most[0] for c in run)]
    if len(ends) != most[1] or ends[-1] - ends[0] > 2 * (len(ends) - 1):
        return []
    # What stands before a card may be a heading, so that it is cut to the usual length.
    length = median_low(len(runs[end - 1]) for end in ends)
    leads = [runs[end - 1][-length:] for end in ends]
    height = median_low(lead[0].box.height for lead in leads)
    leads = [lead[1:] if lead[1:] and lead[0].box.height > height + 1 else lead for lead in leads]
    found = [(lead, runs[end]) for lead, end in zip(leads, ends, strict=True)]
    if any(_belongs_to_the_last(buttons, *card) for (_, buttons), card in pairwise(found)):
        return []
    return [lead + buttons for lead, buttons in found]


def _belongs_to_the_last(last: list[Control], lead: list[Control], own: list[Control]) -> bool:
    """Whether the buttons come first in these cards, so that every title would be one card off."""
    if any(control.box.level_with(own[0].box) for control in lead):
        return False
    before = gap(last[-1], lead[0], DOWN)
    return lead[0].box.level_with(last[-1].box) or 0 <= before <= gap(lead[-1], own[0], DOWN)
