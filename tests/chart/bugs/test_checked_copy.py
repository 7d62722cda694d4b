"""The copy of a chart is rendered and judged as a real cluster would see it."""

import json

import pytest

from chartgen.chart.bugs.checked_copy import chart_judge, checked_copy, earlier_chart, earlier_files
from chartgen.helm.package import read_package
from chartgen.helm.program import Helm
from chartgen.kube.validity.table import known_minors
from chartgen.settings.config import Config
from tests.chart.bugs.made_up import FILE, package_of
from tests.support.builders import CHART_YAML, write_files

SCHEMA = {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object"}}}}
VERSIONS = [{"name": "v1", "served": True, "schema": SCHEMA}]
DEFINITION = json.dumps(
    {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {"group": "example.com", "names": {"kind": "Widget"}, "versions": VERSIONS},
    }
)


def test_the_copy_has_quick_keys_the_served_kinds_and_nothing_to_fetch(tmp_path):
    files = {
        "Chart.yaml": CHART_YAML,
        "README.md": '"v1/Secret"',
        "values.schema.json": '{"$ref": "other.json"}',
        FILE: '{{ genPrivateKey "rsa" }} "v1/Pod" "policy/v1beta1/PodDisruptionBudget" "a.b/v1/C"',
        "charts/b/Chart.yaml": CHART_YAML,
        "charts/b/templates/a.yaml": '"networking.k8s.io/v1/Ingress"',
    }
    config = Config()
    root = write_files(tmp_path, files | {f"{config.snapshot_dir}/a.yaml": ""})
    copy, package = checked_copy(root, config, Helm())
    on_disk = read_package(copy.path)
    assert on_disk.files.keys() == files.keys()
    assert on_disk.text(FILE) == package.text(FILE) == files[FILE].replace("rsa", "ecdsa")
    assert on_disk.schema == {}
    assert copy.helm.api_versions == ("networking.k8s.io/v1/Ingress", "v1/Pod")


@pytest.mark.parametrize(
    ("version", "minor"), [(None, 34), ("1.30.2", 30), ("1.5.0", known_minors()[0])]
)
def test_the_judge_has_helms_version_of_kubernetes_or_else_the_oldest(version, minor):
    assert chart_judge(Helm(None, version), package_of()).minor == minor


@pytest.mark.parametrize(
    ("template", "name", "text", "is_known"),
    [
        ("a: b\nkind: 'Widget'", "crds/a.yaml", f"[]\n---\n{DEFINITION}", True),
        ("kind: Widget", "charts/b/crds/a.yaml", DEFINITION, True),
        ("kind: Widget", "mycrds/a.yaml", DEFINITION, False),
        ("  kind: Widget", "crds/a.yaml", DEFINITION, False),
        ("kind: Widget", "crds/a.yaml", f"{'#' * 198}{{{{\n{DEFINITION}", False),
        ("kind: Widget", "crds/a.yaml", f"{'#' * 199}{{{{\n{DEFINITION}", True),
        ("kind: Widget", "crds/a.yaml", DEFINITION[:-1], False),
    ],
    ids=range(7),
)
def test_the_judge_knows_the_definitions_that_the_templates_use(template, name, text, is_known):
    judge = chart_judge(Helm(), package_of(template, files={name: text}))
    widget = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}
    assert [each.code for each in judge.problems(widget | {"spec": 1})] == ["wrong-type"] * is_known


def test_an_earlier_chart_borrows_the_dependencies_that_it_lacks(tmp_path):
    needs = "dependencies: [{name: near, repository: 'file://../near'}, {name: far}]\n"
    files = {"near/Chart.yaml": "name: near\n", "app/charts/far/Chart.yaml": "name: far\n"}
    root = write_files(tmp_path, files | {"app/Chart.yaml": CHART_YAML}) / "app"
    earlier = earlier_chart(root, {"Chart.yaml": (CHART_YAML + needs).encode()}, Helm())
    names = {each.metadata["name"] for each in read_package(earlier.path).subcharts}
    assert names == {"near", "far"}


def test_an_earlier_chart_keeps_its_schema(tmp_path):
    write_files(tmp_path, {"Chart.yaml": CHART_YAML, "values.schema.json": "{}"})
    assert earlier_files(tmp_path / "new", str(tmp_path))["values.schema.json"] == b"{}"
