"""Past a limit comes a refusal or a stated cut. Whatever grows out of bounds here ends in pytest's time-out."""

import io
import json
from contextlib import suppress
from functools import reduce

import pytest
from conftest import Form
from rich.console import Console

from surehand import UsageError
from surehand.checks import Evidence
from surehand.cli.terminal import Terminal
from surehand.decider.results import judge
from surehand.desktop.linux import tree
from surehand.files import load_plan, load_settings
from surehand.naming import matches
from surehand.quoting import unquoted
from surehand.reader import read_request
from surehand.screen import Box, Control, Look, Window

ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
CYCLE = []
CYCLE.append(CYCLE)


def calling(value):
    return [{"instruction": "Call it", "arguments": {"value": value}}]


def nested(depth):
    return reduce(lambda inner, _: [inner], range(depth), "x")


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (ALIASES, "300,000 keys and values"),
        (f"- &a {'x' * 9000}\n" + "- *a\n" * 9000, "5,000,000 characters"),
        ("&a [*a]", "50 levels"),
        ("- " * 1_000_000 + "x", "50 levels"),
        ("a: " + "[" * 1_000_000, "50 levels"),
        (json.dumps(calling(nested(48))), "50 levels"),
        ("[" + "a," * 2_400_000 + "]", "300,000 keys and values"),
        ("- Click OK\n" * 10_001, "10,000 steps"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_past_a_limit_is_refused_with_that_limit(tmp_path, content, limit):
    (tmp_path / "big.yaml").write_text(content)
    with pytest.raises(UsageError, match=rf"big\.yaml.* {limit}"):
        load_plan(tmp_path / "big.yaml")


def test_settings_have_the_same_limits(tmp_path):
    (tmp_path / "config.yaml").write_text(f"MAX_STEP: 5\n{ALIASES}")
    with pytest.raises(UsageError, match="300,000"):
        load_settings(tmp_path / "config.yaml", {})


@pytest.mark.parametrize(
    ("plan", "limit"),
    [
        (calling(CYCLE), "50 levels"),
        (calling(nested(48)), "50 levels"),
        (calling([[[0] * 1000] * 1000] * 1000), "300,000 keys and values"),
        (["Click " + "a" * 9994] * 10_000, "5,000,000 characters"),
        (["Click " + "a" * 9995], "10000 characters"),
        ([{"instruction": "Type it", "text": "a" * 100_001}], "100000 characters"),
        ([{"instruction": "Click OK", "check": [{"text": "a"}] * 101}], "100 checks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_object_past_a_limit_is_refused_with_that_limit(plan, limit):
    with pytest.raises(UsageError, match=limit):
        load_plan(plan)


def test_a_plan_at_the_limits_is_taken_whole():
    steps = load_plan([*calling(nested(47)), {"instruction": "Type it", "text": "a" * 100_000}, *["Click OK"] * 9998])
    first, second, *rest = steps.steps
    assert (first.arguments["value"], len(second.text), len(rest)) == (nested(47), 100_000, 9998)


def test_a_huge_request_is_refused():
    with pytest.raises(UsageError, match="1,000,000 characters"):
        read_request("Click OK; " * 100_001)


def look_at(*controls, cut=False):
    window = Window(1, "Shop", "shop", Box(0, 0, 99, 99))
    made = [Control(str(n), kind, name, None, (), window.box, str(n)) for n, (kind, name) in enumerate(controls)]
    return Look(window, tuple(made), (window,), cut=cut)


@pytest.mark.parametrize("piece", [" ", "a->", "a > ", "„", " ‘", '“"', ", ", "a in ", "1"])
def test_the_longest_sentence_is_read_and_names_its_control(piece):
    name = f"a{(piece * 9980)[:9980]}>"
    for verb in ("Choose", "Select", "Drag", "Press"):
        with suppress(UsageError):
            read_request(f"{verb} {name}")
    look = look_at(("Group", "a"), ("Button", unquoted(name)))
    assert matches(name, look.controls, look) == [look.controls[1]]
    assert matches(name[:400], look.controls, look) in ([], [look.controls[0]])


@pytest.mark.parametrize(
    "sentence", ['"Sold out" is not shown', "The dialog is closed", "The menu is closed", "No error is shown"]
)
def test_a_cut_look_shows_no_absence(sentence):
    verdicts = [judge(sentence, Evidence(look_at(("Button", "Buy"), cut=cut))) for cut in (False, True)]
    assert verdicts == [True, None]


def test_text_that_its_values_make_too_long_is_never_typed(desktop, tmp_path):
    form = Form("qt", tmp_path)
    for steps, inputs, limit in (
        (['Type "{a}{a}" into Name'], {"a": "x" * 50_001}, "100,002 characters"),
        ([{"instruction": "Type it", "text": "{a}" * 33_000}], {"a": "x" * 5_000_000}, "limit is 100,000"),
        (['Type "{a}" into Name'] * 51, {"a": "x" * 100_000}, "5,000,000 characters"),
        ([], {f"a{n}": "" for n in range(1001)}, "1,000 inputs"),
    ):
        with pytest.raises(UsageError, match=limit):
            desktop.run_plan([form.opening, *steps], inputs, yes=True)
    assert form.told == []

    too_long = {"instruction": "Type it into Name", "text": "{city}" * 10_000 + "x" * 40_000}
    reading = ['Type "Oslo by night" into City', "Read City as city"]
    result = desktop.run_plan([form.opening, *reading, too_long], yes=True)
    assert (result.stopped_at["number"], "170,000 characters" in result.error) == (4, True)
    assert desktop.run_plan(["Click Book"], yes=True).finished
    assert form.told[-1]["name"] == ""


def test_a_cut_page_says_so_and_is_clicked_only_by_label(desktop, site, monkeypatch):
    monkeypatch.setattr(tree, "_MOST_CHILDREN", 100)
    buy = """<button onclick="tell('{}'); this.disabled = true">Buy</button>""".format
    site.show(desktop, f"{buy('first')}<p>{'word ' * 5000}</p>{'<hr>' * 1000}{buy('second')}<p>Sold out</p>")
    look, output = desktop.look(), Console(record=True, file=io.StringIO())
    Terminal(output).show_look(look)
    assert (look.to_json()["cut"], "This list is cut" in output.export_text()) == (True, True)
    [text] = [control for control in look.controls if control.name.startswith("word")]
    assert (len(text.name), "truncated" in text.states) == (20_000, True)

    for step in ("Click Buy", {"instruction": "Click Leave", "optional": True}):
        assert "more elements than a look reads" in desktop.run_plan([step], yes=True).saw["reason"]
    assert not desktop.run_plan([{"instruction": 'Expect "Sold out" is not shown', "timeout": 0.1}]).finished
    assert site.told == []
    [label] = [control.label for control in desktop.look().controls if control.name == "Buy"]
    assert desktop.run_plan([f"Click [{label}]"], yes=True).finished
    assert site.told == ["first"]
