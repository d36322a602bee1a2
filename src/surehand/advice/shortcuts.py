"""The key that does what a menu's item does, where the focus is."""

import re
from collections.abc import Sequence
from contextlib import suppress

from surehand.errors import UsageError
from surehand.keys import Chord, parse_keys
from surehand.naming import normal
from surehand.rules import Kind
from surehand.safeguard import Gesture, assess
from surehand.safeguard.programs import is_terminal
from surehand.screen import Control, Layer, Look
from surehand.secrets import Secrets

Bindings = Sequence[tuple[Control, str]]

_GTK_NAMES = {
    "Primary": "Ctrl", "grave": "`", "equal": "=", "slash": "/", "backslash": "\\", "bracketleft": "[",
    "bracketright": "]", "semicolon": ";", "apostrophe": "'",
}  # fmt: skip
_OF_ANY_TEXT = {*"acvxyz", "Left", "Right", "Up", "Down", "Home", "End", "PageUp", "PageDown", "Backspace", "Delete"}
_OF_A_FIELD = _OF_ANY_TEXT | {*"bdefhkuw/\\", "Insert"}
"""With Ctrl, a one-line field may take these for itself."""
_OF_THE_DESKTOP = ({"Super"}, {"Ctrl", "Alt"}, {"Alt", "Tab"}, {"Alt", " "}, {"Alt", "Escape"}, {"Ctrl", "Escape"})


def spelling(binding: str) -> str | None:
    """As `Press` takes it, and as the menu shows it. GTK gives "mnemonic;path;accelerator"."""
    if len(parts := binding.split(";", 2)) == 3:
        *held, key = (_GTK_NAMES.get(name, name) for name in re.split("[<>]+", parts[2].lstrip("<")))
        binding = "+".join([*sorted(held, key=lambda name: (name != "Shift", name == "Alt")), key])
    with suppress(UsageError):
        (*held, key), *more = parse_keys(binding)
        return None if more else "+".join([*held, "Space" if key == " " else key.upper() if len(key) == 1 else key])
    return None


def shortcut_for(item: Control, resting: Look, bindings: Bindings) -> str | None:
    """`resting` is the window before the menu opened."""
    known = [(control, keys) for control, binding in bindings if (keys := spelling(binding))]
    own = {keys for control, keys in known if control.id == item.id} or {
        keys for control, keys in known if (control.name, control.within[-1:]) == (item.name, item.within[-1:])
    }
    if len(own) != 1:
        return None
    chord = parse_keys(keys := own.pop())[0]
    rivals = [control for control, other in known if set(parse_keys(other)[0]) == set(chord)]
    if any(c.type == "MenuItem" and normal(c.name) != normal(item.name) for c in rivals):
        return None
    # In a list of documents, a number stands for the place and not for the name.
    if not _arrives(chord, resting) or (chord[-1].isdigit() and re.search(r"[/\\]|\.\w", item.name)):
        return None
    return keys


def asked_about(keys: str, look: Look, bindings: Bindings) -> set[Kind]:
    """What the safeguard would take the keys for."""
    return set(assess(Gesture(keys=parse_keys(keys)), look, Secrets(), lambda: bindings).kinds)


def _arrives(chord: Chord, look: Look) -> bool:
    """Whether the key reaches the menu's command, and neither the desktop nor the control that has the focus."""
    held, key, focus = set(chord[:-1]) - {"Shift"}, chord[-1], look.focused
    if not look.window or look.window.dialog or is_terminal(look, focus) or (focus and focus.layer is Layer.DIALOG):
        return False
    if any(keys <= set(chord) for keys in _OF_THE_DESKTOP) or key in ("Enter", "Tab"):
        return False
    if re.fullmatch(r"F\d+", key):
        return "Alt" not in held
    if not held or (held == {"Alt"} and len(key) == 1):
        return False
    if focus is None:
        return key not in _OF_ANY_TEXT
    in_field = focus.type in ("Edit", "ComboBox", "Spinner") and "multiline" not in focus.states
    return not (in_field and key in _OF_A_FIELD)
