"""A private desktop: a second Windows desktop that is never shown, and a job that ends what runs on it."""

import ctypes
import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from surehand.desktop.opening import MARK
from surehand.desktop.windows import sdk
from surehand.desktop.windows.spawn import Process, spawn
from surehand.desktop.windows.win32 import JOBOBJECT_EXTENDED_LIMIT_INFORMATION, STARTUPINFOW, api, last_error
from surehand.errors import UsageError

_ACCESS = (
    sdk.DESKTOP_READOBJECTS | sdk.DESKTOP_CREATEWINDOW | sdk.DESKTOP_CREATEMENU | sdk.DESKTOP_HOOKCONTROL
    | sdk.DESKTOP_ENUMERATE | sdk.DESKTOP_WRITEOBJECTS
)  # fmt: skip


class PrivateDesktop:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="surehand-"))
        self.handle = api.CreateDesktopW(self.folder.name, None, None, 0, _ACCESS, None)
        if not self.handle:
            problem = last_error()
            self.folder.rmdir()
            raise UsageError(f"Windows gives no private desktop: {problem}. Use --background on your own.")
        self._job, limits = api.CreateJobObjectW(None, None), JOBOBJECT_EXTENDED_LIMIT_INFORMATION()
        limits.BasicLimitInformation.LimitFlags = sdk.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE  # Also if this one is killed.
        api.SetInformationJobObject(
            self._job, sdk.JobObjectExtendedLimitInformation, ctypes.byref(limits), ctypes.sizeof(limits)
        )

    def spawn(self, command: Sequence[str], start: STARTUPINFOW, flags: int) -> Process:
        start.lpDesktop = self.folder.name
        return spawn(command, {**os.environ, MARK: str(self.folder)}, start, flags, self._job)

    def close(self) -> None:
        api.TerminateJobObject(self._job, 1)
        api.CloseHandle(self._job)
        api.CloseDesktop(self.handle)
        deadline = time.monotonic() + 3
        while self.folder.exists() and time.monotonic() < deadline:  # A profile is locked until its browser has ended.
            shutil.rmtree(self.folder, ignore_errors=True)
            time.sleep(0.02)
