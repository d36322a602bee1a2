"""`surehand run`, `surehand run-plan` and `surehand look`."""

import sys
from collections.abc import Iterator, Mapping
from typing import Annotated

import typer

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
from surehand.cli.running import check_inputs, connect, fail, plan_at, print_json, report, settings_from
from surehand.cli.terminal import Terminal, console
from surehand.errors import UsageError
from surehand.events import Result
from surehand.reader import read_request
from surehand.recipes import recipe_for
from surehand.settings import Settings

Save = Annotated[str | None, typer.Option(metavar="NAME", help="Once it has finished, keep the run as this recipe.")]

app = typer.Typer()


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


def _follow_ups() -> Iterator[str]:
    while True:
        try:
            request = (
                console(errors=True).input("\nRequest (N or empty to end): " if sys.stdin.isatty() else "").strip()
            )
        except EOFError:
            return
        if request.upper() in ("", "N"):
            return
        yield request


def rounds(
    settings: Settings,
    request: str | None,
    interactive: bool,
    private: bool,
    yes: bool,
    task: str | None,
    as_json: bool,
    inputs: Mapping[str, str] | None = None,
    window: str | None = None,
    from_step: int | None = None,
    save: str | None = None,
) -> int:
    """Carry out a request and its follow-ups, and give the last one's exit code."""
    terminal = Terminal(console(as_json))
    if request is not None and not settings.has_model and not recipe_for(request, settings):
        read_request(request)  # Refuse it before a desktop starts.
    with connect(settings, private, terminal, drafts=True) as session:

        def carry_out(text: str, title: str | None, first: int | None, name: str | None = None) -> int:
            def work() -> Result:
                nonlocal task
                result = session.run(text, inputs, window=title, from_step=first, yes=yes, task=task, save=name)
                task = result.logs.name if result.logs else task  # The next round goes on in this folder.
                return result

            return report(work, terminal, as_json, resumable=not private, planned=settings.has_model)

        code = None if request is None else carry_out(request, window, from_step, save)
        for more in _follow_ups() if interactive or request is None else ():
            try:
                code = carry_out(more, window, None, save) if code is None else carry_out(more, None, None)
            except UsageError as problem:
                code = fail(str(problem), 2, as_json)
    if code is None:
        raise UsageError('No request was given. Try: surehand run "Open Calculator"')
    return code
