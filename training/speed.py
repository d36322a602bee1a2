"""Times the embedded decider on a look of about 100 controls: python training/speed.py"""

import resource
import statistics
import time
from dataclasses import replace

from corpus import ask, instructions, load

from surehand.decider.embedded import EmbeddedDecider

look = load("writer-format")
decider = EmbeddedDecider()


def milliseconds(target: str) -> float:
    question = replace(ask(look, target), expected='The document contains "Quarterly report"', previous=look)
    start = time.perf_counter()
    decider.decide(question)
    return (time.perf_counter() - start) * 1000


print(f"{len(look.controls)} controls. Loading the model: {milliseconds('Something else'):.0f} ms")
targets = {example.question.target or "" for example in instructions()}
for name in ("Words not seen before", "The same again"):
    times = sorted(map(milliseconds, sorted(targets)))
    print(f"{name}: median {statistics.median(times):.1f} ms, 95th percentile {times[len(times) * 95 // 100]:.1f} ms")
print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
