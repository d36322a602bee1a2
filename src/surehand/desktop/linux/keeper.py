"""Cleans up after a private desktop once standard input gives a line or closes, as it does if Surehand is killed.

It runs as a script, with the desktop's folder as its argument, and imports nothing of the package.
"""

import contextlib
import os
import shutil
import signal
import sys
import time
from pathlib import Path

MARK = "SUREHAND_PRIVATE_DESKTOP"
"""Every process on a private desktop inherits this variable, which holds the desktop's folder."""


def members(folder: str, known: set[int]) -> set[int]:
    """The living processes that carry the mark, with their children."""
    mark = os.fsencode(f"{MARK}={folder}")
    profile = os.fsencode(f"--user-data-dir={folder}/")  # Chromium overwrites its environment.
    parents: dict[int, int] = {}
    found: set[int] = set()
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, parent = (entry / "stat").read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                pid = int(entry.name)
                parents[pid] = int(parent)
                marked = mark in (entry / "environ").read_bytes().split(b"\0")
                if marked or pid in known or profile in (entry / "cmdline").read_bytes():
                    found.add(pid)
    while children := {pid for pid, parent in parents.items() if parent in found} - found:
        found |= children
    return found


def _busy_ticks(pids: set[int]) -> int:
    ticks = 0
    for pid in pids:
        with contextlib.suppress(OSError):
            if b"--type=" not in Path(f"/proc/{pid}/cmdline").read_bytes():  # A browser's pages may never rest.
                ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[11:13]))
    return ticks


def _let_work_end(pids: set[int]) -> None:
    """An application may still be writing the file that the last step saved."""
    deadline, before = time.monotonic() + 5, -3
    while (now := _busy_ticks(pids)) > before + 2 and time.monotonic() < deadline:
        before = now
        time.sleep(0.1)


def _office_locks(pids: set[int], folder: str) -> list[Path]:
    """LibreOffice leaves these beside open documents when it is ended, and they would bar the next opening."""
    locks = []
    for pid in pids:
        with contextlib.suppress(OSError):
            for descriptor in Path(f"/proc/{pid}/fd").iterdir():
                with contextlib.suppress(OSError):
                    document = descriptor.readlink()
                    lock = document.parent / f".~lock.{document.name}#"
                    if os.fsencode(Path(folder).name) in lock.read_bytes():  # It names the profile that holds it.
                        locks.append(lock)
    return locks


def main(folder: str) -> None:
    sys.stdin.readline()
    living = members(folder, set())
    _let_work_end(living)
    locks = _office_locks(living, folder)
    for way in (signal.SIGTERM, signal.SIGKILL):
        told: set[int] = set()
        deadline = time.monotonic() + 2
        while (living := members(folder, living)) and time.monotonic() < deadline:
            for pid in living - told:
                with contextlib.suppress(OSError):
                    os.kill(pid, way)
            told |= living
            time.sleep(0.02)
    for lock in locks:
        with contextlib.suppress(OSError):
            lock.unlink()
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])
