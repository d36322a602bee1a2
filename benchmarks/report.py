"""The report of a long run: its time, size and memory. From the repository's root: python -m benchmarks.report"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw

import surehand
from benchmarks.stage import follow
from benchmarks.tables import table

# A child's own figure for memory starts from its parent's, and that in /proc does not.
_WRITER = """import pathlib, sys, time, surehand.report
surehand.report.write_report(pathlib.Path(sys.argv[1]))
print(time.process_time(), pathlib.Path("/proc/self/status").read_text())"""
_CELL = 125, 22
_PLACES = [(x, y) for y in range(10, 980, _CELL[1]) for x in range(10, 1500, _CELL[0])]


def _clicked(folder: Path, steps: int) -> Path:
    clicks = [f"Click {random.randint(1, 9)}" if number % 8 else "Click C" for number in range(steps)]
    with surehand.connect(private=True, logs=folder) as desktop:
        follow(desktop, "Open galculator")
        result = desktop.run_plan(clicks, task="long")
    if not result.finished:
        sys.exit(f"The benchmark's own run stopped: {result.saw}")
    return folder / "long"


def _redraw(logs: Path, steps: int) -> None:
    """Puts a sheet of figures in each picture's place. Each differs wholly from the last."""
    sheet, cells = Image.new("RGB", (1600, 1000), "white"), [Image.new("RGB", _CELL, "white") for _ in range(2000)]
    for cell in cells:
        ImageDraw.Draw(cell).text((0, 0), f"{random.uniform(0, 1e8):,.2f}", "black", font_size=14)
    for number in range(steps + 1):
        for place in _PLACES:
            sheet.paste(random.choice(cells), place)
        sheet.save(before := logs / f"action_step{number}.png", compress_level=1)
        if number:
            (logs / f"action_step{number - 1}_after.png").write_bytes(before.read_bytes())


def _measure(logs: Path) -> tuple[float, ...]:
    began = time.monotonic()
    said = subprocess.check_output([sys.executable, "-c", _WRITER, logs], text=True)
    seconds, peak = time.monotonic() - began, int(re.findall(r"VmHWM:\s*(\d+)", said)[0])
    return (logs / "report.html").stat().st_size / 1e6, seconds, float(said.split()[0]), peak / 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.report", description=__doc__)
    parser.add_argument("--steps", type=int, default=1000, metavar="N")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy the reports here")
    asked = parser.parse_args()
    row = table(f"{asked.steps:,} steps", "Report, MB", "Seconds", "CPU seconds", "Peak memory, MB")
    with tempfile.TemporaryDirectory() as scratch:
        logs = _clicked(Path(scratch), asked.steps)
        for case in ("galculator", "sheets"):
            if case == "sheets":
                _redraw(logs, asked.steps)
            row(case, *_measure(logs))
            if asked.keep:
                (asked.keep / f"{case}.html").write_bytes((logs / "report.html").read_bytes())


if __name__ == "__main__":
    main()
