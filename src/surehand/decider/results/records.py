"""Claims about a row or card: what its cells say, and where it stands among the others."""

import re
from decimal import Decimal
from itertools import pairwise

from surehand.checks import Verdict, same_name
from surehand.decider.results.claims import Claim
from surehand.decider.results.english import (
    DENIALS,
    beyond,
    content,
    denies,
    listed,
    number,
    pieces,
    read,
    roots,
    roots_of,
)
from surehand.decider.results.kinds import RECORDS
from surehand.decider.results.layout import FIELDS, WORDED, Record, family, lead
from surehand.decider.results.places import place
from surehand.decider.results.scene import Found, Scene
from surehand.decider.results.sentences import several
from surehand.screen import Control

_LINKS = listed("show read say display mark list flag reach stand set label")
"""Verbs that add nothing to "is"."""
_ATTRIBUTES = listed("status state size price assign belong own date type priority")
"""What a cell may be, where no header says it."""
_OF = re.compile(r"(?:the )?(\w+(?: date)?) (?:of|for) (.+)|(.+)['’]s (\w+(?: date)?)", re.I)
_RELATIONS = listed("from by before after above below over under than")
_UNITS = listed("$ € £ %")


def _rows(name: str, scene: Scene) -> Found:
    return scene.find(name, lambda control: control.id in scene.layout.record_of and control.type in WORDED)


def has_cell(claim: Claim, scene: Scene) -> Verdict:
    """ "The stool is sold out", "a.txt was shared by Yusuf", "the size of a.txt is 5 KB"."""
    name, said = claim.name, claim.meant(claim.value)
    parts = _OF.fullmatch(name)
    if parts and beyond(content(attribute := parts[1] or parts[4]), RECORDS):
        name, said = parts[2] or parts[3], f"{attribute.lower()} {said}"
    if re.match(r"(?:and|or) ", said) or re.search(r"\b(?:or|if|unless|will)\b", claim.value):
        return None
    found = _rows(name, scene)
    if (found.quantifier == "all" or (claim.denial and found.quantifier)) and (scene.look.more or not scene.whole):
        return None
    verdicts: dict[str, Verdict] = {}
    for control in found.controls:
        # One thing may have a row in two lists, which say different things about it.
        key = control.name if scene.layout.is_lead(control) else control.id
        verdicts[key] = verdicts.get(key) or _says(control, said, scene, bool(claim.denial))
    return found.verdict(lambda c: verdicts[c.name if scene.layout.is_lead(c) else c.id])


def _says(subject: Control, said: str, scene: Scene, denied: bool) -> Verdict:
    layout = scene.layout
    cells = [c for c in layout.record_of[subject.id] if c.type in (*WORDED, *FIELDS) and not c.unsure]
    if offered := re.fullmatch(r"(?:an? |its own )?(.+) (?:button|link)s?", said):
        names = [c.name for c in layout.record_of[subject.id] if c.type in ("Button", "Hyperlink")]
        return all(any(same_name(name, one) for name in names) for one in several(offered[1])) or None
    own = " ".join(word for word in said.split() if not word.islower() or not roots(word) & layout.row_nouns)
    said = own if content(own) else said
    labels = {c.id: layout.captions.get(c.id, "") if c.value is None else c.name for c in cells}
    if any(_cell_says(cell.text, labels[cell.id], said) for cell in cells):
        return True
    # What a column is called matters little if the value is in no other, and no other column is called so.
    named = re.fullmatch(r"(?:an? |the )?((?:[a-z]+|[A-Z]{2,})(?: [a-z]+)?) (?:of )?([A-Z\d$€£].*)", said)
    if named and not roots(named[1]) & (roots(" ".join(labels.values())) | DENIALS | _RELATIONS):
        holders = [cell for cell in cells if same_name(cell.text, named[2]) and cell is not subject]
        free = not labels[holders[0].id] and re.search(r"\d[.:]\d+[.:]|@", named[2]) if holders else False
        if len(holders) == 1 and (free or named[1] in ("status", "state")):
            return True
    wanted = roots_of(content(said)) - _UNITS
    if not denied or subject.drawn or len(cells) < 2 or any(wanted & roots(cell.text) for cell in cells):
        return None
    if any(word.proper for word in content(said)) and not beyond(
        (w for w in content(said) if not w.proper), _ATTRIBUTES
    ):
        return False
    # What another row says in some column, or this one said before, would have been found.
    layouts = (layout, scene.earlier.layout)
    others = {
        (c.text, one.captions.get(c.id, ""))
        for one in layouts
        for c in one.controls
        if c.id in one.record_of and c.type in WORDED
    }
    return False if any(_cell_says(text, label, said) for text, label in others) else None


def _cell_says(text: str, label: str, said: str) -> bool:
    """Whether the words are those of whole pieces of the cell, and perhaps its label's."""
    ours = content(said)
    known = (
        roots(text)
        | roots(label)
        | roots(re.sub(r"(?<=\w{4})[eo]r\b", "", label))
        | _LINKS
        | (_ATTRIBUTES if not label else {"date"})
    )
    if beyond(ours, known):
        return False
    used = [piece for piece in pieces(text) if roots_of(content(piece)) & roots_of(ours)]
    if not used or denies(ours) != denies(read(text)):
        return False
    theirs = [word for piece in used for word in content(piece)]
    exact = {word.text for word in read(said)}
    if any(word.text not in exact and (word.past or word.ongoing) for word in theirs):
        return False
    if any(
        word.text not in {other.text for other in theirs} and (word.past or word.ongoing) and word.roots & roots(text)
        for word in ours
    ):
        return False
    figures = [[word.text for word in words if word.numeric] for words in (ours, theirs)]
    return not beyond(theirs, roots_of(ours) | _UNITS | RECORDS) and figures[0] == figures[1]


def mixes_rows(clause: str, scene: Scene) -> bool:
    """ "A row with Anna and Oslo" is one row, although each of the two is in some row."""
    layout = scene.layout
    for one in re.split(r"\b(?:[Aa]n?|[Oo]ne|another) (?=\w)", clause)[1:]:
        noun = re.match(r"(?:new |single )?(\w+) (?!list|table)(.+)", one)
        if noun and roots(noun[1]) & ((RECORDS | layout.row_nouns) - {"file"}):
            rows = [roots(" ".join(cell.text for cell in record)) for record in layout.records]
            cells = [word for word in content(noun[2]) if any(word.roots & row for row in rows)]
            if cells and all(beyond(cells, row) for row in rows):
                return True
    return False


def _list_of(control: Control, among: list[Control] | None, scene: Scene) -> list[Record]:
    """The records that a control's own is one of, in their order."""
    layout = scene.layout
    own = layout.record_of[control.id]
    records = layout.records if among is None else layout.records_among(among)
    section = layout.sections[control.id]
    records = [r for r in records if family(r) == family(own) and layout.sections[r[0].id] == section]
    return records if own in records and scene.in_order(map(lead, records)) else []


def stands(claim: Claim, scene: Scene) -> Verdict:
    """ "Emma is first in the list"."""
    index = {"first": 0, "top": 0, "second": 1, "third": 2, "last": -1, "bottom": -1, "end": -1}[claim.how]
    among = (
        None if not claim.place or claim.place.startswith("its ") else place(claim.written(claim.place), scene) or []
    )
    if index < 0 and scene.look.more:
        return None

    def test(control: Control) -> Verdict:
        records = _list_of(control, among, scene)
        return any(control in record for record in records[index:][:1]) if records else None

    return _rows(claim.name, scene).verdict(test)


def precedes(claim: Claim, scene: Scene) -> Verdict:
    one, other = (_rows(name, scene).controls for name in (claim.name, claim.written(claim.value)))
    records = _list_of(one[0], None, scene) if len(one) == len(other) == 1 else []
    at = [index for control in (*one, *other) for index, record in enumerate(records) if control in record]
    return (at[0] < at[1]) == (claim.how in ("before", "above")) if len(set(at)) == 2 else None


_DESCENDING = re.compile(r"descending|z(?: to |-)a|(?:high|larg|bigg)\w* (?:first|to \w+)|reverse")
_ASCENDING = re.compile(r"ascending|a(?: to |-)z|(?:low|small|cheap)\w* (?:first|to \w+)|alphabetical(?:ly)?")


def is_sorted(claim: Claim, scene: Scene) -> Verdict:
    """By the cells of a column. Dates and sizes with mixed units are not compared."""
    said = claim.meant(claim.value).lower()
    down, up = _DESCENDING.search(said), _ASCENDING.search(said)
    column = beyond(content(_ASCENDING.sub("", _DESCENDING.sub("", said))), listed("order column"))
    layout = scene.layout
    orders = [c.text for c in layout.controls if c.type == "ComboBox" and "sort" in roots(c.name)]
    named = place(claim.name, scene) or _rows(f"all {claim.written(claim.bare)}", scene).controls
    if named and len(orders) == 1 and roots_of(content(said)) == roots_of(content(orders[0])):
        return True
    cells = [
        c
        for c in layout.controls
        if c.row and c.type in WORDED and column and not beyond(column, roots(layout.captions.get(c.id, "")))
    ]
    if not named or len({layout.captions[c.id] for c in cells}) != 1 or not scene.in_order(cells):
        return None
    keys = _sort_keys([cell.text for cell in cells])
    if len(set(keys)) < 2:
        return None
    rising, falling = (all(a <= b for a, b in pairwise(keys[::step])) for step in (1, -1))
    return falling if down else rising if up else rising or falling


def _sort_keys(texts: list[str]) -> list[tuple[Decimal, str]]:
    figures = [number(text) for text in texts]
    units = {tuple(word.text for word in read(text) if not word.numeric) for text in texts}
    if None not in figures and len(units) == 1:
        return [(figure or Decimal(), "") for figure in figures]
    plain = all(not text[:1].isdigit() or re.match(r"\d{4}-\d\d-\d\d", text) for text in texts)
    return [(Decimal(), text.casefold()) for text in texts] if plain else []
