"""A stand-in for a person: xdotool's mouse and keys, in front of a running `surehand record`."""

import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import surehand
from surehand.actions.move import settled_look
from surehand.desktop import open_desktop
from surehand.naming import matches
from surehand.screen import Control, Look, main_window
from surehand.settings import Settings


def xdotool(*words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True)


def clicking(control: Control, button: int = 1, times: int = 1) -> list[object]:
    x, y = control.box.centre
    return ["mousemove", x - 1, y, "mousemove", x, y, "click", "--repeat", times, "--delay", 40 * (times > 1), button]


class Hand:
    """It finds a control by looking, as a person does, and rests for `pause` seconds before each act."""

    def __init__(self, pause: float) -> None:
        self.pause, self.told = pause, ""
        self.desktop = open_desktop(Settings(), False, lambda: False)
        # Otherwise its looks would press F5 in Thunar, and that would be recorded.
        self.desktop._desktop._desktop._reader._is_muddled = lambda table: False

    def rest(self) -> None:
        time.sleep(self.pause)

    def look(self) -> Look:
        windows = self.desktop.windows()
        active = next((main_window(windows, window).id for window in windows if window.active), None)
        return settled_look(self.desktop, active)

    def find(self, words: str) -> Control:
        deadline = time.monotonic() + 30
        while len(found := matches(words, (look := self.look()).visible, look)) != 1:
            if time.monotonic() > deadline:
                raise surehand.SurehandError(f"{len(found)} of {list(map(str, look.visible))} fit {words}.")
            self.desktop.wait(0.1)
        return found[0]

    def do(self, *words: object) -> None:
        self.rest()
        xdotool(*words)

    def click(self, *controls: str, button: int = 1, times: int = 1) -> None:
        for words in controls:
            self.find(words)
            self.rest()  # It may still be on its way to its place.
            xdotool(*clicking(self.find(words), button, times))

    def drag(self, source: str, destination: str) -> None:
        (x, y), (to_x, to_y) = (self.find(words).box.centre for words in (source, destination))
        way = [("mousemove", x + (to_x - x) * n // 8, y + (to_y - y) * n // 8, "sleep", 0.05) for n in range(1, 9)]
        self.do("mousemove", x, y, "mousedown", 1, *(word for part in way for word in part), "mouseup", 1)

    def type(self, text: str) -> None:
        self.do(
            "type", "--delay", 12 if text.isascii() else 120, text.replace("\n", "\r")
        )  # A lent key needs its time.

    def press(self, *keys: str) -> None:
        self.do("key", *keys)

    @contextmanager
    def recorded(self, plan: Path, *options: str) -> Iterator[subprocess.Popen[str]]:
        """Afterwards, `told` is all that the command has printed."""
        command = [sys.executable, "-m", "surehand", "record", str(plan), *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as process:
            assert process.stdout
            try:
                if not (first := process.stdout.readline()).startswith("Recording"):
                    raise surehand.SurehandError(first + process.stdout.read())
                yield process
                time.sleep(self.pause)
            finally:
                process.send_signal(signal.SIGINT)
                self.told = process.stdout.read()
