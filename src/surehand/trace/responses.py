"""The lines of response.log, with the keys that UFO's log readers expect."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from surehand.events import StepEnded, Thought

_PICTURES = {
    "CleanScreenshot": "before",
    "AnnotatedScreenshot": "annotated",
    "ConcatScreenshot": "concat",
    "SelectedControlScreenshot": "selected",
}


class Responses:
    """One round. An app agent's thought stands in the line of each step that it planned."""

    def __init__(self, round_: int, request: str) -> None:
        self._round, self._request = round_, request
        self._counts: Counter[str] = Counter()
        self.subtask = 0
        self._host: Thought | None = None
        self._app: Thought | None = None
        self._charged: Thought | None = None
        """A call's cost stands in its first line alone."""

    def plan_by(self, thought: Thought) -> None:
        if thought.agent == "host":
            self._host, self._app = thought, None
        else:
            self._app = thought

    def of_thought(self, number: int, thought: Thought, pictures: Mapping[str, str]) -> dict[str, Any]:
        line = self._line(number, thought.agent, thought, pictures, thought.seconds)
        return line | {"ControlLabel": thought.label, "ControlText": thought.title, "Application": thought.application}

    def of_step(self, number: int, ended: StepEnded, pictures: Mapping[str, str]) -> dict[str, Any]:
        step, control, window = ended.step, ended.control, ended.look and ended.look.window
        line = self._line(number, "app", self._app, pictures, ended.seconds) | {
            "Application": window.application if window else "",
            "ControlLabel": control.label if control else "",
            "ControlText": control.name if control else "",
            "Function": step.action,
            "Args": {key: value for key, value in (("target", step.target), ("text", step.text)) if value is not None},
            "Action": step.instruction,
            "Results": f"{ended.outcome}: {ended.note}" if ended.note else ended.outcome,
        }
        # An agent says FINISH before its steps have run.
        return line | {
            "Status": "ERROR" if ended.outcome == "stopped" else "FINISH" if self._ends(ended) else "CONTINUE"
        }

    def _ends(self, ended: StepEnded) -> bool:
        return ended.last and (self._app.status == "FINISH" if self._app else not self._host)

    def _line(
        self, number: int, agent: str, thought: Thought | None, pictures: Mapping[str, str], seconds: float
    ) -> dict[str, Any]:
        line = {
            "Step": number,
            "RoundStep": self._counts.total(),
            "AgentStep": self._counts[agent],
            "Round": self._round,
            "Subtask": self._host.subtask if self._host else self._request,
            "SubtaskIndex": self.subtask,
            "Request": self._request,
            "Agent": f"{agent.title()}Agent",
            **dict.fromkeys(("Application", "ControlLabel", "ControlText", "Function", "Action", "Results"), ""),
            "Args": {},
            "Observation": thought.observation if thought else "",
            "Thought": thought.thought if thought else "",
            "Status": thought.status if thought else "",
            "Plan": list(thought.plan) if thought else [],
            "Comment": thought.comment if thought else "",
            "Cost": thought.usage.cost if thought and thought is not self._charged else 0,
            "time_cost": {"total": round(seconds, 3)},
        }
        self._counts[agent] += 1
        self._charged = thought
        return line | {key: pictures.get(kind, "") for key, kind in _PICTURES.items()}
