"""Tasks that carry something from one application to another."""

from benchmarks.suite import editors, folders, office
from benchmarks.suite.browser import SEND_ORDER, visit
from benchmarks.suite.documents import cells, texts
from benchmarks.suite.world import Task, expecting

_PLAIN_ORDER = {"country": "Denmark", "by": "standard"}
_READ_OSLO = [visit("branches", "Branches"), "Read Desks in the row for Oslo as desks"]

TASKS = [
    Task(
        "calculator-to-note",
        "Work out 6 times 7 in galculator, and save the result from Mousepad as {folder}/result.txt",
        [
            *("Open galculator", "Click 6", "Click *", "Click 7", "Click =", "Read the display as total"),
            *("Open mousepad", 'Type "{total}"', *editors.save_as("result.txt")),
        ],
        lambda world: world.text("result.txt") == "42",
    ),
    Task(
        "page-to-note",
        "Find at {site}/branches.html how many desks Oslo has, and save the number from Mousepad as {folder}/oslo.txt",
        [*_READ_OSLO, "Open mousepad", 'Type "{desks}"', *editors.save_as("oslo.txt")],
        lambda world: world.text("oslo.txt") == "41",
    ),
    Task(
        "page-to-sheet",
        "Find at {site}/branches.html how many desks Oslo has, put the number in C1 of {folder}/sales.fods and save it",
        [*_READ_OSLO, office.OPEN_SALES, 'Type "{desks}" into C1', office.SAVE],
        lambda world: cells(world.folder / "sales.fods")[:1] == [["Pens", "12", "41"]],
        office.SALES,
    ),
    Task(
        "note-to-page",
        "Read the customer's name in {folder}/customer.txt, and order {count} in that name at {site}/order.html",
        [
            *("Open mousepad {folder}/customer.txt", "Read the document as customer", visit("order", "Order form")),
            *('Type "{customer}" into Name', 'Type "{count}" into Quantity', SEND_ORDER),
        ],
        lambda world: world.posts == [{"name": "Harbour Cafe", "count": world["count"], **_PLAIN_ORDER}],
        {"customer.txt": "Harbour Cafe"},
        {"count": "5"},
    ),
    Task(
        "sheet-to-page",
        "At {site}/order.html, order for {name} the quantity that {folder}/sales.fods gives for Ink",
        [
            *(office.OPEN_SALES, "Read B2 as ink", visit("order", "Order form")),
            *('Type "{name}" into Name', 'Type "{ink}" into Quantity', SEND_ORDER),
        ],
        lambda world: world.posts == [{"name": world["name"], "count": "30", **_PLAIN_ORDER}],
        office.SALES,
        {"name": "Print Room"},
    ),
    Task(
        "sheet-to-letter",
        'Write "Ink: " and the quantity of Ink in {folder}/sales.fods in Writer, and save it as {folder}/ink.odt',
        [
            *(office.OPEN_SALES, "Read B2 as ink"),
            *("Open LibreOffice Writer", 'Type "Ink: {ink}"', *office.save_as("ink.odt")),
        ],
        lambda world: texts(world.folder / "ink.odt") == ["Ink: 30"],
        office.SALES,
    ),
    Task(
        "folder-for-note",
        'Make the folder {name} in {folder} with Thunar, and save "{note}" in it from FeatherPad as note.txt',
        [
            *folders.NEW_FOLDER,
            *("Open featherpad", 'Type "{note}" into the document', *editors.save_as("{name}/note.txt", "File name")),
        ],
        lambda world: world.text(f"{world['name']}/note.txt") == world["note"],
        {"readme.txt": "Shared files"},
        {"name": "Travel", "note": "Train at 9:40"},
    ),
    Task(
        "note-to-letter",
        "Copy all of {folder}/terms.txt from FeatherPad to the end of {folder}/offer.fodt, as a new line, and save it",
        [
            *("Open featherpad {folder}/terms.txt", "Press Ctrl+A", "Press Ctrl+C"),
            *(office.OPEN_OFFER, "Press Ctrl+End, Enter"),
            *(expecting("Press Ctrl+V", 'The document contains "30 days"'), office.SAVE),
        ],
        lambda world: texts(world.folder / "offer.fodt")[3:] == ["Payment is due in 30 days."],
        {**office.OFFER, "terms.txt": "Payment is due in 30 days."},
    ),
]
