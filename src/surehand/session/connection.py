"""What a session's runs share: the desktop, the deciders, the secrets, and the window to start in."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Self

from surehand.actions.camera import Camera
from surehand.actions.move import Run, fingerprints, settled_look
from surehand.actions.windows import find_window
from surehand.conduct import Order, conduct
from surehand.custom import load_actions
from surehand.decider import Decider
from surehand.deciders import Embedded, deciders_for
from surehand.desktop import Desktop
from surehand.errors import NotReady, UsageError
from surehand.events import Event, Fetching, Listener, Result
from surehand.loop import Loop
from surehand.loop.dry import hands_off
from surehand.person import Nobody, Person
from surehand.safeguard.policy import Policy
from surehand.screen import Look, Value, main_window
from surehand.secrets import Secrets
from surehand.settings import Settings

_LABELS = "last-look.json"


class Connection:
    def __init__(
        self,
        settings: Settings,
        desktop: Callable[[Callable[[], bool]], Desktop],
        person: Person | None,
        listener: Listener | None,
        decider: Decider | None,
    ) -> None:
        self._notebook: Listener | None = None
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

    @contextmanager
    def _noting(self, notebook: Listener) -> Iterator[None]:
        self._notebook = notebook
        try:
            yield
        finally:
            self._notebook = None

    def _tell(self, event: Event) -> None:
        if self._notebook:
            self._notebook(event)
        self._listener(event)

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
            return conduct(order, run, self._settings, self._deciders, self._tell, work)
        finally:
            if run.entered and run.window is not None:
                self._windows = [*run.earlier, run.window]
