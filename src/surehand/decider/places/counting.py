"""The second, the last or the leftmost of some controls, where they can be counted for certain."""

from surehand.decider.places import geometry
from surehand.decider.places.geometry import DOWN, in_view, ranks
from surehand.decider.places.phrases import Count
from surehand.decider.places.scope import Controls
from surehand.decider.places.tables import table_of
from surehand.naming import ITEMS, in_order
from surehand.screen import Control, Look


def nth(found: Controls, count: Count, look: Look, placed: bool) -> Controls:
    if not (seen := in_view(found)):
        return []
    unseen = len(seen) < len(found) or may_go_on(found[-1], look)
    if count.of not in (0, len(found)) or len({c.type for c in found}) > 1 + placed:
        return []
    if len({table_of(c, look) for c in found if c.type in ITEMS}) > 1:
        return []
    if len(found) == 1 and not placed:  # "Last Tab" and "the left margin" are names.
        return []
    if count.index is None:
        return geometry.as_read(seen)[len(seen) // 2 :][:1] if len(seen) % 2 and not unseen else []
    if len(count.towards) > 1:
        return geometry.cornered(seen, geometry.frame(seen), count.towards)
    if unseen and (count.index < 0 or DOWN in count.towards or not in_order(found)):
        return []
    if count.towards:
        x, y = count.towards[0]
        lines = ranks(seen, (-x, -y))
        return lines[count.index] if -len(lines) <= count.index < len(lines) else []
    # In two columns, the order of reading and the application's own order differ.
    return unique(
        [c for order in (found, geometry.as_read(seen)) for c in order[count.index :][:1] if len(order) >= -count.index]
    )


def may_go_on(last: Control, look: Look) -> bool:
    """Whether more like it may be scrolled away and unread."""
    inside = [c for c in look.around(last) if c.type in ("Table", "List", "Tree", "Document", "Pane")]
    return (
        look.more
        and any("truncated" in c.states for c in inside[:1])
        and last.box.bottom + 3 * last.box.height > inside[0].box.bottom
    )


def unique(controls: Controls) -> Controls:
    return list({id(control): control for control in controls}.values())
