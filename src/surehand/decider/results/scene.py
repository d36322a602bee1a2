"""Which controls the subject of a sentence means. Every one of its words must be accounted for."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from surehand.checks import Evidence, Verdict, agreed, every, same_name
from surehand.decider.glossary import read_in_english
from surehand.decider.results.english import NUMBER, Word, Words, beyond, content, denies, number, read, roots, roots_of
from surehand.decider.results.kinds import AREAS, COMPOUNDS, NOUNS, RECORDS, TITLE_CASE, VAGUE, is_a
from surehand.decider.results.layout import FIELDS, WORDED, Layout, family
from surehand.naming import PASSIVE, foremost, has_words
from surehand.quoting import QUOTE, Masked
from surehand.screen import Control

Able = Callable[[Control], bool]
_QUANTIFIER = re.compile(
    rf"(?:(?P<all>all|both|every|each)(?: of)? |(?P<some>an?|any|some|one of|at least one) )?(?:the )?"
    rf"(?:(?P<count>{NUMBER}) (?=.*s\b|\w+$))?(?P<rest>.+)",
    re.I,
)
_ORDER = {"first": 0, "top": 0, "topmost": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4}
_ORDER |= {"last": -1, "bottom": -1, "final": -1}
CHOSEN = ("selected", "current", "active", "highlighted", "chosen", "checked", "ticked")
OPPOSITES = frozenset(("hide", "disable", "block", "stop", "cancel", "undo", "clear", "skip", "ignore"))
_NTH_ROW = re.compile(rf"the (?:{'|'.join(_ORDER)}) (?:row|entry|file)", re.I)
_OWNED = re.compile(r"(\w+ (?:row|card|item|entry))['’]s (.+)|(.+) (?:in|of|on) the (\w+ (?:row|card|item|entry))")
_MOST_UNSAID = 4


@dataclass(frozen=True)
class Found:
    controls: tuple[Control, ...] = ()
    quantifier: str = ""
    """ "all", "some", a number, or empty for a subject that means one thing."""
    whole: bool = True
    """The subject says the whole of their label."""
    borrowed: bool = False
    """Some of its words are those of their surroundings."""
    kind: bool = False
    """It says what kind of control they are."""

    def __bool__(self) -> bool:
        return bool(self.controls)

    def verdict(self, test: Callable[[Control], Verdict]) -> Verdict:
        verdicts = [test(control) for control in self.controls]
        if self.quantifier.isdigit():
            return verdicts.count(True) == int(self.quantifier) or (None if None in verdicts else False)
        if self.quantifier == "some" and any(verdicts):
            return True
        return every(verdicts) if verdicts and self.quantifier == "all" else agreed(verdicts)


class _Fit(NamedTuple):
    borrowed: int
    """How many of the words only its surroundings have."""
    partial: bool
    kind: bool
    control: Control


@dataclass(frozen=True)
class Scene(Evidence):
    """Evidence, with what it takes to read it loosely."""

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.look)

    @cached_property
    def in_english(self) -> "Scene | None":
        """The same, as the glossary reads it. None if it is in English, or in no known language."""
        look = None if self.layout.is_english else read_in_english(self.look, self.look)
        return (
            replace(self, look=look, before=self.before and read_in_english(self.before, self.look)) if look else None
        )

    @cached_property
    def nouns(self) -> frozenset[str]:
        return NOUNS | self.layout.row_nouns

    @cached_property
    def title_words(self) -> frozenset[str]:
        return roots(self.look.window.title if self.look.window else "")

    @cached_property
    def labels(self) -> set[frozenset[str]]:
        """The words of each control with those of its groups, and of the titles, now or before the step."""
        looks = (self.look, self.earlier.look)
        titles = " ".join(f"{window.title} {window.application}" for look in looks for window in look.windows)
        texts = {(c.name, c.text, c.description, *c.within) for look in looks for c in look.controls}
        return {roots(titles), *(frozenset().union(*map(roots, own)) for own in texts)}

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*self.labels)

    @cached_property
    def _old_texts(self) -> frozenset[str]:
        return frozenset(control.name for control in self.earlier.look.controls)

    def is_fresh(self, control: Control) -> bool:
        """Whether it came with the step, as far as one can know."""
        return control.name not in self._old_texts

    @property
    def unchanged(self) -> bool:
        """Whether all that a person reads is as it was. The focus moves with any click."""
        return self.before is not None and self._outline == self.earlier._outline

    @property
    def stepped(self) -> bool:
        """Whether the look before shows what the step has changed."""
        return self.acted and self.before is not None and not self.unchanged

    @cached_property
    def _outline(self) -> list[object]:
        shown = [(c.type, c.name, c.value, set(c.states) - {"focused"}) for c in self.layout.controls]
        return [*shown, *(window.title for window in self.look.windows)]

    def find(self, subject: str, able: Able | None = None, among: Sequence[Control] | None = None) -> Found:
        """`able` says which controls the rest of the sentence can be about; `among` is a place that it names."""
        parts = _QUANTIFIER.fullmatch(subject)
        if not parts:
            return Found()
        quantifier = "all" if parts["all"] or parts["count"] else "some" if parts["some"] else ""
        exact = [] if self.layout.main and _NTH_ROW.fullmatch(subject) else self.named(subject, among)
        if exact and (
            not (parts["all"] or parts["count"]) or any(same_name(control.name, subject) for control in exact)
        ):
            if fitting := tuple(filter(able, exact)):
                kind = any(not NOUNS.isdisjoint(w.roots) for w in beyond(read(subject), roots(fitting[0].name)))
                return Found(fitting, quantifier.replace("all", ""), kind=kind)
            if any(control.type not in (*PASSIVE, "HeaderItem", "MenuItem", "Hyperlink") for control in exact):
                return Found()  # "Save" is the button, and never the box "Save on exit".
        pool = list(filter(able, self.layout.controls if among is None else among))
        found = self._loosely(parts["rest"], pool, every=quantifier == "all" or subject.startswith("any "))
        wanted = number(parts["count"]) if parts["count"] else 2 if (parts["all"] or "").lower() == "both" else None
        if wanted is not None and not parts["all"] and wanted < len(found.controls) and not self.look.more:
            return replace(found, quantifier=str(wanted))
        if wanted is not None and wanted != len(found.controls):
            return Found()
        return replace(found, quantifier=quantifier)

    def _loosely(self, phrase: str, pool: Sequence[Control], every: bool) -> Found:
        said, quoted = _words(phrase)
        if re.search(r"\b(?:named|called|titled) ", phrase):  # What follows is the whole name.
            name = Masked(re.split(r"\b(?:named|called|titled) ", phrase)[-1])
            pool = [c for c in pool if same_name(re.sub(r" [(\[].*", "", c.name), name.meant(name.text))]
        fits = [fit for control in pool if (fit := self._fit(said, quoted, control, every))] if said else []
        if not fits:
            return self._picked(phrase, pool)
        if not every:
            best = min(fit[:2] for fit in fits)
            fits = [fit for fit in fits if fit[:2] == best]
            front = {control.id for control in foremost([fit.control for fit in fits], self.look)}
            fits = [fit for fit in fits if fit.control.id in front]
        whole = not any(fit.partial for fit in fits)
        # What went by just this name a moment ago is meant, and not what has a longer one.
        if not whole and self.before and not every:
            alike = [c for c in self.earlier.layout.controls if c.type == fits[0].control.type]
            if (was := self.earlier._loosely(phrase, alike, every)) and was.whole:
                return Found()
        borrowed, kind = any(fit.borrowed for fit in fits), all(fit.kind for fit in fits)
        return Found(tuple(fit.control for fit in fits), whole=whole, borrowed=borrowed, kind=kind)

    def _picked(self, phrase: str, pool: Sequence[Control]) -> Found:
        """ "the first card", "the selected tab", "the new row"."""
        owned = _OWNED.fullmatch(phrase)
        if owned and (owner := self.find(f"the {owned[1] or owned[4]}").controls):
            row = {c.id for control in owner for c in self.layout.record_of.get(control.id, ())}
            return self._loosely(owned[2] or owned[3], [c for c in pool if c.id in row], every=False)
        word, _, rest = phrase.partition(" ")
        word = word.lower().replace("newest", "new")
        if not rest or word not in (*_ORDER, *CHOSEN, "new"):
            return Found()
        found = self._loosely(rest, pool, every=True)
        controls = found.controls
        if word in CHOSEN:
            controls = tuple(c for c in controls if self.state_of(c, "selected"))
        elif word == "new":
            controls = tuple(c for c in controls if self.before and self.is_new(c))
        else:
            main = {control.id for record in self.layout.main for control in record}
            controls = self.in_order(controls) or self.in_order(c for c in controls if c.id in main)
            controls = controls[_ORDER[word] :][:1] if _ORDER[word] >= 0 or not self.look.more else ()
        return replace(found, controls=controls, whole=found.whole or found.kind)

    def in_order(self, controls: Iterable[Control]) -> tuple[Control, ...]:
        """Empty unless they are of one list, and all in view."""
        controls = tuple(controls)
        records = self.layout.record_of
        lists = {family(records[c.id]) if c.id in records else (c.type, c.parent) for c in controls}
        return controls if len(lists) == 1 and not any("offscreen" in c.states for c in controls) else ()

    def _fit(self, said: Words, quoted: str, control: Control, every: bool) -> _Fit | None:
        caption = self.layout.captions.get(control.id, "")
        label = control.name or control.description
        if quoted and not any(has_words(text, quoted) for text in (label, caption, *self.layout.around(control))):
            return None
        rest = beyond(said, roots(label) | roots(caption))
        if len(rest) < len(said) and _other_tense(said, label):
            return None
        nouns = [word for word in rest if not self.nouns.isdisjoint(word.roots) and not _is_a_name(word, said)]
        others = [word for word in rest if word not in nouns or not is_a(word, control, self.layout)]
        kind, named = len(others) < len(rest), len(rest) < len(said)
        others = [word for word in others if word.proper or not (named and word.roots & VAGUE)]
        if others:
            missing = beyond(others, self.layout.surroundings(control))
            if _other_tense(tuple(others), " ".join(self.layout.around(control))):
                return None
            if missing and (len(missing) == len(others) or beyond(missing, AREAS | RECORDS)):
                return None
        # "A Settings option" is not any option, nor "the Book buttons" those under "Booking confirmed".
        name = len(said) == 2 and said[0].proper and said[0].text != "radio" and not said[1].proper
        if name and kind and not named and not said[1].numeric and (not others or "button" in said[1].roots):
            return None
        if not named:  # A kind alone: "the switches under Push", "the categories".
            grouped = every and control.type in FIELDS and not beyond(said, roots(" ".join(control.within[-1:])))
            listed = self.layout.is_lead(control) or control.type == "RadioButton" or grouped
            if control.id in self.layout.heading_ids and not roots_of(said) & {"heading", "header", "headline"}:
                return None
            if control.id in self.layout.record_of and control.type in WORDED and not listed:
                return None
            return _Fit(len(said), False, True, control) if kind or listed else None
        known = roots_of(said)
        used = label if roots(label) & known else caption
        unsaid = beyond(content(re.sub(r"\(.*\)|\[.*\]", "", used)), known)
        if control.type in FIELDS and [word.text for word in unsaid] in (["name"], ["address"], ["number"]):
            unsaid = ()
        if len(unsaid) > _MOST_UNSAID or denies(unsaid) or any(word.text in OPPOSITES for word in unsaid):
            return None
        if not _numbers_agree(said, used) or (unsaid and _mixes_names(said, others)):
            return None
        return _Fit(len(others), bool(unsaid), kind, control)


@lru_cache(maxsize=1024)
def _words(phrase: str) -> tuple[Words, str]:
    """With the first text in quotes, which must be found letter for letter."""
    masked = Masked(phrase)
    text = masked.text
    for compound, noun in COMPOUNDS.items():
        text = re.sub(rf"\b(?:{compound})(?=(?:e?s)?\b)", noun, text)
    quoted = re.search(QUOTE, text)
    return content(masked.meant(text)), masked.meant(quoted[0]) if quoted else ""


def _is_a_name(word: Word, said: Words) -> bool:
    """In "Wrap Settings", "Settings" is no kind of control."""
    if word is said[0] and word.text in ("page", "screen", "form", "view") and said[1:] and beyond(said[1:2], NOUNS):
        return said[1].text.isalpha() and not said[1].proper  # Nor is "page" in "page margins".
    alone = len(said) == 1 and not word.roots.isdisjoint(VAGUE | {"option", "theme", "style", "layout", "tool"})
    return word.proper and (word is not said[0] or alone) and word.roots.isdisjoint(TITLE_CASE)


def _other_tense(said: Words, label: str) -> bool:
    """An upload is not "Uploaded", and what is saved is not "Save"."""
    theirs = read(label)
    return any(
        a.roots & b.roots and a.past != b.past and all(a.text != same.text for same in theirs)
        for a in said
        for b in theirs
    )


def _numbers_agree(said: Words, label: str) -> bool:
    """ "Slide 2 of 1" is not "Slide 1 of 2", and nor is "Slide 2"."""
    theirs = [word.text for word in read(label) if word.numeric]
    ours = [word.text for word in said if word.text in theirs]
    return ours == theirs[: len(ours)]


def _mixes_names(said: Words, borrowed: Sequence[object]) -> bool:
    """ "Move to Backlog" is not "Move to Done" that stands under Backlog."""
    return any(a.proper and b.proper and (a in borrowed) != (b in borrowed) for a, b in pairwise(said))
