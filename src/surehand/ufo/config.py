"""UFO's settings files, old and new, as Surehand's settings."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from surehand.documents import text_of
from surehand.settings import AgentModel, Colour, Settings
from surehand.ufo.entries import Entry, read_entries
from surehand.ufo.models import KEYS, LeftOut, read_model

_FILES = [
    *(Path(folder, name) for folder in ("ufo/config", "config", ".") for name in ("config.yaml", "config_dev.yaml")),
    *(Path(folder, name) for folder in ("config/ufo", "ufo", ".") for name in ("agents.yaml", "system.yaml")),
]
"""A later file's keys replace an earlier one's."""
_AGENTS = {"HOST_AGENT": "host", "APP_AGENT": "app", "EVALUATION_AGENT": "evaluation", "BACKUP_AGENT": "backup"}
_RENAMED = {"MAX_STEP": "max_steps", "REQUEST_TIMEOUT": "model_timeout", "EVA_SESSION": "evaluate"}
_FILTERS = {"TEXT": "text", "SEMANTIC": "meaning"}
_UFO_KEY = re.compile(
    r"""^[ \t{"'“]*(?:(?i:(?:HOST|APP|BACKUP|EVALUATION)_AGENT|MAX_STEP|MAX_ROUND|REQUEST_TIMEOUT|SAFE_GUARD"""
    r"|EVA_SESSION|CONTROL_BACKEND|CONTROL_FILTER_(?:TYPE|TOP_K|MODEL)\w*)"
    # In lower case these are Surehand's own.
    r"""|CONTROL_LIST|ANNOTATION_COLORS|CONCAT_SCREENSHOT|INCLUDE_LAST_SCREENSHOT|ACTION_SEQUENCE)["'”]?\s*:""",
    re.M,
)
_MISSED_MOST = ("RAG_", "USE_")
_MOST_NAMED = 6


def ufo_files(path: Path) -> list[Path]:
    """The file, or those in the folder, if they are UFO's. Many a config.yaml is another program's."""
    files = [path / name for name in _FILES] if path.is_dir() else [path]
    return [file for file in files if _UFO_KEY.search("\n".join(text_of(file).splitlines()))]


def read_config(files: Sequence[Path], notify: Callable[[str], object]) -> dict[str, Any]:
    """The settings by Surehand's names. What has no effect is told in one notice."""
    entries = {key: entry for file in files for key, entry in read_entries(file).items()}
    settings: dict[str, Any] = {}
    agents: dict[str, AgentModel] = {}
    remarks: list[str] = []
    left_out: dict[str, list[str]] = {}
    unused: list[Entry] = []
    for key, entry in entries.items():
        if key in _AGENTS:
            try:
                agents[_AGENTS[key]] = read_model(entry)
                unused += [inner for name, inner in entry.section().items() if name not in KEYS]
            except LeftOut as why:
                left_out.setdefault(str(why), []).append(key)
        elif (name := _RENAMED.get(key, key.lower())) in Settings.model_fields:
            settings[name] = _setting(name, entry)
        elif key == "CONTROL_FILTER_TYPE":
            kinds = [kind.upper() for kind in entry.read(list[str])]
            settings["control_filter"] = tuple(_FILTERS[kind] for kind in kinds if kind in _FILTERS)
            remarks += [f"CONTROL_FILTER_TYPE {kind} is not supported." for kind in kinds if kind not in _FILTERS]
        elif key == "CONTROL_FILTER_TOP_K_SEMANTIC":
            settings["control_filter_top"] = _setting("control_filter_top", entry)
        elif key in KEYS:
            raise entry.refused("belongs to an agent. Indent it under HOST_AGENT or APP_AGENT")
        elif key != "SAFE_GUARD":
            unused.append(entry)
        elif not entry.read(bool):
            remarks.append("SAFE_GUARD: False leaves the safeguard on; --yes agrees for one run.")
    remarks += [f"No model for {', '.join(keys)}: {why}." for why, keys in left_out.items()]
    if notice := " ".join([*remarks, *_named(unused)]):
        notify(f"{', '.join(map(str, files))}: {notice}")
    return settings | ({"agents": agents} if agents else {})


def _setting(name: str, entry: Entry) -> Any:
    if name == "annotation_colors":
        return {_control_type(inner.key): inner.read(Colour) for inner in entry.section().values()}
    if name == "control_list":
        return tuple(map(_control_type, entry.read(list[str]))) or None
    if name == "format" or isinstance(entry.value, dict):
        return entry.plain()
    return entry.read(Settings.model_fields[name].rebuild_annotation())


def _control_type(name: str) -> str:
    """As UI Automation spells it: listitem is ListItem."""
    return re.sub(r"(?<=.)(?:item|bar|box|button|grid|tip)$", lambda end: end[0].title(), name.capitalize())


def _named(unused: Sequence[Entry]) -> list[str]:
    """A whole file has some sixty, so those that turn a feature on come first."""

    def rank(entry: Entry) -> tuple[bool, bool]:
        off = entry.value == [] or str(entry.value).lower() == "false"
        detail = re.search(r"TOP_?K|_NAME$|_N$", entry.key.upper()) is not None
        return off or detail, not entry.key.upper().startswith(_MISSED_MOST)

    keys = list(dict.fromkeys(entry.key.upper() for entry in sorted(unused, key=rank)))
    more = f" and {len(keys) - _MOST_NAMED} more" if len(keys) > _MOST_NAMED else ""
    return [f"Not supported, and so ignored: {', '.join(keys[:_MOST_NAMED])}{more}."] if keys else []
