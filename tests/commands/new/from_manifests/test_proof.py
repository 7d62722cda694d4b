"""A chart is written only if Helm renders the input from it."""

import pytest

from chartgen.commands.new.from_manifests import templates
from chartgen.commands.new.from_manifests.proof import Proof
from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import dump_all
from chartgen.helm.program import Helm
from chartgen.helm.scratch import ScratchChart
from tests.commands.new.from_manifests.builders import thing
from tests.commands.new.test_new_from import SMALL, new_from, rendered
from tests.support.builders import CHART_YAML
from tests.support.tools import refused


def test_each_object_that_differs_is_listed_with_its_first_difference(newest_helm):
    own_label = "metadata: {labels: {helm.sh/chart: a}}"
    in_chart = [
        thing("Thing/same", f"{own_label}, spec: [{{a: 1, b: null}}]"),
        thing("Thing/label", own_label),
        thing("Thing/changed", "a: 1, b: 1"),
        thing("Thing/extra"),
    ]
    expected = [
        thing("Thing/same", "spec: [{a: 1.0}]"),
        thing("Thing/label", "metadata: {labels: {helm.sh/chart: b}}"),
        thing("Thing/changed", "a: 1.5, b: 2"),
        thing("Thing/missing"),
    ]
    files = {"Chart.yaml": CHART_YAML.encode(), "templates/a.yaml": dump_all(in_chart).encode()}
    proof = Proof(ScratchChart(Helm(newest_helm.path)).write(files), "shop", {})
    assert sorted(proof.mismatches(expected, can_prefix=True)) == [
        ("", "Thing/missing", "all of it"),
        ("templates/a.yaml", "Thing/changed", "a"),
        ("templates/a.yaml", "Thing/extra", "its name"),
        ("templates/a.yaml", "Thing/label", "metadata.labels.helm.sh/chart"),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "writer"), [("Thing", "template_lines"), ("CustomResourceDefinition", "dump")]
)
def test_an_object_that_differs_even_without_values_is_refused(tmp_path, monkeypatch, kind, writer):
    write = getattr(templates, writer)
    monkeypatch.setattr(templates, writer, lambda tree: write(tree | {"spec": "wrong"}))
    command = ("new", tmp_path / "app", *SMALL, "--from", "-")
    said = refused("chart-unproven", *command, stdin=dump_all([thing(f"{kind}/a", "spec: right")]))
    assert f"{kind}/a would differ from the input at spec." in said


def test_a_credential_that_no_value_sets_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(templates, "require_credentials", lambda *_: None)
    stdin = dump_all([thing("Thing/a", "spec: {password: Zq8-xx-1-long}")])
    said = refused("chart-unproven", "new", tmp_path / "app", *SMALL, "--from", "-", stdin=stdin)
    assert "where no value can set it" in said


def test_a_name_may_leave_no_room_for_a_prefix(tmp_path):
    name = "Service/" + "s" * 62
    new_from(tmp_path / "app", [thing(name)], *SMALL)
    assert list(rendered(tmp_path / "app")) == [name]


def test_the_chart_must_also_render_as_another_release_without_a_gpu(newest_helm):
    values = "{{ list .Values.mine .Values.prefixWithRelease .Values.gpu.enabled | toJson | fail }}"
    template = '{{ if eq .Release.Name "a" }}' + values + "{{ end }}"
    files = {"Chart.yaml": CHART_YAML.encode(), "templates/a.yaml": template.encode()}
    proof = Proof(ScratchChart(Helm(newest_helm.path)).write(files), "shop", {"mine": 1})
    with pytest.raises(ChartgenError, match=r"(?s)chart-unproven.*\[1,true,false\]"):
        proof.mismatches([], can_prefix=True)
