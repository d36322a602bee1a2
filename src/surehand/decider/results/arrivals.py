"""Whether a clause says no more than that some things have come, and names them as the screen does."""

import re

from surehand.checks import states_it
from surehand.decider.results import messages, progress, speech
from surehand.decider.results.english import Word, beyond, content, listed, read
from surehand.decider.results.kinds import MESSAGES, NOUNS, is_a
from surehand.decider.results.scene import Scene
from surehand.decider.results.windows import menu_is_open
from surehand.quoting import QUOTE, Masked
from surehand.screen import Control

_SEEN = listed(
    "show shown appear display visible see offer list contain include present name mention say read open pop drop"
    " provide reveal there"
)
_SPARE = listed(
    "up down new such like including also text word option choice entry item page screen content detail various several"
    " other following"
)
_DIALOGS = listed("dialog modal overlay prompt window")
_NAME_OF_A_PLACE = re.compile(
    r"\0 (?:[A-Z]|(?:\w+ )?(?:page|screen|view|dialog|window|prompt|(?:sub)?menu|drop-?down|pop-?up|form"
    r"|tab|panel|section|folder|list|table|settings|details?|contents?)\b)|^[^\0]*\0 options\b"
)
_PLACED = re.compile(r"\b(?:in|into|under|on|for|from|at|by) (?!(?:the|an?) (?:page|screen|dialog|menu|popup|modal)\b)")


def have_come(clause: str, masked: Masked, scene: Scene) -> bool:
    """ "The popup offers Copy and Paste", "an overlay titled "Share" is shown"."""
    if not scene.stepped or progress.signs(scene) or not scene.whole:
        return False
    fresh = [c for c in scene.layout.controls if c.name and scene.is_new(c) and not c.unsure]
    rest, named = _without_names(clause.replace("\xa0", " "), masked, fresh)
    rows = {id(scene.layout.record_of[c.id]) for c in named if c.id in scene.layout.record_of}
    if not named or len(rows) > 1 or "\x02" in rest or _NAME_OF_A_PLACE.search(rest) or _PLACED.search(rest):
        return False
    said = content(rest)
    if "there" not in rest.lower() and len(beyond(said, _SEEN)) == len(said):
        return False
    if re.search(r"\0 (?:(?:is|are|has|have|was) )?open", rest):
        return False  # The button that opens a thing is not that thing.
    return all(_fits(word, named, fresh, scene) for word in beyond(said, _SEEN | _SPARE))


def _without_names(clause: str, masked: Masked, fresh: list[Control]) -> tuple[str, list[Control]]:
    """Each quoted text and whole label gives way to a mark."""
    named = []
    for mark in re.findall(QUOTE, clause):
        if found := [control for control in fresh if states_it(control.name, masked.meant(mark))]:
            named.append(found[0])
            clause = clause.replace(mark, "\0")
    for control in sorted(fresh, key=lambda control: -len(control.name)):
        label = control.name.rstrip(".…: ")
        pattern = rf"(?<=[ ,]){re.escape(label)}(?=[ ,]|$)"
        if label in clause and not label[:1].islower() and content(label) and re.search(pattern, clause):
            named.append(control)
            clause = re.sub(pattern, "\0", clause)
    return clause, named


def _fits(word: Word, named: list[Control], fresh: list[Control], scene: Scene) -> bool:
    """Whether any other word is true of what has come."""
    texts = messages.texts(scene, fresh)
    if word.roots & (_DIALOGS | {"menu", "popup", "context", "dropdown"}):
        in_menu = not word.roots & _DIALOGS and all(c.type == "MenuItem" for c in named) and menu_is_open("", scene)
        return bool(in_menu) or ("menu" not in word.roots and set(named) <= set(scene.dialog_controls))
    if word.roots & {"error", "warning"}:
        return any(speech.is_error(control, scene) for control in named)
    if word.roots & {"success", "confirm"}:
        return any(
            messages.is_good(c.name) or (scene.in_dialog and "?" in c.name and "confirm" in word.roots) for c in texts
        )
    if word.roots & (NOUNS | MESSAGES | scene.layout.row_nouns) and any(is_a(word, c, scene.layout) for c in named):
        return True
    labels = " ".join(text for c in named for text in (*c.within, scene.layout.captions.get(c.id, "")))
    return not (word.past or word.numeric or word.ongoing) and word.text in {w.text for w in read(labels)}
