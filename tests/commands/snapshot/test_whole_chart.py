"""Snapshots see the whole chart, and say what they do not see."""

import shlex
import shutil

import pytest

from chartgen.chart.finding import is_attached
from chartgen.commands.snapshot.renderers import ChartSource
from chartgen.commands.snapshot.suite import Suite
from chartgen.files.yaml import dump
from chartgen.helm.program import Helm
from chartgen.helm.random_text import has_form, masked_form
from chartgen.testing import Matrix
from tests.commands.snapshot.test_search import HIT, MAP, OFF, cases_of, chart_with, when
from tests.support.builders import comparable, edit, read_files, write_chart
from tests.support.snapshots import FEW_AXES, commit, configure, report, shown
from tests.support.tools import HelmCli, chartgen, read_yaml, refused, run

BARE = "apiVersion: chartgen/v3\n"
CLAIM = """\
{{- if .Values.storage.enabled }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: demo}
{{- end }}
"""
UNREACHABLE = '{{ if lookup "v1" "Secret" "a" "b" }}\napiVersion: v1\nkind: Secret\n{{ end }}\n'


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    files = {"values.yaml": "storage: {enabled: false}\n", "templates/claim.yaml": CLAIM}
    chart = write_chart(tmp_path_factory.mktemp("original") / "app", files)
    chartgen("attach", chart, "--profile", "nvidia")
    configure(chart, axes=FEW_AXES)
    chartgen("snapshot", chart, "--update")
    return chart


@pytest.fixture
def attached(original, tmp_path):
    return shutil.copytree(original, tmp_path / "app")


@pytest.mark.slow
def test_an_optional_object_is_seen_and_multiplies_nothing(attached):
    assert [c for c in cases_of(attached) if "storage" in c] == ["options/storage.enabled"]
    edit(attached / "templates/claim.yaml", "VolumeClaim", "VolumeClam")
    changes = report(attached)["changes"]
    assert {each["type"] for each in changes} == {"object-added", "object-removed"}
    assert changes[0]["description"] == "options/storage.enabled, with storage.enabled=true"


@pytest.mark.slow
def test_the_recognition_of_a_platform_is_seen(attached):
    edit(attached / "values.yaml", "clusterPlatform: auto", 'clusterPlatform: ""')
    assert "detected/eks" in [
        case for each in report(attached)["changes"] for case in each["cases"]
    ]


@pytest.mark.slow
def test_pytest_gets_the_same_cases(attached):
    matrix = Matrix(attached)
    assert [each.id for each in matrix.cases] == cases_of(attached)
    assert matrix.render("options/storage.enabled").text == shown(
        attached, "options/storage.enabled"
    )


@pytest.mark.slow
def test_the_measured_copy_renders_the_same_objects(tmp_path, helm):
    text = """\
{{- define "x" -}} {{ $ := . }}
{{- if . -}} {{ .a | default $.b }} {{- else }} none {{ end -}} {{- end }}
{{- define "y" }}{{ range .list }} {{ include "x" (dict "b" .) }}
{{- else }}{{ .missing }}{{ end }}{{ end -}}
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data:
  a: "{{ template "x" }}|{{ template "x" dict "a" 1 }}|{{ .Values.missing | include "x" }}"
  b: "{{ include "y" (dict "list" (list 1 2)) }}|{{ include (print "y") dict }}"
  c: "{{ tpl `{{ include "x" .Values.a }}` . }}"
"""
    text += when("if .Values.b") + when("if and .Values.name (not .Values.b)")
    chart_with(tmp_path / "app", "", OFF, **{"templates/app.yaml": "\ufeff" + text})
    chartgen("snapshot", tmp_path / "app", "--update", "--helm", helm.path)
    suite = Suite(tmp_path / "app", helm=Helm(helm.path))
    suite.found = suite.recorded().found
    assert isinstance(suite.source, ChartSource) and len(suite.matrix.cases) > 2
    for case in suite.matrix.cases:
        assert suite.source.render_measured(case.trial) == suite.source.render_trial(case.trial)


@pytest.mark.slow
def test_show_values_gives_a_command_that_renders_the_case(tmp_path):
    api = 'if .Capabilities.APIVersions.Has "example.com/v1"'
    chart = chart_with(tmp_path, when("if .Values.b", api), OFF)
    chartgen("snapshot", chart, "--update")
    case = cases_of(chart)[1]
    text = chartgen("snapshot", chart, "--show-values", case).out
    words = shlex.split(text.partition("\n")[0])[2:]
    plain = run(HelmCli("helm3").path, *words, stdin=text).out
    assert HIT in plain and comparable(read_yaml(plain)) == comparable(
        read_yaml(shown(chart, case))
    )
    refused("unknown-case", "snapshot", chart, "--show-values", "options/none")


@pytest.mark.slow
def test_every_report_says_what_it_does_not_cover(tmp_path):
    chart = chart_with(tmp_path, when("if .Values.b"), OFF, **{"templates/old.yaml": UNREACHABLE})
    chartgen("snapshot", chart, "--update")
    commit(chart)
    edit(chart / "templates/old.yaml", "{{ if", "{{/* This moves the branch. */}}\n{{ if")
    for flags in ([], ["--format", "markdown"], ["--base", "HEAD"]):
        last = chartgen("snapshot", chart, *flags).out.splitlines()[-1]
        assert "reach 1 of 2 branches" in last and "templates/old.yaml" in last
    assert "old.yaml:2: if lookup" in chartgen("snapshot", chart, "--coverage").out
    [missed] = report(chart, expect=0)["coverage"]["missed"]
    assert (missed["file"], missed["line"]) == ("templates/old.yaml", 2)


@pytest.mark.slow
@pytest.mark.parametrize("as_map", [False, True])
def test_files_and_written_cases_without_a_search(tmp_path, as_map):
    mine = {"files": ["more.yaml"], "values": {"name": "x"}}
    snapshot = {"options": False, "cases": {"mine": mine} if as_map else [{"name": "mine", **mine}]}
    files = {
        "ci/on.yaml": "b: true",
        "more.yaml": "b: true",
        "chartgen.yaml": BARE + dump({"snapshot": snapshot}),
    }
    chart = chart_with(
        tmp_path, when("if .Values.b", "if .Values.name") + when("if .Values.x"), OFF, **files
    )
    assert report(chart, "--update", expect=0)["coverage"]["reached"] == 2
    assert cases_of(chart) == ["as-shipped/default", "files/on", "files/mine"]
    assert "hit:" in shown(chart, "files/mine")


@pytest.mark.slow
def test_the_settings_of_snapshots_survive_attach_and_detach(tmp_path):
    config = BARE + "snapshot:\n  # Ours.\n  cases: [{name: two, values: {replicas: 2}}]\n"
    chart = write_chart(tmp_path, {"chartgen.yaml": config})
    refused("not-attached", "generate", chart)
    chartgen("attach", chart)
    assert is_attached(chart) and "files/two" in cases_of(chart)
    chartgen("detach", chart)
    assert (chart / "chartgen.yaml").read_text() == config


@pytest.mark.slow
def test_one_edit_is_reported_once_whatever_the_options_put_there(tmp_path):
    modes = '{{ if eq .Values.mode "a" }}{{ else if eq .Values.mode "b" }}{{ end }}'
    chart = chart_with(tmp_path, f"  mode: x-{{{{ .Values.mode }}}}\n{modes}", OFF)
    chartgen("snapshot", chart, "--update")
    edit(chart / "templates/app.yaml", "x-", "y-")
    [change] = report(chart)["changes"]
    assert (change["before"], len(change["cases"])) == ("x-plain", 3)


@pytest.mark.slow
def test_a_mask_covers_only_the_random_part(tmp_path):
    lines = "id = {{ randAlpha 12 }}\n    day = {{ now | date `2006-01-02` }}"
    lines += "\n    tls = {{ .Values.b }}"
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: hunter22}\n"
    chart = chart_with(tmp_path, f"  conf: |\n    {lines}\n---\n{secret}", OFF)
    chartgen("snapshot", chart, "--update")
    conf = read_yaml(shown(chart, "as-shipped/default"))[0]["data"]["conf"]
    assert conf == "id = (masked)\nday = (masked)\ntls = false\n"
    assert "hunter22" not in str(read_files(chart / "snapshots"))
    chartgen("snapshot", chart)
    edit(chart / "values.yaml", "b: false", "b: true")
    assert [each["field"] for each in report(chart)["changes"]] == ["data.conf"]


@pytest.mark.parametrize(
    ("one", "other", "form"),
    [
        ("https://h/Ab3?x=1", "https://h/Zz9?x=1", "https://h/(masked)?x=1"),
        ("a=Xy b=1 c=Pq", "a=Lm b=1 c=Rs", "a=(masked) b=1 c=(masked)"),
        ("k: a+b/c== # key", "k: defgh= # key", "k: (masked) # key"),
        ("top\na\nb\nend", "top\nc\nend", "top\n(masked)\nend"),
        (
            "-----BEGIN KEY-----\nMII\nab\n-----END KEY-----",
            "-----BEGIN KEY-----\nMII\ncd\n-----END KEY-----",
            "-----BEGIN KEY-----\n(masked)\n-----END KEY-----",
        ),
    ],
)
def test_the_form_of_a_random_text(one, other, form):
    assert masked_form(one, other) == form
    assert has_form(one, form) and has_form(other, form) and not has_form(f"new\n{one}", form)


def test_a_pod_is_immutable_but_for_its_image_or_as_a_hook(tmp_path):
    pod = "---\napiVersion: v1\nkind: Pod\nmetadata: {%s}\nspec: {containers: [{name: t, %s}]}\n"
    text = pod % ("name: a, annotations: {helm.sh/hook: test}", "image: a, workingDir: old-hook")
    text += pod % ("name: b", "image: old-image, workingDir: old-folder")
    chart = chart_with(tmp_path, text)
    chartgen("snapshot", chart, "--update")
    chart_with(tmp_path, text.replace("old-", "new-"))
    assert {each["before"]: each["attention"] for each in report(chart)["changes"]} == {
        "old-hook": ["in a default install"],
        "old-image": ["in a default install"],
        "old-folder": ["in a default install", "immutable field"],
    }


@pytest.mark.slow
def test_a_report_names_the_other_helm_where_they_differ(tmp_path):
    chart = chart_with(tmp_path, "  helm: {{ .Capabilities.HelmVersion.Version }}\n")
    chartgen("snapshot", chart, "--update", "--helm", HelmCli("helm3").path)
    said = chartgen("snapshot", chart, "--helm", HelmCli("helm4").path, expect=1).out
    assert "Helm 3 recorded these snapshots, and this is Helm 4" in said


@pytest.mark.slow
def test_a_folder_of_charts_goes_on_after_one_that_does_not_render(tmp_path):
    chart_with(tmp_path / "bad", '{{ required "give a token" .Values.token }}')
    write_chart(tmp_path / "good", {"templates/app.yaml": MAP})
    said = chartgen("snapshot", tmp_path, "--update", expect=2).err
    assert "give a token" in said and "warning[snapshots-packaged]" in said
    assert "passed over 1" in chartgen("snapshot", tmp_path).err


@pytest.mark.slow
def test_a_damaged_file_of_cases_is_a_finding(tmp_path):
    chart = chart_with(tmp_path, when("if .Values.b"), OFF)
    chartgen("snapshot", chart, "--update")
    before = read_files(chart)
    edit(chart / "snapshots/options.yaml", "cases:", "<<<<<<< HEAD\ncases: [")
    assert {"path": "options.yaml", "status": "changed"} in report(chart)["files"]
    chartgen("snapshot", chart, "--update")
    assert read_files(chart) == before
