import re

import pytest

from chartgen.diagnostics import ChartgenError
from chartgen.files.yaml import dump_all, load_documents
from chartgen.kube.field_types import shape_problems
from chartgen.kube.kinds import builtin_kinds
from chartgen.kube.shapes import check_object, check_pools
from tests.kube.objects import of_kind

AFFINITY = "spec.affinity.nodeAffinity"
REQUIRED = f"{AFFINITY}.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]"
PREFERRED = f"{AFFINITY}.preferredDuringSchedulingIgnoredDuringExecution[0].preference"
CLAIM = {"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim"}
POD = of_kind("Pod", "")


def refusal(manifest, check=check_object):
    (document,) = load_documents(dump_all([manifest]), "file")
    try:
        check(document.data, document, builtin_kinds())
    except ChartgenError as error:
        return error.diagnostic
    return None


def with_a_number_at(tree, steps):
    if not steps:
        return 1
    if steps[0] == "0":
        return [with_a_number_at({}, steps[1:])]
    return {**tree, steps[0]: with_a_number_at(tree.get(steps[0], {}), steps[1:])}


@pytest.mark.parametrize(
    ("manifest", "start", "fields"),
    [
        (POD, "metadata", "name namespace labels annotations ownerReferences[0]"),
        (POD, "spec", "containers[0] initContainers[0] runtimeClassName volumes[0].name overhead"),
        (POD, "spec", "nodeSelector resources.limits resources.requests resourceClaims[0].name"),
        (POD, "spec", "securityContext.supplementalGroups"),
        (POD, "spec.tolerations[0]", "key operator effect"),
        (POD, REQUIRED, "matchFields[0].key matchExpressions[0].operator"),
        (POD, PREFERRED, "matchExpressions[0].values"),
        (POD, "spec.containers[0]", "name image env[0].name securityContext resources.limits"),
        (POD, "spec.containers[0].volumeMounts[0]", "name mountPath"),
        (POD, "spec.containers[0].resources.claims[0]", "name request"),
        (of_kind("Job", "POD"), "spec.template.metadata", "labels annotations"),
        (of_kind("DaemonSet", "POD"), "spec.selector", "matchLabels"),
        (of_kind("StatefulSet", "POD"), "spec.volumeClaimTemplates[0]", "metadata.name"),
        (CLAIM, "spec.devices.requests[0]", "deviceClassName exactly.selectors[0]"),
        (
            CLAIM | {"kind": "ResourceClaimTemplate"},
            "spec.spec.devices.requests[0]",
            "firstAvailable[0].tolerations[0].key",
        ),
        ({"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass"}, "", "handler"),
    ],
)
def test_each_field_that_chartgen_reads_must_have_its_type(manifest, start, fields):
    for field in fields.split():
        message = refusal(
            with_a_number_at(manifest, re.findall(r"\w+", f"{start}.{field}"))
        ).message
        assert f"{field} must be " in message


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [
        (POD | {"metadata": {}}, "it has no metadata.name"),
        (POD | {"metadata": {"name": 1}}, "metadata.name must be text"),
        (CLAIM | {"metadata": {"labels": 1}}, "metadata.labels must be a map"),
        (POD | {"kind": "pod"}, "its kind is in the wrong case; write Pod"),
        (of_kind("Job", "Template: {}"), "spec.Template is in the wrong case; write template"),
        (
            of_kind("JobSet", "replicatedjobs: []"),
            "spec.replicatedjobs is in the wrong case; write replicatedJobs",
        ),
        (
            of_kind("Pod", "containers: [{name: b, env: 1}, {name: a, env: 1}]"),
            "container a: env must be a list",
        ),
        (POD | {"apiVersion": "a.b/v1", "kind": "pod"}, None),
        (of_kind("Job", "selector: 1, volumeClaimTemplates: 1, POD"), None),
    ],
)
def test_a_mistake_that_would_hide_a_pod_or_a_field_is_refused(manifest, problem):
    found = refusal(manifest, check_pools)
    assert (found and found.message.partition("workload: ")[2][:-1]) == problem


def test_the_error_points_at_where_a_renamed_field_really_is():
    found = refusal(of_kind("TrainJob", "trainer: {resourcesPerNode: {limits: 1}}"))
    assert found.place == ("file", 8, "spec.trainer.resourcesPerNode.limits")


def test_each_wrong_field_is_listed_in_the_order_of_the_names():
    shape = {"e": str, "d": int, "c": bool, "b": [str], "ab": None, "f": None, "g": {}, "h": str}
    value = {
        "e": True,
        "d": "",
        "c": 1,
        "b": ["", None],
        "AB": 1,
        "aB": 1,
        "f": 1,
        "F": 1,
        "h": None,
    }
    assert list(map(str, shape_problems(value, shape))) == [
        "AB is in the wrong case; write ab",
        "b[1] is empty",
        "c must be true or false",
        "d must be a whole number",
        "e must be text, so put it in quotes: YAML reads N, on and yes as false or true",
    ]
    assert list(map(str, shape_problems(1, {}))) == ["must be a map"]
