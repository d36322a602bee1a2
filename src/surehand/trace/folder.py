"""A log folder: for its owner alone, and with no file in it ever half written."""

import io
import itertools
import json
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from mss.tools import to_png
from PIL import Image

from surehand.errors import UsageError

REPORT = "report.html"
_ALWAYS = ("events.jsonl", "response.log", "request.log")


def check_task_name(task: str) -> None:
    if not re.fullmatch(r'[^\x00-\x1f/\\:*?"<>|]{1,100}', task) or not task.strip(". "):
        raise UsageError(f'"{task}" cannot name a log folder. Use up to 100 characters, and none of / \\ : * ? " < > |')


def _private(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0), 0o600)


def _line(fields: Any) -> bytes:
    return (json.dumps(fields, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def task_folder(logs: Path, task: str | None) -> Path:
    logs.mkdir(parents=True, exist_ok=True)
    if task:
        folder = logs / task
        if folder.resolve().parent != logs.resolve():
            raise UsageError(f"{folder} is a link that leads out of {logs}. Choose another task name.")
        folder.mkdir(mode=0o700, exist_ok=True)
        with suppress(PermissionError):  # A file system such as FAT has no modes.
            folder.chmod(0o700)
        return folder
    stamp = time.strftime("%Y-%m-%d-%H-%M-%S")
    for number in itertools.count(1):
        with suppress(FileExistsError):
            (folder := logs / (stamp if number == 1 else f"{stamp}-{number}")).mkdir(mode=0o700)
            break
    return folder


class Folder:
    def __init__(self, logs: Path, task: str | None) -> None:
        try:
            self.path = task_folder(logs.expanduser(), task).absolute()
            for name in _ALWAYS:
                self._end_line(name)
        except OSError as problem:
            raise UsageError(
                f"No log can be written in {logs}: {problem.strerror}. Choose another with --logs."
            ) from None

    def _open(self, name: str, mode: str) -> io.FileIO:
        return io.FileIO(str(self.path / name), mode, opener=_private)

    def _end_line(self, name: str) -> None:
        """A line that a power cut left open must not swallow the next round's first."""
        with self._open(name, "a+b") as file:
            file.seek(max(0, file.tell() - 1))
            if file.read(1) not in (b"", b"\n"):
                file.write(b"\n")

    def append(self, name: str, fields: dict[str, Any]) -> None:
        with self._open(name, "ab") as file:
            size = file.tell()
            try:
                _write_all(file, _line(fields))
            except OSError:
                file.truncate(size)
                raise

    def put(self, name: str, data: bytes) -> str:
        draft = self.path / ".draft"
        try:
            with self._open(draft.name, "wb") as file:
                _write_all(file, data)
            draft.replace(self.path / name)
        finally:
            draft.unlink(missing_ok=True)
        return name

    def save(self, stem: str, image: Image.Image) -> str:
        # Pillow's encoder is slower, and holds up every other thread while it works.
        return self.put(f"{stem}.png", to_png(image.tobytes(), image.size, level=1) or b"")

    def rewrite(self, change: Callable[[Any], Any]) -> None:
        """Put every line that is there through `change`. A report of the old lines goes with them."""
        for path in filter(Path.exists, (self.path / name for name in (*_ALWAYS, "evaluation.log"))):
            lines = path.read_bytes().splitlines(keepends=True)
            changed = lines.copy()
            for index, line in enumerate(lines):
                with suppress(ValueError):
                    changed[index] = _line(change(json.loads(line)))
            if changed != lines:
                (self.path / REPORT).unlink(missing_ok=True)
                self.put(path.name, b"".join(changed))


def _write_all(file: io.FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
