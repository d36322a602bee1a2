"""Claims that a window, dialog or menu is there."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from surehand.checks import Verdict, same_name
from surehand.decider.results.claims import THE, WINDOW, Claim, is_quoted
from surehand.decider.results.english import beyond, content, listed, roots
from surehand.decider.results.kinds import RECORDS
from surehand.decider.results.messages import is_trouble
from surehand.decider.results.scene import Scene
from surehand.naming import ITEMS, has_words
from surehand.screen import Layer, main_window

Rule = Callable[[Claim, Scene], Verdict]
_OWN_MENU = RECORDS - {"file"} | listed("action option more overflow context right click")


def about_window(claim: Claim) -> tuple[Rule, Claim] | None:
    """The rule for a subject that is a window, dialog or menu, and the claim with only its own name left."""
    for pattern, rule in _SUBJECTS:
        if found := re.fullmatch(pattern, claim.bare.replace("\xa0", " "), re.I):
            name, *title = [*filter(None, found.groups())] or [""]
            return partial(_with_title, rule, title[0]) if title else rule, replace(claim, subject=name)
    return None


def _with_title(rule: Rule, title: str, claim: Claim, scene: Scene) -> Verdict:
    """ "A confirmation dialog for Anna"."""
    if not (verdict := rule(claim, scene)):
        return verdict
    told = any(c.type == "Text" and has_words(c.name, claim.meant(title)) for c in scene.dialog_controls)
    return told or rule(replace(claim, subject=title), scene) or None


def _window(claim: Claim, scene: Scene) -> Verdict:
    look, earlier = scene.look, scene.earlier
    ids, old = {window.id for window in look.windows}, earlier.look.window
    closed = old is not None and main_window(earlier.look.windows, old).id not in ids
    if not claim.subject:  # If only a dialog has closed, either may be meant.
        return False if closed else (old is not None and old.id in ids) or None
    if claim.subject.lower() == "main":
        return None if scene.in_dialog else bool(look.window)
    found = scene.window_is_there(claim.name) or (scene.in_dialog and dialog_is_open(claim.name, scene)) or None
    if found or scene.window_is_there(claim.name) is None:
        return found
    if claim.denial and look.window and not is_quoted(claim.subject):
        return False if closed or earlier.windows(claim.name) else None
    return None if re.match(r"[a-z]+ [A-Z]", claim.name) else False  # No title tells "an empty Mousepad window".


def _new_window(claim: Claim, scene: Scene) -> Verdict:
    if not scene.before:
        return None
    old = {window.id for window in scene.before.windows}
    found = scene.windows(claim.name) if claim.subject else scene.look.windows
    return any(window.id not in old for window in found)


def _dialog(claim: Claim, scene: Scene) -> Verdict:
    earlier = scene.earlier
    found = dialog_is_open(claim.name, scene)
    if found is None and scene.in_dialog and dialog_is_open(claim.name, earlier):
        return None if scene.look.window == earlier.look.window or earlier.look.window in scene.look.windows else False
    if found is not False:
        return found
    if claim.denial and claim.subject and scene.windows(claim.name) and not scene.before:
        return None
    # A page's dialog need not say that it is one, and then there seems to be none while it is still open.
    if claim.ceased and scene.on_page and not earlier.in_dialog:
        name = claim.meant(claim.subject)
        if name.islower() or any(not beyond(content(name), roots(c.name)) for c in scene.look.visible):
            return None
    return _unless_cut(claim, scene)


def _new_dialog(claim: Claim, scene: Scene) -> Verdict:
    return scene.in_dialog and (any(map(scene.is_new, scene.dialog_controls)) or None)


def _unless_cut(claim: Claim, scene: Scene) -> Verdict:
    """A cut look may lack a page's own dialog or menu, but never a window."""
    return None if scene.look.cut and not scene.earlier.windows(claim.name) else False


def dialog_is_open(name: str, scene: Scene) -> Verdict:
    inside, bare = scene.dialog_controls, name.strip("\"'“”")
    if not name:
        return scene.in_dialog
    # A word of a dialog's name may stand in a main window's title.
    if any(window.dialog or same_name(window.title, bare) for window in scene.windows(name)):
        return True
    if not scene.in_dialog:
        return False
    titles = [control.name for control in inside if {"dialog", "alert"} & set(control.states)]
    if any(has_words(title, bare) for title in titles):
        return True
    titles += [window.title for window in scene.look.windows if window.dialog and window == scene.look.window]
    texts = [control.name for control in inside if control.type == "Text"]
    alert = any("alert" in control.states for control in inside)
    asks = any("?" in text for text in texts) or (alert and sum(control.type == "Button" for control in inside) > 2)
    troubled = any(map(is_trouble, texts))
    by_purpose = {"confirm": asks, "question": asks, "error": troubled and not asks, "warning": troubled or asks}
    by_purpose |= dict.fromkeys(("new", "create", "add"), bool(roots(" ".join(titles)) & {"new", "create", "add"}))
    columns = {control.name.lower() for control in inside if control.type == "HeaderItem"}
    by_purpose |= dict.fromkeys(
        ("file", "folder", "destination", "location", "chooser", "picker", "selection", "browser"),
        columns >= {"name", "size"} or {"Home", "Desktop"} <= {c.name for c in inside if c.type in ITEMS},
    )
    by_purpose |= dict.fromkeys(("choose", "select", "pick", "selection"), bool(scene.layout.records))
    by_purpose["unsaved"] = by_purpose["change"] = asks and "save" in roots(" ".join((*titles, *texts)))
    by_purpose["alert"] = alert
    said = beyond(content(name), frozenset(purpose for purpose, fits in by_purpose.items() if fits))
    if len(said) < len(content(name)):
        titles += texts
    return (name == bare and not beyond(said, roots(" ".join(titles)))) or None


def _menu(claim: Claim, scene: Scene) -> Verdict:
    found = menu_is_open(claim.name, scene)
    if not found and claim.denial and menu_is_open(claim.name, scene.earlier):
        was, now = (
            {c.name for c in s.look.visible if c.type == "MenuItem" and c.layer} for s in (scene.earlier, scene)
        )
        found = found if was & now or not was else False
    return _unless_cut(claim, scene) if found is False else found


def menu_is_open(name: str, scene: Scene) -> Verdict:
    visible = scene.look.visible
    items = [c for c in visible if c.layer is Layer.POPUP or (c.layer is Layer.PAGE and c.type == "MenuItem")]
    if not name:
        shown = any(item.layer is Layer.POPUP or (scene.before and scene.is_new(item)) for item in items)
        return True if shown or (items and not scene.before) else None if items else False
    if any(same_name(name.strip("\"'“”"), menu) for item in items for menu in item.within):
        return True
    openers = scene.named(f"{name} menu") or scene.named(name)
    if any({"expanded", "collapsed"} & set(opener.states) for opener in openers):
        return any("expanded" in opener.states for opener in openers)
    # A row's own menu has no name.
    if (
        items
        and not beyond(content(name), _OWN_MENU | scene.layout.row_nouns)
        and not any(c.within for c in items if c.layer is Layer.POPUP and not scene.on_page)
    ):
        return menu_is_open("", scene) or None
    in_page = any(opener.layer is Layer.PAGE for opener in openers) or (scene.on_page and name[0].isupper())
    return None if items or in_page else False


def is_in_front(claim: Claim, scene: Scene) -> Verdict:
    windows = [] if claim.subject.lower().endswith(" tab") else scene.windows(claim.name)
    return any(window.active for window in windows) if windows else None


_TITLED = rf"(?: (?:titled|called|named|for) {THE}(.+))?"
_SUBJECTS: tuple[tuple[str, Rule], ...] = (
    (rf"(?:new|second|another) (?:(.+?) )??window{_TITLED}", _new_window),
    (rf"(?:(.+?) )??(?<!dialog )window{_TITLED}", _window),
    (r"(?:(?:context|pop-?up|drop-?down|(?-i:open)) |(.+?) )?(?:sub)?menus?", _menu),
    (rf"(?:new|second|another) {WINDOW}", _new_dialog),
    (rf"(?:modal |new )?(?:(.+?) )??{WINDOW}s?(?: window)?{_TITLED}", _dialog),
)
"""Each pattern's group is the subject's own name, if it has one."""
