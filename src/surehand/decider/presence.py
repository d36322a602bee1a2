"""Claims that something is there: a window, dialog, menu, text, error or control.

Not finding a thing shows that it is absent only if it would have been found. A wrong name finds nothing either.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from surehand.checks import Evidence, Verdict, same_name, states_it
from surehand.decider.claims import MESSAGE, THE, WINDOW, Claim
from surehand.naming import KINDS, has_words
from surehand.quoting import QUOTE
from surehand.screen import Control, Layer, main_window

_ERROR_WORDS = ("error", "failed", "failure", "could not", "couldn't", "unable to", "invalid", "incorrect", "denied")
_OPENABLE = r"(?:folder|file|document|page|spreadsheet|application|app)"


def there(claim: Claim, evidence: Evidence) -> Verdict:
    bare = re.sub(rf"^{THE}", "", claim.subject, flags=re.I)
    for pattern, rule in _SUBJECTS:
        if found := re.fullmatch(pattern, bare, re.I):
            claim = replace(claim, subject=next(filter(None, found.groups()), ""))
            # A cut look may lack a page's own dialog or menu, but never a window.
            unseen = rule in (_dialog, _menu) and evidence.look.cut and not evidence.earlier.windows(claim.name)
            return rule(claim, evidence) or None if unseen else rule(claim, evidence)
    if _says_open(claim) or (bare.endswith(" page") and not claim.denial):
        return _opened(replace(claim, subject=bare), evidence)
    return _control(claim, evidence)


def _says_open(claim: Claim) -> bool:
    return (claim.how or claim.denial).startswith(("open", "running", "launch", "start", "load", "close"))


def _window(claim: Claim, evidence: Evidence) -> Verdict:
    look, earlier = evidence.look, evidence.earlier
    ids, old = {window.id for window in look.windows}, earlier.look.window
    closed = old is not None and main_window(earlier.look.windows, old).id not in ids
    if not claim.subject:  # If only a dialog has closed, either may be meant.
        return False if closed else (old is not None and old.id in ids) or None
    found = evidence.window_is_there(claim.name)
    if found is False and claim.denial and look.window and not re.fullmatch(QUOTE, claim.subject):
        return False if closed or earlier.windows(claim.name) else None
    return found


def _new_window(claim: Claim, evidence: Evidence) -> Verdict:
    if not evidence.before:
        return None
    old = {window.id for window in evidence.before.windows}
    found = evidence.windows(claim.name) if claim.subject else evidence.look.windows
    return any(window.id not in old for window in found)


def _dialog(claim: Claim, evidence: Evidence) -> Verdict:
    found = _dialog_is_there(claim, evidence)
    if found is None and evidence.in_dialog and _dialog_is_there(claim, evidence.earlier):
        return None if evidence.look.window == evidence.earlier.look.window else False
    # A page's dialog need not say that it is one, and then there seems to be none while it is still open.
    if found is False and claim.ceased and evidence.on_page and not evidence.earlier.in_dialog:
        name = claim.sentence.meant(claim.subject)
        if not name or name.islower() or any(has_words(control.name, name) for control in evidence.look.visible):
            return None
    return found


def _dialog_is_there(claim: Claim, evidence: Evidence) -> Verdict:
    name, inside = claim.sentence.meant(claim.subject), evidence.dialog_controls
    if not name:
        return evidence.in_dialog
    # A word of a dialog's name may stand in a main window's title.
    if any(window.dialog or same_name(window.title, name) for window in evidence.windows(claim.name)):
        return True
    if any(has_words(control.name, name) for control in inside if {"dialog", "alert"} & set(control.states)):
        return True
    if not evidence.in_dialog:
        return None if evidence.windows(claim.name) and claim.denial and not evidence.before else False
    asks = any("?" in control.name for control in inside if control.type == "Text")
    by_purpose = {"confirmation": asks, "confirm": asks, "question": asks, "error": any(map(_is_error, inside))}
    return by_purpose.get(name.lower()) or None


def _menu(claim: Claim, evidence: Evidence) -> Verdict:
    visible = evidence.look.visible
    items = [c for c in visible if c.layer is Layer.POPUP or (c.layer is Layer.PAGE and c.type == "MenuItem")]
    if not claim.subject:
        popup = any(item.layer is Layer.POPUP for item in items)
        return True if popup else None if evidence.on_page else False
    if any(same_name(claim.sentence.meant(claim.subject), name) for item in items for name in item.within):
        return True
    openers = evidence.named(f"{claim.name} menu") or evidence.named(claim.name)
    if any({"expanded", "collapsed"} & set(opener.states) for opener in openers):
        return any("expanded" in opener.states for opener in openers)
    in_page = any(opener.layer is Layer.PAGE for opener in openers) or (evidence.on_page and not openers)
    return None if items or in_page else False


def _text(claim: Claim, evidence: Evidence) -> Verdict:
    if _says_open(claim):
        return _opened(claim, evidence)
    return evidence.text_is_there(claim.sentence.meant(claim.subject))


def _is_error(control: Control) -> bool:
    return control.type in ("Text", "StatusBar") and any(states_it(control.name, word) for word in _ERROR_WORDS)


def _error(claim: Claim, evidence: Evidence) -> Verdict:
    visible = evidence.look.visible
    if any(map(_is_error, visible)):
        return True
    # An error need not call itself one.
    suspect = evidence.in_dialog or any({"alert", "invalid"} & set(control.states) for control in visible)
    unknown = claim.ceased and not any(map(_is_error, evidence.earlier.look.visible))
    return None if suspect or unknown or not evidence.whole else False


def _opened(claim: Claim, evidence: Evidence) -> Verdict:
    """ "Mousepad is open", "the Archive folder is open", "the Privacy tab is open"."""
    if claim.subject.lower() in KINDS:
        return None if evidence.look.loading else _control(replace(claim, subject=f"the {claim.subject}"), evidence)
    if claim.subject.lower().endswith(" tab"):
        return _control(claim, evidence) if claim.denial else evidence.has_state(claim.name, "selected")
    title = claim.sentence.written(re.sub(rf"^{_OPENABLE} | {_OPENABLE}$", "", claim.subject, flags=re.I))
    if evidence.windows(title):
        return True
    if (expanded := evidence.has_state(claim.name, "expanded")) is not None:
        return expanded
    return False if evidence.earlier.windows(title) or not evidence.look.windows else None


def _control(claim: Claim, evidence: Evidence) -> Verdict:
    found = [control for control in evidence.named(claim.name) if control.id not in evidence.ignored]
    if found and not claim.denial:
        return _is_proof(found, claim, evidence) or None
    verdict = evidence.control_is_there(claim.name)
    if verdict is not False or evidence.earlier.named(claim.name):
        return verdict
    if not claim.denial:
        return evidence.look.window in evidence.windows(claim.name) or None
    # "The banner" may not be that control's name. A quoted text or a file's name is, if it stands nowhere else.
    if literal := re.search(rf"{QUOTE}|\S+\.\w+|(?<=row for )[A-Z\d].*", claim.subject):
        return False if evidence.text_is_there(claim.sentence.meant(literal[0])) is False else None
    if evidence.earlier.text_is_there(claim.name):  # A question that named it may have hidden it.
        return False if evidence.text_is_there(claim.name) is False else None
    if topic := re.fullmatch(rf"{THE}(\w{{4,}}?)s? (?:banner|notice|message|warning)", claim.subject, re.I):
        was, still = (
            any(topic[1].lower() in c.name.lower() for c in e.look.controls) for e in (evidence.earlier, evidence)
        )
        return False if was and not still else None
    return None


def _is_proof(found: list[Control], claim: Claim, evidence: Evidence) -> bool:
    """Whether these controls are the thing that is to be seen, and not only the way to it."""
    bare = re.sub(rf"^{THE}", "", claim.subject, flags=re.I).lower()
    if bare in KINDS:  # "A message appears" is not met by any old text.
        return not evidence.acted or any(map(evidence.is_new, found))
    if claim.how in ("shown", "showing", "displayed") and all(control.type == "TabItem" for control in found):
        return evidence.has_state(claim.name, "selected") is True
    if any(bare.endswith(f" {noun}") for noun in KINDS):
        return True
    # "Line numbers are shown" is not met by the menu item that shows them.
    return any(c.type not in ("MenuItem", "CheckBox") and not evidence.is_old_caption(c) for c in found)


_TITLED = r"(?: (?:titled|called|named|for) (.+))?"
_SUBJECTS: tuple[tuple[str, Callable[[Claim, Evidence], Verdict]], ...] = (
    (rf"new (?:(.+?) )??window{_TITLED}", _new_window),
    (rf"(?:(.+?) )??(?<!dialog )window{_TITLED}", _window),
    (rf"(?:modal |new )?(?:(.+?) )??{WINDOW}(?: window)?{_TITLED}", _dialog),
    (r"(?:(?:context|pop-?up) |(.+?) )?(?:sub)?menu", _menu),
    (rf"(?:(?:typed |new )?{MESSAGE} (?:saying )?)?({QUOTE})(?: {MESSAGE})?", _text),
    (r"errors?(?: messages?)?", _error),
)
"""The kinds of subject. Each pattern's group is the subject's own name, if it has one."""
