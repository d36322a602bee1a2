"""Whether an expected result, written as a sentence, is on the screen.

A sentence must fit one of the forms here from end to end. Any other cannot be judged, and is never taken as met.
"""

import re
from collections.abc import Callable

from surehand.checks import Evidence, Verdict, equal, every, includes, negate, same_name, states_it
from surehand.naming import has_words, matches
from surehand.quoting import QUOTE, Masked
from surehand.screen import Layer

_THE = r"(?:(?:the|a|an)\s+)?"
_IS = r"(?:is|are|was|gets|becomes|stays|remains|has been|have been|should be|will be|to be)(?:\s+(?:now|still))?"
_NOT = r"(?P<no>\s+(?:not|no longer))?"
_DOES_NOT = r"(?P<no>\s+(?:(?:does|do|should)\s+not|no longer))?(?:\s+(?:now|still|should|to))?"
_ONE_VALUE = rf"(?:{QUOTE}|[-−$€£]?\d[\d.,]*%?)"
_VALUES = rf"(?:the\s+(?:text|value|words?|message|number|name|line)\s+)?(?P<v>{_ONE_VALUE}(?:(?:,\s*|,?\s+and\s+){_ONE_VALUE})*)"
_SHOWN = "open|opened|shown|showing|visible|displayed|there|present|listed|running|loaded|up|on (?:the )?screen"
_GONE = "closed|gone|hidden|dismissed|absent|removed"
_STATES = {
    "checked": "checked", "ticked": "checked", "on": "checked", "turned on": "checked", "switched on": "checked",
    "pressed": "checked", "unchecked": "unchecked", "unticked": "unchecked", "off": "unchecked",
    "turned off": "unchecked", "switched off": "unchecked", "enabled": "enabled", "available": "enabled",
    "disabled": "disabled", "greyed out": "disabled", "grayed out": "disabled", "selected": "selected",
    "chosen": "selected", "highlighted": "selected", "focused": "focused", "expanded": "expanded",
    "collapsed": "collapsed",
}  # fmt: skip
_EVERYWHERE = rf"{_THE}(?:page|web page|window|screen|form|app|application|browser)|it"
_MESSAGE = (
    r"(?:(?:status|error|success|confirmation|warning|result)\s+)?"
    r"(?:status|message|heading|label|notice|banner|confirmation|result|output|text|alert|error|log|notification|line)"
)
_WINDOW = r"(?:window|dialog(?:ue)?(?:\s+box)?)"
_ERROR = re.compile(r"\b(?:error|failed|failure|could not|cannot|unable to|invalid)\b", re.I)


def judge(sentence: str, evidence: Evidence) -> Verdict:
    masked = Masked(sentence.strip())
    text = re.sub(r"(?<=\w)n['’]t\b", " not", " ".join(masked.text.split())).rstrip(".!")
    claim = _Judge(masked, evidence).claim(text) if len(text) < 1000 else None
    return claim() if claim else None


class _Judge:
    def __init__(self, masked: Masked, evidence: Evidence) -> None:
        self._masked, self._evidence = masked, evidence

    def claim(self, text: str) -> Callable[[], Verdict] | None:
        """What the sentence claims, or None if it has no known form."""
        for joint in re.finditer(r",?\s+(?:and|but)\s+|[;,.]\s+", text, re.I):
            if (first := self._simple(text[: joint.start()])) and (rest := self.claim(text[joint.end() :])):
                both = (first, rest)
                return lambda: every(part() for part in both)
        return self._simple(text)

    def _simple(self, text: str) -> Callable[[], Verdict] | None:
        forms: tuple[tuple[str, Callable[[re.Match[str], Evidence], Verdict]], ...] = (
            (rf"(?P<s>{QUOTE})(?P<no>)", self._presence),
            (r"there\s+(?:is|are)(?P<no>\s+no(?:\s+longer)?)?\s+(?P<s>.+)", self._presence),
            (rf"(?P<no>no)\s+(?P<s>.+?)\s+(?:{_IS}\s+(?:{_SHOWN})|appears?)", self._presence),
            (rf"(?P<s>.+?)\s+{_IS}{_NOT}\s+(?P<how>{_SHOWN})(?:\s+(?:again|on the (?:page|screen)))?", self._presence),
            (rf"(?P<s>.+?)\s+{_IS}\s+(?P<no>{_GONE})(?:\s+again)?", self._presence),
            (r"(?P<s>.+?)\s+(?:has\s+|to\s+|should\s+)?(?P<no>close[sd]?|disappear(?:s|ed)?|go(?:es)? away|gone)", self._presence),
            (rf"(?P<s>.+?){_DOES_NOT}\s+(?:has\s+)?(?P<how>open(?:s|ed)?|appear(?:s|ed)?|shows? up)(?:\s+on the (?:page|screen))?", self._presence),
            (rf"(?P<s>.+?)\s+{_IS}{_NOT}\s+(?:active|in front|in the foreground)", self._active),
            (rf"(?P<s>.+?)\s+{_IS}{_NOT}\s+(?P<state>{'|'.join(_STATES)})", self._state),
            (rf"(?P<s>.+?){_DOES_NOT}\s+ha(?:s|ve)\s+(?:the\s+)?(?P<state>focus)", self._state),
            (rf"(?P<s>.+?)\s+{_IS}{_NOT}\s+(?P<how>empty|blank|cleared)", self._value),
            (rf"(?P<s>.+?)\s+(?:has|have)(?P<no>\s+not)?\s+changed|(?P<s2>.+?)\s+changes", self._changed),
            (rf"(?P<s>.+?){_DOES_NOT}\s+(?P<how>contain|include|show|display|say|read|list|mention|hold|equal|start with|"
             rf"begin with|end with|starts with|begins with|ends with|ha(?:s|ve)(?: the value)?)s?:?\s+{_VALUES}", self._value),
            (rf"(?P<s>.+?)\s+{_IS}{_NOT}\s+(?P<how>set to\s+|equal to\s+|titled\s+|exactly\s+|){_VALUES}", self._value),
            (rf"{_VALUES}\s+(?:{_IS}{_NOT}(?:\s+(?P<how>{_SHOWN}|selected|chosen))?|appears?)\s+(?:in|on)\s+(?P<s>.+)", self._placed),
            (rf"(?P<s>.+?){_DOES_NOT}\s+(?P<how>contain|include|show|display|list)s?\s+(?P<bare>[^\x02]+)", self._value),
            (rf"(?P<bare>[^\x02]+?)\s+{_IS}{_NOT}(?:\s+(?P<how>{_SHOWN}|selected|chosen))?\s+in\s+(?P<s>.+)", self._placed),
            (rf"(?P<s>.+?)\s+{_IS}{_NOT}\s+(?P<how>set to\s+|)(?P<bare>(?-i:[A-Z])[^\x02]*)", self._value),
        )  # fmt: skip
        for form, rule in forms:
            if found := re.fullmatch(form, text, re.I):
                return self._bound(rule, found)
        return None

    def _bound(self, rule: Callable[[re.Match[str], Evidence], Verdict], found: re.Match[str]) -> Callable[[], Verdict]:
        if found.groupdict().get("no"):
            return lambda: negate(rule(found, self._evidence.in_plain_sight()))
        return lambda: rule(found, self._evidence)

    def _presence(self, found: re.Match[str], evidence: Evidence) -> Verdict:
        subject, denied = found["s"], bool(found["no"])
        bare = re.sub(rf"^{_THE}", "", subject, flags=re.I)
        look, meant = evidence.look, self._masked.meant
        if window := re.fullmatch(rf"(new\s+)?(?:(.+?)\s+)??({_WINDOW})(?:\s+(?:titled|called|named|for)\s+(.+))?", bare, re.I):
            return self._window(window[4] or window[2], window[3].lower() != "window", bool(window[1]), denied, evidence)
        if menu := re.fullmatch(r"(?:(.+?)\s+)?(?:sub)?menu", bare, re.I):
            items = [control for control in look.visible if control.layer is Layer.POPUP]
            if not menu[1] or menu[1].lower() in ("context", "pop-up", "popup"):
                return bool(items)
            if any(same_name(meant(menu[1]), name) for item in items for name in item.within):
                return True
            return None if items and denied else False
        if said := re.fullmatch(rf"(?:{_MESSAGE}\s+(?:saying\s+)?)?({QUOTE})(?:\s+{_MESSAGE})?", bare, re.I):
            titled = any(has_words(window.title, meant(said[1])) for window in look.windows if window == look.window)
            return True if titled and self._opening(found) else evidence.text_is_there(meant(said[1]))
        if re.fullmatch(r"errors?(?:\s+messages?)?", bare, re.I):
            shown = any(_ERROR.search(control.name) for control in look.visible if control.type == "Text")
            return True if shown else False if evidence.whole and not (look.window and look.window.dialog) else None
        if self._opening(found):
            return self._opened(bare, denied, evidence)
        there = evidence.control_is_there(self._masked.written(subject))
        if there is False and denied and not evidence.was_there(self._masked.written(subject)):
            # "The banner is gone" may not be that control's name; a file's name or a quoted one is.
            return False if re.search(rf"{QUOTE}|\w\.\w", bare) else None
        return there or (None if denied and there is None else self._titled(bare, evidence) or there)

    def _opening(self, found: re.Match[str]) -> bool:
        how = found.groupdict().get("how") or found["no"] or ""
        return re.match(r"open|running|loaded|close", how, re.I) is not None

    def _titled(self, name: str, evidence: Evidence) -> bool:
        front = evidence.look.window
        return front is not None and front in evidence.windows(self._masked.written(name))

    def _opened(self, name: str, denied: bool, evidence: Evidence) -> Verdict:
        """ "Mousepad is open", "the Archive folder is open", "the Privacy tab is open"."""
        written = self._masked.written(name)
        if re.search(r"\stab$", name, re.I):
            return evidence.control_is_there(written) if denied else evidence.has_state(written, "selected")
        thing = r"(?:folder|file|document|page|spreadsheet)"
        title = self._masked.written(re.sub(rf"^{thing}\s+|\s+{thing}$", "", name, flags=re.I))
        if evidence.windows(title):
            return True
        controls = matches(written, evidence.look.controls, evidence.look)
        if any({"expanded", "collapsed"} & set(control.states) for control in controls):
            return evidence.has_state(written, "expanded")
        if denied and not (evidence.before and Evidence(evidence.before).windows(title)):
            return None
        return False

    def _window(self, name: str | None, dialog: bool, new: bool, denied: bool, evidence: Evidence) -> Verdict:
        look, before = evidence.look, evidence.before
        dialogs = [window for window in look.windows if window.dialog and not window.ours]
        if name is None and dialog:
            return bool(look.window and look.window.dialog) or any("dialog" in c.states for c in look.visible)
        if name is None and not new:
            return any(w.id == before.window.id for w in look.windows) if before and before.window else None
        written = self._masked.written(name or "")
        found = evidence.windows(written) if name else list(look.windows)
        if new:
            old = {window.id for window in before.windows} if before else None
            return None if old is None else any(window.id not in old for window in found)
        if dialog and found and not any(window in dialogs or same_name(window.title, self._masked.meant(name or "")) for window in found):
            # A word of the dialog's name is in some main window's title; the dialog itself is not there.
            return None if denied and look.window and look.window.dialog else False
        there = evidence.window_is_there(written)
        if there is False and denied and not dialog and not re.fullmatch(QUOTE, name or ""):
            # An unknown name for a window that is still open must not pass for a closed one.
            closed = before and before.window and before.window.id not in {window.id for window in look.windows}
            return False if closed or (before and Evidence(before).windows(written)) or not look.window else None
        return there

    def _active(self, found: re.Match[str], evidence: Evidence) -> Verdict:
        subject = self._masked.written(found["s"])
        if not re.search(r"\stab$", subject, re.I) and (windows := evidence.windows(subject)):
            return any(window.active for window in windows)
        return evidence.has_state(subject, "selected")

    def _state(self, found: re.Match[str], evidence: Evidence) -> Verdict:
        state = _STATES.get(found["state"].lower(), "focused")
        subject = self._masked.written(found["s"])
        verdict = evidence.has_state(subject, state)
        if verdict is None and state == "focused" and (windows := evidence.windows(subject)):
            return any(window.active for window in windows)
        if verdict is None and state == "selected":
            chosen = [control.text for control in evidence.look.controls if control.type == "ComboBox"]
            return True if any(same_name(text, self._masked.meant(found["s"])) for text in chosen) else None
        return verdict

    def _changed(self, found: re.Match[str], evidence: Evidence) -> Verdict:
        subject, before = self._masked.written(found["s"] or found["s2"]), evidence.before
        if not before or not before.window or not evidence.look.window:
            return None
        if re.fullmatch(rf"{_THE}(?:window\s+|page\s+)?title", subject, re.I):
            return before.window.title != evidence.look.window.title
        old = [control for control in matches(subject, before.controls, before) if control.value is not None]
        return negate(evidence.value_fits(subject, old[0].text, equal)) if len(old) == 1 else None

    def _values(self, found: re.Match[str]) -> list[str]:
        groups = found.groupdict()
        if groups.get("bare"):
            return [groups["bare"]]
        return [self._masked.meant(value).rstrip("" if "\x02" in value else ",") for value in re.findall(_ONE_VALUE, groups.get("v") or "")] or [""]

    def _placed(self, found: re.Match[str], evidence: Evidence) -> Verdict:
        if (found["how"] or "").lower() not in ("selected", "chosen"):
            return self._each(found, "contain", evidence)
        verdict = self._each(found, "", evidence) if self._is_drop_down(found["s"], evidence) else None
        if verdict is None:
            return evidence.has_state(self._masked.written(f"{found.groupdict().get('v') or found['bare']} in {found['s']}"), "selected")
        return verdict

    def _is_drop_down(self, subject: str, evidence: Evidence) -> bool:
        found = matches(self._masked.written(subject), evidence.look.controls, evidence.look)
        return any(control.value is not None for control in found)

    def _value(self, found: re.Match[str], evidence: Evidence) -> Verdict:
        return self._each(found, found["how"].lower().strip(), evidence)

    def _each(self, found: re.Match[str], how: str, evidence: Evidence) -> Verdict:
        verdicts = [self._holds(found["s"], how, value, evidence) for value in self._values(found)]
        if found["no"]:  # None of the values may be there.
            verdict = negate(every(map(negate, verdicts)))
            # Unquoted words may be a description ("the old text"), so not finding them shows nothing.
            literal = not found.groupdict().get("bare") or re.fullmatch(r"\S+\.\w+", found["bare"])
            return verdict if verdict or literal else None
        verdict = every(verdicts)
        return None if verdict is False and found.groupdict().get("bare") else verdict

    def _holds(self, subject: str, how: str, wanted: str, evidence: Evidence) -> Verdict:
        test: Callable[[str, str], bool] = equal
        if how in ("contain", "include", "list", "mention", "hold", "has", "have"):
            test = includes
        elif how in ("show", "display", "say", "read"):
            test = states_it
        elif how.endswith("with"):
            test = (lambda a, b: a.rstrip().endswith(b)) if how.startswith("end") else (lambda a, b: a.startswith(b))
        look, partly = evidence.look, test in (includes, states_it)
        title = r"(?:(?:window|dialog|page)(?:['’]s)?\s+)?title(?:\s*bar)?"
        if look.window and (how == "titled" or re.fullmatch(rf"{_THE}{title}", subject, re.I)):
            fields = matches(self._masked.written(subject), look.controls, look)
            if not any(control.value is not None for control in fields):
                # An application adds its own name to the title of what it shows.
                shown = look.window.title
                return test(shown, wanted) or (test is equal and test(re.sub(r"\s+[-–—]\s+[^-–—]+$", "", shown), wanted))
        if partly and re.fullmatch(_EVERYWHERE, subject, re.I):
            return evidence.text_is_there(wanted)
        if partly and (dialog := re.fullmatch(rf"{_THE}(?:(.+?)\s+)?{_WINDOW}", subject, re.I)):
            if dialog[1] and not self._titled(dialog[1], evidence):
                return None
            inside = [c for c in look.controls if c.layer >= Layer.DIALOG or subject.lower().endswith("window")]
            return evidence.text_is_there(wanted, inside) if inside else None
        verdict = evidence.value_fits(self._masked.written(subject), wanted, test)
        if verdict is None and wanted and re.fullmatch(rf"{_THE}{_MESSAGE}", subject, re.I):
            # A message seldom has a name. It is some piece of plain text, and not a button or a field.
            plain = [control for control in look.controls if control.type in ("Text", "StatusBar", "Pane")]
            if partly:
                return evidence.text_is_there(wanted, plain)
            return any(test(text, wanted) for text in evidence.texts(plain)) or (False if evidence.whole else None)
        if verdict is None and partly and self._titled(subject, evidence):
            return evidence.text_is_there(wanted)
        return verdict
