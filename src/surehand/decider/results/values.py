"""Claims about what a field, label, cell, title or choice holds."""

import operator
import re
from collections.abc import Callable, Iterator

from surehand.checks import Verdict, agreed, equal, includes, negate, states_it
from surehand.decider.results import facts, messages
from surehand.decider.results.claims import THE, WINDOW, Claim, is_literal, is_quoted
from surehand.decider.results.conventions import unnamed_part
from surehand.decider.results.english import beyond, content, listed, number, read, roots, roots_of
from surehand.decider.results.kinds import APPLICATION, AREAS, DOCUMENTS, VAGUE
from surehand.decider.results.layout import FIELDS
from surehand.decider.results.places import place
from surehand.decider.results.scene import CHOSEN, Scene
from surehand.naming import ITEMS, labelled
from surehand.screen import UNSURE, Control, main_window

Test = Callable[[str, str], bool]

_TITLE = re.compile(
    rf"{THE}(?:(?:(?:window|dialog|page|browser tab)(?:['’]s)? )?title(?: ?bar)?|title of the (?:window|dialog|page))",
    re.I,
)
_STAND_INS = (
    (
        rf"{THE}(?:(?:(?:calculator|main|result|\w+['’]s) )?(?:display|readout)|calculator(?:(?:['’]s)? screen)?"
        r"|(?:calculat\w+ )?result(?: of the \w+)?|answer)",
        "the display",
    ),
    (rf"{THE}(?:(?:document|editor)(?:['’]s)? )?(?:text|contents?|body)", "the document"),
)
"""What else people call the controls that have no name."""
_OF = re.compile(
    rf"^{THE}(?:text|value|contents?|number) (?:in|of) "
    r"| (?:at the (?:bottom|top)|(?:in|on) the status bar|level|figure|value|indicator|tile|(?<=page )number)$",
    re.I,
)
_LINE = re.compile(rf"{THE}(first|second|third|last) line(?: of (.+))?", re.I)
_TAB = listed("tab title label name current active document")
_SYMBOLS = {"asterisk": "*", "star": "*"}
_UNITS = listed("$ € £ % ″ pt px cm mm")
COMPARISONS = {
    words: compare
    for phrases, compare in (
        ("more than|greater than|higher than|larger than|above|over", operator.gt),
        ("less than|fewer than|lower than|smaller than|below|under", operator.lt),
        ("at least", operator.ge),
        ("at most", operator.le),
    )
    for words in phrases.split("|")
}


def same(actual: str, wanted: str) -> bool:
    """For a value without quotes: 42 is also $42.00, and "downwards" is Down."""
    if actual.endswith(f" ({wanted})"):
        return True
    if not any(word.numeric for word in read(wanted)) or re.search(r"\w[.@]\w*[a-z]", wanted):
        ours, theirs = read(wanted), read(actual)
        if wanted.islower() and wanted.replace(" ", "").isalpha() and len(ours) == len(theirs):
            return all(
                a.text == b.text or a.text.removesuffix("s") == f"{b.text}ward"
                for a, b in zip(ours, theirs, strict=True)
            )
        return equal(actual.removesuffix("/") or "/", wanted.removesuffix("/") or "/") or equal(
            re.sub(r" [(\[].*", "", actual), wanted
        )
    if actual.isdigit():
        wanted = re.sub(r" (?:character|word|space|line|row|column|page|item|point|pixel)s$", "", wanted)
    unsaid = _UNITS - roots(wanted)
    spelt = [[word.text for word in read(text) if word.text not in unsaid] for text in (actual, wanted)]
    signs = [set(re.findall(r"[^\w\s.,$€£%″−-]", text)) for text in (actual, wanted)]
    return signs[0] == signs[1] and (
        spelt[0] == spelt[1] or (sorted(spelt[0]) == sorted(spelt[1]) and number(wanted) is not None)
    )


def _starts(actual: str, wanted: str) -> bool:
    return actual.startswith(wanted) and includes(actual[: len(wanted) + 2], wanted)


def _ends(actual: str, wanted: str) -> bool:
    return actual.rstrip().endswith(wanted) and includes(actual.rstrip()[-len(wanted) - 2 :], wanted)


def _shows(actual: str, wanted: str) -> bool:
    return states_it(actual, wanted) or same(actual, wanted)


def _test(claim: Claim) -> Test:
    quoted = is_quoted(claim.value)
    if re.match(r"contain|includ|list|mention|hold|ha[sv]", claim.how):
        return includes if quoted or _wanted(claim) in _SYMBOLS.values() else _shows
    if re.match(r"show|display|say|read", claim.how):
        return includes if _wanted(claim) in _SYMBOLS.values() else states_it if quoted else _shows
    if claim.how.endswith((" with", " in")) and "filled" not in claim.how:
        return _ends if claim.how.startswith("end") else _starts
    return equal if quoted else same


def _wanted(claim: Claim) -> str:
    return _SYMBOLS.get(re.sub(rf"^(?:any |{THE})", "", claim.value.lower()), claim.meant(claim.value))


def _is_valued(control: Control) -> bool:
    return control.value is not None or (control.type in FIELDS and "unreadable" in control.states)


def held(subject: str, scene: Scene) -> list[str]:
    """What the subject holds: several if it may mean several things, none if that cannot be read."""
    found: list[str] = next(filter(None, _readings(_OF.sub("", subject), scene)), [])
    return [] if any(UNSURE in text for text in found) else found


def _readings(subject: str, scene: Scene) -> Iterator[list[str]]:
    layout, front = scene.layout, scene.look.window
    if front and _TITLE.fullmatch(subject) and not scene.find(subject, _is_valued):
        yield [front.title]
    if line := _LINE.fullmatch(subject):
        at = ("last", "first", "second", "third").index(line[1].lower()) - 1
        yield [one for text in held(line[2] or "the document", scene) for one in text.splitlines()[at:][:1]]
    fields = scene.find(_stand_in(subject, scene), _is_valued)
    if any({"password", "truncated", "unreadable"} & set(control.states) for control in fields.controls):
        return
    if fields.whole:
        yield [control.text for control in fields.controls]
    yield unnamed_part(subject, scene)
    if tab := re.fullmatch(rf"{THE}(?:\w+ )??tab(?:['’]s)?(?: (?:title|label|name))?", subject, re.I):
        tabs = [c for c in layout.controls if c.type == "TabItem" and not beyond(content(tab[0]), _TAB)]
        yield [c.name for c in tabs if scene.state_of(c, "selected")]
    said = content(subject)
    spare = VAGUE | (listed("order cart bill invoice amount price") if "total" in roots(subject) else set())
    stated = [f for f in facts.about(said, scene, spare) if f.control.type not in (*FIELDS, *ITEMS, "RadioButton")]
    yield [
        fact.value for fact in stated if ":" in fact.control.name and not beyond(content(fact.label), roots(subject))
    ]
    if subject.rpartition(" ")[2] not in AREAS | {"menu", "tab"}:
        yield [
            value
            for c, value in labelled(subject, scene.look)
            if len(layout.record_of.get(c.id, ())) < 3 or ":" in c.name
        ]
    cells = scene.find(subject, lambda c: c.id in layout.captions and c.type != "RadioButton" and c.value is None)
    own = (c for c in cells.controls if roots(layout.captions[c.id]) & roots(subject))
    yield [c.name for c in own if beyond(content(c.name), roots(subject))]  # "Build 7" does not hold 7.
    yield [control.text for control in fields.controls]
    yield _chosen(subject, scene)
    # "Backlog" is not the number in its heading "Backlog (3)".
    figure = re.search(r"\b(?:count|counter|number|total|amount)\b", subject)
    loose = [f for f in stated if f.control.id not in layout.record_of and (figure or ":" in f.control.name)]
    yield [f.value for f in stated if f in loose or f.control.id in layout.captions]
    if re.fullmatch(rf"{THE}(?:main |page(?:['’]s)? )?head(?:ing|line|er)", subject, re.I) and layout.headings:
        new = [
            heading for heading in layout.headings if scene.before and scene.is_fresh(heading) and "main" not in subject
        ]
        yield [max(new or layout.headings, key=lambda heading: heading.box.height).name]
    if re.search(r"\b(?:heading|header|first|second|third|last|top|bottom|new)\b", subject):
        found = scene.find(subject, lambda c: c.id in layout.heading_ids or layout.is_lead(c) or c.type == "TabItem")
        yield [control.name for control in found.controls if found.kind]


def _stand_in(subject: str, scene: Scene) -> str:
    names = [name for pattern, name in _STAND_INS if re.fullmatch(pattern, subject, re.I)]
    front = " ".join(
        c.name for c in scene.layout.controls if c.type == "TabItem" and {"selected", "focused"} & set(c.states)
    )
    if (editor := re.fullmatch(rf"{THE}(?:(\S+) )?(?:editor|code|file|script)", subject, re.I)) and not beyond(
        content(editor[1] or ""), roots(front) | {"code", "source"}
    ):
        names.append("the document")
    return names[0] if names and not (scene.find(subject, _is_valued) or labelled(subject, scene.look)) else subject


def _chosen(subject: str, scene: Scene) -> list[str]:
    """ "Orientation" holds the choice that is made in it, and "the current tab" that tab's name."""
    said = beyond(content(subject), frozenset(CHOSEN))
    picked = len(said) < len(content(subject))
    if picked:
        found = scene.find(subject, lambda c: c.type != "DataItem" or scene.layout.is_lead(c)).controls
        return [
            c.name
            for c in found
            if not roots(c.name) & roots_of(said) - scene.layout.surroundings(c) - {"tab"}
            and scene.state_of(c, "selected")
        ]
    radios = [c for c in scene.layout.controls if c.type == "RadioButton" and "checked" in c.states]
    groups = ((c, (scene.layout.captions.get(c.id, ""), *scene.layout.around(c)[-1:])) for c in radios)
    return [c.name for c, names in groups if said and any(not beyond(said, roots(name)) for name in names)]


def _is_the_window(claim: Claim, test: Test) -> bool:
    """ "The page shows" is about all of it, although a text reads "Page 1"."""
    general = not beyond(content(claim.placed), APPLICATION | DOCUMENTS)
    whole = general or re.search(rf"(?:^| )(?:{WINDOW}|menu)$", claim.subject)
    return bool(whole) and claim.bare.rpartition(" ")[2].islower() and test in (includes, states_it, _shows)


def _is_headed(claim: Claim, scene: Scene) -> bool:
    return bool(scene.find(re.sub(r" (?:card|tile)$", "", claim.name), lambda c: c.id in scene.layout.heading_ids))


def in_field(claim: Claim, scene: Scene) -> Verdict:
    """For a subject that has a value, and no list or page."""
    wanted, test, front = _wanted(claim), _test(claim), scene.look.window
    if _is_the_window(claim, test) or (claim.subject.endswith((" row", " card")) and test not in (equal, same)):
        return None
    fields = scene.find(_stand_in(claim.placed, scene), _is_valued)
    if any({"password", "truncated", "unreadable", "drawn"} & set(control.states) for control in fields.controls):
        return fields.verdict(lambda control: scene.holds(control, wanted, test))
    found = held(claim.placed, scene)
    if wanted.isdigit():  # "2 / 5" is 2, and never 5.
        found = [re.sub(r"^(\d+) ?(?:/|of) ?\d+$", r"\1", text) for text in found]
    verdict = agreed(test(text, wanted) for text in found)
    if verdict is False and not fields and _is_headed(claim, scene):
        return None  # More than its first line stands under a heading.
    if front and found == [front.title]:
        # Beside a dialog's title, the main window's may be meant. An application adds its own name to it.
        title = front.title if "dialog" in claim.subject else main_window(scene.look.windows, front).title
        verdict = verdict or test(title, wanted) or test(re.sub(r"\s+[-–—]\s+[^-–—]+$", "", title), wanted)
    if verdict is False and wanted and not is_literal(claim.value) and claim.value not in _SYMBOLS:
        # Unquoted words may be a description ("the old text"), so not finding them shows nothing.
        named = re.match(r"(?!(?:An?|The) )[A-Z]", claim.value) and len(claim.value.split()) <= 3
        alike = any(not beyond(content(wanted), roots(text)) for text in found)
        was = any(test(text, wanted) for text in held(claim.placed, scene.earlier))
        return False if was or (named and not alike) or wanted in _SYMBOLS.values() else None
    return verdict


def holds(claim: Claim, scene: Scene) -> Verdict:
    wanted, test = _wanted(claim), _test(claim)
    everywhere = _is_the_window(claim, test)
    verdict = in_field(claim, scene)
    if verdict is not None or (not everywhere and not _is_headed(claim, scene) and held(claim.placed, scene)):
        return verdict
    if claim.how == "titled" and re.fullmatch(rf"{THE}(?:{WINDOW}|page)", claim.subject, re.I):
        return agreed(test(title, wanted) or title.startswith(f"{wanted} - ") for title in _titles(claim, scene))
    if not (is_literal(claim.value) or (re.search(r"\d", claim.value) and "status" in claim.subject.lower())):
        return None
    container = None if everywhere else scene.container(claim.placed)
    verdict = scene.lists(container, wanted, states_it if test is _shows else test) if container else None
    if verdict is None and test in (includes, states_it, _shows) and is_literal(claim.value):
        among = place(claim.name, scene)
        verdict = (
            None if among is None else scene.text_is_there(wanted, None if among is scene.layout.controls else among)
        )
    if verdict is None and re.fullmatch(
        rf"{THE}(?:\w+ )?(?:status|message|result|output|label|text)", claim.subject, re.I
    ):
        # A message seldom has a name. It is some piece of plain text, and not a button or a field.
        plain = [
            c for c in scene.layout.controls if c.type in ("Text", "StatusBar") and c.id not in scene.layout.record_of
        ]
        general = not beyond(content(claim.name)[:-1], listed("status success confirmation result"))
        return (general and any(test(text, wanted) for text in (*scene.texts(plain), *(c.text for c in plain)))) or None
    return verdict if verdict or is_literal(claim.value) else None


def _titles(claim: Claim, scene: Scene) -> list[str]:
    inner = [control.name for control in scene.dialog_controls if "dialog" in control.states and scene.on_page]
    return inner if inner and not claim.subject.endswith(("page", "window")) else held("the title", scene)


def is_empty(claim: Claim, scene: Scene) -> Verdict:
    name = _stand_in(claim.placed if claim.bare != claim.subject.lower() else f"the {claim.placed}", scene)
    if fields := scene.find(name, _is_valued):
        return fields.verdict(lambda control: scene.holds(control, "", equal))
    if found := held(name, scene):
        return agreed(not text.strip() for text in found)
    if messages.says_none(claim.bare, scene) and scene.whole:
        return True
    among = place(claim.name, scene)
    if among and any(control.type in ("List", "Table", "Tree") for control in among) and scene.whole:
        if scene.layout.records_among(among):
            return False
        busy = any(control.name.endswith(("…", "...")) or "truncated" in control.states for control in among)
        return None if busy or scene.look.more else True
    return None


def is_filled(claim: Claim, scene: Scene) -> Verdict:
    fields = scene.find(claim.placed, _is_valued)
    return fields.verdict(lambda control: negate(scene.holds(control, "", equal)))


def compares(claim: Claim, scene: Scene) -> Verdict:
    wanted = number(claim.meant(claim.value))
    unit = beyond((word for word in read(claim.value) if not word.numeric), _UNITS)
    found = [None if beyond(unit, roots(text)) else number(text) for text in held(claim.placed, scene)]
    return agreed(None if one is None or wanted is None else COMPARISONS[claim.how](one, wanted) for one in found)
