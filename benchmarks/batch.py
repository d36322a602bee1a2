"""Batches into a real web form, judged by what its server received. From the root: python -m benchmarks.batch"""

import argparse
import asyncio
import csv
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

from benchmarks.stage import ONLY_LOOPBACK
from benchmarks.tables import table

ROOT = Path(__file__).parents[1]
PARTS = ("speed", "killed", "temporal", "many")
_HISTORY = ("Rows", "Most events", "Largest history, KB", "Largest event, KB")


@contextmanager
def _form() -> Iterator[tuple[str, list[str]]]:
    """Gives its address, and the name in each order that it receives."""
    received: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write((ROOT / "examples/order.html").read_bytes())

        def do_POST(self) -> None:
            received.append(parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["name"][0])
            self.do_GET()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # A killed browser hangs up.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", received
        finally:
            server.shutdown()


@contextmanager
def development_server() -> Iterator[str]:
    """Temporal's, on loopback and in memory. scripts/test installs it."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [ROOT / ".temporal/bin/temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1"]
    command += ["--port", str(port), "--disable-config-file", "--disable-config-env", "--log-level", "never"]
    command += ["--dynamic-config-value", "frontend.enableServerVersionCheck=false"]
    quiet = {"TEMPORAL_VERSION_CHECK_DISABLED": "1"}
    with subprocess.Popen(command, env=os.environ | quiet, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not any("Server:" in line for line in server.stdout):
                raise RuntimeError("Temporal's development server did not start.")
            yield f"127.0.0.1:{port}"
        finally:
            server.kill()


@contextmanager
def _surehand(*arguments: object) -> Iterator[subprocess.Popen[str]]:
    command = [sys.executable, "-m", "surehand", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def _batch(page: str, count: int, task: str, *flags: object) -> tuple[object, ...]:
    with Path("rows.csv").open("w", encoding="utf-8") as file:
        file.write("Name;City;Country\n")
        file.writelines(f"Customer {n:06};{n % 9000:04} Oslo;Norway\n" for n in range(1, count + 1))
    plan = ROOT / "examples/batch/plan.yaml"
    return "batch", plan, "--rows", "rows.csv", "--set", f"page={page}", "--allow", "pay", "--task", task, *flags


def _kilobytes(pid: int, file: str, key: str) -> int:
    with suppress(OSError, StopIteration):
        lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
        return int(next(line for line in lines if line.startswith(key)).split()[1])
    return 0


def _tree(pid: int) -> list[int]:
    children = []
    with suppress(OSError):
        children = [
            int(n) for task in Path(f"/proc/{pid}/task").iterdir() for n in (task / "children").read_text().split()
        ]
    return [pid, *(each for child in children for each in _tree(child))]


def _wait(process: subprocess.Popen[str], condition: Callable[[], object]) -> None:
    while not condition():
        if process.poll() is not None:
            sys.exit(f"It ended too soon: {process.stdout.read()}")
        time.sleep(0.002)


_AUDIT = ("Rows", "Received once", "Twice", "Doubtful", "Of those, received", "Lost", "Falsely finished")


def _audit(task: str, received: list[str]) -> tuple[int, ...]:
    """A row is lost if it was not received, and is not listed as doubtful."""
    with Path("logs", task, "results.csv").open(encoding="utf-8-sig") as file:
        status = {row["Name"]: row["status"] for row in csv.DictReader(file)}
    times = Counter(received)
    doubtful = {name for name in status if status[name] == "doubtful"}
    missing = status.keys() - times.keys()
    once, finished = sum(count == 1 for count in times.values()), sum(status[name] == "finished" for name in missing)
    return (
        len(status),
        once,
        len(times) - once,
        len(doubtful),
        len(doubtful - missing),
        len(missing - doubtful),
        finished,
    )


def speed(most: int) -> None:
    row = table("Desktops", "Rows a minute", "Peak memory, MB", *_AUDIT)
    for desktops, count in ((1, max(1, most // 5)), (2, most)):
        with (
            _form() as (page, received),
            _surehand(*_batch(page, count, f"speed{desktops}", "--desktops", desktops)) as run,
        ):
            began, peak = time.monotonic(), 0
            while run.poll() is None:
                peak = max(peak, sum(_kilobytes(pid, "smaps_rollup", "Pss:") for pid in _tree(run.pid)))
                with suppress(subprocess.TimeoutExpired):
                    run.wait(1.3)
            rate = count / (time.monotonic() - began) * 60
            row(str(desktops), rate, peak // 1024, *_audit(f"speed{desktops}", received))


def killed(count: int) -> None:
    """The kill comes as the server receives an order, which is the worst moment."""
    with _form() as (page, received):
        command = _batch(page, count, "killed", "--desktops", 2)
        with _surehand(*command) as run:
            _wait(run, lambda: len(received) >= count // 2)
            run.kill()
        with _surehand(*command) as run:
            run.wait()
        table("Killed halfway", *_AUDIT)("The batch, on two desktops", *_audit("killed", received))


def on_temporal(count: int) -> None:
    with development_server() as address, _form() as (page, received), ExitStack() as stack:
        offer = ("worker", "--temporal", address, "--desktops", 1, "--allow", "pay")
        workers = [stack.enter_context(_surehand(*offer, "--logs", f"worker{n}")) for n in (1, 2)]
        with _surehand(*_batch(page, count, "temporal", "--temporal", address)) as run:

            def is_sending() -> bool:
                return len(received) >= count // 2 and Path(f"worker1/temporal/row-{int(received[-1][-6:])}").exists()

            _wait(run, is_sending)
            workers[0].kill()
            run.wait()
        table("Killed halfway", *_AUDIT)("One of two workers", *_audit("temporal", received))
        table("Histories", *_HISTORY)("Run", *asyncio.run(_histories(address, "temporal")))


async def _histories(address: str, task: str) -> tuple[int, int, int, int]:
    """How many rows are queued; and the largest history in events and kilobytes, and the largest event."""
    from temporalio.client import Client

    client, rows, events, size, largest = await Client.connect(address), 0, 0, 0, 0
    async for parcel in client.list_workflows(f'WorkflowId STARTS_WITH "surehand/{task}/"'):
        history = (await client.get_workflow_handle(parcel.id).fetch_history()).events
        rows += len(json.loads(history[0].workflow_execution_started_event_attributes.input.payloads[1].data))
        sizes = [event.ByteSize() for event in history]
        events, size, largest = max(events, len(sizes)), max(size, sum(sizes)), max(largest, *sizes)
    return rows, events, size // 1000, largest // 1000


def many(count: int) -> None:
    """Each batch is interrupted once it has sent its first row."""
    row = table("Many rows", "Seconds to the first order", "Peak memory of the batch's process, MB")
    with development_server() as address:
        for rows, where in ((1_000, "here"), (count, "here"), (1_000, "temporal"), (count, "temporal")):
            flags = ("--desktops", 1) if where == "here" else ("--temporal", address)
            task = f"{where}{rows}"
            with _form() as (page, received), ExitStack() as stack:
                if where == "temporal":
                    stack.enter_context(_surehand("worker", *flags, "--desktops", 1, "--allow", "pay"))
                run, began = stack.enter_context(_surehand(*_batch(page, rows, task, *flags))), time.monotonic()
                _wait(run, received.__len__)
                seconds, peak = time.monotonic() - began, 0
                run.send_signal(signal.SIGTERM)
                while run.poll() is None:
                    peak = max(peak, _kilobytes(run.pid, "status", "VmHWM:"))
                    time.sleep(0.05)
                row(f"{rows:,}, {where}", seconds, peak // 1024)
        table("Histories", *_HISTORY)("Queued", *asyncio.run(_histories(address, f"temporal{count}")))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.batch", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    parser.add_argument("--rows", type=int, default=200, metavar="N", help="that are sent (default 200)")
    parser.add_argument("--many", type=int, default=100_000, metavar="N", help="that are queued (default 100000)")
    asked = parser.parse_args()
    if not {*asked.parts} <= {*PARTS}:
        parser.error(f"The parts are {', '.join(PARTS)}.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled.
    os.environ["SUREHAND_LAUNCH_ARGUMENTS"] = json.dumps(ONLY_LOOPBACK)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for part in asked.parts or PARTS:
            measure = {"speed": speed, "killed": killed, "temporal": on_temporal, "many": many}[part]
            measure(asked.many if part == "many" else asked.rows)


if __name__ == "__main__":
    main()
