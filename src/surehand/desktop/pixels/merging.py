"""Joins the controls that were read from pixels with each other, and with those of the tree."""

from dataclasses import replace

from surehand.desktop.pixels.regions import Region
from surehand.screen import Control, Layer, Look

_FRAMES = ("Pane", "Document", "Group", "Table", "List", "Tree")


def having(control: Control, *states: str) -> Control:
    return replace(control, states=tuple(dict.fromkeys((*control.states, *states))))


def linked(regions: list[Region], found: list[list[Control]], clicked: str) -> list[Control]:
    """The controls of all regions, each menu's items under what opened it: the control last `clicked`, or an item."""
    controls: list[Control] = []
    above: list[Control] = []
    for region, items in zip(regions, found, strict=True):
        if region.kind == "menu" and items:
            beside = min(above, key=lambda item: abs(item.box.y - items[0].box.y), default=None)
            if opener := beside or next((control for control in controls if control.id == clicked), None):
                controls = [having(c, "expanded", "submenu") if c.id == opener.id else c for c in controls]
                items = [replace(item, parent=opener.id, within=(*opener.within, opener.name)) for item in items]
            above = items
        controls += items
    return controls


def merged(look: Look, drawn: list[Control], regions: list[Region]) -> Look:
    """The tree is believed wherever it has something, as where a page lays its own text over a canvas."""
    known = [
        c for c in look.visible if c.type not in _FRAMES and c.layer is not Layer.POPUP and "canvas" not in c.states
    ]
    dialog = next((r.window for r in regions if r.kind == "window" and r.layer is Layer.DIALOG), None)
    holders = {region.holder.id for region in regions if region.holder}
    controls: list[Control] = []
    for control in look.controls:
        controls.append(control)
        if control.id in holders:
            near = [
                c.box
                for c in known
                if c.window == control.window and c.layer >= control.layer and not c.box.clip(control.box).empty
            ]
            inside = (c for c in drawn if c.id.startswith(f"{control.id}@"))
            controls += [c for c in inside if all(c.box.clip(box).empty for box in near)]
    whole = [c for c in drawn if c.id.rpartition("@")[0] not in holders]
    labelled = (replace(c, label=str(number)) for number, c in enumerate((*whole, *controls), 1))
    front = next((window for window in look.windows if window.id == dialog), look.window)
    return replace(look, window=front, controls=tuple(labelled))
