"""A page of another process's memory. Windows copies no structures for the common controls' messages."""

import ctypes
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_int

from surehand.desktop.windows import handles, processes, sdk
from surehand.desktop.windows.win32 import api
from surehand.errors import NotReady

_SIZE, _TEXT_AT = 8192, 1024
LONGEST_TEXT = (_SIZE - _TEXT_AT) // 2 - 1


class Page:
    def __init__(self, window: int, process: int, address: int) -> None:
        self._window, self._process, self._address = window, process, address
        self.text_address = address + _TEXT_AT
        api.IsWow64Process(process, byref(narrow := c_int()))
        self._pointer = "I" if narrow.value else "Q"

    def ask(self, message: int, first: int, layout: str, *fields: int, text: str = "") -> tuple[int, tuple[int, ...]]:
        """Send a structure in `struct`'s notation, with P for the application's pointer. Gives it back, filled in."""
        shape = struct.Struct(layout.replace("P", self._pointer))
        data = shape.pack(*fields).ljust(_TEXT_AT, b"\0") + (text[: LONGEST_TEXT // 2] + "\0").encode("utf-16-le")
        api.WriteProcessMemory(self._process, self._address, data, len(data), None)
        answer = handles.send(self._window, message, first, self._address)
        return answer, shape.unpack(self._read(self._address, shape.size))

    def _read(self, address: int, size: int) -> bytes:
        buffer = ctypes.create_string_buffer(size)
        api.ReadProcessMemory(self._process, address, buffer, size, None)
        return buffer.raw

    def text(self, address: int | None = None) -> str:
        return (
            self._read(address or self.text_address, 2 * LONGEST_TEXT).decode("utf-16-le", "replace").partition("\0")[0]
        )


@contextmanager
def page_in(window: int) -> Iterator[Page]:
    access = sdk.PROCESS_VM_OPERATION | sdk.PROCESS_VM_READ | sdk.PROCESS_VM_WRITE
    with processes.opened(handles.process_of(window), access | sdk.PROCESS_QUERY_LIMITED_INFORMATION) as process:
        if not (address := api.VirtualAllocEx(process, None, _SIZE, sdk.MEM_COMMIT, sdk.PAGE_READWRITE)):
            raise NotReady(f'The lists in "{handles.title_of(handles.root_of(window))}" cannot be read.')
        yield Page(window, process, address)
        # Not after a time-out: the application would write to the page when it wakes, and crash.
        api.VirtualFreeEx(process, address, 0, sdk.MEM_RELEASE)
