"""The peer of a task: the input that Surehand sent for it, as an xdotool script that looks at nothing."""

import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

from benchmarks.stage import ONLY_LOOPBACK
from surehand.desktop import Desktop, Program
from surehand.desktop.aiming import drag_path
from surehand.desktop.linux import profiles
from surehand.keys import Chord
from surehand.screen import Control, Window

_KEYS = {"Enter": "Return", "Backspace": "BackSpace", "PageUp": "Prior", "PageDown": "Next", "Space": "space"}
Script = list[Program | str]
"""Programs to start, and lines for the shell."""


class Recorder:
    """A desktop that writes down its input."""

    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self.script: Script = []
        self._opened: int | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._desktop, name)

    def _note(self, *arguments: object) -> None:
        self.script.append(shlex.join(["xdotool", *map(str, arguments)]) + "; sleep $PAUSE")

    def launch(self, program: Program) -> None:
        self._desktop.launch(program)
        self.script += [program, ""]

    def activate(self, window: int) -> None:
        self._desktop.activate(window)
        if self.script and not self.script[-1]:  # The window that was started is ready.
            shown: Window = next(each for each in self._desktop.windows() if each.id == window)
            title = shlex.quote(re.sub(r"[^ -~]+|[][()*+?$^]", ".+", shown.title))
            wait = f"until xdotool search --onlyvisible --name {title}; do sleep 0.02; done"
            self.script[-1] = f"{wait}; sleep $PAUSE"

    def click(self, control: Control, button: str = "left", count: int = 1) -> None:
        self._desktop.click(control, "left" if button == "left" else "right", count)
        clicks = ("--repeat", count, "--delay", 20 * (count - 1), 1 if button == "left" else 3)
        x, y = control.box.centre
        self._note("mousemove", x - 1, y, "mousemove", x, y, "click", *clicks)

    def drag(self, source: Control, destination: Control) -> None:
        self._desktop.drag(source, destination)
        path = drag_path(source.box.centre, destination.box.centre)
        self._note("mousemove", *source.box.centre, "mousedown", 1)
        self._note(*(word for point in path for word in ("mousemove", *point, "sleep", 0.02)))
        self._note("mouseup", 1)

    def press(self, window: int, chords: Sequence[Chord]) -> None:
        self._desktop.press(window, chords)
        self._note("key", *("+".join(_KEYS.get(key, key) for key in chord) for chord in chords))

    def type(self, window: int, text: str, slowly: bool = False) -> None:
        self._desktop.type(window, text, slowly)
        self._note("type", "--", text)


def play(script: Script, pause: float, environment: Mapping[str, str]) -> None:
    """It waits for the title of each window that it starts, for no longer than 30 s. The last input gets no pause."""

    def line(item: Program | str) -> str:
        if isinstance(item, str):
            return item
        return shlex.join(profiles.with_arguments(item.command, environment, ONLY_LOOPBACK)) + " &"

    text = "\n".join(map(line, script)).removesuffix("; sleep $PAUSE")
    subprocess.run(
        ["timeout", "--foreground", str(30 + pause * len(script)), "sh", "-c", text],
        env={**profiles.with_profile(environment), "PAUSE": str(pause), "LC_ALL": "C.UTF-8"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
