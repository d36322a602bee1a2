"""Calling a custom action."""

from surehand.actions.move import Move, changed
from surehand.checks import Verdict
from surehand.custom import CustomAction, action_called
from surehand.errors import SurehandError
from surehand.safeguard import Gesture
from surehand.screen import Look


class Call(Move):
    telling = False
    needs_window = False

    @property
    def _action(self) -> CustomAction:
        return action_called(self.words or "", self.run.actions)

    def aim(self, look: Look) -> None:
        if not self._action.serves(look.window):
            raise SurehandError(f"{self._action.name} works in {self._action.application} only. Switch to that first.")

    def gesture(self) -> Gesture:
        return Gesture(calls=self._action.name if self._action.irreversible else None)

    def perform(self) -> None:
        action = self._action
        arguments = action.arguments(self.step.arguments) | dict.fromkeys(action.looks, self.before)
        try:
            given = action.function(**arguments)
        except Exception as problem:  # It is the user's own code, and may raise anything.
            cause = f"{type(problem).__name__}: {problem}"
            raise SurehandError(f"The action {action.name} failed, perhaps midway. {cause}") from problem
        if name := self.step.text:
            if given is None:
                raise SurehandError(f"The action {action.name} was done, and gave no value for {{{name}}}.")
            is_table = isinstance(given, list | tuple) and all(isinstance(row, list | tuple) for row in given)
            self.run.values[name] = [list(map(str, row)) for row in given] if is_table else str(given)

    def effect(self, look: Look) -> Verdict:
        return bool(self.step.text) or changed(self.before, look) or None
