"""Symptoms in the trials are traced to their fewest values and their line."""

import pytest

from chartgen.chart.bugs import finder as finder_module
from chartgen.chart.bugs.renders import RenderJudge
from chartgen.chart.bugs.tracing import Occurrence, Tracer
from chartgen.helm.scratch import Trial
from chartgen.kube.validity.judge import Judge
from tests.chart.bugs.made_up import CONFIG, FILE, finder_of, when
from tests.support.builders import CHART_YAML

POD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - name: a\n"
NEEDS = "The template also needs {}. Use `required`, so that Helm tells the user."


def traced(finder, *cases, **options):
    bugs = finder.bugs([Trial(values=values) for values in cases], **options)
    return [(bug.diagnostic.code, bug.line, bug.trial.values) for bug in bugs]


def test_a_field_that_only_lacks_a_users_value_is_a_note():
    template = when("on", POD + "    image: {{ .Values.appImage }}\n")
    finder = finder_of(template, {"on": False, "appImage": ""})
    cases = [Trial("made up", {"on": True})]
    assert finder.bugs(cases, with_notes=False) == []
    assert finder.chart.runs == 3  # The defaults, the case, and the case with an image.
    (bug,) = finder.bugs(cases)
    assert (bug.diagnostic.severity, bug.diagnostic.remedy) == ("note", NEEDS.format("appImage"))
    assert bug[1:] == (FILE, 9, Trial("", {"on": True}), FILE, ("spec", "containers", 0, "image"))


def test_the_blanks_beside_a_switch_are_tried_if_none_is_named_like_the_field():
    image = "    image: {{ .Values.a.x }}\n    # {{ .Values.a.y }}\n"
    values = {"a": {"on": False, "x": "", "y": "", "list": []}}
    finder = finder_of(when("a.on", POD + image + when("a.list", '{{ fail "No." }}')), values)
    (bug,) = finder.bugs([Trial(values={"a": {"on": True}})])
    assert bug.diagnostic.remedy == NEEDS.format("a.x")
    assert traced(finder, {"a": {"on": True}}, with_notes=False) == []


@pytest.mark.parametrize("outcome", ['{{ fail "No." }}', "    image: a\n    imagge: a\n"])
def test_a_blank_that_only_leads_to_another_fault_is_no_fix(outcome):
    finder = finder_of(POD + when("image", outcome), {"image": ""})
    (bug,) = finder.bugs([])
    assert (bug.diagnostic.code, bug.diagnostic.severity) == ("missing-field", "error")


def test_a_field_that_no_blank_supplies_is_more_than_a_note():
    finder = finder_of(POD + "    # {{ .Values.image }}\n", {"image": ""})
    assert traced(finder, with_notes=False) == [("missing-field", 6, {})]


def test_an_error_wins_over_an_earlier_note_about_the_same_field():
    template = when("a", POD + "    image: {{ .Values.image }}\n") + when("bb", POD)
    finder = finder_of(template, {"image": "", "a": False, "bb": False})
    (bug,) = finder.bugs([Trial(values={"a": True}), Trial(values={"bb": True})])
    assert (bug.diagnostic.severity, bug.trial.values) == ("error", {"bb": True})


def test_a_function_that_is_given_nil_only_needs_a_value():
    finder = finder_of(
        when("on", "# {{ .Values.a | upper }}\n"), {"on": False}, {"a": {"const": ""}}
    )
    (bug,) = finder.bugs([Trial(values={"on": True})])
    assert (bug.diagnostic.remedy, bug.shown_by) == (NEEDS.format("a value"), "")


def test_a_maintainers_own_values_are_always_plausible_and_keep_their_label():
    template = POD + "    image: a\n  dnsPolicy: {{ .Values.dns }}\n"
    given = Trial("ci/a.yaml", {"dns": "Wrong"})
    (bug,) = finder_of(template, {"dns": "Default"}, given=[given]).bugs([])
    assert (bug.line, bug.trial) == (9, given)


@pytest.mark.slow
def test_each_cause_of_broken_yaml_is_one_bug_with_the_line_that_reads_its_value():
    template = CONFIG + when("a", " {{ .Values.a }}: [\n") + when("b", " {{ .Values.b }}: [\n")
    finder = finder_of(template, {"a": 0, "b": 0})
    assert traced(finder, {"a": 2, "b": 2}, {"a": 3, "c": 33}) == [
        ("broken-yaml", 7, {"a": 2}),
        ("broken-yaml", 10, {"b": 2}),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("default", "value", "line"), [(False, True, 8), (0, 2, 7)])
def test_broken_yaml_is_shown_where_it_breaks_if_only_switches_cause_it(default, value, line):
    finder = finder_of(CONFIG + when("a", when("b", "  c: d: e\n")), {"a": False, "b": default})
    values = {"a": True, "b": value}
    assert traced(finder, values) == [("broken-yaml", line, values)]


@pytest.mark.slow
def test_another_value_that_the_template_refuses_is_no_cure():
    refusal = '{{ if ne (len .Values.v) 4 }}{{ fail "No." }}{{ end }}'
    finder = finder_of(when("v", refusal + "a: b: c\n"), {"v": ""})
    assert traced(finder, {"v": "my-v"}) == [("broken-yaml", 2, {"v": "my-v"})]


@pytest.mark.parametrize(("more", "codes"), [("", ["unknown-field"]), ("# lookup it\n", [])])
def test_a_bug_in_an_upgrade_counts_only_if_the_chart_looks_nothing_up(more, codes):
    template = CONFIG + "{{ if .Release.IsUpgrade }}dada: 1{{ end }}"
    finder = finder_of(template, files={"templates/_a.tpl": more})
    assert [bug.diagnostic.code for bug in finder.bugs([Trial(is_upgrade=True)])] == codes


def test_a_value_that_a_helper_prints_without_quotes_is_blamed_on_the_helper():
    helper = '{{ define "a" }}\n{{- .Values.size }}{{ end }}'
    template = CONFIG + '  a: {{ include "a" . }}\n'
    given = [Trial(values={"size": 2})]
    finder = finder_of(template, {"size": "a"}, files={"templates/_a.tpl": helper}, given=given)
    assert [(bug.file, bug.line) for bug in finder.bugs()] == [("templates/_a.tpl", 2)]


def test_an_existing_object_may_dangle_until_the_user_names_it():
    mount = "    image: a\n    envFrom: [secretRef: {name: release-name-app}]\n"
    secret = "---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: release-name-app\n"
    mount += "    # {{ .Values.existing.name }}\n"
    template = f"{POD}{mount}{{{{ if not .Values.existing.on }}}}\n{secret}{{{{ end }}}}"
    finder = finder_of(template, {"existing": {"on": False, "name": ""}})
    assert traced(finder, {"existing": {"on": True}}) == []
    assert finder.chart.runs == 2
    named = {"existing": {"on": True, "name": "mine"}}
    assert traced(finder, named) == [("refers-to-nothing", 9, named)]
    assert [bug.shown_by for bug in finder.bugs([Trial(values=named)])] == [""]
    finder.given = [Trial(), Trial("ci/a.yaml", {"existing": {"on": True}})]
    assert [bug.trial.label for bug in finder.bugs([])] == ["ci/a.yaml"]


def test_six_occurrences_of_a_symptom_are_traced_at_most_and_each_cause_once():
    finder = finder_of(CONFIG + when("on", "  a: b: c\n"), {"on": False})
    judge, trial = RenderJudge(finder.chart, Judge(34)), Trial(values={"on": True})
    (symptom,) = judge.check_trial(trial)
    tracer = Tracer(finder.chart, judge, finder.reader, finder.samples)
    in_vain, real = Occurrence(symptom, Trial()), Occurrence(symptom, trial)
    assert [len(tracer.bugs([in_vain] * count + [real] * 2)) for count in (0, 5, 6)] == [1, 1, 0]


@pytest.mark.slow
def test_the_cause_may_be_a_value_that_only_another_template_reads():
    twin = {"templates/0.yaml": when("on", CONFIG), "templates/b.yaml": when("also", CONFIG)}
    finder = finder_of("", {"on": False, "also": False}, files=twin)
    both = {"on": True, "also": True}
    assert traced(finder, both | {"x": 1, "y": 1}) == [("object-twice", 5, both)]
    assert [bug.shown_by for bug in finder.bugs([Trial(values=both)])] == [""]


@pytest.mark.slow
def test_a_value_is_blamed_if_another_one_gets_past_the_template():
    template = "# {{ if .Values.v }}{{ semver .Values.v }}{{ end }}\n"
    later = {"templates/0.yaml": when("v", "{{ len 1 }}")}
    assert traced(finder_of(template, {"v": ""}, files=later), {"v": "my-v"}) == []


def test_a_subcharts_symptom_and_an_api_that_the_cluster_lacks_are_left_out():
    inner = {"charts/b/Chart.yaml": CHART_YAML, f"charts/b/{FILE}": CONFIG + "  a: 1\n"}
    template = '{{ if .Capabilities.APIVersions.Has "policy/v1beta1/PodSecurityPolicy" }}{{ end }}'
    finder = finder_of(template, files=inner)
    finder.try_singles(finder.chart.plain)
    assert (finder.bugs(), finder.case_count) == ([], 1)


@pytest.mark.parametrize(("limit", "count"), [(-1, 0), (0, 5)])
def test_tracing_stops_once_it_is_past_its_limit_of_renders(monkeypatch, limit, count):
    monkeypatch.setattr(finder_module, "MAX_TRACING_RENDERS", limit)
    finder = finder_of(CONFIG + "".join(f"  {key}: 1\n" for key in "abcde"))
    assert (len(finder.bugs()), finder.hit_limit) == (count, not count)


@pytest.mark.slow
def test_the_widest_trials_are_two_at_most_and_fit_the_cluster():
    finder = finder_of("".join(map(when, "abcde")))
    unfit = {"a": 1, "b": 1, "kubeVersion": "1.20"}
    finder.chart.render(Trial(values=unfit, api_versions=("x.io/v1", "policy/v1beta1")))
    for values in ({"c": 1}, {"d": 1}):
        finder.chart.render(Trial(values=values))
    first = Trial(values={"a": 1, "b": 1}, api_versions=("x.io/v1",))
    assert finder.widest == [first, Trial(values={"c": 1})]


def test_the_defaults_are_widest_if_the_wider_trial_fails_on_this_cluster():
    template = when("a", '# {{ required "No." .Values.kubeVersion }}\n')
    finder = finder_of(template, given=[Trial(values={"a": 1, "kubeVersion": "1.20"})])
    assert finder.widest == [Trial()]


def test_a_trial_that_reaches_nothing_new_is_not_among_the_widest():
    assert finder_of(when("a"), given=[Trial(values={"b": 1})]).widest == [Trial()]


@pytest.mark.slow
def test_a_note_names_each_blank_that_is_needed():
    image = when("a.x", when("a.y", "    image: a\n"))
    finder = finder_of(when("a.on", POD + image), {"a": {"on": False, "x": "", "y": ""}})
    (bug,) = finder.bugs([Trial(values={"a": {"on": True}})])
    assert bug.diagnostic.remedy == NEEDS.format("a.x and a.y")


@pytest.mark.slow
def test_a_trial_for_another_cluster_counts_only_if_it_is_given():
    old = Trial(values={"on": True}, kube_version="1.30.0")
    finder = finder_of(CONFIG + when("on", "dada: 1\n"), {"on": False})
    assert finder.bugs([old]) == []
    finder.given = [Trial(), old]
    assert [bug.diagnostic.code for bug in finder.bugs([])] == ["unknown-field"]


@pytest.mark.slow
def test_errors_are_traced_before_the_limit_is_spent_on_warnings(monkeypatch):
    monkeypatch.setattr(finder_module, "MAX_TRACING_RENDERS", 0)
    monkeypatch.setattr(finder_module, "_SYMPTOMS_PER_ROUND", 1)
    dangling = POD + "    image: a\n    envFrom: [configMapRef: {name: release-name-x}]\n"
    files = {"templates/b.yaml": CONFIG + when("on", "dada: 1\n")}
    finder = finder_of(dangling, {"on": False}, files=files)
    assert traced(finder, {"on": True, "x": 1}) == [("unknown-field", 7, {"on": True})]
    assert finder.hit_limit
