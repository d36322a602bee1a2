"""Buttons, links, tabs, menus and trees."""

from benchmarks.miniwob.templates.hands import Hands, Stopped, first, fixed, parts, quoted, template

fixed("click-test", "", "Click the button")
fixed("click-test-2 click-test-transfer", r"button (\w+)", "Click the {0} button")
fixed("click-button-sequence", r"button (\w+), then click button (\w+)", "Click the {0} button", "Click the {1} button")
fixed("click-dialog", "", "Click Close")
fixed("click-tab", r"(Tab #\d)", 'Click "{0}"')
fixed("click-menu", r"Select (.+)", "Choose {0}")
fixed("focus-text", "", "Click the text field")
fixed("focus-text-2", r"the (\d\w\w) input", "Click the {0} text field")


@template("click-button", "unicode-test")
def button(hands: Hands, said: str) -> None:
    if not hands.click_if_there(*parts('"(.+)"', said), "Button"):
        raise Stopped("There is no such button.")


@template("click-dialog-2")
def dialog(hands: Hands, said: str) -> None:
    (name,) = parts('"(.+)"', said)
    hands.do(f"Click {'Close' if name == 'x' else name} in the dialog")


@template("click-widget")
def widget(hands: Hands, said: str) -> None:
    (kind,) = parts('"(.+)"', said)
    wanted = {"radio": "RadioButton", "checkbox": "CheckBox", "button": "Button"}.get(kind, "Edit")
    hands.click(first((c for c in hands.see(wanted) if ("multiline" in c.states) == (kind == "textarea")), kind))


@template("click-link")
def link(hands: Hands, said: str) -> None:
    if not hands.click_if_there(*parts('"(.+)"', said), "Text"):
        raise Stopped("There is no such link.")


@template("click-collapsible")
def collapsible(hands: Hands, said: str) -> None:
    hands.do(f"Click {quoted(first(hands.see('TabItem'), 'section').name)}", "Click the Submit button")


@template(
    *("click-tab-2", "click-tab-2-easy", "click-tab-2-medium", "click-tab-2-hard"),
    "click-collapsible-2",
)
def link_in_a_tab(hands: Hands, said: str) -> None:
    (name,) = parts('"(.+)"', said)
    closed = [tab.name for tab in hands.see("TabItem") if "expanded" not in tab.states]
    while not hands.click_if_there(name, "Text"):
        if not closed:
            raise Stopped("No tab has the link.")
        hands.do(f"Select {quoted(closed.pop(0))}")
        hands.await_rest()


@template("navigate-tree")
def tree(hands: Hands, said: str) -> None:
    (name,) = parts('"(.+)"', said)
    opened: set[str] = set()
    while not hands.click_if_there(name, "ListItem", "Text"):
        folder = first((c for c in hands.see("Button") if "expandable" in c.name and c.id not in opened), "folder")
        opened.add(folder.id)
        hands.click(folder)


@template("ascending-numbers")
def ascending(hands: Hands, said: str) -> None:
    """The first click hides the other numbers."""
    hands.do(*("Click at {}, {}".format(*c.box.centre) for c in sorted(hands.texts(), key=lambda c: int(c.name))))


@template("click-pie")
def pie(hands: Hands, said: str) -> None:
    hands.do({"instruction": 'Click "+"', "check": {"control": '"-"'}})
    link(hands, said)
