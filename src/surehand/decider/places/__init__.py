"""Which controls some words pick by their place: by row, card, section, order, edge or neighbour."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from surehand.decider.places import geometry, phrases
from surehand.decider.places.areas import area, front
from surehand.decider.places.counting import may_go_on, nth, unique
from surehand.decider.places.geometry import DOWN, LEFT, RIGHT, UP, Way, beyond, gap, in_view, ranks
from surehand.decider.places.kinds import Test, is_arrow, pictured
from surehand.decider.places.phrases import Count, Split
from surehand.decider.places.records import RECORD, Records, stem, stems
from surehand.decider.places.series import Series, Serves
from surehand.decider.places.tables import branch, column, headers, table_of
from surehand.decider.places.tidying import tidy
from surehand.decider.wording import words
from surehand.naming import CONTAINERS, ITEMS, KINDS, PASSIVE, foremost, matches, normal, ordinal
from surehand.quoting import Masked
from surehand.screen import Control, Look

Controls = list[Control]
Meant = Callable[[str, Sequence[Control]], Controls]
"""Those of the controls that words without a place surely mean."""
_COMMANDS = ("Button", "MenuItem")
_STRICTLY: dict[str, Test] = {"option": KINDS["option"], "arrow": is_arrow, "checkbox": lambda c: c.type == "CheckBox"}
"""Of the controls that these words may mean, those that they rather do."""
_CAPTIONED = ("CheckBox", "RadioButton", "Edit", "ComboBox", "Spinner")
_MOST_WORDS, _MOST_TRIES, _MOST_LANDMARKS = 30, 200, 12


@dataclass(frozen=True)
class _Scope:
    """Where the words that are left are looked for."""

    pool: Controls
    count: Count | None = None
    placed: bool = False
    start: tuple[Control, Way] | None = None
    """The landmark and the way from it, if the nearest is meant. The pool is then in that order."""
    landmark: bool = False
    """A landmark is asked for, so that a heading will do as well as a button."""


class Places:
    def __init__(self, description: str, look: Look, meant: Meant) -> None:
        self._masked, self._look, self._meant = Masked(description), look, meant
        self._records, self._tries = Records(look), 0
        self._text = tidy(self._masked.text)

    @property
    def is_about_a_place(self) -> bool:
        return phrases.PLACE_WORDS.search(self._text) is not None

    def among(self, candidates: Sequence[Control]) -> Controls:
        """More than one means that they fit equally."""
        if self._text.count(" ") >= _MOST_WORDS:
            return []
        found = self._resolve(self._text, _Scope(list(candidates))) or self._command(candidates)
        return found if self._tries <= _MOST_TRIES else []

    def _command(self, candidates: Sequence[Control]) -> Controls:
        """A button of the record that the words act on."""
        acted = None if self.is_about_a_place else self._records.acted_on(self._masked.meant(self._text))
        if not acted:
            return []
        buttons = {id(c) for c in acted[0] if c.type in ("Button", "Hyperlink") and self._repeated(c)}
        pool = [control for control in candidates if id(control) in buttons]
        return self._meant(acted[1], pool) if pool else []

    def _resolve(self, text: str, scope: _Scope) -> Controls:
        self._tries += 1
        if not scope.pool or self._tries > _MOST_TRIES:
            return []
        inner = scope.placed or scope.landmark or scope.count is not None
        if inner and (found := self._named(text, scope)):
            return self._pick(found, scope, text)
        if state := phrases.state(text):
            return self._resolve(state[1], replace(scope, pool=list(filter(state[0], scope.pool)), placed=True))
        counted = None if scope.count else phrases.counted(text)
        if counted and (found := self._resolve(counted[1], replace(scope, count=counted[0]))):
            return found
        for split in phrases.splits(text):
            if not (split.loose and inner) and (found := self._by_landmark(split, scope)):
                return found
        if re.match(r"the (?:row|file|entry|item) (?:whose|where|with|that|which) ", text):
            cells = [c for c in self._place(text) if c.row and c.type in (*ITEMS, "Hyperlink") and c in scope.pool]
            return self._of_kind(cells, "row")
        if inner and not phrases.PLACE_WORDS.search(text) and not phrases.BROKEN_OFF.search(text):
            return self._pick(self._reworded(text, scope), scope, text)
        return []

    def _named(self, text: str, scope: _Scope) -> Controls:
        pool = scope.pool
        for kind, name in phrases.kind_and_name(text):
            if not name and scope.placed and (found := self._in_column(normal(text).removeprefix("the "), pool)):
                return found
            name = normal(self._masked.meant(name))
            fitting = [control for control in pool if not kind or kind(control)]
            if not name:
                return self._of_kind(fitting, text)
            # A landmark's kind is often that of its caption: "the text Email", "the Password option".
            for some in (fitting, pool) if scope.landmark else (fitting,):
                for attribute in ("name", "text", "description"):
                    if found := [c for c in some if normal(getattr(c, attribute)[:200]) == name]:
                        return found
            if scope.placed and (found := self._in_column(name, fitting)):
                return found
        return matches(self._masked.written(text), pool, self._look) if scope.landmark else []

    def _of_kind(self, fitting: Controls, text: str) -> Controls:
        found = [control for control in fitting if control.type not in CONTAINERS] or fitting
        found = [control for control in found if control.type != "HeaderItem"] or found
        if strict := _STRICTLY.get(text.split()[-1]):
            found = list(filter(strict, found)) or found
        if re.search(r"(?:^| )(?:file|name|title|entry|item|row|line)$", text):  # A row counts once.
            cells = [c for c in found if c.type in (*ITEMS, "Hyperlink", "Text") and self._records.holding(c)]
            firsts = {id(self._records.holding(cell)): cell for cell in reversed(cells)}
            found = [c for c in found if not self._records.holding(c) or c in firsts.values()]
        # A drop-down that can be typed in has a field inside it.
        outer = {control.parent for control in found if control.type == "Edit"}
        return [control for control in found if control.type != "ComboBox" or control.id not in outer]

    def _in_column(self, name: str, pool: Controls) -> Controls:
        every = [control for control in self._look.controls if control.type == "HeaderItem" and stems(control.name)]
        heads = [c for c in every if normal(c.name) == name] or [
            c for c in every if stems(c.name) | {"date"} == stems(name) or stems(name) == {"date"} < stems(c.name)
        ]
        topic, _, rest = name.partition(" ")  # "the invoice number"
        heads = heads or [c for c in every if normal(c.name) == rest and self._records.only_names_the_topic(topic)]
        return [cell for head in heads for cell in column(head, pool, self._look)]

    def _reworded(self, text: str, scope: _Scope) -> Controls:
        if scope.placed and (found := self._on_a_record(text, scope.pool)):
            return found
        if found := self._meant(self._masked.written(text), scope.pool):
            return found
        parts = (self._by_part(kind, name, scope) for kind, name in phrases.kind_and_name(text))
        if found := next((part for part in parts if part), []):
            return found
        if picture := pictured(self._masked.meant(text)):
            return list(filter(picture, scope.pool))
        # "The template to the right of DNA" is the next of its like.
        if scope.start and scope.start[0].type in ("ListItem", "TreeItem") and re.fullmatch("the [a-z]+", text):
            return [control for control in scope.pool[:1] if control.parent == scope.start[0].parent]
        return []

    def _on_a_record(self, text: str, pool: Controls) -> Controls:
        """Within a record, its noun goes without saying: "Edit" is "Edit card", and "Remove the order" is "Remove"."""

        def verb(name: str) -> str:
            return re.sub(rf" (?:the |this |that )?(?:{RECORD})$", "", normal(name))

        said = verb(re.sub(r"^the (.+) (?:button|link|icon)$", r"\1", self._masked.meant(text)))
        return [c for c in pool if c.type in ("Button", "Hyperlink") and self._repeated(c) and verb(c.name) == said]

    def _by_part(self, kind: Test | None, name: str, scope: _Scope) -> Controls:
        """Where the place does most of the telling, a part of the name is enough: "the sort dropdown"."""
        pool = list(filter(kind, scope.pool))
        wanted = {stem(word) for word in words(self._masked.meant(name))}
        if scope.count and wanted and name.islower():  # "the last of the layouts", in a group of that name
            group = [c for c in pool if c.within and wanted <= stems(c.within[-1]) and c.type not in PASSIVE]
            if {control.type for control in group} in ({"CheckBox"}, {"RadioButton"}, {"ListItem"}):
                return group
        if not kind and not scope.landmark:
            return []
        if scope.count and len(pool) == scope.count.of:  # "the second of the three mail tabs"
            return pool
        found = [control for control in pool if wanted and len(control.name) < 80 and wanted <= stems(control.name)]
        if found and (scope.landmark or scope.count):
            return found
        # The rest of a command's name may make it another: Save As is not "the Save button".
        if len({c.name for c in found}) == 1 and (scope.start or found[0].row or found[0].type not in _COMMANDS):
            return found
        return [c for c in scope.pool[:1] if kind and scope.start and kind(c) and not c.name + c.description]

    def _pick(self, found: Controls, scope: _Scope, text: str) -> Controls:
        if not found:
            return []
        if scope.start:
            return self._nearest(found, scope)
        top = max(control.layer for control in found)
        same = len({control.name for control in found}) == 1
        found = foremost(found, self._look) if same and not scope.landmark else [c for c in found if c.layer == top]
        return nth(found, scope.count, self._look, scope.placed) if scope.count else found

    def _nearest(self, found: Controls, scope: _Scope) -> Controls:
        assert scope.start
        landmark, way = scope.start
        lines = ranks(found, way)
        if scope.count:
            index = scope.count.index
            return lines[index] if index is not None and not scope.count.towards and 0 <= index < len(lines) else []
        first = lines[0]
        # Under a heading, every record lies alike.
        heads = way == DOWN and landmark.type == "Text" and not self._records.holding(landmark)
        if heads and lines[1:] and all(self._records.holding(c) and c.name == first[0].name for c in found[:2]):
            return found
        if len(first) > 1:  # Under a wide landmark, the one that begins where it does.
            first = [c for c in first if abs(c.box.x - landmark.box.x) <= 4 and not way[0]] or first
        passed = [c for c in self._between(landmark, first[0], way) if c.type not in PASSIVE]
        if way == DOWN and self._repeated(first[0]):  # The rest of the landmark's own card is not in the way.
            passed = [control for control in passed if control not in self._records.holding(landmark)]
        if passed and not (first[0].row and first[0].row == landmark.row):
            return first if self._repeated(first[0]) and first[0] in self._records.around(landmark) else []
        return first

    def _between(self, landmark: Control, control: Control, way: Way) -> Controls:
        met = beyond(landmark, self._leaves(landmark), way)
        return [other for other in met if gap(other, control, way) >= -geometry.SLACK and other.name != landmark.name]

    def _leaves(self, beside: Control) -> Controls:
        return [c for c in self._visible if c.layer == beside.layer and c.type not in CONTAINERS]

    @cached_property
    def _visible(self) -> Controls:
        return in_view(self._look.controls)

    @cached_property
    def _uses(self) -> Counter[tuple[str, str]]:
        return Counter((control.type, control.name) for control in self._look.controls)

    @cached_property
    def _has_repeats(self) -> bool:
        return any(c.row or (c.name and self._repeated(c)) for c in self._look.controls if c.type not in PASSIVE)

    def _repeated(self, control: Control) -> bool:
        return self._uses[control.type, control.name] > 1

    def _serves_a_record(self, control: Control) -> bool:
        """ "Edit Oslo" and "the billing city", but not "Delete account" for a Delete under "Account"."""
        one_of_many = control.row or (self._repeated(control) and (control.name or self._records.holding(control)))
        return bool(one_of_many) and control.type not in (*PASSIVE, *ITEMS)

    def _landmarks(self, text: str) -> Controls:
        found = self._resolve(text, _Scope(self._visible, landmark=True))
        # A caption and its field are one landmark.
        real = [control for control in found if control.type not in PASSIVE]
        found = real if real and len({c.name for c in found}) == 1 and len(found) == 2 and _touch(*found) else found
        return found if len(found) <= _MOST_LANDMARKS else []

    def _by_landmark(self, split: Split, scope: _Scope) -> Controls:
        scope = replace(scope, placed=True)
        match split.relation:
            case "within":
                return self._within(split, scope) or self._of_field(split, scope)
            case "says":
                text = normal(self._masked.meant(split.landmark))
                return self._resolve(split.head, replace(scope, pool=[c for c in scope.pool if normal(c.text) == text]))
            case "end":
                label = re.sub(r" (?:row|line)$", "", split.landmark)
                last = replace(scope, count=scope.count or Count(0, (split.way or RIGHT,)))
                if len(ranks(self._place(split.landmark), DOWN)) == 1 and (found := self._within(split, last)):
                    return found
                return self._by_landmark(replace(split, relation="near", landmark=label), scope)
            case "between":
                return self._amid(split, scope)
        if split.relation == "under" and self._is_group(split.landmark):
            return self._within(split, scope)
        found = [c for landmark in self._landmarks(split.landmark) for c in self._beside(landmark, split, scope)]
        return unique(found) or (self._within(split, scope) if split.relation in ("under", "near") else [])

    def _of_field(self, split: Split, scope: _Scope) -> Controls:
        """ "The browse button for Folder" follows that field."""
        if not re.fullmatch(r"the (?:browse button|\.\.\. button|button|(?:drop-?down |down )?arrow)", split.head):
            return []
        fields = [c for c in self._landmarks(split.landmark) if c.type in ("Edit", "ComboBox")]
        after = [(field, c) for field in fields for c in self._beside(field, replace(split, way=RIGHT), scope)]
        return unique([control for field, control in after if gap(field, control, RIGHT) < 20])

    def _is_group(self, text: str) -> bool:
        name = normal(self._masked.meant(text))
        return any(name in map(normal, control.within) for control in self._look.controls)

    def _beside(self, landmark: Control, split: Split, scope: _Scope) -> Controls:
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
        # "The checkbox next to Monday" may be the one that Monday is the caption of.
        captioned = landmark.type in _CAPTIONED and normal(self._masked.meant(split.landmark)) == normal(landmark.name)
        itself = [landmark] if captioned and landmark in scope.pool and not scope.count else []
        return found + self._resolve(split.head, replace(scope, pool=itself))

    def _amid(self, split: Split, scope: _Scope) -> Controls:
        for joint in re.finditer(" and ", split.landmark):
            ones, others = (
                self._landmarks(t) for t in (split.landmark[: joint.start()], split.landmark[joint.end() :])
            )
            pool = [
                control
                for one in ones
                for other in others
                for way in (LEFT, RIGHT, UP, DOWN)
                if beyond(one, [other], way)
                for control in self._between(one, other, way)
                if control in scope.pool
            ]
            if found := self._resolve(split.head, replace(scope, pool=unique(pool))):
                return found
        return []

    def _within(self, split: Split, scope: _Scope) -> Controls:
        if not split.loose and (region := phrases.region(split.landmark)):
            found = self._at_edge(split.head, *region, scope)
            if found or not split.landmark.endswith("column"):
                return found
        if split.loose and not self._has_repeats:
            return []

        def among(place: Controls) -> Controls:
            inside = set(map(id, place))
            pool = [control for control in scope.pool if id(control) in inside]
            pool = list(filter(self._serves_a_record, pool)) if split.loose else pool
            return self._resolve(split.head, replace(scope, pool=pool))

        place = self._place(split.landmark, lambda series: bool(among(series)), split.loose)
        whole_row = place and place[0].row and place == self._records.holding(place[0])
        if whole_row and not re.search(r"\b(?:row|line)\b", split.landmark):
            return among(branch(place, list(self._records.rows.values()))) or among(place)
        return among(place)

    def _place(self, text: str, serves: Serves = bool, loose: bool = False) -> Controls:
        plain = self._masked.meant(text)
        if not loose and (found := area(plain, self._look) or self._column(plain)):
            return found
        if (picked := Series(self._look, self._records, self._place).picked(plain, serves)) is not None:
            return picked
        crossed = re.fullmatch(r".+ in (?:the )?(?:\S+ column|column \S+)", text)
        if not crossed and (records := self._records.mentioned(plain)):
            return [control for record in records for control in record]
        # "Raj's card in the Done column"
        for joint in re.finditer(" (?:in|under) ", text) if not loose else ():
            around = set(map(id, self._place(text[joint.end() :])))
            if found := [c for c in self._place(text[: joint.start()], loose=True) if id(c) in around]:
                return found
        return []

    def _column(self, text: str) -> Controls:
        named = re.fullmatch(r"(?:the )?(?:(.+) column|column (.+))", normal(text))
        if not named:
            return []
        name, heads, controls = named[1] or named[2], headers(self._look), list(self._look.controls)
        index = int(name) - 1 if name.isdecimal() else ordinal(name)
        if index is None:
            return self._in_column(name, controls)
        # A column without a header would shift the count.
        edge = min((head.box.x for head in heads), default=0)
        headless = any(c.row and c.box.right <= edge and c.parent == heads[0].parent for c in controls if heads)
        found = [] if headless or index < 0 else nth(heads, Count(index), self._look, True)
        return column(found[0], controls, self._look) if len(found) == 1 else []

    def _at_edge(self, head: str, ways: tuple[Way, ...], words: str, scope: _Scope) -> Controls:
        whole = in_view(self._place(words)) if words else front(self._look)
        inside = set(map(id, whole))
        pool = [control for control in scope.pool if id(control) in inside]
        if not (found := self._resolve(head, replace(scope, pool=pool, count=None))):
            return []
        frame, named = geometry.frame(whole), len({control.name for control in found}) == 1 and bool(found[0].name)
        if named and len(found) > 1 and not scope.count:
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


def _touch(one: Control, other: Control) -> bool:
    return any(beyond(one, [other], way) and gap(one, other, way) < 200 for way in (LEFT, RIGHT, UP, DOWN))
