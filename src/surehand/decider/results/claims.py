"""One thing that an expected result says."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from surehand.quoting import QUOTE, Masked

THE = r"(?:(?:the|a|an)\s+)?"
WINDOW = (
    r"(?:window|dialog(?:ue)?(?:\s+box)?|modal|overlay|prompt|pop-?up|message box|chooser"
    r"|(?:(?<=file )|(?<=folder ))picker)"
)


@dataclass(frozen=True)
class Claim:
    """A rule answers for the claim without its denial. Its parts are masked, so patterns never see inside quotes."""

    sentence: Masked
    subject: str
    how: str = ""
    """The verb or state."""
    value: str = ""
    old: str = ""
    """The value that it changed from."""
    place: str = ""
    denial: str = ""
    """The words that deny it: "not", "closed"."""

    def saying(self, parts: Mapping[str, str]) -> "Claim":
        return replace(self, sentence=self.sentence, **parts)

    def written(self, part: str) -> str:
        return self.sentence.written(part).replace("\xa0", " ")

    def meant(self, part: str) -> str:
        return self.sentence.meant(part.replace("\xa0", " "))

    @property
    def name(self) -> str:
        """The subject as it was written."""
        return self.written(self.subject)

    @property
    def placed(self) -> str:
        """The subject with its place."""
        return self.written(f"{self.subject} in {self.place}" if self.place else self.subject)

    @property
    def bare(self) -> str:
        """The subject without its article."""
        return re.sub(r"^(?:(?:the|an?|any|some|both|all(?: the)?) )+", "", self.subject, flags=re.I)

    @property
    def ceased(self) -> bool:
        """ "Gone" and "no longer" say that it was there before; "not" does not."""
        return self.denial not in ("", "no", "not", "absent", "missing")


def is_quoted(part: str) -> bool:
    return re.fullmatch(QUOTE, part) is not None


def is_literal(part: str) -> bool:
    """Whether words are what the screen would show, and no description of it such as "the old text"."""
    return re.fullmatch(rf"{QUOTE}|[^a-z]*\d[^a-z]*|\S+[.@]\w+", part) is not None
