"""Exact results, judged by plain code. Each answer is true, false, or None where the look cannot tell."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from surehand.naming import CONTAINERS, has_words, labelled, matches, normal, windows_named
from surehand.plan import Check
from surehand.screen import Control, Look, Window

Verdict = bool | None
_DENIAL = r"(?:\bnot|\bno|\bnever|n['’]t|\bcannot|\bfailed to|\bunable to)\s+(?:(?:be|been|yet|successfully)\s+)*"
_OPPOSITE = {"unchecked": "checked", "enabled": "disabled", "collapsed": "expanded"}


def negate(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict


def every(verdicts: Iterable[Verdict]) -> Verdict:
    seen = set(verdicts)
    return False if False in seen else None if None in seen else True


def _agreed(verdicts: Iterable[Verdict]) -> Verdict:
    """The answer, if it is the same for every control that may be meant."""
    seen = set(verdicts)
    return seen.pop() if len(seen) == 1 else None


def _lines(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\xa0", " ").strip()


def equal(actual: str, wanted: str) -> bool:
    return _lines(actual) == _lines(wanted)


def includes(actual: str, wanted: str) -> bool:
    """A plain part of the text, except that a number is no part of a longer one."""
    if re.fullmatch(r"-?[\d.,]+", wanted):
        return has_words(actual, wanted)
    return bool(wanted) and " ".join(_lines(wanted).split()) in " ".join(_lines(actual).split())


def states_it(text: str, wanted: str) -> bool:
    """ "Not saved" does not say "saved"."""
    return has_words(re.sub(_DENIAL + re.escape(wanted), "", text, flags=re.I), wanted)


@dataclass(frozen=True)
class Evidence:
    """A look to judge by, and the look from before the step."""

    look: Look
    before: Look | None = None
    ignored: frozenset[str] = frozenset()
    """Controls whose text proves nothing, such as the button that is about to be clicked."""

    @property
    def whole(self) -> bool:
        """Whether something that is not in the look is really not there."""
        return bool(self.look.controls) and not self.look.loading

    def windows(self, name: str) -> list[Window]:
        return windows_named(name, [window for window in self.look.windows if not window.ours])

    def window_is_there(self, name: str) -> Verdict:
        if self.windows(name):
            return True
        dialogs = [c for c in self.look.visible if "dialog" in c.states or "alert" in c.states]
        if any(has_words(dialog.name, name) for dialog in dialogs):
            return True
        # If the name fitted nothing earlier either, it may be a wrong name for a dialog that is still open.
        earlier = Evidence(self.before or Look(None))
        known = self.before is not None and earlier.window_is_there(name) is True
        front = self.look.window
        in_dialog = (front is not None and front.dialog) or any("dialog" in c.states for c in dialogs)
        return None if in_dialog and not known else False

    def texts(self, controls: Iterable[Control]) -> list[str]:
        """What a person reads, with the pieces of one line joined."""
        lines: list[str] = []
        last: Control | None = None
        for control in controls:
            if control.id in self.ignored or (control.type == "Document" and control.value is None):
                continue
            text = control.text if control.value is None or not control.name else f"{control.name}: {control.value}"
            if last and last.box.level_with(control.box) and {last.type, control.type} <= {"Text", "Hyperlink", "DataItem"}:
                lines[-1] += text if re.match(r"[.,;:!?)]", text) else f" {text}"
            elif control.type == "DataItem" and control.value is not None:
                lines.append(control.value)
            else:
                lines.append(text)
            last = control if control.value is None else None
        return lines

    def text_is_there(self, wanted: str, among: Iterable[Control] | None = None) -> Verdict:
        controls = list(self.look.controls if among is None else among)
        if any(control.type == "Document" and control.value is None for control in controls):
            controls = [control for control in controls if control.layer]  # The browser's own bars are not the page.
        if any(states_it(text, wanted) for text in self.texts(controls)):
            return True
        unread = any("truncated" in control.states and control.value for control in controls)
        return False if self.whole and not unread else None

    def value_fits(self, subject: str, wanted: str, test: Callable[[str, str], bool]) -> Verdict:
        """Whether what a control holds passes a test. None if the words name no control."""
        found = matches(subject, self.look.controls, self.look)
        if valued := [control for control in found if control.value is not None]:
            return _agreed(self._value_fits(control, wanted, test) for control in valued)
        if values := labelled(subject, self.look):
            return _agreed(test(value, wanted) for _, value in values)
        if containers := [control for control in found if control.type in CONTAINERS]:
            top = max(containers, key=lambda control: control.box.width * control.box.height)
            return self._holds(top, wanted, test)
        return None

    def _value_fits(self, control: Control, wanted: str, test: Callable[[str, str], bool]) -> Verdict:
        if "password" in control.states:
            return None if wanted else not control.value
        fits = test(control.text, wanted)
        return None if "truncated" in control.states and (not fits or test is not includes) else fits

    def _holds(self, container: Control, wanted: str, test: Callable[[str, str], bool]) -> Verdict:
        inside = [control for control in self.look.inside(container) if control.type != "HeaderItem"]
        texts = self.texts(inside) + [container.name] * (container.type == "StatusBar")
        if test not in (includes, states_it):
            return test("\n".join(filter(None, texts)), wanted)
        if any(states_it(text, wanted) for text in texts):
            return True
        return False if self.whole and "truncated" not in container.states else None

    def has_state(self, subject: str, state: str) -> Verdict:
        found = matches(subject, self.look.controls, self.look)
        if state in ("checked", "unchecked"):
            found = [control for control in found if {"checkable", "checked"} & set(control.states)]
        elif state in ("enabled", "disabled"):
            # Of a check box, people say "enabled" for "ticked" as often as for "can be clicked".
            return _agreed(_enabled(control, state == "enabled") for control in found)
        wanted = {"selected": {"selected", "checked"}}.get(state, {_OPPOSITE.get(state, state)})
        return _agreed(bool(wanted & set(control.states)) != (state in _OPPOSITE) for control in found)

    def control_is_there(self, subject: str) -> Verdict:
        if [control for control in matches(subject, self.look.controls, self.look) if control.id not in self.ignored]:
            return True
        return False if self.whole else None

    def was_there(self, subject: str) -> bool:
        return self.before is not None and bool(matches(subject, self.before.controls, self.before))

    def in_plain_sight(self) -> "Evidence":
        """For judging an absence, which no control may be left out of."""
        return Evidence(self.look, self.before)


def _enabled(control: Control, wanted: bool) -> Verdict:
    usable = "disabled" not in control.states
    if control.type in ("CheckBox", "MenuItem") and "checkable" in control.states and usable:
        return wanted if "checked" in control.states else None
    return usable == wanted


def evaluate(checks: Iterable[Check], evidence: Evidence) -> Verdict:
    return every(
        negate(_holds(check, evidence.in_plain_sight())) if check.absent else _holds(check, evidence) for check in checks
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
        found = matches(control, evidence.look.controls, evidence.look)
        verdicts.append(_agreed(check.state in candidate.states for candidate in found))
    elif check.state is not None:
        verdicts.append(evidence.has_state(control, check.state))
    return every(verdicts) if verdicts else evidence.control_is_there(control)


def same_name(one: str, other: str) -> bool:
    return normal(one) == normal(other)
