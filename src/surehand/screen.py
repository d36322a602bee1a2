"""What is on the screen, as plain data that is the same on every system."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

Value = str | list[list[str]]
"""What reading a control gives: its text, or the rows of a table."""
UNSURE = "\ufffd"
"""Stands for a word that was read from pixels, and not for certain."""
DIALS = ("Spinner", "ComboBox", "Slider")
"""The types whose values the wheel changes."""


_LOOK_ALIKES = str.maketrans("0i1|!5", "olllls")


def skeleton(text: str) -> str:
    """A text without what reading pixels gets wrong most: case, spaces, and letters such as O and 0."""
    return "".join(text.casefold().split()).translate(_LOOK_ALIKES)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    @property
    def empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def clip(self, other: "Box") -> "Box":
        if other.encloses(self):
            return self
        x, y = max(self.x, other.x), max(self.y, other.y)
        return Box(x, y, max(0, min(self.right, other.right) - x), max(0, min(self.bottom, other.bottom) - y))

    def join(self, other: "Box") -> "Box":
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Box(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)

    def encloses(self, other: "Box") -> bool:
        (x, y, width, height), (left, top, across, down) = other, self
        return left <= x <= x + width <= left + across and top <= y <= y + height <= top + down

    def moved(self, right: int, down: int) -> "Box":
        return Box(self.x + right, self.y + down, self.width, self.height)

    def grown(self, by: int) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def level_with(self, other: "Box") -> bool:
        """Whether the two stand on one line."""
        return self.y <= other.centre[1] < self.bottom or other.y <= self.centre[1] < other.bottom


@dataclass(frozen=True)
class Picture:
    box: Box
    """The part of the screen that it shows."""
    pixels: bytes | bytearray = field(repr=False)
    """Four bytes a pixel: blue, green, red and one unused."""

    def cut(self, box: Box) -> bytes:
        """The pixels in a part of the screen, as far as it shows them."""
        box, line = box.clip(self.box), 4 * self.box.width
        first = (box.y - self.box.y) * line + 4 * (box.x - self.box.x)
        return b"".join(self.pixels[at : at + 4 * box.width] for at in range(first, first + box.height * line, line))


class Layer(IntEnum):
    """What lies in front. Of two controls with one name, a person means the one in the higher layer."""

    WINDOW = 0
    PAGE = 1
    DIALOG = 2
    POPUP = 3


@dataclass(frozen=True)
class Window:
    id: int
    title: str
    application: str
    box: Box
    process: int = 0
    owner: int | None = None
    """The window that this one is a dialog of."""
    dialog: bool = False
    modal: bool = False
    active: bool = False
    ours: bool = False
    """Whether Surehand itself runs in it, as in a terminal."""
    terminal: bool = field(default=False, compare=False)
    """It shows no controls, and its process runs a shell or another program on a terminal of its own."""


@dataclass(frozen=True)
class Control:
    label: str
    type: str
    """UI Automation's name for the type, on every system."""
    name: str
    value: str | None
    states: tuple[str, ...]
    box: Box
    id: str = ""
    """The same in every look, for as long as the application keeps the control."""
    parent: str = ""
    """The id of the nearest control around this one."""
    row: str = ""
    """Equal for the controls in one row of a table or list, and empty elsewhere."""
    within: tuple[str, ...] = ()
    """The names of the groups, tabs, menus and dialogs around it, outermost first."""
    description: str = ""
    layer: Layer = Layer.WINDOW
    window: int = 0
    may_toggle: bool = False
    """Its toolkit reports a tick when there is one, but not whether there can be one."""
    form: str = ""
    """The id of the web form that it lies in."""

    @property
    def text(self) -> str:
        """What a person reads in it."""
        return self.name if self.value is None else self.value

    @property
    def drawn(self) -> bool:
        """Whether it was read from pixels, so that its type is a guess from its looks."""
        return "drawn" in self.states

    @property
    def bare_words(self) -> bool:
        """Drawn with no frame: pixels do not tell a label from a menu's title, a tab or a row of a list."""
        return self.drawn and self.type == "Text"

    @property
    def takes_text(self) -> bool:
        return self.type in ("Edit", "Spinner", "Group") or "editable" in self.states

    @property
    def takes_tick(self) -> bool:
        return bool({"checkable", "checked"} & set(self.states)) or self.may_toggle

    @property
    def is_cell(self) -> bool:
        """Of a sheet, and not of a list."""
        return self.type == "DataItem" and "editable" in self.states

    @property
    def unsure(self) -> bool:
        return self.drawn and UNSURE in self.text

    def __str__(self) -> str:
        return f'{self.type} "{self.name}"' if self.name else f"unnamed {self.type}"

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "type": self.type,
            "name": self.name,
            "value": self.value,
            "states": list(self.states),
            "box": list(self.box),
        }


@dataclass(frozen=True)
class Look:
    """One reading of a window with its dialogs and pop-ups. A modal dialog hides what it blocks."""

    window: Window | None
    """The window or dialog in front; None when there is no window to look at."""
    controls: tuple[Control, ...] = ()
    windows: tuple[Window, ...] = ()
    """Every window on the desktop, the topmost last."""
    loading: bool = False
    """The window was loading or changing while it was read, so a missing control proves nothing."""
    more: bool = False
    """Some controls are scrolled out of view and were not read."""
    cut: bool = False
    """The window has more elements than a look reads, so even some that are in view may be left out."""
    cursor: str = ""
    """A token that differs when the text cursor or its selection has moved. Empty where that is not known."""

    @cached_property
    def by_id(self) -> dict[str, Control]:
        return {control.id: control for control in self.controls}

    @cached_property
    def visible(self) -> tuple[Control, ...]:
        return tuple(control for control in self.controls if "offscreen" not in control.states)

    @property
    def focused(self) -> Control | None:
        """The innermost control with the keyboard focus."""
        front = self.window.id if self.window else 0
        focused = [control for control in self.controls if "focused" in control.states]
        # Qt also calls the current tab and row focused, and LibreOffice the last button clicked in a toolbar.
        return max(
            reversed(focused),
            key=lambda c: (c.window == front, c.layer, "editable" in c.states, c.type not in ("TabItem", "ListItem")),
            default=None,
        )

    @property
    def has_open_menu(self) -> bool:
        return any(control.type == "MenuItem" and control.layer is Layer.POPUP for control in self.visible)

    def around(self, control: Control) -> Iterator[Control]:
        while control.parent in self.by_id:
            control = self.by_id[control.parent]
            yield control

    def inside(self, container: Control) -> list[Control]:
        return [control for control in self.controls if any(c.id == container.id for c in self.around(control))]

    def again(self, control: Control) -> Control | None:
        """A control of an earlier look as it is now, also where the application has built it anew."""
        if control.id in self.by_id:
            return self.by_id[control.id]
        kind = (control.type, control.name, control.within, control.window)
        twins = [c for c in self.controls if (c.type, c.name, c.within, c.window) == kind]
        return twins[0] if len(twins) == 1 and not control.row else None

    def to_json(self) -> dict[str, Any]:
        window = self.window
        return {
            "window": window and {"title": window.title, "application": window.application, "box": list(window.box)},
            "controls": [control.to_json() for control in self.visible],
            "more": self.more,
            "cut": self.cut,
        }


def family(windows: tuple[Window, ...], root: int | None) -> list[Window]:
    """A window with its dialogs and theirs, the topmost last."""
    ids = {root}
    while grown := {window.id for window in windows if window.owner is not None and window.owner in ids} - ids:
        ids |= grown
    return [window for window in windows if window.id in ids]


def main_window(windows: tuple[Window, ...], window: Window) -> Window:
    """The window that a dialog belongs to in the end."""
    others = {other.id: other for other in windows}
    while window.owner is not None and window.owner in others:
        window = others.pop(window.owner)
    return window


def unblocked(windows: tuple[Window, ...], root: int | None) -> list[Window]:
    """A window and its dialogs, less those that a modal dialog blocks; the topmost last."""
    members = family(windows, root)
    modal = [window for window in members if window.modal]
    return family(windows, modal[-1].id) if modal else members
