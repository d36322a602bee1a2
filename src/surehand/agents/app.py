"""The app agent: writes the steps of one subtask, and repairs them when the loop stops."""

from collections import Counter
from collections.abc import Callable

from surehand.actions.move import fingerprints, settled_look
from surehand.agents import briefing
from surehand.agents.replies import AppReply
from surehand.agents.work import Work
from surehand.errors import Halt, UsageError
from surehand.events import Thought
from surehand.listing import quoted
from surehand.plan import Step
from surehand.trace.marks import PASSIVE, is_listed

_MOST_STOPS = 4
"""Stops in a row after which a subtask goes back to the host agent."""
_MOST_REPEATS = 2
"""How often the same plan is followed from the same screen."""
_ANY_RESULT = (
    "Here an `expected` with no `check` may also say what only the picture shows, such as a colour or a drawing. "
    "A model then judges it, which is slow, so give a `check` wherever one can tell."
)


class AppAgent:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._plan: list[str] = []
        """The steps that the app agent planned last."""
        self.comment = ""
        """Its last word on the subtask that it finished last."""
        self._tried: Counter[str] = Counter()
        self._screen = 0
        """A hash of what the app agent saw last."""

    def do(self, subtask: str) -> bool:
        """Whether the subtask is done."""
        stops, everything, self._plan = 0, False, []
        while stops < _MOST_STOPS:
            reply, planned = self.ask(subtask, everything)
            if reply is None or reply.status == "APP_SELECTION":
                why = reply.comment or reply.thought if reply else "Its window has closed."
                self._work.history.append(f"The subtask was left unfinished: {quoted(why)}")
                return False
            if everything := reply.status == "SCREENSHOT":
                continue
            self._work.history.append(f"  Thought: {quoted(reply.thought, 300)}")
            steps = planned if self._work.settings.action_sequence else planned[:1]
            if steps and self._goes_in_circles(steps):
                self._work.history.append(
                    "The subtask was left unfinished: the same steps kept coming from the same screen."
                )
                return False
            if reply.status == "PENDING":
                steps[0] = steps[0].model_copy(update={"irreversible": True})
            if steps and not self._work.follow(steps).finished:
                stops += 1
                continue
            stops = 0
            if later := [step.instruction for step in planned[len(steps) :]]:
                self._work.history.append(f"  Planned next, and not yet done: {quoted(later, 1000)}")
                continue
            outcomes = [ended.outcome for ended in self._work.loop.history[len(self._work.loop.history) - len(steps) :]]
            # FINISH was said before the steps ran. If one was left out or went unseen, the agent looks once more.
            if reply.status == "FINISH" and "skipped" not in outcomes and outcomes[-1:] != ["unconfirmed"]:
                self.comment = reply.comment
                self._work.history.append(
                    f"The subtask is done. {quoted(self._work.filled(reply.comment)) if reply.comment else ''}".strip()
                )
                return True
        self._work.history.append(f"The subtask was left unfinished after {_MOST_STOPS} stops in a row.")
        return False

    def _goes_in_circles(self, steps: list[Step]) -> bool:
        # The cursor's keys change nothing that a look shows.
        if all(step.action == "press" for step in steps):
            return False
        self._tried[attempt := repr((self._screen, [step.model_dump(exclude={"number"}) for step in steps]))] += 1
        if self._tried[attempt] == _MOST_REPEATS:
            self._work.history.append("  The same steps were planned from this very screen before.")
        return self._tried[attempt] > _MOST_REPEATS

    def ask(
        self, subtask: str, everything: bool, vet: Callable[[list[Step]], None] = lambda steps: None
    ) -> tuple[AppReply | None, list[Step]]:
        """`vet` may send the steps back, with a UsageError."""
        run, stop = self._work.run, self._work.open_stop

        def check(reply: AppReply) -> None:
            vet(self._work.steps(reply.steps))
            if stop and reply.status == "FINISH" and not reply.steps:
                raise UsageError(
                    "The last plan stopped. If the subtask is done all the same, prove it with an Expect step."
                )

        if run.window is None or not any(window.id == run.window for window in run.desktop.windows()):
            return None, []
        run.desktop.activate(run.window)
        look = settled_look(run.desktop, run.window, beyond=300)
        if refusal := self._work.loop.guard.policy.refusal(look.window):
            raise Halt(refusal)
        run.labels = fingerprints(look)
        look = run.secrets.hide(look, named=True)
        seen = briefing.of_stop(stop) if stop else {}
        self._screen = hash(tuple((c.type, c.name, c.value, c.states, c.box) for c in look.controls))
        settings = self._work.settings.model_copy(update={"control_list": None}) if everything else self._work.settings
        work = [subtask, *self._plan]
        usable = [c for c in look.controls if c.type not in PASSIVE and is_listed(c, settings)]
        wanted = {c.id for c in (usable if everything else self._work.relevance.controls(usable, work))}
        shown = [c for c in look.controls if c.id in wanted or c.type in PASSIVE]
        prompt = briefing.of_notes(self._work.relevance.notes([subtask, self._work.request]))
        prompt += briefing.of_examples(self._work.examples)
        prompt += briefing.for_app(self._work.request, subtask, self._work.history, run, look, seen, shown, everything)
        if self._work.loop.panel.deciders.model_sees or self._work.loop.panel.deciders.viewer:
            prompt += f"\n\n{_ANY_RESULT}"
        picture, marked = run.camera.take(run.window), [c for c in shown if "offscreen" not in c.states]
        pictures = (
            briefing.pictures_for_app(picture, marked, self._work.loop.last_step, settings)
            if self._work.sees("app")
            else {}
        )
        reply, seconds = self._work.ask("app", AppReply, prompt, pictures, check)
        steps = self._work.steps(reply.steps)
        self._plan = [step.discreet().instruction for step in steps]
        thought = Thought(
            "app", reply.observation, reply.thought, reply.status, self._plan, reply.comment, seconds, picture, marked,
            application=look.window.application if look.window else "", usage=self._work.last_usage,
        )  # fmt: skip
        self._work.emit(thought)
        return reply, steps
