"""Scrolling, dragging and sliders."""

import re

from benchmarks.miniwob.templates.forms import SUBMIT
from benchmarks.miniwob.templates.hands import Hands, Stopped, first, fixed, parts, template

fixed("scroll-text-2", "to the (top|bottom)", "Scroll to the {0} in the text area", SUBMIT)


@template("sign-agreement")
def agreement(hands: Hands, said: str) -> None:
    if not (found := re.search('name "(.+)" then press "(.+)"', said)):
        hands.do("Click Cancel")
        return
    hands.do("Scroll to the bottom in User agreement", f'Type "{found[1]}" into Name', f"Click the {found[2]} button")


@template("drag-items", "drag-items-grid")
def reorder(hands: Hands, said: str) -> None:
    name, where = parts(r"Drag (\S+) (.+)\.", said)
    items = hands.see("ListItem")
    names, columns = [c.name for c in items], len({c.box.x for c in items})
    ways = {"up": -columns, "down": columns, "left": -1, "right": 1}
    if " by one" in where:
        place = names.index(name) + ways[where.split()[0]]
    elif number := re.search(r"\d", where):
        place = int(number[0]) - 1
    else:
        row = 0 if "top" in where else len(items) // columns - 1 if "bottom" in where else 1
        place = row * columns + (0 if "left" in where else columns - 1 if "right" in where else columns // 2)
    hands.do(f'Drag "{name}" to "{names[place]}"')


@template("drag-sort-numbers")
def sort(hands: Hands, said: str) -> None:
    for _ in range(8):
        items = hands.see("ListItem")
        wanted = sorted(items, key=lambda item: int(item.name))
        if not (wrong := [(due, there) for due, there in zip(wanted, items, strict=True) if due.name != there.name]):
            return hands.do(SUBMIT)
        hands.do("Drag [{.label}] to [{.label}]".format(*wrong[0]))
    raise Stopped("The list does not get sorted.")


@template("drag-box")
def box(hands: Hands, said: str) -> None:
    large = first((c for c in hands.texts() if c.name == "L"), "large box").box
    hands.do(f'Drag "s" to {large.x + 18}, {large.y + 20}', SUBMIT)


@template("use-slider", "use-slider-2", "form-sequence")
def sliders(hands: Hands, said: str) -> None:
    values = zip(("first", "second", "third"), re.findall(r"-?\d+\b", said), strict=False)
    ticks = [f"Check {box}" for box in re.findall(r"the \w+ checkbox", said)]
    hands.do(*(f"Set the {which} slider to {value}" for which, value in values), *ticks, SUBMIT)
