"""Text that a planner typed and that the request does not give. What came from the screen must be read again."""

import re
from collections.abc import Collection, Iterator, Sequence

from surehand.naming import ITEMS, PASSIVE, has_words
from surehand.plan import Step
from surehand.quoting import words
from surehand.recipes.inputs import blanked, new_name, occurs
from surehand.recipes.lesson import Seen, Unfit, added, main_of
from surehand.recipes.targets import choices, for_reading
from surehand.recipes.wording import names_a_place
from surehand.screen import Control, Look

_AROUND = " .,;:!?()\"'/\\"


def own_words(step: Step, task: str) -> list[str]:
    """The pieces of what a step types or opens that are neither a named value nor words of the request."""
    fixed = re.sub(r"\{\w+\}", "\0", task)
    places = [word for word in words(step.target or "") if step.action == "open" and names_a_place(word)]
    text = (step.text or "") if step.action == "type" else re.sub(r"\b\w+://(?:www\.)?", "", "\n".join(places))
    pieces = re.split(r"\{\w+\}|[\r\n\t]", text)
    return [bare for piece in pieces if re.search(r"\w", bare := piece.strip(_AROUND)) and not occurs(bare, fixed)]


def with_reads(seen: Sequence[Seen], task: str, shown: Sequence[Control], taken: Collection[str]) -> list[Seen]:
    """With a Read step for each value that was copied. Raises Unfit if there can be none."""
    steps: list[Seen] = []
    read: dict[str, str] = {}
    for each in seen:
        each = _blanked(each, read)
        for piece in own_words(each.step, task) if each.step.action == "type" else ():
            for index, value, holder in list(_sources(piece, each, steps, task)):
                read[name := new_name(holder.split(" in ")[0], {*taken, *read})] = value
                steps.insert(index + 1, added(steps[index].after, action="read", target=holder, text=name))
        each = _blanked(each, read)
        _refuse_stale(each, steps, task, shown)
        steps.append(each)
    return steps


def _blanked(seen: Seen, read: dict[str, str]) -> Seen:
    return seen.having(text=blanked(seen.step.text or "", read, False)) if seen.step.action == "type" else seen


def _is_data(control: Control) -> bool:
    return control.value is not None or control.type in (*PASSIVE, *ITEMS, "Hyperlink")


def _values(look: Look) -> Iterator[tuple[Control, str]]:
    for control in filter(_is_data, look.controls):
        _, colon, rest = control.name.partition(": ")
        yield control, (rest if colon and control.value is None else control.text).strip()


def _sources(piece: str, user: Seen, earlier: Sequence[Seen], task: str) -> Iterator[tuple[int, str, str]]:
    """The step after which a value in the piece was last to be seen, that value, and words for what holds it."""
    typed = [each.step.text for each in earlier if each.step.action == "type"]
    known: list[str] = []
    for index in reversed(range(len(earlier))):
        look, holders = earlier[index].after, dict[str, list[Control]]()
        for control, value in _values(look):
            telling = value.strip(_AROUND) == piece or (re.search(r"\d", value) and value in piece.split())
            if telling and value not in typed and not (user.control and control.id == user.control.id):
                holders.setdefault(value, []).append(control)
        for value, controls in holders.items():
            wordings = {for_reading(control, look, task) for control in controls}
            if value not in known and len(wordings) == 1 and (holder := wordings.pop()):
                yield index, value, holder
            known.append(value)


def _refuse_stale(seen: Seen, earlier: Sequence[Seen], task: str, shown: Sequence[Control]) -> None:
    typed = "\n".join(each.step.text or "" for each in earlier if each.step.action == "type")
    controls = [*shown, *(control for each in earlier for control in each.after.controls)]
    texts = {control.text for control in controls if _is_data(control) and control.text not in typed}
    for piece in own_words(seen.step, task):
        figures = [word.strip(_AROUND) for word in piece.split() if re.search(r"\d", word)]
        parts = [part for part in (piece, *figures) if not occurs(part, task) and part not in typed]
        if copied := next((part for part in parts for text in texts if has_words(text, part)), None):
            raise Unfit(f'The planner copied "{copied:.60}" from the screen, and no Read step can find it again.')
        if figures and not re.search(r"[^\W\d]", piece):
            raise Unfit(f'The planner worked out "{piece:.60}", which may be another figure next time.')
    here = main_of(seen.before)
    others = [each.after for each in earlier if here and (there := main_of(each.after)) and there.id != here.id]
    said = f"{seen.step.target} {seen.step.text}"
    for name in (name for name in choices(seen) if occurs(name, said) and not occurs(name, task)):
        if any(has_words(value, name) for look in others for _, value in _values(look)):
            raise Unfit(f'The planner took "{name:.60}" from another window, where it may be another next time.')
