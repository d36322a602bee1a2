"""Decides what becomes of a finished run: a recipe, a draft in its log folder, or nothing."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace

from surehand.errors import SurehandError, UsageError
from surehand.events import Result
from surehand.files import plan_text, write_whole
from surehand.loop import Loop
from surehand.plan import Plan
from surehand.recipes import store
from surehand.recipes.learning import Draft, learn
from surehand.recipes.lesson import Notebook, Unfit
from surehand.recipes.matching import find

_MOST_TOLD = 3


@dataclass
class Keeper:
    request: str
    written: Plan | None
    """The plan that is followed, if no model writes the steps."""
    name: str | None
    """To save it under, whatever the reservations."""
    unasked: bool = False
    """Save it if there are no reservations."""
    follows: bool = False
    """It is not its session's first planned request."""
    notebook: Notebook = field(default_factory=Notebook)
    draft: Draft | None = None

    def keep(self, loop: Loop, result: Result) -> Result:
        if not result.finished:
            return result
        run, last, told = loop.run, None, bool(self.name or self.unasked)
        with suppress(SurehandError):
            last = run.secrets.hide(run.desktop.look(run.window, beyond=300)) if run.window else None
        try:
            seen = self.notebook.seen(loop, last=last)
            self.draft = draft = learn(self.request, seen, run, self.notebook, self.written, self.follows)
            if self.name or (self.unasked and not draft.reservations):
                old = None if self.name else find(self.request)
                name = self.name or (old.name if old else store.unused_name(draft.plan.task or ""))
                store.keep(name, draft.plan)
                return replace(result, saved_as=name, recipe_note=" ".join(draft.reservations[:_MOST_TOLD]) or None)
            reason = " ".join(draft.reservations[:_MOST_TOLD])
        except (Unfit, UsageError) as problem:
            reason = str(problem)
        except Exception as problem:  # noqa: BLE001
            # The work is done, and a traceback would invite doing it twice.
            reason = run.secrets.text(f"Learning failed, which is a fault in Surehand: {problem!r:.200}")
        return replace(result, recipe_note=f"It was not kept as a recipe. {reason}") if told else result

    def leave_draft(self, result: Result) -> None:
        """For `surehand recipes save`. The run has finished whether or not there is room for it."""
        if result.finished and result.logs:
            with suppress(OSError, UsageError):
                (result.logs / store.DRAFT).unlink(missing_ok=True)
                if self.draft:  # On one line, so that every text file of a log is JSON Lines.
                    line = json.dumps(json.loads(plan_text(self.draft.plan, as_json=True)), ensure_ascii=False)
                    write_whole(result.logs / store.DRAFT, f"{line}\n")
