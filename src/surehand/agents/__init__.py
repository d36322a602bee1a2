"""Planning with a model: the host agent picks applications and subtasks, and the app agent writes steps."""

from collections.abc import Callable
from dataclasses import replace

from surehand.actions.move import NeedsPerson
from surehand.agents.host import HostAgent
from surehand.agents.model import build_model
from surehand.agents.relevance import Relevance
from surehand.agents.work import Over, Work
from surehand.errors import SurehandError
from surehand.events import Result

__all__ = ["Relevance", "Work", "build_model", "carry_out", "guarded"]


def carry_out(work: Work) -> Result:
    """One request, from the first look at the desktop to its result."""
    return guarded(work, HostAgent(work).carry_out)


def guarded(work: Work, planning: Callable[[], Result]) -> Result:
    """The result however the planning ends, with what it has cost."""
    try:
        result = planning()
    except Over as over:
        result = over.result
    except NeedsPerson as problem:
        result = replace(work.unfinished(str(problem)), needs_confirmation=str(problem))
    except SurehandError as problem:
        result = replace(work.unfinished(str(problem)), error=str(problem))
    return replace(result, planner_calls=work.calls, usage=work.spent)
