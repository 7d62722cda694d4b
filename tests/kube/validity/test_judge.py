"""What one real server cannot decide: other versions, unknown kinds, and the advice."""

from pathlib import Path

import pytest

from chartgen.diagnostics import ChartgenError
from chartgen.kube.validity.custom_shapes import custom_schemas
from chartgen.kube.validity.judge import Judge, worded
from chartgen.kube.validity.problems import Problem
from chartgen.kube.validity.table import known_minors, minor_of, require_minor
from tests.kube.validity.cases import CRD, changed
from tests.support.tools import read_yaml

MONITORING = "monitoring.coreos.com/v1"
SIDECAR = changed(
    "pod", {"initContainers": [{"name": "a", "image": "a", "restartPolicy": "Always"}]}
)


def named(api_version, kind, name="a", **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}


def found(manifest, judge=None, **options):
    """Give each problem's code and last key."""
    problems = (judge or Judge(34)).problems(manifest, **options)
    return [f"{problem.code} {problem.path[-1]}" for problem in problems]


def test_common_objects_are_valid_in_every_version():
    (objects,) = read_yaml((Path(__file__).parents[1] / "valid_objects.yaml").read_text())
    for minor in known_minors():
        assert [problem for each in objects for problem in Judge(minor).problems(each)] == []


@pytest.mark.parametrize(
    ("minor", "api_version", "kind", "expected"),
    [
        (34, "v1", "", True),
        (34, "v1", "Deployment", False),
        (34, "v1beta1", "", False),
        (34, "extensions/v1beta1", "", False),
        (34, "example.com/v1", "", None),
        (34, "v2", "", None),
        (25, "autoscaling/v2beta2", "", True),
        (26, "autoscaling/v2beta2", "", False),
        (33, "resource.k8s.io/v1", "ResourceClaim", False),
        (34, "resource.k8s.io/v1", "ResourceClaim", True),
    ],
)
def test_each_version_serves_its_own_apis(minor, api_version, kind, expected):
    assert Judge(minor).serves(api_version, kind) is expected


@pytest.mark.parametrize(
    ("api_version", "kind", "advice"),
    [
        ("extensions/v1beta1", "Ingress", "Use networking.k8s.io/v1."),
        ("apps/v1", "Event", "Use v1."),
        ("apps/v1", "Deploymnt", "Did you mean Deployment?"),
        ("batch/v1", "Deploymnt", ""),
    ],
)
def test_a_kind_that_is_not_served_gets_advice(api_version, kind, advice):
    complaint = f"{api_version} has no {kind} in Kubernetes 1.34"
    expected = Problem(("apiVersion",), complaint, "api-not-served", advice)
    assert Judge(34).problems(named(api_version, kind)) == [expected]


@pytest.mark.parametrize(
    ("manifest", "at_most", "or_newer"),
    [
        (SIDECAR, ["unknown-field restartPolicy"], []),
        (changed("pod", {"evictionResponders": []}), ["unknown-field evictionResponders"], []),
        (changed("devices", {}), ["api-not-served apiVersion"], []),
        (named("autoscaling/v2beta2", "HorizontalPodAutoscaler", x=1), *[["unknown-field x"]] * 2),
    ],
)
def test_a_server_that_may_be_newer_takes_what_the_newest_takes(manifest, at_most, or_newer):
    judge = Judge(25)
    assert found(manifest, judge) == at_most
    judge.may_be_newer = True
    assert found(manifest, judge) == or_newer


def test_only_shapes_skips_formats_rules_and_required_fields():
    older = Judge(25)
    older.may_be_newer = True
    change = {"containers": [{"restartPolicy": "x", "ports": [{"name": 1}]}], "volumes": [{}]}
    manifest = changed("pod", change) | {"metadata": {}}
    for judge in (Judge(34), older):
        assert found(manifest, judge, only_shapes=True) == ["wrong-type name"]


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        ({"apiVersion": "v1alpha1", "kind": "Config"}, []),
        ({"apiVersion": "v1", "kind": "ConfigMap"}, ["missing-field name"]),
        (named("skaffold/v4", "Config", "A"), []),
        (named("eksctl.io/v1", "Config", "A"), []),
        (named("kustomize.config.k8s.io/v1", "Config", "A"), []),
        (named("config.kubernetes.io/v1", "Config", "A"), []),
        (named("kubeadm.k8s.io/v1", "Config", "A"), []),
        (named("example.com/v1", "Role", "A"), ["invalid-field name"]),
        (named("example.com/v1", "Service", "a:b", anything=1), []),
        (named("example.com/v1", "Other", 1), ["wrong-type name"]),
        (named(MONITORING, "PodMonitor", spec=None), []),
        (named(MONITORING, "PodMonitor", spec={"newer": 1, "sampleLimit": 1}), []),
        (named(MONITORING, "PodMonitor", spec={"port": "a"}), ["unknown-field port"]),
        (named(MONITORING, "PodMonitor", spec={"selector": {"a": "b"}}), ["unknown-field a"]),
        (named(MONITORING, "PodMonitor", spec={"podTargetLabels": [1]}), ["wrong-type 0"]),
        (
            named(MONITORING, "PodMonitor", "A", spec={"selector": {"matchLabels": {"a": 1}}}),
            ["invalid-field name", "wrong-type a"],
        ),
        # Helm and kubectl send 1.0 as 1.
        (changed("deployment", {"replicas": 1.0}), []),
        (changed("service", {"ports": None, "clusterIPs": ["None"]}), []),
        (changed("peer", {}), ["missing-field 0"]),
        (
            changed("autoscaler", {"metrics": [{"type": "Pods", "pods": {"target": {}}}]}),
            ["missing-field type", "missing-field metric", "missing-field target"],
        ),
        (
            named(
                "resource.k8s.io/v1beta1",
                "ResourceClaim",
                spec={"devices": {"requests": [{"deviceClassName": "A"}]}},
            ),
            ["invalid-field deviceClassName"],
        ),
    ],
)
def test_an_object_is_judged_only_by_what_is_known_of_its_kind(manifest, expected):
    assert found(manifest) == expected


@pytest.mark.parametrize(
    ("api_version", "kind"),
    [
        ("apiregistration.k8s.io/v1", "APIService"),
        ("v1", "Event"),
        ("certificates.k8s.io/v1", "CertificateSigningRequest"),
        ("certificates.k8s.io/v1beta1", "ClusterTrustBundle"),
        ("networking.k8s.io/v1", "IPAddress"),
    ],
)
def test_some_kinds_take_names_that_are_not_domains(api_version, kind):
    assert "invalid-field name" not in found(named(api_version, kind, "a:b."))


def test_a_containers_restart_policy_must_be_one_that_the_api_documents():
    """The server of 1.34 drops the field unchecked, so formats.yaml cannot hold this case."""
    (problem,) = Judge(34).problems(changed("container", {"restartPolicy": "always"}))
    assert problem.complaint == "must be one of Always, Never, OnFailure"
    assert "1.34 silently drops it" in problem.advice


def test_only_the_served_versions_of_a_crd_that_have_a_schema_count():
    schema = CRD["spec"]["versions"][1]["schema"]["openAPIV3Schema"]
    bare = {**CRD, "spec": {**CRD["spec"], "versions": [{"name": "v3", "served": True}, None]}}
    assert custom_schemas([CRD, bare]) == {("example.com/v1", "Thing"): schema}
    assert custom_schemas([{**CRD, "kind": "Other"}]) == {}


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({"required": ["status", "spec"], "properties": {"spec": {}}}, []),
        ({"required": ["a"], "properties": {"a": {"nullable": True}, "spec": {}}}, []),
        ({"properties": ["spec"]}, ["unknown-field spec"]),
        ({"properties": {"spec": {"enum": "a"}}}, []),
        ({"additionalProperties": True}, []),
    ],
)
def test_a_crd_takes_the_place_of_the_outline_of_a_common_kind(schema, expected):
    version = {"name": "v1", "served": True}
    version["schema"] = {"openAPIV3Schema": {"type": "object", **schema}}
    spec = {"group": "cert-manager.io", "names": {"kind": "Certificate"}, "versions": [version]}
    manifest = named("cert-manager.io/v1", "Certificate", spec={"isCA": 1})
    assert found(manifest, Judge(34, [{**CRD, "spec": spec}])) == expected


@pytest.mark.parametrize(
    ("place", "change", "advice", "parent"),
    [
        ("container", {"comand": []}, "Did you mean command?", ""),
        ("container", {"imag": "a"}, "", ""),  # It has an image already.
        ("container", {"limits": {}}, "It belongs under resources.", "resources"),
        ("container", {"grpc": {}}, "", ""),  # Any of three probes could hold it.
        (
            "container",
            {"startupProbe": None, "grpc": {}},
            "It belongs under startupProbe.",
            "startupProbe",
        ),
        ("container", {"grpc": {}, "startupProbe": None}, "", ""),
        ("pod", {"nodeSelector": {}, "zzz": "a"}, "It belongs under nodeSelector.", "nodeSelector"),
        ("pod", {"nodeSelector": {}, "volums": []}, "Did you mean volumes?", ""),
        ("pod", {"nodeAffinity": {}}, "It belongs under affinity.", "affinity"),
    ],
)
def test_an_unknown_field_gets_its_likely_name_or_parent(place, change, advice, parent):
    (problem,) = Judge(34).problems(changed(place, change))
    assert (problem.advice, problem.belongs_under, problem.is_about_key) == (advice, parent, True)


def test_each_of_several_unindented_keys_belongs_under_the_map_before_them():
    problems = Judge(34).problems(changed("pod", {"nodeSelector": None, "zzz": "a", "yyy": "a"}))
    assert [problem.belongs_under for problem in problems] == ["nodeSelector"] * 2


QUOTE = {"advice": "Put it in quotes."}
SWAPPED = {"is_text_for_collection": True}
NO_ROLLOUT = {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 0}}


@pytest.mark.parametrize(
    ("place", "change", "details"),
    [
        *(("container", {"image": value}, QUOTE) for value in (True, 1, 1.5)),
        *(("container", {"image": value}, SWAPPED) for value in ([], {})),
        ("container", {"args": "a"}, SWAPPED),
        ("container", {"args": 1}, {}),
        ("deployment", {"replicas": "1"}, {"wants_number": True}),
        ("ConfigMap", {"data": {"/": ""}}, {"is_about_key": True}),
        ("pod", {"hostPID": True, "shareProcessNamespace": True}, {"rivals": ("hostPID",)}),
        (
            "deployment",
            {"strategy": {"type": "Recreate", "rollingUpdate": {}}},
            {"rivals": ("type",)},
        ),
        ("deployment", {"strategy": NO_ROLLOUT}, {"rivals": ("maxSurge",)}),
        ("daemonSet", {"updateStrategy": NO_ROLLOUT}, {"rivals": ("maxSurge",)}),
        (
            "container",
            {"securityContext": {"privileged": True, "allowPrivilegeEscalation": False}},
            {"rivals": ("allowPrivilegeEscalation",)},
        ),
    ],
)
def test_a_problem_says_what_helps_to_trace_it(place, change, details):
    (problem,) = Judge(34).problems(changed(place, change))
    assert problem == Problem(problem.path, problem.complaint, problem.code, **details)


def test_a_problem_is_worded_with_its_object_field_and_advice():
    problem = Problem(("args", 0), "must be text", "wrong-type", "Quote it.")
    message = worded(problem, named("v1", "Pod"))
    assert (message.code, message.remedy) == ("wrong-type", "Quote it.")
    assert message.message == "in Pod/a, args[0] must be text."


def test_only_a_known_version_has_a_minor():
    versions = ("1.34", "v1.25.2-eks", "1.24", "1.340", "2.34", "x1.34")
    assert [minor_of(version) for version in versions] == [34, 25, None, None, None, None]
    assert require_minor("1.30") == 30
    with pytest.raises(ChartgenError) as caught:
        require_minor("1.2")
    assert str(caught.value) == (
        "error[invalid-option]: --kube-version: chartgen does not know the objects of "
        f"Kubernetes 1.2.\n  Give a version from 1.25 to 1.{max(known_minors())}."
    )
