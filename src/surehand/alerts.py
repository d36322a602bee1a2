"""Errors and questions on the screen, which a run must not leave behind unless a step expected them."""

import re
from dataclasses import dataclass, replace

from surehand.screen import Control, Layer, Look

_FAILED = (
    r"error|failed|failure|could ?n[o']t|unable to|invalid|denied|not (?:found|saved|sent|allowed|valid)|went wrong"
    r"|does ?n[o']t exist|incorrect|unsuccessful|timed out|try again|(?:was|been) (?:declined|rejected|refused)"
    r"|(?:is|already) (?:taken|in use)|already exists|has expired|is too (?:long|short|large)|do(?:es)? ?n[o']t match"
)
_DEMANDED = (
    r"cannot|can't|(?:is|are) required|must (?:be|not|have|contain)"
    r"|please (?:fill|enter|select|include|match|check|choose|try)"
)
"""On a page that has just come, these are instructions."""
_FAILURE = re.compile(rf"\b(?:{_FAILED})\b", re.I)
_TROUBLE = re.compile(rf"\b(?:{_FAILED}|{_DEMANDED})\b", re.I)
_ERROR_PAGE = re.compile(
    r"^(?-i:(?:NET::)?ERR_[A-Z_]+|DNS_PROBE_[A-Z_]+)$|^(?:HTTP )?error(?: code:?)? [45]\d\d\b"
    r"|^(?:[45]\d\d\W*)?(?:internal server error|bad gateway|service unavailable|gateway time-?out|bad request"
    r"|forbidden|unauthorized|(?:page |file )?not found)\W*$",
    re.I,
)
_SHORT_PAGE = 40
_UNDER_WAY = re.compile(r"^\w+ing\b.{0,40}(?:…|\.\.\.)$|\bplease wait\b", re.I)
_NO_TROUBLE = re.compile(r"\b(?:no|0|zero|without)\s+(?:errors?|failures?|failed)\b|\b(?:errors?|failed):\s*0\b", re.I)
_FOR_INPUT = ("Edit", "ComboBox", "Spinner", "Table", "Tree", "TabItem", "RadioButton")


@dataclass(frozen=True)
class Alert:
    text: str
    ids: frozenset[str]
    window: int | None = None
    """Set if the alert is a window of its own."""

    @property
    def is_trouble(self) -> bool:
        """And not merely a question."""
        return _troubled(self.text)


def _troubled(text: str, words: re.Pattern[str] = _TROUBLE) -> bool:
    return words.search(_NO_TROUBLE.sub("", text.replace("’", "'"))) is not None


def _alert(controls: list[Control], title: str, window: int | None = None) -> Alert:
    words = [title, *(control.name for control in controls if control.type == "Text")]
    return Alert(" ".join(dict.fromkeys(filter(None, words))), frozenset(control.id for control in controls), window)


def alerts(look: Look, earlier: Look | None = None, led_to: bool = False) -> list[Alert]:
    """Message boxes, error bars and error pages; and, given an earlier look at the same page, new error texts.

    A short page that input has `led_to` is an error page if it speaks of any failure.
    """
    found = []
    for window in look.windows:
        controls = [control for control in look.visible if control.window == window.id]
        if window.dialog and (controls or window == look.window):
            alert = _alert(controls, window.title, window.id)
            declared = any("alert" in control.states and not control.parent for control in controls[:1])
            plain = not any(control.type in _FOR_INPUT and "readonly" not in control.states for control in controls)
            if controls and controls[0].drawn:  # Pixels do not tell a message box, nor a field from a white panel.
                asked_for = (c for c in controls if c.value is not None and (c.name or not look.inside(c)))
                declared = not any(asked_for) and not any("checkable" in control.states for control in controls)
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
    page = [control for control in look.controls if control.layer is Layer.PAGE and control.id not in known]
    texts = [c.name for c in page if c.type == "Text" and not c.row] if len(page) <= _SHORT_PAGE else []
    if not look.more and any(_ERROR_PAGE.search(text) or (led_to and _troubled(text, _FAILURE)) for text in texts):
        return [*found, _alert(page, "")]
    if earlier and earlier.window and look.window and earlier.window.title == look.window.title:
        old = {control.name for control in earlier.controls}
        new = [c for c in look.controls if c.type == "Text" and c.name not in old and c.id not in known and not c.row]
        found += [_alert([text], "") for text in new if len(text.name) < 200 and _troubled(text.name)]
    return found


def before_complaining(look: Look) -> Look:
    """A window that has just opened, without the sentences in which it says what has failed."""
    said = {c.id for c in look.controls if not c.layer and c.name.endswith(".") and _troubled(c.name, _FAILURE)}
    return replace(look, controls=tuple(control for control in look.controls if control.id not in said))


def under_way(look: Look, earlier: Look) -> bool:
    """Whether a page is loading, or something new says "Saving…": its outcome is yet to come."""
    old = {control.name for control in earlier.controls}
    new = [c.name for c in look.visible if c.type in ("Text", "StatusBar", "Button") and c.name not in old]
    return (look.loading and bool(look.controls)) or any(map(_UNDER_WAY.search, new))


def without(alert: Alert, look: Look) -> Look:
    """The look as it would be with the alert blanked out, to test whether an expected result is about it."""
    controls = tuple(replace(c, name="", states=()) if c.id in alert.ids else c for c in look.controls)
    windows = tuple(window for window in look.windows if window.id != alert.window)
    front = look.window
    if front and front.id == alert.window:
        front = next((window for window in windows if window.id == front.owner), None)
    return replace(look, window=front, controls=controls, windows=windows)
