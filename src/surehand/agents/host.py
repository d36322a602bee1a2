"""The host agent: writes the global plan, and picks the application for each subtask."""

from dataclasses import replace

from surehand.agents import briefing
from surehand.agents.app import AppAgent
from surehand.agents.evaluation import evaluated
from surehand.agents.replies import HostReply, PlannedStep
from surehand.agents.review import review
from surehand.agents.work import Over, Work
from surehand.errors import UsageError
from surehand.events import Result, SubtaskEnded, Thought
from surehand.listing import quoted
from surehand.screen import Control, Window


class HostAgent:
    def __init__(self, work: Work) -> None:
        self._work, self._app = work, AppAgent(work)
        self._agreed: list[str] | None = None
        """The subtasks that are left of a plan that the person has accepted or edited. Code holds the agent to it."""

    def carry_out(self) -> Result:
        work = self._work
        while True:
            windows = [window for window in work.run.desktop.windows() if not window.ours and window.owner is None]
            windows = [window for window in windows if not work.loop.guard.policy.refusal(window)]
            reply = self._ask(windows)
            if reply.status == "FAIL":
                return work.unfinished(f"The planner gave up: {reply.comment or reply.thought}")
            if reply.status == "FINISH":
                if work.open_stop:
                    return work.unfinished("The planner called it finished, but its last step was never verified.")
                if result := self._concluded(reply.comment):
                    return result
            elif work.settings.edit_plan and self._agreed is None and not self._is_accepted(reply):
                continue
            elif self._subtask(reply, windows):
                self._agreed = self._agreed and self._agreed[1:]
                # With nothing in doubt, there is no need to ask whether the last subtask was the last.
                doubtful = work.open_stop or any(ended.outcome == "skipped" for ended in work.loop.history)
                if not reply.ends_request or reply.plan[1:] or self._agreed or doubtful:
                    continue
                if result := self._concluded(self._app.comment):
                    return result
            self._agreed = None  # After a stop, the person sees the plan again.

    def _concluded(self, comment: str) -> Result | None:
        work = self._work
        if (result := work.loop.conclude()).finished:
            result = replace(result, comment=work.filled(comment) or None)
            return evaluated(work, result) if work.settings.evaluate else result
        work.open_stop = result
        work.history.append(f"Not finished: {quoted((result.saw or {})['reason'])}")
        return None

    def _is_accepted(self, reply: HostReply) -> bool:
        work, proposed = self._work, [reply.subtask or "", *reply.plan[1:]]
        said = review(proposed, work.run.person)
        if said.wish:
            work.request += f"\nThe person saw the plan {quoted(proposed)}, and wants this changed: {said.wish}"
            return False
        if not said.plan:
            raise Over(work.unfinished("The person emptied the plan."))
        self._agreed = said.plan
        if said.plan != proposed:
            work.request += f"\nThe person's own plan, which holds where the two differ: {quoted(said.plan)}"
        return said.plan[0] == proposed[0]

    def _subtask(self, reply: HostReply, windows: list[Window]) -> bool:
        work = self._work
        subtask, *later = self._agreed or [reply.subtask or "", *reply.plan[1:]]
        work.history.append(f"Subtask: {quoted(subtask)}" + f" Planned after it: {quoted(later)}" * bool(later))
        if reply.window is not None:
            work.run.enter(windows[reply.window - 1].id)
        elif not work.follow(work.steps([PlannedStep(instruction=f"Open {reply.open}")])).finished:
            return False
        done = self._app.do(subtask)
        work.emit(SubtaskEnded(work.loop.picture()))
        return done

    def _ask(self, windows: list[Window]) -> HostReply:
        work, agreed = self._work, self._agreed

        def check(reply: HostReply) -> None:
            if agreed and reply.status == "FINISH":
                raise UsageError(f"The person's plan goes on with {quoted(agreed[0])}.")
            if agreed == [] and reply.status == "CONTINUE":
                raise UsageError("The person's plan is at its end. Answer FINISH or FAIL.")
            if reply.status == "CONTINUE" and reply.open:
                work.steps([PlannedStep(instruction=f"Open {reply.open}")])
            elif reply.status == "CONTINUE" and not 1 <= (reply.window or 0) <= len(windows):
                raise UsageError(f"There is no window {reply.window}.")

        prompt = briefing.of_notes(work.relevance.notes([work.request]))
        prompt += briefing.of_examples(work.examples)
        prompt += briefing.for_host(work.request, work.history, work.run, windows)
        if agreed is not None:
            prompt += (
                f"\n\nWhat is left of the plan that the person agreed to, the next subtask first: {quoted(agreed)}"
            )
        picture = work.run.camera.take(None)
        marks = [Control(str(n), "Window", w.title, None, (), w.box) for n, w in enumerate(windows, 1)]
        pictures = briefing.pictures_for_host(picture, marks, work.settings) if work.sees("host") and windows else {}
        reply, seconds = work.ask("host", HostReply, prompt, pictures, check)
        thought = Thought(
            "host", reply.observation, reply.thought, reply.status, agreed or reply.plan, reply.comment, seconds,
            picture, marks, subtask=agreed[0] if agreed else reply.subtask or "", usage=work.last_usage,
        )  # fmt: skip
        if reply.status == "CONTINUE" and reply.window:
            chosen = windows[reply.window - 1]
            thought = replace(thought, label=str(reply.window), title=chosen.title, application=chosen.application)
        work.emit(thought)
        return reply
