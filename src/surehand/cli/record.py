"""`surehand record`."""

import itertools
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from surehand.cli.options import Config, DesktopName, Json
from surehand.cli.running import print_json, settings_from
from surehand.cli.terminal import console, plain
from surehand.desktop import open_desktop
from surehand.errors import SurehandError, UsageError
from surehand.files import plan_text, save_plan
from surehand.plan import Plan
from surehand.vault import variable_for

app = typer.Typer()


def _destination(given: list[Path], force: bool) -> Path:
    if len(set(given)) > 1:
        raise UsageError("Give the plan's file once: as FILE, or with --output.")
    usual = (Path(f"recording-{number}.yaml" if number > 1 else "recording.yaml") for number in itertools.count(1))
    try:
        path = given[0].resolve() if given and given[0].is_symlink() else next(iter(given), None)
        path = path or next(each for each in usual if not each.exists())
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is no ordinary file. Name one to write the plan to, such as plan.yaml.")
        if path.exists() and path.stat().st_size and not force:
            raise UsageError(f"{path} exists. Name another file, or add --force to replace it.")
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            Path(folder, path.name).touch()
    except OSError as problem:
        raise UsageError(f"{next(iter(given), 'This folder')} cannot be written: {problem.strerror}.") from None
    return path


@contextmanager
def _until_signal() -> Iterator[threading.Event]:
    """A second Ctrl+C does no more than the first, since it would cost the last steps."""
    ended = threading.Event()
    ways = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    before = {way: signal.signal(way, lambda *_: ended.set()) for way in ways}
    try:
        yield ended
    finally:
        for way, handler in before.items():
            signal.signal(way, handler)


class _Teller:
    """Shows each step as it is understood, and again if it has changed."""

    def __init__(self, as_json: bool) -> None:
        self._output = console(errors=as_json)
        self._shown: list[str] = []
        self._notes: list[str] = []
        self.note = self._notes.append

    def say(self, text: str, style: str = "") -> None:
        with suppress(OSError, SystemExit):  # The terminal may have been closed, which rich answers by exiting.
            self._output.print(plain(text, style))

    def show(self, plan: Plan) -> None:
        lines = [f"{step.number:>4}. {step.instruction}" for step in plan.steps]
        for line, shown in itertools.zip_longest(lines, self._shown[: len(lines)]):
            if line != shown:
                self.say(line)
        self._shown = lines
        while self._notes:
            self.say(f"      {self._notes.pop(0)}", "yellow")


@app.command()
def record(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The plan to write. By default recording.yaml.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="The same as FILE.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    config: Config = None,
    desktop: DesktopName = None,
    as_json: Json = False,
) -> int:
    """Watch you work, and write it down as a plan. Ctrl+C or the Pause key ends it."""
    from surehand.recording import Recorder

    path = _destination([given for given in (file, output) if given], force)
    settings, teller, failure = settings_from(config, desktop=desktop), _Teller(as_json), None

    def began() -> None:
        teller.say(f"Recording to {path}. To end, press Pause or both Shift keys, or Ctrl+C here.", "bold red")

    def grown() -> None:
        teller.show(plan := recorder.plan())
        with suppress(UsageError):  # It is tried again at the end.
            if plan.steps:
                save_plan(plan, path)

    with _until_signal() as ended, closing(open_desktop(settings, False, lambda: False)) as connected:
        recorder = Recorder(connected, settings, teller.note)
        try:
            recorder.record(ended.is_set, began, grown)
        except SurehandError as problem:
            if not recorder.plan().steps:
                raise
            failure = problem
        finally:
            plan = _keep(recorder.plan(), path, teller)
    if not plan.steps:
        raise SurehandError("Nothing was recorded, so no plan was written.")
    gaps = [step.number for step in plan.steps if step.action == "ask"]
    teller.say(f"Wrote {len(plan.steps)} step{'s' * (len(plan.steps) > 1)} to {path}.", "bold green")
    if gaps:
        teller.say(f"Steps that ask a person, until you write them: {', '.join(map(str, gaps))}.", "yellow")
    for name in plan.secrets:
        teller.say(f'The secret "{name}" is not in the plan. To run it, set {variable_for(name)}.')
    if failure:
        raise SurehandError(f"{failure} What was recorded until then is in {path}.")
    if as_json:
        print_json({"plan": str(path), "steps": len(plan.steps), "unnamed": gaps, "secrets": plan.secrets})
    return 0


def _keep(plan: Plan, path: Path, teller: _Teller) -> Plan:
    try:
        if plan.steps:
            save_plan(plan, path)
    except UsageError as problem:
        print(plan_text(plan), file=sys.stderr)
        raise SurehandError(f"{problem} The plan stands above.") from None
    teller.show(plan)
    return plan
