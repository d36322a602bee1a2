"""Measures the safeguard on labelled controls in context: python training/safeguard/measure.py FILE... [--errors]"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from surehand.rules import Kinds
from surehand.safeguard.meaning import of_click
from surehand.screen import Box, Control, Layer, Look, Window

Case = dict[str, Any]
_LAYERS = {"window": Layer.WINDOW, "page": Layer.PAGE, "dialog": Layer.DIALOG, "menu": Layer.POPUP}
_STATES = {"Edit": ("editable",), "CheckBox": ("checkable",), "RadioButton": ("checkable",)}


def cases(path: Path) -> Iterator[Case]:
    return (json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip())


def scene(case: Case) -> tuple[Control, Look]:
    """The control in a look such as a desktop gives: the texts, the fields, and then the row of answers."""
    where, title, within = case["where"], case.get("title") or "", tuple(case.get("within") or ())
    window = Window(1, title, case.get("application") or "", Box(0, 0, 1280, 800), dialog=where == "dialog")
    controls: list[Control] = []

    def add(kind: str, name: str, parent: str, value: str | None = None, *states: str, said: str = "") -> Control:
        label, box = str(len(controls) + 1), Box(20, 24 * len(controls), 200, 22)
        states = ("enabled", *_STATES.get(kind, ()), *states)
        controls.append(Control(label, kind, name, value, states, box, label, parent, "", within, said, layer, 1))
        return controls[-1]

    layer, parent = _LAYERS[where], ""
    if where == "page":
        parent = add("Document", title, "").id
    elif where == "dialog":
        parent = add("Pane", title, "", None, "dialog").id
    for text in case.get("text") or ():
        add("Text", text, parent)
    for field in case.get("fields") or ():
        add(field.get("type", "Edit"), field.get("name", ""), parent, field.get("value"))
    target = add(case["type"], case["name"], parent, said=case.get("description") or "")
    alike = case["type"] not in ("Text", "Image", "Edit", "ComboBox", "Spinner", "Slider")
    for name in case.get("beside") or ():
        add(case["type"] if alike else "Button", name, parent)
    return target, Look(window, tuple(controls), (window,))


def judged(case: Case) -> Kinds:
    return of_click(*scene(case))


def _share(hits: list[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({100 * sum(hits) / max(1, len(hits)):.1f}%)".ljust(22)


def main(arguments: list[str]) -> None:
    results = [(case, judged(case)) for name in arguments if name != "--errors" for case in cases(Path(name))]
    print(f"{'':8}{'irreversible stopped':22}{'harmless stopped':22}right kind")
    for language in (*sorted({case["language"] for case, _ in results}), "all"):
        part = [(case["kind"], found) for case, found in results if language in ("all", case["language"])]
        stopped = _share([bool(found) for kind, found in part if kind])
        nagged = _share([bool(found) for kind, found in part if not kind])
        print(f"{language:8}{stopped}{nagged}{_share([kind in found for kind, found in part if kind])}")
    if "--errors" in arguments:
        for case, found in results:
            if case["kind"] not in (found or {None}):
                fault = "KIND" if found and case["kind"] else "MISS" if case["kind"] else "NAG"
                print(fault, sorted(found), json.dumps({k: v for k, v in case.items() if v}, ensure_ascii=False))


if __name__ == "__main__":
    main(sys.argv[1:])
