"""The one way in which a run reaches a person."""

import threading
from typing import Protocol


class Person(Protocol):
    @property
    def cancelled(self) -> bool:
        """True once the person wants the run to end. It is read from any thread, before every key and click."""

    def confirm(self, question: str) -> bool:
        """Whether they agree to something that cannot be undone."""

    def answer(self, question: str) -> str | None:
        """Their answer; None if there is nobody to give one."""

    def take_over(self, task: str) -> bool:
        """Let them use the desktop themselves. True once they have done the task."""


class Nobody:
    """An unattended run: nothing is agreed to, and no question is answered."""

    def __init__(self) -> None:
        self._cancelled = threading.Event()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def confirm(self, question: str) -> bool:
        return False

    def answer(self, question: str) -> str | None:
        return None

    def take_over(self, task: str) -> bool:
        return False
