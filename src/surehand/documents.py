"""JSON and YAML as people save them, and the words for what is wrong in them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import yaml
from pydantic import ValidationError

from surehand.errors import UsageError
from surehand.plan import Check
from surehand.settings import AgentModel

if TYPE_CHECKING or yaml.__with_libyaml__:
    from yaml import CBaseLoader as _Loader
else:
    from yaml import BaseLoader as _Loader

LARGEST_FILE = 5_000_000
MOST_VALUES = 300_000
DEEPEST = 50
_TOO_DEEP = f"it is nested too deeply. The limit is {DEEPEST} levels, and nothing may hold itself"
_TOO_MANY = f"it has more than {MOST_VALUES:,} keys and values, which is the limit"
_YAML_HINT = "Indent with plain spaces, and quote a text that holds a colon or begins with a quote or a brace."


class TextLoader(_Loader):
    """Keeps scalars as they were written (007, no, 1.10), and refuses a key that is given twice."""

    def construct_document(self, node: Any) -> Any:
        check_size(node)
        return super().construct_document(node)

    def construct_scalar(self, node: Any) -> Any:
        return None if not node.style and node.value in ("", "~", "null") else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        return _once([(self.construct_object(key), self.construct_object(value)) for key, value in node.value])


def check_size(document: object) -> None:
    """Raise ValueError past a limit. What stands in several places, as by a YAML alias, counts in each."""
    level, values, characters = [document], 0, 0
    for _ in range(DEEPEST + 1):
        characters += sum(len(text) for part in level if isinstance(text := _scalar(part), str | bytes))
        if characters > LARGEST_FILE:
            raise ValueError(f"it has more than {LARGEST_FILE:,} characters, which is the limit")
        values += len(level)
        level = list(islice(chain.from_iterable(map(_inside, level)), MOST_VALUES - values + 1))
        if values + len(level) > MOST_VALUES:
            raise ValueError(_TOO_MANY)
    if level:
        raise ValueError(_TOO_DEEP)


def _scalar(part: object) -> object:
    return part.value if isinstance(part, yaml.ScalarNode) else part


def _inside(part: object) -> Iterable[object]:
    if isinstance(part, str | yaml.ScalarNode):
        return ()
    if isinstance(part, yaml.CollectionNode):
        return chain.from_iterable(part.value) if isinstance(part, yaml.MappingNode) else part.value
    if isinstance(part, Mapping):
        return chain.from_iterable(part.items())
    return part if isinstance(part, list | tuple | set | frozenset) else ()


def _load_yaml(data: bytes, loader: type[TextLoader]) -> Any:
    """libyaml builds a document whole and by recursion, so one that is deep enough would crash the process."""
    depth = values = 0
    for event in yaml.parse(data, loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        values += isinstance(event, yaml.NodeEvent)
        if depth > DEEPEST or values > MOST_VALUES:
            raise ValueError(_TOO_DEEP if depth > DEEPEST else _TOO_MANY)
    return yaml.load(data, loader)


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise ValueError("a key is not text. Put a step that begins with { or holds a colon in quotes")
        if key in result:
            raise ValueError(f'the key "{key}" is given twice in one place')
        result[key] = value
    return result


def read_document(file: BinaryIO, name: str, loader: type[TextLoader] | None = None) -> Any:
    """JSON or YAML; with a `loader`, YAML alone."""
    data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise UsageError(f"{name} is larger than {LARGEST_FILE:,} bytes, which is the limit.")
    if not data.strip():
        return None
    try:
        if loader:
            return _load_yaml(data, loader)
        try:
            document = json.loads(data, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_once)
        except json.JSONDecodeError as problem:
            if name.lower().endswith(".json"):
                raise UsageError(
                    f"{name}, line {problem.lineno}, column {problem.colno}: this is not JSON ({problem.msg}). Look "
                    'for a stray comma, a comment, curly quotes, or a \\ or " that needs a \\ before it.'
                ) from None
            document = _load_yaml(data, TextLoader)
        else:
            check_size(document)
        return document
    except yaml.MarkedYAMLError as problem:
        if "nesting depth" in (problem.problem or ""):
            raise UsageError(f"{name}: {_TOO_DEEP}.") from None
        line = f", line {problem.problem_mark.line + 1}" if problem.problem_mark else ""
        raise UsageError(f"{name}{line}: this is neither JSON nor YAML ({problem.problem}). {_YAML_HINT}") from None
    except (UnicodeError, yaml.YAMLError):
        line = _line_of("\ufffd", _decoded(data))
        raise UsageError(f"{name}{line}: this is not UTF-8 text. Save it again as UTF-8.") from None
    except RecursionError:
        raise UsageError(f"{name}: {_TOO_DEEP}.") from None
    except ValueError as problem:
        raise UsageError(f"{name}: {problem}.") from None


def read_file(path: Path, loader: type[TextLoader] | None = None) -> Any:
    try:
        with path.open("rb") as file:
            return read_document(file, str(path), loader)
    except OSError as problem:
        raise UsageError(f"{path} cannot be read: {problem.strerror}. Check the path.") from None


def _decoded(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace")


def _line_of(part: str, text: str) -> str:
    return next((f", line {number}" for number, line in enumerate(text.splitlines(), 1) if part in line), "")


def text_of(path: Path) -> str:
    """For a glance at a file. Empty if it cannot be read, or if it is a pipe, which can be read only once."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return _decoded(file.read(LARGEST_FILE))
    return ""


def place_of(value: str, name: str) -> str:
    """A document's name, with the first line that holds the value if that can be found."""
    text = text_of(Path(name))
    forms = (json.dumps(value, ensure_ascii=False), json.dumps(value), value)
    return name + next(filter(None, (_line_of(form, text) for form in forms)), "")


def explain(problem: ValidationError, known: Sequence[str]) -> str:
    first = problem.errors()[0]
    keys = [part for part in first["loc"] if isinstance(part, str)]
    key = keys[-1] if keys else ""
    secret = bool({"agents", "secrets"} & set(keys))  # What was given there may hold a key.
    extras = [str(error["loc"][-1]) for error in problem.errors() if error["type"] == "extra_forbidden"]
    if extras:
        known = list(Check.model_fields if "check" in keys else AgentModel.model_fields if secret else known)
        close = get_close_matches(extras[0].lower(), known, 1)
        cure = f'Did you mean "{close[0]}"?' if close else f"The keys are {', '.join(known)}."
        return f'"{extras[0]:.60}" is not a known key. {cure}'
    if first["type"] == "missing":
        return f'"{key}" is missing.'
    given = f" (not {first['input']!r:.60})" if first["type"] != "value_error" and not secret else ""
    return f'"{key}": {first["msg"].removeprefix("Value error, ")}{given}.'


def lower_keys(mapping: Mapping[str, Any]) -> dict[str, Any]:
    lowered = {str(key).strip().lower(): value for key, value in mapping.items()}
    if len(lowered) < len(mapping):
        raise UsageError("A key is given twice, in different letter case.")
    return {key: value for key, value in lowered.items() if value is not None}
