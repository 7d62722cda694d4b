"""`fit` reads what Nodes and ResourceSlices say about their devices and runtimes."""

import pytest

from chartgen.commands.fit.judging.cel import selects
from chartgen.files.yaml import dump_all
from tests.commands.fit.support import (
    asking,
    claim_template,
    claiming,
    device_class,
    dra_object,
    fit,
    with_gpu,
)
from tests.support.builders import pod, workload
from tests.support.cluster import node, resource_slice, runtime_class, taint
from tests.support.tools import EXAMPLES, refused

GPU = "nvidia.com/gpu"
PRESENT = {"nvidia.com/gpu.present": "true"}
APP = claiming(workload("Job"), "t")


def with_handlers(name, *handlers):
    made = node(name, PRESENT, **{GPU: "1"})
    made["status"]["runtimeHandlers"] = [{"name": each} for each in handlers]
    return made


def test_a_node_needs_the_handler_of_the_class():
    manifests = with_gpu(workload("Job"), nvidia={})
    aks = with_handlers("aks", "", "nvidia-container-runtime")
    alone = fit(manifests, [aks, runtime_class()], expect=1)
    assert "no runtime handler nvidia, only nvidia-container-runtime" in alone.reasons("aks")
    fleet = [aks, with_handlers("has", "nvidia"), with_handlers("silent"), runtime_class()]
    mixed = fit(manifests, fleet)
    assert mixed.verdicts() == {"aks": "no", "has": "fits", "silent": "fits"}
    assert mixed.codes == ["handler-missing"]


@pytest.mark.parametrize(
    ("use", "codes"), [("vm-passthrough", ["gpu-passthrough"]), ("container", [])]
)
def test_an_agent_on_a_node_whose_gpus_go_to_virtual_machines(use, codes):
    fleet = [node("cpu"), node("n", PRESENT | {"nvidia.com/gpu.workload.config": use})]
    assert fit(with_gpu(workload("DaemonSet")), fleet).codes == codes


@pytest.mark.parametrize("offered", ["nvidia.com/gpu.shared", "nvidia.com/mig-1g.10gb"])
def test_a_renamed_resource_is_named_with_its_setting(offered):
    fleet = [node("n", PRESENT, **{GPU: "0", offered: "4"})]
    reasons = fit(with_gpu(workload("Job"), count=1), fleet, expect=1).reasons("n")
    assert f"does offer {offered}" in reasons and f"gpu.nvidia.resourceName={offered}" in reasons
    renamed = {"runtimeClassName": "", "resourceName": offered}
    assert fit(with_gpu(workload("Job"), count=1, nvidia=renamed), fleet).verdicts() == {
        "n": "fits"
    }


def test_a_limit_that_dra_may_serve():
    fleet = [
        node("n"),
        node("bare"),
        resource_slice("n", 2),
        device_class(extendedResourceName=GPU),
    ]
    app = workload("StatefulSet", container={"resources": {"limits": {GPU: 1}}})
    fitted = fit([app], fleet)
    assert fitted.verdicts() == {"n": "unknown", "bare": "no"}
    assert "DRAExtendedResource" in fitted.reasons("n")
    app["spec"]["replicas"] = 3
    assert fit([app], fleet).codes == ["too-few-devices"]


@pytest.mark.parametrize(
    ("effect", "tolerations", "verdict"),
    [
        ("NoSchedule", [], "no"),
        ("NoSchedule", [{"key": "broken", "operator": "Exists"}], "fits"),
        ("None", [], "fits"),
    ],
)
def test_a_tainted_device(effect, tolerations, verdict):
    fleet = [node("n"), resource_slice("n", 1, taints=[taint("broken", effect)])]
    fitted = fit([APP, claim_template("t", tolerations=tolerations)], fleet, expect=verdict == "no")
    assert fitted.verdicts() == {"n": verdict}
    assert ("with the taint broken" in fitted.reasons("n")) == (verdict == "no")


@pytest.mark.parametrize(
    ("selector", "effect", "verdict"),
    [
        ({}, "NoSchedule", "no"),
        ({"deviceClassName": "gpu.nvidia.com"}, "NoSchedule", "unknown"),
        ({"selectors": [{"cel": {"expression": "true"}}]}, "NoSchedule", "unknown"),
        ({"deviceClassName": "gpu.nvidia.com"}, "None", "fits"),
    ],
)
def test_a_rule_taints_the_devices_that_it_selects(selector, effect, verdict):
    spec = {"deviceSelector": {"pool": "a", **selector}, "taint": taint("x", effect)}
    rule = dra_object("DeviceTaintRule", "r", spec)
    fleet = [node("a"), node("b"), resource_slice("a", 1), resource_slice("b", 1), rule]
    assert fit([APP, claim_template("t")], fleet).verdicts() == {"a": verdict, "b": "fits"}


@pytest.mark.parametrize(("count", "verdict"), [(1, "fits"), (2, "no")])
def test_the_first_beta_of_dra(count, verdict):
    template = claim_template("t")
    request = {"name": "gpu", "deviceClassName": "gpu.nvidia.com", "count": count}
    template["spec"]["spec"]["devices"]["requests"] = [request]
    devices = resource_slice("n", 1, basic={"attributes": {"type": {"string": "gpu"}}})
    fleet = [node("n"), devices, device_class("device.attributes['gpu.nvidia.com'].type == 'gpu'")]
    for each in (template, *fleet[1:]):
        each["apiVersion"] = "resource.k8s.io/v1beta1"
    assert fit([APP, template], fleet, expect=verdict == "no").verdicts() == {"n": verdict}


MODELS = {"l4": ("NVIDIA L4", "23034Mi"), "h100": ("NVIDIA H100 80GB HBM3", "81559Mi")}


@pytest.mark.parametrize("access", ["dra", "devicePlugin"])
@pytest.mark.parametrize(
    ("settings", "fitting"),
    [
        ({"deviceModels": ["l4"]}, ["l4"]),
        ({"deviceMemory": "80Gi"}, ["h100"]),
        ({"deviceMemory": "24GB"}, ["l4", "h100"]),
    ],
)
def test_models_and_memory(access, settings, fitting):
    fleet = [device_class()]
    for name, (product, memory) in MODELS.items():
        labels = {f"{GPU}.product": product.replace(" ", "-"), f"{GPU}.memory": memory[:-2]}
        attributes, capacity = {"productName": {"string": product}}, {"memory": {"value": memory}}
        fleet.append(node(name, labels | PRESENT, **{GPU: "1"}))
        fleet.append(resource_slice(name, 1, attributes=attributes, capacity=capacity))
    verdicts = fit(with_gpu(workload("Job"), access=access, **settings), fleet).verdicts()
    assert verdicts == {name: "fits" if name in fitting else "no" for name in MODELS}


@pytest.mark.parametrize(("share", "verdict"), [(True, "fits"), (False, "no")])
def test_two_containers_on_one_device(share, verdict):
    app = workload("Job")
    pod(app)["containers"].append({"name": "second", "image": "x"})
    targets = [{"match": "*", "containers": ["main", "second"]}]
    manifests = with_gpu(app, access="dra", shareClaim=share, targets=targets)
    fleet = [node("n", PRESENT), resource_slice("n", 1)]
    assert fit(manifests, fleet, expect=not share).verdicts() == {"n": verdict}


def test_a_claim_for_all_devices_leaves_none():
    manifests = [APP, claim_template("t", allocationMode="All")]
    fleet = [node("n", PRESENT), node("none"), resource_slice("n", 4)]
    assert fit(manifests, fleet).verdicts() == {"n": "fits", "none": "no"}
    rival = with_gpu(workload("Job", "rival"), access="dra")
    assert fit([*manifests, *rival], fleet).codes == ["too-few-devices"]


@pytest.mark.parametrize(("size", "codes"), [("8Gi", []), ("65Gi", ["memory-volume-too-large"])])
def test_shared_memory_must_fit_in_the_nodes_memory(size, codes):
    manifests = with_gpu(workload("Job"), sharedMemory=size)
    fleet = [node(size.lower(), PRESENT, memory=size, **{GPU: "1"}) for size in ("1Ti", "64Gi")]
    assert fit(manifests, fleet).codes == codes


def test_what_another_scheduler_or_the_platform_decides_is_unknown():
    fleet = [node("n", PRESENT, **{GPU: "1"})]
    fraction = workload("Pod", metadata={"annotations": {"gpu-fraction": "0.5"}})
    for manifest in (fraction, asking(**{GPU: 1, "nvidia.com/gpumem": 3000})):
        assert fit([manifest], fleet).verdicts() == {"n": "unknown"}
    managed = {"cloud.google.com/gke-nodepool": "a"}
    fleet = [
        node(n, labels, [taint(GPU)], **{GPU: "1"}) for n, labels in (("gke", managed), ("own", {}))
    ]
    assert fit([asking(**{GPU: 1})], fleet).verdicts() == {"gke": "unknown", "own": "no"}


def test_an_unknown_kind_that_asks_for_a_device_is_named():
    spec = {"runner": {"resources": {"limits": {GPU: 1}}}}
    other = {
        "apiVersion": "example.com/v1",
        "kind": "Task",
        "metadata": {"name": "x"},
        "spec": spec,
    }
    fitted = fit([workload(), other], [node("n")], "--strict", expect=1)
    assert fitted.codes == ["unknown-kind-has-device"]


def test_a_malformed_claim_is_refused():
    stdin = dump_all([APP, claim_template("t", count="two")])
    arguments = ("fit", "--fleet", EXAMPLES / "fleets/nodes.yaml")
    assert "count must be a whole number" in refused("invalid-workload", *arguments, stdin=stdin)


DEVICE = {
    "driver": "d.example.com",
    "attributes": {
        "name": {"string": "Big A100 && co"},
        "index": {"int": 2},
        "healthy": {"bool": False},
        "other.io/level": {"version": "8.10.0"},
    },
    "capacity": {"memory": {"value": "40Gi"}},
}
OWN = "device.attributes['d.example.com']"


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        (f"{OWN}.name == 'Big A100 && co'", True),
        (f"{OWN}.name.lowerAscii().matches('^.*a100.*$')", True),
        (f"{OWN}.index in [0, 1] ||\n !{OWN}.healthy  // Either.", True),
        (f"!({OWN}.index != 2) && {OWN}.index > 2", False),
        (f"{OWN}.absent == 'x'", False),
        (f"{OWN}.absent == 'x' || true", True),
        (f"!has({OWN}.absent) && 'name' in {OWN}", True),
        (f"cel.bind(a, {OWN}, a.index == 2)", True),
        ("device.attributes['other.io'].level.isGreaterThan(semver('8.9.0'))", True),
        ("device.capacity[device.driver].memory.compareTo(quantity('40960Mi')) >= 0", True),
        ("device.capacity[device.driver].memory.isLessThan(quantity('40G'))", False),
        (f"{OWN}.index == '2'", None),
        (f"{OWN}.index + 1 == 3", None),
        (f"{OWN}.index + 1 == 3 && false", False),
        (f"{OWN}.healthy ? true : false", None),
        (f"{OWN}.name.matches('(a+)+$')", None),
        ("(" * 1000, None),
        ("true # CEL has no such comment", None),
    ],
)
def test_selectors(expression, result):
    assert selects(expression, DEVICE) is result


@pytest.mark.parametrize(("size", "order"), [("39Gi", 1), ("40Gi", 0), ("41Gi", -1)])
def test_quantities_compare_strictly(size, order):
    memory, other = "device.capacity[device.driver].memory", f"quantity('{size}')"
    assert selects(f"{memory}.isGreaterThan({other})", DEVICE) is (order > 0)
    assert selects(f"{memory}.isLessThan({other})", DEVICE) is (order < 0)
    assert selects(f"{memory}.compareTo({other}) > 0", DEVICE) is (order > 0)


@pytest.mark.parametrize(
    ("of_pod", "of_claim", "is_found"),
    [("a", "a", True), ("a", None, True), (None, "b", True), ("a", "b", False)],
)
def test_a_pod_sees_only_the_claim_templates_of_its_namespace(of_pod, of_claim, is_found):
    manifests = [claiming(workload("Job"), "t"), claim_template("t")]
    for manifest, namespace in zip(manifests, (of_pod, of_claim), strict=True):
        if namespace:
            manifest["metadata"]["namespace"] = namespace
    verdicts = fit(manifests, [node("n", PRESENT), resource_slice("n", 1)], expect=None).verdicts()
    assert (verdicts["n"] == "fits") == is_found
