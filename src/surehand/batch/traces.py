"""On a desktop that the rows share: clearing up after a failed row, and keeping the next from what remains."""

import hashlib
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from surehand.actions.move import Move, Run
from surehand.errors import Halt, SurehandError
from surehand.safeguard import Gesture, assess
from surehand.safeguard.policy import Policy
from surehand.screen import Control, Layer, Look, Window, family, main_window

_SAYS_ONLY = ("Text", "StatusBar", "Image", "Pane", "Group", "Document", "ToolTip", "ScrollBar", "List")
_CLOSING_SECONDS = 3
_MOST_MARKS = 50


class Traces:
    def __init__(self, marks: Iterable[str]) -> None:
        self.marks = set(marks)
        """What failed rows added or filled in, and the next would not replace."""
        self.begin(())

    def begin(self, windows: tuple[Window, ...]) -> None:
        self._old = {window.id for window in windows}
        self._first: dict[int, Look] = {}
        self._replaced: set[str] = set()
        self._checked: set[int] = set()
        self.met = ""

    def note(self, move: Move) -> None:
        """Before each input."""
        if move.run.window is not None:
            self._first.setdefault(move.run.window, move.before)
        control = move.control
        if control and move.step.action in ("type", "select", "slide") and "multiline" not in control.states:
            self._replaced |= {control.id, *(part.id for part in move.before.inside(control))}

    def check(self, look: Look) -> None:
        """Before a row first puts anything of its own into a window."""
        if not look.window or look.window.id in self._checked:
            return
        self._checked.add(look.window.id)
        for control in look.controls if self.marks else ():
            if _mark(control) in self.marks:
                self.met = (
                    f'An unfinished row has left its mark on the {control} in "{look.window.title}", and the next '
                    "would take that over. Put the window back as the plan expects it."
                )
                raise Halt(self.met)

    def clear_up(self, run: Run, policy: Policy) -> str:
        """Close what the row opened, and take note of what remains. Gives a sentence about that, if anything does.

        A run that was cancelled only looks.
        """
        desktop, marks = run.desktop, list[Control]()
        with suppress(SurehandError):
            if not run.cancelled:
                desktop.dismiss()
        windows = desktop.windows()
        own = {member.id for root in (run.window, *run.earlier) for member in family(windows, root)}
        for window in reversed(windows):
            if window.id in own - self._old and not (window.ours or policy.refusal(window) or run.cancelled):
                with suppress(SurehandError):
                    _close(window, run, policy)
        for window_id, first in self._first.items():
            with suppress(SurehandError):
                look = desktop.look(window_id, 300)
                if look.window and not (look.window.dialog or run.cancelled) and _dialogs(look) - _dialogs(first):
                    desktop.press(window_id, [("Escape",)])
                    _until(run, lambda own=window_id, old=first: not _dialogs(desktop.look(own)) - _dialogs(old))
                    look = desktop.look(window_id, 300)
                marks += [control for control in look.controls if self._is_mark(control, first, look)]
        self.marks.update(map(_mark, marks[:_MOST_MARKS]))
        return f"It has left its mark on the {marks[0]}." if marks else ""

    def _is_mark(self, control: Control, first: Look, look: Look) -> bool:
        if not control.layer and any(other.layer is Layer.PAGE for other in first.controls):
            return False  # A browser's own bars.
        if not (was := first.again(control)):
            says = control.type in _SAYS_ONLY or any("alert" in each.states for each in look.around(control))
            return not (says or "offscreen" in control.states) and _alike(control, look) > _alike(control, first)
        return "editable" in control.states and was.value != control.value and was.id not in self._replaced


def _mark(control: Control) -> str:
    """It is stored, and the value may be a secret."""
    return hashlib.sha256(ascii((control.id, control.name, len(control.value or ""))).encode()).hexdigest()[:16]


def _alike(control: Control, look: Look) -> int:
    """A page that has loaded again has new ids."""
    return sum((other.type, other.name) == (control.type, control.name) for other in look.controls)


def _dialogs(look: Look) -> set[str]:
    """Those that are no windows of their own, as in a web page."""
    return {control.id for control in look.visible if "dialog" in control.states}


def _until(run: Run, condition: Callable[..., object]) -> None:
    deadline = time.monotonic() + _CLOSING_SECONDS
    while not (condition() or run.cancelled) and time.monotonic() < deadline:
        run.desktop.wait(0.1)


def _close(window: Window, run: Run, policy: Policy) -> None:
    """If it asks about unsaved work, that is discarded only where discarding was agreed to."""
    desktop = run.desktop

    def is_gone() -> bool:
        return all(other.id != window.id for other in desktop.windows())

    def answers() -> list[Control]:
        look = desktop.look(window.id)
        asks = look.window and look.window.id != window.id and main_window(look.windows, look.window).id == window.id
        buttons = [control for control in look.visible if asks and control.type == "Button"]
        verdicts = [(button, assess(Gesture(clicks=button), look, run.secrets)) for button in buttons]
        return [
            button
            for button, verdict in verdicts
            if verdict.kinds == ["discard"]
            and policy.agreement(window, verdict)
            and not policy.refusal(window, verdict)
        ]

    if is_gone():
        return
    desktop.close_window(window.id)
    _until(run, lambda: is_gone() or answers())
    if not is_gone() and len(found := answers()) == 1:
        desktop.click(found[0])
        _until(run, is_gone)
