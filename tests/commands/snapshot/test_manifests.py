"""The matrix, the store and the exit codes, with a manifest as the source."""

import re
import shutil
from pathlib import Path

import pytest
import yaml

from chartgen.commands.snapshot.cases.matrix import AXES
from chartgen.files.yaml import load_map
from chartgen.settings.platforms import platform_names, platforms
from tests.support.builders import edit, read_files, write_files
from tests.support.faults import fail_at, interrupt
from tests.support.snapshots import FEW_AXES, configure, report, shown
from tests.support.tools import EXAMPLES, chartgen, read_yaml, refused


def listed(source):
    return chartgen("snapshot", source, "--list").out.split()


def test_the_default_matrix_is_the_full_product(manifest, tmp_path):
    cases = listed(manifest)
    assert len(set(cases)) == len(cases) == 1 + 2 * (4 * 3 * 2 * 2 * 2 + len(platform_names()))
    assert not (tmp_path / "snapshots").exists()
    assert "nvidia+amd/default" in listed(shutil.copy(EXAMPLES / "daemonset.yaml", tmp_path))


@pytest.mark.slow
def test_the_store_holds_the_objects_once_and_each_change_once(manifest, tmp_path):
    configure(tmp_path, axes={"gpu.placement": ["auto"], "gpu.clusterPlatform": [""]})
    chartgen("snapshot", manifest, "--update")
    files = {n: d.decode() for n, d in read_files(tmp_path / "snapshots").items() if d is not True}
    assert set(files) == {"index.yaml", "objects.yaml", "changes/nvidia.yaml", "changes/amd.yaml"}
    assert "".join(files.values()).count("inference:1.2") == 1
    assert files["changes/nvidia.yaml"].count("NVIDIA_DRIVER_CAPABILITIES") == 1
    changes = load_map(files["changes/amd.yaml"], "amd")["objects"]["Deployment/inference"]
    assert [each["when"] for each in changes if "hostPath" in str(each)] == ["access=host"]
    assert (
        shown(manifest, "nvidia/access=dra,cdiDevice=nvidia.com_gpu_all")
        == "error: cdi-needs-host\n"
    )
    assert "amd/access=host" in refused(
        "unknown-case", "snapshot", manifest, "--show", "amd/access=hots"
    )


@pytest.mark.slow
def test_a_formatter_does_no_harm(manifest, tmp_path):
    configure(tmp_path, axes={**FEW_AXES, "gpu.createRuntimeClass": [False, True]})
    chartgen("snapshot", manifest, "--update")
    for path in (tmp_path / "snapshots").rglob("*.yaml"):
        path.write_text(yaml.safe_dump_all(read_yaml(path.read_text()), indent=4, width=40))
    formatted = read_files(tmp_path)
    chartgen("snapshot", manifest)
    chartgen("snapshot", manifest, "--update")
    assert read_files(tmp_path) == formatted


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "name", "value"),
    [(AXES, "verifyRuntimeClass", (True, False)), (platforms(), "later", {})],
)
def test_what_a_later_chartgen_ships_fails_until_it_is_recorded(
    manifest, tmp_path, monkeypatch, table, name, value
):
    configure(tmp_path, axes={axis: FEW_AXES[axis] for axis in FEW_AXES if "Platform" not in axis})
    chartgen("snapshot", manifest, "--update")
    monkeypatch.setitem(table, name, value)
    chartgen("snapshot", manifest, expect=1)
    assert "case-added" in [
        each["type"] for each in report(manifest, "--update", expect=0)["changes"]
    ]
    assert chartgen("snapshot", manifest).err == ""


def test_axes_and_exclusions(manifest, tmp_path):
    axes = {**FEW_AXES, "gpu.count": [None, 2], "gpu.amd.image": ["../a b", "../A/b"]}
    configure(
        tmp_path, axes=axes, exclude=[{"gpu.vendor": "nvidia"}, {"access": "host", "count": 2}]
    )
    cases = listed(manifest)
    assert cases[:2] == ["off/default", "amd/amd.image=a_b"]
    assert len({each.lower() for each in cases}) == 1 + 3 * 2
    chartgen("snapshot", manifest, "--update")
    assert "amd.com/gpu: 2" in shown(manifest, "amd/count=2,amd.image=a_b")


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"axes": {"replicas": [1]}}, "invalid-config"),
        ({"exclude": [{"gpu.acess": "host"}]}, "invalid-config"),
        ({"axes": {"gpu.count": list(range(1, 60))}}, "limit-exceeded"),
        ({"values": ["missing.yaml"]}, "cannot-read"),
    ],
)
def test_bad_settings_are_refused(manifest, tmp_path, settings, code):
    configure(tmp_path, **settings)
    refused(code, "snapshot", manifest, "--update")


FILE = "snapshots/changes/amd.yaml"


@pytest.mark.parametrize(
    ("damage", "status"),
    [
        (lambda root: edit(root / FILE, "set: 1", "set: 2"), "changed"),
        (lambda root: edit(root / FILE, "objects:", "objects: ["), "changed"),
        (lambda root: edit(root / FILE, "[server]", "[nobody]"), "changed"),
        (lambda root: edit(root / FILE, "when: always", "when: size=big"), "changed"),
        (lambda root: (root / "snapshots/objects.yaml").unlink(), "missing"),
        (lambda root: (root / FILE).unlink(), "missing"),
        (lambda root: shutil.copy(root / FILE, root / "snapshots/changes/old.yaml"), "obsolete"),
        (
            lambda root: edit(root / "snapshots/index.yaml", "groups:", "<<<<<<< ours\ngroups:"),
            "changed",
        ),
        (lambda root: shutil.rmtree(root / "snapshots"), "missing"),
    ],
)
def test_a_damaged_set_is_a_finding_and_update_repairs_it(manifest, tmp_path, damage, status):
    configure(tmp_path, axes=FEW_AXES)
    chartgen("snapshot", manifest, "--update")
    whole = read_files(tmp_path)
    damage(tmp_path)
    damaged = read_files(tmp_path)
    assert {each["status"] for each in report(manifest)["files"]} == {status}
    assert read_files(tmp_path) == damaged
    chartgen("snapshot", manifest, "--update")
    assert read_files(tmp_path) == whole


@pytest.mark.parametrize("flags", [[], ["--update"], ["--list"]])
@pytest.mark.parametrize(
    "settings", [{"axes": {"gpu.access": []}}, {"exclude": [{"gpu.vendor": ["nvidia", "amd"]}]}]
)
def test_an_empty_matrix_is_a_finding(manifest, tmp_path, settings, flags):
    configure(tmp_path, **settings)
    done = chartgen("snapshot", manifest, *flags, expect=1)
    assert re.search("empty|no cases", done.out + done.err)
    assert not (tmp_path / "snapshots").exists()


def test_an_error_that_the_index_does_not_hold_is_a_finding(manifest, tmp_path):
    configure(tmp_path, axes=FEW_AXES)
    chartgen("snapshot", manifest, "--update")
    write_files(tmp_path, {"count.yaml": "gpu: {count: 1}"})
    (change,) = report(manifest, "-f", tmp_path / "count.yaml")["changes"]
    assert (change["after"], change["description"]) == (
        "error host-with-count",
        "all 2 with access=host",
    )


def test_a_matrix_in_which_nothing_renders_is_not_recorded(manifest, tmp_path):
    configure(tmp_path, axes={**FEW_AXES, "gpu.cuont": [1]})
    done = chartgen("snapshot", manifest, "--update", expect=1)
    assert "Did you mean 'count'" in done.out
    assert done.err.endswith("Nothing can be recorded while there are problems.\n")
    assert not (tmp_path / "snapshots").exists()


def test_update_deletes_only_its_own_files(manifest, tmp_path):
    configure(tmp_path, axes=FEW_AXES)
    chartgen("snapshot", manifest, "--update")
    strangers = {
        "README.md": "x",
        "notes.yaml": "a: 1",
        "changes/notes.yaml": "a: 1",
        "mine/a.yaml": "",
    }
    write_files(tmp_path / "snapshots", strangers)
    configure(tmp_path, axes={**FEW_AXES, "gpu.vendor": ["nvidia"]})
    assert "not-a-snapshot" in chartgen("snapshot", manifest, "--update").err
    left = {name for name, data in read_files(tmp_path / "snapshots").items() if data is not True}
    own = {"index.yaml", "objects.yaml", "changes/nvidia.yaml"}
    assert left == own | strangers.keys()


def test_an_interrupted_update_leaves_the_old_set_whole(manifest, tmp_path, monkeypatch):
    configure(tmp_path, axes=FEW_AXES)
    chartgen("snapshot", manifest, "--update")
    edit(Path(manifest), "name: server", "name: other")
    before = read_files(tmp_path)
    fail_at(monkeypatch, "replace", 4, interrupt)
    chartgen("snapshot", manifest, "--update", expect=130)
    assert read_files(tmp_path) == before


def test_one_manifest_does_not_overwrite_anothers_snapshots(manifest, tmp_path):
    configure(tmp_path, axes=FEW_AXES)
    chartgen("snapshot", manifest, "--update")
    other = shutil.copy(EXAMPLES / "daemonset.yaml", tmp_path)
    refused("snapshots-of-another", "snapshot", other, "--update")
    chartgen("snapshot", other, "--update", "--dir", tmp_path / "other")


def test_masks(manifest, tmp_path):
    masks = ["Deployment/inf*:spec.template.spec.containers[server].image", "Job:metadata.*"]
    configure(tmp_path, axes=FEW_AXES, mask=masks)
    assert (
        "[mask-unused]: the mask 'Job:metadata.*' matches no field"
        in chartgen("snapshot", manifest, "--update").err
    )
    edit(Path(manifest), "inference:1.2", "inference:2")
    chartgen("snapshot", manifest)


def test_each_unknown_kind_with_a_device_gets_one_warning(manifest, tmp_path):
    configure(tmp_path, axes=FEW_AXES)
    unknown = "---\n{apiVersion: a.io/v1, kind: Thing, metadata: {name: %s}, spec: %s}\n"
    spec = "{resources: {limits: {amd.com/gpu: 1}}}"
    with Path(manifest).open("a") as file:
        file.writelines(unknown % (name, spec) for name in "ab")
    said = chartgen("snapshot", manifest, "--update").err
    assert re.findall(r"\[unknown-kind-has-device\].*?(Thing/\w)", said) == ["Thing/a", "Thing/b"]
