"""What runs out when all the pods are counted: devices, CPUs, volumes and the limits of pools."""

import pytest

import chartgen
from tests.commands.fit.support import (
    GPU,
    TYPE,
    claim_template,
    claiming,
    cluster_config,
    device_class,
    dra_object,
    judged,
    messages,
    named,
    typed_pool,
    wanting,
)
from tests.support.cluster import node, resource_slice, taint

T4, BIG, THING = "g4dn.xlarge", "g4dn.2xlarge", "example.com/thing"
APP = "StatefulSet/app"
LEFT = "left after DaemonSet/agent"


def agent(limits, name="agent", **pod):
    return wanting(limits, "DaemonSet", name, **pod)


def group(*types, **fields):
    return cluster_config({"name": "g", "instanceTypes": list(types), **fields})


def things(count, name="n", labels=None):
    return node(name, labels, **{THING: count})


def surging(limits, **options):
    """A Deployment with the default strategy, which starts a new pod before it stops an old one."""
    manifest = wanting(limits, "Deployment", **options)
    manifest["spec"].pop("strategy", None)
    return manifest


def overlay(count):
    ready = {"conditions": [{"type": "Ready", "status": "True"}]}
    return named("NodeOverlay", "o", spec={"capacity": {THING: count}}, status=ready)


@pytest.mark.parametrize(
    ("limits", "daemons", "host", "expected"),
    [
        ({"cpu": 2}, [agent({"cpu": 6})], node("n"), "fits"),
        ({"cpu": 2}, [agent({"cpu": 5}), agent({"cpu": 4}, "no-room")], node("n"), "fits"),
        ({"cpu": 2}, [agent({"cpu": 8})], node("n"), f"no | has less than 2 of cpu {LEFT}"),
        ({"cpu": 2}, [agent({"cpu": 8}, runtimeClassName="unsure")], node("n"), "fits"),
        ({"cpu": 2}, [agent({"cpu": 3})], typed_pool(T4, BIG), "fits"),
        ({"cpu": 2}, [agent({"cpu": 3}, nodeSelector={TYPE: BIG})], typed_pool(T4, BIG), "fits"),
        (
            {"cpu": 6},
            [agent({"cpu": 3}, nodeSelector={TYPE: T4})],
            typed_pool(T4, BIG),
            "fits",
        ),
        (
            {"cpu": 2},
            [agent({"cpu": 3})],
            group(T4, BIG),
            f"unknown | may get an instance type that has less than 2 of cpu {LEFT}",
        ),
        (
            {"memory": "14000Mi"},
            [agent({"memory": "1710Mi"})],
            group(T4),
            f"unknown | may have less than 14000Mi of memory {LEFT}",
        ),
        (
            {"memory": "14000Mi", "cpu": 2},
            [agent({"memory": "1710Mi", "cpu": 2})],
            group(T4),
            f"no | has less than 2 of cpu {LEFT}",
        ),
        (
            {"ephemeral-storage": "2Gi"},
            [agent({"ephemeral-storage": "1Gi"})],
            typed_pool(T4),
            "unknown | may not have 2Gi of ephemeral-storage: its disk size is set in its node "
            f"class | may have less than 2Gi of ephemeral-storage {LEFT}",
        ),
        (
            {"memory": "15000Mi"},
            [agent({"memory": "1Mi"}, nodeSelector={"a": "b"})],
            group(T4),
            "unknown | may not have 15000Mi of memory: the system reserves some for itself",
        ),
        (
            {"cpu": 2, GPU: 1},
            [agent({"cpu": 3})],
            typed_pool(T4, "inf1.2xlarge"),
            f"no | has less than 2 of cpu {LEFT}",
        ),
        ({THING: 1}, [agent({THING: 1})], things(1), f"no | has too few {THING} {LEFT}"),
        ({THING: 1}, [agent({THING: 1}, runtimeClassName="unsure")], things(1), "fits"),
    ],
)
def test_what_the_daemonsets_leave(limits, daemons, host, expected):
    assert judged([wanting(limits), *daemons], host) == [expected]


def too_few(pods, room, rivals="", resource=THING, workload=APP):
    others = f" They also have to serve {rivals}." if rivals else ""
    need = f"{workload} needs {resource} for {pods}"
    return f"{need}, but its nodes have enough for only {room} of them.{others}"


def too_small(pods, room, rivals=""):
    others = f" They also have to serve {rivals}." if rivals else ""
    return f"{APP} needs {pods}, but the limits of its node pools leave room for {room}.{others}"


def too_little(pods, amount, room):
    need = f"{APP} has {pods} pods, and each needs {amount}"
    return f"{need}, but its nodes have room for only {room} of those pods."


def pinned(host, cpus):
    return wanting({"cpu": cpus}, name=host, nodeSelector={"kubernetes.io/hostname": host})


def starved(pods, name="agent"):
    return too_few(pods, "none of those", workload=f"DaemonSet/{name}")


@pytest.mark.parametrize(
    ("manifests", "fleet", "expected"),
    [
        ([wanting({THING: 1}, replicas=0)], [things(1)], []),
        ([wanting({THING: 1}, replicas=4)], [things(1), things(3, "m")], []),
        (
            [wanting({THING: 1}, replicas=3)],
            [things(2), device_class(extendedResourceName=THING)],
            [too_few("3 pods", 2)],
        ),
        (
            [wanting({GPU: 1}, replicas=4)],
            [typed_pool(T4, "g4dn.12xlarge", limits={"nodes": 1})],
            [],
        ),
        ([wanting({"cpu": 3, GPU: 1}, replicas=3)], [group(T4, maxSize=3)], []),
        ([wanting({"cpu": 3}, replicas=3)], [typed_pool(T4, limits={THING: 1})], []),
        ([wanting({THING: 2}, replicas=3)], [things(3), things(3, "m")], [too_few("3 pods", 2)]),
        (
            [wanting({THING: 1}), wanting({THING: 2}, name="big")],
            [things(2)],
            [too_few("1 pod", "none", "StatefulSet/big")],
        ),
        (
            [wanting({THING: 1}, replicas=2), agent({THING: 1})],
            [things(2)],
            [too_few("2 pods", 1, "DaemonSet/agent")],
        ),
        (
            [agent({THING: 1}, "first"), agent({THING: 1})],
            [things(1), things(1, "m")],
            [starved("its pods on n, m")],
        ),
        ([agent({"cpu": 2, THING: 1})], [things(1), node("m", cpu=1)], [starved("its pod on m")]),
        ([agent({"cpu": 2, THING: 1})], [things(1), node("m", cpu=1, **{THING: 1})], []),
        (
            [wanting({THING: 1}, nodeSelector={"a": "b"}), wanting({THING: 1}, name="any")],
            [things(1, labels={"a": "b"}), things(1, "m")],
            [
                f"{APP} may find no node with enough {THING} left, if the scheduler places "
                "StatefulSet/any first."
            ],
        ),
        (
            [wanting({THING: 2}, replicas=2), wanting({THING: 1}, name="small", replicas=2)],
            [typed_pool(T4, limits={"nodes": 3}), overlay(2)],
            [],
        ),
        (
            [surging({GPU: 1}, replicas=3)],
            [typed_pool("g9.large", limits={GPU: 3})],
            [
                "an update of Deployment/app starts a new pod before it stops an old one, but no "
                f"{GPU} is free for that pod."
            ],
        ),
        (
            [surging({GPU: 1}, replicas=8)],
            [typed_pool(T4, "g4dn.12xlarge", limits={GPU: 9})],
            [],
        ),
        (
            [wanting({THING: 1}, replicas=5)],
            [typed_pool(T4, limits={THING: 9, "nodes": 1}), overlay(4)],
            [too_few("5 pods", 4)],
        ),
        (
            [wanting({"cpu": 3}, name="first"), wanting({"cpu": 3})],
            [group(T4, maxSize=1)],
            [too_small("1 pod", "none", "StatefulSet/first")],
        ),
        (
            [wanting({"cpu": 3}, replicas=3)],
            [typed_pool(T4, limits={"cpu": 11})],
            [too_small("3 pods", 2)],
        ),
        (
            [wanting({"cpu": 3}, name="idle", replicas=0), wanting({"cpu": 3}, replicas=2)],
            [group(T4, maxSize=1)],
            [too_small("2 pods", 1)],
        ),
        ([wanting({"cpu": 3}, replicas=3)], [group(T4, maxSize=1), node("n")], []),
        (
            [wanting({"cpu": 3}, name="either", replicas=3), wanting({"cpu": 3}, replicas=3)],
            [group(T4, maxSize=1), node("n")],
            [],
        ),
        (
            [wanting({"cpu": 7}, name="first"), wanting({"cpu": 2, THING: 1}, replicas=2)],
            [things(2)],
            [too_little(2, "2 of cpu", 0)],
        ),
        (
            [
                wanting({"cpu": 2}, name="first", replicas=2),
                wanting({"cpu": 2}, name="second"),
                wanting({"cpu": 2, THING: 1}, replicas=2),
            ],
            [things(2)],
            [too_little(2, "2 of cpu", 1)],
        ),
        (
            [pinned("n", 4), pinned("m", 4), wanting({"cpu": 4, THING: 1}, replicas=3)],
            [things(2), things(2, "m")],
            [too_little(3, "4 of cpu", 2)],
        ),
        (
            [agent({"cpu": 4}), wanting({"cpu": 2, THING: 1}, replicas=3)],
            [things(3)],
            [too_little(3, "2 of cpu", 2)],
        ),
        (
            [wanting({"cpu": 5, "memory": "40Gi", THING: 1}, replicas=2)],
            [things(2), node("m")],
            [too_little(2, "5 of cpu", 1), too_little(2, "40Gi of memory", 1)],
        ),
        ([wanting({"cpu": 3, GPU: 1}, replicas=9)], [node("n", **{GPU: 9}), typed_pool(T4)], []),
        (
            [wanting({"cpu": 5, THING: 1}, replicas=3)],
            [things(2), things(2, "m")],
            [too_little(3, "5 of cpu", 2)],
        ),
        (
            [wanting({"cpu": 8}, name="anywhere"), wanting({"cpu": 8, THING: 1})],
            [things(1), node("m")],
            [],
        ),
        ([wanting({"cpu": 5, THING: 1}, replicas=9)], [named("Node", "n", "v1")], []),
    ],
)
def test_the_warnings_when_all_pods_are_counted(manifests, fleet, expected):
    assert messages(manifests, *fleet) == expected


@pytest.mark.parametrize(
    ("fleet", "cause"),
    [
        (group(T4, maxSize=1), "g has at most 1 node"),
        (group(T4, maxSize=2), "g has at most 2 nodes"),
        (typed_pool(T4, limits={"cpu": 8, "nodes": 5}), "p is limited to 8 of cpu"),
    ],
)
def test_the_remedy_names_the_tightest_limit(fleet, cause):
    warning = chartgen.fit([wanting({"cpu": 3}, replicas=3)], [fleet]).diagnostics[-1]
    assert warning.remedy.startswith(f"The rest stay Pending, because {cause}. ")


def shared_claim(name):
    return dra_object("ResourceClaim", name, claim_template(name)["spec"]["spec"])


def test_a_shared_claim_is_counted_once_and_needs_no_spare_device():
    first = claiming(surging({}, name="first", replicas=2), "a", "resourceClaimName")
    claims = [{"name": name, "resourceClaimName": name} for name in "ab"]
    manifests = [first, wanting({}, resourceClaims=claims), shared_claim("a"), shared_claim("b")]
    assert messages(manifests, node("n"), resource_slice("n", 2)) == []


def with_volumes(own, shared, replicas):
    volumes = [{"name": f"e{n}", "ephemeral": {}} for n in range(own)]
    for number in [*range(shared)] * 2:
        volumes.append({"name": "v", "persistentVolumeClaim": {"claimName": f"c{number}"}})
    return wanting({}, replicas=replicas, volumes=[*volumes, {"name": "tmp", "emptyDir": {}}])


ONE_NODE = node("n", {TYPE: T4})  # It can attach 24 volumes.


@pytest.mark.parametrize(
    ("own", "shared", "replicas", "fleet", "shortage"),
    [
        (0, 24, 9, ONE_NODE, None),
        (0, 25, 9, ONE_NODE, (25, 24)),
        (10, 4, 2, ONE_NODE, None),
        (10, 5, 2, ONE_NODE, (25, 24)),
        (13, 0, 3, group(T4, maxSize=2), (39, 48)),
        (25, 0, 1, typed_pool(T4), (25, 24)),
        (24, 0, 1, typed_pool(T4, "vt1.6xlarge"), None),
        (24, 0, 1, group(T4, "vt1.6xlarge", maxSize=1), (24, 22)),
        (25, 0, 1, typed_pool(T4, "m5.large"), None),
        (24, 0, 3, typed_pool(T4, BIG, limits={"cpu": 9}), (72, 48)),
        (24, 0, 3, typed_pool(T4, limits={THING: 1}), None),
        (24, 0, 3, typed_pool(T4, limits={GPU: 2}), (72, 48)),
        (24, 0, 3, typed_pool(T4, limits={"cpu": 8, GPU: 9}), (72, 48)),
    ],
)
def test_volumes_run_out(own, shared, replicas, fleet, shortage):
    found = messages([with_volumes(own, shared, replicas)], fleet)
    wording = APP + " needs {} volumes attached, but its nodes can attach only {}."
    expected = [wording.format(*shortage)] if shortage else []
    assert [each for each in found if "volumes" in each] == expected


def test_the_volumes_of_all_usable_nodes_add_up():
    fleet = [ONE_NODE, node("m", {TYPE: T4}), node("tainted", {TYPE: T4}, [taint("t")])]
    assert messages([with_volumes(24, 0, 2)], *fleet) == []
    assert messages([with_volumes(24, 0, 3)], *fleet) == [
        f"{APP} needs 72 volumes attached, but its nodes can attach only 48."
    ]
