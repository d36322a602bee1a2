"""The keys of a window's commands, also of those in menus that are closed."""

from collections.abc import Mapping

from surehand.desktop.labels import tidy
from surehand.desktop.linux.bus import Asker, Call, Ref, attribute, method
from surehand.desktop.linux.roles import Role
from surehand.desktop.linux.tree import NOWHERE, Node
from surehand.screen import Control, Look

_DEEPEST = 5
_MOST_ITEMS = 3000
_BARS_KEPT = 16


class Shortcuts:
    def __init__(self, bus: Asker) -> None:
        self._bus = bus
        self._bars: dict[Ref, list[tuple[Control, str]]] = {}
        """Reading all of Writer's menus takes longer than a look, and their keys stay the same."""

    def of(self, look: Look, nodes: Mapping[str, Node]) -> list[tuple[Control, str]]:
        shown = [c for c in look.controls if c.type in ("Button", "MenuItem", "Hyperlink") and c.id in nodes]
        bound = self._bus.ask([_binding(nodes[control.id].ref) for control in shown])
        found = [(control, keys) for control, keys in zip(shown, bound, strict=True) if keys]
        in_page = [control for control in shown if nodes[control.id].page and control.type != "Hyperlink"]
        described = self._bus.ask([method(nodes[control.id].ref, "Accessible.GetAttributes") for control in in_page])
        found += [
            (c, a["keyshortcuts"]) for c, a in zip(in_page, described, strict=True) if "keyshortcuts" in (a or ())
        ]
        for bar in (node.ref for node in nodes.values() if node.role == Role.MENU_BAR and not node.page):
            self._bars[bar] = self._bars.pop(bar, []) or self._under(bar)
            found += [(item, keys) for item, keys in self._bars[bar] if item.id not in look.by_id]
        self._bars = dict(list(self._bars.items())[-_BARS_KEPT:])
        return found

    def _under(self, bar: Ref) -> list[tuple[Control, str]]:
        found = []
        level: list[tuple[Ref, tuple[str, ...]]] = [(bar, ())]
        for _ in range(_DEEPEST):
            children = self._bus.ask([method(ref, "Accessible.GetChildren") for ref, _ in level])
            items = [((n, p), path) for (_, path), refs in zip(level, children, strict=True) for n, p in refs or ()]
            items = items[:_MOST_ITEMS]
            names = map(tidy, self._bus.ask([attribute(ref, "Accessible.Name") for ref, _ in items]))
            bound, level = self._bus.ask([_binding(ref) for ref, _ in items]), []
            for (ref, path), name, keys in zip(items, names, bound, strict=True):
                level.append((ref, (*path, name) if name else path))
                # Qt gives a closed menu's underlined letter as if it were a shortcut.
                if name and keys and not (keys.startswith("Alt+") and len(keys) == len("Alt+A")):
                    item = Control("", "MenuItem", name, None, ("enabled",), NOWHERE, "".join(ref), within=path)
                    found.append((item, keys))
        return found


def _binding(ref: Ref) -> Call:
    return method(ref, "Action.GetKeyBinding", "i", 0)
