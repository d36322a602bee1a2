"""Brings an item into view that its list has not made yet, and so does not show in any look."""

import re
import time

from surehand.actions.move import Aim, Run
from surehand.errors import Cancelled
from surehand.naming import matches
from surehand.quoting import QUOTE, Masked
from surehand.screen import Control, Look

_LONGEST_SECONDS = 60
_LINES_A_NOTCH = 3


def seek(run: Run, aim: Aim, look: Look) -> bool:
    """Whether a list was scrolled."""
    lists = [c for c in look.visible if c.type in ("List", "Table", "Tree") and "truncated" in c.states]
    masked = Masked(aim.words)
    bare = re.sub(r"^(?:the )?(?:(?:cell|item|file|row) )?", "", masked.text, flags=re.I)
    name = masked.meant(quoted[0] if (quoted := re.search(QUOTE, bare)) else bare)
    if any(run.desktop.seek(holder, name) for holder in lists):
        return True
    # Only a step that is about one list is worth turning that list's pages for.
    for holder in lists:
        if aim.among and set(aim.among) <= set(look.inside(holder)) and all(c.value is None for c in aim.among):
            _turn_pages(run, aim.words, holder, look)
            return True
    return False


def _turn_pages(run: Run, words: str, holder: Control, look: Look) -> None:
    """Down to its end, and then up to its start."""
    deadline = time.monotonic() + _LONGEST_SECONDS
    for way in (1, -1):
        shown = _in_view(holder, look)
        while time.monotonic() < deadline:
            if run.cancelled:
                raise Cancelled
            rows = len({item.row for item in shown})
            run.desktop.scroll(holder, 0, way * max(1, (rows - 1) // _LINES_A_NOTCH))
            run.desktop.wait(0.5)
            look = run.desktop.look(run.window)
            earlier, shown = shown, _in_view(holder, look)
            if not shown or matches(words, shown, look):
                return
            if [item.name for item in earlier] == [item.name for item in shown]:
                break


def _in_view(holder: Control, look: Look) -> list[Control]:
    return [item for item in look.inside(holder) if "offscreen" not in item.states]
