"""Prints the time of a look at a Qt form of 300 controls, beside reading the same properties one by one.

python benchmarks/windows.py          on Windows
scripts/wine benchmarks/windows.py    under Wine
"""

import subprocess
import sys
import time
from contextlib import suppress
from statistics import median

import surehand
from surehand.desktop.windows import sdk
from surehand.desktop.windows.com import ComError, create
from surehand.desktop.windows.properties import PROPERTIES
from surehand.desktop.windows.win32 import api

ROUNDS = 3
FORM = """
from PySide6 import QtWidgets as qt
application, window = qt.QApplication([]), qt.QWidget(windowTitle="Large form")
grid = qt.QGridLayout(window)
for n in range(300):
    grid.addWidget((qt.QPushButton, qt.QCheckBox, qt.QLineEdit)[n % 3](f"No. {n}"), n // 15, n % 15)
window.show()
application.exec()
"""


def one_by_one(window: int) -> int:
    client = create("CUIAutomation8", "IUIAutomation2")
    view, nothing = client.get_ControlViewCondition(), client.CreateCacheRequest()
    found = client.ElementFromHandle(window).FindAllBuildCache(sdk.TreeScope_Descendants, view, nothing)
    for element in map(found.GetElement, range(found.get_Length())):
        for number in PROPERTIES:
            with suppress(ComError):  # Wine has no properties of patterns.
                element.GetCurrentPropertyValueEx(number, True)
    return int(found.get_Length())


def main() -> None:
    api.CoInitializeEx(None, sdk.COINIT_MULTITHREADED)
    with (
        subprocess.Popen([sys.executable, "-c", FORM]) as form,
        surehand.connect(logs=None, step_timeout=60) as desktop,
    ):
        try:
            look, ours, theirs = desktop.look("Large form"), [], []
            for _ in range(ROUNDS):
                began = time.perf_counter()
                look = desktop.look("Large form")
                between = time.perf_counter()
                elements = one_by_one(look.window.id)
                ours.append(between - began)
                theirs.append(time.perf_counter() - between)
        finally:
            form.kill()
    print("| A look (controls) | Surehand, ms | One by one (elements), ms | Ratio |\n|---|---|---|---|")
    cached, single = median(ours) * 1000, median(theirs) * 1000
    print(f"| A Qt form ({len(look.controls)}) | {cached:.0f} | {single:.0f} ({elements}) | {cached / single:.2f} |")


if __name__ == "__main__":
    main()
