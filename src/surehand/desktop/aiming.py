"""Where input goes, on any system: the window that takes it, and the points of a control that a click may use."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from surehand.errors import CutShort, NotReady, SurehandError
from surehand.screen import Control, Layer, Look, Window, main_window, unblocked

_ACTIVE_PARTS = {"Button", "CheckBox", "RadioButton", "Hyperlink", "ComboBox", "Edit", "TreeItem", "MenuItem"}
KEYS_AHEAD = 32
"""The most keys that are sent to a window before it has to show that it takes them in."""
MOST_THEFTS = 3
"""How often the focus is taken back from another program during one text."""


def window_for_input(windows: tuple[Window, ...], window: int, whole_family: bool) -> Window:
    """The window itself or, of its whole family, the one in front."""
    members = unblocked(windows, window)
    wanted = [member for member in members if whole_family or member.id == window]
    if not wanted:
        raise NotReady(f'The dialog "{members[-1].title}" is in the way.' if members else "The window has closed.")
    chosen = next((member for member in wanted if member.active), wanted[-1])
    if chosen.ours:
        raise SurehandError(f'Surehand runs in the window "{chosen.title}", and sends it no input.')
    return chosen


def points_of(control: Control, look: Look) -> Iterator[tuple[int, int]]:
    """The best first, and none on another control inside it."""
    box, inside = control.box, look.inside(control)
    if control.type == "ComboBox" and any(part.type == "Edit" for part in inside):
        yield box.right - 10, box.centre[1]  # Its arrow.
    parts = [part.box for part in inside if part.type in _ACTIVE_PARTS and part.name != control.name]
    for across, down in ((0.5, 0.5), (0.2, 0.5), (0.8, 0.5), (0.5, 0.2), (0.5, 0.8)):
        x, y = int(box.x + box.width * across), int(box.y + box.height * down)
        if control.type in ("Document", "Table", "List", "Pane") or not any(part.holds(x, y) for part in parts):
            yield x, y
    start = box.x + min(6, box.width // 2), box.centre[1]
    if control.layer is Layer.PAGE and control.type == "ListItem" and not any(part.holds(*start) for part in parts):
        yield start  # Beside a short option's text, Chromium says that the point is on the list.
    if control.layer is Layer.PAGE and control.type in ("Text", "Hyperlink") and min(box.width, box.height) > 16:
        # Words that wrap are surely at the end of their first line and at the start of their last.
        yield from ((box.right - 4, box.y + 6), (box.x + 3, box.bottom - 6))


@dataclass(frozen=True)
class LastClick:
    point: tuple[int, int]
    at: float

    def wait_out(self, control: Control, seconds: float, count: int = 1) -> None:
        """Two presses that are close in place and time are a double click. Outside a page, a button counts both.

        GTK's lists take a double click for none if any click came just before it.
        """
        near = (control.type != "Button" or control.layer is Layer.PAGE) and control.box.holds(*self.point)
        if near or count > 1:
            time.sleep(max(0, self.at + seconds - time.monotonic()))


NO_CLICK = LastClick((0, 0), float("-inf"))


def drag_path(start: tuple[int, int], end: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Dragging is a conversation: the source must see it begin, and the destination must accept it."""
    for part in (*(step / 12 for step in range(1, 13)), 0.99, 1):
        yield round(start[0] + (end[0] - start[0]) * part), round(start[1] + (end[1] - start[1]) * part)


def cut_short(problem: str, sent: int, of: int) -> SurehandError:
    return CutShort(f"{problem}, after {sent} of {of} keys.") if sent else NotReady(f"{problem}.")


def focus_lost(window: Window, thief: Window | None, sent: int, of: int) -> SurehandError:
    to = f' to "{thief.title}"' if thief else ""
    return cut_short(f'The window "{window.title}" lost the focus{to}', sent, of)


def may_take_back(windows: tuple[Window, ...], window: Window, thief: Window) -> bool:
    """Not from the application itself, which wants an answer, nor from a person who has turned to the terminal."""
    related = main_window(windows, thief).id == main_window(windows, window).id or thief.process == window.process
    return not related and not thief.ours


def moved(control: Control) -> NotReady:
    return NotReady(f"The window of the {control} has moved or been covered.")
