"""All that a template has: looks and plans."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from surehand.events import Result
from surehand.naming import normal
from surehand.screen import Control, Layer
from surehand.session import Session

_SENTENCE_HEIGHT = 45


class Stopped(Exception):
    """A plan did not finish, or the template cannot tell what to do."""


class Hands:
    def __init__(self, desktop: Session) -> None:
        self._desktop = desktop

    @staticmethod
    def require(result: Result) -> Result:
        if not result.finished:
            why = result.error or result.needs_confirmation or (result.saw or {}).get("reason") or result.comment
            raise Stopped(f"{(result.stopped_at or {}).get('instruction', 'At the end')}: {why}")
        return result

    def do(self, *steps: str | dict[str, Any]) -> None:
        self.require(self._desktop.run_plan(list(steps), yes=True))

    def read(self, control: str) -> Any:
        return self.require(self._desktop.run_plan([f"Read {control} as it"])).values["it"]

    def see(self, *types: str) -> list[Control]:
        """The page's controls of these types, or all of them."""
        controls = [c for c in self._desktop.look().controls if c.layer >= Layer.PAGE and c.type != "Document"]
        return [c for c in controls if not types or c.type in types]

    def await_rest(self) -> None:
        """A template is quicker than any planner, and would judge by a panel that is still sliding open."""
        earlier = None
        while (now := self.see()) != earlier:
            earlier = now
            time.sleep(0.25)

    def texts(self) -> list[Control]:
        """The page's texts below the task's own sentence."""
        return [c for c in self.see("Text") if c.box.y >= self._top + _SENTENCE_HEIGHT]

    def browse(self) -> Iterator[Control]:
        """Each control once, while it is in view. It scrolls down until nothing new comes."""
        self.await_rest()  # An icon that loads late would come out of its order.
        seen: set[str] = set()
        while new := [c for c in self.see() if c.id not in seen and c.box.y >= self._top + _SENTENCE_HEIGHT]:
            seen |= {control.id for control in new}
            yield from new
            texts = self.see("Text", "ListItem")
            self.do(f"Scroll down on [{texts[-3:][0].label}]")

    @cached_property
    def _top(self) -> int:
        return next(c.box.y for c in self._desktop.look().controls if c.type == "Document")

    def click(self, control: Control) -> None:
        self.do(f"Click [{control.label}]")

    def click_if_there(self, name: str, *types: str) -> bool:
        """By its name, or by its label where the page has that name twice."""
        controls = self.see(*types)
        exact = [c for c in controls if c.name == name and c.box.y >= self._top + _SENTENCE_HEIGHT]
        if exact and sum(normal(c.name) == normal(name) for c in controls) > 1:
            self.click(exact[0])
        elif exact:
            self.do(f"Click {quoted(name)}")
        return bool(exact)


Template = Callable[[Hands, str], None]
TEMPLATES: dict[str, Template] = {}


def template(*tasks: str) -> Callable[[Template], Template]:
    def register(function: Template) -> Template:
        TEMPLATES.update(dict.fromkeys(tasks, function))
        return function

    return register


def fixed(tasks: str, pattern: str, *steps: str) -> None:
    """A template that needs no look. {0}, {1} and so on are the pattern's groups."""
    template(*tasks.split())(lambda hands, said: hands.do(*(step.format(*parts(pattern, said)) for step in steps)))


def parts(pattern: str, sentence: str) -> tuple[str, ...]:
    if not (found := re.search(pattern, sentence)):
        raise Stopped(f"The template does not know this wording: {sentence}")
    return found.groups()


def first(controls: Iterable[Control], what: str) -> Control:
    for control in controls:
        return control
    raise Stopped(f"The look shows no {what}.")


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
