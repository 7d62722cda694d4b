"""Every case of the matrix: equal in all engines, sound in itself, and valid to the API server."""

import json

import pytest

from chartgen.commands.snapshot.suite import Suite
from chartgen.settings.chart_schema import MINIMAL_CHOICES
from chartgen.tree.paths import dig
from tests.support.builders import find, names, parse, pod, python_outcome
from tests.support.tools import EXAMPLES, OLDEST_HELM, HelmCli

SOURCES = {name: (EXAMPLES / f"{name}.yaml").read_text() for name in ("daemonset", "deployment")}


def cases_by_folder():
    groups = {}
    for name in SOURCES:
        for case in Suite(EXAMPLES / f"{name}.yaml").matrix.cases:
            groups.setdefault((name, case.id.partition("/")[0]), []).append(case)
    return [pytest.param(SOURCES[key[0]], group, id="-".join(key)) for key, group in groups.items()]


every_case = pytest.mark.parametrize(("text", "cases"), cases_by_folder())


@every_case
def test_the_engines_agree(engines, helm, text, cases):
    assert "objects" in engines.check_batch(text, [case.values["gpu"] for case in cases], helm)


@pytest.mark.slow
@every_case
def test_a_minimal_chart_and_the_oldest_helm_agree_too(engines, minimal_engines, text, cases):
    """A minimal chart has no DRA, platforms, class creation or ICD file."""
    settings = [case.values["gpu"] for case in cases]
    usual = (case.values["gpu"] for case in cases if "extra=" not in case.id)
    plain = [
        gpu
        for gpu in usual
        if all(gpu.get(name, words[0]) in words for name, words in MINIMAL_CHOICES.items())
        and gpu.get("vendor") != "gaudi"
    ]
    engines.check_batch(text, settings, HelmCli(OLDEST_HELM))
    minimal_engines.check_batch(text, plain, minimal_engines.helms[0])


@every_case
def test_invariants(text, cases):
    """Written apart from chartgen's own structural checks, so that neither hides the other."""
    (original,) = parse(text)
    for case in cases:
        objects = python_outcome(text, case.values)
        if case.is_off:
            assert objects == [original]
        if isinstance(objects, str):
            continue
        same_name = find(objects, original["kind"], original["metadata"]["name"])
        assert same_name["spec"]["selector"] == original["spec"]["selector"]
        for spec in (pod(each) for each in objects if each["kind"] == original["kind"]):
            (container,) = spec["containers"]
            env, mounts = names(container.get("env")), container.get("volumeMounts", [])
            assert len(env) == len(set(env))
            assert len(mounts) == len({mount["mountPath"] for mount in mounts})
            assert sorted(names(mounts)) == sorted(names(spec.get("volumes")))
            assert not ("resources" in container and "NVIDIA_VISIBLE_DEVICES" in env)
            own = pod(original)["containers"][0].get("securityContext")
            if case.id.endswith("extra=infiniband") and "resources" in container:
                own = {**(own or {}), "capabilities": {"add": ["IPC_LOCK"]}}
            assert container.get("securityContext") == own
            assert not spec.keys() & {"hostPID", "hostIPC", "hostNetwork", "securityContext"}
            for volume in spec.get("volumes", ()):
                if name := dig(volume, "configMap", "name"):
                    assert find(objects, "ConfigMap", name)["data"]


@pytest.mark.parametrize("name", SOURCES)
def test_the_api_server_accepts_each_distinct_object(cluster, name):
    cases = Suite(EXAMPLES / f"{name}.yaml").matrix.cases
    outcomes = (python_outcome(SOURCES[name], case.values) for case in cases)
    distinct = {json.dumps(o): o for each in outcomes if not isinstance(each, str) for o in each}
    kinds = {each["kind"] for each in distinct.values()}
    assert kinds >= {"ConfigMap", "RuntimeClass", "ResourceClaimTemplate"}
    cluster.create(*distinct.values(), dry_run=True)


def test_the_api_server_is_strict(cluster):
    (manifest,) = parse(SOURCES["deployment"])
    pod(manifest)["runtimeClass"] = "nvidia"
    with pytest.raises(AssertionError, match="unknown field"):
        cluster.create(manifest, dry_run=True)
