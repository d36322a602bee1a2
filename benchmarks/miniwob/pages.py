"""The task pages, which are the Farama Foundation's `miniwob` package (MIT licence), and their loopback server."""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

PACKAGE = "miniwob==1.1.0"
_ROOT = Path(__file__).parents[2]
_FOLDER = _ROOT / ".miniwob"
_SCRIPT = Path(__file__).with_name("episode.js").read_text(encoding="utf-8")


def html_folder() -> Path:
    """Installs the pages on first need. None of the package's Python is run."""
    if not _FOLDER.exists():
        uv = shutil.which("uv") or shutil.which("uv", path=_ROOT / ".uv" / "bin")
        pip = [uv, "pip"] if uv else [sys.executable, "-m", "pip"]
        with tempfile.TemporaryDirectory(dir=_ROOT) as scratch:
            target = Path(scratch) / "package"
            subprocess.run([*pip, "install", "--quiet", "--no-deps", "--target", target, PACKAGE], check=True)
            target.rename(_FOLDER)
    return _FOLDER / "miniwob" / "html"


def all_tasks() -> list[str]:
    return sorted(page.stem for page in (html_folder() / "miniwob").glob("*.html"))


@dataclass
class Episode:
    task: str
    seed: int
    number: int
    sentence: str = ""
    reward: float = 0
    started: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def title(self) -> str:
        return f"Episode {self.number}"


class Site(ThreadingHTTPServer):
    """Each page waits for the next episode and goes there by itself, so one browser serves them all."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(html_folder())))
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.episodes: list[Episode] = []
        self.change = threading.Condition()

    def begin(self, task: str, seed: int) -> Episode:
        with self.change:
            self.episodes.append(Episode(task, seed, len(self.episodes)))
            self.change.notify_all()
        return self.episodes[-1]


class _Handler(SimpleHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        site, (path, _, number) = self.server, self.path.partition("?")
        if path == "/after":
            with site.change:
                site.change.wait_for(lambda: site.episodes[-1].number > int(number))
            self._send(f"/miniwob/episode?{site.episodes[-1].number}")
        elif path == "/miniwob/episode":
            episode = site.episodes[int(number)]
            page = (Path(self.directory) / "miniwob" / f"{episode.task}.html").read_text(encoding="utf-8")
            given = json.dumps({"number": episode.number, "seed": episode.seed, "title": episode.title})
            self._send(f"{page}<script>{{const episode = {given};\n{_SCRIPT}}}</script>")
        else:
            super().do_GET()

    def do_POST(self) -> None:
        told = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        episode = self.server.episodes[told["number"]]
        if "sentence" in told:
            episode.sentence = told["sentence"]
            episode.started.set()
        elif not episode.ended.is_set():
            episode.reward = float(told["reward"])
            episode.ended.set()
        self._send("")

    def _send(self, text: str) -> None:
        with suppress(ConnectionError):  # The browser has closed.
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serving() -> Iterator[Site]:
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
