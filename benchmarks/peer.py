"""The peer of a look: peer.py PROCESS plain|pruned ROUNDS prints the milliseconds of each pyatspi walk.

It runs in the system's Python, which has pyatspi. A pruned walk skips what is not showing. Of a sheet's two billion
cells, both read those in view.
"""

import sys
import time

import pyatspi

process, pruned, rounds = int(sys.argv[1]), sys.argv[2] == "pruned", int(sys.argv[3])


def children(element, box):
    if element.childCount < 1_000_000:
        return map(element.getChildAtIndex, range(element.childCount))
    table = element.queryTable()
    corner = element.queryComponent().getAccessibleAtPoint(box.x + box.width - 2, box.y + box.height - 2, 0)
    index = corner.getIndexInParent()
    rows, columns = range(table.getRowAtIndex(index) + 1), range(table.getColumnAtIndex(index) + 1)
    return (table.getAccessibleAt(row, column) for row in rows for column in columns)


def walk(element, found):
    states = element.getState()
    if not pruned or states.contains(pyatspi.STATE_SHOWING):
        try:
            box = element.queryComponent().getExtents(0)
        except NotImplementedError:
            box = None
        found.append((element.getRole(), element.name, states, box))
        for child in children(element, box):
            if child is not None:
                walk(child, found)
    return found


[application] = [each for each in pyatspi.Registry.getDesktop(0) if each.get_process_id() == process]
for _ in range(rounds):
    application.clearCache()
    began = time.perf_counter()
    for window in application:
        walk(window, [])
    print((time.perf_counter() - began) * 1000)
