"""The desktop: windows, controls, pictures, mouse and keys. It knows nothing of plans."""

import platform
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from types import ModuleType
from typing import Any, cast

from surehand.desktop import pixels
from surehand.desktop.protocol import Desktop, Finding, Program
from surehand.errors import SurehandError, UsageError
from surehand.settings import Settings

__all__ = ["Desktop", "Finding", "Program", "examine", "open_desktop", "run_privately"]


def _system() -> ModuleType:
    if sys.platform == "linux":
        from surehand.desktop import linux

        return linux
    if sys.platform == "win32" and sys.maxsize > 2**32:
        from surehand.desktop import windows

        return windows
    raise UsageError(f"Surehand drives Linux, and Windows from a 64-bit Python. This is {platform.platform()}.")


class _OnThread:
    """Runs every call on the desktop's own thread: display connections belong to one thread, callers need not."""

    def __init__(self, make: Callable[[], Desktop], disconnected: tuple[type[Exception], ...]) -> None:
        self._thread, self._disconnected = ThreadPoolExecutor(1, "surehand-desktop"), disconnected
        self._desktop: Desktop = self._call(make)

    def _call(self, work: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        future = self._thread.submit(work, *args, **kwargs)
        while not wait([future], 0.1).done:  # On Windows, a wait without an end does not notice Ctrl+C.
            pass
        try:
            return future.result()
        except self._disconnected:
            raise SurehandError("The display has gone away, or no longer answers.") from None

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(self._call, getattr(self._desktop, name))

    def close(self) -> None:
        try:
            self._thread.submit(self._desktop.close).result()
        finally:
            self._thread.shutdown()


def open_desktop(settings: Settings, private: bool, cancelled: Callable[[], bool]) -> Desktop:
    """Connect to the user's desktop, or start a private one. Input ends as soon as `cancelled` is true."""
    system = _system()

    def connect() -> Desktop:
        return cast(Desktop, pixels.WithPixels(system.connect(settings, private, cancelled)))

    return cast(Desktop, _OnThread(connect, system.DISCONNECTED))


def run_privately(command: Sequence[str], settings: Settings) -> int:
    """Run a command on a new private desktop, and give its exit code."""
    return cast(int, _system().run_privately(command, settings))


def examine() -> list[Finding]:
    """What this machine has and lacks."""
    return [*_system().examine(), pixels.finding()]
