"""Planning with a model: the host agent picks applications and subtasks, and the app agent writes steps."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, TypeVar

from surehand.actions.move import fingerprints, settled_look
from surehand.agents import briefing
from surehand.agents.briefing import quoted
from surehand.agents.model import ask, build_model
from surehand.agents.relevance import Relevance
from surehand.agents.replies import AppReply, HostReply, PlannedStep
from surehand.errors import SurehandError, UsageError
from surehand.events import Asked, Listener, Result, SubtaskEnded, Thought
from surehand.files import load_step
from surehand.loop import Loop
from surehand.loop.preflight import check_steps
from surehand.plan import Step
from surehand.screen import Control, Window
from surehand.settings import Settings
from surehand.trace.marks import PASSIVE, is_listed

__all__ = ["Planner", "Relevance", "build_model"]

Reply = TypeVar("Reply", HostReply, AppReply)
_MOST_STOPS = 4
"""Stops in a row after which a subtask goes back to the host agent."""
_MOST_REPEATS = 2
"""How often the same plan is followed from the same screen."""


class _Over(Exception):
    """The run cannot go on, whatever a planner might say."""

    def __init__(self, result: Result) -> None:
        self.result = result


class Planner:
    """One request, from the first look at the desktop to its result."""

    def __init__(
        self, settings: Settings, request: str, loop: Loop, emit: Listener, history: list[str], relevance: Relevance
    ) -> None:
        """`history` holds the session's earlier requests, and gets this one's."""
        self._settings, self._request, self._loop, self._run, self._emit = settings, request, loop, loop.run, emit
        self._history, self._relevance = history, relevance
        self._plan: list[str] = []
        """The steps that the app agent planned last."""
        self._tried: Counter[str] = Counter()
        self._screen = 0
        """A hash of what the app agent saw last."""
        self._calls = 0
        self._open_stop: Result | None = None
        """The last stop, until a later plan has been verified. No agent can call a run finished over it."""

    def carry_out(self) -> Result:
        try:
            result = self._host()
        except _Over as over:
            result = over.result
        except SurehandError as problem:
            result = replace(self._unfinished(str(problem)), error=str(problem))
        outcome = "finished" if result.finished else "not finished"
        read = [f"It read {{{name}}} = {quoted(value, 1000)}" for name, value in result.values.items()]
        self._history += [f"All of the above was for the earlier request {quoted(self._request)}, {outcome}.", *read]
        self._history += [f"The answer to it was {quoted(result.comment)}"] * bool(result.comment)
        return replace(result, planner_calls=self._calls)

    def _host(self) -> Result:
        while True:
            windows = [window for window in self._run.desktop.windows() if not window.ours and window.owner is None]
            reply = self._ask_host(windows)
            if reply.status == "FAIL":
                return self._unfinished(f"The planner gave up: {reply.comment or reply.thought}")
            if reply.status == "FINISH":
                if self._open_stop:
                    return self._unfinished("The planner called it finished, but its last step was never verified.")
                if (result := self._loop.conclude()).finished:
                    return replace(result, comment=reply.comment or None)
                self._open_stop = result
                self._history.append(f"Not finished: {quoted((result.saw or {})['reason'])}")
                continue
            later = f" Planned after it: {quoted(reply.plan[1:])}" if reply.plan[1:] else ""
            self._history.append(f"Subtask: {quoted(reply.subtask)}{later}")
            if reply.window is not None:
                self._run.enter(windows[reply.window - 1].id)
            elif not self._follow(self._steps([PlannedStep(instruction=f"Open {reply.open}")])).finished:
                continue
            self._app(reply.subtask or "")
            self._emit(SubtaskEnded(self._loop.picture()))

    def _ask_host(self, windows: list[Window]) -> HostReply:
        def check(reply: HostReply) -> None:
            if reply.status == "CONTINUE" and reply.open:
                self._steps([PlannedStep(instruction=f"Open {reply.open}")])
            elif reply.status == "CONTINUE" and not 1 <= (reply.window or 0) <= len(windows):
                raise UsageError(f"There is no window {reply.window}.")

        prompt = briefing.of_notes(self._relevance.notes([self._request]))
        prompt += briefing.for_host(self._request, self._history, self._run, windows)
        picture = self._run.desktop.picture(None)
        marks = [Control(str(n), "Window", w.title, None, (), w.box) for n, w in enumerate(windows, 1)]
        pictures = briefing.pictures_for_host(picture, marks, self._settings) if self._sees("host") and windows else {}
        reply, thought = self._ask("host", HostReply, prompt, pictures, check)
        thought = replace(thought, picture=picture, controls=marks, plan=reply.plan, subtask=reply.subtask or "")
        if reply.status == "CONTINUE" and reply.window:
            chosen = windows[reply.window - 1]
            thought = replace(thought, label=str(reply.window), title=chosen.title, application=chosen.application)
        self._emit(thought)
        return reply

    def _sees(self, role: Literal["host", "app"]) -> bool:
        return self._settings.vision

    def _app(self, subtask: str) -> None:
        stops, everything, self._plan = 0, False, []
        while stops < _MOST_STOPS:
            reply = self._ask_app(subtask, everything)
            if reply is None or reply.status == "APP_SELECTION":
                why = reply.comment or reply.thought if reply else "Its window has closed."
                self._history.append(f"The subtask was left unfinished: {quoted(why)}")
                return
            if everything := reply.status == "SCREENSHOT":
                continue
            self._history.append(f"  Thought: {quoted(reply.thought, 300)}")
            planned = self._steps(reply.steps)
            steps = planned if self._settings.action_sequence else planned[:1]
            if steps and self._goes_in_circles(steps):
                self._history.append(
                    "The subtask was left unfinished: the same steps kept coming from the same screen."
                )
                return
            if reply.status == "PENDING":
                steps[0] = steps[0].model_copy(update={"irreversible": True})
            if steps and not self._follow(steps).finished:
                stops += 1
                continue
            stops = 0
            if later := [step.discreet().instruction for step in planned[len(steps) :]]:
                self._history.append(f"  Planned next, and not yet done: {quoted(later, 1000)}")
                continue
            outcomes = [ended.outcome for ended in self._loop.history[len(self._loop.history) - len(steps) :]]
            # FINISH was said before the steps ran. If one was left out or went unseen, the agent looks once more.
            if reply.status == "FINISH" and "skipped" not in outcomes and outcomes[-1:] != ["unconfirmed"]:
                self._history.append(f"The subtask is done. {quoted(reply.comment) if reply.comment else ''}".strip())
                return
        self._history.append(f"The subtask was left unfinished after {_MOST_STOPS} stops in a row.")

    def _goes_in_circles(self, steps: list[Step]) -> bool:
        # The cursor's keys change nothing that a look shows.
        if all(step.action == "press" for step in steps):
            return False
        self._tried[attempt := repr((self._screen, [(step.instruction, step.text) for step in steps]))] += 1
        if self._tried[attempt] == _MOST_REPEATS:
            self._history.append("  These steps were taken from this very screen before. Find another way.")
        return self._tried[attempt] > _MOST_REPEATS

    def _ask_app(self, subtask: str, everything: bool) -> AppReply | None:
        run, stop = self._run, self._open_stop

        def check(reply: AppReply) -> None:
            self._steps(reply.steps)
            if stop and reply.status == "FINISH" and not reply.steps:
                raise UsageError(
                    "The last plan stopped. If the subtask is done all the same, prove it with an Expect step."
                )

        if run.window is None or not any(window.id == run.window for window in run.desktop.windows()):
            return None
        run.desktop.activate(run.window)
        look = settled_look(run.desktop, run.window, beyond=300)
        run.labels = fingerprints(look)
        seen = briefing.of_stop(stop) if stop else {}
        self._screen = hash(tuple((c.type, c.name, c.value, c.states, c.box) for c in look.controls))
        settings = self._settings.model_copy(update={"control_list": None}) if everything else self._settings
        work = [subtask, *self._plan]
        usable = [c for c in look.controls if c.type not in PASSIVE and is_listed(c, settings)]
        wanted = {c.id for c in (usable if everything else self._relevance.controls(usable, work))}
        shown = [c for c in look.controls if c.id in wanted or c.type in PASSIVE]
        prompt = briefing.of_notes(self._relevance.notes([subtask, self._request]))
        prompt += briefing.for_app(self._request, subtask, self._history, run, look, seen, shown, everything)
        picture, marked = run.desktop.picture(run.window), [c for c in shown if "offscreen" not in c.states]
        pictures = (
            briefing.pictures_for_app(picture, marked, self._loop.last_step, settings) if self._sees("app") else {}
        )
        reply, thought = self._ask("app", AppReply, prompt, pictures, check)
        self._plan = plan = [step.discreet(secret=True).instruction for step in self._steps(reply.steps)]
        application = look.window.application if look.window else ""
        self._emit(replace(thought, picture=picture, controls=marked, plan=plan, application=application))
        return reply

    def _ask(
        self,
        role: Literal["host", "app"],
        reply_type: type[Reply],
        prompt: str,
        pictures: briefing.Pictures,
        check: Callable[[Reply], None],
    ) -> tuple[Reply, Thought]:
        if self._calls >= self._settings.max_planner_calls:
            raise _Over(
                self._unfinished(f"The request is not done after {self._calls} planner calls (max_planner_calls).")
            )
        began = time.monotonic()
        prompt += f"\n\nThe pictures, in order: {'; '.join(pictures)}." * bool(pictures)
        self._emit(Asked(role, prompt, list(pictures)))
        images = list(map(briefing.png, pictures.values()))
        reply, calls = ask(self._settings, role, reply_type, prompt, images, check, lambda: self._run.person.cancelled)
        self._calls += calls
        seconds = time.monotonic() - began
        return reply, Thought(role, reply.observation, reply.thought, reply.status, (), reply.comment, seconds)

    def _steps(self, planned: list[PlannedStep]) -> list[Step]:
        """A model's steps are read and checked as a person's are."""
        first = len(self._loop.history) + 1
        steps = [load_step(step.as_in_a_plan(), number) for number, step in enumerate(planned, first)]
        check_steps(steps, self._run, has_window=True)
        return steps

    def _follow(self, steps: list[Step]) -> Result:
        before, most = len(self._loop.history), self._settings.max_steps
        if most and before + len(steps) > most:
            raise _Over(self._unfinished(f"The request needs more than {most} steps (max_steps)."))
        result = self._loop.follow(steps)
        self._history += map(briefing.of_step, self._loop.history[before:])
        if result.needs_confirmation or self._run.person.cancelled:
            raise _Over(result)
        self._open_stop = None if result.finished else result
        return result

    def _unfinished(self, reason: str) -> Result:
        stop = self._open_stop
        saw = dict(stop.saw or {}) if stop else {}
        saw["reason"] = f"{reason} Its last stop: {saw['reason']}" if saw else reason
        return replace(self._loop.result(saw=saw), stopped_at=stop.stopped_at if stop else None)
