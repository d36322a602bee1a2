"""Widgets that pages build from bare elements."""

import pytest
from conftest import ONLY_LOOPBACK, Site, serving

import surehand


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    """Starting a browser takes longer than any of these tests, so they share one."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name)))
        with surehand.connect(private=True, logs=None, launch_arguments=ONLY_LOOPBACK) as session:
            yield session


class Reloaded(Site):
    shown = 0

    def show(self, desktop, body):
        self.shown, self.told = self.shown + 1, []
        if self.shown == 1:
            return super().show(desktop, body)
        self.html = f"<!doctype html><title>Test page</title>{self.TELL}<h1>Sheet {self.shown}</h1>{body}"
        return follow(desktop, {"instruction": "Press F5", "check": {"text": f"Sheet {self.shown}"}})


@pytest.fixture(scope="module")
def site():
    site = Reloaded()
    with serving(site.answer) as site.address:
        yield site


def follow(desktop, *steps):
    result = desktop.run_plan(list(steps))
    assert result.finished, result.saw


def test_an_icon_is_named_by_its_markup_and_the_safeguard_reads_that(desktop, site):
    site.show(
        desktop,
        """<style>i { display: inline-block; width: 20px; height: 20px; background: teal }</style>
        <div><i class="fa fa-star" onclick="tell('star')"></i></div>
        <div><i class="icon icon-delete" onclick="tell('delete')"></i></div>
        <p style="width: 22ch; font: 16px/2 monospace">Some text before <a href="#" onclick="tell('link')">a link</a>
        and more text after it</p>""",
    )
    follow(desktop, "Click the star button", 'Click "a link"')
    assert desktop.run_plan(["Click delete"]).needs_confirmation
    assert site.told == ["star", "link"]


def test_a_label_under_its_field_does_not_name_the_next_one(desktop, site):
    fields = "".join(
        f'<div style="margin: 12px"><input onchange="tell(`{name} ${{value}}`)"><div>{name}</div></div>'
        for name in ("Town", "Street")
    )
    site.show(desktop, f"<div style='margin-top: 80px'>{fields}</div>")
    follow(desktop, 'Type "Oslo" into Town', 'Type "Kirkeveien" into Street', "Press Tab")
    assert site.told == ["Town Oslo", "Street Kirkeveien"]


def test_a_submenu_opens_under_the_pointer(desktop, site):
    site.show(
        desktop,
        """<style>li ul, #help + p { display: none } li:hover ul, #help:hover + p { display: block }</style>
        <button id="help" onclick="tell('help')">Help</button><p>Ask at the desk</p>
        <ul role="menu" onclick="tell(event.target.textContent)"><li role="none">
        <div role="menuitem" aria-haspopup="menu">Zoom</div><ul role="menu"><li role="menuitem">Larger</li></ul>
        </li></ul>""",
    )
    follow(desktop, "Choose Zoom > Larger", {"instruction": "Hover over Help", "check": {"text": "Ask at the desk"}})
    assert site.told == ["Larger"]


def test_a_slider_is_set_only_to_a_value_that_it_can_take(desktop, site):
    site.show(
        desktop,
        """<label>Volume <input type="range" step="5" onchange="tell(value)"></label>
        <div class="slider-thumb" tabindex="0" style="width: 20px; height: 20px; background: teal"
         onkeydown="tell(shown.textContent = +shown.textContent + (event.key == 'ArrowRight' ? 2 : -2))"></div>
        <p id="shown">10</p>""",
    )
    follow(desktop, "Set the Volume slider to 15")
    assert site.told[-1] == "15"
    follow(desktop, "Set the second slider to 4")
    assert site.told[-1] == "4"
    assert not desktop.run_plan([{"instruction": "Slide Volume to 17", "timeout": 1}]).finished


def test_a_date_is_picked_from_a_calendar(desktop, site):
    site.show(
        desktop,
        """<label>Arrival <input id="field" readonly onclick="draw()"></label><div id="sheet"></div><script>
        let month = 0;
        function draw() {
          const cells = Array.from({length: 35}, (_, n) => new Date(2027, month, n - 2)).map(day =>
            `<button onclick="tell(field.value = '${day.toLocaleDateString('en-GB')}')">${day.getDate()}</button>`);
          sheet.innerHTML = `<p><button onclick="month--; draw()">Previous month</button>
            <b>${new Date(2027, month).toLocaleDateString('en', {month: 'long', year: 'numeric'})}</b>
            <button onclick="month++; draw()">Next month</button></p>${cells.join('')}` }</script>""",
    )
    follow(desktop, 'Select "2026-11-30" in Arrival')
    assert site.told == ["30/11/2026"]


def test_a_second_item_is_selected_only_where_the_first_stays(desktop, site):
    site.show(
        desktop,
        """<label>Fruit <select multiple style="width: 400px" onchange="tell([...selectedOptions].map(o => o.text))">
        <option>Fig<option>Lime<option>Pear</select></label>
        <label>Nut <select size="3"><option>Pecan<option>Cashew</select></label>""",
    )
    follow(desktop, "Select Fig in Fruit", "Also select Pear in Fruit", "Select Pecan in Nut")
    assert site.told[-1] == "Fig,Pear"
    assert not desktop.run_plan([{"instruction": "Also select Cashew in Nut", "timeout": 1}]).finished


def test_a_dragged_item_takes_the_place_of_another(desktop, site):
    site.show(
        desktop,
        """<ul id="list" style="user-select: none; line-height: 3"><li>Fig<li>Lime<li>Pear</ul><script>
        let held;
        list.onmousedown = event => held = event.target;
        list.onmouseup = ({target, offsetY}) => {
          offsetY > target.offsetHeight * 0.6 ? target.after(held) : target.before(held);
          tell([...list.children].map(item => item.textContent)) }</script>""",
    )
    follow(desktop, "Drag Fig to Pear", "Drag Pear to Lime")
    assert site.told == ["Lime,Pear,Fig", "Pear,Lime,Fig"]


def test_scrolling_passes_over_nothing_and_works_in_a_disabled_area(desktop, site):
    rows = "".join(f"<div>Row {number}</div>" for number in range(60))
    site.show(
        desktop,
        f"""<div role="region" aria-label="Rows" tabindex="0" style="height: 150px; overflow: auto">{rows}</div>
        <textarea aria-label="Terms" disabled onscroll="tell('read')">{"words " * 200}</textarea>""",
    )
    before = {control.name for control in desktop.look().controls if control.name.startswith("Row ")}
    follow(desktop, "Scroll down in Rows", "Scroll to the bottom in Terms")
    after = {control.name for control in desktop.look().controls if control.name.startswith("Row ")}
    assert before & after and after - before and "read" in site.told


def test_a_tab_and_the_link_in_it_are_one_control(desktop, site):
    site.show(desktop, """<p role="tablist"><b role="tab"><a href="#" onclick="tell('tab')">Photos</a></b></p>""")
    follow(desktop, "Click Photos")
    assert site.told == ["tab"]
