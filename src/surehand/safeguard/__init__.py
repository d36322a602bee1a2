"""Tells which input cannot be undone, from the real control in its context."""

import shlex
from dataclasses import replace

from surehand.keys import Chord
from surehand.naming import ITEMS
from surehand.safeguard import drawn, keys, meaning, programs
from surehand.safeguard.verdict import Deed, Gesture, Verdict
from surehand.screen import Control, Layer, Look, main_window
from surehand.secrets import Secrets

__all__ = ["Deed", "Gesture", "Verdict", "assess", "meaning"]

_ACTING = ("Button", "MenuItem", "Hyperlink")
_OPAQUE = ("Document", "Pane", "Image", "Group")
"""At a point in one of these, with nothing else there, anything may be drawn."""
_MOST_NAMED = 5


def assess(
    gesture: Gesture, look: Look, secrets: Secrets, shortcuts: keys.Shortcuts = list, otherwise: str = ""
) -> Verdict:
    """`otherwise` names the action where the gesture is too slight to."""
    verdict = _judged(gesture, look, secrets, shortcuts, otherwise)
    risky = next((deed for deed in verdict.deeds if deed.kinds), None)
    # Secrets are masked before anything is cut short, and after it is judged: one may be a word that matters.
    return (
        replace(verdict, detail=_context(secrets.hide(risky), secrets.hide(look)))
        if risky and not (gesture.opens or gesture.calls)
        else verdict
    )


def _where(look: Look) -> str:
    """A message box may have no title."""
    if not look.window:
        return ""
    return f' in "{look.window.title or main_window(look.windows, look.window).title or look.window.application}"'


def _judged(gesture: Gesture, look: Look, secrets: Secrets, shortcuts: keys.Shortcuts, otherwise: str) -> Verdict:
    where = _where(look)
    if program := gesture.opens:
        if program.installed:
            return Verdict(f"Open {program.name} (`{shlex.join(program.command)}`)")
        return Verdict(f"Run `{shlex.join(program.command)}`", (Deed(None, frozenset({"command"})),))
    if gesture.calls:
        return Verdict(f"Call the action {gesture.calls}{where}", (Deed(None, frozenset({"other"})),))
    if gesture.clicks:
        verb = "Double-click" if gesture.twice else "Click"
        return Verdict(f"{verb} the {gesture.clicks}{where}", tuple(_of_click(gesture, gesture.clicks, look)))
    if gesture.drags and gesture.drops_on:
        deeds = _of_drop(gesture.drags, gesture.drops_on, look)
        return Verdict(f"Drag the {gesture.drags} to the {gesture.drops_on}{where}", tuple(deeds))
    if gesture.keys:
        return _of_keys(gesture, look, secrets, shortcuts)
    return Verdict(f"{otherwise} (the {gesture.uses}{where})" if gesture.uses else otherwise, (Deed(gesture.uses),))


def _of_click(gesture: Gesture, control: Control, look: Look) -> list[Deed]:
    """A click reaches the control, a link or button around it, and whatever lies at its middle."""
    around = [c for c in look.around(control) if c.type in _ACTING and "submenu" not in c.states]
    inside = [] if control.type in _ACTING else look.inside(control)
    reached = [control, *around, *(c for c in inside if c.box.holds(*control.box.centre))]
    deeds = [Deed(each, meaning.of_click(each, look)) for each in reached]
    if control.drawn:
        deeds += drawn.of_click(control, look, gesture.at_point)
    row = [control, *(c for c in look.visible if control.row and c.row == control.row)]
    pastes = control.type == "MenuItem" and "submenu" not in control.states and programs.is_terminal(look, None)
    if pastes or (gesture.twice and any(map(programs.is_program, row))):
        deeds.append(Deed(control, frozenset({"command"})))
    if (
        (gesture.at_point or "canvas" in control.states)
        and control.type in _OPAQUE
        and not around
        and "editable" not in control.states
    ):
        deeds.append(Deed(control, frozenset({"other"})))
    return deeds


def _of_drop(source: Control, destination: Control, look: Look) -> list[Deed]:
    deeds = [Deed(source), Deed(destination, meaning.of_words(destination.name) & {"delete"})]
    if meaning.is_bin(destination.name):
        deeds.append(Deed(destination, frozenset({"delete"})))
    if programs.is_program(destination):
        deeds.append(Deed(destination, frozenset({"command"})))
    if source.box.holds(*destination.box.centre):  # A press and a release on one control are a click.
        deeds += _of_click(Gesture(), source, look)
    return deeds


def _of_keys(gesture: Gesture, look: Look, secrets: Secrets, shortcuts: keys.Shortcuts) -> Verdict:
    focus, where = gesture.into or look.focused, _where(look)
    deeds = keys.deeds(gesture.keys, focus, look, shortcuts)
    if gesture.into and gesture.into.drawn:
        deeds = [*drawn.of_entering(gesture.into, look), *deeds]
    if gesture.typed:
        action = f"Type into the {focus}" if focus else "Type"
        action += ", and press Enter" * (gesture.keys[-1] == ("Enter",))
    else:
        action = f"Press {_spelt(gesture.keys)}"
    if programs.is_terminal(look, focus):
        text = secrets.text(gesture.text).replace("\n", "<Enter>").replace("\t", "<Tab>")
        return Verdict(f"Type `{text}`{where}" if gesture.typed else action + where, (*deeds, Deed(focus)))
    action += where
    if set_off := [str(d.control) for d in deeds if d.kinds and d.control and "editable" not in d.control.states]:
        action += f", which can set off the {' or the '.join(set_off[:_MOST_NAMED])}"
    return Verdict(action, (*deeds, Deed(focus)))


def _spelt(chords: tuple[Chord, ...]) -> str:
    names = ("+".join("Space" if key == " " else key.upper() if len(key) == 1 else key for key in c) for c in chords)
    return ", ".join(names) if len(chords) <= _MOST_NAMED else f"{len(chords)} keys, the last {list(names)[-1]}"


def _context(deed: Deed, look: Look) -> str:
    """What it would be done to, as far as the screen says."""
    control = deed.control
    if control and (text := meaning.said_around(control, look)):
        return f'The screen says: "{text[:300]}"'
    fields = [c for c in look.controls if control and control.form and c.form == control.form and c.value]
    if fields := [field for field in fields if "password" not in field.states]:
        return f"The form holds {_listed([f'{field.name}: {field.value}' for field in fields])}."
    if control and (control.row or control.layer is Layer.PAGE):
        texts = [c for c in look.visible if c.type in ("Text", *ITEMS) and c.layer == control.layer]
        if row := [c.text for c in texts if c.row == control.row and c.box.level_with(control.box) and c != control]:
            return f"Its row: {_listed(row)}."
    items = keys.selected(look, look.focused) if deed.kinds & {"delete", "command"} else []
    return f"Selected: {_listed([item.name for item in items])}." if items else ""


def _listed(texts: list[str]) -> str:
    more = f" and {len(texts) - _MOST_NAMED} more" * (len(texts) > _MOST_NAMED)
    return ", ".join(f'"{" ".join(text.split())[:60]}"' for text in texts[:_MOST_NAMED]) + more
