"""What a run has left in its windows, in a form that holds on another desktop too."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from surehand.detours import own_controls
from surehand.naming import ITEMS
from surehand.screen import Layer, Look, main_window


class Fact(NamedTuple):
    type: str
    name: str
    value: str | None = None
    states: tuple[str, ...] = ()
    place: int = 0
    """Among the items of its list."""

    def __str__(self) -> str:
        value = self.value or ""
        held = f' holding "{value if len(value) <= 120 else f"{value[:60]}…{value[-60:]}"}"' * bool(value)
        said = [*self.states, *[f"number {self.place}"] * bool(self.place)]
        return f'{self.type} "{self.name[:120]}"{held}' + f" ({', '.join(said)})" * bool(said)


def facts(look: Look) -> Counter[Fact]:
    found: Counter[Fact] = Counter()
    places: Counter[str] = Counter()
    for control in own_controls(look):
        cell = control.is_cell
        # A status bar's messages come and go with time.
        passing = any(each.type == "StatusBar" for each in (control, *look.around(control)))
        if passing or control.type in ("MenuItem", "ScrollBar") or (cell and not control.value):
            continue
        listed = control.type in ITEMS and not cell
        places[control.parent] += listed
        states = tuple(state for state in ("checked", "selected") if state in control.states and not cell)
        found[Fact(control.type, control.name, control.value, states, places[control.parent] * listed)] += 1
    return found


@dataclass
class Ending:
    first: dict[int, Look] = field(default_factory=dict)
    last: dict[int, Look] = field(default_factory=dict)
    """By main window."""
    open: set[int] = field(default_factory=set)

    def note(self, look: Look | None, final: bool = False) -> None:
        if look and look.windows:
            self.open = {window.id for window in look.windows}
        if not look or not look.window:
            return
        main = main_window(look.windows, look.window).id
        covered = look.loading or any(control.layer >= Layer.DIALOG for control in look.visible)
        if (final and main in self.first) or not (final or covered):
            self.first.setdefault(main, look)
            self.last[main] = look

    def shown(self) -> Counter[Fact]:
        return sum(map(facts, self.last.values()), self._titles())

    def _titles(self) -> Counter[Fact]:
        fronts = [look.window for main, look in self.last.items() if main in self.open]
        return Counter(Fact("Window", window.title) for window in fronts if window)

    def changes(self) -> set[Fact]:
        """What the run has brought about or removed. Outside a page, a text that has gone was mostly a notice."""
        changed = set(self._titles())
        for main, look in self.last.items():
            old, new = facts(self.first[main]), facts(look)
            in_page = any(control.layer is Layer.PAGE for control in look.controls)
            changed |= {*(new - old), *(fact for fact in old - new if in_page or fact.type in ITEMS or fact.value)}
        return changed


def differences(first: Ending, second: Ending) -> Iterator[str]:
    """Only in what either run has changed: two desktops differ in their toolbars, and in how much is in view."""
    one, other = first.shown(), second.shown()
    for fact in sorted(first.changes() | second.changes(), key=str):
        if one[fact] != other[fact]:
            yield f"Only the {'original' if one[fact] > other[fact] else 'shorter'} plan leaves the {fact}."
