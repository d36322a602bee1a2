"""Windows that run what they are given, and files that run when they are opened."""

import re

from surehand.desktop.opening import RUNNABLE, SCRIPT_SCHEME
from surehand.naming import ITEMS
from surehand.screen import Control, Look

_RUNS_INPUT = re.compile(
    r"(?<!mat)(?<!de)(?<!in)term|konsole|console|kitty|alacritty|rxvt|tilix|ghostty|ptyxis|mintty|putty|conemu|conhost"
    r"|powershell|appfinder|krunner|\b(?:st|foot|kgx|guake|yakuake|tilda|sakura|hyper|tabby|idle|gmrun|rofi|cmd|pwsh|wsl)\b",
    re.I,
)
_SCRIPT_ADDRESS = re.compile(rf"\s*{SCRIPT_SCHEME}", re.I)


def is_terminal(look: Look, focus: Control | None) -> bool:
    if focus and "terminal" in focus.states:
        return True
    return bool(look.window and (look.window.terminal or _RUNS_INPUT.search(look.window.application)))


def is_program(item: Control) -> bool:
    """Whether it is a file in a file manager's list that may run when it is opened."""
    listed = item.type in ITEMS or item.bare_words
    return listed and item.value is None and not item.layer and bool(RUNNABLE.search(item.name))


def is_script_address(text: str) -> bool:
    return bool(_SCRIPT_ADDRESS.match(text))
