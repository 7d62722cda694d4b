"""Small promises of the snapshots' files and output."""

import pytest

from chartgen.commands.snapshot.store.edits import Edit, edits_between
from tests.support.builders import edit, write_chart
from tests.support.tools import chartgen


def test_an_entry_that_changes_its_type_sets_the_whole_list():
    edits = edits_between({"items": [{"a": 1}]}, {"items": ["text"]})
    assert list(edits) == [Edit("items", "set", '["text"]')]


@pytest.mark.slow
def test_a_recording_shows_no_bar_in_a_log_and_one_change_on_a_line(tmp_path):
    chartgen("attach", write_chart(tmp_path), "--minimal", "--profile", "nvidia")
    edit(tmp_path / "chartgen.yaml", "valuesKey:", "snapshot: {axes: {access: [auto]}}\nvaluesKey:")
    assert "Rendering" not in chartgen("snapshot", tmp_path, "--update").err
    assert "\ngroups: [" in (tmp_path / "snapshots/index.yaml").read_text()
