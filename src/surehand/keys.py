"""Key names as people write them, turned into one spelling for every system."""

import re

from surehand.errors import UsageError

Chord = tuple[str, ...]
"""Keys held together, the modifiers first: ("Ctrl", "s")."""

MODIFIERS = ("Ctrl", "Alt", "Shift", "Super")
_NAMED = (
    *MODIFIERS,
    *("Enter", "Tab", "Escape", "Backspace", "Delete", "Insert", "Home", "End", "PageUp", "PageDown"),
    *("Up", "Down", "Left", "Right", "Menu"),
    *(f"F{number}" for number in range(1, 13)),
)
_SPELLINGS = (
    {name.lower(): name for name in _NAMED}
    | {form.format(way.lower()): way for way in ("Up", "Down", "Left", "Right") for form in ("{}arrow", "arrow{}")}
    | {"control": "Ctrl", "strg": "Ctrl", "win": "Super", "windows": "Super", "meta": "Super", "return": "Enter"}
    | {"esc": "Escape", "del": "Delete", "ins": "Insert", "pgup": "PageUp", "pgdn": "PageDown"}
    | {"space": " ", "spacebar": " ", "plus": "+", "minus": "-", "comma": ",", "period": "."}
)
MOST_PRESSES = 100


def parse_keys(text: str) -> tuple[Chord, ...]:
    """Read "Ctrl+S", "Down, Down, Enter" or "Tab 3 times"."""
    times = 1
    if counted := re.fullmatch(r"(.*?\S)\s++(?:(\d{1,6}) times|twice)", text, re.I):
        text, times = counted[1], int(counted[2] or 2)
    parts = re.split(r"(?<=[^+\s]),\s*(?=\S)", text.strip())
    if not 1 <= times * len(parts) <= MOST_PRESSES:
        raise UsageError(f"One step presses between 1 and {MOST_PRESSES} keys.")
    return tuple(map(_chord, parts)) * times


def check_typable(text: str) -> None:
    if odd := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]", text):
        raise UsageError(f"The text holds the control character U+{ord(odd[0]):04X}, which cannot be typed. Remove it.")


def _chord(text: str) -> Chord:
    *held, last = (_key(part) for part in re.split(r"(?<=\w)\s*[+-]\s*(?=\S)", text))
    for key in held:
        if key not in MODIFIERS:
            raise UsageError(f'"{key}" cannot be held in "{text}". The modifiers are {", ".join(MODIFIERS)}.')
    return (*held, last)


def _key(name: str) -> str:
    if len(name) == 1:
        return name.lower()
    if key := _SPELLINGS.get(re.sub(r"[\s_]", "", name.lower())):
        return key
    raise UsageError(f'"{name}" is not a key. Use one character, F1 to F12, Space, or one of {", ".join(_NAMED[:19])}.')
