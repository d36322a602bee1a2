"""A lamp that only pixels show, two buttons of one name, and a password field."""

from PySide6 import QtCore
from PySide6 import QtWidgets as qt
from telling import TITLE, tell


def paint(colour):
    lamp.setStyleSheet(f"background: {colour}")


application = qt.QApplication([])
window, lamp = qt.QWidget(windowTitle=TITLE), qt.QFrame(minimumHeight=60)
form = qt.QFormLayout(window)
form.addRow(lamp)
form.addRow("Note:", qt.QLineEdit())
form.addRow("Password:", qt.QLineEdit(echoMode=qt.QLineEdit.EchoMode.Password))
for name, colour in (("Go", "#00ff00"), ("Red", "#ff0000"), ("Add", None), ("Add", None)):
    button = qt.QPushButton(name)
    button.clicked.connect(lambda _=False, name=name, colour=colour: (tell(name), colour and paint(colour)))
    form.addRow(button)
paint("#ff0000")
window.show()
QtCore.QTimer.singleShot(0, lambda: tell("shown"))
application.exec()
