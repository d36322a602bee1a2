"""The planner's model, asked whether a screenshot shows an expected result."""

from pydantic_ai.usage import RunUsage

from surehand.agents import briefing
from surehand.agents.model import ask, seeing
from surehand.agents.replies import Sighting
from surehand.decider import Decision, Question
from surehand.decider.opinion import Consultation
from surehand.errors import Cancelled, Halt, SurehandError
from surehand.events import Usage
from surehand.settings import Settings

_DONE = {"yes": 1.0, "no": 0.0, "unsure": None}


def view(settings: Settings, question: Question, consultation: Consultation) -> Decision:
    viewer, *others = seeing(settings)
    backup = {name: agent for name, agent in settings.agents.items() if name == "backup" and agent in others}
    settings = settings.model_copy(update={"model": None, "agents": {"host": viewer} | backup})
    prompt, usage = briefing.for_viewer(question), RunUsage()
    pictures = [consultation.png] if consultation.png else []
    with consultation.call("viewer", viewer.model, prompt) as opinion:
        try:
            reply = ask(settings, "viewer", Sighting, prompt, pictures, lambda _: None, consultation.cancelled, usage)
        except Cancelled:
            raise
        except SurehandError as problem:
            raise Halt(f"The expected result needs a model to judge it. {problem}") from None
        finally:
            cost = None if usage.cost is None else float(usage.cost)
            opinion.calls, opinion.usage = usage.requests, Usage(usage.input_tokens, usage.output_tokens, cost)
        opinion.answers = reply.model_dump()
    return Decision(done=_DONE[reply.answer])
