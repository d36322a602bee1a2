"""Mouse and keys, sent only to the window and control that they are meant for."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Literal

from surehand.desktop.aiming import NO_CLICK, LastClick, points_of, window_for_input
from surehand.desktop.linux.bus import Bus, Ref, method
from surehand.desktop.linux.claim import Claim
from surehand.desktop.linux.crashes import Crashes
from surehand.desktop.linux.keyboard import Keyboard
from surehand.desktop.linux.last_moment import check_unchanged, reaches
from surehand.desktop.linux.mouse import Mouse, Spot
from surehand.desktop.linux.reach import Reach
from surehand.desktop.linux.reading import Reader
from surehand.desktop.linux.restorer import Restorer
from surehand.desktop.linux.turns import Turns
from surehand.desktop.linux.x11 import Screen, surface_at
from surehand.errors import NotReady, SurehandError
from surehand.keys import Chord
from surehand.screen import DIALS, Box, Control, Layer, Look, Window

_KEY_GAP, _SLOW_KEY_GAP = 0.003, 0.015
_SCROLL_ANYWHERE = 6
_MOST_TURNS = 12
_DOUBLE_CLICK_SECONDS = 0.55
_SWAP_SECONDS = 0.1


def _may_sort(control: Control) -> bool:
    return control.type == "HeaderItem" or (control.type == "MenuItem" and "checkable" in control.states)


class Input:
    def __init__(
        self, screen: Screen, bus: Bus, claim: Claim, restorer: Restorer, cancelled: Callable[[], bool], patience: float
    ) -> None:
        self._screen, self._bus, self._cancelled, self._patience = screen, bus, cancelled, patience
        self._reader, self._reach = Reader(bus, screen), Reach(screen)
        self._crashes = Crashes(screen, bus, self._reader)
        self._keyboard = Keyboard(screen, restorer)
        self._mouse = Mouse(screen, self._reach, claim, restorer, cancelled)
        self._clicked = NO_CLICK
        self._closing: int | None = None
        """The window that was last asked to close, which need not be the one that is looked at."""
        self._reloaded: set[Ref] = set()

    def activate(self, window: int) -> None:
        self._focus(window, whole_family=True)

    def _focus(self, window: int, whole_family: bool) -> Window:
        windows = self._screen.windows()
        self._crashes.mind(window, windows)
        chosen = window_for_input(windows, window, whole_family)
        if not chosen.active:
            self._screen.activate(chosen)
            self._screen.catch_up(chosen.id)
        return chosen

    def _reload_muddled_folder(self, look: Look) -> bool:
        """Only reloading makes such a list say what it shows. Gives whether that was done."""
        window = look.window
        if not window or window.dialog or not window.active or self._menu_is_open():
            return False
        self._send(window.id, [("F5",)], 0)
        self._reader.let_rest()
        self._reloaded |= {table.ref for table in self._reader.muddled}
        self._bus.rewritten -= {table.ref for table in self._reader.muddled}
        return True

    def _mind_sorting(self, control: Control) -> None:
        """No event tells that a folder's list was sorted: by this click, or by a person before the first one."""
        lists = {node.ref for node in self._reader.nodes.values() if node.is_folder_list}
        around = lists & {outer.ref for outer in self._reader.node(control).ancestors()}
        if _may_sort(control):
            self._bus.rewritten |= lists
        elif around - self._reloaded or around & self._bus.rewritten:
            self._bus.rewritten |= around
            raise NotReady("The list is being reloaded.")

    def _suspect_sorting(self, clicks: Sequence[tuple[int, int]]) -> None:
        """The same for a person's clicks."""
        lists = {node.ref for node in self._reader.nodes.values() if node.is_folder_list}
        sorts = any(_may_sort(c) and c.box.holds(*point) for point in clicks for c in self._reader.last.visible)
        self._bus.rewritten |= lists if sorts else lists - self._reloaded

    def close_window(self, window: int) -> None:
        self._screen.close_window(self._focus(window, whole_family=False).id)
        self._crashes.note_input()
        self._closing = window

    def _aim(self, control: Control, even_disabled: bool = False) -> Spot:
        """A point at which input reaches this control and nothing else, checked at the last moment."""
        if control.layer is not Layer.POPUP:
            window = self._focus(control.window, whole_family=False)
            if "submenu" not in control.states and self._menu_is_open():
                self.dismiss()
                raise NotReady("A menu or drop-down is in the way.")
        surfaces = self._screen.surfaces()
        for x, y in points_of(control, self._reader.last):
            top = surface_at(surfaces, x, y)
            own = None if control.layer is Layer.POPUP else control.window
            if top and top.window == own and (control.drawn or reaches(self._bus, self._reader, control, x, y)):
                spot = self._spot(control, x, y)
                if self._screen.is_frozen(control.window, 2):  # Once it answers, it also knows where it has moved to.
                    raise NotReady(f"The window of the {control} is not responding.")
                if not control.drawn:
                    check_unchanged(self._bus, self._reader, control, even_disabled)
                return spot
        if control.layer is not Layer.POPUP:
            self._screen.activate(window)  # It may have the focus and still lie behind another window.
            if not control.drawn:
                self._uncover(control)
        raise NotReady(f"The {control} is covered by something else.")

    def _menu_is_open(self) -> bool:
        has_popup = any(surface.window is None for surface in self._screen.surfaces())
        return has_popup and (self._screen.pointer_is_grabbed() or self._popup_has_choices())

    def _popup_has_choices(self) -> bool:
        return any(c.layer is Layer.POPUP and c.type in ("MenuItem", "ListItem") for c in self._reader.last.controls)

    def dismiss(self) -> None:
        for _ in range(6):
            window = self._screen.active()
            if not window or not self._menu_is_open():
                return
            popups = sum(surface.window is None for surface in self._screen.surfaces())
            self._keyboard.send([("Escape",)], window, 0, lambda _: nullcontext())
            self._screen.catch_up(window)
            deadline = time.monotonic() + 0.5
            while sum(surface.window is None for surface in self._screen.surfaces()) >= popups:
                if time.monotonic() > deadline:
                    return  # A further Escape might reach the dialog behind it.
                time.sleep(0.01)

    def _spot(self, control: Control, x: int, y: int) -> Spot:
        seen = next((window.box for window in self._reader.last.windows if window.id == control.window), None)
        return Spot(control, (x, y), self._reach.top_at(x, y), seen)

    def _ready(self, control: Control, even_disabled: bool = False) -> Spot:
        spot = self._aim(control, even_disabled)
        if not control.drawn:
            self._mind_sorting(control)
        return spot

    def click(self, control: Control, button: Literal["left", "right"] = "left", count: int = 1) -> None:
        if not control.drawn and (node := self._reader.node(control)).is_browser_option:
            # Chromium reports these at the places that they would have if the list had never scrolled.
            self.dismiss()
            self._bus.one(method(node.ref, "Action.DoAction", "i", 0))
            return
        self._clicked.wait_out(control, _DOUBLE_CLICK_SECONDS, count)
        spot = self._ready(control)
        if not control.drawn and node.page and node.caption:
            # An icon is often swapped for another under the pointer, and is not there until that has loaded.
            self._mouse.hover(spot)
            time.sleep(_SWAP_SECONDS)
            spot = self._ready(control)
        self._mouse.click(spot, 1 if button == "left" else 3, count)
        self._crashes.note_input(clicked=control)
        self._clicked = LastClick(spot.point, time.monotonic())
        self._screen.catch_up(control.window)

    def ctrl_click(self, control: Control) -> None:
        self._clicked.wait_out(control, _DOUBLE_CLICK_SECONDS)
        self._mouse.ctrl_click(spot := self._ready(control))
        self._clicked = LastClick(spot.point, time.monotonic())
        self._screen.catch_up(control.window)

    def hover(self, control: Control) -> None:
        self._mouse.hover(self._aim(control))
        self._screen.catch_up(control.window)

    def drag(self, source: Control, destination: Control) -> None:
        self._clicked.wait_out(source, _DOUBLE_CLICK_SECONDS)
        via, end = self._sweep(source, destination) or (None, None)
        spot = self._aim(replace(destination, box=Box(*end, 1, 1)) if end else destination)
        self._mouse.drag(self._ready(source), spot, via)
        self._screen.catch_up(source.window)

    def _sweep(self, source: Control, destination: Control) -> list[tuple[int, int]]:
        """In a page's sortable list, an item gives up its place only to a pointer that crosses its middle."""
        if not all(c.type == "ListItem" and not c.drawn and c.box.width > 1 for c in (source, destination)):
            return []
        one, other = self._reader.node(source), self._reader.node(destination)
        if not one.page or one.parent is not other.parent:
            return []
        box = other.box.clip(other.clip)
        points = [(int(box.x + box.width * part), int(box.y + box.height * part)) for part in (0.3, 0.7)]
        return points if one.index < other.index else points[::-1]

    def scroll(self, control: Control, right: int, down: int) -> None:
        self._mouse.wheel(self._ready(control, even_disabled=True), right, down)
        self._screen.catch_up(control.window)

    def _scroll_to(self, control: Control) -> bool:
        node = self._reader.node(control)
        return bool(self._bus.one(method(node.drawn_as or node.ref, "Component.ScrollTo", "u", _SCROLL_ANYWHERE)))

    def _uncover(self, control: Control) -> None:
        """A page's fixed bars lie at its edges, which is just where scrolling into view leaves a control."""
        node = self._reader.node(control)
        if not node.page:
            self._scroll_to(control)
            return
        at, y = node.placement, node.page.box.centre[1] - node.box.height // 2
        point = (node.box.x - at.x) // at.scale, (y - at.y) // at.scale
        self._bus.one(method(node.drawn_as or node.ref, "Component.ScrollToPoint", "uii", at.system, *point))

    def reveal(self, control: Control) -> bool:
        node = self._reader.node(control)
        if node.is_browser_option:
            return True
        if control.layer is not Layer.POPUP:
            self._focus(control.window, whole_family=False)
        if not self._scroll_to(control) and not (
            node.box.empty and self._bus.one(method(node.ref, "Component.GrabFocus"))
        ):
            self._wheel_to(control, node.box, node.clip)
        return False

    def _wheel_to(self, control: Control, box: Box, view: Box) -> None:
        # The wheel changes the value of any of these that passes under the pointer.
        dials = [c.box for c in self._reader.last.controls if c.type in DIALS and c.layer is control.layer]
        dials = [dial for dial in dials if view.x <= dial.centre[0] < view.right and not dial.empty]
        free = [x for x in (view.centre[0], view.x + 2, view.right - 3) if not any(d.x <= x < d.right for d in dials)]
        point = (free[0] if free else view.x, view.centre[1])
        top = surface_at(self._screen.surfaces(), *point)
        if not top or top.window != (None if control.layer is Layer.POPUP else control.window):
            return
        spot = self._spot(control, *point)
        per_notch = 120.0
        for _ in range(_MOST_TURNS):
            if box.empty or box.clip(view).height == box.height:
                return
            notches = round((box.centre[1] - view.centre[1]) / per_notch) or (1 if box.y > view.y else -1)
            notches = max(-100, min(notches, 100))
            self._mouse.wheel(spot, 0, notches)
            self._screen.catch_up(control.window)
            self._reader.wait(0.2)
            earlier, box = box, self._reader.where(control)
            if box == earlier:
                return
            per_notch = max(abs((box.y - earlier.y) / notches), 5)

    def press(self, window: int, chords: Sequence[Chord]) -> None:
        self._send(window, chords, _SLOW_KEY_GAP if len(chords) > 1 else 0)

    def type(self, window: int, text: str, slowly: bool = False) -> None:
        # LibreOffice reorders keys that come closer together than about 12 ms.
        office = any(
            w.id == window and re.match("libreoffice|soffice", w.application, re.I) for w in self._screen.windows()
        )
        gap = (_SLOW_KEY_GAP if office else _KEY_GAP) + _SLOW_KEY_GAP * slowly
        self._send(window, [(character,) for character in text], gap, is_text=True)

    def _send(self, window: int, chords: Sequence[Chord], gap: float, is_text: bool = False) -> None:
        target = self._focus(window, whole_family=False)
        self._crashes.note_input(pressed=chords)
        parts = (self._screen, self._reach, self._bus, self._reader, self._cancelled)
        try:
            self._keyboard.send(chords, window, gap, Turns(*parts, target, len(chords), is_text, self._patience).take)
        except SurehandError:
            self._crashes.mind(window, self._screen.windows())
            raise
        self._screen.catch_up(window)
