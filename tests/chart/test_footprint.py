"""A chart gains few lines: only the parts that it can use, under names of their own."""

import difflib
import re
import shutil

import pytest

from chartgen.files.yaml import dump, dump_all, load_map
from chartgen.settings.config import DEFAULT_PROFILES
from chartgen.settings.platforms import platform_names
from chartgen.settings.profiles import load_profiles
from tests.chart.generating import generated_chart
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
from tests.support.tools import OLDEST_HELM, ROOT, HelmCli, chartgen, run

ON = {"enabled": True}
DAEMONSET = {"templates/app.yaml": deployment_template(kind="DaemonSet")}


def lines_added(chart, *flags):
    """Attach, and count the lines that each changed file gains."""
    before = read_files(chart)
    chartgen("attach", "--style=wrap", chart, *flags)
    added = {}
    for name, data in read_files(chart).items():
        if data is not True and data != before.get(name):
            old, new = (each.decode().splitlines() for each in (before.get(name, b""), data))
            added[name] = sum(line.startswith("+ ") for line in difflib.ndiff(old, new))
    return added


def generated_text(chart):
    return "".join(path.read_text() for path in (chart / "templates/chartgen").iterdir())


@pytest.mark.slow
def test_attach_to_a_new_helm_chart_is_a_small_diff(tmp_path):
    HelmCli("helm3")("create", tmp_path / "app")
    added = lines_added(tmp_path / "app")
    run("git", "init", cwd=tmp_path)

    def is_marked(name):
        asked = ("git", "check-attr", "linguist-generated", "gitlab-generated", "--", f"app/{name}")
        return run(*asked, cwd=tmp_path).out.count(": set\n") == 2

    assert sum(count for name, count in added.items() if not is_marked(name)) <= 120
    assert not is_marked("values.yaml") and not is_marked("chartgen.yaml")


def test_a_minimal_chart_leaves_out_claims_classes_platforms_and_the_icd_file(tmp_path):
    generated_chart(tmp_path / "full", DAEMONSET)
    generated_chart(tmp_path / "minimal", DAEMONSET, is_minimal=True)
    for word in ("ResourceClaimTemplate", "resource-policy", "platformsByApi:", "nvidia.icd"):
        assert word in generated_text(tmp_path / "full")
        assert word not in generated_text(tmp_path / "minimal")


@pytest.mark.parametrize("profiles", [DEFAULT_PROFILES, ("neuron", "tpu")])
def test_no_generated_line_is_over_200_characters(tmp_path, profiles):
    generated_chart(tmp_path, DAEMONSET, profiles=profiles)
    files = {name: data for name, data in read_files(tmp_path).items() if data is not True}
    assert [name for name, data in files.items() if max(map(len, data.splitlines())) > 200] == []


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("choice", "expected"),
    [({}, ["a"]), ({"container": "b*"}, ["b-1"]), ({"containers": ["b-1", "c"]}, ["b-1", "c"])],
    ids=str,
)
def test_a_single_choice_without_targets_takes_every_workload(tmp_path, choice, expected):
    choices = {"app": {"templates": ["templates/app.yaml"], **choice}}
    chart = echo_chart(tmp_path, profiles=("nvidia",), workloads=choices)
    containers = [{"name": name} for name in ("a", "b-1", "c")]
    manifests = [workload(kind, containers=containers) for kind in ("Deployment", "Job")]
    for helm in (HelmCli("helm4"), HelmCli(OLDEST_HELM)):
        objects = helm.objects(chart, {"gpu": ON, "manifests": dump_all(manifests)})
        for kind in ("Deployment", "Job"):
            found = pod(find(objects, kind))["containers"]
            assert names(each for each in found if "resources" in each) == expected
        assert helm.outcome(chart, {"gpu": ON, "manifests": ""}) == "no-workload-on"


def test_the_templates_hold_only_what_the_chart_can_use(tmp_path):
    ray = {"templates/app.yaml": dump(CUSTOM_RESOURCES[0][0])}
    for name, files in {"plain": {}, "agent": DAEMONSET, "ray": ray}.items():
        generated_chart(tmp_path / name, files)
    plain, agent, ray = (generated_text(tmp_path / name) for name in ("plain", "agent", "ray"))
    assert "moveToCopy" in agent and "moveToCopy" not in plain
    assert "headGroupSpec" in ray and "headGroupSpec" not in plain
    assert "pytorchReplicaSpecs" not in ray


def test_the_name_of_each_define_begins_with_the_charts(wrapped):
    defines = re.findall(r'define "([^"]*)"', generated_text(wrapped))
    assert defines and all(re.fullmatch(r"app\.chartgen\.[-=A-Za-z]+", each) for each in defines)


def test_no_template_holds_a_rule_of_a_vendor_a_cloud_or_a_model():
    profiles = load_profiles()
    models = (model for each in profiles.values() for model in each.data.get("models", ()))
    words = {*profiles, *platform_names(), *models} - {"custom"}
    for path in (*ROOT.glob("templates/gpu/*"), *ROOT.glob("templates/inline/*.tpl")):
        text = path.read_text()
        assert words.isdisjoint(re.findall(r"[-\w]+", text.lower())), path
        assert "[% " not in text and "[[ " not in text, path


@pytest.mark.slow
def test_a_kind_that_a_value_chooses_is_ready_for_a_split(tmp_path, newest_helm):
    template = deployment_template().replace("kind: Deployment", "kind: {{ .Values.kind }}")
    write_chart(tmp_path, {"templates/app.yaml": template, "values.yaml": "kind: Deployment\n"})
    chartgen("attach", "--style=wrap", tmp_path, "--minimal")
    assert find(
        newest_helm.objects(tmp_path, {"kind": "DaemonSet", "gpu": ON}),
        "DaemonSet",
        "demo-app-nvidia",
    )


def test_a_daemonset_that_the_chart_was_not_generated_for_is_an_error(wrapped, newest_helm):
    edit(wrapped / "templates/app.yaml", "kind: Deployment", "kind: DaemonSet")
    assert newest_helm.outcome(wrapped, {"gpu": ON}) == "kind-left-out"
    chartgen("generate", wrapped)
    assert find(newest_helm.objects(wrapped, {"gpu": ON}), "DaemonSet", "demo-app-nvidia")


@pytest.mark.mostly_slow
@pytest.mark.parametrize("version", ["helm3", "helm4", OLDEST_HELM])
@pytest.mark.parametrize("stands_in_values", [False, True])
def test_null_removes_a_key_wherever_its_default_is(wrapped, version, stands_in_values):
    if stands_in_values:
        edit(wrapped / "values.yaml", "gpu:\n", "gpu:\n  nvidia:\n    tolerations: [{key: own}]\n")
        chartgen("generate", wrapped)
    gpu = {**ON, "nvidia": {"tolerations": None, "runtimeClassName": None}}
    spec = pod(find(HelmCli(version).objects(wrapped, {"gpu": gpu}), "Deployment"))
    assert not spec.keys() & {"tolerations", "runtimeClassName"}


@pytest.mark.slow
def test_a_profiles_text_stays_text_in_the_table(tmp_path, helm):
    text = '{{ fail 1 }} */}} "q" \\ é: #\n'
    vendors = write_files(tmp_path / "v", {"acme.yaml": dump({"image": text})})
    generated_chart(tmp_path / "app", profiles=("acme",), vendors_dirs=(str(vendors),))
    deployment = find(helm.objects(tmp_path / "app", {"gpu": ON}), "Deployment")
    assert main_container(deployment)["image"] == text


@pytest.fixture(scope="module")
def without_schema(tmp_path_factory):
    chart = write_chart(tmp_path_factory.mktemp("no-schema"))
    chartgen("attach", "--style=wrap", chart, "--no-schema")
    assert not (chart / "values.schema.json").exists()
    return chart


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("gpu", "words"),
    [
        ({"vendr": "amd"}, "gpu.vendr is unknown. Did you mean vendor?"),
        ({"cuont": 2}, "gpu.cuont is unknown. Did you mean count?"),
        ({"enabled": None, "enable": True}, "gpu.enable is unknown. Did you mean enabled?"),
        ({"nvida": {"env": []}}, "Did you mean nvidia?"),
        (
            {"vendor": "tpu"},
            'gpu.vendor cannot be "tpu". Choose from ["nvidia","amd","intel","custom"]',
        ),
        ({"vendor": ["amd", "x"]}, 'gpu.vendor cannot be "x".'),
        ({"vendor": []}, "gpu.vendor cannot be an empty list."),
        ({"access": "hots"}, 'gpu.access cannot be "hots".'),
        ({"count": "two"}, "gpu.count must be a whole number from 1."),
        ({"amd": {"toleration": []}}, "gpu.amd.toleration is unknown. Did you mean tolerations?"),
    ],
)
def test_without_a_schema_the_chart_refuses_unknown_settings(
    without_schema, newest_helm, gpu, words
):
    said = newest_helm("template", without_schema, values={"gpu": {**ON, **gpu}}, expect=1).err
    assert "chartgen error[invalid-values]" in said and words in said


def test_without_a_schema_right_values_pass(without_schema, helm):
    gpu = {**ON, "count": 2, "cdiDevice": None, "nvidia": {"extraEnv": [{"name": "A"}]}}
    assert find(helm.objects(without_schema, {"gpu": gpu}), "ConfigMap")


def test_turning_the_schema_off_and_on_gives_the_file_back(tmp_path):
    own = '{"properties": {"replicas": {}}}\n'
    chart = generated_chart(tmp_path / "app", {"values.schema.json": own})
    attached = shutil.copytree(chart, tmp_path / "attached")
    edit(chart / "chartgen.yaml", "valuesKey:", "schema: false\nvaluesKey:")
    chartgen("generate", chart)
    assert (chart / "values.schema.json").read_text() == own
    edit(chart / "chartgen.yaml", "schema: false\n", "")
    chartgen("generate", chart)
    assert read_files(chart) == read_files(attached)


def test_values_yaml_shows_only_the_keys_that_people_set(wrapped):
    gpu = load_map((wrapped / "values.yaml").read_text(), "values.yaml")["gpu"]
    assert list(gpu) == ["enabled", "vendor", "clusterPlatform", "access", "placement"]
    assert "`nodeLabels`" in (wrapped / "GPU.md").read_text()
