"""The problems that stop a recording, and what a render for a snapshot pins and leaves out."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from chartgen.commands.snapshot.chart_findings import find_bugs
from chartgen.commands.snapshot.record import Recorder, Recording
from chartgen.commands.snapshot.renderers import in_steady_order
from chartgen.commands.snapshot.results import Finding, Found, SnapshotSet
from chartgen.commands.snapshot.suite import Suite
from chartgen.commands.snapshot.whole_chart import WholeChart
from chartgen.files.programs import ProgramError
from chartgen.files.yaml import dump
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import Trial
from chartgen.kube.secrets import SecretTexts
from tests.commands.snapshot.support import (
    chart_with_settings,
    config_map,
    outcome,
    snapshots,
    thing,
)
from tests.support.builders import CHART_YAML, workload

DEFAULT, APP = "as-shipped/default", "templates/app.yaml"
ONE_CASE = {"access": ["auto"], "placement": ["auto"], "cdiDevice": [""]}


def record(chart, stored=None):
    return Recorder(Suite(chart)).record(stored or SnapshotSet(), update=False)


def test_a_recording_that_stopped_reports_no_change():
    stopped = Recording(snapshots({DEFAULT: "failed"}), {}, SecretTexts(), (), ProgramError([], ""))
    for recording in (stopped, Recording(SnapshotSet(), {}, SecretTexts())):
        report = recording.report(snapshots({DEFAULT: thing()}))
        assert (report["changes"], report["files"]) == ([], [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "problem"),
    [
        (config_map("a"), "GPU access leaks when off: 2 objects, not 1"),
        (config_map('{{ include "own" . }}'), "Without chartgen's templates the chart fails."),
    ],
    ids=["an object", "a named template"],
)
def test_what_a_generated_template_adds_with_gpu_access_off_is_a_problem(
    tmp_path, template, problem
):
    generated = '{{ define "own" }}a{{ end }}' + config_map("a", "own")
    files = {APP: template, "templates/chartgen/a.yaml": generated}
    config = {"profiles": ["amd"], "minimal": True, "templates": ["templates/gone.yaml"]}
    chart = chart_with_settings(tmp_path, files, snapshot={"axes": ONE_CASE}, **config)
    (message,) = record(chart).problems
    assert message.partition(" Helm failed: ")[0] == problem


@pytest.mark.slow
def test_a_written_case_may_be_refused_but_must_not_crash_the_chart(tmp_path):
    template = config_map('{{ required "no" .Values.a | first }}')
    cases = {"refused": {"values": {"a": ""}}, "crash": {"values": {"a": 1}}}
    files = {APP: template, "values.yaml": "a: [x]"}
    recording = record(chart_with_settings(tmp_path, files, snapshot={"cases": cases}))
    errors = [outcome.error for outcome in recording.snapshots.cases.values()]
    assert errors == [None, "chart-refused", "failed"]
    ((message, broken),) = recording.problems.items()
    assert message.startswith("The chart does not render with files/crash. Helm failed: Error:")
    assert (broken, "--debug" in message, "\n" in message) == (["files/crash"], False, False)


@pytest.mark.slow
def test_a_chart_that_is_not_attached_has_only_the_cases_that_are_on_and_no_gpu_checks(tmp_path):
    invalid = workload(container={"volumeMounts": [{"name": "none", "mountPath": "/a"}]})
    crd = thing("a", "CustomResourceDefinition", apiVersion="apiextensions.k8s.io/v1")
    files = {APP: dump(invalid) + "# {{ if .Values.b }}{{ end }}", "crds/a.yaml": dump(crd)}
    found = Found({"options/b": Trial(values={"b": True})}, findings=[Finding("a", "f", "", None)])
    chart = chart_with_settings(tmp_path, files, snapshot={"options": False})
    recording = record(chart, SnapshotSet(found=found))
    assert recording.snapshots.cases == {DEFAULT: outcome(invalid), "crds/default": outcome(crd)}
    assert (recording.problems, recording.snapshots.masked) == ({}, [])
    assert recording.coverage["reached"] == 0


@pytest.mark.slow
def test_the_time_is_masked_in_an_attached_chart(tmp_path):
    files = {APP: config_map('d{{ now | date "20060102" }}'), "templates/chartgen/_a.tpl": ""}
    config = {"profiles": ["amd"], "minimal": True, "snapshot": {"axes": ONE_CASE}}
    recording = record(chart_with_settings(tmp_path, files, **config))
    assert [field.path for field in recording.snapshots.masked] == [("data", "a")]


def test_a_chart_with_an_empty_matrix_is_not_measured(tmp_path):
    config = {"profiles": ["amd"], "snapshot": {"axes": {"access": []}}}
    recording = record(chart_with_settings(tmp_path, {"templates/chartgen/_a.tpl": ""}, **config))
    assert recording.problems == {"The matrix is empty: no case is left to run.": []}
    assert recording.coverage is None


def test_a_chart_that_does_not_render_has_no_bugs_and_no_version_of_helm(tmp_path):
    suite = Suite(chart_with_settings(tmp_path, {APP: '{{ fail "no" }}'}))
    with ThreadPoolExecutor(1) as pool:
        assert find_bugs(suite.source, [], Found(), pool, update=True) == []
        whole = WholeChart(suite, suite.source, pool)
        assert whole.measure(SnapshotSet(), SnapshotSet(), [], update=True)["helm"] == ""


@pytest.mark.parametrize("options", [False, True])
def test_the_cases_of_an_earlier_search_count_only_while_the_search_is_on(tmp_path, options):
    files = {APP: config_map("a{{ if .Values.b }}b{{ end }}")}
    suite = Suite(chart_with_settings(tmp_path, files, snapshot={"options": options}))
    suite.found, new = Found({"options/b": Trial(values={"b": True})}), SnapshotSet()
    coverage = WholeChart(suite, suite.source, None).measure(new, SnapshotSet(), [], update=True)
    assert coverage["reached"] == len(new.found.cases) == int(options)


def test_coverage_names_what_no_case_reaches_and_the_helm_that_recorded_it(tmp_path):
    files = {
        APP: config_map("a{{ if .Values.b }}b{{ end }}"),
        "templates/off.yaml": config_map("a"),
        "templates/ignored.yaml": config_map("a"),
        ".helmignore": "ignored.yaml",
        "charts/a/Chart.yaml": CHART_YAML.replace("app", "web"),
        "charts/b/Chart.yaml": CHART_YAML.replace("app", "db"),
        "charts/c/Chart.yaml": CHART_YAML.replace("app", "common") + "type: library\n",
    }
    suite = Suite(chart_with_settings(tmp_path, files))
    whole = WholeChart(suite, suite.source, None)
    stored = snapshots({DEFAULT: []}, found=Found(helm="2"))
    for objects, update, helm in (([], True, "2"), (thing(), True, "3"), (thing(), False, "2")):
        new = snapshots({DEFAULT: objects})
        assert whole.measure(new, stored, [APP], update=update) == {
            "branches": 1,
            "reached": 0,
            "missed": [{"file": APP, "line": 6, "action": "if .Values.b", "isNew": not update}],
            "notRendered": ["templates/off.yaml"],
            "subcharts": ["db", "web"],
            "searchRanOut": False,
            "helm": "3",
            "recordedWithHelm": "2",
        }
        assert new.found.helm == helm


@pytest.mark.parametrize(
    ("guard", "app_version"),
    [("", "999.0.0"), ('{{ if ne .Chart.AppVersion "v1" }}{{ fail "no" }}{{ end }}', "v1")],
)
def test_versions_are_pinned_if_the_chart_allows_and_binary_files_stay(
    tmp_path, guard, app_version
):
    value = '{{ .Chart.Version }} {{ .Chart.AppVersion }} {{ .Files.Get "a.bin" | len }}'
    files = {APP: guard + config_map(value), "Chart.yaml": CHART_YAML + "appVersion: v1\n"}
    source = Suite(chart_with_settings(tmp_path, files | {"a.bin": b"\0\r\n"})).source
    assert source.render({}).objects[0].data["data"] == {"a": f"0.0.0 {app_version} 3"}
    assert source.package.metadata["appVersion"] == app_version


def test_objects_are_ordered_by_template_kind_and_hook_but_not_by_name():
    hook = thing(metadata={"annotations": {"helm.sh/hook": "test"}})
    objects = [Sourced("a", each) for each in (thing("z"), thing("y"), hook, thing("a", "Job"))]
    objects.append(Sourced("b", thing()))
    assert in_steady_order([*objects[:1:-1], *objects[:2]]) == objects
