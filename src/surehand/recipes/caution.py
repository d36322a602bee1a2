"""Why a planned run should not become a recipe unasked: its steps may hold a judgement that a replay would not make."""

import re
from collections.abc import Iterator, Mapping, Sequence

from surehand.alerts import alerts
from surehand.naming import ITEMS
from surehand.quoting import Masked, names_in, unquoted
from surehand.recipes.copying import own_words
from surehand.recipes.inputs import occurs
from surehand.recipes.lesson import Seen, texts_of
from surehand.recipes.targets import choices, is_one_of_many, is_point
from surehand.recipes.wording import is_grammar
from surehand.screen import Layer

_JUDGEMENT = re.compile(
    r"\b(?:if|unless|whether|whichever|whoever|when|until|while|otherwise|except|than|those|that (?:are|is|have|has)"
    r"|most|least|best|worst|last|next|previous|recent|first|unread|overdue|missing|duplicates?|any|random|toggle"
    r"|(?:new|old|lat|earli|cheap|dear|larg|bigg|small|high|low|long|short|near|clos|fast|young)(?:est|er)"
    r"|today|tonight|tomorrow|yesterday|(?:mon|tues|wednes|thurs|fri|satur|sun)day|current)\b",
    re.I,
)
_MANY = re.compile(r"\b(?:all|every|each|everything|everyone|both)\b", re.I)
_ASKS = re.compile(
    r"[?？]|^\W*(?:what|which|who|where|why|how)\b|\b(?:tell me|let me know|find out|report back)\b", re.I
)
_WONDERS = re.compile(r"^\W*(?:is|are|was|were|do|does|did|has|have|can|check|verify|compare|summari[sz]e)\b", re.I)
_LOOKS_BACK = re.compile(
    r"\b(?:same|again|too|also|now|another|instead|back|there)\b|^\W*(?:\w+ ){0,2}(?:it|that|them)\b", re.I
)
_MAY_SHOW_NOTHING = ("press", "scroll", "hover")
_COUNTED_KEYS = re.compile(r"\b(?:Up|Down|Left|Right|Page ?Up|Page ?Down|Backspace)\b", re.I)


def of_request(task: str, seen: Sequence[Seen], comment: str, read: Mapping[str, str], follows: bool) -> Iterator[str]:
    words = re.sub(r"\{\w+\}|\S*\w[./\\@]\w\S*", " ", Masked(task).text)
    steps = [each.step for each in seen]
    if found := _JUDGEMENT.search(words):
        yield f'"{found[0]}" in the request may call for other steps next time.'
    if (found := _MANY.search(words)) and any(_picks_one(each) for each in seen):
        yield f'"{found[0]}" in the request may mean other items next time.'
    if follows and (_LOOKS_BACK.search(words) or steps[0].action != "open"):
        yield "The request may build on the earlier ones."
    used = set(names_in(texts_of(steps)))
    told = {name for name, value in read.items() if f"{{{name}}}" in comment or occurs(value, comment)}
    known = " ".join((task, texts_of(steps), *read.values()))
    figures = [word for word in re.findall(r"(?<![\w/.-])\d[\d.,]*\b(?![\w/-])", comment) if not occurs(word, known)]
    if _WONDERS.match(words) or figures or (_ASKS.search(words) and not told):
        yield "The answer is the planner's own, and no step reads it."
    if unused := read.keys() - used - told:
        yield f"What was read as {{{min(unused)}}} may have decided the steps after it."


def _picks_one(seen: Seen) -> bool:
    control = seen.control
    return bool(control and (control.row or control.type in ITEMS or (control.type, control.layer) == ("CheckBox", 1)))


def of_steps(task: str, seen: Sequence[Seen]) -> Iterator[str]:
    for each in seen:
        if problem := next(_of_step(task, each, each is seen[-1]), None):
            yield f"“{each.step.instruction:.80}” {problem}."


def _of_step(task: str, seen: Seen, last: bool) -> Iterator[str]:
    step, control = seen.step, seen.control
    outcome = seen.ended.outcome if seen.ended else "done"
    if own_words(step, task) or (step.action == "call" and re.search(r"\w", _literals(step.arguments))):
        yield "has words that are the planner's own"
    if outcome == "skipped" and not step.optional:
        yield "was skipped, and so has not been seen to work"
    # Copying shows nothing, and a later step bears it out.
    borne_out = outcome == "unconfirmed" and step.action in _MAY_SHOW_NOTHING and not (last or step.irreversible)
    if outcome in ("unconfirmed", "stopped") and not step.has_expectation and not borne_out:
        yield "had no effect that could be confirmed"
    if is_point(step.target):
        yield "goes by a point, which another window size would move"
    if step.action == "press" and _COUNTED_KEYS.search(step.text or ""):
        yield "counts on what the screen showed"
    if step.action in ("click", "menu") and control and "checkable" in control.states and not seen.after.again(control):
        yield "toggles, whatever the state is"
    if any(alert.is_trouble for alert in alerts(seen.before)) and step.action != "open":
        yield "answers an error, which a replay must not pass over"
    said = f"{step.target} {step.text}"
    if unasked := [name for name in choices(seen) if occurs(name, said) and not _is_asked_for(name, task, seen)]:
        yield f'picks "{unasked[0]:.60}", which the request does not name'
    elif control and is_one_of_many(seen) and not _says_which(seen, task):
        yield f"picks one {control} of several, and the request does not say which"
    elif control and not (names_in(said) or choices(seen) or shares_a_word(control.name, task)) and _may_be_data(seen):
        yield f"picks the {control}, which the request does not name"


def _literals(given: object) -> str:
    if isinstance(given, dict | list):
        return " ".join(map(_literals, given.values() if isinstance(given, dict) else given))
    return re.sub(r"\{\w+\}", "", str(given))


def _is_asked_for(name: str, task: str, seen: Seen) -> bool:
    """An item by its whole name; an option of a form in any words."""
    is_option = seen.step.action == "select" and bool(seen.step.target) and not re.search(r"\d", name)
    return occurs(name, task) or (is_option and shares_a_word(name, task))


def _says_which(seen: Seen, task: str) -> bool:
    said = f"{seen.step.target or ''} {seen.step.text if seen.step.action == 'select' else ''}"
    rest = re.sub(re.escape(seen.control.name if seen.control else ""), " ", said, flags=re.I)
    return bool(names_in(said)) or shares_a_word(re.sub(r"\b(?:row|button|link|field)\b", "", rest), task)


def _may_be_data(seen: Seen) -> bool:
    control = seen.control
    if not control or (seen.step.action == "type" and control.type not in ITEMS):
        return False
    headline = control.type in ("Hyperlink", "Text", "Image") and len(control.name.split()) > 2
    ticks = control.type in ("CheckBox", "RadioButton") and control.layer is Layer.PAGE
    in_row = bool(control.row) and control.layer <= Layer.PAGE
    return seen.step.action != "read" and (headline or ticks or in_row or control.type in ITEMS)


def shares_a_word(name: str, task: str) -> bool:
    def stems(text: str) -> set[str]:
        return {word[:5] for word in re.findall(r"\w+", unquoted(text).casefold()) if not is_grammar(word)}

    return bool(stems(name) & stems(task))
