"""Which processes started which, and how one ended."""

import fcntl
import os
import shutil
import struct
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from surehand.desktop.opening import ADDRESS, exists

_PIDFD_GET_INFO, _PIDFD_INFO_EXIT = 0xC040FF0B, 8
_PIDFD_INFO = struct.Struct("=Q52xi")
"""What is asked for and was given, and the wait status."""


def ancestors(pid: int) -> Iterator[int]:
    """A process, its parent, and so on."""
    while pid > 1:
        yield pid
        try:
            pid = int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])
        except OSError:
            return


def our_lineage(environment: Mapping[str, str]) -> set[int]:
    """The processes that Surehand runs inside, its terminal among them."""
    starts = [os.getppid()]
    # Under tmux the terminal is the parent of tmux's client, not of this process.
    if environment.get("TMUX") and shutil.which("tmux"):
        clients = subprocess.run(["tmux", "list-clients", "-F", "#{client_pid}"], capture_output=True, check=False)
        starts += map(int, clients.stdout.split())
    return {pid for start in starts for pid in ancestors(start)}


def documents_of(pid: int) -> list[str]:
    """The files and addresses among its arguments. Any other may be a password, as may an address with an @."""
    with suppress(OSError):
        words = os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).rstrip("\0").split("\0")
        words = words[1:] or words[0].split(" ")[1:]  # Chromium writes its own over as one.
        folder = Path(f"/proc/{pid}/cwd").readlink()
        given = [word if ADDRESS.match(word) else str(folder / word) for word in words if word[:1] not in ("", "-")]
        return [word for word in given if exists(word) or (ADDRESS.match(word) and "@" not in word)]
    return []


class Process:
    """Any process, not only a child of this one."""

    def __init__(self, pid: int) -> None:
        self._pid, self._descriptor = pid, None
        with suppress(OSError, AttributeError):  # Some kernels and some builds of Python lack it.
            self._descriptor = os.pidfd_open(pid)

    def _status(self) -> list[bytes]:
        with suppress(OSError):
            return Path(f"/proc/{self._pid}/stat").read_bytes().rpartition(b")")[2].split()
        return []

    def has_ended(self) -> bool:
        return self._status()[:1] in ([], [b"Z"], [b"X"])

    def exit_code(self) -> int | None:
        """Negative for a signal. Before Linux 6.15, None once its parent has collected it."""
        if len(status := self._status()) > 49:
            return os.waitstatus_to_exitcode(int(status[49]))
        if self._descriptor is not None:
            with suppress(OSError):
                reply = fcntl.ioctl(self._descriptor, _PIDFD_GET_INFO, _PIDFD_INFO.pack(_PIDFD_INFO_EXIT, 0))
                given, code = _PIDFD_INFO.unpack(reply)
                return os.waitstatus_to_exitcode(code) if given & _PIDFD_INFO_EXIT else None
        return None

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
