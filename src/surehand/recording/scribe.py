"""Reads each gesture against the film, and hands it to the part that writes its kind of step."""

import math
from contextlib import suppress

from surehand.desktop import Desktop
from surehand.naming import ITEMS
from surehand.quoting import quote
from surehand.recording.clicks import Pointer, Reach
from surehand.recording.draft import Draft
from surehand.recording.film import Film, Scene
from surehand.recording.gestures import Click, Gesture, Keys, Wheel, selects_all, writes
from surehand.recording.hits import Unknown, hit
from surehand.recording.places import Places
from surehand.recording.typed import Typist
from surehand.recording.wording import words_for
from surehand.screen import Layer

_GLIDE_SECONDS = 0.25
"""A browser scrolls on after the wheel has stopped."""
_MOST_MENU_KEYS = 3


class Scribe:
    def __init__(self, draft: Draft, film: Film, desktop: Desktop) -> None:
        self._draft, self._film = draft, film
        self._pointer, self._typist = Pointer(draft, desktop), Typist(draft)
        self.places = Places(draft, film, desktop)
        self._times: dict[int, dict[Reach, float]] = {}
        """For each main window, when it last got a gesture of each reach."""
        self._left_out = False

    def _scene(self, root: int, gesture: Gesture, following: float) -> Scene:
        times = self._times.setdefault(root, dict.fromkeys(("touched", "pushed", "turned"), -math.inf))
        touched, pushed, turned = times.values()
        return Scene(self._film.of(root), gesture.first, gesture.last, following, touched, pushed, turned)

    def write(self, gesture: Gesture, following: float) -> None:
        """`following` is when the next gesture began."""
        film = self._film
        if isinstance(gesture, Keys):  # A pop-up may have the focus itself.
            window = gesture.window if gesture.window in film.mains else self._window_of(gesture.window)
        else:
            window = self._window_of(gesture.press.surface)
        self.places.review(gesture.first, window or 0)
        if window == 0 or window in film.private:
            self._leave_out(gesture, private=bool(window))
            return
        self._left_out = False
        if window is None or window not in film.mains:
            if not isinstance(gesture, Wheel):
                what = "type what was typed" if isinstance(gesture, Keys) else "click what was clicked"
                self._draft.gap(f"{what} here", "its window or menu came and went before it could be read")
                for times in self._times.values():
                    times.update(dict.fromkeys(times, gesture.last))
            return
        main = film.mains[window]
        scene, last = self._scene(main.id, gesture, following), self._draft.last
        if self._is_for_frame(gesture, window, scene):
            self.places.may_close(window, gesture.first)
            self._pointer.leave()
            return
        if not isinstance(gesture, Wheel):
            self.places.enter(main, gesture.first)
            last = self._draft.last
        reach = self._write(gesture, scene, window)
        if self._draft.last is not last:
            self.places.acted(window, gesture.first, scene.touched)
            items = scene.before.look.visible if scene.before else ()
            self.places.chosen = [c.name for c in items if c.type in ITEMS or c.drawn]
        for each in self._times[main.id]:
            self._times[main.id][each] = gesture.last + _GLIDE_SECONDS * isinstance(gesture, Wheel)
            if each == reach:
                break

    def _window_of(self, surface: int) -> int | None:
        """0 for a panel or the desktop, and None for what no look has seen."""
        return self._film.owners.get(surface) if surface else 0

    def _leave_out(self, gesture: Gesture, private: bool) -> None:
        self._pointer.leave()
        if not private and not isinstance(gesture, Wheel):
            active = next((window.id for window in self._film.listed(gesture.first)[1] if window.active), None)
            if active not in self._film.private:
                self.places.may_close(active, gesture.first)
        if not self._left_out and not private and not isinstance(gesture, Wheel):
            self._left_out = True
            if isinstance(gesture, Click) or any(key.text for key in gesture.keys):
                self._draft.note("Input that went to no application's window is left out.")

    def _is_for_frame(self, gesture: Gesture, window: int, scene: Scene) -> bool:
        if isinstance(gesture, Keys):
            key = gesture.keys[0]
            return (key.name, key.held) == ("F4", ("Alt",)) or (key.name == "Tab" and "Alt" in key.held)
        if isinstance(gesture, Wheel):
            return False
        press, drop = gesture.press, gesture.drop
        if drop and drop.surface == press.surface and drop.box != press.box:  # It was moved by a bar of its own.
            return True
        surfaces = [s for each in scene.sightings for s in each.surfaces if s.handle == press.surface and s.window]
        boxes = [w.box for w in self._film.listed(gesture.first)[1] if w.id == window]
        if not (surfaces and boxes) or (surfaces[-1].inner or boxes[0]).holds(*press.point):
            return False
        with suppress(Unknown):  # On Windows, a menu bar is a part of the frame.
            control = hit(press, scene).control
            return not (control and control.type == "MenuItem")
        return True

    def _write(self, gesture: Gesture, scene: Scene, window: int) -> Reach:
        if isinstance(gesture, Wheel):
            self._pointer.wheel(gesture, scene)
            return "turned"
        try:
            return self._keys(gesture, scene) if isinstance(gesture, Keys) else self._pointer.click(gesture, scene)
        except Unknown as reason:
            title = next((w.title for w in self._film.listed(gesture.first)[1] if w.id == window), "")
            task = "make the choice that was made with the keys"
            if isinstance(gesture, Click):
                (x, y), box = gesture.press.point, gesture.press.box
                verb = "double-click" if gesture.count > 1 else "drag" if gesture.drop else "click"
                verb = "right-click" if gesture.press.name == "right" else verb
                task = f"{verb} what was {x - box.x} right and {y - box.y} down from the corner of its window or menu"
            self._draft.gap(f"{task}, in {quote(title)}" if title else task, str(reason))
            return "turned"

    def _keys(self, gesture: Keys, scene: Scene) -> Reach:
        keys = list(gesture.keys)
        shown = scene.fresh and any(control.layer is Layer.POPUP for control in scene.fresh.visible)
        in_menu = self._pointer.in_menu or bool(scene.fresh and scene.fresh.has_open_menu)
        if (
            in_menu
            and (len(keys) <= _MOST_MENU_KEYS or (shown and self._pointer.in_menu))
            and not self._typist.is_wary(scene)
        ):
            for key in keys:
                if not self._pointer.key_in_menu(key, scene, final=key is keys[-1]):
                    self._typist.press(key)
            return "pushed"
        self._pointer.leave()
        written = max((index + 1 for index, key in enumerate(keys) if writes(key)), default=0)
        if written and not self._ticks(keys[0].text * len(keys), scene):
            self._typist.write(keys[:written], scene)
        if (keys[0].name, keys[0].held) == ("Enter", ()) and self._typist.ends_cell():
            return "touched"
        if not written and not selects_all(keys[0]):
            self._typist.mind_cursor(scene)
        for key in keys[written:]:
            self._typist.press(key)
        focus = scene.before and scene.before.look.focused
        in_area = bool(focus and focus.takes_text and ("multiline" in focus.states or focus.is_cell))
        if written or keys[0].name == "Tab" or (in_area and keys[0].name == "Enter" and not keys[0].held):
            return "touched"
        return "turned"

    def _ticks(self, text: str, scene: Scene) -> bool:
        """Space on a check box."""
        focus = scene.after and scene.after.focused
        old = focus and scene.before and scene.before.look.by_id.get(focus.id)
        if text != " " or not (scene.after and focus and old) or focus.type not in ("CheckBox", "RadioButton"):
            return False
        if ("checked" in old.states) == ("checked" in focus.states):
            return False
        with suppress(Unknown):
            self._draft.add("check" if "checked" in focus.states else "uncheck", words_for(focus, scene.after))
            return True
        return False
