"""Batches on workers, through Temporal's development server."""

import asyncio
import json
import signal
import ssl
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import pytest
from conftest import eventually, outcome
from temporalio.client import Client, WorkflowUpdateFailedError
from temporalio.worker import Worker
from test_batch import SAVE, TYPE, batch, holds, open_page, results, shop, started  # noqa: F401

from surehand.batch.inputs import open_columns
from surehand.batch.rows import Source
from surehand.batch.temporal.parcel import Begun, Parcel, Terms
from surehand.batch.temporal.sender import terms_for
from surehand.errors import UsageError
from surehand.files import load_plan
from surehand.settings import Settings

sys.path.append(str(Path(__file__).parents[1]))

from benchmarks.batch import development_server


@pytest.fixture(scope="module")
def address():
    with development_server() as address:
        yield address


@pytest.fixture
def server(address, request):
    return "--temporal", address, "--queue", request.node.name[:60]


def parcels(server):
    """The history of each one in the test's queue."""

    async def fetch():
        client = await Client.connect(server[1])
        found = client.list_workflows(f'TaskQueue = "{server[3]}"')
        return [await client.get_workflow_handle(each.id).fetch_history() async for each in found]

    return asyncio.run(fetch())


def test_with_one_of_two_workers_killed_no_row_is_lost_or_sent_twice(server, shop, monkeypatch):  # noqa: F811
    steps = [shop.opening, 'Type "{word}" into Secret word', TYPE, SAVE | {"instruction": "Click Submit"}]
    command = batch({"secrets": ["word"], "steps": steps}, "name\nSlow\nAnn\nBo\n", *server, "--yes", "--heartbeat", 4)
    with ExitStack() as stack:
        with monkeypatch.context() as of_the_workers:
            of_the_workers.setenv("SHOP_WORD", "tulip-field")
            offer = ("worker", *server, "--desktops", 1, "--allow", "send", "--secret", "word=env:SHOP_WORD")
            workers = {name: stack.enter_context(started(*offer, "--logs", name)) for name in ("one", "two")}
        with started(*command) as sender:
            eventually(lambda: "Slow tulip-field" in shop.told, 120)
            sender.kill()
        (victim,) = (name for name in workers if Path(name, "orders/row-1").exists())
        workers[victim].kill()
        code, told = outcome(*command)
    assert sorted(shop.told) == [f"{name} tulip-field" for name in ("Ann", "Bo", "Slow")]
    assert (code, [row["row"] for row in told["doubtful"]], results()) == (3, [1], ["doubtful", "finished", "finished"])
    (history,) = (b"".join(event.SerializeToString() for event in each.events) for each in parcels(server))
    assert (b"Ann" in history, b"tulip" in history, holds(".", "tulip")) == (True, False, [])


def test_a_sender_gets_no_more_than_the_worker_offers(server, display, shop, monkeypatch):  # noqa: F811
    open_page(shop)
    Path("worker.yaml").write_text("deny: [{control: Save}]")
    rows = "name,button\nAnn,Submit\nBo,Save\n"
    with started("worker", *server, "--config", "worker.yaml", "--logs", "worker") as worker:
        code, _ = outcome(*batch([TYPE, "Click {button}"], rows, *server, "--yes"))
        assert (code, results(), shop.told) == (3, ["needs_person", "failed"], [])
        assert "On the worker: The settings deny it" in results("reason")[1]
        code, told = outcome(*batch(['Type "{key}" into Name', "Click {button}"], rows, *server, "--secret", "key"))
        assert (code, 'does not offer the secret "key"' in told["error"]) == (2, True)
        worker.send_signal(signal.SIGINT)
        assert worker.wait(60) == 0


def test_only_one_attempt_at_a_row_gets_leave_to_send_it(server):
    async def two_attempts():
        client = await Client.connect(server[1])
        async with Worker(client, task_queue=server[3], workflows=[Parcel]):
            terms = Terms({}, {}, "orders", False, {}, False, 20)
            parcel = await client.start_workflow(Parcel.run, args=(terms, []), id="leave/1", task_queue=server[3])
            await parcel.execute_update(Parcel.begin, Begun(7, 2, 3, ""))
            with pytest.raises(WorkflowUpdateFailedError):
                await parcel.execute_update(Parcel.begin, Begun(7, 1, 3, ""))

    asyncio.run(two_attempts())


@pytest.mark.parametrize(
    ("step", "given", "secrets"),
    [
        ('Type "{word}" into Word', {}, ["word"]),
        ('Type "{word}" into Password', {}, []),
        ('Type "{key}" into Word', {"key": "tulip"}, ["key"]),
        ('Type "tulip" into Password', {}, []),
    ],
)
def test_a_secret_that_the_history_would_keep_is_refused(step, given, secrets):
    Path("rows.csv").write_text("name,word\nAnn,tulip\n")
    plan, settings = load_plan([TYPE, step]), Settings(secrets=secrets)
    with (
        open_columns(plan, Source(Path("rows.csv")), given, secrets) as (columns, _),
        pytest.raises(UsageError, match=r"^(?!.*tulip).*history would keep"),
    ):
        terms_for(plan, given, settings, columns, "orders", False, False, 20)


@contextmanager
def behind_tls(address):
    """A front for the server that wants a client's certificate, as a real one does."""
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    making += " -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    subprocess.run(making.split(), check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile="cert.pem")
    context.load_cert_chain("cert.pem", "key.pem")
    context.verify_mode = ssl.CERT_REQUIRED
    context.set_alpn_protocols(["h2"])
    loop = asyncio.new_event_loop()

    async def copy(reader, writer):
        with suppress(OSError), closing(writer):
            while data := await reader.read(65536):
                writer.write(data)

    async def relay(reader, writer):
        answers, requests = await asyncio.open_connection(*address.split(":"))
        await asyncio.gather(copy(reader, requests), copy(answers, writer))

    front = loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", 0, ssl=context))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield f"127.0.0.1:{front.sockets[0].getsockname()[1]}"
    finally:
        loop.call_soon_threadsafe(front.close)


def test_many_rows_go_in_small_parcels_over_tls_and_ctrl_c_takes_them_back(server, monkeypatch):
    rows = "name\n" + "".join(f"{'x' * 20 * (n % 500)}{n}\n" for n in range(1_000))
    for name, file in (("SERVER_CA_CERT", "cert.pem"), ("CLIENT_CERT", "cert.pem"), ("CLIENT_KEY", "key.pem")):
        monkeypatch.setenv(f"TEMPORAL_TLS_{name}_PATH", file)

    def queued():
        starts = (each.events[0].workflow_execution_started_event_attributes.input for each in parcels(server))
        return [(len(json.loads(start.payloads[1].data)), start.ByteSize()) for start in starts]

    with behind_tls(server[1]) as front, started(*batch([TYPE], rows, "--temporal", front, *server[2:])) as sender:
        eventually(lambda: sender.poll() or sum(count for count, _ in queued()) == 1_000, 120)
        sender.send_signal(signal.SIGINT)
        assert sender.wait(60) == 1
    assert max(size for _, size in queued()) < 512_000
    assert all(each.events[-1].HasField("workflow_execution_terminated_event_attributes") for each in parcels(server))
    assert (set(results()), set(results("reason"))) == ({"waiting"}, {""})
