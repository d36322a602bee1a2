"""Looking and deciding for one step, and keeping what was seen for the log and for whoever repairs the plan."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from surehand.actions.move import Aim, Missing, Move, Run, fingerprints
from surehand.checks import Evidence, evaluate
from surehand.decider import NONE, Decision, Question
from surehand.desktop.pixels import unread
from surehand.errors import Cancelled, NotReady
from surehand.loop.opinions import Opinions
from surehand.loop.panel import Panel
from surehand.loop.seeking import seek
from surehand.plan import Step
from surehand.screen import UNSURE, Control, Layer, Look, Picture
from surehand.settings import Settings

_NEAR, _FAR = 300, 6000
"""How many scrolled-away elements a look reads: always, and when what is wanted is not among those."""
_POLL_SECONDS = 0.25
"""The longest wait between looks, for applications that change without an event."""
_STEADY_SECONDS = 0.4
_FRESH_SECONDS = 0.5
_MOMENT = 0.03
_CLICKS = ("click", "double_click", "right_click", "menu", "open_menu")


class Stop(Exception):
    """The loop is not sure, and does no more."""


def _takes_password(step: Step, look: Look) -> bool:
    return step.action == "type" and any("password" in control.states for control in look.controls)


class Sight:
    def __init__(self, run: Run, panel: Panel, settings: Settings, step: Step) -> None:
        if step.action in ("expect", "wait") and step.text:  # Its sentence is its expected result.
            step = step.model_copy(update={"expected": step.expectation})
        self._run, self._settings, self._step = run, settings, step
        self.opinions = Opinions(panel, settings)
        self._looked = 0.0
        """The time that models had taken by the last look."""
        self._taken = 0.0
        self._window = run.window
        """The one that was looked at last."""
        self._overtime: float | None = None
        """Until when this wait goes on in any case, so that a model's answer can be used. It is given once."""
        self._beyond = _NEAR
        self._guess: tuple[str, float] = ("", 0)
        self._aimed_at: set[str] = set()
        self._sought: set[str] = set()
        self._found_more = False
        """There is more to see than in the last look, which is worth another even after the deadline."""
        self.start: Look | None = None
        """The first look of the step."""
        self.look = self.evidence = Look(None)
        """The last look; and the same with the item of a closed menu that was just ticked."""
        self.decision = Decision()
        self.probability = 0.0
        """That of the control that was chosen last."""
        self.candidates: list[dict[str, Any]] = []
        self._offered: list[str] = []

    @property
    def is_done(self) -> bool:
        return (self.decision.done or 0) >= self._settings.done_threshold

    @property
    def _points(self) -> bool:
        return self._step.action in (*_CLICKS, "select", "drag")

    def until(self, seconds: float, settle: float = 0) -> Iterator[float]:
        """The time waited: at once or when input has settled, after each change, and once more at the deadline.

        `settle` is how long input may take to show. The time that a model takes to answer does not count.
        """
        began, self._overtime = self._clock(), None
        self.opinions.begin()
        if settle:
            self._run.desktop.wait(min(settle, _POLL_SECONDS))
        while True:
            if self._run.cancelled:
                raise Cancelled
            waited = self._clock() - began
            self.opinions.at(waited, last=waited >= seconds)
            yield waited
            end = max(seconds, (self._overtime or began) - began)
            if waited >= end and not self._found_more:
                return
            self._found_more = False
            if self._window == self._run.window:
                self._run.desktop.wait(max(0, min(_POLL_SECONDS, began + end - self._clock())))

    def _clock(self) -> float:
        return time.monotonic() - self.opinions.seconds

    def require_fresh(self) -> None:
        """The safeguard judges by the look, so one that a slow model has left behind is taken again."""
        if self.opinions.seconds - self._looked > _FRESH_SECONDS and not self._overtime:
            self._overtime = self._clock()
            raise NotReady("The window keeps changing.")

    def require_dialog(self) -> None:
        """A dialog that nobody foresaw would take the step's keys, and may have a button of the same name."""
        seen, wanted = Evidence(self.look), self._step.dialog
        if wanted and not seen.is_in(wanted):
            if seen.in_dialog:
                problem = Missing if self._step.optional and wanted != "none" else NotReady
                raise problem(f'The dialog "{seen.dialog_titles()[0]}" is in the way.')
            raise Missing("No dialog is open." if wanted == "any" else f'The dialog "{wanted}" is not open.')

    def before(self, move: Move) -> Look:
        run = self._run
        if move.needs_window and run.window is None:
            raise Stop("The run has no window. Open one, or switch to one, first.")
        if move.sends_input and run.window is not None:
            run.desktop.activate(run.window)
        if not self._again(self._unchanged()).window and move.needs_window:
            raise (NotReady if run.prelude else Stop)("The run's window has closed.")
        return self.look

    def after(self, move: Move) -> Look:
        """Follow the input to a window that it opened in the same application, and back when that closes."""
        run, look, before = self._run, self._again(), move.before
        if not move.sends_input or not before.window:
            return look
        known = {run.window, *(window.id for window in before.windows)}
        for window in look.windows:
            opened = window.id not in known and window.active and window.owner is None
            if opened and window.process == before.window.process:
                run.enter(window.id, followed=True)
                return self._again()
        if not look.window and run.window in run.followed:
            run.leave(look)
            return self._again()
        return look

    def hand_on(self) -> None:
        """Offer the look that verified this move to the next."""
        same = self._beyond == _NEAR and self._window == self._run.window
        self._run.verified = (self._taken, self.look) if same else None

    def _unchanged(self) -> Look | None:
        """The last move's look, if it was taken a moment ago and nothing has stirred since it began."""
        run = self._run
        (taken, look), run.verified = run.verified or (0, Look(None)), None
        # With secrets about, the picture has to come before its look.
        usable = look.window and look.window.active and not (look.loading or run.secrets)
        return look if usable and time.monotonic() < taken + _MOMENT and not run.desktop.wait(0) else None

    def _again(self, known: Look | None = None) -> Look:
        run = self._run
        look, self._looked = known or run.desktop.look(run.window, self._beyond), self.opinions.seconds
        if run.follow_prelude(look):
            return self._again()
        self._taken, self._window = self._taken if known else time.monotonic(), run.window
        hidden = run.ticked and look.window and run.ticked.window == look.window.id and not look.again(run.ticked)
        self.look, self.evidence, self.start = look, look, self.start or look
        if run.ticked and hidden and (item := run.desktop.refresh(run.ticked)):
            item = replace(item, label="", layer=Layer.WINDOW, states=(*item.states, "offscreen", "checkable"))
            self.evidence = replace(look, controls=(*look.controls, item))
        return look

    def decide(self, aim: Aim | None, verifying: bool = False) -> Decision:
        """Ask which control is meant and whether the result is there, in one request."""
        label = aim and re.fullmatch(r"\[(\d+)\]", aim.words)
        if aim and label:
            seen = self._run.labels.get(label[1])
            same = {label for label, fingerprint in fingerprints(self.look).items() if fingerprint == seen}
            aim = Aim(aim.words, [control for control in aim.among if control.label in same], settled=True)
        decision = self._ask(self.evidence, aim if aim and not aim.settled else None, verifying)
        if aim and aim.settled and aim.among:
            decision = replace(decision, probabilities={c.label: 1 / len(aim.among) for c in aim.among}, exact=True)
        if aim:
            controls = {control.label: control for control in aim.among}
            best = sorted(decision.probabilities.items(), key=lambda pair: -pair[1])
            self.candidates = [
                self._run.secrets.hide(controls[label]).to_json() | {"probability": round(probability, 3)}
                for label, probability in best[:6]
                if label in controls and probability >= 0.01
            ]
            self._offered = [c.name for c in aim.among if c.layer is Layer.POPUP and c.name][:60]
            # What is about to be clicked is no proof of what the click will do.
            if decision.choice in controls and controls[decision.choice].id not in self._aimed_at:
                self._aimed_at.add(controls[decision.choice].id)
                if self._step.action in _CLICKS and (decision.done or 0) > 0.5:
                    decision = replace(decision, done=self._ask(self.evidence, None).done)
        self.decision = decision
        return decision

    def done_in(self, look: Look) -> float | None:
        return self._ask(look, None).done if self._step.check else self.opinions.supposing(self._question(look, None))

    def note_input(self, picture: Picture) -> None:
        self.opinions.note_input(self._question(self.evidence, None) if self.decision.done is None else None, picture)

    def _ask(self, look: Look, aim: Aim | None, verifying: bool = False) -> Decision:
        step, question = self._step, self._question(look, aim)
        # A text becomes a secret only as it goes into a password field.
        if not verifying and step.text and step.text in (step.expected or "") and _takes_password(step, look):
            question = replace(question, expected=None)
        decision = self.opinions.decide(question, verifying)
        if step.check:
            acted = step.action not in ("expect", "wait")
            verdict = evaluate(step.check, Evidence(look, self.start, question.ignored, acted))
            return replace(decision, done=None if verdict is None else float(verdict))
        return decision

    def _question(self, look: Look, aim: Aim | None) -> Question:
        step, run = self._step, self._run
        return Question(
            look,
            action=step.action or "click",
            target=aim.words if aim else None,
            candidates=tuple(aim.among) if aim else (),
            expected=None if step.check else step.expected,
            previous=self.start,
            ignored=self._ignored(look),
            screenshot=lambda: run.camera.take(run.window if look.window else None),
        )

    def _ignored(self, look: Look) -> frozenset[str]:
        """For a click, the text that was there for other reasons: its own caption, its menu, and what was typed."""
        if self._step.action not in _CLICKS or not self.start:
            return frozenset()
        old = self.start.by_id
        unchanged = [c for c in look.controls if c.id in old and old[c.id].text == c.text]
        typed = [c.id for c in unchanged if c.id in self._aimed_at or (c.type == "Edit" and "editable" in c.states)]
        passing = [c.id for c in look.controls if c.layer is Layer.POPUP and self._step.action == "menu"]
        return frozenset(typed + passing)

    def look_further(self) -> bool:
        """Read what is scrolled far away from now on. False if there is nothing more to read."""
        widened = self.look.more and self._beyond < _FAR
        self._beyond = _FAR if widened else self._beyond
        return widened

    def _seek(self, aim: Aim) -> bool:
        if aim.words in self._sought or not self.look.more:
            return False
        self._sought.add(aim.words)
        return seek(self._run, aim, self.look)

    def choose(self, aim: Aim) -> Control:
        """The control that is surely meant. Otherwise raises, with the reason."""
        decision, threshold = self.decision, self._settings.act_threshold
        if self.look.cut and not re.fullmatch(r"\[\d+\]", aim.words):
            raise Stop(
                f"The window has more elements than a look reads, so {aim.words} may name one that was not read. "
                "Make it show fewer, or give a label from `surehand look`, such as [12]."
            )
        if not decision.exact and (self.look_further() or self._seek(aim)):
            self._found_more = True
            raise Missing(f"No control in view fits {aim.words}.")
        control = next((control for control in aim.among if control.label == decision.choice), None)
        if not control or decision.choice == NONE:
            raise Missing(f"{self._why_none(aim)} {decision.note}".strip())
        if decision.probability < threshold:
            rivals = [c for c in self.candidates if c["probability"] > decision.probability / 2]
            if len(rivals) > 1:
                raise NotReady(
                    f"{len(rivals)} or more controls fit {aim.words} equally. Say which: by kind, order, row or group."
                )
            raise Missing(
                f"The nearest to {aim.words} is the {control}, at {decision.probability:.2f}; it takes {threshold}."
            )
        if control.drawn and UNSURE in control.name and not aim.settled:
            raise Missing(f"The {control} cannot be read for certain.")
        if control.bare_words and " " in control.name and not decision.exact and self._points:
            raise Missing(f"The {control} is only drawn, and may be several controls. Name it in full, or point.")
        if not decision.exact:
            # The control that really has this name may be about to appear.
            self._guess = self._guess if self._guess[0] == control.id else (control.id, time.monotonic())
            if self.look.loading or time.monotonic() < self._guess[1] + _STEADY_SECONDS:
                if self.opinions.seconds > self._looked and not self._overtime:
                    self._overtime = self._clock() + _STEADY_SECONDS
                raise NotReady("The window keeps changing.")
        self.probability = decision.probability
        return control

    def _why_none(self, aim: Aim) -> str:
        if re.fullmatch(r"\[\d+\]", aim.words):
            return f"Label {aim.words} is not a control of the last look that is unchanged and can take this step."
        if not self.look.controls:
            cure = unread(self.look) or "Open it through Surehand, or see `surehand doctor`."
            return f"The window shows no controls to accessibility. {cure}"
        return f"No control fits {aim.words}. {unread(self.look)}"

    def unmet(self) -> str:
        how = "cannot be judged from this window" if self.decision.done is None else "did not come"
        return f"The expected result {how}: {self._step.expected or self._step.expectation} {unread(self.look)}".strip()

    def saw(self) -> dict[str, Any]:
        look = self.look
        return {
            "window": look.window and {"title": look.window.title, "application": look.window.application},
            "answers": {
                "target": {"choice": self.decision.choice, "probability": round(self.decision.probability, 3)},
                "done": self.decision.done,
            },
            "candidates": self.candidates,
        } | ({"offered": self._offered} if self._offered else {})
