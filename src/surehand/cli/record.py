"""`surehand record`."""

import typer

app = typer.Typer()
