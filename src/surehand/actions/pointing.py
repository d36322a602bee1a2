"""Clicking, dragging and scrolling."""

import re
from collections.abc import Iterator
from dataclasses import replace

from surehand.actions.move import Aim, Missing, Move, Run, changed
from surehand.checks import Verdict
from surehand.errors import NotReady
from surehand.naming import CONTAINERS, matches, normal
from surehand.plan import Step
from surehand.quoting import unquoted
from surehand.safeguard import Gesture
from surehand.screen import DIALS, Box, Control, Layer, Look

_POINT = re.compile(r"""at\s+\(?"?(-?\d{1,5})"?\s*,\s*"?(-?\d{1,5})"?\)?(\s+in the picture)?""", re.I)
_NOTCHES, _PAGE_NOTCH = 5, 120
_MOST_ROUNDS = 40


class Pointed(Move):
    """A move whose control may be given by a point on it."""

    point: tuple[int, int] | None = None

    def aim(self, look: Look) -> Aim | None:
        if not (found := _POINT.fullmatch(self.words or "")):
            return super().aim(look)
        left, top, *_ = self.run.desktop.picture(self.run.window).box if found[3] else (0, 0)
        self.point = point = left + int(found[1]), top + int(found[2])
        # A button that is only words reaches a little beyond them.
        under = [c for c in look.visible if c.box.grown(3 * c.drawn).holds(*point)]
        under = under or [area for area in _drawn_window(look) if area.box.holds(*point)]
        if not under:
            raise Missing(f"No control of the run's window is at {point}, so a click there cannot be judged.")
        front = look.window.id if look.window else 0
        best = max(reversed(under), key=lambda c: (c.window == front, c.layer, -c.box.width * c.box.height))
        return Aim(self.words or "", [best], settled=True)

    def spot_of(self, control: Control) -> Control:
        return replace(control, box=Box(*self.point, 1, 1)) if self.point else control


class Hover(Pointed):
    telling = False

    def gesture(self) -> Gesture:
        return Gesture(uses=self.chosen)

    def perform(self) -> None:
        self.run.desktop.hover(self.spot_of(self.chosen))

    def effect(self, look: Look) -> Verdict:
        return changed(self.before, look) or None


class Click(Pointed):
    skippable = True
    telling = False

    def perform(self) -> None:
        action, target = self.step.action, self.spot_of(self.chosen)
        self.run.desktop.click(target, "right" if action == "right_click" else "left", 1 + (action == "double_click"))
        if self.chosen.type == "MenuItem" and ("checkable" in self.chosen.states or self.chosen.may_toggle):
            self.run.ticked = self.chosen

    def gesture(self) -> Gesture:
        if self.step.action == "right_click" and self.chosen.type != "MenuItem":  # A menu takes either button.
            return Gesture(uses=self.chosen)
        return Gesture(clicks=self.chosen, twice=self.step.action == "double_click", at_point=bool(self.point))

    def effect(self, look: Look) -> Verdict:
        old, now = self.chosen, look.again(self.chosen)
        if now and self.step.action in ("click", "menu"):
            if old.type in ("CheckBox", "RadioButton") and now.type == old.type and "unreadable" not in now.states:
                self.complaint = f"The {old} did not change."
                return ("checked" in now.states) == (old.type == "RadioButton" or "checked" not in old.states)
            if "checkable" in old.states and ("checked" in old.states) != ("checked" in now.states):
                return True
            if ("editable" in old.states and "focused" in now.states) or (
                old.type != "MenuItem" and "selected" in now.states
            ):
                return True
        if old.layer is Layer.POPUP and old.type == "MenuItem" and "submenu" not in old.states:
            return changed(_behind_menus(self.before), _behind_menus(look)) or None
        return changed(self.before, look) or None


def _drawn_window(look: Look) -> list[Control]:
    """The window in front as one control, if it has no tree."""
    window = look.window
    if not window or look.loading or any(c.window == window.id and not c.drawn for c in look.controls):
        return []
    layer = Layer.DIALOG if window.dialog else Layer.WINDOW
    return [Control("0", "Pane", "", None, ("enabled", "drawn"), window.box, "window", layer=layer, window=window.id)]


def _behind_menus(look: Look) -> Look:
    """A menu closes at any click, which is no sign that its command has had an effect."""
    controls = (c for c in look.controls if c.layer is not Layer.POPUP and c.type != "MenuItem")
    return replace(look, controls=tuple(controls))


class Locate(Pointed):
    """Finds a control for a later move, and does nothing to it."""

    final = False
    sends_input = acts = False


class Drag(Move):
    telling = False

    def __init__(self, run: Run, step: Step, located: Locate) -> None:
        super().__init__(run, step)
        self._located, self._destination = located, located.chosen

    def gesture(self) -> Gesture:
        return Gesture(drags=self.chosen, drops_on=self._destination)

    def perform(self) -> None:
        # Bringing the source into view may have moved the destination, and put another in its place.
        now = self.before.again(self._destination)
        if not now or "offscreen" in now.states:
            if now:
                self.run.desktop.reveal(now)
            raise NotReady(f"The {self.chosen} and the {self._destination} are not in view together.")
        self.run.desktop.drag(self.chosen, self._located.spot_of(now))

    def effect(self, look: Look) -> Verdict:
        """Selecting the source is what any failed drag does, so only names and places count."""
        old, new = ([c.id for c in one.visible if c.parent == self.chosen.parent] for one in (self.before, look))
        in_list = self.chosen.type == "ListItem" and self._destination.id in old and not self._located.point
        if in_list and old != new and set(old) == set(new):
            self.complaint = f"The {self.chosen} has moved, but not to the place of the {self._destination}."
            return new.index(self.chosen.id) == old.index(self._destination.id)
        places = [{(c.name, c.box) for c in one.visible if c.type != "StatusBar"} for one in (self.before, look)]
        return places[0] != places[1] or None


def drag(run: Run, step: Step) -> Iterator[Move]:
    at_point = f"at {step.text}"
    yield (destination := Locate(run, step, at_point if _POINT.fullmatch(at_point) else step.text))
    yield Drag(run, step, destination)


class Scroll(Move):
    telling = False

    def fits(self, control: Control) -> bool:
        return (control.type in CONTAINERS and control.type != "StatusBar") or "multiline" in control.states

    def aim(self, look: Look) -> Aim:
        areas = [control for control in look.visible if self.fits(control)] or _drawn_window(look)
        if not self.words:
            largest = sorted(areas, key=lambda area: (area.layer, area.box.width * area.box.height))[-1:]
            return Aim("the main area", largest, settled=True)
        if not matches(self.words, areas, look):
            # A named region is no control, but the wheel works over anything in it.
            name = normal(re.sub(r"^the\s+|\s+(?:list|region|section|panel)$", "", unquoted(self.words), flags=re.I))
            inside = [control for control in look.visible if name in map(normal, control.within)]
            if inside:
                return Aim(self.words, inside[len(inside) // 2 :][:1], settled=True)
            if re.fullmatch(r"\[\d+\]", self.words) or matches(self.words, look.visible, look):
                return Aim(self.words, [control for control in look.visible if control.type not in DIALS])
        return Aim(self.words, areas)

    def bring_within_reach(self) -> None:
        if "offscreen" in self.chosen.states:  # The text of a disabled area can still be scrolled.
            super().bring_within_reach()

    def _stride(self) -> int:
        """The notches that pass over nothing unseen. A page moves far with each."""
        if self.chosen.layer is not Layer.PAGE or self.chosen.drawn:
            return _NOTCHES
        return max(1, min(_NOTCHES, self.chosen.box.height // _PAGE_NOTCH))

    def _await_rest(self) -> None:
        """A browser glides."""
        desktop, look = self.run.desktop, self.before
        for _ in range(10):
            desktop.wait(0.2)
            earlier, look = look, desktop.look(self.run.window)
            if not changed(earlier, look):
                return

    def gesture(self) -> Gesture:
        return Gesture(uses=self.control)

    def perform(self) -> None:
        desktop, way = self.run.desktop, (self.step.text or "").lower()
        times = int(count[0]) if (count := re.search(r"\d+", way)) else 1
        right = ("right" in way) - ("left" in way)
        down = 0 if right else -1 if re.search("up|top", way) else 1
        if not way.startswith("to"):
            desktop.scroll(self.chosen, right * self._stride() * times, down * self._stride() * times)
            self._await_rest()
            return
        look, area = self.before, self.chosen
        for _ in range(_MOST_ROUNDS):
            desktop.scroll(area, 0, down * 50)
            desktop.wait(0.2)
            earlier, look = look, desktop.look(self.run.window)
            again = look.again(area)
            if not again or not changed(earlier, look):
                return
            area = again

    def effect(self, look: Look) -> Verdict:
        return changed(self.before, look) or None
