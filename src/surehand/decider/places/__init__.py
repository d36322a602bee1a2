"""Which controls some words pick by their place: by row, card, section, order, edge or neighbour."""

import re
from collections.abc import Sequence
from dataclasses import replace

from surehand.decider.places import geometry as geometry
from surehand.decider.places import phrases
from surehand.decider.places.areas import area as area
from surehand.decider.places.areas import front as front
from surehand.decider.places.counting import may_go_on as may_go_on
from surehand.decider.places.counting import nth, unique
from surehand.decider.places.geometry import (
    DOWN,
    RIGHT,
    ranks,
)
from surehand.decider.places.geometry import LEFT as LEFT
from surehand.decider.places.geometry import UP as UP
from surehand.decider.places.geometry import Way as Way
from surehand.decider.places.geometry import beyond as beyond
from surehand.decider.places.geometry import gap as gap
from surehand.decider.places.geometry import in_view as in_view
from surehand.decider.places.heads import Heads, Meant
from surehand.decider.places.kinds import CAPTIONED as CAPTIONED
from surehand.decider.places.kinds import Test as Test
from surehand.decider.places.kinds import is_arrow as is_arrow
from surehand.decider.places.kinds import pictured as pictured
from surehand.decider.places.neighbours import Neighbours
from surehand.decider.places.phrases import Count, Split
from surehand.decider.places.records import RECORD as RECORD
from surehand.decider.places.records import Records
from surehand.decider.places.records import stem as stem
from surehand.decider.places.records import stems as stems
from surehand.decider.places.regions import Regions
from surehand.decider.places.scope import Controls, Scope
from surehand.decider.places.scope import Resolve as Resolve
from surehand.decider.places.series import Series as Series
from surehand.decider.places.series import Serves as Serves
from surehand.decider.places.tables import branch as branch
from surehand.decider.places.tables import column as column
from surehand.decider.places.tables import headers as headers
from surehand.decider.places.tables import table_of as table_of
from surehand.decider.places.tidying import tidy
from surehand.decider.wording import words as words
from surehand.naming import CONTAINERS as CONTAINERS
from surehand.naming import ITEMS as ITEMS
from surehand.naming import KINDS as KINDS
from surehand.naming import PASSIVE as PASSIVE
from surehand.naming import (
    foremost,
    normal,
)
from surehand.naming import matches as matches
from surehand.naming import ordinal as ordinal
from surehand.quoting import Masked
from surehand.screen import Control, Look

_MOST_WORDS, _MOST_TRIES = 30, 200


class Places:
    def __init__(self, description: str, look: Look, meant: Meant) -> None:
        self._masked, self._look, self._meant = Masked(description), look, meant
        self._records, self._tries = Records(look), 0
        self._text = tidy(self._masked.text)
        self._heads = Heads(self._masked, look, self._records, meant)
        self._neighbours = Neighbours(self._masked, look, self._records, self._resolve)
        self._regions = Regions(self._masked, look, self._records, self._resolve, self._heads)

    @property
    def is_about_a_place(self) -> bool:
        return phrases.PLACE_WORDS.search(self._text) is not None

    def among(self, candidates: Sequence[Control]) -> Controls:
        """More than one means that they fit equally."""
        if self._text.count(" ") >= _MOST_WORDS:
            return []
        found = self._resolve(self._text, Scope(list(candidates))) or self._command(candidates)
        return found if self._tries <= _MOST_TRIES else []

    def _command(self, candidates: Sequence[Control]) -> Controls:
        """A button of the record that the words act on."""
        acted = None if self.is_about_a_place else self._records.acted_on(self._masked.meant(self._text))
        if not acted:
            return []
        buttons = {id(c) for c in acted[0] if c.type in ("Button", "Hyperlink") and self._records.repeated(c)}
        pool = [control for control in candidates if id(control) in buttons]
        return self._meant(acted[1], pool) if pool else []

    def _resolve(self, text: str, scope: Scope) -> Controls:
        self._tries += 1
        if not scope.pool or self._tries > _MOST_TRIES:
            return []
        inner = scope.placed or scope.landmark or scope.count is not None
        if inner and (found := self._heads.named(text, scope)):
            return self._pick(found, scope)
        if state := phrases.state(text):
            return self._resolve(state[1], replace(scope, pool=list(filter(state[0], scope.pool)), placed=True))
        counted = None if scope.count else phrases.counted(text)
        if counted and (found := self._resolve(counted[1], replace(scope, count=counted[0]))):
            return found
        for split in phrases.splits(text):
            if not (split.loose and inner) and (found := self._by_landmark(split, scope)):
                return found
        if found := [control for control in self._regions.record(text) if control in scope.pool]:
            return self._pick(found, scope)
        if inner and not phrases.PLACE_WORDS.search(text) and not phrases.BROKEN_OFF.search(text):
            return self._pick(self._heads.reworded(text, scope), scope)
        return []

    def _pick(self, found: Controls, scope: Scope) -> Controls:
        if not found:
            return []
        if scope.start:
            return self._neighbours.nearest(found, scope)
        top = max(control.layer for control in found)
        same = len({control.name for control in found}) == 1
        found = foremost(found, self._look) if same and not scope.landmark else [c for c in found if c.layer == top]
        return nth(found, scope.count, self._look, scope.placed) if scope.count else found

    def _by_landmark(self, split: Split, scope: Scope) -> Controls:
        scope = replace(scope, placed=True)
        match split.relation:
            case "within":
                return self._regions.within(split, scope) or self._neighbours.of_field(split, scope)
            case "says":
                text = normal(self._masked.meant(split.landmark))
                return self._resolve(split.head, replace(scope, pool=[c for c in scope.pool if normal(c.text) == text]))
            case "end":
                label = re.sub(r" (?:row|line)$", "", split.landmark)
                last = replace(scope, count=scope.count or Count(0, (split.way or RIGHT,)))
                if len(ranks(self._regions.place(split.landmark), DOWN)) == 1 and (
                    found := self._regions.within(replace(split, relation="within"), last)
                ):
                    return found
                return self._by_landmark(replace(split, relation="near", landmark=label), scope)
            case "between":
                return self._neighbours.amid(split, scope)
        if found := self._neighbours.captioned(split, scope):
            return found
        if split.relation == "under" and self._regions.is_group(split.landmark):
            return self._regions.within(split, scope)
        found = [
            c
            for landmark in self._neighbours.landmarks(split.landmark)
            for c in self._neighbours.beside(landmark, split, scope)
        ]
        return unique(found) or (self._regions.within(split, scope) if split.relation in ("under", "near") else [])
