"""Watches a person's input through low-level hooks, which are called before any window gets it."""

import ctypes
import threading
import time
import unicodedata
from collections.abc import Callable
from ctypes import byref
from ctypes.wintypes import MSG

from surehand.desktop.watching import BADGE, Button, ButtonName, Key, Watch
from surehand.desktop.windows import devices, handles, screen, sdk
from surehand.desktop.windows.caller import prepare_thread
from surehand.desktop.windows.win32 import HOOKPROC, KBDLLHOOKSTRUCT, MSLLHOOKSTRUCT, api, last_error, whole_characters
from surehand.errors import UsageError

_BUTTONS: dict[int, tuple[ButtonName, bool]] = {
    sdk.WM_LBUTTONDOWN: ("left", True), sdk.WM_LBUTTONUP: ("left", False),
    sdk.WM_MBUTTONDOWN: ("middle", True), sdk.WM_MBUTTONUP: ("middle", False),
    sdk.WM_RBUTTONDOWN: ("right", True), sdk.WM_RBUTTONUP: ("right", False),
}  # fmt: skip
_WHEELS: dict[int, tuple[ButtonName, ButtonName]] = {
    sdk.WM_MOUSEWHEEL: ("wheel up", "wheel down"),
    sdk.WM_MOUSEHWHEEL: ("wheel right", "wheel left"),
}
_MODIFIERS = {
    sdk.VK_CONTROL: "Ctrl", sdk.VK_LCONTROL: "Ctrl", sdk.VK_RCONTROL: "Ctrl", sdk.VK_MENU: "Alt", sdk.VK_LMENU: "Alt",
    sdk.VK_RMENU: "Alt", sdk.VK_SHIFT: "Shift", sdk.VK_LSHIFT: "Shift", sdk.VK_RSHIFT: "Shift", sdk.VK_LWIN: "Super",
    sdk.VK_RWIN: "Super",
}  # fmt: skip
_LOCKS = (sdk.VK_CAPITAL, sdk.VK_NUMLOCK, sdk.VK_SCROLL)
_NAMES = {code: name for name, code in devices.KEYS.items() if len(name) > 1}
_KEEP_STATE = 4
"""Without it, asking what a key types would take a dead key away from the application."""
_MARKS = {"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", '"': "\u0308", "ˇ": "\u030c", "°": "\u030a"}
"""The dead keys whose sign does not decompose into its mark."""
_BADGE_WIDTH, _BADGE_HEIGHT, _BADGE_OPACITY = 380, 22, 230


def accented(accent: str, text: str) -> str:
    """What a dead key and the next key type. Windows may have put them together already."""
    if text.startswith(accent) or unicodedata.normalize("NFD", text) != text:
        return text
    whole = unicodedata.normalize("NFC", text + (_MARKS.get(accent) or unicodedata.normalize("NFKD", accent)[1:]))
    return accent if text == " " else whole if len(whole) == 1 and whole != text else accent + text


def _show_badge() -> int:
    """Layered and transparent, it lets clicks through."""
    style = sdk.WS_EX_LAYERED | sdk.WS_EX_TRANSPARENT | sdk.WS_EX_NOACTIVATE | sdk.WS_EX_TOOLWINDOW | sdk.WS_EX_TOPMOST
    place = ((api.GetSystemMetrics(sdk.SM_CXSCREEN) - _BADGE_WIDTH) // 2, 0, _BADGE_WIDTH, _BADGE_HEIGHT)
    look = sdk.WS_POPUP | sdk.WS_BORDER | sdk.SS_CENTER | sdk.SS_CENTERIMAGE
    badge: int = api.CreateWindowExW(style, "Static", BADGE, look, *place, None, None, None, None)
    api.SetLayeredWindowAttributes(badge, 0, _BADGE_OPACITY, sdk.LWA_ALPHA)
    api.ShowWindowAsync(badge, sdk.SW_SHOWNOACTIVATE)
    return badge


class HookWatch(Watch):
    def __init__(self) -> None:
        super().__init__()
        self.double_click_seconds = api.GetDoubleClickTime() / 1000
        self._accent = self._half = self._problem = ""
        self._caps_lock = self._caps_down = False
        listening = threading.Event()
        self._thread = threading.Thread(target=self._listen, args=(listening,), name="surehand-watch", daemon=True)
        self._thread.start()
        listening.wait()
        if self._problem:
            self.close()
            raise UsageError(f"Windows does not let input be watched: {self._problem}.")

    def _listen(self, listening: threading.Event) -> None:
        def procedure(hear: Callable[[int, int], None]) -> object:
            def hook(code: int, message: int, data: int) -> int:
                if code == sdk.HC_ACTION:
                    hear(message, data)
                return int(api.CallNextHookEx(None, code, message, data))

            return HOOKPROC(hook)

        prepare_thread(None)
        badge, message = _show_badge(), MSG()
        self._caps_lock = bool(api.GetKeyState(sdk.VK_CAPITAL) & 1)
        procedures = {sdk.WH_MOUSE_LL: procedure(self._mouse), sdk.WH_KEYBOARD_LL: procedure(self._keyboard)}
        hooks = [api.SetWindowsHookExW(kind, each, api.GetModuleHandleW(None), 0) for kind, each in procedures.items()]
        self._problem = "" if all(hooks) else last_error()
        listening.set()
        while api.GetMessageW(byref(message), None, 0, 0) > 0:
            api.DispatchMessageW(byref(message))
        for hook in hooks:
            api.UnhookWindowsHookEx(hook)
        api.DestroyWindow(badge)

    def _mouse(self, message: int, address: int) -> None:
        event = MSLLHOOKSTRUCT.from_address(address)
        self.pointer = point = (event.pt.x, event.pt.y)
        if message in _BUTTONS or message in _WHEELS:
            name, down = _BUTTONS.get(message) or (_WHEELS[message][event.mouseData >> 31], True)
            surface = handles.root_of(api.WindowFromPoint(event.pt))
            surface = 0 if screen.is_shell(surface) else surface
            self._tell(Button(time.monotonic(), name, down, point, _held(), surface, handles.frame_of(surface)))

    def _keyboard(self, message: int, address: int) -> None:
        event, down = KBDLLHOOKSTRUCT.from_address(address), message in (sdk.WM_KEYDOWN, sdk.WM_SYSKEYDOWN)
        code = event.vkCode
        self._mind_stop(code, down, _MODIFIERS.get(code) == "Shift", code == sdk.VK_PAUSE)
        if code == sdk.VK_CAPITAL:  # This thread's own key state follows only the keys that it gets.
            self._caps_lock, self._caps_down = self._caps_lock ^ (down and not self._caps_down), down
        if down and code not in (*_MODIFIERS, *_LOCKS):
            window, held = screen.foreground(), _held()
            if meaning := self._packet(event.scanCode) if code == sdk.VK_PACKET else self._meaning(event, window, held):
                self._tell(Key(time.monotonic(), 0 if screen.is_shell(window) else window, *meaning, held))

    def _packet(self, unit: int) -> tuple[str, str] | None:
        """A character from an on-screen keyboard or a program. One beyond U+FFFF comes in two halves."""
        text, self._half = self._half + chr(unit), chr(unit) if 0xD800 <= unit < 0xDC00 else ""
        return None if self._half else (whole_characters(text),) * 2

    def _meaning(self, event: KBDLLHOOKSTRUCT, window: int, held: tuple[str, ...]) -> tuple[str, str] | None:
        code, accent, self._accent = event.vkCode, self._accent, ""
        if code in _NAMES:
            return None if accent and code == sdk.VK_BACK else (_NAMES[code], "")
        layout = api.GetKeyboardLayout(handles.thread_of(handles.input_state(window).hwndFocus or window))
        if set(held) - {"Shift"} in (set(), {"Ctrl", "Alt"}):  # AltGr is Ctrl and Alt.
            state, buffer = (ctypes.c_ubyte * 256)(), ctypes.create_unicode_buffer(8)
            for name in held:
                state[devices.KEYS[name]] = 0x80
            state[sdk.VK_CAPITAL] = self._caps_lock
            count = api.ToUnicodeEx(code, event.scanCode, state, buffer, len(buffer), _KEEP_STATE, layout)
            text = whole_characters(ctypes.wstring_at(buffer, abs(count)))
            if count < 0 and not accent:
                self._accent = text
                return None
            if text and text >= " ":
                return (accented(accent, text) if accent else text,) * 2
        # A letter's code is its Latin capital in any layout.
        plain = code if ord("0") <= code <= ord("Z") else api.MapVirtualKeyExW(code, sdk.MAPVK_VK_TO_CHAR, layout)
        return chr(plain & 0xFFFF).lower() if plain & 0xFFFF >= ord(" ") else "", ""

    def close(self) -> None:
        if self._thread.is_alive():
            api.PostThreadMessageW(self._thread.native_id, sdk.WM_QUIT, 0, 0)
            self._thread.join(handles.ANSWER_SECONDS)


def _held() -> tuple[str, ...]:
    codes = (sdk.VK_CONTROL, sdk.VK_MENU, sdk.VK_SHIFT, sdk.VK_LWIN, sdk.VK_RWIN)
    return tuple(dict.fromkeys(_MODIFIERS[code] for code in codes if api.GetAsyncKeyState(code) < 0))
