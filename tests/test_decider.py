"""Which control: on looks captured from real applications, and on small ones built here."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surehand.decider import NONE, Decision
from surehand.decider.embedded import EmbeddedDecider, Weights
from surehand.screen import Box, Control, Layer, Look

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
import fit
import measure
from corpus import ask, load

DECIDER = EmbeddedDecider()


def screen(*controls: str) -> Look:
    """Each control is "Name", which is a button, or "Type:Name"."""
    built = []
    for number, control in enumerate(controls, 1):
        kind, _, name = control.rpartition(":")
        states = ("enabled", *{"Edit": ("editable",), "CheckBox": ("checkable",)}.get(kind, ()))
        value = "" if kind == "Edit" else None
        built.append(Control(str(number), kind or "Button", name, value, states, Box(0, 40 * number, 90, 30), control))
    return Look(None, tuple(replace(control, id=control.label) for control in built))


def decide(target: str, look: Look, action: str = "click") -> Decision:
    return DECIDER.decide(ask(look, target, action))


def acts_on(decision: Decision) -> str | None:
    return decision.choice if decision.choice != NONE and decision.probability >= 0.9 else None


def test_a_unique_exact_name_is_sure_enough_for_an_irreversible_step() -> None:
    decision = decide("the Save button", screen("Save As", "Save", "Save All"))
    assert (decision.choice, decision.exact) == ("2", True)
    assert decision.probability >= 0.98


@pytest.mark.parametrize(
    ("target", "controls"),
    [
        ("Save", ["Save", "Save"]),
        ("Save the file", ["Save", "MenuItem:Save"]),
        ("the email field", ["Edit:Email address", "Edit:Backup email"]),
        ("the main text area", ["Edit:", "Edit:"]),
        ("report", ["ListItem:report.txt", "ListItem:report.pdf"]),
    ],
)
def test_two_controls_that_fit_get_half_at_most(target: str, controls: list[str]) -> None:
    probabilities = decide(target, screen(*controls)).probabilities
    assert 0 < probabilities["1"] <= 0.5
    assert 0 < probabilities["2"] <= 0.5


@pytest.mark.parametrize(
    ("target", "control"),
    [
        ("Print Preview", "Print"),
        ("Save", "Save As"),
        ("Save All", "Save"),
        ("Invoice 2024", "Hyperlink:Invoice 2023"),
        ("report2.txt", "ListItem:report1.txt"),
        ("Unsubscribe", "Subscribe"),
        ("Last name", "Edit:First name"),
        ("the last name field", "Edit:Name"),
        ("Password", "Edit:Confirm password"),
        ("Zoom out", "Zoom in"),
        ("Delete", "Archive"),
        ("Don't save", "Save"),
        ("Save", "Don't save"),
        ("quit and lose my changes", "Don't Quit"),
        ("Show search bar by default", "CheckBox:Hide search bar by default"),
        ("the Passphrase tab", "TabItem:Password"),
        ("Anna", "Anne"),
        ("Message Anna", "Message Omar"),
        ("Form", "Edit:From"),
        ("Unblock", "Unlock"),
        ("Kristin", "CheckBox:Kristen"),
        ("Celsius to Fahrenheit", "Fahrenheit to Celsius"),
        ("C", "C++"),
        ("Volume +", "Volume -"),
        ("-5", "5"),
        ("Plan A details", "Plan details"),
        ("Show All", "All"),
        ("Open the file", "MenuItem:File"),
        ("Close the tab", "Close"),
        ("New Tab", "New"),
        ("Delete Item", "MenuItem:Delete"),
        ("Delete the account", "Delete"),
        ("Icon View", "View"),
        ("Image", "Image:Logo"),
        ("Last Tab", "TabItem:Notes"),
        ("Send me offers", "CheckBox:Do not send me offers"),
        ('"Email"', "Edit:Email address"),
    ],
)
def test_a_near_miss_is_not_acted_on(target: str, control: str) -> None:
    assert acts_on(decide(target, screen(control, "Help"))) is None


@pytest.mark.parametrize(
    ("target", "control"),
    [
        ("Save the file", "Save"),
        ("Make the text bold", "Bold"),
        ("Go back", "Back"),
        ("the plus button", "+"),
        ("equals", "="),
        ("seven", "7"),
        ("Sign in", "Hyperlink:Log in"),
        ("Sumbit", "Submit"),
        ("the email field", "Edit:Email address"),
        ("the address bar", "Edit:Address and search bar"),
        ("the text input box", "Edit:"),
        ("the newsletter checkbox", "CheckBox:Subscribe to the newsletter"),
        ("Inbox", "Hyperlink:Inbox (3)"),
    ],
)
def test_a_plain_rewording_is_acted_on(target: str, control: str) -> None:
    decision = decide(target, screen("Save As", control, "MenuItem:File", "Cancel"))
    assert (acts_on(decision), decision.exact) == ("2", False)


def test_the_save_button_of_a_save_as_dialog_is_not_save_as() -> None:
    button = replace(screen("Save").controls[0], within=("Save As",), layer=Layer.DIALOG)
    assert acts_on(decide("Save As", Look(None, (button,)))) is None


def test_a_missing_field_of_a_page_is_not_the_browsers_address_bar() -> None:
    assert acts_on(decide("the search field", load("shop-form"), "type")) is None


@pytest.mark.parametrize(
    ("target", "control"),
    [
        ("take back my last action", "Undo"),
        ("leave the program", "Quit"),
        ("magnify the view", "Zoom In"),
        ("put it on paper", "Print"),
    ],
)
def test_a_paraphrase_is_acted_on_but_is_not_enough_for_an_irreversible_step(target, control) -> None:
    others = ("Redo", "Zoom Out", "MenuItem:Open", "Cut", "Help")
    decision = decide(target, screen(control, *others))
    assert acts_on(decision) == "1"
    assert decision.probability < 0.98
    assert acts_on(decide(target, screen(*others))) is None


@pytest.mark.parametrize(
    ("target", "meant"), [("the button for Ctrl+B", "1"), ("Shift+Ctrl+B", "2"), ("Ctrl+I", None), ("F3", None)]
)
def test_a_control_is_found_by_the_shortcut_that_it_gives(target, meant) -> None:
    assert acts_on(decide(target, screen("Bold (Ctrl+B)", "Box (Ctrl+Shift+B)", "Italic", "Next (F3)"))) == meant


@pytest.mark.parametrize(
    ("labels", "target", "meant"),
    [
        (("Öffnen", "Speichern", "Speichern unter", "Drucken"), "Save As", "3"),
        (("Öffnen", "Speichern", "Abbrechen", "Drucken"), "Save As", None),
        (("Ouvrir", "Enregistrer", "Imprimer", "Quitter"), "le bouton en dessous d'Enregistrer", "3"),
        (("Abrir", "Guardar", "Imprimir", "Salir"), "el segundo botón", "2"),
        (("打开", "保存", "打印", "取消"), "the Print button", "3"),
        (("開く", "保存", "印刷", "キャンセル"), "Cancel", "4"),
        (("Открыть", "Сохранить", "Печать", "Отмена"), "Open", "1"),
    ],
)
def test_labels_in_other_languages_are_understood(labels, target, meant) -> None:
    assert acts_on(decide(target, screen(*labels))) == meant


def table(*rows: str) -> Look:
    controls = []
    for y, row in enumerate(("Name,City", *(f"{row},Edit,Delete" for row in rows))):
        for x, name in enumerate(row.split(",")):
            kind, label = "Button" if x > 1 else "DataItem" if y else "HeaderItem", f"{y}.{x}"
            box = Box(100 * x, 30 * y, 90, 26)
            controls.append(Control(label, kind, name, None, ("enabled",), box, label, row=f"row {y}"))
    return Look(None, tuple(controls))


@pytest.mark.parametrize(
    ("target", "meant"),
    [
        ("Edit in the row for Oslo", "1.2"),
        ("Omar's Delete button", "2.3"),
        ("Edit the person from Oslo", "1.2"),
        ("Delete in the last row", "3.3"),
        ("the second Edit button from the top", "2.2"),
        ("the button right of Oslo", "1.2"),
        ("the cell below Omar Haddad", "3.0"),
        ("the city of Anna Holm", "3.1"),
        ("Delete in the row below Anna Berg", "2.3"),
        ("Edit in the row where City is Oslo", "1.2"),
        ("the cell in row 2, column City", "2.1"),
        ("Edit in the second Cairo row", "3.2"),
        ("the button that follows Oslo", "1.2"),
        ("Delete in the row below Anna Holm", None),
        ("Edit in the row where Name is Oslo", None),
        ("Delete the first attachment", None),
        ("Edit in the row for Cairo", None),
        ("Delete Anna", None),
        ("Delete Anna Haddad", None),
        ("Delete Omar Smith", None),
        ("Delete everyone except Omar", None),
        ("Delete the person not from Oslo", None),
        ("Edit in the row for Paris", None),
        ("Archive in the row for Oslo", None),
        ("the fourth Edit button", None),
        ("the button left of Oslo", None),
    ],
)
def test_a_place_picks_one_control_or_none(target, meant) -> None:
    assert acts_on(decide(target, table("Anna Berg,Oslo", "Omar Haddad,Cairo", "Anna Holm,Cairo"))) == meant


@pytest.mark.parametrize(
    ("scene", "target", "meant"),
    [
        ("classes-main", "Enrol in the first card of the second row", "40"),
        ("classes-main", "Teachers in the right sidebar", "65"),
        ("devices-main", "Configure Login alerts", "25"),
        ("invoices-main", "the checkbox in the fourth row", "58"),
        ("playlist-main", "Folk > Singles", "16"),
        ("impress-properties", "the field right of the Height label", "5"),
        ("kanban-board", "Comments on the task below Translate FAQ", None),
        ("kanban-board", "Comments on the first card in the ninth column", None),
        ("playlist-main", "Like the second comment", None),
        ("playlist-main", "Reply under Comments", None),
        ("thunar-list", "the first item in the right sidebar", None),
    ],
)
def test_grids_side_bars_trees_and_captions_are_places(scene, target, meant) -> None:
    assert acts_on(DECIDER.decide(ask(load(scene), target))) == meant


def test_on_a_third_of_the_fitted_looks_it_keeps_its_precision_and_reach() -> None:
    rows, _ = measure.figures(DECIDER, measure.applications("fitted")[::3])
    shares = {name: sum(row) / len(row) for name, row in rows.items()}
    assert shares["Right, when it acts"] > 0.99
    assert shares["Acts on: absent or ambiguous"] < 0.01
    assert shares["Acts on: exact"] > 0.99
    assert shares["Acts on: position"] > 0.85
    assert shares["Acts on: paraphrase"] > 0.35


@pytest.mark.timeout(600)
def test_fitting_gives_the_shipped_weights() -> None:
    shipped, fitted = Weights.model_validate_json(fit.WEIGHTS.read_text()), fit.fit()
    # Quantised arithmetic differs between processors.
    assert fitted.choice == pytest.approx(shipped.choice, abs=0.25)
    assert fitted.rules == pytest.approx(shipped.rules, abs=0.005)
    assert (fitted.met, fitted.unmet) == pytest.approx((shipped.met, shipped.unmet), abs=0.02)


def test_both_questions_are_answered_together() -> None:
    question = ask(load("galculator-42"), "the plus button")
    met, unmet, vague = (
        DECIDER.decide(replace(question, expected=expected))
        for expected in ('The display shows "42"', 'The display shows "4"', "It worked")
    )
    assert [control.name for control in question.candidates if control.label == acts_on(met)] == ["+"]
    assert (met.done or 0) >= 0.8
    assert unmet.done is not None
    assert unmet.done < 0.2
    assert vague.done is None


@settings(deadline=None, max_examples=150)
@given(st.text(max_size=30) | st.text("the a\"'.-+ Save1", max_size=20), st.lists(st.text(max_size=12), max_size=4))
def test_any_words_give_probabilities_that_add_up(target: str, names: list[str]) -> None:
    probabilities = decide(target, screen("Save", *(f"Button:{name.replace(':', '')}" for name in names))).probabilities
    assert sum(probabilities.values()) == pytest.approx(1)
    assert min(probabilities.values()) >= 0
