"""What the release at 6b1b7c4 wrote, in the format chartgen/v2, keeps working.

That commit made everything under `v2/`, so nothing there may be regenerated:

- `full/` is `original/` after `attach --all`, edits to its GPU values, and `snapshot --update`.
- `minimal/` is `original/` after `attach --minimal`, with the profile in `vendors/`.
- `adopted/` is `own-block/` after `attach --adopt`.
- `from-manifests/chart/` came from `before.yaml`, and was then edited. `followed.yaml` is what it
  rendered after `generate --from after.yaml`.
- `manifest/` is a DaemonSet with its snapshots, for every vendor and placement.
- `runs/` has the whole output of some commands on `inputs/` and `theirs/`.

These tests use the profiles that are shipped today, so a change of data shows here too.
"""

import re
import shlex
import shutil
from difflib import unified_diff
from functools import cache
from pathlib import Path

import pytest

from chartgen.files.yaml import dump
from tests.release.corrections import CORRECTIONS, changes_in_snapshots, without_strategy
from tests.release.fewer_cases import (
    detecting_no_platform,
    migrate,
    values_for,
    vary_one_setting_at_a_time,
    vary_only,
)
from tests.support.builders import comparable, edit, pod, read_files
from tests.support.tools import ROOT, chartgen, read_yaml

V2 = Path(__file__).with_name("v2")
RUNS = sorted(path.stem for path in (V2 / "runs").iterdir())
ON = {"enabled": True}
FOR_ANY_CHART = [{"enabled": False}, ON, {**ON, "clusterPlatform": "eks"}]
WITH_FEATURES = [
    {**ON, "vendor": "amd", "placement": "gpuNodes"},
    {**ON, "access": "dra", "deviceMemory": "40Gi"},
    {**ON, "clusterPlatform": "aks", "deviceModels": ["a100", "h200"], "sharedMemory": "8Gi"},
    {**ON, "createRuntimeClass": True, "nvidia": {"tolerations": None, "imageTagSuffix": "-cuda"}},
]
USERS_VALUES = {
    "full": [*FOR_ANY_CHART, *WITH_FEATURES, {"perWorkload": {"agent": {**ON, "vendor": "amd"}}}],
    "minimal": [*FOR_ANY_CHART, {**ON, "vendor": "acme", "clusterPlatform": "eks", "count": 2}],
    "adopted": [*FOR_ANY_CHART, *WITH_FEATURES[1:], {**ON, "number": 3}],
    "from-manifests/chart": [*FOR_ANY_CHART, *WITH_FEATURES],
}
NEED_AN_OFFER = {"deviceModels", "deviceMemory"}
ORIGINALS = {"full": "original", "minimal": "original", "adopted": "own-block"}
SECRET = {"secret": {"existingSecret": "mine"}}


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(V2, tmp_path / "v2", ignore=shutil.ignore_patterns("runs", "manifest"))


def without_wording(run):
    """Give a run's lines, with only the code and place of a diagnostic: its words may change."""
    run = re.sub(
        r"(?m)^((?:error|warning|note)\[[-\w]+\]:(?: \S+:(?= ))?).*(?:\n  .*)*", r"\1", run
    )
    run = re.sub(r"(?m)^(::\w+ [^\n]*?::).*", r"\1", run)
    run = re.sub(r'"(message|remedy)": "(?:[^"\\]|\\.)*"(, )?', "", run)
    return run.splitlines(True)


@pytest.mark.parametrize("name", RUNS)
def test_a_command_prints_what_it_printed(name, monkeypatch):
    recorded = (V2 / f"runs/{name}.txt").read_text()
    command = recorded.partition("\n")[0]
    monkeypatch.chdir(V2)
    done = chartgen(*shlex.split(command)[2:], expect=None)
    today = f"{command}\n== exit {done.code}\n== stdout\n{done.out}== stderr\n{done.err}"
    difference = unified_diff(without_wording(recorded), without_wording(today), n=0)
    allowed = V2.with_name("corrected") / f"{name}.diff"
    assert "".join(list(difference)[2:]) == (allowed.read_text() if name in CORRECTIONS else "")


def test_the_changelog_lists_every_correction():
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text().split())
    assert [
        words for each in CORRECTIONS.values() for words in each if words not in changelog
    ] == []
    assert CORRECTIONS.keys() <= set(RUNS)


def without_affinity(objects):
    for each in objects:
        if "template" in each.get("spec", ()):
            pod(each).pop("affinity", None)
    return objects


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    """Give a function that migrates a chart once, and copies the result.

    The charts have no snapshots, since `generate` would render each of their cases twice.
    """
    stored = tmp_path_factory.mktemp("once") / "v2"
    shutil.copytree(V2, stored, ignore=shutil.ignore_patterns("snapshots"))

    @cache
    def migrate_once(name):
        flags = []
        for number, gpu in enumerate(USERS_VALUES[name]):
            if gpu.keys() & NEED_AN_OFFER:
                (stored / f"{number}.yaml").write_text(dump(users_values(name, gpu)))
                flags += ["-f", stored / f"{number}.yaml"]
        vary_only(stored / name, without=["custom"])
        return migrate(stored / name, *flags)

    def copy(name):
        said = migrate_once(name)
        return shutil.copytree(stored, tmp_path_factory.mktemp("migrated") / "v2") / name, said

    return copy


def users_values(name, gpu):
    return {"gpu": gpu, **(SECRET if name == "from-manifests/chart" else {})}


@pytest.mark.slow
@pytest.mark.parametrize("name", USERS_VALUES)
def test_generate_keeps_the_users_objects_and_files(migrated, name, helm):
    """The rules for a model are a correction, of which `generate` warns."""
    chart, said = migrated(name)
    assert ("new node rules for their model" in said) == (name != "minimal")
    assert chartgen("generate", "--check", chart).err == ""
    for gpu in values_for(helm, USERS_VALUES[name]):
        before, after = (helm.objects(each, users_values(name, gpu)) for each in (V2 / name, chart))
        if gpu.keys() & NEED_AN_OFFER:
            before, after = without_affinity(before), without_affinity(after)
        assert comparable(without_strategy(after)) == comparable(before), gpu
    for path in (V2 / name / "templates").glob("*.yaml"):
        assert (chart / "templates" / path.name).read_text() == path.read_text()


@pytest.mark.slow
def test_a_difference_in_old_snapshots_names_their_version(tmp_path):
    manifest = shutil.copytree(V2 / "manifest", tmp_path / "manifest") / "daemonset.yaml"
    vary_only(manifest.parent)
    edit(manifest, "image: ", "image: other.")
    done = chartgen("snapshot", manifest, expect=1)
    assert "+ other." in done.out and "[recorded-by-another-version]" in done.err


@pytest.mark.parametrize("generate_first", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ORIGINALS)
def test_detach_gives_the_original_bytes(stored, migrated, name, generate_first):
    chart = migrated(name)[0] if generate_first else stored / name
    chartgen("detach", chart)
    shutil.rmtree(chart / "snapshots", ignore_errors=True)
    assert read_files(chart) == read_files(V2 / ORIGINALS[name])


@pytest.mark.slow
def test_an_adopted_chart_no_longer_asks_for_two_vendors(migrated, helm):
    """This is a correction: the chart's own lines give an NVIDIA limit to every vendor."""
    chart, said = migrated("adopted")
    assert "[pods-will-restart]" in said and "Helm stops with chart-asks-for-another-vendor" in said
    assert helm.outcome(chart, {"gpu": {**ON, "vendor": "amd"}}) == "chart-asks-for-another-vendor"


@pytest.mark.slow
def test_a_chart_from_manifests_follows_them_and_keeps_its_edits(stored, newest_helm):
    folder = stored / "from-manifests"
    vary_only(folder / "chart", without=["amd", "custom"])
    assert "[now-exact]" in migrate(folder / "chart", "--from", folder / "after.yaml")
    objects = newest_helm.objects(
        folder / "chart", None, "-f", folder / "chart/ci/placeholder-values.yaml"
    )
    assert comparable(objects) == comparable(read_yaml((folder / "followed.yaml").read_text()))
    assert "# Pinned by hand." in (folder / "chart/values.yaml").read_text()


@pytest.mark.slow
def test_a_charts_snapshots_open_and_then_show_only_the_corrections(stored, migrated):
    chart, _ = migrated("full")
    shutil.copytree(stored / "full/snapshots", chart / "snapshots")
    vary_only(stored / "full")
    with detecting_no_platform():
        assert changes_in_snapshots(stored / "full") == set()
    vary_one_setting_at_a_time(chart)
    assert changes_in_snapshots(chart) == {"spec.strategy"}


@pytest.mark.slow
def test_a_manifests_snapshots_open_and_only_gain_cases(tmp_path):
    folder = shutil.copytree(V2 / "manifest", tmp_path / "manifest")
    vary_one_setting_at_a_time(folder)
    assert changes_in_snapshots(folder / "daemonset.yaml") == set()
