"""The tables and findings that `fit` prints."""

import re

import pytest

import chartgen
from chartgen.kube.workloads import MARKER, VENDOR_LABEL
from tests.commands.fit.support import (
    GPU,
    TYPE,
    cluster_config,
    compute_class,
    fit_text,
    messages,
    named,
    requirement,
    typed_pool,
    wanting,
)
from tests.support.builders import affinity
from tests.support.cluster import node, runtime_class, taint

T4, PRESENT = "g4dn.xlarge", {f"{GPU}.present": "true"}
VOLUME = {"name": "v", "persistentVolumeClaim": {"claimName": "c"}}
ON_GPU_NODES = affinity({"matchExpressions": [requirement(f"{GPU}.present", "Exists")]})


def lines(manifests, fleet):
    """The report's lines between its heading and its footnote, with " | " between columns."""
    text = fit_text(manifests, fleet, expect=None)
    return [re.sub("  +", " | ", line.strip()) for line in text.splitlines()[1:-1] if line]


def marked(manifest):
    manifest["spec"]["selector"]["matchLabels"][VENDOR_LABEL] = "nvidia"
    return manifest


@pytest.mark.parametrize(
    ("pod", "fleet", "expected"),
    [
        (wanting({}), [node(name, {TYPE: T4}) for name in "abc"], "a, b and 1 more"),
        (wanting({}), [node("a" * 16), node("b")], f"{'a' * 16}, b"),
        (wanting({}), [node("a" * 17), node("b")], f"{'a' * 17} and 1 more"),
        (
            wanting({}, volumes=[VOLUME]),
            [node("a", {TYPE: T4}), node("b")],
            "a, b | volume limit 24",
        ),
        (
            wanting({}, volumes=[{"name": "v", "ephemeral": {}}]),
            [node("a", {TYPE: T4}), node("b", {TYPE: "vt1.6xlarge"})],
            "a, b | volume limit 22 to 24",
        ),
        (wanting({}), [typed_pool(T4)], "p"),
        (wanting({GPU: 1}), [cluster_config({"name": "g", "instanceType": T4})], "g"),
        (
            wanting({GPU: 1}, volumes=[VOLUME]),
            [typed_pool("g4dn.12xlarge", "g4dn.16xlarge", "g4dn.metal")],
            "p | would launch g4dn.16xlarge, or larger; volume limit 21",
        ),
        (
            wanting({GPU: 1}),
            [typed_pool("g4dn.2xlarge", "g5g.xlarge")],
            "p | would launch g5g.xlarge, or larger",
        ),
        (
            wanting({GPU: 1}, tolerations=[{"operator": "Exists"}]),
            [compute_class({"gpu": {"count": 1}})],
            "default",
        ),
    ],
)
def test_the_row_of_the_hosts_that_fit(pod, fleet, expected):
    assert lines([pod], fleet) == [f"StatefulSet/app | fits | {expected}"]


def test_the_largest_groups_come_first_and_the_smallest_share_a_row():
    names = [*"abcde", "f1", "f2"]
    fleet = [node(name, {}, [taint(name[0], value=name)]) for name in names]
    fleet[1]["spec"]["taints"].append(taint("z"))
    fleet[4] = node("e", cpu=0)
    assert lines([wanting({"cpu": 1})], [*fleet, named("Node", "u", "v1"), node("ok")]) == [
        "StatefulSet/app | fits | ok",
        "unknown | u | may not have 1 of cpu: the Node has no status.allocatable",
        "no | f1, f2 | has a taint with the key f",
        "no | a | has the taint a=a:NoSchedule",
        "no | b | has the taint b=b:NoSchedule (and 1 more)",
        "no | c | has the taint c=c:NoSchedule",
        "no | d, e | various reasons; see --format json",
    ]


def test_a_placed_workload_gets_only_the_remedies_for_doubts_and_for_a_pools_settings():
    pod = wanting({}, nodeSelector=PRESENT)
    fleet = [
        node("ok", PRESENT),
        node("bare"),
        typed_pool(T4),
        cluster_config({"instanceType": T4}),
    ]
    report = lines([pod], fleet)
    remedies = report[report.index("Remedies:") + 1 :]
    assert [" ".join(each.split()[:3]) for each in remedies] == ["Put the label", "Declare it in"]


def test_which_nodes_get_a_daemonsets_pod():
    fleet = [node("ok"), named("Node", "u", "v1"), node("t", {}, [taint("t")])]
    assert lines([wanting({"cpu": 1}, "DaemonSet")], fleet)[-3:] == [
        "DaemonSet/app | none | t",
        "perhaps plain pod | u",
        "plain pod | ok",
    ]


@pytest.mark.parametrize(
    ("pod", "labels", "code"),
    [
        (wanting({GPU: 1}, "DaemonSet"), {}, "vendor-absent"),
        (wanting({GPU: 1}, "DaemonSet"), {f"{GPU}.present": "false"}, "vendor-absent"),
        (wanting({GPU: 1}, "DaemonSet"), {"cloud.google.com/gke-accelerator": "x"}, "fits-nowhere"),
        (marked(wanting({}, "DaemonSet", affinity=ON_GPU_NODES)), {}, "vendor-absent"),
        (marked(wanting({}, "DaemonSet")), {}, "fits-nowhere"),
        (wanting({"amd.com/gpu": 1, "a.io/nic": 1}, "DaemonSet"), PRESENT, "vendor-absent"),
        (wanting({"example.com/thing": 1}, "DaemonSet"), {}, "fits-nowhere"),
    ],
)
def test_a_daemonset_without_nodes_is_excused_only_if_its_vendor_is_absent(pod, labels, code):
    report = chartgen.fit([pod], [node("n", labels, [taint("t")])])
    assert [each.code for each in report.diagnostics] == [code]


@pytest.mark.parametrize(
    ("pod", "first_label", "severity", "label"),
    [
        (wanting({GPU: 1}), {"key": "k"}, "note", "k=true"),
        (
            wanting({GPU: 1}, affinity=ON_GPU_NODES),
            {"key": "k", "values": ["a", "b"]},
            "warning",
            "k=a",
        ),
    ],
)
def test_a_missing_label_matters_if_a_pod_selects_by_label(pod, first_label, severity, label):
    fleet = [node("labelled", PRESENT, **{GPU: 1}), node("bare", **{GPU: 1})]
    values = {"gpu": {"nvidia": {"nodeLabels": [first_label, {"key": "other"}]}}}
    (finding,) = chartgen.fit([pod], fleet, values).diagnostics
    assert (finding.code, finding.severity) == ("gpu-node-unlabelled", severity)
    assert finding.remedy.startswith(f"Add the label {label} ")
    assert ("labelled, bare" in finding.message) == (severity == "note")


@pytest.mark.parametrize(
    ("empty_dir", "fleet", "warns"),
    [
        ({"medium": "Memory", "sizeLimit": "64Gi"}, node("n"), False),
        ({"medium": "Memory", "sizeLimit": "65Gi"}, node("n"), True),
        ({"medium": "Memory"}, node("n"), False),
        ({"sizeLimit": "65Gi"}, node("n"), False),
        ({"medium": "Memory", "sizeLimit": "1Gi"}, node("n", memory=0), False),
        ({"medium": "Memory", "sizeLimit": "65Gi"}, typed_pool(T4, "g4dn.8xlarge"), False),
    ],
)
def test_a_volume_in_memory_that_no_machine_can_fill(empty_dir, fleet, warns):
    small = {"name": "small", "emptyDir": {"medium": "Memory", "sizeLimit": "1Mi"}}
    pod = wanting({}, volumes=[VOLUME, small, {"name": "large", "emptyDir": empty_dir}])
    warning = "StatefulSet/app has an in-memory volume of 65Gi, which is more than the memory of n."
    assert messages([pod], fleet, node("tainted", {}, [taint("t")])) == [warning] * warns


def test_a_missing_handler_is_reported_only_where_nothing_else_keeps_the_pod_away():
    status = {"runtimeHandlers": [{"name": "runc"}]}
    lacking = [named("Node", name, "v1", status=status) for name in "abcd"]
    tainted = named("Node", "tainted", "v1", status=status, spec={"taints": [taint("t")]})
    pod = wanting({}, runtimeClassName="nvidia")
    (message,) = messages([pod], node("n"), *lacking, tainted, runtime_class())
    assert message.startswith("StatefulSet/app can be scheduled on a, b, c and 1 more, but")


@pytest.mark.parametrize(("limits", "count"), [({}, 1), ({GPU: 1}, 0)])
def test_gpus_for_virtual_machines_trap_only_a_pod_that_requests_none(limits, count):
    labels = PRESENT | {f"{GPU}.workload.config": "vm-vgpu"}
    pod = wanting(limits)
    pod["metadata"]["annotations"] = {MARKER: "vendor=nvidia"}
    fleet = [node(name, labels, **{GPU: 1}) for name in "abcd"]
    report = chartgen.fit([pod], [*fleet, node("tainted", labels, [taint("t")])])
    assert all("a, b, c and 1 more" in each.message for each in report.diagnostics)
    assert [each.code for each in report.diagnostics] == ["gpu-passthrough"] * count


def test_a_daemonset_is_not_excused_by_its_namesake_in_another_namespace():
    placed = wanting({}, "DaemonSet", metadata={"namespace": "a"})
    unplaced = wanting({"cpu": 9}, "DaemonSet", metadata={"namespace": "b"})
    report = chartgen.fit([placed, unplaced], [node("n")])
    assert [each.code for each in report.diagnostics] == ["fits-nowhere"]


def test_values_that_have_no_effect_are_reported():
    report = chartgen.fit([wanting({})], [node("n")], {"gpus": {"count": 1}})
    assert [each.code for each in report.diagnostics] == ["values-unused"]


def test_a_group_lacks_the_label_if_any_of_its_types_does():
    groups = [{"name": name, "instanceTypes": [T4, "m5.large"]} for name in "abcd"]
    (finding,) = chartgen.fit([wanting({GPU: 1})], [cluster_config(*groups)]).diagnostics
    assert finding.message.startswith("there are nvidia devices on a, b, c and 1 more, but")


def test_a_pod_template_without_a_node_gets_its_remedy_though_another_has_one():
    small, large = (wanting({"cpu": cpus})["spec"]["template"] for cpus in (1, 9))
    spec = {"headGroupSpec": {"template": small}}
    spec["workerGroupSpecs"] = [{"groupName": "w", "template": large}]
    report = lines([named("RayCluster", "r", "ray.io/v1", spec=spec)], [node("n")])
    assert "Ask for less, or use larger nodes." in report
