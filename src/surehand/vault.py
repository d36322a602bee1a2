"""Where secret inputs come from: the environment, or the system keyring."""

import os
import re
import threading
from collections.abc import Mapping
from concurrent.futures import Future

from pydantic import SecretStr

from surehand.errors import UsageError
from surehand.plan import Plan
from surehand.quoting import names_in

SERVICE = "surehand"
_PROMPT_SECONDS, _UNSEEN_SECONDS = 120, 10


def with_secrets(
    given: Mapping[str, object], sources: Mapping[str, str | None], plan: Plan | None
) -> dict[str, object]:
    """The inputs, each secret one as a SecretStr. Of the `sources`, a plan gets only those that it uses."""
    inputs = dict(given)
    defaults = {name: value for name, value in plan.inputs.items() if value is not None} if plan else {}
    used = {*plan.inputs, *given, *names_in(plan.model_dump_json())} if plan and sources else sources
    for name in dict.fromkeys([*(plan.secrets if plan else ()), *(name for name in sources if name in used)]):
        if not re.fullmatch(r"\w+", name):
            raise UsageError("A secret's name has letters, digits and _ only.")
        value = inputs.get(name, None if name in sources else defaults.get(name))
        value = _fetch(name, sources.get(name)) if value is None else value
        inputs[name] = value if isinstance(value, SecretStr) else SecretStr(str(value))
    return inputs


def variable_for(name: str) -> str:
    return f"SUREHAND_SECRET_{name.upper()}"


def _fetch(name: str, source: str | None) -> str:
    """From `env:VARIABLE` or `keyring:SERVICE/USER`. With no source, from Surehand's own variable or keyring entry."""
    variable = variable_for(name)
    if not source:
        value = os.environ.get(variable) or _from_keyring(name, SERVICE, name, f"Set {variable} in its place.")
        cure = f"Set {variable}, or store it with `keyring set {SERVICE} {name}`."
    elif found := re.fullmatch(r"env:(\w+)", source):
        value, cure = os.environ.get(found[1]), f"Set {found[1]}."
    elif found := re.fullmatch(r"keyring:(.+)/([^/]+)", source):
        value = _from_keyring(name, found[1], found[2], "Unlock it, or use env:VARIABLE.")
        cure = f"Store it with `keyring set {found[1]} {found[2]}`."
    else:  # What was given may be the secret itself.
        raise UsageError(f'The secret "{name}" takes a source, and no value: env:VARIABLE or keyring:SERVICE/USER.')
    if not value:
        raise UsageError(f'The secret "{name}" has no value. {cure}')
    return value


def _from_keyring(name: str, service: str, user: str, cure: str) -> str | None:
    import keyring

    def ask() -> None:
        try:
            answer.set_result(keyring.get_password(service, user))
        except Exception as problem:  # noqa: BLE001 - each back end lets the errors of its own libraries through
            answer.set_exception(problem)

    answer: Future[str | None] = Future()
    threading.Thread(target=ask, daemon=True).start()
    try:
        # A locked keyring shows a prompt and waits for ever, also on a private desktop, where nobody sees it.
        return answer.result(_UNSEEN_SECONDS if "SUREHAND_PRIVATE_DESKTOP" in os.environ else _PROMPT_SECONDS)
    except Exception as problem:
        cause = "it does not answer" if isinstance(problem, TimeoutError) else type(problem).__name__
        raise UsageError(f'The secret "{name}" cannot be read from the system keyring ({cause}). {cure}') from problem
