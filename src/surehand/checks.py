"""Exact results, judged by plain code. Each answer is true, false, or None where the look cannot tell."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from rapidfuzz import fuzz

from surehand.naming import CONTAINERS, KINDS, has_text, has_words, labelled, matches, normal, windows_named
from surehand.plan import Check
from surehand.screen import UNSURE, Control, Layer, Look, Window, skeleton

Verdict = bool | None
_DENIAL = (
    rf"(?:{UNSURE}|\bnot|\bnever|n['’]t|\bcannot|\bfailed to|\bunable to|\bno"
    r"|\b(?:no(?: \w+){1,2}|nothing) (?:is|are|was|were|has|have))\s+(?:(?:be|been|yet|successfully)\s+)*"
)
_CAPTIONED = ("Button", "MenuItem", "TabItem", "Hyperlink", "CheckBox", "RadioButton")
_SELECTABLE = ("TabItem", "ListItem", "DataItem", "TreeItem")
_COMMAND = re.compile(
    r"(?:Save|Open|New|Close|Quit|Cut|Copy|Paste|Delete|Undo|Redo|Print)(?: As| All)?$|.*(?:…|\.\.\.)$"
)
"""Menu items that never have a tick."""
_LONG_NAME = 1_000
_INLINE = {"Text", "Hyperlink", "DataItem"}


def negate(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict


def every(verdicts: Iterable[Verdict]) -> Verdict:
    seen = set(verdicts)
    return False if False in seen else None if None in seen else True


def agreed(verdicts: Iterable[Verdict]) -> Verdict:
    """The answer, if it is the same for every control that may be meant."""
    seen = set(verdicts)
    return seen.pop() if len(seen) == 1 else None


def _lines(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\xa0", " ").strip()


def equal(actual: str, wanted: str) -> bool:
    return _lines(actual) == _lines(wanted)


def includes(actual: str, wanted: str) -> bool:
    """A plain part of the text, except that a number is no part of a longer one."""
    return has_text(actual, wanted)


def states_it(text: str, wanted: str) -> bool:
    """ "Not saved" does not say "saved"."""
    start = re.match(r"[A-Za-z0-9]*", wanted)
    if start and start[0].lower() not in text.lower() and text.isascii():  # Spares most texts the patterns.
        return False
    return has_words(re.sub(_DENIAL + re.escape(wanted), "", text, flags=re.I), wanted)


@dataclass(frozen=True)
class Evidence:
    """A look to judge by, and the look from before the step."""

    look: Look
    before: Look | None = None
    ignored: frozenset[str] = frozenset()
    """Controls whose text proves nothing, such as the button that is about to be clicked."""

    acted: bool = False
    """The result is to prove a step's effect, so the buttons and links that were there all along do not show it."""

    @cached_property
    def earlier(self) -> Self:
        return type(self)(self.before or Look(None))

    @property
    def whole(self) -> bool:
        """Whether the window was read at rest, and with no cut."""
        return bool(self.look.controls) and not (self.look.loading or self.look.cut)

    @property
    def on_page(self) -> bool:
        return any(map(_is_page, self.look.controls))

    @property
    def scrolled(self) -> bool:
        """Whether a part of a page was not read."""
        return self.on_page and self.look.more

    @property
    def in_dialog(self) -> bool:
        front = self.look.window
        return bool(front and front.dialog) or any("dialog" in c.states and c.layer for c in self.look.visible)

    @property
    def dialog_controls(self) -> list[Control]:
        return [control for control in self.look.controls if control.layer >= Layer.DIALOG and self.in_dialog]

    def missing(self, was_there: Callable[[Self], object], in_dialog: bool = False) -> Verdict:
        """What it shows that something was not found: nothing, if it may be behind a dialog or scrolled away.

        `in_dialog`: it was sought in the dialog itself.
        """
        earlier = self.earlier
        content = Layer.PAGE if self.on_page else Layer.WINDOW
        covered = self.in_dialog and all(c.layer is not content or _is_page(c) for c in self.look.controls)
        same_dialog = earlier.in_dialog and _front(earlier.look) == _front(self.look)
        if not self.whole or (covered and not in_dialog and not (same_dialog and was_there(earlier))):
            return None
        return None if self.scrolled and not (self.before and was_there(earlier)) else False

    def named(self, subject: str, among: Sequence[Control] | None = None) -> list[Control]:
        """A sentence starts with a capital, so "Table" may be "the table"."""
        controls = self.look.controls if among is None else among
        found = matches(subject, controls, self.look)
        return found or (matches(subject.lower(), controls, self.look) if subject.lower() in KINDS else [])

    def is_new(self, control: Control) -> bool:
        before = self.before
        return before is not None and all((c.type, c.name) != (control.type, control.name) for c in before.controls)

    def is_old_caption(self, control: Control) -> bool:
        return self.acted and control.type in _CAPTIONED and not self.is_new(control)

    def windows(self, name: str) -> list[Window]:
        return windows_named(name, [window for window in self.look.windows if not window.ours])

    def window_is_there(self, name: str) -> Verdict:
        if self.windows(name):
            return True
        dialogs = [c for c in self.look.visible if "dialog" in c.states or "alert" in c.states]
        if any(has_words(dialog.name, name) for dialog in dialogs):
            return True
        # If the name fitted nothing earlier either, it may be a wrong name for a dialog that is still open.
        known = self.before is not None and self.earlier.window_is_there(name) is True
        if self.look.cut and not self.earlier.windows(name):  # It may be a dialog inside a page.
            return None
        return None if self.in_dialog and not known else False

    def dialog_titles(self) -> list[str]:
        """Of the dialog in front, be it a window or a part of one."""
        front = self.look.window
        drawn = [control.name for control in self.look.visible if "dialog" in control.states and control.layer]
        return [front.title, *drawn] if front and front.dialog else drawn

    def is_in(self, dialog: str) -> bool:
        """As a step's `dialog` asks."""
        if dialog in ("none", "any"):
            return self.in_dialog == (dialog == "any")
        return any(has_words(title, dialog) for title in self.dialog_titles())

    def texts(self, controls: Iterable[Control]) -> list[str]:
        """What a person reads, with the pieces of one line joined."""
        lines: list[str] = []
        last: Control | None = None
        for control in controls:
            if control.id in self.ignored or _is_page(control):
                continue
            text = control.text if control.value is None or not control.name else f"{control.name}: {control.value}"
            if last and last.box.level_with(control.box) and {last.type, control.type} <= _INLINE:
                lines[-1] += text if re.match(r"[.,;:!?)]", text) else f" {text}"
            elif control.type == "DataItem" and control.value is not None:
                lines.append(control.value)
            else:
                lines.append(text)
            last = control if control.value is None else None
        return lines

    def text_is_there(self, wanted: str, among: Iterable[Control] | None = None) -> Verdict:
        controls = list(self.look.controls if among is None else among)
        if any(map(_is_page, controls)):
            controls = [control for control in controls if control.layer]  # The browser's own bars are not the page.
        if any(states_it(text, wanted) for text in self.texts(controls)):
            old = [c for c in controls if has_words(c.name, wanted) and self.is_old_caption(c)]
            return any(states_it(text, wanted) for text in self.texts(c for c in controls if c not in old)) or None
        denied = any(has_words(text, wanted) for text in self.texts(controls))
        if denied or any(_hides_its_text(c) or _is_cut_short(c) for c in controls) or self.may_be_misread(wanted):
            return None
        return self.missing(lambda earlier: earlier.text_is_there(wanted))

    def container(self, subject: str) -> Control | None:
        """Beside a large list, a small one is only a side bar."""
        found = [control for control in self.named(subject) if control.type in CONTAINERS]
        found.sort(key=_area, reverse=True)
        return found[0] if found and all(2 * _area(other) <= _area(found[0]) for other in found[1:]) else None

    def value_fits(self, subject: str, wanted: str, test: Callable[[str, str], bool]) -> Verdict:
        """Whether what a control holds passes a test. None if the words name no control."""
        exact = matches(subject, self.look.controls, self.look)
        if any(map(_hides_its_text, exact)):
            return None
        values = [] if any(control.value is not None for control in exact) else labelled(subject, self.look)
        if values:
            return agreed(
                None if _is_cut_short(holder) or UNSURE in value else test(value, wanted) for holder, value in values
            )
        if valued := [control for control in self.named(subject) if control.value is not None]:
            return agreed(self.holds(control, wanted, test) for control in valued)
        container = self.container(subject)
        return self.lists(container, wanted, test) if container else None

    def holds(self, control: Control, wanted: str, test: Callable[[str, str], bool]) -> Verdict:
        if _hides_its_text(control):
            return None
        if "password" in control.states:
            return None if wanted else not control.value
        fits = test(control.text, wanted)
        if control.drawn and not fits and (control.unsure or test(skeleton(control.text), skeleton(wanted))):
            return None
        return None if "truncated" in control.states and (not fits or test is not includes) else fits

    def lists(self, container: Control, wanted: str, test: Callable[[str, str], bool]) -> Verdict:
        inside = [control for control in self.look.inside(container) if control.type != "HeaderItem"]
        texts = self.texts(inside) + [container.name] * (container.type == "StatusBar")
        # A pane that shows no controls may be one that keeps them to itself.
        complete = "truncated" not in container.states and (bool(inside) or container.type != "Pane")
        complete &= not any(map(_is_cut_short, inside))
        if test not in (includes, states_it):
            return test("\n".join(filter(None, texts)), wanted) if complete and self.whole else None
        if any(states_it(text, wanted) for text in texts):
            return True
        if not complete or any(has_words(text, wanted) for text in texts) or self.may_be_misread(wanted):
            return None
        return self.missing(lambda earlier: earlier.text_is_there(wanted))

    def has_state(self, subject: str, state: str) -> Verdict:
        literal = re.search(r"\b(?:button|item|command)$", subject, re.I) is not None
        verdicts = [self.state_of(control, state, literal) for control in self.named(subject)]
        return agreed(verdict for verdict in verdicts if verdict is not None or state in ("enabled", "disabled"))

    def state_of(self, control: Control, state: str, literal: bool = False) -> Verdict:
        """None for a control that cannot have the state, or does not tell. `literal`: "enabled" is about input."""
        if state in ("enabled", "disabled"):
            usable = self._enabled(control, literal)
            return usable if state == "enabled" else negate(usable)
        if state in ("unchecked", "collapsed"):
            opposite = "checked" if state == "unchecked" else "expanded"
            return None if "mixed" in control.states else negate(self._has(control, opposite))
        return self._has(control, state)

    def _enabled(self, control: Control, literal: bool) -> Verdict:
        """People say "enabled" for "ticked" as often as for "can be clicked", and a menu item may hide its tick."""
        if "disabled" in control.states:
            return False
        if control.drawn and "enabled" not in control.states:
            return None
        old = self.earlier.look.again(control)
        if not literal and old and "checked" in old.states and "checked" not in control.states:
            return False if "checkable" in control.states else None
        if literal or "checked" in control.states or (old and "disabled" in old.states):
            return control.id not in self.ignored or None
        may_tick = control.type == "MenuItem" and control.layer is not Layer.PAGE and not _COMMAND.match(control.name)
        return None if may_tick or "checkable" in control.states or control.id in self.ignored else True

    def _has(self, control: Control, state: str) -> Verdict:
        states = set(control.states)
        if control.drawn and state in ("focused", "selected") and "checkable" not in states:
            return state in states or None
        if state == "focused":
            return None if control.type == "HeaderItem" else "focused" in states  # A column may share a field's name.
        if state == "expanded":
            return "expanded" in states if states & {"expanded", "collapsed"} else None
        if "unreadable" in states:
            return None
        if states & {"checkable", "checked"}:
            return "checked" in states
        if state != "selected" or control.type not in _SELECTABLE:
            return None
        # Qt calls its current tab focused, and none selected.
        tabs = [c for c in self.look.controls if c.type == "TabItem" and c.layer is control.layer]
        qt = control.type == "TabItem" and not any("selected" in tab.states for tab in tabs)
        return ("focused" if qt else "selected") in states

    def control_is_there(self, subject: str) -> Verdict:
        if any(control.id not in self.ignored for control in self.named(subject)):
            return True
        return None if self.may_be_misread(subject) else self.missing(lambda earlier: earlier.named(subject))

    def may_be_misread(self, wanted: str) -> bool:
        """Whether pixels show something like it, or something unread, that did not stand beside it earlier."""
        old = self.earlier.look.controls
        others = {c.text for c in old} if any(has_words(c.text, wanted) for c in old) else set()
        new = (c for c in self.look.controls if c.drawn and c.text not in others)
        bare = skeleton(wanted)
        return any(
            c.unsure or (len(text := skeleton(c.text)) >= 0.8 * len(bare) and fuzz.partial_ratio(text, bare) >= 75)
            for c in new
        )

    def in_plain_sight(self) -> Self:
        """For judging an absence, which no control may be left out of."""
        return replace(self, ignored=frozenset(), acted=False) if self.ignored or self.acted else self


def _is_page(control: Control) -> bool:
    """A presentation is a document without a value too, but is no page."""
    bare = control.type == "Document" and control.value is None and "unreadable" not in control.states
    return bare and control.layer is not Layer.WINDOW


def _hides_its_text(control: Control) -> bool:
    return "unreadable" in control.states and control.type in ("Edit", "Document", "ComboBox", "Spinner", "Slider")


def _is_cut_short(control: Control) -> bool:
    """Its own text is; a control is also called truncated when some of those inside it were not read."""
    return "truncated" in control.states and bool(control.value or len(control.name) >= _LONG_NAME)


def _area(control: Control) -> int:
    return control.box.width * control.box.height


def _front(look: Look) -> int | None:
    return look.window.id if look.window else None


def evaluate(checks: Iterable[Check], evidence: Evidence) -> Verdict:
    return every(
        negate(_holds(check, evidence.in_plain_sight())) if check.absent else _holds(check, evidence)
        for check in checks
    )


def _holds(check: Check, evidence: Evidence) -> Verdict:
    if check.window is not None:
        there = evidence.window_is_there(check.window)
        return there if check.absent else bool(there)
    if check.text is not None:
        return evidence.text_is_there(check.text)
    control = check.control or ""
    verdicts = []
    if check.value is not None:
        verdicts.append(evidence.value_fits(control, check.value, equal))
    if check.contains is not None:
        verdicts.append(evidence.value_fits(control, check.contains, includes))
    if check.state in ("enabled", "disabled"):
        found = evidence.named(control)
        verdicts.append(agreed(check.state in candidate.states for candidate in found))
    elif check.state is not None:
        verdicts.append(evidence.has_state(control, check.state))
    return every(verdicts) if verdicts else evidence.control_is_there(control)


def same_name(one: str, other: str) -> bool:
    return normal(one) == normal(other)
