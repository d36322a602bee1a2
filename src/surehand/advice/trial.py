"""One run of a plan, watched."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from surehand.advice.ending import Ending
from surehand.advice.shortcuts import Bindings, shortcut_for
from surehand.desktop import Desktop, open_desktop
from surehand.detours import Taken
from surehand.errors import SurehandError
from surehand.events import Event, Listener, Result, StepEnded
from surehand.person import Person
from surehand.plan import Plan
from surehand.rules import Kind
from surehand.safeguard import Gesture, assess
from surehand.screen import Layer, Look
from surehand.secrets import Secrets
from surehand.session import Session
from surehand.settings import Settings

_MAY_USE_A_MENU = ("menu", "open_menu", "click")
_QUIET_SECONDS, _LONGEST_WAIT = 0.2, 2


@dataclass(frozen=True)
class Setup:
    """Where and how a plan is run."""

    settings: Settings
    inputs: Mapping[str, object]
    person: Person
    listener: Listener
    private: bool = False
    window: str | None = None
    yes: bool = False
    task: str | None = None


@dataclass
class Trial:
    """The mappings are by the step's number. Whatever came from the run has its secrets masked."""

    plan: Plan
    result: Result = field(default_factory=lambda: Result(False))
    taken: list[Taken] = field(default_factory=list)
    shortcuts: dict[int, str] = field(default_factory=dict)
    lengths: dict[int, tuple[int | None, int | None]] = field(default_factory=dict)
    """Of the text in the field that has the focus, before and after."""
    kinds: dict[int, list[Kind]] = field(default_factory=dict)
    """Why a step had to be agreed to, as far as that is known."""
    bindings: Bindings = ()
    ending: Ending = field(default_factory=Ending)


class _Watcher:
    def __init__(self, trial: Trial, setup: Setup) -> None:
        self._trial, self._setup = trial, setup
        self._resting = Look(None)
        """The last look with no menu open."""
        self._bindings: Bindings = ()
        self.desktop: Desktop

    def connect(self, cancelled: Callable[[], bool]) -> Desktop:
        self.desktop = open_desktop(self._setup.settings, self._setup.private, cancelled)
        return self.desktop

    def __call__(self, event: Event) -> None:
        self._setup.listener(event)
        if not isinstance(event, StepEnded):
            return
        trial, number, control = self._trial, event.step.number, event.control
        trial.taken.append(Taken.of(event))
        trial.lengths[number] = _length(event.start), _length(event.end)
        trial.ending.note(event.start if number > 1 or event.step.action not in ("open", "switch") else None)
        trial.ending.note(event.end)
        if event.start and not event.start.has_open_menu:
            self._resting = event.start
        if control and event.look and event.step.action in ("menu", "click"):
            if event.agreed and not event.step.irreversible:
                trial.kinds[number] = list(assess(Gesture(clicks=control), event.look, Secrets()).kinds)
            is_command = (control.type, control.layer) == ("MenuItem", Layer.POPUP) and "submenu" not in control.states
            if is_command and (keys := shortcut_for(control, event.look, self._resting, self._bindings)):
                trial.shortcuts[number] = keys
        if event.outcome != "stopped" and not event.last and trial.plan.steps[number].action in _MAY_USE_A_MENU:
            self.read_bindings(event.end)

    def read_bindings(self, look: Look | None) -> None:
        """Before the click, since a dialog hides the menus that it blocks."""
        self._bindings = ()
        if look and look.window:
            with suppress(SurehandError):  # The next step finds out what is wrong with the window.
                self._bindings = self.desktop.shortcuts(look.window.id)
        self._trial.bindings = self._bindings or self._trial.bindings


def _length(look: Look | None) -> int | None:
    focus = look.focused if look else None
    if not focus or focus.value is None or {"truncated", "password"} & set(focus.states) or focus.type == "DataItem":
        return None
    return len(focus.value)


def try_out(plan: Plan, setup: Setup) -> Trial:
    trial = Trial(plan)
    watcher = _Watcher(trial, setup)
    with Session(setup.settings, watcher.connect, setup.person, watcher) as session:
        if plan.steps[0].action in _MAY_USE_A_MENU:
            watcher.read_bindings(session.look(setup.window))
        result = session.run_plan(plan, setup.inputs, window=setup.window, yes=setup.yes, task=setup.task)
        if result.finished:
            deadline = time.monotonic() + _LONGEST_WAIT
            with suppress(SurehandError):  # The plan may have closed the last window.
                while watcher.desktop.wait(_QUIET_SECONDS) and time.monotonic() < deadline:
                    pass
                trial.ending.open = {window.id for window in watcher.desktop.windows()}
                trial.ending.note(session.look(), final=True)
    return replace(trial, result=result)


def look_at_start(setup: Setup) -> Look:
    with Session(setup.settings, lambda cancelled: open_desktop(setup.settings, False, cancelled)) as session:
        return session.look(setup.window)
