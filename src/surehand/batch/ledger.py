"""What became of each row of a task. Every change is on disk before the call returns, so it outlives kill -9."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from surehand.batch.inputs import Columns
from surehand.batch.job import RUN_AGAIN, Outcome, Row, Status
from surehand.batch.rows import bare_name
from surehand.errors import SurehandError, UsageError

FORMAT = 1
NAME = "batch.sqlite"
# The cells are in a temporary table, which has no name on disk and ends with the process.
_TABLES = f"""
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS rows (
    id INTEGER PRIMARY KEY, key BLOB UNIQUE, number INTEGER, status TEXT DEFAULT 'waiting', outcome TEXT DEFAULT '{{}}',
    tries INTEGER DEFAULT 0, parcel INTEGER
);
CREATE INDEX IF NOT EXISTS parcels ON rows (parcel) WHERE parcel NOTNULL;
CREATE TEMP TABLE lines (number INTEGER PRIMARY KEY, digest TEXT, cells TEXT);
CREATE TEMP TABLE due (place INTEGER PRIMARY KEY, id INTEGER UNIQUE);
PRAGMA user_version = {FORMAT};
"""
_MAY_BE_SENT = f"(status NOT IN {RUN_AGAIN} OR parcel NOTNULL)"
_UNHEARD_OF = f"parcel NOTNULL AND status IN {RUN_AGAIN}"
_PAGE = 200


@contextmanager
def open_ledger(folder: Path) -> Iterator["Ledger"]:
    """The file's own lock keeps a second batch out, and ends with the process."""
    path, opened = folder / NAME, False
    try:
        path.touch(0o600)
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL; BEGIN EXCLUSIVE")
            if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise UsageError(f"{path} has format {found}, and this Surehand reads format {FORMAT}. Upgrade it.")
            database.executescript(_TABLES)
            opened = True
            yield Ledger(database)
    except sqlite3.Error as problem:
        if problem.sqlite_errorname == "SQLITE_BUSY":
            raise UsageError(f"Another batch is running the task in {folder}. Wait for it, or stop it.") from None
        failure = SurehandError if opened else UsageError
        raise failure(f"{path}, which tells what was sent, cannot be used: {problem}.") from None
    except OSError as problem:
        if opened:
            raise
        raise UsageError(f"{path} cannot be written: {problem.strerror}. Choose another folder with --logs.") from None


class Ledger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def _first(self, query: str, *values: object) -> Any:
        return self._database.execute(query, values).fetchone()

    def _change(self, query: str, *values: object) -> None:
        with self._database:
            self._database.execute(query, values)

    def fact(self, name: str) -> Any:
        return json.loads((self._first("SELECT value FROM facts WHERE name = ?", name) or ["null"])[0])

    def note(self, name: str, value: object) -> None:
        self._change("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    def read(self, columns: Columns, rows: Iterable[list[str]]) -> int:
        """Take in the file, and give how many rows repeat an earlier one."""
        self.columns = columns
        known_by = self._known_by(columns)

        def line(cells: list[str]) -> tuple[str, str]:
            return hashlib.sha256(json.dumps([cells[at] for at in known_by]).encode()).hexdigest()[:32], json.dumps(
                cells
            )

        with self._database as database:
            database.executemany("INSERT INTO lines (digest, cells) VALUES (?, ?)", map(line, rows))
        return int(self._first("SELECT count(*) - count(DISTINCT digest) FROM lines")[0])

    def _known_by(self, columns: Columns) -> list[int]:
        """The columns that tell rows apart: those that the plan used when the first was sent, less any secret."""
        headings = list(map(bare_name, columns.headings))
        names = self.fact("known_by")
        if not (self.has_sent and names and set(names) <= set(headings)):
            used = sorted(columns.places.items())
            names = [bare_name(name) for name, at in used if at not in columns.secret] or [bare_name(used[0][0])]
        if not self.has_sent:
            self.note("known_by", names)
        return list(map(headings.index, names))

    @property
    def has_sent(self) -> bool:
        return bool(self._first(f"SELECT 1 FROM rows WHERE {_MAY_BE_SENT}"))

    def adopt(self, done: Sequence[range], again: Sequence[range]) -> None:
        """Apply a person's word on some rows, then match the file's rows with those that are known. All or nothing."""
        with self._database as database:
            for ranges, status in ((done, "finished"), (again, "waiting")):
                for number in (number for numbers in ranges for number in numbers):
                    self._settle(number, status)
            database.execute(
                "CREATE TEMP TABLE keys AS SELECT number, "
                "digest || ' ' || row_number() OVER (PARTITION BY digest ORDER BY number) AS key FROM lines"
            )
            database.execute("CREATE UNIQUE INDEX by_key ON keys (key)")
            gone = "key NOT IN (SELECT key FROM keys)"
            if lost := self._first(f"SELECT number, status FROM rows WHERE {gone} AND {_MAY_BE_SENT} ORDER BY number"):
                cure = f", say with --retry {lost[0]} that it was not sent," if lost[1] == "doubtful" else ","
                raise UsageError(
                    f"Row {lost[0]} of this task may have been sent, and is no longer in the file as it was, so it "
                    f"could be sent twice. Put it back{cure} or give only the new rows to another --task."
                )
            database.execute(
                "INSERT INTO rows (key, number) SELECT key, number FROM keys WHERE true ORDER BY number "
                "ON CONFLICT (key) DO UPDATE SET number = excluded.number"
            )
            database.execute(f"DELETE FROM rows WHERE {gone}")
            database.execute(
                f"INSERT INTO due (id) SELECT id FROM rows WHERE status IN {RUN_AGAIN} OR parcel NOTNULL "
                "ORDER BY tries, number"
            )

    def _settle(self, number: int, status: str) -> None:
        # Numbers have no index, and ids mostly equal them.
        query = "SELECT id, status, parcel, outcome FROM rows WHERE number = ?"
        found = self._first(f"{query} AND id = ?", number, number) or self._first(query, number)
        if not found:
            raise UsageError(f"This task has no row {number}. Give the numbers in its results table, and its --task.")
        id_, was, parcel, outcome = found
        if parcel is not None:
            raise UsageError(f"Row {number} is still with Temporal. Run the task without --done and --retry first.")
        if was == "finished" and status == "waiting":
            raise UsageError(f"Row {number} has finished, and is not run twice. Leave it out of --retry.")
        if was != "finished":
            kept = {key: value for key, value in json.loads(outcome).items() if key in ("values", "logs", "secret")}
            kept |= {"status": status, "reason": "A person said that it was done." * (status == "finished")}
            self._database.execute(
                "UPDATE rows SET status = ?, outcome = ? WHERE id = ?", (status, json.dumps(kept), id_)
            )

    def due(self) -> Iterator[Row]:
        """The rows that this run has yet to try, those that were tried least first."""
        query = "SELECT place, id, cells FROM due JOIN rows USING (id) JOIN lines USING (number) WHERE place > ?"
        place = 0
        while page := self._database.execute(f"{query} ORDER BY place LIMIT {_PAGE}", (place,)).fetchall():
            place = page[-1][0]
            yield from (Row(id_, self.columns.inputs(json.loads(cells))) for _, id_, cells in page)

    def write(self, id_: int, outcome: Outcome) -> int:
        """Gives the row's number."""
        tried = outcome.status != "waiting"
        with self._database as database:
            database.execute(
                "UPDATE rows SET status = ?, outcome = ?, tries = tries + ? WHERE id = ?",
                (outcome.status, json.dumps(asdict(outcome)), tried, id_),
            )
            database.execute("DELETE FROM due WHERE id = ? AND ?", (id_, tried))
        return int(self._first("SELECT number FROM rows WHERE id = ?", id_)[0])

    def pack(self, parcel: int, ids: Iterable[int]) -> None:
        """These rows go to Temporal, so only it can tell what became of them."""
        with self._database as database:
            database.executemany("UPDATE rows SET parcel = ? WHERE id = ?", ((parcel, id_) for id_ in ids))

    def unpack(self, parcel: int) -> None:
        self._change("UPDATE rows SET parcel = NULL WHERE parcel = ?", parcel)

    def parcels(self) -> list[int]:
        query = "SELECT DISTINCT parcel FROM rows WHERE parcel NOTNULL ORDER BY parcel"
        return [parcel for (parcel,) in self._database.execute(query)]

    def unheard_of(self, parcel: int) -> list[int]:
        query = f"SELECT id FROM rows WHERE parcel = ? AND {_UNHEARD_OF}"
        return [id_ for (id_,) in self._database.execute(query, (parcel,))]

    def counts(self, due_too: bool = True) -> Counter[Status]:
        query = "SELECT status, count(*) FROM rows WHERE ? OR id NOT IN (SELECT id FROM due) GROUP BY status"
        return Counter(dict(self._database.execute(query, (due_too,))))

    def everything(self) -> Iterator[tuple[int, list[str], Outcome]]:
        """Each row's number, cells and outcome."""
        query = f"SELECT number, cells, outcome, {_UNHEARD_OF} FROM rows JOIN lines USING (number)"
        away = Outcome("waiting", "It is with Temporal, where a worker may have run it. Resume the task to find out.")
        for number, cells, outcome, is_away in self._database.execute(f"{query} ORDER BY number"):
            yield number, json.loads(cells), away if is_away else Outcome(**json.loads(outcome))
