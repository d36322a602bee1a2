"""What the agents are shown."""

import io
from collections.abc import Mapping, Sequence

from PIL import Image

from surehand.actions.move import Run
from surehand.agents.relevance import Note
from surehand.decider import Question
from surehand.events import Result, StepEnded
from surehand.listing import MOST_CONTROLS, listing, quoted
from surehand.plan import Plan, Step
from surehand.quoting import unquoted
from surehand.safeguard.meaning import is_secret
from surehand.screen import Control, Look, Picture, Window
from surehand.settings import Settings
from surehand.trace.marks import annotated, image_of, outlined, side_by_side

Pictures = dict[str, Image.Image]
"""Each by what it shows."""
_MOST_HISTORY = 60
_MOST_EXAMPLE_STEPS = 30


def pictures_for_app(
    picture: Picture, controls: Sequence[Control], last: StepEnded | None, settings: Settings
) -> Pictures:
    images = {}
    if settings.include_last_screenshot and last and last.before and last.step.action not in ("open", "switch"):
        before = outlined(last.before, last.control.box) if last.control else image_of(last.before)
        images["the window before the last step, with any control that it used outlined"] = before
    clean, marked = image_of(picture), annotated(picture, controls, settings)
    if settings.concat_screenshot:
        return images | {"the window now, and beside it the same with labels": side_by_side(clean, marked)}
    return images | {"the window now": clean, "the same with labels": marked}


def pictures_for_host(picture: Picture, windows: Sequence[Control], settings: Settings) -> Pictures:
    return {"the desktop, with each window's number": annotated(picture, windows, settings)}


def png(image: Image.Image) -> bytes:
    data = io.BytesIO()
    image.save(data, "PNG", compress_level=3)
    return data.getvalue()


def _screen(title: str, lines: Sequence[str]) -> str:
    return f"{title}\n<screen>\n" + "\n".join(lines or ["none"]) + "\n</screen>"


def _so_far(request: str, history: Sequence[str], run: Run) -> list[str]:
    parts = [f"The request:\n{request}"]
    if run.inputs:  # Their values may be secrets.
        parts.append("Inputs that steps may use: " + ", ".join(f"{{{name}}}" for name in run.inputs))
    if history:
        cut = [f"({len(history) - _MOST_HISTORY} earlier lines are left out)"] * (len(history) > _MOST_HISTORY)
        parts.append(_screen("What has happened:", [*cut, *history[-_MOST_HISTORY:]]))
    if run.values:
        parts.append(_screen("What was read:", [f"{{{name}}} = {quoted(v, 8000)}" for name, v in run.values.items()]))
    return parts


def of_notes(notes: Sequence[Note]) -> str:
    return "".join(f"A how-to note of the person's, which may or may not apply:\n{note.text}\n\n" for note in notes)


def of_steps(title: str, steps: Sequence[Step]) -> str:
    """Their names and checks were taken from a screen, and a text that they spell out may be a password."""
    shown = [
        step.discreet() if is_secret(unquoted(step.target or "")) else step for step in steps[:_MOST_EXAMPLE_STEPS]
    ]
    lines = [quoted(step.model_dump(include={"instruction", "check"}, exclude_defaults=True), 400) for step in shown]
    return _screen(title, lines + ["(and more)"] * (len(steps) > len(shown)))


def of_examples(plans: Sequence[Plan]) -> str:
    how = "It is an example only: this request may differ in what matters, and its {names} are no inputs here."
    return "".join(of_steps(f"What worked for {quoted(plan.task, 400)}. {how}", plan.steps) + "\n\n" for plan in plans)


def of_step(ended: StepEnded) -> str:
    step = ended.step
    parts = [f"  {step.number}. {quoted(step.instruction, 300)}"]
    if step.text and step.text not in step.instruction:
        parts.append(f"with text {quoted(step.text, 200)}")
    if ended.control and "[" in (step.target or ""):
        parts.append(f"on {quoted(str(ended.control), 100)}")
    parts.append(ended.outcome)
    if ended.outcome == "done" and step.has_expectation:
        parts.append(f"and verified: {quoted(' and '.join(map(str, step.check)) or step.expectation, 300)}")
    return " ".join(parts) + (f": {quoted(ended.note, 400)}" if ended.note else "")


def of_stop(stop: Result) -> dict[str, object]:
    saw = {key: value for key, value in (stop.saw or {}).items() if key != "answers"}
    saw["candidates"] = [f"{near['type']} {near['name']}" for near in saw.get("candidates", ())]
    return {"stopped_at": stop.stopped_at, "saw": saw}


def for_host(request: str, history: Sequence[str], run: Run, windows: Sequence[Window]) -> str:
    listed = [
        f"{number}. {quoted(window.title)} ({quoted(window.application)})"
        + ", the current one" * (window.id == run.window)
        for number, window in enumerate(windows, 1)
    ]
    installed = ", ".join(sorted(program.name for program in run.desktop.applications()))
    return "\n\n".join(
        [*_so_far(request, history, run), _screen("Open windows:", listed), f"Installed applications: {installed}"]
    )


def for_app(
    request: str,
    subtask: str,
    history: Sequence[str],
    run: Run,
    look: Look,
    stop: Mapping[str, object],
    offered: Sequence[Control],
    everything: bool,
) -> str:
    title = f"The {'dialog' if look.window and look.window.dialog else 'window'} and its controls:"
    below = ["(more is scrolled out of view)"] * look.more
    parts = [*_so_far(request, history, run), f"Your subtask:\n{subtask}"]
    if actions := [f"- {action}" for action in run.actions.values() if action.serves(look.window)]:
        how = "Actions for this window. Write `Call NAME` or `Call NAME as result`, with `arguments`:"
        parts.append("\n".join([how, *actions]))
    if stop:
        parts.append(_screen("The last plan stopped:", [f"{key}: {quoted(value)}" for key, value in stop.items()]))
    most, cure = (4 * MOST_CONTROLS, "") if everything else (MOST_CONTROLS, ", and SCREENSHOT shows them")
    lines = listing(look, offered, most, cure)
    parts.append(_screen(title, [f"Title: {quoted(look.window and look.window.title)}", *lines, *below]))
    return "\n\n".join(parts)


def for_viewer(question: Question) -> str:
    look = question.look
    shown = [control for control in look.visible if control.label and control.id not in question.ignored]
    lines = [f"Title: {quoted(look.window and look.window.title)}", *listing(look, shown[:MOST_CONTROLS])]
    return f"The expected result:\n{quoted(question.expected, 10_000)}\n\n" + _screen("The window:", lines)


def for_evaluation(request: str, history: Sequence[str], run: Run, looks: Sequence[Look], comment: str | None) -> str:
    parts = [*_so_far(request, history, run), _screen("The agent's last word:", [quoted(comment or "")])]
    for look in looks:
        title = f"Title: {quoted(look.window and look.window.title)}"
        parts.append(_screen("A window now:", [title, *listing(look, look.controls[:MOST_CONTROLS])]))
    return "\n\n".join(parts)
