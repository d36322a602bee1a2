"""What a person has agreed to ahead, and what they have ruled out. Nothing on a screen or in a plan changes it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import PurePath

from surehand.desktop import Desktop, Program
from surehand.errors import UsageError
from surehand.naming import normal
from surehand.rules import Kind, Rule
from surehand.safeguard.verdict import Deed, Verdict
from surehand.screen import Control, Window
from surehand.settings import Settings

Place = Window | Program | None
"""The application that input goes to, or that is about to be opened."""


def _spaced(name: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", normal(name)), ""])


class Policy:
    def __init__(self, settings: Settings, desktop: Desktop, yes: bool = False) -> None:
        self._settings, self._desktop, self._yes = settings, desktop, yes
        self._aliases = cache(self._look_up)

    def _look_up(self, application: str) -> set[str]:
        """A window goes by another name than its entry in the menu."""
        with suppress(UsageError):
            return set(map(_spaced, self._desktop.find_program([application]).aliases))
        return set()

    def _is(self, application: str, place: Place) -> bool:
        if isinstance(place, Window):
            own = _spaced(place.application)
            return _spaced(application) in own or own in self._aliases(application)
        names = (place.name, PurePath(place.command[0]).name, *place.aliases) if place else ()
        return any(_spaced(application) in _spaced(name) for name in names)

    def _fits(self, rule: Rule, place: Place, control: Control | None, kinds: Sequence[Kind]) -> bool:
        pattern = ".*".join(map(re.escape, map(normal, (rule.control or "").split("*"))))
        named = control and any(re.fullmatch(pattern, normal(name)) for name in (control.name, control.description))
        return bool(
            (not rule.kind or rule.kind in kinds)
            and (not rule.control or named)
            and (not rule.application or self._is(rule.application, place))
        )

    def refusal(self, place: Place, verdict: Verdict | None = None) -> str | None:
        """Why this must not be done, whoever agrees. With no verdict: why the application must be left alone."""
        only = self._settings.only_applications
        if place and only is not None and not any(self._is(name, place) for name in only):
            name = place.application if isinstance(place, Window) else place.name
            return f"{name or 'The application'} is not among only_applications in the settings."
        for rule in self._settings.deny:
            deeds = (*(verdict.deeds if verdict else ()), Deed(None))
            if any(self._fits(rule, place, deed.control, list(deed.kinds)) for deed in deeds):
                return f"The settings deny it ({rule})."
        return None

    def agreement(self, place: Place, verdict: Verdict) -> str | None:
        """How all of it was agreed to ahead, if it was."""
        if self._yes:
            return "yes"
        # Trust in an application is no trust in whatever it can be told to run.
        rules = [rule for rule in self._settings.allow if rule.kind or not isinstance(place, Program)]
        covered = (
            any(self._fits(rule, place, deed.control, [kind]) for rule in rules)
            for deed in verdict.deeds
            for kind in deed.kinds
        )
        return "allow" if all(covered) else None
