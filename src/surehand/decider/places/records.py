"""What belongs together: a row, a card or a section, and which of them some words mention."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from surehand.decider.places.areas import front
from surehand.decider.places.cards import cards
from surehand.decider.places.tables import headers, table_of
from surehand.decider.wording import words
from surehand.naming import CONTAINERS, ITEMS, PASSIVE
from surehand.screen import Control, Look

_TITLES = ("Text", "Hyperlink", "Image", "HeaderItem", *ITEMS)
_FURTHEST = 90
"""A wider gap, in pixels, ends a card or section."""
RECORD = (
    "row|line|entry|item|record|card|tile|product|file|folder|document|person|user|customer|contact|order|message"
    "|email|task|ticket|listing|result|one|song|track|comment|post|review|device|invoice|course|article|job|event"
    "|project|member|employee|transaction|booking"
)
_IDLE = frozenset(
    (
        *RECORD.split("|"),
        *("section", "group", "panel", "area", "box", "block", "heading", "list", "column", "form", "part", "number"),
        *("for", "of", "with", "that", "which", "whose", "where", "is", "has", "at", "by", "from", "in", "on", "about"),
        *("named", "called", "titled", "labelled", "labeled", "containing", "contains", "showing", "shows", "says"),
        *(
            "marked",
            "filter",
            "filename",
            "name",
            "title",
            "toolbar",
            "dialog",
            "pane",
            "table",
            "uploaded",
            "shared",
            "owned",
            "assigned",
            "sent",
            "belonging",
            "to",
            "same",
            "as",
            "#",
        ),
    )
)
_LINKS = re.compile(
    r"\b(?:taught|written|posted|made|created|handled|sung|placed|run) (?=by )"
    r"|\b(?:corresponding|costing|earning|weighing|costs|takes|lasts|priced|dated|having) "
)
_JOINTS = ("to", "in", "into", "on", "of", "for", "from", "as", "out", "off", "up", "down")
_COMPARISON = re.compile(
    r"\b(?:not?|never|except|but|other|all|every\w*|and|or|than|over|more|less|most|least|since|until|before|after"
    r"|next|previous|first|last|without)\b|n['’]t\b",
    re.I,
)


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    """The words without their endings, and also the parts of a file's name or an address."""
    whole = [word.removesuffix("'s") for word in words(text)]
    parts = [part for word in whole if word[-1].isalpha() for part in re.split(r"[.@/_]", word)]
    return frozenset(map(stem, (*whole, *parts)))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    return re.sub(r"(?<=[^\W\d]{2}[^\W\ds])s$", "", word.removesuffix("'s"))


def _alike(title: Control, other: Control) -> bool:
    """Whether it could be the title of the next card or section."""
    if other.type == "Text" and other.box.height > title.box.height + 2 and not other.box.level_with(title.box):
        return True
    figures = [any(map(str.isdigit, control.name[:2])) for control in (title, other)]
    return other.type == title.type and abs(other.box.height - title.box.height) <= 1 and figures[0] == figures[1]


class Records:
    def __init__(self, look: Look) -> None:
        self._look = look

    @cached_property
    def rows(self) -> dict[str, list[Control]]:
        rows: dict[str, list[Control]] = {}
        for control in self._look.controls:
            rows.setdefault(control.row, []).append(control)
        return {key: row for key, row in rows.items() if key and all(c.type != "HeaderItem" for c in row[1:])}

    @cached_property
    def card_groups(self) -> list[list[list[Control]]]:
        return cards(front(self._look))

    @cached_property
    def cards(self) -> list[list[Control]]:
        return [card for group in self.card_groups for card in group]

    @cached_property
    def groups(self) -> list[list[list[Control]]]:
        """The records of each table, list and series of cards."""
        tables: dict[str, list[list[Control]]] = {}
        for row in self.rows.values():
            tables.setdefault(table_of(row[0], self._look), []).append(row)
        return [*tables.values(), *self.card_groups]

    @cached_property
    def series(self) -> list[list[Control]]:
        return [*self.rows.values(), *self.cards]

    def holding(self, control: Control) -> list[Control]:
        if control.row:
            return self.rows.get(control.row, [])
        return next((card for card in self.cards if any(member is control for member in card)), [])

    @cached_property
    def _uses(self) -> Counter[tuple[str, str]]:
        return Counter((control.type, control.name) for control in self._look.controls)

    @cached_property
    def has_repeats(self) -> bool:
        return any(c.row or (c.name and self.repeated(c)) for c in self._look.controls if c.type not in PASSIVE)

    def repeated(self, control: Control) -> bool:
        return self._uses[control.type, control.name] > 1

    def serves_a_record(self, control: Control) -> bool:
        """ "Edit Oslo" and "the billing city", but not "Delete account" for a Delete under "Account"."""
        one_of_many = control.row or (control.name and self.repeated(control)) or self.holding(control)
        return bool(one_of_many) and control.type not in (*PASSIVE, *ITEMS)

    def around(self, title: Control) -> list[Control]:
        """The row that it lies in, what it holds, or the card or section that it heads."""
        if record := self.holding(title):
            return record
        if title.type in CONTAINERS or (title.type in ITEMS and self._look.inside(title)):
            return self._look.inside(title)
        if title.type not in _TITLES or title.box.empty:
            return []
        controls = self._look.controls
        found, bottom = [title], title.box.bottom
        place = next(index for index, control in enumerate(controls) if control is title)
        # A tick box or a play button may stand before its title.
        if place and controls[place - 1].type in ("CheckBox", "RadioButton"):
            found += [c for c in controls[place - 1 : place] if c.box.level_with(title.box) and not c.name]
        for control in controls[place + 1 :]:
            box, level = control.box, control.box.level_with(title.box)
            elsewhere = box.bottom <= title.box.y or box.right < title.box.x - 40 or box.y > bottom + _FURTHEST
            # Along a line, other cells come before the buttons. The next card begins as this one did.
            next_one = _alike(title, control) and not (
                level and all(c.type in _TITLES and c.box.level_with(title.box) for c in found)
            )
            if elsewhere or next_one or control.layer != title.layer:
                break
            found.append(control)
            bottom = max(bottom, box.bottom)
        return found

    @cached_property
    def _topic(self) -> frozenset[str]:
        """Words for what all the records are, such as "invoice", and for their columns."""
        outside = [c.name for c in self._look.controls if not c.row or c.type == "HeaderItem"]
        return frozenset().union(*map(stems, (*outside, self._look.window.title if self._look.window else "")))

    def is_topic(self, word: str) -> bool:
        return stem(word) in self._topic

    def headings(self, noun: str) -> list[Control]:
        """Those that say that some records are such: "Your devices"."""
        titles = [c for c in self._look.controls if c.type in ("Text", "Table", "List") and not self.holding(c)]
        return [title for title in titles if f"{noun.removesuffix('s')}s" in words(title.name[:80])]

    def is_about(self, noun: str) -> bool:
        return bool(self.headings(noun)) or any(words(c.name) == (noun,) for c in headers(self._look)[:1])

    def tells_records_apart(self, word: str) -> bool:
        return stem(word) in self._in_records

    def only_names_the_topic(self, word: str) -> bool:
        return self.is_topic(word) and word.islower() and not self.tells_records_apart(word)

    def saying(self, text: str) -> list[list[Control]]:
        return [record for record, told in zip(self.series, self._told, strict=True) if stems(text) <= told]

    def mentioned(self, text: str) -> list[list[Control]]:
        """The records that hold every telling word of the text. A whole name beats a part of one."""
        text = _LINKS.sub("", text)
        named = {word.lower() for word in re.findall(r"\b[A-Z]\w+", text)} - {"the"}
        said = [word for word in words(text) if word in named or _IDLE.isdisjoint((word, stem(word)))]
        wanted = {stem(word) for word in said}
        if not wanted:  # A heading may have only such words: "Your devices".
            titles = [c for c in self._look.controls if c.type == "Text" and words(c.name[:80]) == words(text) != ()]
            return [self.around(title) for title in titles if not self.holding(title) and not text.islower()]
        if all(len(word) < 2 and not word.isdigit() for word in wanted):
            return []
        if found := self._holding(wanted):
            return found
        # "the critical ticket", "invoice 1042", "high priority". With a capital, it would be a part of the name.
        spare = {stem(word) for word in said if self.is_topic(word) and re.search(rf"\b{re.escape(word)}", text)}
        rest = wanted - (spare - self._in_records) if spare else wanted
        return self._holding(rest) if rest and rest != wanted else []

    @cached_property
    def _told(self) -> list[frozenset[str]]:
        """For each record, the words of its cells and titles."""
        cells = ([cell.text[:200] for cell in record if cell.type in _TITLES or cell.value] for record in self.series)
        return [frozenset().union(*map(stems, texts)) for texts in cells]

    @cached_property
    def _in_records(self) -> frozenset[str]:
        return frozenset().union(*self._told)

    @cached_property
    def _anywhere(self) -> frozenset[str]:
        texts = {text for c in self._look.controls for text in (c.name, c.value or "", *c.within)}
        return frozenset().union(*(stems(text[:200]) for text in texts))

    def acted_on(self, text: str) -> tuple[list[Control], str] | None:
        """ "Put the lamp in the basket": the one record that the words mention, and "Put it in the basket"."""
        tokens = text.split()
        said = [stems(token) - _IDLE for token in tokens]
        commands = frozenset().union(
            *(stems(c.name) for record in self.series[:3] for c in record if c.type == "Button")
        )
        marks = [index for index, own in enumerate(said) if index and own and own <= self._in_records]
        if not marks or _COMPARISON.search(text):
            return None
        wanted = frozenset().union(*(said[index] for index in marks))
        found = [record for record, own in zip(self.series, self._told, strict=True) if wanted <= own]
        if len(found) != 1:
            return None
        start, end = marks[0], marks[-1] + 1
        clause = next((index for index in range(2, start) if tokens[index] in ("that", "which", "who")), start)

        def spare(index: int) -> bool:
            return said[index] <= self._topic and tokens[index].islower()

        while (
            start > 1
            and tokens[start] not in ("the", "my")
            and (spare(start - 1) or start - 1 >= clause - 1 < marks[0] - 1)
        ):
            start -= 1
        end += end < len(tokens) and tokens[end] not in _JOINTS and spare(end)
        rest = [tokens[index] for index in range(1, len(tokens)) if index not in marks]
        # A name or a figure that is left over tells of another record, and so does the "red" of "the red lamp".
        other = any(not token.islower() or not token.isalpha() for token in rest if not stems(token) <= commands)
        whole = (start == 1 or tokens[start] in ("the", "my", *_JOINTS)) and (tokens[end:] or ["to"])[0] in _JOINTS
        between = all(spare(index) for index in range(marks[0], marks[-1]) if index not in marks)
        return (found[0], " ".join((*tokens[:start], "it", *tokens[end:]))) if whole and between and not other else None

    def _holding(self, wanted: set[str]) -> list[list[Control]]:
        found = list(self._candidates(wanted)) if wanted <= self._anywhere else []
        whole = [
            members
            for texts, members in found
            if any(wanted - _IDLE == set(map(stem, words(t))) - _IDLE for t in texts)
        ]
        return whole or [members for _, members in found]

    def _candidates(self, wanted: set[str]) -> Iterator[tuple[Sequence[str], list[Control]]]:
        controls = self._look.controls
        for row, told in zip(self.series, self._told, strict=True):
            if wanted <= told:
                yield [cell.text[:200] for cell in row if cell.type in _TITLES or cell.value], row
        groups = [name for name in dict.fromkeys(n for c in controls for n in c.within) if wanted <= stems(name)]
        for name in groups:
            yield [name], [control for control in controls if name in control.within]
        for title in controls:
            fits = len(title.name) < 80 and title.name not in groups and wanted <= stems(title.name)
            if fits and not self.holding(title) and len(members := self.around(title)) > 1:
                yield [title.name], members
