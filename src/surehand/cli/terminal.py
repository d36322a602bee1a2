"""What a person sees of a run in the terminal, and how they are asked."""

import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from surehand.desktop.pixels import unread
from surehand.events import Event, Fetching, Planned, Result, StepEnded, Thought
from surehand.person import Nobody
from surehand.plan import as_text
from surehand.safeguard.meaning import is_secret
from surehand.screen import Look

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_MARKS = {
    "done": ("ok", "green"),
    "skipped": ("skip", "cyan"),
    "unconfirmed": ("?", "yellow"),
    "stopped": ("stop", "red"),
}
_MOST_LISTED = 40


def plain(text: object, style: str = "") -> Text:
    """Text from a screen or a model, with no markup and no escape sequences."""
    return Text(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "�", str(text)), style)


def console(errors: bool) -> Console:
    return Console(stderr=errors, highlight=False, soft_wrap=True)


def note(text: str) -> None:
    console(errors=True).print(Text().append("Note: ", "bold yellow") + plain(text))


class Terminal(Nobody):
    """The person at the terminal, if there is one, and the listener that shows them the run."""

    def __init__(self, output: Console) -> None:
        super().__init__()
        self._output = output
        self._progress: Progress | None = None
        self._bars: dict[str, TaskID] = {}
        self._asking = False

    def __call__(self, event: Event) -> None:
        if isinstance(event, Fetching):
            self._fetching(event)
            return
        self.end_progress()
        say = self._output.print
        if isinstance(event, Planned):
            say(Text("Plan", "bold"))
            for step in event.steps[:_MOST_LISTED]:
                expected = plain(f"  → {step.expectation}" if step.expected or step.check else "", "dim")
                say(plain(f"{step.number:>4}. {step.instruction}") + expected)
            say(f"      and {len(event.steps) - _MOST_LISTED} more\n" if len(event.steps) > _MOST_LISTED else "")
        elif isinstance(event, StepEnded):
            mark, colour = _MARKS[event.outcome]
            facts = [f"{event.control} p={event.probability:.2f}"] if event.probability is not None else []
            facts += [f"done={event.done:.2f}"] if event.done is not None else []
            facts += [
                f"{event.seconds * 1000:.0f} ms",
                *[event.note] * (bool(event.note) and event.outcome != "stopped"),
            ]
            line = plain(f" {event.step.number:>3}. {event.step.instruction}  ") + plain(", ".join(facts), "dim")
            say(Text().append(f"{mark:>4}", f"bold {colour}") + line)
        elif isinstance(event, Thought):
            say(
                Text(f"\n{event.agent.title()} agent", "bold") + plain(f" {event.status}, {event.seconds:.1f} s", "dim")
            )
            say(plain(f"  {event.thought}"))
            for line in map(plain, event.plan if event.agent == "host" else ()):
                say(Text("  - ") + line)

    def _fetching(self, event: Fetching) -> None:
        from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

        if not self._progress:
            columns = (TextColumn("Fetching the decider's {task.description}"), BarColumn(), DownloadColumn())
            self._progress = Progress(*columns, console=console(errors=True))
            self._progress.start()
        if event.file not in self._bars:
            self._bars[event.file] = self._progress.add_task(event.file)
        self._progress.update(self._bars[event.file], completed=event.received, total=event.size or None)

    def end_progress(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress, self._bars = None, {}

    def show_result(self, result: Result, resume: str) -> None:
        say, saw = self._output.print, result.saw or {}
        say()
        if result.finished:
            doubts = ", ".join(str(step["number"]) for step in result.unconfirmed)
            say(Text("Finished.", "bold green") + plain(f" Unconfirmed steps: {doubts}." if doubts else "", "yellow"))
        elif result.next_action:
            say(Text("Dry run; nothing was done. Next: ", "bold cyan") + plain(result.next_action))
            if result.needs_confirmation:
                say(plain(f"It would ask: {result.needs_confirmation}"))
        else:
            where = f" at step {result.stopped_at['number']}" if result.stopped_at else ""
            lead = f"Needs a person{where}: " if result.needs_confirmation else f"Stopped{where}: "
            say(Text(lead, "bold red") + plain(result.needs_confirmation or saw.get("reason") or result.error))
            for alert in [alert for alert in saw.get("alerts", ()) if alert not in saw["reason"]]:
                say(plain(f"  On the screen: {alert}"))
            for near in () if result.needs_confirmation or saw.get("acted") else saw.get("candidates", ()):
                say(plain(f'  {near["probability"]:.2f}  {near["type"]} "{near["name"]}"', "dim"))
            if saw.get("offered") and not result.needs_confirmation:
                say(plain(f"  It offers: {', '.join(saw['offered'])}", "dim"))
            if resume:
                say(plain(resume))
        how = "a planner's repair" if result.planner_calls else "no planner call"
        replayed = result.recipe and f'Replayed the recipe "{result.recipe}", with {how}.'
        saved = result.saved_as and f'{"Updated" if result.recipe else "Saved as"} the recipe "{result.saved_as}".'
        for line in (result.comment, result.finished and result.error, replayed, saved, result.recipe_note):
            if line:
                say(plain(line))
        for name, value in result.values.items():
            say(plain(f"{name} = {as_text(value)}"))
        if usage := result.usage:
            cost = "at an unknown price" if usage.cost is None else f"about ${usage.cost:.4f}"
            tokens = f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
            say(plain(f"{result.planner_calls} planner calls, {tokens}, {cost}", "dim"))
        if result.decider_calls:
            say(plain(f"{result.decider_calls} calls to the decision model", "dim"))
        if result.logs:
            say(plain(f"Pictures and log: {result.logs}"))
            join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
            say(plain(f"For a report: {join(['surehand', 'report', str(result.logs)])}", "dim"))

    def show_look(self, look: Look) -> None:
        self._output.print(plain(look.window and look.window.title, "bold"))
        lines = []
        for control in look.visible:
            value = "" if control.value is None else f" = {control.value[:80]!r}"
            states = " ".join(state for state in control.states if state != "enabled")
            lines.append(plain(f"{f'[{control.label}]':>6} {control}{value} ") + plain(states, "dim"))
        if lines:
            self._output.print(Text("\n").join(lines))
        if look.cut:
            self._output.print("This list is cut: the window has more elements than a look reads.")
        elif look.more:
            self._output.print("More is scrolled out of view.")
        if not look.controls:
            self._output.print("It shows no controls to accessibility. `surehand doctor` says how to turn them on.")
        if cure := unread(look):
            self._output.print(plain(cure))

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """The first Ctrl+C ends the run in order, and the second at once."""

        def interrupt(*_: object) -> None:
            if self.cancelled or self._asking:
                raise KeyboardInterrupt
            self.cancel()

        before = {way: signal.signal(way, interrupt) for way in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            self._cancelled.clear()
            self.end_progress()
            for way, handler in before.items():
                signal.signal(way, handler)

    def answer(self, question: str) -> str | None:
        return self._ask(question, unseen=is_secret(question) and "\n" not in question)

    def _ask(self, question: str, unseen: bool = False) -> str | None:
        if not sys.stdin.isatty():
            return None
        self._asking = True
        try:
            return console(errors=True).input(
                plain(f"{question}: " if question[-1:].isalnum() else f"{question} ", "bold"), password=unseen
            )
        except (EOFError, KeyboardInterrupt):
            return None
        finally:
            self._asking = False

    def confirm(self, question: str) -> bool:
        return (self._ask(f"{question} [y/N]") or "").strip().lower() in ("y", "yes")

    def take_over(self, task: str) -> bool:
        return self._ask(f"{task}, then press Enter here.") is not None
