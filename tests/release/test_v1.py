"""What the release at 5f85f41 wrote, in the format chartgen/v1, keeps working.

That commit made everything under `v1/`, so nothing there may be regenerated:

- `chart/` is `original/` after `attach --all`, edits to its GPU values, and `snapshot --update`.
- `manifest/` is a manifest with its snapshots, and `vendors/` holds the profiles of the release.
- `renders.json` has a digest of what `render` gave for each group of settings below.
"""

import hashlib
import itertools
import json
import shutil
from pathlib import Path

import pytest

from chartgen.files.yaml import dump, load_map
from tests.release.corrections import changes_in_snapshots, without_strategy
from tests.release.fewer_cases import values_for
from tests.support.builders import comparable, edit, python_outcome, read_files, write_files
from tests.support.cluster import node, runtime_class
from tests.support.snapshots import commit, shown
from tests.support.tools import EXAMPLES, HELMS, ROUNDS, chartgen

V1 = Path(__file__).with_name("v1")
RENDERS = json.loads((V1 / "renders.json").read_text())
OPTIONS = {
    "placement": ("auto", "gpuNodes", "any"),
    "createRuntimeClass": (False, True),
    "cdiDevice": ("", "nvidia.com/gpu=all"),
    "projectOpenclIcd": (True, False),
    "count": (None, 2),
}
ON = {"enabled": True}
USERS_VALUES = [
    {},
    ON,
    {**ON, "vendor": "amd"},
    {**ON, "vendor": "custom", "count": 2},
    {**ON, "access": "dra", "count": 2},
    {**ON, "createRuntimeClass": True, "cdiDevice": "nvidia.com/gpu=all"},
    {**ON, "nvidia": {"runtimeClassName": None, "tolerations": None, "nodeLabels": None}},
    {**ON, "nvidia": {"resourceName": "nvidia.com/gpu.shared", "imageTagSuffix": "-cuda"}},
    {**ON, "vendor": "amd", "amd": {"hostAccessOnly": None, "supplementalGroups": [44]}},
    {**ON, "targets": [{"match": "DaemonSet/*", "vendor": ["nvidia", "amd"]}]},
]


@pytest.fixture
def chart(tmp_path):
    return shutil.copytree(V1 / "chart", tmp_path / "chart")


def groups_to_render():
    """Take NVIDIA with each access, and other vendors with every second. FUZZ takes every group.

    The two examples take turns.
    """
    examples, vendors, accesses = (sorted({each.split()[n] for each in RENDERS}) for n in range(3))
    for group in RENDERS:
        example, vendor, access = group.split()
        number = vendors.index(vendor) + accesses.index(access)
        is_taken = vendor == "nvidia" or number % 2 == 0
        if (is_taken and example == examples[number // 2 % len(examples)]) or ROUNDS > 1:
            yield pytest.param(group, marks=() if vendor == "nvidia" else pytest.mark.slow)


@pytest.mark.parametrize("group", list(groups_to_render()))
def test_render_gives_the_released_objects(group):
    example, vendors, access = group.split()
    text = (EXAMPLES / f"{example}.yaml").read_text()
    outcomes = []
    for values in itertools.product(*OPTIONS.values()):
        gpu = {"vendor": vendors.split(","), "access": access}
        gpu.update(zip(OPTIONS, values, strict=True))
        outcome = python_outcome(text, {"gpu": gpu}, vendors_dirs=[V1 / "vendors"])
        outcomes.append(without_strategy(outcome))
    digest = hashlib.sha256(json.dumps(outcomes, sort_keys=True).encode()).hexdigest()
    assert digest[:16] == RENDERS[group]


@pytest.fixture(scope="module")
def migrated_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    chart = shutil.copytree(V1 / "chart", folder / "chart")
    (folder / "theirs.yaml").write_text(dump({"gpu": USERS_VALUES[-1]}))
    chartgen("generate", chart, "-f", folder / "theirs.yaml")
    return chart


@pytest.fixture
def migrated(migrated_once, tmp_path):
    return shutil.copytree(migrated_once, tmp_path / "migrated")


@pytest.mark.slow
def test_generate_keeps_every_edit_and_the_users_objects(migrated, helm):
    chart = migrated
    chartgen("generate", "--check", chart)
    for gpu in values_for(helm, USERS_VALUES):
        before, after = (helm.objects(each, {"gpu": gpu}) for each in (V1 / "chart", chart))
        assert comparable(without_strategy(after)) == comparable(before), gpu
    values = (chart / "values.yaml").read_text()
    for comment in ("We draw nothing.", "Our own pool.", "Ask the platform team"):
        assert comment in values
    assert "# Few cases are enough for us." in (chart / "chartgen.yaml").read_text()


@pytest.mark.parametrize("state", ["chart", pytest.param("migrated", marks=pytest.mark.slow)])
def test_detach_gives_the_original_bytes(request, state):
    chart = request.getfixturevalue(state)
    chartgen("detach", chart)
    shutil.rmtree(chart / "snapshots")
    assert read_files(chart) == read_files(V1 / "original")


@pytest.mark.slow
def test_a_charts_snapshots_open_and_show_only_an_edit_or_the_corrections(chart, migrated):
    edit(chart / "templates/server.yaml", "image: ", "image: other.")
    assert changes_in_snapshots(chart) == {"spec.template.spec.containers[server].image"}
    assert changes_in_snapshots(migrated) == {"spec.strategy"}


def test_a_manifests_snapshots_open_and_only_gain_cases():
    assert changes_in_snapshots(V1 / "manifest/deployment.yaml") == set()


@pytest.mark.slow
def test_an_older_chart_gets_the_image_rules_and_keeps_a_default_that_has_changed(
    chart, tmp_path, newest_helm
):
    edit(chart / "values.yaml", "example.com/app:1.2", "ollama/ollama:0.9.0")
    before = newest_helm.objects(chart, {"gpu": ON})
    profile = (V1 / "vendors/nvidia.yaml").read_text().replace("gpu.present", "gpu.there")
    vendors = write_files(tmp_path / "vendors", {"nvidia.yaml": profile})
    said = chartgen("generate", chart, "--vendors-dir", vendors).err
    assert "counterpart of their image, in amd/default" in said
    on_amd = newest_helm.objects(chart, {"gpu": {**ON, "vendor": "amd"}})
    assert "ollama/ollama:0.9.0-rocm" in str(on_amd)
    after = newest_helm.objects(chart, {"gpu": ON})
    assert comparable(without_strategy(after)) == comparable(before)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["chart", "manifest/deployment.yaml"])
def test_snapshots_migrate_and_base_sees_only_new_cases(tmp_path, source):
    folder = source.partition("/")[0]
    root = shutil.copytree(V1 / folder, tmp_path / folder)
    commit(root)
    before = shown(tmp_path / source, "amd/access=dra")
    chartgen("snapshot", tmp_path / source, "--update")
    assert {path.name for path in (root / "snapshots").iterdir()} - {"options.yaml"} == {
        "index.yaml",
        "objects.yaml",
        "changes",
    }
    assert shown(tmp_path / source, "amd/access=dra") == before
    chartgen("snapshot", tmp_path / source)
    assert changes_in_snapshots(tmp_path / source, "--base", "HEAD") == set()
    edit(root / "snapshots/changes/amd.yaml", "gpu.amd.com", "other.amd.com")
    assert (
        "other.amd.com" in chartgen("snapshot", tmp_path / source, "--base", "HEAD", expect=1).out
    )


@pytest.mark.slow
def test_generate_moves_the_chart_to_the_present_format(chart, migrated):
    edit(chart / "chartgen.yaml", "exclude: []", "exclude: [{vendor: [amd, custom]}]")
    before = read_files(chart)
    chartgen("generate", "--check", chart, expect=1)
    assert read_files(chart) == before
    chart = migrated
    assert not (chart / "templates/chartgen/gpu.yaml").exists()
    for name in ("chartgen.yaml", "chartgen.lock"):
        assert "apiVersion: chartgen/v3" in (chart / name).read_text()
    gpu = load_map((chart / "values.yaml").read_text(), "values.yaml")["gpu"]
    assert gpu["clusterPlatform"] == ""
    assert "nodeLabels" not in gpu["nvidia"] and gpu["amd"]["tolerations"] == []


@pytest.mark.parametrize("version", HELMS)
@pytest.mark.parametrize("flags", [[], ["--reuse-values"]], ids=["plain", "reuse-values"])
def test_upgrading_to_the_migrated_chart_restarts_no_pod(cluster, chart, migrated, version, flags):
    def state():
        workloads = [*cluster.list("Deployment"), *cluster.list("DaemonSet")]
        templates = [each["spec"]["template"] for each in workloads]
        return templates, sorted(each["metadata"]["uid"] for each in cluster.pods())

    gpus = {"nvidia.com/gpu": "4"}
    cluster.create(
        runtime_class(), node("cpu"), node("gpu", {"nvidia.com/gpu.present": "true"}, **gpus)
    )
    helm = cluster.helm(version)
    helm("install", "demo", chart, values={"gpu": ON})
    assert None not in cluster.scheduled(4).values()
    before = state()
    helm("upgrade", "demo", migrated, *flags, values={"gpu": ON})
    assert state() == before and len(before[0]) == 3
