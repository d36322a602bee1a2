"""UFO's plan files: a task, steps in free text, the object that they work on, and whether to close it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError

from surehand.documents import explain, place_of
from surehand.errors import UsageError
from surehand.plan import MOST_STEPS, Plan, Sentence, Step, Strict
from surehand.quoting import quote
from surehand.reader import NEEDS_A_MODEL, read_request


class _File(Strict):
    task: Sentence = ""
    steps: list[Sentence] = Field(default_factory=list, max_length=MOST_STEPS)
    object: Annotated[str, Field(max_length=4_000)] = ""
    close: bool = False


class UfoPlan(Plan):
    """A step with no `action` is one that the step reader could not read: a request for a model."""

    title: str = ""
    """What the object's window goes by."""
    opening: Step | None = None
    """The step that opens the object, should it not be open."""
    unread: str | None = None
    """Where the first request stands, and why it is no step."""

    def without_a_model(self, cure: str) -> Self:
        if self.unread:
            raise UsageError(f"{self.unread} Nothing was done. {cure}")
        return self


def read_ufo_plan(fields: Mapping[str, Any], name: str, by_task: bool = False, planned: bool = False) -> UfoPlan:
    """`by_task` takes the task in place of the steps, and if it is `planned` leaves it whole for the model."""
    try:
        file = _File.model_validate({key: value for key, value in fields.items() if not (by_task and key == "steps")})
    except ValidationError as problem:
        raise UsageError(f"{name}: {explain(problem, list(_File.model_fields))}") from None
    steps: list[Step] = []
    unread = None
    for sentence in filter(str.strip, [file.task] if by_task else file.steps):
        try:
            steps += [Step(instruction=sentence)] if by_task and planned else read_request(sentence)
        except UsageError as problem:
            steps.append(Step(instruction=sentence.strip()))
            if not unread:
                cause = str(problem).removesuffix(NEEDS_A_MODEL).strip()
                unread = f"{place_of(sentence, name)}, {'task' if by_task else f'step {len(steps)}'}: {cause}"
        if len(steps) > MOST_STEPS:
            raise UsageError(f"{name} has more than {MOST_STEPS:,} steps, which is the limit.")
    if not steps:
        raise UsageError(f'{name} has no "{"task" if by_task else "steps"}".')
    named = file.object.strip()
    title = re.sub(r"\.exe$", "", PureWindowsPath(named).name, flags=re.I)
    if file.close:
        # Saving under another name changes the title, so it is used only if the run may have left the window.
        target = quote(title) if title and any(s.action in (None, "open", "switch", "close") for s in steps) else None
        steps.append(Step(instruction=f"Close {target or 'the window'}", action="close", target=target))
    target = _file(named, Path(name).parent) or named
    return UfoPlan(
        steps=tuple(step.model_copy(update={"number": number}) for number, step in enumerate(steps, 1)),
        task=file.task or None,
        title=title,
        opening=Step(instruction=f"Open {target}", action="open", target=target, number=1) if title else None,
        unread=unread,
    )


def _file(named: str, folder: Path) -> str | None:
    """The quoted path. UFO's batches keep their plans in tasks/ and their documents in files/ beside it."""
    for path in (folder / named, Path(named), folder.absolute().parent / "files" / PureWindowsPath(named).name):
        with suppress(OSError):
            if path.is_file():
                return quote(str(path.absolute()))
    return None
