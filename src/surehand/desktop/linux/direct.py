"""Calls straight to an application, where it offers a socket of its own. GTK 3, LibreOffice and Chromium do."""

import os
import select
import socket
import struct
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from dbus_fast import Message

# dbus-fast's public connection greets a daemon, which is not there, and writes each message on its own.
from dbus_fast._private.unmarshaller import Unmarshaller

from surehand.desktop.linux.bus import REGISTRY, Bus, Call, Silent, method, value_of

_SECONDS = 3
_IN_FLIGHT = 256


@lru_cache(maxsize=16384)
def _packed(call: Call) -> bytes:
    (_, path), interface, member, signature, body = call
    message = Message(None, path, interface, member, signature=signature, body=list(body), serial=1, validate=False)
    return bytes(message._marshall(False))


class _Line:
    def __init__(self, path: str) -> None:
        self._socket, self._serial = socket.socket(socket.AF_UNIX), 1
        try:
            self._socket.settimeout(_SECONDS)
            self._socket.connect(path)
            self._socket.sendall(b"\0AUTH EXTERNAL %s\r\n" % str(os.getuid()).encode().hex().encode())
            if not self._socket.recv(256).startswith(b"OK"):
                raise ConnectionRefusedError
            self._socket.sendall(b"BEGIN\r\n")
        except OSError:
            self.close()
            raise
        self._socket.setblocking(False)
        self._replies = Unmarshaller(sock=self._socket, negotiate_unix_fd=False)

    def ask(self, calls: Sequence[Call]) -> list[Any]:
        first, self._serial = self._serial, self._serial + len(calls)
        packed = enumerate(map(_packed, calls), first)
        unsent = b"".join(each[:8] + struct.pack("<I", serial) + each[12:] for serial, each in packed)
        replies, left, poll = [None] * len(calls), len(calls), select.poll()
        while left:
            with suppress(BlockingIOError):
                unsent = unsent and unsent[self._socket.send(unsent) :]
            poll.register(self._socket, select.POLLIN | select.POLLOUT * bool(unsent))
            if not poll.poll(1000 * _SECONDS):
                raise Silent("The application is not responding.")
            while left and (message := self._replies.unmarshall()):
                if message.reply_serial >= first:  # An earlier one was given up on.
                    replies[message.reply_serial - first], left = value_of(message), left - 1
        return replies

    def close(self) -> None:
        self._socket.close()


class Direct:
    """Its replies may overtake the application's events, which still come by the bus."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._lines: dict[str, _Line | None] = {}

    def ask(self, calls: Sequence[Call]) -> list[Any]:
        names = {call.ref[0] for call in calls}
        if len(names) == 1 and (line := self._line(name := names.pop())):
            try:
                return [r for at in range(0, len(calls), _IN_FLIGHT) for r in line.ask(calls[at : at + _IN_FLIGHT])]
            except (OSError, EOFError):  # The application has ended, and the bus says so in the usual way.
                line.close()
                self._lines[name] = None
        return self._bus.ask(calls)

    def _line(self, name: str) -> _Line | None:
        if name not in self._lines:
            address = self._bus.one(method((name, REGISTRY[1]), "Application.GetApplicationBusAddress")) or ""
            self._lines[name] = None
            if address.startswith("unix:path="):
                with suppress(OSError):  # A sandbox keeps its sockets to itself.
                    self._lines[name] = _Line(address.removeprefix("unix:path="))
        return self._lines[name]

    def keep(self, names: Sequence[str]) -> None:
        """Hang up on all but these applications."""
        for name in self._lines.keys() - names:
            if line := self._lines.pop(name):
                line.close()
