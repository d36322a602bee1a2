"""Sends a task's rows to Temporal in parcels, and follows their histories."""

import asyncio
import json
import socket
import uuid
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import takewhile
from typing import Any

from temporalio.api.enums.v1 import PendingActivityState, TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client, WorkflowHandle
from temporalio.service import RPCError, RPCStatusCode

from surehand.batch.course import Course, until
from surehand.batch.inputs import Columns, types_password
from surehand.batch.job import Outcome, cut_off
from surehand.batch.temporal import Server, connect, reaching
from surehand.batch.temporal.parcel import Begun, Ended, Parcel, Sent, Terms, parcel_id
from surehand.batch.temporal.worker import RULES
from surehand.errors import UsageError
from surehand.files import plan_text
from surehand.loop.preflight import names_used
from surehand.plan import Plan
from surehand.quoting import names_in
from surehand.settings import Settings

MOST_ROWS = 100
PARCEL_BYTES = 400_000
"""Of a parcel's rows, each with the plan. Temporal refuses a payload of 2 MB."""
_AT_ONCE = 4
_LAST_SECONDS = 30
"""For the rows under way to stop, once their parcel is cancelled."""
_LOST = Outcome("doubtful", "It was given to Temporal, which no longer knows of it.")


def _size(part: Terms | Sent) -> int:
    return len(json.dumps(asdict(part)))


def terms_for(
    plan: Plan, given: Mapping[str, str], settings: Settings, columns: Columns, task: str, yes: bool,
    keep_pictures: bool, silence: float,
) -> Terms:  # fmt: skip
    """Raises UsageError for anything that would put a secret in the history."""
    used = {*plan.inputs, *(name for step in plan.steps for name in names_used(step))}
    secrets = [*dict.fromkeys([*plan.secrets, *(name for name in settings.secrets if name in used)])]
    passwords = [step for step in plan.steps if types_password(step) and step.text]
    known = {*given, *columns.places, *(name for name, default in plan.inputs.items() if default is not None)}
    exposed = [f'"{name}"' for name, at in columns.places.items() if at in columns.secret]
    exposed += [f'"{name}"' for step in passwords for name in names_in(step.text or "") if name in known]
    exposed += [f'"{name}"' for name in secrets if name in known]
    exposed += [f"the text of step {step.number}" for step in passwords if not names_in(step.text or "")]
    if exposed:
        raise UsageError(
            f"Temporal's history would keep {exposed[0]}, which is secret. List its name under the plan's `secrets`, "
            "give it no value here, and start each worker with --secret NAME."
        )
    plain = Plan(steps=plan.steps, task=plan.task, inputs=plan.inputs, secrets=tuple(secrets))
    rules = settings.model_dump(mode="json", include=RULES, exclude_none=True) | {
        "only_applications": settings.only_applications
    }
    terms = Terms(json.loads(plan_text(plain, True)), dict(given), task, yes, rules, keep_pictures, silence)
    if _size(terms) > PARCEL_BYTES:
        raise UsageError(f"On Temporal a plan with its inputs may have {PARCEL_BYTES:,} bytes, and this has more.")
    return terms


async def _each(items: Iterable[Any], work: Callable[[Any], Awaitable[None]]) -> None:
    """A few at a time, in their order."""
    left = iter(items)

    async def lane() -> None:
        for item in left:
            await work(item)

    tasks = [asyncio.create_task(lane()) for _ in range(_AT_ONCE)]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _unless_gone(call: Awaitable[object]) -> None:
    try:
        await call
    except RPCError as problem:
        if problem.status != RPCStatusCode.NOT_FOUND:
            raise


def _local(outcome: Outcome) -> Outcome:
    """A worker puts its machine's name before a log folder."""
    return replace(outcome, logs=outcome.logs.removeprefix(f"{socket.gethostname()}:"))


def _cut_off(begun: Begun) -> Outcome:
    return _local(cut_off(begun.step, begun.logs))


class _Shipment:
    """The parcels of one run. None may run until all are with Temporal and the ledger says so: `last` is then set."""

    def __init__(self, client: Client, course: Course, name: str, last: int | None) -> None:
        self._client, self._course, self._ledger, self._name, self._last = client, course, course.ledger, name, last

    def _handle(self, number: int) -> WorkflowHandle[Any, Any]:
        return self._client.get_workflow_handle(parcel_id(self._name, number))

    def _parcels(self, terms: Terms) -> Iterator[list[Sent]]:
        rows: list[Sent] = []
        size, shared = 0, _size(terms)
        for row in self._ledger.due():
            sent = Sent(row.id, {name: str(value) for name, value in row.inputs.items()})
            if (own := shared + _size(sent)) > 2 * PARCEL_BYTES:
                self._course.record(row.id, Outcome("failed", "It is too large for Temporal.", refused=True))
                continue
            if rows and (len(rows) == MOST_ROWS or size + own > PARCEL_BYTES):
                yield rows
                rows, size = [], 0
            rows.append(sent)
            size += own
        if rows:
            yield rows

    async def send(self, terms: Terms, queue: str) -> None:
        async def start(numbered: tuple[int, list[Sent]]) -> None:
            number, rows = numbered
            self._ledger.pack(number, (row.id for row in rows))
            await self._client.start_workflow(
                Parcel.run, args=(terms, rows), id=parcel_id(self._name, number), task_queue=queue
            )

        self._ledger.note("shipment", [self._name, None])
        await _each(takewhile(lambda _: not self._course.is_ending, enumerate(self._parcels(terms), 1)), start)
        if not self._course.is_ending:
            self._last = max(self._ledger.parcels(), default=0)
            self._ledger.note("shipment", [self._name, self._last])

    async def collect(self) -> None:
        await _each(self._ledger.parcels(), self._follow if self._last else self._take_back)

    async def _take_back(self, number: int) -> None:
        await _unless_gone(self._handle(number).terminate())
        self._ledger.unpack(number)

    async def _follow(self, number: int) -> None:
        handle = self._handle(number)
        if not self._course.is_ending:
            await _unless_gone(handle.signal(Parcel.go, self._last or 0))
        ending = asyncio.create_task(self._end_when_asked(handle))
        try:
            await self._read(handle)
        except RPCError as problem:
            if problem.status != RPCStatusCode.NOT_FOUND:
                raise
            for id_ in self._ledger.unheard_of(number):
                self._ledger.write(id_, _LOST)
        finally:
            ending.cancel()
        self._ledger.unpack(number)

    async def _end_when_asked(self, handle: WorkflowHandle[Any, Any]) -> None:
        """Cancelling takes a worker, and there may be none. A terminated parcel gives no row leave to begin."""
        await until(lambda: self._course.is_ending)
        with suppress(RPCError):  # Reading its history meets the same, and reports it.
            pending = (await handle.describe()).raw_description.pending_activities
            if any(each.state != PendingActivityState.PENDING_ACTIVITY_STATE_SCHEDULED for each in pending):
                await handle.cancel()
                await asyncio.sleep(_LAST_SECONDS)
            await handle.terminate()

    async def _read(self, handle: WorkflowHandle[Any, Any]) -> None:
        """Until the parcel has ended. A row's own outcome counts unless another attempt at it has begun."""
        decode = self._client.data_converter.decode
        begun: dict[int, Begun] = {}
        ended: dict[int, Ended] = {}
        async for event in handle.fetch_history_events(wait_new_event=True):
            if event.HasField("workflow_execution_update_accepted_event_attributes"):
                request = event.workflow_execution_update_accepted_event_attributes.accepted_request
                (mark,) = await decode(request.input.args.payloads, [Begun])
                begun[mark.id] = mark
                self._ledger.write(mark.id, _cut_off(mark))
            elif event.HasField("activity_task_completed_event_attributes"):
                (end,) = await decode(event.activity_task_completed_event_attributes.result.payloads, [Ended])
                ended[end.id], mark = end, begun.get(end.id)
                anothers = _cut_off(mark) if mark and mark.attempt != end.attempt else None
                self._course.record(end.id, anothers or _local(Outcome(**end.outcome)))
        for id_ in begun.keys() - ended.keys():
            self._course.record(id_, _cut_off(begun[id_]))


async def run_on_temporal(course: Course, terms: Terms, server: Server, note: Callable[[str], None]) -> None:
    """First what an earlier run left with Temporal, then the rest."""
    client = await connect(server)
    with reaching(server):
        asked = DescribeTaskQueueRequest(
            namespace=client.namespace,
            task_queue=TaskQueue(name=server.queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
        )
        if not (await client.workflow_service.describe_task_queue(asked)).pollers:
            note(f'No worker serves the queue "{server.queue}" yet. The rows will wait for `surehand worker`.')
        if course.ledger.parcels():
            await _Shipment(client, course, *course.ledger.fact("shipment")).collect()
        shipment = _Shipment(client, course, f"surehand/{terms.task}/{uuid.uuid4().hex[:12]}", None)
        await shipment.send(terms, server.queue)
        await shipment.collect()
