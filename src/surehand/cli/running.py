"""What the commands share: settings, a connection, and how an end is told."""

import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from surehand.cli.terminal import Terminal, console, note, plain
from surehand.desktop import open_desktop
from surehand.documents import read_document
from surehand.errors import UsageError
from surehand.events import Result
from surehand.files import load_plan, load_settings, plan_from
from surehand.loop.preflight import steps_and_inputs
from surehand.plan import Plan
from surehand.recipes import store
from surehand.rules import KINDS, Rule
from surehand.session import Session
from surehand.settings import Settings
from surehand.vault import with_secrets


def settings_from(
    config: Path | None, allow: Sequence[str] | None = None, secrets: Sequence[str] | None = None, **flags: object
) -> Settings:
    """`allow` and `secrets` add to the settings, and the flags that are set replace theirs."""

    kinds = [kind.strip().lower() for given in allow or () for kind in given.split(",")]
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise UsageError(f'--allow takes one of {", ".join(KINDS)}, and "{unknown[0]}" is none of them.')
    settings = load_settings(config, {name: value for name, value in flags.items() if value not in (None, False)}, note)
    named = (secret.partition("=") for secret in secrets or ())
    sources = settings.secrets | {name: source or settings.secrets.get(name) for name, _, source in named}
    return settings.model_copy(
        update={"allow": (*settings.allow, *map(Rule.model_validate, kinds)), "secrets": sources}
    )


def connect(settings: Settings, private: bool, terminal: Terminal, drafts: bool = False) -> Session:
    return Session(settings, partial(open_desktop, settings, private), terminal, terminal, drafts=drafts)


def plan_at(file: str) -> Plan:
    piped = "The plan on standard input"
    return plan_from(read_document(sys.stdin.buffer, piped), piped) if file == "-" else load_plan(file)


def check_inputs(plan: Plan, inputs: Mapping[str, str], settings: Settings, from_step: int | None) -> dict[str, object]:
    """The inputs with the secrets. What is missing is refused before a desktop starts."""
    given = with_secrets(inputs, settings.secrets, plan)
    steps_and_inputs(plan, {name: str(value) for name, value in given.items()}, 1 if from_step is None else from_step)
    return given


def print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)


def report(
    work: Callable[[], Result], terminal: Terminal, as_json: bool, resumable: bool, planned: bool = False
) -> int:
    with terminal.interruptible():
        result = work()
    hints = []
    resumable &= bool(result.recipe) or not planned  # A planner's steps have no numbers to come back to.
    saw = result.saw or {}
    if saw.get("kinds"):
        hints.append(f"To agree, add --allow {','.join(saw['kinds'])}, or --yes for everything.")
    only_looks = (result.stopped_at or {}).get("action") in ("expect", "wait", "read")
    if saw.get("acted") and not saw.get("kinds") and not only_looks:
        hints.append("That step's input was sent, so look at the application before you run it again.")
    elif resumable and result.stopped_at and saw.get("window") and not result.next_action:
        # Only double quotes mean the same in every shell, and only around plain text.
        title = saw["window"]["title"]
        title = "TITLE" if re.search(r'["$`%!\\\x00-\x1f]', title) else f'"{title}"'
        hints.append(f"To go on from there: --from-step {result.stopped_at['number']} --window {title}")
    if result.recipe and not (result.finished or result.needs_confirmation or result.next_action):
        hints.append(
            f'To change the recipe: surehand recipes edit "{result.recipe}". To do without it: run --no-replay.'
        )
    note, unkept = result.recipe_note, result.finished and not (result.saved_as or result.recipe)
    if note and unkept and result.logs and (result.logs / store.DRAFT).exists():
        note += f' To keep it all the same: surehand recipes save "{result.logs}" NAME'
    terminal.show_result(replace(result, recipe_note=note), " ".join(hints))
    if as_json:
        print_json(result.to_json())
    return exit_code(result)


def exit_code(result: Result) -> int:
    return 0 if result.finished else 3 if result.needs_confirmation else 1


def fail(message: str, code: int, as_json: bool) -> int:
    console(errors=True).print(plain("").append("Error: ", "bold red") + plain(message))
    if as_json:
        print_json({"error": message} | ({"finished": False, "stopped_at": None, "saw": {}} if code == 1 else {}))
    return code
