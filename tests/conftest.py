import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import surehand

EXAMPLES = Path(__file__).parents[1] / "examples"
ONLY_LOOPBACK = {"chromium": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]}
WINDOWS = sys.platform == "win32"
# A shell starts a background job with Ctrl+C ignored, and the processes of the tests would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_ignore_collect(collection_path):
    """The desktops' contract runs on both systems, and the tests of each system's applications on that one."""
    if collection_path.name.startswith("test_") and collection_path.name != "test_contract.py":
        return (collection_path.parent.name == "windows") != WINDOWS or None  # False would overrule --ignore.
    return None


@pytest.fixture(autouse=True)
def apart_from_the_user(monkeypatch, tmp_path):
    for name in list(os.environ):
        of_the_session = not WINDOWS and name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")
        if name.startswith(("SUREHAND_", "OPENAI_")) or of_the_session:
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / ".data"))
    monkeypatch.setenv("SUREHAND_LAUNCH_ARGUMENTS", json.dumps(ONLY_LOOPBACK))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def desktop():
    with surehand.connect(private=True) as session:
        yield session


@pytest.fixture
def display(monkeypatch):
    """A desktop that outlives each command, as the user's own does."""
    from surehand.desktop.linux.private import PrivateDesktop

    private = PrivateDesktop("1280x800")
    try:
        for name, value in private.environment.items():
            monkeypatch.setenv(name, value)
        yield private
    finally:
        private.close()


def command(*arguments, stdin=None):
    return subprocess.run(
        [sys.executable, "-m", "surehand", *map(str, arguments)],
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
    )


def outcome(*arguments, stdin=None):
    """The exit code, and the one object on standard output."""
    ran = command(*arguments, "--json", stdin=stdin)
    assert "Traceback" not in ran.stderr, ran.stderr
    return ran.returncode, json.loads(ran.stdout)


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return value


@contextmanager
def hosting(handler):
    """Gives the loopback address at which a request handler answers, with its log turned off."""
    handler.log_message = lambda *_: None
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def serving(answer):
    """A server on loopback. `answer(method, path, body)` gives the status, the type and the text."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length") or 0)).decode()
            status, kind, text = answer(self.command, self.path, body)
            self.send_response(status)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        do_POST = do_GET

    with hosting(Handler) as address:
        yield address


class Form:
    """One of the forms in tests/forms, running. `told` is what it says has happened to it."""

    def __init__(self, toolkit, folder, title="Booking"):
        self.title, self._file = title, folder / f"{title}.jsonl"
        self.command = [sys.executable, str(Path(__file__).parent / "forms" / f"{toolkit}.py"), str(self._file), title]
        self.opening = "Open " + " ".join(f'"{word}"' for word in self.command)

    @property
    def told(self):
        lines = self._file.read_text(encoding="utf-8").split("\n")[:-1] if self._file.exists() else []
        return [json.loads(line) for line in lines]

    @contextmanager
    def running(self):
        with subprocess.Popen(self.command) as process:
            try:
                eventually(lambda: self.told == ["shown"], 60)
                self._file.unlink()
                yield self
            finally:
                process.kill()


class Site:
    """Serves one page, and keeps what is posted to it. In the page, tell(text) posts before it returns."""

    TELL = """<script>function tell(text) {
        const request = new XMLHttpRequest(); request.open("POST", "/", false); request.send(text) }</script>"""

    def __init__(self):
        self.html, self.told, self.address = "", [], ""

    def answer(self, method, path, body):
        if method == "POST":
            self.told.append(body)
        return 200, "text/html", self.html

    def show(self, desktop, body):
        self.html = f"<!doctype html><title>Test page</title>{self.TELL}<h1>Ready</h1>{body}"
        opened = desktop.run_plan([{"instruction": f"Open chromium {self.address}", "check": {"text": "Ready"}}])
        assert opened.finished, opened


@pytest.fixture
def site():
    site = Site()
    with serving(site.answer) as site.address:
        yield site
