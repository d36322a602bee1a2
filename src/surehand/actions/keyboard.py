"""Typing and keys."""

import re
import time
import unicodedata

from rapidfuzz import fuzz

from surehand.actions import dates
from surehand.actions.move import GRACE_SECONDS, Aim, Move, changed
from surehand.checks import Verdict
from surehand.errors import CutShort, NotReady, SurehandError
from surehand.keys import Chord, check_typable, parse_keys
from surehand.naming import matches
from surehand.plan import as_text
from surehand.safeguard import Gesture
from surehand.safeguard.keys import judged_together, may_open_something
from surehand.safeguard.programs import is_terminal
from surehand.screen import UNSURE, Control, Layer, Look, skeleton

_KEY_OF = {"\n": "Enter", "\t": "Tab"}
_ENTER = ("Enter",)
_BUTTON_DOWN_SECONDS = 0.25
"""A keypad shows a key's button pressed for up to so long, and meanwhile drops that key."""
_COPY_SECONDS = 0.1
_TYPOGRAPHY = str.maketrans("“”„‘’–—\xa0", '"""\'\'-- ')


def _is_keypad(look: Look) -> bool:
    writing = look.focused is not None and "editable" in look.focused.states
    return not writing and {c.name for c in look.visible if c.type == "Button"} >= set("0123456789")


def _default_is_disabled(look: Look) -> bool:
    return any({"default", "disabled"} <= set(control.states) for control in look.visible)


def _only_copies(keys: tuple[Chord, ...], look: Look) -> bool:
    """Nothing will show for it. A page may do as it likes, and a terminal interrupts its program."""
    focus = look.focused
    plain = focus is not None and focus.layer is not Layer.PAGE and not is_terminal(look, focus)
    return plain and keys == parse_keys("Ctrl+C")


class Keys(Move):
    """Sends its keys in parts, since what a key sets off depends on those before it."""

    _first = Look(None)
    """The look from before the first part."""
    _sent_at = _held_since = 0.0

    def keys(self) -> tuple[Chord, ...]:
        raise NotImplementedError

    def _part(self, into: Control | None = None) -> tuple[Chord, ...]:
        left = self.keys()[self.sent :]
        part = left[: judged_together(left, into or self.before.focused, self.before)]
        if part[1:] and part[-1] == _ENTER and _default_is_disabled(self.before):
            return part[:-1]
        if not into and _is_keypad(self.before):
            return part[: next((index for index, key in enumerate(part) if key in part[:index]), None)]
        return part

    def _await_default(self, look: Look) -> None:
        """GTK's file dialog enables Save a moment after a name is typed, and until then Enter does nothing."""
        if self.keys()[self.sent :][:1] == (_ENTER,) and _default_is_disabled(look):
            self._held_since = self._held_since or time.monotonic()
            if time.monotonic() < self._held_since + min(GRACE_SECONDS, (self.step.timeout or GRACE_SECONDS * 2) / 2):
                raise NotReady("The default button is disabled.")

    def awaits_more(self, look: Look) -> bool:
        old, now = self.before, look
        if _is_keypad(old) and time.monotonic() < self._sent_at + _BUTTON_DOWN_SECONDS:
            return True
        opened = (old.window and old.window.id, old.has_open_menu) != (now.window and now.window.id, now.has_open_menu)
        moved = now.focused is not None and now.focused.id != (old.focused and old.focused.id)
        return may_open_something(self.keys()[self.sent - 1]) and (look.loading or not (opened or moved))

    def _went(self, count: int) -> None:
        self._first, self._sent_at = self._first if self.sent else self.before, time.monotonic()
        self.sent = self.sent + count if self.sent + count < len(self.keys()) else 0


class Press(Keys):
    telling = False

    def aim(self, look: Look) -> None:
        self._await_default(look)

    def keys(self) -> tuple[Chord, ...]:
        return parse_keys(self.step.text or "")

    def gesture(self) -> Gesture:
        return Gesture(keys=self._part())

    def perform(self) -> None:
        self.run.desktop.press(self.front(), part := self._part())
        if _only_copies(part, self.before):
            self.grace = _COPY_SECONDS
        self._went(len(part))

    def effect(self, look: Look) -> Verdict:
        return changed(self.before, look, focus=True) or changed(self._first, look, focus=True) or None


def _same(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\u2029", "\n").replace("\xa0", " ")


def _loosely(text: str) -> str:
    """Without what an application's own corrections and indentation change."""
    return " ".join(text.translate(_TYPOGRAPHY).replace("…", "...").casefold().split())


def _reformatted(typed: str, shown: str) -> bool:
    """Whether a field shows what was typed in a form of its own: 5 as 5.00, or 5551234 as 555-1234."""
    if _loosely(typed) == _loosely(shown):
        return True
    if (number := re.fullmatch(r"\D{0,2}?(-?\d+(?:\.\d+)?)\D{0,12}", shown)) and re.fullmatch(r"-?\d+(\.\d+)?", typed):
        return float(number[1]) == float(typed) and not re.match(r"0\d", typed)
    return typed.isalnum() and re.sub(r"[\W_]", "", shown) == typed


class Type(Keys):
    """Replaces the text of a one-line field or a cell. Anywhere else it types at the cursor."""

    patience = 1.5
    _field: Control | None = None
    _old = ""

    @property
    def text(self) -> str:
        return (self.step.text or "").replace("\r\n", "\n").replace("\r", "\n")

    @property
    def _replaces(self) -> bool:
        return self.control is not None and "multiline" not in self.control.states

    def fits(self, control: Control) -> bool:
        return control.takes_text

    def aim(self, look: Look) -> Aim | None:
        if self.unfinished:
            self._await_default(look)
            return None
        if self.words:
            # A date is one field, unless the words name a part of it.
            dated = {control.id for control in look.controls if control.type == "Group"}
            whole = [control for control in look.controls if self.fits(control) and control.parent not in dated]
            return Aim(self.words, whole) if dated and matches(self.words, whole, look) else super().aim(look)
        if is_terminal(look, look.focused) and not look.has_open_menu:
            return None
        focus = look.focused
        if look.has_open_menu:
            raise NotReady("A menu is open, and would take the text for commands.")
        takes_text = focus is not None and (self.fits(focus) or focus.type == "Table")
        # A keypad has no field, and takes keys anyway. A space or a line break would press one of its buttons.
        keypad = not any("editable" in control.states for control in look.visible) and not (
            look.window and look.window.dialog
        )
        if look.loading or not (takes_text or (keypad and not (focus and re.search(r"\s", self.text)))):
            raise NotReady(
                f'The cursor is in no text field{f", but on the {focus}" if focus else ""}. Say "into" which.'
            )
        return None

    def keys(self) -> tuple[Chord, ...]:
        return tuple((_KEY_OF.get(key, key),) for key in self.text)

    def gesture(self) -> Gesture:
        into = None if self.unfinished else self.control
        return Gesture(keys=self._part(into), into=into, typed=True, uses=into)

    def perform(self) -> None:
        check_typable(self.text)
        gesture = self.gesture()
        part = self.text[self.sent :][: len(gesture.keys)]
        self._mind_secret(part, gesture.into or self.before.focused)
        if self.unfinished:
            self.run.desktop.type(self.front(), part)
        else:
            self._begin(part)
        self._went(len(part))

    def _mind_secret(self, text: str, field: Control | None) -> None:
        secrets = self.run.secrets
        if field and "password" in field.states:
            if name := secrets.add(text.rstrip("\t\n")):
                self.run.inputs.setdefault(name, text.rstrip("\t\n"))
            if field.drawn:  # It may be taken for a password field by its label alone.
                secrets.fields.add(field.id)
        elif not secrets.are_in(self.text):
            if field and self._replaces:
                secrets.fields.discard(field.id)
        elif field and (field.value is not None or field.type == "Table"):
            secrets.fields.add(field.id)
        else:
            secrets.windows.add(self.front())

    def _begin(self, text: str) -> None:
        desktop, control = self.run.desktop, self.control
        if control and "readonly" in control.states:
            raise NotReady(f"The {control} is read-only.")
        self.repeatable = self._replaces and not re.search("[\n\t]", self.text)
        self._field = control or self.before.focused
        self._old = self._content(self._field) if self._field else ""
        window = control.window if control else self.front()
        cell = control is not None and control.type == "DataItem"
        if self._field and "editable" in self._field.states and desktop.put_text(self._field, text, self._replaces):
            return
        if control and (control.drawn or "focused" not in control.states):
            self._focus(control)
            if not self._replaces:
                desktop.press(window, [("Ctrl", "End")])
        if control and control.type == "Group" and text:
            desktop.press(window, dates.keys_for(dates.as_shown(text, self.before.inside(control))))
            return
        if self._replaces and self.chosen.drawn:
            desktop.press(window, [("End",), ("Shift", "Home")])  # In Tk, Ctrl+A goes to the start of the line.
        elif self._replaces and (self._old or not text or self.chosen.value is None) and not cell:
            desktop.press(window, [("Ctrl", "a")])
        if text:
            desktop.type(window, text, slowly=self.attempt > 0)
        # Delete removes what the field has completed by itself.
        clears = self._replaces and (not text or (self.attempt and self.repeatable and not cell))
        if clears or (cell and text):
            try:
                desktop.press(window, [("Delete",) if clears else ("Enter",)])
            except NotReady as problem:
                raise (CutShort(f"The text was typed, and no more. {problem}") if text else problem) from None

    def _focus(self, control: Control) -> None:
        """Click the field, and make sure that the keys will go there."""
        desktop = self.run.desktop
        parts = [part for part in self.before.inside(control) if part.type == "Spinner"]
        control = parts[0] if parts else control  # A date is typed from its first part on.
        desktop.click(control)
        for _ in range(40 if control.drawn else 20):
            now = desktop.refresh(control)
            if now and "focused" in now.states:
                return
            desktop.wait(0.05)
        if control.drawn:  # It may be a button, so it gets no second click.
            raise SurehandError(f"The {control} was clicked once, and shows no cursor. Nothing was typed.")
        raise NotReady(f"The {control} does not take the cursor.")

    def _content(self, control: Control) -> str:
        whole = "truncated" in control.states and control.value is not None
        return _same(as_text(self.run.desktop.read(control)) if whole else control.value or "")

    def effect(self, look: Look) -> Verdict:
        text, old = _same(self.text), self._old
        field = look.again(self._field) if self._field else None
        if not field and self.control and self.control.type == "DataItem" and text.startswith("="):
            cell = ("DataItem", self.control.name)  # Calc makes a cell anew when it changes.
            field = next((c for c in look.controls if (c.type, c.name) == cell and c.value is not None), None)
        told = field and (self.run.secrets.hide(field).value or "")[-200:]
        if field and field.type == "Group" and field.value is not None:
            self.complaint = f'The {field} holds "{told}". Write a date as 2027-03-14, and a time as 14:30.'
            return dates.same_date(dates.as_shown(text, look.inside(field)), field.value)
        if field and field.type == "Spinner" and "invalid" in field.states:
            self.complaint = f'The {field} does not allow "{told}".'
            return False
        if (
            not field
            or field.value is None
            or "editable" not in field.states
            or (field.type == "DataItem" and not self.control)
        ):
            return self._seen_elsewhere(look) or None
        shown = self._content(field)
        if field.drawn:
            self.complaint = f'The {field} shows "{told}", and not the text that was typed.'
            return self._seen_in_pixels(text, shown, field)
        if "password" in field.states:
            self.complaint = f"The {field} does not hold as many characters as were typed."
            return len(shown) == len(re.split("[\n\t]", text)[0]) + (0 if self._replaces else len(old))
        self.complaint = f'The {field} holds "{told}", and not the text that was typed.'
        if "multiline" not in field.states and re.search("[\n\t]", text):
            return shown == re.split("[\n\t]", text)[0] or self._seen_elsewhere(look) or None
        if not self._replaces:
            return self._inserted(text, old, shown, field)
        if field.type == "DataItem" and text.startswith("="):
            return bool(shown) and not re.match(r"#[A-Z/0]+[!?]?$|Err:\d", shown) and (shown != old or None)
        return shown == text or (None if _reformatted(text, shown) else False)

    def _seen_in_pixels(self, text: str, shown: str, field: Control) -> Verdict:
        """False only where no misreading can explain what the field shows."""
        typed = text if "multiline" in field.states else re.split("[\n\t]", text)[0]
        if "password" in field.states:
            self._mind_secret(typed, field)  # Only its dots may have shown what it is.
            return len(shown) == len(typed) or (None if shown or typed != text else False)
        wanted, now, old = (" ".join(each.split()) for each in (typed, shown, self._old))
        if now == wanted if self._replaces else now.count(wanted) > old.count(wanted):
            return True
        in_part = "truncated" in field.states or typed != text or _reformatted(typed, shown)
        alike = bool(now) and fuzz.partial_ratio(skeleton(now), skeleton(wanted)) >= 75
        same_length = not self._replaces or abs(len(skeleton(now)) - len(skeleton(wanted))) <= len(wanted) // 8
        return None if in_part or UNSURE in now or (alike and same_length) else False

    def _inserted(self, text: str, old: str, shown: str, field: Control) -> Verdict:
        if (
            shown != old
            and text in shown
            and (shown.count(text) > old.count(text) or len(shown) < len(old) + len(text))
        ):
            return True
        if shown == old:
            return None if old == text or not text else False  # It may have replaced a selection of the same text.
        # A word processor shows only the pages in view.
        in_view = field.type == "Document" and len(shown) > 200 and shown.strip()[-200:] in text
        return None if in_view or _loosely(text) in _loosely(shown) else False

    def _seen_elsewhere(self, look: Look) -> bool:
        def count(one: Look, piece: str) -> int:
            return sum(piece in (control.value or "") for control in one.controls)

        pieces = [piece for piece in re.split("[\n\t]", _same(self.text)) if piece]
        return bool(pieces) and all(count(look, piece) > count(self._first, piece) for piece in pieces)
