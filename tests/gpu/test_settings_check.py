"""A wrong value is refused with its place and its fault, and never gives a chart a running pod."""

import re

import pytest

from chartgen import ChartgenError, render
from chartgen.files.yaml import dump_all
from tests.support.builders import workload


def target(**keys):
    return {"targets": [{"match": "*", **keys}]}


def profile(**keys):
    return {"nvidia": keys}


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("gpu", "words"),
    [
        ({"targets": {"match": "*"}}, "gpu.targets: expected a list, got {"),
        ({"targets": [None]}, "gpu.targets[0]: expected a map, got null."),
        ({"targets": [{"count": 1}]}, "gpu.targets[0]: the key 'match' is missing."),
        (target(match="app"), "Give Kind/name or Kind/name/pool."),
        (target(cuont=1), "Did you mean 'count'?"),
        (target(count=0), "count: 0 is too small."),
        (target(count=1_000_001), "count: 1000001 is too large."),
        (target(count=1.5), "count: expected a whole number, got 1.5."),
        (target(count=1.5), "For part of a GPU, use a MIG or time-sliced resourceName."),
        (target(count="2"), "Remove the quotes."),
        (target(image=1), "Put it in quotes, or use --set-string."),
        (target(containers=[""]), "containers[0]: this cannot be empty."),
        (target(vendor=[]), "vendor: this cannot be empty."),
        (target(vendor=["amd", "amd"]), "repeats an entry."),
        (target(access="hots"), "Did you mean 'host'?"),
        (target(nodeSelector={"zone": "a b"}), "Give a label value."),
        (profile(platforms={"eks": {"tolerations": [{"kye": "a"}]}}), "unknown key 'kye'"),
        (profile(platforms={"ekz": {}}), "Did you mean 'eks'?"),
        (profile(models={"own": {"gke": "a"}}), "models.own.gke: expected a list, got "),
        (
            {"workloadKinds": [{"group": "a", "kind": "B", "pools": []}]},
            "pools: this cannot be empty.",
        ),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_wrong_value_is_refused_with_its_place_and_its_fault(engines, gpu, words):
    assert engines.error(workload(), **gpu) == "invalid-values"
    with pytest.raises(ChartgenError, match=re.escape(words)):
        render([workload()], {"gpu": gpu})


@pytest.mark.parametrize(
    "gpu",
    [
        profile(resourceName="gpu"),
        profile(runtimeClassName="nvidia\n"),
        profile(supplementalGroups=[-1]),
        profile(extraTolerations=[{"key": "a", "operator": "Is"}]),
        profile(resources={"limits": {"hugepages-2Mi": "1GB"}}),
        profile(resources={"limits": {"hugepages-2Mi": "1Gi"}}),
        profile(resources={"requests": {"example.com/nic": 1}}),
        {"access": "dra", **profile(deviceClassName="a" * 254)},
        {"placement": "gpuNodes", **profile(extraNodeLabels=[{"key": "a b"}])},
    ],
    ids=str,
)
def test_kubernetes_refuses_what_a_chart_does_not_check(engines, cluster, gpu):
    assert isinstance(engines.python(workload("Pod"), **gpu), str)
    values = {"gpu": {"enabled": True, **gpu}, "manifests": dump_all([workload()])}
    objects = engines.helms[0].objects(engines.chart, values)
    with pytest.raises(AssertionError, match=r"is invalid|cannot be handled"):
        cluster.create(*objects, dry_run=True)


@pytest.mark.parametrize(
    "gpu",
    [
        target(count=1_000_000, access=None, nodeSelector={"zone": ""}),
        profile(supplementalGroups=[0, 2**31 - 1], deviceClassName="a" * 253),
    ],
    ids=["target", "profile"],
)
def test_values_at_the_bounds_pass(engines, gpu):
    assert engines.outcome([workload()], gpu).one("Deployment") != workload()
