"""Is it done: sentences and exact checks, on looks captured from real applications."""

import re
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surehand.actions.move import changed
from surehand.checks import Evidence, Verdict, evaluate
from surehand.decider.results import judge
from surehand.plan import Check
from surehand.screen import Look

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
from corpus import applications, load, sentences

WORDS = sorted({word for sentence in sentences("tickets") for word in sentence.text.split()})


def after(before: str, scene: str) -> Evidence:
    return Evidence(load(scene), load(before), acted=True)


def altered(scene: str, called: str, **changes: Any) -> Look:
    look = load(scene)
    return replace(look, controls=tuple(replace(c, **changes) if c.name == called else c for c in look.controls))


def test_no_false_sentence_is_met_and_most_true_ones_are() -> None:
    verdicts = [
        (s.text, judge(s.text, s.evidence), s.truth) for name in applications("fitted") for s in sentences(name)
    ]
    assert [text for text, verdict, truth in verdicts if verdict and not truth] == []
    met = [verdict is True for _, verdict, truth in verdicts if truth]
    assert sum(met) / len(met) > 0.85


@pytest.mark.parametrize("application", ["account", "featherpad", "kanban", "store", "tickets", "uploads"])
def test_a_true_sentence_is_not_met_once_it_is_denied(application: str) -> None:
    simple = [s for s in sentences(application) if s.truth and not re.search(r"(?i)\bno|n't|neither| and |, ", s.text)]
    denied = [(re.sub(r" (is|are) ", r" \1 not ", s.text, count=1), s) for s in simple]
    assert [text for text, s in denied if text != s.text and judge(text, s.evidence)] == []


@pytest.mark.parametrize(
    ("looks", "true", "near_miss"),
    [
        ("account saved switches", "Under Email, Comments is switched on", "Under Push, Comments is switched on"),
        ("account saved switches", "Both Mentions switches are on", "Both Comments switches are on"),
        ("account invalid saved", "A toast says the profile was updated", "A toast says the password was updated"),
        ("account profile invalid", "An error asks for a valid email address", "The email address is valid"),
        ("kanban menu moved", "Write press release now sits in Done", "Write press release now sits in Backlog"),
        ("kanban menu moved", "The Backlog count dropped from 3 to 2", "The Backlog count dropped from 4 to 2"),
        ("kanban compose added", "A card was added to Backlog", "A card was added to Done"),
        ("store grid added", "The oak stool is sold out", "The oak stool is in stock"),
        ("store grid added", "The total went up by $49", "The total went up by $107"),
        ("store added checking", "The code is being checked", "The code has been checked"),
        ("tickets queue solved", "Marta Ruiz is the requester of 4105", "Devon is the requester of 4105"),
        ("tickets queue solved", "The table is sorted by ID, descending", "The table is sorted by ID, ascending"),
        ("tickets queue solved", "There are 23 tickets", "23 tickets are listed"),
        ("uploads list sending", "slides.pptx is still uploading", "logo.png is still uploading"),
        ("uploads sending done", "The upload has finished", "The download has finished"),
        ("featherpad typed options", "Wrap Lines is turned on", "Wrap Settings is turned on"),
        ("kanban board menu", "A menu opens with Duplicate and Archive", "A menu opens with Duplicate and Items"),
        ("kanban compose added", "The new card is last in Backlog", "The new card is last in Results"),
        ("kanban compose added", "The new card is in Backlog", "The new card is in Website"),
        (
            "sqlitebrowser main browse",
            "There is a row with Jon Vega and Porto",
            "There is a row with Ida Lund and Porto",
        ),
        ("tickets queue solved", "Marta Ruiz's ticket is solved", "Marta High's ticket is solved"),
        ("kanban menu moved", "The card moved from Backlog to Done", "The card moved from Backlog to Mona"),
        ("builds list running", "The Failed counter shows 0", "The Passed counter shows 0"),
        ("qpdfview main next", "The page number shows 2", "The page number shows 5"),
        ("rezepte typed saved", "The page shows 4 results", "The page shows 3 results"),
        ("xarchiver extract cancelled", "report1.txt is in the archive", "report1.txt is gone from the archive"),
        ("mousepadde typed replace", "The Replace button is disabled", "The Close button is disabled"),
        ("featherpad empty typed", "The Save icon in the toolbar lights up", "The Redo icon in the toolbar lights up"),
        ("staff table confirm", "A dialog asks whether to delete Anna Berg", "Anna Berg was deleted"),
        ("mousepad saveas saved", "The document is saved as note.txt", "The document has unsaved changes"),
    ],
)
def test_an_ordinary_sentence_is_met_and_its_near_miss_is_not(looks: str, true: str, near_miss: str) -> None:
    application, before, scene = looks.split()
    evidence = after(f"{application}-{before}", f"{application}-{scene}")
    assert judge(true, evidence) is True
    assert not judge(near_miss, evidence)


@pytest.mark.parametrize(
    "text",
    [
        *("Updating profile…", "Your profile will be updated", "Update your profile?", "Profile not updated"),
        *("Profile update failed", "Your profile is being updated", "Profile update requested", "Profile 40% updated"),
        *("Profile could not be updated", "0 profiles updated", "Profile picture updated", "Update your profile"),
        *(
            "Profile updated?",
            "Profile to be updated",
            "Click Save to get your profile updated",
            "Profile never updated",
        ),
    ],
)
def test_a_message_with_the_same_words_may_say_something_else(text: str) -> None:
    look = altered("account-saved", "Profile updated successfully", name=text)
    assert not judge("The profile was updated", Evidence(look, load("account-invalid"), acted=True))


@pytest.mark.parametrize(
    "text",
    [
        *("Unsaved changes", "Your session has expired.", "Access restricted", "Upload cancelled", "Connection lost"),
        *("Name required", "Username already taken", "Last saved 5 minutes ago", "Imported 8 of 10 rows"),
    ],
)
@pytest.mark.parametrize("sentence", ["A success message appears", "The changes are saved", "The import is complete"])
def test_only_good_news_is_a_success(text: str, sentence: str) -> None:
    look = altered("account-saved", "Profile updated successfully", name=text)
    assert not judge(sentence, Evidence(look, load("account-invalid"), acted=True))


@pytest.mark.parametrize("text", ["Payment refused", "Name required", "Password must be at least 8 characters"])
def test_an_error_need_not_call_itself_one(text: str) -> None:
    evidence = Evidence(altered("account-saved", "Profile updated successfully", name=text), load("account-profile"))
    assert judge("An error appears", evidence) is True
    assert judge("No error is shown", evidence) is False


@pytest.mark.parametrize("text", ["Minimum total: 42", "Previous total: 42", "Total up to 42"])
def test_a_figure_with_a_qualified_label_is_another_figure(text: str) -> None:
    assert not judge("The total comes to 42", Evidence(altered("shop-form", "Total: 42", name=text)))


@pytest.mark.parametrize(
    ("scene", "sentence"),
    [
        ("account-profile", "The Notifications section is displayed"),
        ("account-profile", "The invoices are listed"),
        ("account-switches", "Quiet hours is on"),
        ("engrampa-delete", "holiday.png is no longer in the archive"),
        ("impress-main", '"Slide 1 of 1" is gone'),
        ("kanban-compose", "The new card appears in the Backlog column"),
        ("kanban-menu", "The Done count is 2"),
        ("mousepad-saveas", "The title no longer has an asterisk"),
        ("thunar-list", "The Photos folder is displayed"),
        ("tickets-modal", "The confirmation email is sent"),
        ("uploads-list", "The file has uploaded"),
    ],
)
def test_a_step_that_had_no_effect_is_not_done(scene: str, sentence: str) -> None:
    assert not judge(sentence, after(scene, scene))


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("Die Datei wurde gespeichert.", True),
        ("Die Datei wird gespeichert.", False),
        ("Die Datei wurde nicht gespeichert.", False),
        ("Die Datei wurde kaum gespeichert.", False),
    ],
)
def test_a_foreign_message_counts_only_if_the_glossary_has_its_words(text: str, met: bool) -> None:
    look = altered("rezepte-saved", "Das Rezept wurde gespeichert.", name=text)
    assert bool(judge("A message says the file was saved", Evidence(look, load("rezepte-typed"), acted=True))) is met


def test_the_file_is_the_one_that_the_step_has_touched() -> None:
    typed = altered("thunar-rename", "Enter the new name", value="summary.txt")
    assert judge("The file is renamed to summary.txt", Evidence(load("thunar-renamed"), typed, acted=True)) is True


@settings(deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(WORDS) | st.text("()[]{}*+?\\|^$.\0\x02\x03\"'“²٣İ1 ", max_size=4), max_size=12))
def test_no_sentence_raises(words: list[str]) -> None:
    assert judge(" ".join(words), after("tickets-queue", "tickets-solved")) in (True, False, None)


@pytest.mark.parametrize("sentence", ["Last name is empty", "Last name is filled in", 'Last name contains "name"'])
def test_a_field_that_cannot_be_read_is_neither_empty_nor_filled(sentence: str) -> None:
    look = altered("shop-form", "Last name", value=None, states=("enabled", "editable", "unreadable"))
    assert judge(sentence, Evidence(look)) is None


def test_work_that_ends_in_a_failure_has_not_finished() -> None:
    look = altered("uploads-done", "Upload complete. 2 files added.", name="Upload failed.")
    assert not judge("The upload has finished", Evidence(look, load("uploads-sending"), acted=True))


def test_a_page_has_not_loaded_while_a_click_has_changed_nothing() -> None:
    assert judge("The page has loaded", after("shop-form", "shop-form")) is None


@pytest.mark.parametrize("part", ["a and ", "Save is in ", "the row of ", "x with ", "Name, ", '"a", ', "a's ", "not "])
def test_a_long_sentence_takes_little_time(part: str) -> None:
    evidence = after("tickets-queue", "tickets-solved")
    started = time.process_time()
    for times in (12, 25, 55, 100_000):
        judge(f"{part * times}is shown in {part * 3}x", evidence)
    assert time.process_time() - started < 3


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


@pytest.mark.parametrize(("scene", "counts"), [("rezepte-saved", False), ("qpdfview-main", True)])
def test_a_new_title_alone_is_an_effect_except_in_a_browser(scene: str, counts: bool) -> None:
    look = load(scene)
    assert changed(look, replace(look, window=replace(look.window, title="Another"))) is counts
