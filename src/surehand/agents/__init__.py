"""Planning with a model: the host agent picks applications and subtasks, and the app agent writes steps."""

from dataclasses import replace

from surehand.actions.move import NeedsPerson
from surehand.agents.host import HostAgent
from surehand.agents.model import build_model
from surehand.agents.relevance import Relevance
from surehand.agents.work import Over, Work
from surehand.errors import SurehandError
from surehand.events import Result
from surehand.listing import quoted

__all__ = ["Relevance", "Work", "build_model", "carry_out"]


def carry_out(work: Work) -> Result:
    """One request, from the first look at the desktop to its result."""
    try:
        result = HostAgent(work).carry_out()
    except Over as over:
        result = over.result
    except NeedsPerson as problem:
        result = replace(work.unfinished(str(problem)), needs_confirmation=str(problem))
    except SurehandError as problem:
        result = replace(work.unfinished(str(problem)), error=str(problem))
    outcome = "finished" if result.finished else "not finished"
    work.history.append(f"All of the above was for the earlier request {quoted(work.request)}, {outcome}.")
    work.history += [f"It read {{{name}}} = {quoted(value, 1000)}" for name, value in result.values.items()]
    work.history += [f"The answer to it was {quoted(result.comment)}"] * bool(result.comment)
    return replace(result, planner_calls=work.calls, usage=work.spent)
