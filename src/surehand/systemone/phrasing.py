"""What a question's text asks. Two kinds are understood: which control, and whether something is so."""

import re
from collections.abc import Iterator, Mapping

from pydantic import JsonValue

from surehand.plan import LONGEST_SENTENCE
from surehand.quoting import QUOTE, Masked, quote
from surehand.systemone.state import ELEMENTS
from surehand.systemone.wire import Unanswerable

_FIELD = re.compile(r"`([^`]+)`")
_SCREEN = (*ELEMENTS, "screen", "screenshot", "image", "window", "windows", "before", "no_evidence", "criteria", "none")
_INSTRUCTIONS = ("instruction", "step", "task", "command", "request", "action", "target")
_RESULTS = ("expected_result", "expected", "expectation", "expected_outcome", "result")
_KINDS = r"button|link|field|text ?box|check ?box|menu item|menu|tab|icon|input"
_CONTROL = rf"(?:element|control|widget|{_KINDS})s?"
_ANY = rf"(?:{_CONTROL}|(?:one|option|item|label|target|entry|choice)s?|these)"
_DENIAL = re.compile(
    r"\b(?:not|never|no|false|untrue|missing|absent|unmet|fail\w*|least|except|opposite|wrong|avoid|pending)\b|n['’]t\b",
    re.I,
)
_PLANNING = re.compile(r"\b(?:do|click|press|use|\w+ed|comes?) next\b|\bnext (?:step|action)\b", re.I)
_POINTING = re.compile(
    rf"\b(?:click\w*|press\w*|refers?|targets?|means?|meant|acts? on|carry out|label+ed|named|called)\b"
    rf"|\b{_ANY}\b.*\b(?:about|match\w*|corresponds?|fits|for|needs?|needed|used?|is \x02)",
    re.I,
)
_SO = re.compile(
    r"\b(?:already|screen|screenshot|true|case|holds?|met|satisf\w+|show\w*|visible|display\w*|there|present|achieved"
    r"|happened|occurred|reached|done|complete\w*|fulfill?ed|match\w*|seen?|appear\w*|confirm\w*|correct$|reflect\w*)\b",
    re.I,
)
_HERE = r"(?:on|in|from|at) (?:the|this) (?:current )?(?:screen(?:shot)?|image)"
_SETTING = re.compile(
    rf"^(?:(?:looking|based|judging|given|according|considering|using|{_HERE})[^,]*, )"
    rf"|(?<! is)(?<! are)(?<! not),? {_HERE}(?= |$)|,? (?:already|(?:right )?now|yet|currently|if any)(?= |$)",
    re.I,
)
_WHETHER = re.compile(
    r"(?:(?:is it|it is) (?:true|the case|correct|so)(?: that|:)?|(?:true or false|yes or no)[:,]"
    r"|(?:would|do) you (?:say|think|agree) that|can you confirm that"
    r"|is (?:this|the following)(?: statement)? true[:?]|does the (?:screen|screenshot|state) (?:show|confirm) that"
    r"|(?:check|decide|tell me|determine|verify|say|confirm) (?:whether|if|that)) ",
    re.I,
)
_WHICH = re.compile(
    rf"(?:which|what|pick|choose|select|find|identify)(?: one)?(?: of)?(?: the| these)?"
    rf"(?: listed| following| UI| on-screen)* (?P<noun>{_ANY})(?: that| which)? "
    r"(?:(?:(?:should|would|do|does|must|can|will) (?:I|you|we|one|the user|a user|be)(?: need to)? )"
    r"(?:click|press|use|pick|choose|select|activate|tap)(?:e?d)?(?: on)? (?:in order )?(?:to|for) "
    r"|(?:is|are)(?: the one)?(?: (?:labell?ed|named|called|titled|meant by|used (?:to|for)|for))? "
    r"|(?:best )?(?:matches|corresponds to|fits|says|reads|labell?ed|named|called|would|will|to) "
    r"|(?:lets (?:me|you|the user)|(?:has|with) the (?:label|name|text|caption)|takes|holds) "
    r"|(?P<verb>[a-z]+?)(?:(?<=ch|sh|ss)e)?s\b ?)(?P<rest>.*)",
    re.I,
)
_MOST_WORDS = 40


def _texts(content: JsonValue) -> Iterator[str]:
    if isinstance(content, str):
        yield content
    elif isinstance(content, dict | list):
        for part in content.values() if isinstance(content, dict) else content:
            yield from _texts(part)


def _field(state: Mapping[str, JsonValue], path: str) -> str:
    found: JsonValue = dict(state)
    for key in path.removeprefix("state.").split("."):
        found = found.get(key) if isinstance(found, dict) else None
    if not isinstance(found, str) or not 0 < len(found.strip()) <= LONGEST_SENTENCE:
        raise Unanswerable(f"The state has no field `{path:.60}` with a text of 1 to {LONGEST_SENTENCE:,} characters.")
    return found


def _parts(instructions: JsonValue, state: Mapping[str, JsonValue]) -> tuple[Masked, str, list[str]]:
    """The question, the sentence that asks it, and the state's fields that this names, other than the screen."""
    text = " ".join(" ".join(_texts(instructions)).split())
    if len(text) > LONGEST_SENTENCE:
        raise Unanswerable(f"The question has more than {LONGEST_SENTENCE:,} characters.")
    text = re.sub(r"^<(.*)>$", r"\1", text)

    def field_or_text(found: re.Match[str]) -> str:
        name = found[1].removeprefix("state.")
        if name in _SCREEN:
            return "the elements" if name in ELEMENTS else "none" if name == "none" else "the screen"
        return found[0] if name.partition(".")[0] in state or re.fullmatch(r"[a-z_.]+", name) else quote(found[1])

    masked = Masked(_FIELD.sub(field_or_text, text).replace("the the ", "the "))
    sentences = re.split(r"(?<=[\w\x03`][.?!])(?<!true\?) (?=[A-Z`])", masked.text)
    asking = next((each for each in sentences if each.endswith("?")), sentences[0])
    named = _FIELD.findall(asking) or _FIELD.findall(masked.text)
    return masked, asking.rstrip("?.! "), list(dict.fromkeys(named))


def _usual(state: Mapping[str, JsonValue], names: tuple[str, ...]) -> str:
    return _field(state, next((name for name in names if isinstance(state.get(name), str)), names[0]))


def description(instructions: JsonValue, state: Mapping[str, JsonValue], of_a_screen: bool) -> list[str]:
    """The words for the control that a choice asks for, the most literal first."""
    masked, asking, named = _parts(instructions, state)
    asking = _SETTING.sub("", re.sub(r"(?:,? or (?:is it )?| ?[(;,] ?(?:or |answer |say )?)\W?none\b.*", "", asking))
    if not re.search(rf"\b{_CONTROL}\b", asking, re.I) and not (
        of_a_screen and (not asking or _POINTING.search(asking))
    ):
        raise Unanswerable("The only choice that this model makes is which control some words are about.")
    if _PLANNING.search(asking):
        raise Unanswerable("This model finds the control that a step names. It does not say what to do next.")
    steps = [name for name in named if name not in _RESULTS]
    if (steps or re.search(QUOTE, asking)) and _DENIAL.search(asking):
        raise Unanswerable("Ask which control the words are about, with no denial.")
    if len(steps) > 1:
        raise Unanswerable("Name one field of the state as the words for the control.")
    if steps:
        return [_field(state, steps[0])]
    quoted = re.findall(QUOTE, asking)
    found = _WHICH.fullmatch(asking)
    rest = f"{found['verb'] or ''} {found['rest']}".strip() if found else ""
    framed = rf"(?:(?:do|doe|be|the|target|of|for|by|to|meant|referred|described|in|{'|'.join(_INSTRUCTIONS)}):? )*"
    if len(quoted) == 1 and (not found or re.fullmatch(rf"{framed}{QUOTE}(?: about| refer to| mean| name)?", rest)):
        return [masked.meant(quoted[0])]
    if stated := re.search(r"\b(?:instruction|step|about|for|to|out): (.+)", masked.text, re.I):
        words = re.split(r"[.?] (?=[A-Z])", stated[1])[0].rstrip("?.")
        return [masked.meant(words) if re.fullmatch(QUOTE, words) else masked.written(words)]
    if not found or re.search(rf"\bthe (?:user's )?(?:{'|'.join(_INSTRUCTIONS)})\b", rest):
        return [_usual(state, _INSTRUCTIONS)]
    if re.fullmatch(r"the (?:[a-z]{3,}est|(?:most|best|worst) ?\w*)(?: one)?", rest):
        raise Unanswerable("This model finds a control by its name, kind or place. It does not compare them.")
    doing = [re.sub(r"^([a-z]+)ing\b", rf"\1{ending}", rest) for ending in ("", "e")]
    return [
        *map(masked.written, dict.fromkeys((rest, *doing))),
        *[masked.written(f"the {rest} {found['noun']}")] * (found["noun"] in _KINDS),
    ]


def statements(instructions: JsonValue, state: Mapping[str, JsonValue]) -> list[str]:
    """The ways to take a yes-or-no question as a statement, the likeliest first."""
    masked, asking, named = _parts(instructions, state)
    results = [name for name in named if name not in _INSTRUCTIONS]
    if not results and re.search(r"\bexpected (?:result|outcome|state)\b", asking) and not re.search(QUOTE, asking):
        results = [next((name for name in _RESULTS if name in state), _RESULTS[0])]
    if len(results) > 1 or (named and not results):
        raise Unanswerable("Name one field of the state as the result to look for.")
    if results:
        if _DENIAL.search(re.sub(r"or (?:not|false|no)\b", "", asking)) or not (
            _SO.search(asking) or _FIELD.fullmatch(asking)
        ):
            raise Unanswerable(f"Ask whether `{results[0]:.60}` is on the screen, with no denial.")
        said = _field(state, results[0])
        return [said, *[f"{quote(said)} is shown"] * (results[0] in ("text", "label", "message"))]
    bare = re.sub(r"^(?i:is) (.+) (?:true|the case)$", r"It is true that \1", _SETTING.sub("", asking))
    if lead := _WHETHER.match(bare):
        bare = bare[lead.end() :]
        if re.fullmatch(QUOTE, bare):
            return [masked.meant(bare)]
    verb, *words = bare.split(" ")
    if lead or verb.lower() not in ("is", "are", "was", "has", "have", "does", "do", "did", "can"):
        return [masked.written(bare)]
    if verb.lower() in ("does", "do", "did", "can"):
        return [masked.written(" ".join(words))]
    # Nothing marks where the subject ends, so the verb is tried in each place, after the longest subject first.
    places = [1] if words[:1] == ["there"] else range(min(len(words), _MOST_WORDS), 0, -1)
    orders = [" ".join([*words[:place], verb.lower(), *words[place:]]) for place in places]
    return [masked.written(order) + " shown" * order.endswith((" is", " are")) for order in orders]
