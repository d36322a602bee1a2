"""Errors and questions on the screen, which a run must not leave behind unless a step expected them."""

import re
from dataclasses import dataclass, replace

from surehand.screen import Control, Layer, Look

_TROUBLE = re.compile(
    r"\b(?:error|failed|failure|could ?n[o']t|cannot|can't|unable to|invalid|denied|not (?:found|saved|allowed|valid)"
    r"|does ?n[o']t exist|went wrong|(?:is|are) required|incorrect|must (?:be|not|have|contain)"
    r"|please (?:fill|enter|select|include|match|check|choose|try))\b",
    re.I,
)
_NO_TROUBLE = re.compile(r"\b(?:no|0|zero|without)\s+(?:errors?|failures?|failed)\b|\b(?:errors?|failed):\s*0\b", re.I)
_FOR_INPUT = ("Edit", "ComboBox", "Spinner", "Table", "Tree", "TabItem", "RadioButton")


@dataclass(frozen=True)
class Alert:
    text: str
    ids: frozenset[str]
    window: int | None = None
    """Set if the alert is a window of its own."""


def _troubled(text: str) -> bool:
    return _TROUBLE.search(_NO_TROUBLE.sub("", text.replace("’", "'"))) is not None


def _alert(controls: list[Control], title: str, window: int | None = None) -> Alert:
    words = [title, *(control.name for control in controls if control.type == "Text")]
    return Alert(" ".join(dict.fromkeys(filter(None, words))), frozenset(control.id for control in controls), window)


def alerts(look: Look, earlier: Look | None = None) -> list[Alert]:
    """Message boxes and error bars; and, given an earlier look at the same page, error texts that are new."""
    found = []
    for window in look.windows:
        controls = [control for control in look.visible if control.window == window.id]
        if window.dialog and (controls or window == look.window):
            alert = _alert(controls, window.title, window.id)
            declared = any("alert" in control.states and not control.parent for control in controls[:1])
            plain = not any(control.type in _FOR_INPUT and "readonly" not in control.states for control in controls)
            # Of a dialog that shows no controls, nothing says that it is harmless.
            if declared or not controls or (plain and (_troubled(alert.text) or re.search(r"[?？]", alert.text))):
                found.append(alert)
    known = {name for alert in found for name in alert.ids}
    for pane in look.visible:
        if pane.id not in known and {"alert", "dialog"} & set(pane.states):
            inside = look.inside(pane)
            alert = _alert([pane, *inside], pane.name)
            has_buttons = any(control.type == "Button" for control in inside)
            boxed = has_buttons and "alert" in pane.states and pane.layer >= Layer.DIALOG
            if boxed or _troubled(alert.text) or (has_buttons and re.search(r"[?？]", alert.text)):
                found.append(alert)
                known |= alert.ids
    if earlier and earlier.window and look.window and earlier.window.title == look.window.title:
        old = {control.name for control in earlier.controls}
        new = [c for c in look.controls if c.type == "Text" and c.name not in old and c.id not in known and not c.row]
        found += [_alert([text], "") for text in new if len(text.name) < 200 and _troubled(text.name)]
    return found


def without(alert: Alert, look: Look) -> Look:
    """The look as it would be with the alert blanked out, to test whether an expected result is about it."""
    controls = tuple(replace(c, name="", states=()) if c.id in alert.ids else c for c in look.controls)
    windows = tuple(window for window in look.windows if window.id != alert.window)
    front = look.window
    if front and front.id == alert.window:
        front = next((window for window in windows if window.id == front.owner), None)
    return replace(look, window=front, controls=controls, windows=windows)
