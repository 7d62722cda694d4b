"""One mistake that shows in several places is one bug."""

import pytest

from chartgen.chart.bugs.causes import one_for_each_cause
from chartgen.chart.bugs.symptoms import Bug
from chartgen.diagnostics import Diagnostic
from chartgen.helm.scratch import Trial
from tests.chart.bugs.made_up import path_of

USUAL, OTHER = Trial(), Trial(values={"a": 1})


def bug(code="a", message="", path="", file="a.yaml", line=1, trial=USUAL, shown_by=""):
    finding = Diagnostic(code, "error", message or path, "")
    return Bug(finding, file, line, trial, shown_by, path_of(path))


def in_helper(path, message=""):
    return bug(message=message, path=path, file="_a.tpl")


def unknown(path, **more):
    return bug("unknown-field", path=path, **more)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (bug("refers-to-nothing"), bug("object-unused")),
        (bug("namespace-differs"), bug(message="It is in another namespace.")),
        (bug(message="Pod/a has b[0]."), bug(message="Job/c has b[12].")),
        (in_helper("a.name"), in_helper("b.name.0")),
        (in_helper("labels.a"), in_helper("b.labels.c")),
        (in_helper("annotations.a"), in_helper("annotations")),
        (unknown("spec.a"), unknown("spec.b", line=2)),
        (bug("wrong-type", "a"), bug("wrong-type", "b")),
    ],
)
def test_a_bug_that_repeats_another_is_dropped(first, second):
    assert one_for_each_cause([first, second]) == [first]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (bug("refers-to-nothing", trial=OTHER), bug("object-unused")),
        (bug(), bug(message="It is in another namespace.")),
        (bug("namespace-differs"), bug("refers-to-nothing")),
        (bug(), bug(file="b.yaml")),
        (bug(), bug(line=2)),
        (bug(path="a.name"), bug(path="b.name")),
        (in_helper("", "a"), in_helper("", "b")),
        (in_helper("spec.a"), in_helper("spec.b")),
        (unknown("spec.a"), unknown("status.b")),
        (unknown("spec.a"), unknown("spec.b", trial=OTHER)),
        (unknown("spec.a"), unknown("spec.b", shown_by="b.yaml")),
        (unknown("spec.a", trial=None), unknown("spec.b", trial=None)),
        (bug("wrong-type", "a"), bug("wrong-type", "b", trial=OTHER)),
        (bug("wrong-type", "a"), bug("wrong-type", "b", file="b.yaml")),
        (bug("wrong-type", "a"), bug("wrong-type", "b", line=2)),
        (bug("wrong-type", "a", trial=None), bug("wrong-type", "b", trial=None)),
    ],
)
def test_bugs_with_separate_causes_are_kept(first, second):
    assert one_for_each_cause([first, second]) == [first, second]


@pytest.mark.parametrize(
    ("count", "more"), [(1, ""), (3, " That name also breaks 2 other fields.")]
)
def test_the_bugs_of_a_long_release_name_become_one_warning_at_the_end(count, more):
    long = [bug(line=line, trial=Trial(release="long")) for line in range(count)]
    remedy = (
        f"This happens with a release name of 53 characters.{more} "
        "Truncate the name before adding its suffix."
    )
    merged = long[0]._replace(diagnostic=Diagnostic("a", "warning", "", remedy))
    assert one_for_each_cause([*long, bug("b")]) == [bug("b"), merged]
