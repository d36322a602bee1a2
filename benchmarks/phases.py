"""Where a step's time goes, by timing the calls that the loop makes."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from surehand.actions.camera import Camera
from surehand.desktop.linux.desktop import LinuxDesktop
from surehand.loop.consent import Consent
from surehand.loop.sight import Sight
from surehand.loop.step import Turn
from surehand.trace import Trace

PHASES: dict[str, tuple[type, str]] = {
    "Looking": (Sight, "_again"),
    "Deciding and checking": (Sight, "decide"),
    "The safeguard": (Consent, "obtain"),
    "Last checks and input": (Turn, "_send"),
    "Waiting for the application": (LinuxDesktop, "wait"),
    "Taking pictures": (Camera, "take"),
    "Waiting for the log": (Trace, "__call__"),
}


@contextmanager
def timing_phases() -> Iterator[Callable[[float], dict[str, float]]]:
    """Gives a function that sums each phase's seconds up to a time."""
    calls: list[tuple[str, float, float]] = []

    def timed(phase: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            began = time.time()
            try:
                return method(*arguments, **named)
            finally:
                calls.append((phase, began, time.time()))

        return call

    def spent(until: float) -> dict[str, float]:
        return {each: sum(b - a for phase, a, b in calls if phase == each and b <= until) for each in PHASES}

    with ExitStack() as stack:
        for phase, (owner, name) in PHASES.items():
            stack.enter_context(patch.object(owner, name, timed(phase, getattr(owner, name))))
        yield spent
