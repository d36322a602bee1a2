"""Menus, check boxes, lists and drop-downs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from surehand.actions import calendars
from surehand.actions.keyboard import Type
from surehand.actions.move import Aim, Move, Run
from surehand.actions.pointing import Click
from surehand.checks import Verdict, same_name
from surehand.errors import SurehandError
from surehand.naming import ITEMS, matches
from surehand.plan import Step
from surehand.quoting import Masked, unquoted
from surehand.safeguard import Gesture
from surehand.safeguard.meaning import of_words
from surehand.screen import Control, Layer, Look

_OPTIONS = ("ListItem", "MenuItem", "DataItem", "TreeItem", "RadioButton", "TabItem", "CheckBox")
_MAY_HIDE_A_TICK = ("MenuItem", "Text")
_LISTS = ("List", "Table", "Tree")


def menu_path(target: str | None) -> list[str]:
    masked = Masked(target or "")
    parts = [masked.written(part) for part in re.split(r"\s*(?:->|>|→)\s*", masked.text)]
    return parts if all(parts) else [target or ""]


def _items_of(menu: Control, look: Look) -> list[Control]:
    """What an open menu or drop-down offers. Some toolkits show it in a pop-up that is not its child."""
    inside = [c for c in look.inside(menu) if c.type in _OPTIONS]
    if any("offscreen" not in c.states for c in inside):
        return [c for c in inside if c.parent == menu.id] or inside
    if menu.type == "MenuItem" and not {"expanded", "selected"} & set(menu.states):
        return []
    loose = [c for c in look.controls if c.type in _OPTIONS and c.layer is Layer.POPUP]
    if menu.layer is Layer.POPUP or "submenu" in menu.states:
        return [c for c in loose if c.parent != menu.parent and c.within[-1:] != menu.within[-1:] and not c.parent]
    if loose or "expanded" not in menu.states:
        return loose
    return [
        c for c in look.controls if c.type in ("MenuItem", "ListItem") and c.layer == menu.layer and c.id != menu.id
    ]


class InMenu(Move):
    """A move whose control lies in the menu that another move has opened."""

    def __init__(self, run: Run, step: Step, words: str | None = None, menu: Control | None = None) -> None:
        super().__init__(run, step, words)
        self.menu = menu

    def aim(self, look: Look) -> Aim | None:
        if not self.menu:
            return super().aim(look)
        return Aim(self.words or "", _items_of(look.again(self.menu) or self.menu, look))


class OpenMenu(InMenu):
    skippable = True
    repeatable = True
    patience = 1.5

    def fits(self, control: Control) -> bool:
        return control.type in ("MenuItem", "Button", "ComboBox", "Hyperlink") or control.bare_words

    def aim(self, look: Look) -> Aim | None:
        menus = [control for control in look.controls if "submenu" in control.states]
        found = [] if self.menu else matches(self.words or "", menus, look)
        # "Edit > Copy" starts at the menu bar, also while another menu with an Edit in it is open.
        bar = [] if self.final else matches(self.words or "", [c for c in menus if c.layer is not Layer.POPUP], look)
        return Aim(self.words or "", (not self.menu and bar) or found) if found else super().aim(look)

    def already(self) -> bool:
        own = self.chosen.type == "MenuItem" or "expanded" in self.chosen.states
        return own and bool(_items_of(self.chosen, self.before))

    def perform(self) -> None:
        if not self.attempt and self.chosen.layer is Layer.PAGE and "submenu" in self.chosen.states:
            # A click may also carry out the item, or close what the pointer opened.
            self.run.desktop.hover(self.chosen)
            return
        if (
            self.attempt
            and "submenu" not in self.chosen.states
            and (self.chosen.type != "ComboBox" or self.chosen.drawn)
        ):
            raise SurehandError(f"The {self.chosen} was clicked once, and no menu opened.")
        self.run.desktop.click(self.chosen)

    def effect(self, look: Look) -> Verdict:
        self.complaint = f"The {self.chosen} did not open."
        return bool(_items_of(look.again(self.chosen) or self.chosen, look))


class Choose(InMenu, Click):
    def effect(self, look: Look) -> Verdict:
        if "submenu" in self.chosen.states:
            return bool(_items_of(look.again(self.chosen) or self.chosen, look))
        return super().effect(look)


class Tick(InMenu):
    repeatable = True

    def fits(self, control: Control) -> bool:
        return control.takes_tick

    def aim(self, look: Look) -> Aim | None:
        aim = super().aim(look)
        if not aim:
            return None
        toggles = [control for control in aim.among if self.fits(control)]
        if not matches(aim.words, toggles, look):
            # An item with no tick looks like any other, and not every drawn box is recognised.
            bare = [c for c in (aim.among if self.menu else look.controls) if c.drawn and c.type in _MAY_HIDE_A_TICK]
            toggles = matches(aim.words, bare, look) or toggles
        return Aim(aim.words, toggles)

    def _tells(self, control: Control) -> bool:
        return "unreadable" not in control.states and (self.fits(control) or not control.drawn)

    def _as_wanted(self, control: Control) -> bool:
        known = self._tells(control) and "mixed" not in control.states
        return known and ("checked" in control.states) == (self.step.action == "check")

    def already(self) -> bool:
        return self._as_wanted(self.chosen)

    def perform(self) -> None:
        if not self._tells(self.chosen) and (self.chosen.type, self.step.action) != ("RadioButton", "check"):
            raise SurehandError(f"The {self.chosen} does not tell whether it is ticked. To toggle it, say Click.")
        if self.attempt and (self.chosen.drawn or self.chosen.type not in ("CheckBox", "RadioButton")):
            raise SurehandError(f"The {self.chosen} was clicked once, and did not change.")
        self.run.desktop.click(self.chosen)
        if self.chosen.type == "MenuItem":
            self.run.ticked = self.chosen

    def effect(self, look: Look) -> Verdict:
        self.complaint = f"The {self.chosen} is not {self.step.action}ed."
        now = look.again(self.chosen)
        return self._as_wanted(now) if now and self._tells(now) else None


def _through_menus(run: Run, step: Step, last: type[InMenu]) -> Iterator[Move]:
    *menus, item = menu_path(step.target)
    menu = None
    for name in menus:
        opening = OpenMenu(run, step, name, menu)
        opening.final = False
        yield opening
        menu = opening.chosen
    yield last(run, step, item, menu)


def menu(run: Run, step: Step) -> Iterator[Move]:
    return _through_menus(run, step, Choose)


def open_menu(run: Run, step: Step) -> Iterator[Move]:
    return _through_menus(run, step, OpenMenu)


def tick(run: Run, step: Step) -> Iterator[Move]:
    return _through_menus(run, step, Tick)


def _is_option(control: Control) -> bool:
    return control.type in _OPTIONS or (control.drawn and control.type != "ComboBox")


def _is_chosen(control: Control) -> bool:
    return "checked" in control.states or ("selected" in control.states and control.type != "MenuItem")


class Select(Move):
    """Selects an option that is in view, or else finds the list and opens it if it is a drop-down."""

    repeatable = True

    def aim(self, look: Look) -> Aim:
        option, options = self.step.text or "", [c for c in look.controls if c.type in _OPTIONS]
        if not self.words:
            return Aim(option, options + [c for c in look.controls if c.bare_words or (c.drawn and c.type == "Button")])
        lists = matches(self.words, [c for c in look.controls if c.drawn and "multiline" in c.states], look)
        if len(lists) == 1:
            return Aim(option, look.inside(lists[0]))
        holders = [
            c for c in look.controls if c.type in ("ComboBox", *_LISTS) or {"collapsed", "expanded"} & set(c.states)
        ]
        if calendars.day_in(option):
            holders += [c for c in look.controls if c.type == "Edit" and "multiline" not in c.states and not c.drawn]
            holders += [c for c in look.controls if c.type == "Group" and c.value is not None]
        named = matches(self.words, holders, look)
        if len(named) == 1 and named[0].type in _LISTS:
            return Aim(option, [c for c in look.inside(named[0]) if c.type in _OPTIONS])
        if not named and (grouped := matches(f"{option} in {self.words}", options, look)):
            return Aim(option, grouped, settled=True)
        return Aim(self.words, [holder for holder in holders if holder.type not in _OPTIONS])

    @property
    def day(self) -> date | None:
        """The date to pick, if the control is a field with a calendar."""
        return calendars.day_in(self.step.text) if self.chosen.type == "Edit" else None

    def already(self) -> bool:
        control = self.chosen
        if _is_option(control):
            return _is_chosen(control)
        if control.type == "Group":  # A page's own date field, which takes keys.
            self.final = False
            return True
        if self.day:
            self.final = calendars.surely_shows(control.value or "", self.day)
            return self.final or ("focused" in control.states and bool(calendars.months_in(self.before, control)))
        self.final = control.value is not None and same_name(control.value, unquoted(self.step.text or ""))
        return (
            self.final
            or control.type in _LISTS
            or ("expanded" in control.states and bool(_items_of(control, self.before)))
        )

    def perform(self) -> None:
        if self.attempt and (self.chosen.type in ("MenuItem", "Button") or self.chosen.drawn):
            raise SurehandError(f"The {self.chosen} was clicked once, and nothing shows that it worked.")
        self.run.desktop.click(self.chosen)

    def effect(self, look: Look) -> Verdict:
        now = look.again(self.chosen)
        if self.day:
            self.complaint = f"The {self.chosen} opened no calendar. To type the date, say Type."
            return bool(calendars.months_in(look, self.chosen))
        if not _is_option(self.chosen):
            self.complaint = f"The {self.chosen} did not open."
            return bool(_items_of(now or self.chosen, look))
        self.complaint = f"The {self.chosen} is not selected."
        if now and now.drawn and "checkable" not in now.states:
            return _is_chosen(now) or None
        return _is_chosen(now) if now and now.type != "MenuItem" and "unreadable" not in now.states else None


class AlsoSelect(Select):
    """Adds an item of a list to those that are selected. Ctrl and a click toggle it, so that is done once."""

    repeatable = False

    def aim(self, look: Look) -> Aim:
        aim = super().aim(look)
        return replace(aim, among=[control for control in aim.among if control.type in ITEMS])

    def perform(self) -> None:
        self.run.desktop.ctrl_click(self.chosen)

    def effect(self, look: Look) -> Verdict:
        for old in self.before.controls:
            if old.type in ITEMS and _is_chosen(old) and (now := look.again(old)) and not _is_chosen(now):
                self.complaint = f"The {old} is no longer selected. The list may take only one item."
                return False
        return super().effect(look)


class Pick(InMenu):
    """Clicks an option of an open drop-down."""

    def gesture(self) -> Gesture:
        # Choosing "Pay by card" in a form pays nothing. A list of actions may carry out "Delete" at once.
        plain = self.menu and self.menu.type == "ComboBox" and of_words(self.chosen.name) <= {"pay", "send"}
        return Gesture(uses=self.control) if plain else super().gesture()

    def perform(self) -> None:
        self.run.desktop.click(self.chosen)

    def effect(self, look: Look) -> Verdict:
        box = look.again(self.menu) if self.menu else None
        if not box or box.value is None:
            option = look.again(self.chosen)
            return (option and _is_chosen(option)) or (box and same_name(box.name, self.chosen.name)) or None
        self.complaint = f'The {box} shows "{box.value}", not "{self.chosen.name}".'
        return same_name(box.value, self.chosen.name) and not any(c.layer is Layer.POPUP for c in look.visible)


def select(run: Run, step: Step) -> Iterator[Move]:
    yield (first := Select(run, step))
    if first.chosen.type == "Group":
        yield Type(run, step.model_copy(update={"text": unquoted(step.text or "")}))
    elif not first.final and first.day:
        yield from calendars.pick(run, step, first.chosen, first.day)
    elif not first.final:
        yield Pick(run, step, step.text, first.chosen)
