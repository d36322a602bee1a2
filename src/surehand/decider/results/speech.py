"""Claims about messages: that one is there, what it says or asks, and what it is about."""

import re

from surehand.checks import Verdict, states_it
from surehand.decider.results import messages
from surehand.decider.results.claims import WINDOW, Claim, is_quoted
from surehand.decider.results.english import Words, beyond, content, listed, read, roots
from surehand.decider.results.kinds import APPLICATION, MESSAGES
from surehand.decider.results.places import place
from surehand.decider.results.scene import Scene
from surehand.decider.results.windows import dialog_is_open
from surehand.screen import Control

_BAD = listed("error validation fail problem complaint")
_GOOD = listed("success confirmation")
_NEUTRAL = (
    MESSAGES | listed("warning new brief short inline info information pop up popup bar bottom top result output log")
) - _BAD
_ASKING = listed("whether if want would like which what where how enter about sure really confirm before should")
_ABOUT = re.compile(r"(.+?) (?:about|regarding|concerning|saying|reading|stating|that says|that|confirming) (.+)")


def is_message(subject: str) -> bool:
    """Whether a subject is some message: "a validation error", "the cookie notice", "a warning about the account"."""
    subject = re.sub(r"^(?:Error|Warning)$", lambda word: word[0].lower(), subject)
    head = read(about[1] if (about := _ABOUT.fullmatch(subject)) else subject)[-1:]
    if re.search(r"\b(?:error|warning|success|confirmation|status) (?:line|text|label|note)$", subject):
        return True
    return bool(head) and not head[0].proper and not beyond(head, MESSAGES - {"line", "text", "label", "note"})


def is_error(control: Control, scene: Scene) -> bool:
    """An error need not call itself one."""
    flagged = any("invalid" in c.states for c in scene.layout.controls)
    alert = any("alert" in c.states for c in scene.look.around(control))
    if messages.is_trouble(control.name) or (flagged and alert):
        return True
    if not (scene.before and scene.is_fresh(control) and messages.is_complaint(control.name)):
        return False
    # A form that has just come has such words in its hints.
    same_form = all(c.type == "Text" for c in scene.layout.controls if scene.is_new(c))
    return flagged or same_form or messages.is_notice(control, scene)


def _of_kind(said: Words, scene: Scene) -> tuple[list[Control], Words]:
    """The texts that are of the kind that a subject says, and its other words."""
    found = messages.texts(scene)
    if len(beyond(said, _BAD)) < len(said):
        found = [control for control in found if is_error(control, scene)]
    elif len(beyond(said, _GOOD)) < len(said):
        found = [control for control in (*found, *messages.new_titles(scene)) if messages.is_good(control.name)]
    elif any(word.text == "warning" for word in said) and not beyond(said, _NEUTRAL):
        alerts = {c.id for c in scene.layout.controls if {"alert", "dialog"} & set(c.states)}
        found = [c for c in found if c.parent in alerts or "warning" in roots(c.name) or is_error(c, scene)]
    return found, beyond(said, _BAD | _GOOD | _NEUTRAL)


def meant(claim: Claim, scene: Scene) -> list[Control]:
    """The messages that the subject means."""
    about = _ABOUT.fullmatch(claim.bare)
    head = about[1] if about else claim.bare
    said = content(re.sub(r"\x02\d+\x03", "", head))
    found, topic = _of_kind(said, scene)
    for quoted in re.findall(r"\x02\d+\x03", claim.bare):
        found = [control for control in found if states_it(control.name, claim.meant(quoted))]
    if about and not is_quoted(about[2]):
        return [c for c in found if not beyond(topic, roots(c.name)) and messages.says(c.name, claim.meant(about[2]))]
    if topic:
        return [c for c in found if not beyond(topic, roots(c.name)) and c not in scene.layout.headings]
    if "\x02" in claim.bare or len(beyond(said, _BAD | {"warning"})) < len(said):
        return found
    # "A message appears" is not met by any old text.
    fresh = [c for c in found if scene.is_fresh(c) and c.id not in scene.layout.record_of]
    return [
        c
        for c in fresh
        if (messages.is_notice(c, scene) and scene.before) or (scene.before and messages.is_good(c.name))
    ]


def message_is_there(claim: Claim, scene: Scene) -> Verdict:
    if meant(claim, scene):
        return True
    said = content(claim.meant(claim.bare))
    was = {control.name for control in meant(claim, scene.earlier)}
    notices = [control for control in messages.texts(scene) if messages.is_notice(control, scene)]
    general = not beyond(said, _BAD | _GOOD | _NEUTRAL)
    if general and len(beyond(said, _BAD)) < len(said):
        docked = not scene.on_page and not (scene.look.window and scene.look.window.dialog)
        suspect = (scene.in_dialog and not docked) or any(
            {"alert", "invalid"} & set(c.states) for c in scene.look.visible
        )
        news = [c for c in messages.texts(scene) if scene.before and scene.is_fresh(c)]
        news = [
            c
            for c in news
            if c.name.endswith((".", "!")) or messages.is_complaint(c.name) or (c in notices and c.layer)
        ]
        suspect = suspect or any(
            not (messages.is_good(c.name) or c.name[0].isdigit()) and c.id not in scene.layout.record_of for c in news
        )
        return None if suspect or (claim.ceased and not was) or not scene.whole else False
    if general and not was:
        earlier = [c for c in _of_kind(said, scene.earlier)[0] if messages.is_notice(c, scene.earlier)]
        now = _of_kind(said, scene)[0]
        unsure = any(c in notices or scene.is_fresh(c) for c in now) or any(not is_error(c, scene) for c in notices)
        return None if unsure or (claim.ceased and not earlier) or not scene.whole or scene.in_dialog else False
    if not was or any(control.name in was for control in scene.look.controls):
        return None
    # Another error may have taken its place.
    if any(scene.is_fresh(c) and is_error(c, scene) for c in messages.texts(scene)) and "\x02" not in claim.bare:
        return None
    return scene.missing(lambda _: True)


def _speakers(claim: Claim, scene: Scene) -> list[Control]:
    said = content(claim.meant(claim.bare))
    names = roots(scene.look.window.application if scene.look.window else "")
    if not beyond(said, APPLICATION | names | {"anything", "something", "system"}):
        return messages.texts(scene)
    if is_message(claim.bare):
        found, topic = _of_kind(said, scene)
        return [control for control in found if not beyond(topic, roots(control.name))]
    return messages.texts(scene, place(claim.name, scene) or ())


def _is_no_dialog(claim: Claim, scene: Scene) -> bool:
    """A page's dialog need not say that it is one."""
    return (
        bool(re.fullmatch(WINDOW, claim.bare))
        and claim.bare != "window"
        and scene.whole
        and not (scene.in_dialog or scene.on_page)
    )


def says(claim: Claim, scene: Scene) -> Verdict:
    """ "A message confirms that the upload completed"."""
    clause = claim.meant(claim.value)
    if _is_no_dialog(claim, scene):
        return False
    if is_quoted(claim.value):
        return any(states_it(control.name, clause) for control in _speakers(claim, scene)) or None
    found = _speakers(claim, scene)
    if claim.how.startswith("complain"):
        found = [control for control in found if is_error(control, scene)]
    clause = messages.shortened(clause, scene)
    if claim.how.startswith("confirm") and (deed := re.fullmatch(r"the (\w+)", clause)):  # "It confirms the update".
        news = [c for c in found if scene.before and scene.is_fresh(c) and messages.is_good(c.name)]
        return any(word.past and word.roots & roots(deed[1]) for c in news for word in read(c.name)) or None
    if (wrong := re.fullmatch(r"(.+) (?:is|was) (?:invalid|not valid|incorrect)", clause)) and any(
        is_error(c, scene) and messages.says(c.name, f"a valid {wrong[1]}") for c in found
    ):
        return True
    if any(messages.says(control.name, clause, strict=claim.how.startswith("confirm")) for control in found):
        return True
    # Only a text that has none of the words is sure not to say it in some other way.
    general = not beyond(content(claim.name), APPLICATION | {"anything"})
    if general and "fail" in roots(clause) and not any(is_error(c, scene) for c in found):
        return None if scene.in_dialog or not scene.whole else False
    return None


def asks(claim: Claim, scene: Scene) -> Verdict:
    """ "A dialog asks which files to delete": its title, texts and choices may each have some of the words."""
    if _is_no_dialog(claim, scene):
        return False
    said = beyond(content(claim.meant(claim.value)), _ASKING)
    if not said and "confirm" in roots(claim.value):
        return any(c.type == "Text" and "?" in c.name for c in scene.dialog_controls) or None
    found = _speakers(claim, scene)
    known = [roots(c.name) for c in found if re.search(r"\?|\b(?:enter|please|choose|select|must)\b", c.name, re.I)]
    inside = scene.dialog_controls
    if inside and (known or set(inside) <= set(place(claim.name, scene) or ())):
        title = scene.look.window.title if scene.look.window and scene.look.window.dialog else ""
        asking = [c.name for c in inside if c.type == "Text" and "?" in c.name]
        parts = asking or [c.name for c in inside if c.type in ("Text", "Edit", "RadioButton", "Pane")]
        about_a_file = dialog_is_open("file", scene) or re.search(r"\w\.[a-z]", title)
        known.append(roots(" ".join((title, *parts))) | ({"file"} if about_a_file else set()))
    return (bool(said) and any(not beyond(said, words) for words in known)) or None


def message_is_at(claim: Claim, scene: Scene) -> Verdict:
    """In a place, or right after a field."""
    if not (verdict := message_is_there(claim, scene)):
        return verdict
    name, controls = claim.written(claim.place), scene.layout.controls
    fields = scene.find(name, lambda control: control.value is not None).controls
    near = [c for field in fields if field in controls for c in controls[controls.index(field) :][1:3]]
    ids = {control.id for control in near or place(name, scene) or ()}
    numbered = re.search(r"\d", name)  # "For ticket 17".
    return any(c.id in ids or (numbered and messages.says(c.name, name)) for c in meant(claim, scene)) or None
