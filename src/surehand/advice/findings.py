"""What the adviser has to say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from surehand.events import Result

Kind = Literal["detour", "undone", "shortcut", "click", "batch", "idea"]
Verification = Literal["not replayed", "same", "differs"]


@dataclass(frozen=True)
class Advice:
    kind: Kind
    steps: Sequence[int]
    """Their numbers in the plan as it was given."""
    text: str
    applied: bool = True
    """The shorter plan follows it."""
    replayed: bool = False
    """A plan that follows it was run, and ended as the first run did."""
    details: Mapping[str, object] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "details"} | dict(self.details)


@dataclass(frozen=True)
class Replay:
    verification: Verification = "not replayed"
    reason: str = ""
    differences: Sequence[str] = ()
    compared: Sequence[str] = ()
    """The files."""
    needs_person: bool = False
    logs: Path | None = None


@dataclass(frozen=True)
class Findings:
    result: Result
    """Of the plan as it was given."""
    advice: Sequence[Advice]
    steps: tuple[int, int]
    actions: tuple[int, int]
    """Before and after."""
    replay: Replay
    output: Path | None
    """None if nothing was written."""
    failure: str | None = None
    """Why the work that was asked for is not done."""
    notes: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        replay, fields = self.replay, self.result.to_json()
        if self.failure:
            cause = "needs_confirmation" if replay.needs_person else "error"
            fields |= {"finished": False, "stopped_at": None, "saw": {"reason": self.failure}, cause: self.failure}
        return fields | {
            "output": self.output and str(self.output),
            "steps": dict(zip(("before", "after"), self.steps, strict=True)),
            "actions": dict(zip(("before", "after"), self.actions, strict=True)),
            "advice": [each.to_json() for each in self.advice],
            "verified": replay.verification == "same",
            "replay": {
                "outcome": replay.verification,
                "reason": replay.reason,
                "differences": list(replay.differences),
                "files": list(replay.compared),
                "logs": replay.logs and str(replay.logs),
            },
            "notes": list(self.notes),
        }
