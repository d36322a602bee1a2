"""The workflow: a parcel of rows, each an activity. A worker must have its leave before it may send a row."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ApplicationError, TemporalError

FORMAT = 1
ROW = "surehand.row"
MOST_ATTEMPTS = 3
_LONGEST_ROW = timedelta(days=7)


@dataclass(frozen=True)
class Terms:
    """What the sender asks of every row. It holds no secret."""

    plan: dict[str, Any]
    inputs: dict[str, str]
    task: str
    yes: bool
    rules: dict[str, Any]
    keep_pictures: bool
    silence: float
    """The seconds after which a worker that sends no heartbeat is given up."""
    format: int = FORMAT


@dataclass(frozen=True)
class Sent:
    """A row on its way."""

    id: int
    inputs: dict[str, str]


@dataclass(frozen=True)
class Begun:
    """One attempt at a row is about to take a step that may send it."""

    id: int
    attempt: int
    step: int
    logs: str


@dataclass(frozen=True)
class Ended:
    id: int
    attempt: int
    outcome: dict[str, Any] = field(default_factory=dict)


def parcel_id(shipment: str, number: int | str) -> str:
    return f"{shipment}/{number}"


@workflow.defn(name="surehand.parcel", sandboxed=False)
class Parcel:
    """It waits for `go`, and passes that on when half its rows have ended. So few rows are ever open to workers."""

    def __init__(self) -> None:
        self._last: int | None = None
        self._begun: dict[int, Begun] = {}
        self._ended: set[int] = set()

    @workflow.signal
    def go(self, last: int) -> None:
        self._last = last

    @workflow.update
    def begin(self, begun: Begun) -> None:
        self._begun[begun.id] = begun

    @begin.validator
    def _only_once(self, begun: Begun) -> None:
        """A worker that was given up may yet be running."""
        if begun.id in self._begun or begun.id in self._ended:
            raise ApplicationError("Another attempt has taken this row.")

    @workflow.query
    def has_begun(self, id_: int) -> bool:
        return id_ in self._begun

    @workflow.run
    async def run(self, terms: Terms, rows: list[Sent]) -> None:
        await workflow.wait_condition(lambda: self._last is not None)
        running = [asyncio.create_task(self._run(terms, row)) for row in rows]
        try:
            await workflow.wait_condition(lambda: 2 * len(self._ended) >= len(rows))
            await self._pass_on()
            await workflow.wait_condition(lambda: len(self._ended) == len(rows))
        except asyncio.CancelledError:
            for task in running:
                task.cancel()
            await workflow.wait(running)
            raise

    async def _run(self, terms: Terms, row: Sent) -> None:
        with suppress(TemporalError):  # The sender reads what happened from the history.
            await workflow.execute_activity(
                ROW,
                args=(terms, row),
                activity_id=str(row.id),
                start_to_close_timeout=_LONGEST_ROW,
                heartbeat_timeout=timedelta(seconds=terms.silence),
                retry_policy=RetryPolicy(maximum_attempts=MOST_ATTEMPTS),
                cancellation_type=workflow.ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
            )
        self._ended.add(row.id)

    async def _pass_on(self) -> None:
        shipment, _, number = workflow.info().workflow_id.rpartition("/")
        if int(number) < (self._last or 0):
            with suppress(TemporalError):  # It has been ended.
                await workflow.get_external_workflow_handle(parcel_id(shipment, int(number) + 1)).signal(
                    "go", self._last
                )
