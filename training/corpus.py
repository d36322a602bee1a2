"""The captured looks, and the instructions and sentences that were written about them. README.md has the formats.

python training/corpus.py APPLICATION-LOOK lists a look; with APPLICATION alone, it lists that one's answers by name.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from surehand.checks import Evidence, same_name
from surehand.decider import Question
from surehand.screen import Box, Control, Layer, Look, Window

FOLDER = Path(__file__).resolve().parent
GROUPS = ("fitted", "apart")
UNANSWERABLE = ("absent", "ambiguous")


def folder(application: str) -> Path:
    found = [path for group in GROUPS if (path := FOLDER / group / application).is_dir()]
    if len(found) != 1:  # One name in both groups would let fitted looks into the held-out figures.
        raise ValueError(f"{len(found)} folders are called {application}, and there must be one.")
    return found[0]


def applications(group: str) -> list[str]:
    return sorted(path.parent.name for path in (FOLDER / group).glob("*/tour.txt"))


def dump(look: Look, ids: dict[str, str], windows: dict[int, int]) -> str:
    """One control a line, without empty fields. The short ids are kept from one look of a tour to the next."""
    for window in look.windows:
        windows.setdefault(window.id, len(windows) + 1)
    lines = []
    for control in look.controls:
        short = {k: ids.setdefault(getattr(control, k), str(len(ids))) for k in ("id", "parent", "row", "form")}
        fields = asdict(control) | short | {"window": windows.get(control.window, 0)}
        lines.append({key: value for key, value in fields.items() if value or (key, value) == ("value", "")})
    head = {
        "front": look.window and windows[look.window.id],
        "more": look.more,
        "loading": look.loading,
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
    application, _, name = scene.partition("-")
    head, *controls = map(json.loads, (folder(application) / f"{name}.jsonl").read_bytes().splitlines())
    windows = tuple(Window(**fields | {"box": Box(*fields["box"])}) for fields in head["windows"])
    front = next((window for window in windows if window.id == head["front"]), None)
    return Look(front, tuple(map(_control, controls)), windows, head.get("loading", False), head["more"])


def _sections(application: str, file: str) -> Iterator[tuple[list[str], str]]:
    """Each line, with the words of the heading above it."""
    heading: list[str] = []
    path = folder(application) / file
    for line in path.read_text("utf-8").splitlines() if path.exists() else ():
        if line.startswith("## "):
            heading = line.split()[1:]
        elif line and not line.startswith("#"):
            yield heading, line


@dataclass(frozen=True)
class Instruction:
    scene: str
    kind: str
    question: Question
    answers: tuple[str, ...]
    """The labels of the controls that are right, which all do the same. Empty if none may be chosen."""


def ask(look: Look, target: str, action: str = "click") -> Question:
    needed = {"type": {"editable"}, "check": {"checkable"}}.get(action, set())
    return Question(look, action, target, tuple(c for c in look.controls if needed <= set(c.states)))


def instructions(application: str) -> Iterator[Instruction]:
    for (name, action), line in _sections(application, "instructions.txt"):
        kind, _, entry = line.partition(": ")
        target, labels = (entry, "") if kind in UNANSWERABLE else entry.rsplit(" -> ", 1)
        question = ask(load(scene := f"{application}-{name}"), target, action)
        if not set(labels.split()) <= {control.label for control in question.candidates}:
            raise ValueError(f"{scene} has no such control for {action}: {line}")
        yield Instruction(scene, kind, question, tuple(labels.split()))


def spoiled(instruction: Instruction) -> Iterator[Instruction]:
    """The same words with the right control removed."""
    question = instruction.question
    right = next((c for c in question.candidates if (c.label,) == instruction.answers), None)
    # Where order or kind picks the control, another one rightly takes its place.
    if right is None or not right.name or right.row or instruction.kind == "position":
        return

    def among(change: Callable[[tuple[Control, ...]], tuple[Control, ...]]) -> Question:
        look = replace(question.look, controls=change(question.look.controls))
        return replace(question, look=look, candidates=change(question.candidates))

    removed = among(lambda controls: tuple(c for c in controls if not same_name(c.name, right.name)))
    yield Instruction(instruction.scene, "removed", removed, ())


@dataclass(frozen=True)
class Sentence:
    scene: str
    kind: str
    text: str
    evidence: Evidence
    truth: bool


def sentences(application: str) -> Iterator[Sentence]:
    for (before, name), line in _sections(application, "results.txt"):
        look = load(scene := f"{application}-{name}")
        evidence = Evidence(look) if before == "-" else Evidence(look, load(f"{application}-{before}"), acted=True)
        mark, text = line.split(" ", 1)
        yield Sentence(scene, mark[1:].rstrip(":"), text, evidence, {"+": True, "-": False}[mark[0]])


def _list_look(look: Look) -> None:
    print([window.title for window in look.windows], "front:", look.window and look.window.title)
    for c in look.controls:
        value = "" if c.value is None else f"= {c.value[:120]!r}"
        states = [state for state in c.states if state != "enabled"]
        more = (value, c.description and f"tip {c.description!r}", c.row and f"row {c.row}", " > ".join(c.within))
        print(c.label, c, *filter(None, more), *states, list(c.box), c.layer.name * bool(c.layer))


def _list_answers(application: str) -> None:
    for each in (written := list(instructions(application))):
        right = [str(control) for control in each.question.candidates if control.label in each.answers]
        print(f"{each.scene} {each.kind}: {each.question.target} -> {' or '.join(right) or 'nothing'}")
    print(Counter(each.kind for each in written), Counter(each.truth for each in sentences(application)))


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        _list_look(load(argument)) if "-" in argument else _list_answers(argument)
