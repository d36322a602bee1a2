"""A field whose date is picked from a calendar that opens under it. Months are known by their English names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from surehand.actions.move import Aim, Missing, Move, Run
from surehand.checks import Verdict
from surehand.errors import SurehandError
from surehand.plan import Step
from surehand.quoting import unquoted
from surehand.screen import Control, Look

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_HEADING = re.compile(rf"({'|'.join(_MONTHS)})[a-z]*\.?,? (\d{{4}})", re.I)
_BACK, _ON = r"(?:go to )?(?:prev|previous|<|‹|←)(?: month)?", r"(?:go to )?(?:next|>|›|→)(?: month)?"
_MOST_TURNS = 60


def day_in(text: str | None) -> date | None:
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", given := unquoted(text or "")):
            return date.fromisoformat(given)
    return None


def shows(text: str, day: date) -> bool:
    """Whether a text is this date, with its parts in any order."""
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    named = [_MONTHS.index(word[:3]) + 1 for word in re.findall("[a-z]+", text.lower()) if word[:3] in _MONTHS]
    parts = [day.day] if named else [day.day, day.month]
    return named in ([], [day.month]) and any(
        sorted(numbers) == sorted([*parts, y]) for y in (day.year, day.year % 100)
    )


def surely_shows(text: str, day: date) -> bool:
    """03/05/2016 is another day in another country."""
    plain = day.day > 12 or day.day == day.month or re.search("[A-Za-z]{3}", text) or text == day.isoformat()
    return bool(plain) and str(day.year) in text and shows(text, day)


@dataclass(frozen=True)
class Month:
    first: date
    heading: Control
    days: list[Control]

    def until(self, day: date) -> int:
        return 12 * (day.year - self.first.year) + day.month - self.first.month


def months_in(look: Look, field: Control) -> list[Month]:
    """The calendar pages next to a field. Each is a heading with its days after it."""
    controls, months = look.controls, []
    for index, control in enumerate(controls):
        both = " ".join(c.text for c in controls[index : index + 2])
        found = _HEADING.fullmatch(control.text) or _HEADING.fullmatch(both)
        if found and int(found[2]) and field.box.grown(700).holds(*control.box.centre):
            start = date(int(found[2]), _MONTHS.index(found[1].lower()) + 1, 1)
            if len(days := _days(controls[index + 1 :][:150], start)) >= 28:
                months.append(Month(start, control, days))
    return months


def _days(controls: tuple[Control, ...], first: date) -> list[Control]:
    """From the 1st on, which leaves out the last month's days, and up to the next month's."""
    days: list[Control] = []
    for control in controls:
        with suppress(ValueError):  # The month has no further day.
            day = first.replace(day=len(days) + 1)
            if control.name == str(day.day) or (not control.name.isdigit() and shows(control.name, day)):
                days.append(control)
    return days


class _InCalendar(Move):
    def __init__(self, run: Run, step: Step, field: Control, day: date) -> None:
        super().__init__(run, step)
        self._field, self._day = field, day

    def _month(self, look: Look) -> Month:
        if not (months := months_in(look, self._field)):
            raise Missing(f"The calendar of the {self._field} is not open.")
        return min(months, key=lambda month: abs(month.until(self._day)))

    def perform(self) -> None:
        self.run.desktop.click(self.chosen)


class _Turn(_InCalendar):
    """Goes one month towards the day, unless that is in view."""

    final = False
    left = 0

    def aim(self, look: Look) -> Aim:
        month = self._month(look)
        self.left = month.until(self._day)
        if abs(self.left) > _MOST_TURNS:
            raise SurehandError(f"{self._day} is more than {_MOST_TURNS} months from what the calendar shows.")
        if not self.left:
            return Aim("the calendar", [month.heading], settled=True)
        level = [c for c in look.visible if c.box.level_with(month.heading.box.grown(10))]
        arrows = [c for c in level if re.fullmatch(_ON if self.left > 0 else _BACK, c.name, re.I)]
        return Aim(f"the calendar's {'next' if self.left > 0 else 'previous'} month", arrows, settled=True)

    def already(self) -> bool:
        return not self.left

    def effect(self, look: Look) -> Verdict:
        self.complaint = f"The calendar does not go on towards {self._day}."
        return any(abs(month.until(self._day)) < abs(self.left) for month in months_in(look, self._field))


class _Day(_InCalendar):
    def aim(self, look: Look) -> Aim:
        month = self._month(look)
        return Aim(str(self._day), [] if month.until(self._day) else month.days[self._day.day - 1 :][:1], settled=True)

    def effect(self, look: Look) -> Verdict:
        now = look.again(self._field)
        if not now or now.value is None:
            return None
        self.complaint = f'The {now} holds "{self.run.secrets.hide(now).value}", and not {self._day}.'
        return shows(now.value, self._day)


def pick(run: Run, step: Step, field: Control, day: date) -> Iterator[Move]:
    while True:
        yield (turn := _Turn(run, step, field, day))
        if abs(turn.left) <= 1:
            break
    yield _Day(run, step, field, day)
