"""What is planned for a share, a model, a network and a claim."""

import pytest

from chartgen import ChartgenError
from chartgen.gpu.plan.device_models import mebibytes
from chartgen.gpu.plan.fragment import Claim
from chartgen.gpu.plan.narrowing import terms_with_and_without_models
from chartgen.gpu.plan.planning import plan
from chartgen.gpu.plan.request import Request
from chartgen.gpu.plan.shares import share_amounts
from chartgen.kube.held_devices import Held
from tests.gpu.tools import GPU, rule, run_with

EFA, GKE = "vpc.amazonaws.com/efa", "cloud.google.com/gke-accelerator"
KAI = {"sharingMethod": "kai", "deviceShare": "0.5"}
HAMI = {"sharingMethod": "hami", "deviceShare": "0.5"}
HOLDS_TWO = Held("nvidia", "main", GPU, "2")


def planned(gpu, **facts):
    run = run_with(**gpu)
    facts = {"access": "devicePlugin", "containers": ["main"], **facts}
    return plan(run, Request("Job/a", "nvidia", run.profile("nvidia"), run.settings, **facts))


def refusal(gpu, **facts):
    with pytest.raises(ChartgenError) as raised:
        planned(gpu, **facts)
    return str(raised.value)


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("", {"nothing": ""}),
        ("7g.141gb", {"slice": "7g.141gb", "mib": "144384"}),
        ("0.1Gi", {"mib": "103"}),
        ("0.49", {"fraction": "0.49", "percent": "49", "clients": "2"}),
        ("0.51", {"fraction": "0.51", "percent": "51", "clients": "2"}),
        ("0.5101", {"fraction": "0.5101", "percent": "52"}),
        ("0.3266", {"fraction": "0.3266", "percent": "33"}),
        ("0.99", {"fraction": "0.99", "percent": "99"}),
        *((text, {}) for text in ("0.0", "0.12345", "10g.5gb", "1g.1000gb")),
    ],
)
def test_a_share_in_every_unit_with_the_written_one_first(text, amounts):
    assert list(share_amounts(text).items()) == list(amounts.items())


@pytest.mark.parametrize(
    ("size", "mib"),
    [("999999m", 999999), ("1000000m", None), ("0.500000GiB", 512), ("0.5000000g", None)],
)
def test_a_size_has_at_most_six_digits_on_each_side(size, mib):
    assert mebibytes(size) == mib


@pytest.mark.parametrize(("size", "name"), [("6Gi", "1g.6gb"), ("6145Mi", "2g.12gb")])
def test_memory_takes_the_smallest_slice_that_holds_it(size, name):
    fragment = planned({"sharingMethod": "mig", "deviceShare": size}, own_models=["a30"])
    assert fragment.fields["resourceName"] == f"nvidia.com/mig-{name}"


@pytest.mark.parametrize(
    ("gpu", "facts", "method", "count"),
    [
        (HAMI, {"held_device": HOLDS_TWO}, "hami", None),
        (HAMI, {"held_device": HOLDS_TWO._replace(container="other")}, "", None),
        ({"deviceShare": "1Gi"}, {"held_device": HOLDS_TWO, "access": "dra"}, "", None),
        (KAI, {"held_device": HOLDS_TWO}, "", None),
        (HAMI, {"held_device": Held("nvidia", "", "gpu-memory", "2048")}, "", None),
        (KAI, {"held_device": Held("nvidia", "", "gpu-memory", "2048")}, "", 1),
        (KAI, {"held_device": Held("nvidia", "", "gpu-memory", "2048"), "count": 2}, "", 2),
        ({"sharingMethod": "mps"}, {"held_device": HOLDS_TWO._replace(amount="${N}")}, "mps", None),
    ],
)
def test_a_held_device_becomes_a_share_only_if_it_is_the_methods_limit(gpu, facts, method, count):
    fragment = planned(gpu, **facts)
    assert (fragment.share_name, fragment.count) == (method, count)
    assert fragment.is_share_unused == (not method)


def test_a_share_by_annotation_serves_one_container():
    assert "asks for 2 shares" in refusal(KAI, containers=["a", "b"])
    assert planned({"sharingMethod": "mps"}, containers=["a", "b"]).most_devices == 1


def test_only_a_whole_number_fills_a_placeholder_as_a_number():
    amounts = {"a.com/b": "{#fraction}", "a.com/c": "{#percent}", "a.com/d": "{percent}"}
    methods = {"sharingMethods": {"own": {"takes": ["fraction"], "limits": amounts}}}
    (needs,) = planned({"sharingMethod": "own", "deviceShare": "0.5", "nvidia": methods}).needs
    assert needs.limits == {"a.com/b": "0.5", "a.com/c": 50, "a.com/d": "50"}


@pytest.mark.parametrize(("share", "has_advice"), [("0.5", True), ("1Gi", False)])
def test_volcano_has_advice_for_a_fraction_alone(share, has_advice):
    (needs,) = planned({"sharingMethod": "volcano", "deviceShare": share}).needs
    assert bool(needs.advice) == has_advice


def test_a_claims_name_depends_on_each_of_its_parts():
    gpu = {"adminAccess": True, "deviceModels": ["h200"], "deviceShare": "1g.18gb"}
    claim = planned({**gpu, "fastNetwork": "efa", "networkAdapters": 3}, access="dra").claim
    model = "device.attributes[device.driver].productName.replace(' ', '-') in "
    model += '["NVIDIA-H200","NVIDIA-H200-NVL"]'
    profile = "device.attributes['gpu.nvidia.com'].profile == '1g.18gb'"
    adapters = {"deviceClassName": "efa.networking.k8s.aws", "allocationMode": "ExactCount"}
    assert claim == Claim(
        {"adminAccess": True, "selectors": [{"cel": {"expression": e}} for e in (model, profile)]},
        [{"name": "network", "exactly": {**adapters, "count": 3}}],
        [],
        ["admin", model, "dra-mig", "1g.18gb", "efa.networking.k8s.aws", "3"],
    )
    unsized = planned({"sharingMethod": "mps"}, access="dra").claim
    assert unsized.name_parts == ["dra-mps", "any"]


@pytest.mark.parametrize(
    ("gpu", "facts", "adapters"),
    [
        ({}, {"own_models": ["h200"], "count": 3}, 6),
        ({}, {"own_models": ["a100-40gb"], "count": 3}, 1),
        ({"deviceModels": ["b200"]}, {"own_models": ["h200"], "count": 3}, 3),
        ({}, {"own_models": ["h200"], "access": "dra", "held_device": HOLDS_TWO}, 4),
    ],
)
def test_the_adapters_are_in_proportion_to_the_devices(gpu, facts, adapters):
    (needs,) = planned({"fastNetwork": "efa", **gpu}, **facts).needs
    assert needs.limits == {EFA: adapters}


def test_a_network_is_refused_only_if_no_chosen_model_has_it():
    gpu = {"clusterPlatform": "aks", "fastNetwork": "auto"}
    assert "the t4 or a10 or h100-nvl nodes" in refusal(gpu, own_models=["t4", "a10", "h100-nvl"])
    assert planned(gpu, own_models=["t4", "h200"]).needs[0].limits == {"rdma/ib": 1}


def test_a_pods_own_annotation_for_the_network_stays():
    own = {"networking.gke.io/interfaces": "[]"}
    fields = planned({"fastNetwork": "gke-rdma"}, count=8, existing_annotations=own).fields
    assert fields["podAnnotations"] == {"networking.gke.io/default-interface": "eth0"}


@pytest.mark.parametrize(("model", "is_whole"), [("any", True), ("l4", False)])
def test_a_network_on_any_node_or_on_a_part_of_one_needs_no_model(model, is_whole):
    nodes = {model: {"devices": 1, "adapters": 1}}
    network = {"adapterName": EFA, "takesWholeNode": is_whole, "nodes": nodes}
    run = run_with(fastNetwork="own", nvidia={"networks": {"own": network}})
    plan(run, Request("Job/a", "nvidia", run.profile("nvidia"), run.settings, "devicePlugin"))
    assert run.diagnostics == []


@pytest.mark.parametrize(
    ("gpu", "facts", "words"),
    [
        (
            {"fastNetwork": "own", "nvidia": {"networks": {"own": {"adapterName": EFA}}}},
            {},
            "are: none.",
        ),
        ({"fastNetwork": "own", "clusterPlatform": "eks"}, {}, "no fast network 'own' on eks."),
        ({"fastNetwork": "own"}, {}, "on an unknown platform."),
        (
            {"deviceModels": ["l4"], "deviceModelLabel": GKE, "nvidia": {"modelLabels": []}},
            {},
            "of: none.",
        ),
        ({"deviceModels": ["a30"], "deviceModelLabel": GKE}, {}, "are: a30 (24GB)."),
        ({"deviceModels": ["l4"], "deviceModelLabel": "pool"}, {}, f"of: {GKE}, karpenter"),
        ({"deviceMemory": "1Gi", "nvidia": {"models": None}}, {}, "are: none."),
        (
            {"deviceModels": ["x"], "nvidia": {"models": {"x": {"aws": ["x"]}}}},
            {"access": "dra"},
            "are: x (0GB).",
        ),
        ({"fastNetwork": "gke-rdma"}, {}, "b200 with 8 devices and 8 adapters, h200 with"),
        (
            {"deviceModels": ["a100"], "sharingMethod": "mig", "deviceShare": "20Gi"},
            {},
            "[no-such-slice]",
        ),
        ({"sharingMethod": "kai"}, {}, "takes memory such as 10Gi or a fraction such as 0.5."),
        ({}, {"existing_cdi_device": "a.com/b=c"}, "[cdi-needs-host]"),
    ],
)
def test_a_refusal_says_what_there_is(gpu, facts, words):
    assert words in refusal(gpu, **facts)


def test_the_pods_own_cdi_device_wins_over_the_setting_and_the_platform():
    gpu = {"clusterPlatform": "gpu-operator-nri", "cdiDevice": "a.com/b=set"}
    assert planned(gpu, access="host").cdi_device == "a.com/b=set"
    assert planned(gpu, access="host", existing_cdi_device="own").cdi_device == "own"


def test_a_pod_that_holds_a_device_gets_no_cdi_device_for_all_of_them():
    gpu = {"clusterPlatform": "gpu-operator-nri"}
    assert planned(gpu, access="host", held_device=HOLDS_TWO).cdi_device == ""


@pytest.mark.parametrize(("creates", "name"), [(False, ""), (True, "nvidia")])
def test_a_class_for_host_access_serves_a_counted_device_if_it_is_created(creates, name):
    gpu = {"clusterPlatform": "openshift", "createRuntimeClass": creates}
    assert planned(gpu).runtime_class == name


def test_memory_tells_models_of_one_name_apart_and_a_whole_device_from_a_part():
    gpu = {"clusterPlatform": "eks", "deviceModels": ["l4", "l40s", "a100-80gb"]}
    name, memory = (f"karpenter.k8s.aws/instance-gpu-{each}" for each in ("name", "memory"))
    assert planned({**gpu, "deviceMemory": "24Gi"}).nodes.terms[:2] == [
        [rule(name, "l4", "l40s"), rule(memory, str(24 * 940), operator="Gt")],
        [rule(name, "a100"), rule(memory, str(80 * 1024))],
    ]


def test_a_label_that_needs_two_tests_decides_alone_for_the_nodes_that_have_it():
    whole = [rule("name", "l4"), rule("mib", "9", operator="Gt")]
    large = [rule("name", "a100"), rule("mib", "80")]
    small, simple = [rule("name", "t4")], rule("other", "a")
    has, lacks = rule("name", operator="Exists"), rule("name", operator="DoesNotExist")
    assert terms_with_and_without_models([[simple], small, whole, large]) == (
        [small, whole, large, [lacks, simple]],
        [
            [has, rule("name", "t4", "l4", "a100", operator="NotIn")],
            [has, rule("mib", "10", operator="Lt")],
            [has, rule("mib", operator="DoesNotExist")],
            [rule("name", "a100"), rule("mib", "80", operator="NotIn")],
            [lacks, rule("other", "a", operator="NotIn")],
        ],
    )
