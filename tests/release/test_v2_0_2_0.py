"""What release 0.2.0 (8ed8989) wrote, in the format chartgen/v2, migrates and keeps its objects.

That commit made everything under `v2-0.2.0/`, so nothing there may be regenerated:

- `full/` is `v2/original/` after `attach --all`, with files in ci/ and with snapshots.
- `starter/` came from `new`, and `from-manifests/chart/` from `new --from input.yaml`.
- `on-library/` is attached with `library/`, and `adopted/` is `own-block/` after `attach --adopt`.
"""

import shutil
from pathlib import Path

import pytest

from chartgen.commands.snapshot.cases.extras import EXTRAS
from chartgen.files.yaml import dump
from chartgen.settings.config import load_config
from tests.release.corrections import changes_in_snapshots, without_queue_label, without_strategy
from tests.release.fewer_cases import migrate, values_for, vary_only
from tests.support.builders import comparable, edit, read_files
from tests.support.tools import HELMS, HelmCli, chartgen, read_yaml, refused

STORED = Path(__file__).with_name("v2-0.2.0")
ON = {"enabled": True}
USERS_VALUES = [
    {"enabled": False},
    ON,
    {**ON, "clusterPlatform": "eks", "count": 2, "sharedMemory": "8Gi"},
    {**ON, "access": "dra"},
    {**ON, "clusterPlatform": "aks", "deviceModels": ["a100"]},
]


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


def is_as_before(after, before):
    after, before = without_strategy(after), without_strategy(before)
    return comparable(after) == comparable(without_queue_label(before))


def same_objects(helm, old, new, values, *flags):
    return is_as_before(helm.objects(new, values, *flags), helm.objects(old, values, *flags))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["starter", "adopted", "from-manifests/chart"])
def test_a_chart_keeps_the_objects_of_its_users(stored, name):
    vary_only(stored / name, without=["custom"])
    # The starter's snapshots have a case for each network and sharing method. `vary_only` drops
    # those, so they come as users' files.
    extras = [{**ON, **each} for each in EXTRAS.values()] if name == "starter" else []
    flags = []
    for number, gpu in enumerate([*extras, USERS_VALUES[-1]]):
        (stored / f"{number}.yaml").write_text(dump({"gpu": gpu}))
        flags += ["-f", stored / f"{number}.yaml"]
    said = migrate(stored / name, *flags)
    assert "{deviceModels: [a100]}." in said.partition("[now-by-offer]")[2]
    assert chartgen("generate", "--check", stored / name).err == ""
    for helm in map(HelmCli, HELMS):
        for gpu in values_for(helm, USERS_VALUES):
            before = helm.outcome(STORED / name, {"gpu": gpu})
            if not isinstance(before, str):
                assert is_as_before(helm.objects(stored / name, {"gpu": gpu}), before), gpu
        not_offered = {"gpu": {**ON, "deviceModels": ["t4"]}}
        assert helm.outcome(stored / name, not_offered) == "not-offered"


@pytest.mark.slow
def test_what_ci_files_and_snapshot_cases_set_is_offered(stored, newest_helm):
    chart = stored / "full"
    vary_only(chart, "gpu-operator")
    migrate(chart)
    assert {"nvidia": {"models": {"l4": {"product": ["Our-L4"]}}}} in load_config(chart).offers
    files = sorted(chart.glob("ci/*.yaml"))
    assert files
    for file in files:
        assert same_objects(newest_helm, STORED / "full", chart, None, "-f", file), file
    # A model that a vendor lacks is still an error, which now says that it is not offered.
    # The GPU Operator's model label stands alone, and a ConfigMap has no queue.
    fields = {field.partition(".nodeAffinity")[0] for field in changes_in_snapshots(chart)}
    assert fields == {"spec.strategy", "outcome", "spec.template.spec.affinity", "metadata.labels"}
    text = (chart / "chartgen.yaml").read_text()
    assert "style: wrap" in text and "features" not in text and "global.gpu" not in text


@pytest.mark.slow
def test_a_library_migrates_with_its_charts(stored, newest_helm, tmp_path):
    old = shutil.copytree(STORED, tmp_path / "old") / "on-library"
    chart = stored / "on-library"
    vary_only(chart, without=["custom"])
    refused("library-needs-migration", "generate", chart)
    migrate(chart, stored / "library")
    for each in (old, chart):
        newest_helm("dependency", "update", each)
    for gpu in USERS_VALUES[:-1]:
        assert same_objects(newest_helm, old, chart, {"gpu": gpu}), gpu


@pytest.mark.slow
def test_an_older_chart_on_a_migrated_library_is_told_what_to_do(stored, helm):
    chartgen("generate", stored / "library")
    helm("dependency", "update", stored / "on-library")
    assert helm.outcome(stored / "on-library") == "library-mismatch"
    assert "[migration-not-checked]" in chartgen("generate", stored / "on-library").err
    assert helm.objects(stored / "on-library", {"gpu": ON})


@pytest.mark.slow
def test_an_exact_chart_stays_exact_and_follows_its_manifests(stored, newest_helm):
    chart, manifests = stored / "from-manifests/chart", stored / "from-manifests/input.yaml"
    vary_only(chart, without=["amd", "custom"])
    edit(manifests, "nvidia.com/gpu: 2", "nvidia.com/gpu: 4")
    migrate(chart, "--from", manifests)
    assert not (chart / "templates/chartgen/_moves.tpl").exists()
    (deployment,) = newest_helm.objects(chart)
    assert deployment["spec"] == read_yaml(manifests.read_text())[0]["spec"]
    assert "'amd.com/gpu': 4" in str(newest_helm.objects(chart, {"gpu": {"vendor": "amd"}}))


@pytest.mark.slow
def test_another_change_stops_the_migration_until_it_is_accepted(stored):
    chart = stored / "starter"
    # Each case that differs costs another run of Helm, so this chart gets few cases.
    shutil.rmtree(chart / "snapshots")
    vary_only(chart, without=["amd", "custom"])
    (chart / "profiles").mkdir()
    (chart / "profiles/nvidia.yaml").write_text("extends: nvidia\npriorityClassName: high\n")
    edit(chart / "chartgen.yaml", "valuesKey:", "vendorsDirs: [profiles]\nvaluesKey:")
    before = read_files(chart)
    said = migrate(chart, expect=2)
    assert "error[migration-changes-objects]" in said
    assert "spec.template.spec.priorityClassName, in nvidia/default" in said
    assert read_files(chart) == before
    assert "priorityClassName" in migrate(chart, "--force")


def test_attach_adds_a_workload_only_to_a_migrated_chart(stored):
    refused("needs-migration", "attach", stored / "full", "--all")


def test_detach_needs_no_migration(stored):
    chartgen("detach", stored / "adopted")
    assert read_files(stored / "adopted") == read_files(STORED / "own-block")
    chartgen("detach", stored / "from-manifests/chart")
    assert not (stored / "from-manifests/chart/templates/chartgen").exists()
