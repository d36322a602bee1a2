"""Moves a window and shows pop-ups over it, at random. Each, and any input that a pop-up gets, is a line in FILE.

python chaos_popups.py FILE WINDOW SEED MEAN_SECONDS
"""

import json
import random
import select
import sys
import time
from pathlib import Path
from typing import Any, TextIO

from Xlib import X, Xatom, Xutil, display
from Xlib.protocol.event import ClientMessage

KINDS = ("move", "move", "window", "window on top", "notice")
"""A window takes the focus. A notice does not, and lies over everything."""
SECONDS_SHOWN = 0.2, 1.2
_FROM_A_PAGER = 2


class Disturbance:
    def __init__(self, file: TextIO, window: int, seed: str) -> None:
        self._file, self._random, self._display = file, random.Random(seed), display.Display()
        self._root, self._target = self._display.screen().root, self._display.create_resource_object("window", window)
        self._shown: dict[Any, float] = {}
        self._kinds: dict[int, str] = {}

    def run(self, mean_seconds: float) -> None:
        due = time.monotonic()
        while True:
            if time.monotonic() >= due:
                self._disturb(self._random.choice(KINDS))
                due += self._random.expovariate(1 / mean_seconds)
            self._listen()
            for popup in [popup for popup, end in self._shown.items() if time.monotonic() >= end]:
                del self._shown[popup]
                popup.destroy()
            self._display.flush()
            select.select([self._display], [], [], max(0, min([due, *self._shown.values()]) - time.monotonic()))

    def _listen(self) -> None:
        while self._display.pending_events():
            event = self._display.next_event()
            if event.type in (X.KeyPress, X.ButtonPress):
                kind = "key" if event.type == X.KeyPress else "click"
                self._tell({"input": kind, "popup": self._kinds[event.window.id]})
            elif event.type == X.MapNotify and self._kinds[event.window.id] != "notice":
                self._ask_manager(event.window, "_NET_ACTIVE_WINDOW", _FROM_A_PAGER, X.CurrentTime)

    def _disturb(self, kind: str) -> None:
        self._tell({"disturbance": kind})
        between = self._random.randint
        if kind == "move":
            self._target.configure(x=between(100, 300), y=between(60, 200))
            return
        corner = self._root.translate_coords(self._target, between(-50, 400), between(-20, 200))
        popup = self._root.create_window(
            corner.x, corner.y, 300, 200, 0, X.CopyFromParent,
            background_pixel=0xFFD080,
            override_redirect=kind == "notice",
            event_mask=X.KeyPressMask | X.ButtonPressMask | X.StructureNotifyMask,
        )  # fmt: skip
        popup.set_wm_name("News")
        popup.set_wm_class("news", "News")
        popup.set_wm_normal_hints(flags=Xutil.USPosition)
        atom = self._display.get_atom
        if kind == "window on top":
            popup.change_property(atom("_NET_WM_STATE"), Xatom.ATOM, 32, [atom("_NET_WM_STATE_ABOVE")])
        elif kind == "notice":
            notification = atom("_NET_WM_WINDOW_TYPE_NOTIFICATION")
            popup.change_property(atom("_NET_WM_WINDOW_TYPE"), Xatom.ATOM, 32, [notification])
        popup.map()
        self._kinds[popup.id], self._shown[popup] = kind, time.monotonic() + self._random.uniform(*SECONDS_SHOWN)

    def _ask_manager(self, window: Any, request: str, *data: int) -> None:
        padded = [*data, 0, 0, 0, 0][:5]
        message = ClientMessage(window=window, client_type=self._display.get_atom(request), data=(32, padded))
        self._root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)

    def _tell(self, event: dict[str, str]) -> None:
        print(json.dumps(event), file=self._file)


if __name__ == "__main__":
    with Path(sys.argv[1]).open("a", buffering=1) as output:
        Disturbance(output, int(sys.argv[2]), sys.argv[3]).run(float(sys.argv[4]))
