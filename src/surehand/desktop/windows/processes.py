"""Processes: their programs, who started them, and whether Windows lets this one send them input."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_int64, c_ssize_t, c_uint

from surehand.desktop.windows import sdk
from surehand.desktop.windows.win32 import PROCESSENTRY32W, api


@contextmanager
def opened(process: int, access: int = sdk.PROCESS_QUERY_LIMITED_INFORMATION) -> Iterator[int]:
    """A handle, which is 0 if the process is gone or out of reach."""
    handle = api.OpenProcess(access, False, process)
    try:
        yield handle
    finally:
        if handle:
            api.CloseHandle(handle)


def program_of(process: int) -> str:
    path = ctypes.create_unicode_buffer(1024)
    with opened(process) as handle:
        api.QueryFullProcessImageNameW(handle, 0, path, byref(c_uint(len(path))))
    return path.value


def _started(process: int) -> int:
    times = [c_int64() for _ in range(4)]
    with opened(process) as handle:
        api.GetProcessTimes(handle, *map(byref, times))
    return times[0].value


def parents() -> dict[int, int]:
    snapshot = api.CreateToolhelp32Snapshot(sdk.TH32CS_SNAPPROCESS, 0)
    entry, found = PROCESSENTRY32W(ctypes.sizeof(PROCESSENTRY32W)), {}
    more = api.Process32FirstW(snapshot, byref(entry))
    while more:
        found[entry.th32ProcessID] = entry.th32ParentProcessID
        more = api.Process32NextW(snapshot, byref(entry))
    api.CloseHandle(snapshot)
    return found


def ancestors(process: int, parent_of: dict[int, int]) -> list[int]:
    """A process, its parent, and so on. A parent that has ended may have left its number to a younger process."""
    line = [process]
    while (parent := parent_of.get(line[-1])) and parent not in line and _started(parent) <= _started(line[-1]):
        line.append(parent)
    return line


def our_lineage() -> set[int]:
    """The processes that Surehand runs inside. Explorer starts everything, and its windows are no terminals."""
    return {
        each for each in ancestors(os.getpid(), parents())[1:] if not program_of(each).lower().endswith("explorer.exe")
    }


def integrity(process: int) -> int | None:
    """The level of a process's rights. None if its token is refused, as an administrator's may be."""
    token, label = c_ssize_t(), ctypes.create_string_buffer(128)
    with opened(process) as handle:
        if not api.OpenProcessToken(handle, sdk.TOKEN_QUERY, byref(token)):
            return None
    known = api.GetTokenInformation(token.value, sdk.TokenIntegrityLevel, label, len(label), byref(c_uint()))
    api.CloseHandle(token.value)
    # The label points at a SID, whose one subauthority follows eight bytes of header.
    return c_uint.from_address(c_ssize_t.from_buffer(label).value + 8).value if known else None


def outranks_us(process: int) -> bool:
    theirs, ours = integrity(process), integrity(os.getpid()) or 0
    return ours < sdk.SECURITY_MANDATORY_HIGH_RID if theirs is None else theirs > ours
