"""A draft shows a chart as it will be."""

from chartgen.chart.edit.draft import Draft
from chartgen.chart.own_templates import own_templates
from tests.support.builders import write_chart


def test_own_templates_include_the_planned_and_no_hidden_file(tmp_path):
    draft = Draft(write_chart(tmp_path, {"templates/more/.DS_Store": b"\0\0\0\1Bud1\xff"}))
    draft.write("templates/new.yaml", "a: b\n")
    assert list(own_templates(draft)) == ["app.yaml", "new.yaml"]
