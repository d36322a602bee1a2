"""A task, and the world that it is set up in and judged by."""

import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

Step = str | dict[str, object]
_GRACE_SECONDS = 2


def expecting(instruction: str, expected: str) -> Step:
    return {"instruction": instruction, "expected": expected}


@dataclass(frozen=True)
class Task:
    name: str
    request: str
    plan: Sequence[Step]
    check: Callable[["World"], bool]
    files: Mapping[str, str] = field(default_factory=dict)
    """What the folder holds at the start. A name that ends in a slash is a folder."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """Besides `folder` and `site`."""


@dataclass
class World:
    home: Path
    site: str
    posts: list[dict[str, str]]
    inputs: dict[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return self.home / "work"

    def __getitem__(self, name: str) -> str:
        return self.inputs[name]

    def text(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8").removesuffix("\n")

    def names(self) -> set[str]:
        return {str(path.relative_to(self.folder)) + "/" * path.is_dir() for path in self.folder.rglob("*")}

    def set_up(self, task: Task) -> None:
        shutil.rmtree(self.home)
        self.folder.mkdir(parents=True)
        self.posts.clear()
        self.inputs = {"folder": str(self.folder), "site": self.site, **task.inputs}
        for name, text in task.files.items():
            path = self.folder / name
            path.mkdir() if name.endswith("/") else path.write_text(text, encoding="utf-8")

    def is_done(self, task: Task) -> bool:
        try:
            return task.check(self)
        except FileNotFoundError:
            return False

    def gets_done(self, task: Task) -> bool:
        """Within a moment, since an application may write its file after it has closed the dialog."""
        deadline = time.monotonic() + _GRACE_SECONDS
        while not self.is_done(task):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        return True


@contextmanager
def new_world() -> Iterator[World]:
    """An empty home folder, and a server on loopback that shows `pages/` and keeps the forms that are posted."""
    posts: list[dict[str, str]] = []

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self) -> None:
            posts.append(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    handler = partial(Handler, directory=str(Path(__file__).with_name("pages")))
    with tempfile.TemporaryDirectory() as home, ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield World(Path(home), f"http://127.0.0.1:{server.server_port}", posts)
        finally:
            server.shutdown()
