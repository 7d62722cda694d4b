"""Attached charts in use: upgrades, umbrellas and post-renderers."""

import shutil

import pytest

from chartgen.files.yaml import dump
from tests.chart.shapes import APP
from tests.support.builders import (
    comparable,
    edit,
    find,
    main_container,
    python_outcome,
    write_chart,
    write_files,
)
from tests.support.tools import HELMS, SCRIPT, HelmCli, chartgen

ON = {"gpu": {"enabled": True}}


@pytest.mark.parametrize("version", HELMS)
def test_upgrading_a_live_release_to_the_attached_chart(cluster, tmp_path, version):
    helm = cluster.helm(version)
    helm("install", "demo", write_chart(tmp_path))
    before = cluster.get("Deployment", "demo-app")
    chartgen("attach", tmp_path, "--profile", "nvidia")

    said = helm("upgrade", "demo", tmp_path, "--reuse-values", values=ON, expect=1).err
    assert "runtime-class-missing" in said
    for flags in (["--reuse-values"], []):
        assert "GPU" not in helm("upgrade", "demo", tmp_path, *flags).out
        after = cluster.get("Deployment", "demo-app")
        assert (after["spec"], after["metadata"]["generation"]) == (before["spec"], 1)
    on_eks = {"gpu": {"enabled": True, "clusterPlatform": "eks"}}  # This cluster has no class.
    helm("upgrade", "demo", tmp_path, "--reuse-values", values=on_eks)
    assert (
        "nvidia.com/gpu"
        in main_container(cluster.get("Deployment", "demo-app"))["resources"]["limits"]
    )


def subchart(folder, name, version, key, profiles=("nvidia",)):
    template = APP.replace("{{ .Release.Name }}-app", "{{ .Chart.Name }}").replace("1.2", version)
    metadata = dump({"apiVersion": "v2", "name": name, "version": version})
    write_chart(folder, {"Chart.yaml": metadata, "templates/app.yaml": template})
    chartgen("attach", folder, "--values-key", key, *(f"--profile={name}" for name in profiles))
    return folder


@pytest.fixture(scope="module")
def subcharts(tmp_path_factory):
    root = tmp_path_factory.mktemp("subcharts")
    return (
        subchart(root / "old", "a", "1.0.0", "gpu"),
        subchart(root / "new", "a", "2.0.0", "accel"),
        subchart(root / "other", "b", "1.0.0", "gpu", ("amd", "custom")),
    )


@pytest.mark.slow
def test_subcharts_render_as_they_would_alone(tmp_path, helm, subcharts):
    old, new, other = subcharts
    members = {
        "a-old": (old, "a", "1.0.0", ON),
        "a-new": (new, "a", "2.0.0", {"accel": {"enabled": True, "count": 2}}),
        "b-one": (other, "b", "1.0.0", {"gpu": {"enabled": True, "vendor": "amd"}}),
        "b-two": (other, "b", "1.0.0", {}),
    }
    dependencies = [{"alias": k, "name": v[1], "version": v[2]} for k, v in members.items()]
    metadata = {"apiVersion": "v2", "name": "all", "version": "1.0.0", "dependencies": dependencies}
    umbrella = write_files(tmp_path / "all", {"Chart.yaml": dump(metadata)})
    for chart in (old, new, other):
        shutil.copytree(chart, umbrella / "charts" / chart.name)
    alone = []
    for alias, (chart, name, _, values) in members.items():
        renamed = shutil.copytree(chart, tmp_path / alias)
        edit(renamed / "Chart.yaml", f"name: {name}", f"name: {alias}")
        alone += helm.objects(renamed, values)
    together = helm.objects(umbrella, {alias: member[3] for alias, member in members.items()})
    assert comparable(together) == comparable(alone)
    assert len({str(main_container(o)) for o in together if o["kind"] == "Deployment"}) == 4
    broken = {"b-two": {"gpu": {"enabled": True, "vendor": "custom", "count": 1}}}
    assert (
        "custom.resourceName. See gpu in the values of b-two"
        in helm("template", umbrella, values=broken, expect=1).err
    )


@pytest.mark.slow
def test_a_packaged_chart_holds_none_of_chartgens_own_files(tmp_path, helm, subcharts):
    chart = shutil.copytree(subcharts[0], tmp_path / "a")
    write_files(chart, {"snapshots/index.yaml": ""})
    helm("package", chart, "--destination", tmp_path)
    shutil.unpack_archive(tmp_path / "a-1.0.0.tgz", tmp_path / "unpacked", filter="data")
    packed = {path.name for path in (tmp_path / "unpacked/a").iterdir()}
    assert not packed & {"chartgen.yaml", "chartgen.lock", "snapshots", ".gitattributes"}
    assert find(helm.objects(tmp_path / "a-1.0.0.tgz", ON), "ConfigMap")


@pytest.mark.slow
def test_render_as_a_helm_3_post_renderer(tmp_path):
    helm, chart = HelmCli("helm3"), write_chart(tmp_path)
    flags = (
        "--post-renderer",
        SCRIPT,
        "--post-renderer-args=render",
        "--post-renderer-args=--count=2",
    )
    expected = python_outcome(helm.objects(chart), {"gpu": {"count": 2}})
    assert comparable(helm.objects(chart, None, *flags)) == comparable(expected)


@pytest.mark.slow
def test_render_as_a_helm_4_plugin(tmp_path, monkeypatch):
    monkeypatch.setenv("HELM_DATA_HOME", str(tmp_path / "helm"))
    helm, chart = HelmCli("helm4"), write_chart(tmp_path / "app")
    chartgen("helm-plugin", tmp_path / "my plugin")
    helm("plugin", "install", tmp_path / "my plugin")
    flags = ("--post-renderer", "chartgen", "--post-renderer-args=--count=2")
    expected = python_outcome(helm.objects(chart), {"gpu": {"count": 2}})
    assert comparable(helm.objects(chart, None, *flags)) == comparable(expected)
