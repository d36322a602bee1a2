"""Recipes: plans that were learnt from a run, and that the same request replays with no planner."""

from surehand.recipes.store import named

__all__ = ["named"]
