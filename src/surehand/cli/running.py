"""What the commands share: settings, a connection, rounds of requests, and how an end is told."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from surehand.cli.terminal import Terminal, console, plain
from surehand.desktop import open_desktop
from surehand.documents import read_document
from surehand.errors import UsageError
from surehand.events import Result
from surehand.files import load_plan, load_settings, plan_from
from surehand.loop.preflight import steps_and_inputs
from surehand.plan import Plan
from surehand.reader import read_request
from surehand.recipes import recipe_for, store
from surehand.rules import KINDS, Rule
from surehand.session import Session
from surehand.settings import Settings
from surehand.vault import with_secrets


def settings_from(
    config: Path | None, allow: Sequence[str] | None = None, secrets: Sequence[str] | None = None, **flags: object
) -> Settings:
    """`allow` and `secrets` add to the settings, and the flags that are set replace theirs."""

    def notify(notice: str) -> None:
        console(errors=True).print(plain("").append("Note: ", "bold yellow") + plain(notice))

    kinds = [kind.strip().lower() for given in allow or () for kind in given.split(",")]
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise UsageError(f'--allow takes one of {", ".join(KINDS)}, and "{unknown[0]}" is none of them.')
    settings = load_settings(
        config, {name: value for name, value in flags.items() if value not in (None, False)}, notify
    )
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


def _follow_ups() -> Iterator[str]:
    while True:
        try:
            request = (
                console(errors=True).input("\nRequest (N or empty to end): " if sys.stdin.isatty() else "").strip()
            )
        except EOFError:
            return
        if request.upper() in ("", "N"):
            return
        yield request


def fail(message: str, code: int, as_json: bool) -> int:
    console(errors=True).print(plain("").append("Error: ", "bold red") + plain(message))
    if as_json:
        print_json({"error": message} | ({"finished": False, "stopped_at": None, "saw": {}} if code == 1 else {}))
    return code


def rounds(
    settings: Settings,
    request: str | None,
    interactive: bool,
    private: bool,
    yes: bool,
    task: str | None,
    as_json: bool,
    inputs: Mapping[str, str] | None = None,
    window: str | None = None,
    from_step: int | None = None,
    save: str | None = None,
) -> int:
    """Carry out a request and its follow-ups, and give the last one's exit code."""
    terminal = Terminal(console(as_json))
    if request is not None and not settings.has_model and not recipe_for(request, settings):
        read_request(request)  # Refuse it before a desktop starts.
    with connect(settings, private, terminal, drafts=True) as session:

        def carry_out(text: str, title: str | None, first: int | None, name: str | None = None) -> int:
            def work() -> Result:
                nonlocal task
                result = session.run(text, inputs, window=title, from_step=first, yes=yes, task=task, save=name)
                task = result.logs.name if result.logs else task  # The next round goes on in this folder.
                return result

            return report(work, terminal, as_json, resumable=not private, planned=settings.has_model)

        code = None if request is None else carry_out(request, window, from_step, save)
        for more in _follow_ups() if interactive or request is None else ():
            try:
                code = carry_out(more, window, None, save) if code is None else carry_out(more, None, None)
            except UsageError as problem:
                code = fail(str(problem), 2, as_json)
    if code is None:
        raise UsageError('No request was given. Try: surehand run "Open Calculator"')
    return code
