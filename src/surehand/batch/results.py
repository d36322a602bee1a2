"""The results table, as CSV, Excel or JSON Lines."""

import csv
import json
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from surehand.batch.ledger import Ledger
from surehand.errors import SurehandError, UsageError
from surehand.plan import as_text
from surehand.secrets import MASK

Table = Iterator[list[str]]
_OWN = ("row", "status", "reason", "logs")


def _table(ledger: Ledger) -> Table:
    columns, read, secret = ledger.columns, dict[str, None](), set(ledger.columns.secret)
    for _, _, outcome in ledger.everything():
        read |= dict.fromkeys(outcome.values)
        secret |= {columns.places[name] for name in outcome.secret if name in columns.places}
    given = [at for at, heading in enumerate(columns.headings) if heading]
    taken = set(_OWN)

    def unique(heading: str, kind: str) -> str:
        while heading.casefold() in taken:
            heading += f" ({kind})"
        taken.add(heading.casefold())
        return heading

    values = [unique(name, "read") for name in read]
    yield ["row", "status", *(unique(columns.headings[at], "input") for at in given), *values, "reason", "logs"]
    for number, cells, outcome in ledger.everything():
        yield [
            *(str(number), outcome.status),
            *(MASK if at in secret else cells[at] for at in given),
            *(as_text(outcome.values.get(name, "")) for name in read),
            *(outcome.reason, outcome.logs),
        ]


def _inert(cell: str) -> str:
    """A spreadsheet takes what follows an apostrophe for text."""
    return f"'{cell}" if re.match(r"\s*[=+@＝＋＠－]|\s*-(?![\d.,]*$)|[\t\r]", cell) else cell


def _as_csv(path: Path, table: Table) -> None:
    # Without the byte-order mark Excel misreads UTF-8, and without the quotes it may split a cell at a semicolon.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(_inert, line) for line in table)


def _as_json_lines(path: Path, table: Table) -> None:
    headings = next(table)
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        for line in table:
            fields = dict(zip(headings, line, strict=True)) | {"row": int(line[0])}
            print(json.dumps(fields, ensure_ascii=False), file=file)


def _as_workbook(path: Path, table: Table) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import Cell, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")

    def text(value: str) -> Cell:
        cell = WriteOnlyCell(sheet, re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", value))
        cell.data_type = "s"
        return cell

    for line in table:
        sheet.append(list(map(text, line)))
    book.save(path)


_WRITERS: dict[str, Callable[[Path, Table], None]] = {".csv": _as_csv, ".jsonl": _as_json_lines, ".xlsx": _as_workbook}


def check_results(path: Path, rows: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise UsageError(f"--results takes a file whose name ends in {', '.join(_WRITERS)}.")
    if path.exists() and path.samefile(rows):
        raise UsageError(f"The results would replace the rows in {rows}. Give another file as --results.")


def clear_results(path: Path) -> None:
    """After kill -9, an earlier table would call rows waiting that have been sent."""
    try:
        path.touch()
        path.unlink()
    except OSError as problem:
        raise UsageError(f"{path} cannot be written: {problem.strerror}. Close it, or use --results FILE.") from None


def write_results(path: Path, ledger: Ledger) -> None:
    try:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
            (draft := Path(folder, path.name)).touch(0o600)
            _WRITERS[path.suffix.lower()](draft, _table(ledger))
            draft.replace(path)
    except OSError as problem:
        raise SurehandError(f"{path} cannot be written: {problem.strerror}. Resume the task to write it.") from None
