"""The report: each change once, the important first, and users' text as text."""

import shutil
from pathlib import Path

from markdown_it import MarkdownIt

from chartgen.files.yaml import dump
from tests.support.builders import edit, write_files
from tests.support.snapshots import FEW_AXES, configure, git, report
from tests.support.tools import EXAMPLES, ROOT, chartgen, refused


def test_one_line_of_a_profile_is_one_change(manifest, tmp_path):
    source = shutil.copy(EXAMPLES / "daemonset.yaml", tmp_path)
    configure(tmp_path, axes=FEW_AXES)
    chartgen("snapshot", source, "--update")
    profile = (ROOT / "vendors/nvidia.yaml").read_text().replace("NoSchedule", "NoExecute")
    write_files(tmp_path, {"vendors/nvidia.yaml": profile})
    (change,) = report(source, "--vendors-dir", tmp_path / "vendors")["changes"]
    assert change["description"] == "all 4 with vendor=nvidia|nvidia+amd"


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


def test_markdown_escapes_users_text_and_fits_a_comment(manifest, tmp_path):
    configure(tmp_path, axes=FEW_AXES)
    chartgen("snapshot", manifest, "--update")
    hostile = "<img src=x> @team ``` `\n# Title\n````\n[a](b) \x1b[31m"
    env = [{"name": f"{hostile}{number}", "value": hostile + "é" * 200} for number in range(100)]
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
