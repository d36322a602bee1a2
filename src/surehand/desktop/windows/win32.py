"""The Win32 functions and structures that this back end uses, under the Windows SDK's names. 64-bit only."""

import ctypes
from ctypes import Structure, c_byte, c_int, c_size_t, c_ssize_t, c_uint, c_ushort, c_void_p, c_wchar
from ctypes.wintypes import POINT, RECT
from types import SimpleNamespace
from typing import Any

from surehand.screen import Box

_TYPES: dict[str, Any] = {
    "p": c_void_p,  # A pointer, a handle or a text.
    "h": c_ssize_t,  # The same as a result, where none is 0.
    "i": c_int,
    "u": c_uint,
    "s": ctypes.c_short,
    "b": ctypes.c_ubyte,
    "c": c_wchar,
    "x": POINT,
    "v": None,
}
# Each is "name:result:arguments".
FUNCTIONS = {
    "user32": """
        CallNextHookEx:h:pipp ClientToScreen:i:pp CloseDesktop:i:p CreateDesktopW:h:pppuup
        CreateWindowExW:h:uppuiiiipppp DestroyWindow:i:p DispatchMessageW:h:p EnumChildWindows:i:ppp
        EnumWindows:i:pp GetAncestor:h:pu GetAsyncKeyState:s:i GetClassNameW:i:ppi GetClientRect:i:pp
        GetCursorPos:i:p GetDC:h:p GetDoubleClickTime:u: GetDpiForWindow:u:p GetForegroundWindow:h:
        GetGUIThreadInfo:i:up GetKeyState:s:i GetKeyboardLayout:h:u GetMessageW:i:ppuu GetSystemMetrics:i:i
        GetThreadDesktop:h:u GetUserObjectInformationW:i:pipup GetWindow:h:pu GetWindowDC:h:p
        GetWindowDpiAwarenessContext:h:p GetWindowLongW:i:pi GetWindowRect:i:pp GetWindowThreadProcessId:u:pp
        InternalGetWindowText:i:ppi IsChild:i:pp IsIconic:i:p IsWindow:i:p IsWindowEnabled:i:p IsWindowVisible:i:p
        MapVirtualKeyExW:u:uup OpenInputDesktop:h:uiu PeekMessageW:i:ppuuu PostMessageW:i:pupp
        PostThreadMessageW:i:uupp PrintWindow:i:ppu RealGetWindowClassW:u:ppu ReleaseDC:i:pp SendInput:u:upi
        SendMessageTimeoutW:h:puppuup SetCursorPos:i:ii SetForegroundWindow:i:p SetLayeredWindowAttributes:i:pubu
        SetProcessDpiAwarenessContext:i:p SetThreadDesktop:i:p SetThreadDpiAwarenessContext:h:p
        SetWinEventHook:h:uuppuuu SetWindowPos:i:ppiiiiu SetWindowsHookExW:h:ippu ShowWindowAsync:i:pi
        SwitchDesktop:i:p SwitchToThisWindow:v:pi ToUnicodeEx:i:uuppiup UnhookWinEvent:i:p UnhookWindowsHookEx:i:p
        VkKeyScanExW:s:cp WindowFromPoint:h:x""",
    "kernel32": """
        AssignProcessToJobObject:i:pp CloseHandle:i:p CreateJobObjectW:h:pp CreateMutexW:h:pip
        CreateProcessW:i:ppppiupppp CreateToolhelp32Snapshot:h:uu GetConsoleWindow:h: GetCurrentThreadId:u:
        GetExitCodeProcess:i:pp GetModuleHandleW:h:p GetProcessId:u:p GetProcessTimes:i:ppppp GetStdHandle:h:u
        IsWow64Process:i:pp OpenProcess:h:uiu Process32FirstW:i:pp Process32NextW:i:pp
        QueryFullProcessImageNameW:i:pupp ReadProcessMemory:i:ppppp ResumeThread:u:p SetInformationJobObject:i:pipu
        TerminateJobObject:i:pu TerminateProcess:i:pu VirtualAllocEx:h:pppuu VirtualFreeEx:i:pppu
        WaitForSingleObject:u:pu WriteProcessMemory:i:ppppp""",
    "advapi32": "GetTokenInformation:i:pipup OpenProcessToken:i:pup",
    "gdi32": """
        BitBlt:i:piiiipiiu CreateCompatibleDC:h:p CreateDIBSection:h:ppuppu DeleteDC:i:p DeleteObject:i:p GdiFlush:i:
        SelectObject:h:pp""",
    "dwmapi": "DwmGetWindowAttribute:i:pupu",
    "ole32": "CoCreateInstance:i:ppupp CoInitializeEx:i:pu CoTaskMemFree:v:p CoUninitialize:v:",
    "oleaut32": """
        SafeArrayAccessData:i:pp SafeArrayGetUBound:i:pup SafeArrayUnaccessData:i:p SysAllocString:h:p
        SysFreeString:v:p VariantClear:i:p""",
    "oleacc": "AccessibleChildren:i:piipp AccessibleObjectFromWindow:i:pupp",
    "shell32": "SHCreateItemFromParsingName:i:pppp ShellExecuteExW:i:p",
    "shlwapi": "AssocIsDangerous:i:p AssocQueryStringW:i:uipppp",
}


def _declare() -> SimpleNamespace:
    functions = SimpleNamespace()
    for name, signatures in FUNCTIONS.items():
        library = ctypes.WinDLL(name, use_last_error=True)
        for signature in signatures.split():
            function, result, arguments = signature.split(":")
            call = getattr(library, function)
            call.restype, call.argtypes = _TYPES[result], [_TYPES[letter] for letter in arguments]
            setattr(functions, function, call)
    return functions


api = _declare()
WNDENUMPROC = ctypes.WINFUNCTYPE(c_int, c_ssize_t, c_ssize_t)
HOOKPROC = ctypes.WINFUNCTYPE(c_ssize_t, c_int, c_size_t, c_ssize_t)
WINEVENTPROC = ctypes.WINFUNCTYPE(None, c_ssize_t, c_uint, c_ssize_t, c_int, c_int, c_uint, c_uint)


def _of(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class MOUSEINPUT(Structure):
    _fields_ = (*_of(c_int, "dx dy mouseData"), *_of(c_uint, "dwFlags time"), ("dwExtraInfo", c_size_t))


class KEYBDINPUT(Structure):
    _fields_ = (*_of(c_ushort, "wVk wScan"), *_of(c_uint, "dwFlags time"), ("dwExtraInfo", c_size_t))


class _Event(ctypes.Union):
    _fields_ = (("mi", MOUSEINPUT), ("ki", KEYBDINPUT))


class INPUT(Structure):
    _anonymous_ = ("Anonymous",)
    _fields_ = (("type", c_uint), ("Anonymous", _Event))


class MSLLHOOKSTRUCT(Structure):
    _fields_ = (("pt", POINT), *_of(c_uint, "mouseData flags time"), ("dwExtraInfo", c_size_t))


class KBDLLHOOKSTRUCT(Structure):
    _fields_ = (*_of(c_uint, "vkCode scanCode flags time"), ("dwExtraInfo", c_size_t))


class GUITHREADINFO(Structure):
    _fields_ = (
        *_of(c_uint, "cbSize flags"),
        *_of(c_ssize_t, "hwndActive hwndFocus hwndCapture hwndMenuOwner hwndMoveSize hwndCaret"),
        ("rcCaret", RECT),
    )


class PROCESSENTRY32W(Structure):
    _fields_ = (
        *_of(c_uint, "dwSize cntUsage th32ProcessID"),
        ("th32DefaultHeapID", c_size_t),
        *_of(c_uint, "th32ModuleID cntThreads th32ParentProcessID pcPriClassBase dwFlags"),
        ("szExeFile", c_wchar * 260),
    )


class STARTUPINFOW(Structure):
    _fields_ = (
        ("cb", c_uint),
        *_of(ctypes.c_wchar_p, "lpReserved lpDesktop lpTitle"),
        *_of(c_uint, "dwX dwY dwXSize dwYSize dwXCountChars dwYCountChars dwFillAttribute dwFlags"),
        *_of(c_ushort, "wShowWindow cbReserved2"),
        *_of(c_ssize_t, "lpReserved2 hStdInput hStdOutput hStdError"),
    )


class PROCESS_INFORMATION(Structure):
    _fields_ = (*_of(c_ssize_t, "hProcess hThread"), *_of(c_uint, "dwProcessId dwThreadId"))


class SHELLEXECUTEINFOW(Structure):
    _fields_ = (
        *_of(c_uint, "cbSize fMask"),
        ("hwnd", c_ssize_t),
        *_of(ctypes.c_wchar_p, "lpVerb lpFile lpParameters lpDirectory"),
        ("nShow", c_int),
        *_of(c_ssize_t, "hInstApp lpIDList lpClass hkeyClass"),
        ("dwHotKey", c_uint),
        *_of(c_ssize_t, "Anonymous hProcess"),
    )


class JOBOBJECT_BASIC_LIMIT_INFORMATION(Structure):
    _fields_ = (
        *_of(ctypes.c_int64, "PerProcessUserTimeLimit PerJobUserTimeLimit"),
        ("LimitFlags", c_uint),
        *_of(c_size_t, "MinimumWorkingSetSize MaximumWorkingSetSize"),
        ("ActiveProcessLimit", c_uint),
        ("Affinity", c_size_t),
        *_of(c_uint, "PriorityClass SchedulingClass"),
    )


class JOBOBJECT_EXTENDED_LIMIT_INFORMATION(Structure):
    _fields_ = (
        ("BasicLimitInformation", JOBOBJECT_BASIC_LIMIT_INFORMATION),
        ("IoInfo", c_byte * 48),
        *_of(c_size_t, "ProcessMemoryLimit JobMemoryLimit PeakProcessMemoryUsed PeakJobMemoryUsed"),
    )


class BITMAPINFOHEADER(Structure):
    _fields_ = (
        *_of(c_int, "biSize biWidth biHeight"),
        *_of(c_ushort, "biPlanes biBitCount"),
        *_of(c_int, "biCompression biSizeImage biXPelsPerMeter biYPelsPerMeter biClrUsed biClrImportant"),
    )


def box_of(rectangle: RECT) -> Box:
    return Box(rectangle.left, rectangle.top, rectangle.right - rectangle.left, rectangle.bottom - rectangle.top)


def text_from(function: Any, handle: int) -> str:
    """Call a function that takes a handle, a buffer and the buffer's length."""
    buffer = ctypes.create_unicode_buffer(1024)
    function(handle, buffer, len(buffer))
    return whole_characters(buffer.value)


def whole_characters(text: str) -> str:
    """Windows allows half of a surrogate pair, which no file or terminal takes."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def last_error() -> str:
    return ctypes.FormatError(ctypes.get_last_error()).strip().rstrip(".")
