"""Recipes: plans that were learnt from a run, and that the same request replays with no planner."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pydantic import SecretStr

from surehand.errors import UsageError
from surehand.loop.preflight import names_used
from surehand.plan import Plan
from surehand.quoting import names_in, quote, unquoted
from surehand.recipes import store
from surehand.recipes.store import inputs_taken, named
from surehand.screen import Window
from surehand.settings import Settings

if TYPE_CHECKING:
    from surehand.recipes.matching import Match

__all__ = ["check_given", "first_step", "is_in_doubt", "named", "recipe_for"]


def recipe_for(request: str, settings: Settings) -> "Match | None":
    """Whoever asks to edit a plan wants to see one first."""
    if not settings.replay or (settings.edit_plan and settings.has_model) or not store.folder().exists():
        return None
    from surehand.recipes.matching import find

    return find(request)


def check_given(recipe: Plan, given: Mapping[str, object]) -> None:
    """With a name misspelt, the recipe would go on with the value that it was learnt with."""
    known = recipe.inputs.keys() | {name for step in recipe.steps for name in names_used(step)}
    if unused := [name for name in given if name not in known and not isinstance(given[name], SecretStr)]:
        listed = ", ".join(sorted(inputs_taken(recipe))) or "none"
        raise UsageError(f'No step uses the input "{unused[0]:.60}". The recipe\'s inputs: {listed}.')


def _learnt_window(recipe: Plan) -> str | None:
    """The title of the window that it happened to be learnt in. None if the request or the plan's writer chose it."""
    first, title = recipe.steps[0], unquoted(recipe.steps[0].target or "")
    by_title = first.action == "switch" and len(recipe.steps) > 1 and first.target == quote(title)
    return title if by_title and title.casefold() not in (recipe.task or "").casefold() else None


def is_in_doubt(recipe: Plan, own: Window, front: Window | None) -> bool:
    """Whether the request may mean the window in front, and not the recipe's own. "Save it" does."""
    from surehand.recipes.caution import shares_a_word

    title = _learnt_window(recipe)
    if not title or names_in(title) or not front or front.id == own.id:
        return False
    return front.application == own.application or not shares_a_word(f"{title} {own.application}", recipe.task or "")


def first_step(recipe: Plan, window: str | None, from_step: int | None) -> int | None:
    """A window that is named takes the place of the one that the recipe was learnt in."""
    return 2 if window and _learnt_window(recipe) and from_step is None else from_step
