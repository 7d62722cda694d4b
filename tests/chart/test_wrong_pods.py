"""Where a wrapped template would give a wrong pod, Helm stops, or the user is told."""

import pytest

from tests.chart.generating import generated_chart
from tests.chart.workload_templates import template
from tests.support.builders import find, write_chart
from tests.support.tools import HELMS, HelmCli, chartgen

ON = {"gpu": {"enabled": True}}


def attached(root, more):
    """Generate a chart whose pod's last container has further lines."""
    return generated_chart(root, {"templates/app.yaml": template("app") + more})


def test_a_second_vendors_limit_stops_helm(tmp_path, newest_helm):
    attached(tmp_path, "          resources: {{ toJson .Values.resources }}\n")
    values = {**ON, "resources": {"limits": {"gpu.intel.com/i915": 1}}}
    said = newest_helm("template", tmp_path, values=values, expect=1).err
    assert "[chart-asks-for-another-vendor]" in said and "gpu.intel.com/i915" in said


@pytest.mark.slow
def test_broken_yaml_is_reported_with_its_template(tmp_path):
    attached(tmp_path, '          workingDir: {{ .Values.folder | default "a" }}\n')
    for helm in map(HelmCli, HELMS):
        said = helm("template", tmp_path, values={**ON, "folder": "a: b"}, expect=1).err
        assert "[invalid-output]" in said and "app.yaml" in said
        assert "mapping values are not allowed" in said


@pytest.mark.slow
def test_a_number_that_would_lose_a_digit_is_refused(tmp_path):
    attached(tmp_path, "      terminationGracePeriodSeconds: {{ .Values.seconds | default 1 }}\n")
    for helm in map(HelmCli, HELMS):
        assert helm.outcome(tmp_path, {**ON, "seconds": "9007199254740993"}) == "unwritable-text"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("own", "wanted"),
    [
        ("", {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}),
        ("  strategy: {type: RollingUpdate}\n", {"type": "RollingUpdate"}),
    ],
)
def test_the_old_pod_stops_first_unless_the_chart_has_a_strategy(
    tmp_path, newest_helm, own, wanted
):
    attached(tmp_path, own)
    assert find(newest_helm.objects(tmp_path, ON), "Deployment")["spec"]["strategy"] == wanted


def test_a_needed_node_label_is_named_by_attach_the_values_and_the_notes(tmp_path, cluster):
    label = "intel.feature.node.kubernetes.io/gpu"
    chart = write_chart(tmp_path, {"templates/app.yaml": template("app")})
    assert label in chartgen("attach", "--style=wrap", chart, "--profile", "intel").out
    assert label in (tmp_path / "values.yaml").read_text()
    values = {"gpu": {"enabled": True, "access": "host"}}
    said = cluster.helm("helm3")("install", "a", tmp_path, "--dry-run", values=values).out
    assert label in said.partition("[needs-node-label]")[2]


@pytest.mark.slow
def test_attach_warns_of_a_hard_link(tmp_path):
    chart = write_chart(tmp_path / "app")
    (tmp_path / "twin.yaml").hardlink_to(chart / "values.yaml")
    assert "hard-link" in chartgen("attach", "--style=wrap", chart).err


def test_detach_leaves_no_comment_without_its_key(wrapped):
    with (wrapped / "chartgen.yaml").open("a") as file:
        file.write("# Ours.\nsnapshot: {cases: [{name: a}]}\n")
    chartgen("detach", wrapped)
    lines = (wrapped / "chartgen.yaml").read_text().splitlines()
    assert lines[1:] == ["apiVersion: chartgen/v3", "# Ours.", "snapshot: {cases: [{name: a}]}"]
