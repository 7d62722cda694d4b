"""Each option is tried alone, and then varied as users vary it."""

import pytest

from chartgen.chart.bugs import singles
from chartgen.chart.bugs.variations import variations
from chartgen.chart.search.rounds import read_chart
from chartgen.helm.scratch import Trial
from tests.chart.bugs.made_up import POOL, as_yaml, looped, measured, printed, when
from tests.support.tools import read_yaml

OLD_CLUSTER = '{{ if semverCompare "<1.20-0" .Capabilities.KubeVersion.Version }}\n'


def data_in(render):
    texts = [document.text for document in render.documents]
    return sorted(read_yaml("\n---\n".join(texts)), key=list)


def varied(*chart, given=(), **more):
    chart = measured(*chart, **more)
    trials = variations(chart, *read_chart(chart), [Trial(values=values) for values in given])
    return [trial.values for trial in trials]


def test_each_branch_and_each_switch_gets_a_trial_and_booleans_come_first(monkeypatch):
    template = when("text") + when("refused", '{{ fail "No." }}') + OLD_CLUSTER + "{{ end }}\n"
    template += "{{ if or .Values.on .Values.existingClaim .Values.existingB }}{{ end }}\n"
    template += printed("fixed", "port", "plain")
    values = {"text": "", "refused": "", "on": True, "existingClaim": "", "existingB": ""}
    values |= {"fixed": True, "port": 80, "plain": ""}
    chart = measured(template, values, {"fixed": {"const": True}, "existingB": {"const": ""}})

    def tried():
        return [trial.values for trial in singles.single_trials(chart, *read_chart(chart))]

    texts = [{"text": "my-text"}, {"existingClaim": "my-existingclaim"}]
    assert tried() == [{"on": False}, *texts, {"port": 91}]
    monkeypatch.setattr(singles, "MAX_SINGLE_OPTIONS", 1)
    monkeypatch.setattr(singles, "MAX_VARIATIONS", 0)
    assert tried() == [{"on": False}]


def test_a_variation_that_repeats_a_single_is_left_out():
    chart = measured(printed("a") + '{{ if eq .Values.a "ClusterIP" }}{{ end }}', {"a": "NodePort"})
    trials = singles.single_trials(chart, *read_chart(chart))
    assert [trial.values for trial in trials] == [{"a": "ClusterIP"}]


def test_a_helpers_branch_is_tried_by_two_routes_and_the_notes_by_eight_branches():
    calls = "".join(when(f"r{n}", '{{ include "b" . }}') for n in range(3))
    template = f'{{{{ define "b" }}}}{when("inner")}# {{{{ end }}}}{calls}'
    notes = "{{ if false }}{{ end }}" + "".join(when(f"n{n}") for n in range(9))
    chart = measured(template, files={"templates/NOTES.txt": '{{ include "b" . }}' + notes})
    reader, solver = read_chart(chart)
    tried = [trial.values for trial in singles.single_trials(chart, reader, solver)]
    assert len([values for values in tried if "inner" in values]) == 2
    of_notes = [trial.values for trial in singles.notes_trials(reader, solver)]
    assert of_notes == [{f"n{n}": True} for n in range(8)]


@pytest.mark.slow
def test_a_batch_renders_what_each_trial_changes_and_gives_up_on_a_failing_eighth():
    files = {
        "templates/b.yaml": 'b: {{ .Release.IsUpgrade }}-{{.Capabilities.APIVersions.Has "x/v1"}}',
        "templates/NOTES.txt": "{{ .Values.a }}",
        "templates/hidden.yaml": "{{ .Values.a }}",
        ".helmignore": "hidden.yaml",
    }
    chart = measured("a: {{ div 100 .Values.a }}", {"a": 1}, files=files)
    renderer = singles.SinglesRenderer(chart.plain, chart, read_chart(chart)[0])
    assert renderer.render([], POOL) == []
    trials = [Trial(values={"a": number}) for number in range(15)]
    trials.append(Trial(is_upgrade=True, api_versions=("x/v1",)))
    renders = renderer.render(trials, POOL)
    assert (renderer.failed, [each.trial for each in renders]) == (trials[:2], trials[2:])
    assert data_in(renders[0]) == [{"a": 50}, {"b": "false-false"}]
    assert data_in(renders[-1]) == [{"a": 100}, {"b": "true-true"}]


def test_kubernetes_choices_and_groups_of_switches_are_varied():
    values = {"a": "ClusterIP", "b": "NodePort", "c": "LoadBalancer", "d": "RollingUpdate"}
    values |= {"fixed": "NodePort", "unprinted": "NodePort", "whole": {"type": "NodePort"}}
    on, off = {"enabled": True}, {"enabled": False}
    values |= {"web": {"x": on, "y": on, "z": off, "w": {"other": True}, **on}}
    switches = ("x.enabled", "y.enabled", "z.enabled", "w.other", "enabled")
    template = printed("a", "b", "c", "d", "fixed", "whole.type", *(f"web.{s}" for s in switches))
    template += when("unprinted") + as_yaml("whole")
    assert varied(template, values, {"fixed": {"const": "NodePort"}}) == [
        {"a": "NodePort"},
        {"a": "LoadBalancer"},
        {"b": "ClusterIP"},
        {"c": "ClusterIP"},
        {"d": "Recreate"},
        {"d": "OnDelete"},
        {"web": {"x": off, "y": off}},
    ]


def test_collections_that_are_printed_under_one_condition_get_two_entries_together():
    template = when("on", as_yaml("labels", "args", "short", "pair") + printed("text"))
    template += looped("items", "k: {{ toYaml .labels | nindent 2 }}\nk: {{ toJson .other | len }}")
    template += when("on", as_yaml("byKey") + printed("byKey.a"))
    template += OLD_CLUSTER + as_yaml("old") + "{{ end }}\n"
    template += "# {{ .Capabilities.APIVersions | len }} {{ toJson .Values }}\n"
    template += "k: {{ .Release.IsUpgrade }}\n"
    values = {"on": False, "labels": {}, "args": ["a"], "short": ["a"], "pair": [{"a": 1}, {}]}
    values |= {"text": "a", "byKey": {"a": 1}, "old": ["a"]}
    values["items"] = [{"labels": {"a/b": "c"}, "other": ["a"]}]
    labels = {"my-labels": "sample", "my-labels2": "sample2"}
    first = {"labels": {"a/b": "c", "a/b2": "c2"}, "other": ["a"]}
    second = {"labels": {"a/b": "c2", "a/b2": "c22"}, "other": ["a2"]}
    assert varied(template, values, {"short": {"maxItems": 1}}) == [
        {"on": True, "labels": labels, "args": ["a", "a2"]},
        {"items": [first, second]},
    ]


def test_a_list_keeps_the_item_that_its_condition_needs():
    template = '{{ if has "x" .Values.args }}\n' + as_yaml("args") + "{{ end }}"
    assert varied(template, {"args": []}) == [{"args": ["x", "x2"]}]


def test_a_single_that_gives_a_loop_one_entry_is_repeated_with_two():
    template = looped("a", "") + looped("short", "")
    given = [{"a": {"x": 1}, "b": [1]}, {"b": [1]}, {"a": {"x": 1}, "short": [1]}]
    found = varied(template, {"a": {}, "short": []}, {"short": {"maxItems": 1}}, given=given)
    assert found == [{"a": {"x": 1, "x2": 2}, "b": [1]}]


def test_the_switches_of_a_template_that_is_off_are_flipped_with_it_on():
    files = {
        "templates/off.yaml": when("part", when("inner") + printed("text")),
        "templates/never.yaml": "{{ if and .Values.inner (not .Values.inner) }}{{ end }}",
    }
    values = {"part": False, "inner": True, "text": "a", "other": False, "more": False}
    found = varied("k: v\n" + when("other", when("more")), values, files=files)
    assert found == [{"part": True, "inner": False}]


@pytest.mark.parametrize("is_refused", [False, True])
def test_existing_objects_and_overrides_are_tried_in_each_part_that_is_turned_on(is_refused):
    template = "k: v\n" + when("nameOverride", '{{ fail "No." }}' * is_refused) + when("existingA")
    part = {"a": {"enabled": True}}
    given = [{"a": {"enabled": "yes"}}, {"a": {"other": True}}, part]
    values = {"nameOverride": "", "existingA": "", "a": {"enabled": False}}
    overridden = [] if is_refused else [part | {"nameOverride": "other-nameoverride"}]
    expected = [part | {"existingA": "my-existinga"}, *overridden]
    assert varied(template, values, given=given) == expected


@pytest.mark.slow
def test_every_batch_renders_each_document_of_each_template_that_a_trial_changes(monkeypatch):
    monkeypatch.setattr(singles, "_BATCH_SIZE", 1)
    template = "a: {{ .Values.a }}\n---\nb: {{ .Release.Name }}"
    has = '{{ .Capabilities.APIVersions.Has "x/v1" }}'
    files = {"templates/c.yaml": "c: {{ .Values.c }}-" + has}
    chart = measured(template, {"a": 1, "c": 1}, files=files)
    renderer = singles.SinglesRenderer(chart.plain, chart, read_chart(chart)[0])
    both = Trial(values={"a": 2, "c": 2}, release="r", api_versions=("x/v1",))
    first, second = renderer.render([both, Trial(values={"a": 3})], POOL)
    assert data_in(first) == [{"a": 2}, {"b": "r"}, {"c": "2-true"}]
    assert not any("\n---" in document.text for document in first.documents)
    assert data_in(second) == [{"a": 3}, {"b": "release-name"}, {"c": "1-false"}]
