"""The parts of a window that people name without a label: the dialog, the menu, the toolbar, the side bar."""

import re
from collections import Counter
from collections.abc import Sequence

from surehand.decider.places.cards import cards
from surehand.decider.places.geometry import DOWN, LEFT, RIGHT, SLACK, UP, Way, beyond, frame, gap, in_view, ranks
from surehand.naming import CONTAINERS, normal, ordinal
from surehand.screen import Control, Layer, Look

_GUTTER = 20
"""An empty strip of this many pixels ends a bar."""
_HEADER = (
    r"(?:(?:page|site|top) )?header|(?:top|title|header) ?bar|top menu|(?:top |main )?nav(?:igation)?(?: ?bar| menu)?"
)
_PANEL = r"(?:side ?)?(?:bar|panel|pane|menu|nav(?:igation)?(?: (?:bar|panel|pane|menu))?|rail|strip)"


def front(look: Look, limit: Layer = Layer.DIALOG) -> list[Control]:
    """What a person looks at: a dialog, else a page, else the window."""
    controls = in_view(look.controls)
    top = max((control.layer for control in controls if control.layer <= limit), default=Layer.WINDOW)
    return [control for control in controls if control.layer is top]


def area(text: str, look: Look) -> list[Control]:
    name = re.sub(r"^(?:the|this|a) ", "", normal(text))
    name = re.sub(
        r"^(?:\w+ (?=bar |strip ))?(.+) (?:on|at|along) the (left|right|top|bottom)(?: side)?$", r"\2 \1", name
    )
    name = re.sub(r"\b(left|right)[- ]hand\b", r"\1", name)
    controls, main = in_view(look.controls), front(look)
    if not main:
        return []
    leaves = _leaves(main)
    if re.fullmatch(r"(?:web ?)?page|screen|window|app|form|keypad", name):
        return main
    if re.fullmatch(r"(?:main|parent) window", name):
        return front(look, Layer.PAGE)
    if re.fullmatch(r"browser(?:'s)?(?: tool ?bar)?", name):
        paged = any(control.layer is Layer.PAGE for control in controls)
        return [control for control in controls if paged and control.layer is Layer.WINDOW]
    if re.fullmatch(r"(?:(?:open|modal|pop-?up|confirmation) )?(?:dialog(?:ue)?|modal|pop-?up)(?: box| window)?", name):
        alone = look.window and look.window.dialog
        return main if alone else [control for control in controls if control.layer is Layer.DIALOG]
    if re.fullmatch(r"(?:dialog|modal)(?:'s)? (?:title ?bar|header|footer)", name):
        return _line(_leaves(area("dialog", look)), UP if name.endswith("footer") else DOWN)
    if side := re.fullmatch(
        rf"(left|right)[- ]{_PANEL}|side ?(?:bar|panel|pane|menu|nav(?:igation)?)(?: menu| nav(?:igation)?)?", name
    ):
        ways = {"left": (LEFT,), "right": (RIGHT,)}.get(side[1], (LEFT, RIGHT))
        bars = (
            [c for way in ways for c in _side_bar(look, layer, way)]
            for layer in (main, front(look, Layer.PAGE))
            if layer
        )
        return next(filter(None, bars), []) or (
            _beside_another(look, ways[0]) if name.endswith(("pane", "panel")) and side[1] else []
        )
    if side := re.fullmatch(r"(left|right) (?:list|tree|table)", name):
        way = LEFT if side[1] == "left" else RIGHT
        return _beside_another(look, way) or [control for control in _side_bar(look, main, way) if control.row]
    if re.fullmatch(r"(?:(?:top|main) )?menu ?bar", name):
        return [control for control in controls if control.type == "MenuItem" and control.layer is Layer.WINDOW]
    if re.fullmatch(_HEADER, name):
        return _line(leaves, DOWN)
    if menu := re.fullmatch(r"(?:(?:open|context|pop-?up|drop-?down) )?(?:(.+) )?(?:menu|drop-?down)", name):
        shown = [control for control in controls if control.layer is Layer.POPUP and control.type not in CONTAINERS]
        shown = shown or [control for control in main if control.type == "MenuItem" and control.layer is Layer.PAGE]
        return [control for control in shown if not menu[1] or menu[1] in map(normal, control.within[-1:])]
    if bar := re.fullmatch(r"(?:(\w+) )?tool ?bar(?: row)?", name):
        lines = _toolbars(look)
        index = {"top": 0, "upper": 0, "lower": -1}.get(bar[1], ordinal(bar[1] or ""))
        if index is not None:
            return lines[index] if -len(lines) <= index < len(lines) else []
        return [control for line in lines for control in line] if bar[1] in (None, "main") else []
    if re.fullmatch(r"tab ?(?:bar|strip|row|list)|(?:row of )?tabs", name):
        return [control for control in main if control.type == "TabItem"]
    if re.fullmatch(r"(?:page )?footer|bottom (?:row|bar)|button (?:row|bar)", name):
        return _line(leaves, UP) if not look.more or main[0].layer is Layer.DIALOG else []
    if re.fullmatch(r"pagination(?: bar| controls)?|pager", name):
        pages = [c for c in leaves if not c.row and re.fullmatch(r"\d+|(?:next|previous)(?: page)?", normal(c.name))]
        return [c for c in leaves if len(ranks(pages, DOWN)) == 1 and c.box.level_with(pages[0].box) and _by(c, pages)]
    if re.fullmatch(r"(?:table|list)(?:'s)? head(?:er|ing)(?: row)?|header row|column headers", name):
        heads = {c.row for c in controls if c.type == "HeaderItem" and c.row}
        return [control for control in controls if control.row in heads or control.type == "HeaderItem"]
    if name in ("table", "list", "listing", "file list"):
        headed = {control.parent for control in main if control.type == "HeaderItem"}
        rows = [c for c in main if c.row and (c.parent in headed or not headed)]
        return rows or [control for series in cards(main) for card in series for control in card]
    if name == "tree":
        return [control for control in main if control.type == "TreeItem"]
    return []


def _leaves(controls: Sequence[Control]) -> list[Control]:
    return [control for control in controls if control.type not in CONTAINERS]


def _line(controls: Sequence[Control], way: Way) -> list[Control]:
    return ranks(controls, way)[0] if controls else []


def _by(control: Control, others: Sequence[Control]) -> bool:
    return any(max(gap(control, other, LEFT), gap(control, other, RIGHT)) < _GUTTER for other in others)


def _beside_another(look: Look, way: Way) -> list[Control]:
    """What the one of two lists holds that lies on that side."""
    lists = ranks([control for control in front(look) if control.type in ("Table", "List", "Tree")], way)
    return look.inside(lists[1][0]) if len(lists) == 2 and len(lists[1]) == 1 else []


def _is_stacked(one: Control, other: Control) -> bool:
    same = (one.type, one.box.x) == (other.type, other.box.x) and abs(one.box.height - other.box.height) <= 1
    return same and gap(one, other, DOWN) < 2 * one.box.height


def _toolbars(look: Look) -> list[list[Control]]:
    """The lines of buttons at the top. In a window, they follow one another closely."""
    main = front(look, Layer.PAGE) or front(look)
    tools = [c for c in main if c.type in ("Button", "ComboBox", "Edit", "CheckBox", "Spinner") and not c.row]
    menus = [control for control in main if control.type == "MenuItem" and control.layer is Layer.WINDOW]
    tools = [control for control in tools if not (menus and control.box.level_with(menus[0].box))]
    top = frame(main).y
    lines = ranks([control for control in tools if control.box.bottom < top + 190], DOWN)
    for index in range(1, len(lines) if main[0].layer is Layer.WINDOW else 0):
        if frame(lines[index]).y - frame(lines[index - 1]).bottom > _GUTTER:
            return lines[:index]
    return lines


def _side_bar(look: Look, main: list[Control], way: Way) -> list[Control]:
    """A narrow column at that edge, between the bars, that is no part of a table or of a grid of cards."""
    whole, leaves = frame(main), _leaves(main)

    def depth(control: Control) -> tuple[int, int]:
        near = control.box.x - whole.x if way == LEFT else whole.right - control.box.right
        return near, near + control.box.width

    bars = [c for c in leaves if c.type == "MenuItem"]
    if main[0].layer is Layer.WINDOW:
        bars += [control for line in _toolbars(look) for control in line]
    elif len(top := [c for c in _line(leaves, DOWN) if c.type != "Text"]) > 1:
        below = {c.label: beyond(c, leaves, DOWN)[:1] for c in top}
        bars += [c for c in top if not any(_is_stacked(c, other) for other in below[c.label])]
    barred = set(map(id, bars))
    outer = [c for c in main if depth(c)[1] < whole.width / 3 and id(c) not in barred]
    if lists := [c for c in outer if c.type in ("List", "Tree", "Table") and c.box.height > whole.height / 4]:
        reach = max(depth(each)[1] for each in lists) + SLACK
        return [c for c in _leaves(outer) if depth(c)[1] <= reach and c.box.y < frame(lists).bottom]
    found: list[Control] = []
    reach = whole.width // 10
    for control in sorted(_leaves(outer), key=depth):
        if depth(control)[0] < reach:
            reach = max(reach if found else 0, depth(control)[1] + _GUTTER)
            found.append(control)
    content = {c.label for series in cards(main) if len(series) > 2 for card in series for c in card}
    own = set(map(id, found))
    cut = {control.row for control in leaves if control.row and id(control) not in own}
    aligned = Counter((control.type, control.box.x) for control in found)
    if max(aligned.values(), default=0) < 3 or any(c.label in content or c.row in cut for c in found):
        return []
    return [control for control in leaves if id(control) in own]
