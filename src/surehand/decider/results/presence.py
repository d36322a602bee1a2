"""Claims that something is there, or in some place.

Not finding a thing shows that it is absent only if it would have been found. A wrong name finds nothing either.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from surehand.checks import Verdict, same_name
from surehand.decider.results import conventions, counts, facts, messages, progress, speech, states, values
from surehand.decider.results.claims import WINDOW, Claim, is_literal, is_quoted
from surehand.decider.results.english import NUMBER, beyond, content, listed, read, roots, roots_of
from surehand.decider.results.kinds import APPLICATION, AREAS, DOCUMENTS, RECORDS, VAGUE, names
from surehand.decider.results.layout import FIELDS, lead
from surehand.decider.results.places import main_list, place, titles
from surehand.decider.results.scene import Found, Scene
from surehand.decider.results.windows import about_window, dialog_is_open
from surehand.naming import CONTAINERS, ITEMS, KINDS
from surehand.quoting import QUOTE
from surehand.screen import Control

_OPENABLE = listed("folder directory file document spreadsheet workbook presentation archive database project contents")
_TEXT = re.compile(
    rf"(?:(?:typed |new |status |success |confirmation )?"
    rf"(?:text|words?|value|number|line|heading|label|message|notice)(?: saying)? )?({QUOTE})"
    r"(?: (?:text|heading|label|message|notice))?"
)
_LISTS = listed("list table grid result file item row entry")
_WAY = re.compile(r"(?:way|option|button|link|control|command) to (.+)")
_PAGES = (" page", " screen", " view", " options", " settings", " section", " panel", " step")
_SWITCHES = ("MenuItem", "CheckBox", "RadioButton")
_CAPTIONED = ("Button", "Hyperlink", "TabItem", "HeaderItem", *_SWITCHES)


def there(claim: Claim, scene: Scene) -> Verdict:
    if not (content(claim.name) or "\x02" in claim.subject):
        return None
    if claim.how in ("up", "left", "back") and values.held(claim.placed, scene):
        return None  # It may be the value.
    if re.fullmatch(r"[A-Za-z]+s", claim.bare) and not claim.ceased and messages.says_none(claim.bare, scene):
        return None if progress.signs(scene) else False
    verdict = _there(claim, scene)
    return False if verdict is None and claim.ceased and _has_vanished(claim, scene) else verdict


def _has_vanished(claim: Claim, scene: Scene) -> bool:
    """ "The cookie consent banner": a word of it was on the screen, and none is any more."""
    said = beyond(content(claim.written(claim.bare)), scene.nouns | VAGUE | listed("dialog popup prompt"))
    was, now = (
        roots_of(word for c in one.layout.controls for word in read(f"{c.name} {c.description}"))
        for one in (scene.earlier, scene)
    )
    if len(beyond(said, was)) == len(said) or len(beyond(said, now)) < len(said) or any(w.numeric for w in said):
        return False
    if any(w.proper or "." in w.text for w in said) or progress.signs(scene) or scene.may_be_misread(claim.name):
        return False
    return claim.denial not in ("deleted", "removed") and scene.missing(lambda _: True) is False


def _was_a_row(claim: Claim, scene: Scene) -> bool:
    """ "Dune" has gone from a list that still has "Dune Messiah"."""
    name, layout = claim.meant(claim.bare), scene.earlier.layout
    return claim.ceased and any(same_name(c.name, name) and layout.is_lead(c) for c in layout.controls)


def _most_fields_have_gone(scene: Scene) -> bool:
    was, now = ({c.name for c in one.layout.controls if c.type == "Edit"} for one in (scene.earlier, scene))
    return now < was and len(now) <= len(was - now) and not any("invalid" in c.states for c in scene.layout.controls)


def _may_be_entered(claim: Claim, scene: Scene) -> bool:
    """A folder that "is shown" may be the open one, so a row that was there all along does not prove it."""
    if claim.denial or not re.search(r".+ (?:folder|directory)$", claim.bare) or claim.subject[:2].lower() == "a ":
        return False
    rows = scene.find(claim.name).controls
    return claim.how != "listed" and not (rows and all(map(scene.is_new, rows)))


def _there(claim: Claim, scene: Scene) -> Verdict:
    if claim.place and not names(content(claim.written(claim.place)), APPLICATION):
        claim = replace(claim, place="")
    if inside := re.fullmatch(r"(?:contents?|source code|files) of (.+)", claim.bare):  # Its row does not show them.
        whole = replace(claim, subject=inside[1], place="", how="open")
        if claim.place and not (claim.place == "the editor" or place(claim.written(claim.place), scene)):
            return None
        if scene.has_state(f"the {whole.name} tab", "selected") is False:
            return None
        return _opened(whole, scene) if beyond(content(whole.name), DOCUMENTS) else bool(scene.layout.main) or None
    if re.match(
        rf"(?:(?:only|exactly|at least|at most|more than|fewer than|less than) )?{NUMBER} \D", claim.bare, re.I
    ):
        return counts.there_are(claim, scene)
    if claim.place:
        return _in_place(claim, scene)
    if not claim.denial and conventions.is_application(claim.name, scene) and claim.bare != "editor":
        return True
    if window := about_window(claim):
        rule, named = window
        return rule(named, scene)
    if progress.is_indicator(claim.bare):
        return progress.indicator_is_there(claim, scene)
    if f" {claim.bare}".endswith(" form") and claim.ceased and _most_fields_have_gone(scene):
        return scene.missing(lambda _: True)
    if _says_open(claim):  # "All tickets are open" is about their rows.
        return None if re.match(r"(?:all|every|each) ", claim.subject, re.I) else _opened(claim, scene)
    if (text := _TEXT.fullmatch(claim.bare)) and not _was_a_row(claim, scene):
        return scene.text_is_there(claim.meant(text[1]))
    if speech.is_message(claim.bare):
        return speech.message_is_there(claim, scene)
    if _may_be_entered(claim, scene):
        return _opened(claim, scene) or None
    if claim.bare.endswith((" panel", " pane", " sidebar")) and _opened(replace(claim, how="open"), scene):
        return True
    if re.fullmatch(r"(?:search|find)(?:/replace)? (?:bar|panel|pane)", claim.bare, re.I):
        return conventions.search_bar_is_there(scene)
    if claim.bare.endswith(" form") and not any(c.type in (*FIELDS, *_SWITCHES[1:]) for c in scene.layout.controls):
        return None
    if f" {claim.bare}".endswith((*_PAGES, " form")) and (opened := _opened(claim, scene)) is not None:
        return opened
    if re.fullmatch(r"(?:step|page|slide) \d+", claim.bare, re.I):
        return _opened(claim, scene)
    if claim.bare.endswith((" page", " screen")):
        return None
    headings = tuple(h for h in scene.layout.headings if same_name(h.name, claim.meant(claim.bare)))
    if headings and not claim.denial and _is_proof(Found(headings), claim, scene):
        return True
    if way := _WAY.fullmatch(claim.bare):
        return states.can(replace(claim, subject="", value=way[1]), scene)
    return _control(claim, scene, None)


def has(claim: Claim, scene: Scene) -> Verdict:
    """ "The menu offers Delete" is "Delete is in the menu"."""
    how = "shown" if claim.how.startswith(("show", "display")) and claim.value.endswith(" tab") else "in"
    return there(replace(claim, subject=claim.value, value="", place=claim.subject, how=how), scene)


def _says_open(claim: Claim) -> bool:
    return (claim.how or claim.denial).startswith(("open", "running", "launch", "start", "close", "quit", "exit"))


def _in_place(claim: Claim, scene: Scene) -> Verdict:
    name = claim.written(claim.place)
    text = _TEXT.fullmatch(claim.bare)
    if progress.is_indicator(claim.bare):
        return (
            progress.indicator_is_there(claim, scene)
            if claim.denial
            else progress.under_way(replace(claim, subject=claim.place), scene)
        )
    if speech.is_message(claim.bare) and not text:
        return speech.message_is_at(claim, scene)
    held = replace(claim, subject=claim.place, value=text[1] if text else claim.subject, place="", how="contains")
    if (verdict := values.in_field(held, scene)) is not None:
        return verdict
    if re.fullmatch(r"(?:a |its own |separate )?tabs?", name):
        return there(replace(claim, subject=f"the {claim.bare} tab", place="", how="there"), scene)
    among = place(name, scene)
    # "On the Security page" is not beside the entry that leads to it.
    page = re.search(r"[A-Z].* (?:page|screen|view)$| (?!current)\S+ (?:folder|directory)$", name)
    entered = replace(claim, subject=claim.place, how="open", denial="")
    if among is None or (page and among is not scene.layout.controls and not _opened(entered, scene)):
        return None
    if _says_open(claim):
        return _opened(claim, scene)
    if text and not _was_a_row(claim, scene):
        return scene.text_is_there(claim.meant(text[1]), among)
    if (among is scene.layout.controls or among == scene.dialog_controls) and _may_be_entered(claim, scene):
        return _opened(replace(claim, how="open"), scene) or None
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
    own = re.sub(r" (?:folder|panel|pane|sidebar)$", "", bare)
    toggles = scene.find(own, lambda control: "checkable" in control.states and control.type != "MenuItem")
    if toggles and toggles.whole and not toggles.borrowed and claim.how in ("open", "opened", ""):
        return toggles.verdict(lambda control: scene.state_of(control, "checked"))
    if _is_titled(bare, scene.earlier) or not scene.look.windows:
        return False if not scene.look.windows or scene.earlier.windows(bare) else scene.missing(lambda _: True)
    return None


def _is_titled(name: str, scene: Scene) -> bool:
    """Whether a window, a page or a large heading has this name."""
    if re.fullmatch(r"(?:step|page|slide) \d+", name, re.I):
        return any(c.name.lower().startswith(f"{name.lower()} of ") for c in messages.texts(scene))
    lists = roots(" ".join(c.name for c in scene.layout.controls if c.type in ("List", "Table")))  # "The Jazz playlist"
    said = names(content(name), _OPENABLE | AREAS | APPLICATION | {"step"})
    said = beyond(said, lists) or said
    words = name.split()
    nouns = _OPENABLE | APPLICATION
    title = " ".join(word for at, word in enumerate(words) if word not in nouns or 0 < at < len(words) - 1)
    if title and scene.windows(title):
        return True
    headings = scene.layout.headings
    largest = max((heading.box.height for heading in headings), default=0)
    any_size = not AREAS.isdisjoint(roots(name) - APPLICATION)
    known = [heading.name for heading in headings if any_size or heading.box.height >= largest - 1]
    front = scene.look.window
    plain = [
        c for c in scene.layout.controls if c.type == "Text" and not c.layer and c.id not in scene.layout.record_of
    ]
    if scene.before and any(same_name(c.name, name) and scene.is_fresh(c) and not c.name.endswith(":") for c in plain):
        return True
    if "confirm" in roots_of(said) and name.endswith(_PAGES):
        news = [
            c.name for c in (*headings, *scene.layout.controls[:1]) if scene.is_fresh(c) and messages.is_good(c.name)
        ]
        topic = beyond(said, frozenset(("confirm",)))
        if any(not beyond(topic, roots(text)) for text in news):
            return True
    if name.endswith(_PAGES):  # A page of settings goes by its tab, or by its entry in a side bar.
        said = beyond(said, listed("option setting")) or said
        known += [
            c.name for c in scene.layout.controls if c.type in ("TabItem", "ListItem") and scene.state_of(c, "selected")
        ]
        known += [
            c.name for c in plain if said and roots_of(read(c.name)[:1]) & said[0].roots and name.endswith("screen")
        ]
    return any(titles(said, name) for name in (*known, *([front.title] if front and front.dialog else ())))


def _control(claim: Claim, scene: Scene, among: Sequence[Control] | None) -> Verdict:
    found = scene.find(claim.name, lambda control: control.id not in scene.ignored, among)
    if not claim.denial and among is None and not beyond(content(claim.name), RECORDS | scene.layout.row_nouns):
        return _is_the_list(claim, scene) or None
    if not claim.denial and among is None and (_is_given(claim, scene) or _is_the_list(claim, scene)):
        return True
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
        return (
            None
            if _is_hidden(was, claim, scene)
            else scene.missing(lambda _: was, bool(re.search(WINDOW, claim.place.replace("window", ""))))
        )
    if not claim.denial and among is None:
        return scene.look.window in scene.windows(claim.name) or None
    return None


def _is_given(claim: Claim, scene: Scene) -> bool:
    """ "A reference number", where a text reads "Reference: 17"."""
    figure = re.search(r"\b(?:number|code|id|reference|total|amount|balance|price|count)$", claim.bare, re.I)
    given = facts.about(content(claim.name), scene, VAGUE | {"number"}) if figure else []
    return any(f.control.type == "Text" and re.search(r":| is\b", f.control.name + f.label) for f in given)


def _is_the_list(claim: Claim, scene: Scene) -> bool:
    """ "The results table", "a list of files", "the tickets"."""
    nouns = _LISTS | {"search", "matching", "filter", "update"} | scene.layout.row_nouns
    nouns |= roots(" ".join(c.name for c in scene.layout.controls if c.type == "TabItem" and "selected" in c.states))
    if not roots_of(content(claim.meant(claim.bare))[-1:]) & (_LISTS | scene.layout.row_nouns):
        return False
    rows = main_list(scene) if not beyond(content(claim.meant(claim.bare)), nouns) else None
    was, now = ([lead(row).name for row in one.layout.main] for one in (scene.earlier, scene))
    return rows is not None and not progress.signs(scene) and (not scene.acted or was != now)


def _earlier(claim: Claim, scene: Scene) -> Found:
    earlier = scene.earlier
    among = place(claim.written(claim.place), earlier) if claim.place else None
    return (
        Found()
        if claim.place and among is None
        else earlier.find(re.sub(r"^any (?=row )", "the ", claim.name), None, among)
    )


def _is_hidden(was: Found, claim: Claim, scene: Scene) -> bool:
    """Whether what was there may only be out of sight, or still there under a changed description."""
    if any((now := scene.look.again(c)) and now.name == c.name and not claim.place for c in was.controls):
        return True
    deleted = claim.denial in ("deleted", "removed")
    olds = ((c, scene.earlier.look.again(c)) for c in scene.layout.controls if c.value and c.type in FIELDS)
    if claim.denial == "deleted" and any(old and old.value != c.value and not c.row for c, old in olds):
        return True  # A search may have hidden it.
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
        rf"{QUOTE}|\S+\.\w+|(?<=[a-z]\s)\d{{3,}}$|(?<=row for )[A-Z\d].*|^[A-Z]\w+\s[A-Z]\w+(?=['’]s row$)",
        claim.subject,
    ):
        titled = among is None and scene.windows(claim.written(literal[0]))
        return not titled and scene.text_is_there(claim.meant(literal[0]), controls) is False
    if is_literal(claim.bare) or scene.earlier.text_is_there(
        claim.name
    ):  # A question that named it may have hidden it.
        return scene.text_is_there(claim.name, controls) is False
    said = beyond(content(claim.written(claim.bare)), scene.nouns)
    if any("truncated" in control.states for control in controls):
        return False
    elsewhere = scene.find(claim.name, scene.layout.is_lead) if among is not None else Found()
    if elsewhere and elsewhere.whole and len(beyond(said, roots(" ".join(c.text for c in controls)))) == len(said) > 0:
        return True
    hidden = scene.earlier.in_dialog and not scene.in_dialog and bool(claim.place)  # It cannot have been seen.
    if (claim.ceased and not hidden) or re.match(r"(?:second|third|fourth|new) ", claim.bare):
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
        empty = progress.signs(scene) and not bare.endswith(" tab")
        return not empty and found.verdict(lambda control: scene.state_of(control, "selected")) is True
    if (
        found.borrowed
        and (not claim.place or bare.endswith("s"))
        and scene.acted
        and not any(map(scene.is_new, controls))
    ):
        return False  # "The Notifications section" is not the link that leads to it.
    cells = all(c.id in scene.layout.captions and c.row and not roots(c.name) & roots(bare) for c in controls)
    if found.borrowed and (cells or (bare.endswith(" column") and not found.whole)):
        return False  # "Urgent priority" is not any priority in a row that has the word somewhere.
    if len(controls) == 1 and bare.endswith((" records", " rows", " entries", " items", " results")) and found.kind:
        return False  # "The customer records" are not the row called Customers.
    if not any(c.id in scene.layout.record_of for c in controls) and not found.kind:
        # A new event is not the heading "New event", and a heading comes before its rows do.
        waiting = bare.endswith("s") and (claim.how == "listed" or progress.signs(scene))
        if re.fullmatch(r"new \w+", bare) or (waiting and all(control.type == "Text" for control in controls)):
            return False
    choices = len(controls) > 1 and all(control.type in _SWITCHES for control in controls)
    if claim.bare.endswith(_PAGES) and not choices and all(c.type in (*_CAPTIONED, *ITEMS) for c in controls):
        return False
    if not found.whole:
        # "Dune" is not "Dune Messiah", and "a comment" is not the button "Insert Comment".
        labels = (re.sub(r" [(\[].*", "", control.name) for control in controls)
        unsaid = [word for name in labels for word in beyond(content(name)[1:], roots(bare))]
        if is_quoted(claim.bare) or any(
            word.proper or word.numeric for word in unsaid if any(w.proper for w in content(bare))
        ):
            return False
        head = all(roots_of(content(control.name)[-1:]) & roots(bare) for control in controls)
        return found.kind or (
            head and all(control.id in scene.layout.record_of and control.type != "Button" for control in controls)
        )
    if (
        not found.kind
        and bare.endswith("s")
        and all(c.type != "MenuItem" and scene.is_old_caption(c) for c in controls)
    ):
        return False
    if found.kind or claim.place or (claim.how in ("offered", "listed", "available") and not found.borrowed):
        return True
    olds = [scene.earlier.look.again(control) for control in controls if "checked" in control.states]
    if olds and claim.how in ("shown", "displayed", "visible") and all(c and "checked" not in c.states for c in olds):
        return True
    # "Line numbers are shown" is not met by the menu item that shows them.
    said = content(bare)
    return any(
        c.type not in _CAPTIONED
        or (c.type not in _SWITCHES and not scene.is_old_caption(c) and not beyond(said, roots(c.name)))
        or c.id in scene.layout.record_of
        or (claim.how == "there" and any(word.proper for word in said[:1]) and not beyond(said, roots(c.name)))
        for c in controls
    )
