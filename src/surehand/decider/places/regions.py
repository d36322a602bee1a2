"""Controls that lie within something: a record, a column, a section, an area, or at an edge."""

import re
from dataclasses import replace

from surehand.decider.places import geometry, phrases
from surehand.decider.places.areas import area, front
from surehand.decider.places.counting import may_go_on, nth
from surehand.decider.places.geometry import DOWN, Way, in_view, ranks
from surehand.decider.places.heads import Heads
from surehand.decider.places.neighbours import Neighbours
from surehand.decider.places.phrases import Count, Split
from surehand.decider.places.records import Records
from surehand.decider.places.scope import Controls, Resolve, Scope
from surehand.decider.places.series import Series, Serves
from surehand.decider.places.tables import branch, column, headers
from surehand.naming import CONTAINERS, ITEMS, normal, ordinal
from surehand.quoting import Masked
from surehand.screen import Look

_A_RECORD = re.compile(
    r"the ([a-z]+) (?:whose|where|with|that|which|containing|dated|\w+ed by|by|below|above|after|before) .+"
    r"|the (?:first|second|third|[a-z\d]+th|last) ([a-z]+)(?: (?:in|of) .+)?"
)


class Regions:
    def __init__(self, masked: Masked, look: Look, records: Records, resolve: Resolve, heads: Heads) -> None:
        self._masked, self._look, self._records, self._resolve = masked, look, records, resolve
        self._heads, self._neighbours = heads, Neighbours(masked, look, records, resolve)

    def within(self, split: Split, scope: Scope) -> Controls:
        if not split.loose and split.relation == "within" and (region := phrases.region(split.landmark)):
            found = self._at_edge(split.head, *region, scope)
            if found or not re.search(rf"(?:{phrases.PARTS})$", split.landmark):
                return found
        if split.loose and not self._records.has_repeats:
            return []

        def among(place: Controls) -> Controls:
            inside = set(map(id, place))
            pool = [control for control in scope.pool if id(control) in inside]
            pool = list(filter(self._records.serves_a_record, pool)) if split.loose else pool
            return self._resolve(split.head, replace(scope, pool=pool))

        place = self.place(split.landmark, lambda series: bool(among(series)), split.loose)
        whole_row = place and place[0].row and place == self._records.holding(place[0])
        if whole_row and not re.search(r"\b(?:row|line)\b", split.landmark):
            return among(branch(place, list(self._records.rows.values()))) or among(place)
        return among(place)

    def place(self, text: str, serves: Serves = bool, loose: bool = False) -> Controls:
        plain = self._masked.meant(text)
        if not loose and (found := area(plain, self._look) or self._column(plain)):
            return found
        if (picked := Series(self._look, self._records, self.place).picked(plain, serves, loose)) is not None:
            return picked
        crossed = re.fullmatch(r".+ in (?:the )?(?:\S+ column|column \S+)", text)
        if not crossed and (records := self._records.mentioned(plain)):
            return [control for record in records for control in record]
        # "Raj's card in the Done column"
        for joint in re.finditer(" (?:in|under) ", text) if not loose else ():
            around = set(map(id, self.place(text[joint.end() :])))
            if found := [c for c in self.place(text[: joint.start()], loose=True) if id(c) in around]:
                return found
        return [] if loose else self._neighbours.line(text) or self._without_its_noun(plain)

    def record(self, text: str) -> Controls:
        """ "the song after Blue", "the third invoice": the title of a record, where nothing in it is named."""
        said = _A_RECORD.fullmatch(text)
        noun = said and (said[1] or said[2])
        if not noun or not (noun in ("row", "file", "entry", "item", "card", "song") or self._records.is_about(noun)):
            return []
        inside = set(map(id, self.place(text)))
        records = [record for record in self._records.series if inside.issuperset(map(id, record))]
        titles = ([c for c in record if c.type in (*ITEMS, "Hyperlink")] or record for record in records)
        return [title[0] for title in titles if title[0].type in (*ITEMS, "Hyperlink", "Text")]

    def is_group(self, text: str) -> bool:
        name = normal(self._masked.meant(text))
        return any(name in map(normal, c.within) and normal(c.name) != name for c in self._look.controls)

    def _without_its_noun(self, text: str) -> Controls:
        """ "the recipe that costs 4.50", "the transactions table"."""
        if (
            record := re.fullmatch(r"the ([a-z]+) ((?:that|which|by) .+)", text)
        ) and not self._records.tells_records_apart(record[1]):
            return [control for each in self._records.mentioned(record[2]) for control in each]
        named = re.fullmatch(r"the ([a-z]+) (table|list)", text)
        return (
            area(named[2], self._look)
            if named and self._records.is_about(named[1]) and len(self._records.groups) == 1
            else []
        )

    def _column(self, text: str) -> Controls:
        named = re.fullmatch(r"(?:the )?(?:(.+) column|column (.+))", normal(text))
        if not named:
            return []
        name, heads, controls = named[1] or named[2], headers(self._look), list(self._look.controls)
        index = int(name) - 1 if name.isdecimal() else ordinal(name)
        if index is None:
            return self._heads.in_column(name, controls)
        # A column without a header would shift the count.
        edge = min((head.box.x for head in heads), default=0)
        headless = any(c.row and c.box.right <= edge and c.parent == heads[0].parent for c in controls if heads)
        found = [] if headless or index < 0 else nth(heads, Count(index), self._look, True)
        return column(found[0], controls, self._look) if len(found) == 1 else []

    def _at_edge(self, head: str, ways: tuple[Way, ...], words: str, scope: Scope) -> Controls:
        whole = in_view(self.place(words)) if words else front(self._look)
        inside = set(map(id, whole))
        pool = [control for control in scope.pool if id(control) in inside]
        if not (found := self._resolve(head, replace(scope, pool=pool, count=None))):
            return []
        frame, named = geometry.frame(whole), len({control.name for control in found}) == 1 and bool(found[0].name)
        in_a_line = len(ways) == 1 and len(ranks(found, ways[0][::-1])) == 1
        if (named or in_a_line) and len(found) > 1 and not scope.count:
            return nth(found, Count(0, ways), self._look, True)
        used = geometry.frame([control for control in whole if control.type not in CONTAINERS] or whole)
        reach = 0.5 if named else 0.3
        found = [
            c for c in found if all(min(geometry.inset(c, a, way) for a in (frame, used)) <= reach for way in ways)
        ]
        if not found or (DOWN in ways and may_go_on(found[-1], self._look) and not named):
            return []
        if len(ways) > 1:
            return [] if scope.count else geometry.cornered(found, frame, ways)
        outermost = nth(found, Count(0, ways), self._look, True)
        return nth(outermost, scope.count, self._look, True) if scope.count and outermost else outermost
