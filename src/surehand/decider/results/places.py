"""The controls in a place that a sentence names: a dialog, menu, list, section, column or row."""

import re

from surehand.decider.places.areas import area
from surehand.decider.results.claims import THE, WINDOW
from surehand.decider.results.conventions import is_application
from surehand.decider.results.english import Words, beyond, content, denies, roots, roots_of
from surehand.decider.results.kinds import APPLICATION, AREAS, DOCUMENTS, RECORDS, names
from surehand.decider.results.layout import WORDED
from surehand.decider.results.scene import Scene
from surehand.decider.results.windows import dialog_is_open, menu_is_open
from surehand.screen import Control, Layer, main_window

_LISTS = roots_of(content("list table grid results rows items entries files listing"))
_SOME_PROGRAM = r"[Tt]he (?:(?:archive|password|database|PDF|document|image) )?(?:manager|viewer)"
_BAR = 40
_MENU = re.compile(rf"{THE}(?:open |context |pop-?up |dropdown |(.+?) )?(?:sub)?menu(?:['’]s \w+)?", re.I)
_DIALOG = re.compile(rf"{THE}(?:open |(.+?) )??(?:{WINDOW})(?: window)?", re.I)


def place(name: str, scene: Scene) -> list[Control] | None:
    """None if there is no such place, or several."""
    layout = scene.layout
    said = content(name)
    if not names(said, APPLICATION | {"web", "main", "current"}) or (
        (name.islower() or name[1:].islower()) and not beyond(said, DOCUMENTS)
    ):
        return layout.controls or None
    if (is_application(name, scene) and "editor" not in name) or re.fullmatch(_SOME_PROGRAM, name):
        return layout.controls
    items = [control for control in layout.controls if control.type == "MenuItem" and control.layer]
    if menu := _MENU.fullmatch(name):
        return items if items and menu_is_open(menu[1] or "", scene) else None
    if re.fullmatch(rf"{THE}(?:options|choices)", name):
        return items or [c for c in layout.controls if c.layer is Layer.POPUP or "checkable" in c.states]
    if dialog := _DIALOG.fullmatch(name):
        if scene.in_dialog and dialog_is_open(dialog[1] or "", scene):
            return scene.dialog_controls
        return layout.controls if scene.look.window in scene.windows(name) else None
    if bar := re.fullmatch(rf"{THE}(?:main )?(tool ?bar|side ?(?:bar|panel|pane)|left(?:-hand)? \w+)", name, re.I):
        return area(re.sub(r"left\S* (?:list|panel|pane)", "sidebar", bar[1]), scene.look) or None
    if re.fullmatch(rf"{THE}(?:toast|banner|notification|snackbar|notice|message|alert)", name, re.I):
        notices = [c for c in layout.controls if c.layer and (c.type == "StatusBar" or "alert" in c.states)]
        return [control for notice in notices for control in scene.look.inside(notice)] or None
    if re.fullmatch(rf"{THE}status ?(?:bar|line)(?: text)?", name, re.I) and not (
        scene.container(name) or scene.on_page
    ):
        bottom = scene.look.window.box.bottom if scene.look.window else 0
        return [c for c in layout.controls if c.type in ("Text", "StatusBar") and bottom - c.box.y < _BAR] or None
    opened = re.fullmatch(r"[Tt]he (?:current |(\S+) )?(?:folder|directory)", name)
    if opened and (not opened[1] or scene.windows(opened[1])):
        return main_list(scene)
    if not said or (said[0].numeric and len(said) > 1) or re.match(r"(?:all|every|each|both) ", name, re.I):
        return None
    if container := scene.container(name):
        return [container, *scene.look.inside(container)]
    if not beyond(said, _LISTS | layout.row_nouns | {"filtered"}):
        return main_list(scene)
    own = beyond(said, AREAS | {"listed", "tab", "card", "tile"}) or said
    return _section(own, scene) or _part(name, scene) or _whole(own, scene)


def main_list(scene: Scene) -> list[Control] | None:
    return [control for record in scene.layout.main for control in record] or None


def titles(said: Words, title: str) -> bool:
    """Whether the words may be a name for what has this title."""
    return bool(said) and not beyond(said, roots(title)) and denies(said) == denies(content(title))


def _section(said: Words, scene: Scene) -> list[Control] | None:
    layout = scene.layout
    sections: dict[str, list[Control]] = {h.name: [h] for h in layout.headings if titles(said, h.name)}
    for control in layout.controls:
        for name in {*control.within, *(heading.name for heading in layout.sections[control.id])}:
            if titles(said, name):
                sections.setdefault(name, []).append(control)
    unsaid = {name: sum(not word.numeric for word in beyond(content(name), roots_of(said))) for name in sections}
    best = [name for name in sections if unsaid[name] == min(unsaid.values())]
    if len(best) > 1:  # A group may lie in a dialog or page that has the word in its name too.
        ids = {name: {control.id for control in sections[name]} for name in best}
        best = [name for name in best if all(ids[name] <= other for other in ids.values())][:1]
    # Everything stands under the page's own title, so a part of that title is more likely another place's name.
    first = layout.headings[0].name if layout.headings else ""
    if not best or (best[0] == first and unsaid[first] and len(layout.headings) > 1 and said[0].proper):
        return None
    return sections[best[0]]


def _part(name: str, scene: Scene) -> list[Control] | None:
    """A row, a column, or the tab that is in front."""
    layout = scene.layout
    found = scene.find(
        name, lambda c: (c.id in layout.record_of and c.type in WORDED) or c.type in ("HeaderItem", "TabItem")
    ).controls
    if len({control.name for control in found}) != 1:
        return None
    if found[0].type == "TabItem":
        return layout.controls if scene.state_of(found[0], "selected") else None
    if found[0].type == "HeaderItem":
        if name[1:].islower() and name.lower().startswith("the ") and "column" not in roots(name):
            return None  # "The status" is that of one row.
        return [control for control in layout.controls if layout.captions.get(control.id) == found[0].name]
    cells = [control for control in found if control.id in layout.record_of]
    if not any(map(layout.is_lead, cells)) and (len(cells) > 1 and RECORDS.isdisjoint(roots(name))):
        return None
    return [control for cell in cells for control in layout.record_of[cell.id]]


def _whole(said: Words, scene: Scene) -> list[Control] | None:
    """The window, by its title or application."""
    front = scene.look.window
    main = front and main_window(scene.look.windows, front)
    parts = re.split(r" [-–—] ", f"{main.title} - {main.application}") if main else []
    named = any(not beyond(content(part.rpartition("/")[2]), roots_of(said)) for part in parts if content(part))
    fits = titles(said, " ".join(parts)) and (named or not scene.on_page or not said[0].proper)
    return scene.layout.controls if fits else None
