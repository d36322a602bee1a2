"""The Linux desktop: X11 for windows and input, AT-SPI for controls."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import reduce
from pathlib import Path

import platformdirs

from surehand.desktop.linux import lasting
from surehand.desktop.linux.bus import Bus
from surehand.desktop.linux.claim import Claim
from surehand.desktop.linux.input import Input
from surehand.desktop.linux.keeper import MARK
from surehand.desktop.linux.private import PrivateDesktop
from surehand.desktop.linux.processes import documents_of
from surehand.desktop.linux.programs import Catalogue, Launch
from surehand.desktop.linux.restorer import Restorer
from surehand.desktop.linux.watch import RecordWatch
from surehand.desktop.linux.x11 import Screen
from surehand.desktop.protocol import Program, Surface
from surehand.desktop.watching import Watch
from surehand.errors import UsageError
from surehand.screen import Box, Control, Look, Picture, Value, Window, family
from surehand.settings import Settings

WAYLAND = (
    "This is a Wayland session, where one program may not see or drive another's windows, and input to older X11 "
    "applications cannot be aimed safely. A private desktop works in full here: add --private, or use "
    "`surehand desktop -- COMMAND`. To drive your own windows, log in to an X11 session."
)


def is_wayland(environment: Mapping[str, str]) -> bool:
    return environment.get("XDG_SESSION_TYPE") == "wayland" or bool(environment.get("WAYLAND_DISPLAY"))


class LinuxDesktop(Input):
    def __init__(self, settings: Settings, private: bool, cancelled: Callable[[], bool]) -> None:
        self._settings = settings
        self._launches: dict[Program, Launch] = {}
        self._watch: RecordWatch | None = None
        with ExitStack() as stack:
            self._environment = dict(os.environ)
            if private:
                own = PrivateDesktop(settings.screen_size)
                stack.callback(own.close)
                self._environment = own.environment
            elif settings.desktop:
                self._environment = lasting.find(settings.desktop).environment(os.environ)
            elif settings.background and MARK not in os.environ:
                raise UsageError("--background is for Windows. Here, --private leaves you your mouse and keyboard.")
            elif is_wayland(os.environ):
                raise UsageError(WAYLAND)
            elif not os.environ.get("DISPLAY"):
                raise UsageError("There is no display: DISPLAY is not set. Add --private to use a desktop of its own.")
            screen = Screen(self._environment, cancelled)
            stack.callback(screen.close)
            self._claim = Claim(self._environment, screen)
            stack.callback(self._claim.close)
            bus = Bus(self._environment)
            stack.callback(bus.close)
            restorer = Restorer(screen.display, self._environment)
            stack.callback(restorer.close)
            super().__init__(screen, bus, self._claim, restorer, cancelled, settings.step_timeout)
            stack.callback(self._crashes.close)
            stack.callback(self._reader.close)
            self._catalogue = Catalogue(self._environment)
            self._cleanup = stack.pop_all()

    def claim(self, stop: Callable[[str], None]) -> None:
        self._claim.take(stop)

    def release(self) -> None:
        self._claim.release()
        self._closing = None

    def watch(self) -> Watch:
        self._watch = RecordWatch(self._environment, self._screen.display.display.info.resource_id_base)
        return self._watch

    def documents(self, window: Window) -> list[str]:
        return documents_of(self._screen.process_of(window))

    def windows(self) -> tuple[Window, ...]:
        return self._screen.windows()

    def look(self, window: int | None, beyond: int = 0) -> Look:
        if self._watch:
            self._suspect_sorting([self._watch.clicks.get() for _ in range(self._watch.clicks.qsize())])
        look = self._reader.look(window, beyond)
        for each in () if self._watch else {window, self._closing}:  # A person may end a program as they like.
            self._crashes.mind(each, look.windows)
        self._crashes.mind_pages()
        if self._reader.muddled and not self._claim.is_anothers() and self._reload_muddled_folder(look):
            return self._reader.look(window, beyond)
        return look

    def picture(self, window: int | None) -> Picture:
        screen = self._screen.box
        ids = {member.id for member in family(self.windows(), window)}
        boxes = [surface.box for surface in self._screen.surfaces() if surface.window in (*ids, None)] if ids else []
        box = reduce(Box.join, boxes).clip(screen) if boxes else screen
        return self._screen.picture(screen if box.empty else box)

    def surfaces(self, window: int | None) -> list[Surface]:
        return self._screen.surfaces(lambda popup: self._reach.same_program(popup, window or 0))

    def read(self, control: Control) -> Value:
        return self._reader.read(control)

    def refresh(self, control: Control) -> Control | None:
        return self._reader.refresh(control)

    def shortcuts(self, window: int) -> list[tuple[Control, str]]:
        return self._reader.shortcuts(window)

    def seek(self, holder: Control, name: str) -> bool:
        return False

    def put_text(self, field: Control, text: str, replace: bool) -> bool:
        return False

    def wait(self, seconds: float) -> bool:
        return self._reader.wait(seconds)

    def applications(self) -> list[Program]:
        return self._catalogue.applications()

    def find_program(self, words: Sequence[str]) -> Program:
        return self._catalogue.find(words)

    def launch(self, program: Program) -> None:
        launch = Launch(program, self._environment, self._settings.launch_arguments, self.windows())
        self._cleanup.callback(launch.close)
        self._launches[program] = launch

    def launched(self, program: Program) -> Window | None:
        # Tk does not name its process.
        windows = [w if w.process else replace(w, process=self._screen.process_of(w)) for w in self.windows()]
        return self._launches[program].window(windows)

    def scratch(self) -> Path:
        if MARK in self._environment:
            return Path(self._environment[MARK])
        folder = platformdirs.user_cache_path("surehand") / re.sub(r"\W", "_", f"display{self._environment['DISPLAY']}")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def close(self) -> None:
        self._cleanup.close()
