"""Fetching the decider's model, from a stand-in for the hub on loopback."""

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest

from surehand.decider import NONE
from surehand.decider.embedding import FILES, REVISION

CONTENT = b"not a model" * 1000
PROGRAM = """
import json, sys
from surehand.decider import Question
from surehand.decider.embedded import EmbeddedDecider
from surehand.screen import Box, Control, Look

progress = []
decider = EmbeddedDecider(lambda *report: progress.append(report))
controls = (Control("1", "Button", "Save", None, (), Box(0, 0, 9, 9)),)
answers = [decider.decide(Question(Look(None, controls), "click", target, controls)) for target in sys.argv[1:]]
loaded = sorted({"onnxruntime", "numpy", "huggingface_hub"} & set(sys.modules))
from surehand.decider.embedding import is_fetched
print(json.dumps({"answers": [[a.choice, a.probability, a.note] for a in answers], "progress": progress,
                  "loaded": loaded, "fetched": is_fetched()}))
"""


def in_new_process(cache: Path, port: int, *targets: str) -> Any:
    """The hub reads its settings on import. Anything that a library prints fails the test."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    environment |= {"HF_HOME": str(cache), "HF_ENDPOINT": f"http://127.0.0.1:{port}", "NO_PROXY": "127.0.0.1"}
    command = [sys.executable, "-c", PROGRAM, *targets]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.stderr == ""
    return json.loads(result.stdout)


class Hub(ThreadingHTTPServer):
    status = 200
    requests: tuple[str, ...] = ()


class HubHandler(BaseHTTPRequestHandler):
    server: Hub

    def do_HEAD(self) -> None:
        self.server.requests += (self.path,)
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", f'"{Path(self.path).stem}"')
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self) -> None:
        self.do_HEAD()
        self.wfile.write(CONTENT)

    def log_message(self, *_: object, **__: object) -> None:
        pass


@pytest.fixture
def hub() -> Iterator[Hub]:
    with Hub(("127.0.0.1", 0), HubHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_an_exact_name_needs_neither_the_model_nor_its_libraries(hub: Hub, tmp_path: Path) -> None:
    result = in_new_process(tmp_path, hub.server_port, "Save")
    assert result["answers"][0][0] == "1"
    assert (result["loaded"], result["fetched"], hub.requests) == ([], False, ())


def test_the_model_is_fetched_once_with_progress_and_a_damaged_one_is_reported(hub: Hub, tmp_path: Path) -> None:
    first = in_new_process(tmp_path, hub.server_port, "Keep my work")
    for file in FILES:
        assert [file, 0, len(CONTENT)] in first["progress"]
        assert [file, len(CONTENT), len(CONTENT)] in first["progress"]
        assert next(tmp_path.glob(f"hub/*/snapshots/{REVISION}/{file}")).read_bytes() == CONTENT
    assert first["fetched"]
    hub.requests = ()
    second = in_new_process(tmp_path, hub.server_port, "Keep my work")
    assert (hub.requests, second["progress"]) == ((), [])
    assert second["answers"][0][:2] == [NONE, 1]
    assert "could not be loaded" in second["answers"][0][2]


def test_a_refused_fetch_is_not_tried_again(hub: Hub, tmp_path: Path) -> None:
    hub.status = 403
    in_new_process(tmp_path, hub.server_port, "Keep my work", "Write it to disk", "Keep my work")
    assert len(hub.requests) == 1


def test_without_the_hub_the_note_gives_the_cure_and_exact_names_still_work(tmp_path: Path) -> None:
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        port = unheard.getsockname()[1]
        reworded, exact = in_new_process(tmp_path, port, "Keep my work", "Save")["answers"]
    assert reworded[:2] == [NONE, 1]
    assert f"127.0.0.1:{port}" in reworded[2]
    assert "HF_ENDPOINT" in reworded[2]
    assert exact[0] == "1"
