"""The lift is the inverse of the transformation, for random workloads and settings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartgen import ChartgenError, render
from chartgen.kube.one_off import KINDS
from chartgen.settings.platforms import platform_names
from chartgen.tree.paths import clone
from tests.gpu.lift.test_moving import GKE_MODEL, GPU, is_in
from tests.gpu.test_properties import partly
from tests.support.builders import affinity, comparable, pod, workload

one_of = st.sampled_from
ZONES = [{"matchExpressions": [is_in("topology.kubernetes.io/zone", zone)]} for zone in "ab"]
TYPE = {"matchExpressions": [is_in("node.kubernetes.io/instance-type", "g6.xlarge")]}
PLAIN_CONTAINER = {
    "args": st.just(["-x", "A", "-x", "B"]),
    "env": st.just([{"name": name, "value": "on"} for name in "ABA"]),
    "volumeMounts": one_of([[{"name": "own", "mountPath": each}] for each in ("/etc", "/dev/shm")]),
    "resources": one_of([{"limits": {"memory": "32Gi"}}, {"requests": {"cpu": 1}}]),
}
PLAIN_POD = {
    "volumes": st.just([{"name": "own", "emptyDir": {}}]),
    "tolerations": st.just([{"key": "a", "operator": "Exists"}]),
    "runtimeClassName": st.just("kata"),
    "affinity": one_of([affinity(ZONES[0]), affinity(*ZONES), affinity(TYPE), affinity({}, TYPE)]),
    "nodeSelector": st.just({"a": "own"}),
    "initContainers": st.just([{"name": "init", "image": "init:1"}]),
}


def workloads(container, fields):
    return st.builds(
        lambda kind, container, fields: clone(workload(kind, "app", container, **fields)),
        one_of([*KINDS, "DaemonSet", "DaemonSet"]),
        container,
        fields,
    )


PLAIN = workloads(partly(**PLAIN_CONTAINER), partly(**PLAIN_POD))
AMOUNTS = one_of([{GPU: 1}, {GPU: "4", "cpu": 2}, {"nvidia.com/mig-1g.5gb": 2}])
BY_HAND = workloads(
    st.fixed_dictionaries(
        {"resources": AMOUNTS.map(lambda amounts: {"limits": amounts})},
        optional={"env": st.just([{"name": "NVIDIA_DRIVER_CAPABILITIES", "value": "utility"}])},
    ),
    partly(
        **PLAIN_POD
        | {
            "runtimeClassName": one_of(["nvidia", "nvidia-cdi", "kata"]),
            "tolerations": st.just([{"key": "a"}, {"key": GPU, "operator": "Exists"}]),
            "nodeSelector": one_of(
                [{GKE_MODEL: "nvidia-l4", "a": "b"}, {f"{GPU}.present": "true"}]
            ),
            "initContainers": st.just([{"name": "init", "resources": {"limits": {GPU: 1}}}]),
        }
    ),
)
VENDORS = ["nvidia", "amd", "intel", "gaudi", "neuron"]
SETTINGS = partly(
    vendor=one_of([*VENDORS, "nvidia", "tpu", ["nvidia", "amd"], ["amd", "intel"]]),
    access=one_of(["host", "devicePlugin", "dra"]),
    placement=one_of(["gpuNodes", "any"]),
    count=st.just(2),
    sharedMemory=st.just("1Gi"),
    shareClaim=st.just(True),
    adminAccess=st.just(True),
    clusterPlatform=one_of(platform_names()),
    createRuntimeClass=st.just(True),
    targets=st.just([{"match": "*", "containers": ["init", "main"]}]),
)
DEVICE = one_of(
    [{}] * 6
    + [{"deviceModels": ["a100-80gb", "l4"]}, {"deviceMemory": "80Gi"}]
    + [{"cdiDevice": "nvidia.com/gpu=0"}]
)


@st.composite
def rendered(draw):
    """A plain workload, settings that suit it, and the result."""
    manifest, gpu = draw(PLAIN), draw(SETTINGS) | draw(DEVICE)
    if "initContainers" not in pod(manifest):
        gpu.pop("targets", None)
    for unsuitable in ((), ("count",), ("access", "placement", "deviceModels"), tuple(gpu)):
        gpu = {key: value for key, value in gpu.items() if key not in unsuitable}
        try:
            return manifest, gpu, render([manifest], {"gpu": gpu})
        except ChartgenError:
            continue
    raise AssertionError("the defaults suit every plain workload")


def moved(objects, vendor):
    return render(objects, {"gpu": {"vendor": vendor}}, replace=True).objects


@given(rendered())
def test_remove_after_render_gives_the_input_back(case):
    manifest, _, result = case
    assert render(result.text, remove=True).objects == [manifest]


@pytest.mark.slow
@given(rendered())
def test_replace_with_the_same_settings_changes_no_byte(case):
    _, gpu, result = case
    again = {key: gpu[key] for key in ("clusterPlatform", "createRuntimeClass") if key in gpu}
    assert render(result.text, {"gpu": again}, replace=True).text == result.text


@pytest.mark.slow
@given(BY_HAND.map(lambda each: [each]) | rendered().map(lambda case: case[2].objects), st.data())
def test_going_by_way_of_another_vendor_equals_going_at_once(objects, data):
    """What only the first vendor has, such as its model, cannot come back, so it is not the last.

    A Neuron pod under access host has nothing by which to tell its containers.
    """
    first = {each for each in VENDORS if each in str(objects)}
    last = data.draw(one_of([each for each in VENDORS if each not in first]))
    between = data.draw(one_of(VENDORS[:-1]))
    assert comparable(moved(moved(objects, between), last)) == comparable(moved(objects, last))
