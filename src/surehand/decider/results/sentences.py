"""Takes a sentence apart: into clauses, and a clause into its subject, its denial and a plain predicate."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_ADVERBS = re.compile(
    r",? (?:right now|at the moment|as expected|once again|for now|by now|in the way|at all|so far|this time)\b"
    r"| (?:as well|too|next to it|beside it)(?=,|$| and )"
    r"|(?<!\bis)(?<!\bare) (?:on the (?:left|right)$|(?:at|in|on|near) the (?:top|bottom|upper|lower|left|right)"
    r"(?:[- ](?:left|right|hand|corner|side))* of the (?:page|screen|window)\b)"
    r"|(?<!just as)(?<!,) (?:now|still|currently|already|just(?! as)|again|also|indeed|yet|clearly|finally|successfully"
    r"|correctly|properly|completely|fully|actually|then|immediately|briefly|visibly|temporarily|accordingly|entirely"
    r"|automatically(?= \w)|separate|instead(?! of))(?=[ ,]|$)"
    r"|(?:(?<= are)|(?<= have)) (?:both|all)(?= [a-z]+(?: |$))"
    r"|^according to the (?:status bar|page|screen|footer),? "
    r"|^(?:(?:now|then|finally|afterwards?|as a result|currently),? |"
    r"(?:verify|check|confirm|ensure|make sure|expect) that )",
    re.I,
)
_SPELT_OUT = (
    (r"\bcan(?:not|['’]t)\b", "can not"),
    (r"\bwon['’]t\b", "will not"),
    (
        r"(?<= )(?:is |are |has been |was )?(?:updat|chang|refresh)e[sd]? to (show|display|read|reflect|list)\b",
        r"\1s",
    ),
    (r"(?<= )(?:reflects|describes|presents|features|reveals)(?= )", "shows"),
    (r"(?<= )(?:keeps|retains)(?= (?:the value|the text|\x02))", "holds"),
    (r"(?<= )consists of\b", "is exactly"),
    (r"(?<= )(?:gains|gets)(?= an? (?:leading )?(?:asterisk|star|\*))", "shows"),
    (r"(?<= )(?:goes|turns|went|turned) (?=gr[ae]y$)gr[ae]y", "is greyed"),
    (r"(?<= )(?:gives|offers|provides) (?:a|the) choice (?:between|of)\b", "offers"),
    (r"(?<= )(?:changes?|updates?|changed|updated) to (include|contain)\b", r"\1s"),
    (r"(?<=[Tt]he )(?:renamed|new) (?:file|folder) (?=\S+\.\w)", "file "),
    (r"(?<= )(?:has |have )?(?:begins?|began|begun|start(?:s|ed)?) (?=[a-z]+ing\b)", "is "),
    (r"(?<= saved )(?:under|with) the (?:file ?)?name\b", "as"),
    (r"(?<= )(?:the )?(?:details|information|info) (?:of|for|about|on) (?=\S+\.\w+$)", ""),
    (r"(?<= )pre-?(?=selected|checked|filled|populated)", ""),
    (r"(?<= )populated with\b", "filled with"),
    (r"(?<= )than it was(?: before)?\b", "than before"),
    (r"(?<= )(?:sits|is waiting|is blinking|is placed|is positioned)(?= (?:in|on|at) )", "is"),
    (r"(?<=[a-z] )#(?=\d)", ""),
    (r"\bI['’]m\b", "I am"),
    (r"\b([Ww]e|[Yy]ou)['’]re\b", r"\1 are"),
    (r"(?<=\bis) left(?= [a-z])|(?<=\bbeen) left(?= [a-z])| each(?= ha| sh| con)| in it$", ""),
    (r",? (?:without(?: any)?|with no) (error|warning)s?(?: message)?$", r" and no \1 is shown"),
    (r"^(?:Nobody|No one|Nothing) (from|named|called|by)\b", r"No row \1"),
    (r"^Some(?:one|body|thing) (from|named|called|by)\b", r"A row \1"),
    (r"(?<= )(?:at|along) the (?:top|bottom) of (?=the dialog)", "in "),
    (r"(?<= )filtered out\b", "hidden"),
    (r"(?<=\w)n['’]t\b(?!\xa0)", " not"),
    (r"\b([Tt]here|[Ii]t|[Nn]othing)['’]s\b", r"\1 is"),
    (r"\bnot (.*) any ?(?:more|longer)\b", r"no longer \1"),
    (r" any ?(?:more|longer)\b", ""),
)
_PLACE = r"(?:in|on|under|inside|within|at|for|among)"
_TURNS = (
    (r"(?:i|we|you|the user) (?:can |should |will )?(not |no longer )?sees? (.+)", r"there is \1\2"),
    (r"(?:i|we|you|the user) (?:am|are|is) (?:offered|shown|presented with) (.+)", r"there is \1"),
    (r"(?:i|we|you|the user) (?:am|are|is) (?:told|informed|notified|warned) (.+)", r"it says \1"),
    (r"(?:i|we|you|the user) (?:am|are|is) (?:asked|prompted) (.+)", r"it asks \1"),
    (r"(?:i|we|you|the user|the browser) (?:am|are|is|lands?|landed) (?:back )?(?:on|at|taken to) (.+)", r"\1 is open"),
    (r"(?:the )?(?:cursor|caret) is (?:in|on|at) (line|column) (\d+)", r"the \1 is \2"),
    (
        r"(?:the )?(?:text |keyboard |input )?(?:cursor|caret|focus) "
        r"(?:is(?: back)?|(?:has )?(?:move|return)(?:e?d|s)|sits) (not |no longer )?(?:in|on|to|into) (.+)",
        r"\2 is \1focused",
    ),
    (r"nothing (?:is|has been|was) (?:typed|entered|written) (?:in|into|as) (.+)", r"\1 is empty"),
    (r"there is nothing in (.+)", r"\1 is empty"),
    (r"the selection (?:is|(?:has )?move[sd]) (?:on|at|to) (.+)", r"\1 is selected"),
    (r"nothing (?:has )?(?:happened|happens|changed|changes)(?: (?:in|on) (.+))?", r"it \1 is unchanged"),
    (r"the (?:dialog|window|page|app) is on (?:its|the) (.+ tab)", r"the \1 is selected"),
    (r"(?:the )?contents of (\S+) are (?:listed|shown|displayed|showing)", r"\1 is open"),
    (
        r"only the main window is (?:open|left|shown)|(?:i|we|you|the user|focus) (?:am|are|is) back (?:in|at) the "
        r"(?:editor|document|main window)|the main window (?:is back(?: in front| in focus)?|regains focus)",
        r"no dialog is open",
    ),
    (r"an? (?:new,? )?(?:empty|blank) (\w+) (?:is (?:open|shown|displayed|visible)|appears|opens)", r"the \1 is empty"),
    (r"((?:slide|page) \d+ is(?: not| no longer)?) the (?:current|active) \w+", r"\1 shown"),
    (r"there (?:is|are) unsaved changes(?: in the \w+)?", r"the document is modified"),
    (r"there (?:is|are) no (?:longer any |more )?unsaved changes", r"the document is not modified"),
    (r"the title (?:bar )?marks (.+) as (modified|unsaved)", r"\1 is \2"),
    (r"the status bar (?:gives|shows|reports|lists) (.+) as (.+)", r"\1 is \2"),
    (r"(?:i|we|you|the user) can (.+)", r"it can \1"),
    (r"the (?:page|view|dialog|app|window) (?:has )?(?:switched|changed|moved|went) to (the .+)", r"\1 is open"),
    (r"(?:the \w+|\S+) (?:is showing|shows) its (.+ (?:screen|page|tab))", r"the \1 is open"),
    (
        r"(?:the (?:text|words?) )?(\x02\d+\x03) (?:is|was|has been) (?:typed|entered|inserted|pasted)",
        r"the document contains \1",
    ),
    (r"(.+) are (?:named|called) (.+)", r"\1 named \2 are there"),
)  # fmt: skip
"""Other ways to start a clause, each with its plain form."""
_THERE_IS = re.compile(r"there (?:is|are|should be|will be|remains?) (?:(no longer|not|no) )?(.+?)(?: left)?", re.I)
_HELPERS = re.compile(
    r"(?:(?:is|are|was|were|be|been|gets?|got|becomes?|became|stays?|stayed|remains?|remained|has|have|does|do|did"
    r"|should|must|will|to(?= be)|not|no longer|never)(?: |$))*"
)
_COPULA = re.compile(r"\b(?:is|are|was|were|be|been|gets?|got|becomes?|became|stay\w*|remain\w*)\b")
_EVENT = re.compile(r"\b(?:got|became|ha(?:s|ve) become)\b|\b(?:was|were|been) (?=turned|switched|toggled)")
VERBS = re.compile(
    r"(?:^| )(?:is|are|was|were|has|have|not|no longer|or|if|unless|until|when|whether|because|but"
    r"|instead|rather)(?: |$)"
)
"""No subject has one of these, unless it has swallowed a clause."""


class Reading(NamedTuple):
    subject: str
    predicate: str
    """It starts with "is", "has" or another verb, and has no denial."""
    denial: str
    event: bool
    """It says that this has come about, so that it was not so before."""


def plain(text: str, labels: Iterable[str]) -> str:
    """Without contractions and adverbs. The words of a label on the screen are tied, so that none reads as grammar."""
    lowered = text.lower()
    found = {label for label in labels if " " in label and label.lower() in lowered and not _COPULA.search(label)}
    for label in sorted(found, key=len, reverse=True):
        pattern = rf"(?<![\w\xa0])(?=[A-Z])(?!The |An? |No )(?i:{re.escape(label)})(?![\w\xa0])"
        text = re.sub(pattern, lambda words: words[0].replace(" ", "\xa0"), text)
    for pattern, spelt in _SPELT_OUT:
        text = re.sub(pattern, spelt, text)
    return _ADVERBS.sub(lambda found: found[0] if found[0][1:2].isupper() else "", text)


def _turned(clause: str) -> Iterator[str]:
    for pattern, form in _TURNS:
        if found := re.fullmatch(pattern, clause, re.I):
            clause = " ".join(filter(None, found.expand(form).split(" "))).replace("it the ", "the ")
            break
    if fronted := re.fullmatch(rf"({_PLACE} [^,]+), (.+)", clause, re.I):
        where = fronted[1][0].lower() + fronted[1][1:]
        yield from (f"{one} {where}" for one in _turned(fronted[2]))
    elif there := _THERE_IS.fullmatch(clause):
        verb = {"": "is", "no longer": "is no longer"}.get((there[1] or "").lower(), "is not")
        subject = there[2] if there[1] is None or re.match(r"an? |any ", there[2]) else f"any {there[2]}"
        yield f"{subject} {verb} there"
        for joint in re.finditer(rf"(?: left)? (?={_PLACE} )", subject):
            yield f"{subject[: joint.start()]} {verb} there {subject[joint.end() :]}"
        if state := re.fullmatch(r"(.+) (open|shown|displayed|visible|showing|listed|selected|present)", subject):
            yield f"{state[1]} {verb} {state[2]}"
    else:
        yield clause


def readings(clause: str) -> Iterator[Reading]:
    """Every way to cut a clause in two."""
    for text in _turned(clause):
        for space in re.finditer(" ", text):
            subject, rest = text[: space.start()], text[space.end() :]
            if VERBS.search(subject):
                break
            yield from _predicates(subject, rest)


def _predicates(subject: str, rest: str) -> Iterator[Reading]:
    helpers = found[0] if (found := _HELPERS.match(rest)) else ""
    core = rest[len(helpers) :]
    denials = re.findall(r"\b(?:not|no longer|never)\b", helpers)
    if none := re.fullmatch(r"(?:no|none of|neither(?: of)?) (.+)|(nothing)( .+)?", subject, re.I):
        subject = f"any {none[1]}".replace(" nor ", " and ") if none[1] else f"anything{none[3] or ''}"
        denials.append("no")
    if len(denials) > 1:
        return
    denial, event = "".join(denials).replace("never", "not"), bool(_EVENT.search(rest))
    if _COPULA.search(helpers):
        yield Reading(subject, f"is {core or ('there' if 'remain' in helpers else '')}", denial, event)
    elif re.search(r"\bha(?:s|ve) $", helpers):
        yield Reading(subject, core, denial, event)
        if not re.fullmatch(r"(?:[a-z]+ed|done|gone|sent)(?: (?:[a-z]+ing|(?:to|in|from|with) .+))?", core):
            yield Reading(subject, f"has {core}", denial, event)
    else:
        yield Reading(subject, core, denial, event)


def several(phrase: str) -> list[str]:
    """ "Create and Discard buttons" are two things, with a noun in common; so are "columns for A and B"."""
    parts = re.split(r",? (?:and|or|nor) |, ", re.sub(r"^(?:both|any) (?=.* and )", "", phrase, flags=re.I))
    if len(parts) == 1:
        return parts
    if first := re.fullmatch(r"((?:the )?[a-z]+s (?:for|named|called|labell?ed)) (.+)", parts[0], re.I):
        return [f"{first[1]} {part}" for part in (first[2], *parts[1:])]
    last = re.fullmatch(r".+?( (?:[a-z]+s|field|button|box|tab))", parts[-1])
    noun = last[1] if last else ""
    bare = (not (part.endswith(noun.rstrip("s")) or re.match(r"\d+ ", part)) for part in parts[:-1])
    return [*(part + noun * lacks for part, lacks in zip(parts, bare, strict=False)), parts[-1]]
