"""A control as one element of a state: its label, type and name, and then all else as JSON."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import JsonValue, TypeAdapter

from surehand.quoting import QUOTE, Masked
from surehand.screen import Control

_CONTROL = TypeAdapter(Control)
_LONGEST_PROSE = 5_000
_PLAIN_NAME = r"\w[\w.…'/-]*(?: [\w.…'/&-]+)*"
_OUR_LINE = re.compile(rf'(\w+)(?: ("(?:[^"\\]|\\.)*+"|{_PLAIN_NAME}))? (\{{".*\}})', re.S)
_LABEL = re.compile(r"\s*(?:\[(\w+)\]|(\d+)[.:)](?=\s))\s*(?=\S)")
_TYPES = {
    name.lower(): names.split("|")[0]
    for names in (
        *("Button|push button|toggle button|SplitButton", "CheckBox|check box", "RadioButton|radio button|radio"),
        *("Edit|textbox|text box|text field|textfield|input|field|entry|searchbox", "Document|textarea|text area"),
        *("ComboBox|combo box|dropdown", "Hyperlink|link", "MenuItem|menu item|menu", "TabItem|tab item|tab"),
        *("ListItem|list item", "DataItem|cell", "TreeItem|tree item", "Text|label|heading|StaticText", "Image|icon"),
        *("StatusBar|status bar", "ProgressBar|progress bar", "MenuBar|menu bar", "Spinner|spinbutton", "Slider"),
        *("HeaderItem", "Table|DataGrid", "List", "Tree", "Pane", "Group", "ToolBar", "Window", "Dialog"),
    )
    for name in names.split("|")
}
_TYPE = re.compile(rf"({'|'.join(sorted(_TYPES, key=len, reverse=True))})(?:\s*[:|,]\s*|\s+|$)", re.I)
_OFF = {"unchecked": "checkable", "not checked": "checkable", "unticked": "checkable", "ticked": "checked"}
_STATES = (
    *("enabled", "disabled", "focused", "checked", "checkable", "selected", "expanded", "collapsed", "editable"),
    *("readonly", "multiline", "password", "offscreen", "default", *_OFF),
)
_STATE = "|".join(_STATES)
_TRAILING = rf"[ ,]+(?:enabled|disabled|focused|checked|unchecked|not checked|readonly)(?:[ ,]+(?:{_STATE}))*"
"""States with no bracket before them. "Delete selected" and "Confirm password" are names."""
_VALUE = re.compile(
    rf"(?:\bvalue ?[:=] ?|(?<=\S)(?: ?=|:) |[ =](?=\x02))({QUOTE}|[^()\[\]|;]*?(?=(?:{_TRAILING})? ?(?:[()\[\]|;]|$)))"
)
_REST = re.compile(
    rf"[(\[|,] ?(?:{_STATE}|value|in|at|top|bottom|left|right)\b|\b(?:value|states?|box|place|{_STATE}) ?[:=]"
    rf"|(?:\bat )?[(\[]\d+, ?\d|(?<=\S)(?: ?=|:) \S|(?:\bvalue)?[ =]\x02| \| |{_TRAILING}$"
)
"""Where a name ends that has no quotes."""


def element(control: Control) -> str:
    """Without its label, as an option has it."""
    name = control.name if re.fullmatch(_PLAIN_NAME, control.name) else json.dumps(control.name, ensure_ascii=False)
    said = {"label", "type", "name"} | ({"id"} if control.id == control.label else set())
    rest = _CONTROL.dump_python(control, mode="json", exclude=said, exclude_defaults=True, exclude_none=True)
    return f"{control.type} {name} {json.dumps(rest, ensure_ascii=False)}"


def read_elements(given: JsonValue) -> list[Control]:
    """From a list, an object by label, or a text of lines. Raises ValueError for any other shape."""
    if isinstance(given, str):
        given = [line.strip().removeprefix("- ") for line in given.splitlines() if line.strip()]
    if isinstance(given, list):
        entries = [_labelled(str(number), each) for number, each in enumerate(given, 1)]
    elif isinstance(given, dict):
        entries = [(label, _labelled(label, label if each is None else each)[1]) for label, each in given.items()]
    else:
        raise ValueError("elements are a list, an object or lines of text")
    typed = are_typed([each for _, each in entries])
    return [_control(label, _fields(each, typed)) for label, each in entries]


def are_typed(entries: Sequence[JsonValue]) -> bool:
    """ "Edit profile" is a bare label among others that are, and a field called profile among "Button Save"."""

    def has_type(entry: JsonValue) -> bool:
        if isinstance(entry, dict):
            return "type" in entry or "role" in entry
        text = str(_labelled("", entry)[1])
        return bool(_OUR_LINE.fullmatch(text) or ((found := _TYPE.match(text)) and text[found.end() :]))

    return 2 * sum(map(has_type, entries)) > len(entries)


def _labelled(label: str, entry: JsonValue) -> tuple[str, JsonValue]:
    if isinstance(entry, str) and (found := _LABEL.match(entry)):
        return found[1] or found[2], entry[found.end() :]
    if isinstance(entry, dict):
        return str(
            entry.get("id") or label if "name" not in entry else entry.get("label", entry.get("id", label))
        ), entry
    return label, entry


def _fields(entry: JsonValue, typed: bool) -> dict[str, Any]:
    if isinstance(entry, dict):
        return _completed(entry)
    if not isinstance(entry, str | int):
        raise ValueError("an element is a text or an object")
    text = str(entry).strip()
    if ours := _OUR_LINE.fullmatch(text):
        name = json.loads(ours[2]) if (ours[2] or "").startswith('"') else ours[2] or ""
        rest = json.loads(ours[3])
        fields = rest | {"type": ours[1], "name": name}
        return fields if {"states", "box"} <= rest.keys() else _completed(fields)
    kind = _TYPE.match(text) if typed else None
    if not kind and (after := re.fullmatch(r"(?:[Tt]he )?(.+) \(?(button|link|field|checkbox|tab|menu)\)?", text)):
        return _completed({"type": after[2]} | _described(after[1]))
    return _completed({"type": kind[1] if kind else "Button"} | _described(text[kind.end() if kind else 0 :], kind))


def _described(text: str, kind: re.Match[str] | None = None) -> dict[str, Any]:
    if len(text) > _LONGEST_PROSE:
        raise ValueError(f"an element has more than {_LONGEST_PROSE:,} characters; give it as an object")
    masked = Masked(re.sub(r"^name ?= ?", "", " ".join(text.split())))
    if quoted := re.match(QUOTE, masked.text):
        end = quoted.end()
    elif kind and _TYPES[kind[1].lower()] in ("Text", "StatusBar", "Window", "Dialog"):  # Prose, as "Total: 42" is.
        end = len(masked.text)
    else:
        end = found.start() if (found := _REST.search(masked.text)) else len(masked.text)
    name, rest = masked.text[:end], masked.text[end:]
    value = _VALUE.search(f"_{re.sub(r'(?:states?|box|place) ?[:=]', ';', rest)}")
    box = re.search(r"[(\[](-?\d+), ?(-?\d+), ?(\d+), ?(\d+)[)\]]", rest)
    flags = rest.replace(value[1], "", 1) if value else rest
    return {
        "name": masked.meant(name.strip()),
        "value": masked.meant(value[1].strip(" ,")) if value else None,
        "states": re.findall(rf"\b(?:{_STATE})\b(?!\s*[:=]\s*(?:[Ff]alse|no))", flags),
    } | ({"box": box.groups()} if box else {})


def _completed(given: Mapping[str, Any]) -> dict[str, Any]:
    """With the states that a look would give a control of its type."""
    kind = str(given.get("type") or given.get("role") or "Button")
    kind = _TYPES.get(kind.lower(), kind)
    said = given.get("states") or []
    listed = [*(said if isinstance(said, list) else re.findall(_STATE, str(said)))]
    listed += [state for state in _STATES if given.get(state) is True] + ["disabled"] * (given.get("enabled") is False)
    states = [_OFF.get(str(state), str(state)) for state in listed]
    states += ["enabled"] * ("disabled" not in states) + ["checkable"] * (kind in ("CheckBox", "RadioButton"))
    states += ["editable"] * (kind in ("Edit", "Document") and "readonly" not in states)
    states += ["multiline"] * (kind == "Document")
    value = given.get("value")
    # That nobody gave a field's value does not make it empty.
    states += ["unreadable"] * (value is None and kind in ("Edit", "Document", "ComboBox", "Spinner", "Slider"))
    return {key: given[key] for key in ("box", "within", "row", "description") if given.get(key)} | {
        "type": kind,
        "name": str(next((given[key] for key in ("name", "text", "label", "title") if given.get(key) is not None), "")),
        "value": None if value is None else str(value),
        "states": list(dict.fromkeys(states)),
    }


def _control(label: str, fields: dict[str, Any]) -> Control:
    return _CONTROL.validate_python({"id": label, "value": None, "box": (0, 0, 0, 0)} | fields | {"label": label})
