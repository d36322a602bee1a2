"""Plans and settings as users give them: read, checked, and refused with the place and the cause."""

import json
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, BinaryIO

import platformdirs
import yaml
from pydantic import ValidationError
from pydantic_settings import SettingsError

from surehand.errors import UsageError
from surehand.plan import MOST_STEPS, Check, Plan, Step
from surehand.reader import read_step
from surehand.settings import Settings

LARGEST_FILE = 5_000_000
_YAML_HINT = "Indent with plain spaces, and quote a text that holds a colon or begins with a quote or a brace."
PlanSource = str | Path | Sequence[str | Mapping[str, Any]] | Mapping[str, Any]


class _TextLoader(yaml.BaseLoader):
    """Keeps scalars as they were written (007, no, 1.10), and refuses a key that is given twice."""

    def construct_scalar(self, node: Any) -> Any:
        return None if node.style is None and node.value in ("", "~", "null") else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        return _once([(self.construct_object(key), self.construct_object(value)) for key, value in node.value])


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise ValueError("a key is not text. Put a step that begins with { or holds a colon in quotes")
        if key in result:
            raise ValueError(f'the key "{key}" is given twice in one place')
        result[key] = value
    return result


def read_document(file: BinaryIO, name: str) -> Any:
    """JSON or YAML."""
    data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise UsageError(f"{name} is larger than {LARGEST_FILE:,} bytes, which is the limit.")
    if not data.strip():
        return None
    try:
        try:
            return json.loads(data, parse_int=str, parse_float=str, object_pairs_hook=_once)
        except json.JSONDecodeError as problem:
            if name.lower().endswith(".json"):
                raise UsageError(
                    f"{name}, line {problem.lineno}, column {problem.colno}: this is not JSON ({problem.msg}). Look "
                    'for a stray comma, a comment, curly quotes, or a \\ or " that needs a \\ before it.'
                ) from None
        return yaml.load(data, _TextLoader)
    except yaml.MarkedYAMLError as problem:
        line = f", line {problem.problem_mark.line + 1}" if problem.problem_mark else ""
        raise UsageError(f"{name}{line}: this is neither JSON nor YAML ({problem.problem}). {_YAML_HINT}") from None
    except (UnicodeError, yaml.YAMLError):
        raise UsageError(f"{name} is not UTF-8 text. Save it again as UTF-8.") from None
    except RecursionError:
        raise UsageError(f"{name} is nested too deeply.") from None
    except ValueError as problem:
        raise UsageError(f"{name}: {problem}.") from None


def _read_file(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return read_document(file, str(path))
    except OSError as problem:
        raise UsageError(f"{path} cannot be read: {problem.strerror}. Check the path.") from None


def _explain(problem: ValidationError, known: Sequence[str]) -> str:
    first = problem.errors()[0]
    keys = [part for part in first["loc"] if isinstance(part, str)]
    key = keys[-1] if keys else ""
    extras = [str(error["loc"][-1]) for error in problem.errors() if error["type"] == "extra_forbidden"]
    if extras:
        known = list(Check.model_fields) if "check" in keys else known
        close = get_close_matches(extras[0].lower(), known, 1)
        cure = f'Did you mean "{close[0]}"?' if close else f"The keys are {', '.join(known)}."
        return f'"{extras[0]}" is not a known key. {cure}'
    if first["type"] == "missing":
        return f'"{key}" is missing.'
    given = f" (not {first['input']!r:.60})" if first["type"] != "value_error" else ""
    return f'"{key}": {first["msg"].removeprefix("Value error, ")}{given}.'


def _lower_keys(mapping: Mapping[str, Any]) -> dict[str, Any]:
    lowered = {str(key).strip().lower(): value for key, value in mapping.items()}
    if len(lowered) < len(mapping):
        raise UsageError("A key is given twice, in different letter case.")
    return {key: value for key, value in lowered.items() if value is not None}


def _check_format(given: object, name: str) -> None:
    if given is not None and str(given) not in ("1", "1.0"):
        raise UsageError(f"{name} has format {given}, and this Surehand reads format 1. Correct it, or upgrade.")


def load_step(given: Any, number: int) -> Step:
    if not isinstance(given, str | Mapping):
        raise UsageError('A step is a sentence, or an object with "instruction".')
    fields = {"instruction": given} if isinstance(given, str) else _lower_keys(given)
    if len(fields) == 1 and " " in (key := next(iter(fields))):
        raise UsageError(f'YAML took "{key}: …" for a key, because of the colon. Put the whole step in quotes.')
    try:
        return read_step(Step.model_validate(fields | {"number": number}))
    except ValidationError as problem:
        raise UsageError(_explain(problem, [name for name in Step.model_fields if name != "number"])) from None


def load_plan(source: PlanSource, name: str = "The plan") -> Plan:
    """A plan from a file's path, or from what such a file holds."""
    if isinstance(source, str | Path):
        return plan_from(_read_file(Path(source)), str(source))
    return plan_from(source, name)


def plan_from(document: Any, name: str) -> Plan:
    fields = _lower_keys(document) if isinstance(document, Mapping) else {"steps": document}
    _check_format(fields.pop("format", None), name)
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
        raise UsageError(f"{name}: {_explain(problem, list(Plan.model_fields))}") from None


def load_settings(path: str | Path | None, overrides: Mapping[str, Any]) -> Settings:
    """Arguments come before a named file, that before the environment, and that before the user's own file."""
    usual = platformdirs.user_config_path("surehand", appauthor=False) / "settings.yaml"
    file = Path(path) if path else usual
    document = (_read_file(file) if path or usual.exists() else None) or {}
    if not isinstance(document, Mapping):
        raise UsageError(f"{file} must hold settings as keys and values, such as `model: openai:gpt-5`.")
    stored = _lower_keys(document) | {
        key.lower(): None for key in document if (key.lower(), document[key]) == ("logs", None)
    }
    _check_format(stored.pop("format", None), str(file))
    try:
        from_environment = set() if path else Settings().model_fields_set
        chosen: dict[str, Any] = {key: stored[key] for key in stored.keys() - from_environment} | dict(overrides)
        return Settings(**chosen)
    except ValidationError as problem:
        where = f"The settings in {file}" if stored else "The settings"
        raise UsageError(f"{where}: {_explain(problem, list(Settings.model_fields))}") from None
    except SettingsError as problem:
        raise UsageError(f"A SUREHAND_ variable is not valid JSON: {problem}.") from None
