"""The runs on a connection: which of a plan, a recipe and a planner carries out what is asked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import SecretStr

from surehand.actions.move import Run
from surehand.actions.objects import with_object
from surehand.actions.windows import find_window
from surehand.conduct import Order
from surehand.decider import Decider
from surehand.desktop import Desktop, open_desktop
from surehand.errors import NotInstalled, NotReady, UsageError
from surehand.events import Listener, Result
from surehand.files import PlanSource, load_plan, load_settings
from surehand.listing import quoted
from surehand.loop import Loop
from surehand.loop.preflight import check_steps, steps_and_inputs
from surehand.person import Person
from surehand.plan import Plan, Step
from surehand.quoting import names_in
from surehand.reader import NEEDS_A_MODEL, check_size, read_request
from surehand.recipes import check_given, first_step, is_in_doubt, recipe_for, store
from surehand.screen import Value, main_window
from surehand.session.connection import Connection
from surehand.settings import Settings
from surehand.vault import with_secrets

if TYPE_CHECKING:
    from surehand.recipes.keeping import Keeper

_MOST_REMEMBERED = 200


class Session(Connection):
    """Made by `surehand.connect`. Its methods block, print nothing, and may be called from any thread."""

    def __init__(
        self,
        settings: Settings,
        desktop: Callable[[Callable[[], bool]], Desktop],
        person: Person | None = None,
        listener: Listener | None = None,
        decider: Decider | None = None,
        drafts: bool = False,
    ) -> None:
        """`drafts`: a finished run leaves its recipe in its log folder, to be saved later."""
        super().__init__(settings, desktop, person, listener, decider)
        self._drafts = drafts
        self._memory: list[str] = []
        """What happened in the planned requests so far, for the next to build on."""
        self._read: dict[str, Value] = {}

    def run_plan(
        self,
        plan: PlanSource | Plan,
        inputs: Mapping[str, object] | None = None,
        *,
        window: str | None = None,
        from_step: int | None = None,
        yes: bool = False,
        task: str | None = None,
        save: str | None = None,
    ) -> Result:
        """Follow a plan: a list of steps, an object with `steps`, or the path of a plan file."""
        loaded = plan if isinstance(plan, Plan) else load_plan(plan)
        order = Order(loaded.task or "", task, yes, loaded.steps, from_step)
        return self._follow(loaded, inputs, window, order, self._keeper(order.request, loaded, save, from_step))

    def run_recipe(
        self,
        name: str,
        inputs: Mapping[str, object] | None = None,
        *,
        window: str | None = None,
        from_step: int | None = None,
        yes: bool = False,
        task: str | None = None,
    ) -> Result:
        """Replay a recipe by its name. If a model is set, it repairs a step that no longer fits."""
        check_given(plan := store.named(name), inputs or {})
        with self._discreetly():
            steps, run = self._prepared(plan, inputs, window, first_step(plan, window, from_step))
            return self._replay(name, plan, steps, run, Order(plan.task or name, task, yes, plan.steps, from_step))

    def run(
        self,
        request: str,
        inputs: Mapping[str, object] | None = None,
        *,
        window: str | None = None,
        from_step: int | None = None,
        yes: bool = False,
        task: str | None = None,
        save: str | None = None,
    ) -> Result:
        """Carry out a request: by its recipe, else planned by the model if one is set, else read as a list of steps."""
        order = Order(request, task, yes, from_step=from_step)
        if save is None and (replayed := self._by_recipe(order, inputs or {}, window)):
            return replayed
        if self._settings.has_model:
            return self._plan(order, inputs, window, save)
        steps = tuple(read_request(request))
        # Only the step itself finds out whether its text goes into a password field.
        plan = Plan(task="; ".join(step.discreet().instruction for step in steps), steps=steps)
        order = replace(order, request=plan.task or "", plan=steps)
        try:
            return self._follow(plan, inputs, window, order, self._keeper(request, plan, save, from_step))
        except NotInstalled as problem:
            raise UsageError(f"{problem} {NEEDS_A_MODEL}") from None

    def _prepared(
        self, plan: Plan, inputs: Mapping[str, object] | None, window: str | None, from_step: int | None
    ) -> tuple[Sequence[Step], Run]:
        given = self._secrets.opened(with_secrets(inputs or {}, self._settings.secrets, plan))
        steps, known = steps_and_inputs(plan, given, 1 if from_step is None else from_step)
        run = self._new_run(window, known)
        steps = steps if window else with_object(plan, steps, self._desktop)
        check_steps(steps, run, run.window is not None)
        return steps, run

    def _follow(
        self, plan: Plan, inputs: Mapping[str, object] | None, window: str | None, order: Order, keeper: "Keeper | None"
    ) -> Result:
        with self._discreetly():
            steps, run = self._prepared(plan, inputs, window, order.from_step)

            def follow(loop: Loop, emit: Listener) -> Result:
                result = loop.follow(steps)
                return loop.conclude() if result.finished else result

            return self._learning(keeper, order, run, follow)

    def _plan(self, order: Order, inputs: Mapping[str, object] | None, window: str | None, save: str | None) -> Result:
        from surehand.agents import Relevance, Work, build_model, carry_out
        from surehand.recipes.matching import related

        request, settings = order.request, self._settings
        if order.from_step not in (None, 1) or not request.strip():
            raise UsageError(
                "A planned request needs some words, and starts from what is on the screen, not from a step."
            )
        check_size(request)
        build_model(settings)
        relevance, keeper = Relevance(settings), self._keeper(request, None, save, None)
        examples = related(request) if settings.replay else ()
        with self._discreetly():
            given = self._secrets.opened(with_secrets(inputs or {}, settings.secrets, None))
            earlier = {name: value for value, name in self._secrets.names.items()}
            run = self._new_run(window, {**earlier, **self._read, **given})

            def plan_it(loop: Loop, emit: Listener) -> Result:
                return carry_out(Work(settings, request, loop, emit, self._memory, relevance, examples))

            return self._remember(request, run, self._learning(keeper, replace(order, from_step=None), run, plan_it))

    def _by_recipe(self, order: Order, inputs: Mapping[str, object], window: str | None) -> Result | None:
        """None if no recipe fits the request, or if a planner may get further than one that cannot start."""
        if not (found := recipe_for(order.request, self._settings)):
            return None
        plan = found.plan
        known = {*inputs, *self._read, *self._settings.secrets}
        # A value is at odds with --set, or has another's {name} in it.
        if any(inputs.get(name, text) != text or known & set(names_in(text)) for name, text in found.values.items()):
            return None
        values = {name: SecretStr(value) if name in plan.secrets else value for name, value in found.values.items()}
        with self._discreetly():
            try:
                check_given(plan, inputs)
                steps, run = self._prepared(
                    plan, {**inputs, **values}, window, first_step(plan, window, order.from_step)
                )
                if self._settings.has_model and (first := steps[0].filled(run.inputs)).action == "switch":
                    own = find_window(first.target or "", windows := self._desktop.windows(), self._desktop)
                    front = next((each for each in windows if each.id == run.window), None)
                    if not (window or order.from_step) and is_in_doubt(plan, main_window(windows, own), front):
                        return None
            except (UsageError, NotReady) as problem:
                if self._settings.has_model and order.from_step is None:
                    return None
                raise UsageError(f'The recipe "{found.name}" fits the request, and cannot start. {problem}') from None
            return self._replay(found.name, plan, steps, run, replace(order, plan=plan.steps))

    def _replay(self, name: str, plan: Plan, steps: Sequence[Step], run: Run, order: Order) -> Result:
        from surehand.recipes.replay import Replay

        replay = Replay(name, plan, self._settings, order.request)
        with self._noting(replay.notebook):
            result = self._carry_out(order, run, lambda loop, emit: replay.carry_out(steps, loop, emit))
        self._memory.append(f"A recipe was followed: {quoted([step.discreet().instruction for step in steps], 2000)}")
        return self._remember(order.request, run, result)

    def _remember(self, request: str, run: Run, result: Result) -> Result:
        outcome = "finished" if result.finished else "not finished"
        self._memory.append(f"All of the above was for the earlier request {quoted(request)}, {outcome}.")
        self._memory += [f"It read {{{name}}} = {quoted(value, 1000)}" for name, value in run.values.items()]
        self._memory += [f"The answer to it was {quoted(result.comment)}"] * bool(result.comment)
        self._read |= run.values
        del self._memory[:-_MOST_REMEMBERED]
        return result

    def _keeper(self, request: str, written: Plan | None, save: str | None, from_step: int | None) -> "Keeper | None":
        whole, unasked = from_step in (None, 1), not written and self._settings.learn and not self._settings.edit_plan
        if save is not None:
            store.path_of(save)
            if not whole:
                raise UsageError("Only a whole run can be saved as a recipe. Leave out --from-step, or --save.")
        elif not (unasked or (self._drafts and whole and self._settings.logs)):
            return None
        from surehand.recipes.keeping import Keeper

        return Keeper(request, written, save, unasked, follows=bool(self._memory))

    def _learning(
        self, keeper: "Keeper | None", order: Order, run: Run, work: Callable[[Loop, Listener], Result]
    ) -> Result:
        if not keeper:
            return self._carry_out(order, run, work)
        with self._noting(keeper.notebook):
            result = self._carry_out(order, run, lambda loop, emit: keeper.keep(loop, work(loop, emit)))
        if self._drafts:
            keeper.leave_draft(result)
        return result


def connect(
    *,
    private: bool = False,
    config: str | Path | None = None,
    person: Person | None = None,
    **settings: Any,
) -> Session:
    """Connect to the user's desktop, or start a private one. Any setting may be given by name: `model=...`."""
    loaded = load_settings(config, settings)
    return Session(loaded, lambda cancelled: open_desktop(loaded, private, cancelled), person)
