"""Plays episodes in one browser on a private desktop, and counts them."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any

import surehand
from benchmarks.miniwob.pages import Episode, Site, all_tasks, serving
from benchmarks.miniwob.templates import TEMPLATES, Hands, Stopped
from benchmarks.stage import ONLY_LOOPBACK, WITHOUT_RECIPES
from surehand.session import Session

FIRST_SEED = 3000
"""The templates were written on seeds below this."""
_LOADING_SECONDS, _REWARD_SECONDS = 30, 10


@dataclass(frozen=True)
class Outcome:
    task: str
    seed: int
    sentence: str
    finished: bool
    """What the run said of itself."""
    reward: float
    """The page's own, with no discount for time. It is 0 if the episode never ended."""
    seconds: float
    why: str

    @property
    def won(self) -> bool:
        return self.reward > 0

    @property
    def falsely_finished(self) -> bool:
        return self.finished and not self.won


class Browser:
    def __init__(self, site: Site, desktop: Session) -> None:
        self._site, self.desktop = site, desktop

    def show(self, task: str, seed: int) -> Episode:
        episode, deadline = self._site.begin(task, seed), time.monotonic() + _LOADING_SECONDS
        if not episode.number:
            opened = self.desktop.run_plan([f"Open chromium {self._site.address}/miniwob/episode?0"])
            if not opened.finished:
                raise RuntimeError(f"Chromium did not open: {opened.to_json()}")
        episode.started.wait(_LOADING_SECONDS)
        while not any((c.type, c.name) == ("Document", episode.title) for c in self.desktop.look().controls):
            if time.monotonic() > deadline:
                raise RuntimeError(f"The page of {task} did not load.")
            time.sleep(0.02)
        return episode


@contextmanager
def browsing(model: str | None = None) -> Iterator[Browser]:
    arguments = {"chromium": [*ONLY_LOOPBACK["chromium"], "--kiosk"]}
    with (
        serving() as site,
        surehand.connect(
            private=True, model=model, logs=None, screen_size="800x600", launch_arguments=arguments, **WITHOUT_RECIPES
        ) as desktop,
    ):
        yield Browser(site, desktop)


def play(browser: Browser, task: str, seed: int, planned: bool = False) -> Outcome:
    episode = browser.show(task, seed)
    began, why = time.monotonic(), ""
    try:
        if planned:
            Hands.require(browser.desktop.run(f"In the open web page: {episode.sentence}", yes=True))
        else:
            TEMPLATES[task](Hands(browser.desktop), episode.sentence)
    except Stopped as stop:
        why = str(stop)
    except (LookupError, ValueError) as problem:
        why = f"The template did not find what it expected: {problem!r}"
    seconds = round(time.monotonic() - began, 2)
    episode.ended.wait(1 if why else _REWARD_SECONDS)
    return Outcome(task, seed, episode.sentence, not why, episode.reward, seconds, why)


def figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    won = sum(outcome.won for outcome in outcomes)
    return {
        "tasks": len({outcome.task for outcome in outcomes}),
        "episodes": len(outcomes),
        "won": won,
        "success": round(won / len(outcomes), 4),
        "full_reward": sum(outcome.reward >= 1 for outcome in outcomes),
        "falsely_finished": sum(outcome.falsely_finished for outcome in outcomes),
        "median_seconds": round(median(outcome.seconds for outcome in outcomes), 2),
        "outcomes": [asdict(outcome) for outcome in outcomes],
    }


def measure(
    tasks: Sequence[str] = (),
    seeds: Iterable[int] = range(FIRST_SEED, FIRST_SEED + 10),
    model: str | None = None,
    watch: Callable[[Outcome], None] = lambda outcome: None,
) -> dict[str, Any]:
    """The figures for these tasks. With none named: all that have a template, or with a model all that there are."""
    known = all_tasks() if model else sorted(TEMPLATES)
    if unknown := [task for task in tasks if task not in known]:
        raise ValueError(f"There is no {'task' if model else 'template'} called {', '.join(unknown)}.")
    outcomes = []
    for seed in seeds:
        # A planner remembers its session's requests, so it gets a new one for each episode.
        for batch in ([task] for task in tasks or known) if model else [tasks or known]:
            with browsing(model) as browser:
                for task in batch:
                    outcomes.append(play(browser, task, seed, planned=bool(model)))
                    watch(outcomes[-1])
    return figures(outcomes)
