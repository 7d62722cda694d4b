"""The proofs of both styles, on pairs of charts that are written by hand to fail them."""

from pathlib import Path

import pytest

from chartgen.chart.inline.fields import FIELDS
from chartgen.chart.inline.places import EditedTemplate
from chartgen.commands.attach.choosing import Choice
from chartgen.commands.attach.inline_proof import (
    _difference,
    _lines,
    check_same_text,
    sample_values,
)
from chartgen.commands.attach.proof import Proof, first_difference, summary
from chartgen.files.programs import ProgramError
from chartgen.helm.program import Sourced
from chartgen.helm.scratch import Trial
from chartgen.kube.kinds import builtin_kinds
from chartgen.settings.config import Config
from tests.chart.workload_templates import template
from tests.commands.attach.support import APP, refusal, renamed, scratch, seen
from tests.support.builders import workload

FAILS = '{{ fail "no" }}'
PLAIN = template("a")
RANDOM = template("a", labels="{a: a{{ randAlpha 20 }} }")
PROBED = PLAIN.replace("  labels: {}", "  annotations: {chartgen/gpu: a}") + (
    "        - {name: gpu, env: [{name: OWN}, {name: CHARTGEN_PROBE}]}\n"
)


def charts(folder, before, after):
    return scratch(folder / "before", {APP: before}), scratch(folder / "after", {APP: after})


def proof(folder, before, after):
    return Proof(Path("app"), *charts(folder, before, after), Config())


@pytest.mark.parametrize(
    ("after", "problem"),
    [
        (PLAIN + template("b"), "and the chart gives 2 objects, not 1."),
        (template("b"), "and Deployment/a changes at metadata.name with GPU access off."),
        (FAILS, "and Helm fails with GPU access off and its usual values: "),
    ],
)
def test_a_wrapped_chart_must_be_the_same_when_off(tmp_path, after, problem):
    assert problem in refusal(proof(tmp_path, PLAIN, after).check_same_when_off, Trial()).message


@pytest.mark.parametrize(
    ("after", "problem"),
    [
        (PLAIN, "and Deployment/a does not change with GPU access on and its usual values."),
        (FAILS, "and Helm fails with GPU access on and its usual values: "),
    ],
)
def test_a_chosen_workload_must_change_when_on(tmp_path, after, problem):
    check = proof(tmp_path, "", after).check_chosen
    assert problem in refusal(check, [Choice("a", {}, [seen()])], builtin_kinds()).message


def test_a_changed_workload_is_found_by_its_name_or_else_by_its_kind(tmp_path):
    other = PROBED.replace("name: a", "name: b").replace("name: gpu", "name: last")
    first, random = seen(), seen("random")
    choices = [Choice("a", {}, [first, random])]
    got = proof(tmp_path, "", PROBED + other).check_chosen(choices, builtin_kinds())
    assert got == ({first: ["gpu"], random: ["last"]}, [])


@pytest.mark.parametrize("entry", [{"name": "a"}, {"containers": ["gpu"]}])
def test_a_release_name_under_which_a_choice_cannot_match_is_not_tried(tmp_path, entry):
    first = renamed(seen(containers=["gpu"]), seen("z", "Job"))
    first.renamed[0].trial = Trial("another release")
    got = proof(tmp_path, "", PROBED).check_chosen([Choice("a", entry, [first])], builtin_kinds())
    assert got[0] == {first: ["gpu"]}
    assert len(got[1]) == ("containers" in entry)  # A name has a warning of its own.


def test_the_first_difference_is_described():
    one, two = workload(name="a"), workload(name="b")
    assert first_difference([one, two], [one, two]) == ""
    changed = {**two, "apiVersion": "v2"}
    assert first_difference([one, two], [one, changed]) == "Deployment/b changes at apiVersion"


def test_a_summary_has_the_first_eight_lines_that_helm_printed():
    error = ProgramError([], "a\n \n\n\n\n\n\nb.\nc")
    assert summary(error) == "a\n    b"


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (PLAIN, FAILS, "Helm fails with the edited lines: "),
        (PLAIN, template("b"), "would change its objects"),
        (PLAIN, PLAIN + "# More.\n", "would change its text"),
        (RANDOM, RANDOM.replace("name: a", "name:  a"), "would change its text"),
    ],
    ids=["fails", "objects", "more-lines", "other-line"],
)
def test_edited_lines_must_print_the_same_when_off(tmp_path, before, after, reason):
    error = refusal(check_same_text, *charts(tmp_path, before, after), Trial(), [APP])
    assert error.code == "not-inline" and reason in error.message


@pytest.mark.parametrize("after", [FAILS, PLAIN], ids=["fails", "renders"])
def test_values_with_which_the_original_fails_prove_nothing(tmp_path, after):
    assert check_same_text(*charts(tmp_path, FAILS, after), Trial(), [APP]) is None


def test_the_text_of_each_document_of_each_edited_template_is_compared():
    output = "".join(f"---\n# Source: app/{name}\n{n}\n" for n, name in enumerate("abca"))
    assert "".join(_lines(output, ["a", "b"])) == "a0b1a3"


def test_a_sample_is_added_to_each_value_that_has_the_fields_type():
    fields = {field.key: field for field in FIELDS}
    keys = ("env", "resources", "volumes", "volumeMounts", "tolerations", "affinity", "strategy")
    edited = EditedTemplate("", {f"a.{key}": fields[key] for key in keys})
    assert tuple(sample_values(edited, {})["a"]) == keys[:-1]
    values = {"env": {"A": "b"}, "volumes": [{"name": "mine"}], "resources": {"limits": {}}}
    got = sample_values(edited, {"a": values})["a"]
    assert "env" not in got
    assert got["volumes"] == [{"name": "mine"}, {"name": "own", "emptyDir": {}}]
    assert got["resources"] == {"limits": {"memory": "1Gi"}, "requests": {"cpu": "1"}}


def annotated(annotations, kind="Job", source=APP):
    return Sourced(source, {"kind": kind, "metadata": {"name": "a", "annotations": annotations}})


BARE = annotated(None)
CLAIM = annotated(None, "Claim")


@pytest.mark.parametrize(
    ("wanted", "got", "problem"),
    [
        ([annotated({"chartgen/gpu": "a"})], [BARE, annotated({}, source="other")], ""),
        ([BARE, CLAIM], [BARE, CLAIM], ""),
        ([annotated({"chartgen/gpu": "a"})], [annotated({})], ""),
        ([BARE, CLAIM], [CLAIM, BARE], ""),
        ([annotated({"myChecksum": "a"})], [annotated({"myChecksum": "b"})], ""),
        (
            [annotated({"a": "1"})],
            [annotated({"a": "2"})],
            "Job/a would be wrong at metadata.annotations.a",
        ),
        (
            [CLAIM, annotated({"a-checksum": "1", "b": "1"})],
            [CLAIM, annotated({"a-checksum": "2", "b": "2"})],
            "Job/a would be wrong at metadata.annotations.b",
        ),
        ([BARE, CLAIM], [BARE], f"{APP} gives 1 objects, not 2"),
        ([BARE], "a-code", "Helm would stop with a-code"),
    ],
)
def test_an_inline_chart_must_give_the_objects_of_render(wanted, got, problem):
    assert _difference(wanted, got, set()) == problem
