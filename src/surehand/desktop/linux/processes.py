"""Which processes started which."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path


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
