"""A merge is blamed only for a failed render that it caused."""

import pytest

from chartgen.commands.generate.render_check import Sides, check_merge
from chartgen.helm.program import Helm
from chartgen.settings.config import Config
from tests.commands.generate.builders import build, merge_of
from tests.support.builders import CHART_YAML

APP, CI = "templates/app.yaml", "ci/values.yaml"
GOOD, BAD = "# Good.\n", '{{ fail "bad" }}'
NEEDS_CI = '# {{ required "no value" .Values.a }}\n'


def codes(root, mine, merged, built=None, config=None):
    """Give the codes of the faults and of the warnings, for a merge that writes `merged`."""
    chart = {"Chart.yaml": CHART_YAML}
    side = build(chart | (built or {}))
    merge = merge_of(root, chart | mine, side, side)
    merge.draft.write(APP, merged)
    faults = check_merge(merge, Sides(side[1], side[1], config, ()), Helm())
    return [d.code for d in faults], [d.code for d in merge.draft.diagnostics]


@pytest.mark.parametrize(
    ("mine", "merged", "faults", "warnings"),
    [
        (GOOD, BAD, ["merge-breaks-chart"], []),
        (BAD, BAD, [], []),
        (BAD, f"{BAD}\n", [], ["merge-not-checked"]),
        (BAD, GOOD, [], ["merge-not-checked"]),
    ],
)
def test_a_failed_render_is_a_fault_only_if_it_is_new(tmp_path, mine, merged, faults, warnings):
    assert codes(tmp_path, {APP: mine}, merged) == (faults, warnings)


@pytest.mark.parametrize(("mine", "built"), [({}, "a: 1\n"), ({CI: "a: 1\n"}, "a: null\n")])
def test_the_charts_values_in_ci_win_over_the_built_ones(tmp_path, mine, built):
    assert codes(tmp_path, mine, NEEDS_CI, {CI: built}) == ([], [])


def test_the_merged_chart_gets_its_namespace_and_every_old_and_new_file_in_ci(tmp_path):
    old = build({CI: "a: old\nb: old\n"})
    new = build({APP: "", "ci/one.yaml": "b: new\n", "ci/two.yaml": "c: new\n"})
    text = "{{ $name := list .Release.Namespace .Values.a .Values.b .Values.c | join `-` }}\n"
    text += "kind: Job\nmetadata: {name: {{ $name }} }\na: 1\na: 2\n"
    merge = merge_of(tmp_path, {"Chart.yaml": CHART_YAML, APP: text}, old, new)
    (fault,) = check_merge(merge, Sides(old[1], new[1], None, ()), Helm())
    assert "Job/shop-old-new-new " in fault.message


def test_a_chart_that_renders_only_with_its_wrapper_is_checked_with_it(tmp_path):
    text = '{{ include "app/templates/NOTES.txt" . }}\nkind: Job\nmetadata: {name: a}\na: 1\na: 2\n'
    mine = {APP: text, "templates/NOTES.txt": ""}
    assert codes(tmp_path, mine, text, {APP: ""}, Config()) == (["merge-repeats-key"], [])
