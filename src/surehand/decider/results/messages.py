"""Whether a text on the screen says what a sentence says, in other words or in another order."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from surehand.decider.results.english import (
    DENIALS,
    Word,
    Words,
    beyond,
    content,
    denies,
    listed,
    read,
    roots,
    roots_of,
)
from surehand.decider.results.kinds import RECORDS
from surehand.decider.results.layout import FIELDS
from surehand.decider.results.scene import Scene
from surehand.naming import ITEMS
from surehand.screen import Control

_TROUBLE = re.compile(
    r"\b(?:errors?|failed|failure|could ?n[o'’]t|(?:cannot|can['’]t)(?! be undone)|unable to|invalid|incorrect"
    r"|denied|went wrong|declined"
    r"|rejected|not (?:found|valid|allowed)|is required|do(?:es)? ?n[o'’]t (?:exist|match)|already exists|timed out"
    r"|fehler|fehlgeschlagen|erreur|échec|errore|erro|fout|ошибка)\b",
    re.I,
)
_COMPLAINT = re.compile(
    r"\b(?:required|must|already (?:taken|in use)|exceed\w+|refused|expired|blocked|restricted|forbidden|unavailable"
    r"|wrong|missing|insufficient|not enough|connection lost|too \w+|please (?:fill|enter|choose|select))\b",
    re.I,
)
"""These are an error if they come in answer to a step, and else only a hint."""
DEEDS = listed(
    "save update create add send submit apply place confirm book upload download delete remove move copy rename archive"
    " restore publish post import export share change solve resolve return renew assign mark invite subscribe register"
    " approve accept install reserve pay receive enable disable turn attach merge duplicate clear record verify"
    " generate replace"
)
"""What a message of success says was done. Any other verb may be bad news, as "expired" is."""
_PARTLY = re.compile(r"\b(\d+) (?:out )?of (?!\1\b)\d+")
_NO_TROUBLE = re.compile(r"\b(?:no|0|zero|without) (?:errors?|failures?|failed)\b|\b(?:errors?|failed): *0\b", re.I)
_ORDER = re.compile(r"(?:please )?(?:enter|choose|select|provide|type|fill|pick|use)\b", re.I)
_NOT_YET = listed(
    "will would can may might should must if when once until unless being about almost nearly partly partially pending"
    " awaiting waiting scheduled queued ready click press ago"
)
_SUCCESS = listed("complete success")
_UNSAID = listed("could ca can wo any action yet still already just")
_ANYTHING = listed("change file document data work operation action form everything")
"""What a bare "Saved" may be about."""
_MARKING = listed("mark")
_STORED = listed("save update")
_ALIKE = (_STORED, listed("create add"), listed("apply accept"))


def is_trouble(text: str) -> bool:
    return _TROUBLE.search(_NO_TROUBLE.sub("", text)) is not None


def is_complaint(text: str) -> bool:
    return _COMPLAINT.search(text) is not None


def is_good(text: str) -> bool:
    said = read(text)
    done = any(
        (word.past and word.roots & DEEDS) or word.roots & (_SUCCESS | {"successfully", "thank"}) for word in said
    )
    doubtful = denies(said) or is_trouble(text) or is_complaint(text) or _PARTLY.search(text)
    not_yet = any(word.text in _NOT_YET - {"will", "can", "ready"} for word in said) or text.endswith(("?", "…", "..."))
    return done and not (doubtful or not_yet or re.search(r"\b(?:will|can|to) be\b", text.partition(". ")[0]))


def texts(scene: Scene, among: Iterable[Control] | None = None) -> list[Control]:
    """What the application says, which a caption, a field or a row is not."""
    return [
        control
        for control in (scene.layout.controls if among is None else among)
        if control.name and not control.unsure and control.id not in scene.ignored
        if control.id not in scene.layout.captions or control.id not in scene.layout.record_of
        if control.type in ("Text", "StatusBar")
        or {"alert", "dialog"} & set(control.states)
        or _is_alone(control, scene)
    ]


def new_titles(scene: Scene) -> list[Control]:
    """A page that has just come may tell the outcome in its title."""
    pages = (c for c in scene.layout.controls if c.type == "Document" and c.value is None and scene.before)
    return list(filter(scene.is_fresh, pages))


def _is_alone(control: Control, scene: Scene) -> bool:
    """A line of a log, or a list's word on why it has no rows."""
    record = scene.layout.record_of.get(control.id)
    return (
        control.type in ITEMS
        and bool(control.row)
        and (not record or (len(record) == 1 and control.name.endswith(".")))
    )


def says_none(noun: str, scene: Scene) -> bool:
    """Whether a text such as "No contacts found" stands in place of the rows."""
    general = not beyond(content(noun), RECORDS | {"list", "table"})
    said = (content(c.name)[1:3] for c in texts(scene) if re.match(r"(?:No|0) ", c.name))
    nouns = RECORDS | scene.layout.row_nouns | {"match"} if general else roots(noun)
    return not scene.layout.main and any(roots_of(words) & nouns for words in said)


def is_notice(control: Control, scene: Scene) -> bool:
    """Whether the application marks it as a message."""
    return any(c.type == "StatusBar" or "alert" in c.states for c in (control, *scene.look.around(control)))


def announces(clause: str, scene: Scene) -> bool:
    """ "The upload is complete", where a text reads "Upload complete"."""
    if len(content(clause)) < 2 and not any(word.past for word in content(clause)):
        return False
    if re.search(r"\bconfirms\b| (?:is|are) (?:not )?on$", clause):  # A switch's label would have all its words.
        return False
    clause = shortened(re.sub(r"^(?:[Tt]he user is|I am) ", "you are ", clause), scene)
    for control in (*texts(scene), *new_titles(scene)):
        same = [word.text for word in content(control.name)] == [word.text for word in content(clause)]
        news = is_notice(control, scene) or (scene.before and scene.is_fresh(control))
        if same and not re.search(r"[?:]\s*$|\bto be\b", control.name) and len(content(clause)) > 1:
            if _denied(read(clause)) == _denied(read(control.name)) and _in_step(clause, control.name):
                return True
        elif news and control.id not in scene.layout.record_of and says(control.name, clause, strict=True):
            return True
    return False


def shortened(clause: str, scene: Scene) -> str:
    """A message says "code" for the promo code, if no other field is a code."""
    labels = {c.name.lower() for c in (*scene.layout.controls, *scene.earlier.layout.controls) if c.type in FIELDS}
    for label in labels:
        last = label.rpartition(" ")[2]
        alone = last.isalpha() and label in clause.lower() and sum(other.endswith(last) for other in labels) == 1
        if alone and not any(label in control.name.lower() for control in texts(scene)):
            clause = re.sub(re.escape(label), last, clause, flags=re.I)
    return clause


def says(text: str, clause: str, strict: bool = False) -> bool:
    """`strict` is for a clause that tells what has happened, and not just what a message is about."""
    said = tuple(word for word in content(clause) if word.text not in DENIALS - {"off", "out"} or _fails(word))
    said = tuple(word for word in said if word.text not in _UNSAID)
    for statement in filter(content, _statements(text)):
        if strict and statement.rstrip().endswith(("?", ":")):
            continue
        if (own := _own_words(_in_its_words(said, statement), statement)) and _agrees(own, clause, statement, strict):
            return True
    return False


def _statements(text: str) -> Iterator[str]:
    parts = re.split(r"(?<=[.!?;])\s+|,? but |\n", text[:2000])
    yield from parts
    if len(parts) > 1 and not denies(read(text)) and "?" not in text:
        yield text


def _in_its_words(said: Words, statement: str) -> Words:
    """What was "saved" may be "updated" there."""
    theirs = [word for word in read(statement) if word.past]

    def twin(word: Word) -> Word:
        alike = next((group for group in _ALIKE if word.past and word.roots & group), frozenset())
        return word if word.roots & roots(statement) else next((w for w in theirs if w.roots & alike), word)

    return tuple(map(twin, said))


def _fails(word: Word) -> bool:
    return "fail" in word.roots


def _own_words(said: Words, statement: str) -> Words:
    """The clause's words that the statement has, if it accounts for the others too."""
    known = roots(statement) | ({"fail"} if is_trouble(statement) else set())
    theirs = content(statement)
    if "successfully" in known:
        known |= _SUCCESS
    missing = beyond(said, known)
    bare = len(theirs) == 1 and theirs[0].past
    if missing and bare:
        missing = beyond(missing, _ANYTHING)
    if missing and any(word.past and word.roots & _STORED for word in theirs) and "change" in roots_of(said):
        return () if beyond(missing, _STORED | {"change"}) else tuple(word for word in theirs if word.past)
    return () if missing else tuple(word for word in said if word.roots & known)


def _denied(words: Words, of: frozenset[str] | None = None) -> bool:
    """ "0 files" denies what is said of files."""
    none = (b for a, b in pairwise(words) if a.text == "0" and not b.numeric)
    return denies(words) or any(of is None or word.roots & of for word in none)


def _agrees(said: Words, clause: str, statement: str, strict: bool) -> bool:
    ours, theirs = read(clause), read(statement)
    failed = is_trouble(statement) and "fail" in roots_of(said)
    if _denied(ours) != (_denied(theirs, roots_of(ours) if _denied(ours) else None) or failed) or not _in_step(
        clause, statement
    ):
        return False
    if sum(word.text in ("not", "no", "never") for word in ours) + any(map(_fails, ours)) > 1:
        return False  # "Did not fail".
    if _ORDER.match(statement) and re.search(r"\b(?:is|are|was|were|been)\b", clause):
        return False  # "Enter a valid address" does not say that the address is valid.
    known = roots_of(said)
    if _denied(ours):
        return not strict or not _has_more_between(known, statement)
    if is_trouble(statement) and not is_trouble(clause) and any(word.past for word in said):
        return False
    unsaid = beyond(content(statement), roots_of(ours) | known)
    told = any(word.past or word.roots & _SUCCESS for word in said)
    done = strict or told or (read(statement)[0].ongoing and not any(word.ongoing for word in said))
    if done and any(word.text in _NOT_YET or word.text == "%" for word in unsaid):
        return False
    if strict and not told and beyond((word for word in unsaid if not word.numeric), _UNSAID):
        return False
    if done and _PARTLY.search(statement) and not _PARTLY.search(clause):
        return False
    if done and (re.search(r"\bto be\b|\?", statement) or statement.rstrip().endswith(("…", "..."))):
        return False
    if not failed and not all(_same_tense(word, theirs) for word in said):
        return False
    first = content(statement)[0]
    # "Complete your order" is an order to the reader, and "Sent messages" a heading.
    leads = len(said) > 1 and first.roots & said[-1].roots and not any(w.numeric or w.proper for w in theirs[1:])
    if done and leads and not (first.past and re.search(r"[.!]$| (?:the|your|an?) ", statement)):
        return False
    return not strict or not (
        _has_more_between(known, statement) or any(word.past for word in beyond(unsaid, _MARKING))
    )


def _same_tense(word: Word, theirs: Words) -> bool:
    twins = [other for other in theirs if other.roots & word.roots]
    if not twins or any(other.text == word.text for other in twins):
        return True
    if word.past:
        return any(other.past for other in twins) or bool(roots_of(theirs) & (_SUCCESS | {"successfully"}))
    return not word.ongoing or any(not other.past for other in twins) or word.text.endswith("ings")


def _has_more_between(known: frozenset[str], statement: str) -> bool:
    """ "Order cancellation confirmed" does not say that the order is confirmed; "Order 17 confirmed" does."""
    theirs = content(statement)
    at = [index for index, word in enumerate(theirs) if word.roots & known]
    between = beyond(theirs[at[0] : at[-1]], known | DENIALS | _UNSAID | _MARKING) if at else ()
    return any(word.text.isalpha() and not word.proper for word in between)


def _in_step(clause: str, statement: str) -> bool:
    """Numbers and names must come in the same order, and with the same neighbours."""
    ours, theirs = read(clause), read(statement)
    shared = roots(statement)
    left = iter(word.text for word in theirs)
    if not all(word.text in left for word in ours if word.numeric):
        return False
    for step in (1, -1):
        pairs = list(pairwise(theirs[::step]))
        for one, other in pairwise(ours[::step]):
            bound = other.numeric and one in content(clause) and not one.numeric
            bound = bound or (step == 1 and one.text in ("from", "to", "by", "in", "on") and other.proper)
            rivals = [b for a, b in pairs if a.roots & one.roots and (b.numeric if other.numeric else b.proper)]
            if bound and other.roots & shared and rivals and all(rival.text != other.text for rival in rivals):
                return False
    return True
