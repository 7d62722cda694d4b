"""A team starts charts from its own starter, and writes chartgen's texts in its own words."""

import shutil

import pytest

from chartgen.settings.config import load_config
from tests.support.builders import deployment_template, edit, find, main_container, write_files
from tests.support.tools import EXAMPLES, chartgen, read_yaml, refused

ON = {"gpu": {"enabled": True}}


@pytest.fixture(autouse=True)
def team(tmp_path, monkeypatch):
    for name in ("starter", "texts"):
        shutil.copytree(EXAMPLES / name, tmp_path / name)
    project = "apiVersion: chartgen/v2\nproject: {starter: starter, templatesDir: texts}\n"
    monkeypatch.chdir(write_files(tmp_path, {"chartgen.yaml": project, ".git/HEAD": ""}))


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--library", "gpu-lib"]])
def test_a_starter_is_named_rendered_and_attached(tmp_path, newest_helm, flags):
    logo = b"\0\0\0\1\xff"
    write_files(tmp_path, {"starter/logo.bin": logo})
    if flags:
        chartgen("new", "gpu-lib", "--as-library")
    assert "style-is-wrap" not in chartgen("new", "charts/shop", "--image", "a/b:1", *flags).err
    chartgen("generate", "--check", "charts/shop")
    newest_helm("dependency", "update", "--skip-refresh", "charts/shop")
    container = main_container(
        find(newest_helm.objects("charts/shop", ON), "Deployment", "demo-shop")
    )
    assert (container["image"], container["resources"]) == (
        "a/b:1",
        {"limits": {"nvidia.com/gpu": 1}},
    )
    assert (tmp_path / "charts/shop/logo.bin").read_bytes() == logo


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "is_noted"), [([], True), (["--style=wrap"], False)])
def test_a_starter_needs_only_a_template_and_an_unasked_wrap_is_noted(tmp_path, flags, is_noted):
    template = deployment_template("<CHARTNAME>", "DaemonSet")
    write_files(tmp_path / "bare", {"templates/a.yaml": template, ".git/HEAD": ""})
    done = chartgen("new", "shop", "--starter", "bare", "--minimal", "--profile=amd", *flags)
    assert ("[style-is-wrap]" in done.err) == is_noted
    (chart,) = read_yaml((tmp_path / "shop/Chart.yaml").read_text())
    assert chart == {"apiVersion": "v2", "name": "shop", "version": "0.1.0"}
    assert "  name: shop\n" in (tmp_path / "shop/templates/a.yaml").read_text()
    assert not (tmp_path / "shop/.git").exists()


@pytest.mark.parametrize(
    "line",
    [
        "[[ nmae ]]",
        "[% if %]",
        "[[ 1 / 0 ]]",
        "[% include 'Chart.yaml' %]",
        "[[ name.__class__.__mro__ ]]",
    ],
)
def test_a_file_that_does_not_render_is_named_with_its_line(tmp_path, line):
    write_files(tmp_path, {"starter/NOTES.md.j2": f"First\n{line}\n"})
    assert "starter/NOTES.md.j2:2" in refused("cannot-render", "new", "shop")
    assert not (tmp_path / "shop").exists()


def test_a_starter_that_helm_refuses_or_that_leads_outside_writes_nothing(tmp_path):
    (tmp_path / "starter/outside.yaml").symlink_to("../chartgen.yaml")
    refused("cannot-read", "new", "shop", "--starter", "starter")
    (tmp_path / "starter/outside.yaml").unlink()
    edit(tmp_path / "starter/templates/deployment.yaml", "| quote", "| qoute")
    assert "deployment.yaml:15" in refused("chart-does-not-render", "new", "shop")
    assert not (tmp_path / "shop").exists()


def test_the_teams_texts_replace_chartgens(tmp_path):
    write_files(tmp_path, {"texts/README.md.j2": "# Our [[ name ]]\n"})
    chartgen("new", "shop", "--from", EXAMPLES / "deployment.yaml", "--style=wrap")
    guide = (tmp_path / "shop/GPU.md").read_text()
    assert "# GPU access" in guide and "We have nvidia, amd, intel, custom nodes." in guide
    assert "# -- Give the workload a GPU. Ask" in (tmp_path / "shop/values.yaml").read_text()
    assert (tmp_path / "shop/README.md").read_text() == "# Our shop\n"
    write_files(tmp_path, {"texts/GPU.md": ""})
    assert "GPU.md.j2" in refused("invalid-config", "generate", "shop")


@pytest.mark.slow
def test_a_starter_keeps_its_version_and_may_use_a_local_chart_and_a_teams_profile(tmp_path):
    chart_yaml = "apiVersion: v2\nname: %s\nversion: 2.0.0\n"
    dependencies = "dependencies: [{name: common, version: 2.0.0, repository: file://../common}]\n"
    files = {
        "mine/Chart.yaml": chart_yaml % "mine" + dependencies,
        "mine/README.md.j2": "# [[ kind ]] for [[ vendors | join ]]\n",
        "mine/templates/a.yaml": deployment_template('{{ include "common.name" . }}'),
        "common/Chart.yaml": chart_yaml % "common" + "type: library\n",
        "common/templates/_a.tpl": '{{ define "common.name" }}a{{ end }}',
        "own/acme.yaml": "resourceName: example.com/chip\n",
    }
    write_files(tmp_path, files)
    flags = ("--kind=Job", "--minimal", "--vendors-dir=own", "--profile=acme")
    chartgen("new", "shop", "--starter=mine", *flags)
    assert (tmp_path / "shop/Chart.yaml").read_text() == chart_yaml % "shop" + dependencies
    readme = (tmp_path / "shop/README.md").read_text()
    assert readme.startswith("# Job for acme\n") and "\n## GPU access\n" in readme
    assert load_config(tmp_path / "shop").vendors_dirs == ("../own",)


def test_the_teams_readme_also_goes_into_the_built_in_starter(tmp_path):
    edit(tmp_path / "chartgen.yaml", "starter: starter, ", "")
    write_files(tmp_path, {"texts/README.md.j2": "# Our [[ name ]]\n"})
    chartgen("new", "shop", "--minimal", "--profile=amd")
    assert (tmp_path / "shop/README.md").read_text() == "# Our shop\n"
