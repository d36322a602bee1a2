"""The booking form in Windows's own controls, with a long table, a tree and tabs beside it."""

import ctypes
import struct
import time
from ctypes import byref, c_int, c_ssize_t, c_uint, c_void_p
from ctypes.wintypes import MSG

from telling import FREEZE_SECONDS, SEATS, SIZES, TITLE, tell

user32 = ctypes.windll.user32
user32.CreateWindowExW.argtypes = [c_uint, c_void_p, c_void_p, c_uint, *[c_int] * 4, *[c_void_p] * 4]
user32.SendMessageW.argtypes = user32.DefWindowProcW.argtypes = [c_void_p, c_uint, c_void_p, c_void_p]
user32.SetWindowLongPtrW.argtypes = [c_void_p, c_int, c_void_p]
user32.SendMessageW.restype = user32.DefWindowProcW.restype = c_ssize_t
send = user32.SendMessageW
CHILD, TAB_STOP, BORDER, SCROLLS, DISABLED = 0x50000000, 0x10000, 0x800000, 0x200000, 0x8000000
ORDERS = 1000
cursor = []


def make(kind, text, style, *box):
    return user32.CreateWindowExW(
        0, kind, text, CHILD | TAB_STOP * (kind != "Static") | style, *box, window, None, None, None
    )


def text_of(handle):
    user32.GetWindowTextW(handle, buffer := ctypes.create_unicode_buffer(500), len(buffer))
    return buffer.value


def with_text(handle, message, first, layout, *fields):
    """Send a structure, with each text in it as a pointer."""
    kept = [ctypes.create_unicode_buffer(field) if isinstance(field, str) else field for field in fields]
    packed = struct.pack(layout, *(each if isinstance(each, int) else ctypes.addressof(each) for each in kept))
    return send(handle, message, first, packed.ljust(128, b"\0"))


def command(source, code):
    if source == book:
        tell(
            {"name": text_of(name), "city": text_of(city), "gift": bool(send(gift, 0xF0, 0, 0)), "size": text_of(size)}
        )
        user32.SetWindowTextW(status, "Booked")
    elif source == terms:
        user32.MessageBoxW(window, "Be kind.", "Small print", 0)
        tell("read")
    elif source == freeze:
        tell("frozen")
        time.sleep(FREEZE_SECONDS)
    elif source == crash:
        ctypes.windll.kernel32.TerminateProcess(c_void_p(-1), c_uint(0xC0000005))
    elif source == name and code == 0x100:  # EN_SETFOCUS
        cursor[:] = [name]
    elif source == archive:
        tell("archived")
    elif source == seats and code == 1:  # LBN_SELCHANGE
        tell(SEATS[send(seats, 0x188, 0, 0)])


@ctypes.WINFUNCTYPE(c_ssize_t, c_ssize_t, c_uint, c_ssize_t, c_ssize_t)
def receive(handle, message, first, second):
    if message == 0x111:  # WM_COMMAND
        command(second, first >> 16)
    elif message == 0x4E:  # WM_NOTIFY
        source, _, code, row, _, state = struct.unpack("QQi4xiiI", ctypes.string_at(second, 36))
        if source == orders and code == -101 and state & 2:  # A row was selected.
            tell(f"Order {row}")
        elif source == orders and code == -3:  # NM_DBLCLK
            tell("opened")
        elif source == tabs and code == -551:  # TCN_SELCHANGE
            tell(f"Tab {send(tabs, 0x130B, 0, 0)}")
    elif message == 7 and cursor:  # WM_SETFOCUS: the cursor goes back to where it was, as in a dialog.
        user32.SetFocus(c_void_p(name))
    elif message == 2:  # WM_DESTROY
        user32.PostQuitMessage(0)
    return user32.DefWindowProcW(handle, message, first, second)


ctypes.windll.comctl32.InitCommonControls()
title, kind = ctypes.create_unicode_buffer(TITLE), ctypes.create_unicode_buffer("BookingForm")
plain = ctypes.cast(user32.DefWindowProcW, c_void_p).value
user32.RegisterClassW(struct.pack("IPiiPPPPPP", 0, plain, 0, 0, 0, 0, 0, 16, 0, ctypes.addressof(kind)))
window = user32.CreateWindowExW(0, kind, title, 0xCF0000, 100, 100, 660, 440, None, None, None, None)
fields = []
user32.CreateWindowExW(0, "Button", "Ticket", CHILD | 7, 2, 165, 140, 170, window, None, None, None)  # A group's frame.
for row, (label, field, text, style, height) in enumerate(
    (
        ("&Name:", "Edit", "", BORDER | 0x80, 22),
        ("City:", "Edit", "Oslo", BORDER | 0x80, 22),
        ("Size:", "ComboBox", "", 3, 120),
        ("Seats:", "ListBox", "", BORDER | SCROLLS | 1, 70),
    )
):
    make("Static", label, 0, 10, 12 + 30 * row, 60, 18)
    fields.append(make(field, text, style, 80, 10 + 30 * row, 180, height))
name, city, size, seats = fields
gift, book, archive, terms, freeze = (
    make("Button", text, style, 10, 180 + 30 * row, 120, 26)
    for row, (text, style) in enumerate((("Gift", 3), ("&Book", 0), ("Archive", DISABLED), ("Terms", 0), ("Freeze", 0)))
)
crash = make("Button", "Crash", 0, 150, 300, 110, 26)
status = make("Static", "", 0, 10, 340, 200, 18)
for handle, message, texts in ((size, 0x143, SIZES), (seats, 0x180, SEATS)):
    for text in texts:
        send(handle, message, 0, text)
send(size, 0x14E, 0, 0)

orders = make("SysListView32", "", BORDER | 1 | 8, 280, 10, 350, 180)
for column, heading in enumerate(("Order", "Total")):
    with_text(orders, 0x1061, column, "IiiP", 6, 0, 150, heading)
send(orders, 0xB, 0, 0)  # No drawing meanwhile.
for row in range(ORDERS):
    with_text(orders, 0x104D, 0, "IiiIIP", 1, row, 0, 0, 0, f"Order {row}")
    with_text(orders, 0x1074, row, "IiiIIP", 1, row, 1, 0, 0, f"{row}.50")
send(orders, 0xB, 1, 0)
tree, branch = make("SysTreeView32", "", BORDER | 7, 280, 200, 350, 100), 0
for text in ("Europe", "Norway"):
    branch = with_text(tree, 0x1132, 0, "PqIPIIP", branch, -0xFFFE, 1, 0, 0, 0, text)
tabs = make("SysTabControl32", "", 0, 280, 310, 350, 60)
for index, text in enumerate(("Summary", "Details")):
    with_text(tabs, 0x133E, index, "IIIP", 1, 0, 0, text)

user32.SetWindowLongPtrW(window, -4, receive)
user32.ShowWindow(window, 10)
user32.UpdateWindow(window)
tell("shown")
message = MSG()
while user32.GetMessageW(byref(message), None, 0, 0) > 0:
    if not user32.IsDialogMessageW(window, byref(message)):
        user32.TranslateMessage(byref(message))
        user32.DispatchMessageW(byref(message))
