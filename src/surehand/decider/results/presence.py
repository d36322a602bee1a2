"""Claims that something is there, or in some place.

Not finding a thing shows that it is absent only if it would have been found. A wrong name finds nothing either.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from surehand.checks import Verdict, same_name
from surehand.decider.results import counts, progress, speech, states, values
from surehand.decider.results.claims import Claim, is_literal, is_quoted
from surehand.decider.results.english import NUMBER, beyond, content, listed, read, roots, roots_of
from surehand.decider.results.kinds import APPLICATION, AREAS, RECORDS
from surehand.decider.results.places import main_list, place, titles
from surehand.decider.results.scene import Found, Scene
from surehand.decider.results.windows import about_window, dialog_is_open
from surehand.naming import CONTAINERS, KINDS
from surehand.quoting import QUOTE
from surehand.screen import Control

_OPENABLE = listed("folder file document spreadsheet workbook presentation archive database project contents")
_TEXT = re.compile(
    rf"(?:(?:typed |new |status |success |confirmation )?"
    rf"(?:text|words?|value|number|line|heading|label|message|notice)(?: saying)? )?({QUOTE})"
    r"(?: (?:text|heading|label|message|notice))?"
)
_WAY = re.compile(r"(?:way|option|button|link|control|command) to (.+)")
_PAGES = (" page", " screen", " view", " options", " settings", " section", " panel")
_SWITCHES = ("MenuItem", "CheckBox", "RadioButton")
_CAPTIONED = ("Button", "Hyperlink", "TabItem", "HeaderItem", *_SWITCHES)


def there(claim: Claim, scene: Scene) -> Verdict:
    if not (content(claim.name) or "\x02" in claim.subject):
        return None
    if claim.place and not beyond(content(claim.written(claim.place)), APPLICATION):
        claim = replace(claim, place="")
    if re.match(
        rf"(?:(?:only|exactly|at least|at most|more than|fewer than|less than) )?{NUMBER} \D", claim.bare, re.I
    ):
        return counts.there_are(claim, scene)
    if claim.place:
        return _in_place(claim, scene)
    if window := about_window(claim):
        rule, named = window
        return rule(named, scene)
    if progress.is_indicator(claim.bare):
        return progress.indicator_is_there(claim, scene)
    if _says_open(claim):
        return _opened(claim, scene)
    if text := _TEXT.fullmatch(claim.bare):
        return scene.text_is_there(claim.meant(text[1]))
    if speech.is_message(claim.bare):
        return speech.message_is_there(claim, scene)
    if f" {claim.bare}".endswith((*_PAGES, " form")) and (opened := _opened(claim, scene)) is not None:
        return opened
    if claim.bare.endswith((" page", " screen")):
        return None
    if way := _WAY.fullmatch(claim.bare):
        return states.can(replace(claim, subject="", value=way[1]), scene)
    return _control(claim, scene, None)


def has(claim: Claim, scene: Scene) -> Verdict:
    """ "The menu offers Delete" is "Delete is in the menu"."""
    return there(replace(claim, subject=claim.value, value="", place=claim.subject, how="in"), scene)


def _says_open(claim: Claim) -> bool:
    return (claim.how or claim.denial).startswith(("open", "running", "launch", "start", "close", "quit", "exit"))


def _in_place(claim: Claim, scene: Scene) -> Verdict:
    name = claim.written(claim.place)
    text = _TEXT.fullmatch(claim.bare)
    if speech.is_message(claim.bare) and not text:
        return speech.message_is_at(claim, scene)
    held = replace(claim, subject=claim.place, value=text[1] if text else claim.subject, place="", how="contains")
    if (verdict := values.in_field(held, scene)) is not None:
        return verdict
    if re.fullmatch(r"(?:a |its own |separate )?tabs?", name):
        return there(replace(claim, subject=f"the {claim.bare} tab", place="", how="there"), scene)
    among = place(name, scene)
    if among is None:
        return None
    if _says_open(claim):
        return _opened(claim, scene)
    if text:
        return scene.text_is_there(claim.meant(text[1]), among)
    return _control(claim, scene, among)


def _opened(claim: Claim, scene: Scene) -> Verdict:
    """ "Mousepad is open", "the Archive folder is open", "the Privacy tab is open"."""
    bare = claim.written(claim.bare)
    if bare.lower() in KINDS:
        return None if scene.look.loading else _control(replace(claim, subject=f"the {bare}"), scene, None)
    if bare == "form":
        return (
            any("editable" in c.states and (not scene.acted or scene.is_new(c)) for c in scene.layout.controls) or None
        )
    if bare.endswith(" form") and scene.in_dialog and dialog_is_open(bare.removesuffix(" form"), scene):
        return True
    if bare.lower().endswith(" tab"):
        return _control(claim, scene, None) if claim.denial else scene.has_state(claim.name, "selected")
    if _is_titled(bare, scene) or (
        is_literal(claim.bare) and scene.find(f"the {bare} tab").whole and scene.named(f"the {bare} tab")
    ):
        return True
    if (expanded := scene.has_state(claim.name, "expanded")) is not None:
        return expanded
    if scene.find(bare, lambda control: control.type == "TabItem"):
        return scene.has_state(f"the {bare} tab", "selected") or None
    toggles = scene.find(bare, lambda control: "checkable" in control.states and control.type != "MenuItem")
    if toggles and toggles.whole and not toggles.borrowed and claim.how in ("open", "opened", ""):
        return toggles.verdict(lambda control: scene.state_of(control, "checked"))
    if _is_titled(bare, scene.earlier) or not scene.look.windows:
        return False if not scene.look.windows or scene.earlier.windows(bare) else scene.missing(lambda _: True)
    return None


def _is_titled(name: str, scene: Scene) -> bool:
    """Whether a window, a page or a large heading has this name."""
    said = beyond(content(name), _OPENABLE | AREAS | APPLICATION)
    words = name.split()
    nouns = _OPENABLE | APPLICATION
    title = " ".join(word for at, word in enumerate(words) if word not in nouns or 0 < at < len(words) - 1)
    if title and scene.windows(title):
        return True
    headings = scene.layout.headings
    largest = max((heading.box.height for heading in headings), default=0)
    any_size = not AREAS.isdisjoint(roots(name) - APPLICATION)
    names = [heading.name for heading in headings if any_size or heading.box.height >= largest - 1]
    front = scene.look.window
    plain = [
        c for c in scene.layout.controls if c.type == "Text" and not c.layer and c.id not in scene.layout.record_of
    ]
    if scene.before and any(same_name(c.name, name) and scene.is_fresh(c) and not c.name.endswith(":") for c in plain):
        return True
    if name.endswith(_PAGES):  # A page of settings goes by its tab, or by its entry in a side bar.
        said = beyond(said, listed("option setting")) or said
        names += [
            c.name for c in scene.layout.controls if c.type in ("TabItem", "ListItem") and scene.state_of(c, "selected")
        ]
        names += [
            c.name for c in plain if said and roots_of(read(c.name)[:1]) & said[0].roots and name.endswith("screen")
        ]
    return any(titles(said, name) for name in (*names, *([front.title] if front and front.dialog else ())))


def _control(claim: Claim, scene: Scene, among: Sequence[Control] | None) -> Verdict:
    found = scene.find(claim.name, lambda control: control.id not in scene.ignored, among)
    if not claim.denial and among is None and not beyond(content(claim.name), RECORDS | scene.layout.row_nouns):
        return _is_the_list(claim, scene) or None
    if not claim.denial and found:
        return _is_proof(found, claim, scene) or None
    if among is None and _is_the_list(claim, scene):
        return True
    was = _earlier(claim, scene)
    if found:
        # A message that names a row is not that row.
        rows = bool(was) and all(control.id in scene.earlier.layout.record_of for control in was.controls)
        if not rows or any(c.id in scene.layout.record_of or c.type != "Text" for c in found.controls):
            return True if found.whole else None
    if (was or _would_be_found(claim, scene, among)) and not scene.may_be_misread(claim.meant(claim.bare)):
        return None if _is_hidden(was, claim, scene) else scene.missing(lambda _: was)
    if not claim.denial and among is None:
        return scene.look.window in scene.windows(claim.name) or None
    return None


def _is_the_list(claim: Claim, scene: Scene) -> bool:
    """ "The results table", "a list of files", "the tickets"."""
    nouns = listed("list table grid result file item row entry") | scene.layout.row_nouns
    rows = main_list(scene) if not beyond(content(claim.meant(claim.bare)), nouns) else None
    return rows is not None and not progress.signs(scene) and (not scene.acted or any(map(scene.is_new, rows)))


def _earlier(claim: Claim, scene: Scene) -> Found:
    earlier = scene.earlier
    among = place(claim.written(claim.place), earlier) if claim.place else None
    return Found() if claim.place and among is None else earlier.find(claim.name, None, among)


def _is_hidden(was: Found, claim: Claim, scene: Scene) -> bool:
    """Whether what was there may only be out of sight, or still there under a changed description."""
    if any((now := scene.look.again(c)) and now.name == c.name and not claim.place for c in was.controls):
        return True
    deleted = claim.denial in ("deleted", "removed")
    if (deleted or not (claim.ceased or claim.place)) and progress.signs(
        scene, (c for c in scene.layout.controls if c.id not in scene.layout.record_of)
    ):
        return True
    tabs = [
        {c.name for c in one.layout.controls if c.type == "TabItem" and "selected" in c.states}
        for one in (scene, scene.earlier)
    ]
    return deleted and all(tabs) and tabs[0] != tabs[1] and "tab" not in roots(claim.name)


def _would_be_found(claim: Claim, scene: Scene, among: Sequence[Control] | None) -> bool:
    """ "The banner" may not be that control's name. A quoted text, a file's name or a proper name is."""
    controls = scene.layout.controls if among is None else among
    if literal := re.search(
        rf"{QUOTE}|\S+\.\w+|(?<=row for )[A-Z\d].*|^[A-Z]\w+\s[A-Z]\w+(?=['’]s row$)", claim.subject
    ):
        titled = among is None and scene.windows(claim.written(literal[0]))
        return not titled and scene.text_is_there(claim.meant(literal[0]), controls) is False
    if is_literal(claim.bare) or scene.earlier.text_is_there(
        claim.name
    ):  # A question that named it may have hidden it.
        return scene.text_is_there(claim.name, controls) is False
    said = beyond(content(claim.written(claim.bare)), scene.nouns)
    if claim.ceased or any("truncated" in control.states for control in controls):
        return False
    if not said:
        return among is not None and any(c.type in CONTAINERS for c in among) and not scene.layout.records_among(among)
    known = roots_of(
        word for control in controls for word in read(f"{control.name} {control.text} {control.description}")
    )
    # A sentence's first word has its capital in any case.
    named = said[0].proper and (claim.bare != claim.subject or bool(claim.place) or claim.how == "there")
    return (scene.layout.is_english or _is_data(claim, scene)) and named and len(beyond(said, known)) == len(said)


def _is_data(claim: Claim, scene: Scene) -> bool:
    """Names in rows are the same in any language."""
    return not roots(claim.name).isdisjoint(scene.layout.row_nouns | {"row"})


def _is_proof(found: Found, claim: Claim, scene: Scene) -> bool:
    """Whether these controls are the thing that is to be seen, and not only the way to it."""
    controls, bare = found.controls, claim.written(claim.bare)
    if bare.lower() in KINDS and not claim.place:
        return not scene.acted or any(map(scene.is_new, controls))
    if claim.how in ("shown", "showing", "displayed") and all(control.type == "TabItem" for control in controls):
        return found.verdict(lambda control: scene.state_of(control, "selected")) is True
    if not found.whole:
        # "Dune" is not "Dune Messiah", and "a comment" is not the button "Insert Comment".
        names = (re.sub(r" [(\[].*", "", control.name) for control in controls)
        unsaid = [word for name in names for word in beyond(content(name)[1:], roots(bare))]
        if is_quoted(claim.bare) or any(
            word.proper or word.numeric for word in unsaid if any(w.proper for w in content(bare))
        ):
            return False
        head = all(roots_of(content(control.name)[-1:]) & roots(bare) for control in controls)
        return found.kind or (
            head and all(control.id in scene.layout.record_of and control.type != "Button" for control in controls)
        )
    if found.kind or claim.place or (claim.how in ("offered", "listed", "available") and not found.borrowed):
        return True
    # "Line numbers are shown" is not met by the menu item that shows them.
    said = content(bare)
    return any(
        c.type not in _CAPTIONED
        or (c.type not in _SWITCHES and not scene.is_old_caption(c) and not beyond(said, roots(c.name)))
        or c.id in scene.layout.record_of
        or (claim.how == "there" and said[0].proper and not beyond(said, roots(c.name)))
        for c in controls
    )
