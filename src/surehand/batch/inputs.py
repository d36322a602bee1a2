"""Where each of a plan's inputs comes from: a column, a flag, a secret's source or its default."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import SecretStr

from surehand.batch.rows import Rows, Source, open_rows
from surehand.errors import UsageError
from surehand.loop.preflight import name_given, names_used, steps_and_inputs
from surehand.plan import Plan, Step
from surehand.quoting import names_in
from surehand.safeguard.grammar import concepts_of


def is_password(name: str) -> bool:
    """Narrower than `is_secret`: a column of licence keys or tokens is data."""
    return "secret" in concepts_of(name.replace("_", " "))


def types_password(step: Step) -> bool:
    return step.action == "type" and is_password(step.target or "")


@dataclass(frozen=True)
class Columns:
    headings: list[str]
    places: dict[str, int]
    """Of each input that has a column."""
    secret: frozenset[int]
    """The places whose cells are shown and stored nowhere."""

    def inputs(self, cells: list[str]) -> dict[str, object]:
        return {name: SecretStr(cells[at]) if at in self.secret else cells[at] for name, at in self.places.items()}


@contextmanager
def open_columns(
    plan: Plan, source: Source, given: Mapping[str, str], secrets: Collection[str]
) -> Iterator[tuple[Columns, Rows]]:
    """Any {name} that nothing else fills needs a column: typing the braces into every row is never meant."""
    read = {name_given(step) for step in plan.steps}
    used = [name for step in plan.steps for name in sorted(names_used(step)) if name not in read and not name.isdigit()]
    names = list(dict.fromkeys([*plan.inputs, *used]))
    secret = {*plan.secrets, *secrets}
    needed = [name for name in names if plan.inputs.get(name) is None and name not in given and name not in secret]
    secret |= {name for step in plan.steps if types_password(step) for name in names_in(step.text or "")}
    with open_rows(source, needed, [name for name in names if name not in needed and name not in given]) as rows:
        if both := [name for name in given if name in names and rows.has(name)]:
            raise UsageError(f'"{both[0]}" is both a column of {rows.place} and given by --set. Drop one of them.')
        steps_and_inputs(plan, dict.fromkeys([*given, *secret & {*names}, *rows.columns], ""), 1)
        hidden = {at for name, at in rows.columns.items() if name in secret}
        hidden |= {at for at, heading in enumerate(rows.headings) if is_password(heading)}
        yield Columns(rows.headings, rows.columns, frozenset(hidden)), rows
