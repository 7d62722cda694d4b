"""A run that succeeds loses no file, folder, owner, comment or addition of the user's."""

import os
from pathlib import Path

import pytest

from chartgen import render
from chartgen.files.yaml import dump_all
from tests.support.builders import find, main_container, read_files, workload, write_files
from tests.support.tools import CHARTGEN, chartgen, read_yaml, refused, run

APP = dump_all([workload()])
HOLDER = dump_all([workload(container={"resources": {"limits": {"nvidia.com/gpu": 0.5}}})])
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root may give a file away")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    files = {"app.yaml": APP, "other.yaml": "# none\n", "values.yaml": "gpu: {count: 2}\n"}
    monkeypatch.chdir(write_files(tmp_path, {**files, "vendors/mine.yaml": "resourceName: a/b\n"}))
    return tmp_path


@pytest.mark.parametrize(
    "flags",
    [
        "--format patches --new-objects app.yaml",
        "--format patches -o app.yaml",
        "--format patches --new-objects new.yaml -o link.yaml",
        "--format patches -o hard.yaml",
        "other.yaml -o other.yaml",
        "-f values.yaml -o values.yaml",
        "--vendors-dir vendors -o vendors/mine.yaml",
        "--platform eks --existing other.yaml -o other.yaml",
        "--set-file gpu.nvidia.image=other.yaml -o other.yaml",
    ],
)
def test_no_result_lands_on_a_file_that_is_read(folder, flags):
    Path("link.yaml").symlink_to("app.yaml")
    Path("hard.yaml").hardlink_to("app.yaml")
    before = read_files(folder)
    refused("output-is-input", "render", "app.yaml", *flags.split())
    assert read_files(folder) == before


def test_a_file_that_is_piped_in_is_read_too():
    run("sh", "-c", '"$@" render --format patches -o app.yaml < app.yaml', "-", *CHARTGEN, expect=2)
    assert Path("app.yaml").read_text() == APP


def test_the_result_may_replace_the_only_manifest():
    chartgen("render", "app.yaml", "-f", "values.yaml", "-o", "app.yaml")
    assert "nvidia.com/gpu: 2" in Path("app.yaml").read_text()


def test_a_linked_folder_is_read_once(folder):
    write_files(folder, {"repo/real/a.yaml": HOLDER, "outside/b.yaml": HOLDER})
    for name, target in {"again": "real", "linked": "../outside", "up": "..", "here": "."}.items():
        Path("repo", name).symlink_to(target)
    found = chartgen("lint", "repo", expect=1).out
    assert [found.count(each) for each in ("repo/linked/b.yaml", "repo/real/a.yaml")] == [1, 1]
    assert "2 errors" in found


@pytest.mark.parametrize("name", ["gone", "gone.yaml"])
def test_a_broken_link_is_not_taken_for_removed(folder, name):
    write_files(folder, {"repo/a.yaml": APP})
    Path("repo", name).symlink_to("../nowhere")
    report = chartgen("lint", "repo").out
    assert "1 cannot-read" in report and "1 unreadable" in report
    assert "error[" in str(chartgen("lint", f"repo/{name}", expect=2))


@pytest.mark.slow
def test_an_unreadable_folder_is_not_taken_for_an_empty_one(folder):
    write_files(folder, {"repo/a.yaml": APP, "repo/more/b.yaml": dump_all([workload(name="b")])})
    chartgen("new", "chart", "--from", "repo")
    before = read_files("chart")
    Path("repo/more").chmod(0)
    # Root reads every folder, unless it gives up these rights.
    rights = "-dac_override,-dac_read_search"
    limited = ["setpriv", "--bounding-set", rights] if os.geteuid() == 0 else []
    for command in (["lint", "repo"], ["generate", "chart", "--from", "repo"]):
        assert "error[cannot-read]: repo/more" in run(*limited, *CHARTGEN, *command, expect=2).err
    Path("repo/more").chmod(0o700)
    assert read_files("chart") == before


@as_root
def test_a_file_keeps_its_owner():
    os.chown("app.yaml", 1234, 2345)
    chartgen("render", "app.yaml", "--in-place")
    status = Path("app.yaml").stat()
    assert (status.st_uid, status.st_gid) == (1234, 2345)


@as_root
def test_an_owner_that_cannot_be_kept_earns_a_warning():
    os.chown("app.yaml", 1234, 2345)
    done = run("setpriv", "--bounding-set", "-chown", *CHARTGEN, "render", "app.yaml", "--in-place")
    assert "warning[owner-changed]" in done.err


def test_a_hard_link_earns_a_warning():
    Path("hard.yaml").hardlink_to("app.yaml")
    said = chartgen("render", "app.yaml", "--in-place", "--strict", expect=1).err
    assert "warning[hard-link-broken]" in said


COMMENTED = """\
apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  containers:
  - name: main
    image: example.com/app:1
BEFORE    env:
        # For video.
      - name: NVIDIA_DRIVER_CAPABILITIES
        value: |
          # no comment
      # - name: TOKEN
      #   value: changeme
    resources:
      limits:
        # One is enough.
        nvidia.com/gpu: 1
"""


@pytest.mark.parametrize("before", ["", "    workingDir: |\n      /srv\n"])
@pytest.mark.parametrize("flags", ["--replace --vendor amd", "--remove"])
def test_comments_stay_when_their_entry_goes(before, flags):
    Path("app.yaml").write_text(COMMENTED.replace("BEFORE", before))
    chartgen("render", "app.yaml", "--in-place", *flags.split())
    text = Path("app.yaml").read_text()
    comments = [line.strip() for line in text.splitlines() if line.lstrip().startswith("#")]
    assert comments == [
        "# For video.",
        "# - name: TOKEN",
        "#   value: changeme",
        "# One is enough.",
    ]
    assert "env" not in main_container(find(read_yaml(text), "Pod"))


def with_an_addition():
    objects = render(APP).objects
    config = find(objects, "ConfigMap")
    config["data"]["notes.txt"] = "ours"
    config["metadata"]["annotations"] = {"team": "ml"}
    return dump_all(objects)


def test_additions_to_the_icd_config_map_stay():
    done = chartgen("render", "--replace", "--count", "2", stdin=with_an_addition())
    config = find(read_yaml(done.out), "ConfigMap")
    assert config == find(read_yaml(with_an_addition()), "ConfigMap")


def test_additions_that_go_with_the_config_map_earn_a_warning():
    said = chartgen("render", "--remove", "--strict", stdin=with_an_addition(), expect=1).err
    assert "loses the keys that you added (notes.txt)" in said


def test_an_addition_outside_the_pods_of_a_split_earns_a_warning():
    objects = render(
        dump_all([workload("DaemonSet")]), {"gpu": {"vendor": ["nvidia", "amd"]}}
    ).objects
    find(objects, "DaemonSet", "app-amd")["spec"]["minReadySeconds"] = 5
    said = chartgen("render", "--replace", stdin=dump_all(objects)).err
    assert "what only DaemonSet/app-amd had, at spec.minReadySeconds." in said
