"""The `surehand` command."""

import sys
import time
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

import typer

from surehand.cli import batch, doctor, hosting, optimize, recipes, record, reporting, run
from surehand.cli.options import Allow, Config, Json, Logs, ModelName, Private, Yes
from surehand.cli.running import fail, settings_from
from surehand.errors import SurehandError, UsageError
from surehand.ufo.config import ufo_files

_KEYBOARD_INTERRUPT = 130
"""The code that typer makes of a second Ctrl+C."""

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for commands in (run, doctor, reporting, hosting, recipes, record, optimize, batch):
    app.add_typer(commands.app)


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    show: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    request: Annotated[
        str | None, typer.Option("--request", "-r", metavar="TEXT", help="What to do. More are asked for, until N.")
    ] = None,
    task: Annotated[
        str | None, typer.Option("--task", "--task_name", "-t", metavar="NAME", help="The log folder's name.")
    ] = None,
    mode: Annotated[
        Literal["normal", "follower", "batch_normal"] | None,
        typer.Option("--mode", "-m", case_sensitive=False, help="Take requests, a plan's steps, or a plan's task."),
    ] = None,
    plan: Annotated[
        Path | None, typer.Option("--plan", "-p", metavar="PATH", help="A plan file of UFO's, or a folder of them.")
    ] = None,
    model: ModelName = None,
    private: Private = False,
    yes: Yes = False,
    allow: Allow = None,
    logs: Logs = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Carries out a request in real desktop applications, and verifies every step.

    With no command it takes the options of Microsoft's UFO, and looks for UFO's settings in the current folder.

    Exit codes: 0 finished, 1 stopped, 2 bad input or set-up, 3 needs a person's agreement.
    """
    given = any(value not in (None, False, ()) for value in context.params.values())
    if show or not (given or context.invoked_subcommand):
        print(version("surehand") if show else context.get_help())
        raise typer.Exit
    if context.invoked_subcommand:
        if given:
            raise UsageError(f"Options come after the command: surehand {context.invoked_subcommand} --help")
        return
    if (mode in (None, "normal")) != (plan is None) or (plan and request is not None):
        raise UsageError("Give either -r REQUEST, or -p PLAN with -m follower or -m batch_normal.")
    from surehand.cli.ufo.modes import Plans
    from surehand.trace import check_task_name

    task = time.strftime("%Y-%m-%d-%H-%M-%S") if task is None else task  # One folder for all the rounds.
    check_task_name(task)
    settings = settings_from(config or (Path() if ufo_files(Path()) else None), allow, model=model, logs=logs)
    if plan:
        raise typer.Exit(Plans(settings, mode == "batch_normal", task, private, yes, as_json).run(plan))
    raise typer.Exit(run.rounds(settings, request, True, private, yes, task, as_json))


def main() -> None:
    arguments = sys.argv[1:]
    as_json = "--json" in arguments and arguments[0] != "desktop"
    for stream in (sys.stdout, sys.stderr):
        encoding = None if stream.isatty() else "utf-8"  # Windows would give a pipe a code page that lacks most text.
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    try:
        code = app(arguments, prog_name="surehand", standalone_mode=False)
        if code == _KEYBOARD_INTERRUPT and arguments[0] != "desktop":
            raise typer.Abort
    except typer.Abort:
        code = fail("The run was interrupted.", 1, as_json)
    except typer.TyperException as problem:
        code = fail(f"{problem.format_message()} See `surehand --help`.", 2, as_json)
    except SurehandError as problem:
        code = fail(str(problem), 2 if isinstance(problem, UsageError) else 1, as_json)
    sys.exit(code)
