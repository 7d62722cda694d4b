"""Snapshots of charts, through real Helm."""

import shutil

import pytest

from chartgen.files.yaml import dump
from tests.chart.shapes import APP, RANDOM
from tests.commands.snapshot.support import MINIMAL_AXES, minimal_chart
from tests.support.builders import (
    CHART_YAML,
    edit,
    read_files,
    workload,
    write_chart,
    write_files,
)
from tests.support.snapshots import FEW_AXES, commit, configure, git, report, shown
from tests.support.tools import HelmCli, chartgen, refused

pytestmark = pytest.mark.slow

VERSIONED = """\
apiVersion: v1
kind: Secret
metadata:
  name: fixed
  labels: {helm.sh/chart: "app-{{ .Chart.Version }}", version: "{{ .Chart.AppVersion }}"}
  annotations:
    checksum: {{ list .Chart.Version (.Files.Get "app.conf") | toJson | sha256sum }}
stringData: {password: hunter2}
"""


def recorded(root, files=None):
    said = chartgen("snapshot", minimal_chart(root, files), "--update").err
    assert "Rendering" not in said  # A log gets no progress bar.
    return root


@pytest.fixture(scope="module")
def plain_original(tmp_path_factory):
    return recorded(tmp_path_factory.mktemp("plain") / "app")


@pytest.fixture
def plain(plain_original, tmp_path):
    """A copy of a recorded chart that has one Deployment."""
    return shutil.copytree(plain_original, tmp_path / "app")


@pytest.fixture
def unrecorded(plain):
    shutil.rmtree(plain / "snapshots")
    return plain


def test_snapshots_survive_helm_4_a_version_bump_crlf_and_random_fields(tmp_path):
    files = {"templates/fixed.yaml": VERSIONED, "app.conf": "a\nb\n"}
    chart = recorded(tmp_path, {**RANDOM, **files, "Chart.yaml": CHART_YAML + "appVersion: v1\n"})
    stored = b"".join(path.read_bytes() for path in chart.glob("snapshots/**/*.yaml"))
    assert b"password: (masked, digest " in stored and b"hunter2" not in stored

    found = report(chart, "--helm", HelmCli("helm4").path, expect=0)
    assert "Deployment spec.template.metadata.annotations.checksum" in found["masked"]
    edit(chart / "Chart.yaml", "0.1.0\nappVersion: v1", "0.2.0\nappVersion: v2")
    for path in (path for path in chart.rglob("*") if path.is_file()):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    chartgen("snapshot", chart)
    edit(chart / "app.conf", "a", "c")
    assert report(chart)["changes"][0]["attention"] == ["with GPU access off"]


def test_a_field_that_is_random_in_one_case_only_is_found(unrecorded):
    label = '    r: {{ ternary (randAlpha 9) "a" (eq .Values.gpu.access "host") }}\n'
    edit(unrecorded / "templates/app.yaml", "  labels:\n", f"  labels:\n{label}")
    chartgen("snapshot", unrecorded, "--update")
    assert "Deployment metadata.labels.r" in report(unrecorded, expect=0)["masked"]


@pytest.fixture(scope="module")
def wrapped(tmp_path_factory):
    chart = write_chart(
        tmp_path_factory.mktemp("wrapped") / "app", {"templates/app.yaml": dump(workload())}
    )
    chartgen("attach", chart, "--profile", "nvidia", "--style=wrap")
    configure(chart, axes=FEW_AXES)
    chartgen("snapshot", chart, "--update")
    return chart


@pytest.mark.parametrize(
    ("old", "new", "section", "words"),
    [
        ("(concat $row.tolerations (", "(concat list (", "changes", "tolerations[nvidia.com/gpu]"),
        ('(dict "volumes" (list .))', "dict", "problems", "no such volume"),
        ("  {{- .text }}", '  {{- replace "1.2" "3" .text }}', "problems", "leaks"),
        ("(first .names) | fromJson", "(first 1) | fromJson", "problems", "Helm failed"),
    ],
)
def test_seeded_faults_in_the_templates_are_caught(wrapped, tmp_path, old, new, section, words):
    chart = shutil.copytree(wrapped, tmp_path / "app")
    (file,) = (each for each in chart.glob("templates/chartgen/*") if old in each.read_text())
    edit(file, old, new)
    before = read_files(chart)
    flags = ["--update"] if section == "problems" else []  # A problem must stop an update.
    assert words in str(report(chart, *flags)[section])
    assert read_files(chart) == before


def test_an_axis_of_the_charts_own_values_has_its_own_off_cases(tmp_path):
    template = APP.replace("spec:\n", "spec:\n  replicas: {{ .Values.replicas }}\n", 1)
    chart = recorded(tmp_path, {"templates/app.yaml": template})
    configure(chart, axes={**MINIMAL_AXES, "replicas": [1, 3]})
    change, _ = report(chart, "--update", expect=0)["changes"]
    assert (change["scope"], change["field"], change["after"]) == ("new-cases", "spec.replicas", 3)
    assert change["cases"] == [
        "off/replicas=3",
        "nvidia/projectOpenclIcd=false,replicas=3",
        "nvidia/access=host,projectOpenclIcd=false,replicas=3",
    ]
    assert "replicas: 3" in shown(chart, "nvidia/projectOpenclIcd=false,replicas=3")
    assert "spec.replicas" not in (chart / "snapshots/changes/nvidia.yaml").read_text()


def test_a_profile_that_has_not_been_generated_yet_is_pointed_out(plain, tmp_path):
    assert chartgen("snapshot", plain).err == ""
    vendors = write_files(tmp_path / "vendors", {"nvidia.yaml": "resourceName: a.com/b"})
    assert "chart-out-of-date" in chartgen("snapshot", plain, "--vendors-dir", vendors).err


def test_a_chart_that_cannot_run_is_bad_input(unrecorded):
    refused("tool-missing", "snapshot", unrecorded, "--helm", "no-such-helm")
    edit(
        unrecorded / "templates/app.yaml",
        "kind:",
        '{{ required "give a token" .Values.token }}kind:',
    )
    said = refused("chart-does-not-render", "snapshot", unrecorded, "--update")
    assert "give a token" in said and "with -f" in said and "/chartgen-" not in said


def test_a_change_to_a_default_install_comes_first(tmp_path):
    chartgen("snapshot", minimal_chart(tmp_path, vendor="amd"), "--update")
    edit(tmp_path / "values.yaml", "enabled: false", "enabled: true")
    edit(tmp_path / "values.yaml", "access: auto", "access: host")
    first = report(tmp_path)["changes"][0]
    assert first["attention"] == ["in a default install", "privilege or host path"]
    assert "hostPath" in first["after"] and "as-shipped/default" in first["cases"]


def test_what_a_new_vendor_adds_is_shown_with_host_paths_first(tmp_path):
    chart = recorded(tmp_path, {"templates/app.yaml": dump(workload("DaemonSet"))})
    commit(chart)
    acme = {
        "env": [{"name": "ACME", "value": "1"}],
        "nodeLabels": [{"key": "acme.example/present"}],
        "volumes": [{"name": "root", "hostPath": {"path": "/"}}],
        "volumeMounts": [{"name": "root", "mountPath": "/host"}],
    }
    write_files(chart, {"vendors/acme.yaml": dump(acme)})
    edit(chart / "chartgen.yaml", "- nvidia\n", "- nvidia\n- acme\nvendorsDirs: [vendors]\n")
    chartgen("generate", chart)
    chartgen("snapshot", chart, "--update")
    found = report(chart, "--base", "HEAD")
    assert found["changes"][0]["after"] == acme["volumes"][0]
    assert "env[ACME]" in str(found["changes"])
    assert {"path": "changes/acme.yaml", "status": "added"} in found["files"]
    commit(chart)
    git(chart, "checkout", "--no-overlay", "HEAD~", "--", "snapshots")
    assert report(chart, "--base", "HEAD")["changes"][0]["before"] == acme["volumes"][0]


def test_a_mask_belongs_to_one_object(unrecorded):
    text = "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\ndata:\n  key: %s\n"
    maps = text % ("random", "a{{ randAlpha 9 }}") + text % ("steady", "one")
    maps += text % ("{{ randAlpha 9 | lower }}", "a{{ randAlpha 9 }}")
    chart = write_files(unrecorded, {"templates/maps.yaml": maps})
    chartgen("snapshot", chart, "--update")
    edit(chart / "templates/maps.yaml", "key: one", "key: two")
    (change,) = report(chart)["changes"]
    assert (change["objects"], change["after"]) == (["ConfigMap/steady"], "two")


def test_crds_count(plain):
    crd = (
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\n"
    )
    chart = write_files(plain, {"crds/a.yaml": crd + "spec: {scope: Cluster}\n"})
    added = report(chart, "--update", expect=0)["changes"][0]
    assert added["objects"] == ["CustomResourceDefinition/a"]
    edit(chart / "crds/a.yaml", "Cluster", "Namespaced")
    (change,) = report(chart, "--helm", HelmCli("helm4").path)["changes"]
    assert (change["after"], change["cases"]) == ("Namespaced", ["crds/default"])
