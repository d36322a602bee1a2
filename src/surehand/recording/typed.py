"""Turns keys into typed text. Text counts as a secret unless the looks show that it is none."""

import re
from contextlib import suppress
from dataclasses import replace

from surehand.desktop.watching import Key
from surehand.naming import matches
from surehand.quoting import quote
from surehand.recording.draft import Draft
from surehand.recording.film import Scene
from surehand.recording.gestures import selects_all, writes
from surehand.recording.hits import Unknown
from surehand.recording.wording import chord, words_for
from surehand.safeguard.meaning import is_secret
from surehand.safeguard.programs import is_terminal
from surehand.screen import Control, Layer, Look

_TELLING = 3
"""So many characters at the start of a text show where the rest has gone."""
_CONTEXT = 30


def field_words(field: Control, look: Look) -> str:
    dates = {control.id for control in look.controls if control.type == "Group"}
    fields = [c for c in look.controls if c.takes_text and c.parent not in dates]
    if field.type == "Document" and matches("the document", fields, look) == [field]:
        return "the document"  # Its name is that of its file.
    return words_for(field, look, fields)


def choice_words(box: Control, look: Look) -> str:
    return words_for(box, look, [c for c in look.controls if c.type in ("ComboBox", "List", "Table", "Tree")])


def whole_field(control: Control, look: Look) -> Control:
    """A date is one field, whichever of its parts has the cursor."""
    parent = look.by_id.get(control.parent)
    return parent if parent and parent.type == "Group" and control.type == "Spinner" else control


def _folded(keys: list[Key]) -> tuple[str, bool]:
    """The text that the keys leave, and whether that is all that they do."""
    text, simple = "", True
    for key in keys:
        if key.text:
            text += key.text
        elif (key.name, key.held) == ("Backspace", ()) and text:
            text = text[:-1]
        elif not selects_all(key) and not (writes(key) and not text and selects_all(keys[0])):
            simple = False
    return text, simple


class Typist:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._passwords: set[str] = set()
        """The fields that have hidden their text. They stay secret when a button reveals it."""
        self._explained: dict[str, str | None] = {}
        """What earlier typing has left in each field. It is no proof for later typing."""
        self._cell: Control | None = None

    def mind(self, look: Look) -> None:
        self._passwords |= {control.id for control in look.controls if "password" in control.states}

    def _hides(self, control: Control) -> bool:
        named = control.takes_text and "multiline" not in control.states and is_secret(control.name)
        return control.id in self._passwords or named

    def is_wary(self, scene: Scene) -> bool:
        """Whether the cursor is in a password field at any time of the gesture."""
        return any(s.look.focused and "password" in s.look.focused.states for s in scene.own if s.ended > scene.first)

    def _cell_of(self, before: Look, scene: Scene) -> Control | None:
        """The sheet's cell that is typed in. Meanwhile the focus is in an editor that has no name."""
        last, cell = self._draft.last, scene.fresh.focused if scene.fresh else None
        if last and last.action == "click":
            cell = before.by_id.get(last.control, cell)
        if not (last and self._cell and (last.action, last.replaces, last.control) == ("type", False, self._cell.id)):
            self._cell = cell if cell and cell.is_cell else None
        return self._cell

    def ends_cell(self) -> bool:
        """At an Enter: a click on a cell, its text and this key are one step."""
        cell, self._cell = self._cell, None
        last = self._draft.last
        if not (cell and last and last.action == "type" and last.control == cell.id and not last.target):
            return False
        self._draft.entries.pop()
        self._draft.fill(last.text or "", cell.name, cell.id)
        return True

    def write(self, keys: list[Key], scene: Scene) -> None:
        """The keys end with one that writes or erases."""
        keys = keys[max((index for index, key in enumerate(keys) if selects_all(key)), default=0) :]
        scene, window = replace(scene, last=keys[-1].at), keys[0].window
        text, simple = _folded(keys)
        for sighting in scene.sightings:
            self.mind(sighting.look)
        before = scene.before.look if scene.before else Look(None)
        own = [s.look for s in scene.own if s.ended > scene.first or s is scene.before]
        own = [look for look in own if look.window and look.window.id == window]
        focus = [(whole_field(look.focused, look), look) for look in own if look.focused]
        shown = self._shown_in(text, simple, window, before, scene) if text else None
        field, look = shown or (focus[-1] if focus else (None, before))
        field = self._cell_of(before, scene) or field
        has_letters = any(key.text.strip() for key in keys)
        hidden = [pair for pair in focus if self._hides(pair[0])]
        if field and self._hides(field):
            self._secret(text, field, look)
        elif hidden and not shown:
            self._secret(text, *hidden[-1])
        elif has_letters and not (shown or self._has_no_password(window, scene) or self._took_keys(field, scene)):
            name = self._draft.secret(text, "hidden", None, "")
            self._draft.note(f'What was typed may be a password, so it is left out, as the secret input "{name}".')
        elif not (field and self._into(field, look, keys, before, scene)):
            self._at_cursor(keys, field, look)
        if field:
            self._explained[field.id] = field.value

    def _shown_in(
        self, text: str, simple: bool, window: int, before: Look, scene: Scene
    ) -> tuple[Control, Look] | None:
        """The one field that has come to show the text, or as many dots."""

        def gained(control: Control, part: str, exactly: bool) -> bool:
            old = before.by_id[control.id].value or "" if control.id in before.by_id else ""
            new, part = control.value or "", "•" * len(part) if "password" in control.states else part
            if new in (old, self._explained.get(control.id)) or control.window != window:
                return False
            if part.isdigit() and re.sub(r"\W", "", new) == part:  # A date or a number in a form of the field's own.
                return True
            if "multiline" in control.states or not exactly:
                return new.count(part) > old.count(part) or new == part
            return new in (part, old + part)

        trials = [(scene.after, text, False)] if scene.after else []
        trials += [(look, text, True) for look in scene.later if simple]
        for sighting in (s for s in reversed(scene.sightings) if s.began < scene.last and s.ended > scene.first):
            start = sighting.look.focused and sighting.look.focused.value
            if start and len(start) >= _TELLING and text.startswith(start):
                safe = not any(map(self._hides, sighting.look.controls))  # The cursor may have moved on by itself.
                trials += [(sighting.look, start, True)] if safe else []
        for look, part, exactly in trials:
            found = [c for c in look.controls if c.takes_text and "readonly" not in c.states]
            found = [control for control in found if gained(control, part, exactly)]
            found = [c for c in found if "focused" in c.states and look is scene.after] or found
            # So many dots may be chance beside the very text, and a part of a longer text may be chance beside dots.
            found = [control for control in found if ("password" in control.states) != exactly] or found
            if len(found) == 1:
                return whole_field(found[0], look), look
        return None

    def _has_no_password(self, window: int, scene: Scene) -> bool:
        """Whether the window was read whole in time, and has no place for one."""
        near = [s for s in scene.sightings if s.ended > scene.first or s is scene.before]
        near = [s for s in near if s.began < scene.next and any(c.window == window for c in s.look.controls)]
        timely = [s.look for s in near if s.began > scene.pushed and _is_whole(s.look, window)]
        ends = [look.focused for look in (*(s.look for s in scene.earlier[:1]), *scene.later[:1])]
        if len(ends) == 2 and all(focus and focus.is_cell for focus in ends):  # A sheet is slow to read.
            timely = scene.later[:1]
        blind = any(is_terminal(s.look, s.look.focused) or _is_drawn(s.look, window) for s in near)
        return bool(timely) and not blind and not any(self._hides(c) for s in near for c in s.look.controls)

    def _took_keys(self, field: Control | None, scene: Scene) -> bool:
        """Whether a field that hides nothing had the cursor all along, and its value has changed."""
        if not (field and scene.fresh and scene.after) or field.drawn or "terminal" in field.states:
            return False
        old, new = (whole_field(look.focused, look) if look.focused else None for look in (scene.fresh, scene.after))
        if not (old and new and old.id == new.id == field.id):
            return False
        hidden = [{c.id: c.value for c in look.controls if self._hides(c)} for look in (scene.fresh, scene.after)]
        return new.value not in (old.value, self._explained.get(field.id)) and hidden[0] == hidden[1]

    def _secret(self, text: str, field: Control, look: Look) -> None:
        target = None
        with suppress(Unknown):
            target = field_words(field, look)
        self._draft.secret(text, field.name, target, field.id)

    def _into(self, field: Control, look: Look, keys: list[Key], before: Look, scene: Scene) -> bool:
        """Write it as a step that names its field, if it is known what that step must type."""
        old = before.by_id.get(field.id)
        left = scene.left(field)
        with suppress(Unknown):
            if field.type == "ComboBox" and not field.takes_text and left and self._took_keys(field, scene):
                self._draft.drop_focusing(field.id)
                self._draft.add("select", choice_words(field, look), quote(left.text), field.id)
                return True
            if not field.takes_text or field.type == "DataItem" or {"readonly", "terminal"} & set(field.states):
                return False
            target = field_words(field, look)
            if "multiline" in field.states:
                self._into_area(field, target, keys, old, scene)
                return True
            if (whole := self._whole_text(field, keys, old, left, scene)) is not None:
                self._draft.fill(whole, target, field.id)
                return True
        return False

    def _whole_text(
        self, field: Control, keys: list[Key], old: Control | None, left: Control | None, scene: Scene
    ) -> str | None:
        (text, simple), last = _folded(keys), self._draft.last
        replaced = simple and selects_all(keys[0])
        if last and last.action == "press" and re.fullmatch(r"Ctrl\+V|Shift\+Insert", last.text or "") and not replaced:
            return None  # What is pasted may be different next time.
        shown = left.value if left and not field.drawn else None
        if shown is not None and (not simple or text in shown or field.type == "Group" or _converted(text, shown)):
            return shown
        if not simple:
            return None
        begun = field.value and text.startswith(field.value) and not (old and old.value == field.value)
        if replaced or begun or (scene.fresh and old and old.value == ""):
            return text
        return field.value if old and old.value is not None and field.value == old.value + text else None

    def _into_area(self, area: Control, target: str, keys: list[Key], old: Control | None, scene: Scene) -> None:
        (text, simple), left = _folded(keys), scene.left(area)
        was, now = (old.value or "") if old else "", (left or area).value or ""
        if keys[0].text and not was:
            self._draft.drop_focusing(area.id)
        elif not (selects_all(keys[0]) or (keys[0].held == ("Ctrl",) and keys[0].name in ("Home", "End"))):
            self._place_cursor(area, target, was, now)
        start, end = _common(was, now)
        if simple and left and _converted(text, added := now[start : len(now) - end]):
            self._draft.type(added, target, area.id)
        else:
            self._replay(keys, target, area.id)

    def mind_cursor(self, scene: Scene) -> None:
        """Before a key that may change a text at the place of a click, as Enter and Ctrl+V do."""
        last, look = self._draft.last, scene.before.look if scene.before else Look(None)
        area = look.by_id.get(last.control) if last else None
        left = scene.eventually(area) if area and "multiline" in area.states else None
        if area and left and left.value != area.value:
            with suppress(Unknown):
                self._place_cursor(area, field_words(area, look), area.value or "", left.value or "")

    def _place_cursor(self, area: Control, target: str, was: str, now: str) -> None:
        """A step clicks the middle of a text. Where the person has clicked shows in what changed."""
        if not was or not self._draft.drop_focusing(area.id):
            return
        start, end = _common(was, now)
        if now != was and (now.startswith(was) or now.endswith(was)):
            self._draft.add("click", target)
            self._draft.press("Ctrl+End" if now.startswith(was) else "Ctrl+Home")
            return
        gone, near = (" ".join(part.split()) for part in (was[start : len(was) - end], was[:start][-_CONTEXT:]))
        task = f"select {quote(gone[:_CONTEXT])}" if gone else "put the cursor"
        place = f" after {quote(near)}" if near and now != was else ""
        self._draft.gap(f"{task}{place} in {target}", "a place in a text has no name")

    def _at_cursor(self, keys: list[Key], field: Control | None, look: Look) -> None:
        writable = any("editable" in control.states for control in look.visible)
        spaced = any(key.text.isspace() for key in keys)
        dialog = bool(look.window and look.window.dialog)
        if field and not field.takes_text and field.type != "Table" and (writable or spaced or dialog):
            for key in keys:
                self.press(key)
        else:
            self._replay(keys, None, field.id if field else "")

    def _replay(self, keys: list[Key], target: str | None, control: str) -> None:
        for key in keys:
            self._draft.type(key.text, target, control) if key.text else self.press(key)

    def press(self, key: Key) -> None:
        if key.name:
            self._draft.press(chord(key))
        else:
            self._draft.gap("press the key that was pressed here", "no step can press that key")


def _is_whole(look: Look, window: int) -> bool:
    """A dialog with the cursor in it is ready, also while the window behind it loads."""
    focus = look.focused
    ready = focus is not None and (focus.window, focus.layer) == (window, Layer.DIALOG) and focus.takes_text
    return not look.cut and (ready or not look.loading)


def _is_drawn(look: Look, window: int) -> bool:
    """Pixels do not tell what kind a field is."""
    focus = look.focused
    return (
        focus.drawn or "canvas" in focus.states if focus else any(c.drawn for c in look.controls if c.window == window)
    )


def _converted(typed: str, shown: str) -> bool:
    """Whether an input method has made other letters of the keys, as for Chinese."""
    return bool(typed) and typed not in shown and any(c >= "\u0900" and c.isalpha() and c not in typed for c in shown)


def _common(one: str, other: str) -> tuple[int, int]:
    """The lengths of their common start, and of the common end of the rest."""
    start = next((i for i, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    if start is None:
        return min(len(one), len(other)), 0
    ends = zip(reversed(one[start:]), reversed(other[start:]), strict=False)
    return start, next((i for i, pair in enumerate(ends) if pair[0] != pair[1]), min(len(one), len(other)) - start)
