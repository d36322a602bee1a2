"""Is it done: sentences and exact checks, on looks captured from real applications."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from surehand.checks import Evidence, Verdict, evaluate
from surehand.decider.results import judge
from surehand.plan import Check
from surehand.screen import Look

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
from corpus import applications, load, sentences


def after(before: str, scene: str) -> Evidence:
    return Evidence(load(scene), load(before), acted=True)


def altered(scene: str, called: str, **changes: Any) -> Look:
    look = load(scene)
    return replace(look, controls=tuple(replace(c, **changes) if c.name == called else c for c in look.controls))


def test_no_false_sentence_is_met_and_nearly_every_true_one_is() -> None:
    verdicts = [
        (s.text, judge(s.text, s.evidence), s.truth) for name in applications("fitted") for s in sentences(name)
    ]
    assert [text for text, verdict, truth in verdicts if verdict and not truth] == []
    met = [verdict is True for _, verdict, truth in verdicts if truth]
    assert sum(met) / len(met) > 0.8


@pytest.mark.parametrize(
    ("sentence", "without", "having"),
    [
        ("A Mousepad window is open", "galculator-zero", "mousepad-empty"),
        ('The document contains "hello"', "mousepad-empty", "mousepad-typed"),
        ("The Save As dialog is open", "mousepad-file", "mousepad-saveas"),
        ("The Save As dialog is closed", "mousepad-saveas", "mousepad-saved"),
        ('"Upload complete"', "shop-form", "shop-thanks"),
        ('The display shows "42"', "galculator-zero", "galculator-42"),
        ('The page shows "Thanks"', "shop-form", "shop-thanks"),
        ('The title contains "note.txt"', "mousepad-typed", "mousepad-saved"),
        ("Bold is checked", "writer-empty", "writer-typed"),
        ("The row for Anna Berg is gone", "staff-table", "staff-deleted"),
    ],
)
def test_a_result_is_unmet_before_its_step_and_met_after(sentence: str, without: str, having: str) -> None:
    assert judge(sentence, after(without, without)) is False
    assert judge(sentence, after(without, having)) is True


@pytest.mark.parametrize(
    ("states", "verdict"), [(("checkable", "checked"), True), (("checkable",), False), (("enabled",), None)]
)
def test_a_menu_item_that_hides_its_tick_is_neither_checked_nor_unchecked(
    states: tuple[str, ...], verdict: Verdict
) -> None:
    evidence = Evidence(altered("mousepad-document", "Word Wrap", states=states))
    assert judge("Word Wrap is checked", evidence) is verdict
    assert judge("Word Wrap is not checked", evidence) is (None if verdict is None else not verdict)
    assert judge("Word Wrap is enabled", evidence) is (verdict or None)


def test_an_old_button_can_be_waited_for_but_proves_no_click() -> None:
    look = load("mail-compose")
    assert judge('"Sent"', Evidence(look, look)) is True
    assert judge('"Sent"', Evidence(look, look, acted=True)) is None


def test_an_ignored_control_is_no_evidence_but_is_not_absent_either() -> None:
    look = load("shop-form")
    evidence = Evidence(look, look, frozenset(c.id for c in look.controls if c.name == "Place order"))
    assert not judge('The page shows "Place order"', evidence)
    assert judge('The page does not show "Place order"', evidence) is False


@pytest.mark.parametrize("change", [{"loading": True}, {"more": True}])
def test_a_page_that_was_not_read_whole_shows_no_absence(change: dict[str, Any]) -> None:
    look = load("staff-deleted")
    assert judge('The page does not show "Zoe"', Evidence(look)) is True
    assert judge('The page does not show "Zoe"', Evidence(replace(look, **change))) is None


def test_a_label_that_waits_for_its_value_announces_nothing() -> None:
    assert judge("The upload is complete", Evidence(load("shop-thanks"))) is True
    label = altered("shop-thanks", "Upload complete", name="Upload complete:")
    assert judge("The upload is complete", Evidence(label)) is None


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        '""',
        "It worked",
        'The total is "42" or the page is blank',
        "The total is 42 and all is well",
        "a is " * 2000,
    ],
)
def test_a_sentence_that_is_not_understood_whole_is_not_met(sentence: str) -> None:
    assert not judge(sentence, Evidence(load("shop-form")))


@pytest.mark.parametrize(
    ("check", "verdict"),
    [
        ({"window": "Checkout"}, True),
        ({"window": "Check"}, False),
        ({"window": "Save As", "absent": True}, True),
        ({"text": "total: 42"}, True),
        ({"text": "Total: 4"}, False),
        ({"text": "received"}, None),
        ({"text": "received", "absent": True}, None),
        ({"control": "Total", "value": "42"}, True),
        ({"control": "First name", "value": "anna"}, False),
        ({"control": "First name", "contains": "Ann"}, True),
        ({"control": "City", "value": "Oslo"}, None),
        ({"control": "City in Billing address", "value": "Oslo"}, True),
        ({"control": "Nickname", "value": "Anna", "absent": True}, None),
        ({"control": "the email field", "value": ""}, None),
        ({"control": "Apply", "state": "disabled"}, True),
        ({"control": "Express delivery", "state": "enabled"}, True),
        ({"control": "Express delivery", "state": "checked"}, False),
        ({"control": "Place order", "state": "collapsed"}, None),
        ({"control": "Place order", "absent": True}, False),
    ],
)
def test_an_exact_check(check: dict[str, Any], verdict: Verdict) -> None:
    assert evaluate([Check(**check)], Evidence(load("shop-form"))) is verdict


def test_what_a_modal_dialog_hides_is_not_absent() -> None:
    subjects = ({"text": "Omar Haddad"}, {"control": "Add employee"})
    gone = [Check.model_validate(subject | {"absent": True}) for subject in subjects]
    assert [evaluate([check], after("staff-table", "staff-confirm")) for check in gone] == [None, None]
