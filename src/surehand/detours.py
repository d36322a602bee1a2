"""The steps of a run that led nowhere.

A screen that looks the same proves little: saving, copying and sending leave it so. A step is therefore dropped only
if it is of a kind that does nothing else, and the screens before and after agree as well.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, Self

from surehand.events import Outcome, StepEnded
from surehand.keys import Chord, parse_keys
from surehand.naming import ITEMS, normal
from surehand.plan import Step
from surehand.quoting import names_in
from surehand.screen import Control, Layer, Look
from surehand.secrets import MASK

Kind = Literal["menu", "dialog", "visit", "undone", "overwritten", "click"]

_LONGEST = 60
_PASSING = {"focused", "default"}
_CANCEL = {"cancel", "abbrechen", "annuler", "cancelar", "annulla", "annuleren", "отмена", "キャンセル", "取消"}
_CLOSE = {"close", "schließen", "fermer", "cerrar", "chiudi", "sluiten", "fechar", "закрыть", "閉じる", "关闭"}
_ONLY_SHOWS = re.compile(r"(?:about|preferences|settings|options|properties)\b")
_COMMITS = re.compile(r"(?:save(?! as)|apply|ok|yes|done|finish|confirm|submit|send|copy|update|next|continue)\b")
_OF_THE_WAY = frozenset(
    re.findall(
        r"\w+",
        """a an the is are has been was and no not longer again now its with in of to it dialog box window menu tab page
        field document file chooser open opens opened closed closes gone shown shows showing visible appears displayed
        selected active front focus focused checked unchecked ticked unticked contains holds empty back""",
    )
)
_UNDO, _REDO = ("Ctrl", "z"), ({"Ctrl", "y"}, {"Ctrl", "Shift", "z"})
_FIELDS = ("Edit", "ComboBox", "Spinner", "CheckBox", "RadioButton", "Slider", "TabItem")


def _content(control: Control) -> tuple[object, ...]:
    # A menu's title may stay lit after the menu has closed.
    passing = _PASSING | ({"selected"} if control.type == "MenuItem" else set())
    return control.type, control.name, control.value, frozenset(control.states) - passing


def key_of(control: Control) -> str:
    """A spreadsheet builds its cells anew whenever it likes."""
    return f"{control.window} {control.name}" if control.is_cell and control.name else control.id


def own_controls(look: Look) -> list[Control]:
    """Without a browser's own bars, which change by themselves."""
    in_page = any(control.layer is Layer.PAGE for control in look.controls)
    return [control for control in look.controls if control.layer or not in_page]


@dataclass(frozen=True)
class Scene:
    """What is kept of a look. Its digests mean something only within one process."""

    screen: int | None = None
    """None if the look did not show everything."""
    notices: frozenset[int] = frozenset()
    """The window's plain texts, some of which go away by themselves."""
    window: int = 0
    title: str = ""
    focus: str = ""
    cursor: str = ""
    text: int | None = None
    """Of the field that has the focus, if all of it can be read."""
    cells: int | None = None
    page: bool = False
    loading: bool = False
    menu: bool = False
    in_bar: bool = False
    """Qt leaves the focus in the menu bar when Escape closes a menu."""
    dialog: bool = False
    can_cancel: bool = False
    has_fields: bool = False

    @classmethod
    def of(cls, look: Look | None) -> Self:
        if not look or not look.window:
            return cls()
        window, focus = look.window, look.focused
        dialog = [c for c in look.visible if c.layer is Layer.DIALOG]
        in_page = any(c.layer is Layer.PAGE for c in look.controls)  # A browser's title comes late.
        notices = {c.id: c.text for c in look.controls if (c.type, c.layer) == ("Text", Layer.WINDOW) and not in_page}
        shown = tuple(_content(c) for c in own_controls(look) if c.id not in notices)
        cells = frozenset((c.name, c.value) for c in look.controls if c.is_cell and c.value)
        # A window that changed as it was read can still equal an earlier look. A page may be on its way to another.
        whole = look.controls and not ((look.loading and in_page) or look.cut or any(c.drawn for c in look.controls))
        windows = sum(other.process == window.process for other in look.windows)
        readable = focus and "editable" in focus.states and not {"truncated", "password"} & set(focus.states)
        return cls(
            screen=hash((shown, windows, in_page or window.title)) if whole else None,
            notices=frozenset(map(hash, notices.values())),
            window=window.id,
            title=window.title,
            focus=key_of(focus) if focus else "",
            cursor="" if focus and focus.is_cell else look.cursor,
            text=hash(focus.value) if focus and readable and MASK not in (focus.value or "") else None,
            cells=hash(cells) if whole else None,
            page=any(c.layer is Layer.PAGE for c in look.controls) or (bool(dialog) and not window.dialog),
            loading=look.loading,
            menu=look.has_open_menu,
            in_bar=focus is not None and focus.type == "MenuItem",
            dialog=bool(dialog) and not any(c.type == "ProgressBar" for c in dialog),
            can_cancel=any(c.type == "Button" and normal(c.name) in _CANCEL for c in dialog),
            has_fields=any(c.type in _FIELDS for c in dialog),
        )

    def is_back_in(self, later: "Scene") -> bool:
        same = (self.screen, self.window) == (later.screen, later.window)
        return self.screen is not None and same and later.notices <= self.notices


@dataclass(frozen=True, eq=False)
class Taken:
    """A step as it went."""

    step: Step
    outcome: Outcome
    control: Control | None
    before: Scene
    after: Scene
    agreed: str | None = None
    changed: frozenset[str] = frozenset()
    """The keys of the other controls that came, went, or took another text or tick."""
    released: frozenset[str] = frozenset()
    """The ids of those that are still there, and no longer selected or ticked."""

    @classmethod
    def of(cls, ended: StepEnded) -> Self:
        # A click may have waited for its dialog. A step with several moves acts last on what it has opened itself.
        clicks = ended.step.action in ("click", "right_click", "close") and not ended.step.repeat
        start, end = (clicks and ended.look) or ended.start or Look(None), ended.end or Look(None)
        old, new = (
            {key_of(c): (c.name, c.value, "checked" in c.states) for c in own_controls(look) if c.layer < Layer.POPUP}
            for look in (start, end)
        )
        on, still = ({c.id for c in look.controls if {"selected", "checked"} & set(c.states)} for look in (start, end))
        changed = {key for key, _ in old.items() ^ new.items()} - {key_of(ended.control) if ended.control else ""}
        scenes = Scene.of(start), Scene.of(end)
        released = frozenset(on - still).intersection(new)
        return cls(ended.step, ended.outcome, ended.control, *scenes, ended.agreed, frozenset(changed), released)

    @property
    def keys(self) -> tuple[Chord, ...]:
        text = self.step.text or ""
        return parse_keys(text) if self.step.action == "press" and not names_in(text) and MASK not in text else ()

    @property
    def key(self) -> str | None:
        return key_of(self.control) if self.control else None

    @property
    def name(self) -> str:
        return normal(self.control.name) if self.control else ""

    @property
    def plain(self) -> bool:
        """It was seen to work, would be the same step with other inputs, and tests nothing but its own effect."""
        step = self.step
        special = step.irreversible or step.optional or step.repeat or self.agreed or names_in(step.target or "")
        return self.outcome == "done" and not special and not tests_something(self)

    @property
    def clicks_field(self) -> bool:
        """Only to put the cursor there."""
        control = self.control
        if not (self.plain and self.step.action == "click" and control and "editable" in control.states):
            return False
        return control.layer < Layer.POPUP and not self.after.menu and (control.is_cell or not self.changed)

    @property
    def opens_menu(self) -> bool:
        action, states = self.step.action, self.control.states if self.control else ()
        if action == "right_click":  # It may move the caret.
            return self.after.menu and not self.before.menu and ("editable" not in states or bool(self.before.cursor))
        return self.after.menu and action in ("open_menu", "click", "menu", "hover") and "submenu" in states


@dataclass(frozen=True)
class Detour:
    kind: Kind
    steps: tuple[Taken, ...]


def without_detours(taken: Sequence[Taken]) -> list[Taken]:
    """The same records, less those that led nowhere. One that stopped, was skipped or is unconfirmed always stays."""
    dropped = {each for detour in detours(taken) for each in detour.steps}
    return [each for each in taken if each not in dropped]


def detours(taken: Sequence[Taken]) -> list[Detour]:
    # A step ends at the first sign of its effect. The next one sees more of it.
    settled = [
        replace(one, after=one.after if then.before.loading > one.after.loading else then.before)
        for one, then in pairwise(taken)
    ] + list(taken[-1:])
    originals = dict(zip(settled, taken, strict=True))
    clicks = {one for one, then in pairwise(settled) if _is_needless_click(one, then)}
    found = [Detour("click", (originals[each],)) for each in clicks]
    for index, (one, then) in enumerate(pairwise(settled.copy()), 1):
        if one in clicks:
            settled[index] = replace(then, before=one.before)
            originals[settled[index]] = originals[then]
    settled = [each for each in settled if each not in clicks]
    ahead: list[Taken] = []
    # From the end, so that a detour inside another goes first.
    for index in reversed(range(len(settled))):
        ahead.insert(0, settled[index])
        while ahead and ahead[0].plain and (detour := next(_starting(ahead, settled[:index]), None)):
            found.append(Detour(detour.kind, tuple(originals[each] for each in detour.steps)))
            first, ahead = ahead[0], ahead[len(detour.steps) :]
            if len(detour.steps) > 1:
                break
            heir = replace(ahead[0], before=first.before, released=ahead[0].released | first.released)
            originals[heir], ahead[0] = originals[ahead[0]], heir
    places = {each: place for place, each in enumerate(taken)}
    return sorted(found, key=lambda detour: places[detour.steps[0]])


def _is_needless_click(click: Taken, then: Taken) -> bool:
    """A step that names its field puts the cursor there itself."""
    step, one_line = then.step, click.control is not None and "multiline" not in click.control.states
    types = step.action == "type" and then.outcome != "stopped" and not (step.optional or names_in(step.target or ""))
    return click.clicks_field and one_line and types and then.key == click.key


def tests_something(taken: Taken) -> bool:
    """A tab may be visited only to see that it says "Paid"."""
    step = taken.step
    said = [step.expected, *(text for c in step.check for text in (c.window, c.text, c.value, c.contains))]
    said += [check.control for check in step.check if (check.value, check.contains, check.state) != (None,) * 3]
    own = [step.instruction, step.text, taken.name, taken.before.title, taken.after.title]
    words, known = (set(re.findall(r"\w+", " ".join(filter(None, texts)).casefold())) for texts in (said, own))
    return not words <= known | _OF_THE_WAY


def _starting(ahead: list[Taken], earlier: Sequence[Taken]) -> Iterator[Detour]:
    """The detours that begin with the first of the steps ahead."""
    first = ahead[0]
    for count, last in enumerate(ahead[1:_LONGEST], 2):
        span, rest = ahead[:count], ahead[count:]
        if last.plain and (kind := _round_trip(span, rest, earlier)):
            yield Detour(kind, tuple(span))
        if last.outcome == "done" and (kind := _superseded(span, rest)):
            yield Detour(kind, (first,))
        if not last.plain:
            return


def _round_trip(span: list[Taken], rest: list[Taken], earlier: Sequence[Taken]) -> Kind | None:
    first, last = span[0], span[-1]
    if _undoes_typing(span, rest) or _undoes_cell(span, rest):
        return "undone"
    if not first.before.is_back_in(last.after) or not _leaves_the_focus(first.before, last.after, rest):
        return None
    if first.opens_menu and not first.before.menu and all(map(_stays_in_menu, span[1:])):
        return "menu"
    if _cancels_dialog(span, rest):
        return "dialog"
    if len(span) == 2 and _opens_application(first) and last.step.action == "close" and not last.before.dialog:
        return "visit" if first.after.is_back_in(last.before) and first.after.window != first.before.window else None
    if len(span) == 2 and _toggles(first) and _toggles(last) and first.key == last.key:
        return "undone"
    # The way back is needed whenever the run starts elsewhere, unless the plan itself has led to that place.
    if _superseded(span, rest) == "visit" and any(_leads_to(each, last) for each in earlier):
        return "visit"
    return None


def _leaves_the_focus(before: Scene, after: Scene, rest: list[Taken]) -> bool:
    if before.focus == after.focus:
        return before.cursor == after.cursor
    following = next((each for each in rest if not _may_leave_the_focus(each)), None)
    if not following or following.step.action in ("open", "switch"):
        return before.text is None  # A field may hand on its text only when the focus leaves it.
    control = following.control
    if not control or "multiline" in control.states or following.outcome == "skipped":
        return False
    if after.in_bar and control.type == "MenuItem":
        return True
    clicks = following.step.action == "click" and control.layer in (Layer.PAGE, Layer.DIALOG)
    return clicks or following.step.action == "type" or following.after.focus == following.key


def _may_leave_the_focus(taken: Taken) -> bool:
    """It does not depend on the focus, and moves it only if it has something to do."""
    action = taken.step.action
    ticks = action in ("check", "uncheck") and _is(taken, "CheckBox", "RadioButton")
    return ticks or action in ("select", "read", "expect", "wait")


def _is_cell_fill(steps: Sequence[Taken]) -> bool:
    return any(each.step.action == "type" and each.control and each.control.is_cell for each in steps)


def _is(taken: Taken, *types: str) -> bool:
    return taken.control is not None and taken.control.type in types


def _stays_in_menu(taken: Taken) -> bool:
    moves = bool(taken.keys) and set(taken.keys) <= {("Escape",), ("Up",), ("Down",)}
    closes = taken.step.action == "close" and (taken.step.target or "").lower().endswith("menu")
    return (taken.before.menu or taken.before.in_bar) and (
        taken.opens_menu or moves or closes or taken.step.action == "hover"
    )


def _opens_application(taken: Taken) -> bool:
    """With no file or address, to open which may be the very point."""
    return taken.step.action == "open" and bool(re.fullmatch(r"[\w -]+", taken.step.target or ""))


def _toggles(taken: Taken) -> bool:
    ticks = taken.control is not None and "checkable" in taken.control.states
    return taken.step.action == "click" and ticks and _is(taken, "CheckBox", "Button")


def _picks_tab(taken: Taken) -> bool:
    return taken.step.action in ("click", "select") and _is(taken, "TabItem") and not names_in(taken.step.text or "")


def _fills(taken: Taken) -> bool:
    """It gives one control a whole value, whatever that held."""
    step, states = taken.step, taken.control.states if taken.control else ("multiline",)
    if step.action == "type":
        return "multiline" not in states and not re.search("[\r\n\t]", step.text or "")
    if step.action in ("check", "uncheck"):
        return _is(taken, "CheckBox", "RadioButton", "MenuItem", "Button")
    picks = step.action == "select" and bool(step.target) and taken.before.window == taken.after.window
    return picks or step.action == "slide" or (step.action == "click" and _is(taken, "RadioButton"))


def _cancels_dialog(span: list[Taken], rest: list[Taken]) -> bool:
    way = next(index for index, each in enumerate([*span, None]) if not (each and each.opens_menu))
    if len(span) < way + 2:
        return False
    opener, *inside, last = span[way:]
    dialog = opener.after
    if opener.before.dialog or not dialog.dialog or not _only_opens(opener):
        return False
    buttons = _CANCEL if dialog.can_cancel else _CLOSE
    leaves = last.step.action == "close" or last.keys == (("Escape",),)
    if not (leaves or (last.step.action == "click" and _is(last, "Button") and last.name in buttons)):
        return False
    if not all(each.before.dialog and each.before.window == dialog.window for each in (*inside, last)):
        return False
    # With no Cancel, a setting holds from the moment that it is made.
    edits = dialog.can_cancel and last.before.can_cancel
    if not all(_picks_tab(each) or each.step.action == "scroll" or (edits and _edits(each)) for each in inside):
        return False
    # Even a cancelled dialog may remember its tab or its text.
    again = next((each.after for each in rest if each.after.dialog and each.after.title == dialog.title), dialog)
    return not inside or (again.screen is not None and again.screen == dialog.screen)


def _edits(taken: Taken) -> bool:
    types = taken.step.action == "type" and not re.search("[\r\n\t]", taken.step.text or "")
    picks = taken.step.action in ("click", "select") and _is(taken, "CheckBox", *ITEMS)
    return types or picks or taken.clicks_field or _fills(taken)


def _only_opens(opener: Taken) -> bool:
    """A command may do its work first, and then show a dialog about it."""
    dialog, control = opener.after, opener.control
    if opener.step.action == "press":
        keys = opener.keys
        return len(keys) == 1 and keys[0][-1] not in ("Enter", " ") and dialog.can_cancel and dialog.has_fields
    if opener.step.action not in ("click", "menu") or not control:
        return False
    if control.name.endswith(("...", "…")):
        return dialog.can_cancel or dialog.has_fields
    form = dialog.can_cancel and dialog.has_fields and not _COMMITS.match(opener.name)
    return form or bool(_ONLY_SHOWS.match(opener.name))


def uses_history(taken: Taken) -> bool:
    by_key = any(chord == _UNDO or set(chord) in _REDO for chord in taken.keys)
    return by_key or taken.name.startswith(("undo", "redo", "repeat"))


def _undoes_typing(span: list[Taken], rest: list[Taken]) -> bool:
    def types(each: Taken) -> bool:
        # How much one Undo takes back depends on the text.
        return each.step.action == "type" and not names_in(each.step.text or "") and each.after.focus == before.focus

    def takes_back(each: Taken) -> bool:
        by_key = bool(each.keys) and set(each.keys) <= {_UNDO, ("Backspace",)}
        return by_key or (each.step.action in ("click", "menu") and each.name.startswith("undo"))

    before, after = span[0].before, span[-1].after
    if not (types(span[0]) and takes_back(span[-1])) or before.text is None:
        return False
    if (before.focus, before.text, before.cursor) != (after.focus, after.text, after.cursor):
        return False
    # Enter in a one-line field or a page may have sent the text, which empties the field too.
    kept = all(each.after.text != before.text and not each.after.dialog > before.dialog for each in span if types(each))
    if not kept or not all(types(each) or takes_back(each) or each.opens_menu for each in span):
        return False
    # The document now counts as changed, which the next text would bring about anyway.
    goes_on = bool(rest) and rest[0].step.action == "type" and rest[0].after.focus == before.focus
    return (before.is_back_in(after) or goes_on) and not any(map(uses_history, rest))


def _undoes_cell(span: list[Taken], rest: list[Taken]) -> bool:
    """The cursor stays in that cell, so the next step must go to one by name."""
    first, last = span[0], span[-1]
    undoes = last.keys == (_UNDO,) or (last.step.action == "menu" and last.name.startswith("undo"))
    restored = first.before.cells is not None and first.after.cells != first.before.cells == last.after.cells
    typed = len(span) == 2 and _fills(first) and _is_cell_fill([first]) and _is_cell_fill(rest[:1])
    return typed and undoes and restored and not any(map(uses_history, rest))


def _superseded(span: list[Taken], rest: list[Taken]) -> Kind | None:
    """Whether the last step leaves nothing of the first."""
    first, *between, last = span
    if last.step.optional or names_in(last.step.target or ""):
        return None
    if first.step.action == last.step.action == "switch" and not between:
        # When a window closes, the run goes back to the one that it had before.
        after = [then for one, then in pairwise(rest) if one.step.action == "close" and not one.before.dialog]
        return "visit" if all(then.step.action in ("open", "switch") for then in after) else None
    if _picks_tab(first) and _picks_tab(last) and first.key in last.released:
        return "visit" if all(each.step.action in ("scroll", "hover") for each in between) else None
    if first.opens_menu and not between and _in_bar(first) and last.opens_menu and _in_bar(last):
        return "menu" if first.key != last.key else None
    if not (_fills(first) and _fills(last) and all(map(_fills, between))) or any(map(uses_history, rest)):
        return None
    same = first.key == last.key or (_is(first, "RadioButton") and first.key in last.released)
    if first.step.action == last.step.action == "select":
        same = first.step.target == last.step.target and first.before.window == last.before.window
        same &= first.control is not None and first.control.layer is Layer.POPUP
    if not same or first.before.screen is None:
        return None
    if not _leaves_no_trace(first, between, last):
        return None
    # By itself the last may find nothing to do, and then does not take the focus.
    if last.step.action != "type" and not _leaves_the_focus(first.before, last.after, rest):
        return None
    return "undone" if first.step.action in ("check", "uncheck") and first.key == last.key else "overwritten"


def _leaves_no_trace(first: Taken, between: list[Taken], last: Taken) -> bool:
    """A tick may copy an address, and a choice may empty the field below it."""

    def traces(taken: Taken) -> frozenset[str]:
        own = taken.step.action == "select" and len(taken.changed) == 1  # That is the drop-down itself.
        return frozenset() if own else taken.changed - taken.released

    if _is_cell_fill([first]):
        return all(_is_cell_fill([each]) for each in between)
    if first.step.action != "type":
        return not between and (not traces(first) or first.before.is_back_in(last.after))
    return not any(map(traces, (first, *between))) if between else traces(first) <= last.changed


def _in_bar(taken: Taken) -> bool:
    return taken.control is not None and (taken.control.type, taken.control.layer) == ("MenuItem", Layer.WINDOW)


def _leads_to(earlier: Taken, back: Taken) -> bool:
    if back.step.action == "switch":
        return earlier.step.action in ("open", "switch") and earlier.after.window == back.after.window
    return earlier.key == back.key or (earlier.key in back.changed and not _is(earlier, "TabItem"))
