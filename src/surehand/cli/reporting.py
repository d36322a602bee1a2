"""`surehand report`."""

import typer

app = typer.Typer()
