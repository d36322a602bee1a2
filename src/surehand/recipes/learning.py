"""From a finished run to a recipe."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import yaml

from surehand.actions.move import Run
from surehand.detours import Taken, without_detours
from surehand.documents import TextLoader
from surehand.errors import UsageError
from surehand.files import plan_from, plan_text
from surehand.loop.preflight import name_given, names_used
from surehand.plan import LONGEST_SENTENCE, Plan, Step, as_text
from surehand.quoting import names_in
from surehand.recipes import caution
from surehand.recipes.copying import own_words, with_reads
from surehand.recipes.inputs import Inputs, inputs_of, name_for, new_name, occurs, with_names
from surehand.recipes.lesson import Notebook, Seen, Unfit, texts_of
from surehand.recipes.proofs import Prover
from surehand.recipes.targets import as_a_setting, named, with_switches
from surehand.recipes.wording import spelt_out_in
from surehand.safeguard.meaning import is_secret
from surehand.secrets import MASK, Secrets

_ONLY_LOOKS = ("switch", "expect", "wait", "scroll", "hover")


@dataclass(frozen=True)
class Draft:
    plan: Plan
    reservations: Sequence[str]
    """Why it should be kept only if a person says so."""


def learn(
    request: str, seen: Sequence[Seen], run: Run, notebook: Notebook, written: Plan | None, follows: bool = False
) -> Draft:
    """`written` is the plan that was followed, if no model wrote the steps. Raises Unfit."""
    planned = written is None
    if all(each.step.action in _ONLY_LOOKS for each in seen):
        raise Unfit("No step did anything.")
    taken = {*run.inputs, *run.values, *names_in(request + texts_of([each.step for each in seen]))}
    secrets = _secrets(seen, run, taken)
    for name, value in spelt_out_in(request):
        secrets.add(value, new_name(name, {*taken, *secrets.names.values()}))
    spelt_out, request = secrets.are_in(request), secrets.text(request, named=True)
    if len(request) > LONGEST_SENTENCE:
        request = ""
    taken |= set(secrets.names.values())
    steps = _cleaned(seen, secrets, planned)
    steps = list(with_switches(steps)) if planned else steps
    given = {
        name: text for name, text in _plain(run.inputs, secrets).items() if not planned or not occurs(text, request)
    }
    steps = _with_known(steps, given, run, secrets) if planned else steps
    inputs = inputs_of(request, steps, taken)
    steps = [with_names(each, inputs.values) for each in steps]
    if planned:
        steps = with_reads(steps, inputs.task, notebook.shown, {*taken, *inputs.values})
    read = _plain(run.values, secrets)
    proved = _proved(steps, Prover(given | read | inputs.values, inputs.task), planned)
    reservations = []
    if planned:
        comment = notebook.comments[-1] if notebook.comments else ""
        reservations += ["The request spells out a secret."] * spelt_out
        reservations += caution.of_request(inputs.task, proved, comment, read, follows)
        reservations += caution.of_steps(inputs.task, proved)
        proved = Prover(given | read | inputs.values, inputs.task).assumed(proved)
        if any(own_words(each.step, inputs.task) for each in proved):
            inputs = replace(inputs, task=request)  # Its own words may have been made from those values.
    proved, inputs = _with_texts_named(proved, inputs, taken)
    return Draft(_plan([each.step for each in proved], inputs, run, secrets, written), reservations)


def learn_part(task: str, old: Step, seen: Sequence[Seen], run: Run, notebook: Notebook) -> list[Seen]:
    """A planner's steps in the place of an old one. Raises Unfit unless they will do for other values too."""
    secrets = _secrets(seen, run, {*run.inputs, *run.values})
    given = _plain(run.inputs, secrets)
    # A short value may be typed for another reason.
    meant = {name: text for name, text in given.items() if len(text) > 3 or name in names_used(old)}
    steps = _with_known(_cleaned(seen, secrets, planned=True), meant, run, secrets)
    steps = with_reads(steps, task, notebook.shown, {*run.inputs, *run.values})
    steps = _proved(steps, Prover(given | _plain(run.values, secrets), task), planned=True)
    if reservation := next(caution.of_steps(task, steps), None):
        raise Unfit(reservation)
    return steps


def _plain(values: dict[str, str | list[list[str]]], secrets: Secrets) -> dict[str, str]:
    texts = {name: as_text(value) for name, value in values.items()}
    return {name: text for name, text in texts.items() if text.strip() and not secrets.are_in(text)}


def _secrets(seen: Sequence[Seen], run: Run, taken: set[str]) -> Secrets:
    """The run's, and whatever went into a field that is called a password or a key; each with a name fit to store."""
    secrets = Secrets()
    for each in seen:
        step, field = each.step, each.control
        text = (step.text or "").rstrip("\t\n")
        hidden = each.ended and each.ended.step.text == MASK
        if step.action == "type" and (hidden or (field and ("password" in field.states or is_secret(field.name)))):
            if not (names := names_in(text)):
                hint = field.name if field and field.name else "password"
                given = next((name for name, value in run.inputs.items() if value == text), "secret1")
                fresh = new_name(hint, {*taken, *secrets.names.values()})
                secrets.add(text, fresh if re.fullmatch(r"secret\d+", given) else given)
            for name in run.inputs.keys() & names:
                secrets.add(as_text(run.inputs[name]), name)
    for value, name in run.secrets.names.items():
        secrets.add(value, name)
    return secrets


def _cleaned(seen: Sequence[Seen], secrets: Secrets, planned: bool) -> list[Seen]:
    """Less the detours, the secrets, the labels and the points."""
    taken = {Taken.of(each.ended): each for each in seen if each.ended}
    steps = []
    for each in (taken[kept] for kept in without_detours(list(taken))):
        hidden = secrets.hide(each.step, named=True)
        each = each.having(**{name: getattr(hidden, name) for name in ("target", "text", "expected", "arguments")})
        each = named(each.having(check=tuple(check for check in each.step.check if check in hidden.check)))
        # What a person agreed to once must be asked again, even if its button comes to be called otherwise.
        each = each.having(irreversible=True) if each.ended and each.ended.agreed else each
        steps.append(as_a_setting(each) if planned else each)
    return steps


def _with_known(seen: Sequence[Seen], given: dict[str, str], run: Run, secrets: Secrets) -> list[Seen]:
    """A planner may write out an input, or what a step has read."""
    known, read, steps = dict(given), _plain(run.values, secrets), []
    for each in seen:
        steps.append(with_names(each, known))
        name = name_given(each.step)
        known |= {name: read[name]} if name and name in read else {}
    return steps


def _proved(seen: Sequence[Seen], prover: Prover, planned: bool) -> list[Seen]:
    """A check can only use what has been read by then."""
    unread = {name_given(each.step) for each in seen}
    steps = []
    for each, following in zip(seen, [*seen[1:], None], strict=False):
        values = {name: value for name, value in prover.values.items() if name not in unread}
        steps.append(replace(prover, values=values).proved(each, following, planned))
        unread.discard(name_given(each.step))
    return steps


def _with_texts_named(seen: Sequence[Seen], inputs: Inputs, taken: set[str]) -> tuple[list[Seen], Inputs]:
    """Any other text that is typed becomes an input that --set can change."""
    texts: dict[str, str] = {}
    steps = []
    for each in seen:
        text = each.step.text or ""
        if each.step.action == "type" and re.search(r"\w", text) and not names_in(text):
            texts[name := name_for(text, each, {*taken, *inputs.values, *texts})] = text
            each = each.having(text=f"{{{name}}}")
        # A short one may stand in a check by chance.
        prover = Prover({name: text for name, text in texts.items() if len(text) > 2}, inputs.task)
        steps.append(prover.as_written(each))
    return steps, replace(inputs, values=inputs.values | texts)


def _plan(steps: Sequence[Step], inputs: Inputs, run: Run, secrets: Secrets, written: Plan | None) -> Plan:
    said = " ".join([inputs.task, *(str(step.model_dump(exclude={"instruction"})) for step in steps)])
    own = set(map(name_given, steps))
    hidden = set(secrets.names.values())
    defaults = written.inputs if written else {}
    used = [name for name in dict.fromkeys(names_in(said)) if name in {*run.inputs, *hidden} - own]
    declared = inputs.values | {name: None if name in hidden else defaults.get(name) for name in used}
    plan = Plan.model_construct(
        steps=tuple(steps), task=inputs.task or None, inputs=declared, secrets=tuple(n for n in used if n in hidden)
    )
    return checked(plan, secrets)


def checked(plan: Plan, secrets: Secrets) -> Plan:
    """As it will be read back, and with no secret in it."""
    try:
        plan = plan_from(yaml.load(plan_text(plan), TextLoader), "The recipe")
    except (UsageError, yaml.YAMLError, ValueError) as problem:
        raise Unfit(secrets.text(str(problem))) from None
    bare = plan.model_copy(update={"secrets": ()})
    if secrets.hide(bare) != bare:
        raise Unfit("A secret would stand in it.")
    return plan
