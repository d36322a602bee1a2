"""What a predicate can say, and the rule that judges it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from surehand.decider.results import (
    changes,
    conventions,
    counts,
    presence,
    progress,
    records,
    settings,
    speech,
    states,
    values,
)
from surehand.decider.results.english import NUMBER
from surehand.decider.results.windows import Rule
from surehand.quoting import QUOTE

_PARTS = {
    "SHOWN": "open(?:ed)?(?: up)?|shown|showing|visible|displayed|there|present|listed|running|launched|up|offered"
    "|available|provided|included|back|left|on display|in view|on (?:the )?screen",
    "APPEARS": "open(?:s|ed)?(?: up)?|appear(?:s|ed)?|(?:show(?:s|ed|n)?|pop(?:s|ped)?|c[oa]mes?|turn(?:s|ed)) up"
    "|exists?|start(?:s|ed)|launche[sd]|drop(?:s|ped) down|can be seen|sits?|lives?|shows|reappear(?:s|ed)",
    "GONE": "closed|gone|hidden|dismissed|absent|removed|deleted|missing|cleared|nowhere(?: to be seen)?|invisible",
    "GOES": "close[sd]?|disappear(?:s|ed)?|vanish(?:es|ed)?|(?:go(?:es|ne)?|went) away|gone|clear(?:s|ed)"
    "|quits?|exit(?:s|ed)",
    "STATE": "|".join(sorted(states.STATES, key=len, reverse=True)),
    "HOLDS": r"(?:contain|include|show|display|say|read|list|mention|hold|equal)(?:s|ing|ed)?"
    r"|(?:start|begin|end)s? with|ends? in|has",
    "SAYS": r"(?:say|read|state|report|confirm|warn|show|display|indicate|mention|announce|note|count|explain|name)"
    r"(?:s|ing|ed)?"
    r"|(?:tells?|informs?) (?:me|us|you|the user)|complains?",
    "CHANGES": r"(?:change|switche?|flip|turn|update|move|toggle|return|reset|revert|rename|jump|advance)(?:s|p?e?d)?"
    r"|(?:go(?:es|ne)?|went)",
    "ENDED": r"finish(?:e[sd])?|complete[sd]?|done|ended|over",
    "COMPARED": "|".join(values.COMPARISONS),
    " PLACE": r"(?: (?:in|on|under|inside|within|at|for|among|from|of) (?P<place>.+))?",
    "VALUE": rf"(?:(?:the|an?) (?:text|value|words?|message|number|(?:file )?name|line|heading|title) "
    rf"(?={QUOTE}|[\dA-Z]))?(?P<value>.+)",
    "NUMBER": NUMBER,
    "UPWARD": changes.UP,
    "DOWNWARD": changes.DOWN,
}
_FORMS: tuple[tuple[str, Rule], ...] = (
    (r"(?:is )?(?:marked |flagged |shown |highlighted )?(?:as )?(?P<how>STATE) PLACE", states.state),
    (r"(?:has|is|receive[sd]|gain(?:s|ed)) (?:the )?(?:keyboard |input )?(?P<focused>focus)", states.state),
    (r"can (?P<denial>not |no longer )?be (?P<clickable>clicked|used|pressed|chosen)", states.state),
    (r"(?:has|shows) (?:an? )?(?P<checked>tick|check ?mark)s?", states.state),
    (
        r"is (?:(?:marked|flagged|shown) (?:as )?)?(?:modified|unsaved|dirty)"
        r"|(?:has|shows|indicates) unsaved changes",
        conventions.is_modified,
    ),
    (r"(?:has|shows) (?:an?|the) (?:modified|unsaved(?: changes)?) (?:mark|marker|indicator)", conventions.is_modified),
    (r"is saved", conventions.is_saved),
    (r"is (?:saved (?:as|to)|called|named) (?P<value>\S+)", conventions.is_saved_as),
    (r"can (?P<denial>not |no longer )?be (?P<editable>edited|changed|typed in(?:to)?)", states.state),
    (r"can (?P<denial>not |no longer )?(?:be )?(?P<value>.+)", states.can),
    (
        r"(?:is|looks) (?:empty|blank|cleared|emptied) PLACE"
        r"|(?:has|contains|shows) (?:nothing|no (?:text|value|content|entry|address))",
        values.is_empty,
    ),
    (r"is (?:filled(?: in| out)?|entered|populated|typed in)|has (?:a value|text|some text)", values.is_filled),
    (r"(?:is )?(?P<how>SHOWN)(?: as an? (?:card|row|item|entry|line|option))? PLACE", presence.there),
    (r"(?P<how>APPEARS)(?: as an? (?:card|row|item|entry|line|option))? PLACE", presence.there),
    (
        r"is (?:an? \w+ |typed |entered )?(?P<how>in|into|on|under|inside|among|one of|part of) (?P<place>.+)",
        presence.there,
    ),
    (r"(?:is )?(?P<how>removed|deleted|disappeared) PLACE", changes.came),
    (r"(?:is )?(?P<denial>GONE) PLACE", presence.there),
    (r"(?P<denial>GOES) PLACE", presence.there),
    (
        r"(?:is )?(?P<how>added|created|inserted|moved|appeared|appears|showed up)"
        r"(?: (?:to|into|in|on|under) (?P<place>.+))?",
        changes.came,
    ),
    (r"is (?P<value>(?:shown|hidden|wrapped|displayed|remembered|allowed|used|included|required"
     r"|accepted|agreed|subscribed|kept)(?: .+)?)|is (?:enforced|in effect|in use)", settings.is_ticked),
    (r"is set to (?:be )?(?P<value>[a-z].*)", settings.is_ticked),
    (r"is (?P<how>turning|spinning)", presence.there),
    (r"is (?:being )?(?P<value>(?:(?<=being )\w+|\w+ing|busy|in progress)(?: .+)?)|is under ?way", progress.under_way),
    (r"(?:is )?(?:ENDED)(?: (?P<value>\w+ing(?: up)?))?", progress.finished),
    (r"(?:is )?(?P<value>load(?:s|ed)|ready)(?: for \w+| to use)?", progress.finished),
    (
        r"(?:is|looks) (?:unchanged|the same as before|(?P<how>the same)|(?:just )?as (?:it (?:did|was) )?before)",
        changes.unchanged,
    ),
    (r"(?:is )?(?:change[sd]?|(?P<how>different)|toggled|flipped|updated)(?! from) PLACE", changes.changed),
    (r"(?P<how>UPWARD|DOWNWARD)(?P<value>(?: (?:from|to|by) \S+)*)(?: than before)?", changes.moved),
    (r"(?:is )?(?P<how>CHANGES)(?: back)?(?: from (?P<old>.+?))? (?:to|into) (?P<value>.+)", changes.became),
    (r"(?P<how>drops|dropped|falls|fell|rises|rose|improve[sd]) to (?P<value>[A-Z].*)", changes.became),
    (
        r"(?P<how>gain(?:s|ed)|lost|loses|(?:has|shows|lists|contains)(?=.* (?:more|fewer|less)\b(?! than \d)))"
        r" (?P<value>.+)",
        changes.gained,
    ),
    (r"(?:is replaced (?:by|with)|(?:gave|given|gives) way to) (?P<value>.+)", changes.replaced),
    (r"(?:replace[sd]|(?:took|takes|taken) the place of) (?P<value>.+)", changes.replaces),
    (r"is (?:sorted|ordered) (?P<value>.+)", records.is_sorted),
    (
        r"(?:is|comes)(?: listed)?(?: at)?(?: the)? (?P<how>first|second|third|last|top|bottom|end)"
        r"(?: (?!in\b|on\b|of\b)[a-z]+)? PLACE",
        records.stands,
    ),
    (r"(?:is|comes|appears)(?: listed| shown)? (?P<how>before|after|above|below) (?P<value>.+)", records.precedes),
    (r"is (?P<how>COMPARED) (?P<value>NUMBER(?: [a-z]+)?)", values.compares),
    (r"(?:is|shows|reads|says|stands)(?: back| down| up)?(?: at| to)? (?P<value>NUMBER)", counts.is_number),
    (
        r"(?P<how>HOLDS|counts|is(?: back| down| up)? (?:at|to)) "
        r"(?P<value>(?:only |exactly |(?:COMPARED) )?(?:NUMBER|no) \D.*)",
        counts.has,
    ),
    (r"is (?P<value>the .+)", states.is_the),
    (r"(?:is )?(?P<how>HOLDS):? VALUE", values.holds),
    (
        r"(?:is(?: back)?(?: (?P<how>set to|equal to|titled|exactly|at|to|(?:pre-?)?filled (?:in )?with|named"
        r"|called|labell?ed|rated|(?:shown|given) as))?|(?:comes?|amounts?|evaluates|adds? up) to|stands at) VALUE",
        values.holds,
    ),
    (r"(?:is )?(?P<how>SAYS):?(?: that| about)? (?P<value>.+)", speech.says),
    (r"(?:is )?(?:(?:ask|prompt)(?:s|ing)?(?: me| us| you| the user)?|offers to) (?P<value>.+)", speech.asks),
    (r"(?:is )?(?P<how>HOLDS|offers?|provides?) (?:(?P<denial>no) )?(?!with )(?P<value>.+)", presence.has),
    (r"(?:is |has |(?=[a-z]+(?:s|ed)\b))(?P<value>.+)", records.has_cell),
    (r"is (?P<value>\w+ed\b.*)", settings.has_figure),
)  # fmt: skip
"""The first rule that can tell decides. Words in capitals stand for the patterns above."""
_PART = re.compile("|".join(_PARTS))
_PATTERNS = [(re.compile(_PART.sub(lambda part: _PARTS[part[0]], form)), rule) for form, rule in _FORMS]
_IMPLIED = ("focused", "clickable", "checked", "editable")
"""A group with such a name stands for that state."""


@lru_cache(maxsize=4096)
def meanings(predicate: str) -> tuple[tuple[Rule, dict[str, str]], ...]:
    return tuple(_meanings(predicate))


def _meanings(predicate: str) -> Iterator[tuple[Rule, dict[str, str]]]:
    for pattern, rule in _PATTERNS:
        if found := pattern.fullmatch(predicate):
            parts = {key: part.strip() for key, part in found.groupdict().items() if part}
            implied = [key for key in _IMPLIED if parts.pop(key, "")]
            yield rule, parts | {"how": implied[0]} if implied else parts
