"""Precision and coverage on UIBert's referring expressions, which people wrote: python training/uibert.py FILE

The data is by Bai et al., 2021 (CC BY 4.0), and is not in this repository. FILE has one screen a line:
{"instruction", "answer": INDEX, "elements": [{"text", "description", "resource_id", "role", "box": [x0, y0, x1, y1]}]},
with boxes from 0 to 1.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corpus import Instruction, ask
from measure import ACT, Rapidfuzz, answer

from surehand.decider.embedded import EmbeddedDecider
from surehand.screen import Box, Control, Look

WIDTH, HEIGHT = 540, 960
TYPES = {
    "CHECK": "CheckBox",
    "SWITCH": "CheckBox",
    "RADIO": "RadioButton",
    "EDIT": "Edit",
    "INPUT": "Edit",
    "BUTTON": "Button",
    "IMAGE": "Image",
    "TEXT": "Text",
}
VERB = re.compile(r"^(?:click|select|tap|choose|press|go to|move to)(?: on)?\s+")
"""In a plan, the step reader takes the verb off."""


def control(index: int, element: dict[str, Any]) -> Control:
    kind = next((kind for part, kind in TYPES.items() if part in element["role"].upper()), "Custom")
    left, top, right, bottom = (round(a * b) for a, b in zip(element["box"], (WIDTH, HEIGHT) * 2, strict=True))
    states = ("enabled", *["checkable"] * (kind in ("CheckBox", "RadioButton")), *["editable"] * (kind == "Edit"))
    box, name = Box(left, top, right - left, bottom - top), element["text"] or element["description"]
    return Control(str(index), kind, name, None, states, box, id=str(index), description=element["description"])


def screens(path: Path) -> Iterator[Instruction]:
    for record in map(json.loads, path.read_bytes().splitlines()):
        look = Look(None, tuple(control(*each) for each in enumerate(record["elements"])))
        yield Instruction(record["id"], "", ask(look, VERB.sub("", record["instruction"])), (str(record["answer"]),))


def lands(instruction: Instruction, label: str) -> bool:
    """Whether a click on it would be inside the right element, as on a tile's caption."""
    chosen, right = (instruction.question.candidates[int(each)].box for each in (label, *instruction.answers))
    x, y = chosen.centre
    return right.x <= x <= right.right and right.y <= y <= right.bottom


if __name__ == "__main__":
    written = list(screens(Path(sys.argv[1])))
    for decider in (EmbeddedDecider(), Rapidfuzz()):
        acts = [(each, label) for each, label, share in (answer(decider, each) for each in written) if share >= ACT]
        right, hits = sum(label in each.answers for each, label in acts), sum(lands(*act) for act in acts)
        print(f"{type(decider).__name__}: acts on {len(acts)} of {len(written)}; {right} are right, {hits} land inside")
