"""Claims about what a control, title, page or list holds, and about states."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from surehand.checks import Evidence, Verdict, equal, includes, negate, same_name, states_it
from surehand.decider.claims import MESSAGE, THE, WINDOW, Claim
from surehand.decider.wording import words
from surehand.quoting import QUOTE
from surehand.screen import Layer

Test = Callable[[str, str], bool]

STATES = {
    word: synonyms.split("|")[0]
    for synonyms in (
        "checked|ticked|on|turned on|switched on|toggled on|pressed",
        "unchecked|unticked|off|turned off|switched off|toggled off",
        "enabled|available|clickable",
        "disabled|greyed out|grayed out|unavailable",
        "selected|chosen|highlighted",
        *("focused", "expanded", "collapsed"),
    )
    for word in synonyms.split("|")
}
_EVERYWHERE = rf"{THE}(?:page|web page|window|screen|form|app|application|browser)"
_TITLE = rf"{THE}(?:(?:(?:window|dialog|page)(?:['’]s)? )?title(?: ?bar)?|title of the (?:window|dialog|page))"
_STAND_INS = (
    (rf"{THE}(?:(?:\w+(?:['’]s)? )?(?:display|readout)|result|answer|calculator)", "the display"),
    (rf"{THE}(?:(?:document|editor)(?:['’]s)? )?(?:text|contents?)", "the document"),
    (rf"{THE}url", "the address bar"),
)
"""What else people call the controls that have no name."""
_NUMBER = re.compile(r"([$€£]?) ?(-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d{1,2})?)")


def _same_number(actual: str, wanted: str) -> bool:
    """An unquoted 42 is also $42.00."""
    one, other = (_NUMBER.fullmatch(text.strip().replace("−", "-")) for text in (actual, wanted))
    if not one or not other:
        return equal(actual, wanted)
    return other[1] in ("", one[1]) and Decimal(one[2].replace(",", "")) == Decimal(other[2].replace(",", ""))


def _starts(actual: str, wanted: str) -> bool:
    return actual.startswith(wanted) and includes(actual[: len(wanted) + 2], wanted)


def _ends(actual: str, wanted: str) -> bool:
    return actual.rstrip().endswith(wanted) and includes(actual.rstrip()[-len(wanted) - 2 :], wanted)


def _test(claim: Claim) -> Test:
    quoted = re.fullmatch(QUOTE, claim.value)
    if re.match(r"contain|include|list|mention|hold|has$|have$|in$|on$|from$", claim.how):
        return includes if quoted else states_it
    if re.match(r"(?:is )?(?:show|display|say|ask|read)", claim.how):
        return states_it
    if claim.how.endswith("with"):
        return _ends if claim.how.startswith("end") else _starts
    return equal if quoted else _same_number


def holds(claim: Claim, evidence: Evidence) -> Verdict:
    if claim.how in ("empty", "blank") and claim.subject.islower() and " " not in claim.subject:
        claim = replace(claim, subject=f"the {claim.subject}")
    wanted, test = claim.sentence.meant(claim.value), _test(claim)
    verdict = _holds(claim, evidence, wanted, test)
    # Unquoted words may be a description ("the old text"), so not finding them shows nothing.
    literal = re.fullmatch(rf"|{QUOTE}|[^a-z]*\d[^a-z]*|\S+\.\w+", claim.value)
    if verdict is False and not literal and not evidence.earlier.text_is_there(wanted):
        return None
    return verdict


def _holds(claim: Claim, evidence: Evidence, wanted: str, test: Test) -> Verdict:
    look, subject, partly = evidence.look, claim.subject, test in (includes, states_it)
    is_title = re.fullmatch(_TITLE, subject, re.I) or (
        claim.how == "titled" and re.fullmatch(rf"{THE}(?:{WINDOW}|page)", subject, re.I)
    )
    if look.window and is_title and not any(c.value is not None for c in evidence.named(claim.name)):
        # An application adds its own name to the title of what it shows.
        title = look.window.title
        return test(title, wanted) or test(re.sub(r"\s+[-–—]\s+[^-–—]+$", "", title), wanted)
    if partly and re.fullmatch(_EVERYWHERE, subject, re.I):
        return evidence.text_is_there(wanted)
    if partly and re.fullmatch(rf"{THE}(?:context )?menu", subject, re.I):
        items = [control for control in look.controls if control.layer is Layer.POPUP]
        return evidence.text_is_there(wanted, items) if items else None
    if partly and (window := re.fullmatch(rf"{THE}(?:(.+?) )??({WINDOW})", subject, re.I)):
        inside = list(look.controls) if window[2].lower() == "window" else evidence.dialog_controls
        name = claim.sentence.written(window[1] or "")
        known = name in ("", "confirmation") or look.window in evidence.windows(name)
        known = known or any(
            "dialog" in c.states and same_name(c.name, claim.sentence.meant(window[1])) for c in inside
        )
        return evidence.text_is_there(wanted, inside) if inside and known else None
    names = (claim.name, *(name for pattern, name in _STAND_INS if re.fullmatch(pattern, subject, re.I)))
    for name in names:
        if (verdict := evidence.value_fits(name, wanted, test)) is not None:
            return verdict
    if wanted and re.fullmatch(rf"{THE}{MESSAGE}", subject, re.I):
        # A message seldom has a name. It is some piece of plain text, and not a button or a field.
        plain = [control for control in look.controls if control.type in ("Text", "StatusBar", "Pane")]
        if partly:
            return evidence.text_is_there(wanted, plain)
        return any(test(text, wanted) for text in (*evidence.texts(plain), *(c.text for c in plain))) or None
    if partly and look.window in evidence.windows(claim.name):
        return evidence.text_is_there(wanted)
    return None


def chosen(claim: Claim, evidence: Evidence) -> Verdict:
    if any(control.value is not None for control in evidence.named(claim.name)):
        return holds(claim, evidence)
    return evidence.has_state(claim.sentence.written(f"{claim.value} in {claim.subject}"), "selected")


def rows(claim: Claim, evidence: Evidence) -> Verdict:
    table = evidence.container(claim.name)
    if not table or table.type not in ("Table", "List", "Tree") or "truncated" in table.states or not evidence.whole:
        return None
    inside = evidence.look.inside(table)
    if evidence.scrolled or any(control.value is not None and control.type == "DataItem" for control in inside):
        return None
    return len({c.row for c in inside if c.row and c.type != "HeaderItem"}) == int(words(claim.value)[0])


def changed(claim: Claim, evidence: Evidence) -> Verdict:
    old, new = evidence.earlier.look.window, evidence.look.window
    if not old or not new:
        return None
    if re.fullmatch(_TITLE, claim.subject, re.I):
        return old.title != new.title if old.id == new.id else None
    was = [control for control in evidence.earlier.named(claim.name) if control.value is not None]
    return negate(evidence.value_fits(claim.name, was[0].text, equal)) if len(was) == 1 else None


def active(claim: Claim, evidence: Evidence) -> Verdict:
    if not claim.subject.lower().endswith(" tab") and (windows := evidence.windows(claim.name)):
        return any(window.active for window in windows)
    fields = any("editable" in control.states for control in evidence.named(claim.name))
    return evidence.has_state(claim.name, "focused" if fields else "selected")


def state(claim: Claim, evidence: Evidence) -> Verdict:
    wanted = STATES.get(claim.how, "focused")
    verdict = evidence.has_state(claim.name, wanted)
    if verdict is None and claim.how in ("available", "clickable", "unavailable", "greyed out", "grayed out"):
        usable = {"enabled" in control.states for control in evidence.named(claim.name)}
        return usable.pop() == (wanted == "enabled") if len(usable) == 1 else None
    if verdict is None and wanted == "focused" and (windows := evidence.windows(claim.name)):
        return any(window.active for window in windows)
    if verdict is None and wanted == "selected":
        choices = (control.text for control in evidence.look.controls if control.type == "ComboBox")
        return any(same_name(choice, claim.sentence.meant(claim.subject)) for choice in choices) or None
    return verdict
