"""Tasks in Mousepad (GTK) and FeatherPad (Qt)."""

from benchmarks.suite.world import Step, Task, expecting

SAVE = expecting("Press Ctrl+S", "The file is saved")
_MINUTES = "Ana opened the meeting.\nBen read the figures.\nAna closed the meeting.\n"


def save_as(path: str, field: str = "Name") -> list[Step]:
    return [
        expecting("Choose File > Save As", "The Save As dialog is open"),
        f'Type "{{folder}}/{path}" into {field}',
        expecting("Click Save", "The Save As dialog is closed"),
    ]


TASKS = [
    Task(
        "mousepad-note",
        'Write "{note}" in Mousepad and save it as {folder}/note.txt',
        ["Open mousepad", 'Type "{note}"', *save_as("note.txt")],
        lambda world: world.text("note.txt") == world["note"],
        inputs={"note": "Call the printer about the proofs"},
    ),
    Task(
        "mousepad-append",
        'In Mousepad, add the line "{line}" at the end of {folder}/minutes.txt and save it',
        ["Open mousepad {folder}/minutes.txt", "Press Ctrl+End", 'Type "{line}"', SAVE],
        lambda world: world.text("minutes.txt") == _MINUTES + world["line"],
        {"minutes.txt": _MINUTES},
        {"line": "Next meeting: 4 May"},
    ),
    Task(
        "mousepad-replace",
        "In Mousepad, replace every Ana by {name} in {folder}/minutes.txt and save it",
        [
            "Open mousepad {folder}/minutes.txt",
            expecting("Choose Search > Find and Replace", "The Find and Replace dialog is open"),
            'Type "Ana" into Search for',
            'Type "{name}" into Replace with',
            'Check "Replace all in"',
            'Click "Replace All"',
            expecting("Click Close", "The Find and Replace dialog is closed"),
            SAVE,
        ],
        lambda world: world.text("minutes.txt") == _MINUTES.replace("Ana", world["name"]).strip(),
        {"minutes.txt": _MINUTES},
        {"name": "Carla"},
    ),
    Task(
        "mousepad-capitals",
        "In Mousepad, put all of {folder}/minutes.txt in capitals and save it",
        [
            "Open mousepad {folder}/minutes.txt",
            "Press Ctrl+A",
            expecting("Choose Edit > Convert > To Uppercase", 'The document contains "BEN READ"'),
            SAVE,
        ],
        lambda world: world.text("minutes.txt") == _MINUTES.upper().strip(),
        {"minutes.txt": _MINUTES},
    ),
    Task(
        "featherpad-note",
        'Write "{note}" in FeatherPad and save it as {folder}/note.txt',
        ["Open featherpad", 'Type "{note}" into the document', *save_as("note.txt", "File name")],
        lambda world: world.text("note.txt") == world["note"],
        inputs={"note": "Order 12 boxes of paper"},
    ),
    Task(
        "featherpad-sort",
        "In FeatherPad, sort the lines of {folder}/fruit.txt and save it",
        [
            "Open featherpad {folder}/fruit.txt",
            "Press Ctrl+A",
            expecting("Choose Edit > Sort Lines", "The document has unsaved changes"),
            SAVE,
        ],
        lambda world: world.text("fruit.txt").split() == ["apple", "fig", "pear"],
        {"fruit.txt": "pear\napple\nfig"},
    ),
    Task(
        "featherpad-greeting",
        'In FeatherPad, put the line "{line}" at the top of {folder}/minutes.txt and save it',
        ["Open featherpad {folder}/minutes.txt", 'Type "{line}"', "Press Enter", SAVE],
        lambda world: world.text("minutes.txt") == f"{world['line']}\n{_MINUTES.strip()}",
        {"minutes.txt": _MINUTES},
        {"line": "Grüße aus Zürich, 你好"},
    ),
]
