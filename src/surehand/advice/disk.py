"""The files that a plan names: what a run did to them, and putting them back for the next run."""

import hashlib
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from surehand.errors import SurehandError
from surehand.plan import Step
from surehand.quoting import unquoted, words

MOST_BYTES = 200_000_000
_ABOUT_THE_SAVING = re.compile(r"meta\.xml|settings\.xml|Thumbnails/.*|docProps/.*")
_STAMPS = re.compile(
    rb' (?:officeooo:(?:paragraph-)?rsid|w:rsid\w*)="\w+"'
    rb"|(?s:<office:meta>.*?</office:meta>|<office:settings>.*?</office:settings>)"
    rb"|/(?:Creation|Mod)Date ?\([^)]*\)|/ID ?\[[^]]*\]|/DocChecksum /\w+"
)
"""An office suite writes these anew each time."""


@dataclass(frozen=True)
class Entry:
    digest: str
    """Empty for a folder."""
    modified: int = 0
    copy: Path | None = field(default=None, compare=False)


State = Mapping[Path, Entry]


def _mentions(steps: Sequence[Step]) -> set[str]:
    texts = [line.strip() for step in steps if step.action == "type" for line in (step.text or "").splitlines()]
    texts += [unquoted(part or "") for step in steps if step.action != "type" for part in (step.target, step.text)]
    texts += [word for step in steps if step.action == "open" for word in words(step.target or "")]
    return {text.removeprefix("file://") for text in texts if text and "\0" not in text and len(text) < 1000}


class Disk:
    def __init__(self, steps: Sequence[Step], store: Path) -> None:
        """The steps have their inputs filled in. Copies go to the `store`."""
        self._store, self._size = store, 0
        self._folders, self._names = {Path.cwd(), Path.home()}, set[str]()
        for mention in _mentions(steps):
            with suppress(OSError, RuntimeError):  # Most are no paths at all.
                path = Path(mention).expanduser().resolve()
                self._names |= {path.name, Path(mention).name}
                self._folders |= {path.parent} if path.parent.is_dir() else set()

    def state(self, copied_as: str | None = None) -> State:
        """Given a name, with a copy of each file in the store's folder of that name."""
        found: dict[Path, Entry] = {}
        self._size = 0
        folders = list(self._folders)
        for folder in folders:
            for path in self._named_in(folder):
                if path not in found:
                    found[path] = Entry("") if path.is_dir() else self._entry(path, copied_as)
                    folders += [path] * path.is_dir()
        return found

    def _named_in(self, folder: Path) -> list[Path]:
        """An application adds the extension to a name that has none."""
        with suppress(OSError):
            named = [path for path in folder.iterdir() if path.name in self._names or path.stem in self._names]
            return [path for path in named if not path.is_symlink() and (path.is_file() or path.is_dir())]
        return []

    def _entry(self, path: Path, copied_as: str | None) -> Entry:
        try:
            self._size += path.stat().st_size
            if self._size > MOST_BYTES:
                raise SurehandError(f"The files that the plan names are too large to keep copies of, at {path}.")
            copy = self.copy(path, copied_as) if copied_as else None
            return Entry(_digest(copy or path), path.stat().st_mtime_ns, copy)
        except OSError as problem:
            raise SurehandError(f"No copy can be kept of {path}: {problem.strerror}.") from None

    def copy(self, path: Path, name: str) -> Path:
        """Under its whole path, so that a person can tell where it belongs."""
        copy = self._store.joinpath(name, re.sub(r"\W", "", path.anchor), *path.parts[1:])
        copy.parent.mkdir(parents=True, exist_ok=True)
        _write(path, copy)
        return copy


def _write(source: Path, path: Path) -> None:
    """Whole or not at all, unless a new file in its place would lose its other names or its owner."""
    old = path.lstat() if os.path.lexists(path) else None
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
        draft = Path(shutil.copy2(source, folder))
        if old and not path.is_symlink() and (old.st_nlink > 1 or old.st_uid != draft.stat().st_uid):
            draft.unlink()  # It has shown that there is room.
            shutil.copy2(source, path)
        else:
            draft.replace(path)


def _digest(path: Path) -> str:
    parts = [path.read_bytes()]
    with suppress(zipfile.BadZipFile, RuntimeError, NotImplementedError), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) <= MOST_BYTES:
            names = sorted(name for name in archive.namelist() if not _ABOUT_THE_SAVING.fullmatch(name))
            parts = [name.encode() + _STAMPS.sub(b"", archive.read(name)) for name in names]
    if parts and (parts[0].startswith(b"%PDF-") or b"<office:document " in parts[0][:200]):
        parts = [_STAMPS.sub(b"", parts[0])]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def changed(one: State, other: State) -> list[Path]:
    """Each folder comes before what is in it."""
    return sorted({path for path, _ in one.items() ^ other.items()})


def obstacle(now: State, wanted: State) -> str | None:
    """Why the files cannot be put back."""
    for path in changed(now, wanted):
        if path in wanted and not wanted[path].copy:
            return f"The run has moved or removed the folder {path}, which cannot be put back."
        if path.is_dir() and any(inner not in now for inner in path.iterdir()):
            return f"The new folder {path} holds files that the plan does not name, so it cannot be put back."
    return None


def unknown(now: State, *known: State) -> list[Path]:
    """The files whose contents are in none of the known states."""
    return [p for p, entry in now.items() if entry.digest not in ("", *(s[p].digest for s in known if p in s))]


def put_back(now: State, wanted: State, only: Collection[Path]) -> None:
    paths = [path for path in changed(now, wanted) if path in only]
    for path in reversed(paths):
        if path not in wanted and path.is_dir():
            path.rmdir()
        elif path not in wanted:
            path.unlink(missing_ok=True)
    for path in filter(wanted.__contains__, paths):
        if copy := wanted[path].copy:
            _write(copy, path)
        else:
            path.mkdir(exist_ok=True)


def differences(start: State, first: State, second: State) -> Iterator[str]:
    for path in changed(first, second):
        if path not in first or path not in second:
            yield f"Only the {'original' if path in first else 'shorter'} plan leaves {path}."
        elif first[path].digest != second[path].digest:
            yield f"The two plans leave other contents in {path}."
        elif start.get(path) in (first[path], second[path]):  # It held the result from some earlier run.
            yield f"Only the {'shorter' if start[path] == first[path] else 'original'} plan writes {path}."
