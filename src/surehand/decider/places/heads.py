"""Which controls of a place the rest of the words name: the "Edit" of "Edit in the second row"."""

import re
from collections.abc import Callable, Sequence

from surehand.decider.places import phrases
from surehand.decider.places.kinds import CAPTIONED, Test, is_arrow, pictured
from surehand.decider.places.records import RECORD, Records, stem, stems
from surehand.decider.places.scope import Controls, Scope
from surehand.decider.places.tables import column
from surehand.decider.wording import words
from surehand.naming import CONTAINERS, ITEMS, KINDS, PASSIVE, matches, normal
from surehand.quoting import Masked
from surehand.screen import Control, Look

Meant = Callable[[str, Sequence[Control]], Controls]
"""Those of the controls that words without a place surely mean."""
_COMMANDS = ("Button", "MenuItem")
_STRICTLY: dict[str, Test] = {"option": KINDS["option"], "arrow": is_arrow, "checkbox": lambda c: c.type == "CheckBox"}
"""Of the controls that these words may mean, those that they rather do."""


class Heads:
    def __init__(self, masked: Masked, look: Look, records: Records, meant: Meant) -> None:
        self._masked, self._look, self._records, self._meant = masked, look, records, meant

    def named(self, text: str, scope: Scope) -> Controls:
        pool = scope.pool
        for kind, name in phrases.kind_and_name(text):
            if not name and scope.placed and (found := self.in_column(normal(text).removeprefix("the "), pool)):
                return found
            name = normal(self._masked.meant(name))
            fitting = [control for control in pool if not kind or kind(control)]
            if not name:
                return self._of_kind(fitting, text)
            # A landmark's kind is often that of its caption: "the text Email", "the Password option".
            for some in (fitting, pool) if scope.landmark else (fitting,):
                for attribute in ("name", "text", "description"):
                    if found := [c for c in some if normal(getattr(c, attribute)[:200]) == name]:
                        return found
            if scope.placed and (
                found := self.in_column(name, fitting)
                or [c for c in fitting if c.type in CAPTIONED and _without_aside(c.name) == name]
            ):
                return found
        return matches(self._masked.written(text), pool, self._look) if scope.landmark else []

    def reworded(self, text: str, scope: Scope) -> Controls:
        if scope.placed and (found := self._on_a_record(text, scope.pool)):
            return found
        parts = (self._by_part(kind, name, scope) for kind, name in phrases.kind_and_name(text))
        part = next(filter(None, parts), [])
        if scope.count and len(part) > 1:
            return part
        if found := self._meant(self._masked.written(text), scope.pool) or part:
            return found
        if picture := pictured(self._masked.meant(text)):
            return list(filter(picture, scope.pool))
        # "The template to the right of DNA" is the next of its like.
        if scope.start and scope.start[0].type in ("ListItem", "TreeItem") and re.fullmatch("the [a-z]+", text):
            return [control for control in scope.pool[:1] if control.parent == scope.start[0].parent]
        return []

    def in_column(self, name: str, pool: Controls) -> Controls:
        every = [control for control in self._look.controls if control.type == "HeaderItem" and stems(control.name)]
        heads = [c for c in every if normal(c.name) == name] or [
            c for c in every if stems(c.name) | {"date"} == stems(name) or stems(name) == {"date"} < stems(c.name)
        ]
        heads = heads or [c for c in every if _without_aside(c.name) == name]
        topic, _, rest = name.partition(" ")  # "the invoice number"
        heads = heads or [c for c in every if normal(c.name) == rest and self._records.only_names_the_topic(topic)]
        return [cell for head in heads for cell in column(head, pool, self._look)]

    def _of_kind(self, fitting: Controls, text: str) -> Controls:
        found = [control for control in fitting if control.type not in CONTAINERS] or fitting
        found = [control for control in found if control.type != "HeaderItem"] or found
        if strict := _STRICTLY.get(text.split()[-1]):
            found = list(filter(strict, found)) or found
        if re.search(r"(?:^| )(?:file|name|title|entry|item|row|line)$", text):  # A row counts once.
            cells = [c for c in found if c.type in (*ITEMS, "Hyperlink", "Text") and self._records.holding(c)]
            firsts = {id(self._records.holding(cell)): cell for cell in reversed(cells)}
            found = [c for c in found if not self._records.holding(c) or c in firsts.values()]
        # A drop-down that can be typed in has a field inside it.
        outer = {control.parent for control in found if control.type == "Edit"}
        return [control for control in found if control.type != "ComboBox" or control.id not in outer]

    def _on_a_record(self, text: str, pool: Controls) -> Controls:
        """A record's noun and title go without saying: "Edit" is "Edit card" and "Edit Oslo"."""
        noun = rf" (?:the |this |that )?(?:{RECORD})$"
        said = normal(re.sub(r"^the (.+) (?:button|link|icon)$", r"\1", self._masked.meant(text)))

        def fits(control: Control) -> bool:
            name, record = normal(control.name), self._records.holding(control)
            titles = {normal(cell.text) for cell in record if cell is not control}
            if name.startswith(f"{said} ") and re.sub(rf"^(?:{RECORD}|for) ", "", name[len(said) + 1 :]) in titles:
                return True
            return self._records.repeated(control) and (
                name == re.sub(noun, "", said) or said == re.sub(noun, "", name)
            )

        return [control for control in pool if control.type in ("Button", "Hyperlink", "CheckBox") and fits(control)]

    def _by_part(self, kind: Test | None, name: str, scope: Scope) -> Controls:
        """Where the place does most of the telling, a part of the name is enough: "the sort dropdown"."""
        pool = list(filter(kind, scope.pool))
        wanted = {stem(word) for word in words(self._masked.meant(name))}
        if scope.count and wanted and name.islower():  # "the last of the layouts", in a group of that name
            group = [c for c in pool if c.within and wanted <= stems(c.within[-1]) and c.type not in PASSIVE]
            types = {control.type for control in group}
            if len(types) == 1 and (kind or types <= {"CheckBox", "RadioButton", "ListItem"}):
                return group
        if not kind and not scope.landmark:
            return []
        if scope.count and len(pool) == scope.count.of:  # "the second of the three mail tabs"
            return pool
        found = [control for control in pool if wanted and len(control.name) < 80 and wanted <= stems(control.name)]
        if found and (scope.landmark or scope.count):
            return found
        # The rest of a command's name may make it another: Save As is not "the Save button".
        if len({c.name for c in found}) == 1 and (scope.start or found[0].row or found[0].type not in _COMMANDS):
            return found
        return [c for c in scope.pool[:1] if kind and scope.start and kind(c) and not c.name + c.description]


def _without_aside(name: str) -> str:
    """ "Amount (USD)" is the amount."""
    return re.sub(r" \([^()]*\)$", "", normal(name))
