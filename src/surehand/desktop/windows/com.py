"""Calls COM methods by the table in `interfaces`."""

import ctypes
import uuid
from collections.abc import Callable
from ctypes import POINTER, byref, c_int, c_ssize_t, c_ushort, c_void_p
from ctypes.wintypes import POINT
from functools import cache, partial
from typing import Any

from surehand.desktop.windows import sdk
from surehand.desktop.windows.interfaces import GUIDS, INTERFACES
from surehand.desktop.windows.win32 import api, whole_characters


class ComError(Exception):
    def __init__(self, method: str, code: int) -> None:
        self.code = code & 0xFFFFFFFF
        super().__init__(f"{method} failed with 0x{self.code:08X}")


def check(method: str, code: int) -> None:
    if code < 0:
        raise ComError(method, code)


def guid(name: str) -> bytes:
    return uuid.UUID(GUIDS.get(name) or INTERFACES[name][0]).bytes_le


class _Payload(ctypes.Union):
    _fields_ = (
        ("pointer", c_ssize_t),
        ("number", c_int),
        ("flag", ctypes.c_short),
        ("real", ctypes.c_double),
        ("record", c_ssize_t * 2),
    )


class VARIANT(ctypes.Structure):
    _anonymous_ = ("payload",)
    _fields_ = (("vt", c_ushort), ("payload", _Payload))
    vt: int

    @classmethod
    def of(cls, value: bool | int | str) -> "VARIANT":
        if isinstance(value, str):
            return cls(sdk.VT_BSTR, _Payload(pointer=api.SysAllocString(value)))
        if isinstance(value, bool):
            return cls(sdk.VT_BOOL, _Payload(flag=-value))
        return cls(sdk.VT_I4, _Payload(number=value))

    def take(self) -> Any:
        """Its value, after which it is empty. UI Automation's mark for "not supported" is None."""
        kind = self.vt
        if kind == sdk.VT_DISPATCH:
            self.vt = 0
            return Com("IUnknown", self.pointer) if self.pointer else None
        value: Any = None
        if kind == sdk.VT_BOOL:
            value = bool(self.flag)
        elif kind == sdk.VT_I4:
            value = self.number
        elif kind == sdk.VT_R8:
            value = self.real
        elif kind == sdk.VT_BSTR:
            value = _text(self.pointer)
        elif kind in (sdk.VT_ARRAY | sdk.VT_I4, sdk.VT_ARRAY | sdk.VT_R8) and self.pointer:
            last, data = c_int(-1), POINTER(c_int if kind == sdk.VT_ARRAY | sdk.VT_I4 else ctypes.c_double)()
            api.SafeArrayGetUBound(self.pointer, 1, byref(last))
            api.SafeArrayAccessData(self.pointer, byref(data))
            value = tuple(data[: last.value + 1])
            api.SafeArrayUnaccessData(self.pointer)
        api.VariantClear(byref(self))
        return value


def _text(pointer: int) -> str:
    return whole_characters(ctypes.wstring_at(pointer)) if pointer else ""


ARGUMENTS: dict[str, Any] = {"p": c_void_p, "i": c_int, "b": c_void_p, "v": VARIANT, "x": POINT}
_query = ctypes.WINFUNCTYPE(c_int, c_void_p, c_void_p)(0, "QueryInterface")
_release = ctypes.WINFUNCTYPE(c_int)(2, "Release")


@cache
def _method(interface: str, name: str) -> tuple[Callable[..., int], str, str]:
    for method in INTERFACES[interface][1].split():
        known, slot, arguments, result = method.split(":")
        if known == name:
            types = [ARGUMENTS[letter] for letter in arguments] + [c_void_p] * bool(result)
            return ctypes.WINFUNCTYPE(c_int, *types)(int(slot), name), arguments, result
    raise AttributeError(f"{interface}.{name}")


class Com:
    """One reference to an object. Its methods take and give Python's own values, and raise ComError."""

    def __init__(self, interface: str, pointer: int) -> None:
        self._interface, self._as_parameter_ = interface, c_void_p(pointer)

    def __del__(self, release: Callable[..., int] = _release) -> None:
        release(self._as_parameter_)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(self._call, name, *_method(self._interface, name))

    def _call(self, name: str, function: Callable[..., int], kinds: str, result: str, *given: Any) -> Any:
        arguments, owned = list(given), []
        for index, kind in enumerate(kinds):
            if kind in "bv":
                owned.append(VARIANT.of(given[index]))
                arguments[index] = owned[-1] if kind == "v" else owned[-1].pointer
        out: Any = VARIANT() if result == "v" else c_int() if result == "i" else c_ssize_t()
        code = function(self._as_parameter_, *arguments, *[byref(out)] * bool(result))
        for variant in owned:
            variant.take()
        check(name, code)
        if result == "v":
            return out.take()
        if result in ("b", "w"):
            text = _text(out.value)
            (api.SysFreeString if result == "b" else api.CoTaskMemFree)(out.value)
            return text
        return out.value if result == "i" else Com(result, out.value) if out.value else None

    def cast(self, interface: str) -> "Com":
        return obtain(interface, partial(_query, self._as_parameter_))


def obtain(interface: str, function: Callable[[bytes, Any], int]) -> Com:
    """Call a function whose last two arguments are an interface's id and a place for the pointer."""
    pointer = c_ssize_t()
    check(interface, function(guid(interface), byref(pointer)))
    if not pointer.value:
        raise ComError(interface, sdk.E_NOINTERFACE)
    return Com(interface, pointer.value)


def create(name: str, interface: str) -> Com:
    return obtain(interface, partial(api.CoCreateInstance, guid(name), None, sdk.CLSCTX_INPROC_SERVER))
