"""The `surehand` command."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from surehand.cli.terminal import Terminal, console, plain
from surehand.desktop import Finding, examine, open_desktop, run_privately
from surehand.errors import SurehandError, UsageError
from surehand.events import Result
from surehand.files import load_plan, load_settings, plan_from, read_document
from surehand.loop.preflight import steps_and_inputs
from surehand.reader import read_request
from surehand.session import Session
from surehand.settings import Settings

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Task = Annotated[str | None, typer.Option(metavar="NAME", help="The log folder's name. By default the date and time.")]
Logs = Annotated[Path | None, typer.Option(metavar="DIR", help="Where log folders go. By default `logs`.")]
Config = Annotated[Path | None, typer.Option(metavar="FILE", help="A settings file.")]
WindowTitle = Annotated[str | None, typer.Option(metavar="TITLE", help="The window to use, if not the active one.")]
FromStep = Annotated[int, typer.Option(metavar="N", help="Resume at this step.")]
Yes = Annotated[bool, typer.Option("--yes", help="Agree to every action that cannot be undone.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on standard output.")]
Private = Annotated[bool, typer.Option("--private", help="Use a desktop of its own, which ends with the command.")]
Background = Annotated[
    bool, typer.Option("--background", help="On Windows: act without the mouse, the keyboard or the foreground.")
]
Inputs = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Fill {NAME} in the steps.")]


def _settings(config: Path | None, **flags: object) -> Settings:
    return load_settings(config, {name: value for name, value in flags.items() if value is not None})


def _inputs(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or ():
        if "=" not in pair:
            raise UsageError(f'--set takes NAME=VALUE, and "{pair}" has no "=".')
    return dict(pair.split("=", 1) for pair in pairs or ())


def _connect(settings: Settings, private: bool, terminal: Terminal) -> Session:
    return Session(settings, lambda cancelled: open_desktop(settings, private, cancelled), terminal, terminal)


def _print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)


def _report(work: Callable[[], Result], terminal: Terminal, as_json: bool, resumable: bool) -> int:
    with terminal.interruptible():
        result = work()
    hints = []
    if result.needs_confirmation and not result.needs_confirmation.startswith("A person must"):
        hints.append("Add --yes to agree.")
    saw = result.saw or {}
    if saw.get("acted"):
        hints.append("That step's input was sent, so look at the application before you run it again.")
    elif resumable and result.stopped_at and saw.get("window"):
        # Only double quotes mean the same in every shell, and only around plain text.
        title = saw["window"]["title"]
        title = "TITLE" if re.search(r'["$`%!\\\x00-\x1f]', title) else f'"{title}"'
        hints.append(f"To go on from there: --from-step {result.stopped_at['number']} --window {title}")
    terminal.show_result(result, " ".join(hints))
    if as_json:
        _print_json(result.to_json())
    return 0 if result.finished else 3 if result.needs_confirmation else 1


def _follow_ups() -> Iterator[str]:
    while True:
        try:
            request = console(errors=True).input("\nRequest (empty to end): " if sys.stdin.isatty() else "").strip()
        except EOFError:
            return
        if request.upper() in ("", "N"):
            return
        yield request


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context, show: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Carries out a request in real desktop applications, and verifies every step.

    Exit codes: 0 finished, 1 stopped, 2 bad input or set-up, 3 needs a person's agreement.
    """
    if show or not context.invoked_subcommand:
        print(version("surehand") if show else context.get_help())
        raise typer.Exit


@app.command()
def run(
    request: Annotated[str | None, typer.Argument(help="What to do. Without it, requests are asked for.")] = None,
    model: Annotated[str | None, typer.Option(metavar="PROVIDER:MODEL", help="The model that plans.")] = None,
    interactive: Annotated[bool, typer.Option("--interactive", help="Ask for more requests after this one.")] = False,
    inputs: Inputs = None,
    private: Private = False,
    background: Background = False,
    window: WindowTitle = None,
    from_step: FromStep = 1,
    yes: Yes = False,
    task: Task = None,
    logs: Logs = None,
    config: Config = None,
    as_json: Json = False,
) -> int:
    """Carry out a request. With no model, it must be a list of steps."""
    settings = _settings(config, model=model, logs=logs, background=background or None)
    given, terminal = _inputs(inputs), Terminal(console(as_json))
    if request is not None and not settings.model:
        read_request(request)  # Refuse it before a desktop starts.
    with _connect(settings, private, terminal) as session:

        def carry_out(text: str, title: str | None, first: int) -> int:
            def work() -> Result:
                return session.run(text, given, window=title, from_step=first, yes=yes, task=task)

            return _report(work, terminal, as_json, resumable=not private and not settings.model)

        code = None if request is None else carry_out(request, window, from_step)
        for more in _follow_ups() if interactive or request is None else ():
            try:
                code = carry_out(more, window if code is None else None, 1)
            except UsageError as problem:
                code = _fail(str(problem), 2, as_json)
    if code is None:
        raise UsageError('No request was given. Try: surehand run "Open Calculator"')
    return code


@app.command()
def run_plan(
    file: Annotated[str, typer.Argument(help="A JSON or YAML plan, or - for standard input.")],
    inputs: Inputs = None,
    private: Private = False,
    background: Background = False,
    window: WindowTitle = None,
    from_step: FromStep = 1,
    yes: Yes = False,
    task: Task = None,
    logs: Logs = None,
    config: Config = None,
    as_json: Json = False,
) -> int:
    """Run a plan file, with no planner."""
    settings = _settings(config, logs=logs, background=background or None)
    given, terminal = _inputs(inputs), Terminal(console(as_json))
    piped = "The plan on standard input"
    plan = plan_from(read_document(sys.stdin.buffer, piped), piped) if file == "-" else load_plan(file)
    steps_and_inputs(plan, given, from_step)  # Refuse it before a desktop starts.
    with _connect(settings, private, terminal) as session:

        def work() -> Result:
            return session.run_plan(plan, given, window=window, from_step=from_step, yes=yes, task=task)

        return _report(work, terminal, as_json, resumable=not private)


@app.command()
def look(window: WindowTitle = None, config: Config = None, as_json: Json = False) -> None:
    """List the controls of the active window."""
    terminal = Terminal(console(errors=False))
    with _connect(_settings(config), False, terminal) as session:
        seen = session.look(window)
    if as_json:
        _print_json(seen.to_json())
    else:
        terminal.show_look(seen)


@app.command(context_settings={"allow_interspersed_args": False})
def desktop(command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...")], config: Config = None) -> int:
    """Run a command inside a private desktop, and give its exit code."""
    return run_privately(command, _settings(config))


@app.command()
def doctor(config: Config = None, as_json: Json = False) -> int:
    """Say what is missing on this machine, and how to install it."""
    findings = [*examine(), *_models(_settings(config))]
    ready = all(finding.ok for finding in findings if finding.essential)
    if as_json:
        lacking = "; ".join(f"{f.subject}: {f.detail}. {f.cure}" for f in findings if f.essential and not f.ok)
        _print_json({"ok": ready, "findings": [vars(f) for f in findings]} | ({} if ready else {"error": lacking}))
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
    if not settings.model:
        yield Finding("Planner", True, "no model is set, so a request must be a list of steps")
        return
    from surehand.agents import build_model

    try:
        build_model(settings)
    except UsageError as problem:
        yield Finding("Planner", False, str(problem))
    else:
        yield Finding("Planner", True, f"{settings.model} is set; it was not called")


def _fail(message: str, code: int, as_json: bool) -> int:
    console(errors=True).print(plain("").append("Error: ", "bold red") + plain(message))
    if as_json:
        _print_json({"error": message} | ({"finished": False, "stopped_at": None, "saw": {}} if code == 1 else {}))
    return code


def main() -> None:
    arguments = sys.argv[1:]
    as_json = "--json" in arguments and arguments[0] != "desktop"
    for stream in (sys.stdout, sys.stderr):
        encoding = None if stream.isatty() else "utf-8"  # Windows would give a pipe a code page that lacks most text.
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    try:
        code = app(arguments, prog_name="surehand", standalone_mode=False)
    except typer.Abort:
        code = _fail("The run was interrupted.", 1, as_json)
    except typer.TyperException as problem:
        code = _fail(f"{problem.format_message()} See `surehand --help`.", 2, as_json)
    except SurehandError as problem:
        code = _fail(str(problem), 2 if isinstance(problem, UsageError) else 1, as_json)
    sys.exit(code)
