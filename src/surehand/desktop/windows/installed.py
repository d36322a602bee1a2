"""Where Windows lists applications: the Start menu, App Paths, and the Store's among the Applications folder."""

import ctypes
import os
import re
import winreg
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from surehand.desktop.windows import sdk
from surehand.desktop.windows.com import Com, ComError, create, guid, obtain
from surehand.desktop.windows.win32 import api

STORE = "shell:AppsFolder\\"
_APP_PATHS = r"Software\Microsoft\Windows\CurrentVersion\App Paths"
Entry = tuple[tuple[str, ...], tuple[str, ...]]
"""An application's names, the one that people see first; and its command."""


def _shown_name(path: str) -> str | None:
    """In the user's language. A shortcut's file keeps its English name."""
    with suppress(ComError):
        item = obtain("IShellItem", partial(api.SHCreateItemFromParsingName, path, None))
        return str(item.GetDisplayName(sdk.SIGDN_NORMALDISPLAY)).removesuffix(".lnk")
    return None


def start_menu() -> Iterator[Entry]:
    for base in filter(None, map(os.environ.get, ("APPDATA", "PROGRAMDATA"))):
        for path in sorted(Path(base, "Microsoft/Windows/Start Menu").rglob("*.lnk")):
            target, arguments = ctypes.create_unicode_buffer(1024), ctypes.create_unicode_buffer(4096)
            with suppress(ComError):
                link = create("ShellLink", "IShellLinkW")
                link.cast("IPersistFile").Load(str(path), sdk.STGM_READ)
                link.GetPath(target, len(target), None, 0)
                link.GetArguments(arguments, len(arguments))
            program = os.path.expandvars(target.value)
            # An installer's own shortcut points at a file that holds only its icon. App Paths has the program.
            if program.lower().endswith(".exe") and "\\installer\\{" not in program.lower():
                words = [word.replace('"', "") for word in re.findall(r'(?:[^\s"]|"[^"]*")+', arguments.value)]
                yield (_shown_name(str(path)) or path.stem, path.stem), (program, *words)


def app_paths() -> Iterator[Entry]:
    for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
        with suppress(OSError), winreg.OpenKey(hive, _APP_PATHS) as key:
            for name in (winreg.EnumKey(key, index) for index in range(winreg.QueryInfoKey(key)[0])):
                with suppress(OSError), winreg.OpenKey(key, name) as entry:
                    program = os.path.expandvars(str(winreg.QueryValueEx(entry, "")[0])).strip('"')
                    if program.lower().endswith(".exe"):
                        yield (Path(name).stem,), (program,)


def applications_folder() -> Iterator[Com]:
    with suppress(ComError):
        folder = obtain("IShellItem", partial(api.SHCreateItemFromParsingName, STORE[:-1], None))
        listing = folder.BindToHandler(None, guid("BHID_EnumItems"), guid("IEnumShellItems"))
        while listing:
            listing.Next(1, ctypes.byref(item := ctypes.c_ssize_t()), None)
            if not item.value:
                return
            yield Com("IShellItem", item.value)


def store() -> Iterator[Entry]:
    for item in applications_folder():
        with suppress(ComError):
            identity = item.GetDisplayName(sdk.SIGDN_PARENTRELATIVEPARSING)
            # Microsoft.WindowsCalculator_8wekyb3d8bbwe!App is also "Calculator", in any language.
            if package := re.fullmatch(r"(.+)_[a-z0-9]{13}!.+", identity):
                english = package[1].rpartition(".")[2].removeprefix("Windows")
                yield (item.GetDisplayName(sdk.SIGDN_NORMALDISPLAY), english), (STORE + identity,)


def _association(kind: str, what: int) -> str:
    found = ctypes.create_unicode_buffer(1024)
    flags = sdk.ASSOCF_INIT_IGNOREUNKNOWN | (0 if kind.startswith(".") else sdk.ASSOCF_IS_PROTOCOL)
    failed = api.AssocQueryStringW(flags, what, kind, None, found, ctypes.byref(ctypes.c_uint(len(found))))
    return "" if failed else found.value


def opener_of(kind: str) -> str | None:
    """The desktop program for an extension or a scheme."""
    path = _association(kind, sdk.ASSOCSTR_EXECUTABLE)
    return path if path.lower().endswith(".exe") else None


def opener_name(kind: str) -> str:
    """A Store application has this, and no program."""
    return _association(kind, sdk.ASSOCSTR_FRIENDLYAPPNAME)
