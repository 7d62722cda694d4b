"""Diagnostics are built, worded, grouped and ignored."""

import pickle

import pytest

from chartgen.diagnostics import ChartgenError, Diagnostic, Place, diagnostic
from chartgen.diagnostics.grouping import grouped, other_places, subject_of
from chartgen.diagnostics.ignoring import check_codes
from chartgen.diagnostics.phrases import abridged, counted, nearest, suggest
from tests.commands.attach.support import refusal

WARNING = Diagnostic("c", "warning", "m", "r")


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({}, "warning[c]: m\n  r"),
        ({"severity": "note"}, "note[c]: m r"),
        ({"remedy": "", "command": "helm"}, "warning[c]: m\n  $ helm"),
        ({"place": Place("f", 1, "k")}, "warning[c]: f:1: k: m\n  r"),
        ({"place": Place("f")}, "warning[c]: f: m\n  r"),
        ({"place": Place(None, 1, "k")}, "warning[c]: k: m\n  r"),
    ],
)
def test_the_text_of_a_diagnostic(fields, text):
    assert str(WARNING._replace(**fields)) == text


def test_details_replace_the_remedy_and_the_severity_unless_they_are_empty():
    usual = diagnostic("flag-unused", reason="a")
    assert diagnostic("flag-unused", reason="a", remedy="", severity="") == usual
    changed = diagnostic("flag-unused", reason="a", remedy="b", severity="note")
    assert changed == usual._replace(remedy="b", severity="note")


def test_an_error_is_always_severe_and_survives_pickling():
    error = pickle.loads(pickle.dumps(ChartgenError("flag-unused", Place("f"), reason="a")))
    expected = diagnostic("flag-unused", Place("f"), reason="a", severity="error")
    assert (error.code, error.diagnostic, str(error)) == ("flag-unused", expected, str(expected))


def test_phrases():
    assert [abridged("ab", 2), abridged("abc", 2)] == ["a, b", "a, b and 1 more"]
    assert [counted(number, "pod") for number in range(3)] == ["0 pods", "1 pod", "2 pods"]
    assert suggest("JOBS", iter(["Pod", "Job"])) == "Did you mean 'Job'? Choose from: Pod, Job."
    assert suggest("x", ["Pod"]) == "Choose from: Pod."
    assert nearest("a" * 150 + "b" * 900, ["A" * 150]) == "A" * 150


@pytest.mark.parametrize(
    ("code", "remedy"),
    [("flag-unusde", "Did you mean 'flag-unused'?"), ("zzz", "Copy the code from a finding.")],
)
def test_an_unknown_code_cannot_be_ignored(code, remedy):
    found = refusal(check_codes, ["flag-unused", code])
    assert (found.place, found.remedy) == (Place("--ignore"), remedy)


def test_only_the_first_object_and_the_place_may_differ_in_a_group():
    first = WARNING._replace(message="Job/a uses Secret/s")
    alike = [
        first._replace(message="container c of Pod/b uses Secret/s", place=Place("f", 2)),
        first._replace(message="Pod/c uses Secret/s"),
    ]
    changes = {"code": "d", "message": "Job/a uses Secret/t", "remedy": "s", "values": {}}
    others = [first._replace(**{name: value}) for name, value in changes.items()]
    note, error = first._replace(severity="note"), first._replace(severity="error")
    groups = grouped([note, first, *others, *alike, error])
    assert groups == [[error], [first, *alike], *[[other] for other in others], [note]]
    assert other_places(groups[1]) == ["  Also f:2: container c of Pod/b", "  Also Pod/c"]
    assert [subject_of("aB/c and X/y"), subject_of("in Job/a, or")] == ["", "Job/a"]


def test_what_stops_a_pod_comes_first_within_its_severity():
    codes = "foreign-part foreign-class wrong-image own-nodes other-resources patch-not-moved "
    codes += "needs-model model-not-sold no-such-node runtime-class-missing"
    stopping = [WARNING._replace(code=code) for code in codes.split()]
    error = WARNING._replace(severity="error")
    assert [first for first, *_ in grouped([WARNING, *stopping, error])] == [
        error,
        *stopping,
        WARNING,
    ]
