"""Claims that say in a sentence what a setting's label says: "Hidden files are shown"."""

from surehand.checks import Verdict
from surehand.decider.results.claims import Claim
from surehand.decider.results.english import Words, beyond, content, denies, listed, read, roots, roots_of
from surehand.decider.results.kinds import APPLICATION
from surehand.decider.results.layout import FIELDS
from surehand.decider.results.scene import Scene

_UNSAID = listed("automatically always")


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
        and not beyond(content(control.name), roots_of(said) | application | _UNSAID)
    ]
    return scene.state_of(ticks[0], "checked") if len(ticks) == 1 else None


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
