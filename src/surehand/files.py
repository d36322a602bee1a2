"""Plans and settings as users give them: read, checked, and refused with the place and the cause."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
import yaml
from pydantic import ValidationError
from pydantic_settings import SettingsError

from surehand.documents import check_size, explain, lower_keys, read_file
from surehand.errors import SurehandError, UsageError
from surehand.plan import LONGEST_SENTENCE, MOST_STEPS, Plan, Step
from surehand.reader import read_step
from surehand.settings import Settings
from surehand.ufo.config import read_config, ufo_files
from surehand.ufo.plans import read_ufo_plan

MOST_CHECKS = 100

PlanSource = str | Path | Sequence[str | Mapping[str, Any]] | Mapping[str, Any]


def _check_format(given: object, name: str) -> None:
    if given is not None and str(given) not in ("1", "1.0"):
        raise UsageError(f"{name} has format {given}, and this Surehand reads format 1. Correct it, or upgrade.")


def load_step(given: Any, number: int) -> Step:
    if not isinstance(given, str | Mapping):
        raise UsageError('A step is a sentence, or an object with "instruction".')
    fields = {"instruction": given} if isinstance(given, str) else lower_keys(given)
    if len(fields) == 1 and " " in (key := next(iter(fields))):
        raise UsageError(f'YAML took "{key}: …" for a key, because of the colon. Put the whole step in quotes.')
    if isinstance(checks := fields.get("check"), list | tuple) and len(checks) > MOST_CHECKS:
        raise UsageError(f"It has more than {MOST_CHECKS} checks, which is the limit.")
    try:
        step = Step.model_validate(fields | {"number": number})
    except ValidationError as problem:
        raise UsageError(explain(problem, [name for name in Step.model_fields if name != "number"])) from None
    try:
        step.to_json()  # As the log will.
    except ValueError:
        raise UsageError('"arguments" may hold only texts, numbers, lists and objects.') from None
    return read_step(step)


def load_plan(source: PlanSource, name: str = "The plan") -> Plan:
    """A plan from a file's path, or from what such a file holds."""
    if isinstance(source, str | Path):
        return plan_from(read_file(Path(source)), str(source))
    try:
        check_size(source)
    except ValueError as problem:
        raise UsageError(f"{name}: {problem}.") from None
    return plan_from(source, name)


def plan_from(document: Any, name: str) -> Plan:
    fields = lower_keys(document) if isinstance(document, Mapping) else {"steps": document}
    _check_format(fields.pop("format", None), name)
    if "object" in fields or "close" in fields:
        return read_ufo_plan(fields, name).without_a_model(
            "To have a model take such steps, run it with `surehand -m follower -p FILE`."
        )
    given = fields.get("steps")
    if not isinstance(given, list | tuple) or not given:
        raise UsageError(f'{name} has no steps. A plan is a list of steps, or an object with such a list as "steps".')
    if len(given) > MOST_STEPS:
        raise UsageError(f"{name} has more than {MOST_STEPS:,} steps, which is the limit.")
    steps = []
    for number, step in enumerate(given, 1):
        try:
            steps.append(load_step(step, number))
        except UsageError as problem:
            raise UsageError(f"{name}, step {number}: {problem}") from None
    try:
        return Plan.model_validate(fields | {"steps": steps})
    except ValidationError as problem:
        raise UsageError(f"{name}: {explain(problem, list(Plan.model_fields))}") from None


def _as_written(step: Step) -> str | dict[str, Any]:
    """Without what reading its instruction gives again."""
    whole = {key: value for key, value in step.to_json().items() if key != "number"}
    for dropped in (("action", "target", "text"), ("action", "target")):
        fields = {key: value for key, value in whole.items() if key not in dropped}
        with suppress(UsageError):
            if load_step(fields, step.number) == step:
                return fields if len(fields) > 1 else step.instruction
    return whole


def plan_text(plan: Plan, as_json: bool = False) -> str:
    fields = {"format": plan.format} | plan.model_dump(mode="json", exclude_defaults=True, exclude={"steps"})
    fields["steps"] = list(map(_as_written, plan.steps))
    if as_json:
        return json.dumps(fields, indent=2, ensure_ascii=False) + "\n"
    # Written as it is, this line break would be read back as a space.
    readable = "\x85" not in json.dumps(fields, ensure_ascii=False)
    return yaml.safe_dump(fields, allow_unicode=readable, sort_keys=False, width=LONGEST_SENTENCE)


def write_whole(path: Path, text: str) -> None:
    """Whole or not at all, and for its owner alone."""
    try:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(0o600)
            with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
                print(text, end="", file=file, flush=True)
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as problem:
        raise UsageError(f"{path} cannot be written: {problem.strerror}.") from None


def save_plan(plan: Plan, path: Path) -> None:
    """As JSON if its name says so, and otherwise as YAML."""
    write_whole(path, plan_text(plan, path.suffix.lower() == ".json"))


def edit_file(path: Path) -> None:
    """In the person's editor, until that ends."""
    usual = next(filter(shutil.which, ("notepad", "sensible-editor", "nano")), "vi")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or usual
    try:
        subprocess.run([*([editor] if shutil.which(editor) else shlex.split(editor)), path], check=True)
    except (OSError, ValueError, subprocess.CalledProcessError) as problem:
        raise SurehandError(f"The plan was not edited ({problem}). Check VISUAL or EDITOR.") from None


def _stored_settings(file: Path, notify: Callable[[str], object]) -> dict[str, Any]:
    if found := ufo_files(file):
        return read_config(found, notify)
    if file.is_dir():
        raise UsageError(
            f"The folder {file} holds none of UFO's settings files (config.yaml, config_dev.yaml, agents.yaml, "
            "system.yaml). Name the file itself."
        )
    document = read_file(file) or {}
    if not isinstance(document, Mapping):
        raise UsageError(f"{file} must hold settings as keys and values, such as `model: openai:gpt-5`.")
    return lower_keys(document) | {
        key.lower(): None for key in document if (key.lower(), document[key]) == ("logs", None)
    }


def load_settings(
    path: str | Path | None, overrides: Mapping[str, Any], notify: Callable[[str], object] = lambda notice: None
) -> Settings:
    """Arguments come before a named file, that before the environment, and that before the user's own file."""
    usual = platformdirs.user_config_path("surehand", appauthor=False) / "settings.yaml"
    file = Path(path) if path else usual
    stored = _stored_settings(file, notify) if path or usual.exists() else {}
    _check_format(stored.pop("format", None), str(file))
    try:
        from_environment = set() if path else Settings().model_fields_set
        chosen: dict[str, Any] = {key: stored[key] for key in stored.keys() - from_environment}
        if "model" in overrides or "model" in from_environment:
            chosen.pop("agents", None)  # They would come before it.
        return Settings(**chosen | dict(overrides))
    except ValidationError as problem:
        where = f"The settings in {file}" if stored else "The settings"
        raise UsageError(f"{where}: {explain(problem, list(Settings.model_fields))}") from None
    except SettingsError as problem:
        raise UsageError(f"A SUREHAND_ variable is not valid JSON: {problem}.") from None
