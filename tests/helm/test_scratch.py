"""Trials give the same objects alone and in a batch."""

from dataclasses import replace

import pytest

from chartgen.files.programs import ProgramError
from chartgen.helm.driver import BatchCase, split_documents
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart, Trial
from tests.helm.support import chart_yaml, files_in
from tests.support.builders import write_chart
from tests.support.tools import chartgen

ECHO = """\
kind: A
said: {{ .Release.Name }} {{ .Release.Namespace }} {{ .Release.IsUpgrade }}
  {{ .Capabilities.KubeVersion.Minor }} {{ .Capabilities.APIVersions.Has "a/v1" }}
  {{ .Values.nameOverride }} {{ .Values.fullnameOverride }} {{ .Values.x }}
"""
RELEASES = [Trial(release=name) for name in "abc"]


@pytest.fixture
def runs():
    return []


@pytest.fixture
def chart_of(tmp_path, runs):
    helm = Helm(on_run=lambda: runs.append(1))
    return lambda files: ScratchChart(helm, write_chart(tmp_path, files))


def each_of(key, objects):
    return [data[key] for _, data in objects]


def test_a_trial_is_known_by_all_but_its_label():
    trial = Trial("a", {"a": {"b": 1, "c": 1}})
    assert trial.key == replace(trial, label="b").key != replace(trial, with_crds=True).key
    assert trial.with_values({"a": {"c": 2}}, "b") == Trial("b", {"a": {"b": 1, "c": 2}})
    assert trial.with_values({}) == trial


def test_a_scratch_chart_is_edited_and_goes_with_its_object():
    chart = ScratchChart(Helm()).write({"a/b": b"", "c": b""}).write({"c": None, "absent": None})
    chart.add_values(b"1")
    chart.add_values(b"2")
    assert (files_in(chart.path), [file.read_text() for file in chart.files]) == (
        ["a/b"],
        ["1", "2"],
    )
    folder = chart.path.parent
    del chart
    assert not folder.exists()


@pytest.mark.slow
def test_only_trials_that_differ_in_names_or_upgrade_share_a_run(chart_of, runs):
    chart = chart_of({"templates/app.yaml": ECHO, "crds/a.yaml": "kind: B\nsaid: crd\n"})
    first = Trial(release="r", values={"x": 1})
    usual = "r release-namespace false 34 false"
    cases = [
        ({}, [f"{usual} 1"]),
        ({"namespace": "n"}, ["r n false 34 false 1"]),
        ({"release": "s", "is_upgrade": True}, ["s release-namespace true 34 false 1"]),
        ({"values": {"x": 1, "nameOverride": "a", "fullnameOverride": "b"}}, [f"{usual} a b 1"]),
        ({"values": {"x": 2}}, [f"{usual} 2"]),
        ({"with_crds": True}, ["crd", f"{usual} 1"]),
        ({"kube_version": "1.30.0"}, ["r release-namespace false 30 false 1"]),
        ({"api_versions": ("a/v1",)}, ["r release-namespace false 34 true 1"]),
    ]
    results = chart.attempt_all([replace(first, **changes) for changes, _ in cases])
    said = [[" ".join(text.split()) for text in each_of("said", result)] for result in results]
    assert said == [expected for _, expected in cases]
    assert len(runs) == 2 + 5  # The batch, its first trial as a check, and the other five.


def test_a_batch_has_helms_order_and_a_trial_with_other_kinds_runs_alone(chart_of, runs):
    hook = "metadata: {annotations: {helm.sh/hook: test}}"
    template = f"kind: Secret\n{hook}\n---\nkind: Service\n---\nkind: Secret\n---\n"
    template += '{{ if eq .Release.Name "c" }}kind: Namespace{{ end }}'
    results = chart_of({"templates/app.yaml": template}).attempt_all(RELEASES)
    usual = ["Secret", "Service", "Secret"]
    assert [each_of("kind", result) for result in results] == [usual, usual, ["Namespace", *usual]]
    assert len(runs) == 3


def test_a_batch_that_disagrees_with_helm_is_dropped(chart_of):
    template = 'kind: A\nbatched: {{ hasKey . "chartgenResult" }}'
    results = chart_of({"templates/app.yaml": template}).attempt_all(RELEASES)
    assert [each_of("batched", result) for result in results] == [[False]] * 3


def test_one_trial_that_fails_spoils_no_other(chart_of):
    template = 'kind: A\n{{ if eq .Release.Name "b" }}{{ fail "no" }}{{ end }}'
    results = chart_of({"templates/app.yaml": template}).attempt_all(RELEASES)
    assert [type(result) for result in results] == [list, ProgramError, list]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"values.schema.json": '{"$schema": "", "type": "object", "properties": {"a": {}}}'},
            True,
        ),
        ({"values.schema.json": '{"properties": {"fullnameOverride": {}}}'}, False),
        ({"values.schema.json": '{"additionalProperties": false}'}, False),
        ({"values.schema.json": "[]"}, False),
        ({"values.schema.json": "{"}, False),
        ({"charts/a-1.tgz": ""}, False),
    ],
)
def test_name_overrides_are_batched_only_if_nothing_else_may_read_them(chart_of, files, expected):
    assert chart_of(files)._can_batch(Trial(), Trial(values={"nameOverride": "a"})) == expected


def test_a_driver_renders_the_deepest_and_last_template_first(chart_of):
    names = ["a/a.yaml", "b.yaml", "app.yaml", "NOTES.txt"]
    files = {f"templates/{name}": "kind: K{{ .Values.a }}{{ .Values.b }}" for name in names}
    files |= {"templates/.hidden": "kind: H", "templates/_a.tpl": "kind: P"}
    files |= {"charts/s/Chart.yaml": chart_yaml("s"), "charts/s/templates/s.yaml": "kind: S"}
    driver = chart_of({**files, "values.schema.json": '{"required": ["never"]}'}).driver()
    cases = [BatchCase({"b": 2}), BatchCase({}, files=("templates/b.yaml",))]
    subchart = ("charts/s/templates/s.yaml", {"kind": "S"})
    assert driver.render({"a": 1, "b": 1}, cases) == [
        [subchart, *[(f"templates/{name}", {"kind": "K12"}) for name in names[:3]]],
        [subchart, ("templates/b.yaml", {"kind": "K11"})],
    ]


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--style=inline", "--library=lib"])
def test_a_driver_gives_the_code_of_an_error_in_chartgens_templates(repo, flag):
    chartgen("new", "lib", "--as-library", "--profile=amd")
    chartgen("new", "a", flag, "--profile=amd")
    if "lib" in flag:
        (repo / "a/charts").mkdir(exist_ok=True)
        (repo / "lib").rename(repo / "a/charts/lib")
    driver = ScratchChart(Helm(), repo / "a").driver()
    cases = [BatchCase({"gpu": {"enabled": True, "vendor": "typo"}})]
    assert (driver.render({}, cases), driver.texts(cases)) == (["invalid-values"], [{}])


def test_a_driver_that_helm_ignores_gives_no_results(chart_of):
    assert chart_of({".helmignore": "driver.yaml\n"}).driver().texts([BatchCase({})]) == []


def test_documents_are_cut_as_helm_cuts_them():
    text = "\n---\na: <no value>\n--- \nb: x --- y\n"
    assert split_documents(text) == ["", "a:", "b: x --- y"]
