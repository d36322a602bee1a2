"""Steps that send no input: reading, expecting, and asking the person."""

from surehand.actions.move import Aim, Move, NeedsPerson
from surehand.checks import same_name
from surehand.errors import NotReady, SurehandError
from surehand.naming import CONTAINERS, labelled, matches
from surehand.plan import as_text
from surehand.quoting import unquoted
from surehand.safeguard.meaning import is_secret
from surehand.screen import Control, Look


def _holds_something(control: Control) -> bool:
    return control.value is not None or control.type in (*CONTAINERS, "Edit")


class Read(Move):
    sends_input = acts = False

    def aim(self, look: Look) -> Aim:
        words = self.words or ""
        if look.loading:
            raise NotReady("The window is still loading.")
        self._beside = {}
        holders = [control for control in look.controls if _holds_something(control)]
        if matches(words, holders, look):
            return Aim(words, holders)
        if values := labelled(words, look):
            self._beside = {control.id: text for control, text in values}
            return Aim(words, [control for control, _ in values], settled=True)
        return Aim(words, look.controls)

    def perform(self) -> None:
        control, name = self.chosen, self.step.text or ""
        if "password" in control.states:
            raise SurehandError(f"The {control} is a password field, and is not read.")
        if "unreadable" in control.states and control.type not in ("ListItem", "DataItem", "TreeItem", "TabItem"):
            raise SurehandError(f"The {control} does not tell what it holds.")
        held = [control, *self.before.inside(control)]
        if any(each.unsure or (each.drawn and "truncated" in each.states) for each in held):
            raise NotReady(f"The {control} is only drawn, and not all that it holds can be read for certain.")
        if control.value == "" and not control.name and ("readonly" in control.states or control.drawn):
            raise NotReady(f"The {control} is empty, and has no name to show that it is the one meant.")
        if control.id in self._beside:
            self.run.values[name] = self._beside[control.id]
        elif control.type in ("StatusBar", "Pane") and (inside := self.before.inside(control)):
            self.run.values[name] = " ".join(filter(None, (part.text for part in inside)))
        elif control.type in ("CheckBox", "RadioButton"):
            self.run.values[name] = "checked" if "checked" in control.states else "unchecked"
        elif not _holds_something(control) and (
            control.name.endswith(":") or same_name(control.name, unquoted(self.words or ""))
        ):
            raise NotReady(f"The {control} is only a label, and no value stands beside it.")
        else:
            self.run.values[name] = value = self.run.desktop.read(control)
            if control.id in self.run.secrets.fields and not self.run.secrets.are_in(as_text(value)):
                self.run.secrets.add(as_text(value), name)  # The field has given it another form.


class Expect(Move):
    """Its sentence becomes the step's expected result, which the loop waits for."""

    sends_input = acts = False
    needs_window = False

    def aim(self, look: Look) -> None:
        return None


class Ask(Expect):
    acts = True

    def place(self) -> None:
        return None

    def perform(self) -> None:
        text, person = self.run.secrets.text(self.step.text or ""), self.run.person
        if not self.words:
            if not person.take_over(f"Please {text}"):
                raise NeedsPerson(f"A person must {text}.")
        elif (answer := person.answer(text.removeprefix("for "))) is None:
            raise NeedsPerson(f"A person must be asked {text}.")
        else:
            self.run.values[self.words] = answer
            if is_secret(text):
                self.run.secrets.add(answer, self.words)
