"""Prints the time of looks, decisions and steps, each beside a peer that is measured in the same run.

sudo apt-get install python3-pyatspi xdotool
.venv/bin/surehand desktop -- .venv/bin/python benchmarks/run.py [--json FILE] [--short]
"""

import argparse
import json
import os
import resource
import sys
import tempfile
from pathlib import Path

import looks
import steps
from decisions import decisions
from stage import ONLY_LOOPBACK
from tables import ROWS

import surehand
from surehand.desktop.linux.keeper import MARK


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    parser.add_argument("--short", action="store_true", help="leave out the plan of 1,000 steps")
    asked = parser.parse_args()
    if MARK not in os.environ:
        sys.exit(__doc__)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled.
    with (
        tempfile.TemporaryDirectory() as folder,
        surehand.connect(logs=Path(folder, "logs"), launch_arguments=ONLY_LOOPBACK) as desktop,
    ):
        looks.many_controls(desktop, Path(folder))
        looks.looks(desktop, Path(folder))
        decisions()
        steps.clicks(desktop, Path(folder))
        looks.command()
        if not asked.short:
            steps.long_plan(desktop)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"\nPeak memory of this process: {peak} MB")
    if asked.json:
        asked.json.write_text(json.dumps({"format": 1, "rows": ROWS, "peak_megabytes": peak}, indent=2) + "\n")


if __name__ == "__main__":
    main()
