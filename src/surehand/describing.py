"""Words that name one control exactly, so that a stored step finds it again."""

from collections.abc import Iterator, Sequence

from surehand.naming import matches
from surehand.quoting import quote
from surehand.screen import Control, Look

_NOUNS = {
    "Button": "button", "Hyperlink": "link", "CheckBox": "checkbox", "RadioButton": "radio button", "Edit": "field",
    "ComboBox": "drop-down", "Spinner": "spinner", "Slider": "slider", "MenuItem": "menu item", "TabItem": "tab",
    "ListItem": "item", "DataItem": "item", "TreeItem": "item", "HeaderItem": "header", "Table": "table",
    "List": "list", "Tree": "tree", "Text": "text", "Image": "image", "StatusBar": "status bar",
}  # fmt: skip


def describe(control: Control, look: Look, among: Sequence[Control] | None = None) -> str | None:
    """The plainest words that fit it and no other of `among`. None if only its place tells it from its like."""
    controls = look.controls if among is None else among
    return next((words for words in _wordings(control, look) if matches(words, controls, look) == [control]), None)


def _wordings(control: Control, look: Look) -> Iterator[str]:
    name, noun = control.name or control.description, _NOUNS.get(control.type)
    own = [quote(name), *([f"the {quote(name)} {noun}"] if noun else [])] if name else []
    if not control.name or control.value is not None:
        own += ["the document", "the display", *([f"the {noun}"] if noun else [])]
    yield from own
    cells = [c.text for c in look.controls if control.row and c.row == control.row and c.text and c.id != control.id]
    places = [*(f"the row for {quote(cell)}" for cell in cells), *map(quote, reversed(control.within))]
    yield from (f"{words} in {place}" for place in places for words in own)
