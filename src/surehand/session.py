"""A connection to a desktop, and the runs on it."""

import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from surehand.actions.camera import Camera
from surehand.actions.move import Run, fingerprints, settled_look
from surehand.actions.objects import with_object
from surehand.actions.windows import find_window
from surehand.conduct import Order, conduct
from surehand.custom import load_actions
from surehand.decider import Decider
from surehand.deciders import Embedded, deciders_for
from surehand.desktop import Desktop, open_desktop
from surehand.errors import NotInstalled, NotReady, UsageError
from surehand.events import Fetching, Listener, Result
from surehand.files import PlanSource, load_plan, load_settings
from surehand.loop import Loop
from surehand.loop.dry import hands_off
from surehand.loop.preflight import check_steps, steps_and_inputs
from surehand.person import Nobody, Person
from surehand.plan import Plan
from surehand.reader import NEEDS_A_MODEL, check_size, read_request
from surehand.safeguard.policy import Policy
from surehand.screen import Look, Value, main_window
from surehand.secrets import Secrets
from surehand.settings import Settings
from surehand.vault import with_secrets

_LABELS = "last-look.json"
_MOST_REMEMBERED = 200


class Session:
    """Made by `surehand.connect`. Its methods block, print nothing, and may be called from any thread."""

    def __init__(
        self,
        settings: Settings,
        desktop: Callable[[Callable[[], bool]], Desktop],
        person: Person | None = None,
        listener: Listener | None = None,
        decider: Decider | None = None,
    ) -> None:
        self._settings, self._person = settings, person or Nobody()
        self._listener = listener or (lambda event: None)
        embedded = decider or Embedded(lambda *progress: self._listener(Fetching(*progress)))
        self._connections = ExitStack()
        self._deciders = deciders_for(settings, embedded, self._connections)
        self._actions = load_actions(settings.actions)
        self._interrupted = threading.Event()
        self._one_at_a_time = threading.RLock()
        self._windows: list[int] = []
        """The windows that this session's runs opened or switched to, the latest last."""
        self._memory: list[str] = []
        """What happened in the planned requests so far, for the next to build on."""
        self._read: dict[str, Value] = {}
        self._open: Desktop | None = desktop(lambda: self._person.cancelled or self._interrupted.is_set())
        self._secrets = Secrets()
        self._camera = Camera(self._open, self._secrets, Policy(settings, self._open).refusal)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. A private desktop ends, with its applications; on any other they stay open."""
        desktop, self._open = self._open, None
        if desktop:
            self._interrupted.set()
            desktop.close()
        self._connections.close()

    @property
    def _desktop(self) -> Desktop:
        if not self._open:
            raise UsageError("This connection is closed. Connect again.")
        return self._open

    def look(self, window: str | None = None) -> Look:
        """The controls of the window with this title, else of the last one opened or switched to, else the active."""
        with self._discreetly():
            own = self._starting_window(window)
            if own is None:
                raise UsageError(
                    "There is no window to look at: none is active, or the active one is the terminal that Surehand "
                    "runs in. Name one with --window TITLE."
                )
            look = settled_look(self._desktop, own)
            if refusal := Policy(self._settings, self._desktop).refusal(look.window):
                raise UsageError(f"That window is not looked at. {refusal}")
            with suppress(OSError):  # Without it, a later "Click [12]" stops and says so.
                (self._desktop.scratch() / _LABELS).write_text(json.dumps(fingerprints(look)), encoding="utf-8")
            return self._secrets.hide(look)

    def run_plan(
        self,
        plan: PlanSource | Plan,
        inputs: Mapping[str, object] | None = None,
        *,
        window: str | None = None,
        from_step: int | None = None,
        yes: bool = False,
        task: str | None = None,
    ) -> Result:
        """Follow a plan: a list of steps, an object with `steps`, or the path of a plan file."""
        loaded = plan if isinstance(plan, Plan) else load_plan(plan)
        with self._discreetly():
            given = self._secrets.opened(with_secrets(inputs or {}, self._settings.secrets, loaded))
            steps, known = steps_and_inputs(loaded, given, 1 if from_step is None else from_step)
            run = self._new_run(window, known)
            steps = steps if window else with_object(loaded, steps, self._desktop)
            check_steps(steps, run, run.window is not None)

            def follow(loop: Loop, emit: Listener) -> Result:
                result = loop.follow(steps)
                return loop.conclude() if result.finished else result

            return self._carry_out(Order(loaded.task or "", task, yes, loaded.steps, from_step), run, follow)

    def run(
        self,
        request: str,
        inputs: Mapping[str, object] | None = None,
        *,
        window: str | None = None,
        from_step: int | None = None,
        yes: bool = False,
        task: str | None = None,
    ) -> Result:
        """Carry out a request: planned by the model if one is set, and otherwise read as a list of steps."""
        if not self._settings.has_model:
            steps = tuple(read_request(request))
            # Only the step itself finds out whether its text goes into a password field.
            plan = Plan(task="; ".join(step.discreet().instruction for step in steps), steps=steps)
            try:
                return self.run_plan(plan, inputs, window=window, from_step=from_step, yes=yes, task=task)
            except NotInstalled as problem:
                raise UsageError(f"{problem} {NEEDS_A_MODEL}") from None
        from surehand.agents import Relevance, Work, build_model, carry_out

        if from_step not in (None, 1) or not request.strip():
            raise UsageError(
                "A planned request needs some words, and starts from what is on the screen, not from a step."
            )
        check_size(request)
        build_model(self._settings)
        relevance = Relevance(self._settings)
        with self._discreetly():
            given = self._secrets.opened(with_secrets(inputs or {}, self._settings.secrets, None))
            earlier = {name: value for value, name in self._secrets.names.items()}
            run = self._new_run(window, {**earlier, **self._read, **given})

            def plan_it(loop: Loop, emit: Listener) -> Result:
                return carry_out(Work(self._settings, request, loop, emit, self._memory, relevance))

            result = self._carry_out(Order(request, task, yes), run, plan_it)
            self._read |= run.values
            del self._memory[:-_MOST_REMEMBERED]
            return result

    def _starting_window(self, title: str | None) -> int | None:
        desktop, deadline = self._desktop, time.monotonic() + self._settings.step_timeout
        while title:
            windows = desktop.windows()
            try:
                return main_window(windows, find_window(title, windows, desktop)).id
            except NotReady as problem:
                if time.monotonic() > deadline:
                    raise UsageError(str(problem)) from None
                desktop.look(None)
                desktop.wait(0.25)
        windows = desktop.windows()
        self._windows = [known for known in self._windows if any(window.id == known for window in windows)]
        active = [main_window(windows, window).id for window in windows if window.active and not window.ours]
        return next(reversed(active + self._windows), None)

    def _new_run(self, window: str | None, inputs: dict[str, Value]) -> Run:
        desktop = hands_off(self._desktop) if self._settings.dry_run else self._desktop
        run = Run(desktop, self._person, self._secrets, self._camera, self._starting_window(window), inputs=inputs)
        run.actions, run.stopped = self._actions, self._interrupted
        run.earlier = [known for known in self._windows if known != run.window]
        with suppress(OSError, ValueError):
            run.labels = json.loads((self._desktop.scratch() / _LABELS).read_bytes())
        return run

    @contextmanager
    def _discreetly(self) -> Iterator[None]:
        """One call at a time, and no secret in its errors."""
        with self._one_at_a_time:
            try:
                yield
            except UsageError as problem:
                raise type(problem)(self._secrets.text(str(problem))) from None

    def _carry_out(self, order: Order, run: Run, work: Callable[[Loop, Listener], Result]) -> Result:
        try:
            return conduct(order, run, self._settings, self._deciders, self._listener, work)
        finally:
            if run.entered and run.window is not None:
                self._windows = [*run.earlier, run.window]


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
