"""What holds for any text and any plan. The examples are the same in every run."""

import io
import json
from contextlib import suppress
from typing import get_args

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from surehand import UsageError
from surehand.documents import read_document
from surehand.files import load_plan, plan_from
from surehand.plan import ActionName, Check, Step
from surehand.quoting import Masked, fill, quote, unquoted, words
from surehand.reader import read_request

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def joined(*pieces, most=12):
    return st.lists(st.one_of(*pieces), max_size=most).map("".join)


MARKS = st.sampled_from([*"\"'“”„‘’;>→{}[]+-,.:\\ \t\n\x02\x03", " into ", " in ", " then ", " and ", " as ", " to "])
WORDS = st.sampled_from(["Save", "x", "7", "Enter", "down", " menu", " button", "Click ", "{other}", "no", "null"])
VERBS = st.sampled_from([
    "Open ", "Switch to ", "Close ", "Click ", "Double-click ", "Choose ", "Type ", "Press ", "Check ", "Select ",
    "Scroll ", "Drag ", "Read ", "Expect ", "Wait for ", "Ask me to ", "Call ", "1. ", "",
])  # fmt: skip
TEXTS = joined(MARKS, WORDS, st.characters(exclude_categories=["Cs"])).filter(bool)
SENTENCES = st.tuples(VERBS, joined(MARKS, WORDS, WORDS, TEXTS.map(quote), most=6)).map("".join)
FORMS = st.sampled_from(
    ["Click @", "Choose @ > @", "Type @ into @", "Select @ in @", "Drag @ to @", "Open editor @", "Read @ as it"]
)
STEPS = st.builds(lambda form, text: form.replace("@", quote(text)), FORMS, TEXTS)
CHECKS = st.fixed_dictionaries({"text": TEXTS}, optional={"absent": st.booleans()}) | st.fixed_dictionaries(
    {"control": TEXTS}, optional={"value": TEXTS | st.just(""), "state": st.just("checked")}
)
OBJECTS = st.fixed_dictionaries(
    {"instruction": STEPS | SENTENCES, "expected": TEXTS},
    optional={
        "text": TEXTS,
        "target": TEXTS,
        "action": st.sampled_from(get_args(ActionName)),
        "timeout": st.integers(1, 99),
        "repeat": st.booleans(),
        "check": CHECKS | st.lists(CHECKS, max_size=2),
    },
)
PLANS = st.fixed_dictionaries(
    {"steps": st.lists(STEPS | OBJECTS, min_size=1, max_size=2)},
    optional={"task": TEXTS, "inputs": st.dictionaries(st.sampled_from("ab"), st.none() | TEXTS | st.integers())},
)
KEYS = st.sampled_from([*Step.model_fields, *Check.model_fields, "steps", "format", "inputs", "object", "close"])
ANYTHING = st.recursive(
    st.sampled_from([None, True, -1, 10**400, float("nan"), b"\xff", "\ud800", object(), "Call it"]) | SENTENCES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS | st.integers() | TEXTS, inner, max_size=3),
    max_leaves=6,
)


def saved(text, name):
    return plan_from(read_document(io.BytesIO(text.encode()), name), name)


def or_none(load, *arguments):
    with suppress(UsageError):
        return load(*arguments)
    return None


@settings(seeded, max_examples=300)
@given(TEXTS, TEXTS)
def test_any_text_comes_back_out_of_its_quotes(text, name):
    typing, click, opening = read_request(
        f"Type {quote(text)} into {quote(name)}; Click {quote(name)} then Open editor {quote(text)} {quote(name)}"
    )
    assert (typing.text, unquoted(typing.target), unquoted(click.target)) == (text, name, name)
    assert words(opening.target) == ["editor", text, name]


@settings(seeded, max_examples=200)
@given(TEXTS)
def test_a_value_stays_one_text_name_or_argument(value):
    plan = load_plan(['Type "{it}"', "Click {it}", "Open editor {it}"])
    typing, click, opening = (step.filled({"it": value, "other": "no"}) for step in plan.steps)
    assert (typing.text, unquoted(click.target)) == (value, value)
    assert words(opening.target) == ["editor", f"./{value}" if value.startswith("-") else value]


@settings(seeded, max_examples=600)
@given(st.sampled_from(["Click", "Expect", "Choose a >"]), *[joined(MARKS, WORDS, most=4)] * 2, TEXTS)
def test_a_value_changes_neither_the_action_nor_the_words_around_it(verb, before, after, value):
    sentence = f"{verb} {before} {{it}} {after}"
    [step] = load_plan([{"instruction": "Do it", "action": "click", "target": sentence}]).steps
    usual, filled = (step.filled({"it": given}) for given in ("§", f"{value}§"))
    assert filled.action == "click"
    assert Masked(filled.target).text == Masked(usual.target).text
    assert words(filled.target) == [fill(word, {"it": f"{value}§"}) for word in words(sentence)]


@settings(seeded, max_examples=400)
@given(st.lists(SENTENCES, max_size=3).map("; ".join) | st.text())
def test_any_request_is_read_or_refused(request):
    steps = or_none(read_request, request)
    assert steps is None or (steps and all(step.action for step in steps))


@settings(seeded, max_examples=400)
@given(ANYTHING | st.builds(lambda key, value: [{"instruction": "Call it", key: value}], KEYS, ANYTHING))
def test_any_object_is_a_plan_that_can_be_logged_or_is_refused(source):
    plan = or_none(load_plan, [source] if isinstance(source, str) else source)
    assert plan is None or all(json.loads(json.dumps(step.to_json()))["action"] for step in plan.steps)


SYNTAX = st.sampled_from(
    [*"[]{}:,\"'#|>?\t\n\0\ufeff", "- ", ": ", "  ", "&a ", "*a", "!!set ", "---\n", "steps", "<<"]
)


@pytest.mark.parametrize("name", ["plan.json", "plan.yaml"])
@settings(seeded, max_examples=300)
@given(joined(SYNTAX, SYNTAX, st.just("Click OK"), KEYS).map(str.encode) | st.binary())
def test_any_file_is_a_plan_or_is_refused_by_its_name(name, content):
    try:
        assert plan_from(read_document(io.BytesIO(content), name), name).steps
    except UsageError as refused:
        assert name in str(refused)


@settings(seeded, max_examples=150)
@given(PLANS, st.booleans())
def test_json_yaml_and_python_give_the_same_plan(plan, flow):
    as_yaml = yaml.safe_dump(plan, allow_unicode=False, default_flow_style=flow)
    assert or_none(load_plan, plan) == or_none(saved, json.dumps(plan), "p.json") == or_none(saved, as_yaml, "p.yaml")


@settings(seeded, max_examples=250)
@given(PLANS)
def test_a_plan_that_was_written_out_loads_again_equal(source):
    if plan := or_none(load_plan, source):
        written = {"task": plan.task, "inputs": plan.inputs, "steps": [step.to_json() for step in plan.steps]}
        assert saved(json.dumps(written), "p.json") == plan
