"""`chartgen new`."""

from functools import cache
from itertools import cycle

import pytest

from chartgen.commands.new.starter import KINDS
from tests.chart.inline.charts import plain
from tests.support.builders import find, main_container, pod, python_outcome, read_files
from tests.support.tools import HELMS, HelmCli, chartgen, refused

ON = {"gpu": {"enabled": True, "createRuntimeClass": True}}
KNOBS = {
    "env": [{"name": "A", "value": "b"}],
    "command": ["run"],
    "podLabels": {"team": "ml"},
    "podAnnotations": {"note": "x"},
    "nodeSelector": {"zone": "a"},
    "tolerations": [{"key": "a", "operator": "Exists"}],
    "resources": {"limits": {"memory": "1Gi"}},
    "volumes": [{"name": "tmp", "emptyDir": {}}],
    "volumeMounts": [{"name": "tmp", "mountPath": "/tmp"}],
    "podSecurityContext": {"runAsUser": 1000680000},
}


@pytest.fixture(scope="module")
def chart_of(tmp_path_factory):
    """Give a function that makes the chart for a kind, once."""

    @cache
    def make(kind):
        chart = tmp_path_factory.mktemp("new") / "app"
        chartgen("new", chart, "--kind", kind)
        return chart

    return make


@pytest.mark.parametrize(("kind", "version"), list(zip(KINDS, cycle(HELMS))))
def test_the_chart_lints_and_equals_render(chart_of, kind, version):
    chart, helm = chart_of(kind), HelmCli(version)
    for values in ({}, ON):
        assert "[ERROR]" not in helm("lint", "--strict", chart, values=values).out
    off = helm.objects(chart, KNOBS)
    assert pod(find(off, kind))["nodeSelector"] == KNOBS["nodeSelector"]
    assert main_container(find(off, kind))["env"] == KNOBS["env"]
    assert plain(helm.objects(chart, KNOBS | ON)) == plain(python_outcome(off, ON))
    assert ("Service" in [each["kind"] for each in off]) == (kind in ("Deployment", "StatefulSet"))
    chartgen("generate", "--check", chart)


@pytest.mark.parametrize("kind", KINDS)
def test_the_api_server_accepts_it_and_the_notes_do_not_warn(chart_of, cluster, kind):
    cluster.create(*HelmCli("helm3").objects(chart_of(kind), KNOBS | ON), dry_run=True)
    notes = cluster.helm("helm4")("install", "app", chart_of(kind), values=ON).out
    assert "kubectl get pods" in notes and "warning" not in notes


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet"])
def test_it_has_what_helm_create_has(chart_of, cluster, kind):
    parts = {name: {"enabled": True} for name in ("ingress", "autoscaling")}
    cluster.helm("helm4")("install", "app", chart_of(kind), values=parts)
    objects = HelmCli("helm4").objects(chart_of(kind), parts | {"httpRoute": {"enabled": True}})
    assert find(objects, "HorizontalPodAutoscaler")["spec"]["scaleTargetRef"]["kind"] == kind
    assert "replicas" not in find(objects, kind)["spec"]
    assert main_container(find(objects, kind))["readinessProbe"]["httpGet"]["port"] == "http"
    (rule,) = find(objects, "HTTPRoute")["spec"]["rules"]
    assert rule["backendRefs"] == [{"name": "demo-app", "port": 80}] and rule["matches"]
    assert find(objects, "Ingress")["spec"]["rules"][0]["host"] == "app.example.com"
    assert find(objects, "Pod")["metadata"]["annotations"] == {"helm.sh/hook": "test"}


@pytest.mark.parametrize(
    "image",
    ["host:5000/app", "app:1.10", "app:20261225", "app@sha256:00ff", "{{ fail 1 }}: '\n---\nx"],
)
def test_the_image_is_kept_as_given(tmp_path, image):
    chartgen("new", tmp_path / "on", "--image", image, "--minimal")
    deployment = find(HelmCli("helm3").objects(tmp_path / "on"), "Deployment")
    assert main_container(deployment)["image"] in (image, f"{image}:latest")


def test_the_first_profile_is_the_default_vendor(tmp_path, newest_helm):
    chartgen("new", tmp_path / "app", "--profile", "amd", "--profile", "intel")
    deployment = find(newest_helm.objects(tmp_path / "app", ON), "Deployment")
    assert main_container(deployment)["resources"] == {"limits": {"amd.com/gpu": 1}}
    assert newest_helm.outcome(tmp_path / "app", {"gpu": {"vendor": "nvidia"}}) == "invalid-values"


def test_refusals_write_nothing(tmp_path):
    (tmp_path / "full").mkdir()
    (tmp_path / "full/file").touch()
    before = read_files(tmp_path)
    refused("folder-not-empty", "new", tmp_path / "full")
    refused("invalid-option", "new", tmp_path / "My Chart")
    assert "'nvidia'?" in refused("invalid-values", "new", tmp_path / "app", "--profile", "nvida")
    assert read_files(tmp_path) == before
