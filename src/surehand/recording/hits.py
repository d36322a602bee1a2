"""Which control a press met. A look is always a little older than the press, so it has to be borne out."""

from dataclasses import dataclass, replace

from surehand.desktop.protocol import Surface
from surehand.desktop.watching import Button
from surehand.naming import CONTAINERS, ITEMS, PASSIVE
from surehand.recording.film import Scene, Sighting
from surehand.screen import Control, Layer, Look

_REACTION, _EFFECT = 0.25, 0.2
"""Nobody aims at what has been there for less than the first. Input that shows at all does so within the second."""


class Unknown(Exception):
    """Which control it was cannot be told. The message says why."""


@dataclass(frozen=True)
class Hit:
    control: Control | None
    """None for a place where there is none."""
    look: Look
    fresh: bool
    """No other input came between the look and the press, so the control's states are those that the press met."""


def _under(press: Button, sighting: Sighting, surface: Surface) -> list[Control]:
    """The innermost controls at the point. There are several where a page lays one thing over another."""
    look = sighting.look
    found = [control for control in look.visible if control.box.grown(3 * control.drawn).holds(*press.point)]
    if surface.window is None:
        found = [c for c in found if c.layer >= Layer.DIALOG and surface.box.grown(2).encloses(c.box)]
    else:
        closing = any(each.window is None and each.box.holds(*press.point) for each in sighting.surfaces)
        found = [c for c in found if c.window == surface.window and not (closing and c.layer is Layer.POPUP)]
    found = [control for control in found if control.layer == max(each.layer for each in found)]
    outer = {around.id for control in found for around in look.around(control)}
    found = [control for control in found if control.id not in outer]
    found = [control for control in found if control.type not in CONTAINERS] or found[-1:]
    # An icon in a field, or a link in its sentence.
    return [c for c in found if not any(c.box != o.box and c.box.encloses(o.box) and _is_part(o, c) for o in found)]


def _is_part(inner: Control, outer: Control) -> bool:
    return inner.parent == outer.parent and inner.type not in PASSIVE and outer.type in (*PASSIVE, "Edit", *ITEMS)


def _uppermost(found: list[Control], later: list[Look]) -> Control | None:
    """Of controls that overlap, the one that took the focus, or that was a passing thing over the others."""
    if len(found) < 2:
        return next(iter(found), None)
    for look in later[-1:]:
        gone = [control for control in found if control.id not in look.by_id]
        focused = [control for control in found if look.focused and look.focused.id == control.id]
        if len(chosen := gone or focused) == 1:
            return chosen[0]
    raise Unknown("several controls lie there, one over the other")


def hit(press: Button, scene: Scene) -> Hit:
    """Raises Unknown unless it is sure."""
    scene = replace(scene, first=press.at)
    seen = [(s, surface) for s in scene.sightings if (surface := s.surface_of(press))]
    before = [pair for pair in seen if pair[0].ended <= press.at]
    # A window that is closing or opening is read in part.
    whole = [pair for pair in before[-2:] if not pair[0].look.loading or _under(press, *pair)]
    following = [pair for pair in seen if pair[0].began > press.at]
    following = [pair for pair in following if not pair[0].look.loading] or following
    meanwhile = [pair for pair in seen if pair[0].began <= press.at < pair[0].ended]
    if whole:
        sighting, surface = whole[-1]
        control = _uppermost(_under(press, sighting, surface), scene.later)
        fresh = sighting.began > scene.touched
        recent = sighting.calm_until >= press.at - _REACTION or any(s.routine for s, _ in meanwhile)
        at_rest = recent and sighting.calm_until >= scene.touched + _EFFECT
        if (fresh and at_rest and not sighting.look.loading) or _is_borne_out(
            control, sighting, scene, press, following
        ):
            return Hit(control, sighting.look, fresh)
    for sighting, surface in meanwhile:
        # What closed at the press can only have been read before it.
        found = _under(press, sighting, surface)
        if len(found) == 1 and found[0].layer >= Layer.DIALOG and found[0].type in ("MenuItem", "Button"):
            gone = scene.later and found[0].id not in scene.later[-1].by_id
            if gone and sighting.began > scene.pushed:
                return Hit(found[0], sighting.look, fresh=False)
    for sighting, surface in following[:1]:
        found = _under(press, sighting, surface)
        if len(found) == 1 and sighting.ended < scene.next and _tells_of(press, found[0], bool(whole)):
            return Hit(found[0], sighting.look, fresh=False)
    raise Unknown("it came before the window could be read")


def _tells_of(press: Button, control: Control, had_other: bool) -> bool:
    """Whether it is a control that stays where it is, and shows that it was pressed."""
    if press.name == "right":
        return control.type in ITEMS and "selected" in control.states
    chosen = control.type == "TabItem" and "selected" in control.states
    return not had_other and (chosen or {"editable", "focused"} <= set(control.states))


def _is_borne_out(
    control: Control | None, sighting: Sighting, scene: Scene, press: Button, following: list[tuple[Sighting, Surface]]
) -> bool:
    then = following[0][0].look if following else Look(None)
    now = _under(press, *following[0]) if following else []
    same = [other for other in now if control and (other.id, other.name) == (control.id, control.name)]
    if sighting.began <= scene.turned and not (control and _is_fixed(control)):
        return any(other == then.focused for other in same)
    if control and control.layer is Layer.POPUP:
        return sighting.began > scene.pushed  # A menu stays as it opened.
    if not control:
        return bool(following) and not (now or then.loading or sighting.look.loading)
    if same:
        return True
    if sighting.began <= scene.pushed:
        return False
    if then.focused and then.focused.id == control.id and control.type not in ITEMS:
        return True
    # It has gone with its window or page, and nothing that could have been meant is in its place.
    rivals = [other for other in now if other.type not in PASSIVE]
    steady = sighting.began > scene.touched or control.type == "Button"
    return steady and not rivals and control.id not in then.by_id


def _is_fixed(control: Control) -> bool:
    """A menu bar stays, whatever happens under it."""
    return "submenu" in control.states and control.layer is Layer.WINDOW
