"""The captured looks, and the instructions and sentences that were written about them."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from surehand.checks import Evidence, same_name
from surehand.decider import NONE, Question
from surehand.screen import Box, Control, Layer, Look, Window

FOLDER = Path(__file__).resolve().parent


def dump(look: Look) -> str:
    """One control a line, without empty fields, and with short ids."""
    ids: dict[str, str] = {"": ""}
    windows = {window.id: number for number, window in enumerate(look.windows, 1)}
    lines = []
    for control in look.controls:
        short = {key: ids.setdefault(getattr(control, key), str(len(ids))) for key in ("id", "parent", "row")}
        fields = asdict(control) | short | {"window": windows.get(control.window, 0)}
        lines.append({key: value for key, value in fields.items() if value or (key, value) == ("value", "")})
    head = {
        "front": look.window and windows[look.window.id],
        "more": look.more,
        "windows": [
            asdict(w) | {"id": windows[w.id], "owner": windows.get(w.owner or 0), "process": 0} for w in look.windows
        ],
    }
    return "".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in (head, *lines))


def _control(fields: dict[str, Any]) -> Control:
    tuples = {key: tuple(fields.get(key, ())) for key in ("states", "within")}
    typed = {"box": Box(*fields["box"]), "layer": Layer(fields.get("layer", 0))}
    complete: dict[str, Any] = {"name": "", "value": None} | fields | tuples | typed
    return Control(**complete)


@cache
def load(scene: str) -> Look:
    head, *controls = map(json.loads, (FOLDER / "looks" / f"{scene}.jsonl").read_text("utf-8").splitlines())
    windows = tuple(Window(**fields | {"box": Box(*fields["box"])}) for fields in head["windows"])
    front = next((window for window in windows if window.id == head["front"]), None)
    return Look(front, tuple(map(_control, controls)), windows, more=head["more"])


def _sections(file: str) -> Iterator[tuple[list[str], str]]:
    """Each line, with the words of the heading above it."""
    heading: list[str] = []
    for line in (FOLDER / file).read_text("utf-8").splitlines():
        if line.startswith("## "):
            heading = line.split()[1:]
        elif line and not line.startswith("#"):
            yield heading, line


@dataclass(frozen=True)
class Instruction:
    scene: str
    kind: str
    question: Question
    answer: str
    """A label, or "none"."""


def ask(look: Look, target: str, action: str = "click") -> Question:
    needed = {"type": {"editable"}, "check": {"checkable"}}.get(action, set())
    return Question(look, action, target, tuple(c for c in look.controls if needed <= set(c.states)))


def instructions() -> Iterator[Instruction]:
    for (scene, action), line in _sections("instructions.txt"):
        kind, _, entries = line.partition(": ")
        for entry in entries.split("; "):
            target, _, name = entry.partition(" -> ")
            question = ask(load(scene), target, action)
            named = [c for c in question.candidates if name in (c.name, f"[{c.label}]")]
            yield Instruction(scene, kind, question, max(named, key=lambda c: c.layer).label if name else NONE)


def spoiled(instruction: Instruction) -> Iterator[Instruction]:
    """The same words with the right control removed, and with a second one like it."""
    question = instruction.question
    right = next((c for c in question.candidates if c.label == instruction.answer), None)
    # Where order or kind picks the control, another one rightly takes its place.
    if right is None or not right.name or right.row:
        return

    def among(change: Callable[[tuple[Control, ...]], tuple[Control, ...]]) -> Question:
        look = replace(question.look, controls=change(question.look.controls))
        return replace(question, look=look, candidates=change(question.candidates))

    twin = replace(right, label="twin", id="twin")
    removed = among(lambda controls: tuple(c for c in controls if not same_name(c.name, right.name)))
    yield Instruction(instruction.scene, "removed", removed, NONE)
    yield Instruction(instruction.scene, "doubled", among(lambda controls: (*controls, twin)), NONE)


def sentences(group: str) -> Iterator[tuple[str, Evidence, bool]]:
    for (before, scene), line in _sections(f"results-{group}.txt"):
        evidence = Evidence(load(scene)) if before == "-" else Evidence(load(scene), load(before), acted=True)
        yield line[2:], evidence, line[0] == "+"
