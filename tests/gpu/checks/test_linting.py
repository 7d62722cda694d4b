"""How the API server's refusals and the GPU rules' findings are put together."""

import pytest

from chartgen import lint
from chartgen.diagnostics import NOWHERE, Diagnostic
from chartgen.files.yaml import Document, dump
from chartgen.gpu.checks.linting import is_explained
from chartgen.gpu.checks.pods import AtPath, ignored_by
from chartgen.gpu.checks.spelling import class_meant, resource_meant
from chartgen.gpu.lift.traits import KnownVendors
from tests.gpu.tools import AMD, GPU, PROFILES, job, limits, linter_for, of_kind, places, run_with

RESOURCES = ("containers", 0, "resources")
EXPLAINING = (
    *("misplaced-device", "misspelt-device", "claim-not-declared"),
    *("request-without-limit", "request-differs", "count-not-whole"),
)


def codes(manifests):
    return [each.code for each in lint(manifests).diagnostics]


@pytest.mark.parametrize(
    ("code", "refused", "explains"),
    [
        *((code, (*RESOURCES, "requests"), True) for code in EXPLAINING),
        ("two-vendors", (*RESOURCES, "requests"), False),
        ("request-differs", ("containers", 0), True),
        ("request-differs", ("containers", 0, "image"), False),
        ("request-differs", ("containers", 1, "resources"), False),
        *(
            ("request-differs", (*RESOURCES, "limits", k), False)
            for k in ("cpu", "memory", "ephemeral-storage")
        ),
    ],
)
def test_a_finding_explains_a_refusal_in_the_same_resources(code, refused, explains):
    mistake = AtPath(Diagnostic(code, "error", "", ""), (*RESOURCES, "limits", GPU))
    assert is_explained(refused, [mistake]) == explains


@pytest.mark.parametrize(
    ("labels", "more", "is_refused"),
    [
        ({"a": "b c"}, {}, True),
        ({"a": "b c"}, {"sops": {}}, False),
        *(({"a": text}, {}, False) for text in ("${A}", "{{ a }}", "<your-team name>")),
        ({"${A}": "b"}, {}, False),
    ],
)
def test_what_a_tool_fills_in_later_is_not_refused(labels, more, is_refused):
    manifest = {**job(metadata={"labels": labels}), **more}
    assert len(codes([manifest])) == is_refused


@pytest.mark.parametrize(
    ("amounts", "again", "is_reported"),
    [({GPU: 1}, 1, True), ({GPU: 1}, 0, False), (None, 1, False)],
)
def test_a_repeated_key_matters_if_it_differs_in_a_gpu_workload(amounts, again, is_reported):
    text = dump(job(amounts)).replace("  backoffLimit", f"  backoffLimit: {again}\n  backoffLimit")
    assert codes(text) == ["duplicate-key"] * is_reported


@pytest.mark.parametrize(("amounts", "where"), [({GPU: 1}, [""]), (None, [])])
def test_a_malformed_pod_is_a_gpu_mistake_only_if_it_names_a_vendor(amounts, where):
    assert places("invalid-workload", job(amounts, tolerations="all")) == where


@pytest.mark.parametrize(
    ("tree", "name", "path"),
    [
        (limits({GPU: 0.5}), "main", ()),
        ({"a": limits({GPU: 0.5})}, "main", ("a",)),
        ({"a": {"web": limits({GPU: 0.5})}}, "web", ("a", "web")),
        ({"a": [{"name": "own", **limits({GPU: 0.5})}]}, "own", ("a", 0)),
        ({"resources": {"requests": {GPU: 1}}}, None, ()),
        ({"a": {"limits": {GPU: 1}}}, None, ()),
        ({"resources": {"limits": {GPU: 0.5}, "requests": "some"}}, None, ()),
    ],
)
def test_each_map_with_resources_in_some_values_is_checked_as_a_container(tree, name, path):
    found = linter_for().of_parts(tree, "a patch", Document(tree, "", NOWHERE))
    wanted = (f"container {name} of a patch", (*path, "resources", "limits", GPU))
    assert [(each.message.partition(" asks")[0], at) for each, at in found] == [wanted] * bool(name)


def test_a_release_is_checked_by_its_values_and_is_no_unknown_kind():
    values = {"a": limits({"gpu": 1}), "b": limits({GPU: 1})}
    release = of_kind("helm.toolkit.fluxcd.io/v2", "HelmRelease", spec={"values": values})
    assert codes([release]) == ["misspelt-device"]


def test_findings_are_in_the_order_of_their_lines():
    manifest = job({"gpu": 1}, {"limits": {GPU: 1}})
    assert codes([manifest]) == ["misspelt-device", "misplaced-device"]


@pytest.mark.parametrize(("size", "severity"), [(1, "note"), (2, "warning")])
def test_shared_memory_is_a_warning_only_for_a_parallel_program(size, severity):
    found = lint([job({GPU: 2}, {"args": [f"--tp={size}"]})]).diagnostics
    assert [each.severity for each in found if each.code == "no-shared-memory"] == [severity]


def test_ignored_codes_are_parted_by_commas_or_spaces():
    manifest = job(metadata={"annotations": {"chartgen/ignore": "a,b, c d"}})
    assert (ignored_by(manifest), ignored_by(job())) == (["a", "b", "c", "d"], [])


def test_an_image_that_has_the_new_tag_of_a_rule_suits():
    def codes_of(image):
        rules = {"imageRules": [{"name": "app", "tag": "*-a", "newTag": "*-b"}]}
        return places("wrong-image", job({AMD: 1}, {"image": image}), amd=rules)

    assert (codes_of("app:1-b"), codes_of("app:1-c")) == ([], ["containers.0.image"])


@pytest.fixture(scope="module")
def traits():
    return KnownVendors(PROFILES, run_with().profiles).all


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("GPUs", GPU),
        *((f"amd.{each}/gpu", AMD) for each in ("org", "net", "ai", "k8s.io")),
        ("nvidia.com/mig-1c.3g.20gb", ""),
        ("nvidia.com/mig-1g.10gb+me", ""),
        ("nvidia.com/mig-1g.10g", "nvidia.com/mig-1g.10gb"),
        ("nvidia.com/gpu.large", ""),
        ("nvidia.com/gpumem", ""),
        ("nvidia.comgpu", GPU),
        ("nvidia", ""),
    ],
)
def test_the_resource_that_a_name_misspells(traits, name, meant):
    assert resource_meant(name, traits) == meant


@pytest.mark.parametrize(
    ("name", "meant"),
    [("gpu-nvidia", ""), ("mig.nvidia.com", ""), ("mig.nvidia.io", "mig.nvidia.com")],
)
def test_the_class_that_a_name_misspells(traits, name, meant):
    assert class_meant(name, traits) == meant
