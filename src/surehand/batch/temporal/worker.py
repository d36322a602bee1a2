"""Offers this machine's desktops. Its own settings bound whatever a sender asks for."""

import asyncio
import json
import logging
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import timedelta

from pydantic import ValidationError
from temporalio import activity
from temporalio.exceptions import ApplicationError, TemporalError
from temporalio.worker import Worker

from surehand.batch.course import until
from surehand.batch.desk import Desk, open_desks
from surehand.batch.job import Job, Outcome, Place, Row
from surehand.batch.temporal import Server, connect, reaching
from surehand.batch.temporal.parcel import FORMAT, ROW, Begun, Ended, Parcel, Sent, Terms
from surehand.errors import SurehandError, UsageError
from surehand.files import plan_from
from surehand.person import Person
from surehand.settings import Settings
from surehand.trace.folder import check_task_name, task_folder
from surehand.vault import variable_for, with_secrets

RULES = {"allow", "deny", "only_applications"}
LARGEST_OUTCOME = 80_000
"""Bytes. A parcel's outcomes must fit in its history."""
_BEAT_SECONDS = 0.25
_LEAVE_SECONDS = 60
_LAST_SECONDS = 60


def _job(terms: Terms, settings: Settings, yes: bool) -> Job:
    if terms.format != FORMAT:
        raise UsageError(f"The rows have format {terms.format}, and the worker reads format {FORMAT}. Upgrade it.")
    plan = plan_from(terms.plan, "The plan")
    for name in plan.secrets:
        if name not in settings.secrets and variable_for(name) not in os.environ:
            raise UsageError(f'The worker does not offer the secret "{name}". Start it with --secret {name}.')
    check_task_name(terms.task)
    try:
        rules = Settings(**{name: terms.rules.get(name, ()) for name in RULES})
        assert settings.logs
        folder = task_folder(settings.logs.expanduser(), terms.task).absolute()
    except (ValidationError, OSError) as problem:
        raise UsageError(f"The worker cannot take the task: {problem}") from None
    inputs = with_secrets(terms.inputs, {name: settings.secrets.get(name) for name in plan.secrets}, plan)
    return Job(plan, inputs, folder, yes, terms.keep_pictures, (rules, terms.yes))


def _portable(outcome: Outcome) -> Outcome:
    logs = outcome.logs and f"{socket.gethostname()}:{outcome.logs}"
    outcome = replace(outcome, logs=logs, halt="", marks=None, reason=outcome.reason[:4000])
    if len(json.dumps(asdict(outcome))) <= LARGEST_OUTCOME:
        return outcome
    reason = f"{outcome.reason} What it read is too large for Temporal, and is in its log.".strip()
    last = [{"number": step["number"]} for step in outcome.unconfirmed[-1:]]
    return replace(outcome, values={}, stopped_at=None, skipped=[], unconfirmed=last, reason=reason)


class _Desks:
    def __init__(self, desks: list[Desk], settings: Settings, yes: bool, tell: Callable[[str, Outcome], None]) -> None:
        self._free, self._settings, self._yes, self._tell = desks, settings, yes, tell
        self.halt = ""

    @activity.defn(name=ROW)
    async def row(self, terms: Terms, sent: Sent) -> Ended:
        info, ending = activity.info(), asyncio.Event()
        desk = self._free.pop()
        work = asyncio.create_task(self._run(desk, terms, sent, ending))
        work.add_done_callback(lambda _: self._free.append(desk))
        while not work.done():
            activity.heartbeat()
            with suppress(asyncio.CancelledError):  # The row is told to stop, and its outcome is still wanted.
                await asyncio.wait([work], timeout=_BEAT_SECONDS)
            if activity.is_cancelled() or activity.is_worker_shutdown():
                ending.set()
                desk.stop()
        outcome = work.result()
        self.halt = self.halt or outcome.halt
        if outcome.status == "waiting" and not activity.is_cancelled() and (ending.is_set() or self.halt):
            raise ApplicationError("The worker is ending, and leaves the row to another.")
        if outcome.status != "waiting":
            self._tell(f"{terms.task}, row {sent.id}", outcome)
        return Ended(sent.id, info.attempt, asdict(_portable(outcome)))

    async def _run(self, desk: Desk, terms: Terms, sent: Sent, ending: asyncio.Event) -> Outcome:
        info = activity.info()
        parcel = activity.client().get_workflow_handle(info.workflow_id or "", run_id=info.workflow_run_id)
        if info.attempt > 1 and await parcel.query(Parcel.has_begun, sent.id):
            return Outcome()  # The sender has seen it begin, and calls it doubtful.
        try:
            job = await asyncio.to_thread(_job, terms, self._settings, self._yes)
        except UsageError as problem:
            return Outcome("failed", str(problem), refused=True)

        async def announce(step: int) -> bool:
            begun = Begun(sent.id, info.attempt, step, _portable(Outcome(logs=str(job.logs_of(sent.id)))).logs)
            with suppress(TemporalError, TimeoutError):
                async with asyncio.timeout(_LEAVE_SECONDS):
                    await parcel.execute_update(Parcel.begin, begun, id=f"{sent.id}/{info.attempt}")
                    return True
            return False

        if ending.is_set() or self.halt:
            return Outcome()
        return await desk.run(job, Row(sent.id, sent.inputs), announce)


async def serve(
    server: Server, place: Place, yes: bool, person: Person, ready: Callable[[], None],
    tell: Callable[[str, Outcome], None],
) -> None:  # fmt: skip
    """Until the person cancels it."""
    logging.getLogger("temporalio").setLevel(logging.ERROR)
    client = await connect(server)
    async with open_desks(place, place.desktops or 1) as free:
        desks = _Desks([*free], place.settings, yes, tell)
        worker = Worker(
            client,
            task_queue=server.queue,
            workflows=[Parcel],
            activities=[desks.row],
            max_concurrent_activities=len(free),
            max_cached_workflows=20,
            max_heartbeat_throttle_interval=timedelta(seconds=1),  # A cancellation comes with a heartbeat's answer.
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
            graceful_shutdown_timeout=timedelta(seconds=_LAST_SECONDS),
        )
        with reaching(server):
            async with worker:
                ready()
                await until(lambda: person.cancelled or desks.halt)
    if desks.halt:
        raise SurehandError(desks.halt)
