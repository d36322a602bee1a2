"""Other ways to put a clause, in plainer clauses that together say as much or more."""

import re
from collections.abc import Iterator

from surehand.decider.results.english import NUMBER
from surehand.decider.results.kinds import MESSAGES
from surehand.decider.results.states import STATES
from surehand.quoting import QUOTE

_PARTS = {
    "BE": r"(?:is|are|was|were|has been|have been|gets?|becomes?|remains?|stays?)(?: not| no longer)?",
    "SEEN": r"(?:(?:is|are|becomes?|remains?) )?(?:open(?:ed)?|shown|displayed|visible|showing|listed|loaded|up|present"
    r"|expanded|there|offered|presented)|(?:has |have )?(?:appear(?:s|ed)?|open(?:s|ed)|pop(?:s|ped) up|loads?|expands"
    r"|(?:shows?|c[oa]mes?) up|drops down|launche[sd])",
    "SHOWS": "shows?|displays?|lists?|contains?|has|have|holds?|reads?|says?|includes?|offers?",
    "SAYING": r"(?:(?:indicat|say|stat|confirm|read|report|explain|not|warn|announc)ing|(?:tell|inform)ing PERSON"
    r"|(?:that|which) (?:says|reads|states|indicates|confirms)|to (?:say|confirm|indicate)"
    r"|with the (?:text|message|words))(?: that)?",
    "ASKING": r"(?:(?:ask|prompt|request)ing|(?:that|which) asks)(?: PERSON)?",
    "HAVING": r"(?:with|showing|listing|offering|containing|including|displaying|revealing|presenting|featuring"
    r"|(?:that|which) (?:shows|lists|contains|has|includes|offers))",
    "MESSAGE": rf"(?:(?:an?|the) (?:[\w-]+ )*?)?(?:{'|'.join(sorted(MESSAGES))})",
    "STATE": "|".join(sorted([*STATES, "empty", "blank", "filled in", "filled"], key=len, reverse=True)),
    "LITERAL": rf"{QUOTE}|{NUMBER}|\S+[.@]\w+|/\S*",
    "NUMBER": NUMBER,
    "QUOTE": QUOTE,
    "PERSON": "(?:me|us|you|the user)",
    "APP": r"(?:[iI]|we|you|it|(?:the )?(?:user|app|application|browser|page|view|window|screen|site|wizard|dialog))",
}
_EITHER_WAY = (
    # Notes without a verb.
    (r"([^:=]+?)(?::| =) (.+)", r"\1 is \2"),
    (r"((?:(?! (?:is|are|was|were|has|have|been)\b).)+?) ((?:not |no longer )?(?:\w+ed|set|shown|sent)\b.*)",
     r"\1 is \2"),
    # Other words for a state or a value.
    (r"(.+) (?:appears?|looks?|seems?|shows?|BE (?:shown|displayed))(?: to be| as)? (STATE)", r"\1 is \2"),
    (r"(.+ BE) in (?:the|an?|its) (STATE) (?:position|state)", r"\1 \2"),
    (r"(.+ BE) the one (?:that is )?(STATE)", r"\1 \2"),
    (r"(.+) (?:has |have |is )?(?:c[oa]mes?|brought|move[sd]) to the (?:front|foreground)", r"\1 is active"),
    (r"(?:the )?\w+ (?:is|opens|opened|(?:is|are) (?:shown|displayed)) (?:in|set to) (.+\s(?:[Mm]ode|[Vv]iew))",
     r"\1 is selected"),
    (r"(.+) (BE) (?:typed|entered|given) as (.+)", r"\3 \2 \1"),
    (r"(.+) (BE) (?:typed|entered|inserted|pasted|written) (?:in|into) (?:the )?(.+)", r"\1 \2 in the \3"),
    (r"(?:the )?(?:new |\w+ed )?(?:text|words?|answer|result|value|number|address) (LITERAL) (.+)", r"\1 \2"),
    (r"(?:APP|the calculator) (SHOWS) (.+) as (the .+)", r"\3 \1 \2"),
    (r"(.+) (SHOWS) the (?:text|words) (.+)", r"\1 \2 \3"),
    (r"(.+) (SHOWS|is) (?:the|an?) (?:new |\w+ed |current |full )?(?:result|value|answer|(?:file ?)?name|path|text"
     r"|number|amount|status|root|address|sum|total)(?: of|,|:)? (LITERAL)", r"\1 \2 \3"),
    (r"(.+) (?:shown|displayed|listed) (BE .+)", r"\1 \2"),
    (r"((?:all |no |none of |every )?(?:of )?(?:the )?)(?:listed|visible|displayed|remaining|shown) (.+)", r"\1\2"),
    (r"(no [a-z]+) (\w+ed (?:to|by|as) .+) SEEN", r"\1 is \2"),
    (r"(.+) (BE) (?:on top of|in front of|over) the (?:main window|window|editor|page|document)", r"\1 \2 open"),
    (r"(.+) (?:below|beneath|underneath|next to|beside|near|by) (the .+ (?:field|input|box))", r"\1 under \2"),
    (r"(?:the )?(.+? (?:sub)?menu)(?:['’]s)? (?:entries|items|options|commands) are (.+)", r"the \1 is \2"),
    (r"(.+ (?:sub)?menu) (?:(BE) expanded|expands)", r"\1 \2 open"),
    (r"(.+) (?:has been|is|was) replaced", r"\1 is gone"),
    (r"(.+ BE STATE) (?:for|on|in) the (?:selected |current )?(?:cell|text|selection|paragraph|document)", r"\1"),
    (r"(.+ (?:modified|unsaved)) in the (?:window )?title(?: bar)?", r"\1"),
    (r"the (?:modified|unsaved(?: changes)?) (?:mark|marker|indicator) "
     r"(?:is gone|disappears|is removed|has disappeared)(?: from the (?:window )?title(?: bar)?)?",
     "the document is not modified"),
    (r"(.+) (?:shows|appears) as (modified|unsaved)", r"\1 is \2"),
    (r"(?:the )?((?i:bold|italic|underline))s?(?: formatting| style)? (BE) (?:applied|on|active|enabled)",
     r"the \1 button \2 checked"),
    (r"(.*?)\b(?:the|an?) (?:[a-z]+ )?(?:greeting|comment|sentence|phrase|string|word|query|term) (QUOTE)(.*)",
     r"\1\2\3"),
    (r"the (?:product|sum|difference|quotient) (NUMBER .+ (?:the display|[A-Z]\d+))", r"\1"),
    (r"the (?:cursor|selection) (?:has |is )?(?:move[sd] )?(?:down |up )?(?:to|in|on|at) ((?:cell )?[A-Z]\d+)",
     r"\1 is selected"),
    (r"(MESSAGE) ((?:under|below|in|on|at|for|next to) .+?) ((?:BE|has|disappears|clears|goes)\b.*)", r"\1 \3 \2"),
    (r"the (?:selected )?(?:text|selection|paragraph|cell|word|line|heading) (BE) (?:in )?"
     r"(bold|italic|underline|center|justified|left|right)(?:d|ed|s|[- ]aligned)?", r"the \2 button \1 checked"),
    (r"(?:the )?([A-Za-z]+)s (\w+ed (?:to|by|as) .+) are (?:not|no longer) SEEN", r"no \1 is \2"),
    (r"no (.+) (?:is|has been) (?:set|given|chosen|typed|entered)", r"the \1 is empty"),
    (r"(no dialog) is (?:covering|blocking|over) the \w+", r"\1 is open"),
    (r"(.+) (?:drop-?down|dropdown list) (SEEN|BE closed|closes)", r"\1 menu \2"),
    (r"(.+) form for (.+)", r"\1 dialog for \2"),
    (r"(the results?) (?:section|area|panel) (.+)", r"\1 list \2"),
    (r"(.+) (?:does not|no longer) SHOWS any ([a-z]+s)", r"\1 has no \2"),
    (r"nothing (?:is|remains) in (.+)", r"\1 is empty"),
    (r"there is no (next|previous) page", r"\1 is disabled"),
)  # fmt: skip
"""These keep a denial where it is."""
_UNLESS_DENIED = (
    # A thing, and what it says or has.
    (r"(?:(?:APP|the \w+) SHOWS |there is )?(MESSAGE)(?: SEEN)?,? SAYING:? (.+?)(?: SEEN)?", r"\1 says \2"),
    (r"(MESSAGE)(?: SEEN)?[:,]? (QUOTE)(?: SEEN)?", r"\1 says \2"),
    (r"((.+?) SEEN),? SAYING (.+)", r"\1", r"\2 says \3"),
    (r"((.+?) SEEN),? ASKING (.+)", r"\1", r"\2 asks \3"),
    (r"((MESSAGE) SEEN (?:under|below|in|on|next to) .+?),? SAYING (.+)", r"\1", r"\2 says \3"),
    (r"(MESSAGE) that (.+) SEEN", r"\1 says \2"),
    (r"(.+?) ASKING (.+?) SEEN", r"\1 is shown", r"\1 asks \2"),
    (r"(?:an? |the )?(.+? SEEN(?: (?:in|on) .+?)?),? (?:with|and has) (.+) (STATE)", r"\1", r"\2 is \3"),
    (r"(.+? SEEN),? with an? (STATE) (.+)", r"\1", r"the \3 is \2"),
    (r"(.+? SEEN),? with (.+ (?:set to|showing|reading|containing|filled with) .+)", r"\1", r"\2"),
    (r"((?:an? |the )?(.+?) SEEN(?: (?:in|on) .+?)?),? HAVING (.+)", r"\1", r"the \2 has \3"),
    (r"(.+ window) showing ([^ ]+) (SEEN)", r"\1 \3", r"the title contains \2"),
    (r"(?!.* window showing )(an? |the |)(.+?),? HAVING (.+?),? (SEEN)", r"\1\2 \4", r"the \2 has \3"),
    (r"(.+? SEEN),? HAVING (.+)", r"\1", r"\2 is shown"),
    (r"(?!.* window showing )(.+?),? HAVING (.+?),? (SEEN)", r"\1 \3", r"\2 is shown"),
    (r"(.+ SHOWS) (?:\w+ ){1,2}(?:such as|like|including) (.+)", r"\1 \2"),
    (r"(.+?)(?:,? and (?:other|more) \w+|,? and (?:others|more|so on)|, etc|,? among others)", r"\1"),
    (r"(.+) (?:has|shows) (.+) (STATE)", r"\2 is \3 in \1"),
    (r"(.+?) (?:lets|allows|enables) PERSON (?:to )?(.+?)(?: (?:the|this) \w+)?", r"\1 is shown", r"it can \2"),
    (r"the (column|tab|option|button)s are (.+ and .+)", r"there are \1s for \2"),
    (r"APP SHOWS (.+ (?:page|screen|view|dialog|form|tab))", r"\1 is open"),
    (r"APP (?:has |is |am |are )?(?:navigate[sd]?|redirect(?:s|ed)?|move[sd]? on|go(?:es|ne)?|went|return(?:s|ed)?"
     r"|switche?[sd]?|proceed(?:s|ed)?|advance[sd]?|taken|brought|change[sd]|move[sd])(?: back)? to (.+)",
     r"\1 is open"),
    (r"(?:APP|MESSAGE) (thank|welcome)s (.+)", r"it says \1 \2"),
    (r"(.+) is the (STATE) .+", r"\1 is \2"),
    (r"(.+) (is|are) ([^,]+?),? and ([^,]+)", r"\1 \2 \3", r"\1 \2 \4"),
    (r"(.+?)(?:['’]s (?:row|record|entry))? SHOWS (.+) in the (\S+) column", r"the \3 of \1 is \2"),
    (r"(.+ SEEN),? (?:on|at) (the .+ tab)", r"\1", r"\2 is selected"),
    (r"(.+) replace[sd] (.+) (?:in|on) (the .+)", r"\3 changed from \2 to \1"),
    (r"(.+) both (has|have) (.+)", r"\1 \2 \3"),
    (r"(?:an?|the) (?:\w+ )?form HAVING (.+ fields) SEEN", r"\1 are shown"),
    (r"the (\w+) is confirmed", r"it confirms the \1"),
    (r"(.+) (?:uses|is using) (the .+ (?:layout|theme|style|template|format|mode))", r"\2 is selected"),
    (r"(?:the )?(?:\w+ )?progress SEEN(?: for (.+))?", r"a progress bar is shown for \1"),
    (r"an? (?:new )?(\w+) (.*(?:added|inserted|appears?|appeared)) at the (top|bottom|end) of (.+)",
     r"a \1 \2 in \4", r"the new \1 is \3 in \4"),
    (r"(an? .+ (?:button|link)) SEEN (?:for|next to|beside) (.+)", r"\2 has \1"),
    (r"(.+) is the only [a-z]+(?: left)? (?:in|on|under) (.+)", r"only \1 is in \2"),
    (r"((?:QUOTE|MESSAGE) SEEN) at the (?:top|bottom)", r"\1"),
    (r"(.+ SEEN),? with the (?:cursor|focus) (?:in|on) (.+)", r"\1", r"\2 is focused"),
    (r"(.+), returning (?:PERSON )?to the (?:editor|document|main window)", r"\1", "no dialog is open"),
    (r"((.+?) SHOWS .+) without (an? .+)", r"\1", r"\2 does not contain \3"),
    (r"the (?:file|item|folder)(?: (?:appears|is listed|is shown) (?:as|(?:under|with) (?:its|the) new name,?)"
     r"| is (?:called|named)|(?:['’]s)? name is) (.+?)(?: in the list)?", r"the file was renamed to \1"),
    (r"the (first|second|third|last|top) [a-z]+(?: in the (?:list|table))? is (.+)", r"\2 is \1"),
    (r"an? (?:new,? )?(?:empty|blank) ([A-Z]\w+ window SEEN)", r"a \1", "the document is empty"),
    (r"(?:APP|the (?:editor|document)) SHOWS the (?:text|words) ([A-Z][^\x02]*)", r"the document shows \1"),
    (r".+ SHOWS the contents of (/\S*)", r"the location is \1"),
    (r"(.+) is marked with an error", r"\1 is invalid"),
    (r"APP (?:reports|signals|gives|raises) (MESSAGE)", r"\1 is shown"),
    (r"(.+ SEEN) (?:over|on top of|in front of) the [a-z]+", r"\1"),
    (r"(?:the (?:progress|upload|download) (?:of|for) )?(.+?) (?:is at|is|shows) (\d+%)(?: progress| done| \w+loaded)?",
     r"\1 is at \2"),
    (r"(.+?) SHOWS (.+) (after|before|above|below) (.+)", r"\2 is in \1", r"\2 is \3 \4"),
    (r"(the .+?) (?:succeed(?:s|ed)|(?:is|was) successful)", r"\1 is complete"),
    (r"the success (page|screen) (SEEN)", r"the confirmation \1 \2"),
    (r"an? (?:empty[- ]state|no[- ]results)(?: message)? SEEN", "the list is empty"),
    (r"(?:APP|the form) SHOWS (MESSAGE) (for|under|below) (.+)", r"\1 is shown \2 \3"),
    (r"(the .+ (?:field|box|input)) is ready for (?:input|typing)", r"\1 is focused"),
    (r"(.+ SHOWS .+?),? including (.+)", r"\1", r"\2 is listed"),
    (r"(?:[\w-]+ ){1,3}?[\w-]*,? ?(?:such as|like|including) (.+?),? (SEEN|are available)", r"\1 are there"),
    (r"(the .+ (?:tab|page|section|field|box|button|list|option)) of (the .+ (?:dialog|window)) (.+)",
     r"\2 is open", r"\1 \3"),
    (r"(\w+)['’]s (.+ (?:dialog|window|menu) .+)", r"a \1 window is open", r"the \2"),
    (r"(.+ (?:asterisk|STATE)),? (?:indicating|showing|to \w+|for) unsaved changes",
     r"\1", "the document is modified"),
    (r"(the .+ (?:page|screen|view|tab)) (?:is |has )?(?:loaded|loads)", r"\1 is open", "the page is not loading"),
    (r"the \w+ (?:switche[sd]|changes|moves|goes) to (the .+ (?:tab|page|view))", r"\1 is open"),
    (r"(.+) (?:is|has been|was) (?:inserted|added|typed|written) at the (?:start|beginning|top)"
     r" of the (?:file|document|text)",
     r"the document starts with \1"),
    (r"(.+) (?:is|has been|was) (?:inserted|added|typed|appended) (?:at|to) the end of the (?:file|document|text)",
     r"the document ends with \1"),
    (r"(\w+) (?:opens|starts|is open) with (LITERAL)(?: (?:loaded|open|in the (?:active|current) tab))?",
     r"\1 is open", r"the title contains \2"),
    (r"the (.+) button (?:turns|turned|changes|changed|switches) (?:in)?to (?:an? |the )?(.+?)(?: button)?",
     r"the \1 button is gone", r"a \2 button appeared"),
    (r"(\S+\.\w+) (?:has become|becomes|became) (\S+\.\w+)", r"\1 was renamed to \2"),
    (r"(.+) is (?:selected|chosen|set) as (the .+)", r"\2 is \1"),
    # One thing and not another.
    (r"(.+?) (SHOWS|is) (.+?),? (?:instead of|rather than|in place of) (.+)", r"\1 \2 \3", r"\1 does not \2 \4"),
    (r"(.+?) (?:is |are )?(STATE|SEEN),? (?:instead of|rather than|in place of) (.+)", r"\1 is \2", r"\3 is not \2"),
    (r"(?:.+ SHOWS only|.+ only SHOWS) (?:the )?(\D+) ([a-z]+)s", r"every \2 is \1"),
    (r"only (?:the )?(\D+) ([a-z]+)s (?:SEEN|remain)(?: in the \w+)?", r"every \2 is \1"),
    (r"(\S+\.\w+) (?:is|has been) (?:named|called) (.+)", r"\1 was renamed to \2"),
    (r"(.+) (?:SHOWS only|is left with) (.+)", r"only \2 is in \1"),
    (r"(.+) (?:is|are) (?:filtered|narrowed)(?: down)? to (?:show )?(?:only )?(.+)", r"\1 shows only \2"),
    # Changes.
    (r"(.+) ((?:went|goes|grew|shrank|dropped|rose|fell)(?: up| down)?(?: from NUMBER)? to NUMBER) ([a-z]+s)",
     r"the number of \3 in \1 \2"),
    (r"(.+?) (?:has |have )?left (.+)", r"\1 has gone from \2"),
    (r"(.+?) (?:has |have )?join(?:s|ed) (.+)", r"\1 is added to \2"),
    (r"(.+?) (?:has )?gain(?:s|ed) (.+)", r"\2 appeared in \1"),
    (r"(.+) (?:heads|tops|leads) (.+)", r"\1 is first in \2"),
    (r"(.+) is (NUMBER) (lower|higher)(?: than before)?", r"\1 is \3 by \2"),
    (r"all (?:the )?([a-z]+s) (?:are|were|have been) (?:removed|deleted|cleared) from (.+)", r"\2 has no \1"),
    (r"(.+?) (?:has |have )?(?:start(?:s|ed)?|begins?|began|begun)", r"\1 is in progress"),
    (r"(.+) (?:while|as) (.+) loads?", r"\1", r"\2 is loading"),
)  # fmt: skip
"""A denial, a condition or an "or" may reach over all the parts, so these are only for clauses without one."""
_HEDGED = re.compile(
    r"(?:^[Nn]| n)(?:o|ot|ever|one|either|othing)\b(?! [a-z]+ (?:found|available))| (?:or|if|unless|until) "
)
_ASIDE = re.compile(r" (?:that|saying|stating|indicating|reading|asking|whether) .*")


def _compiled(table: tuple[tuple[str, ...], ...]) -> list[tuple[re.Pattern[str], list[str]]]:
    part = re.compile(rf"\b(?:{'|'.join(_PARTS)})\b")

    def spelt(pattern: str) -> str:
        return part.sub(lambda found: f"(?:{spelt(_PARTS[found[0]])})", pattern)

    return [(re.compile(spelt(pattern)), forms) for pattern, *forms in table]


_ALWAYS, _PLAINLY = _compiled(_EITHER_WAY), _compiled(_UNLESS_DENIED)
_OPENER = re.compile(
    r"(?:The|An?|No|All|Only|There|It|I|We|You|Nothing|None|Every|Neither|Text|Confirmation|Error|Message)\b"
)


def paraphrases(clause: str) -> Iterator[list[str]]:
    clause = _OPENER.sub(lambda word: word[0].lower(), clause, 1) if _OPENER.match(clause) else clause
    for pattern, forms in _ALWAYS + ([] if _HEDGED.search(_ASIDE.sub("", clause)) else _PLAINLY):
        if found := pattern.fullmatch(clause):
            yield [re.sub(r" +", " ", found.expand(form)) for form in forms]
