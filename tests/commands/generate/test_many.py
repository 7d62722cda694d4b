"""Only some charts need Helm to check what `generate` changes."""

from chartgen.commands.generate.many import plan_with_helm
from chartgen.helm.program import Helm
from chartgen.settings.project import NO_PROJECT
from tests.support.builders import write_chart


def test_a_missing_template_is_no_switch_to_the_inline_style(tmp_path):
    config = "apiVersion: chartgen/v3\nstyle: inline\ntemplates: [templates/gone.yaml]\n"
    root = write_chart(tmp_path, {"chartgen.yaml": config})
    assert plan_with_helm([(root, NO_PROJECT)], Helm(), [], [], force=False) == {}
