"""Where the X server would deliver input just now. An answer holds for as long as the server is held."""

from contextlib import suppress
from typing import Any

from Xlib import X

from surehand.desktop.linux.restorer import keyboard_is_grabbed
from surehand.desktop.linux.x11 import VANISHED, Screen

_HELD = {
    X.ShiftMask: "The Shift key", X.ControlMask: "The Ctrl key", X.Mod1Mask: "The Alt key", X.Mod4Mask: "The Super key",
    X.Button1Mask | X.Button2Mask | X.Button3Mask: "A mouse button",
}  # fmt: skip
_GRABBED = "Another program's menu or prompt has taken the mouse or keyboard"


class Reach:
    def __init__(self, screen: Screen) -> None:
        self._screen, self._display, self._root = screen, screen.display, screen.root
        self._unmapped = self._root.create_window(-1, -1, 1, 1, 0, 0, X.InputOnly)

    def same_program(self, one: int, other: int) -> bool:
        """The high bits of a window's number are those of the connection that made it."""
        return not (one ^ other) & ~self._display.display.info.resource_id_mask

    def focused(self, window: int) -> int:
        """The top-level window that has the focus, or 0. `window` stands for its own pop-ups too."""
        focus = self._display.get_input_focus().focus
        if isinstance(focus, int):  # Nothing has it, or whatever the pointer is over.
            return 0
        if focus.id == window:
            return window
        inner, managed = focus.id, self._screen.managed()
        with suppress(*VANISHED):
            while focus.id not in managed and focus.id != self._root.id:
                focus = focus.query_tree().parent
            return int(focus.id) if focus.id in managed else window * self.same_program(inner, window)
        return 0

    def top_at(self, x: int, y: int) -> int:
        """The frame or pop-up that a press here goes to."""
        child = self._root.translate_coords(self._root, x, y).child
        return int(child.id) if child else 0

    def obstacle(self, window: int, keys: bool) -> str | None:
        """What would change the meaning of keys or buttons for this window, or send it elsewhere."""
        state = self._root.query_pointer().mask
        if held := next((name for mask, name in _HELD.items() if state & mask), None):
            return f"{held} is held down"
        grabbed = keyboard_is_grabbed(self._unmapped) if keys else self._pointer_is_grabbed()
        return _GRABBED if grabbed and self._only_others_have_popups(window) else None

    def _pointer_is_grabbed(self) -> bool:
        modes = (X.GrabModeAsync, X.GrabModeAsync)
        return bool(self._unmapped.grab_pointer(False, 0, *modes, X.NONE, X.NONE, X.CurrentTime) == X.AlreadyGrabbed)

    def _only_others_have_popups(self, window: int) -> bool:
        """X does not tell whose a grab is."""
        tops = self._root.query_tree().children
        if any(_is_popup(top) for top in reversed(tops) if self.same_program(top.id, window)):
            return False
        manager = self._screen.manager()
        return any(_is_popup(top) for top in tops if not self.same_program(top.id, manager))


def _is_popup(window: Any) -> bool:
    with suppress(*VANISHED):
        attributes = window.get_attributes()
        return bool(attributes.override_redirect and attributes.map_state == X.IsViewable)
    return False
