"""Real input, sent only to the window and control that it is meant for."""

import time
from collections.abc import Callable, Sequence
from ctypes.wintypes import POINT
from typing import Literal

from surehand.desktop.aiming import (
    KEYS_AHEAD,
    MOST_THEFTS,
    NO_CLICK,
    LastClick,
    cut_short,
    drag_path,
    focus_lost,
    may_take_back,
    moved,
    points_of,
    window_for_input,
)
from surehand.desktop.windows import classic, devices, handles, notepad, screen, sdk
from surehand.desktop.windows.claim import heed_corner
from surehand.desktop.windows.connection import Connection
from surehand.desktop.windows.win32 import INPUT, api
from surehand.errors import Cancelled, NotReady, SurehandError
from surehand.keys import Chord
from surehand.screen import Control, Layer, Window, main_window

_KEY_GAP, _SLOW_KEY_GAP = 0.004, 0.025
_PAIR_GAP = 0.1
"""Qt lets a character that is a surrogate pair overtake the keys that it has not yet handled."""


class RealInput(Connection):
    _clicked = NO_CLICK

    def activate(self, window: int) -> None:
        self._focus(window, whole_family=True)

    def _focus(self, window: int, whole_family: bool = False) -> Window:
        if screen.is_locked():
            raise SurehandError(screen.LOCKED)
        windows = self.windows()
        chosen = window_for_input(windows, window, whole_family)
        screen.check_reachable(chosen)
        if not chosen.active:
            screen.restore(main_window(windows, chosen).id, sdk.SW_RESTORE)
            screen.bring_to_front(chosen)
        return chosen

    def _aim(self, control: Control) -> tuple[int, int]:
        """A point at which input reaches this control and nothing else, checked at the last moment."""
        window = self._focus(control.window)
        if control.layer is not Layer.POPUP and "submenu" not in control.states and self._menu_is_open(window.id):
            self.dismiss()
            raise NotReady("A menu or drop-down is in the way.")
        devices.check_nothing_is_held()
        for x, y in points_of(control, self._reader.last):
            if control.drawn and self._is_uncovered(control, x, y):
                return x, y
            if self._is_uncovered(control, x, y) and self._reader.reaches(control, x, y):
                self._reader.check_unchanged(control)
                if self._is_uncovered(control, x, y):  # Asking the application took time.
                    return x, y
        if control.layer is not Layer.POPUP:
            screen.bring_to_front(window)  # It may have the focus and still lie behind another window.
            if not control.drawn:
                self._reader.ask(control, lambda element: element.scroll_into_view())
        raise NotReady(f"The {control} is covered by something else.")

    def _is_uncovered(self, control: Control, x: int, y: int) -> bool:
        top = handles.root_of(api.WindowFromPoint(POINT(x, y)))
        if control.layer is Layer.POPUP and top in self._reader.popups:
            return True
        return top == control.window and (control.drawn or not self._reader.in_popup_window(control))

    def _menu_is_open(self, window: int) -> bool:
        shown = any(map(api.IsWindowVisible, self._reader.popups)) or not self._reader.popups
        choices = any(c.layer is Layer.POPUP and c.type in ("MenuItem", "ListItem") for c in self._reader.last.visible)
        return screen.in_menu_mode(window) or (shown and choices)

    def dismiss(self) -> None:
        for _ in range(6):
            front = self._reader.last.window
            if not front or screen.foreground() != front.id:
                return
            before = self.look(front.id).visible
            if not self._menu_is_open(front.id):
                return
            self._send(front.id, [("Escape",)], devices.chord, 0)
            self.wait(0.5)
            if self.look(front.id).visible == before and not screen.in_menu_mode(front.id):
                return  # A further Escape might reach the dialog behind it.

    def _hover(self, control: Control) -> tuple[int, int]:
        heed_corner()
        x, y = self._aim(control)
        self._mind_cancelling()
        devices.move(x - 1, y)  # Menus ignore a pointer that has not moved inside them.
        devices.move(x, y)
        devices.check_pointer(x, y)
        if not self._still_reaches(control, x, y):
            raise moved(control)
        return x, y

    def _still_reaches(self, control: Control, x: int, y: int) -> bool:
        return self._is_in_place(control) and self._is_uncovered(control, x, y)

    def _is_in_place(self, control: Control) -> bool:
        return any(w.id == control.window and w.box == handles.frame_of(w.id) for w in self._reader.last.windows)

    def _mind_cancelling(self) -> None:
        if self._cancelled():
            raise Cancelled

    def _keep_from_last_click(self, control: Control) -> None:
        self._clicked.wait_out(control, api.GetDoubleClickTime() / 1000 + 0.05)

    def click(self, control: Control, button: Literal["left", "right"] = "left", count: int = 1) -> None:
        self._keep_from_last_click(control)
        self._clicked = LastClick(self._hover(control), time.monotonic())
        for earlier in range(count):
            time.sleep(0.02 * earlier)
            if earlier and not self._still_reaches(control, *self._clicked.point):
                raise SurehandError(f"{moved(control)} Only the first click was sent.")
            devices.send(devices.button(button, up=False), devices.button(button, up=True))

    def ctrl_click(self, control: Control) -> None:
        self._keep_from_last_click(control)
        self._clicked = LastClick(self._hover(control), time.monotonic())
        down, up = devices.chord(("Ctrl",), 0)
        devices.send(down, devices.button("left", up=False), devices.button("left", up=True), up)

    def hover(self, control: Control) -> None:
        self._hover(control)

    def drag(self, source: Control, destination: Control) -> None:
        self._keep_from_last_click(source)
        end = self._aim(destination)
        start = self._hover(source)
        devices.send(devices.button("left", up=False))
        try:
            for point in drag_path(start, end):
                time.sleep(0.02)
                heed_corner()
                self._mind_cancelling()
                devices.move(*point)
            time.sleep(0.1)
            heed_corner()
            self._mind_cancelling()
            if not self._is_in_place(destination):
                raise SurehandError(f"{moved(destination)} Nothing was dropped.")
            devices.move(*end)
        except SurehandError:
            for step in (1, 0):  # Where it came from, a drop changes nothing.
                devices.move(start[0] + step, start[1])
                time.sleep(0.05)
            raise
        finally:
            devices.send(devices.button("left", up=True))

    def scroll(self, control: Control, right: int, down: int) -> None:
        self._hover(control)
        devices.wheel(right, down)

    def reveal(self, control: Control) -> bool:
        if not self._reader.ask(control, lambda element: element.scroll_into_view()):
            areas = [c for c in self._reader.last.around(control) if "offscreen" not in c.states]
            if areas and not control.box.empty:
                distance = control.box.centre[1] - areas[0].box.centre[1]
                notches = max(1, min(abs(distance) // 150, 50))
                self.scroll(areas[0], 0, notches if distance > 0 else -notches)
        return False

    def put_text(self, field: Control, text: str, replace: bool) -> bool:
        return False

    def press(self, window: int, chords: Sequence[Chord]) -> None:
        focus = handles.input_state(window).hwndFocus
        # Windows's own field of one line takes Ctrl+A only in programs that ask for the newer controls.
        if list(chords) == [("Ctrl", "a")] and classic.is_text_window(focus):
            chords = chords if handles.style_of(focus) & sdk.ES_MULTILINE else [("Home",), ("Shift", "End")]
        self._send(window, chords, devices.chord, _SLOW_KEY_GAP)

    def type(self, window: int, text: str, slowly: bool = False) -> None:
        if screen.in_menu_mode(window):
            raise NotReady("A menu is open, and would take the text for commands.")
        if notepad.garbles_keys(focus := handles.input_state(self._focus(window).id).hwndFocus):
            self._caller.act(window, lambda: classic.put_text(focus, text, replace=False))
            return
        keys = [(character,) for character in text]
        gap = _SLOW_KEY_GAP if slowly else _KEY_GAP
        self._send(window, keys, lambda key, layout: devices.character(key[0], layout), gap, MOST_THEFTS)

    def _send(
        self,
        window: int,
        chords: Sequence[Chord],
        events: Callable[[Chord, int], list[INPUT]],
        gap: float,
        thefts: int = 0,
    ) -> None:
        """`thefts` is how often the focus may be taken back. Keys for a menu get none, since that closes with it."""
        target = self._focus(window)
        devices.check_nothing_is_held()
        layout = api.GetKeyboardLayout(handles.thread_of(window))
        cursor = handles.input_state(window).hwndFocus
        for sent, batch in enumerate([events(chord, layout) for chord in chords]):
            if sent and ord(chords[sent][-1][0]) > 0xFFFF:
                time.sleep(_PAIR_GAP)
            self._mind_cancelling()
            if sent and sent % KEYS_AHEAD == 0:
                try:
                    handles.send(window, sdk.WM_NULL, seconds=self._settings.step_timeout)
                except NotReady as problem:
                    raise cut_short(str(problem).rstrip("."), sent, len(chords)) from None
            while screen.foreground() != window:
                windows = self.windows()
                thief = next((each for each in windows if each.active and each.id != window), None)
                allowed = thefts and thief and may_take_back(windows, target, thief)
                if not allowed or not self._take_back(target, cursor):
                    raise focus_lost(target, thief, sent, len(chords))
                thefts -= 1
            cursor = handles.input_state(window).hwndFocus or cursor
            devices.send(*batch)
            time.sleep(gap)

    def _take_back(self, window: Window, cursor: int) -> bool:
        """False also if the cursor is not where it was: a field may close when it loses the focus."""
        try:
            screen.bring_to_front(window)
        except NotReady:
            return False
        deadline = time.monotonic() + handles.ANSWER_SECONDS
        while handles.input_state(window.id).hwndFocus != cursor:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        return True
