"""The peer: a pruned pyatspi walk. It runs in the system's Python, which has pyatspi, and answers each input line."""

import sys
import time

import pyatspi

LARGEST_CONTAINER = 10_000  # A sheet claims 2**31 children, so this walk reads no cells.


def walk(element, found):
    states = element.getState()
    if states.contains(pyatspi.STATE_SHOWING):
        found.append((element.getRole(), element.name, states, element.queryComponent().getExtents(0)))
        count = element.childCount
        for index in range(count if count < LARGEST_CONTAINER else 0):
            if (child := element.getChildAtIndex(index)) is not None:
                walk(child, found)
    return found


for line in sys.stdin:
    [application] = [each for each in pyatspi.Registry.getDesktop(0) if each.get_process_id() == int(line)]
    application.clearCache()
    began = time.perf_counter()
    for window in application:
        walk(window, [])
    print(time.perf_counter() - began, flush=True)
