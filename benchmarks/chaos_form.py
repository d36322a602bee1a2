"""The form that chaos.py fills in, in Qt or as a page. It writes each click, key and change to a file as a JSON line.

python chaos_form.py FILE
"""

import json
import sys
from pathlib import Path

TITLE = "Steady form"
FIELDS = ("Street", "City", "Region", "Country", "Company", "Team", "Room", "Remark")
BOXES = ("Red", "Green", "Blue", "Yellow", "Brown", "Purple", "Orange", "Grey")
BUTTONS = ("Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel")
_ROWS = list(zip(FIELDS, BOXES, BUTTONS, strict=True))
_SCRIPT = """
let queue = Promise.resolve(), presses = {};
const tell = event => queue = queue.then(() => fetch("/", {method: "POST", body: JSON.stringify(event)}));
const named = target => (target.closest("label")?.control ?? target).name ?? "";
addEventListener("mousedown", e => tell({input: "click", at: named(e.target)}), true);
addEventListener("keydown", e => tell({input: "key", at: named(e.target)}), true);
addEventListener("input", ({target: t}) => tell({at: t.name, is: t.type == "checkbox" ? t.checked : t.value}));
for (const button of document.querySelectorAll("button")) button.onclick = () => {
    tell({at: button.name, is: presses[button.name] = (presses[button.name] ?? 0) + 1});
    out.textContent = `Pressed ${button.name} ${presses[button.name]} times`;
};
"""


def page() -> str:
    rows = "".join(
        f"<tr><td><label for={field}>{field}</label><td><input id={field} name={field} autocomplete=off size=40>"
        f"<td><label><input type=checkbox name={box}>{box}</label><td><button name={button}>{button}</button>"
        for field, box, button in _ROWS
    )
    return f"<!doctype html><title>{TITLE}</title><table>{rows}</table><p id=out>Ready</p><script>{_SCRIPT}</script>"


def main() -> None:
    from PySide6 import QtCore, QtGui
    from PySide6 import QtWidgets as qt

    file, presses = Path(sys.argv[1]).open("a", buffering=1), dict.fromkeys(BUTTONS, 0)  # noqa: SIM115

    def tell(name: str, value: object, key: str = "is") -> None:
        print(json.dumps({"at": name, key: value}), file=file)

    def press(name: str) -> None:
        presses[name] += 1
        tell(name, presses[name])
        status.setText(f"Pressed {name} {presses[name]} times")

    class Watch(QtCore.QObject):
        def eventFilter(self, receiver: QtCore.QObject, event: QtCore.QEvent) -> bool:
            kind = event.type()
            if isinstance(receiver, QtGui.QWindow) and kind in (kind.MouseButtonPress, kind.KeyPress):
                is_key = kind == kind.KeyPress
                widget = window.focusWidget() if is_key else window.childAt(event.position().toPoint())
                tell(widget.objectName() if widget else "", "key" if is_key else "click", "input")
            return False

    QtCore.QLoggingCategory.setFilterRules("qt.accessibility.*=false")
    application = qt.QApplication([])
    window, status, watch = qt.QWidget(windowTitle=TITLE), qt.QLabel("Ready"), Watch()
    grid = qt.QGridLayout(window)
    for row, names in enumerate(_ROWS):
        label = qt.QLabel(names[0])
        field, box, button = widgets = qt.QLineEdit(), qt.QCheckBox(names[1]), qt.QPushButton(names[2])
        label.setBuddy(field)
        grid.addWidget(label, row, 0)
        for column, (name, widget) in enumerate(zip(names, widgets, strict=True), 1):
            widget.setObjectName(name)
            grid.addWidget(widget, row, column)
        field.textChanged.connect(lambda text, name=names[0]: tell(name, text))
        box.toggled.connect(lambda ticked, name=names[1]: tell(name, ticked))
        button.clicked.connect(lambda _=False, name=names[2]: press(name))
    grid.addWidget(status, len(_ROWS), 0, 1, 4)
    window.resize(600, 300)
    window.show()
    window.windowHandle().installEventFilter(watch)
    application.exec()


if __name__ == "__main__":
    main()
