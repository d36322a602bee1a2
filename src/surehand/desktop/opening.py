"""What opening an application takes on any system: reading its words, and telling which window it gave."""

import contextlib
import re
import time
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from surehand.errors import NotInstalled, UsageError
from surehand.screen import Window

ADDRESS = re.compile(r"([a-z][a-z0-9+.-]+)://", re.I)
ONLY_ON_LINUX = "Lasting desktops are for Linux. Here, `surehand desktop -- COMMAND` lasts as long as COMMAND."
MARK = "SUREHAND_PRIVATE_DESKTOP"
"""The variable that holds a private desktop's folder, for every process on it."""
RUNNABLE = re.compile(
    r"\.(?:exe|com|bat|cmd|scr|pif|cpl|ms[cipu]|msix|appx|lnk|url|reg|hta|ps1|vb[se]?|jse?|ws[fh]|pyw?|jar|chm|inf"
    r"|sh|bash|zsh|pl|rb|tcl|run|bin|desktop|appimage|deb|rpm|flatpakref)[\s.]*$",
    re.I,
)
"""Files that may run or install something when they are opened."""
SCRIPT_SCHEME = r"(?:javascript|vbscript|macro|vnd\.sun\.star\.script):"
_GIVES_CODE = re.compile(
    rf"-[cex]$|\+.*[!|]|{SCRIPT_SCHEME}|--?(?:\w+-)*"
    r"(?:eval|exec|execute|command|cmd|script|python|batch|run|shell|funcall|macro|launcher|subprocess|extension"
    r"|debugging|accept|convert-to|print-to|gtk-module|plugin|platformpluginpath)(?:-\w+)*(?:=|$)",
    re.I,
)
_HAND_OVER_SECONDS = 3


def plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.casefold()).strip()


def expanded(word: str) -> str:
    return str(Path.home()) + word[1:] if re.match(r"~($|[/\\])", word) else word


def exists(path: str) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return Path(path).exists()
    return False


def arguments_from(words: Sequence[str]) -> list[str]:
    rest = expanded(" ".join(words))  # A path with spaces may have come without quotes.
    return [rest] if rest and exists(rest) else [expanded(word) for word in words]


def gives_code(arguments: Sequence[str], edits_text: bool) -> bool:
    """Whether an application is told to run something: by an option, or by a file that only an editor would show."""
    files = (
        []
        if edits_text
        else [word for word in arguments if not re.match(r"https?://|-|[\w.-]+\.com$", word, re.I) or exists(word)]
    )
    options = [word for word in arguments if not re.match("--(?:disable|no)-", word)]
    return any(map(_GIVES_CODE.match, options)) or any(map(RUNNABLE.search, files))


def nothing_called(words: Sequence[str], known: Mapping[str, str]) -> UsageError:
    """`known` gives the applications by each of their plain names."""
    whole = " ".join(words)
    if re.search(r"[/\\]|\.\w{1,5}$", words[0]):
        return UsageError(f'There is no file "{whole}". Check the path.')
    close = get_close_matches(plain(words[0]), known, 1, 0.75)
    cure = f'Did you mean "{known[close[0]]}"?' if close else "Install it; `surehand doctor` lists those there are."
    return NotInstalled(f'No installed application or file is called "{whole}". {cure}')


class Arrival:
    """The wait for a program's window. Each method is given the windows that may be the program's."""

    def __init__(self, before: Sequence[Window]) -> None:
        self._before = {window.id: window for window in before}
        self._ended_at: float | None = None

    def new(self, its: Sequence[Window]) -> Window | None:
        new = [window for window in its if window.id not in self._before]
        return next((window for window in reversed(new) if not window.dialog), new[-1] if new else None)

    def reused(self, its: Sequence[Window]) -> Window | None:
        """For a program that has ended: it has handed over to a running copy, which may open a window or reuse one."""
        self._ended_at = self._ended_at or time.monotonic()
        retitled = [window for window in its if window.title != self._before[window.id].title]
        if retitled or time.monotonic() > self._ended_at + _HAND_OVER_SECONDS:
            return next(reversed(retitled or [window for window in its if window.active]), None)
        return None
