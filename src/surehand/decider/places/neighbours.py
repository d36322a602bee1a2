"""Controls that are placed by a landmark: beside it, after it, or between two."""

import re
from dataclasses import replace
from functools import cached_property

from surehand.decider.places import geometry
from surehand.decider.places.areas import area
from surehand.decider.places.counting import nth, unique
from surehand.decider.places.geometry import DOWN, LEFT, RIGHT, UP, Way, beyond, gap, in_view, ranks
from surehand.decider.places.kinds import CAPTIONED
from surehand.decider.places.phrases import Split
from surehand.decider.places.records import Records
from surehand.decider.places.scope import Controls, Resolve, Scope
from surehand.decider.places.tables import table_of
from surehand.naming import CONTAINERS, ITEMS, PASSIVE, normal
from surehand.quoting import Masked
from surehand.screen import Control, Look

_MOST_LANDMARKS = 12
_FURTHEST = 600
"""Across more pixels, only the controls of one record are next to each other."""


class Neighbours:
    def __init__(self, masked: Masked, look: Look, records: Records, resolve: Resolve) -> None:
        self._masked, self._look, self._records, self._resolve = masked, look, records, resolve

    def landmarks(self, text: str) -> Controls:
        found = self._resolve(text, Scope(self._visible, landmark=True))
        if not found and (part := area(self._masked.meant(text), self._look)):
            return [replace(part[0], type="Pane", name="", row="", box=geometry.frame(part))]
        # A caption and its field are one landmark.
        real = [control for control in found if control.type not in PASSIVE]
        found = real if real and len({c.name for c in found}) == 1 and len(found) == 2 and _touch(*found) else found
        return found if len(found) <= _MOST_LANDMARKS else []

    def beside(self, landmark: Control, split: Split, scope: Scope) -> Controls:
        pool = [c for c in in_view(scope.pool) if c.layer == landmark.layer and c.type not in CONTAINERS]

        if landmark.type in ITEMS and re.search(r"\b(?:item|entry|category|option|one|place|choice)$", split.head):
            pool = [control for control in pool if table_of(control, self._look) == table_of(landmark, self._look)]

        def towards(way: Way) -> Controls:
            return self._resolve(split.head, replace(scope, pool=beyond(landmark, pool, way), start=(landmark, way)))

        if split.way:
            return towards(split.way)
        if split.relation != "near":
            along, across = (RIGHT, DOWN) if split.relation == "after" else (LEFT, UP)
            line = [c for way in (LEFT, RIGHT) for c in beyond(landmark, self._leaves(landmark), way)[:1]]
            if landmark.row and re.search(r"\b(?:file|folder|row|line|entry|item|one)$", split.head):
                return towards(across) if landmark.type == "DataItem" else towards(along) or towards(across)
            in_a_line = any(c.type == landmark.type for c in line)
            return towards(along) or ([] if in_a_line else towards(across))
        if (
            split.head.endswith("arrow")
            and (found := towards(RIGHT))
            and gap(landmark, found[0], RIGHT) <= geometry.SLACK
        ):
            return found
        sides = sorted(((gap(landmark, c, way), c) for way in (LEFT, RIGHT) for c in towards(way)), key=lambda s: s[0])
        found = [control for distance, control in sides if distance <= 3 * max(sides[0][0], 10)]
        if sides and sides[0][0] > _FURTHEST:
            found = [control for control in found if control in self._records.around(landmark)]
        # "The checkbox next to Monday" may be the one that Monday is the caption of.
        captioned = landmark.type in CAPTIONED and normal(self._masked.meant(split.landmark)) == normal(landmark.name)
        itself = [landmark] if captioned and landmark in scope.pool and not scope.count else []
        itself = self._resolve(split.head, replace(scope, pool=itself))
        if itself and landmark.type in ("CheckBox", "RadioButton"):
            found = [c for c in found if max(gap(landmark, c, LEFT), gap(landmark, c, RIGHT)) < 40]
        return found + itself

    def nearest(self, found: Controls, scope: Scope) -> Controls:
        assert scope.start
        landmark, way = scope.start
        lines = ranks(found, way)
        if scope.count:
            index = scope.count.index
            if scope.count.towards and bool(scope.count.towards[0][0]) != bool(way[0]):
                return nth(lines[0], scope.count, self._look, True)
            return lines[index] if index is not None and not scope.count.towards and 0 <= index < len(lines) else []
        first = lines[0]
        # Under a heading, every record lies alike.
        heads = way == DOWN and landmark.type == "Text" and not self._records.holding(landmark)
        if heads and lines[1:] and all(self._records.holding(c) and c.name == first[0].name for c in found[:2]):
            return found
        if len(first) > 1:  # Under a wide landmark, the one that begins where it does.
            first = [c for c in first if abs(c.box.x - landmark.box.x) <= 4 and not way[0]] or first
        passed = [c for c in self._between(landmark, first[0], way) if c.type not in PASSIVE]
        if way == DOWN and self._records.repeated(first[0]):  # The rest of the landmark's own card is not in the way.
            passed = [control for control in passed if control not in self._records.holding(landmark)]
        if passed and not (first[0].row and first[0].row == landmark.row):
            return first if self._records.repeated(first[0]) and first[0] in self._records.around(landmark) else []
        return first

    def amid(self, split: Split, scope: Scope) -> Controls:
        for joint in re.finditer(" and ", split.landmark):
            ones, others = (self.landmarks(t) for t in (split.landmark[: joint.start()], split.landmark[joint.end() :]))
            pool = [
                control
                for one in ones
                for other in others
                for way in (LEFT, RIGHT, UP, DOWN)
                if one.layer == other.layer and beyond(one, [other], way)
                for control in self._between(one, other, way)
                if control in scope.pool
            ]
            if found := self._resolve(split.head, replace(scope, pool=unique(pool))):
                return found
        return []

    def captioned(self, split: Split, scope: Scope) -> Controls:
        """A caption is mostly no control of its own: "the field right of the Name label" is the Name field."""
        caption = re.fullmatch(
            r"the (?:(.+) (?:label|caption|text)|(?:label|caption|text|words?) (.+))", split.landmark
        )
        if not caption or scope.count or split.way == UP:
            return []
        name = normal(self._masked.meant(caption[1] or caption[2]))
        sides = ("CheckBox", "RadioButton") if split.way == LEFT or split.relation == "before" else CAPTIONED
        return self._resolve(
            split.head, replace(scope, pool=[c for c in scope.pool if c.type in sides and normal(c.name) == name])
        )

    def of_field(self, split: Split, scope: Scope) -> Controls:
        """ "The browse button for Folder" follows that field."""
        if not re.fullmatch(r"the (?:browse button|\.\.\. button|button|(?:drop-?down |down )?arrow)", split.head):
            return []
        fields = [c for c in self.landmarks(split.landmark) if c.type in ("Edit", "ComboBox")]
        after = [(field, c) for field in fields for c in self.beside(field, replace(split, way=RIGHT), scope)]
        return unique([control for field, control in after if gap(field, control, RIGHT) < 20])

    def line(self, text: str) -> Controls:
        """ "the Wordlist row" of a form, which is no row of a table."""
        named = re.fullmatch(
            r"the (?:(?:same )?(?:row|line) (?:of|with|for|as|containing) (.+)|(.+) (?:row|line))", text
        )
        found = self.landmarks(named[1] or named[2]) if named else []
        if len(found) != 1 or self._records.holding(found[0]):
            return []
        return [c for c in self._leaves(found[0]) if c.box.level_with(found[0].box) and c.within == found[0].within]

    def _between(self, landmark: Control, control: Control, way: Way) -> Controls:
        met = beyond(landmark, self._leaves(landmark), way)
        return [other for other in met if gap(other, control, way) >= -geometry.SLACK and other.name != landmark.name]

    def _leaves(self, beside: Control) -> Controls:
        return [c for c in self._visible if c.layer == beside.layer and c.type not in CONTAINERS]

    @cached_property
    def _visible(self) -> Controls:
        return in_view(self._look.controls)


def _touch(one: Control, other: Control) -> bool:
    return any(beyond(one, [other], way) and gap(one, other, way) < 200 for way in (LEFT, RIGHT, UP, DOWN))
