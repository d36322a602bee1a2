"""One run of a task: records each row's outcome, and says when no further row is to start."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from surehand.batch.desk import Desk, open_desks
from surehand.batch.job import RAN_THROUGH, Job, Outcome, Place, cut_off
from surehand.batch.ledger import Ledger
from surehand.person import Person

_POLL_SECONDS = 0.02


async def until(condition: Callable[[], object]) -> None:
    while not condition():  # A signal handler sets plain flags, and cannot wake the event loop on every system.
        await asyncio.sleep(_POLL_SECONDS)


class Course:
    def __init__(
        self, ledger: Ledger, person: Person, most_failures: int, listener: Callable[[int, Outcome], None]
    ) -> None:
        self.ledger, self.person, self._most_failures, self._listener = ledger, person, most_failures, listener
        self.halt = ""
        """Why no further row starts."""
        self.refusal: str | None = None
        """What the first row was refused for; empty once any row has taken a step."""
        self._failures = 0

    @property
    def is_ending(self) -> bool:
        return bool(self.halt or self.person.cancelled)

    def record(self, id_: int, outcome: Outcome) -> None:
        if outcome.marks is not None and outcome.marks != (self.ledger.fact("marks") or []):
            self.ledger.note("marks", outcome.marks)
        number = self.ledger.write(id_, replace(outcome, marks=None))
        self.halt = self.halt or outcome.halt
        if outcome.status == "waiting":
            return
        self.refusal = "" if not outcome.refused else outcome.reason if self.refusal is None else self.refusal
        self._failures = 0 if outcome.status in RAN_THROUGH else self._failures + 1
        if self._failures == self._most_failures:
            self.halt = self.halt or f"{self._failures} rows in a row did not finish, which is --max-failures."
        self._listener(number, outcome)


async def run_here(course: Course, job: Job, place: Place, due: int) -> None:
    rows = course.ledger.due()

    async def announce(id_: int, step: int) -> bool:
        course.ledger.write(id_, cut_off(step, str(job.logs_of(id_))))
        return True

    async def work(desk: Desk) -> None:
        while not course.is_ending and (row := next(rows, None)):
            course.record(row.id, await desk.run(job, row, partial(announce, row.id)))

    async def pass_on_ctrl_c(desks: list[Desk]) -> None:
        await until(lambda: course.person.cancelled)
        for desk in desks:
            desk.stop()

    async with open_desks(replace(place, marks=course.ledger.fact("marks") or ()), due) as desks:
        tasks = [asyncio.create_task(each) for each in (pass_on_ctrl_c(desks), *map(work, desks))]
        try:
            await asyncio.gather(*tasks[1:])
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
