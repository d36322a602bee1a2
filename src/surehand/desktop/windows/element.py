"""One node of a window's tree, whether it came from UI Automation, from MSAA or from a child window."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from surehand.errors import SurehandError
from surehand.screen import Box

MOST_TEXT = 20_000
MOST_ELEMENTS = 20_000
ITEMS = ("ListItem", "DataItem", "TreeItem", "HeaderItem")
LISTS = ("List", "Table", "Tree")


class NeedsRealInput(SurehandError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} takes the real mouse or keyboard, which Windows gives to no background run or private desktop. "
            "Use a menu or a button for it, or run this step without --background and --private."
        )


@dataclass(eq=False)
class Element:
    """Its methods call into the application, and so belong on the Caller's thread."""

    id: str
    type: str
    name: str
    box: Box
    states: set[str]
    value: str | None = None
    description: str = ""
    handle: int = 0
    """Its own window, if it has one."""
    row: int | None = None
    """For a cell, where its table says so."""
    children: list["Element"] = field(default_factory=list)

    def __str__(self) -> str:
        return f'the {self.type} "{self.name}"'

    def walk(self) -> Iterator["Element"]:
        stack = [self]
        while stack:
            yield (element := stack.pop())
            stack += reversed(element.children)

    def again(self) -> "Element | None":
        """As it is now, without its children. None if it is gone."""
        raise NotImplementedError

    def whole(self) -> "Element":
        """With all of its text and all of its items, as far as the application gives them."""
        return self

    def is_at(self, x: int, y: int, known: set[str], around: set[str]) -> bool:
        """Whether a click here reaches it, given the ids of all the look's elements and of those around this one."""
        return True

    def scroll_into_view(self) -> bool:
        return False

    def seek(self, name: str) -> bool:
        """Scroll to an item that it has not listed."""
        return False

    # These act with no mouse or keyboard.

    def trigger(self, count: int) -> None:
        raise NeedsRealInput(f"{'Clicking' if count == 1 else 'Double-clicking'} {self}")

    def put_text(self, text: str, replace: bool) -> None:
        raise NeedsRealInput(f"Typing into {self}")

    def scroll(self, right: int, down: int) -> None:
        raise NeedsRealInput(f"Scrolling {self}")

    def collapse(self) -> None:
        """Close it, if it is an open menu or drop-down."""


def states_of(**holds: object) -> set[str]:
    return {name for name, true in holds.items() if true}


def lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
