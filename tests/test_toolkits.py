"""What toolkits report wrongly or late, in real applications."""

from conftest import eventually, serving


def hurried(instruction):
    return {"instruction": instruction, "timeout": 1}


def test_two_clicks_are_no_double_click(desktop, site):
    site.show(desktop, """<button onclick="tell(event.detail); out.textContent++">More</button><p id=out>0</p>""")
    assert desktop.run_plan(["Click More"] * 3).finished
    assert site.told == ["1"] * 3


def test_dates_times_and_numbers_reach_the_page(desktop, site):
    site.show(
        desktop,
        """<label>Day <input type=date id=day></label> <label>Guests <input type=number id=guests value=1 max=9></label>
        <label>Arrival <input type=time id=at></label>
        <label>Room <input readonly onclick="tell([day.value, guests.value, at.value]); value = 7"></label>""",
    )
    result = desktop.run(
        'Type "2027-03-14" into Day; type "4" into Guests; type "14:30" into Arrival; read Day as day; click Room'
    )
    assert (result.finished, result.unconfirmed, result.values) == (True, [], {"day": "03/14/2027"})
    assert desktop.run('Select "2028-02-09" in Day; click Room').finished
    assert site.told == ["2027-03-14,4,14:30", "2028-02-09,4,14:30"]
    assert not desktop.run_plan([hurried('Type "14/03/2027" into Day')]).finished
    assert not desktop.run_plan([hurried('Type "40" into Guests')]).finished


def test_a_control_is_brought_out_from_under_a_fixed_header(desktop, site):
    site.show(
        desktop,
        """<header style="position:fixed;top:0;width:100%;height:120px" onclick="tell('header')"></header>
        <button style="margin:300px 0 3000px" onclick="tell('top'); remove()">Top</button>
        <p><button onclick="tell('bottom'); remove()">Bottom</button>""",
    )
    assert desktop.run_plan(["Click Bottom", "Click Top"]).finished
    assert site.told == ["bottom", "top"]


def test_close_takes_a_pages_dialog_and_not_the_window_for_a_tab(desktop, site):
    site.show(
        desktop,
        """<button onclick="box.showModal()">Rename</button>
        <dialog id=box onclose="tell('closed')">Name <input></dialog>
        <script>document.title = "My tab"</script>""",
    )
    assert not desktop.run_plan([hurried("Close the tab")]).finished
    assert desktop.run_plan(["Click Rename", "Close the dialog"]).finished
    assert site.told == ["closed"]


def test_a_run_does_not_finish_on_a_late_failure_or_an_error_page(desktop):
    pages = {
        "/": """<title>Form</title><a href=/full>Book</a> <a href=/fine>Details</a><p id=out></p><button
            onclick="out.textContent = 'Saving…'; setTimeout(() => out.textContent = 'Save failed', 1200)">Store""",
        "/full": "<title>Sorry</title><p>We could not book the room.</p>",
        "/fine": "<title>Details</title><p>Please enter your name, which is required.</p>",
    }

    def answer(method, path, body):
        return (200, "text/html", pages[path]) if path in pages else (404, "text/html", "<h1>404 Not Found</h1>")

    with serving(answer) as address:
        for click, said in (("Store", "Save failed"), ("Book", "could not book")):
            assert said in desktop.run_plan([f"Open chromium {address}", f"Click {click}"]).saw["reason"]
        assert desktop.run_plan([f"Open chromium {address}", "Click Details"]).finished
        assert "Not Found" in desktop.run_plan([f"Open chromium {address}/gone"]).saw["reason"]
        assert desktop.run_plan(['Expect "Not Found"']).finished


def test_qt_scrolls_to_a_field_and_its_banner_is_no_label(desktop, tmp_path):
    assert "does not exist" in desktop.run(f"Open featherpad {tmp_path}/missing.txt").saw["reason"]
    result = desktop.run(
        'Choose Options > Preferences; click the Text tab; type "%Y" into Date and time format; '
        "read Date and time format as format; read Text tab size as size"
    )
    assert result.values == {"format": "%Y", "size": "4 spaces"}


def test_a_drag_is_not_dropped_where_its_destination_was_before_scrolling(desktop, tmp_path):
    folder = tmp_path / "files"
    for name in ("Archive", *(f"Other {number}" for number in range(60))):
        (folder / name).mkdir(parents=True)
    (folder / "note.txt").touch()
    result = desktop.run_plan([f"Open thunar {folder}", {"instruction": "Drag note.txt to Archive", "timeout": 3}])
    assert not result.finished
    assert list(folder.rglob("note.txt")) == [folder / "note.txt"]


def test_a_sorted_gtk_list_names_the_rows_that_it_shows(desktop, tmp_path):
    (folder := tmp_path / "files").mkdir()
    for name in "abcde":
        (folder / f"{name}.txt").write_text(name)
    rename = 'right-click {}; click Rename; type "{}" into the field; press Enter'.format
    steps = (f"Open thunar {folder}", rename("b.txt", "z.txt"), rename("d.txt", "y.txt"), "click the Name column")
    assert desktop.run("; ".join((*steps, rename("a.txt", "x.txt")))).finished
    assert {file.stem: file.read_text() for file in folder.iterdir()} == dict(zip("cexyz", "ceadb", strict=True))


def test_calc_gives_the_cell_under_its_cursor_as_it_is_now(desktop):
    result = desktop.run(
        'Open LibreOffice Calc; type "old" into A1; click A1; press Delete; read A1 as gone; '
        "press Ctrl+Z; read the sheet as rows"
    )
    assert result.values == {"gone": "", "rows": [["old"]]}
    assert desktop.look().focused.name == "A1"


def test_a_run_follows_an_import_dialog_to_its_document_and_verifies_a_formula(desktop, tmp_path):
    (tmp_path / "sums.csv").write_text("2,3\n")
    assert desktop.run(f"Open mousepad; open LibreOffice Calc {tmp_path}/sums.csv; click OK").finished
    result = desktop.run('Type "=A1+B1" into C1; read the sheet as rows')
    assert (result.values, result.unconfirmed) == ({"rows": [["2", "3", "5"]]}, [])


def test_enter_waits_for_a_dialogs_default_button(desktop, tmp_path):
    named = {"instruction": "Type the path into Name", "text": f"{tmp_path}/a.txt\n"}
    assert desktop.run_plan(["Open mousepad", 'Type "x"', "Choose File > Save As", named]).finished
    assert eventually((tmp_path / "a.txt").exists)


def test_gtk_4_menus_drop_downs_and_buttons(desktop, tmp_path):
    result = desktop.run(
        f'Open gnome-text-editor; type "a"; choose Menu > Save As; type "{tmp_path}/a.txt" into Name; '
        'select "Windows (CR+LF)" in Line Ending; click Save; expect the title contains "a.txt"'
    )
    assert result.finished, result
    assert (tmp_path / "a.txt").read_bytes() == b"a\r\n"


def test_a_folder_in_a_title_is_not_taken_for_a_dialog(desktop, tmp_path):
    (tmp_path / "replace").mkdir()
    step = {"instruction": "Choose Search > Find and Replace", "check": {"window": "Replace"}}
    result = desktop.run_plan([f"Open mousepad {tmp_path}/replace/a.txt", step])
    assert (result.finished, result.skipped, desktop.look().window.dialog) == (True, [], True)
