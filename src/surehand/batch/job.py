"""A batch's plain data: where and what is run, one row of it, and how a row ended."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from surehand.plan import Plan
from surehand.settings import Settings

Status = Literal["finished", "unconfirmed", "failed", "needs_person", "doubtful", "waiting"]
RUN_AGAIN: tuple[Status, ...] = ("waiting", "failed", "needs_person")
"""Nothing of such a row can have been sent."""
RAN_THROUGH: tuple[Status, ...] = ("finished", "unconfirmed")


@dataclass(frozen=True)
class Place:
    """Where rows run: on so many private desktops, or else on the current one."""

    settings: Settings
    desktops: int | None
    window: str | None
    marks: Sequence[str] = ()
    """What the rows of an earlier run have left there."""


@dataclass(frozen=True)
class Job:
    """What all rows share."""

    plan: Plan
    inputs: Mapping[str, object]
    folder: Path
    """It holds each row's log folder."""
    yes: bool = False
    keep_pictures: bool = False
    sender: tuple[Settings, bool] | None = None
    """On a worker: the sender's own rules, and its --yes."""

    def logs_of(self, id_: int) -> Path:
        return self.folder / f"row-{id_}"


@dataclass(frozen=True)
class Row:
    id: int
    """It stays the same when the rows file changes."""
    inputs: Mapping[str, object]


@dataclass(frozen=True)
class Outcome:
    status: Status = "waiting"
    reason: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    logs: str = ""
    stopped_at: dict[str, Any] | None = None
    skipped: list[dict[str, Any]] = field(default_factory=list)
    unconfirmed: list[dict[str, Any]] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    """Those that --allow would have to name."""
    secret: list[str] = field(default_factory=list)
    """The inputs that turned out to be passwords."""
    marks: list[str] | None = None
    """On a desktop that the rows share: all that unfinished ones have left there."""
    refused: bool = False
    """As bad input or set-up, before any step."""
    halt: str = ""
    """Why its desktop can take no further row."""


Announce = Callable[[int], Awaitable[bool]]
"""Makes it durable that a row may be sent from this step on. Unless it gives true, the step is not taken."""


def cut_off(step: int, logs: str) -> Outcome:
    """What holds from that announcement until the row's own outcome is known."""
    return Outcome("doubtful", f"It was cut off after step {step} began, which may have sent it.", logs=logs)
