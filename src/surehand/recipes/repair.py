"""One step of a recipe that has stopped: the app agent writes what takes its place, and code holds it to that."""

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from surehand.agents import Work, briefing
from surehand.agents.app import AppAgent
from surehand.alerts import alerts
from surehand.checks import Evidence, same_name
from surehand.errors import UsageError
from surehand.events import Result, SubtaskEnded
from surehand.naming import KINDS, matches
from surehand.plan import Plan, Step, as_text
from surehand.quoting import names_in, unquoted
from surehand.recipes.inputs import occurs
from surehand.recipes.learning import learn_part
from surehand.recipes.lesson import Notebook, Seen, Unfit, sent_input, texts_of
from surehand.recipes.proofs import expecting
from surehand.screen import Look

_MOST_CALLS = 3
_MAY_NOT_COME_SECONDS = 2
_WAITS = ("expect", "wait")
_WITH_A_VALUE = ("type", "select", "also_select", "slide", "read")
_HARMLESS_TWICE = (
    *_WAITS, "switch", "open_menu", "right_click", "hover", "scroll", "check", "uncheck", "select", "slide", "read",
)  # fmt: skip


class Repair:
    def __init__(self, plan: Plan, stop: Result, work: Work, notebook: Notebook) -> None:
        number = (stop.stopped_at or {})["number"]
        self.step, self.rest = plan.steps[number - 1], plan.steps[number:]
        self._task, self._work, self._notebook, self._loop = plan.task or "", work, notebook, work.loop
        self._since, self._acted = len(notebook.ended), sent_input(notebook.ended[-1])
        self._done = len(notebook.seen(work.loop))
        self._own: list[Step] = []
        """The recipe's step or its expected result, as they were followed after the planner's steps."""
        self._proof: Step | None = None
        """The one of those that came true."""
        self._doubted = self._acted
        """Whether the step's expected result has been waited for in vain."""
        work.open_stop = stop

    def carry_out(self) -> str | None:
        """Gives the reason if it fails."""
        work, loop, everything = self._work, self._loop, False
        loop.guard = replace(loop.guard, request=work.request)
        loop.guard.doubts.once_only = True
        agent = AppAgent(work)
        for _ in range(_MOST_CALLS):
            reply, steps = agent.ask(self._subtask(), everything, self._vet)
            if reply is None or reply.status == "APP_SELECTION":
                why = reply.comment or reply.thought if reply else "Its window has closed."
                return f"The recipe could not be repaired: {why}"
            if everything := reply.status == "SCREENSHOT":
                continue
            steps = self._as_followed(self._cut(steps), reply.status == "PENDING")
            if steps and not work.follow(steps).finished:
                continue
            if ahead := next((step for step in self.rest for made in self._made() if self._did(made, step)), None):
                return f"The repair has already done step {ahead.number}, so the recipe cannot go on."
            if self._is_made_good(reply.status == "FINISH"):
                work.emit(SubtaskEnded(loop.picture()))
                return None
        return f"The recipe could not be repaired in {_MOST_CALLS} tries."

    def learnt(self) -> list[Step]:
        """What stands in the step's place from now on. Raises Unfit."""
        made = self._made()
        if any(alert.is_trouble for each in made for alert in alerts(each.before) + alerts(each.after)):
            raise Unfit("It answers an error, which a replay must not pass over.")
        seen = learn_part(self._task, self.step, made, self._work.run, self._notebook)
        # The dialog may not come next time.
        passing = {"optional": True, "timeout": _MAY_NOT_COME_SECONDS}
        steps = [each.having(**passing).step if self._clears_the_way(each) else each.step for each in seen]
        if any(step.optional and step.dialog == "any" and not step.target for step in steps):
            raise Unfit("It answers a dialog that has no title to know it by.")
        if self._acted:
            steps.insert(0, self.step.model_copy(update={"expected": None, "check": (), "repeat": False}))
        proof, last = self._proof, steps[-1] if steps else None
        if proof and proof is not self.step and proof.check and last and last.check and not last.optional:
            return [*steps[:-1], last.model_copy(update={"check": tuple(dict.fromkeys((*proof.check, *last.check)))})]
        return steps + ([proof] if proof else [])

    def _subtask(self) -> str:
        text = files("surehand.agents").joinpath("prompts/repair.md").read_text(encoding="utf-8")
        return text + briefing.of_steps("The steps that follow by themselves:", self.rest)

    def _now(self) -> Look:
        return self._notebook.ended[-1].end or Look(None)

    def _made(self) -> list[Seen]:
        """The planner's steps so far."""
        seen = self._notebook.seen(self._loop, self._since)
        return [each for each in seen if not any(each.step is own for own in self._own)]

    def _gist(self, step: Step) -> tuple[object, ...]:
        """The same for `Click Save` and `Click the "Save" button`."""
        run = self._work.run
        step = step.filled(run.inputs | run.values)
        words = re.findall(r"\w+|[^\w\s.…]", unquoted(step.target or "").casefold())
        bare = [word for word in words if word != "the" and word not in KINDS] or words
        text = step.text if step.action == "type" else unquoted(step.text or "").casefold()
        return "click" if step.action == "menu" else step.action, text, tuple(bare)

    def _cut(self, steps: list[Step]) -> list[Step]:
        """Without those that the recipe goes on with anyway."""
        if not self.rest or self._gist(following := self.rest[0]) == self._gist(self.step):
            return steps
        in_place = not following.dialog or Evidence(self._now()).is_in(following.dialog)
        same = (n for n, step in enumerate(steps) if self._gist(step) == self._gist(following) and (n or in_place))
        return steps[: next(same, None)]

    def _vet(self, steps: list[Step]) -> None:
        """Refuse to do again what has been done."""
        seen = self._notebook.seen(self._loop)
        for step in self._cut(steps):
            gist = self._gist(step)
            for index, each in enumerate(seen):
                old = self._gist(each.step)
                same = gist == old or (step.action == "type" and gist[:2] == old[:2])
                # A wizard's second Next is not its first again.
                due = gist == self._gist(self.step) and index < self._done and not self._acted
                if same and each.ended and sent_input(each.ended) and not (due or self._may_repeat(each)):
                    raise UsageError(f"“{step.discreet().instruction}” has been done, and must not be done again.")

    def _may_repeat(self, done: Seen) -> bool:
        step, control = done.step, done.control
        if done.ended and done.ended.agreed:
            return False
        if step.action == "type":
            return bool(control and "multiline" not in control.states and (step.text or "").isprintable())
        was, now = (Evidence(look).dialog_titles() for look in (done.before, done.after))
        # A dialog may have to be opened again, and one that is in the way may have an OK of its own.
        elsewhere = (found := Evidence(self._now()).dialog_titles()) and found != was and found != now
        opened = bool(now) and not was and not found and step.action != "open"
        return step.action in _HARMLESS_TWICE or opened or bool(elsewhere and was)

    def _as_followed(self, steps: list[Step], pending: bool) -> list[Step]:
        """Under the number of the step that they stand for, and with its need of a person's agreement."""
        acting = [n for n, step in enumerate(steps) if step.action not in _WAITS]
        marked = {0} if pending else set()
        marked |= set(acting[-1:]) if self.step.irreversible and not self._acted else set()
        return [
            step.model_copy(update={"number": self.step.number, "irreversible": step.irreversible or n in marked})
            for n, step in enumerate(steps)
        ]

    def _did(self, made: Seen, later: Step) -> bool:
        """Whether the planner has done one of the later steps, in words of its own."""
        ours, theirs = self._gist(later), self._gist(made.step)
        if later.action in _HARMLESS_TWICE or ours == self._gist(self.step) or ours[:2] != theirs[:2]:
            return False
        if later.dialog and not Evidence(made.before).is_in(later.dialog):
            return False
        if later.action == "type":
            return not self._may_repeat(made)
        run, look = self._work.run, made.before
        target = later.filled(run.inputs | run.values).target or ""
        return ours == theirs or made.control in matches(target, look.controls, look)

    def _clears_the_way(self, made: Seen) -> bool:
        """Whether it was done in a dialog that is not the step's own, and that has gone."""
        then, now, step = Evidence(made.before), Evidence(self._now()), self.step
        if not then.in_dialog or then.dialog_titles() == now.dialog_titles():
            return False
        if step.dialog:
            return not then.is_in(step.dialog) and (self._acted or self._proof is step or now.is_in(step.dialog))
        # If the dialog was the step's own after all, its expected result keeps a click from being done twice.
        return not self._gives_its_value([made]) and (step.action in _HARMLESS_TWICE or step.has_expectation)

    def _gives_its_value(self, made: Sequence[Seen]) -> bool:
        action, text, _ = self._gist(self.step)
        picked = action == "select" and any(each.control and same_name(each.control.name, str(text)) for each in made)
        return action in _WITH_A_VALUE and (picked or any(self._gist(m.step)[:2] == (action, text) for m in made))

    def _keeps_its_names(self, made: Sequence[Seen]) -> bool:
        """If there is no row for Oslo, the row for Bergen will not do."""
        known = self._work.run.inputs | self._work.run.values
        said = texts_of([each.step.filled(known) for each in made])
        for each in made:
            row = each.control and each.control.row
            said += " ".join(f" {c.text}" for c in each.before.controls if c == each.control or (row and c.row == row))
        return all(occurs(as_text(known[name]), said) for name in known.keys() & names_in(self.step.target or ""))

    def _is_made_good(self, finished: bool) -> bool:
        step, made = self.step, self._made()
        acting = [each for each in made if each.step.action not in _WAITS and not self._clears_the_way(each)]
        if step.action in _WITH_A_VALUE:
            replaced = self._gives_its_value(made)
        elif step.action in ("check", "uncheck"):
            replaced = any(each.control and "checkable" in each.control.states for each in acting)
        else:
            replaced = bool(acting) and step.action not in _WAITS
        if not ((replaced and self._keeps_its_names(made)) or self._acted):
            return self._follow(step)
        if not finished:  # Cancel closes a dialog as well as Save does.
            return False
        last = made[-1] if made else None
        verified = bool(last and last.ended and last.ended.outcome == "done")
        if not step.has_expectation or (self._doubted and last and last.step.action in _WAITS):
            return verified
        self._doubted = True
        return self._follow(expecting(step))

    def _follow(self, step: Step) -> bool:
        self._own.append(step)
        if done := self._work.follow([step]).finished:
            self._proof = step
        self._acted |= not done and step is self.step and sent_input(self._notebook.ended[-1])
        return done
