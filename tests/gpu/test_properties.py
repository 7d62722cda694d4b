"""Random workloads and values: the engines agree, and rendering twice changes nothing."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from chartgen import ChartgenError, render
from chartgen.kube.one_off import KINDS
from chartgen.settings.platforms import platform_names
from chartgen.tree.paths import clone
from tests.gpu.test_held_devices import claim
from tests.support.builders import affinity, workload
from tests.support.sampling import examples

GPU = "nvidia.com/gpu"
OTHER_NAMES = ("nvidia.com/mig-1g.5gb", "nvidia.com/gpu.shared", "amd.com/cpx_nps4")
one_of = st.sampled_from


def some_of(*items):
    return st.none() | st.lists(one_of(items), max_size=3, unique_by=repr)


def partly(**fields):
    return st.fixed_dictionaries({}, optional=fields)


ENV = some_of(
    {"name": "A", "value": "on"},
    {"name": "NVIDIA_VISIBLE_DEVICES", "value": None},
    {"name": "NVIDIA_DRIVER_CAPABILITIES"},
)
MOUNTS = some_of(
    *(
        {"name": name, "mountPath": path}
        for name, path in [("dri", "/dev/dri/"), ("own", "/etc"), ("own", "/dev/kfd")]
    )
)
VOLUMES = some_of(
    {"name": "dri", "hostPath": {"path": "/dev/dri", "type": "Directory"}},
    {"name": "kfd", "emptyDir": {}},
    {"name": "own", "emptyDir": None},
)
TOLERATIONS = some_of(
    {"key": GPU, "operator": "Exists", "effect": "NoSchedule"},
    {"key": "a", "value": None, "tolerationSeconds": 5},
)
AMOUNTS = st.none() | st.dictionaries(
    one_of([GPU, GPU, "amd.com/gpu", "memory", "hugepages-2Mi", *OTHER_NAMES]),
    one_of([None, 0, 2, "2"]),
    max_size=2,
)
RESOURCES = st.none() | partly(limits=AMOUNTS, requests=AMOUNTS)
CONTAINER = partly(
    env=ENV,
    volumeMounts=MOUNTS,
    resources=RESOURCES | st.just({"claims": [{"name": "own"}]}),
    image=one_of(["a", "h:5/a:1", "a@sha256:0"]),
)
PRESENT = {"key": "nvidia.com/gpu.present", "operator": "In", "values": ["true"]}
TERMS = st.lists(
    one_of(
        [{}, {"matchExpressions": [PRESENT]}, {"matchFields": [PRESENT], "matchExpressions": None}]
    ),
    max_size=2,
)
POD = partly(
    volumes=VOLUMES,
    resourceClaims=some_of({"name": "own", "resourceClaimTemplateName": "own"}),
    tolerations=TOLERATIONS,
    runtimeClassName=one_of([None, "", "nvidia", "kata"]),
    affinity=st.none() | TERMS.map(lambda terms: affinity(*terms)),
    nodeSelector=one_of([None, {"a": "own"}, {"kubernetes.io/os": "windows"}]),
    securityContext=one_of([None, {}, {"supplementalGroups": [44]}]),
    initContainers=CONTAINER.map(lambda fields: [{"name": "init", **fields}]),
)
WORKLOAD = st.builds(
    lambda kind, container, fields: clone(workload(kind, kind.lower(), container, **fields)),
    one_of([*KINDS, "DaemonSet", "DaemonSet"]),
    CONTAINER,
    POD,
)
PROFILE = partly(
    env=ENV,
    tolerations=TOLERATIONS,
    supplementalGroups=some_of(44, 109),
    runtimeClassName=one_of([None, "", "nvidia"]),
    hostAccessOnly=some_of("A", "dri"),
    imageTagSuffix=one_of(["", "-x"]),
    resources=RESOURCES,
)
SHARED = {
    "vendor": one_of(["nvidia", "amd", "gaudi", "custom", ["amd"], ["nvidia", "amd"]]),
    "access": one_of([None, "auto", "host", "devicePlugin", "dra"]),
    "placement": one_of([None, "auto", "gpuNodes", "any"]),
    "count": one_of([None, None, 2]),
    "deviceModels": one_of([None, None, [], ["a100-80gb", "l4"], ["t4", "mi300x"]]),
    "deviceMemory": one_of([None, None, "", "40GB"]),
    "sharedMemory": one_of([None, "", "1Gi"]),
    "shareClaim": one_of([None, False, True]),
    "adminAccess": one_of([None, False, True]),
}
TARGET = st.fixed_dictionaries(
    {"match": one_of(["*", "*", "DaemonSet/*", "*/*o*"])},
    optional={
        **SHARED,
        "containers": one_of([None, [], ["main"], ["init", "main"]]),
        "nodeSelector": one_of([{"a": "b", "c": None}]),
        "image": one_of(["", "b:1"]),
    },
)
SETTINGS = partly(
    **SHARED,
    clusterPlatform=one_of([None, "", *platform_names()]),
    createRuntimeClass=one_of([None, True]),
    projectOpenclIcd=one_of([None, False]),
    cdiDevice=one_of([None, "", "a.com/b=c"]),
    targets=st.lists(TARGET, max_size=2),
    nvidia=PROFILE,
    amd=PROFILE,
    gaudi=PROFILE,
)
OWN_CLAIM = claim({"exactly": {"deviceClassName": "gpu.nvidia.com"}})
WORKLOADS = st.lists(WORKLOAD, min_size=1, max_size=2, unique_by=lambda each: each["kind"])


@pytest.mark.slow
@examples(12)
@given(WORKLOADS, SETTINGS)
def test_the_engines_agree(engines, manifests, gpu):
    def objects_or_error(settings):
        result = engines.python(*manifests, OWN_CLAIM, **settings)
        return getattr(result, "objects", result)

    if len(manifests) > 1:
        gpu = {**gpu, "targets": gpu.get("targets") or [{"match": "*"}]}
    for vendor in ("nvidia", "amd", "gaudi"):
        # A chart cannot tell that a user set the value that it has anyway.
        if gpu.get(vendor, {}).get("runtimeClassName") == "nvidia":
            gpu = {**gpu, "clusterPlatform": ""}
    if len(gpu.get("targets") or ()) > 1:  # The compiler refuses a wrong target that is idle too.
        for alone in ({**gpu, "targets": [target]} for target in gpu["targets"]):
            if objects_or_error(alone) == objects_or_error(gpu):
                gpu = alone
    assume(objects_or_error(gpu) != "invalid-resources")  # A chart leaves those to Kubernetes.
    assert engines.outcome([*manifests, OWN_CLAIM], gpu) != "invalid-values"


@pytest.mark.slow
@examples(60)
@given(WORKLOADS, SETTINGS)
def test_rendering_twice_changes_nothing(manifests, gpu):
    try:
        once = render(manifests, {"gpu": gpu}).text
    except ChartgenError:
        return
    assert render(once, {"gpu": gpu}).text == once


def test_a_split_among_vendors_repeats_no_rule_of_a_shared_selector(engines):
    target = {"match": "*", "nodeSelector": {"pool": "gpu"}, "vendor": ["nvidia", "amd"]}
    plain = engines.render(workload("DaemonSet", "app"), targets=[target]).one("DaemonSet", "app")
    required = plain["spec"]["template"]["spec"]["affinity"]["nodeAffinity"]
    terms = required["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"]
    rule = {"key": "pool", "operator": "NotIn", "values": ["gpu"]}
    assert {term["matchExpressions"].count(rule) for term in terms} == {0, 1}
