"""Reading which GPUs a pod asks for: from its mark, limits, claims, mounts and node rules."""

import pytest

from chartgen.gpu.lift.claims import ClaimSources, device_claims
from chartgen.gpu.lift.marker import Mark, read_marks
from chartgen.gpu.lift.reading import read_pool
from chartgen.gpu.lift.traits import KnownVendors, Patterns, VendorTraits, is_kubernetes_label
from chartgen.settings.profiles import load_profiles
from tests.gpu.lift.tools import (
    AMD,
    GKE_MODEL,
    GPU,
    MEMORY,
    PRESENT,
    PRODUCT,
    box,
    claimer,
    claims_of,
    env,
    host_path,
    job,
    known,
    mount,
    named,
    pool_of,
    request,
    requiring,
    rule,
    selecting,
    template,
)
from tests.support.builders import write_files

MIG = "nvidia.com/mig-1g.5gb"
DRI, KFD = host_path("dri", "/dev/dri/card0"), host_path("kfd", "/dev/kfd")
BY_PRODUCT = "device.attributes[device.driver].productName.replace(' ', '-') in "


def above(mib):
    return f"device.capacity[device.driver].memory.isGreaterThan(quantity('{mib}Mi'))"


def seeing(name, value):
    return box(name, env=env(NVIDIA_VISIBLE_DEVICES=value))


def read(objects, vendors=None, of=None):
    *sources, manifest = objects if isinstance(objects, list) else [objects]
    mark = Mark(vendors, "", "") if vendors else None
    return read_pool(
        pool_of(manifest), mark, of or known(), ClaimSources(sources).seen_from(manifest)
    )


def two_claimers(first, second):
    containers = box("a", claims=first), box("b", claims=second)
    two = template(request("x", count=2), request("y", count=3), name="two")
    return [template(), two, job(*containers, **claims_of("one", "two"))]


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        (
            job(box(limits={GPU: 2, MIG: 1})),
            {"access": "devicePlugin", "counts": {"main": "3"}, "parts": [MIG]},
        ),
        (job(box(resources={"limits": {GPU: 2}, "requests": {GPU: 1}})), {"counts": {"main": "2"}}),
        (job(box(limits={f"{GPU}mem": 30})), {"counts": {"main": "1"}}),
        (job(box(), annotations={"gpu-memory": "2000"}), {"counts": {"": "1"}, "containers": []}),
        (
            job(box("a", {GPU: 1}), box("b", {GPU: 2, AMD: 4})),
            {"vendors": ["nvidia", "amd"], "counts": {"a": "1", "b": "2"}},
        ),
        (job(box(limits={"gpu.intel.com/xe": 1})), {"vendors": ["intel"], "parts": []}),
        (
            job(
                seeing("a", "0"),
                box("b", {GPU: 1}, env=env(NVIDIA_VISIBLE_DEVICES="all")),
                seeing("c", "void"),
            ),
            {"containers": ["b"], "watchers": ["a"], "chosen_devices": ""},
        ),
        (
            job(box(), seeing("a", "all"), seeing("b", None), seeing("c", "1"), seeing("d", "2")),
            {"access": "host", "containers": list("abcd"), "chosen_devices": "1"},
        ),
        (
            job(box(env=env(NVIDIA_DRIVER_CAPABILITIES="all")), runtimeClassName="nvidia-cdi"),
            {"vendors": ["nvidia"], "containers": [], "has_class": True, "entries": []},
        ),
        (
            job(
                box(),
                annotations={
                    "a": "b",
                    "cdi.k8s.io/gpu": "x=0",
                    "nvidia.cdi.k8s.io/container.a": "x=1",
                },
            ),
            {"cdi_device": "x=0", "has_class": False},
        ),
        (
            job(
                box(),
                annotations={"nvidia.cdi.k8s.io/container.a": "management.nvidia.com/gpu=all"},
            ),
            {"cdi_device": ""},
        ),
        (job(box(volumeMounts=[mount("dri")]), volumes=[DRI, KFD]), {"vendors": ["intel"]}),
        (
            job(box(volumeMounts=[mount("dri"), mount("kfd")]), volumes=[DRI, KFD]),
            {"vendors": ["amd"]},
        ),
        (
            job(nodeSelector={PRESENT: "true", "a": "b"}),
            {
                "is_on_vendor_nodes": True,
                "vendor_labels": [PRESENT],
                "has_handwritten_model_rule": False,
            },
        ),
        (
            job(**requiring([rule(MEMORY, "1", operator="Gt")])),
            {"memory": "", "memory_labels": [MEMORY]},
        ),
        (
            job(nodeSelector={MEMORY: "81920", PRODUCT: "NVIDIA-L4"}),
            {"memory_labels": [], "model_labels": [PRODUCT], "has_handwritten_model_rule": True},
        ),
        (
            claimer(request(device_class="mig.nvidia.com"), request("b", "mig.nvidia.com")),
            {
                "access": "dra",
                "counts": {"main": "2"},
                "parts": ["mig.nvidia.com"],
                "shares_claim": False,
            },
        ),
        (
            claimer(request(), request("b", allocationMode="All", adminAccess=True)),
            {"counts": {"main": "all"}, "has_admin_access": True, "parts": []},
        ),
        (claimer(request(count="${N}"), request("b")), {"counts": {"main": "${N}"}}),
        (claimer({**request(count=2), "firstAvailable": {"a": 1}}), {"counts": {"main": "2"}}),
        (
            claimer({"name": "a", "firstAvailable": [request(count=n)["exactly"] for n in (4, 2)]}),
            {"counts": {"main": "4"}},
        ),
        (claimer(request(selectors=selecting(above(16383), above(50000)))), {"memory": "16Gi"}),
        (claimer(request(selectors=selecting(above(16384)))), {"memory": "24Gi"}),
        (claimer(request(selectors=selecting(above(999999)))), {"memory": ""}),
        (
            claimer(request(selectors=selecting(BY_PRODUCT + '["Tesla-T4", "NVIDIA-L4"]'))),
            {"models": ["l4", "t4"]},
        ),
        (two_claimers(["one"], ["one"]), {"shares_claim": True, "has_overlapping_claims": True}),
        (
            two_claimers(["one", "two"], ["one"]),
            {"counts": {"a": "6", "b": "1"}, "shares_claim": False, "has_overlapping_claims": True},
        ),
        (
            two_claimers(
                [{"name": "two", "request": "y"}], [{"name": "two", "request": "x"}, "else"]
            ),
            {"counts": {"a": "3", "b": "2"}, "has_overlapping_claims": False},
        ),
        (two_claimers(["two"], ["one"]), {"containers": ["a", "b"]}),
    ],
)
def test_a_handwritten_pod_is_read(objects, expected):
    lifted = read(objects)
    assert {key: getattr(lifted, key) for key in expected} == expected


BY_MODEL = requiring([rule(PRODUCT, "NVIDIA-L4")], [rule(GKE_MODEL, "nvidia-l4")])
FLOOR = rule(MEMORY, "75200", operator="Gt")


@pytest.mark.parametrize(
    ("objects", "vendors", "expected"),
    [
        (job(), ["gone", "amd"], {"vendors": ["amd", "nvidia"]}),
        (two_claimers(["two"], ["one"]), ["nvidia"], {"containers": ["b", "a"]}),
        (
            job(
                box("a"),
                box("b", env=env(NVIDIA_DRIVER_CAPABILITIES="all")),
                box("c", volumeMounts=[mount("m", "/etc/OpenCL/vendors/nvidia.icd")]),
            ),
            ["nvidia"],
            {"containers": ["b", "c"], "has_icd": False},
        ),
        (
            job(box("a"), box("b", volumeMounts=[mount("dri", "/dev/dri")])),
            ["intel"],
            {"containers": ["b"]},
        ),
        (job(box()), ["gaudi"], {"profile_resources": []}),
        (
            job(box(), **BY_MODEL),
            ["nvidia"],
            {"is_on_vendor_nodes": True, "has_handwritten_model_rule": False},
        ),
        (job(**BY_MODEL), ["nvidia"], {"is_on_vendor_nodes": False}),
        (
            job(nodeSelector={PRODUCT: "NVIDIA-L4"}, **BY_MODEL),
            ["nvidia"],
            {"has_handwritten_model_rule": False},
        ),
        (
            job(**requiring([FLOOR], [rule(GKE_MODEL, "nvidia-b200")])),
            ["nvidia"],
            {"memory": "80Gi", "model_labels": [], "memory_labels": []},
        ),
        (
            job(
                **requiring([FLOOR, rule(PRODUCT, "NVIDIA-B200")], [rule(GKE_MODEL, "nvidia-b200")])
            ),
            ["nvidia"],
            {"memory": "80Gi", "models": ["b200"]},
        ),
    ],
)
def test_a_marked_pod_is_read(objects, vendors, expected):
    lifted = read(objects, vendors)
    assert {key: getattr(lifted, key) for key in expected} == expected


@pytest.mark.parametrize(
    "manifest",
    [
        job(box()),
        job(seeing("a", "none"), runtimeClassName="nvidia"),
        job(
            box(volumeMounts=[mount("kfd"), mount("d")]),
            volumes=[KFD, host_path("d", "/dev/drive")],
        ),
    ],
)
def test_a_pod_that_reaches_no_device_has_no_vendor(manifest):
    assert read(manifest) is None


def test_a_device_belongs_to_the_marked_profile_or_the_exact_one_or_the_base(tmp_path):
    files = {
        "a.yaml": "extends: nvidia\n",
        "sliced.yaml": f"extends: nvidia\nresourceName: {MIG}\n",
    }
    shipped = load_profiles([write_files(tmp_path, files)])
    vendors = KnownVendors(shipped, {})
    assert read(job(), of=vendors).vendors == ["nvidia"]
    assert read(job(), ["a"], of=vendors).vendors == ["a"]
    assert read(job(box(limits={MIG: 1})), of=vendors).vendors == ["sliced"]
    assert read(job(box(limits={f"{GPU}.shared": 1})), of=vendors).vendors == ["nvidia"]


def test_a_mark_is_parsed_for_each_pool():
    one, two = "vendor=a,b access=host,dra", "pool=a b vendor=c access=dra count=2"
    assert read_marks(f"{one}; {two}; vendor=x access=y and more") == {
        "": Mark(["a", "b"], "host", one),
        "a b": Mark(["c"], "dra", two),
    }


@pytest.mark.parametrize(
    ("namespace", "visible"),
    [
        ("a", {"both": "a", "bare": ""}),
        ("c", {"both": "", "bare": ""}),
        ("", {"both": "", "bare": "", "far": "b"}),
    ],
)
def test_a_workload_sees_its_own_namespaces_claims_first(namespace, visible):
    places = [("both", ""), ("both", "a"), ("bare", ""), ("far", "b")]
    objects = [
        named("ResourceClaim", name, metadata={"namespace": where}) for name, where in places
    ]
    seen = ClaimSources([*objects, named("Pod")]).seen_from(
        named("Pod", metadata={"namespace": namespace})
    )
    assert {
        each["metadata"]["name"]: each["metadata"]["namespace"] for each in seen.values()
    } == visible


def test_a_claim_names_what_no_setting_can_say():
    either = {"name": "b", "firstAvailable": [request()["exactly"]]}
    devices = {
        "requests": [request(selectors=selecting(above(1), "true")), either],
        "constraints": [{}],
        "config": [{}],
    }
    plain = template(request(selectors=selecting(above(1), BY_PRODUCT + "[]")))
    manifest = job(**claims_of("one"))
    pool = pool_of(manifest)
    pool.spec["resourceClaims"].append({"name": "b", "resourceClaimName": "x"})
    sources = ClaimSources([plain, named("ResourceClaim", spec={"devices": devices})])
    extras = ("selectors", "constraints", "configuration", "alternatives", "sharing between pods")
    assert [
        claim.extras() for claim in device_claims(pool, sources.seen_from(manifest), known().all)
    ] == [
        [],
        [f"the {what} of ResourceClaim/x" for what in extras],
    ]


def test_traits_pass_over_empty_parts_and_the_last_profile_wins():
    shipped = {
        "openclIcd": {"library": "a.so"},
        "tolerations": [{"operator": "Exists"}],
        "models": {"m": {"memory": 1}},
        "networks": {"a": {"n": 1}, "b": {"n": 1}},
        "platforms": {"eks": None, "gke": {"networks": {"b": {"n": 2}, "c": {"n": 2}}}},
    }
    traits = VendorTraits(
        [shipped, {"networks": {"a": {"n": 3}, "b": None}, "models": {"m": {}}}], []
    )
    assert (traits.icd_paths, traits.taints.patterns, traits.models) == (set(), [], {"m": {}})
    assert traits.entries("networks") == {"a": {"n": 3}, "b": {"n": 1}, "c": {"n": 2}}


def test_names_are_recognised_by_their_form():
    nvidia = known().by_vendor["nvidia"]
    assert [name in Patterns(["a", "b*"]) for name in ("a", "ab", "bc", "cb", None)] == [
        True,
        False,
        True,
        False,
        False,
    ]
    labels = [
        "kubernetes.io/a",
        "beta.kubernetes.io/a",
        "node.kubernetes.io/a",
        "feature.node.kubernetes.io/a",
    ]
    assert list(filter(is_kubernetes_label, labels)) == labels[:3]
    assert [nvidia.has_slice(["cpu", name]) for name in (MIG, f"{GPU}.shared")] == [True, False]
    texts = ["gpu-fraction", "volcano.sh/vg", "volcano.sh/v"]
    assert [nvidia.names_a_resource(text) for text in texts] == [False, True, False]
    assert [
        nvidia.is_named_in(text) for text in ("CUDA", "volcano.sh/vgpu-number", "gpu-memory")
    ] == [True, True, False]


def test_a_resource_of_two_unrelated_profiles_belongs_to_both():
    vendors = KnownVendors(load_profiles(), {"amd": {"resourceName": GPU}})
    assert read(job(), of=vendors).vendors == ["amd", "nvidia"]


def test_a_runtime_class_alone_can_name_the_vendor():
    vendors = KnownVendors(load_profiles(), {"amd": {"runtimeClassName": "own"}})
    assert read(job(box(), runtimeClassName="own"), of=vendors).vendors == ["amd"]
