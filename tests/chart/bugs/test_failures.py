"""Helm's error becomes a symptom at the line that the chart's maintainer must change."""

import pytest

from chartgen.chart.bugs.failures import failure_symptom, line_of_broken_yaml
from chartgen.files.programs import ProgramError
from chartgen.helm.scratch import Trial
from tests.chart.bugs.made_up import FILE, package_of, scratch

HELPER, LIBRARY = "templates/_a.tpl", "charts/lib/templates/_a.tpl"


def failure(*files, reason="<a>: wrong"):
    """Describe an error that passed through these files, at the lines 1, 2 and so on."""
    places = [f"template: app/{file}:{line}:9: " for line, file in enumerate(files, 1)]
    return failure_symptom(ProgramError([], f"Error: {''.join(places)}executing at {reason}"))


@pytest.mark.parametrize(
    ("files", "reason", "line"),
    [
        ((FILE, HELPER, HELPER), "<a>: wrong", 3),
        ((FILE, HELPER, LIBRARY), "<a>: wrong", 2),
        (("charts/lib/templates/a.yaml", LIBRARY, HELPER), "<a>: wrong", 2),
        ((FILE, HELPER), "<tpl>: error calling tpl", 1),
        *(
            ((FILE, "templates/b.yaml", HELPER), reason, 1)
            for root in ("Values", "Release", "Chart")
            for reason in (
                f"<.{root}.a.b>: nil pointer evaluating interface {{}}.a",
                f"<.{root}.a>: can't evaluate field {root} in type string",
            )
        ),
        ((FILE, HELPER), "<.Values.a.ab>: nil pointer evaluating interface {}.ab", 2),
        ((HELPER, FILE, HELPER), "<.Chart>: can't evaluate field Chart in type string", 2),
        ((HELPER, HELPER), "<.Chart>: can't evaluate field Chart in type string", 1),
    ],
)
def test_the_innermost_helper_is_blamed_unless_its_caller_is_at_fault(files, reason, line):
    found, file = failure(*files, reason=reason), files[line - 1]
    assert (found.file, found.line, found.identity) == (file, line, ("template-fails", file, line))


@pytest.mark.parametrize("output", ["Error: no chart", f"execution error at (app/{FILE}:1:2): No."])
def test_a_refusal_or_an_error_outside_the_templates_is_no_symptom(output):
    assert failure_symptom(ProgramError([], output)) is None


def test_helms_words_are_quoted_as_the_template_was_written_and_cut_short():
    usual = failure(FILE, reason="<genCA>: wrong").diagnostic
    assert failure(FILE, reason="<genCAWithKey>: wrong.").diagnostic == usual
    assert "syntax" not in usual.remedy
    assert failure(FILE, reason="<a>: " + "#" * 400).diagnostic.message.count("#") == 300 - 5


@pytest.mark.parametrize(
    ("file", "template", "line"),
    [
        (FILE, "a: 1\n b: 2\n", 2),
        ("charts/b/templates/a.yaml", "a: 1\n b: 2\n", 0),
        (FILE, "{{ fail 1 }}", 0),
        (FILE, "", 0),
    ],
)
def test_the_line_of_broken_yaml_is_0_if_it_cannot_be_found(file, template, line):
    assert line_of_broken_yaml(scratch(package_of()), Trial(), file, template) == line
