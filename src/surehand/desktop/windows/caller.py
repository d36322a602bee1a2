"""Makes calls into other processes on a thread that can be given up, since COM has no time-out of its own."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from surehand.desktop.windows import handles, sdk
from surehand.desktop.windows.com import ComError
from surehand.desktop.windows.win32 import api
from surehand.errors import Cancelled, NotReady, SurehandError

T = TypeVar("T")
_Jobs = queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]
LONGEST_SECONDS = 60.0
_ACTION_SECONDS = 1.0


def prepare_thread(desktop: int | None) -> None:
    """Put a thread on a private desktop, and have Windows tell it true pixels on every monitor."""
    if desktop:
        api.SetThreadDesktop(desktop)
    api.SetThreadDpiAwarenessContext(sdk.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2)


class Caller:
    def __init__(self, desktop: int | None, cancelled: Callable[[], bool], apartment: int) -> None:
        self._desktop, self._cancelled, self._apartment = desktop, cancelled, apartment
        self._start()

    def _start(self) -> None:
        self._jobs: _Jobs = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, args=(self._jobs,), name="surehand-calls", daemon=True)
        self._thread.start()

    def _work(self, jobs: _Jobs) -> None:
        prepare_thread(self._desktop)
        api.CoInitializeEx(None, self._apartment)
        while job := jobs.get():
            try:
                job[1].set_result(job[0]())
            except Exception as problem:  # noqa: BLE001 - it is raised again on the thread that waits
                job[1].set_exception(problem)
        api.CoUninitialize()

    def later(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((work, future))
        return future

    def _give_up(self) -> None:
        self._jobs.put(None)
        self._start()

    def ask(self, window: int | None, work: Callable[[], T]) -> T:
        """Waits for as long as the window still answers, since a large one takes its time."""
        future, deadline = self.later(work), time.monotonic() + LONGEST_SECONDS
        title = f'The window "{handles.title_of(window)}"' if window else "Windows"
        try:
            while not wait([future], 0.5).done:
                if self._cancelled():
                    raise Cancelled
                if window:
                    handles.send(window, sdk.WM_NULL, seconds=2 * handles.ANSWER_SECONDS)
                if time.monotonic() > deadline:
                    raise SurehandError(f"{title} did not answer within {LONGEST_SECONDS:.0f} s.")
        except SurehandError:
            self._give_up()
            raise
        try:
            return future.result()
        except ComError as problem:
            raise NotReady(f"{title} could not be read: {problem}.") from None

    def act(self, window: int, work: Callable[[], None]) -> None:
        """An action that opens a modal dialog may not return until that closes. It has been done all the same."""
        future = self.later(work)
        if not wait([future], _ACTION_SECONDS).done:
            self._give_up()
            return
        try:
            future.result()
        except (ComError, handles.Silent) as problem:  # It may have had its effect, so it is not tried again.
            if api.IsWindow(window):
                raise SurehandError(f'The action in "{handles.title_of(window)}" may have failed: {problem}') from None

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join(handles.ANSWER_SECONDS)
