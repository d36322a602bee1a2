"""Every constant, function, structure and COM method, against Microsoft's Win32 metadata as win32more renders it."""

import ctypes
import importlib
import re
import struct
import uuid
from functools import cache
from pathlib import Path

import pytest
import win32more

from surehand.desktop.windows import com, interfaces, items, properties, sdk, win32

NAMESPACES = """Foundation Graphics.Dwm Graphics.Gdi Security Storage.Xps System.Com System.Console
System.Diagnostics.Debug System.Diagnostics.ToolHelp System.JobObjects System.LibraryLoader System.Memory System.Ole
System.SystemServices System.StationsAndDesktops System.Threading System.Variant UI.Accessibility UI.Controls UI.HiDpi
UI.Input.KeyboardAndMouse UI.Shell UI.WindowsAndMessaging""".split()  # noqa: SIM905


@cache
def source(namespace):
    return Path(win32more.__file__).parent.joinpath("Windows/Win32", *namespace.split("."), "__init__.py").read_text()


def declared(pattern):
    """The namespace that declares something, and the declaration."""
    found = [(space, match) for space in NAMESPACES if (match := re.search(f"\n{pattern}", source(space)))]
    assert found, pattern
    return found[0]


def theirs(name):
    namespace, _ = declared(rf" *(?:class )?{name}[(: ]")
    return getattr(importlib.import_module(f"win32more.Windows.Win32.{namespace}"), name)


def size_of(annotation):
    if annotation.startswith("POINTER("):
        return 8
    module, _, name = annotation.rpartition(".")
    return (
        0 if name == "Void" else ctypes.sizeof(getattr(importlib.import_module(module or "win32more._prelude"), name))
    )


def sizes_in(parameters):
    return [size_of(each.partition(": ")[2]) for each in parameters.split(", ") if ": " in each]


def test_constants():
    known = {}
    for namespace in NAMESPACES:
        known |= dict(re.findall(r"^(\w+): [\w.]+ = (-?\d+)$", source(namespace), re.M))
    ours = {name: value for name, value in vars(sdk).items() if name[0].isalpha()}  # pytest adds "@py_builtins".
    ours |= {f"UIA_{name}ControlTypeId": number for number, name in properties.CONTROL_TYPES.items()}
    assert len(ours) > 250
    assert {name: value % 2**32 for name, value in ours.items()} == {name: int(known[name]) % 2**32 for name in ours}


def test_functions():
    for library, signatures in win32.FUNCTIONS.items():
        for name in (signature.partition(":")[0] for signature in signatures.split()):
            _, found = declared(rf"@winfunctype\('(\w+)\.dll'.*\)\ndef {name}\((.*)\) -> (\S+):")
            function = getattr(win32.api, name)
            result = ctypes.sizeof(function.restype) if function.restype else 0
            ours = (library, list(map(ctypes.sizeof, function.argtypes)), result)
            assert ours == (found[1].lower(), sizes_in(found[2]), size_of(found[3])), name


STRUCTURES = [
    kind
    for name, kind in vars(win32).items()
    if isinstance(kind, type) and issubclass(kind, ctypes.Structure) and kind.__module__ == win32.__name__
]


@pytest.mark.parametrize("ours", STRUCTURES)
def test_structures(ours):
    def layout(kind):
        return ctypes.sizeof(kind), [(getattr(kind, name).offset, ctypes.sizeof(of)) for name, of in kind._fields_]

    assert layout(ours) == layout(theirs(ours.__name__))


@pytest.mark.parametrize("name", ["LVITEMW", "TVITEMW", "TCITEMW", "HDITEMW", "LVFINDINFOW"])
def test_the_common_controls_structures(name):
    ours, kind = getattr(items, name), theirs(name)
    ends = [getattr(kind, field).offset + ctypes.sizeof(of) for field, of in kind._fields_]
    assert [struct.calcsize(ours[: count + 1]) for count in range(len(ours))] == ends[: len(ours)]


def test_interfaces_and_classes():
    assert ctypes.sizeof(com.VARIANT) == ctypes.sizeof(theirs("VARIANT"))
    for name, ours in interfaces.GUIDS.items():
        assert uuid.UUID(ours) == uuid.UUID(declared(rf"{name}(?:: Guid)? = Guid\('(.*)'\)")[1][1])
    for name, (identity, methods) in interfaces.INTERFACES.items():
        body = "".join(declared(rf"class {each}\(.*\n((?: .*\n)+)")[1][1] for each in (name, name.rstrip("2")))
        assert uuid.UUID(identity) == uuid.UUID(re.search(r"_iid_ = Guid\('(.*)'\)", body)[1])
        for method, slot, arguments, result in (each.split(":") for each in methods.split()):
            found = re.search(rf"@commethod\((\d+)\)\n +def {method}\(self(.*)\) ->", body)
            ours = [ctypes.sizeof(com.ARGUMENTS[letter]) for letter in arguments] + [8] * bool(result)
            assert (slot, ours) == (found[1], sizes_in(found[2])), f"{name}.{method}"
            written = {"i": "Int32", "b": "BSTR", "v": "VARIANT", "w": "PWSTR"}.get(result, result)
            assert result in ("", "IUnknown") or found[2].endswith((f"{written})", "VoidPtr)")), f"{name}.{method}"
