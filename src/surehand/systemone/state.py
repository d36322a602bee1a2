"""A question's looks as a request's state, and back."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic import JsonValue, TypeAdapter

from surehand.decider import Question
from surehand.screen import Box, Control, Layer, Look, Window
from surehand.systemone.elements import element, read_elements

MOST_ELEMENTS = 20_000
ELEMENTS = ("elements", "controls", "ui_elements", "widgets", "screen_elements")
_TITLES = ("window", "window_title", "title", "active_window")
_FLAGS = ("loading", "more", "cut")
_OF_THE_SCREEN = (*ELEMENTS, *_TITLES, *_FLAGS, "dialog", "windows", "before", "no_evidence")
_UNCHANGED = "the same"
_WINDOW = TypeAdapter(Window)
_NOWHERE = Box(0, 0, 0, 0)


def state_of(question: Question) -> tuple[dict[str, Any], dict[str, str]]:
    """The state, and each candidate's option by its label."""
    look, previous = question.look, question.previous
    ids = {control.id: control.label for control in look.controls if control.label}
    rows: dict[str, str] = {}

    def short(known: str) -> str:
        return known and ids.setdefault(known, f"x{len(ids)}")

    def line(control: Control) -> str:
        """An application's own ids are long, and mean nothing to a model."""
        row = control.row and rows.setdefault(control.row, str(len(rows) + 1))
        return element(replace(control, id=short(control.id), parent=short(control.parent), row=row, form=""))

    state = _written(look, line)
    if question.expected and previous:
        state["before"] = _UNCHANGED if previous == look else _written(previous, line)
    if question.expected and question.ignored:
        state["no_evidence"] = sorted(map(short, question.ignored))
    return state, {control.label: line(control) for control in question.candidates}


def _written(look: Look, line: Callable[[Control], str]) -> dict[str, Any]:
    def window(one: Window) -> Any:
        return _WINDOW.dump_python(one, mode="json", exclude_defaults=True)

    return {
        "window": look.window and window(look.window),
        "elements": [f"[{control.label or 0}] {line(control)}" for control in look.controls],
        "windows": list(map(window, look.windows)),
    } | {flag: True for flag in _FLAGS if getattr(look, flag)}


def read_state(state: Mapping[str, JsonValue]) -> Question | None:
    """What a state tells of a screen, if anything. Raises ValueError if it is of no known shape."""
    inner = state.get("screen")
    fields = {**(inner if isinstance(inner, dict) else {}), **state}
    if isinstance(inner, list) or (isinstance(inner, str) and ("\n" in inner or inner.startswith("[1] "))):
        fields = {"elements": inner} | fields
    if not any(key in fields for key in ELEMENTS):
        return None
    return _read(json.dumps({key: fields[key] for key in _OF_THE_SCREEN if key in fields}))


@lru_cache(maxsize=8)
def _read(text: str) -> Question:
    """A step that waits sends the same screen again, under a new name for its picture."""
    state = json.loads(text)
    look, before, ignored = _look(state), state.get("before"), state.get("no_evidence")
    previous = look if before == _UNCHANGED else _look(before) if isinstance(before, dict) else None
    return Question(look, previous=previous, ignored=frozenset(map(str, ignored if isinstance(ignored, list) else ())))


def _look(state: Mapping[str, Any]) -> Look:
    controls = read_elements(next((state[key] for key in ELEMENTS if key in state), []))
    if len(controls) > MOST_ELEMENTS:
        raise ValueError(f"it has more than {MOST_ELEMENTS:,} elements")
    given, listed = next((state[key] for key in _TITLES if state.get(key)), None), state.get("windows")
    if isinstance(given, dict) and "id" in given:
        shown = [_window(given, 0)]
    else:
        shown, controls = _shown(given, state.get("dialog"), controls)
    others = [_window(each, -number) for number, each in enumerate(listed if isinstance(listed, list) else (), 1)]
    windows = (*others, *(window for window in shown if window not in others))
    loading, more, cut = (state.get(flag) is True for flag in _FLAGS)
    return Look(shown[-1] if shown else None, tuple(controls), windows, loading, more, cut)


def _window(given: object, number: int) -> Window:
    fields = given if isinstance(given, dict) else {"title": given}
    return _WINDOW.validate_python({"id": number, "title": "", "application": "", "box": _NOWHERE} | fields)


def _shown(given: object, dialog: object, controls: list[Control]) -> tuple[list[Window], list[Control]]:
    """Other clients give a title, or list windows among the elements. What offers Cancel is a dialog."""
    windows = [_window(given, 1)] if given else []
    for control in (control for control in controls if control.type in ("Window", "Dialog")):
        windows.append(_window({"title": control.name, "dialog": control.type == "Dialog"}, len(windows) + 1))
    if dialog and isinstance(dialog, str):
        windows.append(_window({"title": dialog, "dialog": True}, len(windows) + 1))
    controls = [control for control in controls if control.type not in ("Window", "Dialog")]
    cancel = any((control.type, control.name) == ("Button", "Cancel") for control in controls)
    if (cancel or dialog is True) and not any(window.dialog for window in windows):
        windows[-1:] = [replace(windows[-1] if windows else _window("", 1), dialog=True)]
    windows.sort(key=lambda window: window.dialog)
    if windows and windows[-1].dialog:
        # Their elements are all that is asked about. With no window behind it, the dialog would seem to hide some.
        behind = Control("", "Custom", "", None, (), _NOWHERE, "behind")
        controls = [*(replace(control, layer=Layer.DIALOG) for control in controls), *[behind] * bool(controls)]
    return windows, controls
