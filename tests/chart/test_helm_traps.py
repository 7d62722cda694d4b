"""Charts and proofs hold where Helm or git does something unexpected."""

import itertools
import json

import pytest

from chartgen.helm.program import Helm
from chartgen.settings.schema import DEFAULTS
from tests.chart.generating import generated_chart
from tests.support.builders import edit, find, main_container, read_files, write_chart
from tests.support.tools import HELMS, HelmCli, chartgen, refused


def test_values_of_exactly_one_buffer_reach_helm(tmp_path, helm):
    chart = write_chart(tmp_path, {"templates/app.yaml": "size: {{ len .Values.text }}\n"})
    size = 4096 - len(json.dumps({"text": ""}))
    assert f"size: {size}" in Helm(helm.path).template(chart, values={"text": "a" * size})


@pytest.mark.slow
def test_removed_settings_are_not_taken_for_reused_values(tmp_path):
    chartgen("attach", write_chart(tmp_path))
    nulls = dict.fromkeys(DEFAULTS.keys() - {"enabled", "vendor"})
    values = {"gpu": {**nulls, "enabled": True, "custom": None, "amd": None}}
    for helm, flags in itertools.product(map(HelmCli, HELMS), ([], ["--is-upgrade"])):
        app = find(helm.objects(tmp_path, values, *flags), "Deployment")
        assert main_container(app)["resources"]["limits"] == {"nvidia.com/gpu": 1}


def with_conflict(schema, start):
    line = next(each for each in schema.read_text().splitlines(True) if start in each)
    other = line.replace(start, start.upper())
    edit(schema, line, f"<<<<<<< ours\n{line}=======\n{other}>>>>>>> theirs\n")


def test_force_rebuilds_a_conflict_in_the_gpu_part_of_the_schema(wrapped):
    before = read_files(wrapped)
    with_conflict(wrapped / "values.schema.json", "chartgen generates")
    assert "--force" in refused("merge-conflict", "generate", wrapped)
    chartgen("generate", wrapped, "--force")
    assert read_files(wrapped) == before


def test_force_takes_no_side_in_the_maintainers_part_of_the_schema(tmp_path):
    generated_chart(tmp_path, {"values.schema.json": '{\n"title": "ours",\n"a": 1}'})
    with_conflict(tmp_path / "values.schema.json", "ours")
    assert "yourself" in refused("merge-conflict", "generate", tmp_path, "--force")
