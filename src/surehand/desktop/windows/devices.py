"""The mouse and the keyboard, as SendInput's events."""

import ctypes
import struct
import time
from ctypes import byref
from ctypes.wintypes import POINT

from surehand.desktop.claiming import in_corner, out_of_corner
from surehand.desktop.windows import screen, sdk
from surehand.desktop.windows.win32 import INPUT, KEYBDINPUT, MOUSEINPUT, api
from surehand.errors import NotReady, SurehandError
from surehand.keys import Chord
from surehand.screen import Box

_MODIFIERS = {"Shift": sdk.VK_SHIFT, "Ctrl": sdk.VK_CONTROL, "Alt": sdk.VK_MENU, "Super": sdk.VK_LWIN}
_EXTENDED = {
    "Delete": sdk.VK_DELETE, "Insert": sdk.VK_INSERT, "Home": sdk.VK_HOME, "End": sdk.VK_END, "PageUp": sdk.VK_PRIOR,
    "PageDown": sdk.VK_NEXT, "Up": sdk.VK_UP, "Down": sdk.VK_DOWN, "Left": sdk.VK_LEFT, "Right": sdk.VK_RIGHT,
    "Menu": sdk.VK_APPS, "Super": sdk.VK_LWIN,
}  # fmt: skip
"""Without their mark these are the number pad's keys, which Shift turns into digits."""
KEYS = {
    **_MODIFIERS, **_EXTENDED, **{f"F{number + 1}": sdk.VK_F1 + number for number in range(12)},
    "Enter": sdk.VK_RETURN, "\n": sdk.VK_RETURN, "Tab": sdk.VK_TAB, "\t": sdk.VK_TAB, "Escape": sdk.VK_ESCAPE,
    "Backspace": sdk.VK_BACK, " ": sdk.VK_SPACE,
}  # fmt: skip


def send(*events: INPUT) -> None:
    if api.SendInput(len(events), (INPUT * len(events))(*events), ctypes.sizeof(INPUT)) != len(events):
        raise SurehandError(screen.LOCKED if screen.is_locked() else "Windows refused the input.")


def check_nothing_is_held() -> None:
    """A key that the person holds down would join the input."""
    for name, key in (*_MODIFIERS.items(), ("Super", sdk.VK_RWIN)):
        if api.GetAsyncKeyState(key) < 0:
            raise NotReady(f"The {name} key is held down.")


def _key(key: int, layout: int, up: bool) -> INPUT:
    flags = sdk.KEYEVENTF_KEYUP * up | sdk.KEYEVENTF_EXTENDEDKEY * (key in _EXTENDED.values())
    return INPUT(sdk.INPUT_KEYBOARD, ki=KEYBDINPUT(key, api.MapVirtualKeyExW(key, sdk.MAPVK_VK_TO_VSC, layout), flags))


def character(text: str, layout: int) -> list[INPUT]:
    """One character, whatever the layout, Caps Lock or input method."""
    if text in "\n\t":
        return chord((text,), layout)
    units = [unit for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le"))]
    return [
        INPUT(sdk.INPUT_KEYBOARD, ki=KEYBDINPUT(0, unit, sdk.KEYEVENTF_UNICODE | up))
        for unit in units
        for up in (0, sdk.KEYEVENTF_KEYUP)
    ]


def chord(names: Chord, layout: int) -> list[INPUT]:
    *held, last = names
    keys = [KEYS[name] for name in held]
    found = -1 if last in KEYS or ord(last) > 0xFFFF else api.VkKeyScanExW(last, layout)
    if last in KEYS:
        keys.append(KEYS[last])
    elif (
        held and last.isascii() and last.isalnum()
    ):  # Ctrl+S is the same key on a Russian layout, and Ctrl+1 on a French.
        keys.append(ord(last.upper()))
    elif found != -1:
        needed = [key for bit, key in enumerate(list(_MODIFIERS.values())[:3]) if found >> 8 & 1 << bit]
        keys += [*(key for key in needed if key not in keys), found & 0xFF]
    elif held:
        raise SurehandError(f'The keyboard layout has no key for "{last}", so {"+".join(names)} cannot be pressed.')
    else:
        return character(last, layout)
    return [*(_key(key, layout, False) for key in keys), *(_key(key, layout, True) for key in reversed(keys))]


def _mouse(flags: int, x: int = 0, y: int = 0, wheel: int = 0) -> INPUT:
    return INPUT(sdk.INPUT_MOUSE, mi=MOUSEINPUT(x, y, wheel, flags))


def normalised(x: int, y: int, whole: Box) -> tuple[int, int]:
    """The middle of a pixel, on SendInput's scale of 65,536 across all monitors."""
    return int((x - whole.x + 0.5) * 65536 / whole.width), int((y - whole.y + 0.5) * 65536 / whole.height)


def move(x: int, y: int) -> None:
    flags = sdk.MOUSEEVENTF_MOVE | sdk.MOUSEEVENTF_ABSOLUTE | sdk.MOUSEEVENTF_VIRTUALDESK
    send(_mouse(flags, *normalised(*out_of_corner(x, y), screen.whole_screen())))


def check_pointer(x: int, y: int) -> None:
    for _ in range(5):
        api.GetCursorPos(byref(at := POINT()))
        if (at.x, at.y) == (x, y):
            return
        if in_corner(at.x, at.y):  # The person is stopping the run.
            break
        api.SetCursorPos(x, y)  # The scale is not exact across monitors of different sharpness.
        time.sleep(0.005)
    raise NotReady("The pointer does not stay where it is put. Is someone moving the mouse?")


def button(name: str, up: bool) -> INPUT:
    """SendInput's buttons are the physical ones, which a left-handed user has swapped."""
    if (name == "left") != bool(api.GetSystemMetrics(sdk.SM_SWAPBUTTON)):
        return _mouse(sdk.MOUSEEVENTF_LEFTUP if up else sdk.MOUSEEVENTF_LEFTDOWN)
    return _mouse(sdk.MOUSEEVENTF_RIGHTUP if up else sdk.MOUSEEVENTF_RIGHTDOWN)


def wheel(right: int, down: int) -> None:
    for flag, notches in ((sdk.MOUSEEVENTF_HWHEEL, right), (sdk.MOUSEEVENTF_WHEEL, -down)):
        if notches:
            send(*[_mouse(flag, wheel=sdk.WHEEL_DELTA * (1 if notches > 0 else -1))] * abs(notches))
