"""A chart that refuses its defaults gets the values that it asks for."""

import pytest

from chartgen.chart.bugs import starting_values
from chartgen.chart.coverage.branches import ChartTemplates
from chartgen.helm.scratch import Trial
from tests.chart.bugs.made_up import package_of, scratch, when

VALUES = {"a": "", "b": "", "ab": "", "full": "x", "on": True, "off": False}


def needs(name, message, gap=0):
    """Write a check that only Helm can work out, with `gap` line breaks before its `fail`."""
    test = f'{{{{ if eq (.Values.{name} | printf "<%s>" | b64enc) "PD4=" }}}}'
    return test + "\n" * gap + f'{{{{ fail "{message}" }}}}{{{{ end }}}}\n'


def found(template, user=None, ci=()):
    package = package_of(template + when("never"), VALUES, {"never": {"const": ""}})
    search = starting_values.StartingValues(scratch(package), ChartTemplates(package), user or {})
    return search.find([Trial(values=values) for values in ci])


def test_only_the_checks_that_the_defaults_meet_are_satisfied():
    template = '# {{ required "" .Values.a }} {{ required "" .Values.full }}\n'
    template += when("off", '{{ required "" .Values.b }}') + when("on", '{{ fail "No." }}')
    assert found(template, ci=[{"a": "ci", "on": False}]) == {"a": "my-a", "on": False}


def test_the_first_ci_file_that_renders_is_taken():
    assert found(needs("a", "No."), ci=[{"b": "1"}, {"a": "2"}, {"a": "3"}]) == {"a": "2"}


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (
            "# {{ .Values.full }}{{ .Values.b }}\n" + needs("a", "Set full, b or a.", 6),
            {"a": "my-a"},
        ),
        (needs("a", "No.", 5), {"a": "my-a"}),
        (needs("a", "Not ab, ba or a.b", 6), {}),
        (needs("a", "No.") + '{{ fail "Still a." }}', {"a": "my-a"}),
        (needs("a", "Set never, or a."), {"a": "my-a"}),
        (needs("a", "No.").replace('fail "No."', "len 1"), {}),
        (needs("full", "No.").replace("PD4=", "PHg+"), {}),  # That is <x>, the default.
    ],
    ids=[
        "in-message",
        "five-lines-above",
        "out-of-sight",
        "never-content",
        "no-sample",
        "no-refusal",
        "not-empty",
    ],
)
def test_a_refusal_gets_the_empty_value_that_it_or_its_lines_name(template, expected):
    assert found(template) == expected


def test_the_search_stops_at_its_limit_of_renders(monkeypatch):
    monkeypatch.setattr(starting_values, "_MOST_RENDERS", 2)
    assert found(needs("a", "One.") + needs("b", "Two.")) == {"a": "my-a"}
