"""What is said about the fields that values cannot set."""

from types import SimpleNamespace

import pytest

from chartgen.commands.values.options import Option
from chartgen.commands.values.probing import ReachingKey
from chartgen.commands.values.shortfalls import (
    daemonset_warnings,
    shortfalls,
    with_rollout_warnings,
)
from chartgen.commands.values.values_text import ValuesText
from chartgen.diagnostics import Diagnostic, Place
from chartgen.gpu.run import Run
from tests.commands.values.builders import JOB, A, as_workload, key, request, want
from tests.support.builders import workload

PLUGIN, HOST = "vendor=nvidia access=devicePlugin count=1", "vendor=amd access=host"


def marked(kind="Job", marker=PLUGIN):
    return {JOB: as_workload(workload(kind, metadata={"annotations": {"chartgen/gpu": marker}}))}


def searched(*missing, **findings):
    """The state of a finished search."""
    nothing = {"chosen": [], "dropped": [], "objections": {}, "side_effects": set()}
    nothing["reaches"] = {change: [] for change in missing}
    return SimpleNamespace(
        missing=missing, goal=SimpleNamespace(wants=missing), **nothing | findings
    )


def reports(search, workloads=None, withheld=(), **gpu):
    run, written = Run(request(**gpu).settings, "gpu"), ValuesText("", list(withheld), {})
    return list(shortfalls(run, search, written, workloads or marked(), "the command"))


OPERATOR = {"clusterPlatform": "gpu-operator"}


@pytest.mark.parametrize(
    ("change", "workloads", "gpu", "severity"),
    [
        (want("resources"), marked(), {}, "error"),
        (want("resourceClaims"), marked(), {}, "error"),
        (want("affinity"), marked(), {}, "warning"),
        (want("affinity"), marked("DaemonSet"), {}, "error"),
        (want("env"), marked("DaemonSet"), {}, "warning"),
        (want("nodeSelector", {"a": "b"}), marked(), {}, "error"),
        (want("tolerations", [A]), marked(), {}, "warning"),
        (want("runtimeClassName"), marked(marker=""), {}, "warning"),
        *(
            (want(field), marked(marker=HOST), OPERATOR, "error")
            for field in ("env", "volumes", "volumeMounts", "annotations", "runtimeClassName")
        ),
        (want("tolerations"), marked(marker=HOST), {}, "warning"),
        (want("runtimeClassName"), marked(), {}, "error"),
        (want("runtimeClassName"), marked(), OPERATOR, "warning"),
        (
            want("runtimeClassName"),
            marked(),
            {**OPERATOR, "nvidia": {"runtimeClassName": "a"}},
            "error",
        ),
    ],
)
def test_a_missing_field_is_an_error_only_if_the_pod_needs_it(change, workloads, gpu, severity):
    missing, patches, *_ = reports(searched(change), workloads, **gpu)
    assert (missing.code, missing.severity, patches.remedy) == ("no-key", severity, "the command")
    is_class = change.field.name == "runtimeClassName"
    assert ("gpu.clusterPlatform" in missing.remedy) == (is_class and severity == "error")
    (withheld, *_) = reports(searched(), workloads, [Option(change, (), ("a",))], **gpu)
    assert (withheld.code, withheld.severity) == ("secret-not-repeated", severity)


ENV = want("env")
SHARED = {ENV: [ReachingKey(key(name, "env"), "", None, name != "a", False) for name in "abc"]}


@pytest.mark.parametrize(
    ("findings", "why"),
    [
        ({}, "no key reaches it"),
        ({"reaches": SHARED}, "b would change other pods or containers too"),
        ({"reaches": SHARED, "objections": {ENV: "a fails"}}, "a fails"),
        (
            {"objections": {ENV: "a fails"}, "dropped": [ENV]},
            "it is of no use without the other missing fields",
        ),
    ],
)
def test_the_most_telling_reason_is_given(findings, why):
    message = reports(searched(ENV, **findings))[0].message
    assert message.endswith(f"env of Job/app through the chart's values: {why}.")


@pytest.mark.parametrize(
    ("change", "codes"),
    [
        (want("strategy"), []),
        (want("objects", [], [workload()]), ["add-by-patches", "needs-new-objects"]),
    ],
)
def test_the_strategy_and_new_objects_have_messages_of_their_own(change, codes):
    assert [report.code for report in reports(searched(change))] == codes


def test_side_effects_are_listed_by_list_but_not_by_container():
    paths = [("a", 0, "b"), ("a", 1, "c"), ("containers", 0, "args"), ("d", "e", "f")]
    paths += [(name,) for name in "wxyz"]
    (report,) = reports(searched(side_effects={(JOB, path) for path in paths}))
    assert report.message.replace(" of the Job in templates/a.yaml", "").endswith(
        "change a, containers[0].args, d.e.f, w, x, y and 1 more."
    )


@pytest.mark.parametrize(
    ("field", "workloads", "codes"),
    [
        ("affinity", marked("DaemonSet"), ["daemonset-narrowed"]),
        ("resources", marked("DaemonSet"), ["daemonset-on-every-node"]),
        ("affinity", marked("DaemonSet", ""), []),
        ("affinity", marked(), []),
    ],
)
def test_a_daemonset_with_a_gpu_always_gets_a_warning(field, workloads, codes):
    warnings = daemonset_warnings(searched(want(field)), workloads, "gpu")
    assert [report.code for report in warnings] == codes


@pytest.mark.parametrize(
    ("field", "first"), [("strategy", "surging-rollout"), ("env", "old-pod-stops-first")]
)
def test_only_the_workload_that_lacks_its_strategy_is_warned_of(field, first):
    said = [("old-pod-stops-first", "app"), ("old-pod-stops-first", "b"), ("other", "app")]
    given = [Diagnostic(code, "note", f"Job/{name} is so.", "", Place("a")) for code, name in said]
    passed_on = list(with_rollout_warnings(given, searched(want(field))))
    assert (passed_on[0].code, passed_on[0].place, passed_on[1:]) == (first, Place("a"), given[1:])
