"""The checks just before a click, since the screen may have changed after the look."""

import time

from surehand.desktop.linux import pages
from surehand.desktop.linux.bus import Bus, Ref, attribute, method
from surehand.desktop.linux.reading import Reader
from surehand.desktop.linux.roles import Role, State, is_usable
from surehand.desktop.linux.tree import Node
from surehand.errors import NotReady
from surehand.screen import Control, Layer

_CLICK_GUARD_SECONDS = 0.55


def check_unchanged(bus: Bus, reader: Reader, control: Control, even_disabled: bool = False) -> None:
    """Raise unless the control is as the last look saw it: there, enabled, in its place and under its name."""
    node = reader.node(control)
    for outer in node.ancestors():  # Chromium ignores a click on a dialog that has only just appeared.
        time.sleep(max(0, reader.dialogs_seen.get(outer.ref, -1) + _CLICK_GUARD_SECONDS - time.monotonic()))
    stop = pages.stop_button(reader.nodes.values()) if node.page and not node.page.states & State.BUSY else None
    if stop and pages.is_fetching(bus.one(attribute(stop.ref, "Accessible.Description"))):
        raise NotReady(f"The page of the {control} is about to be replaced.")
    states, extents, name = bus.ask(
        [
            method(node.ref, "Accessible.GetState"),
            node.placement.extents(node.drawn_as or node.ref),
            attribute(node.ref, "Accessible.Name"),
        ]
    )
    bits = states[0] | states[1] << 32 if states else State.DEFUNCT
    if bits & State.DEFUNCT or bits & State.SHOWING != node.states & State.SHOWING:
        raise NotReady(f"The {control} is no longer there.")
    if not (even_disabled or is_usable(bits, node.page is not None)):
        raise NotReady(f"The {control} is disabled.")
    if node.placement.box(extents) != node.box:
        raise NotReady(f"The {control} is moving.")
    if name and node.given_name and name != node.given_name and control.type != "ComboBox":
        raise NotReady(f'The {control} has changed to "{name}".')


def reaches(bus: Bus, reader: Reader, control: Control, x: int, y: int) -> bool:
    """Whether a click here reaches the control, and not something that its web page has laid over it."""
    node = reader.node(control)
    if not node.page or control.layer is Layer.POPUP:
        return True
    # Chromium answers from boxes alone at first, and with the true answer once its renderer has been asked.
    hit = node.placement.hit(node.page.ref, x, y)
    bus.one(hit)
    for pause in (0.02, 0.05, 0.1):
        time.sleep(pause)
        ref = bus.one(hit)
        if ref and _is_part_of(bus, reader, (ref[0], ref[1]), node):
            return True
    # For a submenu that reaches out of its menu, Chromium may name only an element around them both.
    menus = [outer for outer in node.ancestors() if outer.role in (Role.MENU, Role.MENU_BAR)]
    sticks_out = node.type == "MenuItem" and len(menus) > 1 and not menus[-1].box.holds(x, y)
    return sticks_out and bool(ref) and any(outer.ref == tuple(ref) for outer in node.ancestors())


def _is_part_of(bus: Bus, reader: Reader, ref: Ref, node: Node) -> bool:
    found = reader.nodes.get(ref[0] + ref[1])
    for _ in range(6):  # The look leaves out the insides of buttons and fields.
        if found or not (parent := bus.one(attribute(ref, "Accessible.Parent"))):
            break
        ref = (parent[0], parent[1])
        found = reader.nodes.get(ref[0] + ref[1])
        if found is not node and found:
            return False
    if not found:
        return False
    chain = [found, *found.ancestors()]
    if node in chain or (node.type == "Text" and found is node.parent):
        return True
    if (date := next((n for n in node.ancestors() if n.role == Role.DATE_EDITOR), None)) and date in chain:
        return True
    # A styled check box lies under its own label.
    label = next((n for n in chain if n.role == Role.LABEL), None)
    return label is not None and node.type in ("CheckBox", "RadioButton")
