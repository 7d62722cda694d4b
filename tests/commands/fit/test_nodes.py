"""`fit` on lists of Nodes: classes, DRA, volumes, rollouts, DaemonSets and the text form."""

import pytest

from chartgen.files.yaml import dump
from tests.commands.fit.support import (
    TYPE,
    asking,
    cluster_config,
    fit,
    fit_text,
    requirement,
    with_gpu,
)
from tests.support.builders import affinity, python_outcome, workload, write_files
from tests.support.cluster import node, resource_slice, runtime_class
from tests.support.custom_resources import CUSTOM_RESOURCES
from tests.support.tools import EXAMPLES, refused

GPU = "nvidia.com/gpu"
PRESENT = {"nvidia.com/gpu.present": "true"}
GPU_NODE = node("gpu", PRESENT, **{GPU: "2"})


@pytest.mark.parametrize(
    ("classes", "create", "verdict"),
    [
        ([runtime_class()], False, "fits"),
        ([runtime_class("other")], False, "no"),
        ([], False, "unknown"),
        ([], True, "fits"),
    ],
)
def test_a_runtime_class_is_never_guessed(classes, create, verdict):
    manifests = with_gpu(nvidia={}, createRuntimeClass=create)
    assert fit(manifests, [GPU_NODE, *classes], expect=verdict == "no").verdicts() == {
        "gpu": verdict
    }


def test_the_operating_system():
    fleet = [node("linux"), node("windows", {"kubernetes.io/os": "windows"})]
    assert fit([workload(os={"name": "windows"})], fleet).verdicts() == {
        "linux": "no",
        "windows": "fits",
    }


def test_nodes_that_differ_only_by_name_are_told_apart_when_the_pod_does():
    by_name = affinity({"matchFields": [requirement("metadata.name", "NotIn", "b")]})
    fitted = fit([workload(affinity=by_name), workload("Job", nodeName="c")], [*map(node, "abc")])
    assert fitted.verdicts(0) == {"a": "fits", "b": "no", "c": "fits"}
    assert fitted.verdicts(1) == {"a": "no", "b": "no", "c": "fits"}


def test_a_pod_that_names_its_node_is_kept_off_only_by_a_taint_that_evicts():
    def verdict(effect):
        tainted = node("a")
        tainted["spec"] = {"taints": [{"key": "team", "effect": effect}]}
        return fit([workload("Job", nodeName="a")], [tainted], expect=None).verdicts()["a"]

    assert (verdict("NoSchedule"), verdict("NoExecute")) == ("fits", "no")


def test_dra_claims_need_slices():
    manifests, nodes = with_gpu(access="dra", count=2), [*map(node, ("none", "one", "two"))]
    assert set(fit(manifests, nodes).verdicts().values()) == {"unknown"}
    fleet = [*nodes, resource_slice("one", 1), resource_slice("two", 2)]
    assert fit(manifests, fleet).verdicts() == {"none": "no", "one": "no", "two": "fits"}
    for expression, verdict in (
        ("device.driver == 'gpu.nvidia.com'", "fits"),
        (
            "device.driver == 'gpu.nvidia.com' && "
            "device.attributes['gpu.nvidia.com'].type == 'gpu'",
            "no",
        ),
        ("size(device.attributes) > 0", "unknown"),
    ):
        spec = {"selectors": [{"cel": {"expression": expression}}]}
        device_class = {
            **fleet[-1],
            "kind": "DeviceClass",
            "metadata": {"name": "gpu.nvidia.com"},
            "spec": spec,
        }
        assert fit(manifests, [*fleet, device_class], expect=None).verdicts()["two"] == verdict


def test_each_pool_of_a_custom_resource_is_judged():
    manifests = with_gpu(CUSTOM_RESOURCES[0][0], targets=[{"match": "*/*/gpu"}])
    fitted = fit(manifests, [node("cpu"), GPU_NODE])
    assert [each["id"] for each in fitted.data["workloads"]] == [
        "RayCluster/x/head",
        "RayCluster/x/gpu",
    ]
    assert (fitted.verdicts(0)["cpu"], fitted.verdicts(1)["cpu"]) == ("fits", "no")


MEASURED = {
    "g4dn.xlarge": 24,
    "g4ad.xlarge": 24,
    "vt1.3xlarge": 24,
    "vt1.6xlarge": 22,
    "vt1.24xlarge": 26,
}


def test_volume_limits_equal_those_measured_and_a_csi_node_wins():
    csi_node = {
        "apiVersion": "storage.k8s.io/v1",
        "kind": "CSINode",
        "metadata": {"name": "live"},
        "spec": {"drivers": [{"name": "ebs.csi.aws.com", "allocatable": {"count": 21}}]},
    }
    nodes = [node(name, {TYPE: name}) for name in (*MEASURED, "m5.large")]
    fitted = fit([workload()], [*nodes, node("live", {TYPE: "g4dn.xlarge"}), csi_node])
    limits = {name: each["volumeLimit"] for name, each in fitted.nodes().items()}
    assert limits == {**MEASURED, "m5.large": None, "live": 21}


@pytest.mark.parametrize(
    ("replicas", "codes"), [(24, []), (25, ["volume-limit"]), (26, ["volume-limit"])]
)
def test_more_claims_than_attachment_slots(replicas, codes):
    manifest = workload("StatefulSet", nodeSelector={TYPE: "g4dn.xlarge"})
    manifest["spec"] |= {
        "replicas": replicas,
        "volumeClaimTemplates": [{"metadata": {"name": "data"}}],
    }
    fleet = [node("gpu", {TYPE: "g4dn.xlarge"}), node("cpu")]
    assert fit([manifest], fleet, "--strict", expect=bool(codes)).codes == codes


@pytest.mark.parametrize(
    ("replicas", "strategy", "others", "codes"),
    [
        (1, None, [], []),
        (2, None, [], ["no-spare-device"]),
        (2, {"type": "Recreate"}, [], []),
        (3, {"type": "Recreate"}, [], ["too-few-devices"]),
        (
            1,
            None,
            [workload("Job", container={"resources": {"limits": {GPU: 1}}})],
            ["no-spare-device"],
        ),
    ],
)
def test_a_surging_rollout_needs_a_spare_device(replicas, strategy, others, codes):
    manifest = asking(**{GPU: 1})
    manifest["spec"] |= {"replicas": replicas, "strategy": strategy}
    assert fit([manifest, *others], [GPU_NODE, node("cpu")]).codes == codes


AMD = {"feature.node.kubernetes.io/amd-gpu": "true"}


@pytest.mark.parametrize(
    ("fleet", "codes", "status"),
    [
        ([node("cpu"), GPU_NODE, node("amd", AMD)], [], 0),
        ([node("cpu"), GPU_NODE], ["vendor-absent"], 0),
        ([node("both", PRESENT | AMD)], ["vendor-absent"], 0),
        (
            [node("bare", **{GPU: "1"}), node("amd", AMD)],
            ["fits-nowhere", "gpu-node-unlabelled"],
            1,
        ),
    ],
)
def test_a_split_daemonset(fleet, codes, status):
    manifests = with_gpu(workload("DaemonSet"), vendor=["nvidia", "amd"])
    assert fit(manifests, fleet, expect=status).codes == codes


def test_an_application_without_its_vendor_fits_nowhere():
    fitted = fit(with_gpu(count=4), [node("cpu"), GPU_NODE], expect=1)
    assert fitted.codes == ["fits-nowhere"]
    assert "has 2, and the pod needs 4 of nvidia.com/gpu" in fitted.reasons("gpu")


def test_a_row_says_only_what_is_true_of_all_its_nodes():
    text = fit_text(with_gpu(count=4), [GPU_NODE, node("one", **{GPU: "1"})], expect=1)
    assert "gpu, one  has less than the pod's 4 of nvidia.com/gpu" in text


def test_hundreds_of_nodes_read_in_one_screen():
    fleet = [
        node(f"n{n}", PRESENT if n % 10 == 0 else {}, memory=f"{60000 + n}Mi") for n in range(200)
    ]
    manifests = python_outcome([workload("DaemonSet")], {"gpu": {"createRuntimeClass": True}})
    lines = [" ".join(line.split()) for line in fit_text(manifests, fleet).splitlines()]
    assert len(lines) < 15
    assert "DaemonSet/app GPU pod (nvidia) n0, n10 and 18 more" in lines
    assert lines.count("plain pod n1, n2 and 178 more") == 1


@pytest.mark.parametrize(
    ("fleet", "words"),
    [
        ((EXAMPLES / "deployment.yaml").read_text(), "found: Deployment"),
        (
            "{apiVersion: v1, kind: Node, metadata: {name: a}, status: {capacity: {cpu: lots}}}",
            "'lots' is not a quantity",
        ),
        (dump(node("a", taints=[{"key": "a", "effect": "noschedule"}])), "needs one of NoSchedule"),
        (dump(cluster_config({"instanceTyp": "g5.xlarge"})), "write 'instanceType'"),
        ("{apiVersion: v1, kind: Node}", "no metadata.name"),
        ("{apiVersion: v1, kind: Node, spec: {taints: {a: b}}}", "spec.taints must be a list"),
        ("{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, NodeGroups: []}", "wrong case"),
    ],
)
def test_bad_fleets_are_refused(tmp_path, fleet, words):
    write_files(tmp_path, {"fleet.yaml": fleet})
    arguments = ("fit", EXAMPLES / "deployment.yaml", "--fleet", tmp_path / "fleet.yaml")
    assert words in refused("invalid-fleet", *arguments)


def test_an_overhead_that_is_no_quantity_is_refused():
    arguments = ("fit", "--fleet", EXAMPLES / "fleets/nodes.yaml")
    stdin = dump(workload(overhead={"cpu": "lots"}))
    assert "'lots' is not a quantity" in refused("invalid-workload", *arguments, stdin=stdin)


def test_a_plain_pod_that_no_node_needs_gets_no_remedy():
    assert "Remedies" not in fit_text(with_gpu(workload("DaemonSet")), [GPU_NODE])


@pytest.mark.parametrize("zones", ["a", "ab"])
def test_other_terms_are_mentioned_only_where_there_are_some(zones):
    wanted = (
        {"matchExpressions": [{"key": "zone", "operator": "In", "values": [z]}]} for z in zones
    )
    fitted = fit([workload(affinity=affinity(*wanted))], [node("n", {"zone": "c"})], expect=1)
    assert ("no other term" in fitted.reasons("n")) == (len(zones) > 1)
