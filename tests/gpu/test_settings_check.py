"""The values that a chart's schema leaves to its templates are refused as `render` refuses them."""

import pytest

from chartgen.files.yaml import dump_all
from tests.support.builders import workload


def target(**keys):
    return {"targets": [{"match": "*", **keys}]}


def profile(**keys):
    return {"nvidia": keys}


@pytest.mark.parametrize(
    ("gpu", "words"),
    [
        ({"targets": {"match": "*"}}, "gpu.targets: expected a list, got a map."),
        ({"targets": [None]}, "gpu.targets[0]: expected a map, got a null."),
        ({"targets": [{"count": 1}]}, "gpu.targets[0]: the key 'match' is missing."),
        (target(match="app"), 'match: expected Kind/name or Kind/name/pool, got "app".'),
        (target(cuont=1), "gpu.targets[0]: unknown key 'cuont'. Choose from: access,"),
        (target(count=0), "count: it must be at least 1."),
        (target(count=1_000_001), "count: it must be at most 1000000."),
        (target(count=1.5), "count: expected a whole number, got 1.5."),
        (target(containers=[""]), "containers[0]: its length must be at least 1."),
        (target(vendor=[]), "vendor: its length must be at least 1."),
        (target(vendor=["amd", "amd"]), "vendor: an entry appears twice."),
        (target(access="hots"), "Did you mean host?"),
        (target(nodeSelector={"zone": "a b"}), "nodeSelector.zone: expected a label value"),
        (profile(resourceName="kubernetes.io/gpu"), "expected an extended resource outside"),
        (profile(deviceClassName="a" * 254), "its length must be at most 253."),
        (profile(supplementalGroups=[-1]), "supplementalGroups[0]: it must be at least 0."),
        (profile(extraNodeLabels=[{"key": "a b"}]), "extraNodeLabels[0].key: expected a label key"),
        (profile(resources={"limits": {"hugepages-2Mi": "1GB"}}), "expected a quantity"),
        (profile(platforms={"eks": {"tolerations": [{"kye": "a"}]}}), "unknown key 'kye'"),
        (profile(platforms={"ekz": {}}), "gpu.nvidia.platforms: unknown key 'ekz'. Did you mean"),
        (profile(models={"own": {"gke": "a"}}), "models.own.gke: expected a list, got a string."),
        ({"workloadKinds": [{"group": "a", "kind": "B", "pools": []}]}, "pools: its length must"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_wrong_value_is_refused_with_its_place_and_its_fault(engines, gpu, words):
    assert engines.error(workload(), **gpu) == "invalid-values"
    values = {"gpu": {"enabled": True, **gpu}, "manifests": dump_all([workload()])}
    assert words in engines.helms[0]("template", engines.chart, values=values, expect=1).err


@pytest.mark.parametrize(
    "gpu",
    [
        target(count=1_000_000, access=None, nodeSelector={"zone": ""}),
        profile(supplementalGroups=[0, 2**31 - 1], deviceClassName="a" * 253),
    ],
    ids=["target", "profile"],
)
def test_values_at_the_bounds_pass(engines, gpu):
    assert engines.render(workload(), **gpu).one("Deployment") != workload()
