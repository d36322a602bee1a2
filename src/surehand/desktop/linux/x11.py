"""The X server: its windows, their order, the focus and pictures."""

import contextlib
import io
import itertools
import os
import select
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import mss
from Xlib import X, error
from Xlib.display import Display
from Xlib.ext import res
from Xlib.protocol import request
from Xlib.protocol.event import ClientMessage

from surehand.desktop.linux.processes import our_lineage
from surehand.desktop.protocol import Surface
from surehand.errors import NotReady, UsageError
from surehand.screen import Box, Picture, Window

_environment_lock = threading.Lock()
VANISHED = (error.BadWindow, error.BadDrawable, error.BadMatch)
_FURNITURE = ("DOCK", "DESKTOP", "SPLASH", "NOTIFICATION", "TOOLTIP")
_LAST_SECONDS = 0.5
"""How long a window is waited for once the run has been stopped."""


@contextlib.contextmanager
def authority(environment: Mapping[str, str]) -> Iterator[None]:
    """The X libraries take the cookie's file from this process's environment, and from nowhere else."""
    with _environment_lock:
        before, wanted = os.environ.get("XAUTHORITY"), environment.get("XAUTHORITY")
        if wanted:
            os.environ["XAUTHORITY"] = wanted
        try:
            # python-xlib prints a warning to standard output when there is no cookie.
            with contextlib.redirect_stdout(io.StringIO()):
                yield
        finally:
            if before is None:
                os.environ.pop("XAUTHORITY", None)
            else:
                os.environ["XAUTHORITY"] = before


def connect_display(environment: Mapping[str, str]) -> Any:
    name = environment["DISPLAY"]
    try:
        with authority(environment):
            display = Display(name)
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as problem:
        raise UsageError(
            f"The display {name} cannot be opened ({problem}). Set DISPLAY to a running X server, or add --private."
        ) from None
    # Requests about a window that has just closed fail later, and would be printed.
    display.set_error_handler(lambda *_: None)
    return display


@contextlib.contextmanager
def server_held(display: Any) -> Iterator[None]:
    """The server serves nobody else meanwhile, so that what is found out still holds when it is acted on."""
    display.grab_server()
    try:
        yield
    finally:
        display.ungrab_server()
        display.flush()


def hang_up(display: Any) -> None:
    """From any thread: end a connection, and with it a wait for a reply."""
    with (
        contextlib.suppress(OSError, error.ConnectionClosedError),
        socket.socket(fileno=os.dup(display.fileno())) as own,
    ):
        own.shutdown(socket.SHUT_RDWR)


def root_property(display: Any, name: str) -> Any:
    found = display.screen().root.get_full_property(display.get_atom(name), X.AnyPropertyType)
    return found.value if found else b""


def surface_at(surfaces: list[Surface], x: int, y: int) -> Surface | None:
    return next((surface for surface in reversed(surfaces) if surface.box.holds(x, y)), None)


class Screen:
    def __init__(self, environment: Mapping[str, str], cancelled: Callable[[], bool] = lambda: False) -> None:
        self._cancelled = cancelled
        self.display = connect_display(environment)
        self.root = self.display.screen().root
        if not root_property(self.display, "_NET_SUPPORTING_WM_CHECK"):
            self.display.close()
            raise UsageError(
                f"The display {environment['DISPLAY']} has no window manager. Start one, or add --private."
            )
        with authority(environment):
            self._camera = mss.MSS(display=environment["DISPLAY"])
        self._lineage = our_lineage(environment)
        self._terminal = environment.get("WINDOWID")
        self._pings = itertools.count(1)
        self._frames: dict[int, int] = {}
        self._answers: dict[int, bool] = {}
        """Whether a window has ever answered a ping."""

    def _property(self, window: Any, name: str) -> Any:
        found = window.get_property(self.display.get_atom(name), X.AnyPropertyType, 0, 4096)
        return found.value if found else b""

    def _has(self, values: Any, prefix: str, *names: str) -> bool:
        return any(self.display.get_atom(prefix + name) in list(values) for name in names)

    def _resource(self, window: int) -> Any:
        return self.display.create_resource_object("window", window)

    @property
    def box(self) -> Box:
        geometry = self.root.get_geometry()
        return Box(0, 0, geometry.width, geometry.height)

    def active(self) -> int:
        return int(next(iter(self._property(self.root, "_NET_ACTIVE_WINDOW")), 0))

    def managed(self) -> list[int]:
        return list(self._property(self.root, "_NET_CLIENT_LIST_STACKING"))

    def manager(self) -> int:
        """A window of the window manager's, or 0 if that has gone."""
        number = int(next(iter(self._property(self.root, "_NET_SUPPORTING_WM_CHECK")), 0))
        return number if self.exists(number) else 0

    def exists(self, number: int) -> bool:
        with contextlib.suppress(*VANISHED):
            return bool(self._resource(number).get_attributes())
        return False

    def process_of(self, window: Window) -> int:
        """As the server knows it: a sandboxed program gives a number of its own, and some give none."""
        if self.display.has_extension(res.extname):
            with contextlib.suppress(error.XError):
                asked = [{"client": window.id, "mask": res.LocalClientPIDMask}]
                return next((int(each.value[0]) for each in self.display.res_query_client_ids(asked).ids), 0)
        return window.process

    def windows(self) -> tuple[Window, ...]:
        active, found = self.active(), []
        for number in self.managed():
            with contextlib.suppress(*VANISHED):
                if window := self._window(number, active):
                    found.append(window)
        ids = {window.id for window in found}

        def owner(window: Window) -> int | None:
            if window.owner in ids or not window.dialog:
                return window.owner if window.owner in ids else None
            # A dialog that names no owner belongs to the topmost window of its process.
            mains = [w.id for w in found if w.process and w.process == window.process and not w.dialog]
            return mains[-1] if mains else None

        return tuple(replace(window, owner=owner(window)) for window in found)

    def _window(self, number: int, active: int) -> Window | None:
        window = self._resource(number)
        kind = self._property(window, "_NET_WM_WINDOW_TYPE")
        if self._has(kind, "_NET_WM_WINDOW_TYPE_", *_FURNITURE):
            return None
        title = self._property(window, "_NET_WM_NAME") or self._property(window, "WM_NAME")
        owner = next(iter(self._property(window, "WM_TRANSIENT_FOR")), None)
        process = next(iter(self._property(window, "_NET_WM_PID")), 0)
        dialog = owner is not None or self._has(kind, "_NET_WM_WINDOW_TYPE_", "DIALOG")
        return Window(
            id=number,
            title=bytes(title).decode(errors="replace"),
            application=self._property(window, "WM_CLASS").rstrip(b"\0").split(b"\0")[-1].decode(errors="replace"),
            box=self.box_of(number),
            process=process,
            owner=owner,
            dialog=dialog,
            modal=dialog and self._has(self._property(window, "_NET_WM_STATE"), "_NET_WM_STATE_", "MODAL"),
            active=number == active,
            ours=process in self._lineage or str(number) == self._terminal,
        )

    def box_of(self, number: int) -> Box:
        window = self._resource(number)
        geometry, corner = window.get_geometry(), self.root.translate_coords(window, 0, 0)
        return Box(corner.x, corner.y, geometry.width, geometry.height)

    def shadow(self, window: int) -> tuple[int, int]:
        """The left and top margin of a window that draws its own frame."""
        with contextlib.suppress(*VANISHED):
            if margins := self._property(self._resource(window), "_GTK_FRAME_EXTENTS"):
                return margins[0], margins[2]
        return 0, 0

    def gtk_properties(self, window: int) -> dict[str, str]:
        """Where on the session bus a GTK application publishes this window's menus and actions."""
        names = ("UNIQUE_BUS_NAME", "MENUBAR_OBJECT_PATH", "APPLICATION_OBJECT_PATH", "WINDOW_OBJECT_PATH")
        with contextlib.suppress(*VANISHED):
            return {name: self._property(self._resource(window), f"_GTK_{name}").decode() for name in names}
        return dict.fromkeys(names, "")

    def surfaces(self, is_own: Callable[[int], bool] | None = None) -> list[Surface]:
        """The windows with their frames, and the pop-ups, the topmost last.

        Given a test for a program's own pop-ups, all others are listed as window 0, tooltips too.
        """
        managed = self.managed()
        children = self.root.query_tree().children
        present = {child.id for child in children}
        self._frames = {window: frame for window, frame in self._frames.items() if frame in present}
        for number in managed:
            with contextlib.suppress(*VANISHED):
                self._frames[number] = self._frames.get(number) or self.frame_of(number)
        clients = {self._frames[window]: window for window in managed if window in self._frames}
        found = []
        # Most are hidden helpers, so all are asked about in one round trip.
        asked = [request.GetWindowAttributes(self.display.display, defer=True, window=child) for child in children]
        for child, attributes in zip(children, asked, strict=True):
            with contextlib.suppress(*VANISHED):
                attributes.reply()
                if attributes.map_state != X.IsViewable or attributes.win_class == X.InputOnly:
                    continue
                known = child.id in clients or self._is_popup(child)
                if not (known or is_own):
                    continue
                foreign = is_own and not (known and is_own(child.id))
                geometry = child.get_geometry()
                box = Box(geometry.x, geometry.y, geometry.width, geometry.height)
                if box.width > 2 and box.right > 0:
                    found.append(Surface(box, clients.get(child.id, 0 if foreign else None), handle=child.id))
        return found

    def _is_popup(self, window: Any) -> bool:
        kind = self._property(window, "_NET_WM_WINDOW_TYPE")
        return bool(kind) and not self._has(kind, "_NET_WM_WINDOW_TYPE_", "TOOLTIP", "DND")

    def is_tooltip(self, number: int) -> bool:
        with contextlib.suppress(*VANISHED):
            kind = self._property(self._resource(number), "_NET_WM_WINDOW_TYPE")
            return bool(kind) and self._has(kind, "_NET_WM_WINDOW_TYPE_", "TOOLTIP")
        return False

    def frame_of(self, number: int) -> int:
        window = self._resource(number)
        while (parent := window.query_tree().parent).id != self.root.id:
            window = parent
        return int(window.id)

    def pointer_is_grabbed(self) -> bool:
        """An open menu holds the pointer, and would swallow a click that is meant for something else."""
        status = self.root.grab_pointer(False, 0, X.GrabModeAsync, X.GrabModeAsync, X.NONE, X.NONE, X.CurrentTime)
        self.display.ungrab_pointer(X.CurrentTime)
        self.display.sync()
        return bool(status == X.AlreadyGrabbed)

    def _tell_manager(self, window: int, message: str, *data: int) -> None:
        event = ClientMessage(
            window=window, client_type=self.display.get_atom(message), data=(32, [*data, 0, 0, 0, 0, 0][:5])
        )
        self.root.send_event(event, event_mask=X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self.display.sync()

    def activate(self, window: Window) -> None:
        self._tell_manager(window.id, "_NET_ACTIVE_WINDOW", 2)  # 2: asked by a pager, which managers obey
        deadline = time.monotonic() + 1
        while self.active() != window.id:
            if time.monotonic() > deadline:
                raise NotReady(f'The window "{window.title}" does not take the focus.')
            time.sleep(0.005)

    def close_window(self, window: int) -> None:
        self._tell_manager(window, "_NET_CLOSE_WINDOW", X.CurrentTime, 2)

    def catch_up(self, number: int, seconds: float = 2) -> None:
        """Return once a window has taken in all the input so far: it answers a ping only after earlier events."""
        if self._ping(number, seconds) is None:
            self.display.sync()
            time.sleep(0.1)

    def is_frozen(self, number: int, seconds: float) -> bool:
        """Catch up, and tell whether the window fails to. The silence of one that has never answered says nothing."""
        if self._answers.get(number) is False:
            return False
        return self._ping(number, seconds) is False and self._answers[number]

    def _ping(self, number: int, seconds: float) -> bool | None:
        """False if the window is still there and silent. None if it takes no pings."""
        window, ping, token = self._resource(number), self.display.get_atom("_NET_WM_PING"), next(self._pings)
        self.root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)  # GTK's; Qt's
        try:
            if ping not in list(self._property(window, "WM_PROTOCOLS")):
                return None
            data = (32, [ping, token, number, 0, 0])
            window.send_event(
                ClientMessage(window=number, client_type=self.display.get_atom("WM_PROTOCOLS"), data=data)
            )
            began = time.monotonic()
            while window.get_attributes().map_state == X.IsViewable:
                if not self.display.pending_events():
                    select.select([self.display], [], [], 0.02)
                while self.display.pending_events():
                    event = self.display.next_event()
                    if event.type == X.ClientMessage and list(event.data[1][:2]) == [ping, token]:
                        self._answers[number] = True
                        return True
                if time.monotonic() > began + (_LAST_SECONDS if self._cancelled() else seconds):
                    self._answers.setdefault(number, False)
                    return False
        except VANISHED:
            pass
        finally:
            self.root.change_attributes(event_mask=0)
        return True

    def picture(self, box: Box) -> Picture:
        shot = self._camera.grab({"left": box.x, "top": box.y, "width": box.width, "height": box.height})
        return Picture(box, shot.raw)

    def close(self) -> None:
        with contextlib.suppress(mss.ScreenShotError):
            self._camera.close()
        with contextlib.suppress(error.ConnectionClosedError):
            self.display.close()
