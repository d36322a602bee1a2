"""Quoted text inside a sentence. A backslash is an ordinary character, and a doubled quote is one quote."""

import re
from collections.abc import Mapping

_QUOTED = re.compile(
    r'"(?:[^"]|"")*"'
    r'|(?:“|„(?=[^”“"„]*+[”“"]))'
    r'(?:[^”“"]|””|“[^”“"]*+”(?=[^”]*+”)|"[^”“„]*+(?=”|[“„][^”“„]*+”))*[”“"]'
    # An apostrophe inside a word neither opens nor closes.
    r"|(?<![\w\"])'(?:[^']|''|(?<=\w)'(?=\w))*'(?!\w)"
    r"|(?<![\w\"])‘(?:[^‘’]|’’|(?<=\w)[‘’](?=\w))*’(?!\w)"
    r"|[\x02\x03]"
)
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
QUOTE = r"\x02\d+\x03"
"""Matches one quoted text in a masked sentence."""
_MAY_QUOTE = re.compile(rf"""(?:{QUOTE}|["“„]|(?<![\w\x03])['‘])+""")


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _unquote(quoted: str) -> str:
    return quoted[1:-1].replace(quoted[-1] * 2, quoted[-1])


class Masked:
    """A sentence with each quoted text replaced by a mark, so that patterns see only the words around them."""

    def __init__(self, sentence: str) -> None:
        self._quoted: list[str] = []
        self.text = _QUOTED.sub(self._hide, sentence)

    def _hide(self, found: re.Match[str]) -> str:
        if len(found[0]) == 1:  # It would pass for a part of a mark.
            return ""
        self._quoted.append(found[0])
        return f"\x02{len(self._quoted) - 1}\x03"

    def written(self, part: str) -> str:
        """A part of the sentence, with its quotes."""
        return re.sub(QUOTE, lambda mark: self._quoted[int(mark[0][1:-1])], part)

    def meant(self, part: str) -> str:
        """A part of the sentence, without its quotes."""
        return re.sub(QUOTE, lambda mark: _unquote(self._quoted[int(mark[0][1:-1])]), part)


def unquoted(sentence: str) -> str:
    masked = Masked(sentence)
    return masked.meant(masked.text)


def words(sentence: str) -> list[str]:
    masked = Masked(sentence)
    return [masked.meant(word) for word in masked.text.split()]


def names_in(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def fill(text: str, values: Mapping[str, str]) -> str:
    """Put in the known values, once. Any other braces are ordinary text."""
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)


def fill_sentence(sentence: str, values: Mapping[str, str]) -> str:
    """Put in the known values inside quotes, so that no value can add to the sentence's own words."""
    if values.keys().isdisjoint(names_in(sentence)):
        return sentence
    masked = Masked(sentence)

    def filled(word: re.Match[str]) -> str:
        before = masked.meant(word[0])
        after = fill(before, values)
        if after == before:  # A quote mark that is left open would pair with one in a value.
            return _MAY_QUOTE.sub(lambda some: quote(masked.meant(some[0])), word[0])
        return after if after.isdigit() and "\x02" not in word[0] else quote(after)

    return re.sub(r"(?<![^\s>])[^\s>]*[^\s>.,;]", filled, masked.text)
