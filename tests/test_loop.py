"""The loop's rules, in real Chromium. What was clicked is counted by the page's server."""

import pytest

import surehand
from surehand.person import Nobody


def button(name, then="", attributes=""):
    return f"""<button {attributes} onclick="tell('{name}'); {then}">{name}</button>"""


def later(milliseconds, script):
    return f"setTimeout(() => {{ {script} }}, {milliseconds})"


def step(instruction, expected=None, **more):
    return {"instruction": instruction, "expected": expected, **more}


def hurried(instruction, expected=None, **more):
    """For a step that is meant to stop at its deadline."""
    return step(instruction, expected, timeout=1.5, **more)


OUT = "<p id=out></p>"


def test_no_click_on_a_near_miss_a_twin_or_a_disabled_control(desktop, site):
    names = ("Print", "Save As", "Invoice 2023", "Add", "Add")
    site.show(desktop, " ".join(map(button, names)) + button("Archive", attributes="disabled"))
    for target, reason in [
        ("Print Preview", "fits"),
        ("Save", "Save"),
        ("Invoice 2024", "Invoice 2024"),
        ("Add", "equally"),
        ("Archive", "disabled"),
    ]:
        result = desktop.run_plan([hurried(f"Click {target}")])
        assert not result.finished
        assert result.stopped_at["number"] == 1
        assert reason in result.saw["reason"]
        assert result.saw["window"]["title"].startswith("Test page")
    assert site.told == []
    assert desktop.run_plan(["Click the second Add button"]).finished
    assert site.told == ["Add"]


def test_thresholds_are_settings(site):
    with surehand.connect(private=True, act_threshold=1) as desktop:
        site.show(desktop, button("Go"))
        assert not desktop.run_plan([hurried("Click Go")]).finished
    assert site.told == []


def test_one_click_when_the_result_is_slow_or_never_comes(desktop, site):
    site.show(desktop, button("Build", later(2500, "out.textContent = 'Report built'")) + button("Ping") + OUT)
    assert desktop.run_plan([step("Click Build", 'The page shows "Report built"', timeout=15)]).finished
    never = desktop.run_plan([step("Click Ping", 'The page shows "Pong"', timeout=3)])
    assert (never.finished, never.saw["acted"]) == (False, True)
    assert site.told == ["Build", "Ping"]


def test_a_control_is_waited_for_until_it_is_there_and_enabled(desktop, site):
    appear = later(700, "go.hidden = false") + ";" + later(1500, "go.disabled = false")
    site.show(desktop, button("Start", appear) + button("Go", attributes="id=go hidden disabled"))
    assert desktop.run_plan(["Click Start", step("Click Go", timeout=15)]).finished
    assert site.told == ["Start", "Go"]


def test_a_click_whose_result_is_there_is_skipped_but_never_an_irreversible_one(desktop, site):
    site.show(desktop, button("Refresh") + button("Send") + "<p>Saved</p>")
    shown = 'The page shows "Saved"'
    result = desktop.run_plan(
        [step("Click Refresh", shown), step("Click Send", shown), step("Press F8", shown)], yes=True
    )
    assert site.told == ["Send"]
    assert [each["number"] for each in result.skipped] == [1]
    assert [each["number"] for each in result.unconfirmed] == [2, 3]


def test_the_clicked_caption_and_typed_text_are_no_proof(desktop, site):
    site.show(desktop, "<label>Item <input></label>" + button("Add") + button("Done"))
    assert not desktop.run_plan([hurried("Click Done", 'The page shows "Done"')]).finished
    assert not desktop.run_plan(['Type "Milk" into Item', hurried("Click Add", 'The page shows "Milk"')]).finished
    assert site.told == ["Done", "Add"]


def test_a_result_that_cannot_be_judged_is_not_met(desktop, site):
    site.show(desktop, button("Go", "out.textContent = 'Gone'") + OUT)
    result = desktop.run_plan([hurried("Click Go", "Everything went beautifully")])
    assert not result.finished
    assert "cannot be judged" in result.saw["reason"]


def test_repeat_clicks_until_the_result_and_three_times_at_most(desktop, site):
    site.show(desktop, button("Next", "out.textContent = 'Page ' + ++page") + OUT + "<script>page = 1</script>")
    assert desktop.run_plan([step("Click Next", 'The page shows "Page 3"', repeat=True)]).finished
    assert len(site.told) == 2
    assert not desktop.run_plan([step("Click Next", 'The page shows "Page 9"', repeat=True)]).finished
    assert len(site.told) == 5


def test_ticking_is_tried_again_and_does_nothing_if_so_already(desktop, site):
    stubborn = """<label><input type=checkbox onclick="tell(this.checked); return ++tries > 1"> Gift</label>"""
    site.show(desktop, stubborn + "<script>tries = 0</script>")
    assert desktop.run_plan([step("Check Gift", timeout=2), "Check Gift", "Uncheck Gift", "Uncheck Gift"]).finished
    assert site.told == ["true", "true", "false"]


def test_typing_is_read_back(desktop, site):
    site.show(
        desktop, """<label>Code <input maxlength=3></label> <span>City</span> <input value=old onblur="tell(value)">"""
    )
    assert desktop.run_plan(['Type "Tromsø" into City', "Press Tab"]).finished
    assert site.told == ["Tromsø"]
    result = desktop.run_plan(['Type "abcdef" into Code'])
    assert not result.finished
    assert '"abc"' in result.saw["reason"]


def test_an_optional_step_is_passed_over_only_if_its_control_is_missing(desktop, site):
    site.show(desktop, button("Add") * 2)
    result = desktop.run_plan([hurried("Click Accept cookies", optional=True), hurried("Click Add", optional=True)])
    assert (len(result.skipped), result.stopped_at["number"], site.told) == (1, 2, [])


def test_no_click_through_something_that_covers_the_control(desktop, site):
    site.show(desktop, button("Go") + """<div style="position:fixed;inset:0" onclick="tell('cover')"></div>""")
    assert "covered" in desktop.run_plan([hurried("Click Go")]).saw["reason"]
    assert site.told == []


@pytest.mark.parametrize(
    "script", ["alert('The disk is full')", "confirm('Really?')", "out.textContent = 'Error: could not connect'"]
)
def test_a_run_does_not_finish_over_an_unexpected_error_or_question(desktop, site, script):
    site.show(desktop, button("Sync", script) + OUT)
    result = desktop.run_plan(["Click Sync"])
    assert not result.finished
    assert "no step expected" in result.saw["reason"]


def test_an_error_that_a_step_expected_does_not_stop_the_run(desktop, site):
    site.show(desktop, button("Sync", "alert('The disk is full')"))
    assert desktop.run_plan([step("Click Sync", 'The dialog says "The disk is full"')]).finished


def test_a_label_means_the_control_of_the_last_look_only_while_it_is_unchanged(desktop, site):
    site.show(desktop, button("Start", "textContent = 'Abort'"))
    label = next(control.label for control in desktop.look().controls if control.name == "Start")
    assert desktop.run_plan([f"Click [{label}]"]).finished
    assert not desktop.run_plan([hurried(f"Click [{label}]")]).finished
    assert site.told == ["Start"]


class Careful(Nobody):
    def __init__(self, site, agrees):
        super().__init__()
        self.site, self.agrees, self.asked = site, agrees, []

    def confirm(self, question):
        self.asked.append((question, list(self.site.told)))
        return self.agrees

    def answer(self, question):
        return "4711"

    def take_over(self, task):
        self.asked.append(task)
        return True


@pytest.mark.parametrize("agrees", [True, False])
def test_a_person_is_asked_before_enter_sends_a_form(site, agrees):
    person = Careful(site, agrees)
    with surehand.connect(private=True, person=person) as desktop:
        site.show(
            desktop, """<form onsubmit="tell(to.value); return false"><label>To <input id=to></label><button>Send"""
        )
        result = desktop.run_plan(["Ask me for the code as code", 'Type "{code}" into To', "Press Enter"])
    [(question, sent_by_then)] = person.asked
    assert ("Send" in question, sent_by_then) == (True, [])
    assert (result.finished, site.told) == (agrees, ["4711"] * agrees)


def test_a_step_for_a_person_waits_for_one(desktop):
    result = desktop.run_plan(["Ask me to enter the password"], yes=True)
    assert (result.finished, result.needs_confirmation) == (False, "A person must enter the password.")


def test_long_lists_drop_downs_tables_and_dragging(desktop, site):
    options = "".join(f"<option>Size {number}" for number in range(150))
    links = "".join(f"""<div><a href="javascript:tell('{n}')">Result {n}</a></div>""" for n in range(40))
    rows = "".join(
        f"""<tr><td>{city}<td><button onclick="tell('{city}')">Edit</button>""" for city in ("Oslo", "Bergen")
    )
    site.show(
        desktop,
        f"""<label>Size <select onchange="tell(value)">{options}</select></label>
        <div role=region aria-label=Results style="height:90px;overflow:auto"
             onscroll="if (!window.told) tell(told = 'scrolled')">{links}</div>
        <table><tr><th>City<th>Action{rows}</table><p>Total: <b>42</b></p><p role=status>All well</p>
        <p draggable=true>Card</p><p ondragover="return false" ondrop="tell('dropped')">Pile</p>
        <p ondblclick="tell('twice')" oncontextmenu="tell('right'); return false">Target</p>""",
    )
    result = desktop.run(
        'Select "Size 120" in Size; select "Size 3" in Size; scroll down in Results; click Result 35; '
        "click Edit in the row for Bergen; read the table as rows; read Total as total; drag Card to Pile; "
        "read the status bar as status; double-click Target; right-click Target"
    )
    assert result.finished, result
    assert site.told == ["Size 120", "Size 3", "scrolled", "35", "Bergen", "dropped", "twice", "right"]
    assert result.values == {
        "rows": [["City", "Action"], ["Oslo", "Edit"], ["Bergen", "Edit"]],
        "total": "42",
        "status": "All well",
    }


def test_a_password_reaches_the_page_and_not_the_log(desktop, site):
    site.show(desktop, """<label>Secret word <input type=password onblur="tell(value)"></label>""")
    result = desktop.run_plan(['Type "hunter2" into Secret word', "Press Tab"])
    assert site.told == ["hunter2"]
    logs = [(result.logs / name).read_text(encoding="utf-8") for name in ("events.jsonl", "response.log")]
    assert "hunter2" not in "".join(logs) + repr(desktop.look())
