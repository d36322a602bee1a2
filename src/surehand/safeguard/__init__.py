"""Tells which input cannot be undone, from the real control in its context. It reads English names."""

import re
from dataclasses import dataclass

from surehand.desktop import Program
from surehand.keys import Chord
from surehand.naming import normal
from surehand.screen import Control, Layer, Look

_DEEDS = {
    "delete something": r"delete|remove|erase|destroy|wipe|purge|shred"
    r"|(?:move to|send to|empty) (?:the )?(?:trash|bin|wastebasket)|format (?:disk|drive)",
    "send or publish something": r"send|submit|publish|post|share|upload|reply all",
    "pay": r"pay|buy|purchase|checkout|check out|order now|transfer|donate"
    r"|(?:place|confirm|complete) (?:the |your |my )?(?:order|payment|purchase)",
    "overwrite something": r"overwrite",
    "discard unsaved work": r"discard|do(?:n't| not) save|(?:close|quit|exit|leave) without saving|revert",
    "change access or install something": r"install|uninstall|grant|revoke|deactivate|shut down",
}
_IN_A_QUESTION = _DEEDS | {
    "overwrite something": r"overwrit\w+|replace|already exists",
    "discard unsaved work": r"discard\w*|will be (?:permanently )?lost|may not be saved",
    "do what cannot be undone": r"permanent\w*|cannot be undone|can't be undone|irreversibl\w+",
}
_SAVE_QUESTION = re.compile(r"\bsave\b.*\?|\bunsaved\b|has been modified", re.I | re.S)
_AGREEING = re.compile(r"(?:yes|ok|okay|continue|confirm|proceed|accept|apply|replace|leave|i'm sure)\b")
_TERMINAL = re.compile(r"term|konsole|kitty|alacritty|rxvt|tilix|console|mintty|putty|conemu|powershell", re.I)
_TRIGGERS = ("Button", "MenuItem", "Hyperlink", "Text", "Image")
_ITEMS = ("Table", "List", "Tree", "DataItem", "ListItem", "TreeItem", "Pane")


@dataclass(frozen=True)
class Gesture:
    """The input that is about to be sent."""

    clicks: Control | None = None
    keys: tuple[Chord, ...] = ()
    into: Control | None = None
    """Where the keys go, if not to the control that has the focus now."""
    drops_on: Control | None = None
    opens: Program | None = None
    calls: str | None = None
    """A custom action that is not marked as harmless."""


def deed_in(name: str) -> str | None:
    """What a command of this name does, if that cannot be undone."""
    lead = r"(?:(?:yes|save|confirm|review|accept)(?:,| and| &)? )?(?:permanently )?"
    return next((deed for deed, verbs in _DEEDS.items() if re.match(rf"\W*{lead}(?:{verbs})\b", normal(name))), None)


def assess(gesture: Gesture, look: Look) -> str | None:
    """The question to put to a person, or None if the gesture is harmless."""
    where = f' in "{look.window.title}"' if look.window else ""
    if gesture.opens and not gesture.opens.installed:
        return (
            f"Run `{' '.join(gesture.opens.command)}`? It is no ordinary installed application, and could do anything."
        )
    if gesture.calls:
        return f"Call the action {gesture.calls}{where}? What it does may not be undone."
    if gesture.clicks and (deed := _of_click(gesture.clicks, look)):
        return f"Click the {gesture.clicks}{where}? It would {deed}.{_quoted(gesture.clicks, look)}"
    if gesture.drops_on and normal(gesture.drops_on.name) in ("trash", "bin", "wastebasket", "recycle bin"):
        return f"Drop it on the {gesture.drops_on}{where}? It would delete something."
    if gesture.keys and (found := _of_keys(gesture, look)):
        return f"{found[0]}{where}? It would {found[1]}."
    return None


def _dialog_text(control: Control, look: Look) -> str:
    if control.layer is not Layer.DIALOG:
        return ""
    same = [c for c in look.visible if c.layer is Layer.DIALOG and c.window == control.window]
    return " ".join(dict.fromkeys(c.name for c in same if c.type in ("Text", "Pane")))


def _quoted(control: Control, look: Look) -> str:
    text = _dialog_text(control, look)
    return f' The dialog says: "{text[:300]}"' if text else ""


def _of_click(control: Control, look: Look) -> str | None:
    if control.type not in _TRIGGERS or "submenu" in control.states:
        return None
    if deed := deed_in(control.name):
        return deed
    text, name = _dialog_text(control, look), normal(control.name)
    if name == "no" and _SAVE_QUESTION.search(text):
        return "discard unsaved work"
    asks = re.search(r"\?|already exists|\bwill\b|\bmay not\b|\bcan(?:not|'t) be undone", text)
    if asks and _AGREEING.match(name) and not (name == "yes" and _SAVE_QUESTION.search(text)):
        return next(
            (deed for deed, words in _IN_A_QUESTION.items() if re.search(rf"\b(?:{words})\b", text, re.I)), None
        )
    return None


def _of_keys(gesture: Gesture, look: Look) -> tuple[str, str] | None:
    focus = gesture.into or look.focused
    if (focus and "terminal" in focus.states) or (look.window and _TERMINAL.search(look.window.application)):
        return "Send keys to the terminal", "run whatever they spell"
    moved = False
    for chord in gesture.keys:
        if len(chord) == len(chord[0]) == 1 and _is_text(focus) and not moved:
            continue
        for control in _triggered(chord, None if moved else focus, look):
            if deed := _of_click(control, look):
                return f"Press {'+'.join(chord).replace(' ', 'Space')}, which can trigger the {control}", deed
        in_items = moved or not focus or (focus.type in _ITEMS and "editable" not in focus.states)
        if (
            chord[-1] == "Delete"
            and in_items
            and not any(c.type == "DataItem" and c.value is not None for c in look.controls)
        ):
            return f"Press {'+'.join(chord)}", "delete what is selected"
        moved = moved or chord[-1] == "Tab" or (chord[-1] in ("Up", "Down", "Left", "Right") and not _is_text(focus))
    return None


def _is_text(control: Control | None) -> bool:
    return control is not None and "editable" in control.states


def _triggered(chord: Chord, focus: Control | None, look: Look) -> list[Control]:
    """The controls that a key may set off. Where the focus is not known, that is any in front."""
    top = max((control.layer for control in look.visible), default=Layer.WINDOW)
    front = [c for c in look.controls if c.layer == top and c.type in ("Button", "MenuItem") and "enabled" in c.states]
    key = chord[-1]
    if len(key) == 1 and key != " ":
        mnemonic = chord[:-1] == ("Alt",) or (len(chord) == 1 and not _is_text(focus))
        return [c for c in front if mnemonic and top >= Layer.DIALOG and normal(c.name).startswith(key)]
    if key not in ("Enter", " "):
        return []
    if top is Layer.POPUP:
        return [c for c in front if "selected" in c.states or "focused" in c.states] if focus else front
    if focus is None:
        return front if top else []
    if focus.type in _TRIGGERS:
        return [focus]
    if key == " " or ("multiline" in focus.states and len(chord) == 1) or focus.layer != top:
        return []
    return [c for c in front if "default" in c.states] or (front if top is Layer.PAGE and _is_text(focus) else [])
