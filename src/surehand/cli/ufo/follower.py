"""Following a UFO plan: the step loop takes what the step reader can read, and a model takes the rest."""

from dataclasses import replace
from itertools import takewhile

from surehand.errors import NotInstalled, UsageError
from surehand.events import Result
from surehand.person import Person
from surehand.plan import Step, as_text
from surehand.session import Session
from surehand.ufo.plans import UfoPlan

_NOT_FOR_A_MODEL = ("open", "read", "expect", "ask")


def _opens(step: Step, plan: UfoPlan) -> bool:
    return step.action == "open" and step is not plan.opening


def _as_request(step: Step) -> Step:
    return Step(instruction=step.instruction, number=step.number)


class Follower:
    def __init__(self, session: Session, person: Person, has_model: bool, yes: bool, task: str) -> None:
        self._session, self._person, self._has_model, self._yes, self._task = session, person, has_model, yes, task
        self._so_far = Result(finished=True)
        self._begun = False

    def follow(self, plan: UfoPlan) -> Result:
        left = list(plan.steps)
        while left and self._so_far.finished:
            if self._person.cancelled:
                return self._stopped(left[0], "The run was interrupted.")
            if plan.opening and not (self._begun or left[0].action):
                left.insert(0, plan.opening)
            try:
                left = self._steps(plan, left) if left[0].action else self._request(plan, left)
            except UsageError as problem:
                if self._has_model and isinstance(problem, NotInstalled) and _opens(left[0], plan):
                    left[0] = _as_request(left[0])  # "Open the Insert tab"
                elif self._begun:
                    return self._stopped(left[0], str(problem))
                else:
                    raise
        return self._so_far

    def _steps(self, plan: UfoPlan, left: list[Step]) -> list[Step]:
        """Take the steps up to the next that may be for the model, and give what is left."""
        steps = (left[0], *takewhile(lambda s: s.action and not (self._has_model and _opens(s, plan)), left[1:]))
        part = plan.model_copy(update={"steps": steps, "opening": None if self._begun else plan.opening})
        result = self._session.run_plan(part, self._values(), yes=self._yes, task=self._task)
        if not (step := self._for_the_model(plan, result)):
            self._add(result)
            return left[len(steps) :]
        self._add(replace(result, finished=True, stopped_at=None, saw=None))
        return [_as_request(step), *plan.steps[step.number :]]

    def _for_the_model(self, plan: UfoPlan, result: Result) -> Step | None:
        """Free text may read as a step and yet name no control, as "Select the second paragraph" does."""
        stop, saw = result.stopped_at, result.saw or {}
        troubles = (result.error, result.needs_confirmation, result.next_action, saw.get("acted"), saw.get("alerts"))
        if not (stop and self._has_model) or any(troubles):
            return None
        step = plan.steps[stop["number"] - 1]
        its_own = step.instruction == stop["instruction"]  # The way to the object has the first step's number.
        closing = step is plan.steps[-1] and step.action == "close"
        return step if its_own and not closing and step.action not in _NOT_FOR_A_MODEL else None

    def _request(self, plan: UfoPlan, left: list[Step]) -> list[Step]:
        step = left[0]
        lines = [step.instruction, f"Do this in {plan.title}." if plan.title else ""]
        if step.instruction != plan.task:
            whole = f' for the task "{plan.task}"' if plan.task else ""
            lines.append(f"It is step {step.number} of a plan{whole}. The steps before it are done. Do only this one.")
        request = "\n".join(filter(None, lines))
        result = self._session.run(request, self._values(), yes=self._yes, task=self._task)
        self._add(result if result.finished else replace(result, stopped_at=step.to_json()))
        return left[1:]

    def _values(self) -> dict[str, str]:
        return {name: as_text(value) for name, value in self._so_far.values.items()}

    def _add(self, result: Result) -> None:
        before, self._begun = self._so_far, True
        self._so_far = replace(
            result,
            values={**before.values, **result.values},
            skipped=[*before.skipped, *result.skipped],
            unconfirmed=[*before.unconfirmed, *result.unconfirmed],
            comment=result.comment or before.comment,
            usage=before.usage + result.usage if before.usage and result.usage else before.usage or result.usage,
            planner_calls=before.planner_calls + result.planner_calls,
        )

    def _stopped(self, step: Step, reason: str) -> Result:
        saw = {"reason": reason, "acted": False}
        return replace(self._so_far, finished=False, stopped_at=step.discreet().to_json(), saw=saw, error=reason)
