"""Claims that say in a sentence what a setting's label says: "Hidden files are shown"."""

import re

from surehand.checks import Verdict
from surehand.decider.results.claims import Claim
from surehand.decider.results.english import Words, beyond, content, denies, listed, read, roots, roots_of
from surehand.decider.results.kinds import APPLICATION
from surehand.decider.results.layout import FIELDS
from surehand.decider.results.messages import DEEDS
from surehand.decider.results.scene import OPPOSITES, Scene

_UNSAID = listed("automatically always make")


def _said(claim: Claim, scene: Scene) -> Words:
    """Without a subject that is just the application."""
    application = roots(" ".join(window.application for window in scene.look.windows))
    subject = content(claim.name) if beyond(content(claim.name), APPLICATION | application) else ()
    return (*subject, *beyond(content(claim.meant(claim.value)), application))


def is_ticked(claim: Claim, scene: Scene) -> Verdict:
    said = _said(claim, scene)
    application = roots(" ".join(window.application for window in scene.look.windows))
    ticks = [
        control
        for control in scene.layout.controls
        if "checkable" in control.states and len(said) > 1 and not denies(content(control.name))
        if not beyond(said, roots(control.name))
    ]
    if len(ticks) != 1:
        ticks = [c for c in ticks if not beyond(content(c.name), roots_of(said) | application | _UNSAID)]
    unsaid = beyond(content(ticks[0].name), roots_of(said) | application | _UNSAID) if ticks else ()
    if len(ticks) != 1 or len(unsaid) > 1 or roots_of(unsaid) & OPPOSITES:
        return None
    return scene.state_of(ticks[0], "checked")


def is_described(clause: str, scene: Scene) -> bool:
    """ "Duplicates will be overwritten" tells of a ticked box. "The email is sent" may tell of an event."""
    event = re.match(r"(?:[Tt]he|[Aa]n?) ", clause) or roots(clause) & DEEDS
    general = re.search(r"\b(?:will|when|always|set to)\b", clause) or not event
    if not general or re.search(r"\b(?:was|were|has|have|got)\b", clause) or denies(read(clause)):
        return False
    said = beyond(content(clause), _UNSAID | {"will", "set"})
    boxes = [
        control
        for control in scene.layout.controls
        if "checkable" in control.states and len(beyond(said, roots(control.name))) <= len(said) - 2
        if not beyond(said, roots(control.name) | scene.layout.surroundings(control))
    ]
    if len(boxes) != 1 or not scene.state_of(boxes[0], "checked") or "disabled" in boxes[0].states:
        return False
    unsaid = beyond(content(boxes[0].name), roots_of(said))
    if len(unsaid) > len(said) - 2 or denies(unsaid) or roots_of(unsaid) & OPPOSITES:
        return False
    old = scene.earlier.look.again(boxes[0])
    return not (scene.acted and old and "checked" in old.states and "will" not in clause)


def has_figure(claim: Claim, scene: Scene) -> Verdict:
    """ "The clipboard is cleared after 10 seconds": the words of a field's label, and all of its value."""
    said = _said(claim, scene)
    figures = [word.text for word in said if word.numeric]
    for control in scene.layout.controls if figures else ():
        if control.type not in FIELDS or {"disabled", "password"} & set(control.states) or control.unsure:
            continue
        label, value = f"{control.name} {scene.layout.captions.get(control.id, '')}", control.value or ""
        fits = figures == [word.text for word in read(value) if word.numeric] and beyond(said, roots(value))
        if fits and not beyond(said, roots(label) | roots(value)) and not beyond(content(value), roots_of(said)):
            return not denies(read(label)) or None
    return None
