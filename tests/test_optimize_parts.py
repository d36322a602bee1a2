"""The adviser's judgements, on looks and files made for them."""

import errno
import os
import zipfile
from dataclasses import replace

import pytest

from surehand.advice import Setup, disk, left_over, replaying
from surehand.advice.repeats import batches
from surehand.advice.shortcuts import asked_about, shortcut_for, spelling
from surehand.advice.trial import Trial
from surehand.detours import Scene, Taken, without_detours
from surehand.errors import SurehandError
from surehand.events import Result
from surehand.files import load_plan
from surehand.person import Nobody
from surehand.screen import Box, Control, Layer, Look, Window
from surehand.settings import Settings

BOX = Box(0, 0, 100, 20)
DOCUMENT = Control("1", "Edit", "", "", ("enabled", "editable", "multiline", "focused"), BOX, "document", window=1)
SEARCH = replace(DOCUMENT, name="Search", states=("enabled", "editable", "focused"))


def showing(*controls):
    return Look(window := Window(1, "Notes", "Editor", BOX), controls, (window,))


def item(name):
    return Control("2", "MenuItem", name, None, ("enabled",), BOX, name, within=("Edit",), layer=Layer.POPUP)


@pytest.mark.parametrize(
    ("binding", "keys"),
    [
        ("a;<Alt>f:a;<Primary><Shift>s", "Shift+Ctrl+S"),
        ("n;<Alt>d:n;<Primary>Page_Down", "Ctrl+PageDown"),
        ("a;<Alt>e:a;<Primary><Shift>space", "Shift+Ctrl+Space"),
        ("z;<Alt>v:z;<Control>plus", "Ctrl++"),
        ("Ctrl+Shift+S", "Ctrl+Shift+S"),
        ("l;<Alt>f:l;", None),
        (";;<Primary>KP_Add", None),
        ("Ctrl+K, Ctrl+C", None),
    ],
)
def test_a_binding_is_spelt_as_press_takes_it(binding, keys):
    assert spelling(binding) == keys


@pytest.mark.parametrize(
    ("keys", "focus", "offered"),
    [
        ("Ctrl+A", DOCUMENT, True),
        ("Ctrl+A", SEARCH, False),
        ("Ctrl+S", SEARCH, True),
        ("Delete", DOCUMENT, False),
        ("Alt+E", DOCUMENT, False),
        ("Ctrl+Alt+L", DOCUMENT, False),
        ("Alt+F4", DOCUMENT, False),
        ("Ctrl+T", DOCUMENT, False),
    ],
)
def test_a_key_that_may_go_elsewhere_is_not_offered(keys, focus, offered):
    bindings = [(item("Tidy"), keys), (item("New Tab"), "Ctrl+T")]
    assert shortcut_for(item("Tidy"), showing(focus), bindings) == (keys if offered else None)


def test_the_safeguard_knows_a_key_only_if_the_closed_menu_tells_it():
    assert asked_about("Ctrl+E", showing(DOCUMENT), [(item("Send Message"), "Ctrl+E")]) == {"send"}
    assert asked_about("Ctrl+E", showing(DOCUMENT), []) == set()


def taken(*steps, scene=None):
    return [Taken(step, "done", None, scene or Scene(), scene or Scene()) for step in load_plan(steps).steps]


def test_a_screen_that_stays_the_same_makes_no_detour():
    same = Scene.of(showing(DOCUMENT))
    steps = taken("Press Ctrl+C", "Choose File > Save", "Click Apply", "Press Escape", scene=same)
    assert without_detours(steps) == steps


def test_typing_that_is_undone_stays_if_it_depends_on_an_input_or_a_later_step_redoes_it():
    empty, full = (Scene.of(showing(replace(DOCUMENT, value=text))) for text in ("", "x"))

    def left(*steps):
        typing, undoing, *rest = taken(*steps, scene=empty)
        return len(without_detours([replace(typing, after=full), replace(undoing, before=full), *rest]))

    assert left('Type "x"', "Press Ctrl+Z", "Press Ctrl+S") == 1
    assert left('Type "{x}"', "Press Ctrl+Z", "Press Ctrl+S") == 3
    assert left('Type "x"', "Press Ctrl+Z", "Press Ctrl+Y") == 3


def test_repeated_steps_become_the_rows_of_a_batch():
    people = [("Ann", "Oslo"), ("Bo", "Lima"), ("Cy", "Rome")]
    rounds = [(f'Type "{name}" into Name', f'Select "{city}" in "Home town"', "Click Add") for name, city in people]
    (advice,) = batches(taken("Open chromium", *(step for one in rounds for step in one), "Click Done"))
    assert advice.steps == list(range(2, 11)) and "surehand batch PLAN --rows FILE" in advice.text
    assert advice.details["rows"] == [{"name": name, "home_town": city} for name, city in people]
    assert not list(batches(taken(*(f'Type "{name}" into {field}' for name in "xy" for field in "AB"))))
    assert not list(batches(taken(*["Click Next", "Press Ctrl+C"] * 4)))


def test_only_the_files_that_a_plan_names_are_put_back(tmp_path):
    (store := tmp_path / ".store").mkdir()
    (folder := tmp_path / "work").mkdir()
    (folder / "old.txt").write_text("old")
    steps = load_plan([f"Open thunar {folder}", "Click old.txt", 'Type "New"', 'Type "letter"']).steps
    files = disk.Disk(steps, store)
    start = files.state("before")
    (folder / "New").mkdir()
    (folder / "old.txt").rename(folder / "New/old.txt")
    for name in ("letter.odt", "another's.txt"):
        (folder / name).write_text(name)
    end = files.state("after")
    disk.put_back(end, start, disk.changed(start, end))
    assert {path.name for path in folder.rglob("*")} == {"old.txt", "another's.txt"}
    disk.put_back(files.state(), end, disk.changed(start, end))
    assert [(folder / name).read_text() for name in ("New/old.txt", "letter.odt")] == ["old", "letter.odt"]
    (folder / "New/unnamed.txt").touch()
    assert "cannot be put back" in disk.obstacle(files.state(), start)


def replayed(tmp_path, monkeypatch, meanwhile):
    """The first run rewrites a.txt, and leaves b.txt alone. `meanwhile` stands for the replay."""
    plan, setup = load_plan(["Open mousepad a.txt b.txt c.txt"]), Setup(Settings(), {}, Nobody(), print, private=True)
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("old")
    monkeypatch.setattr(disk, "MOST_BYTES", 20)
    monkeypatch.setattr(replaying, "try_out", lambda *_: (meanwhile(), Trial(plan, Result(True)))[1])
    with replaying.replayer(plan, setup, twice=False) as second:
        (tmp_path / "a.txt").write_text("first")
        second.replay(Trial(plan, Result(True)), plan)
    return second


def test_what_somebody_writes_during_a_replay_is_not_lost(tmp_path, monkeypatch):
    def person():
        assert [copy.read_text() for copy in left_over()[0].rglob("a.txt")] == ["first"]
        for name in "abc":
            (tmp_path / f"{name}.txt").write_text("mine")

    rescued = replayed(tmp_path, monkeypatch, person).rescued
    assert [(tmp_path / f"{name}.txt").read_text() for name in "abc"] == ["first", "mine", "mine"]
    assert {path.name: copy.read_text() for copy, path in rescued.items()} == {"a.txt": "mine", "b.txt": "old"}
    assert left_over() == []


def test_a_full_disk_cuts_no_file_short_and_the_copies_stay(tmp_path, monkeypatch):
    def full(source, target, **_):
        open(target, "wb").close()  # noqa: PTH123
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(SurehandError, match="as the first run left them are in"):
        replayed(tmp_path, monkeypatch, lambda: monkeypatch.setattr("shutil.copyfile", full))
    assert (tmp_path / "a.txt").read_text() == "old"
    assert [copy.read_text() for copy in left_over()[0].rglob("a.txt")] == ["first"]


def test_documents_are_compared_without_the_time_of_saving(tmp_path):
    (store := tmp_path / ".store").mkdir()
    files, states = disk.Disk(load_plan(['Type "a.odt"']).steps, store), []
    for time, text in (("1", "Hi"), ("2", "Hi"), ("2", "Ho")):
        with zipfile.ZipFile(path := tmp_path / "a.odt", "w") as archive:
            archive.writestr("meta.xml", time)
            archive.writestr("content.xml", f'<p officeooo:rsid="00{time}">{text}</p>')
        os.utime(path, (int(time), int(time)))
        states.append(files.state())
    assert [len(list(disk.differences({}, states[0], other))) for other in states[1:]] == [0, 1]
    assert list(disk.differences(states[0], states[1], states[0])) == [f"Only the original plan writes {path}."]
