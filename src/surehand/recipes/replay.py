"""Follows a recipe, and has a planner make good a step that no longer fits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from surehand.errors import UsageError
from surehand.events import Listener, Result
from surehand.loop import Loop
from surehand.plan import Plan, Step
from surehand.recipes import store
from surehand.recipes.lesson import MOST_STEPS, Notebook, Unfit, sent_input
from surehand.recipes.matching import names_taken
from surehand.settings import Settings

if TYPE_CHECKING:
    from surehand.agents import Work

_MOST_REPAIRS = 3


@dataclass
class Replay:
    """The agents take a second to import, so that waits until one is needed."""

    name: str
    plan: Plan
    settings: Settings
    request: str
    notebook: Notebook = field(default_factory=Notebook)
    _mended: dict[int, Sequence[Step]] = field(default_factory=dict)
    _objection: str = ""
    """To keeping the repairs."""

    def carry_out(self, steps: Sequence[Step], loop: Loop, emit: Listener) -> Result:
        result = loop.follow(steps)
        if result.finished:
            result = loop.conclude()
            needed = result.finished and self.settings.evaluate
        else:
            needed = _may_be_repaired(result, loop)
        if needed and self.settings.has_model:
            from surehand.agents import Relevance, Work, briefing, guarded

            history = ["A recipe is followed.", *map(briefing.of_step, loop.history)]
            work = Work(self.settings, self.request, loop, emit, history, Relevance(self.settings))
            result = guarded(work, lambda: self._with_a_planner(result, work))
            # A repair's steps bear the number of the one that stopped, which is where a person would resume.
            number = (result.stopped_at or {}).get("number")
            if any(sent_input(ended) for ended in self.notebook.ended if ended.step.number == number):
                result = replace(result, saw=(result.saw or {}) | {"acted": True})
        return replace(result, recipe=self.name)

    def _with_a_planner(self, result: Result, work: "Work") -> Result:
        from surehand.agents.evaluation import evaluated

        result = result if result.finished else self._repaired(result, work)
        result = evaluated(work, result) if result.finished and self.settings.evaluate else result
        if not result.finished or not (self._mended or self._objection):
            return result
        try:
            store.keep(self.name, self._updated(work))
        except (Unfit, UsageError) as problem:
            return replace(result, recipe_note=f"The repair was not kept. {problem}")
        return replace(result, saved_as=self.name)

    def _repaired(self, result: Result, work: "Work") -> Result:
        from surehand.recipes.repair import Repair

        for _ in range(_MOST_REPAIRS):
            repair = Repair(self.plan, result, work, self.notebook)
            if failure := repair.carry_out():
                return replace(work.unfinished(failure), stopped_at=result.stopped_at)
            try:
                self._mended[repair.step.number] = repair.learnt()
            except Unfit as problem:
                self._objection = str(problem)
            if not repair.rest or (result := work.follow(list(repair.rest))).finished:
                return work.loop.conclude()
            if not _may_be_repaired(result, work.loop):
                break
        return result

    def _updated(self, work: "Work") -> Plan:
        from surehand.recipes.learning import checked

        if self._objection or not self.settings.learn:
            raise Unfit(self._objection or "The setting `learn` is off.")
        if store.named(self.name) != self.plan:
            raise Unfit("The recipe was changed in the meantime.")
        steps = tuple(new for old in self.plan.steps for new in self._mended.get(old.number, [old]))
        updated = self.plan.model_copy(update={"steps": steps})
        used, had = names_taken(updated), names_taken(self.plan)
        if lost := (had - used) & work.run.inputs.keys():
            raise Unfit(f"It does not use the input {{{min(lost)}}}.")
        if gained := (used - had) & work.run.inputs.keys():
            raise Unfit(f"It needs a further input, {{{min(gained)}}}.")
        return checked(updated, work.run.secrets)


def _may_be_repaired(stop: Result, loop: Loop) -> bool:
    over = stop.error or stop.needs_confirmation or stop.next_action or loop.halted or loop.run.cancelled
    return not over and len(loop.history) < MOST_STEPS
