"""Each row of the RuntimeClass table, for `render` and for both Helms on a real API server."""

import pytest

from chartgen import ChartgenError, render
from chartgen.files.yaml import dump, dump_all
from tests.support.builders import find, parse, python_outcome, workload
from tests.support.cluster import runtime_class
from tests.support.sampling import share_of
from tests.support.tools import HELMS, chartgen, refused

MANAGED = {"chartgen/managed": "true"}
HELM_OWNER = {"meta.helm.sh/release-name": "other", "meta.helm.sh/release-namespace": "team"}
CREATE = {"createRuntimeClass": True}
REUSE = {**CREATE, "onRuntimeClassConflict": "reuse"}


@pytest.mark.parametrize(
    ("kind", "gpu", "existing", "expected"),
    [
        ("DaemonSet", {}, [], "runtime-class-missing"),
        ("DaemonSet", {}, [runtime_class(handler="runc")], False),
        ("DaemonSet", {}, None, False),
        ("DaemonSet", {"verifyRuntimeClass": False}, [], False),
        ("DaemonSet", {"access": "dra", **CREATE}, [], False),
        ("Deployment", {}, [], False),
        ("Deployment", CREATE, None, True),
        ("Deployment", CREATE, [], True),
        ("Deployment", REUSE, [runtime_class(handler="runc")], "runtime-class-handler"),
        ("Deployment", CREATE, [runtime_class(annotations=MANAGED)], True),
        (
            "Deployment",
            CREATE,
            [runtime_class(annotations=MANAGED | HELM_OWNER)],
            "runtime-class-conflict",
        ),
        ("Deployment", CREATE, [runtime_class()], "runtime-class-conflict"),
        ("Deployment", REUSE, [runtime_class()], False),
    ],
)
def test_render_follows_the_table(kind, gpu, existing, expected):
    outcome = python_outcome([workload(kind)], {"gpu": gpu}, existing=existing)
    emitted = outcome if isinstance(outcome, str) else outcome[0]["kind"] == "RuntimeClass"
    assert emitted == expected


def test_a_conflict_names_the_class_its_owner_and_the_key():
    existing = [runtime_class(annotations=HELM_OWNER)]
    with pytest.raises(
        ChartgenError, match=r"(?s)nvidia.*team/other.*a\.gpu\.createRuntimeClass=false"
    ):
        render([workload()], {"a": {"gpu": CREATE}}, values_key="a.gpu", existing=existing)


OPERATOR = {"ownerReferences": [{"kind": "ClusterPolicy", "name": "a"}, {"kind": "B", "name": "b"}]}
MANAGER = {"labels": {"app.kubernetes.io/managed-by": "flux"}}


@pytest.mark.parametrize(
    ("metadata", "owner"),
    [
        ({"annotations": HELM_OWNER, **OPERATOR}, "the Helm release team/other"),
        (OPERATOR | MANAGER, "ClusterPolicy a"),
        (MANAGER, "flux"),
        ({}, "someone else"),
    ],
)
def test_the_owner_is_named_by_the_best_sign(metadata, owner):
    with pytest.raises(ChartgenError, match=f"belongs to {owner}[.]"):
        render([workload()], {"gpu": CREATE}, existing=[runtime_class(**metadata)])


def test_existing_reads_a_file(tmp_path):
    (tmp_path / "classes.yaml").write_text("apiVersion: v1\nkind: List\nitems: []\n")
    arguments = ("render", "--existing", tmp_path / "classes.yaml")
    refused("runtime-class-missing", *arguments, stdin=dump(workload("DaemonSet")))


def test_cluster_asks_kubectl(cluster):
    options = {
        "stdin": dump(workload("DaemonSet")),
        "env": {"KUBECONFIG": str(cluster.plane.kubeconfig)},
    }
    refused("runtime-class-missing", "render", "--cluster", **options)
    creating = ("render", "--cluster", "--set", "gpu.createRuntimeClass=true")
    first = chartgen(*creating, **options).out
    cluster.create(find(parse(first), "RuntimeClass"))
    assert chartgen(*creating, **options).out == first
    assert "runtime-class" not in chartgen("render", "--cluster", **options).err


def test_a_cluster_that_cannot_be_asked_does_not_stop_a_deployment(tmp_path):
    done = chartgen("render", "--cluster", stdin=dump(workload()), env={"PATH": str(tmp_path)})
    assert "runtimeClassName: nvidia" in done.out


def helm_number(number):
    """Let the Helms take turns over the tests. With FUZZ above 1, a test gets each."""
    return pytest.mark.parametrize("install", share_of(HELMS, number, len(HELMS)), indirect=True)


@pytest.fixture(params=HELMS)
def install(request, cluster, engines):
    def upgrade(gpu, kind="Deployment", release="one", *more, expect=0, as_tenant=False):
        values = {"gpu": {"enabled": True, **gpu}, "manifests": dump_all([workload(kind, release)])}
        helm = cluster.helm(request.param, as_tenant=as_tenant)
        return helm(
            "upgrade", "--install", release, engines.chart, *more, values=values, expect=expect
        )

    return upgrade


def uid(cluster):
    return cluster.get("RuntimeClass", "nvidia")["metadata"]["uid"]


@helm_number(0)
def test_a_missing_class_stops_a_daemonset_before_it_is_replaced(cluster, install):
    install({"enabled": False}, "DaemonSet")
    said = install({}, "DaemonSet", expect=1).err
    assert "runtime-class-missing" in said
    assert "gpu.createRuntimeClass=true" in said and 'gpu.nvidia.runtimeClassName=""' in said
    assert [each["metadata"]["generation"] for each in cluster.list("DaemonSet")] == [1]
    install({"verifyRuntimeClass": False}, "DaemonSet")


@helm_number(1)
def test_a_missing_class_stops_a_first_install(cluster, install):
    said = install({}, expect=1).err
    assert "runtime-class-missing" in said and "gpu.createRuntimeClass=true" in said
    assert cluster.list("Deployment") == []
    cluster.create(runtime_class())
    assert "runtime-class" not in install({}).out


@helm_number(0)
def test_a_class_that_exists_is_used_and_left_alone(cluster, install):
    cluster.create(runtime_class(handler="anything"))
    before = cluster.get("RuntimeClass", "nvidia")
    assert "runtime-class" not in install({}, "DaemonSet").out
    assert cluster.get("RuntimeClass", "nvidia") == before


def test_the_class_keeps_its_uid_through_an_install_and_upgrades(cluster, install):
    uids = set()
    for count in (1, 2):
        install({**CREATE, "count": count})
        uids.add(uid(cluster))
    install({"enabled": False})
    assert uids == {uid(cluster)}


@helm_number(1)
def test_another_handler_is_refused_with_both_shown(cluster, install):
    cluster.create(runtime_class(handler="crun"))
    assert "has the handler crun, not nvidia" in install(REUSE, expect=1).err


@helm_number(0)
def test_a_second_release_is_stopped_and_told_the_remedy(cluster, install):
    install(CREATE)
    before = uid(cluster)
    said = install(CREATE, "Deployment", "two", expect=1).err
    assert (
        "RuntimeClass nvidia cannot be created, since it already exists and belongs to "
        f"the Helm release {cluster.namespace}/one" in said
    )
    assert "gpu.createRuntimeClass=false" in said
    install(REUSE, "Deployment", "two")
    owner = cluster.get("RuntimeClass", "nvidia")["metadata"]["annotations"]
    assert (uid(cluster), owner["meta.helm.sh/release-name"]) == (before, "one")


@helm_number(1)
def test_the_same_release_name_in_another_namespace_is_someone_else(cluster, install):
    cluster.create(runtime_class(annotations={**HELM_OWNER, "meta.helm.sh/release-name": "one"}))
    assert "belongs to the Helm release team/one" in install(CREATE, expect=1).err


@helm_number(0)
def test_a_user_confined_to_a_namespace_can_install_a_deployment(cluster, install):
    cluster.admit_tenant()
    assert "verifyRuntimeClass=false" in install({}, as_tenant=True, expect=1).err
    install({"verifyRuntimeClass": False}, as_tenant=True)
    spec = cluster.get("Deployment", "one")["spec"]["template"]["spec"]
    assert spec["runtimeClassName"] == "nvidia"
    assert "forbidden" in install(CREATE, as_tenant=True, expect=1).err
