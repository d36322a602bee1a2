"""What belongs together on the screen: rows and cards, the sections under headings, and columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from surehand.decider.places.cards import cards
from surehand.decider.results.english import listed, read, roots, roots_of
from surehand.naming import CONTAINERS, ITEMS
from surehand.screen import Control, Layer, Look

Record = list[Control]
"""A row or a card."""
WORDED = ("Text", "Hyperlink", *ITEMS)
FIELDS = ("Edit", "ComboBox", "Spinner", "Slider", "ProgressBar")
_ROW_NOUN = re.compile(
    r"(?:(?:\d|^(?:Search|Filter|Your|My|All)) (?=[a-z]+s\b)|^(?:New|Add|Create)(?: an?)?"
    r"(?: new)? )([A-Za-z]{3,})(?: found)?(?:$|, )"
)
_COMMON_ROWS = listed("order customer user contact booking invoice person employee event appointment ticket note")
_ENGLISH = listed(
    "the and of to for with file edit view help search save cancel close add new name delete open all your my settings"
    " home back next previous log sign show remove apply select by from ok yes"
)
_FIGURE = re.compile(r"[-−+]?[$€£]?\d[\d.,:]* ?(?:[%€]|[A-Za-z]{1,7})?")
_TALLEST_LINE = 22
"""Of plain text. Cards with headings are alike, whatever else they hold."""
_CARD_GAP = 24
_INDENT = 24


class Layout:
    def __init__(self, look: Look) -> None:
        on_page = any(control.layer is Layer.PAGE for control in look.controls)
        self.controls = [control for control in look.controls if control.layer or not on_page]
        """Without the browser's own bars."""
        self._surroundings: dict[int, frozenset[str]] = {}

    @cached_property
    def headings(self) -> list[Control]:
        """A look does not tell headings from other text, but on a page they are taller."""
        texts = [c for c in self.controls if c.type == "Text" and c.layer and c.name and not c.box.empty]
        lines = sorted(c.box.height for c in texts)
        usual = min(lines[len(lines) // 3], 20) if lines else 0
        # A text of several lines is tall too, but narrow for its letters.
        return [
            c
            for c in texts
            if not c.row
            and not _FIGURE.fullmatch(c.name)
            and c.box.height >= 1.14 * usual
            and 0.3 < c.box.width / len(c.name) / c.box.height < 0.9
        ]

    @cached_property
    def heading_ids(self) -> frozenset[str]:
        return frozenset(heading.id for heading in self.headings)

    @cached_property
    def sections(self) -> dict[str, tuple[Control, ...]]:
        """The headings over each control, outermost first."""
        headings = self.heading_ids
        over: tuple[Control, ...] = ()
        found = {}
        for control in self.controls:
            box = control.box
            if not box.empty:
                over = tuple(h for h in over if h.layer is control.layer and h.box.x - _INDENT <= box.x)
                over = tuple(h for h in over if h.box.y < box.bottom)
            if control.id in headings:
                over = tuple(h for h in over if h.box.height > box.height + 1)
            found[control.id] = over
            over += (control,) * (control.id in headings)
        return found

    @cached_property
    def records(self) -> list[Record]:
        """The rows that the look reports, and runs of controls whose shape repeats."""
        rows: dict[str, Record] = defaultdict(list)
        for control in self.controls:
            if control.row and control.type != "HeaderItem":
                rows[control.row].append(control)
        runs = [run for run in self._runs() if _shape(run) and not (len(run) == 2 and run[0].id in self.captions)]
        shapes = Counter(map(_shape, runs))
        headers = {control.row for control in self.controls if control.type == "HeaderItem"}
        filled = [row for key, row in rows.items() if key not in headers or any(c.type in WORDED for c in row)]
        sizes = Counter(row[0].parent for row in filled)
        filled = [row for row in filled if sizes[row[0].parent] > 1 or not _is_note(row)]
        taken = {control.id for card in self._cards for control in card}
        runs = [run for run in runs if shapes[_shape(run)] > 1 and taken.isdisjoint(c.id for c in run)]
        return [*filled, *self._cards, *runs]

    @cached_property
    def _cards(self) -> list[Record]:
        """Those with a heading, which would else be taken for sections."""
        page = [control for control in self.controls if control.layer is Layer.PAGE and not control.box.empty]
        return [
            card for series in cards(page) if all(own[0].id in self.heading_ids for own in series) for card in series
        ]

    @cached_property
    def record_of(self) -> dict[str, Record]:
        return {control.id: record for record in self.records for control in record}

    def _runs(self) -> Iterator[Record]:
        headings = self.heading_ids
        run: Record = []
        for control in self.controls:
            apart = control.row or control.id in headings or control.type in (*CONTAINERS, "MenuItem")
            if run and (apart or not _continues(run, control)):
                yield run
                run = []
            if control.layer is Layer.PAGE and not apart:
                run.append(control)
        yield run

    @cached_property
    def captions(self) -> dict[str, str]:
        """What a control is called by something else: a cell by its column, a field or choice by the text before it."""
        headers: dict[str, list[Control]] = defaultdict(list)
        found: dict[str, str] = {}
        last = None
        for control in self.controls:
            if control.type == "HeaderItem":
                headers[control.parent] += [control] * (control.row == (headers[control.parent] or [control])[0].row)
            elif control.row and control.value is None and control.parent in headers:
                columns = headers[control.parent]
                column = max(columns, key=lambda header: _overlap(header, control))
                found |= {control.id: column.name} if _overlap(column, control) >= 0 else {}
            elif last and last.type == control.type == "RadioButton" and last.id in found:
                found[control.id] = found[last.id]
            elif last and last.type in ("Text", "CheckBox") and last.box.level_with(control.box):
                unnamed = control.type in (*FIELDS, "CheckBox") and control.name.lower() in ("", "enabled", "on", "yes")
                if (
                    unnamed
                    or (control.type == "Spinner" and last.type == "CheckBox")
                    or (control.type in ("RadioButton", "Text", "Button", "ComboBox") and last.name.endswith(":"))
                ):
                    found[control.id] = last.name
            last = control
        return dict(self._figures()) | dict(self._beside_buttons()) | found

    def _figures(self) -> Iterator[tuple[str, str]]:
        """A figure goes by the words that stand alone beside, above or below it, if those of just one side do."""
        texts = [c if c.type == "Text" and c.layer is Layer.PAGE and not c.row else None for c in self.controls]
        for before, figure, after in zip((None, *texts), texts, (*texts[1:], None), strict=False):
            if figure and _FIGURE.fullmatch(figure.name):
                words = [c for c in (before, after) if c and len(c.name) < 30 and not re.search(r"[\d.!?]", c.name)]
                level = [c for c in (before, after) if c and c.box.level_with(figure.box)]
                stacked = [c for c in words if abs(c.box.x - figure.box.x) < 20 and _apart(c, figure) < 8]
                if len(stacked) == 1 or (before in words and level == [before]):
                    yield figure.id, (stacked if len(stacked) == 1 else level)[0].name

    def _beside_buttons(self) -> Iterator[tuple[str, str]]:
        """A field without a name goes by what its buttons have in common, as "Zoom in" and "Zoom out" do."""
        for at, control in enumerate(self.controls):
            if control.type in FIELDS[:3] and not (control.name or control.row or "multiline" in control.states):
                after = (c for c in self.controls[at + 1 : at + 7] if c.parent != control.id and c.text != control.text)
                near = takewhile(lambda c: c.type in ("Button", "CheckBox"), after)
                names = [c.name.lower().split() for c in near if c.type == "Button" and _apart(c, control) < 12]
                if len(names) > 1 and len(shared := set(names[0]) & set(names[1])) == 1 < len(names[0]):
                    yield control.id, shared.pop()

    @cached_property
    def branches(self) -> dict[str, str]:
        """The name of the open branch of a tree that each row hangs from."""
        found: dict[str, str] = {}
        above: list[Control] = []
        for record in self.records:
            first = lead(record)
            above = [branch for branch in above if branch.parent == first.parent and branch.box.x < first.box.x]
            found |= {control.id: branch.name for branch in above for control in record}
            above += [first] * any("expanded" in control.states for control in record)
        return found

    @cached_property
    def row_nouns(self) -> frozenset[str]:
        """What the window calls its rows: "tickets", if it counts "23 tickets" or has a button "New ticket"."""
        outside = [c for c in self.controls if c.id not in self.record_of and c.type != "MenuItem"]
        nouns = [found[1] for c in outside if c.type != "Hyperlink" and (found := _ROW_NOUN.search(c.name[:80]))]
        titles = [c.text for c in outside if c.id in self.heading_ids or c.type in ("ComboBox", "Table", "List")]
        nouns += [title.split()[-1] for title in titles if title.endswith("s") and len(title) < 40]
        leads = {self.captions.get(lead(record).id, "") for record in self.main if lead(record).name[:1] == "#"}
        nouns += [noun for noun in leads if noun.isalpha() and len(noun) > 3]  # "Build", over #204.
        return roots(" ".join(nouns)) if self.is_english else _COMMON_ROWS | roots(" ".join(nouns))

    @cached_property
    def is_english(self) -> bool:
        """If not, an English name for a control finds nothing."""
        return len(_ENGLISH & roots_of(word for control in self.controls for word in read(control.name[:80]))) > 1

    @cached_property
    def main(self) -> list[Record]:
        """The records of the one list that is far larger than any other, or alone has columns."""
        headed = [record for record in self.records if record[0].row and lead(record).id in self.captions]
        sizes = Counter(family(record) for record in headed or self.records for _ in record).most_common(2)
        if not sizes or (len(sizes) > 1 and sizes[0][1] < 2 * sizes[1][1]):
            return []
        return [record for record in self.records if family(record) == sizes[0][0]]

    def around(self, control: Control) -> list[str]:
        """The names of its groups and sections, and the other texts of its row."""
        row = (c.text for c in self.record_of.get(control.id, ()) if c.type in WORDED and c is not control)
        branch = [self.branches[control.id]] if control.id in self.branches else []
        return [*control.within, *(heading.name for heading in self.sections.get(control.id, ())), *branch, *row]

    def surroundings(self, control: Control) -> frozenset[str]:
        if id(control) not in self._surroundings:
            self._surroundings[id(control)] = frozenset().union(*map(roots, self.around(control)))
        return self._surroundings[id(control)]

    def is_lead(self, control: Control) -> bool:
        """Whether a row or card goes by this control's name."""
        return control.id in self.record_of and lead(self.record_of[control.id]) is control

    def records_among(self, controls: Sequence[Control]) -> list[Record]:
        ids = {control.id for control in controls}
        return [record for record in self.records if lead(record).id in ids]


def lead(record: Record) -> Control:
    return next((control for control in record if control.type in WORDED and control.name), record[0])


def family(record: Record) -> object:
    """Equal for the records of one table, list or board."""
    first = lead(record)
    return first.parent if record[0].row else first.box.height if first.box.height > _TALLEST_LINE else _shape(record)


def _is_note(row: Record) -> bool:
    """A list says "Nothing found." or "Loading…" in a row of its own."""
    return len(row) == 1 and re.search(r"[.…]$|^(?:No|Nothing) ", row[0].name) is not None


def _continues(run: Record, control: Control) -> bool:
    last = run[-1]
    if last.box.level_with(control.box) and control.box.x > last.box.x:
        return True
    wide = len(run) > 1 and run[0].box.level_with(last.box)
    close = -4 <= control.box.y - last.box.bottom <= _CARD_GAP and abs(control.box.x - run[0].box.x) <= 2 * _INDENT
    return close and last.type in WORDED and not (wide and last.box.x - run[0].box.x > 300)


def _shape(run: Record) -> tuple[str, int, int] | None:
    """Texts that only stand one under the other are no card."""
    texts = [control for control in run if control.type in WORDED]
    if len(texts) < 2 or all(text.type == "Hyperlink" for text in texts):
        return None
    if not run[0].box.level_with(run[-1].box) and (len(texts) > 6 or len(texts) == len(run) > 3):
        return None
    one, other = texts[0].box, texts[1].box
    return texts[0].type, round((other.x - one.x) / 8), round((other.y - one.y) / 8)


def _overlap(header: Control, cell: Control) -> int:
    return min(header.box.right, cell.box.right) - max(header.box.x, cell.box.x)


def _apart(one: Control, other: Control) -> int:
    """From top to bottom."""
    return max(one.box.y, other.box.y) - min(one.box.bottom, other.box.bottom)
