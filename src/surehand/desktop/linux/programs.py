"""Installed applications, from their desktop entries: finding the one that is meant, and starting it."""

import configparser
import contextlib
import mimetypes
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from surehand.desktop.linux import profiles
from surehand.desktop.linux.processes import ancestors
from surehand.desktop.opening import (
    ADDRESS,
    Arrival,
    arguments_from,
    exists,
    expanded,
    gives_code,
    nothing_called,
    plain,
)
from surehand.desktop.protocol import Program
from surehand.errors import SurehandError, UsageError
from surehand.screen import Window

_WRAPPERS = re.compile(
    r"env|(?:ba|da|z|k|c|fi)?sh|flatpak|snap|java|(?:python|pypy|idle|perl|ruby|php|lua|wish|tclsh)[\d.]*|node|gjs|mono"
    r"|wine\w*|pkexec|sudo|gio|(?:xdg|exo|kde)-open\d?|kioclient\d?|ktelnetservice\d?"
)
"""Programs that run another."""
_KINDS = {
    "Calculator": "Calculator", "TextEditor": "Text Editor", "FileManager": "File Manager", "WebBrowser": "Web Browser",
    "Spreadsheet": "Spreadsheet", "WordProcessor": "Word Processor", "Email": "Email",
}  # fmt: skip


@dataclass(frozen=True)
class _Entry:
    file: str
    name: str
    names: tuple[str, ...]
    kinds: tuple[str, ...]
    """What it is, such as "Text Editor"."""
    command: tuple[str, ...]
    opens: tuple[str, ...]
    window_class: str
    shown: bool
    runs_anything: bool
    """It is a terminal, or runs in one, or is an interpreter."""
    is_terminal: bool

    def program(self, arguments: Sequence[str]) -> Program:
        command: list[str] = []
        ordinary = self.is_ordinary_with(arguments)
        for word in self.command:
            if word in ("%f", "%F", "%u", "%U"):
                command, arguments = [*command, *arguments], ()
            elif not re.fullmatch("%[a-zA-Z]", word):
                command.append(word.replace("%%", "%"))
        aliases = tuple(filter(None, (*self.names, *self.kinds, self.window_class)))
        return Program(self.name, (*command, *arguments), ordinary, aliases)

    def is_ordinary_with(self, arguments: Sequence[str]) -> bool:
        if self.runs_anything:
            return self.is_terminal and not arguments  # What is typed into it is judged in its turn.
        return not gives_code(arguments, edits_text="Text Editor" in self.kinds)


def _ini(path: Path) -> configparser.RawConfigParser:
    parser = configparser.RawConfigParser(strict=False, delimiters=("=",))
    with contextlib.suppress(configparser.Error, UnicodeDecodeError):
        parser.read(path, encoding="utf-8")
    return parser


class Catalogue:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment

    def _which(self, program: str) -> str | None:
        return shutil.which(program, path=self._environment.get("PATH"))

    @cached_property
    def _entries(self) -> list[_Entry]:
        found: dict[str, _Entry | None] = {}
        for folder in profiles.data_folders(self._environment):
            for path in sorted((folder / "applications").rglob("*.desktop")):
                if path.name not in found:
                    found[path.name] = self._entry(path)
        return sorted(filter(None, found.values()), key=lambda entry: (not entry.shown, len(entry.command)))

    def _entry(self, path: Path) -> _Entry | None:
        parser = _ini(path)
        keys = parser["Desktop Entry"] if parser.has_section("Desktop Entry") else parser["DEFAULT"]
        try:
            command = tuple(shlex.split(keys.get("Exec", "")))
        except ValueError:
            return None
        if not command or keys.get("Hidden") == "true" or not self._which(command[0]):
            return None
        name = keys.get("Name", path.stem)
        program = Path(command[0]).name
        bare = all(word.startswith(("%", "--new")) for word in command[1:])
        alone = bare and not _WRAPPERS.fullmatch(program)
        translated = [text for key, text in keys.items() if key.startswith("name[")]
        categories = keys.get("Categories", "").split(";")
        return _Entry(
            file=path.name,
            name=name,
            names=(name, path.stem, path.stem.rpartition(".")[2], *[program] * alone, *translated),
            kinds=(keys.get("GenericName", ""), *(_KINDS[name] for name in categories if name in _KINDS)),
            command=command,
            opens=tuple(keys.get("MimeType", "").split(";")),
            window_class=keys.get("StartupWMClass", ""),
            shown=keys.get("NoDisplay") != "true",
            runs_anything=keys.get("Terminal") == "true" or "TerminalEmulator" in categories or (bare and not alone),
            is_terminal="TerminalEmulator" in categories,
        )

    def applications(self) -> list[Program]:
        return [entry.program(()) for entry in self._entries if entry.shown and not entry.runs_anything]

    def _twins(self, program: str) -> list[_Entry]:
        """The entries of a program, under any name: soffice is libreoffice."""
        path = self._which(program)
        if not path or _WRAPPERS.fullmatch(Path(path).resolve().name):
            return []
        return [e for e in self._entries if Path(self._which(e.command[0]) or "").resolve() == Path(path).resolve()]

    def is_application(self, program: str) -> bool:
        return bool(twins := self._twins(program)) and not any(entry.runs_anything for entry in twins)

    def find(self, words: Sequence[str]) -> Program:
        for count in range(min(len(words), 6), 0, -1):
            if entry := self._named(" ".join(words[:count])):
                return entry.program(arguments_from(words[count:]))
        whole = " ".join(words)
        if ADDRESS.match(whole) or (exists(expanded(whole)) and not (len(words) == 1 and self._which(whole))):
            return self._opener(expanded(whole))
        if path := self._which(expanded(words[0])):
            name, arguments, twins = Path(path).name, [expanded(word) for word in words[1:]], self._twins(path)
            ordinary = any(entry.shown for entry in twins) and all(entry.is_ordinary_with(arguments) for entry in twins)
            return Program(name, (path, *arguments), ordinary, (name,))
        raise nothing_called(words, {plain(name): entry.name for entry in self._entries for name in entry.names[:4]})

    def _named(self, wanted: str) -> _Entry | None:
        sought = plain(wanted)
        for entry in self._entries:
            if sought in map(plain, entry.names[:4]):
                return entry
        shown = [entry for entry in self._entries if entry.shown and not entry.runs_anything]
        for fits in (
            [entry for entry in shown if sought in map(plain, entry.names)],
            [entry for entry in shown if sought in map(plain, entry.kinds)],
            [e for e in shown if any(plain(name).endswith(f" {sought}") for name in (e.name, *e.kinds))],
            # Galculator declares no kind, and only its name plays on one.
            [
                e
                for e in shown
                if sought.title() in _KINDS.values() and get_close_matches(sought, [plain(e.name)], 1, 0.9)
            ],
        ):
            if len(fits) > 1 and not self._which(wanted):
                raise UsageError(f'"{wanted}" fits {" and ".join(entry.name for entry in fits)}. Name one of them.')
            if len(fits) == 1:
                return fits[0]
        return None

    def _opener(self, what: str) -> Program:
        if address := ADDRESS.match(what):
            if address[1].lower() == "file":
                kind = mimetypes.guess_type(what)[0] or "text/html"
            else:
                kind = f"x-scheme-handler/{address[1].lower()}"
        else:
            what = str(Path(what).absolute())
            kind = "inode/directory" if Path(what).is_dir() else mimetypes.guess_type(what)[0] or "text/plain"
        lists = [profiles.config_home(self._environment), Path("/etc/xdg")]
        lists += [folder / "applications" for folder in profiles.data_folders(self._environment)]
        for mime in (kind, "text/plain") if kind.startswith("text/") else (kind,):
            chosen = [
                file
                for folder in lists
                for file in _ini(folder / "mimeapps.list").get("Default Applications", mime, fallback="").split(";")
            ]
            usable = [entry for entry in self._entries if not entry.runs_anything]
            default = [entry for file in chosen for entry in usable if entry.file == file]
            # With no default, the application that opens the fewest kinds is the specialist.
            able = sorted((entry for entry in usable if mime in entry.opens), key=lambda entry: len(entry.opens))
            if default or able:
                return (default or able)[0].program([what])
        raise UsageError(f'No installed application opens "{what}" ({kind}). Install one, or name it: Open APP FILE.')


class Launch:
    """One start of a program, and the wait for its window."""

    def __init__(
        self, program: Program, environment: Mapping[str, str], arguments: Mapping[str, Sequence[str]],
        before: Sequence[Window],
    ) -> None:  # fmt: skip
        self._program, self._arrival = program, Arrival(before)
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115 - it is read for as long as the launch is watched
        try:
            self._process = subprocess.Popen(
                profiles.with_arguments(program.command, environment, arguments),
                env=profiles.with_profile(environment),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._complaints,
                start_new_session=True,
            )
        except OSError as problem:
            raise SurehandError(f"{program.name} could not be started: {problem.strerror}.") from None

    def _is_its(self, window: Window) -> bool:
        if self._process.pid in ancestors(window.process):
            return True
        names = {plain(name) for name in (*self._program.aliases, Path(self._program.command[0]).name)}
        kind = plain(window.application)
        return kind in names or any(kind.startswith(f"{name} ") for name in names)

    def window(self, windows: Sequence[Window]) -> Window | None:
        its = [window for window in windows if not window.ours and self._is_its(window)]
        if new := self._arrival.new(its):
            return new
        code = self._process.poll()
        if code:
            self._complaints.seek(0)
            said = self._complaints.read().decode(errors="replace").strip()[-300:]
            raise SurehandError(f"{self._program.name} ended with code {code} and showed no window. {said}".strip())
        if code is None:
            return None
        return self._arrival.reused(its)

    def close(self) -> None:
        self._complaints.close()
        if self._process.poll() is None:
            self._process.returncode = 0  # The application stays open on purpose; do not warn that it still runs.
