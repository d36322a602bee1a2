"""Claims that something is still under way, or has finished."""

import re
from collections.abc import Iterable
from dataclasses import replace

from surehand.checks import Verdict
from surehand.decider.results import messages
from surehand.decider.results.claims import Claim
from surehand.decider.results.english import Words, beyond, content, listed, number, roots, roots_of
from surehand.decider.results.kinds import APPLICATION, AREAS, DOCUMENTS, RECORDS
from surehand.decider.results.layout import WORDED
from surehand.decider.results.scene import Scene
from surehand.screen import Control

_BUSY = re.compile(
    r"^\W*\w{2,}ing\b.{0,60}(?:…|\.\.\.)|\bplease wait\b|^[1-9]\d* \w+ in progress|^(?:loading|saving|processing)$"
    r"|^(?:(?:up|down)?load|send|sav|copy|mov|extract|process|install|import|export|sync|convert|scann|generat)ing\b"
    r".{0,60}(?:\b\d\d? ?%|\b\d+ of \d+)",
    re.I,
)
_INDICATOR = re.compile(
    r"(?:(?:loading|busy|progress|activity|wait) )?(?:spinner|throbber)s?"
    r"|(?:loading|busy|activity) (?:indicator|animation|message|text|icon|bar|screen|state|placeholder|overlay)s?"
    r"|progress (?:bar|indicator)s?",
    re.I,
)
_LOADING = listed("load reload fetch open start read work process run busy progress refresh wait ready up")
"""Verbs for any wait, whatever the screen calls it."""
_ANYTHING = (
    APPLICATION
    | AREAS
    | RECORDS
    | DOCUMENTS
    | listed("tab data content contents something anything everything document editor new")
)
_BROKEN_OFF = re.compile(r"\b(?:cancell?ed|aborted|stopped|paused|interrupted)\b", re.I)


def _is_running(control: Control) -> bool:
    """A bar at zero is idle, and one that cannot tell how far it is calls itself mixed."""
    share = number(control.value or "")
    return control.type == "ProgressBar" and ("mixed" in control.states or share is None or 0 < share < 100)


def signs(scene: Scene, among: Iterable[Control] | None = None) -> list[Control]:
    return [
        control
        for control in (scene.layout.controls if among is None else among)
        if _is_running(control)
        or "busy" in control.states
        or (
            control.type in ("StatusBar", "Button", *WORDED)
            and _BUSY.search(control.name[:200])
            and (control.type != "Button" or "disabled" in control.states)
        )
    ]


def is_indicator(subject: str) -> bool:
    return _INDICATOR.fullmatch(subject) is not None


def indicator_is_there(claim: Claim, scene: Scene) -> Verdict:
    found = signs(scene)
    bars = [control for control in scene.layout.controls if control.type == "ProgressBar"]
    if "progress" in claim.bare.lower():
        return True if any(map(_is_running, bars)) else None if bars else scene.missing(signs)
    if found:
        return "spinner" not in claim.bare or any("mixed" in c.states or c.value is None for c in bars) or None
    # A spinner that is only a picture was never seen.
    return scene.missing(signs) if signs(scene.earlier) or not claim.ceased else None


def _about(claim: Claim, scene: Scene) -> list[Control] | None:
    """The signs of work that are about the subject and the verb. None if there are signs, but of something else."""
    rows = scene.find(claim.name, lambda control: scene.layout.is_lead(control))
    named = rows and not rows.kind
    among = [c for row in rows.controls for c in scene.layout.record_of[row.id]] if named else None
    found = signs(scene, among)
    tabs = (c.name for c in scene.layout.controls if c.type == "TabItem" and "selected" in c.states)
    # A bar has no words but those before it, and those of the button that it has put out of use.
    controls = scene.layout.controls
    before = (c for bar in found if bar.type == "ProgressBar" for c in controls[: controls.index(bar)][-3:])
    beside = [c for c in before if among is None and (c.type == "Text" or "disabled" in c.states)]
    told = roots(" ".join(control.name for control in (*found, *beside)))
    claim = replace(claim, subject=messages.shortened(claim.subject, scene))
    verbs = beyond(content(claim.meant(claim.value)), _LOADING | _ANYTHING | told)
    subject = () if named else beyond(_subject(claim, scene), told | roots(" ".join(tabs)))
    return None if found and (verbs or subject) else found


def _subject(claim: Claim, scene: Scene) -> Words:
    """The subject's words, less those for the application, its page and whatever it shows."""
    front = scene.look.window
    titles = [c.name for c in scene.layout.controls if c.type == "HeaderItem" or c.id in scene.layout.heading_ids]
    titles += [front.title, front.application] if front else []
    return beyond(
        content(claim.name),
        _ANYTHING | _LOADING | scene.layout.row_nouns | roots(" ".join(titles)) | {"both", "all", "any"},
    )


def under_way(claim: Claim, scene: Scene) -> Verdict:
    found = _about(claim, scene)
    general = not beyond(content(claim.meant(claim.value)), _LOADING)
    if found or (scene.look.loading and general and not _subject(claim, scene)):
        return True
    if found is None or not scene.whole:
        return None
    subject = beyond(_subject(claim, scene), messages.DEEDS if scene.layout.is_english else frozenset())
    return False if _about(claim, scene.earlier) or (general and not subject) else None


def finished(claim: Claim, scene: Scene) -> Verdict:
    """Work that was seen has ended well, or what was to load is there."""
    if _about(claim, scene):
        return False
    said = [c for c in scene.layout.controls if c.type in ("StatusBar", *WORDED) and scene.is_fresh(c)]
    if signs(scene) or not scene.whole or any(messages.is_trouble(c.name) or _BROKEN_OFF.search(c.name) for c in said):
        return None
    if _about(claim, scene.earlier):
        return None if scene.in_dialog and not scene.earlier.in_dialog else True
    activity = content(claim.meant(claim.value)) or content(claim.name)
    if not beyond(activity, listed("load open start ready up read")):
        waiting = scene.acted and scene.unchanged  # The click may not have taken effect yet.
        return None if waiting or _subject(claim, scene) else True
    news = [c for c in messages.texts(scene, said) if scene.before and messages.is_notice(c, scene)]
    news = [control for control in news if messages.is_good(control.name)]
    done = roots_of(word for control in news for word in content(control.name) if word.past)
    return not beyond(content(claim.meant(f"{claim.subject} {claim.value}")), done) or None
