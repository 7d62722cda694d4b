"""What is planned for a share, a model, a network and a claim."""

from dataclasses import replace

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
PRODUCT = f"{GPU}.product"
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


def test_a_variable_gets_the_share_or_is_left_out():
    env = [{"name": "A", "value": "{mib}"}, {"name": "B", "value": "{percent}"}]
    env.append({"name": "C", "value": "${path}"})
    methods = {"sharingMethods": {"own": {"takes": ["mib", "percent"], "env": env}}}
    fragment = planned({"sharingMethod": "own", "deviceShare": "0.5", "nvidia": methods})
    assert fragment.overrides["env"] == [{"name": "B", "value": "50"}, env[2]]


@pytest.mark.parametrize(("share", "has_advice"), [("0.5", True), ("1Gi", False)])
def test_volcano_has_advice_for_a_fraction_alone(share, has_advice):
    (needs,) = planned({"sharingMethod": "volcano", "deviceShare": share}).needs
    assert bool(needs.advice) == has_advice


@pytest.mark.parametrize(
    ("gpu", "is_shared", "has_limit"),
    [
        ({}, False, True),
        ({"deviceShare": "1g.5gb"}, False, True),
        (HAMI, True, True),
        (KAI, True, False),
    ],
)
def test_a_slice_is_not_shared_and_an_annotation_is_no_limit(gpu, is_shared, has_limit):
    fragment = planned(gpu)
    assert (fragment.is_shared, fragment.has_limit) == (is_shared, has_limit)


def test_a_slice_narrows_only_the_models_that_the_settings_name():
    gpu = {"sharingMethod": "mig", "deviceShare": "1g.5gb"}
    target = {"image": "a", "deviceModels": ["a100"]}
    narrowed = planned(gpu, target=target, own_models=["h200"])
    assert narrowed.target == {"image": "a", "deviceModels": ["a100-40gb"]}
    assert not planned(gpu, own_models=["a100-40gb"]).nodes.terms


def test_a_share_leaves_the_profile_as_it_is_for_the_next_pod():
    run = run_with(sharingMethod="mig-single", deviceShare="1g.5gb")
    plan(run, Request("Job/a", "nvidia", run.profile("nvidia"), run.settings, "devicePlugin"))
    assert run.profile("nvidia") == run_with().profile("nvidia")


def test_a_share_and_a_network_both_give_their_fields():
    def layer(name, **fields):
        maps = {key: {name: "x"} for key in ("nodeSelector", "podLabels", "podAnnotations")}
        lists = {
            "env": [{"name": name}],
            "volumes": [{"name": name, "emptyDir": {}}],
            "volumeMounts": [{"name": name, "mountPath": f"/{name}"}],
        }
        return {**maps, **lists, "schedulerName": name, **fields}

    method = layer("a", takes=["nothing"], hostIPC=True, advice="Share.")
    network = layer("b", adapterName=EFA, limits={"cpu": 1}, capabilities=["A", "B"])
    network["volumes"].append({"name": "host", "hostPath": {"path": "/h"}})
    nvidia = {"sharingMethods": {"a": method}, "networks": {"b": network}}
    gpu = {"sharingMethod": "a", "fastNetwork": "b", "networkAdapters": 2, "nvidia": nvidia}
    fragment = planned(gpu)
    assert fragment.overrides == {
        **{key: {"a": "x", "b": "x"} for key in ("nodeSelector", "podLabels", "podAnnotations")},
        **{key: method[key] + network[key] for key in ("env", "volumes", "volumeMounts")},
        "schedulerName": "b",
    }
    assert fragment.needs == [
        ("a", {}, [], True, False, "Share."),
        ("b", {"cpu": 1, EFA: 2}, ["A", "B"], False, True, ""),
    ]


@pytest.mark.parametrize(
    ("settings", "access"),
    [
        ({**HAMI, "deviceModels": ["h200"], "deviceModelLabel": GKE}, "devicePlugin"),
        ({"queueName": "a", "deviceMemory": "80Gi"}, "devicePlugin"),
        ({"fastNetwork": "efa", "networkAdapters": 3, "deviceShare": "1Gi"}, "dra"),
        ({"adminAccess": True}, "dra"),
    ],
)
def test_a_setting_means_the_same_in_a_target(settings, access):
    facts = {"access": access, "kind": "batch/Job"}
    in_target = planned({}, target=settings, **facts)
    assert replace(in_target, target={}) == planned(settings, **facts)


@pytest.mark.parametrize(
    ("gpu", "kind", "labels"),
    [
        (KAI, "batch/Job", None),
        ({**KAI, "queueName": "a"}, "apps/DaemonSet", {"kai.scheduler/queue": "a"}),
        ({**HAMI, "queueName": "a"}, "batch/Job", {"kueue.x-k8s.io/queue-name": "a"}),
        ({"queueName": "a"}, "example.com/Job", None),
    ],
)
def test_the_queues_label_depends_on_the_scheduler_and_the_kind(gpu, kind, labels):
    expected = {"metadata": {"labels": labels}} if labels else {}
    assert planned(gpu, kind=kind).workload_fields == expected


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


def test_under_dra_only_a_network_with_a_class_is_claimed():
    unclaimed = planned({"fastNetwork": "infiniband"}, access="dra", count=2)
    assert (unclaimed.needs[0].limits, unclaimed.claim.other_requests) == ({"rdma/ib": 2}, [])
    assert planned({"fastNetwork": "efa", "networkAdapters": 1}, access="dra").needs[0].limits == {}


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
        ({"vendor": ["nvidia", "amd"], "deviceModels": ["l4", "mi3"]}, {}, "mean mi300"),
        ({"fastNetwork": "efa"}, {"own_models": ["t4"]}, "[adapters-unknown]"),
        (
            {"fastNetwork": "efa", "adminAccess": True},
            {"own_models": ["h200"], "access": "dra"},
            "[adapters-unknown]",
        ),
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


@pytest.mark.parametrize(
    ("gpu", "facts", "is_withheld"),
    [
        ({"cdiDevice": "a/b=all,c/d=all"}, {}, False),
        ({"cdiDevice": "a/b=all,c/d=0"}, {}, True),
        ({"cdiDevice": "a/b=0,c/d=all"}, {}, True),
        ({"cdiDevice": "a/b=0", "nvidia": {"cdiAnnotation": ""}}, {}, False),
        ({"clusterPlatform": "gke"}, {"held_device": HOLDS_TWO}, True),
    ],
)
def test_a_pod_with_single_devices_is_not_shown_all_of_them(gpu, facts, is_withheld):
    withheld = planned(gpu, access="host", **facts).withheld
    assert withheld == ["NVIDIA_VISIBLE_DEVICES"] * is_withheld


@pytest.mark.parametrize(("creates", "name"), [(False, ""), (True, "nvidia")])
def test_a_class_for_host_access_serves_a_counted_device_if_it_is_created(creates, name):
    gpu = {"clusterPlatform": "openshift", "createRuntimeClass": creates}
    assert planned(gpu).runtime_class == name


@pytest.mark.parametrize(
    ("platform", "models", "keys"),
    [
        ("gke", ["gb200", "gb300"], ["kubernetes.io/arch"]),
        ("gke", ["gb200", "h200"], []),
        ("gke", ["b200", "gb200"], []),
        ("eks", ["gb200"], []),
    ],
)
def test_a_taint_is_tolerated_only_if_every_model_has_it_on_the_platform(platform, models, keys):
    overrides = planned({"clusterPlatform": platform, "deviceModels": models}).overrides
    assert [each["key"] for each in overrides.get("tolerations", ())] == keys


@pytest.mark.parametrize(
    ("gpu", "values"),
    [
        ({"deviceModels": ["l4"]}, ["NVIDIA-L4"]),
        ({"deviceModels": ["l4"], "sharingMethod": "mps"}, ["NVIDIA-L4-SHARED"]),
        ({"deviceModels": ["l4"], "clusterPlatform": "gke-autopilot"}, ["NVIDIA-L4"]),
        ({"deviceModels": ["l4", "t4"]}, ["Tesla-T4", "NVIDIA-L4"]),
        ({"deviceMemory": "288Gi"}, ["NVIDIA-B300-SXM6-AC", "NVIDIA-GB300"]),
    ],
)
def test_the_users_model_label_is_used_alone_and_one_value_is_a_selector(gpu, values):
    selector = {PRODUCT: values[0]} if len(values) == 1 else {}
    nodes = planned({**gpu, "deviceModelLabel": PRODUCT}).nodes
    assert nodes == ([[rule(PRODUCT, *values)]], selector)


@pytest.mark.parametrize(
    ("gpu", "key", "terms"),
    [
        ({"clusterPlatform": "eks"}, "instance-type", [["p3dn.24xlarge"]]),
        ({"clusterPlatform": "aks"}, "instance-type", [["Standard_ND40rs_v2"]]),
        ({"deviceModels": ["a10", "t4"]}, "sku-gpu-name", [["A10", "T4"]]),
        ({"deviceModels": ["a10", "t4"], "deviceMemory": "1Gi"}, "sku-gpu-name", [["T4"]]),
        ({"deviceModels": ["l4"]}, "instance-gpu-memory", []),
        (
            {"deviceModels": ["v100-32gb", "a100-40gb"]},
            "k8s.aws/instance-gpu-memory",
            [["40960"], ["32768"]],
        ),
    ],
)
def test_a_label_has_just_the_values_that_mean_the_chosen_models(gpu, key, terms):
    found = []
    for term in planned({"deviceModels": ["v100-32gb"], **gpu}).nodes.terms:
        found += [each["values"] for each in term if each["key"].endswith(key)]
    assert found == terms


def test_only_a_claim_for_slices_takes_the_wanted_memory_as_its_bound():
    gpu = {"deviceMemory": "8Gi", "nvidia": {"deviceClassName": "mig.nvidia.com"}}
    assert planned(gpu).nodes.terms[-1] == [rule(f"{GPU}.memory", str(16 * 940), operator="Gt")]
    for share, gigabytes in (("", 16), ("1g.10gb", 8)):
        claim = planned({"deviceMemory": "8Gi", "deviceShare": share}, access="dra").claim
        assert f"'{gigabytes * 940}Mi'" in claim.request["selectors"][0]["cel"]["expression"]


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
