"""A desktop's own process, as its parent sees it. The step loop is Python, so threads would take turns."""

import asyncio
import os
import pickle
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from surehand.batch.job import Announce, Job, Outcome, Place, Row, cut_off
from surehand.errors import SurehandError, UsageError

STOP = "stop"
LENGTH_BYTES = 8


def framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(LENGTH_BYTES) + data


class Desk:
    def __init__(self, place: Place) -> None:
        self._place = place
        self._process: asyncio.subprocess.Process | None = None
        self._stopped = False

    async def start(self) -> None:
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "surehand.batch.serving"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if not name.startswith("TEMPORAL_")},
            # Ctrl+C is for the parent, which says what it means.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._send(self._place)
        if (answer := await self._receive()) is not True:
            await self.close()
            raise answer if isinstance(answer, SurehandError) else UsageError("A desktop's process could not start.")

    def _send(self, message: object) -> None:
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(framed(message))

    async def _receive(self) -> Any:
        """None once the process has ended."""
        assert self._process and self._process.stdout
        read = self._process.stdout.readexactly
        with suppress(asyncio.IncompleteReadError):
            return pickle.loads(await read(int.from_bytes(await read(LENGTH_BYTES))))
        return None

    async def run(self, job: Job, row: Row, announce: Announce) -> Outcome:
        self._stopped = False
        if not self._process or self._process.returncode is not None:
            try:
                await self.start()
            except SurehandError as problem:
                return Outcome(halt=str(problem))
        if self._stopped:
            return Outcome()
        self._send((job, row))
        logs = str(job.logs_of(row.id))
        otherwise = Outcome("failed", "Its desktop's process ended.", logs=logs)
        while isinstance(message := await self._receive(), int):
            self._send(recorded := await announce(message))
            otherwise = cut_off(message, logs) if recorded else otherwise
        if isinstance(message, Outcome):
            return message
        await self.close()
        return otherwise

    def stop(self) -> None:
        """End the present row before its next input."""
        self._stopped = True
        self._send(STOP)

    async def close(self) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            process.stdin.close()
            await process.communicate()


@asynccontextmanager
async def open_desks(place: Place, most: int) -> AsyncIterator[list[Desk]]:
    """Raises UsageError if a desktop cannot be had."""
    desks = [Desk(place) for _ in range(min(place.desktops or 1, most))]
    async with AsyncExitStack() as stack:
        stack.push_async_callback(lambda: asyncio.gather(*(desk.close() for desk in desks)))
        for problem in await asyncio.gather(*(desk.start() for desk in desks), return_exceptions=True):
            if problem:
                raise problem
        yield desks
