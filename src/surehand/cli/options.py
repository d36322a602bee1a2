"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from surehand.errors import UsageError
from surehand.rules import KINDS

Task = Annotated[str | None, typer.Option(metavar="NAME", help="The log folder's name. By default the date and time.")]
Logs = Annotated[Path | None, typer.Option(metavar="DIR", help="Where log folders go. By default `logs`.")]
Config = Annotated[Path | None, typer.Option(metavar="PATH", help="A settings file, or a folder of UFO's.")]
ModelName = Annotated[str | None, typer.Option(metavar="PROVIDER:MODEL", help="The model that plans.")]
WindowTitle = Annotated[str | None, typer.Option(metavar="TITLE", help="The window to use, if not the active one.")]
FromStep = Annotated[int | None, typer.Option(metavar="N", help="Resume at this step.")]
Yes = Annotated[bool, typer.Option("--yes", help="Agree to every action that cannot be undone.")]
Allow = Annotated[list[str] | None, typer.Option(metavar="KIND", help=f"Agree to one kind: {', '.join(KINDS)}.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the next action, and do nothing.")]
Secrets = Annotated[
    list[str] | None,
    typer.Option(
        "--secret",
        metavar="NAME[=SOURCE]",
        help="A secret input, from env:VARIABLE or keyring:SERVICE/USER. By default SUREHAND_SECRET_NAME.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on standard output.")]
Private = Annotated[bool, typer.Option("--private", help="Use a desktop of its own, which ends with the command.")]
DesktopName = Annotated[str | None, typer.Option(metavar="NAME", help="Use this one of `surehand desktops`.")]
Background = Annotated[
    bool, typer.Option("--background", help="On Windows: act without the mouse, the keyboard or the foreground.")
]
Inputs = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Fill {NAME} in the steps.")]


def named_values(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or ():
        if "=" not in pair:
            raise UsageError(f'--set takes NAME=VALUE, and "{pair}" has no "=".')
    return dict(pair.split("=", 1) for pair in pairs or ())
