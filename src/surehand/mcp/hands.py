"""A session as a calling agent uses it: it keeps to the window that it was shown, and remembers what it read."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from surehand.actions.move import Run
from surehand.conduct import Order
from surehand.desktop.pixels import unread
from surehand.errors import SurehandError, UsageError
from surehand.events import Listener, Result
from surehand.files import load_plan
from surehand.listing import listing, quoted
from surehand.loop import Loop
from surehand.plan import as_text
from surehand.safeguard.policy import Policy
from surehand.screen import Look, Window, main_window
from surehand.session import Session
from surehand.trace.marks import annotated

_MOST_CONTROLS = 250
_LONGEST_VALUE = 600


@dataclass(frozen=True)
class View:
    text: str
    png: bytes | None = None


class Hands(Session):
    def view(self, window: str | None = None, picture: bool = False) -> View:
        if not window and self._starting_window(None) is None:
            windows = "\n".join(self._window_lines(self._desktop.windows()))
            return View(f"No window is current. Open an application, or name one of the open windows:\n{windows}")
        look = self.look(window)
        if not look.window:
            return View("The window has just closed. Look again.")
        own = main_window(look.windows, look.window).id
        self._stay_in(own)
        if not picture:
            return View(self._text(look, own))
        data = io.BytesIO()
        annotated(self._camera.take(own), look.visible, self._settings).save(data, "PNG", compress_level=3)
        return View(self._text(look, own), data.getvalue())

    def _stay_in(self, window: int) -> None:
        """A person may turn to another window before the agent's next step, which is meant for this one."""
        self._windows = [*(known for known in self._windows if known != window), window]

    def view_after(self, picture: bool) -> View:
        """What a plan did must reach the agent even if its window can no longer be read."""
        try:
            return self.view(None, picture)
        except SurehandError as problem:
            return View(f"There is no look: {problem}")

    def _text(self, look: Look, own: int) -> str:
        assert look.window
        kind = "Dialog" if look.window.dialog else "Window"
        lines = [f"{kind} {quoted(look.window.title, 300)} ({quoted(look.window.application, 60)})"]
        lines += listing(look, look.visible, _MOST_CONTROLS, longest=_LONGEST_VALUE)
        lines += ["(it is still loading, or shows its contents only once you switch to it)"] * look.loading
        lines += ["(more is scrolled out of view)"] * (look.more or look.cut)
        lines += filter(None, [unread(look) or ("" if look.controls else "It shows no controls. Ask for the picture.")])
        if others := [window for window in look.windows if main_window(look.windows, window).id != own]:
            lines += ["Other windows:", *self._window_lines(others)]
        return "\n".join(lines)

    def _window_lines(self, windows: Sequence[Window]) -> list[str]:
        refusal = Policy(self._settings, self._desktop).refusal
        shown = [window for window in windows if not (window.ours or window.owner or refusal(window))]
        return [
            f"- {quoted(self._secrets.text(each.title), 200)} ({quoted(each.application, 60)})"
            + ", active" * each.active
            for each in shown
        ] or ["none"]

    def applications(self) -> str:
        refusal = Policy(self._settings, self._desktop).refusal
        names = sorted({program.name for program in self._desktop.applications() if not refusal(program)})
        windows = self._window_lines(self._desktop.windows())
        return "\n".join(["Open windows:", *windows, f"Installed applications: {', '.join(names) or 'none'}"])

    def follow(
        self, steps: Sequence[Any], inputs: Mapping[str, object], window: str | None, yes: bool, task: str
    ) -> Result:
        earlier = {name: as_text(value) for name, value in self._read.items()}
        plan, open_ones = load_plan(steps), {each.id for each in self._desktop.windows()}
        if not window and {*self._windows[-1:]} - open_ones and plan.steps[0].action not in ("open", "switch"):
            raise UsageError("The current window has closed since the last look, so nothing was done. Look again.")
        # With no look, which would give "[12]" a meaning that the agent has not seen.
        if window and (named := self._starting_window(window)) is not None:
            self._stay_in(named)
        return self.run_plan(plan, earlier | dict(inputs), window=window, yes=yes, task=task)

    def _carry_out(self, order: Order, run: Run, work: Callable[[Loop, Listener], Result]) -> Result:
        """A model wrote these steps, so they get the caution that a planner's get."""
        result = super()._carry_out(replace(order, plan=(), request=""), run, work)
        self._read |= run.values
        return result
