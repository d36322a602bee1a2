"""Surehand carries out a request in real desktop applications, and verifies every step."""

from surehand.custom import action
from surehand.errors import SurehandError, UsageError
from surehand.events import Result
from surehand.person import Person
from surehand.screen import Control, Look
from surehand.session import Session, connect

__all__ = ["Control", "Look", "Person", "Result", "Session", "SurehandError", "UsageError", "action", "connect"]
