"""`chartgen new`."""

import pytest

from chartgen.commands.new.starter import KINDS
from tests.support.builders import comparable, find, main_container, pod, python_outcome, read_files
from tests.support.tools import HelmCli, chartgen, refused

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


@pytest.mark.parametrize("kind", KINDS)
def test_the_chart_lints_and_equals_render(tmp_path, helm, kind):
    chart = tmp_path / "app"
    chartgen("new", chart, "--kind", kind)
    for values in ({}, ON):
        assert "[ERROR]" not in helm("lint", "--strict", chart, values=values).out
    off = helm.objects(chart, KNOBS)
    assert pod(find(off, kind))["nodeSelector"] == KNOBS["nodeSelector"]
    assert main_container(find(off, kind))["env"] == KNOBS["env"]
    assert comparable(helm.objects(chart, KNOBS | ON)) == comparable(python_outcome(off, ON))
    assert ("Service" in [each["kind"] for each in off]) == (kind in ("Deployment", "StatefulSet"))
    chartgen("generate", "--check", chart)


@pytest.mark.parametrize("kind", KINDS)
def test_the_api_server_accepts_it_and_the_notes_do_not_warn(tmp_path, cluster, kind):
    chartgen("new", tmp_path / "app", "--kind", kind)
    cluster.create(*HelmCli("helm3").objects(tmp_path / "app", KNOBS | ON), dry_run=True)
    notes = cluster.helm("helm4")("install", "app", tmp_path / "app", values=ON).out
    assert "kubectl get pods" in notes and "warning" not in notes


@pytest.mark.parametrize(
    "image",
    ["host:5000/app", "app:1.10", "app:20261225", "app@sha256:00ff", "{{ fail 1 }}: '\n---\nx"],
)
def test_the_image_is_kept_as_given(tmp_path, image):
    chartgen("new", tmp_path / "on", "--image", image)
    deployment = find(HelmCli("helm3").objects(tmp_path / "on"), "Deployment")
    assert main_container(deployment)["image"] in (image, f"{image}:latest")


def test_the_first_profile_is_the_default_vendor(tmp_path, helm):
    chartgen("new", tmp_path / "app", "--profile", "amd", "--profile", "intel")
    deployment = find(helm.objects(tmp_path / "app", ON), "Deployment")
    assert main_container(deployment)["resources"] == {"limits": {"amd.com/gpu": 1}}
    assert helm.outcome(tmp_path / "app", {"gpu": {"vendor": "nvidia"}}) == "invalid-values"


def test_refusals_write_nothing(tmp_path):
    (tmp_path / "full").mkdir()
    (tmp_path / "full/file").touch()
    before = read_files(tmp_path)
    refused("folder-not-empty", "new", tmp_path / "full")
    refused("invalid-option", "new", tmp_path / "My Chart")
    assert "'nvidia'?" in refused("invalid-values", "new", tmp_path / "app", "--profile", "nvida")
    assert read_files(tmp_path) == before
