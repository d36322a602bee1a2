"""A look: finds the accessibility trees of a window, its dialogs and its pop-ups, and reads them."""

import time
from dataclasses import dataclass, replace

from surehand.desktop.linux import grids, menu_model
from surehand.desktop.linux.bus import DAEMON, NULL_PATH, REGISTRY, Bus, Call, Ref, Silent, attribute, method
from surehand.desktop.linux.controls import STATE_NAMES, content, controls_of, rows_of
from surehand.desktop.linux.details import complete
from surehand.desktop.linux.roles import Role, State
from surehand.desktop.linux.tree import MOST_ELEMENTS, Node, Placement, Walk
from surehand.desktop.linux.x11 import Screen, Surface
from surehand.errors import NotReady, SurehandError
from surehand.screen import Box, Control, Layer, Look, Value, Window, family

_CHOICES = ("MenuItem", "ListItem", "DataItem")
_CLICK_GUARD_SECONDS = 0.55


@dataclass(frozen=True)
class _Frame:
    """A top-level element of an application."""

    ref: Ref
    name: str
    extents: list[int] | None
    toolkit: str
    """Its name and major version, such as "gtk3"."""

    @property
    def gtk4(self) -> bool:
        return self.toolkit == "gtk4"


def unblocked(windows: tuple[Window, ...], root: int | None) -> list[Window]:
    """A window and its dialogs, less those that a modal dialog blocks; the topmost last."""
    members = family(windows, root)
    modal = [window for window in members if window.modal]
    return family(windows, modal[-1].id) if modal else members


def surface_at(surfaces: list[Surface], x: int, y: int) -> Surface | None:
    return next((surface for surface in reversed(surfaces) if surface.box.holds(x, y)), None)


class Reader:
    def __init__(self, bus: Bus, screen: Screen) -> None:
        self._bus, self._screen = bus, screen
        self._processes: dict[str, int] = {}
        self._toolkits: dict[str, str] = {}
        self._nodes: dict[str, Node] = {}
        self._vanished: set[Ref] = set()
        self._dialogs: dict[Ref, float] = {}
        self.sources: list[str] = []
        """The bus names of the applications in the last look."""
        self.looked_at = 0.0

    def look(self, root: int | None, beyond: int) -> Look:
        self.looked_at = time.monotonic()
        windows = self._screen.windows()
        members = unblocked(windows, root)
        if not members:
            self.sources = []
            return Look(None, (), windows)
        front = next((window for window in members if window.active and window.dialog), members[-1])
        try:
            return self._read(front, members, windows, beyond)
        except Silent:
            raise Silent(f'The window "{front.title}" is not responding.') from None

    def _read(self, front: Window, members: list[Window], windows: tuple[Window, ...], beyond: int) -> Look:
        frames, surfaces, screen = self._frames(members), self._screen.surfaces(), self._screen.box
        popups = [surface.box for surface in surfaces if surface.window is None]
        roots: list[tuple[Node, int, Layer]] = []
        gtk4 = any(frame.gtk4 for frame in frames)
        for window in reversed(members):
            if frame := _frame_of(window, frames):
                frames.remove(frame)
                placement = self._placement(window, frame)
                layer = Layer.DIALOG if window.dialog else Layer.WINDOW
                roots.append(
                    (Node(frame.ref, placement, window.box.clip(screen), toolkit=frame.toolkit), window.id, layer)
                )
        complete_set = len(roots) == len(members)
        scale = roots[0][0].placement.scale if roots else 1
        for frame in frames:
            box = Placement(scale=scale).box(frame.extents)
            if any(_alike(box, popup) for popup in popups):
                roots.append(
                    (
                        Node(frame.ref, Placement(scale=scale), screen, toolkit=frame.toolkit, floating=True),
                        front.id,
                        Layer.POPUP,
                    )
                )

        # GTK 4 does not mark what is showing.
        walk = Walk(self._bus, screen, beyond, State.VISIBLE if gtk4 else State.SHOWING)
        for node, _, _ in roots:  # One by one: a menu's items are listed under both their menu and their pop-up.
            walk.read([node])
        complete(self._bus, [node for node, _, _ in roots])
        self._nodes = {node.id: node for top, _, _ in roots for node in top.walk()}

        for node in self._nodes.values() if popups else ():
            _place_in_popup(node, popups)
        plain = [node for node in self._nodes.values() if node.in_popup and node.role == Role.MENU_ITEM]
        ticks = self._ticks(front.id) if plain else {}
        for node in plain:
            if (ticked := ticks.get(node.name.strip())) is not None:
                node.states |= State.CHECKABLE | State.CHECKED * ticked
        self._dialogs = {
            node.ref: self._dialogs.get(node.ref, time.monotonic())
            for node in self._nodes.values()
            if node.is_browser_dialog
        }
        controls = [control for node, window, layer in roots for control in controls_of(node, window, layer)]
        controls.sort(key=lambda control: "offscreen" in control.states)
        controls = [replace(control, label=str(number)) for number, control in enumerate(controls, 1)]
        # Some elements stay listed for ever after their end; only a new one means that the window was changing.
        torn, self._vanished = bool(walk.vanished - self._vanished), walk.vanished
        return Look(front, tuple(controls), windows, loading=walk.loading or torn or not complete_set, more=walk.more)

    def _ticks(self, window: int) -> dict[str, bool]:
        return menu_model.ticks(self._bus, self._screen.gtk_properties(window))

    def _frames(self, members: list[Window]) -> list[_Frame]:
        bus = self._bus
        applications = [(name, path) for name, path in bus.one(method(REGISTRY, "Accessible.GetChildren")) or ()]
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
            _Frame(ref, name or "", extents, self._toolkits[ref[0]])
            for ref, name, extents in zip(refs, replies[::2], replies[1::2], strict=True)
        ]
        if not own:
            titles = {window.title for window in members}
            matching = {f.ref[0] for f in frames if f.name in titles and any(_fits(w, f) for w in members)}
            frames = [frame for frame in frames if frame.ref[0] in matching]
        self.sources = list({name for name, _ in own} | {frame.ref[0] for frame in frames})
        return frames

    def _placement(self, window: Window, frame: _Frame) -> Placement:
        scale = _scale(window, frame)
        if frame.gtk4:  # It knows positions only within its window.
            left, top = self._screen.shadow(window.id)
            return Placement(window.box.x + left, window.box.y + top, scale, system=1)
        return Placement(scale=scale)

    def node(self, control: Control) -> Node:
        if control.id not in self._nodes:
            raise NotReady(f"The {control} is no longer there.")
        return self._nodes[control.id]

    def read(self, control: Control) -> Value:
        old = self.node(control)
        if old.is_sheet:
            return grids.sheet_rows(self._bus, old.ref)
        if control.type not in ("Table", "List", "Tree", "Document") or control.value is not None:
            return content(old) if "truncated" in control.states else control.text
        node = Node(old.ref, old.placement, old.clip, page=old.page, scrolls=old.scrolls)
        walk = Walk(self._bus, self._screen.box, MOST_ELEMENTS)
        walk.read([node])
        if walk.more:
            raise SurehandError(f"The {control} has more than {MOST_ELEMENTS:,} elements, which is too many to read.")
        if walk.loading or walk.vanished - self._vanished:
            raise NotReady(f"The {control} changed while it was read.")
        complete(self._bus, [node])
        return content(node) if control.type == "Document" else rows_of(node)

    def refresh(self, control: Control) -> Control | None:
        name, _, path = control.id.partition("/")
        self.looked_at = time.monotonic()
        reply = self._bus.one(method((name, f"/{path}"), "Accessible.GetState"))
        if not reply or reply[0] & State.DEFUNCT:
            return None
        bits = reply[0] | reply[1] << 32
        if control.type == "MenuItem" and (ticked := self._ticks(control.window).get(control.name)) is not None:
            bits = bits & ~State.CHECKED | State.CHECKED * ticked
        elif control.type == "Document":  # The focus is on one of its paragraphs.
            bits |= State.FOCUSED * ("focused" in self._look_again(control))
        kept = [state for state in control.states if state not in STATE_NAMES]
        return replace(control, states=(*kept, *(state for state, mask in STATE_NAMES.items() if bits & mask)))

    def _look_again(self, control: Control) -> tuple[str, ...]:
        now = self.look(control.window, 0).again(control)
        return now.states if now else ()

    def still_there(self, control: Control) -> None:
        """Raise unless the control is as the last look saw it: there, enabled, in its place and under its name."""
        node = self.node(control)
        for outer in node.ancestors():  # Chromium ignores a click on a dialog that has only just appeared.
            time.sleep(max(0, self._dialogs.get(outer.ref, -1) + _CLICK_GUARD_SECONDS - time.monotonic()))
        states, extents, name = self._bus.ask(
            [
                method(node.ref, "Accessible.GetState"),
                node.placement.extents(node.ref),
                attribute(node.ref, "Accessible.Name"),
            ]
        )
        bits = states[0] if states else State.DEFUNCT
        if bits & State.DEFUNCT or bits & State.SHOWING != node.states & State.SHOWING:
            raise NotReady(f"The {control} is no longer there.")
        if not bits & (State.ENABLED | State.SENSITIVE):
            raise NotReady(f"The {control} is disabled.")
        if node.placement.box(extents) != node.box:
            raise NotReady(f"The {control} is moving.")
        if name and node.name and name != node.name and control.type != "ComboBox":
            raise NotReady(f'The {control} has changed to "{name}".')

    def where(self, control: Control) -> Box:
        node = self.node(control)
        self.looked_at = time.monotonic()
        return node.placement.box(self._bus.one(node.placement.extents(node.ref)))

    def on_top_in_page(self, control: Control, x: int, y: int) -> bool:
        """Whether a click here reaches the control, and not something that its web page has laid over it."""
        node = self.node(control)
        if not node.page or control.layer is Layer.POPUP:
            return True
        # Chromium answers from boxes alone at first, and with the true answer once its renderer has been asked.
        hit = node.placement.hit(node.page.ref, x, y)
        self._bus.one(hit)
        for pause in (0.02, 0.05, 0.1):
            time.sleep(pause)
            ref = self._bus.one(hit)
            if ref and self._reaches(self._nodes.get(ref[0] + ref[1]), node, (ref[0], ref[1])):
                return True
        return False

    def _reaches(self, found: Node | None, node: Node, ref: Ref) -> bool:
        for _ in range(6):  # The look leaves out the insides of buttons and fields.
            if found or not (parent := self._bus.one(attribute(ref, "Accessible.Parent"))):
                break
            ref = (parent[0], parent[1])
            found = self._nodes.get(ref[0] + ref[1])
            if found is not node and found:
                return False
        if not found:
            return False
        chain = [found, *found.ancestors()]
        if node in chain or (node.type == "Text" and found is node.parent):
            return True
        if (date := next((n for n in node.ancestors() if n.role == Role.DATE_EDITOR), None)) and date in chain:
            return True
        # A styled check box lies under its own label.
        label = next((n for n in chain if n.role == Role.LABEL), None)
        return label is not None and node.type in ("CheckBox", "RadioButton")


def _place_in_popup(menu: Node, popups: list[Box]) -> None:
    """Mark the items of an open menu or drop-down. Those that reach past its surface are scrolled out of view."""
    items = [item for item in menu.children if item.floating and item.type in _CHOICES and not item.box.empty]
    popup = next(
        (popup for popup in reversed(popups) for item in items if popup.holds(*item.box.clip(item.clip).centre)), None
    )
    for item in menu.children if popup else ():
        assert popup
        if item.type in _CHOICES:
            item.in_popup, item.clip = True, item.clip.clip(popup)
            item.offscreen = item.box.empty or item.box.clip(item.clip).height < 0.6 * item.box.height


def _scale(window: Window, frame: _Frame) -> int:
    """Toolkits count in logical pixels on a dense screen."""
    return max(1, round(window.box.width / frame.extents[2])) if frame.extents and frame.extents[2] > 0 else 1


def _alike(one: Box, other: Box) -> bool:
    shared = one.clip(other)
    return shared.width * shared.height > 0.6 * max(one.width * one.height, other.width * other.height, 1)


def _fits(window: Window, frame: _Frame) -> bool:
    box = Placement(scale=_scale(window, frame)).box(frame.extents)
    return _alike(box._replace(x=window.box.x, y=window.box.y) if frame.gtk4 else box, window.box)


def _frame_of(window: Window, frames: list[_Frame]) -> _Frame | None:
    def misfit(frame: _Frame) -> tuple[bool, int]:
        box = Placement(scale=_scale(window, frame)).box(frame.extents)
        return frame.name != window.title, sum(abs(a - b) for a, b in zip(box, window.box, strict=True))

    return min((frame for frame in frames if _fits(window, frame)), key=misfit, default=None)
