"""Prints the time of a step in a Tk window, which is read from its pixels, beside plain RapidOCR on the same window.

sudo apt-get install python3-tk
.venv/bin/surehand desktop -- .venv/bin/python -m benchmarks.pixels
"""

import resource
import subprocess
import time
from collections.abc import Callable
from statistics import median

import mss
import numpy as np

import surehand
from benchmarks.stage import follow

ROUNDS = 9
PROGRAM = """
import tkinter as tk
root, count = tk.Tk(), [0]
def add():
    count[0] += 1
    status.config(text=f"Orders: {count[0]}")
for row, name in enumerate(("Name", "Street", "City", "Country")):
    tk.Label(root, text=name).grid(row=row, column=0, sticky="w")
    tk.Entry(root, width=30).grid(row=row, column=1, columnspan=2)
tk.Checkbutton(root, text="Gift wrap").grid(row=4, column=1)
for column, name in enumerate(("Add", "Preview", "Help")):
    tk.Button(root, text=name, command=add).grid(row=5, column=column)
status = tk.Label(root, text="Orders: 0")
status.grid(row=6, columnspan=3)
root.wait_visibility()
print(flush=True)
root.mainloop()
"""


def timed(work: Callable[[int], object], rounds: int = ROUNDS) -> tuple[float, float]:
    """The medians of the time on the clock and of this process's time on the CPU, in milliseconds."""
    times = []
    for number in range(1, rounds + 1):
        began = time.perf_counter(), time.process_time()
        work(number)
        times.append((time.perf_counter() - began[0], time.process_time() - began[1]))
    return 1000 * median(clock for clock, _ in times), 1000 * median(cpu for _, cpu in times)


def steps(desktop: surehand.Session) -> dict[str, tuple[float, float]]:
    def click(number: int) -> None:
        follow(desktop, {"instruction": "Click Add", "expected": f'The window shows "Orders: {number}"'})

    return {
        "The first look, which loads the model": timed(lambda _: desktop.look(), 1),
        "A look at unchanged pixels": timed(lambda _: desktop.look()),
        "A run of one click, with its expected result": timed(click),
        "A run of one Type step": timed(lambda number: follow(desktop, f'Type "Customer {number}" into Name')),
    }


def plain(box: tuple[int, int, int, int]) -> tuple[float, float]:
    from rapidocr import RapidOCR  # After the steps, which have turned ONNX Runtime's telemetry off.

    engine = RapidOCR(params={"Global.log_level": "critical"})
    with mss.MSS() as camera:
        picture = np.array(camera.grab(dict(zip(("left", "top", "width", "height"), box, strict=True))))[:, :, :3]
    assert "Preview" in engine(picture).txts
    return timed(lambda _: engine(picture))


def main() -> None:
    with subprocess.Popen(["/usr/bin/python3", "-c", PROGRAM], stdout=subprocess.PIPE) as program:
        try:
            program.stdout.readline()
            with surehand.connect(logs=None) as desktop:
                times, box = steps(desktop), desktop.look().window.box
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            times["The peer: plain RapidOCR reads the window once"] = peer = plain(box)
        finally:
            program.kill()
    print(f"| In a Tk window of {box.width} by {box.height} | ms | On the CPU, ms | CPU ratio |\n|---|---|---|---|")
    for name, (clock, cpu) in times.items():
        print(f"| {name} | {clock:.0f} | {cpu:.0f} | {cpu / peer[1]:.2f} |")
    print(f"\nThe process peaks at {peak} MB before the peer is loaded.")


if __name__ == "__main__":
    main()
