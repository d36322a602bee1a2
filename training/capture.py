"""Captures the looks in looks/ from real applications, on a private desktop: python training/capture.py [NAME...]"""

import getpass
import sys
import tempfile
import threading
import time
from contextlib import chdir, closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from corpus import FOLDER, dump

from surehand.desktop import Desktop, open_desktop
from surehand.keys import parse_keys
from surehand.naming import matches
from surehand.settings import Settings

# An application's command, then what to do in it. "=NAME" saves a look.
TOURS = {
    "mousepad": (
        "mousepad",
        "=empty; type hello world; =typed; click File; =file; key Escape; click Edit; =edit; key Escape; "
        "click Document; =document; key Escape; key Ctrl+W; =question; key Escape; key Ctrl+Shift+S; =saveas; "
        "key Ctrl+A; type {files}/note.txt; key Enter; =saved; key Ctrl+R; =replace",
    ),
    "galculator": ("galculator", "=zero; type 6*7; key Enter; =42; click View; =view; key Escape; type 1/8=; =eighth"),
    "featherpad": (
        "featherpad",
        "=empty; type Dear Omar; =typed; click File; =file; key Escape; key Escape; click Options; =options; "
        "key Escape; key Escape; key Ctrl+Shift+P; =preferences",
    ),
    "thunar": (
        "thunar {files}",
        "key Ctrl+2; =list; click report1.txt; =selected; click View; =view; key Escape; key F2; =rename; "
        "key Ctrl+A; type summary.txt; key Enter; =renamed",
    ),
    "writer": (
        "libreoffice --writer",
        "=empty; type Quarterly report; key Ctrl+B; =typed; click Format; =format; key Escape; key Escape; "
        "key Ctrl+H; =replace",
    ),
    "calc": (
        "libreoffice --calc",
        "type 12; key Enter; type 30; key Enter; type =A1+A2; key Enter; =sum; key Ctrl+1; =cells",
    ),
    "shop": ("chromium {site}/shop.html", "=form; click Place order; =thanks"),
    "staff": (
        "chromium {site}/staff.html",
        "=table; click the first Delete button; =confirm; click Yes, delete; =deleted",
    ),
    "booking": (
        "chromium {site}/booking.html",
        "=form; click Search trains; =trains; click Accept all cookies; =accepted; "
        "click the first Book button; =booked",
    ),
    "library": (
        "chromium {site}/library.html",
        "=loans; click Account; =menu; click the first Return button; =returned",
    ),
    "mail": ("chromium {site}/mail.html", "=compose; click Send message; =error"),
}
FILES = ("report1.txt", "budget 2023.ods", "holiday.png", "Archive/a.txt", "Photos/b.txt")
PAUSE = 1.5


def tour(desktop: Desktop, name: str, files: Path, site: str) -> None:
    command, script = (text.format(files=files, site=site) for text in TOURS[name])
    program = desktop.find_program(command.split())
    desktop.launch(program)
    while not (window := desktop.launched(program)):
        time.sleep(PAUSE)
    time.sleep(3 * PAUSE)
    for move in script.split("; "):
        look = desktop.look(window.id)
        front = (look.window or window).id
        verb, _, rest = move.partition(" ")
        if verb == "click":
            desktop.click(matches(rest, look.controls, look)[0])
        elif verb == "key":
            desktop.press(front, parse_keys(rest))
        elif verb == "type":
            desktop.type(front, rest)
        else:
            text = dump(look).replace(str(files.parent), "/data").replace(files.parent.name, "data")
            for private, public in ((str(Path.home()), "/home/user"), (f'"{getpass.getuser()}"', '"user"')):
                text = text.replace(private, public)
            (FOLDER / "looks" / f"{name}-{verb[1:]}.jsonl").write_text(text, "utf-8")
            continue
        time.sleep(PAUSE)


def main() -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=str(FOLDER / "pages")))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    settings = Settings(launch_arguments={"chromium": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]})
    for name in sys.argv[1:] or TOURS:
        with tempfile.TemporaryDirectory() as scratch:
            files = Path(scratch, "papers")
            for file in FILES:
                (files / file).parent.mkdir(parents=True, exist_ok=True)
                (files / file).write_text("text\n")
            with chdir(files), closing(open_desktop(settings, True, lambda: False)) as desktop:
                tour(desktop, name, files, f"http://127.0.0.1:{server.server_port}")


if __name__ == "__main__":
    main()
