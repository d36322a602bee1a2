"""Learns a plan by watching a person work."""

import math
import time
from collections.abc import Callable
from contextlib import closing, suppress

from surehand.desktop import Desktop
from surehand.desktop.watching import Watch
from surehand.errors import SurehandError
from surehand.plan import Plan
from surehand.recording import gestures
from surehand.recording.draft import Draft
from surehand.recording.film import Film
from surehand.recording.scribe import Scribe
from surehand.safeguard.policy import Policy
from surehand.settings import Settings

_RIPE_SECONDS = 0.55
"""A gesture is read once a look has begun so long after it. By then it has shown its effect, and is complete."""
_LAST_EFFECT_SECONDS = 0.3


class Recorder:
    def __init__(self, desktop: Desktop, settings: Settings, notify: Callable[[str], None]) -> None:
        policy = Policy(settings, desktop)
        self._desktop, self._draft = desktop, Draft(notify)
        self._film = Film(desktop, lambda window: window.ours or bool(policy.refusal(window)))
        self._scribe = Scribe(self._draft, self._film, desktop)
        self._unread: list[gestures.Gesture] = []
        self._last_input = -math.inf

    def plan(self) -> Plan:
        """What has been understood so far. It is whole once `record` has ended, also with an error."""
        return self._draft.plan()

    def record(self, ended: Callable[[], bool], began: Callable[[], None], grown: Callable[[], None]) -> None:
        """Watch until `ended`, or the stop key."""
        with closing(self._desktop.watch()) as watch:
            self._film.begin()
            began()
            try:
                while not (ended() or watch.stopped or watch.lost):
                    typing = any(isinstance(last, gestures.Keys) and last.keys[1:] for last in self._unread[-1:])
                    self._film.roll(self._last_input, watch.pointer, typing)
                    self._scribe.places.mind_new()
                    self._take(watch)
                    if self._read(self._film.looked - _RIPE_SECONDS):
                        grown()
                watch.close()
                self._take(watch)
                time.sleep(max(0, self._last_input + _LAST_EFFECT_SECONDS - time.monotonic()))
                self._film.shoot()
            finally:
                self._take(watch)
                self._read(math.inf)
                with suppress(SurehandError):
                    self._scribe.places.end()
            if watch.lost:
                raise SurehandError("The display has gone away, or no longer tells of its input.")

    def _take(self, watch: Watch) -> None:
        for event in watch.take():
            gestures.add(self._unread, event, watch.double_click_seconds)
            self._last_input = event.at

    def _read(self, until: float) -> bool:
        count = len(self._unread)
        while self._unread and self._unread[0].last <= until:
            gesture = self._unread.pop(0)
            self._scribe.write(gesture, self._unread[0].first if self._unread else math.inf)
        self._film.forget(min([time.monotonic() - _RIPE_SECONDS, *(each.first for each in self._unread[:1])]))
        return len(self._unread) < count
