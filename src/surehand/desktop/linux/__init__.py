"""The Linux back end."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress

from mss import ScreenShotError
from Xlib.error import ConnectionClosedError

from surehand.desktop.linux import lasting, profiles
from surehand.desktop.linux.desktop import LinuxDesktop as connect
from surehand.desktop.linux.doctor import examine
from surehand.desktop.linux.private import PrivateDesktop
from surehand.desktop.linux.programs import Catalogue
from surehand.errors import UsageError
from surehand.settings import Settings

__all__ = ["DISCONNECTED", "connect", "examine", "run_privately"]

DISCONNECTED = (ConnectionClosedError, BrokenPipeError, ConnectionResetError, ScreenShotError)
"""What the libraries raise when the display has gone."""


def run_privately(command: Sequence[str], settings: Settings) -> int:
    with ExitStack() as stack:
        if settings.desktop:
            environment = lasting.find(settings.desktop).environment(os.environ)
        else:
            environment = stack.enter_context(closing(PrivateDesktop(settings.screen_size))).environment
        # An application gets the private profile. Any other command keeps the user's own settings.
        if Catalogue(environment).is_application(command[0]):
            command = profiles.with_arguments(command, environment, settings.launch_arguments)
            environment = profiles.with_profile(environment)
        try:
            process = subprocess.Popen(command, env=environment)
        except OSError as problem:
            raise UsageError(f'"{command[0]}" cannot be run: {problem.strerror}. Check its name and PATH.') from None
        while process.returncode is None:
            with suppress(KeyboardInterrupt):  # The command gets Ctrl+C too, and decides what it means.
                process.wait()
        return process.returncode if process.returncode >= 0 else 128 - process.returncode
