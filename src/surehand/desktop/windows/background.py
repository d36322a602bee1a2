"""Acting through patterns and window messages, which leaves the user their mouse, keyboard and foreground."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from surehand.desktop.aiming import window_for_input
from surehand.desktop.windows import classic, devices, handles, screen, sdk
from surehand.desktop.windows.connection import Connection
from surehand.desktop.windows.element import NeedsRealInput
from surehand.desktop.windows.win32 import api
from surehand.errors import Cancelled
from surehand.keys import MODIFIERS, Chord
from surehand.screen import Control, Layer, Look, Window, main_window, unblocked


class Background(Connection):
    in_view = False
    _front: int | None = None
    """The window that counts as active, and the field that counts as having the cursor."""
    _cursor: tuple[str, str | None] | None = None

    def windows(self) -> tuple[Window, ...]:
        windows = super().windows()
        members = unblocked(windows, self._front)
        return tuple(replace(w, active=w == members[-1]) for w in windows) if members else windows

    def look(self, window: int | None, beyond: int = 0) -> Look:
        look = super().look(window, beyond)
        # Windows takes the focus from a window that is not in front.
        fields = [c.id for c in look.visible if {"editable", "enabled"} <= set(c.states)]
        real = look.focused.id if look.focused else None
        if self._cursor and self._cursor[0] in fields and self._cursor[1] == real:
            cursor = self._cursor[0]
        elif real or len(fields) != 1:
            return look
        else:
            cursor = fields[0]
        controls = (
            replace(c, states=(*(s for s in c.states if s != "focused"), *["focused"] * (c.id == cursor)))
            for c in look.controls
        )
        return replace(look, controls=tuple(controls))

    def activate(self, window: int) -> None:
        self._ready(window, whole_family=True)

    def _ready(self, window: int, whole_family: bool = False) -> None:
        windows = self.windows()
        chosen = window_for_input(windows, window, whole_family)
        screen.check_reachable(chosen)
        if self._cancelled():
            raise Cancelled
        self._front = main_window(windows, chosen).id
        screen.restore(self._front, sdk.SW_SHOWNOACTIVATE)

    def _check(self, control: Control) -> None:
        if control.drawn:
            raise NeedsRealInput("A control that is only drawn")
        self._ready(control.window)
        self._reader.check_unchanged(control)

    def _put_cursor(self, field: Control) -> None:
        real = self._reader.last.focused
        self._cursor = field.id, real.id if real else None

    def click(self, control: Control, button: Literal["left", "right"] = "left", count: int = 1) -> None:
        if button == "right":
            raise NeedsRealInput("A right click")
        self._check(control)
        if control.type in ("Edit", "Document") and "editable" in control.states and count == 1:
            self._put_cursor(control)
        else:
            self._cursor = None
            self._reader.act(control, lambda element: element.trigger(count))

    def ctrl_click(self, control: Control) -> None:
        raise NeedsRealInput("A click with Ctrl")

    def hover(self, control: Control) -> None:
        raise NeedsRealInput("Hovering")

    def drag(self, source: Control, destination: Control) -> None:
        raise NeedsRealInput("Dragging")

    def scroll(self, control: Control, right: int, down: int) -> None:
        self._check(control)
        self._reader.ask(control, lambda element: element.scroll(right, down))

    def reveal(self, control: Control) -> bool:
        self._reader.ask(control, lambda element: element.scroll_into_view())
        return False

    def dismiss(self) -> None:
        look = self._reader.last
        if any(control.layer is Layer.POPUP for control in look.visible):
            for control in reversed(look.visible):
                if control.type in ("MenuItem", "ComboBox") and "expanded" in control.states:
                    self._reader.act(control, lambda element: element.collapse())

    def put_text(self, field: Control, text: str, replace: bool) -> bool:
        if "multiline" not in field.states and ("\n" in text or "\t" in text):
            raise NeedsRealInput("Typing Enter or Tab in a field")
        self._check(field)
        self._reader.act(field, lambda element: element.put_text(text, replace))
        self._put_cursor(field)
        return True

    def type(self, window: int, text: str, slowly: bool = False) -> None:
        raise NeedsRealInput("Typing outside a text field")

    def press(self, window: int, chords: Sequence[Chord]) -> None:
        """A single key can be posted to one of Windows's own controls. It would see no modifier as held."""
        self._ready(window)
        field = self._reader.last.by_id.get(self._cursor[0]) if self._cursor else None
        target = self._reader.element(field).handle if field else handles.input_state(window).hwndFocus
        for chord in chords:
            plain = len(chord) == 1 and chord[0] in devices.KEYS and chord[0] not in MODIFIERS
            if not plain or handles.root_of(target) != window or not classic.is_known(target):
                raise NeedsRealInput(f"Pressing {'+'.join(chord)}")
        if len(chords) > 1:  # The first may move the focus.
            raise NeedsRealInput("Pressing several keys in one step")
        key = devices.KEYS[chords[0][0]]
        scan = api.MapVirtualKeyExW(key, sdk.MAPVK_VK_TO_VSC, None) << 16 | 1
        handles.post(target, sdk.WM_KEYDOWN, key, scan)
        api.PostMessageW(target, sdk.WM_KEYUP, key, scan | 0xC0000000)
