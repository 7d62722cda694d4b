"""Which of the search's earlier cases an update keeps, and what it calls them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from chartgen.chart.search import rounds
from chartgen.commands.snapshot.cases.found_cases import OTHER_VALUES, update_cases, without_secrets
from chartgen.commands.snapshot.results import Found
from chartgen.commands.snapshot.suite import Suite
from chartgen.helm.scratch import Trial
from chartgen.kube.secrets import SecretTexts
from tests.commands.snapshot.support import config_map
from tests.support.builders import write_chart

TEMPLATE = (
    config_map("{{ .Values.size }}{{ if .Values.a }}a{{ end }}{{ if .Values.b }}b{{ end }}")
    + '# {{ required "no" (ne (toString .Values.refuse) "(masked)" | ternary "a" "") }}\n'
    + "# {{ .Values.crash | default list | first }}\n"
)
A, B, BOTH = {"a": True}, {"b": True}, {"a": True, "b": True}
CRASH, REFUSED = {"crash": 1}, {"refuse": "(masked)"}
SECRET = "Zq8-xx-1"


@pytest.fixture(scope="module")
def chart(tmp_path_factory):
    """A measured chart, which renders each set of values only once for all these tests."""
    files = {"templates/app.yaml": TEMPLATE, "values.yaml": "size: 1\n"}
    return Suite(write_chart(tmp_path_factory.mktemp("app"), files)).source.measured


def trials(cases):
    return {name: Trial(name, values) for name, values in cases.items()}


def updated(chart, cases, given=(), missed=(), may_search=True):
    given = [Trial(values=values) for values in ({}, *given)]
    with ThreadPoolExecutor(1) as pool:
        old = Found(trials(cases), list(missed))
        return update_cases(chart, given, old, pool, may_search=may_search).cases


@pytest.mark.parametrize(
    ("cases", "given", "kept"),
    [
        ({"1": BOTH, "2": BOTH}, [], "1"),
        ({"1": A, "2": BOTH}, [], "2"),
        ({"1": A, "2": B}, [A], "2"),
        ({"1": BOTH, "2": CRASH, "3": REFUSED}, [], "12"),
    ],
)
def test_a_case_is_dropped_if_others_reach_its_branches_unless_it_crashes(
    chart, cases, given, kept
):
    expected = {name: cases[name] for name in kept} | {OTHER_VALUES: A}
    assert updated(chart, cases | {OTHER_VALUES: A}, given) == trials(expected)


def test_nothing_is_searched_for_if_it_was_missed_before_or_the_search_is_off(chart):
    missed = [branch.identity for branch in chart.branches]
    assert updated(chart, {OTHER_VALUES: A}, missed=missed) == trials({OTHER_VALUES: A})
    assert updated(chart, {"1": A}, may_search=False) == {}


def test_other_values_are_kept_if_they_crash_and_replaced_if_they_are_refused(chart):
    assert updated(chart, {"1": A, OTHER_VALUES: CRASH}) == trials(
        {"1": A, "options/b": B, OTHER_VALUES: CRASH}
    )
    values = updated(chart, {"1": BOTH, OTHER_VALUES: REFUSED})[OTHER_VALUES].values
    assert values.items() > BOTH.items() and values["size"] != 1
    assert values.get("refuse") != "(masked)"


def test_other_values_are_varied_further_when_there_is_a_new_branch(chart):
    values = updated(chart, {OTHER_VALUES: A})[OTHER_VALUES].values
    assert values["a"] is True and values["size"] != 1


def test_a_case_with_a_secret_is_masked_and_renamed_or_else_dropped(chart):
    secret, masked = ({"k" * 51: 1, "x": text, "y": 1} for text in (SECRET, "(masked)"))
    name = f"options/{'k' * 50},x=_masked,+1"
    cases = {"1": secret, "2": secret, name: A, "3": {"refuse": SECRET}, OTHER_VALUES: secret}
    expected = {f"{name}~2": masked, f"{name}~3": masked, name: A, OTHER_VALUES: masked}
    assert without_secrets(chart, trials(cases), SecretTexts([SECRET])) == trials(expected)


def test_an_update_says_that_its_search_ran_out(chart, monkeypatch):
    monkeypatch.setattr(rounds, "MAX_SEARCH_RENDERS", 0)
    with ThreadPoolExecutor(1) as pool:
        old = Found(trials({OTHER_VALUES: A}))
        assert update_cases(chart, [Trial()], old, pool, may_search=True).hit_limit
