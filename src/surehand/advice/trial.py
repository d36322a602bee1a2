"""One run of a plan, watched."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from surehand.advice.ending import Ending
from surehand.advice.shortcuts import Bindings, asked_about, shortcut_for
from surehand.desktop import Desktop, open_desktop
from surehand.detours import Taken
from surehand.errors import SurehandError, UsageError
from surehand.events import Event, Listener, Result, StepEnded
from surehand.person import Person
from surehand.plan import Plan
from surehand.quoting import quote
from surehand.rules import Kind
from surehand.safeguard import Gesture, assess
from surehand.screen import Control, Layer, Look
from surehand.secrets import Secrets
from surehand.session import Session
from surehand.settings import Settings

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
    windows_before: set[int] = field(default_factory=set)
    ending: Ending = field(default_factory=Ending)


class _MenuReader:
    """A desktop that reads the shortcuts before a click in a menu. Some menus have items only while they are open."""

    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self.closed: Bindings = ()
        self.open: Bindings = ()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._desktop, name)

    def click(self, control: Control, *how: Any, **more: Any) -> None:
        if _is_command(control):
            self.open = self._desktop.shortcuts(control.window)
        elif (control.type, control.layer) == ("MenuItem", Layer.WINDOW):
            self.closed = self._desktop.shortcuts(control.window)
        self._desktop.click(control, *how, **more)


def _is_command(control: Control) -> bool:
    return (control.type, control.layer) == ("MenuItem", Layer.POPUP) and "submenu" not in control.states


class _Watcher:
    def __init__(self, trial: Trial, setup: Setup) -> None:
        self._trial, self._setup = trial, setup
        self._resting = Look(None)
        """The last look with the focus in no menu."""
        self.desktop: _MenuReader

    def connect(self, cancelled: Callable[[], bool]) -> Desktop:
        self.desktop = _MenuReader(open_desktop(self._setup.settings, self._setup.private, cancelled))
        return cast(Desktop, self.desktop)

    def __call__(self, event: Event) -> None:
        self._setup.listener(event)
        if not isinstance(event, StepEnded):
            return
        trial, number, control, menus = self._trial, event.step.number, event.control, self.desktop
        if number == 1 and event.start:
            trial.windows_before = {window.id for window in event.start.windows}
        trial.taken.append(Taken.of(event))
        trial.lengths[number] = _length(event.start), _length(event.end)
        trial.bindings = menus.closed
        trial.ending.note(event.start if number > 1 or event.step.action not in ("open", "switch") else None)
        trial.ending.note(event.end)
        if event.start and not (event.start.has_open_menu or trial.taken[-1].before.in_bar):
            self._resting = event.start
        if not (control and event.look and event.step.action in ("menu", "click")):
            return
        kinds = assess(Gesture(clicks=control), event.look, Secrets()).kinds
        if event.agreed and not event.step.irreversible:
            trial.kinds[number] = list(kinds)
        keys = _is_command(control) and shortcut_for(control, self._resting, menus.open)
        if keys and set(kinds) == asked_about(keys, self._resting, menus.closed):
            trial.shortcuts[number] = keys


def _length(look: Look | None) -> int | None:
    focus = look.focused if look else None
    if not focus or focus.value is None or {"truncated", "password"} & set(focus.states) or focus.type == "DataItem":
        return None
    return len(focus.value)


def try_out(plan: Plan, setup: Setup) -> Trial:
    trial = Trial(plan)
    watcher = _Watcher(trial, setup)
    with Session(setup.settings, watcher.connect, setup.person, watcher) as session:
        result = session.run_plan(plan, setup.inputs, window=setup.window, yes=setup.yes, task=setup.task)
        if result.finished:
            deadline = time.monotonic() + _LONGEST_WAIT
            with suppress(SurehandError):  # The plan may have closed the last window.
                while watcher.desktop.wait(_QUIET_SECONDS) and time.monotonic() < deadline:
                    pass
                trial.ending.open = {window.id for window in watcher.desktop.windows()}
                trial.ending.note(session.look(), final=True)
    return replace(trial, result=result)


def _unlogged(setup: Setup) -> Session:
    settings = setup.settings.model_copy(update={"logs": None})
    return Session(settings, lambda cancelled: open_desktop(settings, False, cancelled))


def look_at_start(setup: Setup) -> Look:
    with _unlogged(setup) as session:
        return session.look(setup.window)


def close_documents(trial: Trial, setup: Setup, files: Sequence[Path]) -> None:
    """Close the windows that the run opened on these files. One that asks about unsaved work stays open."""
    ending = trial.ending
    windows = [ending.last[main].window for main in (ending.last.keys() & ending.open) - trial.windows_before]
    for title in (window.title for window in windows if window and any(file.name in window.title for file in files)):
        with _unlogged(setup) as session, suppress(UsageError):
            closed = session.run_plan(["Close the window"], window=quote(title))
            if closed.unconfirmed:
                session.run_plan(["Close the dialog"], window=quote(title))
