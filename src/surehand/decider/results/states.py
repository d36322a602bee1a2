"""Claims that a control is ticked, selected, usable, focused and so on."""

import re
from dataclasses import replace

from surehand.checks import Verdict, same_name
from surehand.decider.results import values
from surehand.decider.results.claims import Claim
from surehand.decider.results.english import beyond, content, denies, roots
from surehand.decider.results.scene import Scene
from surehand.decider.results.windows import is_in_front
from surehand.naming import PASSIVE
from surehand.screen import Control

STATES = {
    word: synonyms.split("|")[0]
    for synonyms in (
        "checked|ticked|on|turned on|switched on|toggled on|pressed|pressed in|activated|check-marked",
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
    if claim.how in _ONLY_INPUT or claim.how.startswith(("grey", "gray")):
        return None if control.id in scene.ignored else ("disabled" in control.states) == (wanted == "disabled")
    if claim.how == "editable":
        return "editable" in control.states and not {"disabled", "readonly"} & set(control.states)
    if wanted in ("invalid", "readonly"):
        return wanted in control.states if control.value is not None else None
    if claim.how == "active" and "editable" in control.states and control.type != "DataItem":
        wanted = "focused"
    if claim.how in ("deselected", "unselected"):
        return None if (chosen := scene.state_of(control, "selected")) is None else not chosen
    literal = re.search(r"\b(?:button|item|command|entry)s?$", claim.subject, re.I) is not None
    verdict = scene.state_of(control, wanted, literal)
    if verdict is None and wanted == "disabled" and "checkable" in control.states and control.type == "Button":
        return None
    return verdict


def state(claim: Claim, scene: Scene) -> Verdict:
    wanted = STATES[claim.how]
    if wanted == "selected" and claim.how.startswith(("active", "in ")) and (front := is_in_front(claim, scene)):
        return front

    def able(control: Control) -> bool:
        if wanted in ("enabled", "disabled", "focused"):
            return control.type not in ("Text", "Image", "HeaderItem")
        return _state_of(control, claim, scene) is not None or control.type == "MenuItem"

    found = scene.find(claim.placed, able)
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
    if (verdict := values.in_field(turned, scene)) is not None:
        return verdict
    how, _, noun = claim.value.removeprefix("the ").partition(" ")
    if STATES.get(how) not in ("selected", "checked"):
        return None
    named = replace(claim, subject=f"{claim.subject} {noun}".removesuffix(" one"), how="selected")
    verdict = state(named, scene)
    return values.in_field(replace(turned, subject=f"the {noun}"), scene) if verdict is None else verdict


def is_set(claim: Claim, scene: Scene) -> Verdict:
    """ "Hidden files are shown" and "long lines are set to wrap" say what a tick's whole label says."""
    said = content(claim.meant(f"{claim.subject} {claim.value}"))
    ticks = [
        control
        for control in scene.layout.controls
        if "checkable" in control.states and control.type not in PASSIVE and not denies(content(control.name))
        if not beyond(said, roots(control.name))
        and not beyond(content(control.name), roots(" ".join(w.text for w in said)))
    ]
    return scene.state_of(ticks[0], "checked") if len(ticks) == 1 else None
