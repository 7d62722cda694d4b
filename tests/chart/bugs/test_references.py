"""References that lead nowhere, and objects that a release has twice."""

import pytest

from chartgen.chart.bugs.references import dangling_references, repeated_objects
from chartgen.helm.program import Sourced
from tests.chart.bugs.rendered import (
    HOOK,
    OPERATED,
    binding,
    made,
    reading,
    release_of,
    running_as,
    service,
    workload,
)

ELSEWHERE = "which the chart makes in another namespace"
OTHER_VALUES = "which the chart makes only under other values"
NEVER = "which the chart does not make"
SECRET, JOB = made("Secret"), made("Job")
ACCOUNT, OTHER_ACCOUNT = made("ServiceAccount"), made("ServiceAccount", "b")
WEB = service("rel-web", {"name": "http", "port": 80})


def found(*objects, **more):
    """List what each dangling reference is said to name."""
    symptoms = dangling_references(release_of(*objects, **more))
    return [each.diagnostic.message.partition(" names ")[2].removesuffix(".") for each in symptoms]


def calling(url, **more):
    return workload(main={"args": [url]}, **more)


def with_key(key):
    return workload(main={"env": [{"valueFrom": {"secretKeyRef": {"name": "a", "key": key}}}]})


def route(port):
    return made("Route", spec={"to": {"name": "rel-web", "port": port}})


def scaler(kind, field):
    return made(kind, spec={field: {"name": "b"}})


def test_the_last_copy_of_a_repeated_object_is_reported():
    copies = [Sourced(file, made(kind)) for file in "12" for kind in ("Secret", "Role")]
    others = [made("Pod", ""), made("Job", annotations=HOOK)] * 2
    others += [made("Service"), made("Service", namespace="n"), made("Service", apiVersion="a/v1")]
    symptoms = repeated_objects(release_of(*copies, *others))
    assert [(each.file, each.identity, each.path, each.blamed) for each in symptoms] == [
        ("2", ("object-twice", "2", kind), ("metadata", "name"), "a") for kind in ("Role", "Secret")
    ]


@pytest.mark.parametrize(
    ("objects", "what"),
    [
        ([reading("Secret", "a"), made("Secret", data={"b": ""})], ""),
        ([reading("Secret", "a"), made("Secret", namespace="n")], f"the Secret a, {ELSEWHERE}"),
        ([binding(role="rel"), made("ClusterRole", "rel")], ""),
        ([reading("ConfigMap", "theirs")], ""),
        ([reading("ConfigMap", "x-rel"), JOB], f"the ConfigMap x-rel, {NEVER}"),
        ([reading("ConfigMap", "x-rel"), OPERATED], ""),
        ([reading("Secret", "x-rel")], ""),
        ([scaler("ScaledObject", "scaleTargetRef")], ""),
        ([scaler("ScaledObject", "scaleTargetRef"), workload()], f"the Deployment b, {NEVER}"),
        ([scaler("VerticalPodAutoscaler", "targetRef"), workload()], f"the Deployment b, {NEVER}"),
        ([with_key("k"), SECRET], ""),
        ([with_key("k"), made("Secret", data={"b": ""})], "the key k, which Secret/a lacks"),
        ([with_key("k"), made("Secret", data={"b": ""}, stringData={"k": ""})], ""),
        ([with_key("k"), made("Secret", data={"b": ""}, binaryData={"k": ""})], ""),
        *[([route(port), WEB], "") for port in (80, "http", None)],
        ([route(81), WEB], "the port 81, which Service/rel-web lacks"),
        ([route(81), service("rel-web")], ""),
        ([calling("http://rel:81"), service("rel", {"port": 80})], ""),
        ([calling("http://rel-web-b"), service("b"), WEB], f"the Service rel-web-b, {NEVER}"),
        ([calling("http://rel-db"), made("Secret", "rel-db"), WEB], ""),
        ([calling("http://web"), WEB], ""),
        (
            [reading("Secret", "a"), made("Secret", "rel-a")],
            "the Secret a, which the chart calls rel-a",
        ),
        (
            [reading("Secret", "a", annotations=HOOK), SECRET],
            "a Secret that Helm makes only after this hook",
        ),
        ([reading("Secret", "a", annotations=HOOK), made("Secret", annotations=HOOK)], ""),
        ([reading("Secret", "a", annotations={"helm.sh/hook": "test"}), SECRET], ""),
        ([reading("Secret", "a", annotations=HOOK)], ""),
        ([calling("http://rel-web", annotations=HOOK), WEB], ""),
        ([made("Route", spec={"to": {"name": "rel-web"}}, annotations=HOOK), WEB], ""),
        (
            [running_as("b"), binding("a"), ACCOUNT],
            "a ServiceAccount that the chart does not make, and leaves a unused",
        ),
        ([running_as("a"), ACCOUNT], ""),
        ([running_as("b"), ACCOUNT, OPERATED], ""),
        ([running_as("b"), running_as("a"), ACCOUNT], ""),
        ([running_as("c"), ACCOUNT, OTHER_ACCOUNT], ""),
        ([running_as("b"), binding("b")], ""),
    ],
)
def test_a_reference_is_checked_against_the_release(objects, what):
    assert found(*objects) == ([what] if what else [])


@pytest.mark.parametrize(
    ("objects", "what"),
    [
        ([reading("Secret", "a")], f"the Secret a, {OTHER_VALUES}"),
        ([reading("Secret", "a"), JOB], ""),
        ([calling("http://rel-web")], ""),
        ([binding("a")], ""),
        ([binding("a", "b"), OTHER_ACCOUNT], ""),
        ([binding("a", role="b"), OTHER_ACCOUNT], f"the ServiceAccount a, {OTHER_VALUES}"),
    ],
)
def test_a_reference_is_checked_against_what_other_values_make(objects, what):
    assert found(*objects, otherwise=[SECRET, ACCOUNT, WEB]) == ([what] if what else [])


@pytest.mark.parametrize(
    ("wanted", "name", "what"),
    [
        ("rel-keys", "x-keys", "which the chart calls x-keys"),
        ("rel-keys", "x", OTHER_VALUES),
        ("rel-keys", "keys", OTHER_VALUES),
        ("rel-keys", "x-other", OTHER_VALUES),
        ("their-keys", "x-keys", ""),
    ],
)
def test_a_reference_must_follow_the_override_of_the_name(wanted, name, what):
    objects = reading("Secret", wanted), made("Secret", name)
    more = {"values": {"fullnameOverride": "x"}, "otherwise": [made("Secret", "rel-keys")]}
    assert found(*objects, **more) == ([f"the Secret {wanted}, {what}"] if what else [])


def test_a_name_that_the_user_gives_need_not_be_the_charts():
    assert found(reading("Secret", "keys"), made("Secret", "rel-keys"), values={"a": "keys"}) == []


@pytest.mark.parametrize(
    ("manifest", "blamed", "severity"),
    [
        (reading("ConfigMap", "rel"), "rel", "warning"),
        (with_key("k"), "k", "warning"),
        (route(81), 81, "warning"),
        (workload(main={"startupProbe": {"httpGet": {"port": "web"}}}), "web", "warning"),
        (made("StatefulSet", spec={"serviceName": "rel"}), "rel", "note"),
    ],
)
def test_the_missing_name_key_or_port_is_blamed(manifest, blamed, severity):
    (symptom,) = dangling_references(release_of(manifest, WEB, made("Secret", data={"b": ""})))
    assert (symptom.blamed, symptom.diagnostic.severity) == (blamed, severity)
