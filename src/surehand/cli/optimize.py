"""`surehand optimize`."""

import typer

app = typer.Typer()
