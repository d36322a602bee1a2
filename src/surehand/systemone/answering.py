"""The embedded decider's answers to a request's questions."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from pydantic import JsonValue

from surehand.decider import NONE, Decider, Decision, Question
from surehand.errors import UsageError
from surehand.plan import LONGEST_SENTENCE, Step
from surehand.reader import read_step
from surehand.screen import Box, Control, Look, Window
from surehand.systemone import phrasing
from surehand.systemone.elements import are_typed, read_elements
from surehand.systemone.state import read_state
from surehand.systemone.wire import Choice, ChoiceAnswer, Noul, NoulAnswer, Other, Unanswerable

State = Mapping[str, JsonValue]
_NO_CONTROL = re.compile(r"(?:none|nothing|no[ _-]match|not[ _-]found)(?:[ _]of[ _](?:these|them|the[ _]above))?", re.I)
_SURE = 0.9


def answer(decider: Decider, state: State, question: Noul | Choice | Other) -> NoulAnswer | ChoiceAnswer:
    if isinstance(question, Other):
        raise Unanswerable(f"This model answers noul and choice questions, and no {question.type} question.")
    try:
        seen = read_state(state)
    except ValueError as problem:
        raise Unanswerable(f"The state cannot be read as a screen: {problem!s:.200}") from None
    return (
        _whether(decider, state, seen, question)
        if isinstance(question, Noul)
        else _which(decider, state, seen, question)
    )


def _step(state: State) -> tuple[str | None, str | None]:
    """The action and the target, where a client has parsed its instruction."""
    step = state.get("parsed")
    action, target = (step.get("action"), step.get("target")) if isinstance(step, dict) else (None, None)
    usable = isinstance(target, str) and len(target) <= LONGEST_SENTENCE
    return action if isinstance(action, str) else None, str(target) if usable else None


def _whether(decider: Decider, state: State, seen: Question | None, question: Noul) -> NoulAnswer:
    if not seen or not (seen.look.controls or seen.look.window or "windows" in state):
        raise Unanswerable("This model reads no pixels. List the screen's controls in the state, as `elements`.")
    looks = [seen.look]
    if "windows" not in state and not seen.look.window and not any(c.type[:4] == "Menu" for c in seen.look.controls):
        # Nothing tells whether these are a dialog's controls, so the answer must hold either way.
        dialog = Window(0, "", "", Box(0, 0, 0, 0), dialog=True)
        looks.append(replace(seen.look, window=dialog, windows=(dialog,)))
    for sentence in phrasing.statements(question.instructions or (question.criteria or {}).get("true"), state):
        asked = replace(seen, action=_step(state)[0] or "expect", expected=sentence)
        found = [decider.decide(replace(asked, look=look)).done for look in looks]
        if (done := found[0]) is not None:
            if all(other == done or (other is None and done < 0.5) for other in found):
                return NoulAnswer(noul=done)
            break
    raise Unanswerable(
        'This cannot be judged from the elements. Say what they show, such as: The Name field contains "Ann".'
    )


def _which(decider: Decider, state: State, seen: Question | None, question: Choice) -> ChoiceAnswer:
    criteria = question.criteria
    none = next((key for key in criteria if _NO_CONTROL.fullmatch(key) and not are_typed([criteria[key]])), None)
    given = {key: each for key, each in criteria.items() if key != none}
    asked = phrasing.description(question.instructions, state, bool(seen) or are_typed(list(given.values())))
    options, look = _options(given, seen.look if seen else Look(None))
    action, target = _step(state)
    ways = [(action, target)] if action and target and asked == [state.get("instruction")] else _ways(asked)
    decisions = [decider.decide(Question(look, way, words, _taking(way, options))) for way, words in ways]
    decision = max(decisions, key=lambda each: (each.exact, each.choice != NONE and each.probability >= _SURE))
    return _spread(decision, dict(zip(given, options, strict=True)), none)


def _options(given: dict[str, JsonValue], look: Look) -> tuple[list[Control], Look]:
    """An option that is also among the state's elements is known from there, with its value, states and place."""
    try:
        described = read_elements(given)
    except ValueError as problem:
        raise Unanswerable(f"The options cannot be read as controls: {problem!s:.200}") from None
    listed = {control.label: control for control in look.controls}
    options = []
    for own in described:
        known = listed.get(own.label)
        if known and (given[own.label] is None or own.name in (known.name, f"{known.type} {known.name}")):
            options.append(known)
        else:
            options.append(replace(own, label=f"option {own.label}", id=f"option {own.label}"))
    return options, replace(look, controls=(*look.controls, *(c for c in options if c.label not in listed)))


def _ways(asked: list[str]) -> list[tuple[str, str]]:
    """Each as a control's name, as "Select All" is, and as a step."""
    ways = []
    for words in asked:
        ways.append(("click", words))
        with suppress(UsageError):
            step = read_step(Step(instruction=words))
            if target := step.target or (step.text if step.action == "select" else None):
                ways.append((step.action or "click", target))
                if step.action == "menu":  # The furthest part of the path that is on the screen.
                    ways += [("menu", part.strip()) for part in reversed(re.split("[>→]", target)[:8])]
        if verb := re.match(r"(?:press|tap|hit|push|click|activate)(?: on)? (.+)", words, re.I):
            ways.append(("click", verb[1]))
        elif into := re.match(r"(?:type|enter|write|put|fill)(?: .*?)? (?:into|in) (.+)", words, re.I):
            ways.append(("type", into[1]))
    return list(dict.fromkeys(ways))


def _taking(action: str, options: list[Control]) -> tuple[Control, ...]:
    fields = [c for c in options if c.takes_text]
    return tuple(fields if action == "type" and fields else options)


def _spread(decision: Decision, options: dict[str, Control], none: str | None) -> ChoiceAnswer:
    if decision.note and not decision.exact:
        raise Unanswerable(decision.note)
    shares = {key: decision.probabilities.get(control.label, 0.0) for key, control in options.items()}
    left = max(0.0, 1 - sum(shares.values()))
    if none is not None:
        shares[none] = left
    elif left <= 1 - _SURE:
        shares = {key: min(1.0, share + left / len(shares)) for key, share in shares.items()}
    else:
        raise Unanswerable('No option surely fits, and there is no option "none" to say so with.')
    choice = max(shares, key=shares.__getitem__)
    return ChoiceAnswer(choice=choice, confidence=shares[choice], probabilities=shares)
