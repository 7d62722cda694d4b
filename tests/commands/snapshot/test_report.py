"""The report: each change once, the important first, and users' text as text."""

import json
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from chartgen.commands.snapshot.cases.case_ids import OPTIONS
from chartgen.commands.snapshot.report.changes import compare_sets
from chartgen.commands.snapshot.report.field_diff import FieldChange, diff_fields
from chartgen.commands.snapshot.results import Found, Outcome, SnapshotSet
from chartgen.files.yaml import dump
from tests.support.builders import edit, workload, write_files
from tests.support.snapshots import FEW_AXES, configure, git, report
from tests.support.tools import EXAMPLES, ROOT, chartgen, refused


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "old", "new", "description"),
    [
        (
            "deployment",
            "CAPABILITIES, value: all",
            "CAPABILITIES, value: x",
            "all 81 valid with vendor=nvidia",
        ),
        (
            "deployment",
            "DEVICES, value: all",
            "DEVICES, value: x",
            "all 24 with vendor=nvidia and access=host; "
            "all 12 with vendor=nvidia and access=auto and cdiDevice=nvidia.com_gpu_all",
        ),
        (
            "daemonset",
            "Exists, effect: NoSchedule",
            "Exists, effect: NoExecute",
            "all 134 valid with vendor=nvidia|nvidia+amd",
        ),
    ],
)
def test_one_line_of_a_profile_is_one_change(manifest, tmp_path, example, old, new, description):
    source = shutil.copy(EXAMPLES / f"{example}.yaml", tmp_path)
    chartgen("snapshot", source, "--update")
    profile = (ROOT / "vendors/nvidia.yaml").read_text().replace(old, new)
    write_files(tmp_path, {"vendors/nvidia.yaml": profile})
    (change,) = report(source, "--vendors-dir", tmp_path / "vendors")["changes"]
    assert change["description"] == description


def test_what_must_not_be_missed_comes_first(manifest, tmp_path):
    configure(tmp_path, axes=FEW_AXES)
    chartgen("snapshot", manifest, "--update")
    profile = (ROOT / "vendors/amd.yaml").read_text()
    write_files(
        tmp_path,
        {
            "vendors/amd.yaml": profile.replace("NoSchedule", "NoExecute").replace(
                "path: /dev/kfd", "path: /dev"
            )
        },
    )
    write_files(tmp_path, {"icd.yaml": "gpu: {nvidia: {openclIcd: null}}"})
    edit(Path(manifest), "      app: inference\n", "      app: other\n")
    changes = report(manifest, "--vendors-dir", tmp_path / "vendors", "-f", tmp_path / "icd.yaml")[
        "changes"
    ]
    assert [each["attention"] for each in changes[:4]] == [
        ["immutable field", "with GPU access off"],
        ["object appears or goes"],
        ["privilege or host path"],
        [],
    ]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"a": 1}, {"a": True}, [("a", 1, True)]),
        ({}, {"a": False, "b": []}, [("a", None, False), ("b", None, [])]),
        ({"a": [1]}, {"a": 0}, [("a", [1], 0)]),
        ({"a": ["x", "y"]}, {"a": ["w", "x", "y"]}, [("a[]", None, "w")]),
        (
            {"a": [{"name": "x"}, {"name": "y"}]},
            {"a": [{"name": "y"}, {"name": "x"}]},
            [("a (order)", ["x", "y"], ["y", "x"])],
        ),
    ],
)
def test_field_differences(before, after, expected):
    assert list(diff_fields(before, after)) == [FieldChange(*each) for each in expected]


def test_markdown_escapes_users_text_and_fits_a_comment(manifest, tmp_path):
    configure(tmp_path, axes=FEW_AXES)
    chartgen("snapshot", manifest, "--update")
    hostile = "<img src=x> @team ``` `\n# Title\n````\n[a](b) \x1b[31m"
    env = [{"name": f"{hostile}{number}", "value": hostile + "é" * 200} for number in range(400)]
    write_files(tmp_path, {"env.yaml": dump({"gpu": {"amd": {"env": env}}})})
    arguments = ("snapshot", manifest, "-f", tmp_path / "env.yaml", "--format")
    text = chartgen(*arguments, "markdown", expect=1).out
    assert len(text.encode()) < 65_536 and "more did not fit" in text
    html = MarkdownIt().render(text)
    assert not any(tag in html for tag in ("<img", "<h1", "<a ")) and "&lt;img" in html
    assert "\x1b" not in text


def test_base_compares_the_stored_snapshots_with_a_revisions(manifest, tmp_path):
    configure(tmp_path, axes=FEW_AXES, dir="deep/my snapshots")
    git(tmp_path, "init")
    git(tmp_path, "commit", "--allow-empty", "-m", "empty")
    chartgen("snapshot", manifest, "--update")
    assert [each["type"] for each in report(manifest, "--base", "HEAD")["changes"]] == [
        "case-added"
    ]
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "snapshots")
    edit(Path(manifest), "inference:1.2", "inference:2")
    assert chartgen("snapshot", manifest, "--base", "HEAD").out.startswith("No change in 5 cases")
    chartgen("snapshot", manifest, "--update")
    (change,) = report(manifest, "--base", "HEAD")["changes"]
    assert (change["after"], change["description"]) == ("example.com/inference:2", "all 5")
    refused("tool-failed", "snapshot", manifest, "--base=--output=x")
    refused("tool-missing", "snapshot", manifest, "--base", "HEAD", env={"PATH": ""})


def test_a_change_in_every_valid_case_is_described_in_three_words(manifest, tmp_path):
    configure(tmp_path, axes={**FEW_AXES, "gpu.count": [None, 1]})  # Host access takes no count.
    chartgen("snapshot", manifest, "--update")
    edit(Path(manifest), "inference:1.2", "inference:2")
    (change,) = report(manifest)["changes"]
    assert change["description"] == f"all {len(change['cases'])} valid"


def test_a_host_path_is_not_folded_into_another_cases_harmless_volume():
    def with_volumes(**volumes):
        cases = {}
        for case, volume in volumes.items():
            data = workload("Job", volumes=[{"name": "a", "emptyDir": {}}, *volume])
            cases[f"{OPTIONS}/{case}"] = Outcome((json.dumps(data),))
        return SnapshotSet(cases=cases, found=Found())

    harmless, host = {"name": "b", "emptyDir": {}}, {"name": "c", "hostPath": {"path": "/"}}
    groups = compare_sets(with_volumes(a=[], b=[]), with_volumes(a=[harmless], b=[host]))
    assert [group.change.after for group in groups if group.is_privileged] == [host]
