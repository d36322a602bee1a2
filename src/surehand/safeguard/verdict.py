"""The input that is about to be sent, and what the safeguard makes of it."""

from dataclasses import dataclass

from surehand.desktop import Program
from surehand.keys import Chord
from surehand.rules import KINDS, Kind, Kinds
from surehand.screen import Control

_EFFECTS: dict[Kind, str] = {
    "delete": "delete something",
    "send": "send or publish something",
    "pay": "pay, or commit you to paying",
    "overwrite": "overwrite something",
    "discard": "discard unsaved work",
    "access": "change who has access",
    "install": "install or remove software",
    "command": "run a command, which could do anything",
    "other": "do something that may not be undone",
}


@dataclass(frozen=True)
class Gesture:
    clicks: Control | None = None
    twice: bool = False
    at_point: bool = False
    """The click was aimed by coordinates, and not at a control."""
    keys: tuple[Chord, ...] = ()
    into: Control | None = None
    """Where the keys go, if not to the control that has the focus now."""
    typed: bool = False
    """The keys are a text, which no question quotes."""
    drags: Control | None = None
    drops_on: Control | None = None
    opens: Program | None = None
    calls: str | None = None
    """A custom action that is not marked as harmless."""
    uses: Control | None = None
    """A control that is worked on, and not set off."""

    @property
    def text(self) -> str:
        """What its keys spell."""
        return "".join({"Enter": "\n", "Tab": "\t"}.get(chord[-1], chord[-1]) for chord in self.keys)


@dataclass(frozen=True)
class Deed:
    """One thing that a gesture sets off. It is harmless if it has no kinds."""

    control: Control | None
    kinds: Kinds = frozenset()


@dataclass(frozen=True)
class Verdict:
    action: str
    """What will be done and where, in a person's words."""
    deeds: tuple[Deed, ...] = ()
    detail: str = ""

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind in KINDS if any(kind in deed.kinds for deed in self.deeds)]

    @property
    def question(self) -> str:
        kinds = [kind for kind in self.kinds if kind != "other"] or self.kinds
        return f"{self.action}? It would {', and '.join(_EFFECTS[kind] for kind in kinds)}. {self.detail}".strip()
