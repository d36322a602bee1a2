"""The peer of a look: peer.py PROCESS plain|pruned ROUNDS prints the milliseconds of each pyatspi walk.

It runs in the system's Python, which has pyatspi. A pruned walk skips what is not showing.
"""

import sys
import time

import pyatspi

process, pruned, rounds = int(sys.argv[1]), sys.argv[2] == "pruned", int(sys.argv[3])


def walk(element, found):
    states = element.getState()
    if not pruned or states.contains(pyatspi.STATE_SHOWING):
        try:
            box = element.queryComponent().getExtents(0)
        except NotImplementedError:
            box = None
        found.append((element.getRole(), element.name, states, box))
        for index in range(element.childCount):
            if (child := element.getChildAtIndex(index)) is not None:
                walk(child, found)
    return found


[application] = [each for each in pyatspi.Registry.getDesktop(0) if each.get_process_id() == process]
for _ in range(rounds):
    application.clearCache()
    began = time.perf_counter()
    for window in application:
        walk(window, [])
    print((time.perf_counter() - began) * 1000)
