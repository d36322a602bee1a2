"""What speaks for and against a control besides the meaning of its label: words, kind, layer and surroundings."""

import math
import re
from collections.abc import Callable
from functools import lru_cache

from rapidfuzz.distance import OSA

from surehand.decider.places.kinds import LOOSE_KINDS
from surehand.decider.places.records import stem, stems
from surehand.decider.protocol import Question
from surehand.decider.wording import words
from surehand.naming import ITEMS, PASSIVE
from surehand.quoting import QUOTE, Masked
from surehand.screen import Control, Layer

_SMALL_WORDS = frozenset(
    words("a i me it its to of for in on at by with from as into is be that these what where which and or our so")
    + words("let want button icon link menu item option field box tab checkbox dropdown command entry")
)
_DENIALS = frozenset(("no", "not", "never", "without", "stop"))
_SAID_KIND = re.compile(r"\b(button|link|tab|field|checkbox|dropdown|slider|menu)(?:$| (?:for|to|that|where|with) )")
_KIND = "(?:button|link|tab|field|checkbox|menu|menu item|option)"
_LABEL = re.compile(rf"(?:the )?[A-Z]\S*(?: \S+){{0,2}}(?: {_KIND})?")


@lru_cache(maxsize=8192)
def _telling(text: str) -> frozenset[str]:
    return frozenset(stem(word)[:6] for word in words(text[:200]) if word not in _SMALL_WORDS)


class Comparison:
    def __init__(self, question: Question, is_word: Callable[[str], bool]) -> None:
        self._question, self._is_word, self._target = question, is_word, question.target or ""
        self._top = max(control.layer for control in question.candidates)
        self._page = any(control.layer is Layer.PAGE for control in question.look.controls)
        masked = Masked(self._target)
        quoted = (masked.meant(mark) for mark in re.findall(QUOTE, masked.text))
        figures = (word for word in masked.text.split() if any(map(str.isdigit, word)) and "\x02" not in word)
        # In "the Passphrase tab", the capital quotes a label.
        label = re.findall(rf"^the ((?:[A-Z]\w* )+){_KIND}$", masked.text)
        self._literal = {stem(word) for text in (*quoted, *figures, *label) for word in words(text)}
        # A sentence begins with a capital anyway.
        names = re.findall(r"\w+\.\w+|\b[A-Z]\w+", masked.text[masked.text.count(" ") > 1 :])
        self._names = {stem(word) for name in names for word in words(name)}

    def allows(self, control: Control) -> bool:
        """The model is weak on numbers and names, and what is quoted is meant letter for letter."""
        own = stems(" ".join((control.name[:200], control.description[:200], *control.within)))
        content = control.type in (*ITEMS, "Text") or re.search(r"\w\.[a-z]\w{1,3}$", control.name)
        return self._literal <= own and (not content or self._names <= own) and not self._is_another_label(control)

    def _is_another_label(self, control: Control) -> bool:
        """Labels come in pairs: "Quit" and "Don't Quit", "Show search bar" and "Hide search bar"."""
        said, named = words(self._target), words(control.name[:200])
        if named[:2] == ("do", "not") and not set(named[2:3]).isdisjoint(said) and _DENIALS.isdisjoint(said):
            return True
        pairs = [pair for pair in zip(said, named, strict=False) if pair[0] != pair[1]]
        if len(said) != len(named) or len(pairs) != 1 or not self._target[0].isupper():
            return False
        # "Message Anna" is not "Message Omar", nor "Anna" "Anne".
        return len(said) > 2 or (said[0] == named[0] and self._target.istitle()) or OSA.distance(*pairs[0]) < 3

    def features(self, control: Control) -> dict[str, float]:
        target = self._target
        said, named, tip = _telling(target), _telling(control.name), _telling(control.description)
        around = _telling(" ".join((*control.within, (control.value or "")[:100])))
        like_a_label, kind = _LABEL.fullmatch(target) is not None, _SAID_KIND.search(target)
        both = (*words(target), *words(control.name[:200]))
        return {
            "bias": 1,
            "unexplained": len(said - named - tip - around) / max(len(said), 1),
            "unasked": len(named - said) / max(len(named), 1),
            "says_more": bool(named) and named < said,
            "says_less": bool(said) and said < named,
            "differs": bool(said & named and said - named and named - said),
            "in_tip": len((said - named) & tip) / max(len(said), 1),
            "in_place": len((said - named) & around) / max(len(said), 1),
            "like_a_label": like_a_label,
            "like_a_near_label": like_a_label and bool(said & named),
            "length": math.log(len(target.split())),
            "unknown_words": min(sum(word.isalpha() and not self._is_word(stem(word)) for word in both), 3),
            "other_kind": kind is not None and not LOOSE_KINDS[kind[1]](control),
            "behind": control.layer < self._top and self._top >= Layer.DIALOG,
            "in_front": control.layer >= Layer.DIALOG,
            "browser": control.layer is Layer.WINDOW and self._page,
            "passive": control.type in PASSIVE,
            "content": control.type in (*ITEMS, "HeaderItem"),
            "menu_title": control.type == "MenuItem" and control.layer is Layer.WINDOW,
            "typing": self._question.action == "type",
            "clicks_a_field": control.type == "Edit" and self._question.action != "type",
        }
