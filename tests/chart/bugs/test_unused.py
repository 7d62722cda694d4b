"""Objects that a chart still makes when nothing uses them."""

import pytest

from chartgen.chart.bugs.unused import unused_objects
from chartgen.helm.program import Sourced
from chartgen.tree.paths import nest
from tests.chart.bugs.rendered import (
    HOOK,
    binding,
    made,
    places,
    reading,
    release_of,
    running_as,
    workload,
)

CLAIMING = workload(pod={"volumes": [{"persistentVolumeClaim": {"claimName": "a"}}]})
USERS = [CLAIMING, reading("Secret", "a"), reading("ConfigMap", "a"), binding(role="a")]
USERS += [running_as("a"), made("StatefulSet", spec={"serviceName": "a"})]
POD = workload(name="b")


def severities(*objects):
    symptoms = unused_objects(release_of(*objects, otherwise=USERS))
    return [each.diagnostic.severity for each in symptoms if each.path == ("kind",)]


@pytest.mark.parametrize(
    ("kind", "severity", "fields"),
    [
        ("PersistentVolumeClaim", "warning", "myClaim myPvc"),
        ("ServiceAccount", "note", "myAccount"),
        ("ClusterRole", "note", "roleRef"),
        ("ConfigMap", "note", "myConfig args command value data"),
        ("Secret", "note", "mySecret auth tls cert args command value data annotations"),
    ],
)
def test_an_object_is_unused_unless_a_fitting_field_names_it(kind, severity, fields):
    others = made("Thing", x={"data": "a", "myargs": "a", "myvalue": "a"})
    assert severities(POD, made(kind), others) == [severity]
    for field in fields.split():
        assert severities(POD, made(kind), made("Thing", **{field: "--b=a"})) == []


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        ([POD, made("Secret", data={"b": "a"})], ["note"]),
        (
            [POD, made("Secret"), made("Thing", args=[1, "-a", "ba", "a-", "ab", "a.", "a:"])],
            ["note"],
        ),
        ([POD, made("Secret", annotations=HOOK), made("Secret", "c"), made("Service")], []),
        ([made("Secret")], []),
        ([POD, made("Secret"), made("PodMonitor", spec={"password": {"name": "a"}})], []),
        ([POD, made("Certificate", spec={"secretName": "a"})], ["note"]),
        ([POD, made("ClusterRole", labels={"rbac/aggregate-to-view": "true"})], []),
        ([reading("Secret", "x"), made("ServiceAccount", "c"), binding("c")], ["note"]),
        ([running_as("d"), reading("Secret", "x"), made("ServiceAccount", "c")], []),
        ([POD, made("ServiceAccount", ""), made("ServiceAccount", "default")], []),
    ],
)
def test_only_what_the_chart_itself_would_use_can_be_unused(objects, expected):
    assert severities(*objects) == expected


@pytest.mark.parametrize(
    ("manifest", "key", "name", "is_ignored"),
    [
        (reading("Secret", "a"), "serviceAccount.name", "a", True),
        (POD, "serviceAccount.name", "a", True),
        (POD, "serviceAccount.name", "c", False),
        (POD, "other.name", "a", False),
        (running_as("c"), "serviceAccount.name", "a", False),
        (Sourced("templates/b.yaml", POD), "serviceAccount.name", "a", False),
        (made("Service"), "serviceAccount.name", "a", False),
    ],
)
def test_a_pod_must_take_the_account_that_the_values_name(manifest, key, name, is_ignored):
    release = release_of(
        manifest, values=nest(key.split("."), name), otherwise=[*USERS, binding("c")]
    )
    assert places(unused_objects(release)) == ["account-ignored spec.template.spec"] * is_ignored
