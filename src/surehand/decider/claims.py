"""One thing that an expected result says."""

from dataclasses import dataclass

from surehand.quoting import Masked

THE = r"(?:(?:the|a|an)\s+)?"
WINDOW = r"(?:window|dialog(?:ue)?(?:\s+box)?|modal|prompt)"
MESSAGE = (
    r"(?:(?:status|error|success|confirmation|warning|result)\s+)?"
    r"(?:status|message|heading|label|notice|banner|confirmation|result|output|text|alert|error|log|notification|line)"
)


@dataclass(frozen=True)
class Claim:
    """A rule answers for the claim without its denial. Its parts are masked, so patterns never see inside quotes."""

    sentence: Masked
    subject: str
    how: str = ""
    """The verb or state, in lower case."""
    value: str = ""
    denial: str = ""
    """The words that deny it, in lower case: "not", "closed"."""

    @property
    def name(self) -> str:
        """The subject as it was written."""
        return self.sentence.written(self.subject)

    @property
    def ceased(self) -> bool:
        """ "Gone" and "no longer" say that it was there before; "not" does not."""
        return self.denial not in ("", "no", "not", "absent")
