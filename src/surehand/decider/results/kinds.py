"""The nouns by which people call controls, loosely."""

from collections.abc import Callable

from surehand.decider.results.english import Word, Words, listed
from surehand.decider.results.layout import WORDED, Layout
from surehand.naming import CONTAINERS, ITEMS
from surehand.screen import Control

_Test = Callable[[Control, Layout], bool]

RECORDS = listed("row item entry line card record result file product task element tile")
MESSAGES = listed(
    "message notice notification toast banner alert text label note hint line confirmation warning error status"
    " placeholder description caption footer summary snackbar log counter pager badge statusbar indicator"
)
AREAS = listed("section column panel pane group area form list sidebar board page view screen lane table grid tree")
DOCUMENTS = listed("presentation workbook archive database slide")
TITLE_CASE = listed("button dialog window menu tab field page checkbox box bar url")
"""These are kinds even with a capital."""
_NEVER_NAMES = TITLE_CASE | listed("it app application screen browser")
VAGUE = listed(
    "body content main current method setting area element widget control input text selection choice value available"
    " relevant corresponding existing formatting subscription overall final grand term"
    " page window form screen app application matching feature mode"
)
"""Words that people add to a name, and that pick out nothing."""
APPLICATION = listed("page window screen application app site website browser program view form board interface it")


def _types(*types: str) -> _Test:
    return lambda control, _: control.type in types


def _is_choice(control: Control, _: Layout) -> bool:
    return "checkable" in control.states or control.type in ("MenuItem", *ITEMS)


_KINDS: tuple[tuple[frozenset[str], _Test], ...] = (
    (listed("button icon action command tool"), _types("Button")),
    (listed("link hyperlink"), _types("Hyperlink")),
    (listed("checkbox switch toggle box"), lambda c, _: "checkable" in c.states and c.type != "RadioButton"),
    (listed("radio button"), _types("RadioButton")),
    (listed("field box input textbox entry value setting bar"), _types("Edit", "Spinner", "ComboBox")),
    (listed("dropdown combobox selector picker filter"), _types("ComboBox")),
    (listed("slider"), _types("Slider")),
    (listed("progressbar"), _types("ProgressBar")),
    (listed("option choice setting mode category method layout theme style template"), _is_choice),
    (listed("option"), _types("Button", "Hyperlink", "ComboBox")),
    (listed("item entry command action menuitem"), _types("MenuItem")),
    (listed("tab sheet section category"), _types("TabItem")),
    (listed("image"), _types("Image")),
    (listed("cell value node"), _types(*ITEMS)),
    (listed("column header heading"), _types("HeaderItem")),
    (listed("table grid list tree"), _types("Table", "List", "Tree")),
    (listed("panel pane sidebar area group section"), _types(*CONTAINERS)),
    (listed("control"), lambda c, _: c.type not in ("Text", *CONTAINERS)),
    (RECORDS, lambda control, layout: control.type in WORDED and control.id in layout.record_of),
    (MESSAGES - listed("error warning confirmation"), _types("Text", "StatusBar")),
    (AREAS, lambda control, _: control.type == "Button" and bool({"expanded", "collapsed"} & set(control.states))),
    (AREAS, lambda control, _: control.type == "Text" and control.name in control.within[-1:]),
    (AREAS | listed("heading header headline"), lambda control, layout: control.id in layout.heading_ids),
)
NOUNS = frozenset(noun for nouns, _ in _KINDS for noun in nouns)
COMPOUNDS = {
    r"(?:check|tick) ?box": "checkbox",
    r"(?:text|input|edit|entry) (?:box|field|input)": "field",
    r"drop[- ]?down(?: list| menu)?|combo box": "dropdown",
    r"progress (?:bar|indicator)": "progressbar",
    r"menu (?:item|entry|option|command)": "menuitem",
    r"tool ?bar button|toggle button": "button",
    "phone number": "phone",
    "file ?name(?= (?:field|box|input|entry))": "name",
    "e-?mail address": "email",
    r"side ?(?:bar|panel)": "sidebar",
}
"""Kinds of several words, each with the one word that stands for it."""


def is_a(noun: Word, control: Control, layout: Layout) -> bool:
    if noun.roots & layout.row_nouns and control.type in WORDED and control.id in layout.record_of:
        return True
    return any(not nouns.isdisjoint(noun.roots) and test(control, layout) for nouns, test in _KINDS)


def names(words: Words, nouns: frozenset[str]) -> Words:
    """The words that are none of these nouns. With a capital, "Website" or "View" is a name."""
    return tuple(w for w in words if nouns.isdisjoint(w.roots) or (w.proper and w.roots.isdisjoint(_NEVER_NAMES)))
