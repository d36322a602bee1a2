"""The workflow adviser: runs a plan once, and finds a shorter way to the same end."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from surehand.advice.counting import actions
from surehand.advice.findings import Advice, Findings, Replay
from surehand.advice.repeats import batches
from surehand.advice.replaying import Replayer, left_over, replayer
from surehand.advice.shortening import Shorter, shortened
from surehand.advice.trial import Setup, Trial, try_out
from surehand.errors import Cancelled, SurehandError, UsageError
from surehand.events import Result, Usage
from surehand.files import save_plan
from surehand.plan import Plan, Step
from surehand.quoting import names_in
from surehand.secrets import Secrets

if TYPE_CHECKING:
    from surehand.advice.ideas import Proposal

__all__ = ["Findings", "Setup", "left_over", "optimize"]


def optimize(plan: Plan, setup: Setup, output: Path, verify: bool = False, twice: bool = False) -> Findings | Result:
    """Gives the run's result alone if the plan did not finish. Nothing is written then."""
    _check(setup, output)
    with replayer(plan, setup, twice) if verify else nullcontext() as second:
        trial = try_out(plan, setup)
        return _Adviser(trial, setup, second).advise(output) if trial.result.finished else trial.result


def _check(setup: Setup, output: Path) -> None:
    """The run may not be one that can be made twice."""
    if os.path.isdir(output) or not os.path.isdir(output.parent) or not os.access(output.parent, os.W_OK):  # noqa: PTH112
        raise UsageError(f"{output} cannot be written. Give --output a file in a folder that you can write to.")
    if setup.settings.has_model:
        from surehand.agents import build_model

        build_model(setup.settings)


class _Adviser:
    def __init__(self, trial: Trial, setup: Setup, second: Replayer | None) -> None:
        self._trial, self._setup, self._second = trial, setup, second
        self._secrets = Secrets()
        self._secrets.opened(setup.inputs)
        self._result = trial.result
        self._notes: list[str] = []

    def advise(self, output: Path) -> Findings:
        trial, shorter = self._trial, shortened(self._trial)
        proposals = self._proposals(shorter) if self._setup.settings.has_model else []
        plan, count, advice = self._plan(shorter.steps), actions(shorter.taken), list(shorter.advice)
        ideas, replay = [each.advice for each in proposals], Replay(reason="Add --verify to replay it.")
        if better := self._with_ideas(shorter, proposals):
            replay, second = better
            plan, count = second.plan, actions(second.taken)
            ideas = [replace(each.advice, applied=each.steps is not None) for each in proposals]
        elif not advice:
            replay = Replay(reason="The plan is unchanged.")
        elif self._second:
            replay, again = self._second.replay(trial, plan)
            count = actions(again.taken) if again and replay.verification == "same" else count
        same, differs = replay.verification == "same", replay.verification == "differs"
        for copy, path in self._second.rescued.items() if self._second else ():
            self._notes.append(f"{path} changed during the replay. Its other version is kept as {copy}.")
        failure = None
        if differs:
            failure = "The shorter plan does not end as the original does, and was not written."
        elif self._second and advice and not same:
            failure = f"The shorter plan was not replayed. {replay.reason}"
        if not differs:
            save_plan(plan, output)
        listed = sorted([*advice, *batches(shorter.taken), *ideas], key=lambda each: list(each.steps[:1]))
        findings = Findings(
            self._result,
            [_marked(each, replay) for each in listed],
            (len(trial.plan.steps), len(plan.steps)),
            (actions(trial.taken), count),
            replay,
            None if differs else output,
            failure,
            self._notes,
        )
        return self._secrets.hide(findings)

    def _plan(self, steps: Sequence[Step]) -> Plan:
        """An input that only --set or --secret declared is written down, so that its braces are never typed."""
        plan, secret = self._trial.plan, self._secrets.names.values()
        used = [name for name in self._setup.inputs if name in names_in(plan.model_dump_json())]
        update = {
            "steps": tuple(step.model_copy(update={"number": number}) for number, step in enumerate(steps, 1)),
            "inputs": plan.inputs | {name: None for name in used if name not in (*plan.inputs, *secret)},
            "secrets": tuple(dict.fromkeys([*plan.secrets, *(name for name in used if name in secret)])),
        }
        return plan.model_copy(update=update)

    def _proposals(self, shorter: Shorter) -> "list[Proposal]":
        from pydantic_ai.usage import RunUsage

        from surehand.advice.ideas import proposals

        setup, usage = self._setup, RunUsage()
        try:
            return proposals(self._trial, shorter, setup.settings, self._secrets, lambda: setup.person.cancelled, usage)
        except Cancelled:
            raise
        except SurehandError as problem:
            self._notes.append(f"There are no ideas from the model. {problem}")
            return []
        finally:
            spent = Usage(usage.input_tokens, usage.output_tokens, None if usage.cost is None else float(usage.cost))
            total = spent + (self._result.usage or Usage())
            self._result = replace(self._result, planner_calls=usage.requests, usage=total)

    def _with_ideas(self, shorter: Shorter, proposals: "Sequence[Proposal]") -> tuple[Replay, Trial] | None:
        """The replay of the plan with the model's ideas, if it ends the same with fewer actions."""
        tried = {each.advice.steps[0]: each for each in proposals if each.steps is not None}
        if not (tried and self._second and self._second.is_harmless(self._trial)):
            return None
        replaced = {number for each in tried.values() for number in each.advice.steps}
        steps: list[Step] = []
        for step in shorter.steps:
            steps += tried[step.number].steps or () if step.number in tried else [step] * (step.number not in replaced)
        if not steps:
            return None
        replay, second = self._second.replay(self._trial, self._plan(steps))
        if second and replay.verification == "same" and actions(second.taken) < actions(shorter.taken):
            return replay, second
        why = next(iter(replay.differences), replay.reason or "They save no action.")
        self._notes.append(f"The model's ideas were tried, and are left out. {why}")
        return None


def _marked(advice: Advice, replay: Replay) -> Advice:
    applied = advice.applied and replay.verification != "differs"
    return replace(advice, applied=applied, replayed=applied and replay.verification == "same")
