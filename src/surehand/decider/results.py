"""Whether an expected result, written as a sentence, is on the screen.

A sentence must fit the forms here from end to end. Any other cannot be judged, and is never taken as met.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from surehand.checks import Evidence, Verdict, every, negate
from surehand.decider import presence, values
from surehand.decider.claims import THE, Claim
from surehand.decider.fits import fits, only_fit
from surehand.decider.protocol import Question
from surehand.decider.wording import words
from surehand.quoting import QUOTE, Masked
from surehand.screen import Control

Rule = Callable[[Claim, Evidence], Verdict]

_LONGEST = 500
_VALUE = rf"(?:{QUOTE}|[-−$€£]?\d(?:[\d.,]*\d)?%?)"
_SHOWN = (
    "open|opened|shown|showing|visible|displayed|there|present|listed|running|loaded|launched|up|on (?:the )?screen"
)
_PARTS = {
    "SUBJECT": r"(?P<subject>.+?)",
    "IS": r"(?:is|are|was|gets|becomes|stays|remains|has been|have been|should be|will be|to be)(?: now| still)?",
    " NOT": r"(?: (?P<denial>not|no longer))?",
    " DOES": r"(?: (?:does |do |should )?(?P<denial>not|no longer))?(?: now| still| should| will| to)?",
    "SHOWN": _SHOWN,
    "GONE": "closed|gone|hidden|dismissed|absent|removed|deleted",
    "APPEARS": "open(?:s|ed)?|appear(?:s|ed)?|shows? up|exists?|load(?:s|ed)|start(?:s|ed)|launche[sd]",
    "CLOSES": "close[sd]?|disappear(?:s|ed)?|go(?:es)? away|gone",
    "COUNT": r"\d{1,9}|one|two|three|four|five|six|seven|eight|nine|ten",
    "STATE": "|".join(values.STATES),
    "HOLDS": r"(?:contain|include|show|display|say|ask|read|list|mention|hold|equal)s?|(?:start|begin|end)s? with"
    r"|ha(?:s|ve)(?: the value)?|is (?:show|display)ing",
    "VALUES": r"(?:(?:the|an?) (?:text|value|words?|message|number|name|line|heading|file|item|entry) )?"
    rf"(?P<values>{_VALUE}(?:(?:, |,? and ){_VALUE})*)",
    "WORDS": r"(?P<words>[^\x02]+?)",
    "NAME": r"(?P<words>(?-i:[A-Z\d])[^\x02]*|\S+[.@]\w+)",
    " THERE": r"(?: again| on (?:the )?(?:page|screen))?",
    "THE ": THE,
}
_FORMS: tuple[tuple[str, Rule], ...] = (
    (r"there (?:is|are) (?P<words>COUNT) (?:rows?|items?|entries) in SUBJECT", values.rows),
    (r"there (?:is|are)(?: (?P<denial>no(?: longer)?))? SUBJECT THERE", presence.there),
    (r"(?:i|you|we) (?:can |should )?see SUBJECT THERE", presence.there),
    (r"(?P<denial>no) SUBJECT (?:IS (?:SHOWN)|appears?) THERE", presence.there),
    (r"an? (?:new,? )?(?P<how>empty|blank) SUBJECT (?:IS (?:SHOWN)|appears|opens)", values.holds),
    (r"SUBJECT IS NOT (?P<how>SHOWN) THERE", presence.there),
    (r"SUBJECT IS (?P<denial>GONE) THERE", presence.there),
    (r"SUBJECT (?:has |have |to |should )?(?P<denial>CLOSES)", presence.there),
    (r"SUBJECT DOES (?:has )?(?P<how>APPEARS) THERE", presence.there),
    (r"SUBJECT IS NOT (?:active|in front|in the foreground)", values.active),
    (r"SUBJECT IS NOT (?P<how>STATE)", values.state),
    (r"SUBJECT DOES ha(?:s|ve) (?:the )?(?:keyboard )?(?P<how>focus)", values.state),
    (r"SUBJECT IS NOT (?P<how>empty|blank|cleared)", values.holds),
    (r"SUBJECT (?:ha(?:s|ve) NOT changed|changes)", values.changed),
    (r"SUBJECT(?: now| still)? (?:has|contains|shows|lists) (?P<words>COUNT) (?:rows?|items?|entries)", values.rows),
    (r"SUBJECT DOES (?P<how>HOLDS):? VALUES", values.holds),
    (r"SUBJECT IS NOT (?:(?P<how>set to|equal to|titled|exactly) )?VALUES", values.holds),
    (r"SUBJECT (?:changes to|has changed to|becomes|goes back to|returns to) VALUES", values.holds),
    (r"VALUES IS NOT (?P<how>selected|chosen) in SUBJECT", values.chosen),
    (r"VALUES (?:IS NOT(?: (?:SHOWN))?|appears?) (?P<how>in|on) SUBJECT", values.holds),
    (r"(?:VALUES|WORDS) (?:IS|has) (?P<denial>GONE|disappeared) (?P<how>from) SUBJECT", values.holds),
    (r"THE (?:page|window|screen|form) DOES (?:shows?|has|have|contains?) (?P<subject>(?:the|an?) .+)", presence.there),
    (r"SUBJECT DOES (?P<how>(?:contain|include|show|display|list|say|read)s?) WORDS", values.holds),
    (r"WORDS IS NOT (?P<how>selected|chosen) in SUBJECT", values.chosen),
    (r"WORDS (?:IS NOT(?: (?:SHOWN))?|appears?) (?P<how>in) SUBJECT", values.holds),
    (r"SUBJECT IS NOT (?:(?P<how>set to) )?NAME", values.holds),
)  # fmt: skip
"""The first form that fits is taken. Words in capitals stand for the patterns above."""
_PART = re.compile("|".join(_PARTS))
_PATTERNS = [(_PART.sub(lambda part: _PARTS[part[0]], form), rule) for form, rule in _FORMS]
_AUXILIARIES = frozenset(("is", "are", "was", "were", "has", "have", "been", "now", "successfully"))


class _Reworded(Evidence):
    """Takes "the email field" for "Email address", as a step would. A typo needs the model, and is not taken."""

    def named(self, subject: str) -> list[Control]:
        if found := super().named(subject):
            return found
        question = Question(self.look, "read", subject, self.look.controls)
        fit = only_fit(fits(question, is_word=lambda _: True), question)
        return [fit.control] if fit and not (fit.reading.verb or fit.reading.object) else []


def judge(sentence: str, evidence: Evidence) -> Verdict:
    masked = Masked(sentence.strip())
    text = re.sub(r"(?<=\w)n['’]t\b", " not", " ".join(masked.text.split())).rstrip(".!")
    if len(text) > _LONGEST:
        return None
    evidence = _Reworded(evidence.look, evidence.before, evidence.ignored, evidence.acted)
    if re.fullmatch(QUOTE, text):
        return evidence.text_is_there(masked.meant(text))
    clauses = _clauses(text)
    verdict = every(_judge_clause(rule, found, masked, evidence) for rule, found in clauses) if clauses else None
    return True if not verdict and _is_announced(sentence, evidence) else verdict


@lru_cache(maxsize=256)
def _clauses(text: str) -> tuple[tuple[Rule, re.Match[str]], ...]:
    """Empty unless every clause has a form. The "and" of "Find and Replace" joins none, as "Find" is no clause."""
    for joint in re.finditer(r",? (?:and|but) |[;,.] ", text, re.I):
        if (first := _form(text[: joint.start()])) and (rest := _clauses(text[joint.end() :])):
            return first + rest
    return _form(text)


def _form(text: str) -> tuple[tuple[Rule, re.Match[str]], ...]:
    return next((((rule, found),) for form, rule in _PATTERNS if (found := re.fullmatch(form, text, re.I))), ())


def _judge_clause(rule: Rule, found: re.Match[str], masked: Masked, evidence: Evidence) -> Verdict:
    parts = found.groupdict("")
    if re.search(r"\b(?:is|are|not|or|if|unless|until|when)\b", parts["subject"]) and not evidence.named(
        masked.written(parts["subject"])
    ):
        return None  # The subject has swallowed a clause that has no form.
    given = [parts["words"]] if parts.get("words") else re.findall(_VALUE, parts.get("values", ""))
    how, denial = parts.get("how", "").lower(), parts.get("denial", "").lower()
    claim = Claim(masked, parts["subject"], how, denial=denial)
    subjects = [claim.subject]
    if re.match(" (?:are|have) ", found.string[found.end("subject") :]) and not evidence.named(claim.name):
        subjects = re.split(r",? and |, ", claim.subject)
    # Each subject and each value is a claim of its own, so that a denial holds for every one of them.
    claims = [replace(claim, subject=subject, value=value) for subject in subjects for value in given or [""]]
    if denial:
        return every(negate(rule(one, evidence.in_plain_sight())) for one in claims)
    return every(rule(one, evidence) for one in claims)


def _is_announced(sentence: str, evidence: Evidence) -> bool:
    """Whether a message says just what the sentence says: "Upload complete" for "The upload is complete"."""

    def gist(text: str) -> list[str]:
        return [word for word in words(text) if word not in _AUXILIARIES]

    wanted = gist(sentence)
    messages = (
        c.name for c in evidence.look.controls if c.type in ("Text", "StatusBar") and c.id not in evidence.ignored
    )
    return len(wanted) > 1 and any(gist(message) == wanted and not message.endswith(("?", ":")) for message in messages)
