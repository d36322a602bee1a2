"""The ticks of a GTK application's menu items, from the menu model that it publishes on the session bus.

Some applications draw a menu item's tick themselves, and accessibility then shows an ordinary item.
"""

from collections.abc import Mapping
from typing import Any

from surehand.desktop.linux.bus import Bus, Call

_MOST_ROUNDS = 8


def ticks(bus: Bus, published: Mapping[str, str]) -> dict[str, bool]:
    """By label, for the items that can be ticked. `published` holds the window's _GTK_ properties."""
    owner, menus = published["UNIQUE_BUS_NAME"], published["MENUBAR_OBJECT_PATH"]
    if not owner or not menus:
        return {}
    states: dict[str, object] = {}
    for prefix, place in (("app", "APPLICATION"), ("win", "WINDOW")):
        if path := published[f"{place}_OBJECT_PATH"]:
            actions = bus.ask_session(Call((owner, path), "org.gtk.Actions", "DescribeAll")) or {}
            states |= {f"{prefix}.{name}": state[0].value for name, (_, _, state) in actions.items() if state}
    answers: dict[str, set[bool | None]] = {}
    for item in _items(bus, (owner, menus)):
        state = states.get(item.get("action", ""))
        ticked = state == item["target"] if "target" in item and state is not None else state
        label = item.get("label", "").replace("_", "").strip()
        answers.setdefault(label, set()).add(ticked if isinstance(ticked, bool) else None)
    return {label: True in found for label, found in answers.items() if found in ({True}, {False})}


def _items(bus: Bus, menus: tuple[str, str]) -> list[dict[str, Any]]:
    items: list[dict[str, Any]] = []
    read: set[int] = set()
    wanted = {0}
    for _ in range(_MOST_ROUNDS):
        groups = bus.ask_session(Call(menus, "org.gtk.Menus", "Start", "au", [sorted(wanted)])) or []
        items += [{key: value.value for key, value in item.items()} for _, _, group in groups for item in group]
        read |= wanted
        wanted = {link[0] for item in items for key, link in item.items() if key.startswith(":")} - read
        if not wanted:
            break
    bus.ask_session(Call(menus, "org.gtk.Menus", "End", "au", [sorted(read)]))
    return items
