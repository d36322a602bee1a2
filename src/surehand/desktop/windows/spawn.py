"""Starts a program, with no shell. Python's subprocess cannot name a desktop."""

import ctypes
import subprocess
from collections.abc import Mapping, Sequence
from ctypes import byref, c_uint

from surehand.desktop.windows import sdk
from surehand.desktop.windows.win32 import PROCESS_INFORMATION, STARTUPINFOW, api


class Process:
    def __init__(self, handle: int) -> None:
        self.handle, self.id = handle, int(api.GetProcessId(handle))

    def exit_code(self, milliseconds: int = 0) -> int | None:
        if api.WaitForSingleObject(self.handle, milliseconds) == sdk.WAIT_TIMEOUT:
            return None
        api.GetExitCodeProcess(self.handle, byref(code := c_uint()))
        return code.value

    def close(self) -> None:
        api.CloseHandle(self.handle)


def spawn(command: Sequence[str], environment: Mapping[str, str], start: STARTUPINFOW, flags: int, job: int) -> Process:
    """Raises OSError. With a job, the process and all that it starts end when the job does."""
    start.cb, made = ctypes.sizeof(start), PROCESS_INFORMATION()
    line = ctypes.create_unicode_buffer(subprocess.list2cmdline(command))
    block = "".join(f"{name}={value}\0" for name, value in sorted(environment.items())) + "\0"
    flags |= sdk.CREATE_UNICODE_ENVIRONMENT | sdk.CREATE_SUSPENDED
    inherits = bool(start.dwFlags & sdk.STARTF_USESTDHANDLES)
    variables = block.encode("utf-16-le", "surrogatepass")
    if not api.CreateProcessW(
        command[0], line, None, None, inherits, flags, variables, None, byref(start), byref(made)
    ):
        raise ctypes.WinError(ctypes.get_last_error())
    try:
        if job and not api.AssignProcessToJobObject(job, made.hProcess):
            problem = ctypes.WinError(ctypes.get_last_error())
            api.TerminateProcess(made.hProcess, 1)
            raise problem
        api.ResumeThread(made.hThread)
    finally:
        api.CloseHandle(made.hThread)
    return Process(made.hProcess)
