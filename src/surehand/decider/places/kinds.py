"""The kinds of controls, as people name them beside a place: more freely than on their own."""

import re
from collections.abc import Callable

from surehand.naming import ITEMS, KINDS, PASSIVE, normal
from surehand.screen import Control

Test = Callable[[Control], bool]
CAPTIONED = ("CheckBox", "RadioButton", "Edit", "ComboBox", "Spinner")
"""Their names are written beside them."""


def _is_button(control: Control) -> bool:
    """Qt reports a toolbar's button that stays down as a tick box."""
    width, height = control.box[2:]
    return control.type == "Button" or (
        control.type == "CheckBox" and height > 22 and height / 2 < width < 1.5 * height
    )


def _is_picture(control: Control) -> bool:
    return control.type == "Image" or (_is_button(control) and control.box.width < 3 * control.box.height)


def _pictured(names: str) -> Test:
    """A look has no pictures, but some commands nearly always have the same one."""
    return lambda c: _is_picture(c) and any(re.fullmatch(names, normal(text)) for text in (c.name, c.description))


def is_arrow(control: Control) -> bool:
    opens = re.fullmatch(
        r"(?:open |show )?menu|more|expand|.*drop-?down|[▾▼⌄˅]|", normal(control.name or control.description)
    )
    return control.type == "Button" and _is_picture(control) and opens is not None


LOOSE_KINDS: dict[str, Test] = KINDS | {
    noun: test
    for nouns, test in (
        ("one|option|item|entry|control|element|choice|thing|category|place", lambda c: c.type not in PASSIVE),
        ("button|toolbar button|toggle button", _is_button),
        ("icon|symbol|logo|tool|arrow|icon button", _is_picture),
        ("image|picture|photo|thumbnail", lambda c: c.type == "Image"),
        (
            "field|text field|text box|textbox|input|input field|input box|text input|edit box|entry field",
            lambda c: c.type in ("Edit", "Spinner", "ComboBox"),
        ),
        ("text|label|word|heading|title", lambda c: c.type in ("Text", "Hyperlink", *ITEMS) and bool(c.name)),
        ("number box|number field|number input|spin box|spin field|spinbox|stepper", KINDS["spinner"]),
        ("dropdown menu|drop-down menu|dropdown list|drop down|select box|picker|combo", KINDS["dropdown"]),
        ("column heading|column title", KINDS["column header"]),
        ("file|name", lambda c: c.type in ("Hyperlink", *ITEMS)),
        ("nav item|nav link|navigation item|navigation link", lambda c: c.type in ("Hyperlink", "MenuItem", *ITEMS)),
        ("action button|action icon", KINDS["button"]),
        ("value", lambda c: c.type in ("Text", *ITEMS) or c.value is not None),
        ("node|child|tree item", lambda c: c.type in ITEMS),
        ("menu|menu option", lambda c: c.type == "MenuItem"),
        ("toggle|switch", lambda c: KINDS["switch"](c) or c.may_toggle),
        ("toggle switch|switch button|check mark|tickbox", KINDS["checkbox"]),
    )
    for noun in nouns.split("|")
}
_PICTURES: dict[str, Test] = {
    noun: test
    for nouns, test in (
        ("dropdown arrow|drop-down arrow|down arrow|chevron|caret", is_arrow),
        ("x|×|cross", _pictured(r"close\b.*|dismiss|[x×✕✖]")),
        ("three dots|three-dot|dots|ellipsis|kebab|...|overflow", _pictured(r"more(?: actions| options)?|\.\.\.|[⋯⋮]")),
        ("gear|cog", _pictured(r"(?:\w+ )?(?:settings|preferences)|⚙")),
        ("pencil", _pictured(r"edit(?: \w+)?|✎")),
        ("trash|bin|trash can", _pictured(r"delete(?: \w+)?|🗑")),
        ("magnifier|magnifying glass", _pictured(r"(?:search|find)\b.*")),
    )
    for noun in nouns.split("|")
}


def pictured(text: str) -> Test | None:
    """ "the three dots", "the gear icon"."""
    return _PICTURES.get(re.sub(r"^the (?:small |little )?| (?:icon|button|menu)$", "", text.lower()))
