"""Which controls and windows some words name exactly: by name, kind, order, row or container."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from surehand.quoting import QUOTE, Masked, unquoted
from surehand.screen import Control, Look, Window

_Test = Callable[[Control], bool]
ITEMS = ("ListItem", "DataItem", "TreeItem")
CONTAINERS = ("Table", "List", "Tree", "StatusBar", "Pane", "Document", "Group")
PASSIVE = ("Text", "Image", *CONTAINERS)
COUNTING = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ORDINALS = {word: index for index, word in enumerate(COUNTING)} | {"last": -1}


def _types(*types: str) -> _Test:
    return lambda control: control.type in types


def _is_editor(control: Control) -> bool:
    return "editable" in control.states and "multiline" in control.states


KINDS: dict[str, _Test] = {
    noun: test
    for nouns, test in (
        ("button|push button|toolbar button|toggle button|key", _types("Button")),
        ("icon", _types("Button", "Image", *ITEMS)),
        ("image|picture", _types("Image")),
        ("link|hyperlink", _types("Hyperlink")),
        ("checkbox|check box|tick box|switch|toggle", lambda c: "checkable" in c.states and c.type != "RadioButton"),
        ("radio button|radio", _types("RadioButton")),
        ("field|text field|text box|textbox|input|input field|entry", _types("Edit", "Spinner", "ComboBox", "Group")),
        ("box", _types("Edit", "Spinner", "ComboBox", "CheckBox")),
        ("drop-down|dropdown|drop-down list|combo box|combobox|selector", _types("ComboBox")),
        ("spinner|spin button", _types("Spinner")),
        ("slider", _types("Slider")),
        ("menu|submenu", lambda c: c.type == "MenuItem" or (c.type == "Button" and "collapsed" in c.states)),
        ("menu item|menu entry|command", _types("MenuItem")),
        ("tab", _types("TabItem")),
        ("option", _types("MenuItem", "ListItem", "RadioButton", "CheckBox")),
        ("item|list item", _types("MenuItem", *ITEMS)),
        ("file|folder|directory|cell|row", _types(*ITEMS)),
        ("column|header|column header", _types("HeaderItem")),
        ("label|text|heading|message", _types("Text")),
        ("table|grid|sheet|spreadsheet", _types("Table")),
        ("list|file list", _types("List", "Table", "Tree")),
        ("tree", _types("Tree", "Table")),
        ("status bar|statusbar|status line|status", _types("StatusBar")),
        ("progress bar", _types("ProgressBar")),
        ("document|editor|text editor|text area|textarea|editing area|note|body", _is_editor),
        ("page|web page", lambda c: c.type == "Document" and c.value is None and not c.parent),
        ("display|readout", lambda c: c.type == "Edit" and ("readonly" in c.states or (c.drawn and not c.name))),
    )
    for noun in nouns.split("|")
}
_NOUN = "|".join(sorted(map(re.escape, KINDS), key=len, reverse=True))
_TWO_LETTERS = re.compile(r"[^\W\u2e80-\ud7ff]{2}")
"""Chinese and Japanese have no spaces to show where a word ends. Such a range takes milliseconds to compile."""
_ARTICLE = r"(?:(?:the|a|an)\s+)?"
_ALWAYS_KINDS = ("button", "checkbox", "field", "menu", "dropdown", "drop-down")
LONGEST_DESCRIPTION = 500
"""With more characters outside its quotes, a description can only be a control's whole name."""
_MOST_JOINTS = 8
_NEVER_COMMANDS = ("display", "document", "editor", "text area", "text field", "status bar", "progress bar")


def is_kind(noun: str, description: str) -> bool:
    """With a capital it is mostly a part of a name: "Delete Item" is not the item called Delete."""
    definite = noun in ("Tab", "Link") and description.lower().startswith("the ")
    return noun in KINDS or noun.lower() in _ALWAYS_KINDS or definite


@lru_cache(maxsize=8192)
def normal(name: str) -> str:
    """A name without what people leave out when they say it: case, an ellipsis, a colon, a shortcut."""
    text = " ".join(unicodedata.normalize("NFKC", name).replace("’", "'").replace("−", "-").casefold().split())
    bare = re.sub(r"\s*\((?:[_&]\w|f\d+|(?:ctrl|alt|shift)\+\S{1,30})\)", "", text)
    return re.sub(r"(?<=\w)\s*(?:\.\.\.|[:*]|\(required\))[\s:*]*$", "", bare) or text


def matches(description: str, controls: Sequence[Control], look: Look) -> list[Control]:
    """The controls that the words name. More than one means that they fit equally."""
    masked = Masked(description)
    text = " ".join(masked.text.split())
    if len(text) > LONGEST_DESCRIPTION:
        name = normal(masked.meant(text))
        return foremost([control for control in controls if normal(control.name) == name], look)
    return _resolve(text, masked, controls, look)


def _resolve(text: str, masked: Masked, controls: Sequence[Control], look: Look, depth: int = 0) -> list[Control]:
    if found := foremost(_named(text, masked, controls), look, masked.meant(text)):
        return found
    joints = list(re.finditer(r"\s+(?:in|on|of|for|under|from|next to|beside)\s+", text, re.I))
    if depth > 2 or len(joints) > _MOST_JOINTS:
        return []
    for joint in joints:
        place = _in_place(text[joint.end() :], masked, controls, look, depth)
        if place and (found := _resolve(text[: joint.start()], masked, place, look, depth + 1)):
            return found
    return _counted(text, masked, controls, look)


def _readings(text: str) -> Iterator[tuple[str, _Test | None]]:
    """Ways to take the words as a name and a kind, the most literal first."""
    yield text, None
    if len(text) > LONGEST_DESCRIPTION:
        return
    bare = re.sub(rf"^{_ARTICLE}", "", text, flags=re.I)
    yield bare, None
    for split in reversed(list(re.finditer(r"\s+", bare))):
        before, after = bare[: split.start()], bare[split.end() :]
        if after.lower() == "document":
            yield before, _types("Document")
        if is_kind(after, text):
            yield before, KINDS[after.lower()]
        # "Icon View" and "Switch user" are names, and no View button or User switch.
        introduced = re.match(rf"(?:named|called|labell?ed|titled)\s|{QUOTE}|\S*[\d.]", after)
        if before.lower() in KINDS and (introduced or (before.islower() and not after.islower())):
            yield re.sub(r"^(?:named|called|labell?ed|titled)\s+", "", after, flags=re.I), KINDS[before.lower()]


def _named(text: str, masked: Masked, controls: Sequence[Control]) -> list[Control]:
    readings = [(normal(masked.meant(name)), test) for name, test in _readings(text)]
    noun = re.fullmatch(rf"{_ARTICLE}({_NOUN})", text, re.I)
    of_kind = [control for control in controls if KINDS[noun[1].lower()](control)] if noun else []
    # "the document" is the editing area, although a menu is called Document.
    if of_kind and noun and noun[0] != noun[1] and noun[1].islower():
        called = [c for c in controls if normal(c.name) == noun[1] and c.type not in ("MenuItem", "Button", "Text")]
        return called or of_kind
    for attribute in ("name", "description"):
        for name, test in readings:
            found = [
                c
                for c in controls
                if name and normal(getattr(c, attribute)) == name and (not test or test(c) or c.bare_words)
            ]
            if found:
                return found
    # "Image" is a command that is not there, and not the one picture that is.
    if noun and (noun[0] != noun[1] or text.islower() or text.lower() in _NEVER_COMMANDS):
        return [] if any(normal(c.name) == noun[1].lower().replace(" ", "") for c in controls) else of_kind
    return []


def foremost(found: list[Control], look: Look, written: str = "") -> list[Control]:
    """Leave out those that nobody could mean: behind a menu or dialog, a mere caption, or the same control again."""
    if len(found) < 2:
        return found
    top = max(control.layer for control in found)
    found = [control for control in found if control.layer == top]
    found = [control for control in found if control.type not in PASSIVE] or found
    tabs = {(control.id, control.name) for control in found if control.type == "TabItem"}
    found = [control for control in found if control.type != "Hyperlink" or (control.parent, control.name) not in tabs]
    around = {
        outer.id
        for control in found
        for outer in look.around(control)
        if outer.name == control.name and outer.type != "TabItem"
    }
    found = [control for control in found if control.id not in around]
    # On a keypad, C and c are different keys.
    return [control for control in found if control.name == written and len(written) <= 2] or found


def _rows(controls: Sequence[Control]) -> list[list[Control]]:
    rows: dict[str, list[Control]] = {}
    for control in controls:
        if control.row and not (control.type == "HeaderItem" and control.row not in rows):
            rows.setdefault(control.row, []).append(control)
    # The row of headers may begin with a box that ticks all the others.
    return [row for row in rows.values() if not (row[1:] and all(cell.type == "HeaderItem" for cell in row[1:]))]


def _counted(text: str, masked: Masked, controls: Sequence[Control], look: Look) -> list[Control]:
    """ "the second Edit button", "the first row", "the row for Oslo"."""
    if rows := _named_rows(text, masked, controls, look):
        return [next((cell for cell in row if cell.type in (*ITEMS, "Text")), row[0]) for row in rows]
    counted = re.fullmatch(rf"{_ARTICLE}(\w+)\s+(.+)", text, re.I)
    index = ordinal(counted[1]) if counted else None
    if not counted or index is None or (index < 0 and look.more):
        return []
    found = foremost(_named(counted[2], masked, controls), look)
    # "Last Tab", "the last page" and "the first name" are names, and count nothing.
    if re.match(r"(?:name|page)\b", counted[2], re.I) or (counted[1].istitle() and len(found) < 2):
        return []
    # "The first folder" is not the first cell that reads "folder", nor "the last toolbar button" the last of all.
    if not found or counted[2] == "toolbar button" or (counted[2] in KINDS and normal(found[0].name) == counted[2]):
        return []
    # Beside buttons, the cells of a row are no icons.
    if len({control.parent for control in found if control.type in ITEMS}) > 1 or (
        counted[2] == "icon" and len({control.type in ITEMS for control in found}) > 1
    ):
        return []
    chosen = found[index:][:1] if in_order(found) else []
    return chosen if chosen and _is_seen_as(chosen[0], index, found) else []


def _is_seen_as(control: Control, index: int, among: Sequence[Control]) -> bool:
    """Whether the eye counts as the tree does. In two columns, it may not."""
    if any(other.box.empty for other in among):
        return True
    box = control.box
    before = sum(other.box.x < box.x if other.box.level_with(box) else other.box.y < box.y for other in among)
    return before == index % len(among)


def in_order(controls: Sequence[Control]) -> bool:
    """A look lists what is scrolled away last, so counting is safe only if all of that comes after the rest."""
    top = min((c.box.y for c in controls if "offscreen" not in c.states), default=0)
    return not any("offscreen" in c.states and not c.box.empty and c.box.y < top for c in controls)


def ordinal(word: str) -> int | None:
    number = re.fullmatch(r"([1-9]\d*)(?:st|nd|rd|th)", word.lower())
    return int(number[1]) - 1 if number else _ORDINALS.get(word.lower())


def _named_rows(text: str, masked: Masked, controls: Sequence[Control], look: Look) -> list[list[Control]]:
    rows = _rows(controls)
    if counted := re.fullmatch(rf"{_ARTICLE}(\w+)\s+(?:row|file|entry|line)|row\s+([1-9]\d*)", text, re.I):
        index = int(counted[2]) - 1 if counted[2] else ordinal(counted[1])
        if index is not None and not (index < 0 and look.more):
            tables: dict[str, list[list[Control]]] = {}
            for row in rows:
                table = next((c.id for c in look.around(row[0]) if c.type in ("Table", "List", "Tree")), "")
                tables.setdefault(table, []).append(row)
            # Beside a table with headings, a list without is only a side bar.
            headed = {c.parent for c in look.controls if c.type == "HeaderItem"} & tables.keys() or tables.keys()
            chosen = [tables[table] for table in tables if table in headed]
            return [row for some in chosen if in_order([r[0] for r in some]) for row in some[index:][:1]]
    named = re.fullmatch(rf"{_ARTICLE}(?:row\s+(?:for|of|with|containing)\s+(.+)|(.+?)(?:['’]s)?\s+row)", text, re.I)
    return _rows_with(masked.meant(named[1] or named[2]), rows) if named else []


def _rows_with(name: str, rows: list[list[Control]]) -> list[list[Control]]:
    return [row for row in rows if any(normal(cell.text) == normal(name) for cell in row)]


def _in_place(text: str, masked: Masked, controls: Sequence[Control], look: Look, depth: int) -> list[Control]:
    """Those of the controls that lie in a row, group, dialog or container."""
    everything = look.controls
    rows = _named_rows(text, masked, everything, look) or _rows_with(masked.meant(text), _rows(everything))
    if rows:
        keys = {row[0].row for row in rows}
        return [control for control in controls if control.row in keys]
    name = re.sub(rf"^{_ARTICLE}|\s*\b(?:group|section|toolbar|dialog|panel|form|menu|tab)$", "", text, flags=re.I)
    if not name and text.lower().endswith("dialog"):
        return [control for control in controls if control.layer.name == "DIALOG"]
    if grouped := [c for c in controls if normal(masked.meant(name)) in map(normal, c.within)]:
        return grouped
    containers = _resolve(text, masked, [c for c in everything if c.type in CONTAINERS], look, depth + 1)
    inside = {control.id for container in containers for control in look.inside(container)}
    return [control for control in controls if control.id in inside]


def labelled(description: str, look: Look) -> list[tuple[Control, str]]:
    """Values that are only text after a label, as in "Total: 42", each with the control that holds it."""
    masked = Masked(description.strip())
    names = {normal(masked.meant(name)) for name, _ in _readings(masked.text)}
    found = []
    controls = look.controls
    for control, after in zip(controls, (*controls[1:], None), strict=False):
        if control.type not in ("Text", "DataItem", "HeaderItem", "ListItem", "StatusBar") or control.value is not None:
            continue
        label, colon, rest = control.name.partition(":")
        if not colon and (figure := re.fullmatch(r"(\D*?[^\d\s])(\s++=?\s*+)([-$€£]?\d[\d.,]*%?)", control.name)):
            label, colon, rest = figure.groups()
        if colon and rest.strip() and normal(label) in names:
            found.append((control, rest.strip()))
        elif normal(control.name) in names and after and after.type in ("Text", "DataItem", "Edit"):
            beside = after.box.level_with(control.box) and after.box.x >= control.box.x
            below = abs(after.box.x - control.box.x) <= 50 and 0 <= after.box.y - control.box.bottom <= 30
            if after.row == control.row and (beside or (below and not after.name.endswith(":"))):
                found.append((after, after.text))
    return found


def has_words(text: str, words: str) -> bool:
    """Whether the words stand in the text whole: "saved" is not in "unsaved", nor a.txt in old-a.txt or a.txt.bak."""
    words, lowered = _spaced(words), text.lower()
    if not all(run in lowered for run in re.findall("[a-z]+", words.lower())):  # The pattern is slow to compile.
        return False
    text, pattern = _spaced(text), _with_whole_numbers(words)
    if re.fullmatch(r"\S+\.[a-z]\w*", words, re.I):
        pattern = rf"(?<!\w[-.]){pattern}(?!\.\w)"

    def splits_a_word(at: int) -> bool:
        return at > 0 and bool(_TWO_LETTERS.match(text, at - 1))

    places = (found.span(1) for found in re.finditer(f"(?=({pattern}))", text, re.I))
    return bool(words) and any(not splits_a_word(start) and not splits_a_word(end) for start, end in places)


def has_text(text: str, part: str) -> bool:
    """Whether it stands in the text letter for letter, if need be inside a word."""
    part = _spaced(part)
    return bool(part) and re.search(_with_whole_numbers(part), _spaced(text)) is not None


def _spaced(text: str) -> str:
    text = unicodedata.normalize("NFC", text).replace("’", "'").replace("…", "...").replace("−", "-")
    return " ".join(text.split())


def _with_whole_numbers(part: str) -> str:
    """4 is not in 42, 4.5, 4:30 or -4."""
    before = r"(?<!\d)(?<!\d[.,:])(?<!^[-.])(?<![\s$€£(=][-.])" if part[:1].isdigit() else ""
    after = r"(?![.,:]?\d)" if part[-1:].isdigit() else ""
    return before + re.escape(part) + after


def windows_named(description: str, windows: Sequence[Window], aliases: Sequence[str] = ()) -> list[Window]:
    """The windows with this title, else of this application, else with these words in their title."""
    masked = Masked(description.strip())
    bare = re.sub(rf"^{_ARTICLE}|(?<!\s)\s++(?:window|dialog|application|app)$", "", masked.text, flags=re.I)
    names = list(dict.fromkeys((unquoted(description).strip(), masked.meant(bare))))
    applications = {_application(name) for name in (*names, *aliases)}
    tests: tuple[Callable[[Window], bool], ...] = (
        lambda window: normal(window.title) in map(normal, names) and window.title != window.application.lower(),
        lambda window: _application(window.application) in applications and not re.fullmatch(QUOTE, bare),
        lambda window: any(has_words(_without_folders(window.title, name), name) for name in names),
        lambda window: _application(window.application) in applications,
    )
    return next((found for test in tests if (found := list(filter(test, windows)))), [])


def _without_folders(title: str, name: str) -> str:
    """An editor on ~/replace/a.txt is no Replace dialog."""
    return title if re.search(r"[/\\]", name) else re.sub(r"(?<![^\s*(])(?:~|[A-Za-z]:)?[/\\]\S*[/\\]", "", title)


def _application(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.casefold())
