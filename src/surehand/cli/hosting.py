"""`surehand mcp` and `surehand desktops`."""

import typer

app = typer.Typer()
