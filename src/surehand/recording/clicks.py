"""Turns clicks, drags and the wheel into steps, and follows the menus and drop-downs that they open."""

import re
import sys
from contextlib import suppress
from typing import Literal

from surehand.actions.move import changed
from surehand.checks import same_name
from surehand.desktop import Desktop
from surehand.desktop.watching import Key
from surehand.errors import SurehandError
from surehand.naming import CONTAINERS, ITEMS, PASSIVE
from surehand.quoting import quote
from surehand.recording.draft import Draft
from surehand.recording.film import Scene
from surehand.recording.gestures import Click, Wheel
from surehand.recording.hits import Hit, Unknown, hit
from surehand.recording.typed import choice_words, field_words, whole_field
from surehand.recording.wording import chord, menu_path, words_for
from surehand.screen import DIALS, Control, Layer, Look

Reach = Literal["touched", "pushed", "turned"]
"""How much a gesture may have changed: see `Scene`."""
_NOTCHES_A_SCROLL = 5
_MENUS_PASS_CLICKS = sys.platform == "win32"
"""Whether a click that closes a menu also reaches what it is on."""


def _owner(control: Control, look: Look) -> Control:
    """What a click on a caption or a part is meant for."""
    if control.type == "Text":
        named = [c for c in look.visible if c.type != "Text" and same_name(c.name, control.name)]
        near = [
            c for c in named if c.box.grown(40).clip(control.box).width and c.box.grown(40).clip(control.box).height
        ]
        if len(near) == 1 and (near[0].type in ("CheckBox", "RadioButton") or near[0].takes_text):
            return near[0]
    if control.type in ("Text", "Image"):
        return next((c for c in look.around(control) if c.type not in PASSIVE and c.type != "TabItem"), control)
    return whole_field(control, look)


class Pointer:
    def __init__(self, draft: Draft, desktop: Desktop) -> None:
        self._draft, self._desktop = draft, desktop
        self._opened: tuple[Control, Look] | None = None
        """The menu or drop-down that a click has opened. It makes no step until something is chosen."""
        self._keys: list[Key] = []
        """Those that have moved about in it."""
        self._scrolled: list[Wheel] = []

    def click(self, click: Click, scene: Scene) -> Reach:
        """Raises Unknown."""
        opened, self._opened, self._keys = self._opened, None, []
        scrolled, self._scrolled = self._scrolled, []
        press = click.press
        if opened and opened[0].type == "ComboBox" and self._pick(*opened, scene, click):
            return "pushed"
        found = hit(press, scene)
        control = found.control and _owner(found.control, found.look)
        if found.look.has_open_menu and found.fresh and not (control and control.type == "MenuItem"):
            if any(s.window is None and s.handle == press.surface for each in scene.earlier[:1] for s in each.surfaces):
                self._opened = opened  # A line between its items.
                return "touched"
            if not opened:
                self._draft.add("close", "the menu")
            if not _MENUS_PASS_CLICKS:
                return "touched"
            found = Hit(control, _without_popups(found.look), found.fresh)
        if not control or (control.type in CONTAINERS and not control.takes_text):
            return self._blank(click, control, found.look, scene)
        if control.drawn or control.is_cell:
            self._scroll(scrolled)
        if opened and opened[0].type == "ComboBox" and all(control.id != c.id for c in opened[1].visible):
            self._flush(*opened)  # A page's own drop-down.
        opens = "submenu" in control.states and control.layer is not Layer.PAGE
        if opens or (control.type == "ComboBox" and press.name == "left"):
            return self._open(control, found.look, click, scene, opened)
        if control.type == "MenuItem" and "submenu" not in control.states:
            self._choose(control, found.look)
            return "pushed"
        if control.type in DIALS and self._turn(control, found.look, scene):
            return "touched"
        if click.drop and not control.box.holds(*click.drop.point) and not control.takes_text:
            return self._drag(control, found.look, click, scene)
        if click.drop and control.is_cell and not control.box.holds(*click.drop.point):
            return self._drag(control, found.look, click, scene)
        return self._on_control(control, found, click, scene)

    def _open(
        self, control: Control, look: Look, click: Click, scene: Scene, opened: tuple[Control, Look] | None
    ) -> Reach:
        inner = control.layer is Layer.POPUP
        closes = (opened is not None and opened[0].id == control.id) != (click.count % 2 == 0)
        self._opened = opened if inner else None if closes else (control, look)
        if control.takes_text:
            self._draft.add("click", words_for(control, look), None, control.id)
        if click.drop and click.drop.surface != click.press.surface:  # The button was held down to the item.
            return self.click(Click(click.drop, click.drop), scene)
        return "touched" if inner else "pushed"

    def _flush(self, opener: Control, look: Look) -> None:
        """Write the click that opened it, since what follows is no choice that one step can make."""
        if opener.type == "MenuItem":
            self._draft.add("open_menu", menu_path(opener, look))
        elif not opener.takes_text:
            self._draft.add("click", words_for(opener, look))

    def _choose(self, item: Control, look: Look) -> None:
        path, now, last = menu_path(item, look), None, self._draft.last
        if last and last.action == "menu" and path.startswith(f"{last.target} > "):
            self._draft.entries.pop()  # Qt 6 does not say which items open a menu.
        with suppress(SurehandError):
            now = self._desktop.refresh(item) if item.takes_tick else None
        if now and ("checked" in now.states) != ("checked" in item.states):
            self._draft.add("check" if "checked" in now.states else "uncheck", path)
        else:
            self._draft.add("menu", path)

    def _pick(self, box: Control, look: Look, scene: Scene, click: Click | None) -> bool:
        """By what the drop-down shows afterwards, since a browser misplaces the options of a list that has scrolled."""
        left = scene.eventually(box)
        option = left.value if left and left.value != box.value else None
        if click and not option:
            item = hit(click.press, scene).control
            if not (item and item.type in ("MenuItem", *ITEMS) and item.layer is Layer.POPUP):
                return False
            if left and left.value is not None and not same_name(left.value, item.name):
                raise Unknown(f"the {box} does not show the option that lay there")
            option = item.name
        if option:
            self._draft.drop_focusing(box.id)
            self._draft.add("select", choice_words(box, look), quote(option))
        return bool(option)

    def _turn(self, dial: Control, look: Look, scene: Scene) -> bool:
        left = scene.left(dial)
        if not (left and left.value and left.value != dial.value):
            if dial.type == "Slider" and not (left and left.value):
                raise Unknown(f"the {dial} tells no value")
            return dial.type == "Slider"
        if dial.type == "Spinner":
            self._draft.fill(left.value, field_words(dial, look), dial.id)
            return True
        self._draft.drop_focusing(dial.id)
        if dial.type == "ComboBox":
            self._draft.add("select", choice_words(dial, look), quote(left.value), dial.id)
        else:
            amount = left.value if re.fullmatch(r"-?\d+(\.\d+)?", left.value) else quote(left.value)
            self._draft.add(
                "slide", words_for(dial, look, [c for c in look.controls if c.type in DIALS]), amount, dial.id
            )
        return True

    def _drag(self, source: Control, look: Look, click: Click, scene: Scene) -> Reach:
        assert click.drop
        if source.type in ("Button", "CheckBox", "RadioButton") and scene.after and not changed(look, scene.after):
            return "touched"  # The person thought better of it.
        if source.type == "Text" and not source.drawn and not (scene.after and changed(look, scene.after)):
            raise Unknown("no step selects a piece of text")
        # What is being dragged may be drawn in a window of its own, which no look has seen.
        over = [s for each in scene.earlier[:1] for s in each.surfaces if s.window and s.box.holds(*click.drop.point)]
        seen = bool(over) and over[-1].window == source.window
        # Where things were before the drag moved them.
        there = [c for c in look.visible if c.box.holds(*click.drop.point) and c.layer == source.layer and seen]
        destination = min(there, key=lambda control: control.box.width * control.box.height, default=None)
        if not destination or click.press.held or click.press.name != "left":
            raise Unknown("a step drags from one control to another of its window, with no key held")
        self._draft.add("drag", words_for(source, look), words_for(_owner(destination, look), look))
        return "turned"

    def _blank(self, click: Click, area: Control | None, look: Look, scene: Scene) -> Reach:
        if area and click.press.name == "right":
            x, y = area.box.centre
            if any(c.box.holds(x, y) and c.type not in CONTAINERS for c in look.inside(area)):
                raise Unknown(f"an empty place in the {area} has no name")
            self._draft.add("right_click", words_for(area, look))
            return "pushed"
        if (area and "canvas" in area.states) or not any(
            c.window == (look.window and look.window.id) for c in look.controls
        ):
            raise Unknown("the window shows no control there")
        left = scene.after
        if left and not click.drop and _differs(look, left):
            raise Unknown("it changed something, and the window shows no control there")
        return "turned"  # A scroll bar, a title bar or a margin.

    def _on_control(self, control: Control, found: Hit, click: Click, scene: Scene) -> Reach:
        press, look, draft = click.press, found.look, self._draft
        if press.name == "left" and control.type in ITEMS and press.held in (("Ctrl",), ("Shift",)):
            return self._also_select(control, found, click, scene)
        if press.name == "middle" or press.held:
            raise Unknown(f"no step clicks with {'+'.join(press.held) or 'the middle button'}")
        if press.name == "right":
            draft.add("right_click", words_for(control, look))
            return "pushed"
        if control.takes_text and control.type != "DataItem":
            if "multiline" in control.states and (click.drop or click.count > 1):
                draft.add("ask", None, f"select the text that was selected in {field_words(control, look)}", control.id)
            else:
                draft.add("click", words_for(control, look), None, control.id)
            return "touched"
        if (ticked := _ticked(control, found, click, scene)) is not None:
            draft.add(
                "check" if ticked else "uncheck", words_for(control, look, [c for c in look.controls if c.takes_tick])
            )
            return "touched"
        words = words_for(control, look)
        if click.count > 1 and control.type in (*ITEMS, "Text", "Image"):
            if draft.last and (draft.last.action, draft.last.target) == ("click", words) and not draft.last.checks:
                draft.entries.pop()
            draft.add("double_click", words)
            return "turned"
        if control.type in PASSIVE and not control.drawn and scene.after and not changed(look, scene.after):
            return "touched"
        listing = any(c.layer is Layer.POPUP for c in look.visible) and control.layer in (Layer.WINDOW, Layer.DIALOG)
        if listing and not _MENUS_PASS_CLICKS and scene.after and not changed(_without_popups(look), scene.after):
            return "touched"  # It has only closed a list of suggestions.
        for _ in range(click.count if scene.eventually(control) or not scene.later else 1):
            draft.add("click", words, None, control.id * control.is_cell)
        return "pushed" if control.type in ("Button", "CheckBox", *ITEMS) else "turned"

    def _also_select(self, item: Control, found: Hit, click: Click, scene: Scene) -> Reach:
        look, left, added = found.look, scene.after, [item]
        if click.press.held == ("Shift",) and left:
            rows = {c.row or c.id: c for c in reversed(look.controls) if c.type in ITEMS and c.parent == item.parent}
            added = [c for c in reversed(rows.values()) if "selected" in left.by_id.get(c.id, c).states]
            added = [control for control in added if "selected" not in control.states]
        elif click.press.held == ("Shift",) or "selected" in item.states:
            added = []
        if not added:
            raise Unknown("what it did to the selection cannot be said in a step")
        for words in [words_for(each, look, [c for c in look.controls if c.type in ITEMS]) for each in added]:
            self._draft.add("also_select", None, words)
        return "pushed"

    def wheel(self, wheel: Wheel, scene: Scene) -> None:
        """A step scrolls to its control by itself, so the wheel matters where it turns a dial, or shows more."""
        with suppress(Unknown):
            found = hit(wheel.press, scene)
            if found.control and found.control.type in DIALS and self._turn(found.control, found.look, scene):
                return
        if not wheel.press.held:
            self._scrolled.append(wheel)

    def _scroll(self, turns: list[Wheel]) -> None:
        for wheel in turns:
            way, times = wheel.press.name.removeprefix("wheel "), min(99, round(wheel.notches / _NOTCHES_A_SCROLL))
            self._draft.add("scroll", None, f"{way} {times} times" if times > 1 else way)

    def key_in_menu(self, key: Key, scene: Scene, final: bool) -> bool:
        """Follow a key in a menu or drop-down that a click has opened. False if it is to be a step of its own."""
        if not self._opened:
            return False
        opener, look = self._opened
        before = scene.fresh
        still_open = not final or bool(scene.after and any(c.layer is Layer.POPUP for c in scene.after.visible))
        chosen = [c for c in (before.visible if before else ()) if c.layer is Layer.POPUP and "selected" in c.states]
        leaves = [c for c in chosen if c.type == "MenuItem" and "submenu" not in c.states]
        if key.name in ("Up", "Down", "Left", "Right", "Home", "End") or (still_open and key.name != "Escape"):
            self._keys.append(key)
            return True
        keys, self._keys = self._keys, []
        self._opened = self._opened if still_open else None
        if key.name == "Escape" or (opener.type == "ComboBox" and self._pick(opener, look, scene, None)):
            return key.name != "Tab"
        if opener.type == "MenuItem" and key.name == "Enter" and before and len(leaves) == 1:
            self._choose(leaves[0], before)
            return True
        open_menus = [c for c in chosen if "submenu" in c.states and not keys and before and before.inside(c)]
        self._flush(*((open_menus[-1], before) if open_menus and before else (opener, look)))
        for earlier in keys:
            self._draft.press(chord(earlier))
        return False

    @property
    def in_menu(self) -> bool:
        return self._opened is not None and not self._opened[0].takes_text

    def leave(self) -> None:
        self._opened, self._keys, self._scrolled = None, [], []


def _ticked(control: Control, found: Hit, click: Click, scene: Scene) -> bool | None:
    """The state that a click has given. None if it is not known to have toggled anything."""
    if control.type == "RadioButton":
        return True
    if not control.takes_tick or click.count > 1 or "unreadable" in control.states:
        return None
    was = "checked" in control.states
    left = scene.eventually(control)
    return (
        not was if left and ("checked" in left.states) != was and (found.fresh or control.type == "CheckBox") else None
    )


def _without_popups(look: Look) -> Look:
    return Look(look.window, tuple(c for c in look.controls if c.layer is not Layer.POPUP), look.windows)


def _differs(one: Look, other: Look) -> bool:
    """In what neither scrolling nor a loss of the focus changes."""
    in_page = any(control.layer is Layer.PAGE for control in one.controls)

    def content(look: Look) -> tuple[object, ...]:
        own = [] if one.more or other.more else [c for c in look.controls if (c.layer or not in_page) and not c.drawn]
        return look.window and look.window.id, {(c.name, "checked" in c.states) for c in own if not c.is_cell}

    return content(one) != content(other)
