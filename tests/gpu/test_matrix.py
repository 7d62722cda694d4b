"""The matrix's cases: equal in all engines, sound, and valid to the API server."""

import json
from functools import cache

import pytest

from chartgen.commands.snapshot.suite import Suite
from chartgen.settings.chart_schema import MINIMAL_CHOICES
from chartgen.tree.paths import dig
from tests.support.builders import find, names, parse, pod, python_outcome
from tests.support.sampling import covering, share_of
from tests.support.tools import EVERY_HELM, EXAMPLES, HelmCli

SOURCES = {name: (EXAMPLES / f"{name}.yaml").read_text() for name in ("daemonset", "deployment")}


@cache
def matrix(name):
    return Suite(EXAMPLES / f"{name}.yaml").matrix.cases


@cache
def covering_cases(name):
    return covering(matrix(name), seed=name)


def cases_by_folder():
    groups = {}
    for name in SOURCES:
        for case in matrix(name):
            groups.setdefault((name, case.id.partition("/")[0]), []).append(case)
    return [pytest.param(SOURCES[key[0]], group, id="-".join(key)) for key, group in groups.items()]


@pytest.mark.slow
@pytest.mark.parametrize("version", EVERY_HELM)
@pytest.mark.parametrize("name", SOURCES)
def test_the_engines_agree(engines, name, version):
    """The Helms share half of the cases."""
    cases = share_of(covering_cases(name), EVERY_HELM.index(version), 6)
    settings = [case.values["gpu"] for case in cases]
    assert "objects" in engines.check_batch(SOURCES[name], settings, HelmCli(version))


@pytest.mark.slow
@pytest.mark.parametrize("name", SOURCES)
def test_a_minimal_chart_agrees_too(minimal_engines, name):
    """A minimal chart has no DRA, platforms, class creation or ICD file."""

    def is_possible(case):
        gpu = case.values["gpu"]
        if "extra=" in case.id or gpu.get("vendor") == "gaudi":
            return False
        return all(gpu.get(key, words[0]) in words for key, words in MINIMAL_CHOICES.items())

    cases = share_of(covering(filter(is_possible, matrix(name)), seed=name), 0, 2)
    settings = [case.values["gpu"] for case in cases]
    assert "objects" in minimal_engines.check_batch(SOURCES[name], settings, HelmCli("helm3"))


@pytest.mark.mostly_slow
@pytest.mark.parametrize(("text", "cases"), cases_by_folder())
def test_invariants(text, cases):
    """Written apart from chartgen's own structural checks, so that neither hides the other."""
    (original,) = parse(text)
    for case in covering(cases, seed=cases[0].id):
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
    cases = covering_cases(name)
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
