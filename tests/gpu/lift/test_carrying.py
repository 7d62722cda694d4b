"""Which of a pod's old GPU settings carry over under `--replace`, and which are reported lost."""

import pytest

from chartgen import ChartgenError
from chartgen.files.yaml import load_documents
from chartgen.gpu.lift.carrying import MovePlanner
from chartgen.gpu.lift.claims import ClaimSources
from chartgen.gpu.lift.lean_profile import lean_profile
from chartgen.gpu.lift.marker import read_marks
from chartgen.gpu.lift.platform_warnings import report_taints, report_unsold_models
from chartgen.gpu.lift.reading import Lifted, read_pool
from chartgen.kube.workloads import Workload
from tests.gpu.lift.tools import (
    AMD,
    GKE_MODEL,
    GPU,
    MEMORY,
    PRESENT,
    PRODUCT,
    SKU,
    TOLERATION,
    box,
    claimer,
    claims_of,
    env,
    job,
    known,
    marked,
    new_run,
    pool_of,
    request,
    requiring,
    rule,
    selecting,
    template,
)

DOCUMENT = load_documents("a: b", "in.yaml")[0]
TO_AMD = {"vendor": "amd"}
MIG = job(box(limits={"nvidia.com/mig-1g.5gb": 1}))
HOST = box(env=env(NVIDIA_VISIBLE_DEVICES="0"))
CDI = job(box(), annotations={"cdi.k8s.io/gpu": "x=0"})
ADMIN = claimer(request(allocationMode="All", adminAccess=True))
SHARED = [template(), job(box("a", claims=["one"]), box("b", claims=["one"]), **claims_of("one"))]
OVERLAPPING = [
    template(),
    template(name="two"),
    job(box("a", claims=["one", "two"]), box("b", claims=["one"]), **claims_of("one", "two")),
]
ON_L4 = job(nodeSelector={PRODUCT: "NVIDIA-L4"})
L4_BY_AFFINITY = job(**requiring([rule(PRODUCT, "NVIDIA-L4")]))
L4_BY_CLAIM = claimer(
    request(selectors=selecting('device.attributes[device.driver].productName.x in ["NVIDIA-L4"]'))
)
FLOOR = rule(MEMORY, "75200", operator="Gt")
BY_MEMORY = marked(job(**requiring([FLOOR], [rule(GKE_MODEL, "nvidia-b200")])))


def plan(objects, gpu):
    """Give the plan's fields and its target's in one map, and what is reported lost."""
    *sources, manifest = objects if isinstance(objects, list) else [objects]
    run, pool = new_run(**gpu), pool_of(manifest)
    mark = read_marks(manifest["metadata"].get("annotations", {}).get("chartgen/gpu")).get("")
    lifted = read_pool(pool, mark, known(), ClaimSources(sources).seen_from(manifest))
    target = {"vendor": gpu.get("vendor"), **gpu.get("targets", [{}])[0]}
    move = MovePlanner(run, Workload(manifest, [pool], DOCUMENT), pool, lifted, target).move(
        known()
    )
    lost = [
        each.message.partition(" loses ")[2][:-1]
        for each in run.diagnostics
        if each.code == "not-carried-over"
    ]
    return vars(move) | move.target, lost


@pytest.mark.parametrize(
    ("objects", "gpu", "expected"),
    [
        (
            job(),
            {},
            {
                "stays": True,
                "resource": GPU,
                "count": None,
                "placement": "any",
                "had_device": True,
                "containers": ["main"],
            },
        ),
        (job(), {"placement": "gpuNodes"}, {"placement": None}),
        (job(), {"vendor": ["amd", "intel"]}, {"resource": "", "count": 1, "placement": None}),
        (job(), {"access": "host"}, {"resource": "", "count": None, "profile": None}),
        (job(), {"access": "dra", "count": 2}, {"access": "dra", "count": None}),
        (job(), {"sharingMethod": "mps"}, {"resource": "", "count": 1}),
        (job(), {"deviceShare": "0.5"}, {"resource": "", "count": 1}),
        (job(box(limits={GPU: "many"})), {"count": 2}, {"resource": GPU}),
        (job(box(limits={GPU: 1, AMD: 1})), {}, {"stays": False}),
        (job(HOST), {}, {"access": "host", "had_device": False}),
        (job(HOST), {"count": 1}, {"access": "devicePlugin"}),
        (job(HOST), TO_AMD, {"placement": "any"}),
        (job(HOST, nodeSelector={PRESENT: "true"}), TO_AMD, {"placement": None}),
        (job(kind="DaemonSet"), TO_AMD, {"placement": "gpuNodes"}),
        (job(kind="DaemonSet"), {"vendor": "amd", "amd": {"nodeLabels": []}}, {"placement": None}),
        (marked(job(kind="DaemonSet")), TO_AMD, {"placement": "any"}),
        (marked(job(**requiring([rule(PRESENT, "true")]))), TO_AMD, {"placement": "gpuNodes"}),
        (
            job(kind="DaemonSet", nodeSelector={PRESENT: "true"}),
            {"clusterPlatform": "gke"},
            {"placement": "gpuNodes"},
        ),
        (MIG, {}, {"keeps_devices": True, "access": None}),
        (MIG, {"count": 1}, {"keeps_devices": False}),
        (
            MIG,
            {"targets": [{"match": "*", "containers": ["b"]}]},
            {"keeps_devices": False, "containers": ["b"]},
        ),
        (job(box(), annotations={"gpu-fraction": "half"}), {}, {"keeps_devices": True}),
        (job(HOST, kind="DaemonSet"), TO_AMD, {"placement": "any"}),
        (marked(job(HOST, **requiring([rule(PRESENT, "true")]))), TO_AMD, {"placement": None}),
        (job(nodeSelector={GKE_MODEL: "nvidia-l4"}), {}, {"keeps_models": True}),
        (
            job(box(limits={f"{GPU}.shared": 1}), nodeSelector={GKE_MODEL: "nvidia-l4"}),
            {"clusterPlatform": "eks"},
            {"keeps_devices": True, "deviceModels": ["l4"]},
        ),
        (MIG, {"access": "dra"}, {"keeps_devices": False}),
        (
            MIG,
            {"nvidia": {"resourceName": "a.com/b"}},
            {"keeps_devices": False, "resource": "a.com/b"},
        ),
        (claimer(), {}, {"keeps_devices": True}),
        ([template(), marked(claimer()[1])], {}, {"keeps_devices": True}),
        (claimer(), {"vendor": "amd", "amd": {"deviceClassName": ""}}, {"access": "devicePlugin"}),
        (SHARED, TO_AMD, {"access": "dra", "shareClaim": True, "adminAccess": None}),
        (SHARED, {"vendor": "amd", "shareClaim": False}, {"shareClaim": None}),
        (ADMIN, TO_AMD, {"adminAccess": True, "count": None}),
        (ADMIN, {"vendor": "amd", "adminAccess": True}, {"adminAccess": None, "count": None}),
        (ON_L4, {}, {"keeps_models": True, "deviceModels": None, "models": ["l4"]}),
        (ON_L4, TO_AMD, {"keeps_models": False, "models": ()}),
        (
            ON_L4,
            {"deviceMemory": "80Gi"},
            {"keeps_models": False, "keeps_memory": False, "deviceModels": None},
        ),
        (ON_L4, {"deviceModelLabel": PRODUCT}, {"keeps_models": True}),
        (ON_L4, {"deviceModelLabel": GKE_MODEL}, {"keeps_models": False, "deviceModels": ["l4"]}),
        (ON_L4, {"sharingMethod": "mig-single"}, {"keeps_models": False}),
        (L4_BY_AFFINITY, {"deviceModelLabel": PRODUCT}, {"keeps_models": False}),
        (
            job(**requiring([rule(GKE_MODEL, "nvidia-l4")])),
            {"clusterPlatform": "gke-autopilot"},
            {"keeps_models": False},
        ),
        (
            job(nodeSelector={GKE_MODEL: "nvidia-l4", PRODUCT: "NVIDIA-L4"}),
            {"clusterPlatform": "gpu-operator"},
            {"keeps_models": False},
        ),
        (L4_BY_CLAIM, {}, {"deviceModels": None}),
        (L4_BY_CLAIM, {"count": 2}, {"deviceModels": ["l4"]}),
        (BY_MEMORY, {}, {"deviceMemory": "80Gi"}),
        (CDI, {}, {"cdi_device": "x=0", "containers": None}),
        (CDI, {"cdiDevice": "a.com/gpu=1"}, {"cdi_device": ""}),
    ],
)
def test_the_plan_keeps_what_the_user_does_not_set(objects, gpu, expected):
    fields, _ = plan(objects, gpu)
    assert {key: fields.get(key) for key in expected} == expected


AN_AMOUNT = ["its rule for a certain amount of device memory"]


@pytest.mark.parametrize(
    ("objects", "gpu", "lost"),
    [
        (SHARED, TO_AMD, []),
        (SHARED, {"access": "devicePlugin"}, ["one claim that its containers share"]),
        (
            claimer(request(adminAccess=True)),
            {"access": "devicePlugin"},
            ["adminAccess, which consumes no device"],
        ),
        (OVERLAPPING, {"count": 1}, ["devices that some of its containers share"]),
        (BY_MEMORY, TO_AMD, ["its rule for at least 80Gi of device memory"]),
        (job(**requiring([FLOOR])), {}, []),
        (job(**requiring([FLOOR])), TO_AMD, AN_AMOUNT),
        (job(nodeSelector={MEMORY: "81920"}), {}, []),
        (job(nodeSelector={MEMORY: "81920"}), {"clusterPlatform": "gke"}, AN_AMOUNT),
        (
            job(**requiring([rule(PRODUCT, "Z", "NVIDIA-L4")])),
            TO_AMD,
            ["its choice of the model l4, Z"],
        ),
        (
            job(**requiring([rule(PRODUCT, "Z", "NVIDIA-L4")])),
            {"clusterPlatform": "gke"},
            ["its choice of the model Z"],
        ),
        (
            job(**requiring([rule(PRODUCT, "NVIDIA-L4")], [rule("a", "b")])),
            TO_AMD,
            ["its choice of model"],
        ),
        (ON_L4, {"vendor": ["nvidia", "amd"]}, ["its choice of the model l4"]),
        (CDI, {"access": "devicePlugin"}, ["the CDI device x=0"]),
        (CDI, TO_AMD, ["the CDI device x=0"]),
        (job(HOST), {}, []),
        (job(HOST), {"vendor": "amd", "count": 1}, []),
        (job(HOST, box("b", {GPU: 1})), TO_AMD, ["container main's view of the node's devices"]),
    ],
)
def test_what_cannot_carry_over_is_reported(objects, gpu, lost):
    assert plan(objects, gpu)[1] == lost


@pytest.mark.parametrize(
    ("objects", "gpu", "counts"),
    [
        (ADMIN, {"access": "devicePlugin", "adminAccess": True}, "all"),
        (claimer(request(allocationMode="All")), TO_AMD, "all"),
        (claimer(request(count="${N}", adminAccess=True)), TO_AMD, "${N}"),
        (OVERLAPPING, TO_AMD, "1 and 2"),
    ],
)
def test_counts_that_are_no_single_number_are_refused(objects, gpu, counts):
    with pytest.raises(ChartgenError) as caught:
        plan(objects, gpu)
    assert f"ask for {counts} devices" in str(caught.value)


OPTIONAL = (
    "env",
    "volumes",
    "volumeMounts",
    "tolerations",
    "openclIcd",
    "runtimeClassName",
    "resources",
    "imageRules",
)


@pytest.mark.parametrize(
    ("vendor", "had", "gpu", "kept"),
    [
        ("nvidia", {}, {}, []),
        ("nvidia", {"has_class": True, "has_icd": True}, {}, ["openclIcd", "runtimeClassName"]),
        ("nvidia", {"entries": env(NVIDIA_DRIVER_CAPABILITIES="all")}, {}, ["env"]),
        ("nvidia", {"access": "dra"}, {}, ["tolerations"]),
        (
            "nvidia",
            {},
            {"createRuntimeClass": True, "projectOpenclIcd": True},
            ["openclIcd", "runtimeClassName"],
        ),
        (
            "nvidia",
            {},
            {"nvidia": {"tolerations": [TOLERATION], "runtimeClassName": "nvidia"}},
            ["tolerations", "runtimeClassName"],
        ),
        ("nvidia", {}, {"nvidia": {"extraEnv": env(A="b")}}, ["env"]),
        ("nvidia", {}, {"clusterPlatform": "aks"}, []),
        ("nvidia", {}, {"clusterPlatform": "k3s"}, ["runtimeClassName"]),
        ("nvidia", {}, {"clusterPlatform": "gpu-operator"}, []),
        (
            "nvidia",
            {"access": "host"},
            {"clusterPlatform": "gpu-operator", "access": "host"},
            ["runtimeClassName"],
        ),
        ("gaudi", {}, {}, []),
        ("gaudi", {"is_marked": True}, {}, ["tolerations", "resources"]),
        (
            "intel",
            {"entries": [{"name": "dri", "mountPath": "/dev/dri"}]},
            {},
            ["volumes", "volumeMounts"],
        ),
    ],
)
def test_a_pod_that_keeps_its_vendor_gains_only_what_it_had_or_needs(vendor, had, gpu, kept):
    fields = {"access": "devicePlugin", "is_marked": False, "device_requests": [], "claims": []}
    lifted, access = Lifted([vendor], **fields | had), gpu.get("access", "devicePlugin")
    profile = lean_profile(new_run(**gpu), lifted, vendor, access, leaves_a_cloud=False)
    assert [key for key in OPTIONAL if profile.get(key)] == kept


@pytest.mark.parametrize(
    ("platform", "wanted", "nearest"),
    [
        ("gke", ["a10g", "l40s"], ["l4"]),
        ("gke", ["a10g", "t4"], []),
        ("aks", ["b200"], ["gb200"]),
        ("eks", ["a10"], ["a10g"]),
        ("gke", ["huge"], ["gb300"]),
        ("k3s", ["a10"], []),
    ],
)
def test_a_model_that_is_not_sold_gets_the_smallest_that_is_as_large(platform, wanted, nearest):
    run = new_run(clusterPlatform=platform)
    profile = run.profile("nvidia")
    models = {**profile["models"], "huge": {"memory": 999}}
    report_unsold_models(run, "Job/app", {**profile, "models": models}, wanted)
    assert [
        each.remedy.partition("such as ")[2].partition(",")[0] for each in run.diagnostics
    ] == nearest


@pytest.mark.parametrize(
    ("own", "added", "is_reported"),
    [
        ([TOLERATION], [], True),
        ([TOLERATION, SKU], [], False),
        ([], [SKU], False),
        ([{"operator": "Exists"}], [], False),
        ([{"key": "", "operator": "Exists"}], [], False),
    ],
)
def test_a_usual_taint_is_named_unless_the_pod_will_tolerate_it(own, added, is_reported):
    run = new_run(clusterPlatform="aks")
    report_taints(run, "Job/app", pool_of(job(tolerations=own)), "nvidia", {"tolerations": added})
    assert [each.code for each in run.diagnostics] == ["usual-taint"] * is_reported
