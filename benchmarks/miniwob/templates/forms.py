"""Fields, check boxes, lists and dates."""

import re

from PIL import ImageColor

from benchmarks.miniwob.templates.hands import Hands, first, fixed, parts, quoted, template

SUBMIT = "Click the Submit button"

fixed("enter-text enter-text-dynamic", '"(.+)"', 'Type "{0}" into the text field', SUBMIT)
fixed("enter-password", '"(.+)"', 'Type "{0}" into Password', 'Type "{0}" into Verify password', SUBMIT)
fixed("login-user", '"(.+)" and .* "(.+)"', 'Type "{0}" into Username', 'Type "{1}" into Password', "Click Login")
fixed("enter-date", r"(\d+)/(\d+)/(\d+)", 'Type "{2}-{0}-{1}" into the field', SUBMIT)
fixed("enter-time", r"(\d+:\d+ [AP]M)", 'Type "{0}" into the field', SUBMIT)
fixed("choose-list", "Select (.+) from the list", 'Select "{0}" in the drop-down', SUBMIT)
fixed("use-spinner", r"(-?\d+)", "Set the spinner to {0}", SUBMIT)
fixed(
    "choose-date choose-date-easy choose-date-medium",
    r"(\d+)/(\d+)/(\d+)",
    *('Select "{2}-{0}-{1}" in Date', SUBMIT),
)
fixed(
    "form-sequence-2",
    r'the (\w+) radio .* "(.+)" into the (\w+) textbox',
    *("Check the {0} radio button", 'Type "{1}" into the {2} text field', SUBMIT),
)


@template("form-sequence-3")
def styled_list(hands: Hands, said: str) -> None:
    option, button = parts('Choose (.+) from .* "(.+)"', said)
    hands.click(first(hands.see("Button"), "drop-down"))
    hands.do(f'Click "{option}"', f"Click the {button} button")


@template("enter-text-2")
def cased(hands: Hands, said: str) -> None:
    text, case = parts('"(.+)" in all (upper|lower)', said)
    hands.do(f'Type "{text.upper() if case == "upper" else text.lower()}" into the text field', SUBMIT)


@template("click-checkboxes", "click-checkboxes-large", "click-checkboxes-transfer", "click-option")
def ticks(hands: Hands, said: str) -> None:
    (names,) = parts("Select (.+) and click", said)
    hands.do(*(f'Check "{name}"' for name in names.split(", ") if names != "nothing"), SUBMIT)


@template("click-scroll-list")
def scroll_list(hands: Hands, said: str) -> None:
    name, *others = parts("Select (.+) from the scroll list", said)[0].split(", ")
    hands.do(f'Select "{name}" in the list', *(f'Also select "{other}" in the list' for other in others), SUBMIT)


@template("login-user-popup")
def interrupted_login(hands: Hands, said: str) -> None:
    for field, text in zip(("Username", "Password"), parts('"(.+)" and .* "(.+)"', said), strict=True):
        hands.do(f"Click the {field} field")
        hands.click_if_there("Cancel", "Button")
        hands.do(f'Type "{text}" into {field}')
    hands.do("Click OK")


@template("multi-layouts", "multi-orderings")
def movie_search(hands: Hands, said: str) -> None:
    values = parts(r"for (.+) movies directed by (.+) from year (\d+)", said)
    fields, steps = hands.see("Edit"), []
    for label, value in zip(("Genre", "Director", "Year|Date"), values, strict=True):
        field = first((c for c in fields if re.search(label, c.name)), label)
        steps.append(f'Type "{value}" into the {quoted(field.name)} field')
    button = first((c for c in reversed(hands.see()) if c.name in ("Submit", "Search", "Go!")), "button")
    hands.do(*steps, f"Click {quoted(button.name)}")


def complete(hands: Hands, field: str, typed: str, pattern: str) -> None:
    """Types the start of an entry, and takes the first suggestion that fits."""
    hands.do({"instruction": f'Type "{typed}" into {field}', "check": {"control": "the list"}})
    hands.click(first((c for c in hands.browse() if c.type == "ListItem" and re.search(pattern, c.name)), "suggestion"))


@template("use-autocomplete")
def autocomplete(hands: Hands, said: str) -> None:
    start, end = parts('starts with "(.+?)"(?: and ends with "(.+)")?', said)
    complete(hands, "Tags", start, f"(?i)^(?={re.escape(start)}).*{re.escape(end or '')}$")
    hands.do(SUBMIT)


@template("use-colorwheel")
def colour(hands: Hands, said: str) -> None:
    red, green, blue, *_ = ImageColor.getrgb(*parts(r"Select (\w+)", said))
    hands.do(f'Type "{red:02X}{green:02X}{blue:02X}" into Color')
    hands.click(hands.see("Text")[0])  # The picker lies over the button until a click elsewhere.
    hands.do(SUBMIT)
