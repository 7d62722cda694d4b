"""Which workloads and containers are chosen, and rendering twice, in all three engines."""

import re

import pytest

from chartgen import ChartgenError, render
from tests.support.builders import main_container, pod, workload
from tests.support.cluster import runtime_class

WEB, WORKER = workload(name="x-web"), workload(name="x-worker")
HOOK = workload("Job", metadata={"annotations": {"helm.sh/hook": "test"}})
TWO = [{"name": "proxy"}, {"name": "trainer"}]


def changed_containers(result):
    spec = pod(result.one("Deployment"))
    return [c["name"] for c in spec["containers"] + spec.get("initContainers", []) if "env" in c]


def test_a_workload_takes_the_first_entry_that_matches(engines):
    targets = [{"match": "Deployment/*-worker", "count": 2}, {"match": "*/x-w*r", "count": 3}]
    result = engines.render(WEB, WORKER, HOOK, targets=targets)
    limits = main_container(result.one("Deployment", "x-worker"))["resources"]["limits"]
    assert limits == {"nvidia.com/gpu": 2}
    assert result.one("Deployment", "x-web") == WEB
    assert result.one("Job") == HOOK


def test_hooks_and_other_groups_do_not_count_as_workloads(engines):
    foreign = {**workload("Job", "volcano"), "apiVersion": "batch.volcano.sh/v1alpha1"}
    result = engines.render(WEB, HOOK, foreign)
    assert HOOK in result.objects and foreign in result.objects and WEB not in result.objects


def test_a_workload_inside_a_list(engines):
    inner = {"apiVersion": "v1", "kind": "List", "items": [workload("DaemonSet")]}
    outer = {"apiVersion": "v1", "kind": "List", "items": [inner, HOOK]}
    for result in (engines.render(inner), engines.python(outer)):
        assert result.names("DaemonSet") == ["app", "app-nvidia"]


@pytest.mark.parametrize(
    ("manifests", "targets", "code"),
    [
        ([WEB, WORKER], [], "ambiguous-target"),
        ([WEB, workload(name="x-web", metadata={"namespace": "other"})], [], "ambiguous-target"),
        ([HOOK], [], "no-workload"),
        ([WEB], [{"match": "Deployment/x.web"}, {"match": "Deployment/x?web"}], "no-workload"),
        ([WEB], [{"match": "deployment/*"}], "unknown-kind"),
        ([WEB], [{"match": "*", "containers": ["nope"]}], "missing-container"),
        ([workload(containers=[])], [], "invalid-workload"),
    ],
)
def test_bad_choices_are_refused(engines, manifests, targets, code):
    assert engines.error(*manifests, targets=targets) == code


def test_one_entry_that_matches_nothing_warns(engines):
    assert (
        "target-unmatched"
        in engines.render(WEB, targets=[{"match": "*"}, {"match": "Job/*"}]).codes
    )


def test_a_container_that_is_named_twice_gets_one_claim(engines):
    result = engines.render(WEB, access="dra", targets=[{"match": "*", "containers": ["main"] * 2}])
    assert main_container(result.one("Deployment"))["resources"]["claims"] == [
        {"name": "chartgen-gpu"}
    ]


def test_the_default_container(engines):
    manifest = workload(containers=TWO)
    assert changed_containers(engines.render(manifest)) == ["proxy"]
    annotation = {"kubectl.kubernetes.io/default-container": "trainer"}
    manifest["spec"]["template"]["metadata"]["annotations"] = annotation
    assert changed_containers(engines.render(manifest)) == ["trainer"]


def test_a_target_names_containers(engines):
    manifest = workload(containers=TWO, initContainers=[{"name": "warm"}])
    result = engines.render(manifest, targets=[{"match": "*", "containers": ["warm", "trainer"]}])
    assert changed_containers(result) == ["trainer", "warm"]


@pytest.mark.parametrize(
    ("kind", "gpu"),
    [
        ("Deployment", {"count": 2, "createRuntimeClass": True}),
        ("Deployment", {"access": "dra", "nvidia": {"imageTagSuffix": "-cuda"}}),
        ("DaemonSet", {"vendor": ["nvidia", "amd"], "createRuntimeClass": True}),
        ("DaemonSet", {"access": "devicePlugin", "targets": [{"match": "DaemonSet/app"}]}),
    ],
)
def test_rendering_twice_changes_nothing(engines, kind, gpu):
    once = engines.render(workload(kind), **gpu).objects
    again = engines.render(*once, **gpu)
    assert again.objects == once and "passed-through" in again.codes


@pytest.mark.parametrize(
    "other", [{"vendor": "amd", "access": "host"}, {"count": 2}, {"access": "host"}]
)
def test_other_settings_on_a_marked_workload_are_refused(engines, other):
    assert engines.error(*engines.render(WEB).objects, **other) == "already-rendered"


def test_a_class_among_the_manifests_counts_as_provided(engines):
    assert engines.render(WEB, runtime_class()).codes == set()
    result = engines.render(WEB, runtime_class(), createRuntimeClass=True)
    assert result.one("RuntimeClass") == runtime_class()
    other = runtime_class(handler="runc")
    assert engines.error(WEB, other, createRuntimeClass=True) == "runtime-class-handler"


def test_each_distinct_class_is_emitted_once(engines):
    targets = [{"match": "*-web", "vendor": "custom"}, {"match": "*"}]
    manifests = (WEB, WORKER, workload("Job"))
    result = engines.render(
        *manifests, targets=targets, createRuntimeClass=True, custom={"runtimeClassName": "acme"}
    )
    assert result.names("RuntimeClass") == ["acme", "nvidia"]
    acme = result.one("RuntimeClass", "acme")
    assert acme["handler"] == "acme"
    assert acme["metadata"]["annotations"]["helm.sh/resource-policy"] == "keep"


def with_template(key, value):
    manifest = workload()
    manifest["spec"]["template"] = {**manifest["spec"].pop("template"), key: value}
    return manifest


MISSPELT = workload()
MISSPELT["spec"]["Template"] = MISSPELT["spec"].pop("template")
MALFORMED = [
    (workload(container={"env": {"A": "b"}}), "container main: env must be a list"),
    (workload(container={"Resources": {}}), "Resources is in the wrong case; write resources"),
    (workload(tolerations=[None]), "tolerations[0] is empty"),
    (workload(volumes=[{"name": 1}]), "volumes[0].name must be text"),
    (workload(containers="main"), "containers must be a list"),
    (workload(affinity={"nodeAffinity": []}), "affinity.nodeAffinity must be a map"),
    (with_template("metadata", {"labels": "a"}), "spec.template.metadata.labels must be a map"),
    (MISSPELT, "spec.Template is in the wrong case"),
    (workload(metadata={"name": None}), "it has no metadata.name"),
]


@pytest.mark.parametrize(("manifest", "words"), MALFORMED)
def test_a_malformed_workload_is_refused(manifest, words):
    with pytest.raises(ChartgenError, match=re.escape(words)) as raised:
        render([manifest])
    assert raised.value.code == "invalid-workload"


def test_a_long_list_of_workloads_is_cut_short(engines):
    manifests = [workload(name=f"app-{number}") for number in range(22)]
    assert engines.error(*manifests) == "ambiguous-target"
    with pytest.raises(ChartgenError, match="Deployment/app-19 and 2 more"):
        render(manifests)


def test_variants_of_one_name_share_what_is_equal(engines):
    variants = [workload("Job", container={"image": image}) for image in ("a:1", "b:1")]
    result = engines.python(*variants, access="dra", targets=[{"match": "*"}])
    assert len(result.names("Job")) == 2
    assert len(result.names("ConfigMap")) == len(result.names("ResourceClaimTemplate")) == 1


def test_each_variant_of_a_daemonset_gets_its_own_copy(engines):
    variants = [workload("DaemonSet", container={"image": image}) for image in ("a:1", "b:1")]
    result = engines.python(*variants, targets=[{"match": "*"}])
    assert result.names("DaemonSet") == ["app", "app-nvidia"] * 2
    assert len(result.names("ConfigMap")) == 1


def test_one_image_for_two_different_ones_earns_a_warning(engines):
    def codes(*images):
        manifests = [workload(name=f"a{n}", container={"image": i}) for n, i in enumerate(images)]
        return engines.render(*manifests, targets=[{"match": "*"}], nvidia={"image": "x:1"}).codes

    assert "images-merged" in codes("server:1", "worker:1")
    assert "images-merged" not in codes("server:1", "server:1")
