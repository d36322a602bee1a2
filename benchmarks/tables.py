"""Times, and the tables that they are printed in."""

import time
from collections.abc import Callable


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - began) * 1000


def row(name: str, ours: float, peer: float) -> None:
    print(f"| {name} | {ours:.3g} | {peer:.3g} | {ours / peer:.2f} |", flush=True)


def heading(measure: str, peer: str) -> None:
    print(f"\n| {measure} | Surehand, ms | {peer}, ms | Ratio |\n|---|---|---|---|")
