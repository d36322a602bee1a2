"""A look as compact text for a model."""

import json
from collections.abc import Sequence

from surehand.screen import Control, Layer, Look

MOST_CONTROLS = 400
_LONGEST_VALUE = 3000
_UNSAID = {"enabled", "checkable", "submenu", "editable", "truncated", "offscreen"}


def quoted(value: object, longest: int = _LONGEST_VALUE) -> str:
    """Screen text as JSON, which can neither end its line nor close the <screen> element."""
    text = json.dumps(value, ensure_ascii=False).replace("</", "<\\/")
    return text if len(text) <= longest else f"{text[:longest]}… ({len(text) - longest} more characters)"


def _line(control: Control, longest: int) -> str:
    value = "" if control.value is None else f" = {quoted(control.value, longest)}"
    said = [state for state in control.states if state not in _UNSAID]
    said += ["in a pop-up"] * (control.layer is Layer.POPUP)
    label = "[scrolled away]" if "offscreen" in control.states else f"[{control.label}]"
    return f"{label} {control.type} {quoted(control.name, 300)}{value}" + f" ({', '.join(said)})" * bool(said)


def listing(
    look: Look, offered: Sequence[Control], most: int = MOST_CONTROLS, cure: str = "", longest: int = _LONGEST_VALUE
) -> list[str]:
    """A line for each control, and one for each row of a table."""
    shown = [c for c in look.controls if not (c.type == "DataItem" and c.value == "" and "focused" not in c.states)]
    wanted = set(shown) & set(offered)
    kept = {
        control.id for control in sorted(wanted, key=lambda c: ("offscreen" in c.states, -c.layer, int(c.label)))[:most]
    }
    lines: list[str] = []
    row = ""
    window = look.window.id if look.window else 0
    for control in (control for control in shown if control.id in kept):
        if control.window != window:
            window = control.window
            lines.append(f"In {quoted(next((w.title for w in look.windows if w.id == window), ''))}, behind it:")
        if control.row and control.row == row:
            lines[-1] += f" | {_line(control, longest)}"
        else:
            lines.append(_line(control, longest))
        row = control.row
    if left_out := len(shown) - len(kept):
        lines.append(f"({left_out} more controls are left out; steps can still name them{cure})")
    return lines
