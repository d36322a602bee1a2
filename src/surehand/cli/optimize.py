"""`surehand optimize`."""

import signal
import sys
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from surehand.cli.options import (
    Allow,
    Background,
    Config,
    DesktopName,
    Inputs,
    Json,
    Logs,
    Private,
    Secrets,
    Task,
    WindowTitle,
    Yes,
    named_values,
)
from surehand.cli.running import check_inputs, plan_at, print_json, report, settings_from
from surehand.cli.terminal import Terminal, console, plain
from surehand.errors import UsageError
from surehand.events import Ended, Event, Planned, Result

if TYPE_CHECKING:
    from surehand.advice import Findings

_MOST_DIFFERENCES = 10

app = typer.Typer()


@app.command()
def optimize(
    file: Annotated[str, typer.Argument(metavar="PLAN", help="A plan or a recording, or - for standard input.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where the shorter plan goes.")],
    verify: Annotated[bool, typer.Option("--verify", help="Replay the shorter plan, and compare the ends.")] = False,
    twice: Annotated[bool, typer.Option("--twice", help="Let the replay repeat what cannot be undone.")] = False,
    model: Annotated[str | None, typer.Option(metavar="PROVIDER:MODEL", help="A model for further ideas.")] = None,
    inputs: Inputs = None,
    secrets: Secrets = None,
    private: Private = False,
    desktop: DesktopName = None,
    background: Background = False,
    window: WindowTitle = None,
    yes: Yes = False,
    allow: Allow = None,
    task: Task = None,
    logs: Logs = None,
    config: Config = None,
    as_json: Json = False,
) -> int:
    """Run a plan once, for real, say how it could be shorter, and write the shorter plan."""
    from surehand import advice

    settings = settings_from(config, allow, secrets, model=model, logs=logs, background=background, desktop=desktop)
    plan = plan_at(file)
    if file != "-" and output.resolve() == Path(file).resolve():
        raise UsageError(f"--output names the plan itself. Give another file, so that {file} is kept.")
    if twice and not verify:
        raise UsageError("--twice is for the replay. Add --verify, or leave it out.")
    given = check_inputs(plan, named_values(inputs), settings, None)
    terminal = Terminal(shown := console(as_json))
    finished: list[Result] = []

    def tell(event: Event) -> None:
        if isinstance(event, Planned) and finished:
            shown.print(plain("\nReplaying the shorter plan, from the same start.\n"))
        terminal(event)
        if isinstance(event, Ended) and (finished or event.result.finished):
            finished.append(event.result)
            terminal.show_result(event.result, "")

    setup = advice.Setup(settings, given, terminal, tell, private, window, yes, task)
    for folder in advice.left_over():
        said = f"A replay has not ended. If it was cut off, put back the files in {folder}, and remove that folder."
        shown.print(plain(said, "yellow"))
    with terminal.interruptible():
        if verify and sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
            signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))  # Closing the terminal restores the files.
        found = advice.optimize(plan, setup, output, verify, twice)
    if isinstance(found, Result):
        code = report(lambda: found, terminal, as_json, resumable=False)
        shown.print(plain(f"The plan did not finish, so {output} was not written."))
        return code
    _show(found, shown)
    if as_json:
        print_json(found.to_json())
    return 0 if not found.failure else 3 if found.replay.needs_person else 1


def _numbers(steps: Sequence[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(steps), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"Step{'s' * (len(steps) > 1)} {listed}: " if steps else ""


def _show(found: "Findings", shown: Console) -> None:
    say, replay = shown.print, found.replay
    say(plain("\nAdvice" if found.advice else "\nNo shorter way was found.", "bold"))
    for each in found.advice:
        marks = ["the model's idea"] * (each.kind == "idea") + ["not applied"] * (not each.applied)
        failed = replay.verification == "differs" and each.kind not in ("idea", "batch")
        marks.append("replayed" if each.replayed else "the replay differs" if failed else "not replayed")
        mark = plain(f"({', '.join(marks)})", "green" if each.replayed else "yellow")
        say(plain(f"  {_numbers(each.steps)}{each.text}. ") + mark)
    for note in found.notes:
        say(plain(note, "yellow"))
    say()
    if found.output:
        (before, after), (steps, fewer) = found.actions, found.steps
        share = f" ({1 - after / before:.0%} fewer)" if after < before else ""
        say(plain(f"Wrote {found.output}: {after} actions for {before}{share}, in {fewer} steps for {steps}."))
    if found.failure:
        say(plain(found.failure, "bold red"))
    elif replay.verification == "same":
        files = f", and in {', '.join(replay.compared)}" if replay.compared else ". It changed no file that it names"
        say(plain("Verified. ", "bold green") + plain(f"The replay left the same in its windows{files}."))
    elif any(each.applied for each in found.advice):
        say(plain(f"It was not replayed. {replay.reason}", "yellow"))
    for difference in replay.differences[:_MOST_DIFFERENCES]:
        say(plain(f"  {difference}"))
