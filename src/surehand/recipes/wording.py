"""A request as words and quoted texts, and which of those can be a value."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from surehand.quoting import QUOTE, Masked
from surehand.safeguard.grammar import concepts_of, read_name

_WORD = re.compile(rf"{QUOTE}|[\r\n]\s*+|[(]|[^\s\x02]*[^\s\x02,;:!?.)]|[,;:!?.)]")
_IN_AN_ADDRESS = re.compile(
    r"(?:://[^\s/:@]++:(?=[^\s/@]++@)|[?&#](\w{0,20}(?:token|secret|password|api_?key))=)([^\s&@{\"'”’]+)", re.I
)
_PLAIN_TEXT = {".txt", ".text", ".md", ".log"}
_TIME = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may|june|july|august|september|october"
    r"|november|december|noon|midnight|mon|tue|wed|thu|fri|sat|christmas|easter|thanksgiving|weekends?"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche"
    r"|lunes|martes|miércoles|jueves|viernes|sábado",
    re.I,
)
_PLACE = re.compile(r"inbox|outbox|spam|junk|trash|bin|sent|drafts|archive|clipboard|history", re.I)
_CHARACTER = re.compile(
    r"(?:tab|space|newline|comma|semicolon|hyphen|dash|underscore|digit|vowel)s?|(?:upper|lower|title|camel) ?case",
    re.I,
)
_UNSETTLED = re.compile(
    r"[<>{}\[\]|*]|\$[(a-z]|%[a-z_]{3,}%|yyyy|[/\\]\.\.\.|\.\w+[&+]\S*[/\\]|,\d\d?,|[;,](?!\d)", re.I
)
"""A pattern, a variable, a blank to fill in, or a list."""
_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\ud7ff\uff00-\uffef]")
"""Where words are not parted by spaces, one name could hold a whole sentence."""
_ADVERB = re.compile(r"\w{3,}(?:ingly|ately|arly|ally|ently|ably|ively)")
_DESCRIPTION = re.compile(r"\w+(?:est|ly)|\w{4,}ed|(?:new|old|cheap|larg|bigg|small|high|low|long|short|fast|bett)er")
_FAULTS = re.compile(r"(?:duplicate|error|mistake|typo|problem|gap|change|update|difference)s?|un\w+ed|unread|overdue")
"""To be looked for by their meaning, and not by their letters."""
_OF_TIME = {"from", "on", "for", "in", "since", "until", "before", "after", "at", "of"}
"""After these, Monday is a day and Spam a folder, and neither is a name."""
_NAMING = {"called", "named", "titled"}
_GRAMMAR = frozenset(
    re.findall(
        r"[\w']+",
        """a an the this that these those my your his her its our their some any no none all every each both either
        neither other others another same such more most less least few several many much half rest
        i me you he him she it we us they them myself yourself itself mine yours someone somebody something somewhere
        anyone anybody anything anywhere everyone everybody everything everywhere nobody nothing nowhere
        who whom whose whoever what whatever which whichever when whenever where wherever why how here there
        and or but nor so then also too plus if unless until while because though although whether else otherwise
        not never don't dont doesn't without except excluding instead only just even again twice thrice once
        about above across after against along among around as at before behind below beside between beyond by down for
        from in inside into like near of off on onto out outside over per than through to under up upon via with within
        is are was were be been do does did has have had can could should would must please yes
        now later soon today tonight tomorrow yesterday next last previous current first second third latest
        random default blank empty uppercase lowercase capitals zero one two three four five six seven eight nine ten
        eleven twelve dozen hundred thousand
        maybe perhaps sorry thanks etc asap eod fyi tbd tba xxx unknown original similar different usual
        niemand jemand jeder jeden personne quelqu'un nadie alguien nessuno tutti ninguém niets iedereen
        nicht nichts kein keine alle alles und oder dann ohne heute morgen gestern pas rien aucun tout tous et puis sans
        demain hier nada ningún todo todos hoy mañana ayer non não niet geen""",
    )
)
"""Words that give an instruction, or stand for a value that somebody must work out."""


@dataclass(frozen=True)
class Word:
    text: str
    quoted: bool
    start: int
    end: int
    """In the masked request."""


def words_of(masked: Masked) -> list[Word]:
    """Less the politeness around them, and the last full stop."""
    words = [
        Word(masked.meant(found[0]) if found[0].strip() else ";", found[0][0] == "\x02", *found.span())
        for found in _WORD.finditer(masked.text)
    ]
    for end in (0, -1):
        while words and not words[end].quoted and words[end].text.casefold() in ("please", ".", ",", ";", "!"):
            del words[end]
    return words


def spelt_out_in(request: str) -> Iterator[tuple[str, str]]:
    """A name for each secret that its words give away, and its value. No step need have typed it."""
    for found in _IN_AN_ADDRESS.finditer(request):
        yield found[1] or "password", found[2]
    words = [word for word in words_of(Masked(request)) if word.quoted or word.text not in (":", "=", "is", "to")]
    for name, value in pairwise(words):
        has_digit = bool(re.fullmatch(r"\S*\d\S*", value.text))
        password = re.fullmatch(r"pass(?:word|wort|phrase|code)|pin", name.text, re.I) and (value.quoted or has_digit)
        key = re.fullmatch(r"token|key|secret", name.text, re.I) and has_digit and len(value.text) > 11
        if (password or key) and len(value.text) > 3 and not (name.quoted or "{" in value.text):
            yield name.text, value.text


def shape_of(value: str) -> str | None:
    """What a value is by its looks, such as `number` or `path.pdf`. None for mere words."""
    if re.fullmatch(r"[a-z][a-z\d+.-]*://\S+", value, re.I):
        return "address"
    if re.fullmatch(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", value):
        return "email"
    if re.search(r"[*?\n]", value):
        return None
    # An application saves and opens each type of file in a way of its own.
    suffix = found[0].lower() if (found := re.search(r"(?<=[^\s/\\])\.[A-Za-z]\w{0,4}$", value)) else ""
    suffix = ".txt" if suffix in _PLAIN_TEXT else suffix
    if re.match(r"(?:~|\.\.?|[A-Za-z]:)?[/\\]", value) or (suffix and re.search(r"[/\\]", value)):
        return f"path{suffix}"
    if suffix:
        return f"file{suffix}"
    if re.fullmatch(r"\d+(?:[.,]\d{3})*(?:[.,]\d+)?", value):
        return "number"
    if re.fullmatch(r"\d+(?:[.,]\d+)+", value):
        return "code " + re.sub(r"\d+", "9", value)
    if re.search(r"\d", value) and re.fullmatch(r"[!-~€£]+", value):
        return "code " + re.sub(r"\d+(?:[.,]\d+)*", "9", re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", value)))
    return None


def names_a_place(value: str) -> bool:
    """A file, a folder or an address, which stands nowhere by chance."""
    return (shape_of(value) or "").startswith(("path", "file", "address", "email"))


def is_grammar(word: str) -> bool:
    return unicodedata.normalize("NFKC", word).casefold().replace("’", "'") in _GRAMMAR


def is_verb(words: str) -> bool:
    return bool(read_name(words).verbs)


def can_stand_for(example: str | None, words: Sequence[Word], after: str) -> bool:
    """Whether the words, which come `after` another, are surely a value like the example and nothing more."""
    first, shape = words[0], shape_of(example or "")
    if any(word.quoted for word in words):
        keys = set(first.text) & set("\r\n\t") <= set(example or "")  # Each would be a key of its own.
        free = not shape or shape.startswith("code") or shape_of(first.text) == shape
        return len(words) == 1 and bool(first.text.strip()) and keys and free
    if " ".join(word.text for word in words) == example:
        return True
    if shape or shape_of(first.text):
        plain = not (_UNSPACED.search(first.text) or _UNSETTLED.search(first.text))
        return len(words) == 1 and plain and (example is None or shape_of(first.text) == shape)
    texts = [word.text for word in words]
    if any(map(is_grammar, texts)) or re.search(r"['’]s\b", " ".join(texts)):
        return False
    if _is_of_another_kind(texts, example or "", after.casefold()):
        return False
    if _is_name(texts[0]):
        # Each word more than the example has may be an instruction in capitals.
        room = max(2, len((example or "").split())) + texts.count("&")
        return len(texts) == 1 or (len(texts) <= room and _is_one_name(texts))
    if len(texts) > 1 or not first.text.islower() or not re.fullmatch(r"[^\W\d]+", first.text):
        return False
    if after.casefold() in _NAMING:
        return not _ADVERB.fullmatch(first.text)
    described = _DESCRIPTION.fullmatch(first.text) or _instructs(first.text)
    return example is not None and example.islower() and not described


def _is_of_another_kind(texts: Sequence[str], example: str, after: str) -> bool:
    """A time, a mailbox or a character's name stands only where the example had one."""
    later = [text for text in texts[1:] if text != "May"]  # That is a surname too.
    suspects = {
        _TIME: [*texts[: after in _OF_TIME], *later],
        _PLACE: texts[: after in _OF_TIME],
        _CHARACTER: [" ".join(texts)],
    }
    return after not in _NAMING and any(
        any(map(kind.fullmatch, said)) and not any(map(kind.fullmatch, [example, *example.split()]))
        for kind, said in suspects.items()
    )


def _is_name(word: str) -> bool:
    first, *rest = re.split("[-_]", word)
    joined = any(map(is_grammar, rest)) or (bool(rest) and first.casefold() in ("not", "non", "no", "all", "any"))
    return word[0].isupper() and bool(re.fullmatch(r"[\w'’-]+", word)) and not (joined or _UNSPACED.search(word))


def _is_one_name(texts: Sequence[str]) -> bool:
    rest = [text for text in texts[1:] if text != "&" and not text.isdecimal()]
    shouts = any(text.isupper() and len(text) > 3 for text in texts)
    sound = all(_is_name(text) and not _instructs(text) for text in rest)
    return sound and texts[-1] != "&" and not shouts and not read_name(texts[0]).kinds


def _instructs(word: str) -> bool:
    describes = (len(word) > 5 and word.endswith("ly")) or bool(_FAULTS.fullmatch(word.lower()))
    return describes or is_verb(word) or bool(concepts_of(word) & {"and", "not", "no", "without", "pronoun"})
