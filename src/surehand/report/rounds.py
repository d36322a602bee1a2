"""A log's lines put together as rounds: each request, with its plan, its steps and its end."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from surehand.events import Usage
from surehand.report.lines import Control, End, Line, Log, Opinion, Plan, Response, Start, Step, Taken, Thought


@dataclass
class Entry:
    """A row of the timeline: a thought, or a step, which has no line if it was planned and not taken."""

    id: str
    line: Thought | Taken | None
    step: Step | None = None
    state: str = "thought"
    opinions: list[Opinion] = field(default_factory=list)

    @property
    def runners_up(self) -> list[Control]:
        if not isinstance(line := self.line, Taken):
            return []
        return [each for each in line.candidates if not line.control or each.label != line.control.label]

    @property
    def before(self) -> str | None:
        """The page draws the outline itself where it knows which part of the screen the picture shows."""
        pictures = self.line.pictures if self.line else {}
        drawn = None if isinstance(self.line, Taken) and self.line.area else pictures.get("selected")
        return drawn or pictures.get("before")


@dataclass
class Round:
    id: str
    start: Start
    entries: list[Entry] = field(default_factory=list)
    opinions: list[Opinion] = field(default_factory=list)
    end: End | None = None
    latest: float = 0
    """The time of its last line."""
    _waiting: dict[int, Entry] = field(default_factory=dict)
    _as_planned: str = ""
    _placed: int = 0
    """So many opinions have their step."""

    def add(self, line: Line) -> None:
        self.latest = line.time
        match line:
            case Plan():
                self._as_planned = "; ".join(step.instruction for step in line.steps)
                self._waiting = {step.number: self._entry(None, step, "untaken") for step in line.steps}
            case Thought():
                self._entry(line)
            case Opinion():
                self.opinions.append(line)
            case Taken():
                entry = self._waiting.pop(line.step.number, None) or self._entry(line)
                entry.line, entry.step, entry.state = line, line.step, line.outcome
                entry.opinions, self._placed = self.opinions[self._placed :], len(self.opinions)
            case End():
                self._close(line)

    def _entry(self, line: Thought | Taken | None, step: Step | None = None, state: str = "thought") -> Entry:
        self.entries.append(Entry(f"{self.id}-{len(self.entries) + 1}", line, step, state))
        return self.entries[-1]

    def _close(self, end: End) -> None:
        self.end, self._waiting = end, {}
        doubted = {step.number for step in end.unconfirmed}  # The last step may lose its "done" after its line.
        for entry in self.taken:
            if entry.step and entry.step.number in doubted and entry.state == "done":
                entry.state = "unconfirmed"
        if self.stop and self.stop.state == "stopped":
            self.stop.state = self.state

    def leave_open(self) -> None:
        """The log is written a few steps behind the run, so nothing is known of the rest of the plan."""
        for entry in self._waiting.values():
            entry.state = "unknown"

    @cached_property
    def taken(self) -> list[Entry]:
        return [entry for entry in self.entries if isinstance(entry.line, Taken)]

    @cached_property
    def thoughts(self) -> list[Thought]:
        return [entry.line for entry in self.entries if isinstance(entry.line, Thought)]

    @property
    def state(self) -> str:
        if not (end := self.end):
            return "open"
        return (
            "finished"
            if end.finished
            else "dry"
            if end.next_action
            else "person"
            if end.needs_confirmation
            else "stopped"
        )

    @cached_property
    def stop(self) -> Entry | None:
        """Where it stopped, or where its log ends."""
        if not self.end:
            return next((entry for entry in reversed(self.entries) if entry.line), None)
        number = self.end.stopped_at and self.end.stopped_at.number
        return next((entry for entry in reversed(self.taken) if entry.step and entry.step.number == number), None)

    @property
    def opening(self) -> str:
        """The id of what is shown first."""
        entry = self.stop or next((entry for entry in self.entries if entry.line), None)
        return entry.id if entry else f"{self.id}-plan"

    @cached_property
    def request(self) -> str:
        """A list of steps is logged without the texts that it types, until each step has seen its field."""
        steps = [entry.step.instruction for entry in self.entries if entry.step]
        return (
            "; ".join(steps)
            if self.start.request in ("", self._as_planned) and not self.thoughts
            else self.start.request
        )

    @property
    def usage(self) -> Usage | None:
        if self.end:
            return self.end.usage
        calls = [line.usage for line in self.thoughts] + [o.usage for o in self.opinions if o.agent == "viewer"]
        return sum((usage or Usage(cost=None) for usage in calls), Usage()) if calls else None

    @property
    def final(self) -> str | None:
        return f"action_round_{self.start.round}_final.png" if self.end and self.start.round is not None else None


def _response(log: Log, line: Line) -> Response | None:
    found = re.fullmatch(r"action_step(\d{1,9})\.png", line.pictures.get("before", ""))
    return log.responses.get(int(found[1])) if found else None


def _begins(log: Log, index: int) -> bool:
    """Whether a line is a round's first, in a log without `start` lines. The round before may have been killed."""
    line = log.events[index]
    if not isinstance(line, Plan | Thought):
        return False
    if isinstance(line, Plan) and not isinstance(log.events[index - 1], Thought):
        return True
    later = (log.events[at] for at in range(index + isinstance(line, Plan), len(log.events)))
    first = next((each for each in later if not isinstance(each, Opinion)), line)
    response = _response(log, first) if first is line or isinstance(first, Taken) else None
    return response is not None and response.place == 0


def rounds_of(log: Log) -> list[Round]:
    rounds: list[Round] = []
    marked, thought = False, None
    for index, line in enumerate(log.events):
        if isinstance(line, Start) or not rounds or rounds[-1].end or (not marked and _begins(log, index)):
            marked, thought = isinstance(line, Start), None
            start = line if isinstance(line, Start) else Start(time=max(0, line.time - line.seconds))
            rounds.append(Round(f"round-{len(rounds) + 1}", start))
        thought = line if isinstance(line, Thought) else thought
        if not marked and (response := _response(log, line)):
            rounds[-1].start.round, rounds[-1].start.request = response.round, response.request
            if thought and not thought.usage:
                thought.usage = Usage(cost=response.cost)
        rounds[-1].add(line)
    for each in rounds:
        each.leave_open()
    return rounds
