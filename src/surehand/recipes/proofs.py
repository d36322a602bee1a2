"""Checks for a step, from what it changed on the screen. They must hold with other values too."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from surehand.alerts import alerts
from surehand.checks import Evidence, evaluate
from surehand.naming import ITEMS, has_words, matches
from surehand.plan import Check, Step
from surehand.quoting import QUOTE, Masked, names_in, quote, unquoted
from surehand.recipes.inputs import blanked, occurs
from surehand.recipes.lesson import Seen, added
from surehand.recipes.wording import is_grammar
from surehand.screen import Control, Layer, Look
from surehand.secrets import MASK

_UNTOLD = ("click", "double_click", "menu", "press", "drag")
"""Their own effect is only that something changed."""
_SKIPPABLE = ("click", "double_click", "right_click", "menu")
_ANYWHERE = ("open", "switch", "expect", "wait", "ask", "call", "read", "scroll", "hover")
_TEXTS = ("window", "control", "text", "value", "contains")
_SAVED = 'The title does not contain "*"'
_LONGEST_MESSAGE = 100


@dataclass(frozen=True)
class Prover:
    values: Mapping[str, str]
    """The inputs and what was read."""
    task: str

    def as_written(self, seen: Seen) -> Seen:
        """With the result that the step was given, and only the values blanked out."""
        step = seen.step
        expected = step.expected and blanked(step.expected, self.values)
        return seen.having(expected=expected, check=tuple(map(self._blanked, step.check)))

    def proved(self, seen: Seen, following: Seen | None, planned: bool) -> Seen:
        """A person's own expected result stays. A planner's was written for one set of data."""
        step, outcome = seen.step, seen.ended.outcome if seen.ended else "skipped"
        if outcome == "skipped" or step.action in ("expect", "wait"):
            return self.as_written(seen)
        placed = {"dialog": step.dialog or self.dialog(seen.before)} if step.action not in _ANYWHERE else {}
        if step.repeat or (step.has_expectation and not planned):
            return self.as_written(seen).having(**placed)
        own = [check for check in step.check if outcome == "done" and self._lasts(self._blanked(check), seen)]
        sentence = self._sentence(seen) if outcome == "done" else None
        if step.action not in _UNTOLD:
            checks = [check for check in own if step.action == "open" or self._proves(check, seen)]
            sentence = sentence if step.action not in ("check", "uncheck") else None
        else:
            checks = [check for check in (*own, *self._changes(seen)) if self._proves(check, seen)]
            weighty = not following or bool(seen.ended and seen.ended.agreed)
            if not checks or (weighty and not any(check.text for check in checks)):
                checks += [check for check in self._signs(seen, following, not checks) if self._proves(check, seen)][:1]
            titles = [look.window.title if look.window else "" for look in (seen.before, seen.after)]
            sentence = sentence or (_SAVED if "*" in titles[0] and titles[1] and "*" not in titles[1] else None)
        checks = list(dict.fromkeys(map(self._blanked, checks)))
        # A message may be left over from the last run. A dialog cannot be, since the step says which must be open.
        leftover = (checks or sentence) and not any(check.window and check.absent for check in checks)
        always = step.action in _SKIPPABLE and bool(leftover)
        return seen.having(check=tuple(checks), expected=None if checks else sentence, always=always, **placed)

    def dialog(self, look: Look) -> str:
        """For a step's `dialog`."""
        titles = Evidence(look).dialog_titles()
        return "none" if not titles else next(filter(None, map(self._steady, titles[::-1])), "any")

    def assumed(self, seen: Sequence[Seen]) -> list[Seen]:
        """With an Expect step for each setting that the request names, and that the planner found as it should be."""
        touched = " ".join(f"{each.step.target} {each.step.text}" for each in seen)
        steps, known = list(seen), {each.control.id for each in seen if each.control}
        for index in reversed(range(len(seen))):
            look = seen[index].before
            for control in look.controls if seen[index].step.action not in _ANYWHERE else ():
                if control.id not in known and (check := self._setting(control)) and not occurs(control.name, touched):
                    known.add(control.id)
                    if evaluate([check], Evidence(look)) and not look.has_open_menu:
                        said = f"{check.control} is {check.state or quote(check.value or '')}"
                        steps.insert(index, added(look, action="expect", text=said, check=(check,)))
        return steps

    def _setting(self, control: Control) -> Check | None:
        ticked = "checked" in control.states
        if control.type == "ComboBox" and control.name and occurs(control.value or "", self._fixed):
            return Check(control=quote(control.name), value=control.value)
        is_set = control.type == "CheckBox" or (control.type == "RadioButton" and ticked)
        if is_set and occurs(control.name, self._fixed):
            return Check(control=quote(control.name), state="checked" if ticked else "unchecked")
        return None

    @cached_property
    def _fixed(self) -> str:
        return re.sub(r"\{\w+\}", "\0", self.task)

    @cached_property
    def _parts_of_values(self) -> set[str]:
        """A screen may show a value in part, such as a path's last name."""
        words = {word for value in self.values.values() for word in re.findall(r"\w{3,}", value.casefold())}
        return {word for word in words if not is_grammar(word)}

    def _blanked(self, check: Check) -> Check:
        return check.model_copy(
            update={name: blanked(text, self.values) for name in _TEXTS if (text := getattr(check, name))}
        )

    def _varies(self, word: str) -> bool:
        tainted = not self._parts_of_values.isdisjoint(re.findall(r"\w+", word.casefold()))
        return tainted or bool(re.search(rf"\d|{MASK}|[\ufffd\ud800-\udfff]|\w[./\\@]\w", word))

    def _steady(self, text: str) -> str:
        """The longest run of its words that holds no data."""
        masked = Masked(blanked(text, self.values)).text
        words = ["\0" if self._varies(word) or "{" in word else word for word in masked.split()]
        runs = [run.strip(" .:,!-–—|(") for run in re.split(r"\0| [-–—|] ", " ".join(words))]
        return max((run for run in runs if re.search(r"\w", run)), key=len, default="")

    def _is_general(self, text: str, seen: Seen) -> bool:
        """Whether its words, less the named values, are the application's own or the request's."""
        controls = (*seen.before.controls, *seen.after.controls)
        data = [c.text for c in controls if c.value is not None or c.type in ITEMS or (c.row and c.type == "Text")]
        if " " in text and any(self.values.get(name, "").isdecimal() for name in names_in(text)):
            return False  # The 2 of "Step 2" is not the 2 that was ordered.
        pieces = [piece.strip(" \"'") for piece in re.split(r"\{\w+\}", text)]
        return all(
            occurs(piece, self._fixed) or not (self._varies(piece) or any(has_words(held, piece) for held in data))
            for piece in pieces
            if re.search(r"\w", piece)
        )

    def _lasts(self, check: Check, seen: Seen) -> bool:
        # A field's name is no data, whatever it holds.
        holder = check.control if (check.value, check.contains) == (None, None) else None
        texts = (check.window, holder, check.text, check.value, check.contains)
        return all(self._is_general(text, seen) for text in texts if text)

    def _sentence(self, seen: Seen) -> str | None:
        """The planner's expected result, if that can be judged again with no model and with other data."""
        if seen.step.check or seen.judged_by_a_model or not seen.step.expected:
            return None
        masked = Masked(sentence := blanked(seen.step.expected, self.values))
        quoted = [masked.meant(mark) for mark in re.findall(QUOTE, masked.text)]
        bare = re.sub(rf"{QUOTE}|\{{\w+\}}", "", masked.text)
        general = not re.search(r"\d|\w[./\\@]\w", bare) and all(self._is_general(text, seen) for text in quoted)
        return sentence if general else None

    def _proves(self, check: Check, seen: Seen) -> bool:
        """False before the step and true after it, as the loop will judge."""
        checks, before = [check.filled(self.values)], seen.before
        own = seen.control.id if seen.control else None
        fields = (c for c in before.controls if c.id == own or (c.type == "Edit" and "editable" in c.states))
        ignored = frozenset(c.id for c in fields if (now := seen.after.by_id.get(c.id)) and now.text == c.text)
        end = (seen.ended and seen.ended.end) or seen.after
        was, stays, came = (
            evaluate(checks, Evidence(look, before, ignored, True)) for look in (before, seen.after, end)
        )
        # What the planner waited for may have been a passing message.
        return not was and bool(stays or (came and check in seen.step.check))

    def _changes(self, seen: Seen) -> Iterator[Check]:
        """Dialogs, and the items and texts that the request or the planner named."""
        old, new = (Evidence(look).dialog_titles() for look in (seen.before, seen.after))
        for titles, others, absent in ((new, old, False), (old, new, True)):
            steady = [self._steady(title) for title in titles if title not in others]
            yield from (Check(window=title, absent=absent) for title in steady if title)
        was, now = ({c.name for c in look.controls if c.type in ITEMS and c.name} for look in (seen.before, seen.after))
        # A file dialog's own list comes and goes with it.
        listed = {c.name for look in (seen.before, seen.after) for c in look.controls if c.layer >= Layer.DIALOG}
        # Behind a dialog, every item was out of sight.
        hidden = now - {c.value for c in seen.before.controls} if old else set()
        for key, name in self.values.items():
            if name in (was ^ now) - listed - hidden and not name.isdecimal():
                yield Check(control=f"{{{key}}}", absent=name in was)
        masked = Masked(blanked(seen.step.expected or "", self.values))
        for text in map(masked.meant, re.findall(QUOTE, masked.text)):
            if re.search(r"\w", text) and self._is_general(text, seen) and not seen.step.check:
                yield Check(text=text)
                if re.fullmatch(r"\{\w+\}", text):
                    yield Check(control=text, absent=True)

    def _signs(self, seen: Seen, following: Seen | None, anything: bool) -> Iterator[Check]:
        """What the next step needs, or else what the application says."""
        after, target = seen.after, following.step.target if following and following.control else None
        if anything and following and target and following.step.action not in ("menu", "read") and ">" not in target:
            check = Check(control=target)
            if following.control in matches(check.filled(self.values).control or "", after.controls, after):
                yield check
        old = {control.name for control in seen.before.controls}
        troubles = {name for alert in alerts(after, seen.before) for name in alert.ids}
        new = [c for c in after.controls if c.type == "Text" and c.name not in old and not c.row and c.layer]
        new = [c for c in new if c.layer is not Layer.POPUP and c.id not in troubles and len(c.name) < _LONGEST_MESSAGE]
        for control in new[:1] if len(new) <= 2 or not following else ():
            whole = blanked(unquoted(control.name).rstrip(".! "), self.values)
            steady = self._steady(control.name)
            if control.name.endswith(("…", "...")) or not steady or (" " not in steady and steady != whole):
                continue
            yield Check(text=whole if self._is_general(whole, seen) else steady)


def expecting(step: Step) -> Step:
    """A step that only waits for another's expected result."""
    fields = {"expected": step.expected, "check": step.check, "timeout": step.timeout, "number": step.number}
    return Step.model_validate(
        fields | {"instruction": f"See the result of {step.discreet().instruction}"[:200], "action": "expect"}
    )
