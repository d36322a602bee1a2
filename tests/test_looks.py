"""What a look calls things, where the toolkit's own word would mislead."""

from conftest import Form

from surehand.screen import Layer


def test_qt_tabs_tooltips_docked_dialogs_and_neighbours(desktop, tmp_path):
    form = Form("docked", tmp_path)
    assert desktop.run_plan([form.opening], yes=True).finished
    assert desktop.run_plan(['Type "7" into Save every']).finished
    assert form.told[-1] == 7
    controls = desktop.look().controls
    tabs = {c.name: {"selected", "focused"} & set(c.states) for c in controls if c.type == "TabItem"}
    assert tabs == {"Plain": {"selected"}, "Fancy": set()}
    assert [c.name for c in controls if c.type in ("Edit", "Spinner")] == ["", "Find & mark", ""]
    assert [c.name for c in controls if c.type == "ListItem"] == ["<b>Functions</b>"]
    assert {c.layer for c in controls} == {Layer.WINDOW}
    assert not any("dialog" in c.states for c in controls)
    assert desktop.run_plan(["Right-click the list", "Choose Sort > By name"]).finished
    assert form.told[-1] == "sorted"


def test_a_pages_own_menu_and_the_words_near_its_fields(desktop, site):
    site.show(
        desktop,
        """<h2>Basket</h2><input aria-label=Filter><p>Total: $58.00</p><input aria-label="Promo code">
        <p>City <input placeholder=Oslo></p><table border><tr><th>Item<tr><td>Lamp</table><input>
        <ul role=menu><li role=menuitem onclick="tell('home')">Home</ul>
        <p>In stock <input aria-label=Voucher style="margin-left:400px"></p>
        <button aria-expanded=false onclick="more.hidden = false; ariaExpanded = true">More actions</button>
        <div id=more role=menu hidden><p role=menuitem onclick="tell('pinned'); more.hidden = true">Pin</div>""",
    )
    fields = [(c.name, c.description) for c in desktop.look().controls if c.type == "Edit" and c.layer is Layer.PAGE]
    assert fields == [("Filter", ""), ("Promo code", ""), ("Oslo", "City"), ("", ""), ("Voucher", "")]
    assert desktop.run_plan(["Choose More actions > Pin"]).finished
    assert site.told == ["pinned"]
