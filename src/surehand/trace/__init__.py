"""The log of a run: a line for each event, and each step's screenshots."""

import queue
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image

from surehand.events import Asked, Consulted, Ended, Event, Judged, Planned, StepEnded, SubtaskEnded, Thought
from surehand.screen import Box, Control, Picture
from surehand.secrets import Secrets
from surehand.settings import Settings
from surehand.trace.folder import REPORT, Folder, check_task_name
from surehand.trace.marks import annotated, image_of, outlined, side_by_side
from surehand.trace.responses import Responses

LOG_FORMAT = 1

__all__ = ["LOG_FORMAT", "REPORT", "Trace", "check_task_name"]


class Trace:
    """Writes on a thread of its own, since encoding a step's pictures takes longer than the step.

    A task that is run again goes on in the same folder as a further round, after what is there.
    """

    def __init__(self, logs: Path, task: str | None, settings: Settings, request: str, secrets: Secrets) -> None:
        self._settings, self._files = settings, Folder(logs, task)
        self._secrets, self._hidden = secrets, len(secrets)
        self.folder = self._files.path
        self._number, self._round = self._next(r"action_step(\d+)"), self._next(r"action_round_(\d+)")
        self._responses = Responses(self._round, request)
        self._in_subtask = False
        self._queue: queue.Queue[tuple[float, Event] | None] = queue.Queue(3)
        self.failure: str | None = None
        with self._minding_the_disk():
            chosen = settings.model_dump(include={"model", "act_threshold", "done_threshold"})
            start = {"time": time.time(), "event": "start", "round": self._round, "request": request}
            self._append("events.jsonl", start | chosen)
        self._thread = threading.Thread(target=self._work, name="surehand-trace", daemon=True)
        self._thread.start()

    def _next(self, pattern: str) -> int:
        used = (re.match(pattern, path.name) for path in self.folder.iterdir())
        return max((int(found[1]) + 1 for found in used if found), default=0)

    def __call__(self, event: Event) -> None:
        self._queue.put((time.time(), event))

    def _work(self) -> None:
        while item := self._queue.get():
            with self._minding_the_disk():
                if self._hidden < (known := len(self._secrets)):  # A request may have spelt out this password.
                    self._files.rewrite(self._secrets.hide)
                    self._hidden = known
                if line := self._write(item[1]):
                    self._append("events.jsonl", {"time": item[0]} | line)

    @contextmanager
    def _minding_the_disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as problem:
            self.failure = f"The log in {self.folder} could not be written: {problem.strerror or problem}."

    def _save(self, stem: str, image: Image.Image) -> str:
        """Gives its name, or none: the line that tells of a step may fit where its pictures do not."""
        with self._minding_the_disk():
            return self._files.save(stem, image)
        return ""

    def _append(self, name: str, line: dict[str, Any]) -> None:
        self._files.append(name, {"format": LOG_FORMAT} | self._secrets.hide(line))

    def _write(self, event: Event) -> dict[str, Any] | None:
        match event:
            case Planned():
                return {"event": "plan", "steps": [step.to_json() for step in event.steps]}
            case Asked():
                sent = {"step": self._number, "agent": event.agent, "prompt": event.prompt, "pictures": event.pictures}
                self._append("request.log", sent)
            case Consulted():
                return {"event": "opinion"} | vars(event) | {"usage": vars(event.usage)}
            case Thought():
                return self._thought(event)
            case StepEnded():
                return self._step(event)
            case Judged():
                self._append("evaluation.log", {"round": self._round} | vars(event))
            case SubtaskEnded():
                self._end_subtask(event.picture)
            case Ended():
                if self._in_subtask:
                    self._end_subtask(event.picture)
                if event.picture:
                    final = self._save(f"action_round_{self._round}_final", image_of(event.picture))
                    with self._minding_the_disk():
                        if final:
                            self._files.put("action_step_final.png", (self.folder / final).read_bytes())
                return {"event": "end"} | event.result.to_json()
        return None

    def _end_subtask(self, picture: Picture | None) -> None:
        if picture:
            self._save(f"action_round_{self._round}_sub_round_{self._responses.subtask}_final", image_of(picture))
        self._responses.subtask += 1
        self._in_subtask = False

    def _pictures(self, picture: Picture | None, controls: Sequence[Control], chosen: Box | None) -> dict[str, str]:
        if not picture:
            return {}
        stem = f"action_step{self._number}"
        clean, marked = image_of(picture), annotated(picture, controls, self._settings)
        names = {
            "before": self._save(stem, clean),
            "annotated": self._save(f"{stem}_annotated", marked),
            "concat": self._save(f"{stem}_concat", side_by_side(clean, marked)),
        }
        if chosen and not chosen.empty:
            names["selected"] = self._save(f"{stem}_selected_controls", outlined(picture, chosen))
        return names

    def _paths(self, pictures: dict[str, str]) -> dict[str, str]:
        return {kind: str(self.folder / name) for kind, name in pictures.items() if name}

    def _thought(self, event: Thought) -> dict[str, Any]:
        self._responses.plan_by(event)
        pictures = {}
        if event.agent == "host" or not event.plan:  # Otherwise its steps follow, each with a number of its own.
            chosen = next((control.box for control in event.controls if control.label == event.label), None)
            pictures = self._pictures(event.picture, event.controls, chosen)
            self._append("response.log", self._responses.of_thought(self._number, event, self._paths(pictures)))
            self._number += 1
        said = ("agent", "observation", "thought", "status", "plan", "comment", "seconds", "subtask")
        return {
            "event": "thought",
            **{key: getattr(event, key) for key in said},
            "window": event.title or None,
            "usage": vars(event.usage),
            "pictures": pictures,
        }

    def _step(self, event: StepEnded) -> dict[str, Any]:
        look, control, self._in_subtask = event.look, event.control, True
        pictures = self._pictures(event.before, look.visible if look else (), control.box if control else None)
        if event.after:
            pictures["after"] = self._save(f"action_step{self._number}_after", image_of(event.after))
        self._append("response.log", self._responses.of_step(self._number, event, self._paths(pictures)))
        self._number += 1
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
            "agreed": event.agreed,
            "area": event.before and list(event.before.box),
            "pictures": pictures,
        }

    def close(self) -> None:
        self._queue.put(None)
        self._thread.join()
