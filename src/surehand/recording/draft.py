"""The plan as it grows. Its last step may yet be continued, as when typing goes on after a pause."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from surehand.keys import MOST_PRESSES
from surehand.plan import ActionName, Check, Plan, Step
from surehand.quoting import quote
from surehand.reader import read_step
from surehand.secrets import Secrets

_FORMS: dict[ActionName, str] = {
    "open": "Open {target}", "switch": "Switch to {target}", "close": "Close {target}", "click": "Click {target}",
    "double_click": "Double-click {target}", "right_click": "Right-click {target}", "menu": "Choose {target}",
    "open_menu": "Open the {target} menu", "check": "Check {target}", "uncheck": "Uncheck {target}",
    "select": "Select {text} in {target}", "also_select": "Also select {text}", "slide": "Slide {target} to {text}",
    "drag": "Drag {target} to {text}", "scroll": "Scroll {text}", "press": "Press {text}", "ask": "Ask me to {text}",
    "type": "Type {text} into {target}",
}  # fmt: skip
_LONGEST_QUOTED, _LONGEST_TEXT = 500, 50_000
_SHORTEST_MASKED = 4
"""A shorter secret stands in too many other words, and masking it there would spell it out."""


@dataclass
class Entry:
    action: ActionName
    target: str | None = None
    text: str | None = None
    control: str = ""
    """The id of the field that it fills, or of the control that it only gives the focus."""
    replaces: bool = False
    secret: bool = False
    times: int = 1
    checks: list[Check] = field(default_factory=list)


class Draft:
    def __init__(self, notify: Callable[[str], None]) -> None:
        self.entries: list[Entry] = []
        self._notify = notify
        self._masks = Secrets()
        self._secrets: dict[str, str] = {}
        """What was typed for each secret input, to find it if it turns up elsewhere."""

    @property
    def last(self) -> Entry | None:
        return self.entries[-1] if self.entries else None

    def note(self, message: str) -> None:
        self._notify(self._masks.text(message))

    def add(self, action: ActionName, target: str | None = None, text: str | None = None, control: str = "") -> None:
        self.entries.append(Entry(action, target, text, control))

    def gap(self, task: str, reason: str) -> None:
        """A step that a person has to do, or to write. Leaving it out would give a plan that does something else."""
        self.add("ask", text=task)
        self.note(f"Step {len(self.entries)} could not be named: {reason}.")

    def press(self, chord: str) -> None:
        last = self.last
        if last and chord == "Backspace" and last.action == "type" and last.text and not (last.replaces or last.secret):
            last.text = last.text[:-1]
            self.entries[-1:] = [last] if last.text else []
        elif last and (last.action, last.text) == ("press", chord) and not last.checks and last.times < MOST_PRESSES:
            last.times += 1
        else:
            self.add("press", text=chord)

    def type(self, text: str, target: str | None = None, control: str = "") -> None:
        """At the cursor."""
        last = self.last
        goes_on = last and (last.action, last.control) == ("type", control) and not (last.replaces or last.secret)
        if last and goes_on and len(last.text or "") < _LONGEST_TEXT:
            last.text = (last.text or "") + text
        else:
            self.add("type", target, text, control)

    def drop_focusing(self, control: str) -> bool:
        """Take back the clicks that only put the cursor in this control. Gives whether there were any."""
        count = len(self.entries)
        while self.last and self.last.control == control and self.last.action != "type" and not self.last.checks:
            self.entries.pop()
        return len(self.entries) < count

    def fill(self, text: str, target: str, control: str) -> None:
        """Give a one-line field its whole text."""
        self.drop_focusing(control)
        if self.last and (self.last.action, self.last.control) == ("type", control):
            self.entries.pop()
        self.entries.append(Entry("type", target, text, control, replaces=True))

    def secret(self, typed: str, called: str, target: str | None, control: str) -> str:
        """Gives the input's name."""
        if target:
            self.drop_focusing(control)
        if self.last and self.last.secret and self.last.control == control:
            name = (self.last.text or "").strip("{}")
            self._secrets[name] += typed
        else:
            same = (name for name, value in self._secrets.items() if typed and value == typed)
            name = next(same, None) or self._new_name(called)
            self._secrets[name] = typed
            self.entries.append(Entry("type", target, f"{{{name}}}", control, secret=True))
        if len(self._secrets[name]) >= _SHORTEST_MASKED:
            self._masks.add(self._secrets[name], name)
        return name

    def _new_name(self, called: str) -> str:
        stem = "_".join(re.findall(r"[a-z]+", called.lower())[:3]) or "password"
        names = (f"{stem}{number}" if number > 1 else stem for number in range(1, len(self._secrets) + 2))
        return next(name for name in names if name not in self._secrets)

    def _step(self, entry: Entry, number: int) -> Step:
        def masked(text: str | None) -> str | None:
            return text and self._masks.text(text, named=True)

        action, target, text = entry.action, masked(entry.target), entry.text
        text = masked(text) if action != "press" else f"{text} {entry.times} times" if entry.times > 1 else text
        shown, form = text, _FORMS[action]
        if action == "type":
            shown = quote(text or "") if len(text or "") <= _LONGEST_QUOTED else "the text"
            form = form if target else "Type {text}"
        instruction = form.format(target=target or "the window", text=shown)
        checks = tuple(self._masks.hide(entry.checks, named=True))
        step = Step(instruction=instruction, action=action, target=target, text=text, check=checks, number=number)
        return read_step(step)

    def plan(self) -> Plan:
        steps = tuple(self._step(entry, number) for number, entry in enumerate(self.entries, 1))
        return Plan(steps=steps, inputs=dict.fromkeys(self._secrets), secrets=tuple(self._secrets))
