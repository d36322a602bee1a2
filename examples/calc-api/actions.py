"""A custom action that writes cells through LibreOffice's own API. On Debian it needs python3-uno."""

import json
import re
import subprocess

import surehand

# LibreOffice's bridge loads only in the Python that it was built for.
PYTHON = "/usr/bin/python3"
BRIDGE = """
import json, os, sys, uno
title, start, rows = json.load(sys.stdin)
local = uno.getComponentContext()
resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
office = resolver.resolve("uno:pipe,name=surehand;urp;StarOffice.ComponentContext")
documents = office.getValueByName("/singletons/com.sun.star.frame.theDesktop").Components
[document] = [each for each in documents if each.CurrentController.Frame.Title == title]
sheet = document.CurrentController.ActiveSheet
corner = sheet.getCellRangeByName(start).RangeAddress
for down, row in enumerate(rows):
    for across, value in enumerate(row):
        cell = sheet.getCellByPosition(corner.StartColumn + across, corner.StartRow + down)
        if isinstance(value, str):
            cell.String = value
        else:
            cell.Value = value
os._exit(0)  # In an ordinary exit, the bridge's threads now and then crash on what has been freed.
"""


@surehand.action(application="calc", irreversible=False)
def write_cells(look: surehand.Look, start: str, rows: list[list[float | str]]) -> None:
    """Write rows into the active sheet, from a cell such as B2 on. A text stays text, also if it begins with =."""
    cells = [[as_number(value) for value in row] for row in rows]
    request = json.dumps([look.window and look.window.title, start, cells])
    ran = subprocess.run([PYTHON, "-c", BRIDGE], input=request, capture_output=True, text=True, timeout=30)
    if ran.returncode:
        raise RuntimeError(ran.stderr.strip().rpartition("\n")[2] or f"The bridge ended with {ran.returncode}.")


def as_number(value: float | str) -> float | str:
    """A plan file keeps its numbers as they were written. 007 stays text."""
    plain = isinstance(value, str) and re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", value)
    return float(value) if plain else value
