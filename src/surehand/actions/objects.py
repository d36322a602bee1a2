"""The way to the object of a UFO plan."""

from collections.abc import Sequence
from contextlib import suppress

from surehand.actions.move import Missing
from surehand.actions.windows import find_window, program_for
from surehand.desktop import Desktop
from surehand.errors import NotReady, UsageError
from surehand.plan import Plan, Step
from surehand.quoting import quote
from surehand.ufo.plans import UfoPlan


def with_object(plan: Plan, steps: Sequence[Step], desktop: Desktop) -> Sequence[Step]:
    """The steps, after one that switches to the object, or opens it if it has no window."""
    if not isinstance(plan, UfoPlan) or not plan.opening:
        return steps
    first, rest = steps[0], [step for step in steps if step != plan.opening]
    if first != plan.opening and first.action == "open":
        with suppress(UsageError):
            program_for(first.target or "", desktop)
            return steps  # The plan opens a window for itself.
    title = quote(plan.title)
    way = Step(instruction=f"Switch to {title}", action="switch", target=title)
    try:
        find_window(title, desktop.windows(), desktop)
    except Missing:
        way = plan.opening
    except NotReady:
        pass  # Several windows fit. The step stops, and names them.
    return [way.model_copy(update={"number": first.number}), *rest]
