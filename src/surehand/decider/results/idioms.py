"""Turns of phrase that say no more than a plain word does. A sentence that cannot be judged is tried without them."""

import re

from surehand.decider.results.english import NUMBER
from surehand.quoting import QUOTE

_IS = r"(?:is|are|was|were|gets?|ha(?:s|ve) been)"
_LITERAL = rf"(?:{QUOTE}|{NUMBER}(?=$|[ ,])|\S+[.@]\w+|/\S*)"
_PLAIN = (
    # Words that pick out nothing.
    ("", r"(?:to|for) (?:the user|me|us|you)(?=$|,| and | with )|from (?:view|sight)|on (?:the )?screen(?=$| and )"),
    ("", r"(?:small|little|simple|standard|usual|brief|dedicated|existing|detailed|decimal|shopping|various)"
     rf"(?= [a-z]{{3}})|(?:typed|entered|pasted)(?= \w+ {QUOTE})"),
    ("", r"(?<=bar )at the (?:bottom|top)|(?:among|in) its (?:entries|items|options)|by default|as before$"),
    ("", r"(?<=button |..icon )(?:in|on) the tool ?bar"),
    ("", rf"(?:the|its) (?:old |previous |original |full )?(?:name|value|header|label),?(?= {QUOTE}| \S+\.\w)"),
    ("", r"green(?= (?:success|confirmation|(?:\w+ )?(?:says|reads|confirms)))|red(?= (?:error|warning|validation))"),
    ("the", r"(?:[Tt]he (?:system|app|application|dialog|toolbar|window)|[A-Z]\w+)['’]s(?= (?:preferences|settings))"
     r"|[Tt]he (?:main )?(?:system|app|application|dialog|toolbar)['’]s"),
    ("", r"(?<=dialog )with (?:multiple|several) tabs|(?<=rows )of data"),
    # Things.
    ("the To field", r"[Tt]he recipient(?: field| address| box)?"),
    ("the From field", r"[Tt]he (?:sender(?: field| address| box)?|From address)"),
    ("folder", r"sub(?:folder|directory)"),
    ("folders", r"sub(?:folders|directories)"),
    ("button", r"(?<=[a-z] )arrow"),
    ("menu", r"drop-?down menu"),
    ("the status bar", r"[Tt]he (?:\w+ )?(?:counter|count|indicator|text|line) at the bottom"),
    ("the first", r"[Tt]he (?:top|topmost)(?= [a-z])"),
    ("the result", r"[Tt]he (?:result|answer) (?:field|box|area|line)"),
    (r"the \1 count", r"[Tt]he number of (word|character|line)s"),
    ("presentation", r"(?:slide )?deck"),
    ("the editor", r"(?:[Tt]he )?(?:[Ee]dit(?:or|ing) (?:window|pane|area|view)|[Tt]ext (?:area|pane|view))(?:['’]s)?"
     r"(?: (?:contents?|text))?"),
    ("result", r"output(?= is| shows| reads)|result of the [a-z]+"),
    ("list", r"list of [a-z]+s(?=$|,| and )|listing(?=$|,| and )"),
    ("an asterisk", r"[Aa]n? (?:leading |trailing )?(?:asterisk|star|\*)(?: (?:mark|symbol|character|prefix))?"),
    (r"the \1 menu appears", r"[Aa] (?:drop-?down(?: menu)?|menu) (?:appears|opens) (?:under|below|beneath) (\S+)"),
    ("the title shows an asterisk", r"[Aa]n asterisk (?:appears|is shown|is added) (?:in|to|before|in front of) "
     r"the (?:window )?title(?: bar)?"),
    # Coming and going.
    ("is shown", rf"{_IS} (?:presented|rendered|revealed|exposed|brought up|on show|in place|loaded(?= in | into ))"
     r"|comes into view|slides (?:in|open)|emerges"),
    ("is open", rf"{_IS} (?:pulled|dropped) down|(?:springs|pops) open|(?<=menu )unfolds"
     r"|(?<=dialog |window )is ready for (?:input|an? [a-z ]+)$"),
    (r"the \1 is open", r"[A-Z]\w+ (?:opens|brings up|displays) (?:the|its|an?) (.+ (?:dialog|window))$"),
    ("is listed", r"can be found"),
    ("is renamed to", rf"{_IS} renamed(?= [^ ]+$)"),
    ("is gone from", rf"{_IS} (?:taken (?:off|out of)|dropped from)|drops (?:off|out of)"),
    ("is gone", rf"(?<=dialog |window |..menu )(?:shuts|{_IS} (?:shut|exited))|fades (?:out|away)|is out of the way"),
    # States.
    ("became available", r"lights up|lit up"),
    ("clickable", r"selectable"),
    ("unavailable", r"ghosted|faded|un(?:clickable|selectable|usable)"),
    ("is checked", r"has (?:the|a) (?:radio (?:mark|dot)|dot|bullet)"),
    ("is selected", r"is marked as the (?:current|active|selected) [a-z]+"),
    (r"is \1", r"(?:appears|looks) (disabled|enabled|checked|selected|greyed out)"),
    ("starts with", r"is prefixed (?:with|by)"),
    ("pressed", r"pressed down|engaged|depressed|pushed in"),
    ("is", r"(?:turns|goes|ends up|is formatted)(?: in| as)?(?= (?:\w+ed|active|blank|empty|bold|italics?)$)"),
    (r"\1 is unchecked", r"[Tt]he (?:check ?)?box (?:next to|beside|for) (.+) is (?:empty|clear|cleared)"),
    ("", r"[Tt]he (?:check ?box|toggle|switch) (?:next to|beside)"),
    # Values.
    ("is", r"defaults to|points (?:to|at)(?: the root,?)?"),
    ("is", rf"{_IS} (?:preset|configured|specified|fixed) (?:to|as|at)|works out (?:to|as|at)"),
    ("shows", rf"(?:returns|yields|outputs|gives|indicates|reports|registers)(?= {_LITERAL})"),
    (r"the \1 is \2", rf"[Tt]he (result|answer|total|sum),? ({_LITERAL}),? is (?:shown|displayed)"),
    (r"the location is \1", r"(?:[Tt]he file \w+|[A-Z]\w+) (?:is open|opens|is) (?:at|in|on) (/\S*)"),
    (r"\1", r"[Tt]he (?:[A-Z]+ )?(?:formula|value|content|text) (?:in|of) (?:cell )?([A-Z]\d+)"),
    (r"the \1 is", r"[Tt]he status bar (?:shows|puts) the cursor (?:at|in|on) (line|column)"),
    (r"\1 is open and the document is empty", r"([A-Z]\w+) (?:launches|opens|starts) with an? (?:new,? )?"
     r"(?:blank|empty|untitled) (?:document|file)$"),
    ("is on", r"is in (?:use|effect|force)"),
)  # fmt: skip
_PATTERNS = [(re.compile(rf"(?<![^ ])(?:{pattern})(?![^ ,;])"), plain) for plain, pattern in _PLAIN]


def without_idioms(text: str) -> str:
    for pattern, plain in _PATTERNS:
        text = " ".join(pattern.sub(plain, text).split()).replace(" ,", ",")
    return text
