"""`generate` plans many charts at once, and only some of them need Helm."""

import pytest

from chartgen.chart.inline.removal import has_places
from chartgen.commands.generate.many import plan_each, plan_with_helm
from chartgen.files.yaml import dump
from chartgen.helm.program import Helm
from chartgen.settings.project import NO_PROJECT
from tests.commands.attach.support import refusal
from tests.commands.generate.builders import template
from tests.support.builders import deployment_template, write_chart, write_files


def test_a_missing_template_is_no_switch_to_the_inline_style(tmp_path):
    config = "apiVersion: chartgen/v3\nstyle: inline\ntemplates: [templates/gone.yaml]\n"
    root = write_chart(tmp_path, {"chartgen.yaml": config})
    assert plan_with_helm([(root, NO_PROJECT)], Helm(), [], [], force=False) == {}


@pytest.mark.slow
def test_one_template_without_its_lines_is_a_switch_to_the_inline_style(tmp_path):
    root = write_chart(tmp_path / "app", {"templates/b.yaml": deployment_template("b")})
    config = {"apiVersion": "chartgen/v3", "style": "inline", "profiles": ["ours"]}
    vendors = [str(write_files(tmp_path / "vendors", {"ours.yaml": "extends: nvidia\n"}))]
    for names in (["app"], ["app", "b"]):
        config["templates"] = [template(name) for name in names]
        config["workloads"] = {name: {"templates": [template(name)]} for name in names}
        write_files(root, {"chartgen.yaml": dump(config)})
        plan_with_helm([(root, NO_PROJECT)], Helm(), [], vendors, force=True)[root].apply()
        assert has_places((root / template(names[-1])).read_text())


@pytest.mark.slow
def test_several_processes_give_each_charts_plan_in_order_or_its_error(tmp_path):
    config = "apiVersion: chartgen/v3\nprofiles: [nvidia]\ntemplates: [templates/app.yaml]\n"
    roots = [write_chart(tmp_path / name, {"chartgen.yaml": config}) for name in "hgfedcba"]
    charts = [(root, NO_PROJECT) for root in roots]
    drafts = plan_each(charts, [], force=True)
    assert [draft.root for draft in drafts] == roots
    assert drafts[-1].contents() == drafts[0].contents() != {}
    (roots[1] / "chartgen.yaml").write_text("apiVersion: chartgen/v9\n")
    assert refusal(plan_each, charts, [], force=True).code == "unknown-api-version"
