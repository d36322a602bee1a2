"""Tasks in LibreOffice Writer and Calc."""

from benchmarks.suite.documents import cells, letter, sheet, sheet_names, texts
from benchmarks.suite.world import Step, Task, expecting

SALES = {"sales.fods": sheet(("Pens", 12), ("Ink", 30), ("Clips", 7))}
OPEN_SALES = "Open LibreOffice Calc {folder}/sales.fods"
OFFER = {"offer.fodt": letter("Offer", "The price holds until March.", "Delivery follows in March.")}
OPEN_OFFER = "Open LibreOffice Writer {folder}/offer.fodt"
SAVE = "Press Ctrl+S"
"""LibreOffice tells accessibility nothing of a save, so this step is unconfirmed."""


def save_as(name: str) -> list[Step]:
    return [
        expecting("Press Ctrl+S", "The Save dialog is open"),
        f'Type "{{folder}}/{name}" into Name',
        expecting("Click Save", f'The title contains "{name}"'),
    ]


TASKS = [
    Task(
        "writer-letter",
        'Write "{text}" in a new Writer document and save it as {folder}/letter.odt',
        ["Open LibreOffice Writer", 'Type "{text}"', *save_as("letter.odt")],
        lambda world: texts(world.folder / "letter.odt") == [world["text"]],
        inputs={"text": "Thank you for your visit."},
    ),
    Task(
        "writer-heading",
        "In Writer, give the first line of {folder}/offer.fodt the style Heading 1 and save it",
        [OPEN_OFFER, "Choose Styles > Heading 1", SAVE],
        lambda world: texts(world.folder / "offer.fodt", "text:h") == ["Offer"],
        OFFER,
    ),
    Task(
        "writer-replace",
        "In Writer, replace every March by {month} in {folder}/offer.fodt and save it",
        [
            OPEN_OFFER,
            expecting("Press Ctrl+H", "The Find and Replace dialog is open"),
            'Type "March" into Find',
            'Type "{month}" into Replace',
            expecting('Click "Replace All"', 'The dialog shows "replaced 2 times"'),
            expecting("Click Close", "The Find and Replace dialog is closed"),
            SAVE,
        ],
        lambda world: (
            texts(world.folder / "offer.fodt")[1:]
            == [f"The price holds until {world['month']}.", f"Delivery follows in {world['month']}."]
        ),
        OFFER,
        {"month": "June"},
    ),
    Task(
        "writer-pdf",
        "In Writer, export {folder}/offer.fodt as {folder}/{name}.pdf",
        [
            OPEN_OFFER,
            expecting("Choose File > Export As > Export Directly as PDF", "The Export dialog is open"),
            'Type "{folder}/{name}.pdf" into Name',
            expecting("Press Enter", "The Export dialog is closed"),
        ],
        lambda world: (world.folder / f"{world['name']}.pdf").read_bytes().rstrip().endswith(b"%%EOF"),
        OFFER,
        {"name": "final"},
    ),
    Task(
        "calc-total",
        "In Calc, put the sum of column B of {folder}/sales.fods into B4 and save it",
        [OPEN_SALES, expecting('Type "=SUM(B1:B3)" into B4', "B4 is 49"), SAVE],
        lambda world: cells(world.folder / "sales.fods")[3:] == [["49"]],
        SALES,
    ),
    Task(
        "calc-new",
        "In a new Calc sheet put {item} in A1 and {count} in B1, and save it as {folder}/stock.ods",
        ["Open LibreOffice Calc", 'Type "{item}" into A1', 'Type "{count}" into B1', *save_as("stock.ods")],
        lambda world: cells(world.folder / "stock.ods") == [[world["item"], world["count"]]],
        inputs={"item": "Staples", "count": "250"},
    ),
    Task(
        "calc-sort",
        "In Calc, sort the rows of {folder}/sales.fods by column A and save it",
        [OPEN_SALES, expecting("Choose Data > Sort Ascending", 'A3 is "Pens"'), SAVE],
        lambda world: cells(world.folder / "sales.fods") == [["Clips", "7"], ["Ink", "30"], ["Pens", "12"]],
        SALES,
    ),
    Task(
        "calc-rename",
        "In Calc, rename the sheet of {folder}/sales.fods to {name} and save it",
        [
            OPEN_SALES,
            expecting("Choose Sheet > Rename Sheet", "The Rename Sheet dialog is open"),
            'Type "{name}" into Name',
            expecting("Click OK", "The Rename Sheet dialog is closed"),
            SAVE,
        ],
        lambda world: sheet_names(world.folder / "sales.fods") == [world["name"]],
        SALES,
        {"name": "Spring"},
    ),
]
