"""tasks_status.json: which plans of a folder have finished, so that the next run goes on with the rest."""

import json
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from surehand.documents import read_file
from surehand.errors import SurehandError, UsageError

_NAME = "tasks_status.json"


def _read(file: Path) -> dict[str, bool]:
    try:
        return TypeAdapter(dict[str, bool]).validate_python((read_file(file) if file.exists() else None) or {})
    except ValidationError:
        raise UsageError(f"{file} must give true or false for each plan's name. Correct it, or delete it.") from None


class Status:
    def __init__(self, folder: Path) -> None:
        try:
            found = sorted(file for file in folder.iterdir() if file.suffix.lower() == ".json")
        except OSError as problem:
            raise UsageError(f"{folder} cannot be read: {problem.strerror}.") from None
        self.plans = [file for file in found if file.name != _NAME and not file.name.startswith(".")]
        if not self.plans:
            raise UsageError(f"The folder {folder} holds no plan: no file in it ends in .json.")
        waiting = {plan.stem: False for plan in self.plans}
        if len(waiting) < len(self.plans):
            raise UsageError(f"Two plans in {folder} differ only in the letter case of .json. Rename one.")
        self.file, beside = folder / _NAME, folder.resolve().parent / _NAME
        # UFO keeps it beside the folder. One there that names other plans is another folder's.
        if not self.file.exists() and (theirs := _read(beside)) and theirs.keys() <= waiting.keys():
            self.file = beside
        self.finished = waiting | _read(self.file)

    def save(self, failure: type[SurehandError] = SurehandError) -> None:
        """Whole or not at all: a lost file would have finished plans run again."""
        draft = self.file.with_suffix(".new")
        try:
            draft.write_text(json.dumps(self.finished, indent=4) + "\n", encoding="utf-8")
            draft.replace(self.file)
        except OSError as problem:
            raise failure(f"{self.file} cannot be written: {problem.strerror}.") from None
