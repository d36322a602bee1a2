"""The programs that a Linux desktop needs, and the Debian packages that hold them."""

import os
import shutil
from collections.abc import Iterable

PACKAGES = {"Xvfb": "xvfb", "openbox": "openbox", "dbus-daemon": "dbus", "at-spi-bus-launcher": "at-spi2-core"}
_HELPER_FOLDERS = ("/usr/libexec", "/usr/lib/at-spi2-core", "/usr/lib")


def locate(program: str) -> str | None:
    return shutil.which(program) or shutil.which(program, path=os.pathsep.join(_HELPER_FOLDERS))


def install_command(packages: Iterable[str]) -> str:
    return "sudo apt-get install " + " ".join(packages)
