"""Claims about how many there are."""

import operator
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from surehand.checks import Verdict
from surehand.decider.results import messages, progress
from surehand.decider.results.claims import Claim
from surehand.decider.results.english import NUMBER, Words, beyond, content, listed, number, pieces, roots, roots_of
from surehand.decider.results.kinds import DOCUMENTS, NOUNS, RECORDS
from surehand.decider.results.layout import family
from surehand.decider.results.places import main_list, place
from surehand.decider.results.scene import Scene
from surehand.decider.results.sentences import several
from surehand.decider.results.states import STATES
from surehand.decider.results.values import COMPARISONS, held
from surehand.screen import Control

_HOW_MANY = re.compile(rf"(?:only |exactly |({'|'.join(COMPARISONS)}) )?({NUMBER}|no) (.+)", re.I)
_PAGED = re.compile(r"(\d+ ?(?:[-–]|to) ?\d+) of ([\d,]+)( \w+)?")
_IDLE = listed("find total show list remain leave left match display")
"""Words that do not change what a stated number counts."""
_ANY = listed("item entry object element record result")
_WHOLE = listed("document presentation workbook file archive folder database")


def count(noun: str, where: str, scene: Scene, in_view: bool = False) -> Decimal | None:
    """The number that the screen states, or else the number of such controls. A list may have more than it shows."""
    said = beyond(content(noun), frozenset(("total",)))
    among: Sequence[Control] | None = scene.layout.controls
    if beyond(content(where), _WHOLE):
        among = place(where, scene)
    if among is None or not said:
        return None
    everywhere = among is scene.layout.controls
    stated = _stated(said, among, everywhere, scene)
    paged = {
        number(found[2])
        for c in messages.texts(scene)
        if (found := _PAGED.search(c.name)) and not beyond(said, roots(found[3] or "") | _ANY)
    }
    if paged and not in_view and not stated and any(_PAGED.search(control.name) for control in among):
        return paged.pop() if len(paged) == 1 else None
    if stated:
        return stated.pop() if len(stated) == 1 else None
    counted = _counted(noun, said, among, everywhere, scene)
    if counted is None and re.fullmatch(r"the (?:\w+ )?(?:list|table)", where, re.I):
        return count(noun, "", scene, in_view=True)
    return None if counted is None else Decimal(counted)


def _stated(said: Words, among: Sequence[Control], everywhere: bool, scene: Scene) -> set[Decimal]:
    """ "3 trains found", "Slide 1 of 2", and "Backlog (3)" over a section."""
    found = set()
    general = not beyond(said, _ANY)
    for control in messages.texts(scene, among):
        for piece in pieces(control.name) if control.id not in scene.layout.record_of else ():
            words = content(piece)
            rest = [word for word in words if not word.numeric]
            fits = not beyond(said, roots(piece)) or (general and bool(roots(piece) & _ANY))
            if not (words and fits) or beyond(rest, roots_of(said) | _IDLE | (_ANY if general else set())):
                continue
            position = re.fullmatch(r"\s*[^\d\s]+ \d+ of (\d+)\s*", piece)
            if position or (words[0].numeric and len(rest) == len(words) - 1):
                found.add(number(position[1] if position else piece))
    for control in among if not general else ():
        badge = re.fullmatch(r"(.+) \((\d+)\)", control.name)
        if badge and not beyond(said, roots(badge[1])) and not beyond(content(badge[1]), roots_of(said)):
            found.add(number(badge[2]))
    badge = re.search(r"\((\d+)(?: items?)?\)$", among[0].name) if among and not everywhere else None
    if badge and among[0] in scene.layout.headings and not beyond(said, _ANY if "item" in badge[0] else RECORDS):
        found.add(number(badge[1]))
    return {figure for figure in found if figure is not None}


def _counted(noun: str, said: Words, among: Sequence[Control], everywhere: bool, scene: Scene) -> int | None:
    if (
        not scene.whole
        or scene.scrolled
        or progress.signs(scene, (c for c in among if c.id not in scene.layout.record_of))
        or any("truncated" in c.states and c.value is None for c in among)
    ):
        return None
    items = [control for control in among if control.type == "MenuItem"]
    if items and len(items) == len(among):
        return len(items) if not beyond(said, listed("item entry option command choice action")) else None
    if any(control.value is not None and control.type == "DataItem" for control in among):
        return None  # A spreadsheet's rows have no end.
    front = scene.look.window
    titles = " ".join((*(heading.name for heading in scene.layout.headings), front.title if front else ""))
    if len(said) == 1 and (
        not beyond(said, RECORDS | scene.layout.row_nouns) or (not beyond(said, roots(titles)) and beyond(said, NOUNS))
    ):
        rows = main_list(scene) if everywhere else among
        records = scene.layout.records_among(rows or ())
        listing = records or any(control.type in ("Table", "List", "Tree") for control in rows or ())
        return len(records) if listing and len(set(map(family, records))) < 2 else None
    found = scene.find(f"all {noun}", None, among)
    return len(found.controls) if found and found.kind and len({c.type for c in found.controls}) == 1 else None


def there_are(claim: Claim, scene: Scene) -> Verdict:
    parts = _HOW_MANY.fullmatch(claim.written(claim.bare))
    wanted = number(parts[2].lower().replace("no", "0")) if parts else None
    in_view = claim.how.startswith(("list", "show", "display", "visible"))
    found = count(parts[3], claim.written(claim.place), scene, in_view) if parts else None
    if not parts or wanted is None or found is None:
        return None
    return bool(COMPARISONS.get((parts[1] or "").lower(), operator.eq)(found, wanted))


def has(claim: Claim, scene: Scene) -> Verdict:
    states_it = re.fullmatch(r"(?:total|count|counter|footer|summary|status(?: bar)?)(?: at the \w+)?", claim.bare)
    return there_are(replace(claim, subject=claim.value, place="" if states_it else claim.subject), scene)


def are_all(claim: Claim, scene: Scene) -> Verdict:
    """For "only A and B": whether no other row is in that place, or no other of their kind in that state."""
    found = [scene.find(claim.written(name)).controls for name in several(claim.subject)]
    layout = scene.layout
    if not all(found) or scene.look.more:
        return None
    if state := {"checked": "checked", "selected": "selected"}.get(STATES.get(claim.how, "")):
        one = found[0][0]
        alike = [c for c in layout.controls if (c.type, c.parent) == (one.type, one.parent)]
        chosen = {c.row or c.id for c in alike if scene.state_of(c, state)}
        return len(chosen) == len(found) or None
    listed_ = claim.how in ("in", "on", "there", "left", "listed", "shown", "displayed", "visible", "appear", "appears")
    return (listed_ and count("rows", claim.written(claim.place), scene, in_view=True) == len(found)) or None


def counted_by(subject: str, scene: Scene) -> Decimal | None:
    """ "The number of cards in Backlog", "the Backlog count", "the object count"."""
    if parts := re.fullmatch(r"(?:the )?(?:total )?(?:number|count) of (.+?)(?: (?:in|on|under) (.+))?", subject, re.I):
        return count(parts[1], parts[2] or "", scene)
    if re.fullmatch(r"the (?:count|counter)", subject, re.I) and not held(subject, scene):
        tallies = [c.name for c in messages.texts(scene) if re.fullmatch(r"\d+ [a-z]+", c.name)]
        return number(tallies[0]) if len(tallies) == 1 else None
    if parts := re.fullmatch(r"(?:the )?(\w+) count (?:in|of|for) (.+)", subject, re.I):
        return count(parts[1], parts[2], scene)
    if parts := re.fullmatch(r"(?:the )?(.+?)(?:['’]s)? (?:count|counter|badge|tally)", subject, re.I):
        if len(given := set(held(subject, scene))) == 1 and (figure := given.pop()).isdigit():
            return Decimal(figure)
        found = count("items", parts[1], scene) if beyond(content(parts[1]), DOCUMENTS) else None
        return count(parts[1], "", scene) if found is None and parts[1].islower() else found
    return None


def is_number(claim: Claim, scene: Scene) -> Verdict:
    found, wanted = counted_by(claim.placed, scene), number(claim.meant(claim.value))
    return None if found is None or wanted is None else found == wanted
