"""What the benchmarks act on."""

import sys
from pathlib import Path

import surehand

THINGS = ("order", "invoice", "customer", "report", "note", "photo", "contact", "project", "task", "label")
DEEDS = ("Open", "Copy", "Print", "Rename", "Archive", "Preview", "Export", "Mark", "Sort", "Find")
ONLY_LOOPBACK = {"chromium": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]}
WITHOUT_RECIPES = {"learn": False, "replay": False}
"""A second attempt must be planned as the first was, and none may land among the user's recipes."""


def follow(desktop: surehand.Session, *steps: object) -> None:
    result = desktop.run_plan(list(steps))
    if not result.finished:
        sys.exit(f"The benchmark's own step stopped: {result.saw}")


def open_page(desktop: surehand.Session, folder: Path, hundreds: int, style: str = "") -> None:
    """So many hundred buttons, which count their clicks."""
    names = [f"{deed} {thing}" + f" {n}" * bool(n) for n in range(hundreds) for deed in DEEDS for thing in THINGS]
    buttons = " ".join(f"""<button onclick="out.textContent = 'Clicks: ' + ++n">{name}</button>""" for name in names)
    path, title = folder / f"page{hundreds}.html", f"{hundreds}00 buttons"
    head = f"<!doctype html><title>{title}</title><style>{style}</style><script>n = 0</script>"
    path.write_text(f"{head}<p id=out>Clicks: 0</p>{buttons}")
    follow(desktop, {"instruction": f"Open chromium {path}", "check": {"window": title}})
