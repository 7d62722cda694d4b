"""`chartgen generate --from`: changed manifests come into the chart, and no edit is lost."""

import base64
import shutil

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.commands.generate.planning import plan_follow
from chartgen.commands.new.from_manifests.base import read_base
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import dump_all
from chartgen.helm.program import Helm
from tests.commands.new.test_new_from import SMALL, new_from
from tests.support.builders import (
    edit,
    find,
    main_container,
    pod,
    read_files,
    workload,
    write_chart,
    write_files,
)
from tests.support.tools import HelmCli, chartgen, read_yaml, refused

BASE = "chartgen-base.lock"
PASSWORD = "hunter2-hunter2"
# Charts in use hold this format, so never change this text.
FIRST_BASE = """\
apiVersion: chartgen/v2
name: app
layout:
  Deployment.apps/web: {file: templates/web.yaml, values: [web], key: web, containers: {"": main}}
settings: {enabled: true, vendor: nvidia, count: 1}
config:
  templates: [templates/web.yaml]
  profiles: [nvidia]
  kinds: []
  workloads: {web: {templates: [templates/web.yaml]}}
  snapshot: {}
hashes: {crds/toys.yaml: 0a1b}
files:
  values.yaml: |
    replicaCount: 2
"""


def server(name="web", gpus=1):
    resources = {"limits": {"cpu": "1", "nvidia.com/gpu": gpus}}
    container = {"resources": resources, "workingDir": "/srv", "ports": [{"containerPort": 80}]}
    manifest = workload(name=name, container=container, hostname="one", subdomain="inner")
    manifest["spec"]["replicas"] = 2
    return manifest


def plain(kind, name, **fields):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **fields}


def crd(scope="Namespaced"):
    fields = {"apiVersion": "apiextensions.k8s.io/v1", "spec": {"scope": scope}}
    return plain("CustomResourceDefinition", "toys.example.com", **fields)


def first_objects():
    return {
        "web": server(),
        "config": plain("ConfigMap", "settings", data={"mode": "fast"}),
        "secret": plain("Secret", "login", stringData={"password": PASSWORD}),
        "crd": crd(),
    }


class Chart:
    """A chart, and the manifests that it follows."""

    def __init__(self, root):
        self.root, self.source = root, first_objects()
        self.web = self.source["web"]
        self.values, self.template = root / "values.yaml", root / "templates/deployment.yaml"

    def follow(self, *flags, expect=0):
        manifests = dump_all(self.source.values())
        return chartgen(
            "generate", self.root, "--from", "-", *flags, stdin=manifests, expect=expect
        )

    def objects(self, helm=None):
        placeholders = self.root / "ci/placeholder-values.yaml"
        flags = ("-f", placeholders) if placeholders.exists() else ()
        return (helm or HelmCli("helm3")).objects(self.root, None, *flags)

    def gpus(self):
        workloads = (each for each in self.objects() if each["kind"] == "Deployment")
        return {
            each["metadata"]["name"]: main_container(each)["resources"]["limits"]["nvidia.com/gpu"]
            for each in workloads
        }

    def data(self, name="values.yaml"):
        return read_yaml((self.root / name).read_text())[0]


@pytest.fixture(scope="module")
def first_chart(tmp_path_factory):
    root = tmp_path_factory.mktemp("first") / "app"
    new_from(root, first_objects().values(), *SMALL)
    return root


@pytest.fixture
def chart(first_chart, tmp_path):
    return Chart(shutil.copytree(first_chart, tmp_path / "app"))


@pytest.fixture(scope="module")
def second_chart(first_chart, tmp_path_factory):
    chart = Chart(shutil.copytree(first_chart, tmp_path_factory.mktemp("second") / "app"))
    chart.source["worker"] = server("worker", gpus=2)
    chart.follow()
    return chart


@pytest.fixture
def with_worker(second_chart, tmp_path):
    """The chart after its manifests have gained a second workload."""
    chart = Chart(shutil.copytree(second_chart.root, tmp_path / "app"))
    chart.source["worker"] = second_chart.source["worker"]
    return chart


@pytest.mark.slow
def test_both_edits_stay_and_the_change_comes(chart, newest_helm):
    edit(chart.template, "\nspec:\n", "\nspec:\n  minReadySeconds: 7\n")
    edit(chart.values, "replicaCount: 2", "# For the peak.\nreplicaCount: 5")
    edit(chart.root / "Chart.yaml", "0.1.0", "0.2.0")
    edit(chart.root / "chartgen.yaml", "profiles:", "# Ours.\nprofiles:")
    chart.source["web"] = server(gpus=2)
    main_container(chart.source["web"]).update(image="example.com/app:2", workingDir="/opt")
    chart.follow("--helm", newest_helm.path)
    web = find(chart.objects(newest_helm), "Deployment")
    assert (web["spec"]["minReadySeconds"], web["spec"]["replicas"]) == (7, 5)
    container = main_container(web)
    assert (container["image"], container["workingDir"]) == ("example.com/app:2", "/opt")
    assert container["resources"]["limits"]["nvidia.com/gpu"] == 2
    assert "# For the peak.\nreplicaCount: 5" in chart.values.read_text()
    assert "# Ours." in (chart.root / "chartgen.yaml").read_text()
    assert chart.data("Chart.yaml")["version"] == "0.2.0"
    chart.follow("--check")


@pytest.mark.slow
def test_check_and_diff_write_nothing(chart):
    before = read_files(chart.root)
    chart.web["spec"]["replicas"] = 3
    assert f"Run `chartgen generate {chart.root} --from -`" in chart.follow("--check", expect=1).err
    assert "\n-replicaCount: 2\n+replicaCount: 3\n" in chart.follow("--diff", expect=1).out
    chartgen("generate", chart.root)
    assert read_files(chart.root) == before


@pytest.mark.slow
def test_a_second_workload_comes_and_goes_and_the_flat_values_stay(first_chart, with_worker):
    before, chart = read_files(first_chart), with_worker
    assert chart.gpus() == {"web": 1, "worker": 2}
    assert chart.data()["replicaCount"] == chart.data()["worker"]["replicaCount"] == 2
    assert chart.template.read_bytes() == before["templates/deployment.yaml"]
    del chart.source["worker"]
    chart.follow()
    assert read_files(chart.root) == before


@pytest.mark.slow
def test_a_second_workload_does_not_hide_an_edited_count(chart):
    edit(chart.values, "nvidia.com/gpu: 1", "nvidia.com/gpu: 4")
    chart.source["worker"] = server("worker", gpus=2)
    chart.follow()
    assert chart.gpus() == {"web": 4, "worker": 2}


@pytest.mark.slow
def test_conflicts_are_shown_until_they_are_settled(chart):
    edit(chart.template, "hostname: one", "hostname: mine")
    edit(chart.values, "replicaCount: 2", "replicaCount: 5")
    edit(chart.values, "nvidia.com/gpu: 1", "nvidia.com/gpu: 4")
    edit(chart.root / "crds/toys.example.com.yaml", "spec:", "# Mine.\nspec:")
    web = server(gpus=2)
    web["spec"]["replicas"], pod(web)["hostname"] = 3, "two"
    main_container(web)["workingDir"] = "/opt"
    chart.source |= {"web": web, "crd": crd("Cluster")}
    for flags in ((), ("--check",)):
        said = chart.follow(*flags, expect=1).err
        assert said.count("warning[edit-conflict]") == 4
        for theirs in ("+      hostname: two", "replicaCount: 3", "gpu: 2", "+  scope: Cluster"):
            assert theirs in said
        assert "Out of date" not in said and "Your edits clash with 4 changes" in said
    web = find(chart.objects(), "Deployment")
    assert (pod(web)["hostname"], main_container(web)["workingDir"]) == ("mine", "/opt")
    edit(chart.values, "replicaCount: 5", "replicaCount: 3")
    assert chart.follow("--keep-mine").err.count("warning[edit-chosen]") == 3
    assert "edit-" not in chart.follow("--check").err
    assert chart.gpus() == {"web": 4}


@pytest.mark.slow
def test_an_edited_file_outlives_its_object_with_its_values_helpers_and_gpu(chart):
    assert '"app.image"' in chart.template.read_text()
    edit(chart.template, "hostname: one", "hostname: mine")
    del chart.source["web"], chart.source["config"], chart.source["crd"]
    said = chart.follow(expect=1).err
    assert "you edited this file" in said and "note[value-still-used]" in said
    assert "settings" not in {each["metadata"]["name"] for each in chart.objects()}
    assert chart.gpus() == {"web": 1}
    assert "config" not in chart.data() and not list(chart.root.glob("crds/*"))
    chart.template.unlink()
    chart.follow()
    assert "image" not in chart.data()
    assert '"app.image"' not in (chart.root / "templates/_helpers.tpl").read_text()
    assert not chart.data("chartgen.yaml")["templates"]


@pytest.mark.slow
def test_a_workload_that_stays_beside_another_keeps_its_count(with_worker):
    chart = with_worker
    edit(chart.template, "hostname: one", "hostname: mine")
    before = find(chart.objects(), "Deployment", "web")
    del chart.source["web"]
    chart.follow("--keep-mine")
    assert chart.gpus() == {"web": 1, "worker": 2}
    assert find(chart.objects(), "Deployment", "web") == before
    chart.follow("--check")


@pytest.mark.slow
def test_an_edit_for_one_of_two_workloads_stops_the_merge_when_the_other_goes(with_worker):
    chart = with_worker
    edit(chart.values, "worker: {}", "worker: {count: 3}")
    before = read_files(chart.root)
    del chart.source["web"]
    assert "error[edit-has-no-place]" in chart.follow(expect=2).err
    assert read_files(chart.root) == before


def test_a_base_in_the_first_format_opens(chart):
    (chart.root / BASE).write_text(FIRST_BASE)
    base = read_base(Draft(chart.root))
    assert (base.name, base.files) == ("app", {"values.yaml": "replicaCount: 2\n"})


@pytest.mark.slow
def test_a_merge_that_breaks_the_chart_is_not_written(chart):
    own = chart.root / "templates/own.yaml"
    own.write_text('{{ if gt (int .Values.replicaCount) 2 }}{{ fail "too many" }}{{ end }}\n')
    before = read_files(chart.root)
    chart.web["spec"]["replicas"] = 3
    said = chart.follow(expect=2).err
    assert "error[merge-breaks-chart]" in said and "too many" in said
    assert read_files(chart.root) == before


@pytest.mark.slow
def test_secret_data_is_in_no_file_or_message(chart):
    encoded = base64.b64encode(PASSWORD.encode()).decode()
    chart.source["secret"]["data"] = {"token": encoded}
    runs = [chart.follow("--diff", expect=1), chart.follow()]
    assert set(chart.data()["secret"]["data"]) == {"password", "token"}
    files = (text.decode() for text in read_files(chart.root).values() if text is not True)
    everything = "".join([*files, *(run.out + run.err for run in runs)])
    assert PASSWORD not in everything and encoded not in everything


@pytest.mark.slow
def test_a_checkout_with_crlf_follows_and_keeps_its_line_endings(chart):
    files = [path for path in chart.root.rglob("*") if path.is_file()]
    for path in files:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    edit(chart.template, "hostname: one", "hostname: mine")
    main_container(chart.web).update(workingDir="/opt", args=["serve"])
    chart.source["crd"] = crd("Cluster")
    chart.follow()
    container = main_container(find(chart.objects(), "Deployment"))
    assert (container["workingDir"], container["args"]) == ("/opt", ["serve"])
    assert not [path for path in files if b"\n" in path.read_bytes().replace(b"\r\n", b"")]


def test_the_base_is_small_and_unpackaged(chart):
    assert list(chart.data(BASE)["hashes"]) == ["crds/toys.example.com.yaml"]
    assert str(chart.root.parent.parent) not in (chart.root / BASE).read_text()
    assert f"\n{BASE}\n" in (chart.root / ".helmignore").read_text()
    assert f"/{BASE} linguist-generated" in (chart.root / ".gitattributes").read_text()


def test_a_base_that_cannot_be_used_is_explained(chart):
    command, base = ("generate", chart.root, "--from", "-"), chart.root / BASE
    edit(base, "{file:", "{fill:")
    refused("invalid-config", *command)
    edit(base, "layout:", "<<<<<<< HEAD\nlayout:")
    assert "either side" in refused("merge-conflict", *command)
    base.unlink()
    refused("not-from-manifests", *command)


@pytest.mark.slow
def test_a_detached_chart_follows_without_gaining_gpu_values(chart):
    chartgen("detach", chart.root)
    edit(chart.values, "replicaCount: 2", "replicaCount: 2\nhost: mine")
    edit(chart.template, "hostname: one", "hostname: {{ .Values.host }}")
    chart.source["worker"] = server("worker")
    main_container(chart.source["worker"])["resources"] = {"limits": {"amd.com/gpu": 1}}
    assert "style-is-wrap" not in chart.follow().err
    assert "gpu" not in chart.data() and not (chart.root / "chartgen.lock").exists()
    assert "Deployment.apps/worker" in chart.data(BASE)["layout"]
    assert pod(find(chart.objects(), "Deployment", "web"))["hostname"] == "mine"


@pytest.mark.slow
def test_a_detached_chart_gets_the_same_reports(chart, tmp_path):
    chartgen("detach", chart.root)
    edit(chart.template, "hostname: one", "hostname: mine")
    own = '{{ if gt (int .Values.replicaCount) 2 }}{{ fail "too many" }}{{ end }}\n'
    (chart.root / "templates/own.yaml").write_text(f"# {PASSWORD}\n{own}")
    chart.web["spec"]["replicas"], pod(chart.web)["hostname"] = 3, "two"
    write_files(tmp_path, {"in.yaml": dump_all(chart.source.values())})
    merge = plan_follow(chart.root, [str(tmp_path / "in.yaml")], Helm(), keep_mine=True)
    codes = {each.code for each in (*merge.draft.diagnostics, *merge.conflicts, *merge.faults)}
    assert {"secret-left-out", "secret-copy-remains"} <= codes
    assert {"edit-chosen", "merge-breaks-chart"} <= codes


@pytest.mark.slow
def test_force_and_a_folder_of_profiles_reach_every_step(chart, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"team/acme.yaml": "resourceName: acme.io/gpu\n"})
    edit(chart.root / "chartgen.yaml", "profiles: [", "profiles: [acme, ")
    edit(chart.root / "chartgen.lock", "apiVersion:", "<<<<<<< HEAD\napiVersion:")
    assert "[merge-" not in chart.follow("--force", "--vendors-dir", "team").err
    assert "acme.io/gpu" in (chart.root / "templates/chartgen/_table.tpl").read_text()


def test_a_folder_that_chartgen_never_wrote_cannot_follow(tmp_path):
    with pytest.raises(ChartgenError) as raised:
        plan_follow(write_chart(tmp_path), [], Helm())
    assert raised.value.code == "not-attached"


def test_flags_that_do_not_go_together(chart):
    assert "one chart" in chartgen("generate", chart.root, "b", "--from", "-", expect=2).err
    assert "needs --from" in chartgen("generate", chart.root, "--keep-mine", expect=2).err


@pytest.mark.slow
def test_the_moves_follow_the_manifests_and_go_with_the_last_gpu(chart):
    moves, to_amd = chart.root / "templates/chartgen/_lift_table.tpl", ("--set", "gpu.vendor=amd")
    pod(chart.web)["nodeSelector"] = {"cloud.google.com/gke-accelerator": "nvidia-l4"}
    chart.follow()
    assert pod(find(chart.objects(), "Deployment")) == pod(chart.web)
    secrets = ("-f", chart.root / "ci/placeholder-values.yaml")
    moved = find(HelmCli("helm3").objects(chart.root, None, *secrets, *to_amd), "Deployment")
    assert "nodeSelector" not in pod(moved)
    assert moves.exists()
    chart.source["web"] = workload(name="web")
    chart.follow()
    assert not moves.exists()
    assert pod(find(chart.objects(), "Deployment")) == pod(chart.source["web"])
    chart.source["web"] = server()
    chart.follow()
    assert pod(find(chart.objects(), "Deployment")) == pod(server())


@pytest.mark.slow
def test_a_value_that_a_template_reads_is_declared_and_another_is_named(chart):
    edit(chart.values, "replicaCount: 2", "replicaCount: 2\nhost: mine")
    edit(chart.template, "hostname: one", "hostname: {{ .Values.host }}")
    chartgen("generate", "--check", chart.root, expect=1)
    chart.web["spec"]["replicas"] = 3
    assert "merge-not-checked" not in chart.follow().err
    assert pod(find(chart.objects(), "Deployment"))["hostname"] == "mine"
    edit(chart.values, "  tag:", "  tga: '2'\n  tag:")
    assert "warning[value-not-declared]" in chartgen("generate", chart.root).err
    assert "tga" not in (chart.root / "values.schema.json").read_text()
