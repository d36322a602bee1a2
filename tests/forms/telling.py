"""A form is run as `python FORM FILE TITLE`, and writes what happens to it to FILE, a JSON line at a time."""

import json
import sys
from pathlib import Path

TITLE = sys.argv[2]
SIZES = ("Small", "Medium", "Large")
SEATS = [f"Seat {number}" for number in range(1, 41)]
FREEZE_SECONDS = 170


def tell(event):
    with Path(sys.argv[1]).open("a", encoding="utf-8") as file:
        print(json.dumps(event), file=file)
