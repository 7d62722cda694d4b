"""How new values join the user's, and where they are written."""

from pathlib import Path

import pytest

from chartgen.commands.values.in_place import edited_release, edited_values_file
from chartgen.commands.values.own_values import ValueLayers
from chartgen.commands.values.post_renderers import MARK, PostRenderers
from chartgen.commands.values.sources import declared_in, is_release_file, of_chart, of_release
from chartgen.commands.values.wanted import Wanted
from chartgen.diagnostics import ChartgenError, Place
from chartgen.files.yaml import dump, dump_all
from chartgen.gitops.releases import Parameter
from chartgen.helm.fetching import Charts
from chartgen.helm.program import Helm
from chartgen.helm.scratch import Trial
from tests.commands.values.builders import JOB, KINDS, as_workload, job, output
from tests.commands.values.test_like_upstream import argo, flux, write_release
from tests.support.builders import write_files
from tests.support.tools import read_yaml

FILE = Path("apps/app.yaml")


@pytest.mark.parametrize(
    ("editable", "new", "expected"),
    [
        ({"own": 1}, {"a": {"b": 2}}, {"own": 1, "a": {"b": 2}}),
        ({"a": {"b": 2, "c": 3}}, {"a": {"b": 1}}, {"a": {"c": 3}}),
        ({"a": {"b": 2}}, {"a": {"b": 1}}, {}),
        ({"a": None}, {"a": {"b": None}}, {"a": {"b": None}}),
        ({"x": 1, "y": [1]}, {"x": None, "y": [], "full": []}, {"full": []}),
        ({}, {"x": {}, "y": False}, {"x": {}, "y": False}),
    ],
)
def test_a_new_value_is_kept_only_if_it_differs_from_the_default(editable, new, expected):
    layers = ValueLayers(editable=editable, defaults={"a": {"b": 1}, "full": [1]})
    assert layers.edited(new) == expected


@pytest.mark.parametrize(
    ("path", "text", "new", "expected"),
    [
        (("p",), "a.b=1", {}, {"a": {"b": 1}}),
        (("p",), "a.b=1", {"a": {"b": 2}}, {"a": {"b": 2}}),
        (("p",), "a.b=1", {"a": {"c": 2}}, {"a": {"b": 1, "c": 2}}),
        (("p",), "a=null", {"a": {"b": 2}}, {"a": {"b": 2}}),
        (("p",), "a[1].b=1", {"a": [{"c": 2}]}, {"a": [{"c": 2}]}),
        (None, "a.b=1", {"a": {"b": 2}}, {"a": {"b": 1}}),
    ],
)
def test_a_parameter_gives_way_to_a_new_value_if_it_can_be_edited(path, text, new, expected):
    layers = ValueLayers({"x": 1, "y": 1}, {"y": 2}, [Parameter(path, "--set", text)])
    assert layers.for_helm(new) == {"x": 1, "y": 2, **expected}


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("", {"a": 1}, "a: 1\n"),
        ("# Mine.\n", {"a": 1}, "# Mine.\na: 1\n"),
        ("---\n---\na: 0\n---\nb: 0\n", {"a": 1}, "---\n---\na: 1\n---\nb: 0\n"),
        ("---\n# One.\n---\n# Two.\n", {"a": 1}, "---\n# One.\n---\n# Two.\na: 1\n"),
        ("a: 1\n", {}, ""),
    ],
)
def test_the_first_document_with_data_takes_the_values(tmp_path, text, values, expected):
    file = write_files(tmp_path, {"a.yaml": text}) / "a.yaml"
    assert edited_values_file(file, values) == {file: (text.encode(), expected.encode())}


def read(repo, manifest, files=(), *, in_place=True, **others):
    write_release(repo, manifest, others={f"{name}.yaml": dump(o) for name, o in others.items()})
    declared = declared_in(FILE, None)
    charts = Charts(Helm(), may_pull=False)
    return declared, of_release(declared, None, files, charts, in_place=in_place)


def edited(repo, manifest, new, ours=None, **others):
    """The new data of each file, by its name."""
    declared, release = read(repo, manifest, **others)
    release.layers.defaults = {"d": {"e.f": 1, "g": 1}}
    if ours:
        release.post_renderers.ours = ours
    contents = edited_release(declared, release, new)
    return {file.stem: read_yaml(text.decode())[0] for file, (_, text) in contents.items()}


def parameters(*pairs):
    return [dict(zip(("name", "value"), pair.split("="), strict=True)) for pair in pairs]


@pytest.mark.parametrize(
    ("helm", "new", "expected"),
    [
        (None, {}, None),
        (None, {"a": 1}, {"valuesObject": {"a": 1}}),
        ({"valuesObject": {"a": 1}}, {"a": None}, None),
        ({"valuesObject": {}}, {}, {"valuesObject": {}}),
        ({"values": "b: 1 # Own.\n"}, {"d": None}, {"values": "b: 1 # Own.\nd: null\n"}),
        (
            {"values": "b: 1", "valuesObject": {}},
            {"a": 1},
            {"values": "b: 1", "valuesObject": {"a": 1}},
        ),
        ({"parameters": parameters("a=0")}, {"a": 1}, {"valuesObject": {"a": 1}}),
        (
            {"parameters": parameters("a=0", "b=0", "c=0")},
            {"a": 1, "b": 1},
            {"parameters": parameters("c=0"), "valuesObject": {"a": 1, "b": 1}},
        ),
        (
            {"parameters": parameters("c=0", "d.g=null")},
            {"d": {"e.f": None, "g": None}},
            {"parameters": parameters("c=0", "d.e\\.f=null", "d.g=null")},
        ),
        ({"valuesObject": {"b": None}}, {"a": [None]}, {"valuesObject": {"b": None, "a": [None]}}),
    ],
)
def test_an_application_is_edited_where_argo_cd_reads(repo, helm, new, expected):
    before, after = (argo(helm=each) if each else argo() for each in (helm, expected))
    assert edited(repo, before, new) == {"app": after}


def test_an_applications_last_values_file_takes_the_values(repo):
    manifest = argo(helm={"valueFiles": ["../first.yaml", "../last.yaml"]})
    files = edited(repo, manifest, {"d": None}, first={"a": 1}, last={"b": 1})
    assert files == {"app": manifest, "last": {"b": 1, "d": None}}


def test_a_release_inside_a_list_is_edited(repo):
    before, after = (
        {"apiVersion": "v1", "kind": "List", "items": [each]}
        for each in (flux(), flux(values={"a": 1}))
    )
    assert edited(repo, before, {"a": 1}) == {"app": after}


def test_a_file_that_changed_since_it_was_read_keeps_its_old_text_for_the_check(repo):
    declared, release = read(repo, flux())
    FILE.write_text("changed: true\n")
    ((old, _),) = edited_release(declared, release, {"a": 1}).values()
    assert old == dump(flux()).encode()


def renderer(*patches, **more):
    return {"kustomize": {"patches": [{"patch": text} for text in patches], **more}}


OLD, NEW, THEIRS = renderer(f"{MARK}old"), renderer(f"{MARK}new"), renderer("theirs")


def test_a_post_renderer_is_ours_only_if_all_of_it_is():
    others = [THEIRS, renderer(), renderer(MARK, "theirs"), renderer(MARK, images=[{"name": "a"}])]
    assert PostRenderers([OLD, *others], Place()).theirs == others


@pytest.mark.parametrize(
    ("present", "ours", "expected"),
    [
        ([OLD, THEIRS], [NEW], flux(postRenderers=[THEIRS, NEW])),
        ([OLD, THEIRS], [], flux(postRenderers=[THEIRS])),
        ([OLD], [], flux()),
        ([], [], flux(postRenderers=[])),
    ],
)
def test_our_post_renderer_is_replaced_and_comes_last(repo, present, ours, expected):
    assert edited(repo, flux(postRenderers=present), {}, ours) == {"app": expected}


def test_an_object_that_the_users_patch_deletes_is_not_installed():
    deleting = dump(
        {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "b"}, "$patch": "delete"}
    )
    installed = PostRenderers([renderer(deleting)], Place()).as_installed(output(job(), job("b")))
    assert installed == {JOB: job()}


def test_a_patch_leaves_an_object_of_the_same_name_in_another_namespace():
    other = job(metadata={"namespace": "other"})
    before, after = output(job(), other), job(pod={"schedulerName": "a"})
    ours = PostRenderers([], Place())
    ours.patch_the_rest(before, Wanted({JOB: as_workload(after)}, [], [], []), KINDS)
    assert PostRenderers(ours.ours, Place()).as_installed(before) == output(after, other).objects


def test_each_workload_is_patched_and_each_field_is_named_once():
    before = output(job(), job("b"))
    fields = {"schedulerName": "a", "runtimeClassName": "a"}
    after = output(job(pod=fields), job("b", pod=fields)).objects
    ours = PostRenderers([], Place())
    workloads = {key: as_workload(manifest) for key, manifest in after.items()}
    ours.patch_the_rest(before, Wanted(workloads, [], [], []), KINDS)
    assert PostRenderers(ours.ours, Place()).as_installed(before) == after
    assert [ours.diagnostics[0].message.count(field) for field in fields] == [1, 1]


def test_a_patch_for_an_object_that_kustomize_drops_is_refused():
    local = {"annotations": {"config.kubernetes.io/local-config": "true"}}
    wanted = Wanted({JOB: as_workload(job("app", local, {"schedulerName": "a"}))}, [], [], [])
    with pytest.raises(ChartgenError, match="kustomize does not give it the wanted schedulerName"):
        PostRenderers([], Place()).patch_the_rest(output(job("app", local)), wanted, KINDS)


def test_a_release_file_is_known_by_its_suffix(repo):
    (repo / "folder.yaml").mkdir()
    names = ["a.yaml", "a.YML", "a.json", "a.tgz", "folder.yaml"]
    assert list(filter(is_release_file, names)) == names[:3]


def test_only_the_last_of_a_charts_values_files_is_edited(repo):
    write_files(repo, {"a.yaml": "a: 1", "b.yaml": "b: 1"})
    release = of_chart(repo, ["a.yaml", "b.yaml"], Trial(), in_place=True)
    assert (release.files, release.layers.editable) == (["a.yaml"], {"b": 1})


@pytest.mark.parametrize("name", ["app", "mine", "chart"])
def test_a_release_is_chosen_by_its_object_its_name_or_its_chart(repo, name):
    other = {**flux(), "metadata": {"name": "other"}}
    other["spec"] = {"chartRef": {"kind": "OCIRepository", "name": "gone"}}
    write_release(repo, {}, others={str(FILE): dump_all([other, flux(releaseName="mine")])})
    assert declared_in(FILE, name).release.id == "HelmRelease/app"
    with pytest.raises(
        ChartgenError, match=r"HelmRelease/other \(other\), HelmRelease/app \(chart\)"
    ):
        declared_in(FILE, None)


@pytest.mark.parametrize(
    ("in_place", "expected"),
    [
        (True, ValueLayers({"a": "given", "b": "given"}, {"b": "inline"})),
        (False, ValueLayers({"a": "given", "b": "inline"})),
    ],
)
def test_given_files_lie_between_a_releases_files_and_its_inline_values(repo, in_place, expected):
    manifest = argo(helm={"valueFiles": ["../own.yaml"], "valuesObject": {"b": "inline"}})
    files = {"own": {"a": "own"}, "given": {"a": "given", "b": "given"}}
    assert read(repo, manifest, ["given.yaml"], in_place=in_place, **files)[1].layers == expected


def test_a_release_has_the_claims_of_its_namespace_and_its_own_options(repo):
    def claim(kind, name, **metadata):
        return {
            "apiVersion": "resource.k8s.io/v1",
            "kind": kind,
            "metadata": {"name": name, **metadata},
        }

    claims = {"a": claim("ResourceClaimTemplate", "a"), "b": claim("ResourceClaim", "b")}
    far = claim("ResourceClaim", "c", namespace="far")
    manifest = flux(install={"disableSchemaValidation": True})
    _, release = read(repo, manifest, in_place=False, far=far, **claims)
    assert release.repository_claims == list(claims.values())
    assert (release.checks_schema, release.post_renderers) == (False, None)
    assert release.trial == Trial(release="app", namespace="default")


def test_a_plugins_values_are_refused_even_for_printing(repo):
    with pytest.raises(ChartgenError, match=r"invalid-release.*by `plugin`"):
        read(repo, argo(plugin={"name": "a"}), in_place=False)
