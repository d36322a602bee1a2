"""What a key means in the display's keyboard layout, from libxkbcommon, which the toolkits ask too."""

import ctypes
import re
from collections.abc import Mapping, Sequence
from ctypes import c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any

from Xlib import X

from surehand.desktop.linux.packages import install_command
from surehand.desktop.linux.x11 import authority
from surehand.errors import UsageError
from surehand.keys import parse_keys

_TYPES = {"p": c_void_p, "s": c_char_p, "i": c_int, "u": c_uint, "n": c_size_t, "v": None}
_FUNCTIONS = """
    xcb_connect:p:sp xcb_disconnect:v:p xkb_context_new:p:i xkb_context_unref:v:p xkb_keymap_unref:v:p
    xkb_x11_setup_xkb_extension:i:piiipppp xkb_x11_get_core_keyboard_device_id:i:p
    xkb_x11_keymap_new_from_device:p:ppii xkb_state_new:p:p xkb_state_unref:v:p xkb_state_update_mask:i:puuuuuu
    xkb_state_key_get_one_sym:u:pu xkb_keysym_to_utf32:u:u xkb_keysym_get_name:i:upn
    xkb_compose_table_new_from_locale:p:psi xkb_compose_table_unref:v:p xkb_compose_state_new:p:pi
    xkb_compose_state_unref:v:p xkb_compose_state_feed:i:pu xkb_compose_state_get_status:i:p
    xkb_compose_state_get_utf8:i:ppn"""
_COMPOSING, _COMPOSED, _CANCELLED = 1, 2, 3
_GROUPS = 4
_MODIFIERS = {"Ctrl": X.ControlMask, "Alt": X.Mod1Mask, "Shift": X.ShiftMask, "Super": X.Mod4Mask}
_NAMES = {"Prior": "PageUp", "Next": "PageDown", "ISO_Left_Tab": "Tab", "Linefeed": "Enter"}
_SILENT = re.compile(r"(?:Shift|Control|Alt|Meta|Super|Hyper)_[LR]|\w+_Lock|ISO_(?!Left_Tab)\w+|Mode_switch|NoSymbol")


def held_in(state: int) -> tuple[str, ...]:
    return tuple(name for name, mask in _MODIFIERS.items() if state & mask)


def _library() -> Any:
    try:
        library = ctypes.CDLL("libxkbcommon-x11.so.0")
    except OSError:
        cure = install_command(["libxkbcommon-x11-0"])
        raise UsageError(f"Keys cannot be read without libxkbcommon. Install it with `{cure}`.") from None
    for name, result, arguments in (signature.split(":") for signature in _FUNCTIONS.split()):
        function = getattr(library, name)
        function.restype, function.argtypes = _TYPES[result], [_TYPES[letter] for letter in arguments]
    return library


class Layout:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._xkb = xkb = _library()
        with authority(environment):
            self._connection = xkb.xcb_connect(environment["DISPLAY"].encode(), None)
        if not xkb.xkb_x11_setup_xkb_extension(self._connection, 1, 0, 0, None, None, None, None):
            xkb.xcb_disconnect(self._connection)
            raise UsageError(f"The display {environment['DISPLAY']} lacks the XKEYBOARD extension.")
        self._context = xkb.xkb_context_new(0)
        # Nearly every language has this table, and the user's own ~/.XCompose comes before it.
        table = xkb.xkb_compose_table_new_from_locale(self._context, b"en_US.UTF-8", 0)
        self._compose = table and xkb.xkb_compose_state_new(table, 0)
        xkb.xkb_compose_table_unref(table)
        self._state = None
        self.outdated = True
        self.lent: dict[int, Sequence[int]] = {}
        """Keys that a program has given another meaning, often for too short a time to ask the server about."""
        self._load()

    def _load(self) -> None:
        xkb, self.outdated = self._xkb, False
        keyboard = xkb.xkb_x11_get_core_keyboard_device_id(self._connection)
        if keymap := xkb.xkb_x11_keymap_new_from_device(self._context, self._connection, keyboard, 0):
            xkb.xkb_state_unref(self._state)
            self._state = xkb.xkb_state_new(keymap)
            xkb.xkb_keymap_unref(keymap)

    def symbol(self, code: int, state: int = 0) -> int:
        if any(lent := self.lent.get(code, ())):
            return lent[1] if state & X.ShiftMask and any(lent[1:2]) else lent[0]
        if self.outdated:
            self._load()
        self._xkb.xkb_state_update_mask(self._state, state & 0xFF, 0, 0, 0, 0, state >> 13 & 3)
        return int(self._xkb.xkb_state_key_get_one_sym(self._state, code))

    def _character(self, symbol: int) -> str:
        character = chr(self._xkb.xkb_keysym_to_utf32(symbol))
        return "" if re.match(r"[\x00-\x1f\x7f-\x9f]", character) else character

    def meaning(self, code: int, state: int) -> tuple[str, str] | None:
        """The key's name and its text. None for a modifier, and for a dead key that waits for more."""
        xkb, symbol, buffer = self._xkb, self.symbol(code, state), ctypes.create_string_buffer(256)
        xkb.xkb_keysym_get_name(symbol, buffer, len(buffer))
        if _SILENT.fullmatch(name := buffer.value.decode()):
            return None
        if set(held_in(state)) - {"Shift"}:
            # Ctrl+S is the same key while a Russian layout is switched on.
            plain = (self._character(self.symbol(code, state & X.Mod2Mask | group << 13)) for group in range(_GROUPS))
            own = self._character(self.symbol(code, state & ~X.ShiftMask & ~X.LockMask))
            letter = own if own.isascii() else next((each for each in plain if each and each.isascii()), own)
            return letter or _named(name), ""
        if self._compose and xkb.xkb_compose_state_feed(self._compose, symbol):
            status = xkb.xkb_compose_state_get_status(self._compose)
            if status in (_COMPOSING, _CANCELLED):
                return None
            if status == _COMPOSED:
                xkb.xkb_compose_state_get_utf8(self._compose, buffer, len(buffer))
                return "", buffer.value.decode(errors="replace")
        text = self._character(symbol)
        return text or _named(name), text

    def close(self) -> None:
        self._xkb.xkb_compose_state_unref(self._compose)
        self._xkb.xkb_state_unref(self._state)
        self._xkb.xkb_context_unref(self._context)
        self._xkb.xcb_disconnect(self._connection)


def _named(name: str) -> str:
    name = name.removeprefix("KP_")
    try:
        return parse_keys(_NAMES.get(name, name))[0][-1]
    except UsageError:
        return ""
