"""`surehand batch` and `surehand worker`."""

import typer

app = typer.Typer()
