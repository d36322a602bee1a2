"""What every desktop must do, on one form in each toolkit. The form itself tells what reached it."""

import time
from contextlib import closing

import pytest
from conftest import WINDOWS, Form, eventually

from surehand.desktop import open_desktop
from surehand.errors import Cancelled, NotInstalled, NotReady
from surehand.screen import Layer
from surehand.settings import Settings


class Stage:
    """A form on a desktop."""

    def __init__(self, desktop, form):
        self.desktop, self.form = desktop, form
        self.window = eventually(lambda: next((w for w in desktop.windows() if w.title == form.title), None))

    def look(self):
        return self.desktop.look(self.window.id)

    def find(self, name, kind=None):
        def found():
            return next((c for c in self.look().visible if c.name == name and kind in (None, c.type)), None)

        return eventually(found, 60)

    def click(self, name, kind=None):
        def sent():
            try:
                self.desktop.click(self.find(name, kind))
            except NotReady:  # Then nothing was sent.
                return False
            return True

        eventually(sent, 60)


@pytest.fixture(params=["qt", "win32"] if WINDOWS else ["qt"])
def toolkit(request):
    if not WINDOWS:
        request.getfixturevalue("display")
    return request.param


@pytest.fixture
def cancelled():
    return []


@pytest.fixture
def stage(toolkit, tmp_path, cancelled):
    with (
        closing(open_desktop(Settings(), False, lambda: bool(cancelled))) as desktop,
        Form(toolkit, tmp_path).running() as form,
    ):
        yield Stage(desktop, form)


def test_a_look_gives_types_names_states_and_places(stage):
    stage.find("Book")
    look, again = stage.look(), stage.look()
    named = {(control.type, control.name): control for control in look.visible}
    wanted = {("Edit", "Name"), ("Edit", "City"), ("ComboBox", "Size"), ("CheckBox", "Gift"), ("List", "Seats")}
    # Qt on Linux names a drop-down after its choice.
    assert wanted - {("ComboBox", "Size")} <= set(named)
    assert any(c.type == "ComboBox" and "Size" in (c.name, c.description) for c in look.visible)
    assert "disabled" in named["Button", "Archive"].states
    assert "enabled" in named["Button", "Book"].states
    city = named["Edit", "City"]
    assert "editable" in city.states
    assert city.value == (None if "unreadable" in city.states else "Oslo")
    assert all(c.box.clip(look.window.box) == c.box and not c.box.empty for c in look.visible)
    assert [control.label for control in look.controls] == [str(n + 1) for n in range(len(look.controls))]
    assert [control.id for control in again.controls] == list(look.by_id)
    picture = stage.desktop.picture(stage.window.id)
    assert picture.box.clip(city.box) == city.box
    assert len(picture.pixels) == 4 * picture.box.width * picture.box.height
    assert len(set(picture.pixels)) > 2


def test_clicks_keys_and_any_text_arrive_once_and_end_a_wait(stage):
    text = 'Åse "李" ж €😀 {^}'
    stage.click("Name", "Edit")
    stage.desktop.type(stage.window.id, text)
    stage.desktop.press(stage.window.id, [("Tab",), ("End",), ("Shift", "Left"), ("Backspace",)])
    stage.click("Gift")
    stage.click("Book")
    began = time.monotonic()
    assert stage.desktop.wait(100)
    assert time.monotonic() < began + 100
    assert eventually(lambda: stage.form.told) == [{"name": text, "city": "Osl", "gift": True, "size": "Small"}]
    assert stage.find("Booked").type == "Text"
    assert {"checked", "unreadable"} & set(stage.desktop.refresh(stage.find("Gift")).states)


def test_no_input_goes_to_a_disabled_control_or_after_cancelling(stage, cancelled):
    with pytest.raises(NotReady):
        stage.desktop.click(stage.find("Archive"))
    book = stage.find("Book")
    cancelled.append(True)
    with pytest.raises(Cancelled):
        stage.desktop.click(book)
    cancelled.clear()
    stage.click("Seat 2")
    assert eventually(lambda: stage.form.told) == ["Seat 2"]


def test_a_modal_dialog_hides_and_protects_its_window(stage):
    stage.click("Terms")
    message = stage.find("Be kind.")
    look = stage.look()
    assert (look.window.title, look.window.owner, look.window.modal) == ("Small print", stage.window.id, True)
    assert {control.layer for control in look.controls} == {Layer.DIALOG} == {message.layer}
    with pytest.raises(NotReady, match="Small print"):
        stage.desktop.type(stage.window.id, "x")
    stage.desktop.close_window(look.window.id)
    assert eventually(lambda: stage.form.told) == ["read"]


def test_a_drop_down_belongs_to_the_look_until_it_is_dismissed(stage):
    stage.find("Book")
    box = next(control.name for control in stage.look().visible if control.type == "ComboBox")

    def opens():
        stage.click(box, "ComboBox")
        deadline = time.monotonic() + (5 if WINDOWS else 60)
        while True:
            late = time.monotonic() > deadline
            if any((c.name, c.layer) == ("Large", Layer.POPUP) for c in stage.look().visible):
                return True
            if late:
                return False

    # Wine takes the foreground from Qt at its first pop-up, sooner or later, and Qt then closes that. The loop opens it
    # again too.
    assert any(opens() for _ in range(3 if WINDOWS else 1))
    stage.desktop.dismiss()
    eventually(lambda: all(control.layer is not Layer.POPUP for control in stage.look().visible))


def test_a_click_reaches_its_own_window_from_behind_another(stage, toolkit, tmp_path):
    with Form(toolkit, tmp_path, "In front").running() as other:
        cover = Stage(stage.desktop, other)
        stage.desktop.activate(cover.window.id)
        assert [window.id for window in stage.desktop.windows() if window.active] == [cover.window.id]
        assert cover.window.box.holds(*stage.find("Book").box.centre)
        stage.click("Book")
        assert (len(eventually(lambda: stage.form.told)), other.told) == (1, [])


def test_a_frozen_window_is_named_and_does_not_hang_the_desktop(stage):
    stage.click("Freeze")
    eventually(lambda: stage.form.told)
    with pytest.raises(NotReady, match='"Booking" is not responding'):
        stage.look()
    assert stage.desktop.windows()


def test_a_program_is_found_launched_and_closed(toolkit, tmp_path):
    form = Form(toolkit, tmp_path)
    with closing(open_desktop(Settings(), False, lambda: False)) as desktop:
        editor = desktop.find_program(["notepad" if WINDOWS else "mousepad"])
        assert editor.installed
        assert editor.name.lower() in [program.name.lower() for program in desktop.applications()]
        with pytest.raises(NotInstalled):
            desktop.find_program(["no-such-application"])
        program = desktop.find_program(form.command)
        assert not program.installed
        desktop.launch(program)
        window = eventually(lambda: desktop.launched(program), 60)
        assert (window.title, window.dialog, window.ours) == ("Booking", False, False)
        desktop.close_window(window.id)
        eventually(lambda: window.id not in [each.id for each in desktop.windows()])
        assert desktop.look(window.id).window is None
