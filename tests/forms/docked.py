"""A Qt window with what Qt reports oddly."""

from PySide6 import QtCore
from PySide6 import QtWidgets as qt
from telling import TITLE, tell

application = qt.QApplication([])
window = qt.QWidget(windowTitle=TITLE)
grid = qt.QGridLayout(window)
tabs, symbols, editor, panel = qt.QTabBar(), qt.QListWidget(), qt.QPlainTextEdit(), qt.QDialog()
for name in ("Plain", "Fancy"):
    tabs.addTab(name)
symbols.addItem("<b>Functions</b>")
editor.setMinimumSize(400, 300)
banner = qt.QLabel("Read only", editor)
banner.setGeometry(0, 278, 300, 20)
search = qt.QLineEdit(toolTip="<p style='white-space:pre'><b>F</b>ind &amp; mark</p>")
minutes = qt.QSpinBox(toolTip="Only for files that exist.")
minutes.valueChanged.connect(tell)
panel.setWindowFlags(QtCore.Qt.WindowType.Widget)
qt.QVBoxLayout(panel).addWidget(qt.QPushButton("Print"))
rows = ((tabs, panel), (symbols, editor), (qt.QWidget(), search), (qt.QCheckBox("Save every:"), minutes))
for row, widgets in enumerate(rows):
    for column, widget in enumerate(widgets):
        grid.addWidget(widget, row, column)
symbols.setFixedWidth(100)
tabs.setFixedWidth(100)
menu = qt.QMenu()
menu.addMenu("Sort").addAction("By name", lambda: tell("sorted"))
symbols.setContextMenuPolicy(QtCore.Qt.ContextMenuPolicy.CustomContextMenu)
symbols.customContextMenuRequested.connect(lambda point: menu.popup(symbols.mapToGlobal(point)))
window.show()
editor.setFocus()
QtCore.QTimer.singleShot(0, lambda: tell("shown"))
application.exec()
