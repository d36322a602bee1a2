"""A private desktop for a person to watch and take over, through x11vnc."""

import secrets
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from surehand.desktop.linux.keeper import MARK
from surehand.desktop.linux.packages import install_command, locate
from surehand.errors import UsageError

_LEGIBLE = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789"
_PASSWORD_LENGTH = 8
"""VNC uses no more."""


@dataclass(frozen=True)
class Server:
    port: int
    password: str
    process: subprocess.Popen[bytes]

    def wait(self) -> None:
        with suppress(KeyboardInterrupt):
            self.process.wait()


@contextmanager
def serving(environment: Mapping[str, str], port: int | None, view_only: bool) -> Iterator[Server]:
    if not (program := locate("x11vnc")):
        raise UsageError(f"Watching needs x11vnc. Install with: {install_command(['x11vnc'])}")
    password = "".join(secrets.choice(_LEGIBLE) for _ in range(_PASSWORD_LENGTH))
    with tempfile.TemporaryDirectory(dir=environment[MARK]) as folder:
        stored, log = Path(folder, "password"), Path(folder, "log")
        stored.write_text(f"{password}\n", encoding="ascii")
        command = [
            program, "-norc", "-localhost", "-no6", "-rfbportv6", "-1", "-passwdfile", f"rm:{stored}", "-o", str(log),
            "-forever", "-shared", "-noremote", "-nocmds", "-repeat",
            *(["-rfbport", str(port)] if port else ["-autoport", "5900"]), *(["-viewonly"] if view_only else []),
        ]  # fmt: skip
        with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
            try:
                line = next((line for line in process.stdout or () if line.startswith(b"PORT=")), None)
                if not line:
                    said = log.read_text(errors="replace").strip().rpartition("\n")[2] if log.exists() else ""
                    raise UsageError(f"x11vnc did not start. If its port is taken, give another with --port. {said}")
                yield Server(int(line.removeprefix(b"PORT=")), password, process)
            finally:
                process.terminate()
