"""Where controls lie: beside one another, in order, and towards an edge."""

import math
from collections.abc import Sequence
from functools import reduce

from surehand.screen import Box, Control

Way = tuple[int, int]
"""A direction on the screen, as steps along x and y."""
LEFT, RIGHT, UP, DOWN = (-1, 0), (1, 0), (0, -1), (0, 1)
SLACK = 6
"""Boxes that merely touch often overlap by a few pixels."""


def in_view(controls: Sequence[Control]) -> list[Control]:
    """Without dividing lines."""
    return [control for control in controls if "offscreen" not in control.states and min(control.box[2:]) > 3]


def _span(box: Box, way: Way) -> tuple[int, int]:
    """Where the box begins and ends, for somebody going that way."""
    low, high = (box.x, box.right) if way[0] else (box.y, box.bottom)
    return (low, high) if sum(way) > 0 else (-high, -low)


def gap(start: Control, other: Control, way: Way) -> int:
    return _span(other.box, way)[0] - _span(start.box, way)[1]


def in_line(one: Box, other: Box, way: Way) -> bool:
    return one.level_with(other) if way[0] else min(one.right, other.right) > max(one.x, other.x)


def beyond(start: Control, controls: Sequence[Control], way: Way) -> list[Control]:
    """Those that one meets on going that way from the start, the nearest first."""
    overlap = max(SLACK, min(start.box.width, start.box.height, 60) // 4)
    met = [c for c in controls if c is not start and gap(start, c, way) >= -overlap and in_line(start.box, c.box, way)]
    return sorted(met, key=lambda control: gap(start, control, way))


def ranks(controls: Sequence[Control], way: Way) -> list[list[Control]]:
    """The lines that one crosses on going that way. Those in one line are equally far."""
    lines: list[list[Control]] = []
    for control in sorted(controls, key=lambda control: _span(control.box, way)[0]):
        if lines and _span(control.box, way)[0] < sum(_span(lines[-1][0].box, way)) / 2:
            lines[-1].append(control)
        else:
            lines.append([control])
    return lines


def as_read(controls: Sequence[Control]) -> list[Control]:
    return [control for line in ranks(controls, DOWN) for control in sorted(line, key=lambda c: c.box.x)]


def frame(controls: Sequence[Control]) -> Box:
    return reduce(Box.join, (control.box for control in controls))


def inset(control: Control, area: Box, way: Way) -> float:
    """How far the control's middle is from that edge of the area, from 0 to 1."""
    low, high = _span(area, way)
    return (high - sum(_span(control.box, way)) / 2) / max(high - low, 1)


def cornered(controls: Sequence[Control], area: Box, ways: Sequence[Way]) -> list[Control]:
    """The one nearest to a corner, with any that lies further out along either edge and is about as near."""

    def distance(control: Control) -> float:
        return math.hypot(*(_span(area, way)[1] - _span(control.box, way)[1] for way in ways))

    best = min(controls, key=distance)
    outer = [c for c in controls if any(gap(best, c, way) >= -SLACK for way in ways)]
    return [best, *(control for control in outer if control is not best and distance(control) < 2 * distance(best))]
