"""Which of the applications' top-level elements belongs to which X window."""

from dataclasses import dataclass

from surehand.desktop.linux.bus import DAEMON, NULL_PATH, REGISTRY, Bus, Call, Ref, attribute, method
from surehand.desktop.linux.roles import Role
from surehand.desktop.linux.tree import Placement
from surehand.desktop.linux.x11 import Screen
from surehand.screen import Box, Window


@dataclass(frozen=True)
class Frame:
    """A top-level element of an application."""

    ref: Ref
    name: str
    extents: list[int] | None
    toolkit: str
    """Its name and major version, such as "gtk3"."""

    @property
    def gtk4(self) -> bool:
        return self.toolkit == "gtk4"


class Frames:
    def __init__(self, bus: Bus, screen: Screen) -> None:
        self._bus, self._screen = bus, screen
        self._processes: dict[str, int] = {}
        self._toolkits: dict[str, str] = {}
        self.sources: list[str] = []
        """The bus names of the applications that were found last."""
        self.known: list[str] = []
        """Those of all applications."""

    def of(self, members: list[Window]) -> list[Frame]:
        bus = self._bus
        applications = [(name, path) for name, path in bus.one(method(REGISTRY, "Accessible.GetChildren")) or ()]
        self.known = [name for name, _ in applications]
        new = [name for name, _ in applications if name not in self._processes]
        calls = [Call(DAEMON, DAEMON[0], "GetConnectionUnixProcessID", "s", [name]) for name in new]
        self._processes |= dict(zip(new, bus.ask(calls), strict=True))
        own = [ref for ref in applications if self._processes[ref[0]] in {window.process for window in members}]
        if own:
            children = bus.ask([method(ref, "Accessible.GetChildren") for ref in own])
        else:  # A sandboxed application has another process id on the bus, so only its title can tell.
            children = bus.ask([method(ref, "Accessible.GetChildren") for ref in applications], 0.3, partial=True)
        refs = [(name, path) for some in children for name, path in some or () if path != NULL_PATH]
        for name in {name for name, _ in refs} - self._toolkits.keys():
            application = (name, REGISTRY[1])
            toolkit, version = bus.ask(
                [attribute(application, f"Application.{it}") for it in ("ToolkitName", "Version")]
            )
            self._toolkits[name] = f"{toolkit}{str(version)[:1]}".lower()
        calls = [call for ref in refs for call in (attribute(ref, "Accessible.Name"), Placement().extents(ref))]
        replies = bus.ask(calls)
        frames = [
            Frame(ref, name or "", extents, self._toolkits[ref[0]])
            for ref, name, extents in zip(refs, replies[::2], replies[1::2], strict=True)
        ]
        if not own:
            titles = {window.title for window in members}
            matching = {f.ref[0] for f in frames if f.name in titles and any(_fits(w, f) for w in members)}
            frames = [frame for frame in frames if frame.ref[0] in matching]
        self.sources = list({name for name, _ in own} | {frame.ref[0] for frame in frames})
        return frames

    def unlisted_menus(self) -> list[Frame]:
        """Qt puts a right-click menu nowhere in its tree. Only the event of its appearing tells of it."""
        qt = [name for name in self.sources if self._toolkits.get(name, "").startswith("qt")]
        refs = [ref for ref in dict.fromkeys(self._bus.shown.copy()) if ref[0] in qt]
        roles = self._bus.ask([method(ref, "Accessible.GetRole") for ref in refs])
        menus = [ref for ref, role in zip(refs, roles, strict=True) if role == Role.POPUP_MENU]
        places = self._bus.ask([Placement().extents(ref) for ref in menus])
        return [Frame(ref, "", extents, self._toolkits[ref[0]]) for ref, extents in zip(menus, places, strict=True)]

    def placement(self, window: Window, frame: Frame) -> Placement:
        scale = _scale(window, frame)
        if frame.gtk4:  # It knows positions only within its window.
            left, top = self._screen.shadow(window.id)
            if not left and frame.extents:  # Without a compositor it draws a plain border in the shadow's place.
                left = top = max(0, window.box.width - frame.extents[2] * scale) // 2
            return Placement(window.box.x + left, window.box.y + top, scale, system=1)
        return Placement(scale=scale)


def _scale(window: Window, frame: Frame) -> int:
    """Toolkits count in logical pixels on a dense screen."""
    return max(1, round(window.box.width / frame.extents[2])) if frame.extents and frame.extents[2] > 0 else 1


def alike(one: Box, other: Box) -> bool:
    shared = one.clip(other)
    return shared.width * shared.height > 0.6 * max(one.width * one.height, other.width * other.height, 1)


def _fits(window: Window, frame: Frame) -> bool:
    box = Placement(scale=_scale(window, frame)).box(frame.extents)
    return alike(box._replace(x=window.box.x, y=window.box.y) if frame.gtk4 else box, window.box)


def frame_of(window: Window, frames: list[Frame]) -> Frame | None:
    def misfit(frame: Frame) -> tuple[bool, int]:
        box = Placement(scale=_scale(window, frame)).box(frame.extents)
        return frame.name != window.title, sum(abs(a - b) for a, b in zip(box, window.box, strict=True))

    return min((frame for frame in frames if _fits(window, frame)), key=misfit, default=None)
