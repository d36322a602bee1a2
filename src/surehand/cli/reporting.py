"""`surehand report`."""

from pathlib import Path
from typing import Annotated

import typer

from surehand.cli.options import Json
from surehand.cli.running import print_json
from surehand.cli.terminal import console, plain

app = typer.Typer()


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="TASK_FOLDER", help="A run's log folder, such as logs/demo.")],
    as_json: Json = False,
) -> None:
    """Write report.html in a run's log folder: one file that opens offline."""
    from surehand.report import write_report

    with console(errors=True).status("Writing the report"):
        path = write_report(folder)
    if as_json:
        print_json({"report": str(path)})
    else:
        console(errors=False).print(plain(path))
