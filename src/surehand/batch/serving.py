"""The program in a desktop's own process: takes rows from its parent, and ends when the parent does."""

import os
import pickle
import queue
import sys
import threading
import time
from contextlib import closing, suppress
from typing import Any, BinaryIO

from surehand.batch.desk import LENGTH_BYTES, STOP, framed
from surehand.batch.job import Place
from surehand.batch.running import Runner, Stopping
from surehand.errors import SurehandError

_LAST_SECONDS = 20
"""For a row to stop and its desktop to close, once the parent has gone."""


def _receive(pipe: BinaryIO) -> Any:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        return pickle.loads(pipe.read(int.from_bytes(pipe.read(LENGTH_BYTES))))
    return None


def _listen(pipe: BinaryIO, inbox: queue.SimpleQueue[Any], stopping: Stopping) -> None:
    while (message := _receive(pipe)) is not None:
        if not isinstance(message, bool):
            stopping.asked = message == STOP
        if message != STOP:
            inbox.put(message)
    stopping.cancel()
    inbox.put(None)
    time.sleep(_LAST_SECONDS)
    os._exit(1)


def main() -> None:
    # A custom action may print, or read its standard input.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def send(message: object) -> None:
        with suppress(OSError):
            outgoing.write(framed(message))
            outgoing.flush()

    def announce(step: int) -> bool:
        send(step)
        if (recorded := inbox.get()) is None:
            inbox.put(None)
        return bool(recorded)

    if not isinstance(place := _receive(incoming), Place):
        return
    try:
        runner = Runner(place)
    except SurehandError as problem:
        send(type(problem)(str(problem).replace("--private", "--desktops 1")))
        return
    threading.Thread(target=_listen, args=(incoming, inbox, runner.stopping), daemon=True).start()
    with closing(runner):
        send(True)
        for job, row in iter(inbox.get, None):
            send(runner.run(job, row, announce))
            runner.after_row()


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # The listening thread holds a lock that Python's own exit would wait for.
