"""The log of a run: a line for each event, and each step's screenshots."""

import itertools
import json
import queue
import re
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from surehand.errors import UsageError
from surehand.events import Ended, Event, Planned, StepEnded, Thought
from surehand.trace.marks import annotated, image_of, outlined

LOG_FORMAT = 1


def check_task_name(task: str) -> None:
    if not re.fullmatch(r'[^\x00-\x1f/\\:*?"<>|]{1,100}', task) or not task.strip(". "):
        raise UsageError(f'"{task}" cannot name a log folder. Use up to 100 characters, and none of / \\ : * ? " < > |')


def _new_folder(logs: Path, task: str | None) -> Path:
    logs.mkdir(parents=True, exist_ok=True)
    if task:
        (logs / task).mkdir(mode=0o700, exist_ok=True)
        return logs / task
    stamp = time.strftime("%Y-%m-%d-%H-%M-%S")
    for number in itertools.count(1):
        folder = logs / (stamp if number == 1 else f"{stamp}-{number}")
        try:
            folder.mkdir(mode=0o700)
        except FileExistsError:
            continue
        break
    return folder


class Trace:
    """Writes on a thread of its own, since encoding a step's pictures takes longer than the step.

    A task that is run again goes on in the same folder, after what is there.
    """

    def __init__(self, logs: Path, task: str | None) -> None:
        try:
            self.folder = _new_folder(logs.expanduser(), task).absolute()
            self._lines = (self.folder / "events.jsonl").open("a", encoding="utf-8", errors="backslashreplace")
        except OSError as problem:
            raise UsageError(
                f"No log can be written in {logs}: {problem.strerror}. Choose another with --logs."
            ) from None
        used = (re.fullmatch(r"action_step(\d+)\.png", path.name) for path in self.folder.iterdir())
        self._numbers = itertools.count(max((int(found[1]) + 1 for found in used if found), default=0))
        self._queue: queue.Queue[tuple[float, Event] | None] = queue.Queue(3)
        self.failure: str | None = None
        self._thread = threading.Thread(target=self._work, name="surehand-trace", daemon=True)
        self._thread.start()

    def __call__(self, event: Event) -> None:
        self._queue.put((time.time(), event))

    def _work(self) -> None:
        while item := self._queue.get():
            try:
                if line := self._write(item[1]):
                    self._lines.write(
                        json.dumps({"format": LOG_FORMAT, "time": item[0]} | line, ensure_ascii=False) + "\n"
                    )
                    self._lines.flush()
            except OSError as problem:
                self.failure = f"The log in {self.folder} could not be written: {problem.strerror or problem}."

    def _write(self, event: Event) -> dict[str, Any] | None:
        match event:
            case Planned():
                # Only the step itself finds out whether its text goes into a password field.
                return {"event": "plan", "steps": [step.discreet(secret=True).to_json() for step in event.steps]}
            case Thought():
                return {"event": "thought"} | asdict(event)
            case StepEnded():
                return self._step(event)
            case Ended():
                if event.picture:
                    image_of(event.picture).save(self.folder / "action_step_final.png", compress_level=1)
                return {"event": "end"} | event.result.to_json()
        return None

    def _step(self, event: StepEnded) -> dict[str, Any]:
        stem, pictures = f"action_step{next(self._numbers)}", {}
        before, after, look, control = event.before, event.after, event.look, event.control
        for kind, suffix, draw in (
            ("before", "", lambda: before and image_of(before)),
            ("annotated", "_annotated", lambda: before and annotated(before, look.visible if look else ())),
            (
                "selected",
                "_selected_controls",
                lambda: before and control and not control.box.empty and outlined(before, control),
            ),
            ("after", "_after", lambda: after and image_of(after)),
        ):
            if image := draw():  # type: ignore[no-untyped-call]
                pictures[kind] = f"{stem}{suffix}.png"
                image.save(self.folder / pictures[kind], compress_level=1)
        return {
            "event": "step",
            "step": event.step.to_json(),
            "outcome": event.outcome,
            "note": event.note,
            "seconds": round(event.seconds, 3),
            "window": look and look.window and look.window.title,
            "control": control and control.to_json(),
            "probability": event.probability,
            "done": event.done,
            "candidates": event.candidates,
            "pictures": pictures,
        }

    def close(self) -> None:
        self._queue.put(None)
        self._thread.join()
        try:
            self._lines.close()
        except OSError as problem:
            self.failure = f"The log in {self.folder} could not be written: {problem.strerror}."
