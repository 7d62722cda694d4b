"""The report of `attach` says what was chosen, left out and changed."""

from dataclasses import replace
from pathlib import Path

import pytest

from chartgen.chart.edit.draft import Draft
from chartgen.cli.attach import _try_it, _with_aliases
from chartgen.cli.attach_report import describe
from chartgen.commands.attach.choosing import Choice
from chartgen.commands.attach.discovery import Survey
from chartgen.commands.attach.old_lines import OldLines
from chartgen.commands.attach.planning import Attachment
from chartgen.helm.scratch import Trial
from chartgen.settings.config import Config
from tests.commands.attach.support import APP, seen
from tests.support.builders import write_files

CHANGES = "With GPU access off, the objects are the same as before. Turning it on changes:"


def report(survey=None, choices=(), containers=None, config=None, **fields):
    settings = Config(**{"profiles": (), **(config or {})})
    parts = (survey or Survey([]), list(choices), containers or {}, None)
    return describe(Attachment(Draft(Path()), settings, *parts, **fields)).splitlines()[1:]


def off(name):
    return replace(seen(name), trial=Trial(f"{name}.enabled=true"))


def test_each_chosen_workload_is_listed_with_its_containers():
    a, b, c = seen("a", containers="xyz"), off("b"), seen("c")
    choices = [Choice("k", {}, [a, b, c]), Choice("l", {"templates": ["t"]}, [])]
    entry = {"templates": ["t"]}
    config = {"workloads": {"k": entry, "l": entry}, "templates": ("t",)}
    survey = Survey([a, c], [b], {"t": "Job"})
    assert report(survey, choices, {a: ["x", "y"], b: ["main"], c: []}, config) == [
        CHANGES,
        f"  k: Deployment/a, containers x and y, in {APP}",
        f"  k: Deployment/b, container main, in {APP}, with b.enabled=true",
        f"  k: Deployment/c, in {APP}",
        "  l: the Job in t, which is off by default and was not tried",
        "Left out:",
        "  The container z of Deployment/a gets no GPU. --container chooses it.",
    ]


def test_each_workload_that_is_left_out_has_its_reason():
    a, earlier = seen("a", containers="xy"), seen("e", template="templates/e.yaml")
    on = [a, earlier, seen("s", template="charts/sub/templates/s.yaml")]
    survey = Survey(on, [off("b")], {"t": "Job"}, [("u", "Toy/c")])
    config = {"values_key": "w", "workloads": {"e": {"templates": ["templates/e.yaml"]}}}
    assert report(survey, [], {a: ["x"]}, config) == [
        "Left out:",
        f"  Deployment/a in {APP} was not chosen.",
        "  Deployment/s is in the subchart sub. `chartgen values CHART --target Deployment/s` "
        "prints the values that give it a GPU.",
        f"  Deployment/b in {APP} is off by default; b.enabled=true turns it on.",
        "  The Job in t is off by default. Give values for it with -f.",
        "  Toy/c in u holds containers, but chartgen does not know its kind. "
        "Describe it under w.workloadKinds in a -f file.",
    ]


@pytest.mark.parametrize(
    ("config", "fields", "lines"),
    [
        (
            {"style": "inline"},
            {"why_wrapped": "x"},
            ["The style is inline: the new lines in the templates are yours to edit."],
        ),
        ({}, {"why_wrapped": "x"}, ["The style is wrap, because x."]),
        (
            {"adopted_keys": ()},
            {},
            ["The chart keeps all its own GPU lines, since none was proved to be redundant."],
        ),
        (
            {"adopted_keys": ()},
            {"emptied": {"a": []}, "old_lines": [OldLines("t", 3, 5)]},
            [
                "To keep existing pods unchanged, these settings start as:",
                "  gpu.a: []",
                "chartgen now does what these lines did, so they are gone:",
                "  t: lines 2 to 4",
            ],
        ),
        (
            {"profiles": ("gone", "custom", "mine"), "vendors_dirs": ("v",)},
            {},
            [
                "With placement gpuNodes or access host, each GPU node needs a label:",
                "  mine: Label it.",
            ],
        ),
    ],
)
def test_the_other_sections(config, fields, lines):
    write_files(".", {"v/mine.yaml": 'resourceName: a.io/b\nnodeLabelAdvice: "Label\\n it."\n'})
    assert report(config=config, **fields) == lines


def test_the_command_to_try_has_the_values_and_turns_gpu_access_on():
    config = Config(aliases={"use": "enabled"}, library="lib")
    attachment = Attachment(Draft(Path()), config, Survey([]), [], {}, "1.30.0")
    flags = "-f v -f w --kube-version 1.30.0 --api-versions a --api-versions b --set use=true"
    said = _try_it("c", attachment, ["v", "w"], ["a", "b"])
    assert said == f"\nTry it:\n  helm dependency update c\n  helm template c {flags}"


def test_the_values_of_an_alias_may_hold_colons():
    config = _with_aliases(Config(profiles=()), ("a:b:1=c:d:2", "e:true=f:2", "g:1.5=h:a=b"))
    assert config.value_aliases == (
        {"when": "a", "is": "b:1", "set": "c", "to": "d:2"},
        {"when": "e", "is": True, "set": "f", "to": 2},
        {"when": "g", "is": "1.5", "set": "h", "to": "a=b"},
    )
