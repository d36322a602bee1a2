"""The `surehand` command."""

import os
import re
import sys
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

import typer

from surehand.cli import batch, hosting, optimize, recipes, record, reporting
from surehand.cli.options import (
    Allow,
    Background,
    Config,
    DesktopName,
    DryRun,
    FromStep,
    Inputs,
    Json,
    Logs,
    ModelName,
    Private,
    Secrets,
    Task,
    WindowTitle,
    Yes,
    named_values,
)
from surehand.cli.running import check_inputs, connect, fail, plan_at, print_json, report, rounds, settings_from
from surehand.cli.terminal import Terminal, console, plain
from surehand.desktop import Finding, examine, run_privately
from surehand.errors import SurehandError, UsageError
from surehand.events import Result
from surehand.settings import Settings
from surehand.ufo.config import ufo_files

_KEYBOARD_INTERRUPT = 130
"""The code that typer makes of a second Ctrl+C."""

Save = Annotated[str | None, typer.Option(metavar="NAME", help="Once it has finished, keep the run as this recipe.")]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for commands in (reporting, hosting, recipes, record, optimize, batch):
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
    from surehand.cli.modes import Plans
    from surehand.trace import check_task_name

    task = time.strftime("%Y-%m-%d-%H-%M-%S") if task is None else task  # One folder for all the rounds.
    check_task_name(task)
    settings = settings_from(config or (Path() if ufo_files(Path()) else None), allow, model=model, logs=logs)
    if plan:
        raise typer.Exit(Plans(settings, mode == "batch_normal", task, private, yes, as_json).run(plan))
    raise typer.Exit(rounds(settings, request, True, private, yes, task, as_json))


@app.command()
def run(
    request: Annotated[str | None, typer.Argument(help="What to do. Without it, requests are asked for.")] = None,
    model: ModelName = None,
    edit_plan: Annotated[bool, typer.Option("--edit-plan", help="Accept or change the plan before it runs.")] = False,
    interactive: Annotated[bool, typer.Option("--interactive", help="Ask for more requests after this one.")] = False,
    save: Save = None,
    no_replay: Annotated[bool, typer.Option("--no-replay", help="Use no recipe, even if one fits.")] = False,
    inputs: Inputs = None,
    secrets: Secrets = None,
    private: Private = False,
    desktop: DesktopName = None,
    background: Background = False,
    window: WindowTitle = None,
    from_step: FromStep = None,
    yes: Yes = False,
    allow: Allow = None,
    dry_run: DryRun = False,
    task: Task = None,
    logs: Logs = None,
    config: Config = None,
    as_json: Json = False,
) -> int:
    """Carry out a request. With no model, it must fit a recipe or be a list of steps."""
    settings = settings_from(
        config,
        allow,
        secrets,
        model=model,
        logs=logs,
        background=background,
        desktop=desktop,
        edit_plan=edit_plan,
        dry_run=dry_run,
    )
    settings = settings.model_copy(update={"replay": settings.replay and not no_replay})
    given = named_values(inputs)
    return rounds(settings, request, interactive, private, yes, task, as_json, given, window, from_step, save)


@app.command()
def run_plan(
    file: Annotated[str, typer.Argument(help="A JSON or YAML plan, or - for standard input.")],
    save: Save = None,
    inputs: Inputs = None,
    secrets: Secrets = None,
    private: Private = False,
    desktop: DesktopName = None,
    background: Background = False,
    window: WindowTitle = None,
    from_step: FromStep = None,
    yes: Yes = False,
    allow: Allow = None,
    dry_run: DryRun = False,
    task: Task = None,
    logs: Logs = None,
    config: Config = None,
    as_json: Json = False,
) -> int:
    """Run a plan file, with no planner."""
    settings = settings_from(config, allow, secrets, logs=logs, background=background, desktop=desktop, dry_run=dry_run)
    terminal = Terminal(console(as_json))
    plan = plan_at(file)
    given = check_inputs(plan, named_values(inputs), settings, from_step)
    with connect(settings, private, terminal, drafts=True) as session:

        def work() -> Result:
            return session.run_plan(plan, given, window=window, from_step=from_step, yes=yes, task=task, save=save)

        return report(work, terminal, as_json, resumable=not private)


@app.command()
def look(window: WindowTitle = None, desktop: DesktopName = None, config: Config = None, as_json: Json = False) -> None:
    """List the controls of the active window."""
    terminal = Terminal(console(errors=False))
    with connect(settings_from(config, desktop=desktop), False, terminal) as session:
        seen = session.look(window)
    if as_json:
        print_json(seen.to_json())
    else:
        terminal.show_look(seen)


@app.command("desktop", context_settings={"allow_interspersed_args": False})
def inside(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...")],
    desktop: DesktopName = None,
    config: Config = None,
) -> int:
    """Run a command inside a private desktop, and give its exit code."""
    return run_privately(command, settings_from(config, desktop=desktop))


@app.command()
def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")] = 8090,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
) -> None:
    """Serve the decider over the System One protocol. Its Bearer token is SUREHAND_SERVE_TOKEN."""
    token = os.environ.get("SUREHAND_SERVE_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError("Set SUREHAND_SERVE_TOKEN to the Bearer token that clients must send: ASCII, with no spaces.")
    from surehand.decider.embedded import EmbeddedDecider
    from surehand.systemone import server

    server.serve(EmbeddedDecider(), host, port, token, lambda address: print(f"Listening on {address}", flush=True))


@app.command()
def doctor(config: Config = None, as_json: Json = False) -> int:
    """Say what is missing on this machine, and how to install it."""
    findings = [*examine(), *_models(settings_from(config))]
    ready = all(finding.ok for finding in findings if finding.essential)
    if as_json:
        lacking = "; ".join(f"{f.subject}: {f.detail}. {f.cure}" for f in findings if f.essential and not f.ok)
        print_json({"ok": ready, "findings": [vars(f) for f in findings]} | ({} if ready else {"error": lacking}))
        return 0 if ready else 2
    say = console(errors=False).print
    for finding in findings:
        mark, colour = (
            ("ok", "green") if finding.ok else ("missing", "red") if finding.essential else ("note", "yellow")
        )
        say(plain("").append(f"{mark:>7}", f"bold {colour}") + plain(f"  {finding.subject}: {finding.detail}"))
        if finding.cure and not finding.ok:
            say(plain(f"         {finding.cure}"))
    return 0 if ready else 2


def _models(settings: Settings) -> Iterator[Finding]:
    from surehand.decider.embedding import is_fetched

    here = is_fetched()
    detail = "is on this machine" if here else "will be fetched from huggingface.co (23 MB) when a step first needs it"
    yield Finding("The decider's model", here, detail, essential=False)
    if settings.decider_url:
        yield Finding("Decision model", True, f"{settings.decider_model} at {settings.decider_url}; it was not called")
    if not settings.has_model:
        yield Finding("Planner", True, "no model is set, so a request must be a list of steps")
        return
    from surehand.agents import build_model

    try:
        build_model(settings)
    except UsageError as problem:
        yield Finding("Planner", False, str(problem))
    else:
        names = dict.fromkeys(filter(None, [settings.model, *(agent.model for agent in settings.agents.values())]))
        yield Finding("Planner", True, f"{', '.join(names)} is set; it was not called")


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
