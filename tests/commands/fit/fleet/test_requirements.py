"""Node selector requirements against labels that are fixed, open or added after boot."""

import pytest

from chartgen.commands.fit.fleet.hosts import Host, Label, Machine
from chartgen.commands.fit.fleet.requirements import holds, is_placeholder, outcomes, unmet_reasons
from chartgen.commands.fit.fleet.vendors import vendor_providing
from tests.commands.fit.support import GPU, cluster_config, judged, requirement, typed_pool, wanting
from tests.support.builders import affinity


def rule(text, key="k"):
    return requirement(key, *text.split())


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("Gt 1 2", "5", False),
        ("Gt", "5", False),
        ("Gt 1", None, False),
        ("Gt 1", "5x", False),
        ("Gt x", "5", False),
        ("Gt -2", "+1", True),
        ("Gt 1", "9" * 18, True),
        ("Gt 1", "9" * 19, False),
        ("Exists", "", True),
        ("NotIn a", None, True),
    ],
)
def test_requirements_at_their_edges(text, value, expected):
    assert holds(rule(text), value) is expected


@pytest.mark.parametrize("text", ["Gt 5", "Lt 5", "In 5"])
def test_an_open_label_may_go_either_way(text):
    assert outcomes([rule(text)], Label("unknown", [rule("Exists")])) == {True, False}


def test_a_value_must_meet_all_the_requirements():
    assert outcomes([rule("Gt 5"), rule("Lt 5")], Label("unknown")) == {False}


def test_placeholders():
    assert list(filter(is_placeholder, ["$A", "<a>", "{{ a }}", "a", 1])) == [
        "$A",
        "<a>",
        "{{ a }}",
    ]


TOO_LATE = ("no", "gets the label k only after boot, so Karpenter launches no node for it")
MAY_COME = ("unknown", "may get the label k after boot")


@pytest.mark.parametrize(
    ("text", "label", "kind", "is_daemon", "expected"),
    [
        ("Exists", Label("late"), "pool", False, [TOO_LATE]),
        ("Exists", Label("late"), "pool", True, [MAY_COME]),
        ("Exists", Label("late"), "group", False, [MAY_COME]),
        ("NotIn a", Label("late"), "pool", False, []),
        ("In a", Label("late", [rule("In b")]), "pool", False, [("no", "has no label k In (a)")]),
        ("In a", Label("late", [rule("In b")]), "group", False, [("no", "cannot have k In (a)")]),
        ("Exists", Label("absent"), "node", False, [("no", "has no label k Exists")]),
        ("In a", Label("chosen"), "pool", False, []),
        ("In a b", Label("unknown", [rule("In a")]), "pool", False, []),
        (
            "In a",
            Label("late", [rule("In a") | {"orAbsent": True}]),
            "group",
            False,
            [MAY_COME],
        ),
    ],
)
def test_a_label_without_a_fixed_value(text, label, kind, is_daemon, expected):
    machine = Machine({}, {}, lambda _: label)
    reasons = unmet_reasons([rule(text)], Host("h", kind, []), machine, is_daemon)
    assert [reason[:2] for reason in reasons] == expected


def test_relabelling_is_no_remedy_for_the_wrong_hardware():
    def advice(key, labels):
        host, machine = Host("h", "node", []), Machine(labels, {})
        (reason,) = unmet_reasons([rule("In a", key)], host, machine, False)
        return reason.remedy.split()[0]

    names = "arch os instance-x sku-x gke-accelerator gke-tpu gpu.product gpu.memory gpu.device"
    assert {advice(f"x/{name}", {f"x/{name}": "b"}) for name in names.split()} == {"Use"}
    assert {advice(key, {key: "b"}) for key in ("x/archive", "x/osx", "x/gpu.present")} == {"Label"}
    assert advice("x/arch", {}) == "Label"


@pytest.mark.parametrize(
    ("key", "text", "verdict"),
    [
        ("product", "In Tesla-T4-SHARED", "unknown"),
        ("product", "In NVIDIA-L4-SHARED", "no"),
        ("memory", "Gt 16383", "unknown"),
        ("memory", "Gt 16384", "no"),
        ("memory", "DoesNotExist", "unknown"),
    ],
)
def test_a_late_label_suits_the_model(key, text, verdict):
    pod = wanting({}, affinity=affinity({"matchExpressions": [rule(text, f"{GPU}.{key}")]}))
    groups = [{"instanceType": "g4dn.xlarge", "preBootstrapCommands": [f"echo {GPU}.product"]}]
    assert judged([pod], cluster_config(*groups))[0].split()[0] == verdict


def test_the_memory_of_a_model_that_no_profile_lists_comes_from_the_table():
    pod = wanting({}, affinity=affinity({"matchExpressions": [rule("Gt 12287", f"{GPU}.memory")]}))
    fleet = cluster_config({"instanceType": "p2.xlarge"}, {"instanceType": "g3s.xlarge"})
    assert [each.split()[0] for each in judged([pod], fleet)] == ["unknown", "no"]


@pytest.mark.parametrize(
    ("vendor", "names"),
    [
        ("nvidia", "nvidia.com/x x/pci-10de"),
        ("amd", "amd.com/x x/amd-gpu x/amd-vgpu x/pci-1002"),
        ("habana", "habana.ai/x x/pci-1da3 x/gaudi"),
        ("google", "google.com/tpu cloud.google.com/gke-tpu-topology"),
        ("intel", "gpu.intel.com/xe intel.feature.node.kubernetes.io/gpu"),
    ],
)
def test_the_vendor_of_a_label_or_resource(vendor, names):
    assert set(map(vendor_providing, names.split())) == {vendor}


def test_a_model_of_unknown_memory_may_have_any():
    wanted = affinity({"matchExpressions": [rule("Gt 1", f"{GPU}.memory")]})
    pool = typed_pool("Standard_NV12s_v3", group="karpenter.azure.com")
    assert judged([wanting({}, "DaemonSet", affinity=wanted)], pool) == [
        f"unknown | may get the label {GPU}.memory after boot"
    ]
