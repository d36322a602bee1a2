"""A look: reads a window, its dialogs and its pop-ups, through UI Automation or else as child windows."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from surehand.desktop.windows import classic, handles, screen, sdk, uia
from surehand.desktop.windows.caller import Caller
from surehand.desktop.windows.com import ComError
from surehand.desktop.windows.controls import controls_of, rows_of, settle, states_for, text_of
from surehand.desktop.windows.element import LISTS, MOST_ELEMENTS, Element
from surehand.desktop.windows.win32 import api
from surehand.errors import NotReady, SurehandError
from surehand.screen import Control, Layer, Look, Value, Window, unblocked

T = TypeVar("T")
_FAR = 1000
"""UI Automation leaves out all that is scrolled away or none of it, so a smaller allowance than this reads none."""
_MESSAGES_AN_ITEM = 10
_LIVE = ("enabled", "disabled", "focused", "checked", "mixed", "selected", "expanded", "collapsed")


class Reader:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self.automation = caller.ask(None, uia.Automation)
        self.last = Look(None)
        self.popups: list[int] = []
        self._roots: list[Element] = []
        self._elements: dict[str, Element] = {}
        self._too_large: set[int] = set()

    def look(self, windows: tuple[Window, ...], root: int | None, beyond: int) -> Look:
        members = unblocked(windows, root)
        if not members:
            return Look(None, (), windows)
        front = next((window for window in members if window.active and window.dialog), members[-1])
        try:
            screen.check_reachable(front)
            popups = screen.popups_of(members)
            trees = self._caller.ask(front.id, lambda: self._trees(members, popups, windows, beyond))
        except NotReady as problem:
            if isinstance(problem, handles.Silent):
                raise
            return Look(front, (), windows, loading=True)  # It closed, or was built anew, while it was read.
        scale = (api.GetDpiForWindow(front.id) or 96) / 96 * handles.stretch_of(front.id)
        by_id = {window.id: window for window in members}
        controls: list[Control] = []
        for handle, tree in trees.items():
            window = by_id.get(handle)
            layer = Layer.POPUP if not window else Layer.DIALOG if window.dialog else Layer.WINDOW
            settle(tree, scale)
            controls += controls_of(tree, (window or front).id, layer, set(popups), scale)
        controls = list({control.id: control for control in controls}.values())
        controls.sort(key=lambda control: "offscreen" in control.states)
        self._keep(list(trees.values()))
        states = {state for element in self._elements.values() for state in element.states}
        self.popups = popups
        self.last = Look(
            front,
            tuple(replace(control, label=str(number)) for number, control in enumerate(controls, 1)),
            windows,
            loading=any({"page", "busy"} <= element.states for element in self._elements.values()),
            more="truncated" in states,
            cut=len(self._elements) >= MOST_ELEMENTS,
        )
        return self.last

    def _trees(
        self, members: list[Window], popups: list[int], windows: tuple[Window, ...], beyond: int
    ) -> dict[int, Element]:
        trees: dict[int, Element] = {}
        others = {window.id for window in windows}
        for handle in (*(window.id for window in reversed(members)), *popups):
            # An open menu may be in the tree of its window as well, under the item that opened it.
            if not any(element.handle == handle for tree in trees.values() for element in tree.walk()):
                trees[handle] = self._tree(handle, others, beyond)
        return trees

    def _tree(self, handle: int, others: set[int], beyond: int) -> Element:
        if handle not in self._too_large:
            began = time.monotonic()
            try:
                tree = self.automation.window(handle, beyond >= _FAR, others)
                if any(element.type not in ("Window", "Pane", "Custom") for element in tree.walk()):
                    if beyond >= _FAR:
                        _note_whole(tree)
                    return tree
            except ComError as problem:
                if problem.code == sdk.UIA_E_TIMEOUT and time.monotonic() > began + uia.TRANSACTION_SECONDS / 2:
                    self._too_large.add(handle)  # Child windows give a huge list's items in view only.
                elif problem.code in (sdk.UIA_E_ELEMENTNOTAVAILABLE, sdk.UIA_E_TIMEOUT):
                    raise
        return classic.window(handle, beyond // _MESSAGES_AN_ITEM)

    def _keep(self, roots: list[Element]) -> None:
        # To let go of an element is a call into its application too.
        spent = [self._roots, self._elements]
        self._roots, self._elements = roots, {element.id: element for root in roots for element in root.walk()}
        self._caller.later(spent.clear)

    def element(self, control: Control) -> Element:
        if control.id not in self._elements:
            raise NotReady(f"The {control} is no longer there.")
        return self._elements[control.id]

    def ask(self, control: Control, work: Callable[[Element], T]) -> T:
        element = self.element(control)
        return self._caller.ask(control.window, lambda: work(element))

    def act(self, control: Control, work: Callable[[Element], None]) -> None:
        element = self.element(control)
        self._caller.act(control.window, lambda: work(element))

    def in_popup_window(self, control: Control) -> bool:
        """A menu may as well be drawn inside its window."""
        element = self.element(control)
        return any(outer.handle in self.popups and element in outer.walk() for outer in self._elements.values())

    def reaches(self, control: Control, x: int, y: int) -> bool:
        element = self.element(control)
        around = {outer.id for outer in self._elements.values() if outer.children and element in outer.walk()}
        return self.ask(control, lambda _: element.is_at(x, y, set(self._elements), around))

    def check_unchanged(self, control: Control) -> None:
        """Raise unless the control is as the last look saw it: there, enabled, in its place and under its name."""
        old, now = self.element(control), self.ask(control, lambda element: element.again())
        if not now or "offscreen" in now.states - old.states:
            raise NotReady(f"The {control} is no longer there.")
        if "disabled" in now.states:
            raise NotReady(f"The {control} is disabled.")
        if now.box != old.box:
            raise NotReady(f"The {control} is moving.")
        if now.name != old.name and control.type != "ComboBox":
            raise NotReady(f'The {control} has changed to "{now.name}".')

    def refresh(self, control: Control) -> Control | None:
        now = self.ask(control, lambda element: element.again()) if control.id in self._elements else None
        if not now:
            return None
        live = [state for state in states_for(now) if state in _LIVE]
        if control.type == "Document" and any("focused" in each.states for each in self._inner_fields(control)):
            live.append("focused")
        return replace(control, states=(*live, *(state for state in control.states if state not in _LIVE)))

    def _inner_fields(self, control: Control) -> list[Element]:
        """Word gives the focus to a page inside its document."""
        return self.ask(control, lambda e: [now for each in e.walk() if each.type == "Edit" and (now := each.again())])

    def read(self, control: Control) -> Value:
        if control.type not in (*LISTS, "Document") and "truncated" not in control.states:
            return control.text
        whole = self.ask(control, lambda element: element.whole())
        if control.type not in LISTS:
            return text_of(whole) if whole.value is None else whole.value
        settle(whole, 1)
        _note_whole(whole)
        if "truncated" in whole.states:
            raise SurehandError(f"The {control} gives only some of its rows. Read the cells that you need by name.")
        return rows_of(whole)

    def close(self) -> None:
        self._keep([])


def _note_whole(tree: Element) -> None:
    """After a read of what is scrolled away too: only a list can have held items back."""
    for element in tree.walk():
        if element.type not in LISTS:
            element.states.discard("truncated")
