"""`perWorkload`, in real Helms and in Python, which must agree."""

import pytest

from chartgen import ChartgenError
from chartgen.diagnostics import Place
from chartgen.gpu.transform import transform
from chartgen.kube.manifests import all_objects, parse_manifests
from chartgen.settings.config import load_config
from chartgen.settings.profiles import load_profiles
from chartgen.settings.settings import read_values, resolve
from chartgen.settings.validate import Layer
from tests.chart.generating import generated_chart
from tests.chart.workload_templates import template
from tests.support.builders import comparable, edit, pod, write_chart
from tests.support.per_workload import chooser
from tests.support.snapshots import FEW_AXES, configure, shown
from tests.support.tools import EVERY_HELM, HELMS, HelmCli, chartgen
from tests.support.turns import in_turn

TEMPLATES = {
    "templates/server.yaml": template("server", containers=["proxy", "server"]),
    "templates/machine-learning.yaml": template("ml"),
    "templates/parts.yaml": template("a", labels="{part: reader}")
    + template("b", containers=["writer"])
    + template("c", "StatefulSet"),
}


@pytest.fixture(scope="module")
def chart(tmp_path_factory):
    absent = "{{ range .Values.jobs }}\n" + template("j", "Job") + "{{ end }}\n"
    files = {"templates/app.yaml": None, "templates/batch.yaml": absent, **TEMPLATES}
    root = write_chart(tmp_path_factory.mktemp("app"), {**files, "values.yaml": "jobs: []\n"})
    chartgen(
        "attach",
        "--style=wrap",
        root,
        "--all",
        "--offer=deviceModels={l4}",
        "--offer=targets[0].match=*/ml",
    )
    edit(root / "values.yaml", "clusterPlatform: auto", 'clusterPlatform: ""')
    return root


def in_python(chart, gpu):
    documents = [d for name, text in TEMPLATES.items() for d in parse_manifests(text, name)]
    shared = {key: value for key, value in gpu.items() if key != "perWorkload"}
    user = read_values([]).with_layer(Layer({"gpu": {**shared, "enabled": True}}, Place("test")))
    choose = chooser(load_config(chart).workloads, gpu["perWorkload"], gpu.get("enabled", False))
    outcome = transform(documents, resolve(user, load_profiles(), "gpu"), "gpu", choose=choose)
    return [*all_objects(documents), *outcome.added_objects]


def agreed(chart, **gpu):
    """Give the workloads that changed, by name."""
    objects = in_python(chart, gpu)
    for helm in map(HelmCli, EVERY_HELM):
        got = helm.objects(chart, {"gpu": gpu})
        assert comparable(got) == comparable(objects), helm.version
    changed = (o for o in objects if "spec" in o and o["metadata"].get("annotations"))
    return {each["metadata"]["name"]: pod(each) for each in changed}


def test_each_choice_has_a_short_key(chart):
    keys = {"server", "machineLearning", "reader", "writer", "statefulset", "batch"}
    assert set(load_config(chart).workloads) == keys


@pytest.mark.parametrize(
    ("key", "name"), [("server", "server"), ("reader", "a"), ("writer", "b"), ("statefulset", "c")]
)
def test_one_workload_is_turned_on_alone(chart, key, name):
    changed = agreed(chart, perWorkload={key: {"enabled": True}})
    assert list(changed) == [name]
    assert changed[name]["containers"][-1]["resources"]["limits"] == {"nvidia.com/gpu": 1}


def test_one_workload_is_turned_off_and_another_has_its_own_settings(chart):
    own = {"count": 2, "imageTagSuffix": "-cuda", "deviceModels": ["l4"]}
    per_workload = {
        "server": {"enabled": False},
        "machineLearning": own,
        "reader": {"vendor": "amd"},
    }
    changed = agreed(chart, enabled=True, perWorkload=per_workload)
    assert set(changed) == {"ml", "a", "b", "c"}
    [ml], [a], [b] = (changed[name]["containers"] for name in ("ml", "a", "b"))
    assert (ml["image"], ml["resources"]["limits"]) == (
        "example.com/app:1-cuda",
        {"nvidia.com/gpu": 2},
    )
    assert (b["image"], b["resources"]["limits"]) == ("example.com/app:1", {"nvidia.com/gpu": 1})
    assert a["resources"]["limits"] == {"amd.com/gpu": 1}
    assert "affinity" in changed["ml"] and "affinity" not in changed["b"]


def test_targets_take_over(chart):
    targets = [{"match": "*/ml"}]
    changed = agreed(chart, enabled=True, targets=targets, perWorkload={"server": {"count": 2}})
    assert list(changed) == ["ml"]


def test_turning_on_only_what_is_not_rendered_is_an_error(chart):
    gpu = {"perWorkload": {"batch": {"enabled": True}}}
    with pytest.raises(ChartgenError) as raised:
        in_python(chart, gpu)
    assert raised.value.code == "no-workload-on"
    for helm in map(HelmCli, HELMS):
        assert helm.outcome(chart, {"gpu": gpu}) == "no-workload-on"


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"schema": False}, {"is_minimal": True}], ids=str)
def test_a_misspelt_key_is_an_error(chart, tmp_path, settings):
    config = load_config(chart)
    files = {**TEMPLATES, "templates/batch.yaml": ""}
    generated_chart(
        tmp_path, files, templates=config.templates, workloads=config.workloads, **settings
    )
    misspelt = [{"sever": {"enabled": True}}, {"server": {"enabled": True, "cuont": 2}}]
    for wrong, version in in_turn(misspelt, HELMS):
        outcome = HelmCli(version).outcome(tmp_path, {"gpu": {"perWorkload": wrong}})
        assert outcome == "invalid-values"


@pytest.mark.slow
def test_the_off_snapshot_is_off_though_a_workload_is_on_by_default(tmp_path):
    chartgen(
        "attach", "--style=wrap", write_chart(tmp_path, TEMPLATES), "--all", "--profile", "amd"
    )
    edit(tmp_path / "values.yaml", "server: {}", "server: {enabled: true}")
    configure(tmp_path, axes=FEW_AXES, options=False)
    chartgen("snapshot", tmp_path, "--update")
    assert "amd.com" not in shown(tmp_path, "off/default")
    assert "amd.com" in shown(tmp_path, "as-shipped/default")
