"""Claims that a control is ticked, selected, usable, focused and so on."""

import re
from dataclasses import replace

from surehand.checks import Verdict, agreed, same_name
from surehand.decider.results import values
from surehand.decider.results.claims import Claim
from surehand.decider.results.english import beyond, content, read, roots, roots_of
from surehand.decider.results.kinds import APPLICATION
from surehand.decider.results.layout import WORDED, Record, lead
from surehand.decider.results.places import place
from surehand.decider.results.scene import Found, Scene
from surehand.decider.results.windows import is_in_front
from surehand.screen import Control

STATES = {
    word: synonyms.split("|")[0]
    for synonyms in (
        "checked|ticked|on|turned on|switched on|toggled on|pressed|pressed in|activated|check-marked"
        "|checked off|ticked off",
        "unchecked|unticked|off|turned off|switched off|toggled off|deselected|unselected|deactivated",
        "enabled|available|clickable|usable|possible|editable",
        "disabled|greyed out|grayed out|greyed|grayed|greyed-out|grayed-out|dimmed|unavailable|inactive",
        "selected|chosen|highlighted|picked|active|current|in front|in the foreground",
        "focused|focussed|in focus",
        "expanded|unfolded",
        "collapsed|folded",
        "invalid",
        "readonly|read-only|read only",
    )
    for word in synonyms.split("|")
}
_ONLY_INPUT = ("available", "clickable", "usable", "possible", "unavailable", "dimmed")


def _state_of(control: Control, claim: Claim, scene: Scene) -> Verdict:
    wanted = STATES[claim.how]
    boxes = [c for c in scene.layout.record_of.get(control.id, ()) if c.type == "CheckBox"]
    if wanted in ("checked", "unchecked", "selected") and control.type in WORDED and len(boxes) == 1:
        if "selected" in control.states and wanted == "selected":
            return True
        # A row's own box selects it only if it comes first; another may mean anything.
        if boxes[0] is scene.layout.record_of[control.id][0]:
            control = boxes[0]
    if claim.how in _ONLY_INPUT or claim.how.startswith(("grey", "gray")):
        return (
            None
            if control.id in scene.ignored or (control.drawn and "enabled" not in control.states)
            else ("disabled" in control.states) == (wanted == "disabled")
        )
    if claim.how == "editable":
        return "editable" in control.states and not {"disabled", "readonly"} & set(control.states)
    if wanted in ("invalid", "readonly"):
        return wanted in control.states if control.value is not None else None
    if claim.how == "active" and "editable" in control.states and control.type != "DataItem":
        wanted = "focused"
    if claim.how == "active" and control.type == "Button" and "checkable" not in control.states:
        old = scene.earlier.look.again(control)
        return "disabled" not in control.states if old and "disabled" in old.states else None
    if claim.how in ("deselected", "unselected"):
        return None if (chosen := scene.state_of(control, "selected")) is None else not chosen
    literal = re.search(r"\b(?:button|item|command|entry)s?$", claim.subject, re.I) is not None
    return scene.state_of(control, wanted, literal)


def state(claim: Claim, scene: Scene) -> Verdict:
    wanted = STATES[claim.how]
    if wanted == "selected" and claim.how.startswith(("active", "in ")) and (front := is_in_front(claim, scene)):
        return front

    cell = re.fullmatch(r"(?:[Cc]ell )?([A-Z]{1,3}\d+)", claim.bare)
    if cell and wanted == "selected" and (current := values.held("the name box", scene)):
        return current == [cell[1]]

    def able(control: Control) -> bool:
        if wanted in ("enabled", "disabled", "focused"):
            return control.type not in ("Text", "Image", "HeaderItem")
        return _state_of(control, claim, scene) is not None or control.type == "MenuItem"

    found = scene.find(claim.placed, able)
    if claim.subject.lower() == "anything" and wanted == "selected":
        found = Found(tuple(map(lead, scene.layout.main)) if not scene.look.more else (), "some")
    elif not found and claim.place and (among := place(claim.written(claim.place), scene)):
        found = scene.find(claim.name, able, among)
    if not found and (named := re.fullmatch(r"[Tt]he ([A-Z]\S+(?: [A-Z]\S+)*|\x02\d+\x03) ([a-z]+)", claim.subject)):
        # "The Secure Delete pragma": after a whole label, a noun that means nothing here is the kind of the control.
        tabs = (c.name for c in scene.layout.controls if c.type == "TabItem" and scene.state_of(c, "selected"))
        unknown = beyond(
            content(named[2]), (scene.words - roots(" ".join(tabs))) | scene.nouns | APPLICATION | {"menu", "dialog"}
        )
        exact = scene.named(claim.written(named[1])) if unknown and not claim.place else []
        found = Found(tuple(c for c in exact if "checkable" in c.states and c.type != "MenuItem"))
    if found.quantifier == "all" and scene.look.more and any(control.row for control in found.controls):
        return None
    if found:
        return found.verdict(lambda control: _state_of(control, claim, scene))
    if wanted == "focused":
        return is_in_front(claim, scene)
    if wanted != "selected":
        return None
    if claim.place:
        return values.in_field(replace(claim, subject=claim.place, place="", value=claim.subject, how=""), scene)
    choices = (control.text for control in scene.look.controls if control.type == "ComboBox")
    return any(same_name(choice, claim.meant(claim.subject)) for choice in choices) or None


def is_the(claim: Claim, scene: Scene) -> Verdict:
    """ "Daily is the selected frequency" is "the selected frequency is Daily"."""
    turned = replace(claim, subject=claim.value, value=claim.subject, how="")
    how, _, noun = claim.value.removeprefix("the ").partition(" ")
    if STATES.get(how) not in ("selected", "checked"):
        return values.in_field(turned, scene)
    if values.in_field(turned, scene):
        return True
    named = replace(claim, subject=f"{claim.subject} {noun}".removesuffix(" one"), how="selected")
    verdict = state(named, scene)
    return values.in_field(replace(turned, subject=f"the {noun}"), scene) if verdict is None else verdict


def can(claim: Claim, scene: Scene) -> Verdict:
    """ "The row can be deleted" and "there is a way to import" are about a command that says so."""
    said = beyond(content(claim.meant(f"{claim.subject} {claim.value}")), APPLICATION)
    known = roots_of(said)
    commands = [
        control
        for control in scene.layout.controls
        if control.type in ("Button", "MenuItem", "Hyperlink") and control.id not in scene.ignored
        if said and not beyond(said, roots(control.name)) and roots_of(read(control.name)[:1]) & known
    ]
    if not commands and claim.subject and " " not in claim.value:  # A row has a button of its own for it.
        rows = scene.find(claim.name, lambda c: c.id in scene.layout.record_of and c.type in WORDED)
        return rows.verdict(lambda row: _row_can(scene.layout.record_of[row.id], claim.value))
    return agreed("disabled" not in control.states for control in commands)


def _row_can(row: Record, verb: str) -> Verdict:
    buttons = (c for c in row if c.type == "Button" and roots_of(read(c.name)[:1]) & roots(verb))
    return agreed("disabled" not in button.states for button in buttons)
