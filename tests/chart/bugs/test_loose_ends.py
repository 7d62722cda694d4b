"""Objects that are left unconnected, or are the odd one out."""

import pytest

from chartgen.chart.bugs.loose_ends import loose_ends
from chartgen.helm.defaults import NAMESPACE
from chartgen.helm.program import Sourced
from tests.chart.bugs.rendered import FILE, HOOK, binding, made, places, release_of, workload

BESIDE_PODS = """Deployment StatefulSet DaemonSet CronJob Job Service ServiceAccount Secret
ConfigMap Ingress PersistentVolumeClaim PodDisruptionBudget HorizontalPodAutoscaler NetworkPolicy"""
ANYWHERE = "Role RoleBinding ServiceMonitor PodMonitor HTTPRoute"
ACCOUNT = made("ServiceAccount")
EXEMPT = [made("Secret", annotations=HOOK), Sourced("charts/b/templates/a.yaml", made("Secret"))]


def found(*objects, **more):
    return places(loose_ends(release_of(*objects, **more)))


def test_an_unmounted_volume_counts_unless_the_defaults_leave_one_too():
    release = release_of(workload(pod={"volumes": [{"name": n, "secret": {}} for n in ("", "b")]}))
    assert [(each.code, each.path[-2:], each.blamed) for each in loose_ends(release)] == [
        ("volume-not-mounted", ("volumes", 1), "b")
    ]
    release.history.files_with_spare_volumes.add(FILE)
    assert list(loose_ends(release)) == []


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        ([made("Role"), ACCOUNT, binding("a")], ["role-not-bound kind"]),
        ([made("Role"), ACCOUNT, binding(role="a", role_kind="Role")], []),
        ([made("Role", "default"), ACCOUNT, binding(role="default", role_kind="Role")], []),
        ([made("Role")], []),
    ],
)
def test_a_role_beside_an_account_needs_a_binding(objects, expected):
    assert found(*objects) == expected


@pytest.mark.parametrize("field", ["labels", "annotations"])
@pytest.mark.parametrize(
    ("key", "having", "lacking", "count"),
    [("my-a", 3, 1, 1), ("my-a", 7, 3, 3), ("my-a", 9, 4, 0), ("a", 3, 1, 0)],
)
def test_a_users_key_belongs_on_all_objects_if_nearly_all_have_it(
    field, key, having, lacking, count
):
    objects = [made("Secret", **{field: {key: ""}})] * having + [made("Secret")] * lacking
    assert found(*objects, EXEMPT[1]) == [f"common-metadata-left-out metadata.{field}"] * count


def test_a_hook_need_not_have_the_labels_of_the_others():
    assert found(*[made("Secret", labels={"my-a": ""})] * 3, *EXEMPT) == []


def test_an_image_needs_the_registry_that_it_has_elsewhere():
    images = ["a.io/b/c", "b/c", "a.io/d", "d", "e/f/g", "f/g"]
    pod = {"containers": [{"image": image} for image in images]}
    (symptom,) = loose_ends(release_of(workload(pod=pod)))
    assert (symptom.code, symptom.path[3:]) == ("registry-left-out", ("containers", 1, "image"))


@pytest.mark.parametrize("kind", [*BESIDE_PODS.split(), *ANYWHERE.split(), "Thing"])
def test_an_object_needs_the_namespace_that_most_others_have(kind):
    def beside(namespace):
        others = [made("Secret", namespace=namespace)] * 2
        release = release_of(made(kind), *others, *EXEMPT, values={"namespaceOverride": "n"})
        return [(each.code, each.path) for each in loose_ends(release)]

    assert beside(NAMESPACE) == [("namespace-unset", ("metadata",))] * (kind != "Thing")
    differs = "namespace-differs", ("metadata", "namespace")
    assert beside("n") == [differs] * (kind in BESIDE_PODS.split())


@pytest.mark.parametrize(
    ("namespaces", "values", "count"),
    [
        (["n", "n", "n", NAMESPACE, "m"], {"namespace": "n"}, 1),
        (["n", "n", NAMESPACE], {"namespace": ""}, 0),
        (["n", "n", NAMESPACE, "m"], {"namespace": "n"}, 0),
        ([None, None, "n"], {"namespace": "n"}, 0),
    ],
)
def test_a_namespace_differs_only_if_a_value_moves_most_objects(namespaces, values, count):
    objects = [made("Secret", namespace=each) for each in namespaces]
    assert found(*objects, values=values) == ["namespace-differs metadata.namespace"] * count
