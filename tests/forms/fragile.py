"""A Qt form that goes wrong on request. A file "held" beside FILE keeps it busy while a drag is over the bin."""

import os
import sys
import time
from pathlib import Path

from PySide6 import QtCore, QtGui
from PySide6 import QtWidgets as qt
from telling import TITLE, tell

HELD = Path(sys.argv[1]).with_name("held")


def crash():
    os.kill(os.getpid(), 9 if sys.platform != "win32" else 0xC0000005)


class Window(qt.QWidget):
    def closeEvent(self, event):
        crash()


class Parcel(qt.QLabel):
    def mousePressEvent(self, event):
        event.accept()

    def mouseMoveEvent(self, event):
        drag, data = QtGui.QDrag(self), QtCore.QMimeData()
        data.setText("parcel")
        drag.setMimeData(data)
        drag.exec()
        tell("drag ended")


class Bin(qt.QLabel):
    def dragEnterEvent(self, event):
        event.acceptProposedAction()
        tell("over the bin")
        while HELD.exists():
            time.sleep(0.01)

    def dropEvent(self, event):
        tell("dropped")


def button(name, action):
    made = qt.QPushButton(name)
    made.clicked.connect(lambda: action())
    return made


def edited(text):
    tell({"text": text})
    if text.endswith("?"):
        question.show()


application = qt.QApplication([])
window, saving, question = Window(windowTitle=TITLE), qt.QDialog(), qt.QDialog()
for dialog, title, action in ((saving, "Saving", crash), (question, "Question", question.hide)):
    dialog.setParent(window, QtCore.Qt.Dialog)
    dialog.setWindowTitle(title)
    qt.QVBoxLayout(dialog).addWidget(button("Keep", action))
form, note = qt.QFormLayout(window), qt.QLineEdit()
note.textEdited.connect(edited)
form.addRow("Note:", note)
for widget in (
    Parcel("Parcel"),
    Bin("Bin", acceptDrops=True, minimumHeight=150),
    button("Count", lambda: tell("counted")),
    button("Store", saving.show),
    button("Fail", lambda: os._exit(1)),
    button("Quit", lambda: os._exit(0)),
):
    form.addRow(widget)
window.move(100, 100)
window.show()
QtCore.QTimer.singleShot(0, lambda: tell("shown"))
application.exec()
