"""The report of a long run: its time, size and memory. From the repository's root: python -m benchmarks.report"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import surehand
from benchmarks.stage import ONLY_LOOPBACK, follow, open_page
from benchmarks.tables import table

_LEAFING = """<!doctype html><title>Ledger</title><button onclick="leaf()">Next page</button> <b id=page></b>
<canvas id=ledger width=1500 height=760></canvas><script>n = 0; function leaf() {
const pen = ledger.getContext("2d"); pen.clearRect(0, 0, 1500, 760); pen.font = "14px sans-serif"
for (y = 20; y < 760; y += 22) for (x = 0; x < 1500; x += 125) pen.fillText((Math.random() * 1e9).toFixed(2), x, y)
page.textContent = "Page " + ++n }</script>"""


def _logged(folder: Path, steps: int, leafing: bool) -> Path:
    with surehand.connect(private=True, logs=folder, launch_arguments=ONLY_LOOPBACK) as desktop:
        if leafing:
            (page := folder / "ledger.html").write_text(_LEAFING)
            follow(desktop, {"instruction": f"Open chromium {page}", "check": {"window": "Ledger"}})
        else:
            open_page(desktop, folder, 1)
        clicks = ["Click Next page"] if leafing else ["Click Open order", "Click Copy note", "Click Find label"]
        result = desktop.run_plan((clicks * steps)[:steps])
    if not (result.finished and result.logs):
        sys.exit(f"The benchmark's own run stopped: {result.saw}")
    return result.logs


def measure(logs: Path) -> tuple[float, ...]:
    began = time.monotonic()
    process = subprocess.Popen([sys.executable, "-m", "surehand", "report", logs], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit("The report was not written.")
    sizes = sum(path.stat().st_size for path in logs.glob("*.png")), (logs / "report.html").stat().st_size
    seconds = time.monotonic() - began, used.ru_utime + used.ru_stime
    return sizes[0] / 1e6, sizes[1] / 1e6, *seconds, used.ru_maxrss / 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.report", description=__doc__)
    parser.add_argument("--steps", type=int, default=1000, metavar="N")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the logs and their reports here")
    asked = parser.parse_args()
    row = table(f"{asked.steps:,} steps", "Pictures, MB", "Report, MB", "Seconds", "CPU seconds", "Peak memory, MB")
    for case, leafing in (("A click changes a counter", False), ("A click fills the window with new figures", True)):
        with tempfile.TemporaryDirectory() as scratch:
            (folder := (asked.keep or Path(scratch)).resolve()).mkdir(parents=True, exist_ok=True)
            row(case, *measure(_logged(folder, asked.steps, leafing)))


if __name__ == "__main__":
    main()
