"""Rows files as spreadsheets save them, and the results table."""

import csv
import datetime as dt
import json
import re
import tracemalloc
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from conftest import outcome

from surehand.batch.inputs import open_columns
from surehand.batch.job import Outcome
from surehand.batch.ledger import open_ledger
from surehand.batch.results import write_results
from surehand.batch.rows import Source, open_rows
from surehand.batch.task import Resuming, take_up
from surehand.errors import UsageError
from surehand.files import load_plan

ROWS = [{"first_name": "Åse", "zip": "0150", "amount": "1,50"}, {"first_name": "Bo; Jr.", "zip": "00100", "amount": ""}]
CLEAN = 'first_name,zip,amount\nÅse,0150,"1,50"\nBo; Jr.,00100,\n'
PLAN = load_plan(['Type "{first_name}" into Name', 'Type "{zip}" into Zip', 'Type "{amount}" into Amount'])


def read(content, names=("first_name", "zip", "amount"), optional=(), name="rows.csv", **options):
    if content is not None:
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    with open_rows(Source(Path(name), **options), names, optional) as rows:
        return [{name: cells[at] for name, at in rows.columns.items()} for cells in rows]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        '\ufeffCustomers, March;;\r\n;;\r\nFirst Name;ZIP;Amount\r\nÅse;0150;1,50\r\n\r\n"Bo; Jr.";00100;\r\n;;\r\n',
        "sep=\t\nAmount\tNote\tzip\tFirst-name\n1,50\tx\t0150\tÅse\n\ty\t00100\tBo; Jr.\n".encode("utf-16"),
        ',first_name, zip , amount,\r,Åse, 0150, "1,50",\r,first_name, zip , amount,\r,Bo; Jr.,00100',
        '{"First Name": "Åse", "zip": "0150", "amount": "1,50"}\n\n'
        '{"zip": "00100", "amount": null, "first name": "Bo; Jr.", "more": [1]}',
    ],
)
def test_a_file_gives_the_same_rows_however_it_was_saved(content):
    assert read(content) == ROWS


def test_numbers_stay_as_they_were_written():
    assert read("amount\n1,50\n007\n", ["amount"]) == [{"amount": "1,50"}, {"amount": "007"}]
    assert read('{"a": 1.10, "b": 12345678901234567890}', ["a", "b"]) == [{"a": "1.10", "b": "12345678901234567890"}]
    assert read(CLEAN.encode("cp1252"), encoding="cp1252") == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("first_name,zip,amount\n", "no rows"),
        ("first_name;postcode\nÅse;1\n", 'no column "zip" and no column "amount".*"postcode"'),
        ("first_name,zip,Zip,amount\nÅse,1,2,3\n", '2 columns called "zip"'),
        (CLEAN + "Cy,0150,1,50\n", "line 4 has more cells"),
        (CLEAN + '"Cy,0150,1\nDi,1,2\n', 'line 4: a cell that begins with "'),
        (CLEAN + "Total,,3\n", "line 4 looks like a total"),
        (CLEAN.replace("\n", "\n,,(EUR)\n", 1), "line 2 looks like a row of units"),
        (CLEAN + ",,\nExported by the shop,,\n", "line 5 has only one cell"),
        (CLEAN + "Exported by the shop\n", "line 4 has only one cell"),
        (CLEAN.encode("cp1252"), "line 2: this is not UTF-8.*--encoding"),
        (CLEAN + "x" * 1_000_001, "line 4 passes the limit"),
        (
            '{"first_name": "a", "zip": "1", "amount": 2}\n{"first_name": "b", "zip": "1"}',
            'line 2: "amount" is missing',
        ),
        ('{"first_name": "a", "zip": "1", "amount": [2]}', '"amount" is neither'),
        ('{"first_name": "a"}\n{"first_name": ', "line 2: each line must be one JSON object"),
        ('[{"first_name": "a"}]', "JSON list"),
        (b"PK\x03\x04 cut short", "cannot be read as an Excel workbook"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_what_is_wrong_or_ambiguous_is_named(content, message):
    with pytest.raises(UsageError, match=message):
        read(content)


def test_a_default_does_not_hide_a_misspelt_heading():
    assert read("name,city\nAnn,Oslo", ["name"], ["country"]) == [{"name": "Ann"}]
    with pytest.raises(UsageError, match='no column "country", but one called "Contry"'):
        read("name,Contry\nAnn,Norway", ["name"], ["country"])


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def read_book(book, names=("cell",), **options):
    book.save("rows.xlsx")
    return [list(row.values()) for row in read(None, names, name="rows.xlsx", **options)]


MOMENT = dt.datetime(2027, 3, 4, 14, 5, 9)
DISPLAYED = [
    (1, "General", "1"),
    (1.0, "General", "1"),
    (0.1 + 0.2, "General", "0.3"),
    (1234567890123, "General", "1234567890123"),
    (-0.00001, "General", "-0.00001"),
    (150, "0000", "0150"),
    (12345, "0000", "12345"),
    (2.5, "0", "3"),
    (1.005, "0.00", "1.01"),
    (0.5, "#.0#", ".5"),
    (-1234.5, "#,##0.00", "-1,234.50"),
    (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
    (0, '0.00;-0.00;"-"', "-"),
    (0.075, "0.0%", "7.5%"),
    (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
    (1500000, '0.0,," m"', "1.5 m"),
    (5551234567, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(555) 123-4567"),
    (12345678, "000\\-00\\-0000", "012-34-5678"),
    (42, "@", "42"),
    ("007", "General", "007"),
    (True, "General", "TRUE"),
    (MOMENT.date(), "dd\\.mm\\.yyyy", "04.03.2027"),
    (MOMENT.date(), "mm-dd-yy", "2027-03-04"),
    (MOMENT.date(), "[$-409]dddd, mmm d, yy;@", "Thursday, Mar 4, 27"),
    (MOMENT, "m/d/yyyy h:mm AM/PM", "3/4/2027 2:05 PM"),
    (MOMENT.time(), "hh:mm:ss", "14:05:09"),
    (dt.timedelta(hours=30, minutes=7), "[h]:mm", "30:07"),
]


def test_a_workbooks_cells_are_typed_as_they_are_displayed():
    book = workbook(["March"], [], ["Cell"], *([value] for value, _, _ in DISPLAYED))
    for (cell,), (_, code, _) in zip(book.active["A4:A30"], DISPLAYED, strict=True):
        cell.number_format = code
    assert read_book(book) == [[shown] for _, _, shown in DISPLAYED]
    local = read_book(book, decimal_comma=True, date_format="DD.MM.YYYY")
    assert (local[10], local[22]) == (["-1.234,50"], ["04.03.2027"])


def test_the_sheet_is_the_one_that_has_the_columns():
    book = workbook(["Read me"])
    book.create_sheet("March").append(["cell", "region"])
    book["March"].append(["a", "North"])
    book["March"].append(["b"])
    book["March"].merge_cells("B2:B3")
    assert read_book(book, ["cell", "region"]) == [["a", "North"], ["b", "North"]]
    book.copy_worksheet(book["March"]).title = "April"
    book["April"]["A2"] = "c"
    with pytest.raises(UsageError, match=r"Several sheets.*March, April.*--sheet"):
        read_book(book)
    assert read_book(book, sheet="april") == [["c"], ["b"]]


def test_a_cell_that_cannot_be_typed_counts_only_in_a_column_that_is_used():
    book = workbook(["cell", "sum", "lookup"], ["a", "=1+1", "#N/A"])
    assert read_book(book) == [["a"]]
    for name, message in (("sum", 'row 2: "sum" is a formula with no saved result'), ("lookup", "the error #N/A")):
        with pytest.raises(UsageError, match=message):
            read_book(book, [name])
    book.active.row_dimensions[2].hidden = True
    with pytest.raises(UsageError, match="hidden row"):
        read_book(book)


def test_a_formula_gives_its_saved_result():
    workbook(["cell"], ["=1+1"]).save("draft.xlsx")
    with ZipFile("draft.xlsx") as draft, ZipFile("rows.xlsx", "w") as saved:
        for name in draft.namelist():
            saved.writestr(name, re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>2</v>", draft.read(name)))
    assert read(None, ["cell"], name="rows.xlsx") == [{"cell": "2"}]


def test_the_command_names_a_missing_column_and_lists_what_it_would_type():
    Path("rows.csv").write_text(CLEAN, encoding="utf-8")
    Path("plan.json").write_text(json.dumps(['Type "{zip} {town}" into Town']))
    code, told = outcome("batch", "plan.json", "--rows", "rows.csv", "--desktops", 1)
    assert (code, 'no column "town"' in told["error"], Path("logs").exists()) == (2, True, False)
    listed = outcome("batch", "plan.json", "--rows", "rows.csv", "--set", "town=Oslo", "--list")
    assert listed == (0, {"rows": [{"zip": "0150"}, {"zip": "00100"}]})


@contextmanager
def task(text, plan=PLAN, **said):
    Path("rows.csv").write_text(text, encoding="utf-8")
    with open_columns(plan, Source(Path("rows.csv")), {}, ()) as (columns, rows), open_ledger(Path()) as ledger:
        ledger.read(columns, rows)
        take_up(ledger, plan, {}, (), columns, Resuming(**said))
        yield ledger


def due(*names, **said):
    with task("first_name,zip,amount\n" + "".join(f"{name},1,2\n" for name in names), **said) as ledger:
        return [row.inputs["first_name"] for row in ledger.due()]


@pytest.fixture
def begun():
    """Ann has finished, Bo has failed, Cy is doubtful, and a second Ann is waiting."""
    with task("first_name,zip,amount\nAnn,1,2\nBo,1,2\nCy,1,2\nAnn,1,2\n") as ledger:
        for row, status in zip(list(ledger.due()), ("finished", "failed", "doubtful"), strict=False):
            ledger.write(row.id, Outcome(status))


def test_a_resumed_task_knows_its_rows_in_a_file_that_was_sorted_corrected_and_added_to(begun):
    assert due("Ann", "Bo", "Cy", "Ann") == ["Ann", "Bo"]
    assert due("Di", "Cy", "Bob", "Ann", "Ann") == ["Di", "Bob", "Ann"]


def test_a_row_that_may_have_been_sent_is_not_sent_again_for_being_changed(begun):
    with pytest.raises(UsageError, match="Row 1 of this task may have been sent"):
        due("Anne", "Bo", "Cy")
    with pytest.raises(UsageError, match="--retry 3"):
        due("Ann", "Bo", "Cyd", "Ann")
    with pytest.raises(UsageError, match="Row 1 has finished"):
        due("Ann", "Bo", "Cy", "Ann", again=[range(1, 4)])
    assert due("Ann", "Bo", "Cyd", "Ann", again=[range(3, 4)], done=[range(2, 3)]) == ["Cyd", "Ann"]


def test_a_changed_plan_resumes_only_on_a_persons_word(begun):
    other = PLAN.model_copy(update={"steps": PLAN.steps[:2]})
    with pytest.raises(UsageError, match="--new-plan"):
        due("Ann", "Bo", "Cy", "Ann", plan=other)
    assert due("Ann", "Bo", "Cy", "Ann", plan=other, new_plan=True) == ["Ann", "Bo"]


def test_in_the_results_a_formula_stays_text_and_a_password_is_left_out():
    with task("first_name,zip,amount,Status,Password\n=1+1,007,-5,@x,hunter2\n") as ledger:
        ledger.write(1, Outcome("finished", values={"total": "+SUM(A1)"}))
        for kind in ("csv", "xlsx", "jsonl"):
            write_results(Path(f"results.{kind}"), ledger)
    headings, row = csv.reader(Path("results.csv").read_text(encoding="utf-8-sig").splitlines())
    assert headings[:8] == ["row", "status", "first_name", "zip", "amount", "Status (input)", "Password", "total"]
    assert row[:8] == ["1", "finished", "'=1+1", "007", "-5", "'@x", "•••", "'+SUM(A1)"]
    cells = openpyxl.load_workbook("results.xlsx").active[2][2:4]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("007", "s")]
    assert json.loads(Path("results.jsonl").read_bytes())["first_name"] == "=1+1"
    assert b"hunter2" not in Path("batch.sqlite").read_bytes()


def test_rows_are_never_all_in_memory():
    text = "first_name,zip,amount\n" + "".join(f"{'x' * 500}{n},1,2\n" for n in range(5_000))
    with task(text):
        pass
    tracemalloc.start()
    with open_columns(PLAN, Source(Path("rows.csv")), {}, ()) as (columns, rows), open_ledger(Path()) as ledger:
        ledger.read(columns, rows)
        ledger.adopt((), ())
        count = sum(1 for _ in ledger.due())
        write_results(Path("results.csv"), ledger)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < len(text) / 3) == (5_000, True)
