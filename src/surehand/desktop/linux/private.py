"""A private desktop: Xvfb, openbox and buses of its own, so that the user keeps their mouse and keyboard."""

import os
import secrets
import select
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import IO

from surehand.desktop.linux import keeper, profiles
from surehand.desktop.linux.packages import PACKAGES, install_command, locate
from surehand.desktop.linux.x11 import connect_display, root_property
from surehand.errors import UsageError

_START_SECONDS = 20
_PIPE = "PIPE"
"""Stands for the number of the pipe that a service announces itself on."""
_OF_THE_USERS_SESSION = (
    *("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "SESSION_MANAGER", "WINDOWID"),
    *("XDG_CURRENT_DESKTOP", "DESKTOP_SESSION", "GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS", "NO_AT_BRIDGE"),
    *("GDK_SCALE", "GDK_DPI_SCALE", "QT_SCALE_FACTOR", "QT_QPA_PLATFORMTHEME", "GTK_USE_PORTAL"),
)
# No key bindings: each would take a key from the applications, and slow down every change of the keymap.
_OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<focus><focusNew>yes</focusNew></focus><desktops><number>1</number></desktops>
<theme><animateIconify>no</animateIconify></theme>
<keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
<mouse><context name="Client Titlebar Close Maximize"><mousebind button="Left" action="Press">
<action name="Focus"/><action name="Raise"/></mousebind></context>
<context name="Titlebar"><mousebind button="Left" action="Drag"><action name="Move"/></mousebind></context>
<context name="BLCorner BRCorner"><mousebind button="Left" action="Drag"><action name="Resize"/></mousebind></context>
<context name="Close"><mousebind button="Left" action="Click"><action name="Close"/></mousebind></context>
<context name="Maximize"><mousebind button="Left" action="Click"><action name="ToggleMaximize"/></mousebind></context>
</mouse>
</openbox_config>"""


def outside_the_session(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name not in _OF_THE_USERS_SESSION}


class PrivateDesktop:
    def __init__(self, size: str, lifeline: IO[bytes] | None = None) -> None:
        """It ends with this process or, given a `lifeline`, when a line comes through that."""
        if missing := [program for program in PACKAGES if not locate(program)]:
            raise UsageError(
                f"A private desktop needs {', '.join(missing)}. "
                f"Install with: {install_command(PACKAGES[program] for program in missing)}"
            )
        self.folder = Path(tempfile.mkdtemp(prefix="surehand-"))
        self._services: list[subprocess.Popen[bytes]] = []
        self._keeper = subprocess.Popen(
            [sys.executable, "-IS", keeper.__file__, self.folder],
            stdin=lifeline or subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={name: value for name, value in os.environ.items() if name != keeper.MARK},
            start_new_session=True,
        )
        self.variables: dict[str, str] = {}
        """What a process needs in order to be on this desktop."""
        self._inherited = outside_the_session(os.environ)
        try:
            self._start(size)
        except BaseException:
            if lifeline:
                lifeline.write(b"\n")
            self.close()
            raise

    @property
    def environment(self) -> dict[str, str]:
        return self._inherited | self.variables

    def _start(self, size: str) -> None:
        authority, runtime = self.folder / "Xauthority", self.folder / "run"
        runtime.mkdir(mode=0o700)
        fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
        authority.write_bytes(_authority(0xFFFF, fields))
        profiles.create(self.folder, self.environment)
        self.variables |= profiles.ACCESSIBLE | {
            keeper.MARK: str(self.folder),
            "XAUTHORITY": str(authority),
            "XDG_RUNTIME_DIR": str(runtime),
            "XDG_SESSION_TYPE": "x11",
        }
        number = self._announced(
            "Xvfb", "-displayfd", _PIPE, "-screen", "0", f"{size}x24", "-dpi", "96",
            "-nolisten", "tcp", "-noreset", "-auth", str(authority),
        )  # fmt: skip
        # python-xlib knows no wildcard entry, so clients get one for this host and display as well.
        with authority.open("ab") as file:
            file.write(_authority(256, (os.uname().nodename.encode(), number.encode(), *fields[2:])))
        self.variables["DISPLAY"] = f":{number}"
        self.variables["DBUS_SESSION_BUS_ADDRESS"] = self._announced(
            "dbus-daemon", "--session", "--nofork", "--print-address", _PIPE, f"--address=unix:dir={runtime}"
        )
        (self.folder / "openbox.xml").write_text(_OPENBOX, encoding="utf-8")
        ready = self.folder / "openbox-ready"
        self._spawn("openbox", "--sm-disable", "--config-file", str(self.folder / "openbox.xml"),
                    "--startup", f"touch '{ready}'")  # fmt: skip
        self._spawn("at-spi-bus-launcher", "--launch-immediately")
        with closing(connect_display(self.environment)) as display:
            self._until("the accessibility bus", lambda: bool(root_property(display, "AT_SPI_BUS")))
            self.variables["AT_SPI_BUS_ADDRESS"] = root_property(display, "AT_SPI_BUS").decode()
        self._until("openbox", ready.exists)

    def _spawn(self, program: str, *arguments: str, pipes: Sequence[int] = ()) -> None:
        with (self.folder / "services.log").open("ab") as log:
            process = subprocess.Popen(
                [locate(program) or program, *arguments],
                env=profiles.with_profile(self.environment),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                pass_fds=pipes,
                start_new_session=True,
            )
        self._services.append(process)

    def _announced(self, program: str, *arguments: str) -> str:
        """Start a service that prints its address once it is ready."""
        ours, theirs = os.pipe()
        with os.fdopen(ours, "rb") as output:
            with os.fdopen(theirs, "wb"):
                self._spawn(program, *(str(theirs) if word == _PIPE else word for word in arguments), pipes=[theirs])
            if select.select([output], [], [], _START_SECONDS)[0] and (line := output.readline().strip()):
                return line.decode()
        raise self._failure(program)

    def _until(self, what: str, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not ready():
            if time.monotonic() > deadline or any(service.poll() is not None for service in self._services):
                raise self._failure(what)
            time.sleep(0.005)

    def _failure(self, what: str) -> UsageError:
        said = (self.folder / "services.log").read_text(errors="replace").strip()[-400:]
        return UsageError(f"The private desktop could not start {what}. Run `surehand doctor`. It said: {said}")

    def close(self) -> None:
        self._keeper.communicate()
        for service in self._services:
            service.kill()
            service.wait()


def _authority(family: int, fields: tuple[bytes, ...]) -> bytes:
    return struct.pack(">H", family) + b"".join(struct.pack(">H", len(field)) + field for field in fields)
