"""What people call the parts that have no name, by conventions that many applications share."""

import re
from collections.abc import Callable

from surehand.checks import Verdict, negate
from surehand.decider.results.claims import THE, Claim
from surehand.decider.results.english import beyond, content, listed, roots
from surehand.decider.results.scene import Scene
from surehand.naming import has_words
from surehand.screen import Control, main_window

_CELL = re.compile(r"[A-Z]{1,3}\d+(?::[A-Z]{1,3}\d+)?")
_MODIFIED = re.compile(r"^[*•●]|[*•●](?: [-–—] |$)|\[\*\]|[\[(]modified[\])]", re.I)
_DOCUMENT = listed("file document workbook note text database presentation spreadsheet change title window it")


def _unnamed(scene: Scene) -> list[Control]:
    return [c for c in scene.layout.controls if c.type == "Edit" and not c.name and "multiline" not in c.states]


def _name_box(scene: Scene) -> list[Control]:
    return [control for control in _unnamed(scene) if _CELL.fullmatch(control.text)][:1]


def _formula_bar(scene: Scene) -> list[Control]:
    return [c for box in _name_box(scene) for c in _unnamed(scene) if c.box.level_with(box.box) and c.box.x > box.box.x]


def _address_bar(scene: Scene) -> list[Control]:
    if scene.on_page:
        return [control for control in scene.look.controls if not control.layer and control.type == "Edit"]
    return [control for control in _unnamed(scene) if re.match(r"/|[A-Z]:\\", control.text)]


def _zoom(scene: Scene) -> list[Control]:
    bars = {control.id for control in scene.layout.controls if control.type == "StatusBar" and not control.layer}
    return [c for c in scene.layout.controls if c.parent in bars and re.fullmatch(r"\d+ ?%", c.name)]


_PARTS: tuple[tuple[str, Callable[[Scene], list[Control]]], ...] = (
    (r"name box|(?:current|active|selected) cell|cell reference", _name_box),
    (r"formula bar|input line", _formula_bar),
    (r"(?:page |browser )?url(?: bar)?|(?:address|location|path) bar|(?:current )?(?:location|path)", _address_bar),
    (r"zoom(?: level| factor)?", _zoom),
)


def unnamed_part(subject: str, scene: Scene) -> list[str]:
    """What it holds."""
    cell = re.fullmatch(r"(?:(?:[Tt]he )?[Cc]ell )?([A-Z]{1,3}\d+)|[Tt]he cell(?:['’]s content)?", subject)
    if cell and any(cell[1] in (box.text, None) for box in _name_box(scene)):
        # While it is being typed, or if it is a formula, the bar's text is not the cell's.
        return [c.text for c in _formula_bar(scene) if "focused" not in c.states and not c.text.startswith("=")]
    parts = (find(scene) for pattern, find in _PARTS if re.fullmatch(rf"{THE}(?:{pattern})", subject, re.I))
    return [control.text for control in next(parts, [])]


def _names(scene: Scene, type: str) -> set[str]:
    return {control.name.lower() for control in scene.layout.controls if control.type == type}


_APPLICATIONS: tuple[tuple[str, Callable[[Scene], object]], ...] = (
    (r"(?:web )?browser", lambda scene: scene.on_page),
    (r"file (?:manager|browser|explorer)", lambda scene: not scene.on_page and _address_bar(scene)),
    (r"calculator", lambda scene: _names(scene, "Button") >= {*"0123456789", "="}),
    (r"spreadsheet", _name_box),
    (r"(?:text )?editor|word processor", lambda scene: not scene.on_page and scene.named("the document")),
)


def is_application(name: str, scene: Scene) -> bool:
    """Whether the window in front is what people call "the file manager" or "the browser"."""
    found = (
        looks for kind, looks in _APPLICATIONS if re.fullmatch(rf"{THE}(?:{kind})(?: app\w*)?(?: window)?", name, re.I)
    )
    return not scene.in_dialog and any(looks(scene) for looks in found)


def search_bar_is_there(scene: Scene) -> Verdict:
    """By its buttons for the next and the previous match."""

    def buttons(one: Scene) -> bool:
        names = [roots(c.name) for c in one.layout.controls if c.type == "Button"]
        return all(any(way in name and name & {"search", "match"} for name in names) for way in ("next", "previous"))

    return True if buttons(scene) else scene.missing(buttons) if buttons(scene.earlier) else None


def _title(scene: Scene) -> str:
    front = scene.look.window
    return main_window(scene.look.windows, front).title if front and not scene.on_page else ""


def is_modified(claim: Claim, scene: Scene) -> Verdict:
    """An editor marks unsaved changes in its title. One that never had the mark may not use it."""
    title = _title(scene)
    if not title or beyond(content(claim.name), _DOCUMENT | roots(title)):
        return None
    if _MODIFIED.search(title):
        return True
    was, now = scene.earlier.look.windows, scene.look.window
    same = now is not None and any(w.id == now.id and _MODIFIED.search(w.title) for w in was)
    return False if same and not scene.in_dialog and _is_same_document(_title(scene.earlier), title, scene) else None


def _is_same_document(old: str, new: str, scene: Scene) -> bool:
    """The mark also goes when the document is closed or another comes to the front."""
    front = scene.earlier.look.window
    named = front is not None and front.title.lower().startswith("save as") and re.search(r"\w\.\w", new) is not None
    return roots(old) - {"modified"} == roots(new) or named


def is_saved(claim: Claim, scene: Scene) -> Verdict:
    """The mark also goes when the changes are undone, so the text must be seen to be as it was."""
    saved = negate(is_modified(claim, scene))
    # An editor may add a last line break as it saves.
    was, now = ([c.text.rstrip() for c in s.look.controls if "multiline" in c.states] for s in (scene.earlier, scene))
    front = scene.earlier.look.window
    asked_where = front is not None and front.title.lower().startswith("save as")
    return None if saved and not asked_where and (not was or was != now) else saved


def is_saved_as(claim: Claim, scene: Scene) -> Verdict:
    name, title, old = claim.meant(claim.value), _title(scene), _title(scene.earlier)
    asked = scene.earlier.in_dialog and not scene.in_dialog and not has_words(old, name)
    return (asked and has_words(title, name) and is_saved(claim, scene)) or None
