"""Tasks in Thunar."""

from benchmarks.suite.world import Step, Task, expecting

_FILES = {"Archive/": "", "budget.txt": "900", "draft.txt": "old", "report.txt": "Sales rose."}
_OPEN = "Open thunar {folder}"
NEW_FOLDER: list[Step] = [
    _OPEN,
    expecting("Choose File > Create Folder", "The Create New Folder dialog is open"),
    'Type "{name}" into the field',
    expecting("Click Create", 'The list contains "{name}"'),
]

TASKS = [
    Task(
        "thunar-folder",
        "In Thunar, make a folder called {name} in {folder}",
        NEW_FOLDER,
        lambda world: world.names() == {*_FILES, f"{world['name']}/"},
        _FILES,
        {"name": "Invoices"},
    ),
    Task(
        "thunar-rename",
        "In Thunar, rename {folder}/report.txt to {name}",
        [
            _OPEN,
            "Right-click report.txt",
            expecting("Click Rename", "The Rename dialog is open"),
            'Type "{name}" into the field',
            expecting("Click Rename", 'The list contains "{name}"'),
        ],
        lambda world: world.text(world["name"]) == "Sales rose." and "report.txt" not in world.names(),
        _FILES,
        {"name": "summary.txt"},
    ),
    Task(
        "thunar-copy",
        "In Thunar, copy {folder}/budget.txt into the folder Archive beside it",
        [
            _OPEN,
            'Select "budget.txt"',
            "Press Ctrl+C",
            expecting("Double-click Archive", '"report.txt" is gone'),
            expecting("Press Ctrl+V", 'The list contains "budget.txt"'),
        ],
        lambda world: world.names() == {*_FILES, "Archive/budget.txt"},
        _FILES,
    ),
    Task(
        "thunar-move",
        "In Thunar, move {folder}/report.txt into the folder Archive beside it",
        [_OPEN, expecting("Drag report.txt to Archive", '"report.txt" is gone')],
        lambda world: world.names() == {*_FILES, "Archive/report.txt"} - {"report.txt"},
        _FILES,
    ),
    Task(
        "thunar-delete",
        "In Thunar, delete {folder}/draft.txt for good",
        [
            _OPEN,
            'Select "draft.txt"',
            expecting("Press Shift+Delete", "A dialog is open"),
            expecting("Click Delete", '"draft.txt" is gone'),
        ],
        lambda world: world.names() == {*_FILES} - {"draft.txt"},
        _FILES,
    ),
]
