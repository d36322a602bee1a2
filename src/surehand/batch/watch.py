"""Stands before each input of one row: has it recorded first if it may send the row, and doubts leftover results."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from surehand.actions.calling import Call
from surehand.actions.choosing import Pick
from surehand.actions.keyboard import Press, Type
from surehand.actions.move import Move
from surehand.actions.pointing import Click, Drag
from surehand.batch.job import Job, Row
from surehand.batch.traces import Traces
from surehand.desktop import Desktop
from surehand.errors import Halt, NotReady
from surehand.loop.consent import Agreed
from surehand.quoting import names_in
from surehand.safeguard.policy import Place, Policy
from surehand.safeguard.verdict import Verdict
from surehand.screen import Look
from surehand.settings import Settings

_LOOKING = ("expect", "wait", "read")
_ONLY_SET = ("CheckBox", "RadioButton", "TabItem", "ComboBox")
_STALE_SECONDS = 0.5


def may_send(move: Move) -> bool:
    """The safeguard goes by a control's words, and a Save or an OK may well submit a form."""
    if isinstance(move, Click):
        control = move.chosen
        sets = control.type in _ONLY_SET or {"editable", "submenu"} & set(control.states)
        return not sets and (move.step.action != "right_click" or control.type == "MenuItem")
    if isinstance(move, Type):
        field = move.control or move.before.focused
        return "\n" in (move.text[-1:] if field and "multiline" in field.states else move.text)
    if isinstance(move, Press):
        return {chord[-1] for chord in move.gesture().keys} != {"Tab"}
    return isinstance(move, Drag | Call) or (isinstance(move, Pick) and move.gesture().clicks is not None)


class _Both(Policy):
    """A worker's rules and a sender's: either may refuse, and both must agree."""

    def __init__(self, own: Policy, settings: Settings, desktop: Desktop, yes: bool) -> None:
        super().__init__(settings, desktop, yes)
        self._own = own

    def refusal(self, place: Place, verdict: Verdict | None = None) -> str | None:
        refusal = self._own.refusal(place, verdict)
        return f"On the worker: {refusal}" if refusal else super().refusal(place, verdict)

    def agreement(self, place: Place, verdict: Verdict) -> str | None:
        return super().agreement(place, verdict) and self._own.agreement(place, verdict)


class Watch:
    def __init__(self, job: Job, row: Row, announce: Callable[[int], bool], traces: Traces | None) -> None:
        """`traces` is for a desktop that the rows share."""
        self._job, self._row, self._announce, self._traces = job, row, announce, traces
        acting = [step for step in job.plan.steps if step.action not in _LOOKING]
        using = (s for s in acting if row.inputs.keys() & names_in(f"{s.target} {s.text} {s.arguments}"))
        self._first = next((step.number for step in using), 0)
        """No earlier step knows the row, so none can send it."""
        self._last = acting[-1].number if acting else 0
        self._announced = self._risky = False
        self.sent_at: int | None = None
        """The last step whose input may have sent the row."""
        self.only_looks = False
        """All of its input has gone."""
        self.before_input: list[Look] = []
        """The first look that the row acted on in its present window, and the last."""

    def bound(self, policy: Policy, desktop: Desktop) -> Policy:
        return _Both(policy, self._job.sender[0], desktop, self._job.sender[1]) if self._job.sender else policy

    def clear(self, move: Move, irreversible: bool) -> None:
        knows_the_row = move.step.number >= self._first
        if self._traces and move.sends_input and knows_the_row:
            self._traces.check(move.before)
        if isinstance(move, Type) and not move.unfinished:
            self._check_one_line(move)
        self._risky = irreversible or (knows_the_row and may_send(move))
        # Text that is added to a field stays on a shared desktop, where a kill leaves no time to take note of it.
        adds = isinstance(move, Type) and (not move.control or "multiline" in move.control.states)
        if (self._risky or (adds and knows_the_row and self._traces)) and not self._announced:
            began = time.monotonic()
            if not self._announce(move.step.number):
                raise Halt("The step was not taken: it could not be recorded that it begins.")
            self._announced = True
            if time.monotonic() > began + _STALE_SECONDS:
                raise Agreed

    def _check_one_line(self, move: Type) -> None:
        field = move.control or move.before.focused
        written = next((step.text for step in self._job.plan.steps if step.number == move.step.number), None)
        for name in self._row.inputs.keys() & names_in(written or ""):
            if re.search("[\t\n\r]", str(move.run.inputs[name])) and not (field and "multiline" in field.states):
                raise Halt(f'"{name}" holds a line break or a tab, which would act as a key in this one-line field.')

    @contextmanager
    def sending(self, move: Move) -> Iterator[None]:
        if move.sends_input:
            first = [look for look in self.before_input[:1] if _window(look) == _window(move.before)]
            self.before_input = [*first, move.before]
            if self._traces:
                self._traces.note(move)
        earlier, self.sent_at = self.sent_at, move.step.number if self._risky else self.sent_at
        try:
            yield
        except NotReady:
            self.sent_at = earlier
            raise
        self.only_looks = move.final and not move.unfinished and move.step.number == self._last


def _window(look: Look) -> int | None:
    return (look.window.owner or look.window.id) if look.window else None
