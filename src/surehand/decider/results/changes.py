"""Claims about what has changed since the look before the step."""

import re
from dataclasses import replace
from decimal import Decimal

from surehand.checks import Verdict, every, negate
from surehand.decider.results import counts, presence, progress, records, states, values
from surehand.decider.results.claims import Claim
from surehand.decider.results.english import NUMBER, beyond, content, number
from surehand.decider.results.kinds import APPLICATION, RECORDS
from surehand.decider.results.places import place
from surehand.decider.results.scene import Scene

UP = (
    r"(?:go(?:es|ne)?|went) up|increase[sd]?|rises?|rose|risen|gr[oe]w[sn]?|climb(?:s|ed)?|(?:is )?"
    r"(?:higher|longer|larger)"
)
DOWN = (
    r"(?:go(?:es|ne)?|went) down|decrease[sd]?|drop(?:s|ped)?|falls?|fell|fallen|shr[iau]nks?|(?:is )?reduced"
    r"|(?:is )?(?:lower|shorter|smaller)"
)
_ORDINALS = ("second", "third", "fourth", "fifth", "sixth")


def changed(claim: Claim, scene: Scene) -> Verdict:
    if scene.before is None:
        return None
    if not beyond(content(claim.placed), APPLICATION | {"something", "anything"}):
        return not scene.unchanged if scene.whole else None
    was, now = (_reading(claim.placed, one) for one in (scene.earlier, scene))
    return was != now if was and now else None


def unchanged(claim: Claim, scene: Scene) -> Verdict:
    return negate(changed(claim, scene))


def _reading(subject: str, scene: Scene) -> object:
    if (figure := counts.counted_by(subject, scene)) is not None:
        return [figure]
    if found := values.held(subject, scene):
        return found if len(set(found)) == 1 else None
    if ticks := scene.find(subject, lambda control: "checkable" in control.states).controls:
        return [scene.state_of(ticks[0], "checked")] if len(ticks) == 1 else None
    return [(c.name, c.value) for c in place(subject, scene) or ()]


def _is(claim: Claim, value: str, scene: Scene) -> Verdict:
    if value in states.STATES and (verdict := states.state(replace(claim, how=value), scene)) is not None:
        return verdict
    if (
        claim.how.startswith("move")
        and (verdict := presence.there(replace(claim, how="in", place=value), scene)) is not None
    ):
        return verdict
    if claim.how.startswith("rename"):
        return presence.there(replace(claim, how="listed", subject=value), scene)
    claim = replace(claim, how="shows" if claim.bare.endswith(("title", "title bar")) else "", value=value)
    for rule in (counts.is_number, values.holds, records.has_cell):
        if (verdict := rule(claim, scene)) is not None:
            return verdict
    return None


def became(claim: Claim, scene: Scene) -> Verdict:
    """ "Changed to B" and "went from A to B"."""
    now = _is(claim, claim.value, scene)
    if claim.how.startswith("rename") and not beyond(content(claim.name), RECORDS | {"folder", "it"}):
        was = presence.there(replace(claim, how="listed", subject=claim.value), scene.earlier)
        return now if not now or (scene.stepped and not was) else None
    if claim.how.startswith("rename") and not claim.old:
        return replaced(claim, scene)
    if claim.old:
        moved_to = None if now and _is(claim, claim.value, scene.earlier) else now
        return every((moved_to, _is(claim, claim.old, scene.earlier)))
    # "Changes to B" may be said of a step that finds it so already; "changed to B" may not.
    moved_on = scene.stepped or (scene.acted and not claim.how.endswith("s"))
    return None if now and moved_on and _is(claim, claim.value, scene.earlier) else now


def _amount(subject: str, scene: Scene) -> Decimal | None:
    if (figure := counts.counted_by(subject, scene)) is not None:
        return figure
    if found := set(values.held(subject, scene)):
        return number(found.pop()) if len(found) == 1 else None
    return counts.count("rows", subject, scene)


def moved(claim: Claim, scene: Scene) -> Verdict:
    """ "Went up", "fell by 10", "dropped from 3 to 2"."""
    was, now = (_amount(claim.name, one) for one in (scene.earlier, scene))
    if was is None or now is None:
        return None
    verdicts = [now > was if re.fullmatch(UP, claim.how) else now < was]
    for word, figure in re.findall(rf"(from|to|by) ({NUMBER}|\x02\d+\x03)", claim.value):
        if word == "by" and figure.endswith("%"):
            return None
        verdicts.append({"from": was, "to": now, "by": abs(now - was)}[word] == number(claim.meant(figure)))
    return all(verdicts)


def _difference(things: str, where: str, sign: int, scene: Scene) -> Verdict:
    """Whether a place has "a card", "two more rows" or "a third line" more than it had, or fewer."""
    parts = re.fullmatch(
        rf"(?:(an?|another|{NUMBER}) )?(?:more |new |extra |additional |fewer |less "
        rf"|({'|'.join(_ORDINALS)}) )?([a-z]+)",
        things.lower(),
    )
    if not parts or things[1:] != things[1:].lower():
        return None
    was, now = (counts.count(parts[3], where, one) for one in (scene.earlier, scene))
    if was is None or now is None:
        return None
    if parts[2] and now != _ORDINALS.index(parts[2]) + 2:
        return False
    return (now - was) * sign == (number(parts[1]) or 1) if parts[1] else (now - was) * sign > 0


def gained(claim: Claim, scene: Scene) -> Verdict:
    """ "Done gained a card", "the list has one entry fewer"."""
    fewer = re.search(r"\b(?:fewer|less|lost|loses)\b", f"{claim.how} {claim.value}")
    things = re.sub(r" (?:more|fewer|less)?(?: ?than before)?$", "", claim.value)
    return _difference(claim.written(things), claim.name, -1 if fewer else 1, scene)


def came(claim: Claim, scene: Scene) -> Verdict:
    """ "A row was added", "two more rows showed up", "a.txt was moved to Archive"."""
    gone = claim.how in ("removed", "deleted", "disappeared")
    if (verdict := _difference(claim.name, claim.written(claim.place), -1 if gone else 1, scene)) is not None or gone:
        return verdict
    if claim.how == "moved" and not claim.place:
        return None
    there = replace(claim, how="listed" if claim.place else "added")
    now = presence.there(there, scene)
    found = scene.find(claim.name).controls
    # A button that has just come into view was not added by anyone, and nor was a message that names the thing.
    if not any(control.id in scene.layout.record_of or control.type == "TabItem" for control in found):
        return None
    if now and scene.earlier.in_dialog and not scene.earlier.layout.main and claim.how in ("added", "created"):
        # The dialog hid the list, so only what was typed or picked in it is known to be new.
        given = {c.text for c in scene.earlier.look.controls if c.text and (c.value or "selected" in c.states)}
        return any(cell.name in given for c in found for cell in scene.layout.record_of.get(c.id, [c])) or None
    return None if now and scene.acted and presence.there(there, scene.earlier) else now


def replaced(claim: Claim, scene: Scene) -> Verdict:
    old = replace(claim, value="", how="", denial="gone")
    new = replace(claim, subject=claim.value, value="", how="there")
    earlier = scene.earlier
    if presence.there(replace(old, subject=claim.value), earlier) and not progress.signs(earlier):
        return None
    # A dialog that asked for a new name has hidden the list, and showed the old one.
    asked = earlier.in_dialog and claim.how.startswith("rename") and earlier.text_is_there(claim.meant(claim.bare))
    return every(
        (asked or presence.there(old, earlier), negate(presence.there(old, scene)), presence.there(new, scene))
    )


def replaces(claim: Claim, scene: Scene) -> Verdict:
    return replaced(replace(claim, subject=claim.value, value=claim.subject), scene)
