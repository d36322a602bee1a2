"""The step reader: one small grammar for steps in plain English. It knows no application, and does not plan."""

import re
from collections.abc import Iterator
from contextlib import suppress

from surehand.errors import UsageError
from surehand.keys import parse_keys
from surehand.plan import LONGEST_SENTENCE, MOST_STEPS, ActionName, Step
from surehand.quoting import QUOTE, Masked, names_in

LONGEST_REQUEST = 1_000_000
_MOST_JOINTS = 100
_LONGEST_SECOND_STEP = 200
"""So much of what follows an "and" or a comma is tried as a step of its own."""
_ON = r"(?:on\s+)?(?P<target>.+)"
_TYPE = r"(?:type|enter)(?:\s+in)?(?:\s+the\s+text)?"
_IN = r"\s+(?:into|in)\s+(?P<target>.+)"
_WAY = r"(?P<text>(?:up|down|left|right)(?:\s+\d{1,2}\s+times)?|to\s+the\s+(?:top|bottom|end))"
_AMOUNT = rf"(?P<text>{QUOTE}|\{{\w+\}}|-?\d+(?:\.\d+)?%?)"
_Forms = list[tuple[ActionName, re.Pattern[str]]]


def _compiled(*forms: tuple[ActionName, str]) -> _Forms:
    """A run of spaces is taken whole. Trying every split of it would take minutes in a long sentence."""
    return [(action, re.compile(form.replace(r"\s+", r"(?<!\s)\s++"), re.I | re.S)) for action, form in forms]


_FORMS = _compiled(
    ("open_menu", r"open\s+(?:the\s+)?(?P<target>.+?)\s+(?:sub)?menu"),
    ("open", r"(?:open|launch)\s+(?P<target>.+)"),
    ("switch", r"switch\s+(?:back\s+)?to\s+(?P<target>.+)"),
    ("close", r"close\s+(?:(?:the\s+|this\s+)?window|(?P<target>.+))"),
    ("double_click", rf"double[-\s]?click\s+{_ON}"),
    ("right_click", rf"right[-\s]?click\s+{_ON}"),
    ("menu", r"(?:choose|select|click)\s+(?P<target>[^>→]++(?:[>→]\s*+[^>→]++)++)"),
    ("click", rf"click\s+{_ON}"),
    ("click", r"press\s+(?P<target>.+\s+button)"),
    ("type", rf"{_TYPE}\s+(?P<text>{QUOTE})(?:{_IN})?"),
    ("press", r"press\s+(?:the\s+)?(?P<text>.+?)(?:\s+keys?)?"),
    ("check", r"(?:check|tick)\s+(?!that\s|whether\s|if\s)(?P<target>.+)"),
    ("uncheck", r"(?:uncheck|untick)\s+(?P<target>.+)"),
    ("select", rf"(?:select|choose)\s+(?P<text>{QUOTE}|.+?)\s+(?:in|from)\s+(?P<target>.+)"),
    ("select", r"select\s+(?P<text>.+)"),
    ("menu", r"choose\s+(?P<target>.+)"),
    ("also_select", rf"also\s+select\s+(?P<text>{QUOTE}|.+?)(?:\s+(?:in|from)\s+(?P<target>.+))?"),
    ("hover", r"hover\s+(?:over\s+|on\s+)?(?P<target>.+)"),
    ("slide", rf"slide\s+(?P<target>.+)\s+to\s+{_AMOUNT}"),
    ("slide", rf"(?:set|move|drag)\s+(?P<target>(?:.+\s)?(?:slider|spinner))\s+to\s+{_AMOUNT}"),
    ("scroll", rf"scroll\s+{_WAY}(?:\s+(?:in|on|of)\s+(?P<target>.+))?"),
    ("scroll", rf"scroll\s+(?P<target>.+?)\s+{_WAY}"),
    ("drag", r"drag\s+(?P<target>.+?)\s+(?:to|onto|into)\s+(?P<text>.+)"),
    ("read", rf"read\s+(?P<target>.+)\s+as\s+\{{?(?P<text>\w+|{QUOTE})\}}?"),
    ("expect", r"(?:expect(?:\s+that)?|(?:check|verify)\s+that)\s+(?P<text>.+)"),
    ("wait", r"wait\s+(?:for|until)\s+(?![\d.]+\s*(?:m?s|sec|min))(?P<text>.+)"),
    ("ask", r"ask\s+me\s+(?P<text>.+?)\s+as\s+(?P<target>\w+)"),
    ("ask", r"ask\s+me\s+to\s+(?P<text>.+)"),
    ("call", r"call\s+(?P<target>\w+)(?:\s+as\s+(?P<text>\w+))?"),
)
_FORMS_WITH_TEXT = _FORMS + _compiled(("type", rf"{_TYPE}(?:\s+.*?)??{_IN}"), ("type", rf"{_TYPE}(?:\s+.*)?"))
_USAGE = {
    "open": "Open mousepad", "switch": "Switch to Calculator", "close": "Close the window", "click": "Click Save",
    "double": "Double-click report.txt", "right": "Right-click the first row", "choose": "Choose File > Save As",
    "type": 'Type "hello" into Name', "press": "Press Ctrl+S", "check": "Check Word Wrap", "uncheck": "Uncheck Bold",
    "select": 'Select "Norway" in Country', "scroll": "Scroll down in Results", "drag": "Drag a.txt to Archive",
    "read": "Read the display as total", "expect": "Expect the Save As dialog is closed",
    "wait": 'Wait for "Upload complete"', "ask": "Ask me to enter the password",
    "hover": "Hover over Help", "slide": "Slide Volume to 40",
}  # fmt: skip
_NEEDS_TARGET = {"open", "switch", "click", "double_click", "right_click", "menu", "open_menu", "check", "uncheck"}
_NEEDS_TARGET |= {"drag", "read", "call", "hover", "slide"}
_NEEDS_TEXT = {"type", "press", "select", "scroll", "drag", "read", "expect", "wait", "ask", "slide", "also_select"}
NEEDS_A_MODEL = (
    "Nothing was done. With no model, a request must be a list of steps. To have it planned, set a model with "
    "--model PROVIDER:MODEL or SUREHAND_MODEL."
)
_BULLET = re.compile(r"^\s*(?:(?:step\s+)?\d{1,4}[.):]\s*(?=[^\W\d])|[-*•]\s+)", re.I)


class NotAStep(UsageError):
    """The instruction begins with no verb of the grammar."""


def check_size(request: str) -> None:
    if len(request) > LONGEST_REQUEST:
        raise UsageError(f"The request has more than {LONGEST_REQUEST:,} characters, which is the limit.")


def read_request(request: str) -> list[Step]:
    """Read a request that is a list of steps, or raise: following a part of it would be worse than doing nothing."""
    check_size(request)
    masked = Masked(request)
    parts = re.split(r"[\r\n;]+|(?:[,.]\s*+|(?<![^\s;]))(?:and\s++)?then\b,?(?=\s)", masked.text, flags=re.I)
    instructions = [masked.written(part).strip() for part in parts if re.search(r"[^\s.,]", part)]
    if not instructions:
        raise UsageError("The request is empty. Say what to do, such as: Open mousepad")
    if len(instructions) > MOST_STEPS or max(map(len, instructions)) > LONGEST_SENTENCE:
        raise UsageError(f"A request has at most {MOST_STEPS:,} steps of {LONGEST_SENTENCE:,} characters each.")
    steps = []
    for number, instruction in enumerate(instructions, 1):
        try:
            steps.append(_parsed(Step(instruction=instruction, number=number)))
        except UsageError as problem:
            raise UsageError(f"{problem} {NEEDS_A_MODEL}") from None
    return steps


def read_step(step: Step) -> Step:
    """Fill in the parsed form of a plan's step. With no verb, it is a click on what it describes."""
    if step.action is None:
        try:
            return _parsed(step)
        except NotAStep as problem:
            if not step.has_expectation:
                raise UsageError(f'{problem} To click the control that it describes, add "expected".') from None
            return step.model_copy(update={"action": "click", "target": step.target or step.instruction.strip()})
    with suppress(UsageError):
        if (parsed := _parsed(step)).action == step.action:
            return parsed
    return _complete(step)


def _parsed(step: Step) -> Step:
    masked = Masked(_BULLET.sub("", step.instruction).strip())
    # A full stop ends the sentence, unless it is a name: "Click ." and "Open ..".
    text = re.sub(r"(?<=[^\s./])\.$|(?<=\S),$", "", masked.text)
    shown = masked.written(text)
    for action, found in _fitting(text, _FORMS if step.text is None else _FORMS_WITH_TEXT):
        target, given = found.groupdict().get("target"), found.groupdict().get("text")
        if action not in ("expect", "wait", "ask"):
            _refuse_more_than_one(f"{given or ''} {target or ''}", shown)
        if action == "open":
            _refuse_prose(target or "", shown)
        plain = action in ("type", "press", "read")
        parts = {
            "action": action,
            "target": step.target or (target and masked.written(target)),
            "text": step.text
            if step.text is not None
            else given and (masked.meant if plain else masked.written)(given),
        }
        return _complete(step.model_copy(update=parts))
    verb = re.match(r"\w*", text.lower())
    if verb and (usage := _USAGE.get(verb[0])):
        raise UsageError(f"“{shown}” is not a step. Write it like this: {usage}.")
    raise NotAStep(f"“{shown}” is not a step: it begins with none of {', '.join(_verbs())}.")


def _verbs() -> list[str]:
    return [usage.split()[0] for usage in _USAGE.values()]


def _fitting(text: str, forms: _Forms) -> Iterator[tuple[ActionName, re.Match[str]]]:
    return ((action, found) for action, form in forms if (found := form.fullmatch(text)))


def _refuse_more_than_one(rest: str, shown: str) -> None:
    """ "Click Save and close the window" names no control. "Click Save and Close" may."""
    if re.search(r'(?<!\w)["“]|(?<!\d)["”](?!\w)', rest):
        raise UsageError(f"“{shown}” has a quote that is not closed. Write a quote inside quotes twice.")
    for count, joint in enumerate(re.finditer(r",\s+(?:and\s+)?|\sand\s+|\.\s+", rest), 1):
        tail = rest[joint.end() :][:_LONGEST_SECOND_STEP].strip()
        is_prose = count > _MOST_JOINTS or re.match(r"[a-z]+\s+(?:it|them|the|a|an|my|me|all)\b", tail)
        if is_prose or any(_fitting(tail, _FORMS)):
            raise UsageError(f'“{shown}” is more than one step. Part steps with ";" or "then", or quote the name.')


def _refuse_prose(target: str, shown: str) -> None:
    """ "Open mousepad to write a poem" gives the editor no four files."""
    if re.search(r"\s(?:and|to|so|for|then|but|because|that|which|about)\s+\S", target):
        raise UsageError(
            f"“{shown}” is not a step: Open takes an application and its arguments. Quote a name with spaces."
        )


def _complete(step: Step) -> Step:
    if step.target and step.action in _NEEDS_TARGET and not Masked(step.target).text.strip():
        step = step.model_copy(update={"target": None})
    for part, needed in (("target", _NEEDS_TARGET), ("text", _NEEDS_TEXT)):
        if step.action in needed and not getattr(step, part) and (step.action, step.text) != ("type", ""):
            if step.action in ("expect", "wait") and step.has_expectation:
                continue
            raise UsageError(f'The action "{step.action}" in “{step.instruction}” needs a "{part}".')
    text = step.text or ""
    if step.action == "press" and not names_in(text):
        parse_keys(text)
    elif step.action == "scroll" and not re.fullmatch(_WAY, text, re.I):
        raise UsageError(f"“{step.instruction}” must scroll up, down, left, right, to the top or to the bottom.")
    elif step.action == "read" and not re.fullmatch(r"\w+", text):
        raise UsageError(f'"{text}" cannot name a value in “{step.instruction}”. Use letters, digits and _.')
    if step.arguments and step.action != "call":
        raise UsageError(f'“{step.instruction}” has "arguments", which only a Call step takes.')
    if step.repeat and not step.has_expectation:
        raise UsageError(f'“{step.instruction}” has "repeat", and so needs "expected" to say when to stop.')
    return step
