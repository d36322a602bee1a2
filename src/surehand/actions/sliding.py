"""Sliders and spinners, which are moved with the arrow keys until they show the value."""

import math
import re

from surehand.actions.move import Move
from surehand.checks import Verdict
from surehand.errors import CutShort, NotReady, SurehandError
from surehand.keys import MOST_PRESSES
from surehand.quoting import unquoted
from surehand.safeguard import Gesture
from surehand.screen import Control, Look

_MOST_ROUNDS = 30


def _number(text: str) -> float | None:
    found = re.fullmatch(r"[^\d-]*(-?\d+(?:\.\d+)?)\D*", text.replace("−", "-"))
    return float(found[1]) if found else None


class Slide(Move):
    """A slider that tells no value is read from the one number near it that changes with each key."""

    _shown: float | None = None

    def fits(self, control: Control) -> bool:
        return control.type in ("Slider", "Spinner")

    @property
    def _wanted(self) -> float:
        if (wanted := _number(unquoted(self.step.text or ""))) is None:
            raise SurehandError(f"A slider is set to a number, and {self.step.text} is none.")
        return wanted

    def already(self) -> bool:
        return _number(self.chosen.value or "") == self._wanted

    def gesture(self) -> Gesture:
        return Gesture(clicks=self.chosen)

    def _numbers(self, look: Look) -> list[float]:
        now = look.again(self.chosen)
        if not now:
            raise SurehandError(f"The {self.chosen} is no longer there.")
        near = [c.name for c in look.visible if c.type == "Text" and now.box.grown(400).holds(*c.box.centre)]
        return [n for text in (near if now.value is None else [now.value]) if (n := _number(text)) is not None]

    def _after(self, key: str, times: int, before: list[float]) -> list[float]:
        desktop = self.run.desktop
        desktop.press(self.front(), [(key,)] * times)
        now = before
        for _ in range(8):
            desktop.wait(0.1)
            earlier, now = now, self._numbers(desktop.look(self.run.window))
            if now == earlier != before:
                break
        return now

    def perform(self) -> None:
        if "focused" not in self.chosen.states:
            self.run.desktop.click(self.chosen)
        try:
            self._await_focus()
            self._slide()
        except NotReady as problem:
            raise CutShort(f"The {self.chosen} may have moved a part of the way. {problem}") from None

    def _await_focus(self) -> None:
        for _ in range(20):
            if (now := self.run.desktop.refresh(self.chosen)) and "focused" in now.states:
                return
            self.run.desktop.wait(0.05)
        raise NotReady("It does not take the keyboard.")

    def _slide(self) -> None:
        self.run.desktop.wait(0.1)
        before = self._numbers(self.run.desktop.look(self.run.window))
        key, other = ("Right", "Left") if self.chosen.type == "Slider" else ("Up", "Down")
        if (now := self._after(key, 1, before)) == before:  # It is at that end.
            key, other = other, key
            now = self._after(key, 1, before)
        moved = [index for index, pair in enumerate(zip(before, now, strict=False)) if pair[0] != pair[1]]
        if len(moved) != 1 or len(before) != len(now):
            raise SurehandError(f"The {self.chosen} got an arrow key, and nothing shows where it stands.")
        index = moved[0]
        stride = now[index] - before[index]
        for _ in range(_MOST_ROUNDS):
            self._shown = now[index]
            if not (presses := round((self._wanted - now[index]) / stride)):
                return
            before, now = now, self._after(key if presses > 0 else other, min(abs(presses), MOST_PRESSES), now)
            if now == before or len(now) != len(before):
                return

    def effect(self, look: Look) -> Verdict:
        now = look.again(self.chosen)
        shown = _number(now.value) if now and now.value is not None else self._shown
        self.complaint = (
            f"The {self.chosen} stands at {shown or 0:g}, and its keys do not bring it to {self._wanted:g}."
        )
        return shown is not None and math.isclose(shown, self._wanted, abs_tol=1e-9)
