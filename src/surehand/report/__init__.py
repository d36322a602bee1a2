"""A run's log as one HTML file that needs nothing beside it."""

from pathlib import Path

from surehand.files import write_whole
from surehand.report.lines import Log
from surehand.report.page import render
from surehand.trace import REPORT

__all__ = ["write_report"]


def write_report(folder: Path) -> Path:
    """Write report.html in a task's log folder, and give its path. Raises UsageError."""
    log = Log(folder)
    write_whole(log.folder / REPORT, render(log))
    return log.folder / REPORT
