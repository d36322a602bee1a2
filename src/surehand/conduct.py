"""What surrounds every run: holding the desktop, the log, and keeping secrets out of what it tells."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from surehand.actions.move import Run
from surehand.doubts import Doubts
from surehand.errors import Cancelled, Halt
from surehand.events import Ended, Event, Listener, Result
from surehand.loop import Loop
from surehand.loop.consent import Guard, RowWatch
from surehand.loop.panel import Deciders, Panel
from surehand.plan import Step
from surehand.safeguard.policy import Policy
from surehand.settings import Settings


@dataclass(frozen=True)
class Order:
    """What a caller has asked for."""

    request: str
    task: str | None
    yes: bool
    plan: Sequence[Step] = ()
    """All of its steps; none if a model is to write them."""
    from_step: int | None = None
    row: RowWatch | None = None
    """Set for a row of a batch."""


def conduct(
    order: Order,
    run: Run,
    settings: Settings,
    deciders: Deciders,
    listener: Listener,
    work: Callable[[Loop, Listener], Result],
) -> Result:
    from surehand.trace import Trace, check_task_name

    gestures: list[str] = []

    def stop(gesture: str) -> None:
        gestures.append(gesture)
        run.stopped.set()

    def release() -> None:
        with suppress(RuntimeError):  # Closing the connection from another thread has released it.
            run.desktop.release()

    def emit(event: Event) -> None:
        hidden = run.secrets.hide(event)
        listener(hidden)
        if trace:
            trace(hidden)

    def check() -> None:
        if trace and trace.failure:
            raise Halt(trace.failure)

    if order.task is not None:
        check_task_name(order.task)
    with ExitStack() as stack:
        run.stopped.clear()
        run.desktop.claim(stop)
        stack.callback(release)
        trace = Trace(settings.logs, order.task, settings, order.request, run.secrets) if settings.logs else None
        if trace:
            stack.callback(trace.close)
        doubts = Doubts(str(trace.folder) if trace else order.task, order.plan, order.from_step)
        policy = Policy(settings, run.desktop, order.yes)
        if order.row:  # Notes know a step by its words, which every row shares.
            doubts, policy = Doubts(), order.row.bound(policy, run.desktop)
        guard = Guard(policy, doubts, None if order.plan else order.request, order.row)
        panel = Panel(deciders, run, guard.policy, emit)
        loop = Loop(run, panel, settings, emit, guard, check)
        try:
            result = replace(panel.charged(work(loop, emit)), logs=trace.folder if trace else None)
            if result.finished:
                doubts.settle_all()
            elif gestures:
                reason = str(Cancelled(gestures[0]))
                result = replace(result, error=reason, saw=(result.saw or {}) | {"reason": reason})
            emit(Ended(result, loop.picture()))
        except KeyboardInterrupt:
            run.stopped.set()  # The desktop's thread may be in the middle of typing.
            raise
    return run.secrets.hide(replace(result, error=result.error or trace.failure) if trace else result)
