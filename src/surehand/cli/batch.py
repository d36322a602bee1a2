"""`surehand batch` and `surehand worker`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from surehand.batch.job import Job, Place
from surehand.cli.options import (
    Allow,
    Background,
    Config,
    DesktopName,
    Inputs,
    Json,
    Logs,
    Secrets,
    WindowTitle,
    Yes,
    named_values,
)
from surehand.cli.running import print_json, settings_from
from surehand.cli.terminal import Terminal, console, note, plain
from surehand.errors import SurehandError, UsageError
from surehand.files import load_plan
from surehand.plan import Plan
from surehand.settings import Settings
from surehand.vault import with_secrets

app = typer.Typer()

Desktops = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=64, help="Use so many private desktops, and not the current one."),
]
Queue = Annotated[str, typer.Option(metavar="NAME", help="Temporal's task queue.")]
Namespace = Annotated[str | None, typer.Option(metavar="NAME", help="Temporal's namespace.")]
Tls = Annotated[bool, typer.Option("--tls", help="Reach Temporal by TLS. TEMPORAL_ variables give keys.")]
_ROWS = "As in 7,12-15."


def _place(settings: Settings, desktops: int | None, desktop: str | None, window: str | None) -> Place:
    if desktops and (desktop or window):
        raise UsageError("--desktops starts new desktops, which have no windows. Drop it, or --desktop and --window.")
    if settings.dry_run:
        raise UsageError("A batch has no dry run. --list shows its rows, and `run-plan --dry-run` a plan's first step.")
    if not settings.logs:
        raise UsageError("A batch keeps a log of what it has sent, and the setting `logs` is null. Give --logs DIR.")
    return Place(settings, desktops, window)


def _plan(name: str) -> Plan:
    from surehand.recipes import named

    is_file = Path(name).suffix.lower() in (".json", ".yaml", ".yml") or Path(name).name != name
    return load_plan(name) if is_file or Path(name[:200]).is_file() else named(name)


@app.command()
def batch(
    plan: Annotated[str, typer.Argument(help="A plan file, or a recipe's name.")],
    rows: Annotated[Path, typer.Option(metavar="FILE", help="CSV, Excel or JSON Lines. Columns are the inputs.")],
    desktops: Desktops = None,
    desktop: DesktopName = None,
    window: WindowTitle = None,
    background: Background = False,
    inputs: Inputs = None,
    secrets: Secrets = None,
    yes: Yes = False,
    allow: Allow = None,
    task: Annotated[str | None, typer.Option(metavar="NAME", help="The log folder's name. The same resumes.")] = None,
    done: Annotated[list[str] | None, typer.Option(metavar="ROWS", help=f"These were sent. {_ROWS}")] = None,
    retry: Annotated[list[str] | None, typer.Option(metavar="ROWS", help=f"These were not sent. {_ROWS}")] = None,
    new_plan: Annotated[bool, typer.Option("--new-plan", help="Resume although the plan has changed.")] = False,
    max_failures: Annotated[
        int, typer.Option(metavar="N", min=0, help="Stop when so many rows in a row do not finish. 0 is never.")
    ] = 10,
    results: Annotated[
        Path | None, typer.Option(metavar="FILE", help=".csv, .xlsx or .jsonl. By default results.csv in the log.")
    ] = None,
    keep_pictures: Annotated[bool, typer.Option("--keep-pictures", help="Also those of finished rows.")] = False,
    only_list: Annotated[bool, typer.Option("--list", help="Show what would be typed, and run nothing.")] = False,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Of a workbook.")] = None,
    decimal_comma: Annotated[bool, typer.Option("--decimal-comma", help="Type a workbook's 1.5 as 1,5.")] = False,
    date_format: Annotated[
        str, typer.Option(metavar="FORMAT", help="For a workbook's dates that have no format of their own.")
    ] = "yyyy-mm-dd",
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Of a text file that is not Unicode.")] = None,
    temporal: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Send the rows to workers there.")] = None,
    queue: Queue = "surehand",
    namespace: Namespace = None,
    tls: Tls = False,
    heartbeat: Annotated[
        float, typer.Option(metavar="SECONDS", min=2, max=3600, help="Give up a worker that is silent for so long.")
    ] = 20,
    logs: Logs = None,
    config: Config = None,
    as_json: Json = False,
) -> int:
    """Run a plan once for each row of a file."""
    import asyncio

    from surehand.batch.course import Course, run_here
    from surehand.batch.inputs import open_columns
    from surehand.batch.results import check_results, clear_results, write_results
    from surehand.batch.rows import Source
    from surehand.batch.task import Resuming, open_task, row_numbers, summary, take_up
    from surehand.cli.progress import list_rows, progress, show_summary

    settings = settings_from(config, allow, secrets, logs=logs, background=background, desktop=desktop)
    place, loaded, given = _place(settings, desktops, desktop, window), _plan(plan), named_values(inputs)
    said = Resuming(row_numbers("--done", done), row_numbers("--retry", retry), new_plan)
    source, secret = Source(rows, sheet, encoding, decimal_comma, date_format), {*loaded.secrets, *settings.secrets}
    if temporal and (desktop or window or background or any("=" in each for each in secrets or ())):
        raise UsageError(
            "With --temporal, the desktops and the sources of secrets are given to each `surehand worker`."
        )
    if temporal and desktops:
        note("--desktops has no effect with --temporal: each worker says how many it offers.")
    with open_columns(loaded, source, given, secret) as (columns, lines):
        if only_list:
            return list_rows(columns, lines, as_json)
        if results:
            check_results(results, rows)
        if temporal:
            from surehand.batch.temporal import Server
            from surehand.batch.temporal.sender import run_on_temporal, terms_for

            terms = terms_for(loaded, given, settings, columns, "", yes, keep_pictures, heartbeat)
        else:
            known = with_secrets({**given, **dict.fromkeys(columns.places, "")}, settings.secrets, loaded)
        with open_task(settings, task) as (folder, ledger):
            repeated = ledger.read(columns, lines)
            results = (results or folder / "results.csv").absolute()
            check_results(results, rows)
            if ledger.parcels() and not temporal:
                raise UsageError("Some of this task's rows are with Temporal. Resume it with --temporal ADDRESS.")
            take_up(ledger, loaded, given, secret, columns, said)
            clear_results(results)
            if repeated:
                note(f"{repeated:,} of the rows repeat an earlier one in every column that the plan uses. Each is run.")
            for name in (n for n, default in loaded.inputs.items() if default and n not in {*given, *columns.places}):
                note(f'No column is called "{name}", so every row takes its default.')
            terminal, error = Terminal(console(as_json)), ""
            try:
                with progress(folder.name, ledger) as (due, listener), terminal.interruptible():
                    course = Course(ledger, terminal, max_failures, listener)
                    if due and temporal:
                        server = Server(temporal, queue, namespace, tls)
                        asyncio.run(run_on_temporal(course, replace(terms, task=folder.name), server, note))
                    elif due:
                        asyncio.run(run_here(course, Job(loaded, known, folder, yes, keep_pictures), place, due))
                    error = "The batch was interrupted." if terminal.cancelled else course.halt
            except UsageError:
                raise
            except SurehandError as problem:
                error = str(problem)
            finally:
                write_results(results, ledger)
            if course.refusal and not ledger.has_sent:
                raise UsageError(course.refusal)
            told = summary(ledger, folder, results, error)
    show_summary(console(as_json), told)
    if as_json:
        print_json(told)
    return 0 if told["finished"] else 3 if "needs_confirmation" in told else 1


@app.command()
def worker(
    temporal: Annotated[str, typer.Option(metavar="ADDRESS", help="The Temporal server.")] = "127.0.0.1:7233",
    desktops: Desktops = None,
    desktop: DesktopName = None,
    window: WindowTitle = None,
    background: Background = False,
    secrets: Secrets = None,
    yes: Annotated[bool, typer.Option("--yes", help="Let a sender agree to every action that is not denied.")] = False,
    allow: Allow = None,
    queue: Queue = "surehand",
    namespace: Namespace = None,
    tls: Tls = False,
    logs: Logs = None,
    config: Config = None,
) -> None:
    """Offer this machine's desktops to `batch --temporal`, until Ctrl+C."""
    import asyncio

    from surehand.batch.temporal import Server
    from surehand.batch.temporal.worker import serve
    from surehand.cli.progress import row_line

    settings = settings_from(config, allow, secrets, logs=logs, background=background, desktop=desktop)
    place, output = _place(settings, desktops, desktop, window), console(errors=False)
    with_secrets({}, settings.secrets, None)  # One that has no value is refused now.

    def ready() -> None:
        where = f"{desktops} private desktop{'s' * (desktops > 1)}" if desktops else "the current desktop"
        output.print(plain(f'Serving the queue "{queue}" at {temporal} with {where}. Ctrl+C ends it.'))

    with (terminal := Terminal(output)).interruptible():
        server = Server(temporal, queue, namespace, tls)
        asyncio.run(serve(server, place, yes, terminal, ready, lambda *row: output.print(row_line(*row))))
