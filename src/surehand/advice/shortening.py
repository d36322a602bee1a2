"""The shorter plan, by rules that need no model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from surehand.actions.choosing import menu_path
from surehand.advice.counting import actions, counted, spelt
from surehand.advice.findings import Advice, Kind
from surehand.advice.trial import Trial
from surehand.detours import Detour, Taken, detours, tests_something, uses_history
from surehand.files import load_step
from surehand.plan import Step
from surehand.quoting import names_in, quote, unquoted

_SELECT_ALL, _BACKSPACE = ("Ctrl", "a"), ("Backspace",)


@dataclass(frozen=True)
class Shorter:
    steps: Sequence[Step]
    """For the file. Each has the number of the step that it stands for."""
    taken: Sequence[Taken]
    """The same as they would go, with secrets masked."""
    advice: Sequence[Advice]


@dataclass(frozen=True)
class _Change:
    kind: Kind
    old: Sequence[Taken]
    new: Taken | None
    text: str


def shortened(trial: Trial) -> Shorter:
    found = detours(trial.taken)
    dropped = {each for detour in found for each in detour.steps}
    if len(dropped) == len(trial.taken):  # A plan must have a step.
        found, dropped = [], set()
    advice = list(map(_of_detour, found))
    steps = {step.number: step for step in trial.plan.steps}
    ahead = [each for each in trial.taken if each not in dropped]
    kept: list[Taken] = []
    while ahead:
        change = next(_changes(ahead, kept, trial, steps), None)
        if not change:
            kept.append(ahead.pop(0))
            continue
        advice.append(Advice(change.kind, [each.step.number for each in change.old], change.text))
        if change.new:
            steps[change.new.step.number] = change.new.step
        ahead[: len(change.old)] = [change.new] if change.new else []
    return Shorter([steps[each.step.number] for each in kept], kept, advice)


def _of_detour(detour: Detour) -> Advice:
    first, count = detour.steps[0], counted(actions(detour.steps))
    if detour.kind == "click":
        return Advice("click", [first.step.number], _needless(first))
    name = first.control.name if first.control and first.control.name else unquoted(first.step.target or "")
    dialog = next((each.after for each in detour.steps if each.after.dialog), first.after)
    kind: Kind = "undone" if detour.kind in ("undone", "overwritten") else "detour"
    if detour.kind == "menu":
        what = f'The {"context menu of" if first.step.action == "right_click" else "menu"} "{name}" is opened and left'
    elif detour.kind == "dialog":
        what = f'The dialog "{dialog.title if dialog.window != first.before.window else name}" is opened and left'
    elif detour.kind == "visit":
        what = f'The {"tab" if first.control else "window"} "{name}" is visited and left'
    elif detour.kind == "overwritten":
        what = f"“{first.step.instruction}” is replaced by a later step"
    else:
        what = f"“{first.step.instruction}” is undone"
    return Advice(kind, [each.step.number for each in detour.steps], f"{what}: {count} for nothing")


def _changes(ahead: list[Taken], kept: list[Taken], trial: Trial, steps: dict[int, Step]) -> Iterator[_Change]:
    def as_given(span: Sequence[Taken]) -> bool:
        """A step is written anew only from words that no mask has touched."""
        return all(each.step == steps[each.step.number] for each in span)

    yield from _by_shortcut(ahead, trial, steps)
    yield from _without_click(ahead, kept, trial)
    for change in (*_without_clearing(ahead), *_without_slip(ahead, trial)):
        if as_given(change.old) and not any(map(uses_history, ahead)):
            yield change


def _rewritten(step: Step, **parts: object) -> Step:
    """With another instruction, and all else that it had."""
    fields = step.model_dump(exclude_defaults=True, exclude={"action", "target", "text", "number"})
    return load_step(fields | parts, step.number)


def _typing(step: Step, text: str, target: str | None) -> Step:
    into = f" into {target}" if target else ""
    instruction = f"Type {quote(text) if text.isprintable() and len(text) < 200 else 'the text'}{into}"
    return _rewritten(step, instruction=instruction, action="type", target=target, text=text)


def _by_shortcut(ahead: list[Taken], trial: Trial, steps: dict[int, Step]) -> Iterator[_Change]:
    way = list(takewhile(lambda each: each.opens_menu and each.plain and each.step.action != "right_click", ahead))
    if len(way) == len(ahead) or ahead[0].before.menu:
        return
    first, last = ahead[0], ahead[len(way)]
    step, item = steps[last.step.number], last.control
    keys = trial.shortcuts.get(step.number)
    if not (keys and item) or step.optional or last.outcome == "skipped" or names_in(step.target or ""):
        return
    # A click is passed over if its result is there already. A key is not, and would switch the setting off again.
    did_more = last.after.dialog or (first.before.title, first.before.text) != (last.after.title, last.after.text)
    if step.has_expectation and not step.always and ("checkable" in item.states or (item.may_toggle and not did_more)):
        return
    names = [each.control.name for each in way if each.control]
    path = [unquoted(part) for part in menu_path(last.step.target)[:-1]] or names
    marked = step.irreversible or bool(last.agreed)
    pressed = _rewritten(step, instruction=f"Press {keys}", irreversible=marked, dialog=first.step.dialog, always=False)
    old = [*way, last]
    text = f"{' > '.join([*path, item.name.rstrip('.…')])} is {keys}: one action for {spelt(actions(old))}"
    yield _Change("shortcut", old, replace(last, step=pressed, control=None, before=first.before), text)


def _one_line(taken: Taken) -> bool:
    return taken.control is not None and "multiline" not in taken.control.states


def _without_click(ahead: list[Taken], kept: list[Taken], trial: Trial) -> Iterator[_Change]:
    """Into an empty field that has the cursor."""
    click = ahead[0]
    if len(ahead) < 2 or not click.clicks_field or ahead[1].step.action != "type":
        return
    # Where the run has not opened the window itself, the focus may be elsewhere next time.
    led_there = any(each.step.action == "open" for each in kept) and kept[-1].after.focus == click.key
    if led_there and click.before == click.after and trial.lengths[click.step.number] == (0, 0):
        yield _Change("click", [click], None, _needless(click))


def _needless(click: Taken) -> str:
    why = "the cursor is there already" if click.before.focus == click.key else "the next step clicks there itself"
    return f"“{click.step.instruction}” is needless: {why}"


def _only_keys(taken: Taken) -> bool:
    step = taken.step
    return bool(taken.keys) and not (step.irreversible or step.repeat or taken.agreed or tests_something(taken))


def _without_clearing(ahead: list[Taken]) -> Iterator[_Change]:
    click = ahead[0]
    if not (click.clicks_field and _one_line(click)) or (click.control and click.control.type == "DataItem"):
        return
    clearing = list(takewhile(lambda each: _only_keys(each) and each.after.focus == click.key, ahead[1:]))
    keys = [chord for each in clearing for chord in each.keys]
    if keys not in ([_SELECT_ALL], [_SELECT_ALL, _BACKSPACE], [_SELECT_ALL, ("Delete",)]):
        return
    for typing in ahead[1 + len(clearing) :][:1]:
        if typing.step.action == "type" and typing.key in (None, click.key) and not typing.step.optional:
            step = _typing(typing.step, typing.step.text or "", typing.step.target or click.step.target)
            text = f"“{step.instruction}” replaces the field's text by itself: one step for {spelt(len(clearing) + 2)}"
            yield _Change("click", [click, *clearing, typing], replace(typing, step=step, control=click.control), text)


def _without_slip(ahead: list[Taken], trial: Trial) -> Iterator[_Change]:
    if len(ahead) < 2 or not ((typing := ahead[0]).plain and typing.step.action == "type"):
        return
    erasing, text = ahead[1], typing.step.text or ""
    count, (before, after) = len(erasing.keys), trial.lengths[erasing.step.number]
    if not (erasing.plain and set(erasing.keys) == {_BACKSPACE}) or typing.step.has_expectation:
        return
    # An application that completes, indents or corrects the text makes Backspace take something else away.
    own = count < len(text) and text[-count:].isprintable() and text[-count:].isascii() and "}" not in text[-count:]
    began = trial.lengths[typing.step.number][0] if not (typing.control and _one_line(typing)) else 0
    if not own or None in (began, before) or (before, after) != (begun := (began or 0) + len(text), begun - count):
        return
    old, last = [typing, erasing], erasing
    text = text[:-count]
    for more in ahead[2:3]:
        if more.plain and more.step.action == "type" and not more.step.target and "{" not in text:
            old, last, text = [*old, more], more, text + (more.step.text or "")
    step = _typing(last.step.model_copy(update={"dialog": typing.step.dialog}), text, typing.step.target)
    new = replace(typing, step=step, after=last.after)
    trial.lengths[step.number] = trial.lengths[typing.step.number][0], trial.lengths[last.step.number][1]
    said = f"“{typing.step.instruction}” is corrected afterwards: {counted(actions([new]))} for {spelt(actions(old))}"
    yield _Change("undone", old, new, said)
