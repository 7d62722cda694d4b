"""The search packs branches into few cases, and learns from the renders that fail."""

import pytest

from chartgen.chart.search import rounds
from chartgen.chart.search.other_values import with_other_values
from chartgen.chart.search.rounds import Search, read_chart
from chartgen.helm.scratch import Trial
from tests.chart.bugs.made_up import CONFIG, POOL, measured, when
from tests.chart.search.notation import in_full

OFF = dict.fromkeys("abcd", False)
BROKEN = "  bad: [\n"


def on(names):
    return dict.fromkeys(names, True)


def hidden(action):
    """Run an action where the reading of the templates does not see it."""
    return f"{{{{ $_ := tpl `{action}` $ }}}}"


def search_of(template, values=OFF, files=None):
    chart = measured(CONFIG + in_full(template), values, files=files)
    return chart, Search(chart, *read_chart(chart), chart.branches, POOL)


def searched(*chart):
    """Return the values of the trials that were found, and of all renders after the default one."""
    chart, search = search_of(*chart)
    found = [trial.values for trial in search.run()]
    assert not search.hit_limit
    return found, [trial.values for trial in chart.trials.values()][1:]


def test_a_case_is_full_at_forty_settings_but_takes_a_branch_that_needs_none():
    names = [f"v{number}" for number in range(41)]
    found, renders = searched("".join(map(when, [*names, "v0"])), dict.fromkeys(names, False))
    assert found == renders == [on(names[:40]), on(names[40:])]


def test_a_route_that_misses_its_branch_is_tried_in_two_cases_and_given_up():
    missing = '{{ if and @a (regexMatch "x" "z") }}{{ end }}'
    found, renders = searched(when("b") + missing + "{{ if and @c (not @b) }}{{ end }}")
    assert (found, renders) == ([on("ab"), on("ac")], [on("ab"), on("c"), on("ac")])


@pytest.mark.slow
def test_the_step_that_breaks_the_yaml_is_found_by_halving_and_left_out():
    found, renders = searched(when("a") + when("b", BROKEN) + when("c"))
    assert (found, renders) == ([on("ac")], [on("abc"), on("ab"), on("a"), on("b"), on("ac")])


@pytest.mark.slow
def test_a_step_that_the_error_names_is_suspected_first_even_if_wrongly():
    refusal = hidden('{{ fail "not b" }}')
    found, renders = searched(
        when("x") + when("b") + when("y", refusal), dict.fromkeys("xby", False)
    )
    assert (found, renders) == ([on("xb")], [on("xby"), on("xb"), on("y")])


@pytest.mark.slow
def test_steps_that_fail_only_together_go_into_two_cases():
    clash = hidden('{{ if and @a @b }}{{ fail "no" }}{{ end }}')
    found, renders = searched(when("a") + when("b") + clash)
    assert (found, renders) == ([on("a"), on("b")], [on("ab"), on("a"), on("b")])


@pytest.mark.slow
def test_the_guess_that_fails_is_replaced():
    picky = hidden('{{ if kindIs "bool" @x }}{{ fail "no" }}{{ end }}')
    found, renders = searched("{{ if and @x @z }}{{ end }}" + picky, {})
    good = {"x": "my-x", "z": True}
    assert (found, renders) == ([good], [on("xz"), on("x"), good])


def test_an_empty_list_that_breaks_the_yaml_is_filled():
    items = "  k:\n  - a\n{{ toYaml @items | indent 2 }}\n{{ $_ := len @items }}"
    found, renders = searched(when("a", items), {"a": False, "items": []})
    good = {"a": True, "items": [{"name": "my-items"}]}
    assert (found, renders) == ([good], [on("a"), good])


def test_a_word_that_fails_does_not_rule_out_another():
    words = f'{{{{ if eq @a "x" }}}}\n{BROKEN}{{{{ else if eq @a "z" }}}}{{{{ end }}}}'
    assert searched(words, {"a": "w"}) == ([{"a": "z"}], [{"a": "x"}, {"a": "z"}])


def test_settings_that_the_schema_refuses_are_not_tried_again():
    schema = {"values.schema.json": '{"anyOf": [{"properties": {"a": {"const": true}}}]}'}
    template = '{{ if and (not @a) (has "x" @items) }}{{ if @b }}{{ end }}{{ end }}'
    refused = {"a": False, "items": ["x"]}
    found, renders = searched(template, {"a": True, "b": False, "items": []}, schema)
    assert (found, renders) == ([], [{**refused, "b": True}, refused])


def test_a_refusal_gets_a_trial_of_its_own_if_helm_reaches_it():
    refusal = '{{ if %s }}{{ fail "no" }}{{ end }}'
    conditions = ("@a", 'and @b (regexMatch "x" "z")', 'and (eq @c "x") (eq @c "z")')
    found, _ = searched("".join(refusal % each for each in conditions), {**OFF, "c": "w"})
    assert found == [on("a")]


def test_each_missing_parent_is_rendered_once_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(rounds, "_MOST_NIL_TRIALS", 2)
    reads = [("a", "there"), ("a", "x"), ("b", "x"), ("c", "y"), ("d", "z")]
    template = "".join(f"{{{{ $_ := and @{flag} @{name}.k }}}}\n" for flag, name in reads)
    template = "{{ $_ := and @b (upper @text) }}{{ $_ := and (not .Values) @w.k }}" + template
    assert searched(template, {**OFF, "there": {"k": 1}}) == ([], [on("a"), on("c")])


@pytest.mark.parametrize("second", [when("b", '{{ fail "no" }}'), "{{ $_ := and @c @x.k }}"])
def test_no_render_goes_beyond_the_budget(monkeypatch, second):
    monkeypatch.setattr(rounds, "MAX_SEARCH_RENDERS", 1)
    chart, search = search_of(when("a", '{{ fail "no" }}') + second)
    assert [trial.values for trial in search.run()] == [on("a")]
    assert (search.hit_limit, chart.runs) == (True, 2)


@pytest.mark.slow
def test_printed_values_are_changed_unless_they_are_given_or_break_the_chart():
    template = """\
  given: {{ @given }}
  free: {{ @free }}
  picky: {{ eq (int @picky) 1 | ternary @picky "[" }}
  twice: {{ @twice }}
  {{ if ne (int @twice) 1 }}free: again{{ end }}
  given: {{ .Capabilities.KubeVersion.Version }}
"""
    chart = measured(
        CONFIG + in_full(template), dict.fromkeys(("given", "free", "picky", "twice"), 1)
    )
    _, solver = read_chart(chart)
    trial = with_other_values(chart, solver.samples, Trial(values={"given": 3}))
    assert trial == Trial(values={"given": 3, "free": 8})


def test_no_case_has_a_kubernetes_that_the_chart_refuses():
    files = {"Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0, kubeVersion: '>=1.10-0'}"}
    old = '{{ if semverCompare "<1.9" .Capabilities.KubeVersion.Version }}{{ end }}'
    assert searched(old, OFF, files) == ([], [])


def test_the_rounds_end_with_the_budget(monkeypatch):
    monkeypatch.setattr(rounds, "MAX_SEARCH_RENDERS", 0)
    chart, search = search_of(when("a"))
    assert (search.run(), search.hit_limit, chart.runs) == ([], True, 1)
