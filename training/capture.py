"""Captures looks from real applications, on a private desktop: python training/capture.py APPLICATION...

It follows the application's tour.txt, and leaves a screenshot of each look in the temporary folder.
"""

import getpass
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import chdir, closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import patch

from corpus import dump, folder
from PIL import Image

from surehand.desktop import Desktop, open_desktop
from surehand.keys import parse_keys
from surehand.naming import matches
from surehand.settings import Settings

FILES = ("report1.txt", "budget 2023.ods", "holiday.png", "Archive/a.txt", "Photos/b.txt")
SETTINGS = Settings(launch_arguments={"chromium": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]})
PAUSE = 1.5


def tour(desktop: Desktop, application: str, moves: list[str], files: Path) -> None:
    program = desktop.find_program(moves[0].split()[1:])
    desktop.launch(program)
    while not (window := desktop.launched(program)):
        time.sleep(PAUSE)
    time.sleep(3 * PAUSE)
    ids, windows, own = {"": ""}, {}, window.id
    for move in moves[1:]:
        look = desktop.look(own)
        front = (look.window or window).id
        verb, _, rest = move.partition(" ")
        if verb in ("click", "double-click", "right-click"):
            if not (
                found := [c for c in look.controls if rest == f"[{c.label}]"] or matches(rest, look.controls, look)
            ):
                sys.exit(f"{application}: nothing fits `{move}` among {[c.name for c in look.controls]}")
            desktop.click(found[0], "right" if verb == "right-click" else "left", 1 + (verb == "double-click"))
        elif verb == "key":
            desktop.press(front, parse_keys(rest))
        elif verb == "type":
            desktop.type(front, rest)
        elif verb == "follow":
            own = next(other.id for other in desktop.windows() if other.active)
        elif verb == "wait":
            time.sleep(float(rest))
        else:
            text = dump(look, ids, windows).replace(str(files.parent), "/data").replace(files.parent.name, "data")
            for private, public in ((str(Path.home()), "/home/user"), (f'"{getpass.getuser()}"', '"user"')):
                text = text.replace(private, public)
            (folder(application) / f"{verb[1:]}.jsonl").write_text(text, "utf-8")
            picture = desktop.picture(None)
            image = Image.frombytes("RGB", picture.box[2:], bytes(picture.pixels), "raw", "BGRX")
            image.save(Path(tempfile.gettempdir(), f"{application}-{verb[1:]}.png"))
            continue
        time.sleep(PAUSE)


def capture(application: str, files: Path) -> None:
    handler = partial(SimpleHTTPRequestHandler, directory=str(folder(application)))
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for file in FILES:
        (files / file).parent.mkdir(parents=True, exist_ok=True)
        (files / file).write_text("text\n")
    if (own_files := folder(application) / "files").is_dir():
        shutil.copytree(own_files, files, dirs_exist_ok=True)
    script = (folder(application) / "tour.txt").read_text("utf-8")
    moves = (
        script.replace("{files}", str(files)).replace("{site}", f"http://127.0.0.1:{server.server_port}").splitlines()
    )
    with chdir(files), patch.dict(os.environ):
        while not moves[0].startswith("open "):
            verb, _, rest = moves.pop(0).partition(" ")
            if verb == "set":
                os.environ.update([rest.split("=", 1)])
            else:
                subprocess.run(rest, shell=True, check=True)
        with closing(open_desktop(SETTINGS, True, lambda: False)) as desktop:
            tour(desktop, application, moves, files)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            capture(name, Path(scratch, "papers"))
