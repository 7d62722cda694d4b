"""A chart on a library renders as one with its own engine does, and holds next to nothing."""

import contextlib
import functools
import http.server
import json
import shutil
import threading

import pytest

from chartgen.commands.snapshot.suite import Suite
from chartgen.files.yaml import dump_all
from chartgen.helm.driver import BatchCase
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from tests.chart.generating import generated_chart
from tests.chart.test_footprint import lines_added
from tests.support.builders import (
    comparable,
    deployment_template,
    edit,
    find,
    main_container,
    pod,
    read_files,
    write_chart,
    write_files,
)
from tests.support.custom_resources import MPI_JOB
from tests.support.sampling import covering, share_of
from tests.support.snapshots import FEW_AXES, configure
from tests.support.tools import EXAMPLES, HELMS, HelmCli, chartgen, read_yaml, refused

ON = {"enabled": True}
TWO = {"templates/agent.yaml": deployment_template("agent", "DaemonSet")}
SAMPLES = [
    {},
    ON,
    {**ON, "vendor": "amd", "access": "dra", "deviceMemory": "40Gi"},
    {**ON, "clusterPlatform": "aks", "deviceModels": ["a100"], "nvidia": {"env": []}},
    {**ON, "createRuntimeClass": True, "nvidia": {"extraTolerations": [{"key": "a"}]}},
    {**ON, "nvidia": {"runtimeClassName": None, "tolerations": None}},
]
SUM = "metadata:\n  annotations: {sum: '{{ toYaml .Values | sha1sum }}'}\n"
CHECKSUM = deployment_template().replace("metadata:\n", SUM, 1)
CLOSED = {"type": "object", "additionalProperties": False, "properties": {"replicas": {}}}
ASKING = """\
{{- $question := dict "root" . "workload" "agent" "kind" "DaemonSet" }}
apiVersion: v1
kind: ConfigMap
metadata: {name: asked}
data:
  text: {{ include (print .Template.BasePath "/chartgen/_engine.tpl") $question | quote }}
"""


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """A repository with the library, and with twins of the plain chart."""
    root = write_files(tmp_path_factory.mktemp("library"), {".git/HEAD": ""})
    with contextlib.chdir(root):
        chartgen("new", "gpu-lib", "--as-library")
        chartgen("attach", "--style=wrap", write_chart(root / "own"))
        chartgen("attach", "--style=wrap", write_chart(root / "shared"), "--library", "gpu-lib")
        build(root / "shared")
    return root


@pytest.fixture(autouse=True)
def library(originals, tmp_path, monkeypatch):
    shutil.copytree(originals / "gpu-lib", tmp_path / "gpu-lib")
    monkeypatch.chdir(write_files(tmp_path, {".git/HEAD": ""}))


@pytest.fixture
def plain_twins(originals, tmp_path):
    return [shutil.copytree(originals / name, tmp_path / name) for name in ("own", "shared")]


def build(chart):
    HelmCli("helm3")("dependency", "update", "--skip-refresh", chart)
    return chart


def twins(tmp_path, files=None, *flags):
    """The same chart with an engine of its own, and on the library."""
    own = write_chart(tmp_path / "own", files)
    chartgen("attach", "--style=wrap", own, *flags)
    shared = shutil.copytree(own, tmp_path / "shared")
    use_library(shared)
    chartgen("generate", shared)
    return own, build(shared)


def outcomes(helm, chart, samples=SAMPLES):
    return [comparable(helm.outcome(chart, {"gpu": gpu})) for gpu in samples]


def use_library(chart):
    edit(chart / "chartgen.yaml", "valuesKey:", "library: ../gpu-lib\nvaluesKey:")


@pytest.mark.slow
def test_a_new_helm_chart_gains_at_most_120_lines(tmp_path):
    HelmCli("helm3")("create", "app")
    assert sum(lines_added(tmp_path / "app", "--library", "gpu-lib").values()) <= 120


@pytest.mark.parametrize(
    "gpu", [{"enabeld": True}, {**ON, "nvidia": {"envs": []}}, {**ON, "count": "a"}]
)
def test_a_misspelt_key_fails_in_plain_helm(plain_twins, helm, gpu):
    _, shared = plain_twins
    assert helm.outcome(shared, {"gpu": gpu}) == "invalid-values"


@pytest.mark.slow
def test_the_matrix_is_the_same(tmp_path):
    helm = HelmCli("helm3")
    daemonset = (EXAMPLES / "daemonset.yaml").read_text()
    own, shared = twins(tmp_path, {"templates/agent.yaml": daemonset}, "--all")
    shutil.rmtree(shared / "charts")  # A batch reads the library from its folder.
    cases = [
        BatchCase(case.values)
        for case in share_of(covering(Suite(own).matrix.cases, seed="library"), 0, 2)
    ]
    batches = [ScratchChart(Helm(helm.path), c).driver().render({}, cases) for c in (own, shared)]
    assert batches[0] == batches[1]
    assert len(cases) > 20 and sum(isinstance(each, list) for each in batches[0]) > 10


@pytest.fixture
def repository(tmp_path):
    """The address of a chart repository on loopback that holds the library."""
    HelmCli("helm3")("package", "gpu-lib", "--destination", "repository")
    HelmCli("helm3")("repo", "index", "repository")
    handler = functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=tmp_path / "repository"
    )
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.slow
def test_from_a_folder_a_package_and_a_repository(tmp_path, plain_twins, repository):
    own, shared = plain_twins
    remote = write_chart(tmp_path / "remote")
    chartgen("attach", "--style=wrap", remote, "--library", "gpu-lib", "--repository", repository)
    shutil.rmtree("gpu-lib")
    for turn, helm in enumerate(map(HelmCli, HELMS)):
        helm("package", shared, "--destination", "packed")
        helm("dependency", "update", remote)
        chartgen("generate", "--check", remote)
        samples = [ON, *share_of(SAMPLES[2:], turn, len(HELMS))]
        expected = outcomes(helm, own, samples)
        assert outcomes(helm, shared, samples) == expected
        for chart in (tmp_path / "packed/app-0.1.0.tgz", remote):
            assert outcomes(helm, chart, [ON]) == expected[:1]
        helm("lint", "--strict", remote, values={"gpu": ON})
        shutil.rmtree(remote / "charts")


@pytest.mark.slow
def test_several_workloads_and_custom_kinds(tmp_path, newest_helm):
    own, shared = twins(tmp_path, {**TWO, "templates/mpi.yaml": dump_all([MPI_JOB])}, "--all")
    samples = [
        ON,
        {"perWorkload": {"agent": {**ON, "vendor": ["nvidia", "amd"]}}},
        {"perWorkload": {"agnet": ON}},
        {**ON, "targets": [{"match": "DaemonSet/*"}]},
    ]
    assert outcomes(newest_helm, shared, samples) == outcomes(newest_helm, own, samples)


@pytest.mark.slow
def test_an_adopted_block(tmp_path, newest_helm):
    shared = shutil.copytree(EXAMPLES / "own-gpu-block", tmp_path / "shared")
    adoption = ("--adopt", "--alias", "gpu.number=count")
    chartgen("attach", "--style=wrap", shared, *adoption, "--library", "gpu-lib")
    own = shutil.copytree(shared, tmp_path / "own")
    edit(own / "chartgen.yaml", 'library: "../gpu-lib"\n', "")
    chartgen("generate", own)
    samples = [{}, ON, {**ON, "vendor": "amd", "number": 2}, {**ON, "count": 2}]
    expected = outcomes(newest_helm, own, samples)
    assert main_container(find(expected[2], "Deployment"))["resources"]["limits"] == {
        "amd.com/gpu": 2
    }
    assert outcomes(newest_helm, build(shared), samples) == expected


@pytest.mark.slow
def test_two_versions_under_one_umbrella_make_one_class(tmp_path):
    def add(name):
        metadata = f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n"
        files = {"Chart.yaml": metadata, "templates/app.yaml": deployment_template(name)}
        build(generated_chart(tmp_path / "all/charts" / name, files, library="../../../gpu-lib"))

    add("a")
    write_files(tmp_path, {"team/nvidia.yaml": "extends: nvidia\npriorityClassName: newer\n"})
    edit(tmp_path / "gpu-lib/Chart.yaml", "0.1.0", "0.2.0")
    chartgen("generate", "gpu-lib", "--vendors-dir", "team")
    add("b")
    write_files(tmp_path, {"all/Chart.yaml": "apiVersion: v2\nname: all\nversion: 1.0.0\n"})
    gpu = {"gpu": {**ON, "createRuntimeClass": True}}
    for helm in map(HelmCli, HELMS):
        objects = helm.objects("all", {"a": gpu, "b": gpu})
        classes = [pod(find(objects, "Deployment", name)).get("priorityClassName") for name in "ab"]
        assert classes == [None, "newer"]
        assert [each["kind"] for each in objects].count("RuntimeClass") == 1


def test_a_pair_that_does_not_match_says_what_to_run(plain_twins, newest_helm):
    _, shared = plain_twins
    edit(shared / "templates/chartgen/_engine.tpl", '"interface" 2', '"interface" 0')
    said = newest_helm("template", shared, expect=1).err
    assert "error[library-mismatch]" in said and "chartgen generate" in said


@pytest.mark.slow
def test_there_and_back_keeps_the_objects_and_the_edits(tmp_path, newest_helm):
    chart = write_chart(tmp_path / "app", TWO)
    chartgen("attach", "--style=wrap", chart, "--all")
    own = "gpu:\n  nvidia: {runtimeClassName: mine, openclIcd: {filename: ''}}\n"
    edit(chart / "values.yaml", "gpu:\n", own)
    samples = [ON, SAMPLES[4]]
    expected = outcomes(newest_helm, chart, samples)
    settings = (chart / "chartgen.yaml").read_text()
    use_library(chart)
    chartgen("generate", chart)
    assert outcomes(newest_helm, build(chart), samples) == expected
    assert "NVIDIA_VISIBLE" not in str(read_files(chart)) and not (chart / "GPU.md").exists()
    write_files(chart, {"chartgen.yaml": settings})
    assert "note[dependencies-changed]" in chartgen("generate", chart).err
    shutil.rmtree(chart / "charts")
    assert outcomes(newest_helm, chart, samples) == expected


def test_a_move_that_would_change_the_pods_is_refused(tmp_path):
    write_files(tmp_path, {"team/nvidia.yaml": "extends: nvidia\npriorityClassName: a\n"})
    chart = generated_chart(tmp_path / "app", vendors_dirs=("../team",))
    use_library(chart)
    refused("library-differs", "generate", chart)


@pytest.mark.slow
def test_a_move_changes_no_checksum_of_the_values(tmp_path, newest_helm):
    chartgen(
        "attach",
        "--style=wrap",
        chart := write_chart(tmp_path / "app", {"templates/app.yaml": CHECKSUM}),
    )
    before = outcomes(newest_helm, chart, [{}, {"enabled": True}])
    use_library(chart)
    chartgen("generate", chart)
    assert outcomes(newest_helm, build(chart), [{}, {"enabled": True}]) == before


def test_moving_an_installed_chart_restarts_no_pod(plain_twins, cluster):
    helm, (chart, _) = cluster.helm("helm4"), plain_twins
    values = {"gpu": {**ON, "clusterPlatform": "eks"}}
    helm("install", "demo", chart, values=values)
    use_library(chart)
    chartgen("generate", chart)
    helm("upgrade", "demo", build(chart), values=values)
    assert cluster.get("Deployment", "demo-app")["metadata"]["generation"] == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "files",
    [
        {"values.schema.json": json.dumps(CLOSED, indent=2)},
        {"Chart.yaml": "apiVersion: v1\nname: app\nversion: 0.1.0\n"},
        {"templates/app.yaml": CHECKSUM},
    ],
    ids=["closed schema", "old chart", "checksum"],
)
def test_off_is_as_before_and_detach_restores_every_byte(tmp_path, newest_helm, files):
    chart = write_chart(tmp_path / "app", files)
    before, objects = read_files(chart), newest_helm.objects(chart)
    chartgen("attach", "--style=wrap", chart, "--library", "gpu-lib")
    chartgen("generate", "--check", chart)
    built = build(shutil.copytree(chart, tmp_path / "built"))
    assert newest_helm.objects(built) == objects
    assert "nvidia.com/gpu" in str(newest_helm.objects(built, {"gpu": ON}))
    chartgen("detach", chart)
    assert read_files(chart) == before


def test_a_library_must_be_one_and_not_be_named_like_the_key(tmp_path):
    refused("not-a-library", "new", "gpu", "--as-library")
    refused("not-a-library", "attach", write_chart(tmp_path / "app"), "--library", "app")
    refused("detach-unsafe", "detach", "gpu-lib")


@pytest.mark.slow
def test_a_folder_of_charts_takes_a_new_toleration_by_versions_alone(tmp_path):
    project = "apiVersion: chartgen/v2\nproject: {vendorsDirs: [team]}\n"
    write_files(tmp_path, {"chartgen.yaml": project, "team/.keep": ""})
    for number in range(2):
        chartgen("new", f"charts/app{number}", "--library", "gpu-lib")
    write_chart(tmp_path / "charts/other")
    assert "Went through 3 charts, and passed over 1" in chartgen("generate", "--check").err
    chartgen("generate", "--check", "charts/app1", "charts/other")
    before = read_files(tmp_path / "charts")
    write_files(tmp_path, {"team/nvidia.yaml": "extends: nvidia\ntolerations: [{key: team}]\n"})
    edit(tmp_path / "gpu-lib/Chart.yaml", "0.1.0", "0.1.1")
    chartgen("generate", "--check", expect=1)
    chartgen("generate")
    after = read_files(tmp_path / "charts")
    assert {str(n).rpartition("/")[2] for n in after if after[n] != before[n]} == {"Chart.yaml"}
    app = find(HelmCli("helm4").objects(build("charts/app0"), {"gpu": ON}), "Deployment")
    assert {"key": "team"} in pod(app)["tolerations"]


@pytest.mark.slow
def test_snapshots_of_a_folder_of_charts_need_no_built_library(tmp_path):
    one_case = FEW_AXES | {"gpu.vendor": ["nvidia"], "gpu.access": ["auto"]}
    for name in ("a", "b"):
        generated_chart(tmp_path / "charts" / name, library="../../gpu-lib")
        configure(tmp_path / "charts" / name, axes=one_case, options=False)
    assert "Went through 2 charts, and passed over 1" in chartgen("snapshot", ".", "--update").err
    edit(tmp_path / "charts/b/templates/app.yaml", "app:1.2", "app:1.3")
    done = chartgen("snapshot", "charts", "--format", "json", expect=1)
    changed = {each["chart"]: bool(each["changes"]) for each in json.loads(done.out)["charts"]}
    assert changed == {"charts/a": False, "charts/b": True}


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--library", "gpu-lib"]], ids=["own", "library"])
def test_attach_again_adds_a_workload(tmp_path, newest_helm, flags):
    chart = write_chart(tmp_path / "app", TWO)
    chartgen("attach", "--style=wrap", chart, "--template", "app.yaml", *flags)
    chartgen("attach", chart, "--all")
    refused("already-attached", "attach", chart, "--all")
    chartgen("generate", "--check", chart)
    objects = newest_helm.objects(build(chart), {"gpu": {"perWorkload": {"agent": ON}}})
    assert find(objects, "DaemonSet", "agent-nvidia")
    assert "resources" not in main_container(find(objects, "Deployment"))


@pytest.mark.slow
def test_a_chart_from_manifests_follows_them_on_the_library(tmp_path, newest_helm):
    source = shutil.copy(EXAMPLES / "gke-deployment.yaml", tmp_path / "in.yaml")
    chartgen("new", "app", "--from", source, "--style=wrap")
    expected = newest_helm.objects("app")
    use_library(tmp_path / "app")
    chartgen("generate", "app")
    assert newest_helm.objects(build("app")) == expected
    edit(source, "nvidia.com/gpu: 2", "nvidia.com/gpu: 4")
    assert "warning[merge" not in chartgen("generate", "app", "--from", source).err
    assert (
        main_container(find(newest_helm.objects("app"), "Deployment"))["resources"]["limits"][
            "nvidia.com/gpu"
        ]
        == 4
    )


def test_global_values_reach_a_chart_unless_it_has_its_own(plain_twins, helm):
    shared = {"clusterPlatform": "eks", "nvidia": {"env": [{"name": "A"}], "podLabels": {"a": "b"}}}
    for chart in plain_twins:
        app = find(helm.objects(chart, {"global": {"gpu": shared}, "gpu": ON}), "Deployment")
        assert "runtimeClassName" not in pod(app)
        assert main_container(app)["env"] == [{"name": "A"}]
        own = {**ON, "clusterPlatform": "k3s", "nvidia": {"env": [], "podLabels": {"c": "d"}}}
        app = find(helm.objects(chart, {"global": {"gpu": shared}, "gpu": own}), "Deployment")
        assert pod(app)["runtimeClassName"] == "nvidia" and "env" not in main_container(app)
        assert app["spec"]["template"]["metadata"]["labels"].keys() >= {"a", "c"}


@pytest.mark.slow
def test_a_charts_own_template_can_ask_the_engine(tmp_path, newest_helm):
    answers = [
        ({}, (False, "", 0, "")),
        (ON, (True, "nvidia", 0, "host")),
        (
            {"perWorkload": {"agent": {**ON, "vendor": "amd", "count": 2}}},
            (True, "amd", 2, "devicePlugin"),
        ),
        ({**ON, "perWorkload": {"agent": {"enabled": False}}}, (False, "", 0, "")),
    ]
    for chart in twins(tmp_path, TWO, "--all"):
        write_files(chart, {"templates/asking.yaml": ASKING})
        for gpu, answer in answers if chart.name == "own" else answers[2:3]:
            objects = newest_helm.objects(chart, {"gpu": gpu})
            text = find(objects, "ConfigMap", "asked")["data"]["text"]
            keys = ("enabled", "vendor", "count", "access")
            assert read_yaml(text) == [dict(zip(keys, answer, strict=True))]
        edit(chart / "templates/asking.yaml", '"agent"', '"agnet"')
        assert newest_helm.outcome(chart) == "unknown-workload"


def test_a_changed_library_says_what_its_charts_need(tmp_path):
    root = tmp_path / "engine"
    chartgen("new", root, "--as-library")
    assert "library-changed" not in chartgen("generate", root).err
    edit(root / "chartgen.yaml", "custom]", "custom, gaudi]")
    assert "[library-changed]" in chartgen("generate", root).err
