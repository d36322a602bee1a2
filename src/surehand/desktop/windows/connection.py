"""A connection to a Windows desktop: all that it offers but input."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import reduce
from pathlib import Path

import platformdirs

from surehand.desktop.aiming import window_for_input
from surehand.desktop.opening import MARK
from surehand.desktop.protocol import Program, Surface
from surehand.desktop.watching import Watch
from surehand.desktop.windows import handles, notepad, pictures, screen, sdk
from surehand.desktop.windows.caller import Caller, prepare_thread
from surehand.desktop.windows.changes import Changes
from surehand.desktop.windows.claim import Claim
from surehand.desktop.windows.launch import Launch
from surehand.desktop.windows.private import PrivateDesktop
from surehand.desktop.windows.programs import Catalogue
from surehand.desktop.windows.reading import Reader
from surehand.desktop.windows.spawn import Process
from surehand.desktop.windows.watch import HookWatch
from surehand.desktop.windows.win32 import api
from surehand.errors import SurehandError, UsageError
from surehand.keys import Chord
from surehand.screen import Box, Control, Look, Picture, Value, Window, family, unblocked
from surehand.settings import Settings


class Connection:
    in_view = True
    """Whether the run's window is on the screen, so that the screen's pixels are its own."""

    def __init__(self, settings: Settings, private: bool, cancelled: Callable[[], bool]) -> None:
        self._settings, self._cancelled = settings, cancelled
        self._launches: dict[Program, Launch] = {}
        self._claim: Claim | None = None
        self._watched: dict[int, tuple[Process, str]] = {}
        # UI Automation scales its boxes by the process's awareness. This fails if the host program has chosen one.
        api.SetProcessDpiAwarenessContext(sdk.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2)
        with ExitStack() as stack:
            self._private = PrivateDesktop() if private else None
            desktop = self._private.handle if self._private else None
            if self._private:
                stack.callback(self._private.close)
                stack.callback(api.SetThreadDesktop, api.GetThreadDesktop(api.GetCurrentThreadId()))
            prepare_thread(desktop)
            self._screen = screen.Screen()
            self._caller = Caller(desktop, cancelled, sdk.COINIT_MULTITHREADED)
            self._subscriber = Caller(desktop, cancelled, sdk.COINIT_MULTITHREADED)  # Handlers keep to one thread.
            self._shell = Caller(desktop, cancelled, sdk.COINIT_APARTMENTTHREADED)
            self._changes = Changes(desktop, self.in_view)
            for part in (self._caller, self._subscriber, self._shell, self._changes):
                stack.callback(part.close)
            self._reader = Reader(self._caller)
            stack.callback(self._reader.close)
            stack.callback(self._subscribe, 0)
            stack.callback(self.release)
            self._catalogue = Catalogue()
            self._cleanup = stack.pop_all()

    def _subscribe(self, window: int) -> None:
        self._subscriber.later(lambda: self._changes.subscribe(self._reader.automation.client, window))

    def claim(self, stop: Callable[[str], None]) -> None:
        self._claim = Claim(stop, with_corner=self.in_view)  # Out of view, the mouse is the person's to use.

    def release(self) -> None:
        claim, self._claim = self._claim, None
        if claim:
            claim.release()

    def watch(self) -> Watch:
        if not self.in_view:
            raise UsageError("Only the desktop on the screen gets a person's input. Record there, without background.")
        self._shell.ask(None, lambda: None)  # Wine hangs if a window is made while COM starts on another thread.
        return HookWatch()

    def documents(self, window: Window) -> list[str]:
        return []

    def windows(self) -> tuple[Window, ...]:
        return self._screen.windows()

    def look(self, window: int | None, beyond: int = 0) -> Look:
        windows = self.windows()
        members = unblocked(windows, window)
        self._mind_crash(window, members)
        self._changes.begin(members)
        look = self._reader.look(windows, window, beyond)
        if look.controls:
            self._subscribe(members[0].id)
        return look

    def _mind_crash(self, window: int | None, members: list[Window]) -> None:
        """A window that has gone may be what a click was meant to do. Its program's exit code tells."""
        if members and window and window not in self._watched:
            handle = api.OpenProcess(
                sdk.PROCESS_QUERY_LIMITED_INFORMATION | sdk.PROCESS_SYNCHRONIZE, False, members[0].process
            )
            self._watched[window] = Process(handle), members[0].application
            self._cleanup.callback(api.CloseHandle, handle)
        elif not members and window in self._watched:
            process, name = self._watched.pop(window)
            if (code := process.exit_code(100) or 0) >> 28 == 0xC:  # Such is the code of an exception.
                raise SurehandError(f"The application {name} has crashed, with code 0x{code:08X}.")

    def picture(self, window: int | None) -> Picture:
        windows, whole = self.windows(), screen.whole_screen()
        members = family(windows, window)
        shown = [*(member.id for member in members or windows), *screen.popups_of(members)]
        box = reduce(Box.join, map(handles.frame_of, shown)).clip(whole) if members else whole
        box = whole if box.empty else box
        if not self.in_view:
            with suppress(SurehandError):
                return self._caller.ask(members[-1].id if members else None, lambda: pictures.of_windows(shown, box))
            return pictures.of_windows([], box)
        return pictures.of_screen(box)

    def surfaces(self, window: int | None) -> list[Surface]:
        windows = self.windows()
        members = family(windows, window)
        shown = [Surface(w.box, w.id, handles.client_of(w.id), w.id) for w in (windows if self.in_view else members)]
        own = screen.popups_of(members)
        others = [popup for popup in screen.popups_of(list(windows)) if popup not in own and self.in_view]
        popups = [Surface(handles.frame_of(p), None if p in own else 0, handle=p) for p in (*own, *others)]
        return shown + popups

    def read(self, control: Control) -> Value:
        return self._reader.read(control)

    def refresh(self, control: Control) -> Control | None:
        return self._reader.refresh(control)

    def shortcuts(self, window: int) -> list[tuple[Control, str]]:
        return []

    def seek(self, holder: Control, name: str) -> bool:
        return self._reader.ask(holder, lambda element: element.seek(name))

    def has_patterns(self) -> bool:
        return self._reader.automation.is_complete

    def wait(self, seconds: float) -> bool:
        return self._changes.wait(seconds)

    def applications(self) -> list[Program]:
        return self._shell.ask(None, self._catalogue.applications)

    def find_program(self, words: Sequence[str]) -> Program:
        return self._shell.ask(None, lambda: self._catalogue.find(words))

    def launch(self, program: Program) -> None:
        before, extra = self.windows(), self._settings.launch_arguments
        launch = self._shell.ask(None, lambda: Launch(program, extra, before, self._private, self.in_view))
        self._cleanup.callback(launch.close)
        self._launches[program] = launch

    def launched(self, program: Program) -> Window | None:
        launch = self._launches[program]
        window = launch.window(self.windows())
        if window and launch.is_bare and notepad.shows_earlier_work(window.id):
            if not launch.asked_for_new_tab:
                self.press(window.id, [("Ctrl", "n")])
                launch.asked_for_new_tab = True
            return None
        return window

    def press(self, window: int, chords: Sequence[Chord]) -> None:
        raise NotImplementedError

    def close_window(self, window: int) -> None:
        screen.check_reachable(window_for_input(self.windows(), window, whole_family=False))
        handles.post(window, sdk.WM_SYSCOMMAND, sdk.SC_CLOSE)

    def scratch(self) -> Path:
        if self._private or MARK in os.environ:
            return self._private.folder if self._private else Path(os.environ[MARK])
        return platformdirs.user_cache_path("surehand", appauthor=False, ensure_exists=True)

    def close(self) -> None:
        self._cleanup.close()
