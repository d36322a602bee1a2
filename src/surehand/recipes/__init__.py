"""Recipes: plans that were learnt from a run, and that the same request replays with no planner."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from surehand.errors import UsageError
from surehand.loop.preflight import name_given, names_used
from surehand.plan import Plan
from surehand.recipes import store
from surehand.recipes.store import named
from surehand.settings import Settings

if TYPE_CHECKING:
    from surehand.recipes.matching import Match

__all__ = ["check_given", "first_step", "inputs_taken", "named", "recipe_for"]


def recipe_for(request: str, settings: Settings) -> "Match | None":
    """Whoever asks to edit a plan wants to see one first."""
    if not settings.replay or (settings.edit_plan and settings.has_model) or not store.folder().exists():
        return None
    from surehand.recipes.matching import find

    return find(request)


def inputs_taken(recipe: Plan) -> set[str]:
    return {name for step in recipe.steps for name in names_used(step)} - set(map(name_given, recipe.steps))


def check_given(recipe: Plan, given: Collection[str]) -> None:
    """With a name misspelt, the recipe would go on with the value that it was learnt with."""
    known = recipe.inputs.keys() | {name for step in recipe.steps for name in names_used(step)}
    if unused := [name for name in given if name not in known]:
        listed = ", ".join(sorted(inputs_taken(recipe))) or "none"
        raise UsageError(f'No step uses the input "{unused[0]:.60}". The recipe\'s inputs: {listed}.')


def first_step(recipe: Plan, window: str | None, from_step: int | None) -> int | None:
    """A window that is named takes the place of the one that the recipe was learnt in."""
    switches = recipe.steps[0].action == "switch" and len(recipe.steps) > 1
    return 2 if window and switches and from_step is None else from_step
