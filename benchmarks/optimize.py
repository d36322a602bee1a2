"""What `surehand optimize` saves in five roundabout workflows. From the root: python -m benchmarks.optimize

Each is shortened with --verify. The shorter plan then runs in another folder with another word, and its files are read.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.suite import documents
from benchmarks.tables import table

PLANS = Path(__file__).parent / "roundabout"
DONE: dict[str, Callable[[Path, str], bool]] = {
    "mousepad": lambda folder, word: (folder / "note.txt").read_text() == f"Dear {word}, thanks.",
    "featherpad": lambda folder, word: (folder / f"{word}.txt").read_text().strip() == f"CALL {word.upper()}",
    "writer": lambda folder, word: documents.texts(folder / "minutes.odt") == [f"Minutes by {word}"],
    "calc": lambda folder, word: documents.cells(folder / "stock.fods") == [["Pens", "3"], [word, "12"]],
    "thunar": lambda folder, word: (folder / "Archive").is_dir() and (folder / f"report by {word}.txt").is_file(),
}


def _run(name: str, root: Path, word: str, *arguments: object) -> tuple[dict[str, Any], bool]:
    """The command's report, and whether the files are right."""
    (folder := root / word).mkdir()
    (folder / f"{word}.txt").write_text(f"call {word}\n")
    (folder / "report.txt").write_text("Sales rose.")
    (folder / "stock.fods").write_text(documents.sheet(("Pens", 3)))
    flags = ["--private", "--json", "--logs", root / "logs", "--set", f"folder={folder}", "--set", f"word={word}"]
    command = [sys.executable, "-m", "surehand", *map(str, (*arguments, *flags))]
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
    if ran.returncode:
        print(ran.stderr, file=sys.stderr)
    return json.loads(ran.stdout), ran.returncode == 0 and DONE[name](folder, word)


def main() -> None:
    row = table("Workflow", "Actions", "Shorter", "Fewer", "Steps", "Shorter steps", "Verified", "Other inputs")
    for name in sys.argv[1:] or DONE:
        with tempfile.TemporaryDirectory() as temporary:
            root, shorter = Path(temporary), Path(temporary, "shorter.yaml")
            found, right = _run(name, root, "Ann", "optimize", PLANS / f"{name}.yaml", "--output", shorter, "--verify")
            if not right:
                row(name, *["-"] * 5, "no", "-")
                continue
            _, again = _run(name, root, "Bartholomew", "run-plan", shorter)
            before, after = found["actions"].values()
            said = ("yes" if each else "no" for each in (found["verified"], again))
            row(name, before, after, f"{1 - after / before:.0%}", *found["steps"].values(), *said)


if __name__ == "__main__":
    main()
