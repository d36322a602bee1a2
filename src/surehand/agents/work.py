"""What the agents share while they work on one request."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pydantic_ai.usage import RunUsage

from surehand.actions.move import Run
from surehand.agents import briefing
from surehand.agents.model import ask, sees
from surehand.agents.relevance import Relevance
from surehand.agents.replies import PlannedStep
from surehand.errors import UsageError
from surehand.events import Asked, Listener, Result, Role, Usage
from surehand.files import load_step
from surehand.loop import Loop
from surehand.loop.preflight import check_steps
from surehand.plan import Plan, Step, as_text
from surehand.quoting import fill
from surehand.settings import Settings

Reply = TypeVar("Reply")


class Over(Exception):
    """The run cannot go on, whatever a planner might say."""

    def __init__(self, result: Result) -> None:
        self.result = result


@dataclass
class Work:
    settings: Settings
    request: str
    loop: Loop
    emit: Listener
    history: list[str]
    """It begins with the session's earlier requests, and gets this one's."""
    relevance: Relevance
    examples: Sequence[Plan] = ()
    """The recipes for related requests."""
    calls: int = 0
    spent: Usage = field(default_factory=Usage)
    last_usage: Usage = field(default_factory=Usage)
    open_stop: Result | None = None
    """The last stop, until a later plan has been verified. No agent can call a run finished over it."""

    @property
    def run(self) -> Run:
        return self.loop.run

    def filled(self, comment: str) -> str:
        """With what was read put in. Inputs are left as they are, since they may be secrets."""
        return fill(comment, {name: as_text(value) for name, value in self.run.values.items()})

    def sees(self, role: Role) -> bool:
        return sees(self.settings, role)

    def ask(
        self,
        role: Role,
        reply_type: type[Reply],
        prompt: str,
        pictures: briefing.Pictures,
        check: Callable[[Reply], None],
    ) -> tuple[Reply, float]:
        """The reply, and the seconds that it took."""
        if role != "evaluation" and (limit := self._limit_reached()):
            raise Over(self.unfinished(limit))
        began = time.monotonic()
        prompt += f"\n\nThe pictures, in order: {'; '.join(pictures)}." * bool(pictures)
        prompt = self.run.secrets.text(prompt, named=True)
        self.emit(Asked(role, prompt, list(pictures)))
        images = list(map(briefing.png, pictures.values()))
        usage = RunUsage()
        try:
            reply = ask(self.settings, role, reply_type, prompt, images, check, lambda: self.run.cancelled, usage)
        finally:
            self.calls += usage.requests
            cost = None if usage.cost is None else float(usage.cost)
            self.last_usage = Usage(usage.input_tokens, usage.output_tokens, cost)
            self.spent += self.last_usage
        return reply, time.monotonic() - began

    def _limit_reached(self) -> str | None:
        settings, spent = self.settings, self.spent + self.loop.panel.spent
        if (calls := self.calls + self.loop.panel.viewer_calls) >= settings.max_planner_calls:
            return f"The request is not done after {calls} planner calls (max_planner_calls)."
        if settings.max_tokens and (tokens := spent.input_tokens + spent.output_tokens) >= settings.max_tokens:
            return f"The request is not done after {tokens:,} tokens (max_tokens)."
        if settings.max_cost and spent.cost is None:
            return "The model's price is not known, so max_cost cannot be kept to. Set max_tokens in its place."
        if settings.max_cost and (spent.cost or 0) >= settings.max_cost:
            return f"The request is not done after ${spent.cost:.4f} (max_cost)."
        return None

    def steps(self, planned: list[PlannedStep]) -> list[Step]:
        """A model's steps are read and checked as a person's are."""
        first = len(self.loop.history) + 1
        steps = [load_step(step.as_in_a_plan(), number) for number, step in enumerate(planned, first)]
        try:
            check_steps(steps, self.run, has_window=True)
        except UsageError as problem:  # It goes back to the model, and may quote a step with its inputs filled in.
            raise UsageError(self.run.secrets.text(str(problem), named=True)) from None
        return steps

    def follow(self, steps: list[Step]) -> Result:
        before, most = len(self.loop.history), self.settings.max_steps
        if most and before + len(steps) > most:
            raise Over(self.unfinished(f"The request needs more than {most} steps (max_steps)."))
        result = self.loop.follow(steps)
        self.history += map(briefing.of_step, self.loop.history[before:])
        if result.needs_confirmation or self.loop.halted or self.run.cancelled:
            raise Over(result)
        self.open_stop = None if result.finished else result
        return result

    def unfinished(self, reason: str) -> Result:
        stop = self.open_stop
        saw = dict(stop.saw or {}) if stop else {}
        saw["reason"] = f"{reason} Its last stop: {saw['reason']}" if saw else reason
        return replace(self.loop.result(saw=saw), stopped_at=stop.stopped_at if stop else None)
