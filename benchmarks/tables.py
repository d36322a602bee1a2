"""Times, and the tables that they are printed in."""

import time
from collections.abc import Callable

ROWS: list[dict[str, object]] = []
"""All that was printed, for the JSON file."""
_heading: dict[str, str] = {}


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - began) * 1000


def heading(measure: str, peer: str) -> None:
    _heading.update(measure=measure, peer=peer)
    print(f"\n| {measure} | Surehand, ms | {peer}, ms | Ratio |\n|---|---|---|---|")


def row(name: str, ours: float, peer: float) -> None:
    ROWS.append(_heading | {"case": name, "ms": ours, "peer_ms": peer, "ratio": ours / peer})
    times = (f"{each:.3g}" if each < 1000 else f"{each:,.0f}" for each in (ours, peer))
    print(f"| {name} |", *(f"{each} |" for each in times), f"{ours / peer:.2f} |", flush=True)
