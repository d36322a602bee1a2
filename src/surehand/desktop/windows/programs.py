"""Finds the application, file or address that is meant, and tells an application from what could run anything."""

import mimetypes
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from surehand.desktop.opening import (
    ADDRESS,
    RUNNABLE,
    arguments_from,
    exists,
    expanded,
    gives_code,
    nothing_called,
    plain,
)
from surehand.desktop.protocol import Program
from surehand.desktop.windows import installed
from surehand.desktop.windows.win32 import api
from surehand.errors import UsageError

SHELLS = re.compile(r"cmd|powershell|pwsh|wsl|bash|wt|(?:windows)?terminal(?:preview)?", re.I)
_RUNNERS = re.compile(
    rf"{SHELLS.pattern}|powershell_ise|.*console|conhost|mintty|git-\w+|py(?:thon)?[\d.]*w?|javaw?|node|[wc]script|mshta"
    r"|rundll32|regsvr32|msiexec|mmc|hh|start|wusa|.*(?:setup|install|unins|shutdown).*",
    re.I,
)
_WINDOWED = 2


def _has_windows(program: str) -> bool:
    """Whether its header says that it is no console program."""
    try:
        with Path(program).open("rb") as file:
            header = file.read(4096)
    except OSError:
        return "\\windowsapps\\" in program.lower()  # The alias of a Store application cannot be opened.
    subsystem = int.from_bytes(header[60:64], "little") + 92
    return header[subsystem : subsystem + 1] == bytes([_WINDOWED])


def _program(names: Sequence[str], command: Sequence[str], given: Sequence[str], listed: bool = True) -> Program:
    stem = Path(command[0]).stem
    from_store = command[0].startswith(installed.STORE)
    ordinary = listed and not _RUNNERS.fullmatch(names[-1] if from_store else stem)
    ordinary = ordinary and (from_store or _has_windows(command[0]))
    # Explorer, for one, runs the program that it is given.
    risky = gives_code(given, edits_text=stem.lower() == "notepad")
    return Program(names[0], (*command, *given), ordinary and not risky, (*names, *[stem] * (not from_store)))


def which(name: str) -> str | None:
    """A program on the PATH. One in the current folder has to be named with its path."""
    file = name if name.lower().endswith(".exe") else f"{name}.exe"
    folders = [""] if re.search(r"[/\\]", name) else filter(None, os.environ.get("PATH", "").split(os.pathsep))
    return next((str(path) for folder in folders if os.path.lexists(path := Path(folder, file).absolute())), None)


class Catalogue:
    @cached_property
    def _entries(self) -> list[installed.Entry]:
        listed = (*installed.start_menu(), *installed.app_paths(), *installed.store())
        return [entry for entry in listed if entry[1][0].startswith(installed.STORE) or exists(entry[1][0])]

    def applications(self) -> list[Program]:
        programs = [_program(names, command, ()) for names, command in self._entries]
        if own := which("notepad"):
            programs.append(_program(("Notepad",), (own,), ()))
        by_name: dict[str, Program] = {}
        for program in programs:
            if program.installed:
                by_name.setdefault(plain(program.name), program)
        return list(by_name.values())

    def find(self, words: Sequence[str]) -> Program:
        for count in range(min(len(words), 6), 0, -1):
            if entry := self._named(" ".join(words[:count]), with_arguments=count < len(words)):
                return _program(*entry, arguments_from(words[count:]))
        whole = expanded(" ".join(words))
        if ADDRESS.match(whole) or (exists(whole) and not which(whole)):
            return self._opener(whole)
        for first, rest in ((whole, ()), (expanded(words[0]), words[1:])):
            if path := which(first):
                given = arguments_from(rest)
                # Windows's own programs are on no list. With switches, some of them do what cannot be undone.
                own = Path(path).is_relative_to(os.environ.get("SYSTEMROOT", "C:/Windows"))
                own = own and not any(word.startswith(("/", "-")) for word in given)
                twin = any(Path(command[0]) == Path(path) for _, command in self._entries)
                return _program((Path(path).stem,), (path,), given, own or twin)
        known = {plain(name): names[0] for names, _ in self._entries for name in names}
        raise nothing_called(words, known | {"notepad": "Notepad"})

    def _named(self, wanted: str, with_arguments: bool) -> installed.Entry | None:
        name = plain(wanted).removesuffix(".exe")
        # A Store application takes no arguments by that name, but may have a program on the PATH that does.
        on_path = which(wanted)
        entries = [
            e for e in self._entries if not (e[1][0].startswith(installed.STORE) and (with_arguments or on_path))
        ]
        for names, command in entries:
            if name in map(plain, names) or (len(command) == 1 and name == plain(Path(command[0]).stem)):
                return names, command
        fits = {
            entry[1]: entry
            for entry in entries
            if plain(entry[0][0]).endswith(f" {name}") and _program(*entry, ()).installed
        }
        if len(fits) > 1 and not on_path:
            raise UsageError(
                f'"{wanted}" fits {" and ".join(names[0] for names, _ in fits.values())}. Name one of them.'
            )
        return next(iter(fits.values())) if len(fits) == 1 and not on_path else None

    def _opener(self, what: str) -> Program:
        address = ADDRESS.match(what)
        what = what if address else str(Path(what).absolute())
        kind = address[1].lower() if address else Path(what).suffix
        if not address and Path(what).is_dir():
            explorer = which("explorer") or "explorer.exe"
            return Program("Explorer", (explorer, what), True, ("explorer",))
        runs = kind not in ("http", "https") if address else bool(RUNNABLE.search(what) or api.AssocIsDangerous(kind))
        program = installed.opener_of(kind) if kind else None
        name = Path(program).stem if program else kind and installed.opener_name(kind)
        if name or runs:
            # The shell opens it, and so honours the user's choice also where that is a Store application.
            return Program(name or Path(what).name, (what,), not runs, (name, Path(what).stem))
        if not address and (mimetypes.guess_type(what)[0] or "text/").startswith("text/"):
            return self.find(["notepad", what])
        raise UsageError(f'No installed application opens "{what}". Install one, or name it: Open APP FILE.')
