"""The proof of a migration compares the right cases, and stops at what is no correction."""

import shutil
from pathlib import Path

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.commands.generate.migration_proof import OldChart
from chartgen.diagnostics import ChartgenError
from chartgen.helm.program import Helm
from chartgen.settings.config import load_config
from chartgen.settings.project import NO_PROJECT
from tests.release.fewer_cases import detecting_no_platform, vary_only
from tests.support.builders import edit, write_files

RELEASE = Path(__file__).parents[2] / "release"


def gpu_values(root):
    return [
        values["gpu"]
        for values in OldChart(root, NO_PROJECT, Helm(), [], []).all_values()
        if "gpu" in values
    ]


def test_without_snapshots_a_case_varies_one_thing_that_the_old_chart_knows():
    cases = gpu_values(RELEASE / "v2/adopted")
    platforms = {gpu.get("clusterPlatform") for gpu in cases}
    assert "gke" in platforms and "gke-autopilot" not in platforms
    pairs = {(gpu.get("access"), gpu.get("placement")) for gpu in cases}
    assert {("dra", "auto"), ("auto", "any")} <= pairs and ("dra", "any") not in pairs
    assert not any("queueName" in gpu for gpu in cases)
    assert cases.count({"enabled": True}) > 1  # As shipped, and on each detected platform.


def test_a_case_with_a_snapshot_is_always_compared():
    assert any("queueName" in gpu for gpu in gpu_values(RELEASE / "v2-0.2.0/starter"))


@pytest.mark.slow
def test_a_new_error_stops_the_migration_and_a_random_value_does_not(tmp_path):
    root = shutil.copytree(RELEASE / "v2/adopted", tmp_path / "chart")
    vary_only(root, without=["amd", "custom"])
    edit(root / "templates/deployment.yaml", "\nspec:\n", "\nspec:\n  a: r{{ randAlpha 20 }}\n")
    write_files(tmp_path, {"a.yaml": "breaks: true\n", "b.yaml": "breaks: 1\n"})
    files = [str(tmp_path / "a.yaml"), str(tmp_path / "b.yaml")]
    draft = Draft(root)
    draft.write("templates/new.yaml", '{{ if .Values.breaks }}{{ fail "no" }}{{ end }}')
    with detecting_no_platform():
        old = OldChart(root, NO_PROJECT, Helm(), files, [])
    with pytest.raises(ChartgenError) as raised:
        old.compare(draft, load_config(root), None, {}, has_new_image_rules=False, force=False)
    changes = raised.value.diagnostic.message.split("\n")[1:]
    assert changes == [f"    - Helm stops with chart-refused, in {files[0]}, {files[1]}"]
