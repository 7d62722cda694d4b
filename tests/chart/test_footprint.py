"""A chart gains few lines: only the parts that it can use, under names of their own."""

import difflib
import re
import shutil

import pytest
from chartgen.chart.generated.defaults_file import read_profile_defaults
from chartgen.settings.features import FEATURES

from chartgen.files.yaml import dump, dump_all, load_map
from chartgen.settings.profiles import load_profiles
from tests.support.builders import (
    deployment_template,
    echo_chart,
    edit,
    find,
    main_container,
    names,
    pod,
    read_files,
    workload,
    write_chart,
    write_files,
)
from tests.support.custom_resources import CUSTOM_RESOURCES
from tests.support.engines import Engines
from tests.support.tools import OLDEST_HELM, HelmCli, chartgen, refused, run

ON = {"enabled": True}
DAEMONSET = {"templates/app.yaml": deployment_template(kind="DaemonSet")}
# For each feature that has values, some that need it.
NEEDING = {
    "dra": {"access": "dra"},
    "deviceModels": {"deviceModels": ["l4"]},
    "deviceShares": {"deviceShare": "1g.10gb"},
    "fastNetworks": {"fastNetwork": "infiniband"},
    "queues": {"queueName": "team"},
    "imageRules": {"amd": {"imageRules": []}},
    "sharedMemory": {"sharedMemory": "1Gi"},
    "extraEntries": {"nvidia": {"extraEnv": [{"name": "A"}]}},
    "images": {"nvidia": {"imageTagSuffix": "-cuda"}},
    "resources": {"nvidia": {"resources": {"limits": {"memory": "1Gi"}}}},
    "targets": {"targets": [{"match": "*", "count": 2}]},
    "customKinds": {"workloadKinds": [{"group": "a.b", "kind": "C", "pools": [{"podSpec": "."}]}]},
}


def lines_added(chart, *flags):
    """Attach, and count the lines that each changed file gains."""
    before = read_files(chart)
    chartgen("attach", chart, *flags)
    added = {}
    for name, data in read_files(chart).items():
        if data is not True and data != before.get(name):
            old, new = (each.decode().splitlines() for each in (before.get(name, b""), data))
            added[name] = sum(line.startswith("+ ") for line in difflib.ndiff(old, new))
    return added


def generated_text(chart):
    return "".join(path.read_text() for path in (chart / "templates/chartgen").iterdir())


def test_attach_to_a_new_helm_chart_is_a_small_diff(tmp_path):
    HelmCli("helm3")("create", tmp_path / "app")
    added = lines_added(tmp_path / "app")
    run("git", "init", cwd=tmp_path)

    def is_marked(name):
        asked = ("git", "check-attr", "linguist-generated", "gitlab-generated", "--", f"app/{name}")
        return run(*asked, cwd=tmp_path).out.count(": set\n") == 2

    assert len(added) <= 12
    assert sum(count for name, count in added.items() if not is_marked(name)) <= 120
    assert not is_marked("values.yaml") and not is_marked("chartgen.yaml")


def test_a_minimal_chart_gains_far_fewer_lines(tmp_path):
    full = lines_added(write_chart(tmp_path / "full", DAEMONSET))
    minimal = lines_added(write_chart(tmp_path / "minimal", DAEMONSET), "--minimal")
    assert sum(minimal.values()) < 0.7 * sum(full.values())


@pytest.mark.parametrize("flags", [[], ["--no-schema"], ["--profile=neuron", "--profile=tpu"]])
def test_no_generated_line_is_over_200_characters(tmp_path, flags):
    chartgen("attach", write_chart(tmp_path, DAEMONSET), *flags)
    files = {name: data for name, data in read_files(tmp_path).items() if data is not True}
    assert [name for name, data in files.items() if max(map(len, data.splitlines())) > 200] == []


@pytest.mark.parametrize(
    ("choice", "expected"),
    [({}, ["a"]), ({"container": "b*"}, ["b-1"]), ({"containers": ["b-1", "c"]}, ["b-1", "c"])],
    ids=str,
)
@pytest.mark.parametrize("features", [(), [n for n in FEATURES if n != "targets"]], ids=len)
def test_a_single_choice_without_targets_takes_every_workload(tmp_path, features, choice, expected):
    choices = {"app": {"templates": ["templates/app.yaml"], **choice}}
    chart = echo_chart(tmp_path, features=features, profiles=("nvidia",), workloads=choices)
    containers = [{"name": name} for name in ("a", "b-1", "c")]
    manifests = [workload(kind, containers=containers) for kind in ("Deployment", "Job")]
    for helm in (HelmCli("helm4"), HelmCli(OLDEST_HELM)):
        objects = helm.objects(chart, {"gpu": ON, "manifests": dump_all(manifests)})
        for kind in ("Deployment", "Job"):
            found = pod(find(objects, kind))["containers"]
            assert names(each for each in found if "resources" in each) == expected
        assert helm.outcome(chart, {"gpu": ON, "manifests": ""}) == "no-workload-on"


def test_the_defaults_read_back_with_their_catalogues(tmp_path):
    chartgen("attach", write_chart(tmp_path))
    stored, shipped = read_profile_defaults(tmp_path)["amd"], load_profiles()["amd"].data
    assert all(stored[key] == shipped[key] for key in ("nodeLabels", "modelLabels", "models"))


def test_the_engine_holds_only_what_the_chart_can_use(tmp_path):
    ray = {"templates/app.yaml": dump(CUSTOM_RESOURCES[0][0])}
    for name, files in {"plain": {}, "agent": DAEMONSET, "ray": ray}.items():
        chartgen("attach", write_chart(tmp_path / name, files), "--all")
    plain, agent, ray = (generated_text(tmp_path / name) for name in ("plain", "agent", "ray"))
    assert "daemonset-split" in agent and "daemonset-split" not in plain
    assert "surging-rollout" in plain and "surging-rollout" not in agent
    assert "headGroupSpec" in ray and "headGroupSpec" not in plain
    assert "pytorchReplicaSpecs" not in ray


def test_the_names_of_the_defines_change_with_the_engine(tmp_path):
    def hashes(name, *flags):
        chartgen("attach", write_chart(tmp_path / name), *flags)
        defines = re.findall(r'define "([^"]*)"', generated_text(tmp_path / name))
        return {re.fullmatch(r"chartgen\.([0-9a-f]{8})\..+", each)[1] for each in defines}

    (one,), (same,), (other,) = hashes("a"), hashes("b"), hashes("c", "--minimal")
    assert one == same != other


def test_a_kind_that_a_value_chooses_is_ready_for_a_split(tmp_path, helm):
    template = deployment_template().replace("kind: Deployment", "kind: {{ .Values.kind }}")
    write_chart(tmp_path, {"templates/app.yaml": template, "values.yaml": "kind: Deployment\n"})
    chartgen("attach", tmp_path, "--minimal")
    assert find(
        helm.objects(tmp_path, {"kind": "DaemonSet", "gpu": ON}), "DaemonSet", "demo-app-nvidia"
    )


def test_a_daemonset_that_the_engine_was_not_made_for_is_an_error(tmp_path, helm):
    chartgen("attach", write_chart(tmp_path))
    edit(tmp_path / "templates/app.yaml", "kind: Deployment", "kind: DaemonSet")
    assert helm.outcome(tmp_path, {"gpu": ON}) == "kind-left-out"
    chartgen("generate", tmp_path)
    assert find(helm.objects(tmp_path, {"gpu": ON}), "DaemonSet", "demo-app-nvidia")


@pytest.mark.parametrize("feature", FEATURES)
def test_a_chart_renders_without_each_feature_and_refuses_its_values(tmp_path, feature):
    features = tuple(name for name in FEATURES if name != feature)
    engines = Engines(tmp_path, features=features, kinds=(), profiles=("nvidia", "amd"))
    assert engines.render(workload("DaemonSet"), vendor=["nvidia", "amd"]).names("DaemonSet")
    for name, gpu in NEEDING.items():
        values = {"gpu": {**ON, **gpu}, "manifests": dump_all([workload()])}
        if feature in (name, FEATURES[name].needs):
            assert engines.helms[0].outcome(tmp_path, values) == "invalid-values"
        else:
            engines.outcome([workload()], gpu, engines.helms[:1])


def test_every_feature_with_values_is_tried():
    assert NEEDING.keys() == {name for name, each in FEATURES.items() if each.keys}


def test_generate_names_the_feature_that_a_value_or_a_profile_needs(tmp_path):
    said = refused("feature-left-out", "new", tmp_path / "a", "--minimal", "--profile", "gaudi")
    assert "needs the feature resources" in said
    chartgen("new", tmp_path / "b", "--minimal")
    edit(tmp_path / "b/values.yaml", "access: auto", "access: dra")
    assert "gpu.access: 'dra' needs" in refused("feature-left-out", "generate", tmp_path / "b")
    edit(tmp_path / "b/chartgen.yaml", "features: []", "features: [dra]")
    chartgen("generate", tmp_path / "b")
    assert find(HelmCli("helm3").objects(tmp_path / "b", {"gpu": ON}), "ResourceClaimTemplate")


@pytest.mark.parametrize("version", ["helm3", "helm4", OLDEST_HELM])
@pytest.mark.parametrize("stands_in_values", [False, True])
def test_null_removes_a_key_wherever_its_default_is(tmp_path, version, stands_in_values):
    chartgen("attach", write_chart(tmp_path))
    if stands_in_values:
        edit(tmp_path / "values.yaml", "  nvidia:\n", "  nvidia:\n    tolerations: [{key: own}]\n")
        chartgen("generate", tmp_path)
    gpu = {**ON, "nvidia": {"tolerations": None, "runtimeClassName": None}}
    spec = pod(find(HelmCli(version).objects(tmp_path, {"gpu": gpu}), "Deployment"))
    assert not spec.keys() & {"tolerations", "runtimeClassName"}


def test_a_profiles_text_stays_text_in_the_generated_defaults(tmp_path, helm):
    text = '{{ fail 1 }} */}} "q" \\ é: #\n'
    vendors = write_files(tmp_path / "v", {"acme.yaml": dump({"image": text})})
    chartgen("attach", write_chart(tmp_path / "app"), "--profile", "acme", "--vendors-dir", vendors)
    deployment = find(helm.objects(tmp_path / "app", {"gpu": ON}), "Deployment")
    assert main_container(deployment)["image"] == text


@pytest.fixture(scope="module")
def without_schema(tmp_path_factory):
    chart = write_chart(tmp_path_factory.mktemp("no-schema"))
    chartgen("attach", chart, "--no-schema")
    assert not (chart / "values.schema.json").exists()
    return chart


@pytest.mark.parametrize(
    ("gpu", "words"),
    [
        ({"vendr": "amd"}, "gpu: unknown key 'vendr'. Did you mean vendor?"),
        ({"nvida": {"env": []}}, "Did you mean nvidia?"),
        ({"vendor": "intel"}, '"intel" is not allowed here. Choose from: nvidia, amd, custom.'),
        ({"vendor": ["amd", "x"]}, "gpu.vendor[1]"),
        ({"access": "hots"}, "Did you mean host?"),
        ({"count": "two"}, "gpu.count: expected a number, got a string."),
        ({"amd": {"tolerations": [{"kye": "a"}]}}, "gpu.amd.tolerations[0]: unknown key 'kye'"),
    ],
)
def test_without_a_schema_the_engine_refuses_unknown_settings(without_schema, helm, gpu, words):
    said = helm("template", without_schema, values={"gpu": {**ON, **gpu}}, expect=1).err
    assert "chartgen error[invalid-values]" in said and words in said


def test_without_a_schema_right_values_pass(without_schema, helm):
    gpu = {**ON, "count": 2, "cdiDevice": None, **NEEDING["resources"], **NEEDING["targets"]}
    assert find(helm.objects(without_schema, {"gpu": gpu}), "ConfigMap")


def test_turning_the_schema_off_and_on_gives_the_file_back(tmp_path):
    own = '{"properties": {"replicas": {}}}\n'
    chart = write_chart(tmp_path / "app", {"values.schema.json": own})
    chartgen("attach", chart)
    attached = shutil.copytree(chart, tmp_path / "attached")
    edit(chart / "chartgen.yaml", "features:", "schema: false\nfeatures:")
    chartgen("generate", chart)
    assert (chart / "values.schema.json").read_text() == own
    edit(chart / "chartgen.yaml", "schema: false\n", "")
    chartgen("generate", chart)
    assert read_files(chart) == read_files(attached)


def test_values_yaml_shows_only_the_keys_that_people_set(tmp_path):
    chartgen("attach", write_chart(tmp_path))
    gpu = load_map((tmp_path / "values.yaml").read_text(), "values.yaml")["gpu"]
    assert list(gpu["nvidia"]) == ["runtimeClassName", "env", "openclIcd"]
    assert "`<vendor>.nodeLabels`" in (tmp_path / "GPU.md").read_text()
