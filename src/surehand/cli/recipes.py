"""`surehand recipes`."""

import typer

app = typer.Typer()
