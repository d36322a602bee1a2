"""Which records of a table, list or grid some words pick: the second, the one below another, or by a column's value."""

import re
from collections.abc import Callable
from dataclasses import replace

from surehand.decider.places import phrases
from surehand.decider.places.counting import nth
from surehand.decider.places.geometry import DOWN, LEFT, RIGHT, UP, beyond, frame, in_view, ranks
from surehand.decider.places.phrases import Count
from surehand.decider.places.records import RECORD, Records, stems
from surehand.decider.places.scope import Controls
from surehand.decider.places.tables import column, headers, table_of
from surehand.naming import normal
from surehand.screen import Look

Serves = Callable[[Controls], bool]
"""Whether a series has the control that is wanted."""
_STEP = re.compile(
    rf"the (?:next )?(?:{RECORD}) {phrases.JUST}(?:(?:to|on) the )?"
    r"(above|below|under|beneath|left|right|before|preceding|after|following)(?: of)? (?:the one (?:for|with) )?(.+)"
)
_NUMBERED = re.compile(r"(?:the )?(row|line|card|item|entry|track) (?:number |no\. |#)?([1-9]\d?)", re.I)
_CLAUSE = re.compile(r"(?:the |a )?\w+ (?:where|whose|with|having|that has) (?:the |an? )?(.+)")
_ANY_RECORD = "row|line|entry|item|record|card|tile|one|result|person|file|product|song|track"
_NO_RECORDS = re.compile(
    r"column|page|tab|section|group|table|list|menu|panel|pane|dialog|window|\w*bar|half|step|side|name"
)


class Series:
    def __init__(self, look: Look, records: Records, place: Callable[[str, Serves], Controls]) -> None:
        """`place` gives the controls of a place that the words name in turn."""
        self._look, self._records, self._place = look, records, place

    def picked(self, text: str, serves: Serves, loose: bool) -> Controls | None:
        """None if the words are of another form."""
        if step := _STEP.fullmatch(text):
            return self._neighbour(step[2], step[1])
        if (rows := self._by_value(text)) is not None:
            return rows
        if number := _NUMBERED.fullmatch(text):
            named = number[1].lower() != "row" and self._records.mentioned(number[2])
            return None if named else self._nth(Count(int(number[2]) - 1), number[1].lower(), "", "", serves)
        counted = phrases.counted(text)
        said = counted and re.fullmatch(r"(?:(.+?) )??([a-z]+)(?: (?:in|of|under|on) (.+))?", counted[1])
        if not counted or not said or _NO_RECORDS.fullmatch(said[2]):
            return None
        # "Delete the first attachment" is not about the first row of just any table.
        noun, records = said[2], self._records
        if loose and not (
            re.fullmatch(_ANY_RECORD, noun) or records.is_about(noun) or records.tells_records_apart(noun)
        ):
            return None
        return self._nth(counted[0], noun, said[1] or "", said[3] or "", serves) or None

    def _neighbour(self, text: str, word: str) -> Controls:
        found = self._records.mentioned(text)
        neighbours = []
        for series in self._records.groups:
            boxes = _outlines(series)
            grid = len(ranks(boxes, DOWN)) < len(boxes)
            order = ((LEFT, UP) if word in ("before", "preceding") else (RIGHT, DOWN))[not grid]
            own = [box for box, record in zip(boxes, series, strict=True) if record in found]
            if len(own) > 1:
                return []
            met = [other for box in own for other in beyond(box, boxes, phrases.WAYS.get(word, order))[:1]]
            neighbours += [control for other in met for control in series[int(other.label)]]
        return neighbours

    def _by_value(self, text: str) -> Controls | None:
        """ "the row where Status is Paid"."""
        if not (clause := _CLAUSE.fullmatch(text)):
            return None
        for head in headers(self._look):
            joint = r"(?: column| date)?(?: is| equals| says| reads| shows| of| set to| ?[=:])?"
            if value := re.fullmatch(rf"{re.escape(normal(head.name))}{joint} (.+)", normal(clause[1])):
                cells = column(head, self._look.controls, self._look)
                fitting = [c for c in cells if normal(c.text) == value[1]]
                fitting = fitting or [c for c in cells if frozenset() < stems(value[1]) <= stems(c.text[:200])]
                return [control for cell in fitting for control in self._records.holding(cell)]
        return None

    def _nth(self, count: Count, noun: str, which: str, where: str, serves: Serves) -> Controls:
        """ "the second | overdue | invoice | in the table"."""
        records = self._records
        groups = records.card_groups if noun in ("card", "tile") else records.groups
        if which in ("table", "data", "list") or records.only_names_the_topic(which):
            which = ""
        if which and not where and not records.saying(which):  # "the last Backlog card"
            which, where = "", which
        if which or (records.tells_records_apart(noun) and not re.fullmatch(RECORD, noun)):
            mentioned = records.saying(which or noun)
            groups = [[record for record in group if record in mentioned] for group in groups]
        if where and not re.fullmatch("the (?:table|list|listing|grid|results)", where):
            inside = set(map(id, self._place(where, serves)))
            groups = [[record for record in group if id(record[0]) in inside] for group in groups]
        groups = [group for group in groups if group]
        under = {id(control) for title in records.headings(noun) for control in records.around(title)}
        groups = [group for group in groups if id(group[0][0]) in under] or groups
        known = re.fullmatch(RECORD, noun) or records.is_topic(noun)
        if len(groups) > 1 or not known:
            groups = [group for group in groups if serves([control for record in group for control in record])]
        headed = {table_of(head, self._look) for head in headers(self._look)} - {""}
        groups = [group for group in groups if table_of(group[0][0], self._look) in headed] or groups
        if len(groups) != 1 or not (known or all(len(record) > 1 for record in groups[0])):
            return []
        rows = groups[0]
        lines = ranks(in_view(_outlines(rows)), DOWN)
        if noun == "row" and any(line[1:] for line in lines):  # In a grid, a row is a line of cards.
            rows = [[control for card in line for control in rows[int(card.label)]] for line in lines]
        firsts = [replace(row[0], type="", label=str(index)) for index, row in enumerate(rows)]
        found = nth(firsts, count, self._look, True)
        return rows[int(found[0].label)] if len(found) == 1 else []


def _outlines(series: list[Controls]) -> Controls:
    """Each record as one control, labelled with its index."""
    return [replace(record[0], box=frame(record), label=str(index)) for index, record in enumerate(series)]
