"""What can be refused before anything is touched."""

import re
from collections.abc import Mapping, Sequence

from surehand.actions.move import Run
from surehand.actions.windows import program_for
from surehand.custom import action_called
from surehand.documents import LARGEST_FILE
from surehand.errors import UsageError
from surehand.keys import check_typable, parse_keys
from surehand.plan import Plan, Step, as_text
from surehand.quoting import names_in, words
from surehand.screen import Value

MOST_INPUTS = 1_000
LONGEST_TEXT = 100_000
_WITHOUT_WINDOW = ("expect", "wait", "ask", "close", "call")


def _texts(step: Step) -> list[str]:
    checked = [text for c in step.check for text in (c.window, c.control, c.text, c.value, c.contains)]
    return [text for text in (step.target, step.text, step.expected, *checked) if text]


def names_used(step: Step) -> set[str]:
    return set(names_in(" ".join((*_texts(step), str(step.arguments)))))


def check_length(step: Step, known: Mapping[str, Value]) -> int:
    """Refuse a step that its values would make too long, without putting them in. Gives its length with them."""
    growth = {name: len(as_text(known[name])) - len(name) - 2 for name in names_used(step) if name in known}
    *lengths, arguments = (
        len(text) + sum(growth.get(name, 0) for name in names_in(text))
        for text in (*_texts(step), str(step.arguments or ""))
    )
    for length, limit in ((max(lengths, default=0), LONGEST_TEXT), (arguments, LARGEST_FILE)):
        if length > limit:
            raise UsageError(f"With its values put in, a part of it has {length:,} characters. The limit is {limit:,}.")
    return sum(lengths) + arguments


def name_given(step: Step) -> str | None:
    return step.text if step.action in ("read", "call") else step.target if step.action == "ask" else None


def steps_and_inputs(plan: Plan, given: Mapping[str, str], first: int) -> tuple[Sequence[Step], dict[str, Value]]:
    """The steps from the `first` on, and the inputs. Every name that they use must have a value in time."""
    if not 1 <= first <= len(plan.steps):
        raise UsageError(f"There is no step {first}: the plan has steps 1 to {len(plan.steps)}.")
    inputs: dict[str, Value] = {name: value for name, value in (plan.inputs | dict(given)).items() if value is not None}
    if len(inputs) > MOST_INPUTS:
        raise UsageError(f"There are more than {MOST_INPUTS:,} inputs, which is the limit.")
    for name in (*plan.inputs, *given):
        if not re.fullmatch(r"\w+", name):
            raise UsageError(f'"{name}" cannot name an input. Use letters, digits and _.')
    if missing := [name for name in plan.inputs if name not in inputs]:
        raise UsageError(f'The input "{missing[0]}" has no value. Give it with --set {missing[0]}=VALUE.')
    later = {name_given(step): step.number for step in reversed(plan.steps)}
    known = set(inputs)
    for step in plan.steps[first - 1 :]:
        if early := sorted(name for name in names_used(step) - known if name in later):
            raise UsageError(
                f"Step {step.number} uses {{{early[0]}}}, which step {later[early[0]]} reads and which has no value "
                f"by then. Read it first, or give it with --set {early[0]}=VALUE."
            )
        known.add(name_given(step) or "")
    return plan.steps[first - 1 :], inputs


def check_steps(steps: Sequence[Step], run: Run, has_window: bool) -> None:
    """Refuse an application that is not installed, a key that does not exist, or input with no window to take it."""
    unread = {name_given(step) for step in steps}
    known, touched, length = run.inputs | run.values, False, 0
    for step in steps:
        try:
            if (length := length + check_length(step, known)) > LARGEST_FILE:
                raise UsageError(f"With its values put in, the plan passes the limit of {LARGEST_FILE:,} characters.")
            if step.action == "call":
                action_called(step.target or "", run.actions)
            if not names_used(step) & unread:
                _check(step.filled(known), run, touched)
        except UsageError as problem:
            raise type(problem)(f"Step {step.number}, “{step.instruction:.200}”: {problem}") from None
        has_window = has_window or step.action in ("open", "switch")
        if not has_window and step.action not in _WITHOUT_WINDOW:
            raise UsageError(
                f"Step {step.number} has no window to work in: none is active, or the active one is the terminal that "
                'Surehand runs in. Begin with "Open" or "Switch to", or give --window TITLE.'
            )
        touched = touched or step.action not in ("open", "switch", "expect", "read")


def _check(step: Step, run: Run, touched: bool) -> None:
    if step.action == "press":
        parse_keys(step.text or "")
    elif step.action == "type":
        check_typable(step.text or "")
    elif step.action == "call":
        action_called(step.target or "", run.actions).arguments(step.arguments)
    elif step.action == "open":
        first = words(step.target or "")[0]
        if not first.strip() or "\0" in (step.target or ""):
            raise UsageError("Open takes the name of an application or a file, with no null character in it.")
        # An earlier step may be about to save this file.
        if not (touched and re.search(r"[/\\]|\.\w{1,5}$", first)):
            program_for(step.target or "", run.desktop)
