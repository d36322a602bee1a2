"""The verified step: look, decide, safeguard, act, verify."""

from collections.abc import Callable

from surehand.actions import ACTIONS
from surehand.actions.move import GRACE_SECONDS, Missing, Move, Run, changed
from surehand.errors import Cancelled, CutShort, NotReady
from surehand.events import Outcome
from surehand.loop.consent import Agreed, Consent, Guard
from surehand.loop.panel import Panel
from surehand.loop.sight import Sight, Stop
from surehand.plan import Step
from surehand.screen import Picture
from surehand.settings import Settings

MOST_ATTEMPTS = 3


class Turn:
    """One step, from its first look to its outcome."""

    def __init__(self, run: Run, panel: Panel, settings: Settings, step: Step, guard: Guard) -> None:
        self.run, self.step = run, step
        self.sight = Sight(run, panel, settings, step)
        self.consent = Consent(run, settings, step, guard)
        self.seconds = step.timeout or (settings.open_timeout if step.action == "open" else settings.step_timeout)
        self._leftover = self._begun = False
        self.move: Move | None = None
        self.picture: Picture | None = None
        self.acted = False
        self.note = ""

    def take(self, reopen: Callable[[], None] = lambda: None) -> Outcome:
        """`reopen` brings back the menu that earlier steps opened, if answering a question has closed it."""
        assert self.step.action
        while True:
            try:
                for move in ACTIONS[self.step.action](self.run, self.step):
                    if (outcome := self._make(move)) == "skipped":
                        break
            except Agreed:
                reopen()
                continue
            if outcome == "done":
                self.consent.outcome_seen()
            return outcome

    def _make(self, move: Move) -> Outcome:
        self.move, outcome = move, None
        self.consent.take_up(move)
        while not outcome:
            try:
                outcome = self._act(move) or self._verify(move)
            except Agreed:
                if not self.acted:  # Otherwise starting the step again would send its first keys twice.
                    raise
        if outcome == "done" and not move.final:
            self.sight.hand_on()
        return outcome

    def _act(self, move: Move) -> Outcome | None:
        """Send the move's input once everything is right for it. Gives an outcome only if there is no need to."""
        run, sight, consent, problem, missing = self.run, self.sight, self.consent, "", False
        for _ in sight.until(self.seconds):
            try:
                early = run.desktop.picture(run.window) if run.secrets and run.window else None
                move.before = sight.before(move)
                consent.admit(move)
                if not self._begun:
                    sight.require_dialog()
                aim = move.aim(move.before)
                sight.decide(aim)
                if sight.is_done and move.skippable and not self.step.always and not consent.may_be_needed(sight):
                    return "done" if self.acted else self._skip("its result was there already")
                if aim:
                    move.control = sight.choose(aim)
                    if move.already():
                        self.note = "it was so already" if move.final and not self.acted else ""
                        return self._verify(move.left_alone())
                    move.bring_within_reach()
                if move.sends_input:
                    sight.require_fresh()
                consent.obtain(move, sight.probability)
                self._leftover = sight.is_done and move.sends_input and (self._leftover or not move.unfinished)
                self.picture = run.camera.take(run.window, early, move.before)
                if move.sends_input and not move.unfinished:
                    sight.note_input(self.picture)
                self._send(move)
                return None
            except NotReady as reason:  # Kept itself, it would hold this step's pictures in a cycle.
                problem, missing = str(reason), isinstance(reason, Missing)
        if self.step.optional and missing and not self.acted:
            return self._skip("it is optional, and its control is not there")
        raise Stop(problem)

    def _send(self, move: Move) -> None:
        with self.consent.sending():
            try:
                move.perform()
            except (CutShort, Cancelled):
                self.acted |= self.step.action in ("type", "press")
                raise
        self._begun |= move.sends_input
        self.acted |= move.final

    def _verify(self, move: Move) -> Outcome | None:
        """Watch for the move's own effect and for the expected result. None asks for more of it, or another attempt."""
        sight, effect = self.sight, None
        expects = move.final and self.step.has_expectation
        repeats = move.final and move.sends_input and self.step.repeat
        may_retry = (move.repeatable or repeats) and not self.consent.irreversible
        grace = min(GRACE_SECONDS if expects else move.grace, self.seconds)
        for waited in sight.until(self.seconds, settle=grace * move.sends_input):
            try:
                look = sight.after(move)
                if move.unfinished:
                    if waited < min(GRACE_SECONDS, self.seconds) and move.awaits_more(look):
                        continue
                    return None
                effect = move.effect(sight.evidence)
            except NotReady as reason:
                move.complaint, effect = str(reason), False
                continue
            if expects:
                sight.decide(None, verifying=True)
                if sight.opinions.pending:
                    sight.look_further()
                    continue
                self._leftover &= sight.is_done
            if effect is False:
                if may_retry and move.patience and waited > move.patience:
                    break
            elif expects and not sight.is_done:
                if sight.decision.done is None or waited > GRACE_SECONDS:
                    sight.look_further()
                moved_on = repeats and waited > GRACE_SECONDS and not look.loading and changed(move.before, look)
                if may_retry and moved_on:
                    break
            # A result that was there before the input proves nothing about it.
            elif (effect and (move.telling or not expects)) or (expects and not self._was_there()):
                return "done"
            elif waited >= grace:
                self.note = "its expected result was there before it" if expects else move.doubt
                return "unconfirmed"
        move.attempt += 1
        if may_retry and (effect is False or repeats) and move.attempt < MOST_ATTEMPTS:
            return None
        tries = f" It was tried {move.attempt} times." if move.attempt > 1 else ""
        raise Stop((move.complaint if effect is False else sight.unmet()) + tries)

    def _was_there(self) -> bool:
        self._leftover = self._leftover or self.sight.opinions.was_there_before()
        return self._leftover

    def _skip(self, why: str) -> Outcome:
        self.note = why
        if self.step.action in ("menu", "select") and self.sight.start is not self.sight.look:
            self.run.desktop.dismiss()
        return "skipped"
