"""Surehand carries out a request in real desktop applications, and verifies every step."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Control", "Look", "Person", "Result", "Session", "SurehandError", "UsageError", "action", "connect"]

if TYPE_CHECKING:
    from surehand.custom import action
    from surehand.errors import SurehandError, UsageError
    from surehand.events import Result
    from surehand.person import Person
    from surehand.screen import Control, Look
    from surehand.session import Session, connect
else:

    def __getattr__(name: str) -> object:
        """Late, so that the command can hold back the garbage collector before the large imports."""
        for module in ("errors", "screen", "person", "events", "custom", "session") if name in __all__ else ():
            if found := getattr(import_module(f"surehand.{module}"), name, None):
                return found
        raise AttributeError(f"module 'surehand' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
