"""Recipes: plans that were learnt from a run, and that the same request replays with no planner."""

from typing import TYPE_CHECKING

from surehand.plan import Plan
from surehand.recipes import store
from surehand.recipes.store import named
from surehand.settings import Settings

if TYPE_CHECKING:
    from surehand.recipes.matching import Match

__all__ = ["first_step", "named", "recipe_for"]


def recipe_for(request: str, settings: Settings) -> "Match | None":
    """Whoever asks to edit a plan wants to see one first."""
    if not settings.replay or (settings.edit_plan and settings.has_model) or not store.folder().exists():
        return None
    from surehand.recipes.matching import find

    return find(request)


def first_step(recipe: Plan, window: str | None, from_step: int | None) -> int | None:
    """A window that is named takes the place of the one that the recipe was learnt in."""
    switches = recipe.steps[0].action == "switch" and len(recipe.steps) > 1
    return 2 if window and switches and from_step is None else from_step
