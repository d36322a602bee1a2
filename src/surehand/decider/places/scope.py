"""What the parts of a description hand on to one another."""

from collections.abc import Callable
from dataclasses import dataclass

from surehand.decider.places.geometry import Way
from surehand.decider.places.phrases import Count
from surehand.screen import Control

Controls = list[Control]


@dataclass(frozen=True)
class Scope:
    """Where the words that are left are looked for."""

    pool: Controls
    count: Count | None = None
    placed: bool = False
    start: tuple[Control, Way] | None = None
    """The landmark and the way from it, if the nearest is meant. The pool is then in that order."""
    landmark: bool = False
    """A landmark is asked for, so that a heading will do as well as a button."""


Resolve = Callable[[str, Scope], Controls]
"""The controls that some words, which may name further places, pick in a scope."""
