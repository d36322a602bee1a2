"""The accessibility bus: many calls at once with a time-out, and word of every change."""

import asyncio
import contextlib
import threading
import time
from collections import defaultdict, deque
from collections.abc import Coroutine, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeVar

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus
from dbus_fast.errors import AuthError, InvalidAddressError
from Xlib import X, error

from surehand.desktop.linux.packages import install_command
from surehand.desktop.linux.x11 import connect_display, root_property
from surehand.errors import NotReady, SurehandError, UsageError

T = TypeVar("T")
Ref = tuple[str, str]
"""An accessible object: its application's name on the bus, and its path."""

REGISTRY: Ref = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
DAEMON: Ref = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
NULL_PATH = "/org/a11y/atspi/null"
_EVENTS = (
    *("object:children-changed", "object:state-changed", "object:text-changed", "object:property-change"),
    *("object:selection-changed", "object:active-descendant-changed", "object:visible-data-changed"),
    *("object:text-caret-moved", "object:text-selection-changed", "window:", "document:"),
)
_IN_FLIGHT, _MOST_EVENTS = 256, 4096
_REMEMBERED_CALLS = 8192
_FEW = 2
"""A page replaces a text by taking one element out and putting one in."""
_UNREACHABLE = (OSError, EOFError, AuthError, InvalidAddressError)


class Call(NamedTuple):
    ref: Ref
    interface: str
    member: str
    signature: str = ""
    body: Sequence[Any] = ()


@lru_cache(maxsize=_REMEMBERED_CALLS)
def method(ref: Ref, name: str, signature: str = "", *body: Any) -> Call:
    interface, member = name.split(".")
    return Call(ref, f"org.a11y.atspi.{interface}", member, signature, body)


@lru_cache(maxsize=_REMEMBERED_CALLS)
def attribute(ref: Ref, name: str) -> Call:
    interface, member = name.split(".")
    return Call(ref, "org.freedesktop.DBus.Properties", "Get", "ss", (f"org.a11y.atspi.{interface}", member))


def value_of(reply: Message) -> Any:
    """None for a call that failed."""
    if reply.message_type is not MessageType.METHOD_RETURN:
        return None
    body = reply.body
    return body[0].value if reply.signature == "v" else body[0] if len(body) == 1 else body


def _weight(event: Message) -> int:
    """How much it speaks for a change that comes in several parts, as a new dialog or list does."""
    if event.member == "ChildrenChanged":
        return 1
    appears = event.member == "StateChanged" and event.body[0] in ("showing", "visible", "busy", "expanded")
    return (_FEW + 1) * (
        appears or event.interface != "org.a11y.atspi.Event.Object" or event.member == "VisibleDataChanged"
    )


class Asker(Protocol):
    def ask(self, calls: Sequence[Call]) -> list[Any]: ...


class Silent(NotReady):
    """An application did not answer in time."""


class Bus:
    """Its event loop has a thread of its own, so that events are taken in while nobody is asking."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._news = threading.Condition()
        self._changed_at: dict[str, float] = {}
        self._rebuilt_at: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_FEW + 1))
        """When elements last came or went."""
        self.rewritten: set[Ref] = set()
        """The elements whose data has changed, until somebody takes them out."""
        self.focused: Ref | None = None
        """The element that last said that it had got the focus."""
        self.shown: deque[Ref] = deque(maxlen=64)
        """The elements that last said that they had appeared, the latest last."""
        self.withdrawn: set[int] = set()
        """The X windows that their programs have taken down in order, which a crash does not do."""
        self._touched: deque[Ref] = deque(maxlen=_MOST_EVENTS)
        self._waiting: dict[int, int] = {}
        self._replies: list[Any] = []
        self._drained: asyncio.Event | None = None
        self._session: MessageBus | None = None
        usual = f"unix:path={environment.get('XDG_RUNTIME_DIR', '')}/bus"
        self._session_address = environment.get("DBUS_SESSION_BUS_ADDRESS") or usual
        self._watcher = connect_display(environment)
        self._stacking = self._watcher.get_atom("_NET_CLIENT_LIST_STACKING")
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="surehand-bus", daemon=True)
        self._thread.start()
        try:
            self._bus = self._run(asyncio.wait_for(self._connect(environment), 10))
        except _UNREACHABLE as problem:
            self._stop()
            raise UsageError(
                f"The accessibility bus cannot be reached ({str(problem) or 'no answer'}). Install it with "
                f"`{install_command(['at-spi2-core'])}` and log in again, or add --private."
            ) from None
        registry = (REGISTRY[0], "/org/a11y/atspi/registry")
        rules = [f"type='signal',interface='org.a11y.atspi.Event.{kind}'" for kind in ("Object", "Window", "Document")]
        calls = [Call(DAEMON, DAEMON[0], "AddMatch", "s", [rule]) for rule in rules]
        self.ask(calls + [Call(registry, REGISTRY[0], "RegisterEvent", "sass", [e, [], ""]) for e in _EVENTS], 10)

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _connect(self, environment: Mapping[str, str]) -> MessageBus:
        address = environment.get("AT_SPI_BUS_ADDRESS") or root_property(self._watcher, "AT_SPI_BUS").decode()
        if not address:
            address = await self._ask_session(Call(("org.a11y.Bus", "/org/a11y/bus"), "org.a11y.Bus", "GetAddress"))
        if not address:
            raise OSError("the session bus does not offer it")
        bus = await MessageBus(address).connect()
        bus.add_message_handler(self._receive)
        self._end = asyncio.create_task(self._await_end(bus))
        self._watcher.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask | X.PropertyChangeMask)
        self._watcher.flush()
        self._loop.add_reader(self._watcher.fileno(), self._receive_x, self._watcher.fileno())
        return bus

    async def _await_end(self, bus: MessageBus) -> None:
        with contextlib.suppress(OSError, EOFError):
            await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]
        self._note("")
        if self._drained:
            self._drained.set()

    def _check_connected(self) -> None:
        if not self._bus.connected:
            raise SurehandError("The accessibility bus has gone away, so no window can be read.")

    def ask_session(self, call: Call) -> Any:
        """One call on the session bus; None if it fails."""
        return self._run(self._ask_session(call))

    async def _ask_session(self, call: Call) -> Any:
        with contextlib.suppress(*_UNREACHABLE):
            async with asyncio.timeout(3):
                self._session = self._session or await MessageBus(self._session_address).connect()
                message = Message(
                    *call.ref, call.interface, call.member, signature=call.signature, body=list(call.body)
                )
                reply = await self._session.call(message)
                return next(iter(reply.body), None) if reply.message_type is MessageType.METHOD_RETURN else None
        return None

    def _note(self, source: str, weight: int = _FEW + 1) -> None:
        with self._news:
            self._changed_at[source] = now = time.monotonic()
            self._rebuilt_at[source] += [now] * weight
            self._news.notify_all()

    def _receive_x(self, descriptor: int) -> None:
        try:
            while self._watcher.pending_events():
                event = self._watcher.next_event()
                if event.type == X.UnmapNotify and event.send_event:
                    self.withdrawn.add(event.window.id)
                elif event.type in (X.CreateNotify, X.MapNotify) or (
                    event.type == X.ReparentNotify and event.parent != event.event
                ):
                    self.withdrawn.discard(event.window.id)
                # The window manager writes its list anew at every click. A true change also moves a window.
                restacked = event.type == X.PropertyNotify and event.atom == self._stacking
                if event.type != X.ClientMessage and not restacked:
                    self._note("")
        except error.ConnectionClosedError:
            self._loop.remove_reader(descriptor)

    def take_in_x_events(self) -> None:
        """Return once `withdrawn` is up to date."""

        async def take_in() -> None:
            self._watcher.sync()
            self._receive_x(self._watcher.fileno())

        self._run(take_in())

    def _receive(self, message: Message) -> bool:
        if message.message_type is MessageType.SIGNAL:
            self._touched.append((message.sender or "", message.path or ""))
            if message.member == "VisibleDataChanged":
                self.rewritten.add((message.sender or "", message.path or ""))
            elif message.member == "StateChanged" and message.body[:2] == ["focused", 1]:
                self.focused = (message.sender or "", message.path or "")
            elif message.member == "StateChanged" and message.body[:2] == ["showing", 1]:
                self.shown.append((message.sender or "", message.path or ""))
            self._note(message.sender or "", _weight(message))
            return True
        index = self._waiting.pop(message.reply_serial, None)
        if index is None:
            return False
        self._replies[index] = value_of(message)
        if not self._waiting and self._drained:
            self._drained.set()
        return True

    def touched(self) -> set[Ref] | None:
        """The elements that have sent an event since the last call. None if they were too many to keep."""
        count = len(self._touched)
        refs = {self._touched.popleft() for _ in range(count)}
        return refs if count < _MOST_EVENTS // 2 else None

    def ask(self, calls: Sequence[Call], seconds: float = 3, partial: bool = False) -> list[Any]:
        """The replies, with None for a call that failed. Silence for so long is an error, unless `partial`."""
        return self._run(self._ask(calls, seconds, partial)) if calls else []

    def one(self, call: Call) -> Any:
        return self.ask([call])[0]

    async def _ask(self, calls: Sequence[Call], seconds: float, partial: bool) -> list[Any]:
        self._replies = [None] * len(calls)
        for start in range(0, len(calls), _IN_FLIGHT):
            self._waiting, self._drained = {}, asyncio.Event()
            for index, (ref, interface, member, signature, body) in enumerate(calls[start : start + _IN_FLIGHT], start):
                self._check_connected()
                serial = self._bus.next_serial()
                self._waiting[serial] = index
                self._bus.send(
                    Message(
                        *ref, interface, member, signature=signature, body=list(body), serial=serial, validate=False
                    )
                )
            while left := len(self._waiting):
                self._check_connected()
                try:
                    async with asyncio.timeout(seconds):
                        await self._drained.wait()
                except TimeoutError:
                    if len(self._waiting) == left:
                        self._waiting = {}
                        if not partial:
                            raise Silent("The application is not responding.") from None
        return self._replies

    def wait(
        self, sources: Sequence[str], since: float, seconds: float, quiet: float, patience: float, brief: float = 0.004
    ) -> bool:
        """Wait for a change in these applications or among the windows, then for a quiet spell or `patience`.

        A new value or tick is whole when it is announced, and needs only a `brief` spell.
        """

        def latest() -> float:
            return max(self._changed_at.get(source, 0) for source in ("", *sources))

        def spell() -> float:
            times = (self._rebuilt_at[source] for source in ("", *sources))
            return quiet if any(len(each) > _FEW and each[0] > since for each in times) else brief

        with self._news:
            if not self._news.wait_for(lambda: latest() > since, seconds):
                return False
            limit = time.monotonic() + patience
            while (left := min(latest() + spell(), limit) - time.monotonic()) > 0:
                self._news.wait(left)
        return True

    def _stop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        with contextlib.suppress(error.ConnectionClosedError):
            self._watcher.close()

    def close(self) -> None:
        async def disconnect() -> None:
            for bus in filter(None, (self._bus, self._session)):
                bus.disconnect()
                with contextlib.suppress(OSError, EOFError):
                    await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]

            await self._end

        self._run(disconnect())
        self._stop()
