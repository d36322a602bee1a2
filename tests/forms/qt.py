"""The booking form in Qt."""

import time

from PySide6 import QtCore
from PySide6 import QtWidgets as qt
from telling import FREEZE_SECONDS, SEATS, SIZES, TITLE, tell


def button(name, action):
    made = qt.QPushButton(name)
    made.clicked.connect(lambda: action())
    return made


def book():
    tell({"name": name.text(), "city": city.text(), "gift": gift.isChecked(), "size": size.currentText()})
    status.setText("Booked")


def freeze():
    tell("frozen")
    time.sleep(FREEZE_SECONDS)


application = qt.QApplication([])
window = qt.QWidget(windowTitle=TITLE)
form, bar = qt.QFormLayout(window), qt.QMenuBar()
form.setMenuBar(bar)
bar.addMenu("&Tools").addMenu("Export").addAction("As text", lambda: (tell("exported"), status.setText("Exported")))
name, city, gift, size, status = qt.QLineEdit(), qt.QLineEdit("Oslo"), qt.QCheckBox("Gift"), qt.QComboBox(), qt.QLabel()
size.addItems(SIZES)
seats = qt.QListWidget()
seats.addItems(SEATS[:12])
seats.setFixedHeight(4 * seats.sizeHintForRow(0) + 4)
seats.itemClicked.connect(lambda item: tell(item.text()))
for label, field in (("Name:", name), ("City:", city), ("Size:", size), ("Seats:", seats)):
    form.addRow(label, field)
archive = button("Archive", lambda: tell("archived"))
archive.setEnabled(False)
terms = button("Terms", lambda: (qt.QMessageBox.information(window, "Small print", "Be kind."), tell("read")))
for widget in (gift, button("Book", book), archive, terms, button("Freeze", freeze)):
    form.addRow(widget)
form.addRow(qt.QLabel("Status:"), status)
window.move(100, 100)
window.show()
QtCore.QTimer.singleShot(0, lambda: tell("shown"))
application.exec()
