"""One start of a program, and the wait for its window."""

import ctypes
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from surehand.desktop.opening import ADDRESS, MARK, Arrival, plain
from surehand.desktop.protocol import Program
from surehand.desktop.windows import installed, processes, sdk
from surehand.desktop.windows.private import PrivateDesktop
from surehand.desktop.windows.programs import SHELLS
from surehand.desktop.windows.spawn import Process, spawn
from surehand.desktop.windows.win32 import SHELLEXECUTEINFOW, STARTUPINFOW, api
from surehand.errors import SurehandError
from surehand.screen import Window

_CHROMIUMS = ("chrome", "chromium", "msedge", "brave", "vivaldi")


def with_arguments(command: Sequence[str], folder: Path | None, settings: Mapping[str, Sequence[str]]) -> list[str]:
    """With what it needs to show its controls and, on a private desktop, not to hand over to the user's copy."""
    program, added = Path(command[0]).stem.lower(), []
    if program in _CHROMIUMS:
        added = ["--force-renderer-accessibility"]
        added += (
            [f"--user-data-dir={folder / program}", "--no-first-run", "--no-default-browser-check"] if folder else []
        )
    elif folder and program == "firefox":
        added = ["--no-remote", "--profile", str(folder / program)]
    elif folder and program in ("soffice", "swriter", "scalc", "simpress"):
        added = [f"-env:UserInstallation={(folder / 'libreoffice').as_uri()}", "--norestore"]
    elif folder and program == "excel":
        added = ["/x"]
    own = next((arguments for name, arguments in settings.items() if Path(name).stem.lower() == program), ())
    return [command[0], *added, *own, *command[1:]]


class Launch:
    def __init__(
        self, program: Program, arguments: Mapping[str, Sequence[str]], before: Sequence[Window],
        private: PrivateDesktop | None, in_front: bool,
    ) -> None:  # fmt: skip
        self._program, self._arrival = program, Arrival(before)
        first, *given = program.command
        self.is_bare = not given and (first.lower().endswith(".exe") or first.startswith(installed.STORE))
        """It was given nothing to open."""
        self.asked_for_new_tab = False
        self._show = sdk.SW_SHOWNORMAL if in_front else sdk.SW_SHOWNOACTIVATE
        folder = private.folder if private else Path(os.environ[MARK]) if MARK in os.environ else None
        command = self._for_private_desktop() if folder else program.command
        try:
            if command[0].lower().endswith(".exe") and not ADDRESS.match(command[0]):
                self._process = self._run(with_arguments(command, folder, arguments), private)
            else:
                self._process = self._open(command[0])
        except OSError as problem:
            elevated = problem.winerror == sdk.ERROR_ELEVATION_REQUIRED
            cause = "it runs only as an administrator" if elevated else (problem.strerror or "").rstrip(".")
            raise SurehandError(f"{program.name} could not be started: {cause}.") from None

    def _for_private_desktop(self) -> Sequence[str]:
        """The shell would open it on the user's desktop."""
        first = self._program.command[0]
        address = ADDRESS.match(first)
        if not address and first.lower().endswith(".exe") and Path(first).stem.lower() != "explorer":
            return self._program.command
        opener = (
            None
            if first.lower().endswith(".exe")
            else installed.opener_of(address[1] if address else Path(first).suffix)
        )
        if not opener or first.startswith(installed.STORE) or not self._program.installed:
            raise SurehandError(
                f"Windows opens {self._program.name} on your own desktop only. Name a desktop application that opens "
                "it, or use --background in place of --private."
            )
        return opener, first

    def _run(self, command: Sequence[str], private: PrivateDesktop | None) -> Process | None:
        # A script that shows a window needs no console beside it.
        wants_console = len(command) == 1 or SHELLS.fullmatch(Path(command[0]).stem)
        flags = sdk.CREATE_NEW_CONSOLE if wants_console else sdk.CREATE_NO_WINDOW
        start = STARTUPINFOW(dwFlags=sdk.STARTF_USESHOWWINDOW, wShowWindow=self._show)
        return private.spawn(command, start, flags) if private else spawn(command, os.environ, start, flags, 0)

    def _open(self, what: str) -> Process | None:
        request = SHELLEXECUTEINFOW(ctypes.sizeof(SHELLEXECUTEINFOW), lpFile=what, nShow=self._show)
        request.fMask = sdk.SEE_MASK_NOCLOSEPROCESS | sdk.SEE_MASK_NOASYNC | sdk.SEE_MASK_FLAG_NO_UI
        if not api.ShellExecuteExW(ctypes.byref(request)):
            raise ctypes.WinError(ctypes.get_last_error())
        return Process(request.hProcess) if request.hProcess else None

    def _is_its(self, window: Window, parents: dict[int, int]) -> bool:
        if self._process and self._process.id in processes.ancestors(window.process, parents):
            return True
        names, first = {plain(name) for name in self._program.aliases}, self._program.command[0]
        if first.startswith(installed.STORE):  # Its folder bears its package's name.
            package = first.removeprefix(installed.STORE).partition("_")[0]
            return f"\\{package}_" in processes.program_of(window.process) or plain(window.title) in names
        # calc.exe starts CalculatorApp.exe, and a file's window may bear only the file's name.
        kind, title = plain(window.application), plain(window.title)
        by_shell = not first.lower().endswith(".exe")
        return any(kind.startswith(name) or (by_shell and name in title) for name in names if len(name) > 2)

    def window(self, windows: Sequence[Window]) -> Window | None:
        parents = processes.parents()
        its = [window for window in windows if not window.ours and self._is_its(window, parents)]
        if new := self._arrival.new(its):
            return new
        code = self._process.exit_code() if self._process else 0
        if code and Path(self._program.command[0]).stem.lower() != "explorer":  # That gives 1 when it has handed over.
            raise SurehandError(f"{self._program.name} ended with code {code} and showed no window.")
        return None if code is None else self._arrival.reused(its)

    def close(self) -> None:
        if self._process:
            self._process.close()
