"""The Windows back end."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from surehand.desktop.opening import MARK, ONLY_ON_LINUX
from surehand.desktop.protocol import BackEnd
from surehand.desktop.windows import sdk
from surehand.desktop.windows.background import Background
from surehand.desktop.windows.doctor import examine
from surehand.desktop.windows.input import RealInput
from surehand.desktop.windows.launch import with_arguments
from surehand.desktop.windows.private import PrivateDesktop
from surehand.desktop.windows.programs import which
from surehand.desktop.windows.win32 import STARTUPINFOW, api
from surehand.errors import UsageError
from surehand.settings import Settings

__all__ = ["DISCONNECTED", "connect", "examine", "run_privately"]

DISCONNECTED = ()


def connect(settings: Settings, private: bool, cancelled: Callable[[], bool]) -> BackEnd:
    """Windows sends real input to the desktop on the screen only."""
    if settings.desktop and not private:
        raise UsageError(ONLY_ON_LINUX)
    unseen = private or settings.background or MARK in os.environ
    return (Background if unseen else RealInput)(settings, private, cancelled)


def run_privately(command: Sequence[str], settings: Settings) -> int:
    if settings.desktop:
        raise UsageError(ONLY_ON_LINUX)
    if not (program := which(command[0])):
        raise UsageError(f'"{command[0]}" cannot be run: there is no such .exe file. Check its name and PATH.')
    start = STARTUPINFOW(dwFlags=sdk.STARTF_USESTDHANDLES)
    streams = (sdk.STD_INPUT_HANDLE, sdk.STD_OUTPUT_HANDLE, sdk.STD_ERROR_HANDLE)
    start.hStdInput, start.hStdOutput, start.hStdError = map(api.GetStdHandle, streams)
    with closing(PrivateDesktop()) as desktop:
        try:
            process = desktop.spawn(with_arguments((program, *command[1:]), desktop.folder, {}), start, 0)
        except OSError as problem:
            raise UsageError(f'"{command[0]}" cannot be run: {problem.strerror}') from None
        code = None
        while code is None:
            with suppress(KeyboardInterrupt):  # The command gets Ctrl+C too, and decides what it means.
                code = process.exit_code(100)
        process.close()
        return code
