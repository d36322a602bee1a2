"""Keys and text through XTEST. A character that the layout lacks borrows a spare key for a moment."""

import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

from Xlib import XK, X

from surehand.desktop.linux.restorer import Restorer, strike
from surehand.desktop.linux.x11 import Screen
from surehand.errors import SurehandError
from surehand.keys import Chord

_X_NAMES = {
    "Ctrl": "Control_L", "Alt": "Alt_L", "Shift": "Shift_L", "Super": "Super_L", "Enter": "Return", "\n": "Return",
    "\t": "Tab", "Backspace": "BackSpace", "PageUp": "Prior", "PageDown": "Next",
}  # fmt: skip
_LAYOUT_BITS = 3 << 13
_TURN_SECONDS = 0.002
"""So much of the time that the checks before a key take counts towards the gap between keys."""


def _keysym(key: str) -> int:
    if len(key) > 1 or key in _X_NAMES:
        return int(XK.string_to_keysym(_X_NAMES.get(key, key)))
    return ord(key) if ord(key) < 0x100 else 0x1000000 | ord(key)


class Keyboard:
    def __init__(self, screen: Screen, restorer: Restorer) -> None:
        self._screen, self._display, self._restorer = screen, screen.display, restorer
        self._first = self._display.display.info.min_keycode

    def send(
        self, chords: Sequence[Chord], window: int, gap: float, turn: Callable[[int], AbstractContextManager[None]]
    ) -> None:
        """Press each chord inside its `turn`, which is told how many have gone before and raises to end the input."""
        count = self._display.display.info.max_keycode - self._first + 1
        keymap = [list(row) for row in self._display.get_keyboard_mapping(self._first, count)]
        mask = self._screen.root.query_pointer().mask
        keys: dict[int, tuple[int, bool]] = {}
        for level in (1, 0):
            for code, row in reversed(list(enumerate(keymap, self._first))):
                # With a second layout switched on, only the keys that are no characters keep their meaning.
                if row[level] and (not mask & _LAYOUT_BITS or 0xFF00 <= row[level] <= 0xFFFF):
                    keys[row[level]] = (code, bool(level))
        # Toolkits take the lowest key code for no key at all.
        spare = [code for code, row in enumerate(keymap, self._first) if not any(row) and code > self._first]
        caps_lock = [keys[XK.XK_Caps_Lock][0]] if mask & X.LockMask and XK.XK_Caps_Lock in keys else []
        sent = 0
        with self._unlocked(caps_lock):
            for run, lacking in _runs(chords, keys, len(spare)):
                with self._borrowed(dict(zip(lacking, spare, strict=False)), window) as extra:
                    for chord in run:
                        found = [extra.get(sym) or keys[sym] for sym in map(_keysym, chord)]
                        shift = [keys[XK.XK_Shift_L][0]] if found[-1][1] and "Shift" not in chord else []
                        began = time.monotonic()
                        with turn(sent):
                            strike(self._display, [*(code for code, _ in found[:-1]), *shift, found[-1][0]])
                        sent += 1
                        time.sleep(max(0, gap - min(time.monotonic() - began, _TURN_SECONDS)))

    @contextmanager
    def _unlocked(self, caps_lock: list[int]) -> Iterator[None]:
        with self._restorer.owing(caps_lock=caps_lock) if caps_lock else nullcontext():
            strike(self._display, caps_lock)
            yield

    @contextmanager
    def _borrowed(self, codes: dict[int, int], window: int) -> Iterator[dict[int, tuple[int, bool]]]:
        """A request for each key: any key in between would lose some of its levels, even if it were left as it is."""
        if not codes:
            yield {}
            return
        with self._restorer.owing(borrowed=list(codes.values())):
            for keysym, code in codes.items():
                self._display.change_keyboard_mapping(code, [(keysym, keysym)])
            try:
                self._screen.catch_up(window)
                yield {keysym: (code, False) for keysym, code in codes.items()}
            finally:
                # The application looks a key up when it gets to it, not when it was pressed.
                self._screen.catch_up(window, 10)
                time.sleep(0.03)


def _runs(
    chords: Sequence[Chord], keys: dict[int, tuple[int, bool]], room: int
) -> Iterator[tuple[list[Chord], list[int]]]:
    """Split the input so that each run needs no more spare keys than there are."""
    run: list[Chord] = []
    lacking: list[int] = []
    for chord in chords:
        new = [sym for sym in map(_keysym, chord) if sym not in keys and sym not in lacking]
        if len(new) > room:
            name = unicodedata.name(chord[-1], "a character") if len(chord[-1]) == 1 else chord[-1]
            raise SurehandError(f"The keyboard layout lacks {name}, and has no spare key to put it on.")
        if len(lacking) + len(new) > room:
            yield run, lacking
            run, lacking = [], []
            new = [sym for sym in map(_keysym, chord) if sym not in keys]
        run.append(chord)
        lacking += new
    yield run, lacking
