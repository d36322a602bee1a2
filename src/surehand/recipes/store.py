"""The recipes in the user's data folder: a plan file each, and its old versions."""

import json
import os
import re
import shutil
from contextlib import suppress
from difflib import get_close_matches
from itertools import count
from pathlib import Path

import platformdirs

from surehand.errors import UsageError
from surehand.files import load_plan, save_plan, write_whole
from surehand.loop.preflight import name_given, names_used
from surehand.plan import Plan
from surehand.quoting import names_in

DRAFT = "recipe.json"
"""In a run's log folder."""
_SUFFIX = ".yaml"
_INDEX, _INDEX_FORMAT = ".index.json", 1
_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w(?:[\w .-]{0,58}\w)?", re.I)
"""Windows keeps some names for its devices."""


def folder() -> Path:
    return platformdirs.user_data_path("surehand", appauthor=False) / "recipes"


def path_of(name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise UsageError(
            f'"{name:.80}" cannot name a recipe. Use up to 60 letters and digits, with spaces, dots, - or _ between.'
        )
    return folder() / f"{name}{_SUFFIX}"


def _files() -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder()) as entries:
            found = {e.name.removesuffix(_SUFFIX): e for e in entries if e.name.endswith(_SUFFIX) and e.is_file()}
    except OSError:
        return {}
    return {name: entry for name, entry in found.items() if _NAME.fullmatch(name)}


def names() -> list[str]:
    return sorted(_files(), key=str.casefold)


def existing(name: str) -> Path:
    if (path := path_of(name)).is_file():
        return path
    close = get_close_matches(name, names(), 1)
    cure = f'Did you mean "{close[0]}"?' if close else "`surehand recipes` lists them."
    raise UsageError(f'There is no recipe "{name}". {cure}')


def inputs_taken(recipe: Plan) -> set[str]:
    return {name for step in recipe.steps for name in names_used(step)} - set(map(name_given, recipe.steps))


def named(name: str) -> Plan:
    """Raises UsageError if there is none, or if it is damaged."""
    plan = load_plan(existing(name))
    # Whether or not it is declared, a name in the request is an input, and its braces are never typed.
    unlisted = [key for key in names_in(plan.task or "") if key not in plan.inputs and key in inputs_taken(plan)]
    return plan.model_copy(update={"inputs": plan.inputs | dict.fromkeys(unlisted)})


def _attic(name: str) -> Path:
    return folder() / "old" / name


def old_versions(name: str) -> dict[int, Path]:
    files = _attic(name).glob(f"*{_SUFFIX}")
    return dict(sorted((int(file.stem), file) for file in files if file.stem.isdecimal()))


def keep(name: str, plan: Plan) -> Plan:
    """Store it as the newest version of that name, unless it is that already. Gives it with its version."""
    path, version = path_of(name), 1
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        if path.exists():
            with suppress(UsageError):
                if (old := load_plan(path)) == plan.model_copy(update={"version": old.version}):
                    return old
            version = _set_aside(name) + 1
    except OSError as problem:
        raise UsageError(f"The recipe cannot be written in {folder()}: {problem.strerror}.") from None
    save_plan(plan := plan.model_copy(update={"version": version}), path)
    return plan


def _set_aside(name: str) -> int:
    """Copy the present file, as it is, to the first number that no other process has taken."""
    _attic(name).mkdir(mode=0o700, parents=True, exist_ok=True)
    data, number = path_of(name).read_bytes(), max(old_versions(name), default=0)
    while True:
        with suppress(FileExistsError), (_attic(name) / f"{(number := number + 1)}{_SUFFIX}").open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            return number


def unused_name(task: str) -> str:
    """From the first words of a request that are no values."""
    stem = "-".join(re.findall(r"\w+", re.sub(r"\{\w+\}", " ", task).lower())[:7])[:50].strip("-")
    stem, taken = stem if _NAME.fullmatch(stem) else "recipe", {name.casefold() for name in _files()}
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}").casefold() not in taken)


def remove(name: str) -> None:
    """With its old versions."""
    try:
        existing(name).unlink()
        if _attic(name).exists():
            shutil.rmtree(_attic(name))
        (folder() / _INDEX).unlink(missing_ok=True)
    except OSError as problem:
        raise UsageError(f"{problem.filename} cannot be removed: {problem.strerror}.") from None


def tasks() -> dict[str, str]:
    """The request of each sound recipe that has one, by name, the newest first.

    Reading a thousand plans takes a second, so an index keeps what each file said while it is unchanged.
    """
    known, now = _indexed(), {}
    for name, entry in _files().items():
        with suppress(OSError):
            stat = entry.stat()
            stamp, old = f"{stat.st_mtime_ns:020} {stat.st_size}", known.get(name)
            now[name] = old if old and old[0] == stamp else (stamp, _task_in(Path(entry)))
    if now != known:
        with suppress(UsageError):
            write_whole(folder() / _INDEX, json.dumps({"format": _INDEX_FORMAT, "recipes": now}))
    return {name: task for name, (_, task) in sorted(now.items(), key=lambda pair: pair[1], reverse=True) if task}


def _indexed() -> dict[str, tuple[str, str]]:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        index = json.loads((folder() / _INDEX).read_bytes())
        if index["format"] == _INDEX_FORMAT:
            return {name: (str(stamp), str(task)) for name, (stamp, task) in index["recipes"].items()}
    return {}


def _task_in(path: Path) -> str:
    with suppress(UsageError):
        return load_plan(path).task or ""
    return ""
