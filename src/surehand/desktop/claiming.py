"""What a run's hold on a desktop means on any system: nobody else drives it, and the person can stop the run."""

from surehand.errors import UsageError

PAUSE, SHIFTS, CORNER = "the Pause key", "both Shift keys", "the pointer in the top left corner of the screen"
"""Surehand has no name for Pause, presses only the left Shift, and keeps its pointer out of the corner."""
WATCH_SECONDS = 0.02


def taken(process: int | None) -> UsageError:
    who = f"Another run (process {process})" if process else "Another run"
    return UsageError(f"{who} is driving this desktop. Wait for it, stop it, or add --private.")


def in_corner(x: int, y: int) -> bool:
    return (x, y) == (0, 0)


def out_of_corner(x: int, y: int) -> tuple[int, int]:
    return (1, 1) if (x, y) in ((0, 0), (-1, 0)) else (x, y)
