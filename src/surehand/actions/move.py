"""A move is one piece of input with its own visible effect. An action is one or more moves."""

import hashlib
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from surehand.actions.camera import Camera
from surehand.checks import Verdict
from surehand.custom import CustomAction
from surehand.desktop import Desktop
from surehand.errors import NotReady, SurehandError
from surehand.person import Person
from surehand.plan import Step
from surehand.rules import Kind
from surehand.safeguard import Gesture
from surehand.safeguard.policy import Place
from surehand.screen import Control, Layer, Look, Value
from surehand.secrets import Secrets

GRACE_SECONDS = 1.0


class NeedsPerson(SurehandError):
    """The step waits for a person who is not there, or who said no. It was not done."""

    def __init__(self, question: str, kinds: Sequence[Kind] = ()) -> None:
        super().__init__(question)
        self.kinds = list(kinds)
        """Those that would have to be allowed for it to go ahead."""


class Missing(NotReady):
    """No control or window fits the words."""


@dataclass
class Run:
    """What the steps of one run share."""

    desktop: Desktop
    person: Person
    secrets: Secrets
    camera: Camera
    window: int | None = None
    """The run's own window, the only one that gets input."""
    earlier: list[int] = field(default_factory=list)
    """The windows that it had before."""
    entered: bool = False
    """Whether a step has opened or switched to a window."""
    followed: set[int] = field(default_factory=set)
    """Those that a click or key opened, and that the run leaves again when they close."""
    inputs: dict[str, Value] = field(default_factory=dict)
    values: dict[str, Value] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    """The fingerprint of each control in the last look that a planner was shown, by label."""
    actions: Mapping[str, CustomAction] = field(default_factory=dict)
    ticked: Control | None = None
    """The menu item that was toggled last. Its menu has closed, but its state can still be read."""
    prelude: Look | None = None
    """The last look, if the run's window is a dialog of no other: it may stand before a document's own window."""
    verified: tuple[float, Look] | None = None
    """The look that ended the last move, and when."""
    stopped: threading.Event = field(default_factory=threading.Event)
    """Set by the stop key, and by Ctrl+C."""

    @property
    def cancelled(self) -> bool:
        return self.person.cancelled or self.stopped.is_set()

    def enter(self, window: int, followed: bool = False) -> None:
        self.entered = True
        if followed:
            self.followed.add(window)
        if self.window not in (None, window):
            self.earlier = [*(other for other in self.earlier if other not in (self.window, window)), self.window or 0]
        self.window = window

    def follow_prelude(self, look: Look) -> bool:
        """Once that dialog has closed, enter the window that takes its place. Gives whether there was one."""
        if look.window:
            alone = look.window.id == self.window and look.window.dialog and look.window.owner is None
            self.prelude = look if alone else self.prelude if look.window.owner == self.window else None
        elif (old := self.prelude) and old.window and old.window.id == self.window:
            known = {window.id for window in old.windows}
            for window in look.windows:
                if window.id not in known and window.process == old.window.process and window.owner is None:
                    self.enter(window.id)
                    return True
        return False

    def leave(self, look: Look) -> None:
        """Go back to the last window that is still open."""
        self.earlier = [window for window in self.earlier if any(other.id == window for other in look.windows)]
        self.window = self.earlier.pop() if self.earlier else None


def settled_look(desktop: Desktop, window: int, beyond: int = 0) -> Look:
    """A look for a person or a planner, who can wait a moment for a window that is loading."""
    began = time.monotonic()
    while (look := desktop.look(window, beyond)).loading and time.monotonic() < began + (2 if look.controls else 4):
        desktop.wait(0.1)
    return look


def fingerprints(look: Look) -> dict[str, str]:
    """By label, what must stay the same for `Click [12]` to mean the control that was seen."""
    rows: dict[str, list[str]] = {}
    for control in look.visible:
        rows.setdefault(control.row, []).append(control.name)
    return {
        c.label: hashlib.sha256(repr((c.id, c.window, c.type, c.name, c.row and rows[c.row][:3])).encode()).hexdigest()[
            :16
        ]
        for c in look.visible
    }


@dataclass(frozen=True)
class Aim:
    """Which control a move needs: some words for the decider, and the controls that could take the move."""

    words: str
    among: Sequence[Control]
    settled: bool = False
    """Plain code has narrowed it down, and `among` holds only controls that fit equally."""


class Move:
    final = True
    """The step's expected result follows this move."""
    skippable = False
    """It may be left out if the expected result is there already."""
    repeatable = False
    """It is safe to do twice."""
    sends_input = True
    acts = True
    """It does more than look."""
    sent = 0
    """How many of its keys have gone, while there are more. Those are judged from a new look."""
    needs_window = True
    patience: float | None = None
    """How long an attempt waits for the effect before the next, if not until the deadline."""
    grace = GRACE_SECONDS
    """How long to watch for an effect where there may be none."""
    telling = True
    """Its effect is its own, and not merely that something changed."""

    def __init__(self, run: Run, step: Step, words: str | None = None) -> None:
        self.run, self.step, self.words = run, step, words or step.target
        self.control: Control | None = None
        self.before = Look(None)
        """The look that it acts on."""
        self.attempt = 0
        self.complaint = "Nothing shows that it worked."
        self.doubt = "no effect could be seen"
        """Why it is unconfirmed, if it ends so."""

    @property
    def chosen(self) -> Control:
        assert self.control
        return self.control

    @property
    def unfinished(self) -> bool:
        return self.sent > 0

    def fits(self, control: Control) -> bool:
        return True

    def aim(self, look: Look) -> Aim | None:
        return Aim(self.words, [control for control in look.controls if self.fits(control)]) if self.words else None

    def already(self) -> bool:
        """Whether the control is as the move would leave it."""
        return False

    def left_alone(self) -> "Move":
        """What remains of the move when its control is as wanted: nothing but the wait for the expected result."""
        control = self.chosen
        if (
            self.final
            and (control.type, control.layer) == ("MenuItem", Layer.POPUP)
            and "submenu" not in control.states
        ):
            self.run.ticked = control
            self.run.desktop.dismiss()  # A click would have closed the menu.
        rest = Move(self.run, self.step)
        rest.final, rest.before, rest.sends_input = self.final, self.before, False
        return rest

    def bring_within_reach(self) -> None:
        control = self.chosen
        if self.sends_input and "disabled" in control.states:
            raise NotReady(f"The {control} is disabled.")
        if self.sends_input and "offscreen" in control.states and not self.run.desktop.reveal(control):
            raise NotReady(f"The {control} could not be scrolled into view.")

    def gesture(self) -> Gesture:
        return Gesture(clicks=self.control) if self.sends_input else Gesture(uses=self.control)

    def place(self) -> Place:
        return self.before.window

    def perform(self) -> None:
        """Send the input. Raises NotReady only if none was sent."""

    def effect(self, look: Look) -> Verdict:
        """True if the effect is there, False if it should be and is not, None if there may be none to see."""
        return True

    def awaits_more(self, look: Look) -> bool:
        """While it is unfinished: whether a dialog or menu that its last part has set off may be yet to come."""
        return False

    def front(self) -> int:
        if not self.before.window:
            raise NotReady("The run has no window.")
        return self.before.window.id


Action = Callable[[Run, Step], Iterator[Move]]


def changed(before: Look, after: Look, focus: bool = False) -> bool:
    """Whether anything differs in the application, apart from hovering and from where its window lies."""
    if not after.window:
        return False  # A window that is gone may as well have crashed.
    in_page = any(control.layer is Layer.PAGE for control in before.controls)
    process = after.window.process
    passing = {"truncated", "default"} | (set() if focus else {"focused"})

    def seen(look: Look) -> tuple[object, ...]:
        x, y, *_ = look.window.box if look.window else (0, 0)
        # A browser's own bars change by themselves. What is out of view counts if both looks hold all of it.
        controls = [
            (
                c.type,
                c.name,
                c.value,
                c.box.empty or (c.box.x - x, c.box.y - y, *c.box[2:]),
                frozenset(c.states) - passing,
            )
            for c in (look.visible if before.more or after.more else look.controls)
            if c.layer or not in_page or (focus and "focused" in c.states)
        ]
        own = {window.id for window in look.windows if window.process == process}
        # A browser's title follows its document's name late, and would pass for the effect of the next input.
        return own, not in_page and look.window and look.window.title, Counter(controls), focus and look.cursor

    return seen(before) != seen(after)
