"""A look: finds the accessibility trees of a window, its dialogs and its pop-ups, and reads them."""

import time
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import product
from pathlib import Path

from surehand.desktop.linux import grids, menu_model, pages
from surehand.desktop.linux.bus import Bus, Ref, Silent, attribute, method
from surehand.desktop.linux.controls import STATE_NAMES, content, controls_of, rows_of
from surehand.desktop.linux.details import complete
from surehand.desktop.linux.direct import Direct
from surehand.desktop.linux.frames import Frame, Frames, alike, frame_of
from surehand.desktop.linux.gtk4 import place_popover
from surehand.desktop.linux.memory import Memory
from surehand.desktop.linux.roles import Role, State
from surehand.desktop.linux.shortcuts import Shortcuts
from surehand.desktop.linux.tree import MOST_ELEMENTS, MOST_TEXT, Node, Placement, Walk
from surehand.desktop.linux.x11 import Screen
from surehand.desktop.protocol import Surface
from surehand.errors import NotReady, SurehandError
from surehand.screen import Box, Control, Layer, Look, Value, Window, unblocked

_CHOICES = ("MenuItem", "ListItem", "DataItem")
_QUIET, _PATIENCE = 0.04, 0.3
"""A change has come to rest after so long with no event, or so long in all."""


class Reader:
    def __init__(self, bus: Bus, screen: Screen) -> None:
        self._bus, self._screen = bus, screen
        self._frames = Frames(bus, screen)
        self._direct = Direct(bus)
        self._shortcuts, self._memory = Shortcuts(self._direct), Memory(self._direct)
        self._vanished: set[Ref] = set()
        self._looked_at = 0.0
        self.muddled: list[Node] = []
        """The lists of the last look whose cells were left out, because they may name other rows."""
        self.last = Look(None)
        self.nodes: dict[str, Node] = {}
        """The elements of the last look, by id."""
        self.dialogs_seen: dict[Ref, float] = {}
        """When each of a browser's own dialogs was first seen."""

    def forget(self) -> None:
        """Make the next look read everything."""
        self._memory.forget()

    def close(self) -> None:
        self._direct.keep(())

    def wait(self, seconds: float) -> bool:
        return self._bus.wait(self._frames.sources, self._looked_at, seconds, _QUIET, _PATIENCE)

    def let_rest(self) -> None:
        """Wait out a change that comes in bursts."""
        self._bus.wait(self._frames.sources, time.monotonic(), 1, _PATIENCE, 3, brief=_PATIENCE)

    def look(self, root: int | None, beyond: int) -> Look:
        self._looked_at, self.muddled = time.monotonic(), []
        windows = self._screen.windows()
        members = unblocked(windows, root)
        if not members:
            self._frames.sources = []
            return Look(None, (), windows)
        front = next((window for window in members if window.active and window.dialog), members[-1])
        try:
            frames, surfaces, screen = self._frames.of(members), self._screen.surfaces(), self._screen.box
            self._direct.keep(self._frames.known)
            view = reduce(Box.join, (window.box for window in members)).clip(screen)
            # The frames came by the bus, and so after all earlier events.
            self._memory.begin(self._screen.picture(screen if view.empty else view), surfaces, self._bus.touched())
            read = partial(self._read, front, members, windows, surfaces, screen, beyond)
            self.last = read(frames.copy())
            if self._memory.doubtful:
                self._memory.forget()
                self.last = read(frames)
        except Silent:
            raise Silent(f'The window "{front.title}" is not responding.') from None
        return self.last

    def _read(
        self, front: Window, members: list[Window], windows: tuple[Window, ...], surfaces: list[Surface], screen: Box,
        beyond: int, frames: list[Frame],
    ) -> Look:  # fmt: skip
        popups = [surface.box for surface in surfaces if surface.window is None]
        roots: list[tuple[Node, int, Layer]] = []
        gtk4 = any(frame.gtk4 for frame in frames)
        for window in reversed(members):
            if frame := frame_of(window, frames):
                frames.remove(frame)
                placement = self._frames.placement(window, frame)
                layer = Layer.DIALOG if window.dialog else Layer.WINDOW
                roots.append(
                    (Node(frame.ref, placement, window.box.clip(screen), toolkit=frame.toolkit), window.id, layer)
                )
        complete_set = len(roots) == len(members)
        scale = roots[0][0].placement.scale if roots else 1
        for frame in frames + self._frames.unlisted_menus() if popups else ():
            box = Placement(scale=scale).box(frame.extents)
            if any(alike(box, popup) for popup in popups):
                roots.append(
                    (
                        Node(frame.ref, Placement(scale=scale), screen, toolkit=frame.toolkit, floating=True),
                        front.id,
                        Layer.POPUP,
                    )
                )

        # GTK 4 does not mark what is showing.
        walk = Walk(self._memory, screen, beyond, State.VISIBLE if gtk4 else State.SHOWING)
        for node, _, _ in roots:  # One by one: a menu's items are listed under both their menu and their pop-up.
            walk.read([node])
        # A menu that was read as part of an earlier tree is left bare.
        roots = [(top, window, layer) for top, window, layer in roots if top.role or layer is not Layer.POPUP]
        self.muddled = [node for top, _, _ in roots for node in top.walk() if self._is_muddled(node)]
        for table in self.muddled:
            table.children, table.partial = [], True
        complete(self._memory, [node for node, _, _ in roots])
        self._memory.end([(node, window) for node, window, _ in roots])
        self.nodes = {node.id: node for top, _, _ in roots for node in top.walk()}

        for top, popup in product((top for top, _, _ in roots if top.toolkit == "gtk4"), popups):
            place_popover(top, popup)
        for node in self.nodes.values() if popups and not gtk4 else ():
            _place_in_popup(node, popups)
        plain = [node for node in self.nodes.values() if node.in_popup and node.role == Role.MENU_ITEM]
        ticks = self._ticks(front.id) if plain else {}
        for node in plain:
            if (ticked := ticks.get(node.name.strip())) is not None:
                node.states |= State.CHECKABLE | State.CHECKED * ticked
        self.dialogs_seen = {
            node.ref: self.dialogs_seen.get(node.ref, time.monotonic())
            for node in self.nodes.values()
            if node.is_browser_dialog
        }
        controls = [control for node, window, layer in roots for control in controls_of(node, window, layer)]
        controls.sort(key=lambda control: "offscreen" in control.states)
        controls = [_labelled(control, number) for number, control in enumerate(controls, 1)]
        # Some elements stay listed for ever after their end; only a new one means that the window was changing.
        torn, self._vanished = bool(walk.vanished - self._vanished), walk.vanished
        stop = pages.stop_button(self.nodes.values())
        # A program that is not on the bus has no tree to wait for.
        loading = (
            walk.loading
            or torn
            or (not (complete_set and controls) and bool(self._frames.sources))
            or bool(stop and pages.is_fetching(stop.description))
        )
        front = replace(front, terminal=not controls and _holds_a_terminal(front.process))
        return Look(front, tuple(controls), windows, loading or bool(self.muddled), walk.more, walk.cut, self._cursor())

    def _cursor(self) -> str:
        texts = [n.ref for n in self.nodes.values() if n.states & State.FOCUSED and n.text is not None]
        calls = [
            c for ref in texts for c in (attribute(ref, "Text.CaretOffset"), method(ref, "Text.GetSelection", "i", 0))
        ]
        return repr((texts, self._direct.ask(calls))) if texts else ""

    def _is_muddled(self, table: Node) -> bool:
        """When Thunar sorts its list, as after a renaming, each cell keeps its place and its old text."""
        if table.is_folder_list:
            self._bus.one(method(table.ref, "Accessible.GetRole"))  # Its events come before this reply.
        return table.is_folder_list and table.ref in self._bus.rewritten

    def _ticks(self, window: int) -> dict[str, bool]:
        return menu_model.ticks(self._bus, self._screen.gtk_properties(window))

    def node(self, control: Control) -> Node:
        if control.id not in self.nodes:
            raise NotReady(f"The {control} is no longer there.")
        return self.nodes[control.id]

    def read(self, control: Control) -> Value:
        old = self.node(control)
        if old.is_sheet:
            with self._cursor_aside(old):
                return grids.sheet_rows(self._bus, old.ref)
        if old.parent and old.parent.is_sheet and old.states & State.FOCUSED:
            place = grids.place_of(self._bus, old.parent.ref, old.ref)
            with self._cursor_aside(old.parent):
                return grids.text_at(self._bus, old.parent.ref, place)
        if control.type not in ("Table", "List", "Tree", "Document") or control.value is not None:
            return content(old) if "truncated" in control.states else control.text
        node = Node(old.ref, old.placement, old.clip, toolkit=old.toolkit, page=old.page, scrolls=old.scrolls)
        walk = Walk(self._direct, self._screen.box, MOST_ELEMENTS)
        walk.read([node])
        if walk.more:
            raise SurehandError(f"The {control} has too many elements to read. The limit is {MOST_ELEMENTS:,}.")
        if walk.loading or walk.vanished - self._vanished or self._is_muddled(old):
            raise NotReady(f"The {control} changed while it was read.")
        complete(self._direct, [node])
        return content(node) if control.type == "Document" else rows_of(node)

    def shortcuts(self, window: int) -> list[tuple[Control, str]]:
        return self._shortcuts.of(self.last, self.nodes)

    def _cursor_aside(self, sheet: Node) -> AbstractContextManager[None]:
        current = next((cell for cell in sheet.children if cell.states & State.FOCUSED), None)
        return grids.cursor_aside(self._bus, sheet.ref, current.ref) if current else nullcontext()

    def refresh(self, control: Control) -> Control | None:
        name, _, path = control.id.partition("/")
        self._looked_at = time.monotonic()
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

    def where(self, control: Control) -> Box:
        node = self.node(control)
        self._looked_at = time.monotonic()
        return node.placement.box(self._bus.one(node.placement.extents(node.ref)))


def _labelled(control: Control, number: int) -> Control:
    if len(control.name) > MOST_TEXT:
        control = replace(control, name=control.name[:MOST_TEXT], states=(*control.states, "truncated"))
    return replace(control, label=str(number))


def _holds_a_terminal(process: int) -> bool:
    with suppress(OSError):
        return any(descriptor.readlink().name == "ptmx" for descriptor in Path(f"/proc/{process}/fd").iterdir())
    return False


def _place_in_popup(menu: Node, popups: list[Box]) -> None:
    """Mark the items of an open menu or drop-down. Those that reach past its surface are scrolled out of view."""
    items = [item for item in menu.children if item.floating and item.type in _CHOICES and not item.box.empty]
    popup = next(
        (popup for popup in reversed(popups) for item in items if popup.holds(*item.box.clip(item.clip).centre)), None
    )
    for item in menu.children:
        if popup and item.type in _CHOICES:
            item.in_popup, item.clip = True, item.clip.clip(popup)
            item.offscreen = item.box.empty or item.box.clip(item.clip).height < 0.6 * item.box.height
