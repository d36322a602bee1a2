"""What Wine lacks, against thin fakes: patterns, cached subtrees, events, monitors, layouts, elevation and locking."""

import ctypes
import os
import threading
import time
from contextlib import closing

import pytest
from conftest import Form, eventually
from fakes import Client, Fake, Node

import surehand
from surehand.desktop import open_desktop
from surehand.desktop.windows import com, devices, installed, msaa, processes, programs, screen, sdk, uia
from surehand.desktop.windows.controls import controls_of
from surehand.desktop.windows.element import Element
from surehand.desktop.windows.win32 import api
from surehand.screen import Box, Layer
from surehand.settings import Settings


@pytest.fixture(scope="module")
def frame(tmp_path_factory):
    """A real window, for the fake controls to lie in."""
    with Form("win32", tmp_path_factory.mktemp("form")).running() as form:
        yield form


@pytest.fixture
def show(frame, monkeypatch):
    def show(*children):
        client = Client(Node("Window", "Booking", (100, 100, 660, 440), children))
        monkeypatch.setattr(uia, "create", lambda *_: client)
        return client

    return show


def line(number):
    return 400, 140 + 24 * number, 200, 22


def run(*steps, background=True):
    with surehand.connect(background=background, step_timeout=1.5) as desktop:
        return desktop.run_plan(list(steps), window="Booking", yes=True)


def test_a_look_is_one_request_and_takes_values_and_states_from_patterns(show):
    client = show(
        Node("TitleBar", "", line(0), [Node("Button", "Close", line(0))]),
        Node("Text", "City:", (340, 164, 50, 22)),
        Node("Edit", "", line(1), ValueValue="Oslo", HasKeyboardFocus=True),
        Node("Edit", "PIN", line(2), ValueValue="1234", IsPassword=True),
        Node("Document", "Notes", line(3), ValueValue="a\rb", ValueIsReadOnly=True),
        Node("CheckBox", "All", line(4), ToggleToggleState=2),
        Node("RadioButton", "Post", line(5), SelectionItemIsSelected=True),
        Node("Slider", "Volume", line(6), RangeValueValue=7.0, IsEnabled=False),
        Node("DataItem", '"B" 2', line(7), ValueValue="42"),
        Node("Button", "Far", BoundingRectangle=(float("inf"),) * 4, IsOffscreen=True),
    )
    with surehand.connect() as desktop:
        look = desktop.look("Booking")
    assert (client.requests, len(client.timeouts)) == ([sdk.TreeScope_Subtree], 2)
    assert [(c.type, c.name, c.value, " ".join(c.states)) for c in look.controls] == [
        ("Edit", "City", "Oslo", "enabled focused editable"),
        ("Edit", "PIN", "••••", "enabled editable password"),
        ("Document", "Notes", "a\nb", "enabled readonly multiline"),
        ("CheckBox", "All", None, "enabled mixed checkable"),
        ("RadioButton", "Post", None, "enabled checked checkable"),
        ("Slider", "Volume", "7", "disabled"),
        ("DataItem", "B2", "42", "enabled editable"),
    ]


def test_a_background_run_acts_through_each_pattern_once(show):
    done = []

    def does(name, node, **facts):
        return lambda *_: (done.append(name), node.facts.update(facts))

    name, gift = Node("Edit", "Name", line(0), ValueValue="old"), Node("CheckBox", "Gift", line(1), ToggleToggleState=0)
    name.offers("Value", SetValue=lambda text: name.facts.update(ValueValue=text))
    gift.offers("Toggle", Toggle=does("toggle", gift, ToggleToggleState=1))
    large = Node("ListItem", "Large", line(3), SelectionItemIsSelected=False)
    size = Node("ComboBox", "Size", line(2), ValueValue="Small", ExpandCollapseExpandCollapseState=0)
    size.offers("ExpandCollapse", Expand=lambda: (size.children.append(large), done.append("expand")))
    large.offers("SelectionItem", Select=lambda: (size.children.clear(), does("select", size, ValueValue="Large")()))
    status = Node("Text", "Idle", line(5))
    book = Node("Button", "Book", line(4)).offers("Invoke", Invoke=does("invoke", status, Name="Booked"))
    notes = Node("Document", "Notes", line(6), IsTextPatternAvailable=True)
    text = Fake("IUIAutomationTextRange", GetText=lambda most: ("x" * 30_000)[: None if most < 0 else most])
    notes.offers("Text", get_DocumentRange=lambda: text)
    show(name, gift, size, book, status, notes)
    steps = ['Type "Åse" into Name', "Check Gift", "Check Gift", "Select Large in Size", "Click Book"]
    result = run(*steps, 'Expect "Booked" is shown', "Read Notes as notes")
    assert (result.finished, result.unconfirmed) == (True, []), result
    assert (name.facts["ValueValue"], done) == ("Åse", ["toggle", "expand", "select", "invoke"])
    assert len(result.values["notes"]) == 30_000
    assert "real mouse or keyboard" in run('Type "more" into Notes').error


def test_only_a_menu_that_has_opened_is_a_popup_and_no_tooltip_is_a_dialog(show):
    def menu(name, **facts):
        return Node("Menu", "", line(0), [Node("MenuItem", name, line(0))], **facts)

    show(
        menu("WPF's bar", ClassName="Menu", FrameworkId="WPF"),
        Node("Window", "Popup", line(0), [menu("WinUI's menu")]),
        Node("Window", "Popup", line(1), [Node("ToolTip", "Bold", line(1))]),
        Node("Document", "", line(0), [menu("A side bar")], FrameworkId="Chrome"),
    )
    with surehand.connect() as desktop:
        controls = [control for control in desktop.look("Booking").controls if control.type != "Document"]
    assert [(c.name, c.layer) for c in controls] == [
        ("WPF's bar", Layer.WINDOW),
        ("WinUI's menu", Layer.POPUP),
        ("A side bar", Layer.PAGE),
    ]


def test_an_invoke_that_blocks_on_its_dialog_counts_as_done_and_is_not_repeated(show):
    calls, release, status = [], threading.Event(), Node("Text", "Idle", line(1))

    def invoke():
        calls.append(status.facts.update(Name="Asking"))
        release.wait()

    show(Node("Button", "Options", line(0)).offers("Invoke", Invoke=invoke), status)
    result = run({"instruction": "Click Options", "expected": '"Asking" is shown'})
    release.set()
    assert (result.finished, len(calls)) == (True, 1)


def test_what_a_toolkit_does_not_tell_is_never_guessed(show):
    show(Node("CheckBox", "Gift", line(0)), Node("Edit", "Name", line(1)), Node("Text", "Euro", (605, 164, 40, 22)))
    for step in ("Check Gift", "Uncheck Gift", "Read Name as x", "Expect Gift is unchecked", "Expect Name is empty"):
        assert not run(step).finished, step


@pytest.mark.parametrize(("pattern", "name"), [("ItemContainer", "Order 70000"), ("Spreadsheet", "B70000")])
def test_an_item_that_does_not_exist_yet_is_made_and_scrolled_to(show, pattern, name):
    item = Node("ListItem", name, line(1), SelectionItemIsSelected=False)
    near = Node("ListItem", "Order 1", line(0))
    holder = Node("List", "Orders", (400, 140, 200, 200), [near], ScrollVerticallyScrollable=True)
    item.offers("VirtualizedItem", Realize=lambda: item.facts.update(IsOffscreen=True) or holder.children.append(item))
    item.offers("ScrollItem", ScrollIntoView=lambda: item.facts.update(IsOffscreen=False))
    item.offers("SelectionItem", Select=lambda: item.facts.update(SelectionItemIsSelected=True))
    client = show(holder)

    def find(*given):
        return client.element(item) if given[-1] == name else None

    holder.offers(pattern, FindItemByProperty=find, GetItemByName=find)
    assert run(f"Click {name}").finished
    assert item.facts["SelectionItemIsSelected"]


@pytest.mark.parametrize("rows", [3, 1_048_576])
def test_a_grid_is_read_whole_or_not_at_all(show, rows):
    cell = Node("DataItem", "0/0", line(0), GridItemRow=0)
    facts = {"ScrollVerticallyScrollable": True, "GridRowCount": rows, "GridColumnCount": 2}
    grid = Node("DataGrid", "Sales", (400, 140, 200, 200), [cell], **facts)
    client = show(grid)
    grid.offers("Grid", GetItem=lambda row, column: client.element(Node("Text", f"{row}/{column}")))
    result = run("Read Sales as rows")
    assert result.values == ({"rows": [[f"{row}/0", f"{row}/1"] for row in range(3)]} if rows == 3 else {})
    assert result.finished or "only some of its rows" in result.error


def test_a_click_does_not_go_through_what_a_page_lays_over_its_control(show, frame):
    client = show(Node("Pane", "", (100, 100, 660, 440), [Node("Button", "Go", (110, 335, 120, 20))]))
    client.over = Node("Group")
    client.over.parent = client.root.children[0]
    assert "covered" in run("Click Go", background=False).saw["reason"]


def test_a_request_that_times_out_gives_way_to_child_windows(show, monkeypatch):
    show().failure = sdk.UIA_E_TIMEOUT
    monkeypatch.setattr(uia, "TRANSACTION_SECONDS", -1)
    with surehand.connect() as desktop:
        assert "Book" in [control.name for control in desktop.look("Booking").controls]


@pytest.mark.parametrize(("kind", "arguments"), [("event", 2), ("property", 3), ("structure", 3)])
def test_an_event_ends_a_wait(show, kind, arguments):
    client = show(Node("Button", "Go", line(0)))
    with closing(open_desktop(Settings(background=True), False, lambda: False)) as desktop:
        [window] = [window.id for window in desktop.windows() if window.title == "Booking"]
        eventually(lambda: desktop.look(window) and not desktop.wait(0.2) and len(client.handlers) == 3)
        assert client.raise_event(kind, *[None] * arguments) == 0
        assert desktop.wait(5)
    eventually(lambda: not client.handlers)


def test_an_elevated_window_and_a_locked_session_are_named_and_get_no_input(frame, monkeypatch):
    assert processes.integrity(os.getpid()) >= 0x2000
    with monkeypatch.context() as patch:
        patch.setattr(processes, "integrity", lambda process: 0x2000 if process == os.getpid() else 0x3000)
        assert '"Booking" runs as an administrator' in run("Click Book", background=False).error
    monkeypatch.setattr(api, "OpenInputDesktop", lambda *_: 0)
    assert "session is locked" in run("Click Book", background=False).error
    time.sleep(0.2)
    assert frame.told == []


def test_every_pixel_of_monitors_left_of_and_above_the_main_one_is_reached(monkeypatch):
    whole, sent = Box(-3840, -1080, 3840 + 1920, 2160), []
    monkeypatch.setattr(screen, "whole_screen", lambda: whole)
    monkeypatch.setattr(devices, "send", sent.append)
    for x in range(whole.x, whole.right):
        devices.move(x, y := whole.y + x % whole.height)
        mouse = sent.pop().mi
        assert (whole.x + mouse.dx * whole.width // 65536, whole.y + mouse.dy * whole.height // 65536) == (x, y)
    assert mouse.dwFlags & sdk.MOUSEEVENTF_VIRTUALDESK


def test_a_label_is_found_at_any_scale_and_boxes_stay_true_pixels():
    field = Element("2", "Edit", "", Box(-1700, 160, 500, 60), set(), "")
    label = Element("1", "Text", "City", Box(-1700, 60, 90, 40), set())
    root = Element("0", "Window", "", Box(-1800, 0, 900, 900), set(), children=[label, field])
    [control] = controls_of(root, 1, Layer.WINDOW, set(), 2.5)
    assert (control.name, control.box) == ("City", field.box)


def test_shortcuts_follow_the_layout_and_clicks_the_users_hand(monkeypatch):
    def pressed(*chord):
        return [event.ki.wVk for event in devices.chord(chord, 0) if not event.ki.dwFlags & sdk.KEYEVENTF_KEYUP]

    # No Latin letters, "/" on Shift+7, and "@" on AltGr+Q.
    monkeypatch.setattr(api, "VkKeyScanExW", lambda key, _: {"/": 0x137, "@": 0x651}.get(key, -1))
    assert pressed("Ctrl", "s") == [sdk.VK_CONTROL, ord("S")]
    assert pressed("Ctrl", "/") == [sdk.VK_CONTROL, sdk.VK_SHIFT, ord("7")]
    assert pressed("@") == [sdk.VK_CONTROL, sdk.VK_MENU, ord("Q")]
    assert devices.chord(("s",), 0)[0].ki.wScan == ord("s")
    monkeypatch.setattr(api, "GetSystemMetrics", lambda _: 1)
    assert devices.button("left", up=False).mi.dwFlags == sdk.MOUSEEVENTF_RIGHTDOWN


def test_a_store_application_is_found_in_any_language(monkeypatch):
    def item(shown, identity):
        return Fake("IShellItem", GetDisplayName=lambda form: shown if form == sdk.SIGDN_NORMALDISPLAY else identity)

    listed = [
        item("Rechner", "Microsoft.WindowsCalculator_8wekyb3d8bbwe!App"),
        item("Terminal", "Microsoft.WindowsTerminal_8wekyb3d8bbwe!App"),
    ]
    monkeypatch.setattr(installed, "applications_folder", lambda: listed)
    monkeypatch.setattr(installed, "start_menu", list)
    catalogue = programs.Catalogue()
    for name in ("Rechner", "calculator"):
        found = catalogue.find([name])
        assert found.command == (r"shell:AppsFolder\Microsoft.WindowsCalculator_8wekyb3d8bbwe!App",)
        assert found.installed
    assert not catalogue.find(["Terminal"]).installed


def test_msaa_gives_the_parts_of_a_control_that_draws_them_itself(monkeypatch):
    parts = [("", sdk.ROLE_SYSTEM_GROUPING, 0), ("Bold", sdk.ROLE_SYSTEM_CHECKBUTTON, sdk.STATE_SYSTEM_CHECKED)]
    parts += [("Hidden", sdk.ROLE_SYSTEM_PUSHBUTTON, sdk.STATE_SYSTEM_INVISIBLE)]
    acted = []

    def locate(*given):
        for place, value in zip(given[:4], (10, 20, 30, 40), strict=True):
            place._obj.value = value

    def children(source, start, count, found, got):
        found[:], got._obj.value = [com.VARIANT.of(number + 1) for number in range(count)], count
        return 0

    source = Fake(
        "IAccessible", get_accChildCount=lambda: 2, get_accName=lambda child: parts[child][0], accLocation=locate,
        get_accRole=lambda child: parts[child][1], get_accState=lambda child: parts[child][2],
        accDoDefaultAction=acted.append,
    )  # fmt: skip
    monkeypatch.setattr(msaa, "obtain", lambda *_: source)
    monkeypatch.setattr(api, "AccessibleChildren", children)
    [bold] = msaa.client_of(ctypes.windll.user32.GetDesktopWindow()).children
    assert (bold.type, bold.name, bold.box, "checked" in bold.states) == ("CheckBox", "Bold", (10, 20, 30, 40), True)
    bold.trigger(1)
    assert acted == [1]
