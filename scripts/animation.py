"""Makes a GIF of the demo's request from a real run's log. Run it as an ordinary user: Mousepad warns root."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from jinja2 import Template
from PIL import Image

import surehand
from surehand.report.lines import Log
from surehand.report.rounds import Round, rounds_of

HERE = Path(__file__).resolve().parent
WIDTH, HEIGHT = 960, 560
BEFORE_MS, AFTER_MS, LAST_MS = 900, 650, 3000


def run(folder: Path) -> Path:
    """In an empty folder and with no settings of the user's, since the Save As dialog would show both."""
    (notes := folder / "notes").mkdir()
    os.environ |= {"XDG_CONFIG_HOME": str(folder / "config"), "XDG_DATA_HOME": str(folder / "data")}
    request = (HERE.parent / "examples/request.txt").read_text(encoding="utf-8")
    with (
        contextlib.chdir(notes),
        surehand.connect(private=True, logs=folder / "logs", screen_size="800x600") as desktop,
    ):
        result = desktop.run(request, {"note": "note.txt"})
    if not result.finished or "42" not in (notes / "note.txt").read_text(encoding="utf-8"):
        sys.exit(f"The demo did not finish: {result.saw}")
    return result.logs


def moments(logs: Path, round_: Round) -> list[dict]:
    """Each step with its control outlined, if it has one, and then with its result."""
    found = []
    for index, entry in enumerate(round_.taken):
        for kind in ("before", "after") if entry.line.control else ("after",):
            path = logs / entry.line.pictures[kind]
            with Image.open(path) as picture:
                found.append({"at": index, "over": kind == "after", "picture": path.as_uri(), "size": picture.size})
    return found


def drawn(folder: Path, round_: Round, shown: list[dict]) -> Image.Image:
    """Every frame, one below the other. A browser has the fonts for any script."""
    template = Template((HERE / "animation.html").read_text(encoding="utf-8"), autoescape=True)
    page, sheet = folder / "frames.html", folder / "frames.png"
    text = template.render(round=round_, moments=shown, width=WIDTH, height=HEIGHT)
    page.write_text(text, encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--hide-scrollbars", "--disable-lcd-text", f"--user-data-dir={folder}/web"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--window-size={WIDTH},{HEIGHT * (len(shown) + 1)}"]
    subprocess.run(["chromium", *flags, f"--screenshot={sheet}", page.as_uri()], check=True, capture_output=True)
    return Image.open(sheet).convert("RGB")


def main(output: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="demo", dir="/tmp") as name:
        logs = run(Path(name))
        [round_] = rounds_of(Log(logs))
        shown = moments(logs, round_)
        sheet = drawn(Path(name), round_, shown).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (sheet.crop((0, HEIGHT * index, WIDTH, HEIGHT * (index + 1))) for index in range(len(shown)))
    times = [AFTER_MS if moment["over"] else BEFORE_MS for moment in shown[:-1]] + [LAST_MS]
    first.save(output, save_all=True, append_images=rest, duration=times, loop=0)
    print(f"{output}: {len(shown)} frames, {sum(times) / 1000:.0f} s, {output.stat().st_size // 1000} kB")


main(Path(sys.argv[1]).resolve())
