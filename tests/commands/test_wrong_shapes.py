"""Input of the wrong shape gets an error with its place, from every command, and no traceback."""

import math
import random
import re
import traceback

import pytest

from chartgen import render
from chartgen.files.yaml import dump_all
from chartgen.tree.paths import clone, dotted
from tests.commands.new.test_new_from import SMALL
from tests.support import custom_resources as custom
from tests.support.builders import affinity, main_container, pod, workload, write_files
from tests.support.tools import EXAMPLES, ROUNDS, chartgen, read_yaml, refused

GPU = "nvidia.com/gpu"
WRONG_VALUES = (None, 7, -1, 1.5, True, "", "text", [], ["text"], [None], [{}], {}, {"key": "text"})


def rich_workload(kind):
    """A workload with most of the fields that chartgen reads."""
    container = {
        "env": [{"name": "MODE", "value": "fast"}],
        "ports": [{"name": "http", "containerPort": 80}],
        "volumeMounts": [{"name": "data", "mountPath": "/data"}],
        "resources": {"limits": {"memory": "1Gi"}, "requests": {"cpu": "1"}},
        "securityContext": {"runAsNonRoot": True},
    }
    return workload(
        kind,
        container=container,
        metadata={"namespace": "ml", "labels": {"team": "a"}, "annotations": {"note": "b"}},
        initContainers=[{"name": "setup", "image": "busybox:1"}],
        volumes=[{"name": "data", "configMap": {"name": "settings"}}],
        tolerations=[{"key": "team", "operator": "Exists"}],
        nodeSelector={"pool": "fast"},
        affinity=affinity(
            {"matchExpressions": [{"key": "zone", "operator": "In", "values": ["a"]}]}
        ),
    )


def plain(kind, name, api_version="v1", **fields):
    metadata = {"name": name, "namespace": "ml"}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def with_gpu(manifest, **settings):
    return render(dump_all([manifest]), {"gpu": settings}).objects


def valid_inputs():
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "app"}
    others = [
        plain("ConfigMap", "settings", data={"a": "b"}),
        plain("Secret", "token", stringData={"a": "b"}),
        plain("Service", "app", spec={"selector": {"app": "app"}, "ports": [{"port": 80}]}),
        plain(
            "PersistentVolumeClaim", "data", spec={"resources": {"requests": {"storage": "1Gi"}}}
        ),
        plain("Ingress", "app", "networking.k8s.io/v1", spec={"rules": [{"host": "a.example"}]}),
        plain(
            "HorizontalPodAutoscaler",
            "app",
            "autoscaling/v2",
            spec={"scaleTargetRef": target, "minReplicas": 2, "maxReplicas": 3},
        ),
    ]
    stateful = rich_workload("StatefulSet")
    stateful["spec"]["volumeClaimTemplates"] = [{"metadata": {"name": "cache"}, "spec": {}}]
    return [
        [rich_workload("Deployment"), *others],
        with_gpu(rich_workload("Deployment"), deviceModels=["l4"], sharedMemory="1Gi"),
        with_gpu(stateful, vendor="amd", access="host"),
        with_gpu(rich_workload("DaemonSet"), vendor=["nvidia", "amd"]),
        with_gpu(rich_workload("CronJob"), access="dra", deviceMemory="16Gi"),
        with_gpu(rich_workload("Pod"), cdiDevice="nvidia.com/gpu=all"),
        [workload("Job", container={"resources": {"limits": {GPU: 1}}})],
    ]


def custom_inputs():
    return [with_gpu(each, targets=[{"match": "*/*/*"}]) for each, _, _ in custom.CUSTOM_RESOURCES]


def places(tree, path=()):
    """Each map or list in a tree, with one of its keys and the path of that."""
    if isinstance(tree, dict | list):
        for key in tree if isinstance(tree, dict) else range(len(tree)):
            yield tree, key, (*path, key)
            yield from places(tree[key], (*path, key))


def mutate(objects, chance):
    """Give one field another shape, or take it out. Says what it did."""
    holder, key, path = chance.choice(list(places(objects)))
    old = holder[key]
    new = chance.choice([*WRONG_VALUES, [old], {"key": old}, "removed"])
    if new == "removed":
        del holder[key]
    else:
        holder[key] = clone(new)
    return f"{dotted(path)} = {new!r}"


NODES = EXAMPLES / "fleets/nodes.yaml"
DEPLOYMENT = EXAMPLES / "deployment.yaml"
CHART_FLAGS = " ".join(SMALL) if ROUNDS == 1 else ""
# Each command, and the number of mutations that it gets. Those that run Helm get fewer.
# A usual run takes the first half of them.
COMMANDS = {
    "render": (60, "render in.yaml --vendor nvidia --shm 1Gi --target */*/*"),
    "untargeted": (20, "render in.yaml"),
    "replace": (60, "render in.yaml --replace --vendor amd"),
    "remove": (40, "render in.yaml --remove"),
    "in-place": (30, "render in.yaml --replace --access dra --in-place"),
    "patches": (30, "render in.yaml --replace --platform gke --format patches"),
    "function": (30, "render in.yaml --replace --vendor amd"),
    "existing": (
        10,
        f"render {DEPLOYMENT} --platform auto --set gpu.createRuntimeClass=true --existing in.yaml",
    ),
    "lint": (60, "lint in.yaml --platform eks"),
    "fit": (40, f"fit in.yaml --fleet {NODES}"),
    "fleet": (30, f"fit {DEPLOYMENT} --fleet in.yaml"),
    "snapshot": (2, "snapshot in.yaml --update"),
    "new": (8, f"new chart --from in.yaml {CHART_FLAGS}"),
    "follow": (3, "generate chart --from in.yaml"),
}
SLOW_COMMANDS = ("snapshot", "new", "follow")


@pytest.fixture(scope="module")
def inputs():
    fleets = [read_yaml(path.read_text()) for path in sorted((EXAMPLES / "fleets").iterdir())]
    return {"core": valid_inputs(), "custom": custom_inputs(), "fleets": fleets}


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.slow) if name in SLOW_COMMANDS else name
        for name in COMMANDS
    ],
)
def test_no_mutation_gives_a_traceback(name, inputs, tmp_path, monkeypatch):
    count, command = COMMANDS[name]
    tracebacks, codes = [], set()
    for seed in range(count * ROUNDS if ROUNDS > 1 else math.ceil(count / 2)):
        chance = random.Random(f"{name} {seed}")
        group = "fleets" if name == "fleet" else chance.choice(["core", "core", "custom"])
        objects = clone(chance.choice(inputs[group]))
        monkeypatch.chdir(write_files(tmp_path / str(seed), {"in.yaml": dump_all(objects)}))
        if name == "follow":
            chartgen("new", "chart", "--from", "in.yaml", *CHART_FLAGS.split(), expect=None)
        if name == "function":
            listed = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"}
            objects = [{**listed, "items": objects, "results": [], "functionConfig": {"spec": {}}}]
        change = mutate(objects, chance)
        write_files(tmp_path / str(seed), {"in.yaml": dump_all(objects)})
        try:
            codes.add(chartgen(*command.split(), expect=None).code)
        except Exception as error:
            tracebacks.append(f"seed {seed}: {change}: {error!r} in {last_frame(error)}")
    assert not tracebacks, "\n".join(tracebacks)
    assert codes != {2}, "every input was refused, so the command's own work was not tried"


def last_frame(error):
    frame = [
        each for each in traceback.extract_tb(error.__traceback__) if "chartgen" in each.filename
    ][-1]
    return f"{frame.filename}:{frame.lineno}"


def holder(kind="Deployment", **pod_fields):
    return workload(kind, container={"resources": {"limits": {GPU: 1}}}, **pod_fields)


def listed_key():
    term = {"matchExpressions": [{"key": ["zone"], "operator": "Exists"}]}
    return [holder(affinity=affinity(term))], "key"


def listed_claim():
    manifest = holder(resourceClaims=[{"name": "gpu", "resourceClaimName": "gpu"}])
    main_container(manifest)["resources"]["claims"] = [{"name": ["gpu"]}]
    return [manifest], "name"


def empty_annotations():
    return [holder(metadata={"annotations": ""})], "annotations"


@pytest.mark.parametrize("make", [listed_key, listed_claim, empty_annotations])
@pytest.mark.parametrize(
    "command",
    [
        "render in.yaml --replace --vendor amd",
        "new chart --from in.yaml",
        "lint in.yaml",
        "snapshot in.yaml",
    ],
)
def test_a_wrong_shape_is_named_with_its_line_and_key(make, command, tmp_path, monkeypatch):
    objects, key = make()
    text = dump_all(objects)
    monkeypatch.chdir(write_files(tmp_path, {"in.yaml": text}))
    done = chartgen(*command.split(), expect=1 if command.startswith("lint") else 2)
    said = done.out + done.err
    assert ("wrong-type" if command.startswith("lint") else "invalid-workload") in said
    assert f"{key} must be" in said
    assert f"{key}:" in text.splitlines()[int(re.search(r"in.yaml:(\d+)", said)[1]) - 1]
    assert not (tmp_path / "chart").exists()


def test_a_part_of_a_split_with_a_nameless_container_is_refused():
    objects = with_gpu(workload("DaemonSet"), vendor=["nvidia", "amd"])
    del pod(objects[-1])["containers"][0]["name"]
    refused("invalid-workload", "render", "--replace", "--count", "2", stdin=dump_all(objects))


def test_the_results_of_a_resource_list_must_be_a_list():
    listed = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "results": -1}
    text = dump_all([{**listed, "items": [workload()]}])
    assert "results must be a list" in refused("invalid-manifest", "render", stdin=text)
