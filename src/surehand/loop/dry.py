"""A dry run: it looks and decides as any other, and ends at its first action."""

from typing import Any, cast

from surehand.desktop import Desktop
from surehand.errors import Halt

_PREPARING = {"activate": None, "dismiss": None, "scroll": None, "reveal": True, "seek": False}
"""What comes before an action, each with the answer that lets the step go on without it."""


class WouldAct(Halt):
    def __init__(self, action: str, question: str | None) -> None:
        super().__init__(f"This is a dry run. The next action would be: {action}.")
        self.action, self.question = action, question


class _HandsOff:
    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop

    def __getattr__(self, name: str) -> Any:
        return (lambda *_: _PREPARING[name]) if name in _PREPARING else getattr(self._desktop, name)


def hands_off(desktop: Desktop) -> Desktop:
    """The desktop, without so much as a change of focus or a scroll."""
    return cast(Desktop, _HandsOff(desktop))
